"""Asks about a death or a substitute that the game file dates before votes, and the GM's post after them.

The desk records such a change at the last post that it has seen, which is too early if its copy is old.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from operator import attrgetter
from typing import Any

import msgspec

from ...data.edits import Edit
from ...data.game import Game, Topic
from ...data.names import name_key
from ...data.posts import Post
from ...data.speech import PlayersPost
from ...data.statements import GmPost
from .activity import Activity
from .day_news import DayNews
from .questions import Answer, Question, ignoring

_NUMBER = attrgetter("post.number")


def about_early_entries(
    game: Game, activity: Activity, news: Mapping[int, DayNews], voting: Sequence[PlayersPost]
) -> Iterator[Question]:
    """`voting` has the players' posts, as an unvote or an unsure vote is at stake as much as a plain vote."""
    for day in activity.days:
        yield from _about_deaths_by_day(game, activity, voting, day)
        yield from _about_deaths_before_dawn(game, activity, voting, news[day], day)
    yield from _about_substitutes(game, activity, voting)


def _about_deaths_by_day(
    game: Game, activity: Activity, voting: Sequence[PlayersPost], day: int
) -> Iterator[Question]:
    deaths = game.facts(day).deaths
    for death in deaths:
        post = _death_told_in(activity, death.player, day, death.post)
        if post and _voters(voting, death.post + 1, post.number):
            moved = _setting(("day", day, "deaths"), deaths, death, {"player": death.player} | post.ref)
            labels = f"{death.player} dies at #{death.post}", f"{death.player} dies here"
            yield _question(day, post, "death", labels, moved)


def _about_deaths_before_dawn(
    game: Game, activity: Activity, voting: Sequence[PlayersPost], news: DayNews, day: int
) -> Iterator[Question]:
    """Ask only about players whom the GM listed as alive when the day opened."""
    yesterday, opening = game.facts(day - 1).deaths, activity.days[day].posts[0].number
    dead = game.facts(day).dead
    filed: dict[str, tuple[tuple[str | int, ...], Sequence[Any], Any]] = {
        **{name: (("day", day, "dead"), dead, name) for name in dead},
        **{each.player: (("day", day - 1, "deaths"), yesterday, each) for each in yesterday},
    }
    for name, (path, entries, entry) in filed.items():
        is_listed = activity.roster.seat_named(name, opening) in news.listed
        post = _death_told_in(activity, name, day, opening) if is_listed else None
        if post and _voters(voting, opening + 1, post.number):
            labels = f"{name} died before day {day}", f"{name} dies here"
            yield _question(day, post, "death", labels, _setting(path, entries, entry, None))


def _death_told_in(activity: Activity, name: str, day: int, since: int) -> Post | None:
    """Return the GM's first post of the day on the player's death, unless it comes before post `since`."""
    seat_named, opening = activity.roster.seat_named, activity.days[day].posts[0].number
    tellings = (
        said.post
        for said in activity.evidence.gm_posts(min(opening + 1, since), activity.rest_of_day(since)[1])
        for notice in said.deaths
        if notice.confidence != "hint"
        and seat_named(notice.name, said.post.number) == seat_named(name, since)
    )
    if post := next(tellings, None):
        return post if post.number >= since else None
    return _told_in_loose_words(activity, name, since, "death")


def _told_in_loose_words(activity: Activity, name: str, since: int, topic: Topic) -> Post | None:
    """Return the GM's next post of the day that names the seat in words which were not understood.

    Return None if the GM's post before seems to have told of the change, or once the GM has answered.
    """
    evidence, seat_named = activity.evidence, activity.roster.seat_named

    def names_the_seat(said: GmPost) -> bool:
        seats = {seat_named(each, said.post.number) for each in said.people()}
        return seat_named(name, since) in seats and bool(said.loose_words().text)

    for said in evidence.gm_posts(0, since + 1)[-1:]:
        if topic in said.ruled_out or (
            names_the_seat(said) and said.loose_words().may_tell_of("death", "sub")
        ):
            return None
    later = evidence.gm_posts(*activity.rest_of_day(since + 1))
    unanswered = takewhile(lambda said: topic not in said.ruled_out, later)
    return next((said.post for said in unanswered if names_the_seat(said)), None)


def _voters(voting: Sequence[PlayersPost], first: int, stop: int) -> set[str]:
    """Return the name key of each account that votes or unvotes from post `first` up to post `stop`."""
    posts = voting[bisect_left(voting, first, key=_NUMBER) : bisect_left(voting, stop, key=_NUMBER)]
    return {
        name_key(each.post.author)
        for each in posts
        if any(call.bold and call.verb != "absent" for call in each.revisions[0])
    }


def _about_substitutes(game: Game, activity: Activity, voting: Sequence[PlayersPost]) -> Iterator[Question]:
    """Ask where the leaver votes after the game file's post, and only then does the GM tell of the change."""
    if not (game.subs and activity.days):
        return
    told = {
        name_key(notice.newcomer): each.post
        for each in reversed(activity.evidence.gm_posts(0))
        for notice in each.subs
    }
    for sub in game.subs:
        if not sub.post or not activity.evidence.posts_after(sub.out, sub.post - 1):
            continue
        post = told.get(name_key(sub.newcomer)) or _told_in_loose_words(
            activity, sub.out, sub.post - 1, "sub"
        )
        if not post or (day := activity.day_of(post.number)) is None:
            continue
        voters = _voters(voting, sub.post, post.number)
        if name_key(sub.out) in voters and name_key(sub.newcomer) not in voters:
            moved = _setting(("subs",), game.subs, sub, {"out": sub.out, "in": sub.newcomer} | post.ref)
            labels = f"{sub.newcomer} plays from #{sub.post}", f"{sub.newcomer} plays from here"
            yield _question(day, post, "sub", labels, moved)


def _setting(path: tuple[str | int, ...], entries: Sequence[Any], old: Any, new: Any) -> Edit:
    """Return the edit that replaces one entry of a list in the game file, or with None takes it out."""
    changed = (new if each is old else msgspec.to_builtins(each) for each in entries)
    return Edit("set", path, [each for each in changed if each is not None])


def _question(day: int, post: Post, topic: Topic, labels: tuple[str, str], edit: Edit) -> Question:
    as_filed, as_posted = labels
    answers = ignoring(as_filed, day, post, topic), Answer(as_posted, edit)
    reason = f"You have recorded that {as_filed}, but votes came between that and this post."
    return Question(day, post, "contradiction", reason, answers, topic=topic)
