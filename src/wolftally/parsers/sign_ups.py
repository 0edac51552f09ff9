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
_ROLE = r"(?: sub(?:stitute)? | reserve | replacement | back[ -]?up | stand-?by )"
_SUB = re.compile(
    rf"""^{_FILLER} (?: {_ROLE} | replace ) (?:[ ]list)? {_AFTER}
    | (?:^\W*|\b(?:in|me|up|down|available|join|play)[ ]) (?:(?:only|just)[ ])? (?:as|for|on|to)
      [ ](?:(?:an?|the)[ ])? {_ROLE}s?\b
    | (?: ^\W* | \bi[ ] | \bi(?=['’]) ) (?: can | could | will | ['’]ll
        | (?:(?:['’]m|am)[ ])?(?:happy|willing|able)[ ]to )
      [ ](?:\w+ly[ ])? (?: (?:be[ ]an?[ ])? {_ROLE} | replace[ ]in | fill[ ]in )\b (?![ ]out)""",
    re.I | re.X,
)
_HEDGE = re.compile(r"\b(?:if|unless|maybe|might|perhaps|probably|tentative\w*)\b|\?", re.I)
_AS = re.compile(r"\b[Ii][Nn],? as (?P<character>(?:[Tt]he )?[A-Z][^,.!?(]{1,40})")


class SignUp(Struct, frozen=True):
    stance: SignUpStance
    sure: bool = True
    character: str | None = None  # the role-play name that he asks for


def read_sign_up(lines: Iterable[str]) -> SignUp | None:
    """The last word stands, but "in, or a sub if it is full" is in, and "out, but can sub" is a sub."""
    found: SignUp | None = None
    for line in lines:
        for clause in (part[:_LONGEST_CLAUSE] for said in _CLAUSE.findall(line) for part in _BUT.split(said)):
            sure = not _HEDGE.search(clause)
            if _SUB.search(clause):
                if not (found and found.stance == "in" and re.search(r"\bor\b|\bif\b", line, re.I)):
                    found = SignUp("sub")
            elif _OUT.search(clause):
                found = found if found and found.stance == "sub" else SignUp("out", sure)
            elif _IN.search(clause):
                part = _AS.search(line)
                found = SignUp("in", sure, part["character"].strip() if part else None)
    return found
