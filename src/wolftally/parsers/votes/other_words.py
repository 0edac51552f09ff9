"""Notices a vote or an unvote in bold words that fit no form: "Pike gets my vote", "I withdraw my vote".

The words may as well be for that player ("Vote to save Pike"), so such a call is only ever a question.
"""

import re
from typing import Literal

from ..negation import NEGATION
from .keywords import PRETENCE
from .vocabulary import Vocabulary

_MOST_WORDS, _LONGEST_NAME = 12, 3
_VOTE_WORD = re.compile(r"\b(?P<un>un-?)?vot(?:e[sd]?|ing)\b", re.I)
# These make the words a question, a heading, a tally, a plea, a plan, or talk of someone else's vote.
_TALK = re.compile(
    rf"""[?"“(\d] | :$ | ^votes[ ](?:for|on|against) | voting[ ]is
    | (?:['’]s | \b(?:his|her|their|your|the|that|this)) [ ] (?:\w+[ ])? vot
    | \b(?: {NEGATION} | no | you | he | she | they | who | why | how | please | pl[sz] | people | with | more
      | (?:some|every|any)(?:one|body) | if | unless | when | tomorrow | yesterday | later | was | were
      | would | should | could | might | {PRETENCE} | consider | inten[dt] | counts? | tally | history
      | analysis | deadline | extend | extension | mod-?kill )\b""",
    re.I | re.X,
)
# The starts of the words that players put for "vote", as in "Hammer: Pike" and "Switching to Pike".
OTHER_VERBS = "hammer|switch|chang|mov(?:e|ing)|swap|elim|kill|yeet|banish|paraly"
_OTHER_VERB = re.compile(
    rf"\W*(?:i['’]?m |i['’]ll |i )?(?:{OTHER_VERBS})(?!\w*ed\b|er\b)\w*\W+(?!on from)", re.I
)
_SECOND_THOUGHT = re.compile(r"^.*\b(?:wait|oh|ah|actually|hm+|um+|er+)\W+no+\b", re.I)
_OWN = re.compile(r"\b(?:i|my)\b", re.I)
_WITHDRAWS = re.compile(
    r"\b(?:retract|withdr[ae]w|remov|cancel|rescind|revok|tak\w+[ ]back|off\b(?!$))", re.I
)


def call_in_other_words(text: str, vocabulary: Vocabulary) -> tuple[Literal["vote", "unvote"], str] | None:
    """Return the verb and the name that a whole run of bold may mean."""
    text = _SECOND_THOUGHT.sub("", text)
    words = list(_VOTE_WORD.finditer(text))
    if len(text.split()) > _MOST_WORDS:
        return None
    if not words:
        return _with_another_verb(text, vocabulary)
    before, after = text[: words[-1].start()], text[words[-1].end() :]
    name = _last_player_in(after, vocabulary)
    named_before = _last_player_in(text[: words[0].start()], vocabulary)
    nameless = text.replace(name or named_before or "\0", "")  # a name may hold a digit, or any word
    if _TALK.search(nameless) or (named_before and not _OWN.search(before)):
        return None
    if words[-1]["un"] or (_WITHDRAWS.search(before) and not re.search(r"\b(?:on)?to\b", after)):
        return "unvote", ""
    name = name or named_before
    return ("vote", name) if name else None


def _with_another_verb(text: str, vocabulary: Vocabulary) -> tuple[Literal["vote"], str] | None:
    """Read bold words that start with another verb for voting, and end with a player's name."""
    verb = _OTHER_VERB.match(text)
    name = _last_player_in(text[verb.end() :], vocabulary) if verb else None
    is_plain = (
        name and text.rstrip(".!* ").endswith(name) and not _TALK.search(text.replace(name, "").strip(": "))
    )
    return ("vote", name) if name and is_plain else None


def _last_player_in(text: str, vocabulary: Vocabulary) -> str | None:
    """Return the last words of the text that name a player: in full, or plainly and with a capital."""
    words = [word.strip(",.!:;*") for word in text.split()]
    for end in range(len(words), 0, -1):
        runs = (" ".join(words[start:end]) for start in range(max(0, end - _LONGEST_NAME), end))
        if name := next(filter(vocabulary.has_player, runs), None):
            return name
    named = vocabulary.player_named(words[-1]) if words and words[-1][:1].isupper() else None
    return words[-1] if named and named.sure and named.plain else None
