"""Finds the tallies in a post or a draft, in whatever layout. Names are not matched to seats here."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import unescape
from itertools import pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from ..numbers import CARDINAL, number
from .listing import Directory, PlainLine, post_lines, typed_lines, without_tags
from .rows import RowReader, TallyRow

_HEADING = re.compile(r"vote[- ]?(?:count|tally|totals)|\btally\b|\bvc\b|^\W*(?:\w+ ){0,3}votes\W*$", re.I)
_LONGEST_HEADING = 100  # characters
_HEADING_AND_ROW = re.compile(r"\bvote[- ]?count\b[^.,!?]{1,80}\(\d\d?\):[^.!?]{1,400}\(\d\d?\):")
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
    day: int | None = None  # as the tally's heading gives it
    as_of: int | None = None  # the last post that the tally says it covers
    lists_everyone: bool = False  # the tally also names all who are not voting

    @property
    def has_votes(self) -> bool:
        return any(wagon.target and (wagon.voters or wagon.total) for wagon in self.wagons)

    @property
    def totals_only(self) -> bool:
        return self.has_votes and not any(wagon.voters for wagon in self.wagons if wagon.target)


class TallyReader:
    """Reads tallies. Set `sure` for text that is known to be a tally, where a single bare row will do."""

    def __init__(self, directory: Directory, fits: Callable[[str], bool], *, sure: bool = False) -> None:
        self._rows, self._sure = RowReader(directory, fits), sure

    def in_post(self, html: str, lines: Sequence[PlainLine] = ()) -> list[PostedTally]:
        """Return the tallies in a post. Pass the post's `lines` if they have been read already."""
        lines = lines or post_lines(html)
        found = self.in_lines(lines)
        if found or _QUOTE.search(html):
            return found
        # Some GMs use a code box to keep their columns straight.
        code = without_tags(re.sub(r"<br\b[^<>]*>", "\n", "\n".join(_CODE.findall(html))))
        return self.in_lines([*lines, *typed_lines(unescape(code))]) if code else []

    def in_lines(self, lines: Sequence[PlainLine]) -> list[PostedTally]:
        blocks = self._blocks(lines)
        for block, below in reversed(list(pairwise(blocks))):
            if not below.stands_alone:  # a footnote may come after notes that look like rows
                block.as_of = below.as_of or block.as_of
        found = [block for block in blocks if block.is_tally(self._sure)]
        # Rows with no heading that follow a tally are its notes: each player's earlier votes, say.
        tallies = [block.tally() for block in found if block is found[0] or block.stands_alone]
        # If the post has a tally with voters, a list of bare numbers counts something else, such as posts.
        return [tally for tally in tallies if not tally.totals_only] or tallies

    def is_row(self, line: PlainLine) -> bool:
        return any(self._rows.rows(line))

    def _blocks(self, lines: Sequence[PlainLine]) -> list["_TallyBlock"]:
        """Group the lines into blocks, each of which may be a tally."""
        block = _TallyBlock()
        blocks = [block]
        for line in self._with_headings_apart(lines):
            for row in self._rows.rows(line):
                if row:
                    if block.is_over_at(row):
                        blocks.append(block := _TallyBlock())
                    block.add(row, line.spaced)
                else:
                    is_heading = _is_heading(line.text)
                    if block.has_voters and (is_heading or _BARE_DAY.match(line.text)):
                        blocks.append(block := _TallyBlock())
                    block.pass_over(line.text, is_heading)
        return blocks

    def _with_headings_apart(self, lines: Sequence[PlainLine]) -> Iterator[PlainLine]:
        """Yield the lines, splitting a heading from a row on its line: "Vote count: Rudd (1): Pike"."""
        for line in lines:
            label, colon, rest = line.text.partition(": ")
            starts_with_heading = (
                colon and _is_heading(label) and not any(self._rows.rows(PlainLine(f"{label}:")))
            )
            row = next(self._rows.rows(PlainLine(rest))) if starts_with_heading else None
            if row and row.kind == "wagon" and row.known and row.total is not None:
                yield from (PlainLine(label), PlainLine(rest))
            else:
                yield line


def _is_heading(text: str) -> bool:
    return len(text) < _LONGEST_HEADING and not _REMARK.match(text) and bool(_HEADING.search(text))


