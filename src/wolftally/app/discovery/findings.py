"""A game worked out from its thread alone, with a sentence for each thing assumed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins

from ...data.game import Game
from ...data.posts import Thread
from ...errors import WolftallyError
from ..game_files import game_from
from .evidence import Evidence
from .fates import DayKeys, Fates
from .openings import find_all_openings
from .seats import Seats, find_seats
from .terms import find_daily_deadline, find_dated_deadlines, find_rules

_GAME_OVER = re.compile(r"\W*(?:the )?game (?:is |has )?(?:over|ended)\b", re.I)
_MOST_NAMED = 30


class Findings(Struct):
    table: dict[str, Any]  # as a game file holds it
    has_begun: bool  # a day has opened, or somebody has voted
    assumed: dict[str, str]  # a sentence for each key that is a guess, by its path: "gm", "day.2.dead"

    def game(self) -> Game:
        # With no file, a path to a rule set is relative to the working folder.
        return game_from(self.table, Path("no game file"))


def assume_game(
    thread: Thread, source: str, rules: str | None, timezone: str | None
) -> tuple[Game, tuple[str, ...]]:
    findings = find_game(thread, source, rules, timezone)
    assumed = (f"  {sentence}" for sentence in findings.assumed.values())
    advice = "To correct any of this, write it to a game file with wolftally init."
    return findings.game(), ("With no game file, wolftally assumed:", *assumed, advice)


def find_game(thread: Thread, source: str, rules: str | None, timezone: str | None) -> Findings:
    if all(post.deleted for post in thread.posts):
        raise WolftallyError(f"{source} holds no posts, so there is no game to work out.")
    evidence = Evidence(thread.posts)
    seats = find_seats(evidence)
    if not seats.players:
        raise WolftallyError(
            f"Found no players in {source}: nobody has voted, and no post lists them. "
            'Wait for the game to start, or write a game file with players = ["Pike", "Rudd"].'
        )
    table = {"thread": source} | ({"forum_timezone": timezone} if timezone else {})
    begun = evidence.votes or any(said.phase == "day" for said in evidence.announced.values())
    findings = Findings(table, bool(begun), {})
    _take_people(findings, evidence, seats)
    _take_rules(findings, evidence, thread.title, rules, timezone)
    opens, guessed = find_all_openings(findings.game(), evidence, seats.sightings)
    _take_days(findings, {day: {"opens": opens[day]} for day in guessed})
    _take_ends(findings, evidence, opens, timezone)
    _take_days(findings, Fates(findings.game(), evidence, seats.sightings, opens).keys())
    return findings


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _take_people(findings: Findings, evidence: Evidence, seats: Seats) -> None:
    table, assumed = findings.table, findings.assumed
    table |= {"gm": evidence.gms, "players": seats.players}
    assumed["gm"] = f"The GM: {_some(evidence.gms)}." if evidence.gms else "No GM posts in this thread."
    assumed["players"] = f"{len(seats.players)} players, from {seats.source}: {_some(seats.players)}."
    if seats.subs:
        table["subs"] = to_builtins(seats.subs)
        subs = [f"{sub.newcomer} for {sub.out} from #{sub.post}" for sub in seats.subs]
        assumed["subs"] = f"Substitutes: {_some(subs)}."
    if seats.aliases:
        table["aliases"] = seats.aliases
        aliases = [f"{old} is {name}" for name, olds in seats.aliases.items() for old in olds]
        assumed["aliases"] = f"In the GM's posts, {_some(aliases)}."


def _take_rules(
    findings: Findings, evidence: Evidence, title: str, rules: str | None, timezone: str | None
) -> None:
    table, assumed = findings.table, findings.assumed
    table["rules"], house = rules, dict[str, Any]()
    if not rules:
        table["rules"], house, grounds = find_rules(evidence, title)
        assumed["rules"] = f"The rule set is {table['rules']}, as {grounds}."
    own = findings.game().rules
    stated, sentence = find_daily_deadline(evidence, timezone)
    deadline = stated.get("deadline", own.deadline)
    if deadline != "none" and not all(post.time or post.local_time for post in evidence.posts):
        house["deadline"] = "none"
        assumed["house.deadline"] = f"No deadline, as the posts have no times to set against {deadline}."
    elif stated:
        house |= stated
        assumed["house.deadline"] = f'The daily deadline is {deadline}, as the GM says: "{sentence}"'
    elif sentence:
        assumed["house.deadline"] = f'No daily deadline was read from: "{sentence}"'
    if house:
        table["house"] = house


def _take_ends(findings: Findings, evidence: Evidence, opens: dict[int, int], timezone: str | None) -> None:
    timed = all(post.time for post in evidence.posts)
    deadlines = find_dated_deadlines(evidence, opens, timezone) if timed else {}
    _take_days(findings, {day: {"deadline": moment} for day, moment in deadlines.items()})
    if deadlines and "house" not in findings.table:
        findings.assumed.pop("house.deadline", None)
    last = max(opens)
    if last in deadlines or findings.game().rules.daily_deadline:
        return
    for post in evidence.gm_posts:
        if post.number > opens[last]:
            if post.number in evidence.announced and evidence.announced[post.number].phase == "night":
                return
            if any(line.bold and _GAME_OVER.match(line.text) for line in evidence.lines[post.number]):
                _take_days(findings, {last: {"closes": post.number}})
                return


def _take_days(findings: Findings, days: DayKeys) -> None:
    for day, keys in days.items():
        if keys:
            findings.table.setdefault("day", {}).setdefault(day, {}).update(keys)
        findings.assumed.update((f"day.{day}.{key}", sentence) for key, sentence in _sentences(day, keys))


def _sentences(day: int, keys: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in keys.items():
        if key == "opens":
            yield key, f"Day {day} opens at #{value}, though no post announces it."
        elif key == "closes":
            yield key, f"Day {day} closes at #{value}, where the game ends."
        elif key == "deadline":
            yield key, f"Day {day}'s deadline is {value:%Y-%m-%d %H:%M} UTC, as the GM last gave it."
        elif key == "dead":
            yield key, f"Gone before day {day}, by the GM's posts: {_some(value)}."
        elif key == "revived":
            yield key, f"Alive on day {day} by the GM's posts, though the count removed them: {_some(value)}."
        else:
            yield key, f"Day {day}'s votes are tied, and the GM's posts show who went: {_some(value)}."
