"""Which of the words "vote", "unvote" and "absent" in a line are commands, and which are prose."""

import re
from bisect import bisect_left

from msgspec import Struct

from .wording import LETTER, Line

REACH = 120  # characters on either side of a keyword that can bear on it

# Words that may stand before a command and leave it one: "Okay, hammer vote Rudd".
LEAD_IN = (
    *("ok", "okay", "so", "and", "then", "now", "well", "fine", "also", "anyway", "therefore", "thus"),
    *("idk", "ebwop", "edit", "i", "hereby", "real", "serious", "official", "final", "actual", "new"),
    *("confirm", "confirmed", "hammer", "random", "policy", "pressure", "omgus", "self"),
)
MOVING = ("change", "changing", "switch", "switching", "move", "moving")

_KEYWORD = re.compile(
    r"(?=[aruv])(?:(?P<unvote>un[-_ .]?(?:vote|vtoe|voet)|unovte|uvnote)|(?P<vote>(?:re-?)?vote|vtoe|voet)"
    r"|(?P<absent>absen(?:t|ce)|v ?[/\\] ?la|vla))"
)
_COLON = re.compile(r"\s*[:：]")
_CLAUSE = re.compile(r"[.!?;:,|/&>→–—(]|\s-|-\s")
_OPENING = re.compile(
    rf"[\W_]*(?:(?:{'|'.join(LEAD_IN)})\W+){{0,3}}(?:(?:{'|'.join(MOVING)}) (?:my )?)?", re.I
)
_UNMEANT = re.compile(
    r"\b(?:pretend|fake|pseudo|mock|joke|imaginary|mental|spiritual|virtual|hypothetical|non?|not|never|would"
    r"|should|\w+n['’]t|dont|didnt|cant|wont|you|his|her|their|your|that|this|the|a|first|last|previous"
    r"|\w+['’]s"
    r"|(?:intent|intend|going|about|ready|willing|how|refuse) to)[\s-]*$",
    re.I,
)
_ADVICE = re.compile(
    r"\b(?:if|unless|when|whether|why|should|please|everyone|everybody|guys|people|said|says"
    r"|wrote)\b[^.!?]*$",
    re.I,
)
_OWN_ABSENCE = re.compile(
    r"[\W_]*(?:(?:i|i['’]?m|i['’]ll|am|will|shall|may|might|have|need|be|going|gonna|to|go|on|declar\w+"
    r"|announc\w+|request\w*|claim\w*|tak\w+|an?|my|leave|of|hereby|myself|also|now|still|officially|probably|mostly|mod|gm|so|and|but|sorry)\W+)*",
    re.I,
)
_QUOTATION_MARKS = ('"', "“", "'", "‘", "«")


class Keyword(Struct, frozen=True, gc=False):
    verb: str
    start: int
    end: int
    bold: bool
    colon: bool


def find_commands(line: Line) -> list[Keyword]:
    commands: list[Keyword] = []
    # The dotted capital I is the one letter that grows in lower case, which would shift every place after it.
    for word in _KEYWORD.finditer(line.text.replace("İ", "I").lower()):
        start, end = word.span()
        if _is_whole_word(line, start, end):
            bold, colon = line.marks[end - 1] == "b", bool(_COLON.match(line.text, end))
            keyword = Keyword(word.lastgroup or "", start, end, bold, colon)
            if not start or _is_command(line, keyword, commands[-1] if commands else None):
                commands.append(keyword)
    return commands


def is_emphasis(line: Line, keyword: Keyword) -> bool:
    """Whether a keyword that is bold by itself is only a stressed word of the plain sentence round it."""
    before = line.text[max(0, keyword.start - REACH) : keyword.start]
    if keyword.colon or not before.rstrip()[-1:].isalpha():
        return False
    if line.marks[keyword.start - len(before) + len(before.rstrip()) - 1] == "b":
        return False
    if keyword.verb == "unvote":  # "I had better unvote" is how some players do it
        return bool(_UNMEANT.search(before))
    if keyword.verb == "absent":
        return not _OWN_ABSENCE.fullmatch(_clause(before))
    return not _OPENING.fullmatch(_clause(before))


def _is_whole_word(line: Line, start: int, end: int) -> bool:
    """A tag may stand in for the space: `so<b>Vote</b>Rudd`, but not `de<b>vote</b>d`."""
    text = line.text
    if start and text[start - 1].isalnum() and not _is_seam(line, start):
        return False
    after = text[end : end + 3]
    if after[:1].isalnum():
        return _is_seam(line, end) and after[0].isupper() and after[1:2].isalnum()
    return not after.startswith(("'s", "’s"))


def _is_seam(line: Line, at: int) -> bool:
    index = bisect_left(line.seams, at)
    return line.seams[index : index + 1] == [at]


def _clause(lead: str) -> str:
    return _CLAUSE.split(lead)[-1]


def _is_command(line: Line, keyword: Keyword, previous: Keyword | None) -> bool:
    floor = max(0, keyword.start - REACH)
    before = line.text[floor : keyword.start]
    if before.endswith(_QUOTATION_MARKS) and LETTER.search(before):
        return False
    if keyword.bold:
        floor = max(floor, line.marks.rfind(" ", floor, keyword.start) + 1)
    lead = line.text[floor : keyword.start]
    if not LETTER.search(lead):
        return True
    if keyword.verb == "absent":
        return bool(_OWN_ABSENCE.fullmatch(_clause(lead)))
    if previous and previous.end >= floor and _follows_on(line, previous, keyword):
        return True
    if keyword.bold and keyword.colon:
        return not _UNMEANT.search(lead)
    if not keyword.bold and not keyword.colon:
        return bool(_OPENING.fullmatch(lead)) or (
            line.text[keyword.start].isupper() and lead.rstrip()[-1] in ".!?"
        )
    return bool(_OPENING.fullmatch(_clause(lead))) and not _ADVICE.search(lead)


def _follows_on(line: Line, previous: Keyword, keyword: Keyword) -> bool:
    """Whether it is the next command with no punctuation before it: "unvote Rudd vote Tench"."""
    between = line.text[previous.end : keyword.start]
    if not LETTER.search(between):
        return True
    apart = previous.verb == "unvote" or _is_seam(line, keyword.start)
    return (
        apart and len(between.split()) <= 5 and not _UNMEANT.search(between) and not between.endswith(" to ")
    )
