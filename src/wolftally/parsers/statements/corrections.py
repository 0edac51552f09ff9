"""Words around a set form, in its post or in the GM's next, that may take it back or make it an example."""

import re
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from ...data.posts import Post
from ...data.statements import GmPost
from ..negation import NEGATION
from ..tallies.listing import PlainLine

CORRECTS = re.compile(
    r"""\b(?: scratch[ ]that | never[ ]?mind | nvm | disregard | ignore[ ](?:that|the|my) | oops | whoops
    | edit:[ ](?:that|it)[ ]should
    | correction | (?:i|we)[ ]meant | my[ ](?:bad|mistake|error) | tak\w+[ ](?:that|it)[ ]back | kidding
    | joking | jk | april[ ]fool | cancell?ed | called[ ]off | withdrawn | revoked | rescind
    | wrong[ ](?:thread|game|tab) )""",
    re.X,
)
# The words, in lower case, with which a GM says that the day is not over.
KEEPS_THE_DAY_OPEN = re.compile(
    rf"""\b(?: (?:{NEGATION}|no|false|fake)[ ]
      (?:(?:an?|the|real|valid|actually|yet|been|reached|at|count[ ]as)[ ]){{0,3}} (?:hammer(?:ed)?|majority)
    | (?:day|voting)[ ](?:\d+[ ])?
      (?: continues | (?:goes|carries)[ ]on | is[ ](?:still[ ](?:open|on)|not[ ]over) ) )\b""",
    re.X,
)
_GOES_ON = re.compile(r"\s*(?:\.\.\.|…) ?[a-z]")  # the rest of the sentence above
_OTHER_MATTER = re.compile(r"if\b.*:|[^.!]*\b(?:actions?|orders?|sign-?ups?|poll|example|proposal)\W*", re.I)
_NIGHT = re.compile(r"\b(?:night|n\d+|actions?|orders?)\b", re.I)
_DAY_OR_DENIAL = re.compile(rf"\b(?:day|d\d+|vot\w+|no|{NEGATION})\b", re.I)
_LONGEST_LABEL = 4  # words before a colon, as in "Dead on night 2:"
_AT_ONCE, _SOON = 3, timedelta(hours=3)  # how many posts, and how long, a correction usually comes after


def is_framed_by_other_words(lines: Sequence[PlainLine]) -> bool:
    """Whether a line is only part of a sentence, or stands below a heading that names another matter."""
    texts = (line.text.strip() for line in lines[:-1])
    return any(_GOES_ON.match(line.text) for line in lines[1:]) or any(
        text.endswith(":") if len(text.split()) > _LONGEST_LABEL else _OTHER_MATTER.fullmatch(text)
        for text in texts
    )


def as_corrected(said: GmPost, later: GmPost | None) -> GmPost:
    """Return the post with its claims weakened, if its own words or the GM's next post may take it back."""
    if later and (said.phase or said.claims) and _may_take_back(later, said):
        # Once the result is out, words about a time alone are about the night, and don't reopen the day.
        has_the_result = any((death.cause, death.confidence) == ("vote", "sure") for death in said.deaths)
        is_a_dusk = has_the_result and said.phase and said.phase.kind == "night"
        if is_a_dusk and not (later.corrects or _may_undo(later, said)):
            return said
        said = replace(said.weakened("hint"), is_corrected=True)
        if said.phase and said.phase.kind == "night" and not later.phase and not later.deaths:
            return replace(said, phase=replace(said.phase, sure=False))
    elif said.corrects:  # a deadline is left alone, as "Correction: the deadline is ..." is a set form
        return replace(said.weakened("likely"), deadlines=said.deadlines)
    return said


def _may_take_back(later: GmPost, said: GmPost) -> bool:
    is_soon = _is_soon(said.post, later.post)
    follows_at_once = is_soon and later.post.number - said.post.number <= _AT_ONCE
    if later.corrects and later.claims:
        return True
    if later.corrects and not said.opens_day:  # hours later, an "oops" is usually about something else
        return is_soon or later.loose_words().probably_tells_of("undo", "reset", "deadline")
    if not follows_at_once:
        return False
    if later.corrects and (later.people() or later.days_named):
        return True
    if later.phase:
        return _calls_an_earlier_day(later, said)
    return _may_undo(later, said) or _may_undo_the_deadline(later, said) or _may_undo_the_reset(later, said)


def _calls_an_earlier_day(later: GmPost, said: GmPost) -> bool:
    """Whether the later post calls an earlier day, as "It is the second day" does after "Day 4"."""
    days = [each.phase.number for each in (later, said) if each.phase and each.phase.kind == "day"]
    return len(days) == 2 and 0 < (days[0] or 0) < (days[1] or 0)


def _may_undo(later: GmPost, said: GmPost) -> bool:
    words = later.loose_words()
    if words.probably_tells_of("undo") and not (said.opens_day and said.deaths):
        return True
    is_a_bare_night = said.phase and said.phase.kind == "night" and not said.deaths
    names_the_dead = any(death.name in later.people() for death in said.deaths)
    return (is_a_bare_night or names_the_dead) and words.may_tell_of("undo")


def _may_undo_the_deadline(later: GmPost, said: GmPost) -> bool:
    if not said.deadlines or _takes_the_night_as_called(later, said):
        return False
    if not said.phase and later.loose_words().may_tell_of("undo", "deadline"):
        return True
    return any(not (each.moment or each.shift) for each in later.deadlines)


def _takes_the_night_as_called(later: GmPost, said: GmPost) -> bool:
    """Whether the later post, such as "The night is extended", takes for granted that the night has begun."""
    text = " ".join([later.loose_words().text, *(each.text for each in later.deadlines)])
    calls_the_night = said.phase and said.phase.kind == "night"
    return bool(calls_the_night and _NIGHT.search(text) and not _DAY_OR_DENIAL.search(text))


def _may_undo_the_reset(later: GmPost, said: GmPost) -> bool:
    words = later.loose_words()
    return bool(said.reset) and (words.may_tell_of("reset") or "votes" in words.text.lower())


def _is_soon(post: Post, later: Post) -> bool:
    return not (post.time and later.time) or later.time - post.time <= _SOON
