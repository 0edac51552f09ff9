"""What a GM's sentences say of replacements, deaths and fellow GMs."""

import re
from collections.abc import Iterator, Sequence

from .listing import Directory, Text

# Each known name in a line is replaced by its place in a list, between two marks that no post holds.
_WHO = "\0(\\d+)\0"
_REPLACES = re.compile(
    rf"{_WHO}[ ,(*]*(?:who )?(?:(?:is|has|will|be|now|kindly) ){{0,3}}"
    r"(?:replac(?:es|ed|ing|e)(?: in(?: for)?)?"
    rf"|rep\.?|(?:subs?|subbed|subbing|substitutes?|comes|steps) (?:in )?for|in for"
    rf"|(?:takes?|taken|taking) over (?:for|from)) @? ?{_WHO}"
    rf"|\bsub @? ?{_WHO} (?:in )?for @? ?{_WHO}",
    re.I,
)
_REPLACED = re.compile(
    rf"{_WHO}[ ,(*]*(?:(?:is|has|was|been|being|now|will|be) ){{0,3}}"
    r"(?:force[- ]?)?(?:replaced|subbed(?: out)?"
    rf"|substituted) (?:by|with) @? ?{_WHO}",
    re.I,
)
_KILLED = "killed|lynched|eliminated|executed|murdered|slain|shot|eaten|hunted|modkilled|autolynched"
_DIES = re.compile(
    rf"{_WHO}(?: ?,[\w -]{{1,40}},| ?\([^()]{{1,40}}\))? (?:(?:(?:is|was|has been|lies) )(?:found )?"
    rf"(?:{_KILLED}|dead)|(?:has )?died|dies)\b"
    rf"|\b(?:wol(?:f|ves)|werewol(?:f|ves)|mafia|pack) (?:have |has )?"
    rf"(?:{_KILLED}|took|ate|kills?) {_WHO}(?! ?['’])",
    re.I,
)
_OF_DEATH = re.compile(rf"\b(?:{_KILLED}|dead|died|night (?:\d+|one|two|three|four|five|six)|n\d)\b", re.I)
_DENIED = re.compile(r"\b(?:no|not|nobody|saved|surviv\w+|replac\w+|v/?la)\b", re.I)
_UNREAL = re.compile(r"\b(?:if|unless|would|will|example|when|until|nearly|almost)\b[^.!]*$", re.I)
_GM_LABEL = re.compile(r"\W*(?:co|back[- ]?up|assistant)?[- ]?(?:gms?|mods?|moderators?|hosts?) ?:", re.I)


def read_replacements(lines: Sequence[Text], directory: Directory) -> Iterator[tuple[str, str]]:
    """Who goes out, and who comes in."""
    for line in lines:
        if re.search(r"rep|sub| for | over ", line.text, re.I):
            text, names = _marked(line.text, directory)
            for start in re.finditer(r"\0\d|\bsub ", text, re.I):
                if said := _REPLACED.match(text, start.start()):
                    yield names[int(said[1])], names[int(said[2])]
                elif said := _REPLACES.match(text, start.start()):
                    yield names[int(said[2] or said[4])], names[int(said[1] or said[3])]


def read_deaths(lines: Sequence[Text], directory: Directory) -> Iterator[tuple[str, bool]]:
    """Each name, and whether a sentence plainly says that it died, or only its line speaks of death."""
    for line in lines:
        text, names = _marked(line.text, directory)
        for said in _DIES.finditer(text):
            if not _UNREAL.search(text[max(0, said.start() - 80) : said.start()]):
                yield names[int(said[1] or said[2])], True
        death = len(names) == 1 and len(text) < 150 and _OF_DEATH.search(text)
        if death and not _UNREAL.search(text[: death.start()]) and not _DENIED.search(text):
            yield names[0], False


def read_gms(lines: Sequence[Text], directory: Directory) -> Iterator[str]:
    """The names in "Co-GM: Heron"."""
    for line in lines:
        if len(line.text) < 100 and (label := _GM_LABEL.match(line.text)):
            yield from (p.text for p in directory.split(line.text[label.end() :]) if p.kind == "name")


def _marked(line: str, directory: Directory) -> tuple[str, list[str]]:
    pieces, names = [], list[str]()
    for part in directory.split(re.sub(r"\((?=rep|sub)", " ", line.replace("\0", ""), flags=re.I)):
        if part.kind == "name":
            pieces.append(f"\0{len(names)}\0")
            names.append(part.text)
        else:
            pieces.append(part.text)
    return " ".join(pieces).replace(" .", "."), names
