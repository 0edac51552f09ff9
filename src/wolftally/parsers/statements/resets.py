"""What a GM's line may say of clearing all the votes."""

import re
from collections.abc import Sequence

from ...data.statements import Claim, Confidence
from ..tallies.listing import Directory, PlainLine
from .sentences import LONGEST_SHOWN, is_courtesy, marked, sentences_of

MAY_TELL_OF_A_RESET = re.compile(
    r"""reset | re-?vot | re-?cast | again | wip(?:e|ing) | clear(?:ed|ing) | void | annul | slate
    | zero | unvoted | ballot
    | afresh | anew | scrap | eras | start(?:s|ing)?[ ](?:over|fresh) | from[ ]scratch""",
    re.X,
)
_STARTS_A_WORD = re.compile(rf"\b(?:{MAY_TELL_OF_A_RESET.pattern})", re.X)
_OF_THE_VOTES = re.compile(r"vot|\b(?:ballot|tally|count|slate|board|wagon)")
_SET_FORM = re.compile(
    r"""\W* (?:all[ ])? (?:the[ ])? (?: votes | vote[ ]?count ) [ ] (?: (?:are|is|(?:have|has)[ ]been) [ ] )?
    (?:now[ ]|hereby[ ]|all[ ])? (?: reset | cleared | wiped ) [.!\s]*""",
    re.I | re.X,
)


def read_reset(lines: Sequence[PlainLine], directory: Directory) -> Claim | None:
    """Return the post's strongest claim that the votes are reset, if it makes one."""
    claims = []
    for line in lines:
        text = line.text.lower()
        # A player may be called Zero or BlackVoid, so the names are taken out before the second look.
        if _may_reset(text) and _may_reset(marked(line.text, directory)[0].lower()):
            sentences = [each for each in sentences_of(text) if not is_courtesy(each)]
            forms = [bool(_SET_FORM.fullmatch(each)) for each in sentences]
            confidence: Confidence = "hint" if not any(forms) else "sure" if all(forms) else "likely"
            claims.append(Claim(confidence=confidence, text=line.text[:LONGEST_SHOWN]))
    return min(claims, key=lambda claim: ("sure", "likely", "hint").index(claim.confidence), default=None)


def _may_reset(text: str) -> bool:
    return bool(_STARTS_A_WORD.search(text) and _OF_THE_VOTES.search(text))
