"""A quick test of a post's raw HTML that spares most posts from being parsed for votes.

It may let through a post with no command. It must never hold back one that has a command.
"""

import re

from ..data.names import visible
from .keywords import LEAD_IN, MOVING

# Each pattern starts with a fixed letter, which lets the regex engine skip ahead.
_AFTER_LEAD_IN = "|".join(
    f"(?<={word} {un}vote)" for word in (*LEAD_IN, *MOVING, "un", "e my", "h my", "g my") for un in ("", "un")
)
_VOTE = (
    r"ote(?![a-z]| count(?: \d|<br))"
    # In the middle of a sentence, it takes a colon or a lead-in to make a command.
    rf"(?:(?<![a-z] vote)(?<![a-z] unvote)|(?=\s*(?:[:&\[]|<(?!br)|[^\0-\x7f]))|{_AFTER_LEAD_IN})"
)
# "Voting Rudd", "VoteRudd" and "My vote goes to Rudd" count only as a whole bold line.
_RARE = r"oting(?:(?<=>voting)|(?<=m voting))|ote(?:(?<=>vote)[a-z]{2}| goes)"
_KEYWORD = re.compile(rf"v(?:{_VOTE}|{_RARE}|toe|oet|te(?![a-z])|note| ?[/\\] ?la|la(?![a-z])|\]|=)")
_ANY_KEYWORD = re.compile(r"v(?:ote(?![sdr]\b)|oting|toe|oet|te|note| ?[/\\] ?la|la)")
# A tag, an entity or an invisible character can stand anywhere inside a keyword.
_SPLIT_KEYWORD = re.compile(r"v(?:ot?|to?|oe|no?t?|l| ?[/\\] ?l?)?(?:<(?!br)|\[|&|[^\0-\x7f])")
_SPLIT_ABSENT = re.compile(r"ab(?:s(?:ent|e?n?[<&\[\x80-\U0010ffff])|[<&\[\x80-\U0010ffff])")
_LETTER_ENTITY = re.compile(r"&#(?:0*(?:6[5-9]|[78]\d|9[07-9]|1[01]\d)\b|x0*[4-7][\da-f]\b)")


def may_hold_a_call(html: str) -> bool:
    text = html.lower()
    return bool(
        _KEYWORD.search(text)
        or _SPLIT_KEYWORD.search(text)
        or "bsen" in text
        or _SPLIT_ABSENT.search(text)
        or ("&#" in text and _LETTER_ENTITY.search(text))
    )


def may_hold_a_keyword(text: str) -> bool:
    """The same for one line of plain text."""
    text = visible(text).lower()
    return "bsen" in text or bool(_ANY_KEYWORD.search(text))
