"""The set forms in which people join a game, leave it or offer to substitute, such as "/in"."""

import re
from collections.abc import Container, Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...data.names import loose_key
from ..negation import NEGATION

SignUpStance = Literal["in", "out", "sub"]

_LONGEST_CLAUSE = 200  # characters
_CLAUSE = re.compile(r"(?:[^.!?;,:()*–—…]|(?:\.{2,}|…)(?= ?[a-z]))+[.!?]*")
_BUT = re.compile(r"\b(?:but|so|though|or|and)\b| - ", re.I)
_FILLER = r"""\W* (?: (?: oh | ok(?:ay)? | well | sure | yes | yeah | yep | fine | alright | sorry | sadly
    | actually | also | definitely | totally | very | back | still | maybe | probably | tentative(?:ly)?
    | please | then | right | obviously | hell | just ) \W+ ){0,4}"""
_I_AM = r"""(?: i['’]?m | i[ ]am | am | i['’]?ll[ ]be | i[ ](?:will|might|may)[ ]be | consider[ ]me )
    (?:[ ](?:\w+ly|so|back|also|now|still|all))?"""
# What may follow "in" or "out", so that "I'm in London" is neither.
_AFTER = r"""(?= \W*$ | [ ](?: as | please | pl[sz] | too | again | if | of[ ]course | then | now
    | after[ ]all | thanks | (?:for|on|of)[ ](?:this|the[ ]game|sure|another|one|real)
    | this[ ](?:time|game|one) | i[ ]guess | lol | like[ ]flynn | in )\b )"""
