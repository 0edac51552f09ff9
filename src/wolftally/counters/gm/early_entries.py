"""Asks about a death or a substitute that the game file dates before votes, and the GM's post after them.

The desk records such a change at the last post that it has seen, which is too early if its copy is old.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from ...data.edits import Edit
from ...data.game import Game, Topic
from ...data.names import name_key
from ...data.posts import Post
from .activity import Activity
from .day_news import DayNews
from .questions import Answer, Question, ignoring


def about_early_entries(game: Game, activity: Activity, news: Mapping[int, DayNews]) -> Iterator[Question]:
    for day in activity.days:
        yield from _about_deaths_by_day(game, activity, day)
        yield from _about_deaths_before_dawn(game, activity, news[day], day)
    yield from _about_substitutes(game, activity)


def _about_deaths_by_day(game: Game, activity: Activity, day: int) -> Iterator[Question]:
    deaths = game.facts(day).deaths
    for death in deaths:
        if post := _told_after_votes(activity, death.player, death.post):
            moved = _setting(("day", day, "deaths"), deaths, death, {"player": death.player} | post.ref)
            labels = f"{death.player} dies at #{death.post}", f"{death.player} dies here"
            yield _question(day, post, "death", labels, moved)


def _about_deaths_before_dawn(game: Game, activity: Activity, news: DayNews, day: int) -> Iterator[Question]:
    """Ask only about players whom the GM listed as alive when the day opened."""
    yesterday, opening = game.facts(day - 1).deaths, activity.days[day].posts[0].number
    dead = game.facts(day).dead
    filed: dict[str, tuple[tuple[str | int, ...], Sequence[Any], Any]] = {
        **{name: (("day", day, "dead"), dead, name) for name in dead},
        **{each.player: (("day", day - 1, "deaths"), yesterday, each) for each in yesterday},
    }
    for name, (path, entries, entry) in filed.items():
        is_listed = activity.roster.seat_named(name, opening) in news.listed
        if is_listed and (post := _told_after_votes(activity, name, opening)):
            labels = f"{name} died before day {day}", f"{name} dies here"
            yield _question(day, post, "death", labels, _setting(path, entries, entry, None))


def _told_after_votes(activity: Activity, name: str, since: int) -> Post | None:
    """Return the GM's first post on the player's death in the rest of the day, if votes came before it."""
    evidence, seat_named = activity.evidence, activity.roster.seat_named
    tellings = (
        said.post
        for said in evidence.gm_posts(*activity.rest_of_day(since))
        for notice in said.deaths
        if notice.confidence != "hint"
        and seat_named(notice.name, said.post.number) == seat_named(name, since)
    )
    post = next(tellings, None)
    return post if post and evidence.votes_in(since + 1, post.number) else None


def _about_substitutes(game: Game, activity: Activity) -> Iterator[Question]:
    """Ask where the leaver votes after the game file's post, and only then does the GM tell of the change."""
    if not game.subs:
        return
    evidence = activity.evidence
    told = {
        name_key(notice.newcomer): said.post
        for said in reversed(evidence.gm_posts(0))
        for notice in said.subs
    }
    for sub in game.subs:
        post = told.get(name_key(sub.newcomer))
        if not (post and sub.post) or (day := activity.day_of(post.number)) is None:
            continue
        voters = {name_key(voter) for voter in evidence.voters(sub.post, post.number)}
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
