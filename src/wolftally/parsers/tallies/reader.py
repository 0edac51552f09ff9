"""The tallies in a post or a draft, in whatever layout. Names are left as written."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from itertools import pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from ..numbers import CARDINAL, number
from .listing import Directory, Text, post_lines, typed_lines, without_tags
from .rows import RowReader, TallyRow

_HEADING = re.compile(r"vote[- ]?(?:count|tally|totals)|\btally\b|\bvc\b|^\W*(?:\w+ ){0,3}votes\W*$", re.I)
_LONGEST_HEADING = 100  # characters
_DAY = re.compile(rf"\b(?:day|d) ?({CARDINAL})\b|(?<![\d.])(\d\d?)[.-]\d", re.I)
_BARE_DAY = re.compile(rf"\W*day {CARDINAL}(?: (?:begins|starts|dawns|has begun|has started))?\W*$", re.I)
_AS_OF = re.compile(
    r"\b(?:through|as of|(?:up|accurate|correct) to) (?:post )?(?:#|(?<=post ))(\d{1,9})\b", re.I
)
_NO_VOTES = re.compile(
    r"\W*no (?:votes?|one has voted)(?: stand| yet| so far| have been cast| cast)?\W*$", re.I
)
_VOTER_COLUMN = re.compile(r"\W*(?:voter|player|name)s? \| vot", re.I)
_AFTERWORD = re.compile(
    r"\W*(?:\w+ )?(?:history|log|activity|prods|post counts?)\W*$|\W*(?:result|as it stands):", re.I
)
_REMARK = re.compile(r"#\d")  # a remark starts with a post's number, and may quote that post
_CODE = re.compile(r"<(?:pre|code)\b[^<>]*>((?:[^<]|<(?!/?(?:pre|code)\b))*+)", re.I)
_QUOTE = re.compile(r"<blockquote\b", re.I)


class PostedWagon(Struct):
    target: str | None  # None for those not voting
    voters: list[str] = field(default_factory=list)
    total: int | None = None


class PostedTally(Struct, frozen=True):
    wagons: tuple[PostedWagon, ...]
    day: int | None = None  # as its heading has it
    as_of: int | None = None  # the last post that it says it covers
    lists_everyone: bool = False

    @property
    def has_votes(self) -> bool:
        return any(wagon.target and (wagon.voters or wagon.total) for wagon in self.wagons)

    @property
    def totals_only(self) -> bool:
        return self.has_votes and not any(wagon.voters for wagon in self.wagons if wagon.target)


class TallyReader:
    """`sure` is for text that is known to be a tally, where a single bare row will do."""

    def __init__(self, directory: Directory, fits: Callable[[str], bool], *, sure: bool = False) -> None:
        self._rows, self._sure = RowReader(directory, fits), sure

    def in_post(self, html: str, lines: Sequence[Text] = ()) -> list[PostedTally]:
        """`lines` are the post's, where the caller has read them already."""
        lines = lines or post_lines(html)
        found = self.in_lines(lines)
        if found or _QUOTE.search(html):
            return found
        # Some GMs use a code box to keep their columns straight.
        code = without_tags(re.sub(r"<br\b[^<>]*>", "\n", "\n".join(_CODE.findall(html))))
        return self.in_lines([*lines, *typed_lines(unescape(code))]) if code else []

    def in_lines(self, lines: Sequence[Text]) -> list[PostedTally]:
        blocks = [_TallyBlock()]
        for line in self._with_headings_apart(lines):
            for row in self._rows.rows(line):
                block = blocks[-1]
                heading = not row and _is_heading(line.text)
                starts = heading or (not row and _BARE_DAY.match(line.text))
                if (starts and block.has_voters) or (row and block.is_over_at(row)):
                    blocks.append(block := _TallyBlock())
                if row:
                    block.add(row, line.spaced)
                else:
                    block.pass_over(line.text, heading)
        for block, below in reversed(list(pairwise(blocks))):
            if not below.stands_alone:  # a footnote may come after notes that look like rows
                block.as_of = below.as_of or block.as_of
        found = [block for block in blocks if block.is_tally(self._sure)]
        # Rows with no heading that follow a tally are its notes: each player's earlier votes, say.
        tallies = [block.tally() for block in found if block is found[0] or block.stands_alone]
        # If the post has a tally with voters, a list of bare numbers counts something else, such as posts.
        return [tally for tally in tallies if not tally.totals_only] or tallies

    def _with_headings_apart(self, lines: Sequence[Text]) -> Iterator[Text]:
        """In "Vote count: Rudd (1): Pike" the first row shares the heading's line."""
        for line in lines:
            label, colon, rest = line.text.partition(": ")
            first = colon and _is_heading(label) and not any(self._rows.rows(Text(f"{label}:")))
            row = next(self._rows.rows(Text(rest))) if first else None
            if row and row.kind == "wagon" and row.known and row.total is not None:
                yield from (Text(label), Text(rest))
            else:
                yield line


def _is_heading(text: str) -> bool:
    return len(text) < _LONGEST_HEADING and not _REMARK.match(text) and bool(_HEADING.search(text))


