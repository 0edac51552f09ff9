"""Turns a filled template's BBCode into plain text or Markdown. Tags that those can't show are dropped."""

import re
from collections.abc import Iterator

from ..document import Piece, Style, render

_TAG = re.compile(r"\[(?P<closes>/)?(?P<name>[a-z]+|\*)(?:=(?P<value>[^\[\]]*))?\]", re.I)
_STARTS_A_LINE = re.compile(r"(?<=[^\n])\[(?:\*|tr|li)\]|\[/(?:list|table)\](?=[^\n])", re.I)
_CELL_END = re.compile(r"\[/t[dh]\](?=\[t[dh])", re.I)
_AS_TYPED = str.maketrans({"［": "[", "］": "]", "\u200b": ""})  # undoes the escapes for BBCode


class _Converter:
    def __init__(self) -> None:
        self.open_tags: dict[str, str] = {}  # each tag that is open, with its value
        self.is_quoted = False  # whether the line that was last read has any words in a quote

    def pieces(self, line: str) -> Iterator[Piece]:
        self.is_quoted, at = "quote" in self.open_tags, 0
        for tag in _TAG.finditer(line):
            yield self._piece(line[at : tag.start()])
            name, at = tag["name"].lower(), tag.end()
            if tag["closes"]:
                self.open_tags.pop(name, None)
            else:
                self.open_tags[name] = tag["value"] or ""
                self.is_quoted |= name == "quote"
        yield self._piece(line[at:])

    def _piece(self, text: str) -> Piece:
        style: Style = "bold" if "b" in self.open_tags else "faint" if "i" in self.open_tags else "plain"
        return Piece(text.translate(_AS_TYPED), style, self.open_tags.get("url"))


def converted(bbcode: str, fmt: str) -> str:
    converter, lines = _Converter(), []
    for line in _CELL_END.sub(" ", _STARTS_A_LINE.sub("\n", bbcode)).splitlines():
        pieces = [piece for piece in converter.pieces(line) if piece.text]
        if pieces or not line:
            lines.append(("> " if converter.is_quoted else "") + render([pieces], fmt))
    return "".join(lines)
