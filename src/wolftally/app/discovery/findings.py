"""Works out a game from its thread alone, with a sentence for each thing that was assumed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from ... import limits
from ...counters.gm.days import find_days
from ...counters.gm.substitutes import sort_out_players
from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.names import name_key
from ...data.posts import Thread
from ...errors import Notice, WolftallyError
from ...reports.wording import counted
from ..loading.game_files import game_from
from ..loading.rule_books import load_rules
from .seats import Seats, find_seats
from .sign_ups.places import SignUps, find_sign_ups
from .survey import Survey
from .terms import find_rules

_MOST_NAMED = 30  # the most names that one sentence lists


class Findings(Struct):
    table: dict[str, Any]  # the game's keys and values, as a game file would hold them
    has_begun: bool  # somebody has voted
    has_deadline: bool  # a post of the GM's gives a deadline
    assumed: dict[str, str]  # a sentence for each key that is a guess, by its path: "gm", "day.1.opens"
    sign_ups: SignUps | None = None

    def game(self) -> Game:
        # With no file, a path to a rule set is relative to the working folder.
        return game_from(self.table, Path("no game file"))


def assume_game(
    thread: Thread, source: str, rules: str | None, timezone: str | None
) -> tuple[Game, tuple[str, ...]]:
    """Return the game that the thread shows, and the lines that tell the user what was assumed."""
    findings = find_game(thread, source, rules, timezone)
    assumed = (f"  {sentence}" for sentence in findings.assumed.values())
    advice = "To correct any of this, write it to a game file with wolftally init."
    return findings.game(), ("With no game file, wolftally assumed:", *assumed, advice)


def find_game(
    thread: Thread, source: str, rules: str | None, timezone: str | None, *, may_be_empty: bool = False
) -> Findings:
    """Return the game that the thread shows. With `may_be_empty`, it may still be waiting for its players."""
    if all(post.deleted for post in thread.posts):
        raise WolftallyError(f"{source} holds no posts, so there is no game to work out.")
    survey = Survey(thread.posts, load_rules(rules or "plurality", {}, Path(), Key("")))
    sign_ups = find_sign_ups(survey)
    seats = Seats(sign_ups.players[: limits.PLAYERS], "the sign-ups") if sign_ups else find_seats(survey)
    if not seats.players and not may_be_empty:
        raise WolftallyError(
            Notice(
                f"Found no players in {source}: nobody has voted, and no post lists them.",
                'Wait for the game to start, or write a game file with players = ["Pike", "Rudd"].',
            )
        )
    table = {"thread": source}
    if timezone:
        table["forum_timezone"] = timezone
    has_begun = bool(survey.votes) and not sign_ups
    findings = Findings(table, has_begun, has_deadline=_gives_a_deadline(survey), assumed={})
    _add_people(findings, survey, seats)
    _add_rules(findings, survey, thread, rules)
    game = findings.game()
    opens = _add_days(findings, survey, game)
    # The days' openings tell the substitutes from those who started the game.
    _add_starters_and_subs(findings, survey, seats, sort_out_players(game, survey.evidence, opens))
    if sign_ups:
        _add_sign_ups(findings, sign_ups)
    return findings


def _gives_a_deadline(survey: Survey) -> bool:
    return any(notice.confidence != "hint" for said in survey.evidence.gm for notice in said.deadlines)


def _name_list(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _alias_list(aliases: dict[str, list[str]]) -> str:
    return _name_list([f"{alias} is {name}" for name in aliases for alias in aliases[name]])


def _add_people(findings: Findings, survey: Survey, seats: Seats) -> None:
    table, assumed = findings.table, findings.assumed
    table |= {"gm": survey.gms, "players": seats.players}
    assumed["gm"] = f"The GM: {_name_list(survey.gms)}." if survey.gms else "No GM posts in this thread."


def _add_sign_ups(findings: Findings, sign_ups: SignUps) -> None:
    table, assumed = findings.table, findings.assumed
    findings.sign_ups = sign_ups
    for label, names in (
        ("Dropped out", sign_ups.dropped),
        ("Posted without signing up", sign_ups.onlookers),
    ):
        if names:
            assumed["players"] += f" {label}: {_name_list(names)}."
    if sign_ups.unsure:
        assumed["unsure"] = f"The thread leaves it unsure whether these play: {_name_list(sign_ups.unsure)}."
    if sign_ups.reserves:
        assumed["reserves"] = f"Offers to substitute: {_name_list(sign_ups.reserves)}."
    if aliases := sign_ups.characters | table.get("aliases", {}):
        table["aliases"] = aliases
        assumed["aliases"] = f"Role-play names: {_alias_list(aliases)}."
    assumed["thread"] = Notice(
        "This is a sign-up thread.", "If the game gets a thread of its own, put that one here."
    )


def _add_rules(findings: Findings, survey: Survey, thread: Thread, rules: str | None) -> None:
    table, assumed = findings.table, findings.assumed
    house: dict[str, Any] = {}
    if rules:
        table["rules"] = rules
    else:
        table["rules"], house, grounds = find_rules(survey, thread.title)
        assumed["rules"] = f"The rule set is {table['rules']}, as {grounds}."
    has_times = all(post.time or post.local_time for post in thread.posts)
    if not has_times and (deadline := findings.game().rules.deadline) != "none":
        house["deadline"] = "none"
        assumed["house.deadline"] = f"No deadline, as the posts have no times to set against {deadline}."
    if house:
        table["house"] = house


def _add_days(findings: Findings, survey: Survey, game: Game) -> dict[int, int]:
    """Return the number of each day's opening post. If no post opens a day, add a day 1 to the findings."""
    table, assumed = findings.table, findings.assumed
    untimed = replace(game, rules=replace(game.rules, deadline="none"), own_deadline=True)
    days = find_days(untimed, survey.evidence, None)[0]
    opens = {number: day.posts[0].number for number, day in days.items()}
    if not opens:
        opens[1] = max(survey.set_up) if survey.set_up and survey.votes else survey.posts[0].number
        table["day"] = {1: {"opens": opens[1]}}
        assumed["day.1.opens"] = f"Day 1 opens at #{opens[1]}, though no post announces it."
    return opens


def _add_starters_and_subs(findings: Findings, survey: Survey, seats: Seats, game: Game) -> None:
    """Add the game's starting players and its substitutes, with the GM's other names for them."""
    table, assumed = findings.table, findings.assumed
    players, subs = list(game.players[: limits.PLAYERS]), game.subs
    table["players"] = players
    found = f"{counted(len(players), 'player')}, from {seats.source}: {_name_list(players)}."
    assumed["players"] = found if players else "Nobody has signed up yet."
    if subs:
        table["subs"] = to_builtins(subs)
        swaps = [f"{sub.newcomer} for {sub.out}" + (f" from #{sub.post}" if sub.post else "") for sub in subs]
        assumed["subs"] = f"Substitutes: {_name_list(swaps)}."
    seated = set(map(name_key, (*players, *(sub.newcomer for sub in subs))))
    if aliases := {name: others for name, others in survey.aliases.items() if name_key(name) in seated}:
        table["aliases"] = aliases
        assumed["aliases"] = f"In the GM's posts, {_alias_list(aliases)}."
