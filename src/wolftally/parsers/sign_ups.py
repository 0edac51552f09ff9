"""What a post in a sign-up thread says of its author: in, out, or ready to substitute."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

SignUpStance = Literal["in", "out", "sub"]

_LONGEST_CLAUSE = 200  # characters
_CLAUSE = re.compile(r"[^.!?;,:()–—]+[.!?]*")
_BUT = re.compile(r"\b(?:but|so|though|or)\b| - ", re.I)
_FILLER = r"""\W* (?: (?: oh | ok(?:ay)? | well | sure | yes | yeah | fine | alright | sorry | sadly
    | actually | and | also | definitely | totally | very | back | maybe | probably | tentative(?:ly)?
    | please ) \W+ ){0,4}"""
_I_AM = r"""(?: i['’]?m | i[ ]am | am | i['’]?ll[ ]be | i[ ](?:will|might|may)[ ]be )
    (?:[ ](?:\w+ly|so|back|also|now))?"""
# What may follow "in" or "out", so that "I'm in London" is neither.
_AFTER = r"""(?= \W*$ | [ ](?: as | please | pls | too | again | if | of[ ]course | then | now | after[ ]all
    | thanks | (?:for|on|of)[ ](?:this|the[ ]game|sure|another|one) | this[ ](?:time|game|one)
    | i[ ]guess )\b )"""
_IN = re.compile(
    rf"""^{_FILLER} (?:{_I_AM}[ ])? (?: i+n+ | join(?:ing)? | playing | sign(?:ing)?[ -]?up ) {_AFTER}
    | (?<!\S) (?:/|\#\#) (?:in|join|sign[ ]?up) \b | \b{_I_AM} [ ]in {_AFTER}
    | \b(?: (?:count|deal|put|pencil)[ ]me[ ]in | sign[ ]me[ ](?:up|in) | add[ ]me | put[ ]me[ ]down
      | (?: i['’]?ll | i[ ]will | i[ ]shall | (?:can|may|could)[ ]i(?:[ ]still)? | let[ ]me
          | (?:i['’]?d|i[ ]would)[ ](?:like|love)[ ]to | i[ ]want[ ]to )
        [ ] (?:\w+ly[ ])? (?: play | join | sign[ ]up | take[ ]part
        | give[ ](?:it|this)[ ]a[ ](?:go|try|shot) ) )\b""",
    re.I | re.X,
)
_OUT = re.compile(
    rf"""^{_FILLER} (?:{_I_AM}[ ])? (?: out | not[ ](?:in|playing) | (?:dropp|pull|back|bow)ing[ ]out
        | withdraw(?:ing)? | spectat\w+ ) {_AFTER}
    | (?<!\S) (?:/|\#\#) (?:out|spec\w*|leave) \b | \b{_I_AM} [ ]out {_AFTER}
    | \b(?: count[ ]me[ ]out | take[ ]me[ ](?:off|out) | (?:remove|drop|unsign)[ ]me
      | (?:don['’]?t|not) [ ] (?:count[ ]me[ ]in | sign[ ]me[ ]up | add[ ]me)
      | (?: ^\W* | \bi[ ] | i['’]ll[ ] | i[ ]will[ ] ) (?:\w+ly[ ])? (?:(?:have|need|got)[ ]to[ ]|must[ ])?
        (?: (?:drop|pull|back|bow)[ ]out | withdraw | sit[ ](?:this[ ]\w+[ ])?out | pass
          | (?:can['’]?t|cannot|won['’]?t|will[ ]not|not) (?:[ ]be[ ]able[ ]to)?
            [ ] (?:play|join|make[ ]it) ) )\b""",
    re.I | re.X,
)
_SUB_WORD = r"(?: sub(?:stitute)? | reserve | replacement | back[ -]?up | stand-?by )"
_SUB = re.compile(
    rf"""^{_FILLER} (?: {_SUB_WORD} | replace ) (?:[ ]list)? {_AFTER}
    | (?:^\W*|\b(?:in|me|up|down|available|join|play)[ ]) (?:(?:only|just)[ ])? (?:as|for|on|to)
      [ ](?:(?:an?|the)[ ])? {_SUB_WORD}s?\b
    | (?: ^\W* | \bi[ ] | \bi(?=['’]) ) (?: can | could | will | ['’]ll
        | (?:(?:['’]m|am)[ ])?(?:happy|willing|able)[ ]to )
      [ ](?:\w+ly[ ])? (?: (?:be[ ]an?[ ])? {_SUB_WORD} | replace[ ]in | fill[ ]in )\b (?![ ]out)""",
    re.I | re.X,
)
_HEDGE = re.compile(r"\b(?:if|unless|maybe|might|perhaps|probably|tentative\w*)\b|\?", re.I)
_IN_AS_CHARACTER = re.compile(r"\b[Ii][Nn],? as (?P<character>(?:[Tt]he )?[A-Z][^,.!?(]{1,40})")


class SignUp(Struct, frozen=True):
    stance: SignUpStance
    sure: bool = True  # False if the words are hedged, as with "maybe"
    character: str | None = None  # the role-play name that the player asks for


def read_sign_up(lines: Iterable[str]) -> SignUp | None:
    """Return the stance that a post's lines take, or None if they take none.

    The last stance wins, except that "in, or a sub if it is full" is in, and "out, but can sub" is a sub.
    """
    found: SignUp | None = None
    for line in lines:
        for clause in _clauses(line):
            stance_so_far = found.stance if found else None
            sure = not _HEDGE.search(clause)
            if _SUB.search(clause):
                is_fallback = stance_so_far == "in" and re.search(r"\bor\b|\bif\b", line, re.I)
                if not is_fallback:
                    found = SignUp("sub")
            elif _OUT.search(clause):
                if stance_so_far != "sub":
                    found = SignUp("out", sure)
            elif _IN.search(clause):
                asked = _IN_AS_CHARACTER.search(line)
                found = SignUp("in", sure, asked["character"].strip() if asked else None)
    return found


def _clauses(line: str) -> list[str]:
    return [part[:_LONGEST_CLAUSE] for clause in _CLAUSE.findall(line) for part in _BUT.split(clause)]
