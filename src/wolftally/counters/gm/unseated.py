"""Asks about voters who have no seat, where there is a sign that they should have one."""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from ...data.edits import Edit
from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from .activity import Activity
from .day_news import DayNews
from .questions import Answer, Question, adding, ignoring, replacing


def about_unseated_voters(game: Game, activity: Activity, news: Mapping[int, DayNews]) -> Iterator[Question]:
    """Ask about each such voter in the GM's last tally of a day, unless the thread has no vote of theirs."""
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


def about_misspelt_substitutes(game: Game, activity: Activity) -> Iterator[Question]:
    """Ask about each such voter who appears while a substitute in the game file has never posted."""
    roster, evidence = activity.roster, activity.evidence
    authors = {name_key(post.author) for post in evidence.posts} if game.subs else set()
    replaced = {name_key(sub.out) for sub in game.subs}
    unheard = [sub for sub in game.subs if sub.post and name_key(sub.newcomer) not in authors | replaced]
    ruled = {ruling.post for facts in game.day.values() for ruling in facts.rulings}
    asked: set[str] = set()
    for day, each in activity.days.items() if unheard else ():
        for vote in evidence.votes_in(each.posts[0].number, each.posts[-1].number + 1):
            due = [sub.newcomer for sub in unheard if vote.post >= (sub.post or 0)]
            if not due or vote.voter in asked or roster.seat_named(vote.voter, vote.post):
                continue
            asked.add(vote.voter)
            if vote.post not in ruled:
                post = each.post_at(vote.post)
                answers = (
                    adding(f"{vote.voter} is not playing", day, "rulings", post.ref | {"ignore": True}),
                    *(_respelling(game, newcomer, vote.voter, post) for newcomer in due),
                )
                reason = f"{vote.voter} has no seat, and the substitute {due[0]} has never posted."
                yield Question(day, post, "contradiction", reason, answers)


def _respelling(game: Game, typed: str, name: str, post: Post) -> Answer:
    """Return the answer that corrects a substitute's name.

    If other entries use the wrong name, it has to stay in the game file, so the seat is handed on instead.
    """
    if msgspec.json.encode(typed) in msgspec.json.encode(replace(game, subs=())):
        return replacing(typed, name, post)
    subs = [replace(sub, newcomer=name) if sub.newcomer == typed else sub for sub in game.subs]
    return Answer(f"{name} is the substitute, not {typed}", Edit("set", ("subs",), msgspec.to_builtins(subs)))
