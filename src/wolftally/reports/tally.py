"""A day's tally as a document in the standard layout, and the lines that other layouts share."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec.structs import replace

from ..data.results.tally import Doubt, Flag, Option, Tally, Vote, Wagon
from ..data.results.update import NOTE_LABEL, SIGNATURE, SILENCED_LABEL
from .document import Document, Line, Piece, bold, faint, link, listed, paragraphs

_COUNTED = ("standing", "replaced", "unvote", "lapsed")  # the fates of votes that took effect
_ABOUT_THE_GMS_WORDS = ("unsure-statement", "contradiction", "unsure-post", "bad-command")
_FEW_OPTIONS = 6  # a doubt with no more options than this gets a line for each option


def tally_document(tally: Tally, *, advice: bool) -> Document:
    """Return the tally as a document.

    `advice` adds the lines to paste into the game file, which have no place on a forum.
    """
    title: list[Piece | str] = [Piece(tally_title(tally), "title")]
    if tally.gm_view:
        title += [" ", Piece(f"({secret_warning(tally)})", "alert")]
    blocks: list[Document] = [
        [title],
        list(_wagon_lines(tally)),
        [["Sum for ", *sum_of(wagon)] for wagon in tally.wagons if tally.gm_view and _is_weighted(wagon)],
        list(_result_lines(tally)),
        list(_ruling_advice(tally)) if advice else [],
        list(note_lines(tally, to_post=not advice)),
        [signature(tally)],
        [[line] if line else [] for line in tally.note.splitlines()],
    ]
    return paragraphs(blocks)


def tally_title(tally: Tally) -> str:
    kind = {"open": "", "final": "final ", "needs-ruling": "provisional "}[tally.status]
    return f"Day {tally.day} {kind}vote count"


def signature(tally: Tally) -> Line:
    """Return the line by which wolftally knows its own count when the GM has posted it."""
    return [faint(f"{SIGNATURE} through post "), link(tally.through_post, tally.through_url)]


def secret_warning(tally: Tally) -> str:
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


def flag_line(flag: Flag, *, labelled: bool) -> Line:
    """Return a flag as a line. The label names its kind, which is of use to the GM alone."""
    post = None if flag.post is None else link(flag.post, flag.url, flag.note)
    return _note(post, flag.player, flag.kind if labelled else "", flag.message)


def _note(post: Piece | None, player: str | None, label: str, message: str) -> Line:
    about: list[Line] = [[each] for each in (post, player) if each]
    if label:
        return [*listed([*about, [faint(f"({label})")]], " "), f": {message}"]
    return [f"{NOTE_LABEL} ", *listed(about), f": {message}"] if about else [message]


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


def hammer_words(tally: Tally) -> str:
    """Return the words that lead up to the post of the hammer. A majority that kills nobody is no hammer."""
    return "The hammer fell in" if tally.lynched or tally.withheld else "The votes reached a majority in"


def verdict_line(tally: Tally) -> Line:
    hammer = "" if tally.hammer_post is None else f" {hammer_words(tally)} post {tally.hammer_post}."
    return [bold("As it stands:" if is_provisional(tally) else "Result:"), " ", verdict(tally), hammer]


def deadline_in_words(tally: Tally, zone: tzinfo = UTC, *, with_time_left: bool = True) -> str:
    if not tally.deadline:
        return ""
    has_passed = tally.now is not None and tally.now >= tally.deadline
    remark = _time_left(tally, tally.deadline) if with_time_left or has_passed else ""
    return f"{tally.deadline.astimezone(zone):%a %d %b %Y, %H:%M %Z}{remark}"


def _result_lines(tally: Tally) -> Iterator[Line]:
    if has_closed(tally):
        yield verdict_line(tally)
    elif tally.majority and tally.day:
        yield [f"With {len(tally.living)} alive, a majority is {tally.majority}."]
    yield from ([line] for line in news_lines(tally))
    if tally.deadline:
        yield [f"Deadline: {deadline_in_words(tally)}"]
    yield from unsettled_lines(tally)


def unsettled_lines(tally: Tally) -> Iterator[Line]:
    if tally.doubts:
        urls = {doubt.post: doubt.url for doubt in tally.doubts}
        posts = listed([link(post, url)] for post, url in urls.items())
        yield [Piece("Needs a ruling:", "alert"), f" the {tally.words.lynch} may turn on ", *posts, "."]
    if tally.rests_on:
        days = joined_with_and([str(day) for day in tally.rests_on])
        yield [Piece("Unsettled:", "alert"), f" this count rests on day {days}, which still needs a ruling."]


def news_lines(tally: Tally, *, with_absent: bool = True) -> Iterator[str]:
    """Yield all that the count says of the players, besides their votes and the lynch."""
    yield from tally.events
    staying = set(tally.living).difference(tally.lynched if tally.status == "final" else ())
    missed = [f"{player} ({misses})" for player, misses in tally.missed.items() if player in staying]
    for label, names in (
        ("Also dead", () if tally.events else tally.also_dead),
        ("Autolynched", tally.autolynched),
        (SILENCED_LABEL, tally.silenced),
        ("Missed so far", missed if tally.punishes_misses else ()),
        ("The game is won by", tally.winners),
        ("Declared absence", tally.absent if with_absent else ()),
    ):
        if names:
            yield f"{label}: {', '.join(names)}"
    if tally.autolynched and set(tally.not_voting) - {*tally.missed, *tally.absent, *tally.autolynched}:
        yield "A vote on an autolynched player lapses, and is not shown above."


def _time_left(tally: Tally, deadline: datetime) -> str:
    if has_closed(tally) or tally.now is None:
        return ""
    if tally.now < deadline:
        return f" ({duration(deadline - tally.now)} left)"
    return " (passed, but this count is from before it, and may lack votes)"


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


def notes_for_the_gm(tally: Tally) -> list[Flag]:
    """Return the flags on the GM's own posts that no result turns on. A count to post leaves them out."""
    in_doubt = {doubt.post for doubt in tally.doubts}
    return [flag for flag in tally.flags if flag.kind in _ABOUT_THE_GMS_WORDS and flag.post not in in_doubt]


def note_lines(tally: Tally, *, to_post: bool) -> Iterator[Line]:
    """Yield the notes on single posts. The players get none on a vote that its author has since replaced."""
    last_counted = {each.player: each.post for each in tally.attempts if each.fate in _COUNTED}
    in_doubt = {doubt.post for doubt in tally.doubts}
    left_out = notes_for_the_gm(tally) if to_post and not tally.gm_view else []
    for flag in (flag for flag in tally.flags if flag not in left_out):
        is_replaced = flag.post is not None and flag.post < last_counted.get(flag.player, -1)
        if flag.kind == "missing-posts" and to_post and not tally.gm_view:  # its advice is for the GM
            flag = replace(flag, player=None, message="This count may lack a post that came after that one.")
        if tally.gm_view or not is_replaced or flag.post in in_doubt:
            yield flag_line(flag, labelled=tally.gm_view)
    for vote in tally.attempts:
        if vote.disputable and vote.fate == "standing":
            reading = f'"{vote.text}" was read as {vote.target}.'
            yield _note(link(vote.post, vote.url), vote.player, vote.how if tally.gm_view else "", reading)
