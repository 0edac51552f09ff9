"""Cuts the lines of tallies and rosters into names, numbers and what stands between them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Literal

from msgspec import Struct

from ...data.names import loose_key, normalized
from ..markup.bbcode import render_draft, split_rows
from ..markup.body import Span
from ..markup.styled_lines import LETTER, as_line, spoken_lines

_LONGEST_LINE = 30_000  # characters: room for the most players that a game can have
_LONGEST_NAME = 24  # tokens
_LONGEST_PHRASE = 200  # characters
_LONGEST_NUMBER = 6  # digits
_TOKEN = re.compile(r"[^\W_]+|\S")
_ASIDE = re.compile(r"[(\[{](?:[^()\[\]{}]|\([^()]{0,80}\)|\[[^\[\]]{0,80}\]){0,600}[)\]}]")
# "L-2" is two votes short of a lynch.
_NOTE = re.compile(r"[LE] ?[-–] ?\d+\b|# ?\d+|x\d\b|<[-=]+[^,]{0,40}$")
_ARROW = re.compile(r"[-=–—]{1,9}>{1,3}|>>|[→⇒➜➔➙⟶]")
_WORDS = re.compile(r"[^\W_]+(?:(?:[-_'’/]+|\.(?=\w))[^\W_]+)*")
_JOINERS = frozenset("_.-'’\\")
_TABLE_ROW = re.compile(r"(<tr\b[^<>]*>)((?:[^<]|<(?!/?tr\b))*+)", re.I)
_CELL_END = re.compile(r"</t[dh]>", re.I)
_BREAK = re.compile(r"<(?:br|/?(?:p|div|li|[uo]l))\b[^<>]*>", re.I)
_BLANK_LINE = re.compile(r"(?:<br\b[^<>]*>\s*+){2}", re.I)
_TAG = re.compile(r"<[^<>]*>")
_BLANK_LINE_MARK = "\ue000"  # stands for a blank line, which the parser would drop
_MARKDOWN_STRUCK = re.compile(r"(?<!\\)~~[^~\n]{1,200}~~")
_MARKDOWN_LINK = re.compile(r"(?<!\\)\[([^\[\]\n]{0,200})\]\(https?://[^\s()]{0,2000}\)")
_MARKDOWN_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_MARKDOWN_BOLD = re.compile(r"\W{0,9}?\*\*")


class PlainLine(Struct, frozen=True, gc=False):
    """One line, without its markup."""

    text: str
    bold: bool = False  # the line's first letter is bold
    spaced: bool = False  # the line above is blank


class LinePart(Struct, frozen=True, gc=False):
    # An aside is what brackets hold; a note is a post's number or the like; a mark is punctuation.
    kind: Literal["name", "words", "number", "aside", "note", "arrow", "mark"]
    text: str  # a name is spelt as the directory has it


def post_lines(html: str) -> list[PlainLine]:
    """Return the author's own lines in a post's HTML, without what is struck out."""
    marked = _BLANK_LINE.sub(f"<br>{_BLANK_LINE_MARK}", _TABLE_ROW.sub(_on_one_line, html))
    return list(_texts(spoken_lines(marked)))


def typed_lines(source: str) -> list[PlainLine]:
    """Return the lines of BBCode, Markdown or plain text, without what is struck out."""
    marked = "".join(f"{line}\n" if line.strip() else _BLANK_LINE_MARK for line in source.splitlines())
    # Links go first, or a link to a player called B would be taken for a bold tag.
    return list(_texts(render_draft(_MARKDOWN_LINK.sub(r"\1", marked))))


def _texts(lines: list[list[Span]]) -> Iterator[PlainLine]:
    for spans in lines:
        spaced = any(_BLANK_LINE_MARK in span.text for span in spans)
        for row in map(as_line, split_rows(spans)):
            letter = LETTER.search(row.text)
            bold = (letter and row.marks[letter.start()] == "b") or _MARKDOWN_BOLD.match(row.text)
            text = _MARKDOWN_LINK.sub(r"\1", _MARKDOWN_STRUCK.sub("", row.text.replace(_BLANK_LINE_MARK, "")))
            if words := unicodedata.normalize("NFKC", _MARKDOWN_ESCAPE.sub(r"\1", text)).split():
                yield PlainLine(" ".join(words)[:_LONGEST_LINE], bool(bold), spaced)


def struck_texts(html: str) -> list[str]:
    return [span.text for line in spoken_lines(html) for span in line if span.struck]


def _on_one_line(row: re.Match[str]) -> str:
    """Return the HTML of a table's row as one line, with a bar after each cell.

    A row with a single cell, or whose first cell has several lines, only frames the post. It keeps its lines.
    """
    cells = _CELL_END.split(row[2])
    pieces = [[text for text in _BREAK.split(cell) if text.strip()] for cell in cells]
    if len(cells) < 3 or sum(map(_has_words, pieces[0])) > 1:
        return row[1] + "<br></td>".join(cells)
    joined = ("".join(f"{text}, " if _has_words(text) else text for text in cell) for cell in pieces)
    return row[1] + " | </td>".join("".join(cell.rsplit(", ", 1)) for cell in joined)


def _has_words(html: str) -> bool:
    return bool(LETTER.search(unescape(without_tags(html))))


def without_tags(html: str) -> str:
    return _TAG.sub("", html)


class Directory:
    """Finds whole names in a line, whatever their case, spacing and accents. The longest wins."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, str] = {}
        self._loose: dict[str, str] = {}
        self._prefixes: set[str] = set()
        for name in names:
            typed = normalized(name)
            tokens = _TOKEN.findall(typed)[:_LONGEST_NAME]
            exact, loose = " ".join(tokens).casefold(), loose_key("".join(tokens))
            for table, key in (self._exact, exact), (self._loose, loose):
                table.setdefault(key, name)
                self._prefixes.update(key[:end] for end in range(1, len(key) + 1))
        self._loose.pop("", None)

    def split(self, line: str) -> list[LinePart]:
        parts: list[LinePart] = []
        at = 0
        while token := _TOKEN.search(line, at):
            part, at = self._part(line, token)
            if parts and part.kind == parts[-1].kind == "words" and len(parts[-1].text) < _LONGEST_PHRASE:
                part = LinePart("words", f"{parts.pop().text} {part.text}")
            parts.append(part)
        return parts

    def whole(self, text: str) -> str | None:
        """Return the name as the directory spells it, if the text is that name and nothing else."""
        text = text.strip()
        name, end = self._name(text, 0)
        return name if end == len(text) else None

    def _part(self, line: str, token: re.Match[str]) -> tuple[LinePart, int]:
        """Return the part that starts at this token, and the position at which the part ends."""
        start = token.start()
        name, end = self._name(line, start)
        if (note := _NOTE.match(line, start)) and note.end() > end and not self._starts_name(line, note):
            return LinePart("note", note[0]), note.end()
        if name:
            return LinePart("name", name), end
        if aside := _ASIDE.match(line, start):
            return LinePart("aside", aside[0]), aside.end()
        if arrow := _ARROW.match(line, start):
            return LinePart("arrow", arrow[0]), arrow.end()
        if token[0].isdecimal() and len(token[0]) <= _LONGEST_NUMBER:
            return LinePart("number", token[0]), token.end()
        if words := _WORDS.match(line, start):
            return LinePart("words", words[0]), words.end()
        return LinePart("mark", token[0]), token.end()

    def _starts_name(self, line: str, note: re.Match[str]) -> bool:
        """Whether the note is really an arrow from a voter ("Rudd <- Pike"), and no remark ("<- lynch")."""
        letter = LETTER.search(line, note.start(), note.end())
        return bool(note[0][0] == "<" and letter and self._name(line, letter.start())[0])

    def _name(self, line: str, start: int) -> tuple[str | None, int]:
        """Return the longest name that begins at `start` and the position of its end, or (None, start)."""
        exact_end, exact = max(self._exact_names(line, start), default=(start, None))
        loose_end, loose = max(self._loose_names(line, start), default=(start, None))
        if loose_end <= exact_end:
            return exact, exact_end
        # "Vex 2" is Vex and a total, even where Vex2 plays too.
        if exact and line[exact_end:loose_end].strip(" -").isdecimal():
            return exact, exact_end
        return loose, loose_end

    def _exact_names(self, line: str, start: int) -> Iterator[tuple[int, str | None]]:
        key = ""
        for token in _TOKEN.finditer(line, start):
            key = f"{key} {token[0].casefold()}".lstrip()
            if key not in self._prefixes:
                return
            if key in self._exact:
                yield token.end(), self._exact[key]

    def _loose_names(self, line: str, start: int) -> Iterator[tuple[int, str | None]]:
        key = ""
        for _, token in zip(range(_LONGEST_NAME), _TOKEN.finditer(line, start), strict=False):
            if letters := loose_key(token[0]):
                key += letters
                if key not in self._prefixes:
                    return
                if key in self._loose:
                    yield token.end(), self._loose[key]
            elif not key or token[0] not in _JOINERS or line[token.start() - 1] == " ":
                return