_COMMAND = r"(?<![\w/]) (?: / | \#\# | ! | \+ )"
_IN = re.compile(
    rf"""^{_FILLER} (?:{_I_AM}[ ])? (?: i+n+ | join(?:ing)? | playing | sign(?:ing|ed)?(?:[ -]?up)? ) {_AFTER}
    | ^{_FILLER} i[ ] (?: play | join | sign[ ]up | take[ ]part ) \W*$
    | ^\W* (?: yes[ ]please | why[ ]not | go[ ]on[ ]then ) \W*$
    | {_COMMAND} (?: (?:pre-?|re-?)?i+n+ | join | sign(?:[ -]?up)? | play | enter ) \b
    | \b{_I_AM} [ ] (?: in | game | down | up[ ]for[ ](?:it|this) | playing | joining ) {_AFTER}
    | \b(?: (?:count|deal|put|pencil|write|throw)[ ]me[ ](?:back[ ])?in | sign[ ]me(?:[ ]back)?[ ](?:up|in)
      | (?:add|include|enrol+|register)[ ](?:me|my[ ]name) | put[ ](?:me|my[ ]name)[ ] (?: down
        | back[ ]on | on(?=[ ]the[ ](?:list|roster)) )
      | (?: i['’]?ll | i[ ]will | i[ ]shall | (?:can|may|could)[ ]i(?:[ ]still)? | let[ ]me | i[ ]wanna
          | (?:i['’]?d|would)[ ](?:\w+ly[ ])?(?:like|love|be[ ]\w+)(?:[ ]to)?
          | i[ ]want(?:[ ]to)? | happy[ ]to )
        [ ] (?:\w+ly[ ])? (?: play | join | sign[ ]up | take[ ]part | participate | register
        | give[ ](?:it|this)[ ]a[ ](?:go|try|shot|whirl)
        | (?:take|have|grab)[ ](?:a|the[ ]last)[ ](?:spot|slot|seat|place) ) )\b""",
    re.I | re.X,
)
_OUT = re.compile(
    rf"""^{_FILLER} (?:{_I_AM}[ ])? (?: out | not[ ](?:in|playing) | (?:dropp|pull|back|bow)ing[ ]out
        | withdraw(?:ing)? | spectat\w+ | unsign\w* | pass ) {_AFTER}
    | {_COMMAND} (?: out | spec\w* | leave | un-?(?:sign|in|join)\w* | withdraw | drop | watch | observe ) \b
    | \b{_I_AM} [ ]out {_AFTER}
    | \b(?: count[ ]me[ ]out | (?:take|cross|strike|scratch)[ ](?:me|my[ ]name)[ ](?:off|out)
      | (?:remove|drop|unsign)[ ](?:me|my[ ]name)
      | (?:don['’]?t|not) [ ] (?:count[ ]me[ ]in | sign[ ]me[ ]up | add[ ]me)
      | (?: ^\W* | \bi[ ] | i['’]ll[ ] | i[ ]will[ ] ) (?:\w+ly[ ])? (?:(?:have|need|got)[ ]to[ ]|must[ ])?
        (?:\w+ly[ ])? (?: (?:drop|pull|back|bow)[ ]out | withdraw | sit[ ](?:this[ ]\w+[ ])?out | pass
          | (?:can['’]?t|cannot|won['’]?t|will[ ]not|not) (?:[ ]be[ ]able[ ]to)?
            [ ] (?:play|join|make[ ]it) {_AFTER} ) )\b""",
    re.I | re.X,
)
_SUB_WORD = (
    r"(?: sub(?:stitute)? | reserve | replacement | back[ -]?up | stand-?by | alternate | wait[ ]?list )"
)
_SUB = re.compile(
    rf"""^{_FILLER} (?: {_SUB_WORD} | replace ) (?:[ ]list)? {_AFTER} | {_COMMAND} {_SUB_WORD} \b
    | (?:^\W*|\b(?:in|me|up|down|available|join|play)[ ]) (?:(?:only|just)[ ])? (?:as|for|on|to)
      [ ](?:(?:an?|the)[ ])? {_SUB_WORD}s?\b
    | (?: ^\W* | \bi[ ] | \bi(?=['’]) ) (?: can | could | will | ['’]ll
        | (?:(?:['’]m|am)[ ])?(?:happy|willing|able)[ ]to )
      [ ](?:\w+ly[ ])? (?: (?:be[ ]an?[ ])? {_SUB_WORD} | replace[ ]in | fill[ ]in )\b (?![ ]out)""",
    re.I | re.X,
)
_HEDGE = re.compile(
    r"""\b(?: if | unless | provided | as[ ]long[ ]as | depend\w* | maybe | might | perhaps | probably
    | tentative\w* | not[ ]sure | kidding | joking | jk | psych | sike | wish | said | says | told | asked
    | would[ ](?:say|have) | behalf )\b""",
    re.I | re.X,
)
# Words for a part in the game other than a player's, or for another game.
_OTHER_PART = re.compile(
    rf"""\b(?: {_SUB_WORD}s? | replac\w+ | spec | spectat\w+ | watch\w* | observ\w+ | lurk\w* | popcorn
    | sidelines? | audience | peanut | (?:dead|ghost|spec)[ ]?(?:chat|thread) | graveyard | in[ ]spirit
    | co-?(?:mod|host|gm)\w* | next[ ](?:one|game|time|round)
    | (?:other|another|wrong)[ ](?:game|thread) )\b""",
    re.I | re.X,
)
_TURNS_IT_DOWN = re.compile(
    rf"""\b(?:{NEGATION}|no|cannot)\b [^.!?]{{0,12}} \b(?: play\b | join | sign | commit | this[ ](?:time|one)
    | for[ ]me ) | ^\W*(?:not|no)\W*$""",
    re.I | re.X,
)
# A post that gives up a place in the game, or takes one, nearly always has one of these words.
_ABOUT_A_PLACE = re.compile(
    r"""\b(?: spot | slot | seat | place | list | roster | name | sign\w* | withdr\w+ | drop\w* | remov\w+
    | cancel\w* | retract\w* | quit\w* | leav\w+ | out | off | back | without | else | after[ ]all | mind
    | nvm | actually | scratch | regret\w* | afraid | unfortunately | sadly | alas | apolog\w+ | sorry | pass
    | skip\w* | step\w* | enjoy | have[ ]fun | commit\w* | busy | no[ ](?:time|longer) | cannot
    | kidding | edit )\b""",
    re.I | re.X,
)
# The words that may share a clause with "count me in" and leave it sure.
_BESIDE_A_STANCE = re.compile(
    r"""\b(?: to | in | on | for | the | this | your | a | game | round | one | list | roster | of
    | players? | with | boss | mate | (?-i:[A-Z][a-z]+)(?=\W*$)
    | you | all | guys | again | too | as[ ].* | please | pl[sz] | then | now | time | after | sure | yo
    | yes | yeah | ok(?:ay)? | oh | well | hi | hey | hello | thanks | lol | real | course | i[ ]guess | \w+ly
    | like[ ]flynn | still | just | go[ ]ahead | you[ ]can | i | here )\b""",
    re.I | re.X,
)
_BESIDE_A_FORM = re.compile(
    r"\b(?:please|pl[sz]|thanks|too|again|of course)\b|\bas (?-i:(?:[Tt]he )?[A-Z]).*", re.I
)
_WISH = re.compile(r"\b(?:love|like|happy|want)\b", re.I)
_EXCUSE = re.compile(rf"\b(?:i|im|me|my|mine|myself|{NEGATION})\b", re.I)
_IN_AS_CHARACTER = re.compile(r"\b[Ii][Nn],? as (?P<character>(?:[Tt]he )?[A-Z][^,.!?(]{1,40})")