class _TallyBlock:
    """The rows of one tally, gathered line by line."""

    def __init__(self) -> None:
        self.rows: list[tuple[TallyRow, list[str]]] = []
        self.headed = self.has_voters = self.voter_first = False
        self.day: int | None = None
        self.as_of: int | None = None
        self._targets: set[str | None] = set()
        self._shapes: set[str] = set()
        self._takes_voters = False  # the last row's voters may stand on the lines below it
        self._ended = False

    @property
    def stands_alone(self) -> bool:
        return self.headed or any(row.kind == "not-voting" for row, _ in self.rows)

    def pass_over(self, text: str, heading: bool) -> None:
        self._takes_voters = False
        self._ended = self.has_voters and (
            self._ended or None in self._targets or bool(_AFTERWORD.match(text))
        )
        self.headed = self.headed or heading
        if (heading or _BARE_DAY.match(text)) and (day := _DAY.search(text)):
            self.day = number(day[1] or day[2])
        if not _REMARK.match(text) and (as_of := _AS_OF.search(text)):
            self.as_of = int(as_of[1])
        if _NO_VOTES.match(text) and self.headed and not self.rows:
            self.rows.append((TallyRow(kind="cast"), []))
        self.voter_first = self.voter_first or bool(_VOTER_COLUMN.match(text))

    def is_over_at(self, row: TallyRow) -> bool:
        if self._is_voter(row) or row.kind in ("names", "cast"):
            return self._ended
        return self._ended or (row.target in self._targets and row.counted and None in self._targets)

    def add(self, row: TallyRow, spaced: bool) -> None:
        if spaced and self._takes_voters and self._is_full:
            self._takes_voters = False
        if self._is_voter(row):
            self.rows[-1][1].extend(row.voters or [str(row.target)])
            self.has_voters = True
        elif row.kind != "names":
            self.rows.append((row, list(row.voters)))
            self.has_voters = self.has_voters or bool(row.voters)
            marked = row.counted or row.kind == "not-voting" or bool(row.shape)
            self._takes_voters = marked and not row.voters and row.total != 0 and not self.voter_first
            if row.kind != "cast":
                self._targets.add(row.target)
            if row.kind == "wagon" and marked:
                self._shapes.add(row.shape)

    def _is_voter(self, row: TallyRow) -> bool:
        if not self._takes_voters or row.kind not in ("names", "wagon"):
            return False
        if row.kind == "names":
            return True
        if row.voters or row.total == 0 or row.shape in self._shapes:
            return False
        return not (row.counted and (self._is_full or not self._shapes))

    @property
    def _is_full(self) -> bool:
        """The last row has as many voters as it says."""
        row, voters = self.rows[-1]
        return row.total is not None and len(voters) >= row.total

    def is_tally(self, sure: bool) -> bool:
        rows = [(row, voters) for row, voters in self.rows if row.known]
        wagons = [(row, voters) for row, voters in rows if row.target and voters]
        if any(row.kind == "not-voting" and (voters or wagons) for row, voters in rows):
            return True
        if self.headed or self.voter_first or sure:
            return bool(wagons) or any(row.total is not None or row.kind == "cast" for row, _ in rows)
        return (
            any(row.counted and (row.voters or row.total == len(voters) > 1) for row, voters in wagons)
            or sum(row.counted or len(row.voters) > 1 for row, _ in wagons) > 1
            or sum(len(voters) for row, voters in wagons if row.kind == "cast") > 2
        )

    def tally(self) -> PostedTally:
        wagons: dict[str | None, PostedWagon] = {}
        for row, voters in self._target_first():
            if row.kind != "wagon" or voters or row.total is not None:
                wagon = wagons.setdefault(row.target, PostedWagon(row.target, total=row.total))
                wagon.voters += voters
                if wagon.total is None:
                    wagon.total = row.total
        whole = any(row.kind == "not-voting" and not row.open_ended for row, _ in self.rows)
        return PostedTally(tuple(wagons.values()), self.day, self.as_of, whole)

    def _target_first(self) -> Iterator[tuple[TallyRow, list[str]]]:
        """Nobody votes twice, so if a name repeats on the right, "Pike: Rudd" means that Pike votes Rudd."""
        filled = [(row, voters) for row, voters in self.rows if row.kind == "wagon" and voters]
        pairs = all(len(voters) == 1 and not row.counted for row, voters in filled)
        voter_first = self.voter_first or any(row.kind == "cast" and row.target for row, _ in self.rows)
        turned = pairs and (voter_first or len({voters[0] for _, voters in filled}) < len(filled))
        for row, voters in self.rows:
            if turned and row.kind == "wagon" and voters:
                yield replace(row, target=voters[0]), [str(row.target)]
            else:
                yield row, voters


def heading_day(lines: Sequence[Text]) -> int | None:
    """The day that the first heading of a tally names, found without reading the tally."""
    days = (_DAY.search(line.text) for line in lines if _is_heading(line.text))
    return next((number(day[1] or day[2]) for day in days if day), None)
