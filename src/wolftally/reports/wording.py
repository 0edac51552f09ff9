"""Numbers, dates and a day's result, put into words."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from ..data.results.tally import Tally, Wagon
from ..data.results.turnout import DayTurnout
from .tally import duration, has_closed, is_provisional, joined_with_and, verdict

# A weighted vote's term reads "Ada (1 +1 alderman)". This matches each signed amount in the brackets.
_SIGNED_AMOUNT = re.compile(r" [+-]\d+ ")


def counted(amount: int, noun: str) -> str:
    """Return the amount with its noun, as "1 post" or "1,200 posts"."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def day_list(days: Sequence[int]) -> str:
    return f"{'day' if len(days) == 1 else 'days'} {joined_with_and([str(day) for day in days])}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def time_and_age(time: datetime, now: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC, {duration(max(now - time, timedelta()))} ago"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def status_word(tally: Tally) -> str:
    if tally.status == "open":
        return "Voting closed" if tally.withheld else "Open"
    return "Final" if tally.status == "final" else "Needs a ruling"


def headline(tally: Tally) -> str:
    """Return who leads an open day, or a closed day's result with everyone whom it took out of the game."""
    if not has_closed(tally):
        if tally.tied:
            return f"{joined_with_and(tally.tied)} share the lead."
        return f"{tally.wagons[0].target} leads." if tally.totals else "No votes stand."
    sentences = ["As it stands:"] if is_provisional(tally) else []
    sentences.append(verdict(tally))
    if names := tally.also_dead:
        sentences.append(f"{joined_with_and(names)} also {'dies' if len(names) == 1 else 'die'}.")
    if names := tally.autolynched:
        sentences.append(f"{joined_with_and(names)} {'is' if len(names) == 1 else 'are'} autolynched.")
    return " ".join(sentences)


def defies_totals(tally: Tally) -> bool:
    """Whether the lynched players are not the leaders in the totals, and no event says why."""
    most = max(tally.totals.values(), default=0)
    leaders = {target for target, total in tally.totals.items() if total == most}
    return bool(tally.lynched) and not tally.events and leaders != set(tally.lynched)


def arithmetic(wagon: Wagon) -> str:
    """Return the sum that leads from a wagon's number of voters to its total, or "" if it has no steps.

    An example is "3 votes + 1 for Ada's vote (alderman) = 4".
    """
    voters = {vote.voter for vote in wagon.votes}
    steps = []
    for term in wagon.terms:
        amount, why = term.amount, term.why
        voter, _, changes = why.partition(" (1 ") if why not in voters else (why, "", "")
        if voter in voters:  # the sum starts with one for each voter, so only the rest is a step
            sources = ", ".join(_SIGNED_AMOUNT.split(f" {changes.removesuffix(')')}")[1:])
            amount, why = amount - 1, f"{voter}'s vote ({sources})"
        if amount:
            why = re.sub("^doubled by", "the doubling by", why)
            steps.append(f"{'−' if amount < 0 else '+'} {abs(amount)} for {why}")
    return f"{counted(len(wagon.votes), 'vote')} {' '.join(steps)} =\xa0{wagon.total}" if steps else ""


def without_vote(part: DayTurnout) -> str:
    """Return a word or two on why a living player has no vote standing."""
    if part.undone:
        return {"unvoted": "unvoted", "lapsed": "vote lapsed", "void": "vote not counted"}[part.undone]
    return part.stance.replace("-", " ")
