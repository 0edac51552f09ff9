"""Renders a day's tally in each format."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from ..data.results.tally import Doubt, Flag, Option, Tally, Vote, Wagon
from ..data.results.update import SIGNATURE, SILENCED_LABEL
from .document import Document, Line, Piece, as_json, bold, faint, link, listed, paragraphs, render
from .spreadsheet import as_csv

FILE_FORMATS = {".txt": "text", ".bbcode": "bbcode", ".md": "markdown", ".json": "json", ".csv": "csv"}

_FEW_OPTIONS = 6  # a doubt with no more options than this gets a line for each option


def render_tally(tally: Tally, fmt: str = "text") -> str:
    """Return the tally as "text", "bbcode", "markdown", "json" or "csv"."""
    if fmt == "json":
        return as_json(tally_data(tally))
    if fmt == "csv":
        header, *rows = _csv_rows(tally)
        if tally.gm_view:  # the warning goes on every row, so that a sort or a filter can't lose it
            header, rows = (*header, "warning"), [(*row, _secret_warning(tally)) for row in rows]
        return as_csv([header, *rows])
    return render(tally_document(tally, advice=fmt == "text"), fmt)


def tally_document(tally: Tally, *, advice: bool) -> Document:
    """Return the tally as a document.

    `advice` adds the lines to paste into the game file, which have no place on a forum.
    """
    kind = {"open": "", "final": "final ", "needs-ruling": "provisional "}[tally.status]
    title: list[Piece | str] = [Piece(f"Day {tally.day} {kind}vote count", "title")]
    if tally.gm_view:
        title += [" ", Piece(f"({_secret_warning(tally)})", "alert")]
    blocks: list[Document] = [
        [title],
        list(_wagon_lines(tally)),
        [["Sum for ", *sum_of(wagon)] for wagon in tally.wagons if tally.gm_view and _is_weighted(wagon)],
        list(_result_lines(tally)),
        list(_ruling_advice(tally)) if advice else [],
        list(_remark_lines(tally)),
        [[faint(f"{SIGNATURE} through post "), link(tally.through_post, tally.through_url)]],
    ]
    return paragraphs(blocks)


def _secret_warning(tally: Tally) -> str:
    return f"{tally.words.gm} view: holds secrets, don't post it"


def has_closed(tally: Tally) -> bool:
    """Whether voting is over. The status can still be "open" while the result is withheld."""
    return tally.status != "open" or tally.withheld


def is_settled(tally: Tally) -> bool:
    """Whether the day is final, and rests on no earlier day that still needs a ruling."""
    return tally.status == "final" and not tally.rests_on


def is_provisional(tally: Tally) -> bool:
    """Whether `verdict` names a result that a ruling could change."""
    return tally.status == "needs-ruling" and not tally.tie_awaits_gm and not tally.withheld


def verdict(tally: Tally) -> str:
    """Return a closed day's result in a few words."""
    if tally.tie_awaits_gm:
        return f"A tie between {joined_with_and(tally.tied)}, for the {tally.words.gm} to break."
    if tally.withheld:
        return f"Voting has closed. The {tally.words.gm} will announce the result."
    if not tally.lynched:
        return "Sham voting: nobody dies." if tally.day == 0 else f"Nobody is {tally.words.lynched}."
    verb = "is" if len(tally.lynched) == 1 else "are"
    return f"{joined_with_and(tally.lynched)} {verb} {tally.words.lynched}."


def joined_with_and(names: Sequence[str]) -> str:
    """Join any number of names, as "Ada, Bo and Cy"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def duration(span: timedelta) -> str:
    """Return a length of time in words, as "1 d 4 h 30 min"."""
    hours, minutes = divmod(int(span.total_seconds()) // 60, 60)
    days, hours = divmod(hours, 24)
    parts = (days, "d"), (hours, "h"), (minutes, "min")
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "under a minute"


def sum_of(wagon: Wagon) -> Line:
    """Return a line that gives the wagon's total as the sum of its terms."""
    terms = " ".join(
        f"{'-' if term.amount < 0 else '+'} {abs(term.amount)} for {term.why}" for term in wagon.terms
    )
    return [bold(f"{wagon.target}: {wagon.total}"), f" = {terms.removeprefix('+ ')}"]


def flag_line(flag: Flag) -> Line:
    where: Line = [] if flag.post is None else [link(flag.post, flag.url, flag.note), " "]
    return [*where, f"{flag.player} " if flag.player else "", faint(f"({flag.kind})"), f": {flag.message}"]


def _is_weighted(wagon: Wagon) -> bool:
    """Whether the wagon's total is made of anything but one plain vote for each voter."""
    return [term.why for term in wagon.terms] != [vote.voter for vote in wagon.votes]


def _vote_with_link(vote: Vote) -> Line:
    return [vote.voter, " (", "secret" if vote.post is None else link(vote.post, vote.url, vote.note), ")"]


def _wagon_lines(tally: Tally) -> Iterator[Line]:
    for wagon in tally.wagons:
        yield [bold(f"{wagon.target} ({wagon.total}):"), " ", *listed(map(_vote_with_link, wagon.votes))]
    if not tally.wagons:
        yield ["No votes stand."]
    if tally.not_voting:
        yield [bold(f"Not voting ({len(tally.not_voting)}):"), " ", ", ".join(tally.not_voting)]


