"""Who has died, and whether by the vote, as the GM tells it.

A line is a set form if it tells of deaths in one of a few shapes, and has nothing else but the roles of the
dead. The same shapes in a longer line are likely. Any other line that puts a name beside a word of death is a
hint, and the rest of the thread shows whether it was meant.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, Confidence, DeathNotice, Manner, PhaseNotice
from ..negation import NEGATION
from ..numbers import CARDINAL, number
from ..tallies.listing import Directory, PlainLine
from ..tallies.rolls import KILLED, read_rolls
from .sentences import ANYONE, LONGEST_SHOWN, WHO, is_courtesy, marked, sentences_of, unmarked

_SHORT_LINE = 160  # characters: a longer one that isn't bold is probably the GM's story
_LONGEST_SENTENCE = 400
_BY_VOTE = r"(?: lynched | hanged | hung | strung[ ]up | voted[ ](?:out|off) | exiled | banished | hammered )"
_BY_EITHER = r"(?: eliminated | executed | paraly[sz]ed )"
_DIED = rf"(?: {KILLED} | {_BY_VOTE} | {_BY_EITHER} | dead | died | dies | perished | removed )"
# The starts of the words above and below, and of others that may tell of a death.
_WORD_OF_DEATH = r"""lynch(?<!to[ ]lynch) | kill | elimin | execut | murder | slain | shot | eat | hunt
    | brutal | assassin | hang | hung\b | strung | voted[ ]o | exile | banish | hammer | paraly
    | dead(?![ ]?line) | die[ds]?\b | perish | was[ ](?:an?|the)\b | n(?:ight[ ]?)?\d | ate\b | took | rip\b
    | grave | body | corpse | gallows | noose | rope | victim | remov | out[ ]of | death | tak(?:es|ing)
    | drag | drop | quit | bann?ed | leav | left[ ](?:the|us) | disqualif | eject | kick | boot | withdr
    | gone | no[ ]longer | bullet | shoot | stab | poison | flip | fell\b | smit | modk
    | (?:day|night)[- ]?k"""
# A quick look at text in lower case. It also lets through a result, a quiet night and a revival.
MAY_TELL_OF_A_DEATH = re.compile(rf"{_WORD_OF_DEATH} | † | result | night | surviv | alive | reviv", re.X)
_HINTS_AT_A_DEATH = re.compile(rf"\b(?:{_WORD_OF_DEATH}) | † | \bnight[ ]{CARDINAL}", re.X)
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
       | ^\W* (?P<own> i (?:[ ]am|[ ]?['’][ ]?m|[ ]have) [ ] mod-?kill(?:ing|ed) )
       | ^\W* (?P<label> {_DIED} | lynch | result | mod-?kill )
         (?: [ ](?:by|in|at|overnight) (?:[ ]\w+){{0,2}} )? [ ]: ) [ ] (?:[:@][ ])? {WHO} (?![ ]?['’])""",
    re.I | re.X,
)
_STRANGER_DIES = re.compile(
    rf"""^\W* (?P<who>[\w-]+(?:[ ][\w-]+)?) (?:[ ],[^,\0]{{1,40}},)? [ ]
    (?:was|has[ ]been) [ ] (?P<verb>{_DIED})\b""",
    re.I | re.X,
)
_NOBODY_DIES = re.compile(
    rf"""(?: ^\W* (?:\w+[ ,:]+){{0,2}} | ,[ ]so[ ] ) (?: (?:nobody|no[- ]?one) [ ] (?:was|is|has[ ]been) [ ]
        (?: {_BY_VOTE} | eliminated | executed | (?<=is[ ])paraly[sz]ed )  # "was" may be about the night
      | (?:a[ ])? no[- ](?:lynch|elimination) [ ]
        (?:today|(?:on[ ])?day[ ]\w+|occur\w+|(?:has[ ]been|was)[ ](?:reached|achieved))
      | there[ ](?:is|was)[ ]no[ ](?:lynch|elimination)
      | lynch [ ] (?:is|was|has[ ]been) [ ] (?:cancell?ed|called[ ]off|prevented|stopped) )\b
    | \b(?: end(?:s|ed) [ ] (?:with|in) | decided[ ](?:on|to) ) [ ] (?:a[ ])? no[- ]lynch""",
    re.I | re.X,
)
_QUIET_NIGHT = re.compile(
    r"""\b(?: (?:nobody|no[- ]?one) [ ] (?:has[ ]|was[ ]|has[ ]been[ ])? (?:died|killed|paraly[sz]ed)
      | there [ ] (?:was|were|has[ ]been|have[ ]been) [ ]no[ ] (?:night[ ]?)? (?:kills?|deaths?)
      | (?:everyone|everybody|you[ ]all) [ ] (?: (?:has[ ]|have[ ])? survived
        | (?:is|are) [ ] (?:still[ ])? alive ) )\b
    | ^\W* no[ ] (?:night[ ]?)? (?:kills?|deaths?)\b""",
    re.I | re.X,
)
_TAKEN_ALONG = re.compile(
    rf"""\b(?: took | takes | taking | drag\w+ ) [ ]{WHO}[ ] (?: along | down | with[ ](?:him|her|them) )\b
    | \b(?: brutali[sz]e[sd] | also[ ]dead[ ]: ) [ ]{WHO}
    | {WHO} [ ] (?:is|was|has[ ]been) [ ]brutali[sz]ed""",
    re.I | re.X,
)
_SOMEONE_DIES = re.compile(
    r"""(?:^\W*|[:,][ ]) (?: (?:an?|the) [ ] (?:lynch|elimination) [ ] (?:has[ ]been|was) [ ]
        (?:reached|achieved|decided)
      | (?:that[ ]?['’]?[ ]?s|that[ ]is|we[ ]have) [ ]a[ ] (?:lynch|hammer) )\b""",
    re.I | re.X,
)
_SO_MANY_SHOT = re.compile(r"\b(?:\w+-|\d |one |two )shot\b", re.I)  # a part of a role's name
_WHEN = re.compile(
    rf"""\b(?: (?P<kind>day|night|d|n) [ ]? (?P<number>{CARDINAL})
      | (?:last|the|at|over)[ ]?night | nightkill\w* )\b""",
    re.I | re.X,
)
# What may stand between a name and its death, and what may follow, in a sentence that says nothing else.
_ROLE = re.compile(
    r"(?:[ ](?:[,(\[{:–—-]|the\b|an?\b)(?:(?!\b(?:and|but|who|said|says|that)\b)[^\"“”])*)?", re.I
)
_PLAIN_END = re.compile(
    r"""[ ]? (?: $ | [^\w\s] | (?:(?:on|in|during|at|by|for)[ ])? (?:the[ ]|last[ ])?
    (?: day | night | overnight | today | tonight | [dn]\d | (?:were)?wol | mafia | village | town
      | from[ ]the[ ]game
      | (?:this[ ])? (?:morning|evening) | dawn
      | vote | pack | inactiv | missing | he\b | she\b | they\b | and[ ](?:was|flipped) | as[ ] ) )""",
    re.I | re.X,
)
_WHY_OR_BY_WHOM = re.compile(rf"mod-?kill\w* for |\w+ by {ANYONE}\W*$", re.I)
_CONDITION = re.compile(r"\b(?:if|unless|whether|example|dream\w*|imagine|suppose)\b", re.I)
_DENIAL = re.compile(
    rf"""\b(?: would | will(?![ ]of) | should | could | might | may | can | must | be | when | until | nearly
    | almost | {NEGATION} | nobody | no[ ]one )\b""",
    re.I | re.X,
)
_CLAUSE_END = re.compile(r"[,;:]|\b(?:and|so|but)\b", re.I)
_SPARED = re.compile(
    r"""[ ]at\b(?![ ](?:night|dawn|dusk|the|mid|noon|\d))
    | [^\0]{0,60}? (?: \b(?:but|yet|however|only[ ]to)\b [^\0]{0,60}? | \band[ ](?:was[ ])? )
      \b(?: saved | surviv | healed | protected | rescued | escaped | recover | unharmed | lives )""",
    re.I | re.X,
)
# What may lead up to a death in a set form. Only a time of day may, as "As it stands," undoes the rest.
_LEAD_IN = re.compile(
    r"""\W* (?: (?: and | so | thus | also | then | finally | sadly | correction | sorry
      | (?:in|at|on|during|by|after|when|as) [ ] (?:the[ ])?
        (?:morning|night|dawn|dusk|sun|daybreak|nightfall|midnight) [^,]{0,30} , ) \W* )*""",
    re.I | re.X,
)
_MORE_NAMES = re.compile(rf"(?: (?:,|and|&|, and) {ANYONE})*")
_LIVES = re.compile(rf"{WHO} (?:is|has been|was) (?:still |now )?(?:alive|revived|not dead|back in)\b", re.I)
_OF_THE_VOTE = re.compile(r"(?<!to )(?<!no )\b(?:lynch|gallows|noose|rope\b|hang(?:s|ing)?\b)", re.I)
_OF_A_DEATH = re.compile(
    r"\b(?:body|corpse|victim|death|\w*kill(?:s|ing)?|brutal\w+|murder\w*|rip|out of the game)\b", re.I
)
_TALLY_ROW = re.compile(r"\(\d+\)|\[\d+\]|: \0.*\0")
# A sentence that may stand beside a death in a set form: the role, as "Villager." or "They were a wolf."
_ROLE_TOLD = re.compile(
    rf"""\W* (?: (?i: (?:he|she|they|{ANYONE}) [ ] (?:was|were|flips|flipped)
        | (?:his|her|their) [ ]role[ ]was )
        (?:[ ][\w-]+){{1,5}} | [\w-]+ (?:[ ][A-Z][\w-]*){{0,3}} ) \W*""",
    re.X,
)
_MANNERS: dict[Manner, str] = {"result": "result", "removal": "mod-?kill|removed", "autolynch": "auto"}
_MOST_NAMES = 3  # in a sentence that is a hint; one with more is a list
_PRONOUN = re.compile(r"^\W*(?:he|she|they)(?= (?:was|is|were|has) )", re.I)


