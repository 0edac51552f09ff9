"""What a GM's sentences say of replacements, deaths and fellow GMs."""

import re
from collections.abc import Iterator, Sequence

from .listing import Directory, Text
from .rolls import KILLED, read_rolls

_LONGEST_NOTICE, _LONGEST_GM_LIST = 150, 100  # characters
# Each known name in a line is replaced by its place in a list, between two marks that no post holds.
_WHO = "\0(\\d+)\0"
_REPLACES = re.compile(
    rf"""{_WHO} [ ,(*]* (?:who[ ])? (?: (?:is|has|will|be|now|kindly)[ ] ){{0,3}}
    (?: replac(?:es|ed|ing|e) (?:[ ]in(?:[ ]for)?)? | rep\.? | substitutes | in[ ]for
      | (?:subs?|subbed|subbing|substitutes?|comes|steps) [ ] (?:in[ ])? for
      | (?:takes?|taken|taking) [ ]over[ ] (?:for|from) ) [ ]@?[ ]? {_WHO}
    | \bsub [ ]@?[ ]? {_WHO} [ ] (?:in[ ])? for [ ]@?[ ]? {_WHO}""",
    re.I | re.X,
)
_REPLACED = re.compile(
    rf"""{_WHO} [ ,(*]* (?: (?:is|has|was|been|being|now|will|be)[ ] ){{0,3}} (?:force[- ]?)?
    (?: replaced | subbed(?:[ ]out)? | substituted ) [ ] (?: by | with | (?<=out[ ])for ) [ ]@?[ ]? {_WHO}""",
    re.I | re.X,
)
_ALL_DIE = re.compile(
    rf"""\0\d+\0 (?:[ ],[ ]\0\d+\0){{0,9}} (?:[ ],)? [ ]and[ ] \0\d+\0 [ ] (?:both[ ]|all[ ])?
    (?: (?:are|were|have[ ]been) [ ] (?:both[ ]|all[ ])? (?:found[ ])? (?:{KILLED}|dead)
      | (?:have[ ])? died )\b""",
    re.I | re.X,
)
_DIES = re.compile(
    rf"""{_WHO} (?: [ ]?,[\w -]{{1,40}}, | [ ]?\([^()]{{1,40}}\) | [ ]the(?:[ ][\w-]{{1,20}}){{1,4}}? )? [ ]
    (?: (?:is|was|has[ ]been|lies) [ ] (?:found[ ])? (?:{KILLED}|dead) | (?:has[ ])? died | dies )\b
    | \b(?: (?:were)?wol(?:f|ves) | mafia | pack ) [ ] (?:have[ ]|has[ ])? (?:{KILLED}|took|ate|kills?)
      [ ] {_WHO} (?![ ]?['’])""",
    re.I | re.X,
)
_SPARED = re.compile(
    r" at\b|[^.!\0]{0,80}?\b(?:saved|surviv|heal|protected|rescued|escaped|recover|unharmed)", re.I
)
_OF_DEATH = re.compile(
    rf"\b(?: {KILLED} | dead | died | night[ ](?:\d+|one|two|three|four|five|six) | n\d )\b", re.I | re.X
)
_DENIED = re.compile(r"\b(?:no|not|nobody|saved|surviv\w+|replac\w+|v/?la)\b", re.I)
_UNREAL = re.compile(r"\b(?:if|unless|would|will|example|when|until|nearly|almost)\b[^.!]*$", re.I)
_GM = "(?:gms?|mods?|moderators?|hosts?)"
_GM_LABEL = re.compile(rf"\W*(?:co|back[- ]?up|assistant)?[- ]?{_GM} ?:", re.I)
_CO_GM = re.compile(rf"\bco[- ]?{_GM}\b", re.I)
_NAMES_A_CO_GM = re.compile(
    rf"{_WHO} (?:is|as|will be|will|has agreed to) (?:be |my |our |the )*{_CO_GM.pattern}"
    rf"|{_CO_GM.pattern} (?:, |is |will be )?(?:@ )?{_WHO}",
    re.I,
)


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
    for roll in read_rolls(lines, directory):
        yield from ((entry.name, False) for entry in roll.entries if roll.kind == "dead" and entry.known)
    for line in lines:
        text, names = _marked(line.text, directory)
        for said in _DIES.finditer(text):
            if _is_meant(text, said):
                yield names[int(said[1] or said[2])], True
        for said in _ALL_DIE.finditer(text):
            if _is_meant(text, said):
                yield from ((names[int(place)], True) for place in re.findall(_WHO, said[0]))
        death = len(names) == 1 and len(text) < _LONGEST_NOTICE and _OF_DEATH.search(text)
        if death and _is_meant(text, death) and not _DENIED.search(text):
            yield names[0], False


def _is_meant(text: str, death: re.Match[str]) -> bool:
    """Whether the death happened, unlike in "If Pike is lynched" or "Pike was hunted, but survived"."""
    before = text[max(0, death.start() - _LONGEST_NOTICE) : death.start()]
    return not _UNREAL.search(before) and not _SPARED.match(text, death.end())


def read_gms(lines: Sequence[Text], directory: Directory) -> Iterator[str]:
    """The names in "Co-GM: Otter" and "Otter is my co-GM"."""
    for line in lines:
        if len(line.text) < _LONGEST_GM_LIST and (label := _GM_LABEL.match(line.text)):
            yield from (p.text for p in directory.split(line.text[label.end() :]) if p.kind == "name")
        elif _CO_GM.search(line.text):
            text, names = _marked(line.text, directory)
            yield from (names[int(said[1] or said[2])] for said in _NAMES_A_CO_GM.finditer(text))


def _marked(line: str, directory: Directory) -> tuple[str, list[str]]:
    pieces, names = list[str](), list[str]()
    for part in directory.split(re.sub(r"\((?=rep|sub)", " ", line.replace("\0", ""), flags=re.I)):
        # In "Old Tom (Pike)", the brackets hold the account of the player who plays Old Tom.
        behind = part.kind == "aside" and not (pieces and pieces[-1].startswith("\0"))
        name = directory.whole(part.text[1:-1]) if behind else part.kind == "name" and part.text
        if name:
            pieces.append(f"\0{len(names)}\0")
            names.append(name)
        else:
            pieces.append(part.text)
    return " ".join(pieces).replace(" .", "."), names
