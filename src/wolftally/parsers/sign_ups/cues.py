"""Signs that a post means something which the weights of its words can't show.

Each text has NAME in place of other people's names.
"""

import re

from ..word_model import NAME

_NOT_MEANT = re.compile(
    r"""\b(?: kidding | jok(?:e|ing) | j/?k | (?:other|wrong)[ ](?:game|thread)
    | as[ ](?:the[ ])?(?:gm|mod|host|narrator) | (?:don['’]?t|do[ ]not)[ ](?:remove|drop|take|cross) )\b""",
    re.I | re.X,
)
_IMPERATIVE = r"(?: (?:/|\#\#)\w+ | \b(?:join|sign[ ]up) )"
_SOMEONE = rf"(?: @?(?-i:{NAME}) | @\w+ )"
_FOR_ANOTHER = re.compile(
    rf"""{_SOMEONE} [,:]? [ ] (?:\w+[ ])? {_IMPERATIVE}
    | {_IMPERATIVE} (?:[ ]\w+)? ,? [ ] {_SOMEONE} (?!['’]s|[ ]and[ ](?:i|me)\b)""",
    re.I | re.X,
)
_WORD_AFTER_A_COMMAND = re.compile(r"(?:/|##)[A-Za-z]+ (?:for )?(?!Please|Thanks|Again)[A-Z][a-z]\w*\W*$")
_ECHO = re.compile(
    rf"""\b(?: (?:what|as|like) [ ] (?:{_SOMEONE}|s?he|they) [ ] said | me [ ] (?:too|neither)
      | (?:so|neither|nor) [ ] (?:am|can|do|will) [ ] i | ditto | likewise | seconded
      | same [ ] (?:here|boat|for[ ]me|as[ ]{_SOMEONE}) | (?:follow|join)\w* [ ] {_SOMEONE} )\b
    | ^\W* (?: same | me [ ] (?:as[ ]well|three) | \^ )""",
    re.I | re.X,
)
_ASSENT = "confirm(?:ed|ing)? | ok(?:ay)?"
_ONLY_COURTESY = re.compile(
    rf"""(?: \W | \b(?: {_ASSENT} | (?:got|received|read)[ ](?:it|my) | role
      | pm | received | thanks? | you | ty | cheers | lol | haha | bump | hi | hello | all | gm
      | {NAME} )\b )*+""",
    re.I | re.X,
)
# A question can be a polite way to ask for a place, or to give one up.
ASKS_TO_JOIN = re.compile(r"\b(?:room|space|spots?|slots?|seats?|open|too late)\b[^.!?]{0,40}\?", re.I)
ASKS_TO_LEAVE = re.compile(r"\bi (?:drop|leave|withdraw|quit)\b[^.!?]{0,40}\?", re.I)


def may_not_be_meant(text: str) -> bool:
    """Whether a part of the post may be a joke, or be about another game or another job."""
    return bool(_NOT_MEANT.search(text))


def may_be_for_another(text: str) -> bool:
    """Whether the post may urge or enter someone else, as "Pike, /in already" and "/in Pike" do."""
    return bool(_FOR_ANOTHER.search(text) or _WORD_AFTER_A_COMMAND.search(text))


def echoes_another_post(text: str) -> bool:
    """Whether the post takes its meaning from someone else's, as "What Pike said" does."""
    return bool(_ECHO.search(text))


def is_only_courtesy(text: str) -> bool:
    """Whether the post only thanks, greets or confirms a role."""
    return bool(_ONLY_COURTESY.fullmatch(text))


def may_assent(text: str) -> bool:
    """Whether a courtesy may also accept an offer of a place."""
    return bool(re.search(rf"\b(?:{_ASSENT})\b", text, re.I | re.X))
