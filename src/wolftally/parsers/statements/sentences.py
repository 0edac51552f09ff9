"""A line with its players' names marked, so that a pattern can ask for a name."""

import re

from ..tallies.listing import Directory
from ..word_model import NAME

# Each known name is replaced by its place in a list, between two marks that no post holds.
WHO = "\0(\\d+)\0"
ANYONE = "\0\\d+\0"
LONGEST_SHOWN = 160  # characters of a line that a question quotes
PRONOUN = re.compile(r"s?he|they|him|her|them|i|we|you|it|me|us|(?:some|any|every|no)[ ]?(?:one|body)", re.I)
_LONGEST_SCORED = 4000  # characters
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<![ap]\.m\.) (?![.!?])")
_COURTESY = re.compile(
    r"""\W* (?: (?:sorry|apologies)
        (?: ,?[ ](?:all|everyone|folks) | [ ](?:for|about)[ ](?:that|the(?:[ ]\w+){1,2}) )?
      | thanks? (?:[ ]you)? (?:,?[ ](?:\w+|for[ ]playing))? | good[ ]luck (?:,?[ ](?:all|everyone))?
      | (?:please[ ]|you[ ](?:can|may)[ ](?:now[ ])?)? (?: vote[ ]again | re-?vote | carry[ ]on | continue )
      | (?:the[ ])? deadline [ ] (?:is[ ]|stays[ ]|remains[ ])? (?: unchanged | the[ ]same )
      | (?:the[ ])? (?:day|game|voting) [ ] (?: continues | goes[ ]on | will[ ]continue )
      | (?:please[ ])? (?: welcome (?:[ ]\S+)? | make[ ]\S+[ ](?:feel[ ])?welcome ) | have[ ]fun ) [\s.!]*""",
    re.I | re.X,
)
_NAMES = rf"{ANYONE}(?:[ ]?(?:,|&|,?[ ]and)?[ ]{ANYONE})*"
BACK_FROM = r"(?:back[ ]from|no[ ]longer(?:[ ]on)?|off(?:[ ]of)?)"  # stands before "V/LA"
_ON_ATTENDANCE = re.compile(
    rf"""\W* (?: (?: prodding | (?:i[ ](?:have[ ])?)?prodded | prods?[ ]sent[ ]to ) [ ] {_NAMES}
      | {_NAMES} [ ] (?: (?:has|have)[ ]been[ ]prodded | (?:has[ ])?picked[ ]up[ ]\w+[ ]prod )
      | {_NAMES} [ ] (?:is|are) [ ] {BACK_FROM} [ ] v[ ]?/?[ ]?la
      | {_NAMES} [ ] (?: is | are | will[ ]be ) [ ] (?:on[ ])? v[ ]?/?[ ]?la
        (?: [ ] (?:until|till?|through|from|for) (?:[ ][\w/.-]+){{1,4}} )? ) [\s.!]*""",
    re.I | re.X,
)


def marked(line: str, directory: Directory) -> tuple[str, list[str]]:
    """Return the line with each name replaced by a mark and its words spaced out, and those names."""
    pieces, names = list[str](), list[str]()
    for part in directory.split(re.sub(r"\((?=rep|sub)", " ", line.replace("\0", ""), flags=re.I)):
        # In "Old Tom (Pike)", the brackets hold the account of the player who plays Old Tom.
        behind = part.kind == "aside" and not (pieces and pieces[-1].startswith("\0"))
        name = directory.whole(part.text[1:-1]) if behind else part.kind == "name" and part.text
        if name:
            pieces.append(f"\0{len(names)}\0")
            names.append(name)
        else:
            pieces.append(part.text)
    return " ".join(pieces).replace(" .", "."), names


def nameless(text: str, directory: Directory) -> str:
    """Return the text as a word model scores it: cut short, with one word in place of every name."""
    return re.sub(ANYONE, NAME, marked(text[:_LONGEST_SCORED], directory)[0])


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN].rstrip()}…"


def unmarked(text: str, names: list[str]) -> str:
    plain = re.sub(WHO, lambda place: names[int(place[1])], text)
    return re.sub(r" (?=[,!:;])| (?=['’] s\b)|(?<=['’]) (?=s\b)", "", plain).strip()


def sentences_of(line: str) -> list[str]:
    return _SENTENCE_END.split(line)


def is_courtesy(sentence: str) -> bool:
    """Whether this is one of the stock sentences that may follow a set form and leave its meaning alone."""
    return bool(_COURTESY.fullmatch(sentence))


def is_on_attendance(sentence: str, directory: Directory) -> bool:
    """Whether the sentence only says that players have been prodded, or are away or back."""
    return bool(_ON_ATTENDANCE.fullmatch(marked(sentence, directory)[0]))
