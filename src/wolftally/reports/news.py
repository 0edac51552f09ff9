"""Words the news that polling a live thread turns up, and the reply that is posted to the forum."""

from collections.abc import Sequence
from datetime import datetime
from textwrap import wrap

from msgspec.structs import replace

from ..data.results.tally import Change, Tally
from ..data.results.update import SIGNATURE
from .document import Document, Line, Piece, bold, faint, link, listed, render
from .tally import duration, is_settled, joined_with_and, tally_document
from .tally_formats import tally_to_post

_LONGEST_REPLY = 9_500  # XenForo and vBulletin take 10,000 characters by default
NO_SEED = (
    "An order needs a random draw, so there is no GM's count and the day can't close. "
    'Add a line such as seed = "a few secret words" at the top of the game file.'
)


def heading(title: str) -> Line:
    return [Piece(title, "title")]


def no_day_yet() -> Line:
    return ['No day has opened yet. One opens when a gm named in the game file posts a bold "Day 1".']


def day_gone(day: int) -> Line:
    return [
        Piece(f"Day {day}'s opening post is gone or has changed, so its votes have no day.", "alert"),
        f" If the day stands, give its first post in the game file: [day.{day}] and opens = NUMBER.",
    ]


def opening(tally: Tally) -> Line:
    ends = f" It ends {_on_date(tally.deadline)}." if tally.deadline else ""
    return [f"Day {tally.day} opened at post {tally.opens}.{ends}"]


def new_deadline(tally: Tally) -> Line:
    ends = f"ends {_on_date(tally.deadline)}" if tally.deadline else "has no deadline"
    return [f"Day {tally.day} now {ends}."]


def vote_change(change: Change) -> Line:
    if change.cause != "vote":
        action = f"'s vote lapses with a {change.cause}."
    elif change.target:
        action = f" votes {change.target}."
    else:
        action = " unvotes."
    return [link(change.post, change.url, change.note), f" {change.voter}{action}"]


def standing(tally: Tally) -> Line:
    """Return the day's present totals in one line."""
    totals = ", ".join(f"{target} {total}" for target, total in tally.totals.items()) or "no votes"
    return [bold(f"Day {tally.day}{', with secrets' if tally.gm_view else ''}:"), f" {totals}."]


def reminder(tally: Tally) -> Line:
    assert tally.deadline and tally.now
    waiting = f"Yet to vote: {', '.join(tally.not_voting)}." if tally.not_voting else "Everyone has voted."
    return [Piece(f"Day {tally.day} ends in {duration(tally.deadline - tally.now)}.", "alert"), " ", waiting]


def correction(tally: Tally) -> Line:
    return [Piece("Correction:", "alert"), f" this replaces the result given earlier for day {tally.day}."]


def closing(tally: Tally) -> Document:
    """Return the news that a day has closed: its tally, or else what needs a ruling.

    A result in doubt is kept from the players, who would take it for the GM's word.
    """
    if tally.gm_view or is_settled(tally) or (tally.withheld and tally.status == "open"):
        return [[], *tally_document(replace(tally, flags=()), advice=tally.gm_view), []]
    hammer = "" if tally.hammer_post is None else f" with the hammer in post {tally.hammer_post}"
    why: Line
    if tally.tie_awaits_gm:
        why = [f"on the tie between {joined_with_and(tally.tied)}"]
    elif tally.doubts:
        why = ["on ", *listed([link(doubt.post, doubt.url)] for doubt in tally.doubts)]
    else:
        why = [f"on day {joined_with_and([str(day) for day in tally.rests_on or [tally.day]])}"]
    advice = f"The {tally.words.gm} can see the choices with: wolftally count GAME --day {tally.day} --gm"
    return [
        [Piece(f"Day {tally.day} has closed{hammer}, and needs a ruling", "alert"), " ", *why, "."],
        [faint(advice)],
    ]


def reply_text(tally: Tally, reference: str, fmt: str, *, corrects: bool = False) -> str:
    """Return a reply to post, with the tally inside a quote and the signature after it.

    Nothing in a quote is read as a vote, an announcement or a command, whoever posts the reply and whatever
    the players are called. A player's name can't end the quote, because its brackets and line breaks are
    never written as such. A tally that is too long loses its flags and its notes on votes.
    """
    for shown in (tally, replace(tally, flags=(), attempts=())):
        text = (render([correction(tally)], fmt) if corrects else "") + _without_signature(shown, fmt)
        if len(text) <= _LONGEST_REPLY:
            break
    if fmt == "bbcode":
        quoted = f"[quote]{text}[/quote]\n"
    else:
        quoted = "".join(f"> {line}\n" for line in text.splitlines())
    signature: Line = [f"{SIGNATURE} through post ", link(tally.through_post, tally.through_url)]
    return quoted + render([[], [*signature, f", reference {reference}."]], fmt).rstrip()


def _without_signature(tally: Tally, fmt: str) -> str:
    lines = tally_to_post(tally, fmt).splitlines()
    place = max(place for place, line in enumerate(lines) if SIGNATURE in line)
    return "\n".join([*lines[:place], *lines[place + 1 :]]).replace("\n\n\n", "\n\n").rstrip("\n") + "\n"


def chat_messages(document: Document, longest: int) -> Sequence[str]:
    """Return the document as Markdown, in as few messages of at most `longest` characters as will hold it."""
    messages = [""]
    for line in render(document, "markdown").splitlines():
        for part in wrap(line, longest - 1, break_on_hyphens=False) or [""]:
            if len(messages[-1]) + len(part) >= longest:
                messages.append("")
            messages[-1] += f"{part}\n"
    return [message.strip() for message in messages if message.strip()]


def _on_date(time: datetime) -> str:
    return f"on {time:%a %d %b, %H:%M} UTC"
