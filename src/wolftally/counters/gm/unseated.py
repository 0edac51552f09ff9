"""Asks about anyone whom the GM's last tally of a day lists as voting, and who has no seat."""

from collections.abc import Iterator, Mapping

from ...data.edits import Edit
from ...data.game import Game
from .activity import Activity
from .day_news import DayNews
from .questions import Answer, Question, ignoring, replacing


def about_unseated_voters(game: Game, activity: Activity, news: Mapping[int, DayNews]) -> Iterator[Question]:
    """A name that never votes in the thread is only a slip in the tally, and is not asked about."""
    roster, evidence = activity.roster, activity.evidence
    for day, each in news.items():
        if not each.last_tally:
            continue
        (post, tally), opening = each.last_tally, activity.days[day].posts[0]
        voters = evidence.voters(opening.number, post.number)
        for name in sorted(voters & tally.votes.keys()):
            if not roster.seat_named(name, post.number):
                listed = {roster.seat_named(other, post.number) for other in tally.names}
                absent = sorted(each.listed.keys() - listed if tally.whole else ())
                answers = (
                    ignoring("that tally is a slip", day, post, "tally"),
                    *(replacing(roster.occupant(seat, post.number), name, opening) for seat in absent),
                    Answer(f"{name} is a player", Edit("set", ("players",), [*game.players, name])),
                )
                reason = f"The GM's tally counts a vote by {name}, who has no seat in the game."
                yield Question(day, post, "contradiction", reason, answers)