def read_deaths(
    lines: Sequence[PlainLine], directory: Directory, player_named: Callable[[str], str | None]
) -> Iterator[DeathNotice]:
    last: str | None = None  # whom the sentence before told of as dead
    for line in lines:
        if not MAY_TELL_OF_A_DEATH.search(line.text.lower()):
            last = None
            continue
        text, names = marked(_SO_MANY_SHOT.sub("", line.text), directory)
        found, says_more = list[DeathNotice](), False
        for sentence in sentences_of(text):
            if last:
                sentence = _PRONOUN.sub(f"\0{len(names)}\0", sentence)
            own = _Sentence(sentence[:_LONGEST_SENTENCE], [*names, last or ""], line).deaths(player_named)
            is_plain = any(notice.confidence == "sure" for notice in own)
            if is_plain and line.bold and line is lines[0] and text.startswith(sentence):
                own = [replace(notice, is_headline=True) for notice in own]
            says_more = says_more or not (is_plain or _ROLE_TOLD.fullmatch(sentence) or is_courtesy(sentence))
            last = own[0].name if len(own) == 1 and own[0].confidence != "hint" else None
            found += own
        # The names are marked by now, so a player called Huntress is no word of a death.
        if not _HINTS_AT_A_DEATH.search(text.lower()):
            found = [notice for notice in found if notice.confidence != "hint"]
        yield from (_at_most_likely(notice) if says_more else notice for notice in found)


