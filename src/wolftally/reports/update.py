"""Drafts the GM's next post, in set forms that wolftally can read back (see docs/gm-posts.md).

The night's news and the closing account stand in quotes. They hold a book's or a player's own words, and
nothing in a quote is read back as the GM's statement.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from ..data.results.tally import Tally
from ..data.results.update import SILENCED_LABEL, Bulletin, Ending, Morning, Reveal
from .document import Document, Line, Piece, as_json, bold, faint, render
from .tally import tally_data, tally_document, verdict

STORY = "(The story goes here.)"


class _Block(Struct, frozen=True):
    lines: Document
    quoted: bool = False


def render_update(post: Bulletin, fmt: str = "text") -> str:
    """Return the post as "text", "bbcode", "markdown" or "json"."""
    if fmt == "json":
        return as_json(update_data(post))
    return "\n".join(_render_block(block, fmt) for block in _blocks(post) if block.lines)


def update_data(post: Bulletin) -> dict[str, Any]:
    data = {name: getattr(post, name) for name in Bulletin.__struct_fields__}
    return data | {"count": post.count and tally_data(post.count), "text": render_update(post)}


def _render_block(block: _Block, fmt: str) -> str:
    text = render(block.lines, fmt)
    if not block.quoted:
        return text
    if fmt == "bbcode":
        return f"[quote]{text.rstrip()}[/quote]\n"
    return "".join(f"> {line}" for line in text.splitlines(keepends=True))


def _blocks(post: Bulletin) -> Iterator[_Block]:
    if post.count:
        yield _Block([_plain_no_lynch(line, post.count) for line in tally_document(post.count, advice=False)])
    yield _Block(list(_role_lines(post.day_reveals)), quoted=True)
    yield _Block([[faint(STORY)]])
    if post.night is not None:
        news: Document = [[bold(f"Night {post.night}")], *([line] for line in post.news)]
        yield _Block([*news, *_role_lines(post.night_reveals)], quoted=True)
    yield _Block([[f"{sub.newcomer} replaces {sub.out}."] for sub in post.subs])
    if post.morning:
        yield _Block(list(_morning_lines(post.morning)))
    if post.ending:
        yield from _ending_blocks(post.ending)


def _plain_no_lynch(line: Line, count: Tally) -> Line:
    """Return the line, without its "Result:" label if it says that nobody is lynched.

    The reader of GMs' posts misses "nobody" after a label, and could take a night's victim for the day's.
    """
    if count.lynched or not count.day or verdict(count) not in line:
        return line
    if count.words.lynched in ("lynched", "eliminated"):
        return [bold(verdict(count))]
    return [bold(f"{verdict(count)} There is no lynch.")]  # the reader may not know this game's own word


def _role_lines(reveals: Iterable[Reveal]) -> Iterator[Line]:
    for reveal in reveals:
        yield [bold(reveal.player), f" was: {', '.join(reveal.roles)}"]


def _morning_lines(morning: Morning) -> Iterator[Line]:
    yield [Piece(f"Day {morning.day} begins", "title")]
    yield [bold(f"Alive ({len(morning.living)}):"), " ", ", ".join(morning.living)]
    if morning.silenced:
        yield [f"{SILENCED_LABEL}: {', '.join(morning.silenced)}"]
    if morning.majority:
        yield [f"A majority is {morning.majority}."]
    if morning.deadline:
        yield [bold("Deadline:"), f" {morning.deadline:%a %d %b %Y, %H:%M} UTC"]


def _ending_blocks(ending: Ending) -> Iterator[_Block]:
    head: Document = [[Piece("Game over", "title")]]
    if ending.side:
        head.append([f"The win goes to {ending.side}: {', '.join(ending.winners)}"])
    yield _Block(head)
    if any(reveal.roles for reveal in ending.cast):
        yield _Block([[bold("The roles")], *_role_lines(ending.cast)], quoted=True)
    for night in ending.nights:
        log = ([line] for step in night.log for line in step.lines)
        yield _Block([[bold(f"Night {night.night}")], *log], quoted=True)
