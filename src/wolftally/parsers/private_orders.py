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
_TARGET_FIRST = re.compile(
    r"(?P<name>.+?) (?:is|will be|gets|should be) (?:(?:my|our|the|tonight['’]s) )*$", re.I
)
_POST = re.compile(r"(?:\bpost |#) ?#?(\d{1,9})\b", re.I)
_QUOTATION = re.compile(r"[\"“]([^\"“”]{1,500})[\"”]")
_LONGEST_TARGET = 200  # characters


class OrderRequest(Struct, frozen=True, kw_only=True):
    """What part of a message asks for, before it is checked against the rules."""

    words: str  # the request as typed
    uses: tuple[str, ...]  # the abilities that the words may mean; none for a bare name or a pass
    target: str = ""
    verb: str = ""  # the word for the ability, as typed
    denied: bool = False  # "no kill tonight", "don't eat Pike"
    hedged: bool = False  # a condition, a question, or talk of another night
    post: int | None = None  # the number of a post that the sentence mentions
    quoted: str | None = None  # words that the sentence has in quotation marks


def read_order_requests(
    text: str, abilities: Mapping[str, Ability], spellings: Mapping[str, str]
) -> list[OrderRequest]:
    """Return the requests in a message for any of these abilities.

    `spellings` maps further phrases to the abilities that they mean. A message of one line with no word for
    an ability is returned as a request too, since it may be a bare name.
    """
    phrases: dict[str, list[str]] = {}
    for use, ability in abilities.items():
        for phrase in (use, *ability.words, *(typed for typed, meant in spellings.items() if meant == use)):
            phrases.setdefault(_phrase_pattern(phrase), []).append(use)
    longest_first = sorted(phrases, key=len, reverse=True)
    # Each phrase has a group of its own, whose number leads to the phrase's abilities in `meanings`.
    groups = "|".join(f"({each})" for each in longest_first) or "(?!)"
    verbs = re.compile(rf"(?<![\w'’-])(?:{groups})(?![\w-])", re.I)
    meanings = [tuple(dict.fromkeys(phrases[each])) for each in longest_first]
    own_words = _own_words(text)
    requests = [
        request
        for sentence in _SENTENCE.findall(own_words)
        for request in _requests_in(sentence.strip(), verbs, meanings)
    ]
    lines = [line.strip() for line in own_words.splitlines() if line.strip()]
    if not requests and len(lines) == 1:
        hedged = bool(_CONDITION.search(lines[0]) or _DENIAL.search(lines[0]))
        return [
            OrderRequest(words=lines[0][:_LONGEST_TARGET], uses=(), target=_target(lines[0]), hedged=hedged)
        ]
    return requests


def _own_words(text: str) -> str:
    """Return the text without what is quoted or struck out, such as the role message being replied to."""
    kept, depth = [], 0
    for place, part in enumerate(_QUOTE_TAG.split(visible(text))):
        if place % 2:  # a tag, of which the split keeps only the slash that an end tag has
            depth = max(0, depth + (-1 if part else 1))
        elif not depth:
            kept.append(part)
    lines = _MARKUP.sub("", " ".join(kept)).splitlines()
    return re.sub(r":\n+", ": ", "\n".join(" ".join(line.split()) for line in lines))


def _phrase_pattern(phrase: str) -> str:
    """Return a pattern for the phrase.

    The first word may be inflected, and the spaces may be hyphens or be left out.
    """
    first, *rest = re.findall(r"\w+", unaccented(phrase).lower()) or ["(?!)"]
    stem = f"{first[:-1]}(?:e|es|ed|ing)" if first.endswith("e") else f"{first}(?:s|{first[-1]}?(?:ed|ing))?"
    return "[ -]?".join((stem, *rest)).replace("u", "[uü]")


def _requests_in(
    sentence: str, verbs: re.Pattern[str], meanings: list[tuple[str, ...]]
) -> Iterator[OrderRequest]:
    """Yield a request for each clause of the sentence that has a word for an ability, or else for a pass."""
    quotation = _QUOTATION.search(sentence)
    found = list(verbs.finditer(sentence))
    if quotation:
        found = [verb for verb in found if not quotation.start() < verb.start() < quotation.end()]
    if not found and _PASS.search(sentence):
        yield OrderRequest(
            words=sentence[:_LONGEST_TARGET], uses=(), denied=True, hedged=bool(_CONDITION.search(sentence))
        )
    # Only a new clause starts a new order: "eat Hunter" and "use my scan to check Pike" are one order each.
    starts = [
        verb
        for place, verb in enumerate(found)
        if not place or _CLAUSE_END.search(sentence, found[place - 1].end(), verb.start())
    ]
    hedged, post = bool(_CONDITION.search(_QUOTATION.sub("", sentence))), _POST.search(sentence)
    for place, verb in enumerate(starts):
        previous_end = starts[place - 1].end() if place else 0
        end = starts[place + 1].start() if place + 1 < len(starts) else len(sentence)
        before = _CLAUSE_END.split(sentence[previous_end : verb.start()])[-1]
        # A later verb with no words after it for a target is itself the target, as in "eat Hunter".
        later_verbs = [
            later
            for later in found
            if verb.start() < later.start() < end and _target(sentence[later.end() : end])
        ]
        uses, last_verb = _shared_meaning(verb, later_verbs, meanings)
        target = _target(sentence[last_verb.end() : end]) or _target_before_verb(before)
        nobody = bool(_NOBODY.match(target))
        yield OrderRequest(
            words=f"{before}{sentence[verb.start() : end]}".strip(" ,")[:_LONGEST_TARGET],
            uses=uses,
            target="" if nobody else target,
            verb=last_verb[0],
            denied=nobody or bool(_DENIAL.search(before)),
            hedged=hedged,
            post=int(post[1]) if post else None,
            quoted=quotation[1] if quotation else None,
        )


def _shared_meaning(
    first: re.Match[str], later_verbs: list[re.Match[str]], meanings: list[tuple[str, ...]]
) -> tuple[tuple[str, ...], re.Match[str]]:
    """Return the first verb's abilities as the later verbs narrow them, and the last verb that agrees."""
    uses, last_verb = meanings[(first.lastindex or 1) - 1], first
    for verb in later_verbs:
        if shared := tuple(use for use in uses if use in meanings[(verb.lastindex or 1) - 1]):
            uses, last_verb = shared, verb
    return uses, last_verb


def _target_before_verb(before: str) -> str:
    """Return the target in "Pike is my kill", given the words before the verb. It may be empty."""
    subject = _TARGET_FIRST.match(before.lstrip()[-_LONGEST_TARGET:])
    return _target(subject["name"]) if subject else ""


def _target(text: str) -> str:
    """Return the words for a target, without filler around them such as "on", "tonight" or "please"."""
    lead_in = _LEAD_IN.match(text := text[:_LONGEST_TARGET])
    named = _TAIL.sub("", text[lead_in.end() if lead_in else 0 :])
    return re.sub(r"(?:[\s,.!?;]|\b(?:and|but|then|so|also|i|we|will)\b)+$", "", named, flags=re.I)