def read_listed_dead(
    lines: Sequence[PlainLine], directory: Directory, *, in_set_up: bool
) -> Iterator[DeathNotice]:
    """Yield those in a list of the dead. GMs edit their first posts, so a list there is only likely."""
    if any(re.match(rf"\W*(?:\w+ )?(?:{_DIED}|graveyard)", line.text, re.I | re.X) for line in lines):
        confidence: Confidence = "likely" if in_set_up else "sure"
        for roll in read_rolls(lines, directory):
            names = (entry.name for entry in roll.entries if entry.known and roll.kind == "dead")
            yield from (
                DeathNotice(name, "other", confidence=confidence, text=f"Dead: {name}") for name in names
            )


def _at_most_likely(notice: DeathNotice) -> DeathNotice:
    names_a_death = notice.name not in (SOMEONE, NO_LYNCH) and notice.cause != "none"
    return replace(notice, confidence="likely") if notice.confidence == "sure" and names_a_death else notice


class _Sentence:
    """One sentence of a GM's line, with its names marked."""

    def __init__(self, text: str, names: list[str], line: PlainLine) -> None:
        self.text, self.names, self.line = text, names, line
        self.here = list(dict.fromkeys(names[int(place)] for place in re.findall(WHO, text)))
        self.when = None
        if when := _WHEN.search(text):
            by_day = (when["kind"] or "n")[0] in "dD"
            self.when = PhaseNotice(
                "day" if by_day else "night", number(when["number"]) if when["number"] else None
            )

    def deaths(self, player_named: Callable[[str], str | None]) -> list[DeathNotice]:
        if _CONDITION.search(self.text) or self.text.endswith("?"):
            return self._hints()
        found = self._with_those_taken_along([*self._of_subjects(), *self._of_objects()])
        for said in _LIVES.finditer(self.text):
            confidence: Confidence = "sure" if _PLAIN_END.match(self.text, said.end()) else "likely"
            found.append(
                DeathNotice(self.names[int(said[1])], "none", confidence=confidence, text=self._shown())
            )
        # In "Pike the Seer and Rudd the Priest were killed", the first name is far from its verb.
        others = (name for name in self.here if all(notice.name != name for notice in found))
        hints = [replace(found[0], name=name, confidence="hint") for name in others] if found else []
        return [*found, *hints] or list(self._of_others(player_named)) or self._hints()

    def _with_those_taken_along(self, found: list[DeathNotice]) -> list[DeathNotice]:
        for said in filter(self._is_meant, _TAKEN_ALONG.finditer(self.text)):
            name = self.names[int(said[said.lastindex or 0])]
            plain = next((notice for notice in found if notice.name == name), None)
            is_all_it_says = re.fullmatch(rf"\W*(?:{ANYONE} )?\W*", self.text.replace(said[0], ""))
            confidence: Confidence = "sure" if is_all_it_says else "likely"
            taken = plain or DeathNotice(name, "other", confidence=confidence, text=self._shown())
            found = [*(notice for notice in found if notice is not plain), replace(taken, manner="along")]
        return found

    def _of_subjects(self) -> Iterator[DeathNotice]:
        """Yield the deaths in which the name comes first: "Pike was killed"."""
        for said in _DIES.finditer(self.text):
            verb, after, before = said["verb"].lower(), self.text[said.end() :], self.text[: said.start()]
            dies = verb.startswith(("di", "per"))
            kills_another = not (said["helper"] or dies) and re.match(
                rf" (?:{ANYONE}|me|us|him|her|the)\b", f"{after} "
            )
            figurative = verb in ("dead", "removed") and not re.match(r" (?:in|on|from the game)\b", after)
            if kills_another or (figurative and not _PLAIN_END.match(after)) or not self._is_meant(said):
                continue
            # Without "was", it takes punctuation to tell "Pike, Seer, hunted" from "Pike hunted".
            told = said["helper"] or dies or len(self.names) <= 2
            is_under_way = "being" in (said["helper"] or "")
            passive = said["helper"] or dies or said["between"] or self.when or verb == "lynched"
            first = not re.search(r"\b(?:of|on|for|to|with|by|from) $", before)
            first = first and (
                bool(_DIES.search(before)) or bool(_LEAD_IN.fullmatch(before)) or before.endswith("( ")
            )
            plain = (
                told and passive and (first or self._is_a_part(before)) and _ROLE.fullmatch(said["between"])
            )
            # In "After a close race with Rudd, Pike is lynched", the comma joins no list.
            is_plural = re.search(r"are|were|have", said["helper"] or "", re.I)
            last = None if plain or is_plural else re.search(rf", {ANYONE}$", said["who"])
            for place in re.findall(WHO, last[0] if last else said["who"]) if told else ():
                yield self._notice(self.names[int(place)], verb, bool(plain) and not is_under_way, after)

    def _is_a_part(self, before: str) -> bool:
        """Whether the words before the name are a character's name, as in "Old Tom (Pike) is dead"."""
        return before.istitle() and len(before.split()) <= 4 and "(" in self.line.text

    def _of_objects(self) -> Iterator[DeathNotice]:
        """Yield the deaths in which the name follows the verb: "The wolves took Pike"."""
        for said in _KILLS.finditer(self.text):
            if self._is_meant(said):
                verb, starts = (
                    said["verb"] or said["label"] or "modkilled",
                    not re.search(r"\w", self.text[: said.start()]),
                )
                more = _MORE_NAMES.match(self.text, said.end())
                assert more
                for place in said[said.re.groups], *re.findall(WHO, more[0]):
                    name, after = self.names[int(place)], self.text[more.end() :]
                    yield self._notice(name, verb.lower(), bool(said["side"] or starts), after)

    def _of_others(self, player_named: Callable[[str], str | None]) -> Iterator[DeathNotice]:
        """Yield the news that nobody died, or that someone did who is unnamed, misspelt or loosely named."""
        text, by_day = self.text, self.when and self.when.kind == "day"
        if (not by_day and (said := _QUIET_NIGHT.search(text))) or (said := _NOBODY_DIES.search(text)):
            if not _DENIAL.search(text.replace(said[0], "")) and not re.search(r"\b(?:yet|so far)\b", text):
                yield self._notice(NO_LYNCH, "died" if said.re is _QUIET_NIGHT else "lynched", True, "")
        elif said := _SOMEONE_DIES.search(text):
            if not _DENIAL.search(text[: said.start()]):
                yield self._notice(SOMEONE, "lynched", True, "")
        elif (said := _STRANGER_DIES.match(text)) and self._is_meant(said):
            if name := player_named(said["who"]):
                yield replace(self._notice(name, said["verb"].lower(), False, ""), confidence="likely")
        elif 0 < len(self.here) <= 2 and self.line.bold and not _DENIAL.search(text):
            by_vote = _OF_THE_VOTE.search(text)
            if (by_vote or _OF_A_DEATH.search(text)) and not _TALLY_ROW.search(text):
                cause: Literal["vote", "other"] = "vote" if by_vote else "other"
                yield DeathNotice(self.here[-1], cause, self.when, confidence="likely", text=self._shown())

    def _hints(self) -> list[DeathNotice]:
        if len(self.here) > _MOST_NAMES or _TALLY_ROW.search(self.text):
            return []
        shown = self.line.text[:LONGEST_SHOWN]
        when = None if _CONDITION.search(self.text) or _DENIAL.search(self.text) else self.when
        return [DeathNotice(name, "either", when, confidence="hint", text=shown) for name in self.here]

    def _is_meant(self, said: re.Match[str]) -> bool:
        """Whether the death has happened, unlike in "Pike will be lynched" or "was shot, but lives"."""
        clause = _CLAUSE_END.split(self.text[: said.end()])[-1]
        return not _DENIAL.search(clause) and not _SPARED.match(self.text, said.end())

    def _notice(self, name: str, verb: str, plain: bool, after: str) -> DeathNotice:
        """Return the claim. `plain` says that the words up to the verb fit a set form; `after` follows it."""
        cause: Literal["vote", "other", "either"] = "other"
        at_night = self.when and self.when.kind == "night" and self.when.number is not None
        if re.fullmatch(rf"{_BY_VOTE} | lynch(?:es)? | hangs?", verb, re.X) or "(lynched)" in after.lower():
            cause = "other" if at_night and verb != "lynched" else "vote"
        elif re.fullmatch(rf"{_BY_EITHER} | result", verb, re.X) and not at_night:
            cause = "either"
        spoken = re.search(r"[\"“”]", self.line.text) and not self.when
        short = len(self.line.text) < _SHORT_LINE or self.when or cause == "vote"
        ends_there = _PLAIN_END.match(after) or cause == "vote" or _WHY_OR_BY_WHOM.match(verb + after)
        confidence: Confidence = (
            "likely" if self.line.bold or self.when or ((ends_there or plain) and not spoken) else "hint"
        )
        if plain and (self.line.bold or (short and ends_there and not spoken)):
            confidence = "sure"
        when = None if cause == "vote" and self.when and self.when.kind == "night" else self.when
        manner = next((each for each, verbs in _MANNERS.items() if re.match(verbs, verb)), None)
        return DeathNotice(name, cause, when, manner, confidence=confidence, text=self._shown())

    def _shown(self) -> str:
        return unmarked(self.text, self.names)[:LONGEST_SHOWN]
