"""Who has died, and whether by the vote, as the GM tells it.

A sentence is plain only in the few shapes that leave no doubt. Any other that puts a name beside a death is
kept too, as likely or as a hint, and the rest of the thread then shows whether it was meant.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, Confidence, DeathNotice, Phase
from ..numbers import CARDINAL, number
from ..tallies.listing import Directory, Text
from ..tallies.rolls import KILLED, read_rolls
from .sentences import ANYONE, WHO, marked, unmarked

_SHORT_LINE = 160  # characters: a longer one that isn't bold is probably the GM's story
_LONGEST_SENTENCE = 400
_BY_VOTE = r"(?: lynched | hanged | hung | strung[ ]up | voted[ ](?:out|off) | exiled | banished | hammered )"
_BY_EITHER = r"(?: eliminated | executed | paraly[sz]ed )"
_DIED = rf"(?: {KILLED} | {_BY_VOTE} | {_BY_EITHER} | dead | died | dies | perished )"
# Parts of the words above and below, for a quick look at text in lower case.
MAY_TELL_OF_A_DEATH = re.compile(
    r"""lynch(?<!to[ ]lynch) | kill | elimin | execut | murder | slain | shot | eaten | hunt
    | brutal | assassin | hang | hung | strung | voted[ ]o | exile | banish | hammer | paraly
    | dead(?![ ]?line) | die[ds] | perish
    | was[ ](?:an?|the)\b | n(?<![a-z]n)\d | night | ate[ ] | took | rip | grave | result | †""",
    re.X,
)
_DIES = re.compile(
    rf"""(?P<who> {ANYONE} (?: [ ] (?:,|and|&|,[ ]and) [ ] {ANYONE} ){{0,9}} ) (?P<between> [^\0]{{0,80}}? )
    (?P<helper> [ ] (?:is|was|are|were|has|have|had|lies|got|gets|['’][ ]s)
      (?:[ ](?:been|being|now|both|all|found|\w+ly))* )?
    [ (\[]+ (?:night[ ])? (?P<verb>{_DIED})\b""",
    re.I | re.X,
)
_KILLS = re.compile(
    rf"""(?: (?P<side> \b(?:(?:were)?wol(?:f|ves)|mafia|scum|pack|village\w*|town\w*|you|they|we) [ ]
                (?:(?:have|has|all)[ ])? )?
         \b(?P<verb> {KILLED} | {_BY_VOTE} | {_BY_EITHER}
           | (?(side) (?:took|ate|kills?|lynch(?:es)?|hangs?) | rip ) )
       | ^\W* (?P<label> {_DIED} | lynch | result ) [ ]: ) [ ] (?:[:@][ ])? {WHO} (?![ ]?['’])""",
    re.I | re.X,
)
_STRANGER_DIES = re.compile(
    rf"""^\W* (?P<who>[\w-]+(?:[ ][\w-]+)?) (?:[ ],[^,\0]{{1,40}},)? [ ]
    (?:was|has[ ]been) [ ] (?P<verb>{_DIED})\b""",
    re.I | re.X,
)
_NOBODY_DIES = re.compile(
    rf"""^\W* (?:\w+[ ,]+){{0,2}} (?: (?:nobody|no[- ]?one) [ ] (?:was|is|has[ ]been) [ ]
        (?:{_BY_VOTE}|eliminated)
      | (?:a[ ])? no[- ](?:lynch|elimination) [ ]
        (?:today|(?:on[ ])?day[ ]\w+|occur\w+|(?:has[ ]been|was)[ ](?:reached|achieved))
      | there[ ](?:is|was)[ ]no[ ](?:lynch|elimination) )\b
    | \b(?: end(?:s|ed) [ ] (?:with|in) | decided[ ](?:on|to) ) [ ] (?:a[ ])? no[- ]lynch""",
    re.I | re.X,
)
_QUIET_NIGHT = re.compile(r"\b(?:nobody|no[- ]?one) (?:has |was |has been )?(?:died|killed)\b", re.I)
_SOMEONE_DIES = re.compile(
    r"""(?:^\W*|[:,][ ]) (?: (?:an?|the) [ ] (?:lynch|elimination) [ ] (?:has[ ]been|was) [ ]
        (?:reached|achieved|decided)
      | (?:that[ ]?['’]?[ ]?s|that[ ]is|we[ ]have) [ ]a[ ] (?:lynch|hammer) )\b""",
    re.I | re.X,
)
_SO_MANY_SHOT = re.compile(r"\b(?:\w+-|\d |one |two )shot\b", re.I)  # a part of a role's name
_REVEALED = re.compile(rf"^\W*{ANYONE} (?:was (?:an?|the) |†)", re.I)
_WHEN = re.compile(
    rf"""\b(?: (?P<kind>day|night|d|n) [ ]? (?P<number>{CARDINAL})
      | (?:last|the|at|over)[ ]?night | nightkill\w* )\b""",
    re.I | re.X,
)
_UNREAL = re.compile(
    r"""\b(?: if | unless | would | will | should | could | might | may | can | must | be | example
    | when | until | whether | nearly | almost | not | never | nobody | no[ ]one )\b | n['’]t\b""",
    re.I | re.X,
)
_SPARED = re.compile(
    r" at\b|[^\0]{0,80}?\b(?:saved|surviv|heal|protected|rescued|escaped|recover|unharmed|yet\b)", re.I
)
# What may stand between a name and its death, and what may follow, in a sentence that says nothing else.
_ROLE = re.compile(
    r"(?:[ ](?:[,(\[{:–—-]|the\b|an?\b)(?:(?!\b(?:and|but|who|said|says|that)\b)[^\"“”])*)?", re.I
)
_PLAIN_END = re.compile(
    r"""[ ]? (?: $ | [^\w\s] | (?:(?:on|in|during|at|by|for)[ ])? (?:the[ ]|last[ ])?
    (?: day | night | overnight | today | tonight | [dn]\d | (?:were)?wol | mafia | village | town
      | vote | pack | inactiv | missing | he\b | she\b | they\b | and[ ](?:was|flipped) | as[ ] ) )""",
    re.I | re.X,
)


def read_deaths(
    lines: Sequence[Text], directory: Directory, player_named: Callable[[str], str | None]
) -> Iterator[DeathNotice]:
    for line in lines:
        if MAY_TELL_OF_A_DEATH.search(line.text.lower()):
            text, names = marked(_SO_MANY_SHOT.sub("", line.text), directory)
            for sentence in re.split(r"(?<=[.!?]) (?![.!?])", text):
                if len(sentence) < _LONGEST_SENTENCE and not sentence.endswith("?"):
                    yield from _Sentence(sentence, names, line).deaths(player_named)
    if any(re.match(rf"\W*(?:\w+ )?(?:{_DIED}|graveyard)", line.text, re.I | re.X) for line in lines):
        listed = (
            entry for roll in read_rolls(lines, directory) if roll.kind == "dead" for entry in roll.entries
        )
        yield from (DeathNotice(e.name, "other", "likely", f"Dead: {e.name}") for e in listed if e.known)


class _Sentence:
    def __init__(self, text: str, names: list[str], line: Text) -> None:
        self.text, self.names, self.line = text, names, line
        self.when = None
        if when := _WHEN.search(text):
            by_day = (when["kind"] or "n")[0] in "dD"
            self.when = Phase(
                "day" if by_day else "night", number(when["number"]) if when["number"] else None
            )

    def deaths(self, player_named: Callable[[str], str | None]) -> list[DeathNotice]:
        found = [*self._of_subjects(), *self._of_objects()]
        # In "Pike the Seer and Rudd the Priest were killed", the first name is far from its verb.
        others = {self.names[int(place)] for place in re.findall(WHO, self.text)} - {n.name for n in found}
        hints = [replace(found[0], name=name, confidence="hint") for name in sorted(others)] if found else []
        return [*found, *hints] or list(self._of_others(player_named))

    def _of_subjects(self) -> Iterator[DeathNotice]:
        for said in _DIES.finditer(self.text):
            verb, after = said["verb"].lower(), self.text[said.end() :]
            kills_another = not said["helper"] and re.match(f" {ANYONE}", after)
            figurative = (
                verb == "dead" and not _PLAIN_END.match(after) and not after.startswith((" in ", " on "))
            )
            if kills_another or figurative or not self._is_meant(said):
                continue
            # Without "was", it takes punctuation to tell "Pike, Seer, hunted" from "Pike hunted".
            told = said["helper"] or verb in ("died", "dies", "perished") or len(self.names) == 1
            passive = said["helper"] or verb.startswith(("di", "per")) or said["between"] or self.when
            first = not re.search(r"\b(?:of|on|for|to|with|by|from) $", self.text[: said.start()])
            plain = told and (passive or verb == "lynched") and first and _ROLE.fullmatch(said["between"])
            for place in re.findall(WHO, said["who"]) if told else ():
                yield self._notice(self.names[int(place)], verb, bool(plain), after)

    def _of_objects(self) -> Iterator[DeathNotice]:
        for said in _KILLS.finditer(self.text):
            if self._is_meant(said):
                verb, starts = said["verb"] or said["label"], not re.search(r"\w", self.text[: said.start()])
                name = self.names[int(said[said.re.groups])]
                yield self._notice(name, verb.lower(), bool(said["side"] or starts), self.text[said.end() :])

    def _of_others(self, player_named: Callable[[str], str | None]) -> Iterator[DeathNotice]:
        text, here = self.text, re.findall(WHO, self.text)
        if said := _NOBODY_DIES.search(text):
            if not _UNREAL.search(text.replace(said[0], "")) and not re.search(r"\b(?:yet|so far)\b", text):
                yield self._notice(NO_LYNCH, "lynched", True, "")
        elif (said := _QUIET_NIGHT.search(text)) and self.when and self.when.kind == "night":
            if not _UNREAL.search(text.replace(said[0], "")):
                yield self._notice(NO_LYNCH, "died", True, "")
        elif said := _SOMEONE_DIES.search(text):
            if not _UNREAL.search(text[: said.start()]):
                yield self._notice(SOMEONE, "lynched", True, "")
        elif (said := _STRANGER_DIES.match(text)) and self._is_meant(said):
            if name := player_named(said["who"]):
                yield self._notice(name, said["verb"].lower(), False, "")
        elif len(here) == 1 and len(self.line.text) < _SHORT_LINE and not _UNREAL.search(text):
            tagged = (
                self.when and self.when.number is not None and not re.search("repla|v/?la|prod", text, re.I)
            )
            if tagged or _REVEALED.match(text):
                yield DeathNotice(self.names[int(here[0])], "either", "hint", self._shown(), self.when)

    def _is_meant(self, said: re.Match[str]) -> bool:
        """Not so in "If Pike is lynched" or "Pike was hunted, but the Doctor saved him"."""
        return not _UNREAL.search(self.text, 0, said.end()) and not _SPARED.match(self.text, said.end())

    def _notice(self, name: str, verb: str, plain: bool, after: str) -> DeathNotice:
        cause: Literal["vote", "other", "either"] = "other"
        if not (
            self.when and self.when.kind == "night" and self.when.number is not None and verb != "lynched"
        ):
            by_vote = (
                re.fullmatch(rf"{_BY_VOTE} | lynch(?:es)? | hangs?", verb, re.X)
                or "(lynched)" in after.lower()
            )
            cause = (
                "vote"
                if by_vote
                else "either"
                if re.fullmatch(rf"{_BY_EITHER}|result", verb, re.X)
                else "other"
            )
        spoken = re.search(r"[\"“”]", self.line.text) and not self.line.bold and not self.when
        short = len(self.line.text) < _SHORT_LINE or self.when or cause == "vote"
        stands_out = self.line.bold or (short and _PLAIN_END.match(after))
        confidence: Confidence = "sure" if plain and stands_out and not spoken else "likely"
        when = None if cause == "vote" and self.when and self.when.kind == "night" else self.when
        return DeathNotice(name, cause, confidence, self._shown(), when)

    def _shown(self) -> str:
        return unmarked(self.text, self.names)[:_SHORT_LINE]
