"""Lines of styled text, and how to write them as plain text, BBCode or Markdown, or to a terminal.

Players' text is escaped for those formats here and only here.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ..errors import encode_notice

Style = Literal["plain", "title", "bold", "faint", "alert"]


class Piece(Struct, frozen=True):
    """A run of text in one style, which may be a link."""

    text: str
    style: Style = "plain"
    url: str | None = None


Line = Sequence[Piece | str]
Document = list[Line]

# Control characters, and those that reorder or break the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# No escape for brackets works on every forum, so look-alikes stand in.
# A zero-width space after @ stops a mention.
_BBCODE = str.maketrans({"[": "［", "]": "］", "@": "@\u200b"})
_MARKDOWN = str.maketrans({**{c: f"\\{c}" for c in "\\`*_[]<>~|&$"}, "@": "@\u200b"})
# The start of a line that Markdown would read as a heading, a list item or an underline.
_BLOCK_START = re.compile(r"^(\d*)(#(?!\d)|[-+=]|(?<=\d)[.)])")
_TERMINAL_STYLES = {
    "plain": "",
    "title": "bold underline",
    "bold": "bold",
    "faint": "dim",
    "alert": "bold red",
}


def bold(text: str) -> Piece:
    return Piece(text, "bold")


def faint(text: str) -> Piece:
    return Piece(text, "faint")


def link(post: int, url: str | None, note: str = "") -> Piece:
    """Return a link to a post, shown as its number and the note."""
    if note == "deleted":  # another post now has the number, and the link leads nowhere
        return Piece(f"deleted post, was #{post}")
    return Piece(f"#{post}, {note}" if note else f"#{post}", url=url)


def listed(items: Iterable[Line], between: str = ", ") -> Line:
    """Join several lines into one, with `between` as the separator."""
    line: list[Piece | str] = []
    for item in items:
        line += [between, *item] if line else item
    return line


def paragraphs(blocks: Iterable[Document]) -> Document:
    """Join blocks of lines, with a blank line between them. Empty blocks are left out."""
    document: Document = []
    for block in filter(None, blocks):
        document += [[], *block] if document else block
    return document


def gm_only_title(title: str) -> Line:
    return [Piece(title, "title"), " ", Piece("(for the GM only)", "alert")]


def sections(*titled: tuple[str, Iterable[Line]]) -> Document:
    """Return each section's lines under its title, after a blank line. Empty sections are left out."""
    document: Document = []
    for title, lines in titled:
        if section := list(lines):
            document += [[], [Piece(title, "title")], *section]
    return document


def printable(text: str) -> str:
    """Return the text with a space in place of each character that is unsafe to print."""
    return _UNPRINTABLE.sub(" ", text)


def safe_url(url: str | None) -> str | None:
    """Return the URL with anything that could end a tag escaped, or None if it is not a web link."""
    if url and url.lower().startswith(("http://", "https://")):
        return quote(url, safe="%/:?#&=;,+@!$~", errors="replace")
    return None


def render(document: Document, fmt: str) -> str:
    """Return the document as "text", "bbcode" or "markdown"."""
    write = _WRITERS[fmt]
    lines = ["".join(write(piece) for piece in _safe_pieces(line)) for line in document]
    if fmt == "markdown":
        lines = [_markdown_line(line) for line in lines]
    return "".join(f"{line}\n" for line in lines)


def render_text(text: str, fmt: str) -> str:
    """Return plain text of any number of lines in that format, with no line break at its end."""
    return render([[line] for line in text.split("\n")], fmt).rstrip()


def print_styled(document: Document) -> None:
    """Print to a terminal, in colour and with links."""
    from rich.console import Console
    from rich.style import Style as RichStyle
    from rich.text import Text

    # The terminal wraps long lines itself, so that they stay whole when they are copied.
    console = Console()
    for line in document:
        styled = (
            (p.text, RichStyle.parse(_TERMINAL_STYLES[p.style]) + RichStyle(link=p.url))
            for p in _safe_pieces(line)
        )
        console.print(Text.assemble(*styled), soft_wrap=True)


def as_json(value: Any) -> str:
    # `json` escapes all but ASCII. It is slow when it has to indent, so msgspec does the indenting.
    plain = msgspec.to_builtins(value, enc_hook=encode_notice)
    return msgspec.json.format(json.dumps(plain), indent=2) + "\n"


def _safe_pieces(line: Line) -> Iterable[Piece]:
    for item in line:
        piece = Piece(item) if isinstance(item, str) else item
        yield Piece(printable(piece.text), piece.style, safe_url(piece.url))


def _bbcode(piece: Piece) -> str:
    text = piece.text.translate(_BBCODE)
    if piece.url:
        text = f"[url={piece.url}]{text}[/url]"
    return {"plain": "{}", "faint": "[i]{}[/i]"}.get(piece.style, "[b]{}[/b]").format(text)


def _markdown_line(line: str) -> str:
    """Return the line in a form that Markdown shows as one line of ordinary text."""
    if not line:
        return line
    # Four leading spaces would start a block of code. Two trailing spaces make a line break.
    return _BLOCK_START.sub(r"\1\\\2", line.lstrip()) + "  "


def _markdown(piece: Piece) -> str:
    text = piece.text.translate(_MARKDOWN)
    if piece.url:
        text = f"[{text}]({piece.url})"
    mark, words = {"plain": "", "faint": "*"}.get(piece.style, "**"), text.strip()
    return text.replace(words, f"{mark}{words}{mark}") if words else text


_WRITERS: dict[str, Callable[[Piece], str]] = {
    "text": lambda piece: piece.text,
    "bbcode": _bbcode,
    "markdown": _markdown,
}