class SignUp(Struct, frozen=True):
    stance: SignUpStance
    sure: bool = True  # False if the rest of the post may mean another stance
    character: str | None = None  # the role-play name that the player asks for


def read_sign_up(lines: Iterable[str]) -> SignUp | None:
    """Return the stance that a post's lines take, or None if they take none.

    The last stance wins, except that "in, or a sub if it is full" is in, and "out, but can sub" is a sub.
    """
    found: SignUp | None = None
    since: list[str] = []  # the clause with the stance, and the clauses after it
    before: list[str] = []
    was_in = False  # "In, and happy to sub" may not mean what its last words say
    for line in lines:
        for clause in clauses_of(line):
            if stance := _stance_after(found, clause, line):
                was_in = was_in or stance == "in"
                asked = _IN_AS_CHARACTER.search(line) if stance == "in" else None
                found = SignUp(stance, character=asked["character"].strip() if asked else None)
                before, since = [*before, *since], []
            since.append(clause)
    if not found:
        return None
    has_turned = was_in and found.stance != "in"
    return replace(found, sure=not has_turned and _is_sure(found.stance, before, since))


def is_in_a_copied_list(lines: Iterable[str], author: str, people: Container[str]) -> bool:
    """Whether someone has copied the list of players, and has their own name on it.

    `people` has the `loose_key` of everyone in the thread. A name below nobody else's is only a signature.
    """
    entries = [loose_key(re.sub(r"^\W*\d+\W+", "", line)) for line in lines]
    own = loose_key(author)
    return own in entries and any(entry in people for entry in entries[: entries.index(own)])


def is_only_a_form(text: str) -> bool:
    """Whether the text is one set form, with at most such words as "please" beside it."""
    clauses = [clause for clause in clauses_of(text) if re.search(r"[^\W\d]", clause)]
    is_one_statement = len(clauses) == 1 and not (text.endswith("?") and not _IN.search(text))
    return is_one_statement and any(
        not re.search(r"[^\W\d]", _BESIDE_A_FORM.sub("", form.sub("", clauses[0])))
        for form in (_IN, _OUT, _SUB)
    )


def clauses_of(line: str) -> list[str]:
    return [part[:_LONGEST_CLAUSE] for clause in _CLAUSE.findall(line) for part in _BUT.split(clause)]


def _stance_after(so_far: SignUp | None, clause: str, line: str) -> SignUpStance | None:
    """Return the stance that the clause takes, or None if it leaves the post's stance as it is."""
    stance = so_far.stance if so_far else None
    if _SUB.search(clause):
        is_fallback = stance == "in" and re.search(r"\bor\b|\bif\b", line, re.I)
        return None if is_fallback else "sub"
    if _OUT.search(clause):
        return None if stance == "sub" else "out"
    return "in" if _IN.search(clause) else None


def _is_sure(stance: SignUpStance, before: list[str], since: list[str]) -> bool:
    """Whether a stance is all that the post says. `since` starts with the clause that takes the stance."""
    own, after = since[0], since[1:]
    if stance == "sub":  # "if needed" is what every substitute says
        return not any(re.search(r"\b(?:full|play\w*|otherwise|main|or)\b", each, re.I) for each in since)
    if stance == "out":
        is_undone = any(re.search(r"\bin\W*$", each) for each in after)
        return _says_no_more(own, _OUT) and not (is_undone or any(map(_HEDGE.search, since)))
    is_hedged = any(map(_HEDGE.search, (*before[-1:], *since)))
    is_turned_down = any(map(_TURNS_IT_DOWN.search, since)) or any(map(_ABOUT_A_PLACE.search, after))
    is_only_a_wish = _WISH.search(own) and any(map(_EXCUSE.search, after))  # "I'd love to, but I can't"
    may_be_advice = before and re.match(r"\s*(?:join|sign up)\b", own, re.I)  # "Newcomers: join!"
    has_another_part = any(map(_OTHER_PART.search, (*before, *since)))
    return _says_no_more(own, _IN) and not (
        is_hedged or is_turned_down or is_only_a_wish or may_be_advice or has_another_part
    )


def _says_no_more(clause: str, stance: re.Pattern[str]) -> bool:
    """Whether the clause takes the stance and says no more. Any words may follow a command, such as "/in"."""
    if re.match(rf"\s*{_COMMAND}", clause, re.X):
        return True
    is_idiom = re.search(r"\bpass (?!on\b|this\b)\w", clause, re.I)  # "pass the popcorn"
    return not (is_idiom or re.search(r"[^\W\d]", _BESIDE_A_STANCE.sub("", stance.sub("", clause))))
