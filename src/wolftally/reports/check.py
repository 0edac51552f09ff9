"""Renders the result of `wolftally check`: how each posted tally compares with the recount."""

from collections.abc import Iterator
from typing import Any

from ..data.results.check import Check, Checked
from .document import Document, Line, Piece, bold, faint, link
from .wording import counted


def check_document(check: Check) -> Document:
    if not check.tallies:
        return [["No tally by a GM was found. Check a player's with --post N, or a draft with --draft FILE."]]
    lines = [line for tally in check.tallies for line in _tally_lines(tally)]
    if len(check.tallies) > 1:
        agreeing = sum(tally.agrees for tally in check.tallies)
        lines += [[], [bold(f"{agreeing} of {len(check.tallies)} tallies agree with the recount.")]]
    return lines


def _tally_lines(tally: Checked) -> Iterator[Line]:
    subject: Line = ["The draft"] if tally.post is None else ["The tally in ", link(tally.post, tally.url)]
    as_of = "" if tally.as_of == tally.post else f", as of post {tally.as_of}"
    faults = f"has {counted(tally.faults, 'difference')}:"
    yield [*subject, f" (day {tally.day}{as_of}) ", "agrees." if tally.agrees else Piece(faults, "alert")]
    for each in tally.differences:
        comparison = f" is posted {_vote_words(each.posted)}, and counted {_vote_words(each.counted)}. "
        # The reason names a post by its number, which becomes a link.
        before, number, after = each.reason.rpartition(f"#{each.post}")
        yield ["  ", bold(each.voter), comparison, before, Piece(number, url=each.url), f"{after}."]
    for total in tally.wrong_totals:
        comparison = f" has a posted total of {total.posted}, and the recount has {total.counted}."
        yield ["  ", bold(total.target or "Not voting"), comparison]
    for note in tally.notes:
        yield ["  ", faint(note)]


def _vote_words(target: str | None) -> str:
    return f"on {target}" if target else "as not voting"


def check_data(check: Check) -> dict[str, Any]:
    names = "post", "agrees", "differences", "wrong_totals", "notes", "day", "as_of", "url"
    return {"tallies": [{name: getattr(tally, name) for name in names} for tally in check.tallies]}