class _TallyBlock:
    """The rows of one tally, gathered line by line."""

    def __init__(self) -> None:
        self.rows: list[tuple[TallyRow, list[str]]] = []  # each with its voters, even from lines below
        self.headed = self.has_voters = self.voter_first = False
        self.day: int | None = None
        self.as_of: int | None = None
        self._targets: set[str | None] = set()  # None stands for those not voting
        self._shapes: set[str] = set()
        self._takes_voters = False  # the last row's voters may stand on the lines below it
        self._ended = False

    @property
    def stands_alone(self) -> bool:
        """Whether the block has a heading or a list of those not voting, which a tally's notes lack."""
        return self.headed or any(row.kind == "not-voting" for row, _ in self.rows)

    @property
    def _has_not_voting_row(self) -> bool:
        return None in self._targets

    def pass_over(self, text: str, heading: bool) -> None:
        """Take in a line that is no row. It may end the tally, or give its day, last post or layout."""
        self._takes_voters = False
        if self.has_voters and (self._has_not_voting_row or _AFTERWORD.match(text)):
            self._ended = True
        self.headed = self.headed or heading
        if (heading or _BARE_DAY.match(text)) and (day := _DAY.search(text)):
            self.day = number(day[1] or day[2])
        if not _REMARK.match(text) and (as_of := _AS_OF.search(text)):
            self.as_of = int(as_of[1])
        if _NO_VOTES.match(text) and self.headed and not self.rows:
            self.rows.append((TallyRow(kind="cast"), []))
        self.voter_first = self.voter_first or bool(_VOTER_COLUMN.match(text))

    def is_over_at(self, row: TallyRow) -> bool:
        """Whether this tally is complete, so that the row belongs to a new block."""
        if self._ended:
            return True
        if self._lists_voters(row) or row.kind in ("names", "cast"):
            return False
        return row.target in self._targets and row.counted and self._has_not_voting_row

    def add(self, row: TallyRow, spaced: bool) -> None:
        if spaced and self._takes_voters and self._is_full:
            self._takes_voters = False
        if self._lists_voters(row):
            self.rows[-1][1].extend(row.voters or [str(row.target)])
            self.has_voters = True
        elif row.kind != "names":
            self.rows.append((row, list(row.voters)))
            self.has_voters = self.has_voters or bool(row.voters)
            may_head_a_list = row.counted or row.kind == "not-voting" or bool(row.shape)
            self._takes_voters = (
                may_head_a_list and not row.voters and row.total != 0 and not self.voter_first
            )
            if row.kind != "cast":
                self._targets.add(row.target)
            if row.kind == "wagon" and may_head_a_list:
                self._shapes.add(row.shape)

    def _lists_voters(self, row: TallyRow) -> bool:
        """Whether the row only lists voters for the row above, and is no wagon of its own."""
        if not self._takes_voters or row.kind not in ("names", "wagon"):
            return False
        if row.kind == "names":
            return True
        if row.voters or row.total == 0 or row.shape in self._shapes:
            return False
        return not (row.counted and (self._is_full or not self._shapes))

    @property
    def _is_full(self) -> bool:
        """Whether the last row has as many voters as its total says."""
        row, voters = self.rows[-1]
        return row.total is not None and len(voters) >= row.total

    def is_tally(self, sure: bool) -> bool:
        """Whether the rows amount to a tally. Without a heading, they need more to show for it."""
        rows = [(row, voters) for row, voters in self.rows if row.known]
        wagons = [(row, voters) for row, voters in rows if row.target and voters]
        if any(row.kind == "not-voting" and (voters or wagons) for row, voters in rows):
            return True
        if self.headed or self.voter_first or sure:
            return bool(wagons) or any(row.total is not None or row.kind == "cast" for row, _ in rows)
        if any(row.counted and (row.voters or row.total == len(voters) > 1) for row, voters in wagons):
            return True
        clear_wagons = sum(row.counted or len(row.voters) > 1 for row, _ in wagons)
        votes_cast = sum(len(voters) for row, voters in wagons if row.kind == "cast")
        return clear_wagons > 1 or votes_cast > 2

    def tally(self) -> PostedTally:
        wagons: dict[str | None, PostedWagon] = {}
        for row, voters in self._target_first():
            if row.kind != "wagon" or voters or row.total is not None:
                wagon = wagons.setdefault(row.target, PostedWagon(row.target, total=row.total))
                wagon.voters += voters
                if wagon.total is None:
                    wagon.total = row.total
        lists_everyone = any(row.kind == "not-voting" and not row.open_ended for row, _ in self.rows)
        return PostedTally(tuple(wagons.values()), self.day, self.as_of, lists_everyone)

    def _target_first(self) -> Iterator[tuple[TallyRow, list[str]]]:
        """Yield the rows with their voters, turning round any that were written voter first.

        Nobody votes twice, so if a name repeats on the right, "Pike: Rudd" means that Pike votes Rudd.
        """
        filled = [(row, voters) for row, voters in self.rows if row.kind == "wagon" and voters]
        all_are_pairs = all(len(voters) == 1 and not row.counted for row, voters in filled)
        voter_first = self.voter_first or any(row.kind == "cast" and row.target for row, _ in self.rows)
        repeats_on_the_right = len({voters[0] for _, voters in filled}) < len(filled)
        is_reversed = all_are_pairs and (voter_first or repeats_on_the_right)
        for row, voters in self.rows:
            if is_reversed and row.kind == "wagon" and voters:
                yield replace(row, target=voters[0]), [str(row.target)]
            else:
                yield row, voters


def plainly_has_a_tally(text: str) -> bool:
    """Whether lower-case text has a tally in the commonest layout. This is much quicker than reading it."""
    return bool(_HEADING_AND_ROW.search(text))


def heading_day(lines: Sequence[PlainLine]) -> int | None:
    """Return the first day that a tally's heading names, without reading the tally."""
    days = (_DAY.search(line.text) for line in lines if _is_heading(line.text))
    return next((number(day[1] or day[2]) for day in days if day), None)
