"""Who replaces whom, as the GM tells it."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...data.statements import Confidence, SubNotice
from ..markup.styled_lines import LETTER
from ..tallies.listing import Directory, PlainLine
from .sentences import ANYONE, PRONOUN, WHO, marked, unmarked

MAY_TELL_OF_A_SUB = re.compile(r"rep[l. a]|sub|in for| out[,;.]|over f|place|seat|slot|t(?:ak|ook)\w* over")
# A newcomer who has yet to post is known only as a word or two at the edge of the sentence.
_FIRST = rf"""(?P<first> {ANYONE}
    | (?:^|(?<=[.!:][ ])) (?!(?:who|he|she|they|it|i|we|that)\b) [\w-]+ (?:[ ][\w-]+)?? )"""
_SECOND = rf"""[ ]@?[ ]? (?P<second> {ANYONE}
    | [\w-]+ (?:[ ][\w-]+)?? (?= [ ]?[.,!] | $ | [ ](?:effective|as[ ]of|(?:is[ ])?in\W*$) ) )"""
_CAPITALISED = r"(?-i: [A-Z][\w-]* (?:[ ][A-Z][\w-]*)? )"
_HELPERS = r"[ ,(*]* (?:who[ ])? (?: (?:is|has|was|been|being|will|be|now|kindly|just|agreed[ ]to)[ ] ){0,4}"
_NEWCOMER_FIRST = re.compile(
    rf"""{_FIRST} {_HELPERS} (?: (?: repl?ac(?:es|ed|ing|e) (?:[ ]in)? (?:[ ]for)? | rep\.? | substitutes
        | (?:(?:sub|com|step|fill|stand|play)\w*[ ])? in[ ](?:for|place[ ]of) | sub\w*[ ]for
        | t(?:ak|ook)\w* [ ] (?: over (?:[ ](?:for|from))? | the[ ](?:place|seat|slot)[ ]of )
        | joins [ ] (?:\w+[ ]){{0,2}} in[ ]place[ ]of ) (?![ ](?:by|with)\b)
      | t(?:ak|ook)\w* (?=[ ]{ANYONE}[ ]['’][ ]s[ ](?:place|seat|slot)) ) {_SECOND}""",
    re.I | re.X,
)
_LEAVER_FIRST = re.compile(
    rf"""{_FIRST} {_HELPERS} (?:force[- ]?)? (?: (?:replaced|subbed|substituted) (?:[ ]out)? [ ] (?:by|with)
      | (?:replaced|subbed|subs|substituted) [ ]out[ ] for
      | out [ ]?[,;.] (?=[ ](?:{ANYONE}|{_CAPITALISED})[ ](?:is[ ])?in\b) ) {_SECOND}""",
    re.I | re.X,
)
_COMMANDED = re.compile(
    rf"\bsub(?:bing)? [ ]@?[ ]? (?:in[ ])? (?P<first>{ANYONE}) [ ] (?:in[ ])? for {_SECOND}", re.I | re.X
)
_ARROW = re.compile(
    rf"\b(?:replacement|sub(?:stitution)?)s? [ ]:[ ] (?P<first>{ANYONE}) [ ] (?:-+>|→|=>) {_SECOND}",
    re.I | re.X,
)
_TWO_AT_ONCE = re.compile(
    rf"{WHO} (?:and|&) {WHO} (?:\w+ ){{0,2}}replac(?:e|ed|ing) {WHO} (?:and|&) {WHO}", re.I
)
# The words that may stand beside the two names and leave the line a set form.
_FILLER = re.compile(
    r"\b(?:effective|immediately|as of|now|this post|is|in|welcome|please|replacement|sub\w*"
    r"|s|place|seat|slot)\b",
    re.I,
)


def read_subs(
    lines: Sequence[PlainLine], directory: Directory, player_named: Callable[[str], str | None]
) -> Iterator[SubNotice]:
    for line in lines:
        if not MAY_TELL_OF_A_SUB.search(line.text.lower()):
            continue
        text, names = marked(line.text, directory)
        if both := _TWO_AT_ONCE.search(text):
            first, second, *leavers = (names[int(place)] for place in both.groups())
            for pair in zip(leavers, (first, second), strict=True):
                yield SubNotice(*pair, confidence="likely", text=unmarked(both[0], names))
            continue
        for pattern in _COMMANDED, _NEWCOMER_FIRST, _LEAVER_FIRST, _ARROW:
            for said in pattern.finditer(text) if names else ():
                before, after = text[: said.start()], text[said.end() :]
                sentence = re.split(r"[.!]", before)[-1] + said[0] + re.split(r"[.!]", after)[0]
                people = [said["first"], said["second"]][:: 1 if pattern in (_LEAVER_FIRST, _ARROW) else -1]
                out, newcomer = (_known(person, names) for person in people)
                if (out or newcomer) and not any(map(PRONOUN.fullmatch, people)):
                    # A GM shortens the name of a player who leaves, but spells out a new one.
                    out = out or player_named(people[0]) or people[0]
                    phrase = people[1].islower() and " " in people[1]
                    if newcomer or (LETTER.search(people[1]) and not phrase):
                        confidence = _confidence(sentence.replace(said[0], ""), before + after)
                        shown = unmarked(sentence, names)
                        yield SubNotice(out, newcomer or people[1], confidence=confidence, text=shown)


def _confidence(rest_of_sentence: str, rest_of_line: str) -> Confidence:
    if "?" in rest_of_line or LETTER.search(_FILLER.sub("", rest_of_sentence)):
        return "hint"
    return "likely" if LETTER.search(_FILLER.sub("", rest_of_line)) else "sure"


def _known(person: str, names: list[str]) -> str | None:
    place = re.fullmatch(WHO, person)
    return names[int(place[1])] if place else None
