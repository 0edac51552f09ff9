"""Reads a GM's lists of players, called rolls: everyone, the living, or the dead."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, groupby
from typing import Literal

from msgspec import Struct

from .listing import Directory, LinePart, PlainLine

# The verbs for a death, to go in a verbose pattern. "Skilled" and a "one-shot" role are not among them.
KILLED = r"""(?: (?!un)\w{0,12} (?: (?<!s)killed | lynched ) | eliminated | executed | murdered | slain
    | (?<!\w-)(?<!one[ ])shot | eaten | hunted | brutal(?:i[sz])?ed | assassinated | hanged )"""
RollKind = Literal["players", "living", "dead", "others"]
_KINDS: dict[RollKind, re.Pattern[str]] = {
    "others": re.compile(
        r"""\b(?: \w*vot\w+ | prod\w* | v/?la | absent | subs | substitutes? | reserves? | replace\w*
        | spectators? | mods? | gms? | moderators? | hosts? | review\w* | rules? | roles? | links?
        | wolves | mafia | winners? | needed | confirm )\b""",
        re.I | re.X,
    ),
    "dead": re.compile(rf"\b(?: dead | deceased | graveyard | fallen | ghosts? | {KILLED} )\b", re.I | re.X),
    "living": re.compile(
        r"\b(?:alive|living|remain(?:ing)?|surviv\w+|still (?:standing|in|playing))\b", re.I
    ),
    "players": re.compile(
        r"\b(?:player ?(?:s|list)|playing|roster|cast|participants|signed up|villagers)\b", re.I
    ),
}
_MAY_LIST_THE_LIVING = re.compile("alive|living|remain|surviv|still ")
_OF_NOBODY = re.compile(r"\b(?:nobody|no[- ]?one|none)\b", re.I)  # "Nobody is lynched" heads no list
_LONGEST_LABEL = 5  # words
_LONGEST_ENTRY = 200  # characters
_LONGEST_NAME, _MOST_WORDS = 32, 4  # characters and words, in a name that the directory doesn't have
_NUMBERING = re.compile(r"(?:#?\d{1,3}\.? ?[.):|-]+|[-*•·>]+ ) ?")
_GONE = re.compile(rf"\b(?: dead | died | {KILLED} )\b | [†✝☠]", re.I | re.X)
_FATE = re.compile(rf"\W* (?: died | {KILLED} )\b", re.I | re.X)
_AFTER_NAME = re.compile(r"(?:rep|sub|was|the|who|hydra|aka|is|as\b|play(?:s|ing)\b)", re.I)
_REMARK = re.compile(r" [-–—] |[,:*†]| [|(\[]| (?:rep\b|replac|as |plays )", re.I)
_PLAYS = re.compile(
    r".+?,? (?:as|plays|playing) (?P<character>[^,(\[]{1,60}?) ?(?:(?:[,(\[]|[-–—] ).*)?", re.I
)
_PLAYED_BY = re.compile(
    r"(?P<character>[^(:]{1,80}?)(?: [-–—] |: |,? (?:is )?played by | \(| \| )@?(?P<account>.{1,40}?)[ |)]*",
    re.I,
)
_NO_NAME = re.compile(r"#\d|no[- ]?one\b|(?:nobody|none|n/a|tb[ad]|open|empty|vacant)(?: yet)?$", re.I)
_TALLY_TOTAL = re.compile(r"[(\[{] ?(?:\d{1,2}|L ?- ?\d+) ?[)\]}]")


class ListedName(Struct, frozen=True, gc=False):
    name: str
    known: bool  # the directory has the name
    gone: bool = False  # marked as dead
    numbered: bool = False
    character: str | None = None  # the role-play name


class Roll(Struct, frozen=True):
    kind: RollKind
    entries: tuple[ListedName, ...]
    known: int  # how many of the entries the directory has


def may_list_the_living(html: str) -> bool:
    """Whether the post may list the living. This quick test spares most posts from being read."""
    return bool(_MAY_LIST_THE_LIVING.search(html.lower()))


def read_living(lines: Sequence[PlainLine], directory: Directory) -> list[str]:
    """Return the names in a post's list of the living, or an empty list if the post has none."""
    for roll in read_rolls(lines, directory):
        if roll.kind == "living" and roll.known > 1:
            return [entry.name for entry in roll.entries if not entry.gone]
    return []


def read_rolls(lines: Sequence[PlainLine], directory: Directory) -> list[Roll]:
    """Return the lists of players in the lines. A run of known names with no heading lists the players."""
    rolls = []
    for kind, entries in _runs(_accounts_first(lines, directory), directory):
        while entries and not (entries[-1].known or entries[-1].numbered) and _ends_with_a_title(entries):
            entries.pop()
        known = sum(entry.known for entry in entries)
        half_are_known = known > 0 and 2 * known >= len(entries)
        if kind and (half_are_known or len(entries) > 2):
            rolls.append(Roll(kind, tuple(entries), known))
        elif known > 3 and half_are_known:
            rolls.append(Roll("players", tuple(entries), known))
    rolls = [roll for roll in rolls if roll.kind != "others"]
    # If another list names real accounts, a list headed "Villagers" that names none is a list of roles.
    names_real_accounts = any(roll.known for roll in rolls)
    return [roll for roll in rolls if roll.known or roll.kind != "players" or not names_real_accounts]