def _result_lines(tally: Tally) -> Iterator[Line]:
    if has_closed(tally):
        hammer = f" The hammer fell in post {tally.hammer_post}." if tally.hammer_post is not None else ""
        yield [bold("As it stands:" if is_provisional(tally) else "Result:"), " ", verdict(tally), hammer]
    elif tally.majority and tally.day:
        yield [f"With {len(tally.living)} alive, a majority is {tally.majority}."]
    yield from ([line] for line in news_lines(tally))
    if tally.deadline:
        yield [f"Deadline: {tally.deadline:%a %d %b %Y, %H:%M} UTC", _time_left(tally, tally.deadline)]
    if tally.doubts:
        posts = listed([link(doubt.post, doubt.url)] for doubt in tally.doubts)
        yield [Piece("Needs a ruling:", "alert"), f" the {tally.words.lynch} may turn on ", *posts, "."]
    if tally.rests_on:
        days = joined_with_and([str(day) for day in tally.rests_on])
        yield [Piece("Unsettled:", "alert"), f" this count rests on day {days}, which still needs a ruling."]


def news_lines(tally: Tally) -> Iterator[str]:
    """Yield all that the count says of the players, besides their votes and the lynch."""
    yield from tally.events
    missed = [f"{player} ({misses})" for player, misses in tally.missed.items()]
    for label, names in (
        ("Also dead", () if tally.events else tally.also_dead),
        ("Autolynched", tally.autolynched),
        (SILENCED_LABEL, tally.silenced),
        ("Declared absence", tally.absent),
        ("Missed so far", missed),
        ("The game is won by", tally.winners),
    ):
        if names:
            yield f"{label}: {', '.join(names)}"


def _time_left(tally: Tally, deadline: datetime) -> str:
    if has_closed(tally) or tally.now is None:
        return ""
    if tally.now < deadline:
        return f" ({duration(deadline - tally.now)} left)"
    return " (passed, but this copy of the thread ends before the day does: read or save it again)"


def _ruling_advice(tally: Tally) -> Iterator[Line]:
    section = f"[day.{tally.day}]"
    if tally.tie_awaits_gm:
        from ..data.gamefile.writing import toml_line

        line = toml_line("lynched", tally.tied[:1])
        yield [f"To break the tie, add under {section} in the game file: {line} (or [])"]
    if tally.doubts or tally.questions:
        yield [f"To rule, add one line for each post under {section} in the game file."]
        yield ["A line in braces goes into the list rulings = [ ... ] there."]
        if not tally.gm_view:
            yield ["Add --gm to see what each ruling would lead to."]
    for doubt in (*tally.doubts, *tally.questions):
        yield [link(doubt.post, doubt.url), " ", bold(doubt.player), f": {doubt.reason}"]
        yield from _option_lines(doubt, tally.day)


def _option_lines(doubt: Doubt, day: int) -> Iterator[Line]:
    """Yield a line to paste into the game file for each way to settle the doubt.

    Where there are many options, the votes that lead to the same outcome share a line. The first option
    always has its own.
    """
    groups: dict[object, list[Option]] = {}
    for index, option in enumerate(doubt.options):
        alone = index == 0 or not option.target or len(doubt.options) <= _FEW_OPTIONS
        groups.setdefault(index if alone else option.outcome, []).append(option)
    width = max(len(first.ruling) for first, *_ in groups.values()) + 1
    for first, *others in groups.values():
        label = " or ".join([first.label, *(str(option.target) for option in others)])
        outcome = f": {first.outcome}" if first.outcome else ""
        if first.outcome and first.outcome.startswith(label):
            label, outcome = first.outcome, ""
        line = f"{first.ruling}," if first.ruling.startswith("{") else first.ruling
        yield ["    ", line.ljust(width), faint(f"  # {label}{_where_to_paste(first, day)}{outcome}")]


def _where_to_paste(option: Option, day: int) -> str:
    """Return a note on where the option's line goes in the game file, unless it goes under this day."""
    path = option.edit.path if option.edit else ("day", day)
    if path[0] != "day":
        return " (at the top of the file)"
    return "" if path[1] == day else f" (under [day.{path[1]}])"


def _remark_lines(tally: Tally) -> Iterator[Line]:
    yield from map(flag_line, tally.flags)
    for vote in tally.attempts:
        if vote.disputable and vote.fate == "standing":
            reading = f': "{vote.text}" was read as {vote.target}.'
            yield [link(vote.post, vote.url), f" {vote.player} ", faint(f"({vote.how})"), reading]


def tally_file(tally: Tally, fmt: str) -> bytes:
    """Return the tally as a file's bytes. CSV gets a byte-order mark, or Excel would garble its accents."""
    return render_tally(tally, fmt).encode("utf-8-sig" if fmt == "csv" else "utf-8", "replace")


def tally_data(tally: Tally) -> dict[str, Any]:
    names = (
        *("day", "status", "through_post", "votes", "totals", "not_voting", "lynched", "tied", "also_dead"),
        *("autolynched", "hammer_post", "missed", "flags", "deadline", "majority", "living", "silenced"),
        *("absent", "wagons", "events", "doubts", "questions", "rests_on", "gm_view", "winners", "withheld"),
    )
    inexact = [vote for vote in tally.attempts if vote.inexact]
    matches = [
        {key: getattr(vote, key) for key in ("post", "player", "text", "target", "how")} for vote in inexact
    ]
    return {name: getattr(tally, name) for name in names} | {"inexact_matches": matches}


def _csv_rows(tally: Tally) -> Iterator[Sequence[object]]:
    yield "day", "status", "target", "total", "lynched", "voter", "post", "url"
    for wagon in tally.wagons:
        lynched = "yes" if wagon.target in tally.lynched else ""
        for vote in wagon.votes or [Vote("")]:
            yield tally.day, tally.status, wagon.target, wagon.total, lynched, vote.voter, vote.post, vote.url
    for player in tally.not_voting:
        yield tally.day, tally.status, "", "", "", player, "", ""
