"""Reads one line of a posted tally into its target, its voters and its total."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...data.speech import NO_LYNCH
from .listing import Directory, LinePart, PlainLine
from .rolls import KILLED

_LONGEST_TARGET, _LONGEST_VOTER = 6, 4  # words, in text that spells no name in full
_SHORTEST_NAME = 4  # letters, in a shortened name that is also a tally's own word, such as "Wagon"
_NOT_VOTING = re.compile(
    r"""[\W\d_]* (?:[^\W\d]+[ ]){0,3}? \(?
    (?: not[ ](?:yet[ ]|currently[ ])?vot(?:ing|ed) | non[- ]?vot(?:ers?|ing) | (?:yet|still)[ ]to[ ]vote
      | no[- ]?vot(?:es?|ers?|ing)(?:[ ]cast)? | ha(?:ve|s)n['’]t[ ]voted | did(?:[ ]not|n['’]t)[ ]vote
      | (?:unvotes?|idle|none)(?=[ ]?[(\[]\d) | unvot(?:ed|ing) | missing[ ]votes? | abstaining | undecided )
    (?: [ ]yet | [ ]for[ ]anyone | [ ]anyone )? (?![^\W\d_]) \)?""",
    re.I | re.X,
)
_NO_LYNCH = re.compile(r"no[- ]?(?:lynch|elim(?:ination)?|execution)|nobody|no[- ]?one", re.I)
_THE_REST = re.compile(r"\b(?:every(?:one|body)(?: else)?|all(?: others)?|the rest)\b", re.I)
_NOBODY = re.compile(rf"none|nobody|no[- ]?one|n/a|nil|empty|{_THE_REST.pattern}", re.I)
_TOTAL = re.compile(r"\W*(\d{1,4})(?: ?votes?)?(?: ?(?:/|of) ?\d*)?(?: ?[,;:|-].*|\W*)", re.I)
_VOTES_TO_LYNCH = re.compile(r"\W*(?:[LE] ?[-–] ?\d|lynch|hammer|eliminat)", re.I)
_SUBSTITUTE_NOTE = re.compile(
    r"\W*(?:rep|replacing|(?:sub|subbing|subbed|in|subbed in) for|formerly)\b", re.I
)
_FOR_TARGET = r"(?:votes?|voting|lynch(?:ing)?|wagon|voted)(?: (?:for|on|against|by|from))?"
_FILLER = re.compile(rf"{_FOR_TARGET}|for|on|has|{_SUBSTITUTE_NOTE.pattern}", re.I)
_VOID = re.compile(r"\W(?:unvoted|withdrawn|retracted|invalid|void|(?:too )?late|not counted)\W", re.I)
_VOTES_FOR = re.compile(r"(?:is |are |has |have )?vot(?:es?|ed|ing)(?: for| on)?", re.I)
_WITHDRAWN = re.compile(r"unvoted?|not voting|no vote|none", re.I)
_OTHER_LIST = re.compile(
    rf"""\b(?: alive | living | dead | {KILLED} | players? | remaining | v/?la | absen\w+ | prod\w*
    | replac\w+ | deadline | missed | results? | notes? | mods? | count | votecount | tally | day | night
    | confirmed | posts? | majority | total | sum )\b""",
    re.I | re.X,
)
_SENTENCE = re.compile(r"\b(?:is|was|are|were|will|has|have|had|when|needs?|takes)\b", re.I)
_VOTE_COUNT = re.compile(r"vote ?count", re.I)
_AND = re.compile(r"^and\b ?| and$", re.I)
_SEPARATORS = frozenset(",;|/&+•·")
_COLONS = frozenset(":-–—=|~<←")


class TallyRow(Struct, frozen=True, kw_only=True):
    # A wagon is a target and its voters; "cast" is the same written voter first; "names" is a bare list.
    kind: Literal["wagon", "cast", "not-voting", "names"]
    target: str | None = None
    voters: tuple[str, ...] = ()
    total: int | None = None
    counted: bool = False  # the row has a total, or says how many more votes a lynch needs
    known: bool = True  # the target is a player
    open_ended: bool = False  # "Not voting: everyone else"
    shape: str = ""  # a code for punctuation and bold, which tells a wagon's heading from the voters below it


class RowReader:
    """Reads lines as rows of a tally.

    `fits` says whether words that spell no name in full still stand for a player.
    """

    def __init__(self, directory: Directory, fits: Callable[[str], bool]) -> None:
        self._directory, self._fits = directory, fits

    def rows(self, line: PlainLine) -> Iterator[TallyRow | None]:
        """Yield each row of the line, or None for words that are no row. A few GMs run rows together."""
        if (label := _NOT_VOTING.match(line.text)) and (row := self._not_voting(line, label)):
            yield row
            return
        parts = self._split(line.text)
        if _is_remark(line.text, parts):
            yield None
            return
        starts = _row_starts(parts)
        for start, end in zip([0, *starts], [*starts, len(parts)], strict=True):
            has_separator = end < len(parts) and parts[end - 1].text in _SEPARATORS
            piece = parts[start : end - 1] if has_separator else parts[start:end]
            if start and _NOT_VOTING.fullmatch(piece[0].text):
                yield self._with_voters(TallyRow(kind="not-voting"), [], piece[1:])
            else:
                yield self._cast(piece) or self._wagon(piece, line.bold) or self._names(piece)

    def _split(self, text: str) -> list[LinePart]:
        """Split the text into parts. A tally's own word, such as "Wagon", is a name if it fits a player.

        Such a word must stand alone, with only punctuation or brackets beside it.
        """
        parts = [_unbracket_no_lynch(part) for part in self._directory.split(text)]
        for place, part in enumerate(parts):
            if part.kind == "words" and len(part.text) >= _SHORTEST_NAME and _FILLER.fullmatch(part.text):
                beside = (*parts[max(0, place - 1) : place], *parts[place + 1 : place + 2])
                if all(other.kind in ("mark", "aside") for other in beside) and self._fits(part.text):
                    parts[place] = LinePart("name", part.text)
        return parts

    def _not_voting(self, line: PlainLine, label: re.Match[str]) -> TallyRow | None:
        """Read a line that starts with a label such as "Not voting". Return None if it is no such row."""
        before = self._directory.split(label[0])
        if LinePart("name", label[0].strip("* ")) in before:  # a player called Undecided
            return None
        rest = line.text[label.end() :]
        names = tuple(part.text for part in before if part.kind == "name")
        if names and before[-1].kind == "words" and not re.search(r"\w", rest):  # "Pike: not voting"
            return TallyRow(kind="cast", voters=names)
        rest_parts = self._split(rest)
        if rest_parts and rest_parts[0].kind == "words" and not self._fits(rest_parts[0].text):
            return None
        open_ended = any(part.kind == "words" and _THE_REST.search(part.text) for part in rest_parts)
        return self._with_voters(TallyRow(kind="not-voting", open_ended=open_ended), before[:1], rest_parts)

    def _cast(self, parts: Sequence[LinePart]) -> TallyRow | None:
        """Read a row that has the voter first: "Pike -> Rudd" or "Pike votes Rudd"."""
        arrows = [
            i for i, part in enumerate(parts) if part.kind == "arrow" or _VOTES_FOR.fullmatch(part.text)
        ]
        if not arrows or _total(parts[1 : arrows[0]]) is not None:
            return None
        is_history = arrows[0] > 2 and parts[1].text == ":"  # "Pike: Rudd -> Tench"
        voters, strays = self._voters(parts[: 1 if is_history else arrows[0]])
        after = parts[arrows[-1] + 1 :]
        if strays or not voters or not after:
            return None
        if any(_WITHDRAWN.fullmatch(part.text) for part in after):
            return TallyRow(kind="cast", voters=voters)
        if any(_NO_LYNCH.fullmatch(part.text) for part in after if part.kind == "words"):
            return TallyRow(kind="cast", target=NO_LYNCH, voters=voters)
        targets, strays = self._voters(after)
        if strays or len(targets) != 1:
            return None
        return TallyRow(kind="cast", target=targets[0], voters=voters)

    def _wagon(self, parts: Sequence[LinePart], bold: bool) -> TallyRow | None:
        """Read a row that has the target first: "Rudd (2): Pike, Tench"."""
        start = next((index for index, part in enumerate(parts) if _may_be_name(part)), None)
        if start is None or any(part.text.startswith("#") for part in parts[:start] if part.kind == "note"):
            return None
        if _is_shared_seat(parts[start:]):
            parts = [*parts[:start], *parts[start + 2 :]]
        end = start + 1
        while end < len(parts) and parts[end].kind in ("name", "words") and _may_be_name(parts[end]):
            end += 1
        target, rest = " ".join(part.text for part in parts[start:end]), parts[end:]
        names = [part.text for part in parts[start:end] if part.kind == "name"]
        if len(names) > 1 or target.count(" ") >= _LONGEST_TARGET + "".join(names).count(" "):
            return None
        exact = names == [target]
        if not exact and (_OTHER_LIST.search(target) or _SENTENCE.search(target)):
            return None
        if not exact and _NO_LYNCH.fullmatch(target):
            target, exact = NO_LYNCH, True
        is_numbered = start > 0 and parts[start - 1].text in ".)"  # "1." is no total
        lead = [] if is_numbered else parts[:start]
        shape = "".join(p.text[0] if p.kind in ("mark", "aside") else p.kind[:2] for p in (*lead, *rest[:2]))
        if bold:
            shape = f"b{shape}"
        row = TallyRow(kind="wagon", target=target, known=exact or self._fits(target), shape=shape)
        return self._with_voters(row, lead, rest, exact)

    def _with_voters(
        self, row: TallyRow, lead: Sequence[LinePart], rest: Sequence[LinePart], exact: bool = True
    ) -> TallyRow | None:
        """Return the row with its voters and its total, or None if the line turns out to be no row.

        `lead` and `rest` are the parts before and after the row's target or label. `exact` says that the
        target is a name in full.
        """
        first_voter = next((index for index, part in enumerate(rest) if _may_be_name(part)), len(rest))
        around_target = [*lead, *rest[:first_voter]]
        total = _total(around_target)
        counted = total is not None or any(
            _VOTES_TO_LYNCH.match(part.text) for part in around_target if part.kind != "words"
        )
        has_colon = any(part.text in _COLONS or part.kind == "arrow" for part in rest[:first_voter])
        is_not_voting = row.kind == "not-voting"

        voters, strays = self._voters(rest[first_voter:])
        if not voters and (counted or has_colon or is_not_voting):
            # A number in brackets that was read as the total is not also a player with that name.
            voters = self._bracketed([part for part in rest if part.text[1:-1] != str(total)])
        if has_colon and not counted and _ends_in_total(rest, len(voters)):
            total, counted = len(voters), True

        if row.kind == "wagon":
            is_name_alone = exact and first_voter == len(rest)
            if not (counted or has_colon or is_name_alone):
                return None
            if not row.known and not (counted and len(voters) > strays):
                return None  # an unknown target needs both a total and real voters
            if strays and not exact and not any(part.kind == "name" for part in rest):
                return None  # a sentence whose first word is a little like a name

        if strays:
            allowance = 2 if counted or is_not_voting else 0
            mostly_names = 2 * strays < len(voters) + allowance
            # A list of those not voting may name many players who never posted, and so are unknown.
            is_list = mostly_names or total == len(voters) or (is_not_voting and len(voters) > 1)
            if not is_list or strays > len(voters):
                return None
        shape = f"{row.shape}=" if counted else row.shape
        return replace(row, voters=voters, total=total, counted=counted, shape=shape)

    def _bracketed(self, parts: Sequence[LinePart]) -> tuple[str, ...]:
        """Return the voters that are listed in brackets, as in "Rudd - 2 (Pike, Tench)"."""
        for part in parts:
            if (
                part.kind == "aside"
                and not _VOTES_TO_LYNCH.match(part.text)
                and not _SUBSTITUTE_NOTE.match(part.text)
            ):
                voters, strays = self._voters(self._split(part.text[1:-1]))
                if voters and 2 * strays <= len(voters):
                    return voters
        return ()

    def _names(self, parts: Sequence[LinePart]) -> TallyRow | None:
        """Read a row that is only a list of names."""
        voters, strays = self._voters(parts)
        return TallyRow(kind="names", voters=voters) if 2 * strays < len(voters) else None

    def _voters(self, parts: Sequence[LinePart]) -> tuple[tuple[str, ...], int]:
        """Return the names in a list, and its strays: a penalty for the words in it that fit no player."""
        voters: list[str] = []
        strays = 0
        for entry in _entries(parts):
            names = [part.text for part in entry if part.kind == "name"]
            void = {name.text for name, note in pairwise(entry) if _VOID.fullmatch(note.text)}
            words = [text for p in entry if p.kind == "words" and (text := _AND.sub("", p.text))]
            if not names and words:
                words = [" ".join(words)]
            voters += (name for name in names if name not in void)
            for text in words:
                if _FILLER.fullmatch(text) or _NOBODY.fullmatch(text) or _VOTES_TO_LYNCH.fullmatch(text):
                    continue
                length = text.count(" ") + 1
                fits = length <= _LONGEST_VOTER and not _SENTENCE.search(text) and self._fits(text)
                if length <= _LONGEST_VOTER and (fits or len(names) != 1):
                    voters.append(text)
                if not fits:
                    may_be_unknown_name = length < _LONGEST_VOTER and not names
                    strays += 1 if may_be_unknown_name else length
        return tuple(voters), strays


def _entries(parts: Sequence[LinePart]) -> Iterator[list[LinePart]]:
    """Yield the entries of a list, which commas and other separators divide."""
    entry: list[LinePart] = []
    for part in parts:
        if part.kind == "mark" and part.text in _SEPARATORS:
            yield entry
            entry = []
        else:
            entry.append(part)
    yield entry


def _is_remark(line: str, parts: Sequence[LinePart]) -> bool:
    """Whether the line is a heading, or a remark that quotes a post's vote. Either may look like a row."""
    if line.startswith("#") and LinePart("mark", '"') in parts:
        return True
    return any(part.kind == "words" and _VOTE_COUNT.search(part.text) for part in parts)


def _unbracket_no_lynch(part: LinePart) -> LinePart:
    """Return "(No Lynch)" as plain words. Some GMs put it in brackets, to set it apart from the players."""
    return LinePart("words", NO_LYNCH) if part.text[1:-1].casefold() == NO_LYNCH.casefold() else part


def _may_be_name(part: LinePart) -> bool:
    return part.kind == "name" or (part.kind == "words" and not _FILLER.fullmatch(part.text))


def _total(parts: Sequence[LinePart]) -> int | None:
    figures = (part.text for part in parts if part.kind in ("number", "aside") and "#" not in part.text)
    return next((int(total[1]) for total in map(_TOTAL.fullmatch, figures) if total), None)


def _is_shared_seat(parts: Sequence[LinePart]) -> bool:
    """Whether the parts start with two names for one seat: "Dace/Roe (2)", where Roe has replaced Dace."""
    is_pair = [part.kind for part in parts[:3:2]] == ["name", "name"] and parts[1].text == "/"
    return is_pair and _total(parts[3:5]) is not None and not any(p.kind == "name" for p in parts[3:5])


def _ends_in_total(parts: Sequence[LinePart], voters: int) -> bool:
    """Whether the row's only number comes last and is its count of voters: "Rudd: Pike, Tench (2)".

    A number that isn't the count of voters may be a post's number.
    """
    figures = [part for part in parts if part.kind in ("number", "aside", "note")]
    last = next((part for part in reversed(parts) if part.kind != "mark"), None)
    return voters > 0 and figures == [last] and _total(figures) == voters


def _row_starts(parts: Sequence[LinePart]) -> list[int]:
    """Return the indexes of the parts at which a line's second and later rows start."""
    commas = [index for index, part in enumerate(parts) if part.text in (",", ";")]
    entries = (
        [part.kind for part in parts[start + 1 : end] if part.kind != "mark"]
        for start, end in pairwise([-1, *commas, len(parts)])
    )
    if all(kinds in (["name", "number"], ["name", "number", "aside"]) for kinds in entries):
        return [index + 1 for index in commas]  # "Rudd 2, Roe 1"
    return [index for index in range(3, len(parts) - 2) if _starts_row(parts, index)]


def _starts_row(parts: Sequence[LinePart], index: int) -> bool:
    """Whether a row such as "Rudd (2):" starts at this index, in a line that began with a name too."""
    head, total, colon = parts[index : index + 3]
    return (
        colon.text == ":"
        and total.kind == "aside"
        and _may_be_name(head)
        and any(map(_may_be_name, parts[:3]))
    )