def _accounts_first(lines: Sequence[PlainLine], directory: Directory) -> Iterator[PlainLine]:
    """Yield the lines, turning each in a run such as "Old Tom (Pike)" into the form "Pike as Old Tom"."""
    matched = ((line, _PLAYED_BY.fullmatch(_unnumbered(line.text)[:_LONGEST_ENTRY])) for line in lines)
    for _, group in groupby(matched, lambda each: bool(each[1])):
        run = list(group)
        pairs = [pair for _, pair in run if pair]
        known_second = sum(bool(directory.whole(pair["account"])) for pair in pairs)
        known_first = sum(directory.split(pair["character"])[0].kind == "name" for pair in pairs)
        margin = known_second - known_first
        accounts_come_second = margin > 2 and 2 * margin >= len(run)
        for line, pair in run:
            if pair and accounts_come_second and not _is_label(pair["character"]):
                number = line.text.removesuffix(_unnumbered(line.text))
                yield PlainLine(f"{number}{pair['account']} as {pair['character']}")
            else:
                yield line


def _is_label(text: str) -> bool:
    return " " not in text and _heading(text) is not None


def _unnumbered(text: str) -> str:
    numbering = _NUMBERING.match(text)
    return text[numbering.end() :] if numbering else text


def _ends_with_a_title(entries: list[ListedName]) -> bool:
    return entries[-1].name.isupper() or entries[-1].name.count(" ") > 1


def _runs(
    lines: Iterable[PlainLine], directory: Directory
) -> Iterator[tuple[RollKind | None, list[ListedName]]]:
    """Yield each run of listed names, with the kind that its heading gives it. A run may be empty."""
    kind: RollKind | None = None
    entries: list[ListedName] = []
    for line in lines:
        entry = _entry(line, directory)
        in_numbered_list = bool(entries) and entries[-1].numbered
        if not entry and in_numbered_list and _FATE.match(_unnumbered(line.text)):
            continue  # all that is left of a struck-out name: "3. lynched on day 1"
        is_surely_entry = entry and (entry.known or entry.numbered)
        label = entry.name if entry and entry.gone else line.text  # "Pike, shot on night 1" is no heading
        heading = None if is_surely_entry else _heading(label)
        if entry and not heading and (entry.numbered or not in_numbered_list):
            if entries or kind or is_surely_entry:
                entries.append(entry)
            continue
        if not heading and not re.search(r"\w", _unnumbered(f"{line.text} ")):
            continue  # a line of dashes, or the number of a free or struck-out entry, doesn't end the run
        yield kind, entries
        kind = heading
        entries = [entry] if entry and entry.known else []
        if heading and (inline := _inline_names(line.text.partition(":")[2], directory)):
            yield heading, inline
            kind = None
    yield kind, entries


def _heading(text: str) -> RollKind | None:
    """Return the kind of list that the text is a heading for, or None if it is no heading."""
    label = re.sub(r"\([^()]{0,20}\d[^()]{0,20}\)", "", text[:_LONGEST_ENTRY].partition(":")[0])
    if len(label.split()) > _LONGEST_LABEL or _OF_NOBODY.search(label):
        return None
    return next((kind for kind, words in _KINDS.items() if words.search(label)), None)


def _entry(line: PlainLine, directory: Directory) -> ListedName | None:
    """Return the name that the line lists, or None if the line is no entry of a list."""
    if len(line.text) > _LONGEST_ENTRY or _TALLY_TOTAL.search(line.text):
        return None
    text = _unnumbered(line.text)
    numbered, plays = text != line.text, _PLAYS.fullmatch(text)
    character = plays["character"] if plays else None
    parts = list(dropwhile(lambda part: part.kind == "mark", directory.split(text)))
    if parts and parts[0].kind == "name" and _ends_name(parts[1:]):
        remark = " ".join(part.text for part in parts[1:] if part.kind != "name")
        return ListedName(parts[0].text, True, bool(_GONE.search(remark)), numbered, character)
    name = _REMARK.split(text.lstrip("@-* "), maxsplit=1)[0].strip()
    if not _is_name(name) or (not numbered and (line.bold or ":" in text)):
        return None
    return ListedName(name, False, bool(_GONE.search(text.replace(name, "", 1))), numbered, character)


def _ends_name(rest: Sequence[LinePart]) -> bool:
    """Whether the parts after a known name leave it whole, and don't make it the start of other words."""
    return not rest or rest[0].kind not in ("words", "number") or bool(_AFTER_NAME.match(rest[0].text))


def _is_name(text: str) -> bool:
    """Whether text that the directory doesn't have could still be a name."""
    short = 0 < len(text) <= _LONGEST_NAME and text.count(" ") < _MOST_WORDS and text[-1] not in ".!?"
    return short and bool(re.search(r"\w", text)) and not _NO_NAME.match(text) and not _FATE.match(text)


def _inline_names(text: str, directory: Directory) -> list[ListedName]:
    """Return the names in "Pike, Rudd and Tench", or an empty list if any of the words can't be a name."""
    entries = []
    for part in directory.split(text):
        if part.kind == "name":
            entries.append(ListedName(part.text, True))
        elif part.kind == "words":
            for name in filter(None, re.split(r"(?:^| )and(?: |$)", part.text)):
                if not _is_name(name):
                    return []
                entries.append(ListedName(name, False))
        elif part.kind == "aside" and entries and _GONE.search(part.text):
            entries[-1] = ListedName(entries[-1].name, entries[-1].known, gone=True)
    return entries
