"""Tells a player's removal from their seat's death, where a substitute takes the seat."""

from collections.abc import Iterator, Mapping

from ...data.game import Game, Sub
from ...data.names import name_key
from ...data.posts import Post
from ...data.statements import DeathNotice
from .activity import Activity
from .day_news import DayNews
from .questions import Question, dead_or_alive


def is_about_a_handover(game: Game, activity: Activity, notice: DeathNotice, post: Post) -> bool:
    """Whether the words only see off a player whose seat plays on, or greet the substitute.

    The substitute must come in the same day or night, so that no result has rested on the removal.
    """
    if notice.manner != "removal" and not notice.is_faint:
        return False
    roster, name = activity.roster, name_key(notice.name)
    for sub in game.subs:
        start = roster.joined[sub.newcomer]
        is_that_seat = roster.seat_named(notice.name, post.number) == roster.seat_named(sub.newcomer, start)
        if not is_that_seat or _phase_of(activity, start) != _phase_of(activity, post.number):
            continue
        if notice.is_faint or (name == name_key(sub.out) and not _was_told_before(activity, sub, post)):
            return True
    return False


def about_late_substitutes(game: Game, activity: Activity, news: Mapping[int, DayNews]) -> Iterator[Question]:
    """Ask about each substitute for a player whom the GM removed in an earlier day or night."""
    told = (death for day in news.values() for death in (*day.dawn, *day.during, *day.results))
    removals = {death.seat: death.post for death in told if death.followed and death.manner == "removal"}
    for sub in game.subs if removals else ():
        start = activity.roster.joined[sub.newcomer]
        seat, (day, is_night) = activity.roster.seat_named(sub.newcomer, start), _phase_of(activity, start)
        if day is None or seat not in removals or removals[seat].number >= start:
            continue
        first_day = day + is_night
        if seat not in (*game.facts(first_day).dead, *game.facts(first_day).revived):
            reason = f"This post removed {sub.out}, but {sub.newcomer} has since taken that seat."
            answers = dead_or_alive(sub.newcomer, first_day, taken_for_dead=True)
            asked_on = first_day if first_day in activity.days else day
            yield Question(asked_on, removals[seat], "contradiction", reason, answers, decisive=True)


def _phase_of(activity: Activity, post: int) -> tuple[int | None, bool]:
    """Return the day that a post is in or follows, and whether that day had closed."""
    day = activity.day_of(post)
    if day is None:
        return None, False
    return day, activity.days[day].closed and post > activity.days[day].posts[-1].number


def _was_told_before(activity: Activity, sub: Sub, post: Post) -> bool:
    """Whether the GM announced the substitute earlier, after which the leaver's name stands for the seat."""
    earlier = (notice for said in activity.evidence.gm_posts(0, post.number) for notice in said.subs)
    return any(name_key(notice.newcomer) == name_key(sub.newcomer) for notice in earlier)
