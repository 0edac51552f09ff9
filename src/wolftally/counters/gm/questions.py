"""A doubt about what the GM meant, with the game-file edit that settles it each way."""

from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...data.edits import Edit
from ...data.game import Game, Sub, Topic
from ...data.posts import Post
from ...data.results.tally import Flag, FlagKind
from ...data.statements import Claim
from ...data.times import shown_time


class Answer(Struct, frozen=True):
    label: str
    edit: Edit


class Question(Struct, frozen=True, eq=False):
    day: int  # the day on whose tally the question is flagged
    post: Post
    kind: FlagKind
    reason: str
    answers: tuple[Answer, ...]  # the count follows the first until the GM rules
    decisive: bool = False  # it needs a ruling whatever the answers lead to
    topic: Topic | None = None  # what it asks about the post, so that nothing is asked twice
    seat: str | None = None  # the seat whose death by the count the question mentions
    for_gm: bool = False  # it follows from secrets, so no public view shows it or waits for its answer
    # It rests on a mere hint. The GM sees it on an open day, and anyone does if it could change the lynch.
    is_faint: bool = False
    is_difference: bool = False  # the game file and a post differ, and the rules say which of them stands

    @property
    def flag(self) -> Flag:
        message = f"{self.reason} For now: {self.answers[0].label}." if self.answers else self.reason
        return Flag.on(self.post, self.kind, message)


def about_claim(day: int, post: Post, claim: Claim, meaning: str, answers: tuple[Answer, ...]) -> Question:
    """Return the question whether a line means what it may. `meaning` is as in "may tell of a death"."""
    reason = f'"{claim.text}" {meaning}.'
    is_faint = claim.confidence == "hint"
    return Question(day, post, "unsure-statement", reason, answers, topic=claim.topic, is_faint=is_faint)


def setting(label: str, day: int, key: str, value: Any) -> Answer:
    """Return the answer that sets a key under [day.N]."""
    return Answer(label, Edit("set", ("day", day, key), value))


def adding(label: str, day: int, key: str, value: Any) -> Answer:
    """Return the answer that adds to a list under [day.N]."""
    return Answer(label, Edit("add", ("day", day, key), value))


def moving_the_deadline(day: int, moment: datetime) -> Answer:
    return setting(f"the deadline is {shown_time(moment)}", day, "deadline", moment)


def keeping(deadline: datetime | None) -> str:
    """Return the label of the answer that leaves the deadline as it is."""
    return f"the deadline stays at {shown_time(deadline)}" if deadline else "there is no deadline"


def dying(name: str, day: int, post: Post) -> Answer:
    return adding(f"{name} dies here", day, "deaths", {"player": name} | post.ref)


def replacing(out: str, newcomer: str, post: Post) -> Answer:
    return Answer(
        f"{newcomer} replaces {out}", Edit("add", ("subs",), {"out": out, "in": newcomer} | post.ref)
    )


def ignoring(label: str, day: int, post: Post, about: Topic) -> Answer:
    """Return the answer that the GM's post says nothing on that topic."""
    return adding(label, day, "rulings", post.ref | {"ignore": True, "about": about})


def either(followed: bool, follow: Answer, pass_over: Answer) -> tuple[Answer, Answer]:
    """Return both answers, starting with the one that the count follows for now."""
    return (follow, pass_over) if followed else (pass_over, follow)


def dead_or_alive(name: str, day: int, taken_for_dead: bool) -> tuple[Answer, Answer]:
    dead = adding(f"{name} is dead", day, "dead", name)
    return either(taken_for_dead, dead, adding(f"{name} is alive", day, "revived", name))


def answered(game: Game, edit: Edit) -> Game:
    """Return the game as it would be with that answer in its file."""

    def changed(old: Any) -> Any:
        return [*old, edit.value] if edit.verb == "add" else edit.value

    if edit.path in (("gm",), ("players",)):
        return replace(game, **{str(edit.path[0]): tuple(edit.value)})
    if edit.path == ("subs",):
        return replace(game, subs=msgspec.convert(changed(msgspec.to_builtins(game.subs)), tuple[Sub, ...]))
    section, number, key = edit.path
    old = game.facts(int(number)) if section == "day" else game.night_facts(int(number))
    facts = msgspec.to_builtins(old)
    facts[key] = changed(facts.get(key, ()))
    table = getattr(game, str(section)) | {int(number): msgspec.convert(facts, type(old))}
    return replace(game, **{str(section): table})
