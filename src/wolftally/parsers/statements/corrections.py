"""Words around a set form, in its post or in the GM's next, that may take it back or make it an example."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ...data.statements import GmPost
from ..tallies.listing import Text

CORRECTS = re.compile(
    r"""\b(?: scratch[ ]that | never[ ]?mind | nvm | disregard | ignore[ ](?:that|the|my) | oops | whoops
    | correction | (?:i|we)[ ]meant | my[ ](?:bad|mistake|error) | tak\w+[ ](?:that|it)[ ]back | kidding
    | joking | jk | april[ ]fool | cancell?ed | called[ ]off | withdrawn | revoked | rescind
    | wrong[ ](?:thread|game|tab) )""",
    re.X,
)
_GOES_ON = re.compile(r"\s*(?:\.\.\.|…) ?[a-z]")  # the rest of the sentence above
_OTHER_MATTER = re.compile(r"if\b.*:|[^.!]*\b(?:actions?|orders?|sign-?ups?|poll|example|proposal)\W*", re.I)
_LONGEST_LABEL = 4  # words before a colon, as in "Dead on night 2:"
_AT_ONCE = 3  # posts


def is_set_in_other_words(lines: Sequence[Text]) -> bool:
    """Whether a line is only part of a sentence, or stands below a heading that names another matter."""
    texts = (line.text.strip() for line in lines[:-1])
    return any(_GOES_ON.match(line.text) for line in lines[1:]) or any(
        text.endswith(":") if len(text.split()) > _LONGEST_LABEL else _OTHER_MATTER.fullmatch(text)
        for text in texts
    )


def as_corrected(said: GmPost, later: GmPost | None) -> GmPost:
    """Where the GM's next post corrects something, it may be this one, so no claim of it acts by itself."""
    # An "oops" long after a day has opened is about something else, unless it names a time or a death.
    is_in_reach = later and (not said.opens_day or _follows_at_once(said, later) or later.claims)
    if later and is_in_reach and (later.corrects or _returns_to_the_topic(said, later)):
        said = replace(said.weakened("hint"), is_corrected=True)
        if said.phase and said.phase.kind == "night" and not later.phase and not later.deaths:
            return replace(said, phase=replace(said.phase, sure=False))
    elif said.corrects:  # a deadline is left alone, as "Correction: the deadline is ..." is a set form
        return replace(said.weakened("likely"), deadlines=said.deadlines)
    return said


def _follows_at_once(said: GmPost, later: GmPost) -> bool:
    return later.post.number - said.post.number <= _AT_ONCE


def _returns_to_the_topic(said: GmPost, later: GmPost) -> bool:
    """Whether the GM at once says more of a reset or an extension, in words that were not understood."""
    if not _follows_at_once(said, later) or not (said.reset or said.deadlines):
        return False
    is_moved = not said.phase and any(not (each.moment or each.shift) for each in later.deadlines)
    return bool(later.remark()) and (is_moved or bool(said.reset and "votes" in later.remark().lower()))
