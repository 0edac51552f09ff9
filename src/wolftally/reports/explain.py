"""Renders the working behind a tally: every vote attempt with its fate, and each total as a sum."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..data.results.tally import Attempt, Tally
from .document import Document, Line, Piece, bold, faint, link, paragraphs
from .tally import sum_of, verdict


def explanation_data(tallies: Sequence[Tally]) -> dict[str, Any]:
    names = ("day", "status", "attempts", "flags", "wagons", "events", "lynched")
    return {"days": [{name: getattr(tally, name) for name in names} for tally in tallies]}


def explanation(tallies: Sequence[Tally]) -> Document:
    return paragraphs(list(_day_lines(tally)) for tally in tallies)


def _day_lines(tally: Tally) -> Iterator[Line]:
    yield [Piece(f"Day {tally.day} explained", "title"), f" (posts {tally.opens} to {tally.through_post})"]
    yield from map(_attempt_line, tally.attempts)
    if not tally.attempts:
        yield ["No vote attempts. Only a player's own bold text can be one: no quote, and no GM's post."]
    already_shown = {(attempt.post, attempt.fate) for attempt in tally.attempts}
    for flag in tally.flags:
        if (flag.post, flag.kind) not in already_shown:
            where = "" if flag.post is None else f"#{flag.post} "
            yield [faint(f"{where}{flag.player} ({flag.kind}): {flag.message}")]
    if tally.wagons:
        yield []
    yield from map(sum_of, tally.wagons)
    if not tally.gm_view:
        yield [faint("This is the public view. Add --gm for any secret effects.")]
    yield from ([event] for event in tally.events)
    if tally.status != "open":
        yield [bold(f"{verdict(tally)} ({tally.status})")]


def _attempt_line(attempt: Attempt) -> Line:
    time = f" {attempt.time:%d %b %H:%M} UTC" if attempt.time else ""
    read_as = f" → {attempt.target}" if attempt.target else ""
    notes = [attempt.how] if attempt.target and attempt.how != "exact" else []
    if not attempt.sure:
        notes.append("unsure")
    how = f" ({', '.join(notes)})" if notes else ""
    fate = bold(attempt.reason) if attempt.fate == "standing" else attempt.reason
    return [
        link(attempt.post, attempt.url),
        faint(time),
        f' {attempt.author}: "{attempt.text}"{read_as}{how}. ',
        fate,
    ]
