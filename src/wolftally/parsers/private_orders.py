"""Finds the orders in a private message: the words for an ability, and the words for its target."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from ..data.book import Ability
from ..data.names import unaccented, visible
from .negation import NEGATION

_QUOTE_TAG = re.compile(r"\[(/?)(?:quote|s|strike)\b[^\[\]]{0,300}\]", re.I)
_MARKUP = re.compile(
    r"""^[ \t]*>.* | ~~[^~\n]*~~ | \*\* | \#{2,}
    | \[/? (?:[biu]|color|size|font|url|user)\b [^\[\]]{0,300} \]""",
    re.I | re.M | re.X,
)
_SENTENCE = re.compile(
    r"""(?: ["“] [^"“”\n]{1,500} ["”] | [^.!?;\n]
        # A stop inside a name, or after an initial or a title, ends nothing.
        | \.(?=\S) | (?<=\b[A-Z])\. | (?<=\b(?:Mr|Ms|Dr|St|Lt))\. | (?<=\b(?:Mrs|Sgt|Col|Cpt|Gen))\.
    )+ [.!?;]*""",
    re.X,
)
_CLAUSE_END = re.compile(r"[,(]|\s[-–—]\s|\b(?:and|but|then|so|also|instead)\b", re.I)
_DENIAL = re.compile(rf"\b(?:{NEGATION}|no|cancel\w*|skip\w*|forget|scratch|withdraw)\b", re.I)
_CONDITION = re.compile(
    r"\b(?:if|unless|otherwise|maybe|perhaps|might|either|tomorrow|last night|yesterday)\b|\?", re.I
)
_NOBODY = re.compile(r"(?:nobody|no[- ]?one|none)\b", re.I)
_PASS = re.compile(
    r"""\b(?: holster\w* | no[ ](?:action|order)s? | do(?:ing)?[ ]nothing
      | (?:i|we)(?:['’]ll|[ ]will)?[ ]pass )\b | ^\W*pass\W*$""",
    re.I | re.X,
)
_LEAD_IN = re.compile(
    r"(?:[\s:=>,–—-]|\b(?:on|at|for|to|as|with|is|will be|target|order|tonight|today|please|powers?)\b)*",
    re.I,
)
_TAIL = re.compile(
    r"\s\b(?:tonight|today|this night|now|instead|please|pls|thanks|if|unless|in post)\b.*", re.I
)
_IS_THE = re.compile(r"(?P<name>.+?) (?:is|will be|gets|should be) (?:(?:my|our|the|tonight['’]s) )*$", re.I)
_POST = re.compile(r"(?:\bpost |#) ?#?(\d{1,9})\b", re.I)
_SHOUT = re.compile(r"[\"“]([^\"“”]{1,500})[\"”]")
_LONGEST_TARGET = 200


class OrderRequest(Struct, frozen=True, kw_only=True):
    words: str
    uses: tuple[str, ...]  # the abilities that the words may mean; none if it is a bare name or a pass
    target: str = ""
    verb: str = ""
    denied: bool = False  # "no kill tonight", "don't eat Pike"
    hedged: bool = False  # a condition, a question, or talk of another night
    post: int | None = None
    quoted: str | None = None


def read_wishes(
    text: str, abilities: Mapping[str, Ability], spellings: Mapping[str, str]
) -> list[OrderRequest]:
    """`abilities` are those to look for. A message with none of their words may be a bare name."""
    phrases: dict[str, list[str]] = {}
    for use, ability in abilities.items():
        for phrase in (use, *ability.words, *(typed for typed, meant in spellings.items() if meant == use)):
            phrases.setdefault(_pattern(phrase), []).append(use)
    longest_first = sorted(phrases, key=len, reverse=True)
    verbs = re.compile(
        rf"(?<![\w'’-])(?:{'|'.join(f'({each})' for each in longest_first) or '(?!)'})(?![\w-])", re.I
    )
    meanings = [tuple(dict.fromkeys(phrases[each])) for each in longest_first]
    own = _own_words(text)
    wishes = [wish for said in _SENTENCE.findall(own) for wish in _wishes(said.strip(), verbs, meanings)]
    lines = [line.strip() for line in own.splitlines() if line.strip()]
    if not wishes and len(lines) == 1:
        hedged = bool(_CONDITION.search(lines[0]) or _DENIAL.search(lines[0]))
        return [
            OrderRequest(words=lines[0][:_LONGEST_TARGET], uses=(), target=_target(lines[0]), hedged=hedged)
        ]
    return wishes


def _own_words(text: str) -> str:
    """Without what is quoted or struck out, such as the role message that he replies to."""
    kept, depth = [], 0
    for place, part in enumerate(_QUOTE_TAG.split(visible(text))):
        if place % 2:
            depth = max(0, depth + (-1 if part else 1))
        elif not depth:
            kept.append(part)
    lines = _MARKUP.sub("", " ".join(kept)).splitlines()
    return re.sub(r":\n+", ": ", "\n".join(" ".join(line.split()) for line in lines))


def _pattern(phrase: str) -> str:
    """Its first word may be inflected, and its spaces may be hyphens or be left out."""
    first, *rest = re.findall(r"\w+", unaccented(phrase).lower()) or ["(?!)"]
    stem = f"{first[:-1]}(?:e|es|ed|ing)" if first.endswith("e") else f"{first}(?:s|{first[-1]}?(?:ed|ing))?"
    return "[ -]?".join((stem, *rest)).replace("u", "[uü]")


def _wishes(sentence: str, verbs: re.Pattern[str], meanings: list[tuple[str, ...]]) -> Iterator[OrderRequest]:
    shout = _SHOUT.search(sentence)
    found = [v for v in verbs.finditer(sentence) if not (shout and shout.start() < v.start() < shout.end())]
    # Only a new clause starts a new order: in "eat Hunter" and "use my scan to check Pike" there is one.
    starts = [
        verb
        for place, verb in enumerate(found)
        if not place or _CLAUSE_END.search(sentence, found[place - 1].end(), verb.start())
    ]
    if not found and _PASS.search(sentence):
        yield OrderRequest(
            words=sentence[:_LONGEST_TARGET], uses=(), denied=True, hedged=bool(_CONDITION.search(sentence))
        )
    hedged, post = bool(_CONDITION.search(_SHOUT.sub("", sentence))), _POST.search(sentence)
    for place, verb in enumerate(starts):
        end = starts[place + 1].start() if place + 1 < len(starts) else len(sentence)
        before = _CLAUSE_END.split(sentence[starts[place - 1].end() if place else 0 : verb.start()])[-1]
        uses, last = meanings[(verb.lastindex or 1) - 1], verb
        for again in (
            v for v in found if verb.start() < v.start() < end and _target(sentence[v.end() : end])
        ):
            if both := tuple(use for use in uses if use in meanings[(again.lastindex or 1) - 1]):
                uses, last = both, again
        after = sentence[last.end() : end]
        subject = _IS_THE.match(before.lstrip()[-_LONGEST_TARGET:])
        target = _target(after) or (_target(subject["name"]) if subject else "")
        nobody = bool(_NOBODY.match(target))
        yield OrderRequest(
            words=f"{before}{sentence[verb.start() : end]}".strip(" ,")[:_LONGEST_TARGET],
            uses=uses,
            target="" if nobody else target,
            verb=last[0],
            denied=nobody or bool(_DENIAL.search(before)),
            hedged=hedged,
            post=int(post[1]) if post else None,
            quoted=shout[1] if shout else None,
        )


def _target(text: str) -> str:
    lead_in = _LEAD_IN.match(text := text[:_LONGEST_TARGET])
    named = _TAIL.sub("", text[lead_in.end() if lead_in else 0 :])
    return re.sub(r"(?:[\s,.!?;]|\b(?:and|but|then|so|also|i|we|will)\b)+$", "", named, flags=re.I)
