"""Whether a GM's sentence may call off the day's lynch."""

import re

from ..negation import NEGATION

_LYNCH = re.compile(r"\b(?:lynch|eliminat|execut|hang(?![ ]on|[ ]in))\w*", re.I)
_DENIES = re.compile(rf"\b(?:{NEGATION}|no|nobody|without|cancel\w*|off|skip\w*|void\w*)\b", re.I)
_DECREES = re.compile(r"\b(?:today|tonight|will|won['’]t|going to|cancel\w*|off|skip\w*|void\w*)\b", re.I)
# A rule, a remark on the count, or a look back.
_OF_SOMETHING_ELSE = re.compile(
    r"""\b(?: if | unless | otherwise | case | tied? | majority | vot\w+ | can | may | yet | so[ ]far
    | currently | yesterday | last
    | (?:was|were|been)[ ](?:\w+[ ])?(?:lynched|eliminated|executed|hanged) )\b | \?""",
    re.I | re.X,
)


def may_call_off_the_lynch(sentence: str) -> bool:
    has_the_words = all(words.search(sentence) for words in (_LYNCH, _DENIES, _DECREES))
    return has_the_words and not _OF_SOMETHING_ELSE.search(sentence)
