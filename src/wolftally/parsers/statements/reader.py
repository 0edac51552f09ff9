"""Reads each of the GM's posts once, in the same way with or without a game file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC
from functools import cache, lru_cache, partial
from html import unescape
from itertools import compress

from msgspec.structs import replace

from ...data.names import loose_key, name_key, visible
from ...data.posts import Post
from ...data.results.update import SIGNATURE
from ...data.ruleset import RuleSet
from ...data.speech import NO_LYNCH
from ...data.statements import (
    Claim,
    DeadlineNotice,
    DeathNotice,
    GmPost,
    Listing,
    LooseWords,
    PossibleRuling,
    SubNotice,
)
from ..markup.size_limits import read_post
from ..names.matcher import Matcher
from ..numbers import CARDINAL, number
from ..tallies.listing import Directory, PlainLine, post_lines, without_tags
from ..tallies.reader import PostedTally, TallyReader, heading_day, plainly_has_a_tally
from ..tallies.rolls import may_list_the_living, read_living
from .commands import commanded_phase, read_commands
from .corrections import CORRECTS, KEEPS_THE_DAY_OPEN, is_framed_by_other_words
from .deadlines import MAY_TELL_OF_A_DEADLINE, names_a_time, read_day_length, read_deadlines
from .deaths import MAY_TELL_OF_A_DEATH, read_deaths, read_listed_dead
from .our_posts import is_our_opening, named_as_silenced, read_silenced
from .own_words import own_words
from .phases import MAY_NAME_A_PHASE, read_announcement, with_english_phases
from .resets import MAY_TELL_OF_A_RESET, read_reset
from .rulings import likeliest_ruling
from .sentences import (
    LONGEST_SHOWN,
    PRONOUN,
    is_courtesy,
    is_on_attendance,
    nameless,
    sentences_of,
    shortened,
)
from .substitutes import MAY_TELL_OF_A_SUB, read_subs
from .topics import chances_of, is_a_known_word

_ALIKE = 75  # how alike, in percent, a newcomer's name must be to an account's
_MAY_NUMBER_A_TALLY = re.compile(r"day|\d[.-]\d|d(?<![a-z]d) ?\d")
_DAY_NAMED = re.compile(rf"\b(?:day ?|d)({CARDINAL})\b")
_CAPITALISED = re.compile(r"\b[A-Z]\w{2,}")
_MOST_IN_A_STORY = 3  # players named in one line
_LONGEST_HEADING = 4  # words in a sentence such as "Day 2 has now begun"
_FEWEST_LISTED = 3  # a list of all the living has at least so many


class GmReader:
    """Reads a GM's posts. `people` are all whom the GM may name, and `aliases` has their other names."""

    def __init__(
        self,
        people: Iterable[str],
        aliases: Mapping[str, Sequence[str]],
        rules: RuleSet,
        forum_zone: str | None = None,
    ) -> None:
        self._rules = rules
        self._spelt = {name_key(name): name for name in reversed(list(people)) if name_key(name)}
        self.people, self._forum_zone = frozenset(self._spelt.values()), forum_zone
        own = {self._spelling(name): tuple(more) for name, more in aliases.items()}
        self._accounts = {alias: name for name, more in own.items() for alias in more}
        self.directory = Directory([*sorted(self.people), *self._accounts])
        self._matcher = Matcher(
            {name: [name] for name in self.people}, own | {NO_LYNCH: rules.no_lynch_words}
        )
        self.tallies = TallyReader(self.directory, lambda typed: bool(self.fits(typed)))
        self.fits = lru_cache(maxsize=4096)(self._fits)

    def _fits(self, typed: str) -> tuple[str, ...]:
        return self._matcher.match(typed, self.people, 0).seats

    def player_named(self, typed: str) -> str | None:
        seats = self.fits(typed)
        return seats[0] if len(seats) == 1 and seats[0] != NO_LYNCH else None

    def _named_in_prose(self, typed: str) -> str | None:
        """Return whom words in a sentence name. "Her" is a part of Heather, but no name for her."""
        if PRONOUN.fullmatch(typed):
            return None
        if not all(map(is_a_known_word, typed.split())):
            return self.player_named(typed)
        match = self._matcher.match_alone(typed, self.people)
        return self.player_named(typed) if match.sure and match.plain else None

    def read(self, post: Post, *, in_set_up: bool) -> GmPost:
        """Return what the post says. `in_set_up` is for a post from before anyone has voted."""
        # Most of a GM's posts are tallies that say nothing else, so a quick look comes before any parsing.
        html = with_english_phases(post.html, self._rules.day_words, self._rules.night_words)
        text = visible(unescape(without_tags(html.replace("<br", " <br")))).lower()
        lines, named = cache(partial(read_post, post_lines, post, html)), self._named_in_prose
        commands = read_commands(post.html)

        @cache
        def prose() -> list[PlainLine]:
            own = compress(lines(), own_words([line.text for line in lines()]))
            return [line for line in own if not (commands and line.text.lstrip().startswith("##"))]

        phase = commanded_phase(commands)
        if not phase and MAY_NAME_A_PHASE.search(text):
            phase = read_post(read_announcement, post, html)
        deaths: list[DeathNotice] = []
        if MAY_TELL_OF_A_DEATH.search(text):
            deaths += read_deaths(prose(), self.directory, named)
            deaths += read_listed_dead(prose(), self.directory, in_set_up=in_set_up)
        subs = read_subs(prose(), self.directory, named) if MAY_TELL_OF_A_SUB.search(text) else ()
        posted = post.time or (post.local_time.replace(tzinfo=UTC) if post.local_time else None)
        deadlines: Iterable[DeadlineNotice] = ()
        if posted and MAY_TELL_OF_A_DEADLINE.search(text):
            deadlines = read_deadlines(prose(), posted, self._forum_zone, in_set_up=in_set_up)
        may_be_ours = bool(phase) and " begins" in text
        silenced = read_silenced(lines(), self.directory) if may_be_ours else None
        said = GmPost(
            post=post,
            silenced=None if silenced is None else tuple(map(self._account, silenced)),
            is_our_opening=may_be_ours and is_our_opening(lines()),
            phase=phase,
            heading_day=heading_day(lines()) if _MAY_NUMBER_A_TALLY.search(text) else None,
            deaths=tuple(map(self._death, deaths)),
            subs=tuple(dict.fromkeys(map(self._sub, subs))),
            deadlines=tuple(deadlines),
            day_length=read_day_length(lines()) if in_set_up else None,
            commands=commands,
            days_named=frozenset(map(number, _DAY_NAMED.findall(text))),
            reset=read_reset(prose(), self.directory) if MAY_TELL_OF_A_RESET.search(text) else None,
            corrects=bool(CORRECTS.search(text))
            and any(CORRECTS.search(each.text.lower()) for each in prose()),
            keeps_the_day_open=lambda: any(KEEPS_THE_DAY_OPEN.search(each.text.lower()) for each in prose()),
            people=cache(lambda: self._people_in(prose())),
            listings=cache(lambda: self._listings(post, lines())),
        )
        has_a_set_form = not phase and any(map(_is_sure, said.claims))
        if has_a_set_form and is_framed_by_other_words(prose()) and not said.listings():
            said = said.weakened("likely")
        loose_words = cache(
            lambda: LooseWords() if plainly_has_a_tally(text) else self._loose_words(said, prose())
        )
        ruling = cache(lambda: self._ruling(said, prose()))
        # Among other words, "Night 1" or "Mafia wins!" may be quoted, or be about another game.
        is_bare_close = phase and phase.kind != "day" and not any(map(_is_sure, said.deaths))
        if phase and is_bare_close and loose_words().surely_tells_of("aside"):
            phase = replace(phase, sure=False)
        return replace(said, phase=phase, loose_words=loose_words, ruling=ruling)

    def whom(self, typed: Iterable[str]) -> dict[str, str]:
        """Return the account for each name in a list. A near miss never means a player whom it names too."""
        names = list(dict.fromkeys(typed))
        exact = {self._account(name) for name in names} & self.people
        people = {}
        for name in names:
            account = self._account(name)
            like = None if account in exact else self.player_named(name)
            people[name] = like if like and like not in exact else account
        return {name: who for name, who in people.items() if who != NO_LYNCH and name_key(who)}

    def _spelling(self, name: str) -> str:
        return self._spelt.setdefault(name_key(name), name.strip())

    def _account(self, name: str) -> str:
        return name if name in self.people else self._accounts.get(name) or self._spelling(name)

    def _sub(self, notice: SubNotice) -> SubNotice:
        """Return the notice with accounts for names. A GM often misspells a newcomer's name."""
        from rapidfuzz.fuzz import ratio
        from rapidfuzz.process import extractOne

        newcomer = notice.newcomer
        if newcomer not in self.people and newcomer not in self._accounts:
            alike = extractOne(
                newcomer, sorted(self.people), scorer=ratio, processor=loose_key, score_cutoff=_ALIKE
            )
            newcomer = alike[0] if alike and alike[0] != notice.out else newcomer
        return replace(notice, out=self._account(notice.out), newcomer=self._account(newcomer))

    def _loose_words(self, said: GmPost, lines: Sequence[PlainLine]) -> LooseWords:
        """Return the words that no set form accounts for. A post with a tally or a command has none."""
        if said.commands or any(each.tally for each in said.listings()):
            return LooseWords()
        loose = self._loose_sentences(said, lines)
        text = " ".join(each for each in loose if not (said.phase and _is_a_heading(each)))
        return (
            LooseWords(shortened(text), chances_of(nameless(text, self.directory))) if text else LooseWords()
        )

    def _ruling(self, said: GmPost, lines: Sequence[PlainLine]) -> PossibleRuling:
        """Return the words that are most like a ruling. A GM may put one beside a tally, too."""
        if said.commands:
            return PossibleRuling()
        if said.listings():
            lines = [line for line in lines if not self.tallies.is_row(line)]
        if said.silenced:
            lines = [line for line in lines if not named_as_silenced([line], self.directory)]
        # A result in mid-day may be a decree: "No lynch today." With a day or a night, it is only news.
        told = {death.text: death.cause for death in said.deaths if death.confidence != "hint"}
        decrees = [text for text, cause in told.items() if cause == "vote" and not said.phase]
        loose = self._loose_sentences(said, lines)
        others = [each for each in loose if not any(loose_key(text) in loose_key(each) for text in told)]
        return likeliest_ruling([*others, *decrees], self.directory)

    def _loose_sentences(self, said: GmPost, lines: Sequence[PlainLine]) -> list[str]:
        understood = {loose_key(claim.text) for claim in said.claims if _is_sure(claim)}
        sentences = (sentence for line in lines for sentence in sentences_of(line.text))
        loose = [each for each in sentences if loose_key(each) not in understood and not is_courtesy(each)]
        return [each for each in loose if not is_on_attendance(each, self.directory)]

    def _people_in(self, lines: Sequence[PlainLine]) -> dict[str, str]:
        """Return the people whom the lines name, each with the line. Lists of names are left out."""
        people: dict[str, str] = {}
        for line in lines:
            parts = self.directory.split(line.text)
            names = dict.fromkeys(self._account(part.text) for part in parts if part.kind == "name")
            words = " ".join(part.text for part in parts if part.kind == "words").split()
            if line.text[1:].islower():  # typed with no capitals or apostrophes, as on a phone
                names |= dict.fromkeys(self._named_in_lower_case(line.text))
            names = names or dict.fromkeys(self._named_in_short(line.text))
            if len(names) <= _MOST_IN_A_STORY and (len(names) == 2 or len(words) >= len(names)):
                people = dict.fromkeys(names, line.text[:LONGEST_SHOWN]) | people
        return people

    def _named_in_short(self, text: str) -> Iterator[str]:
        """Yield each person for whom a word with a capital is plainly short, if it is no everyday word."""
        for word in (word for word in _CAPITALISED.findall(text) if not is_a_known_word(word)):
            match = self._matcher.match_alone(word, self.people)
            if match.sure and match.plain and match.seats[0] != NO_LYNCH:
                yield match.seats[0]

    def _named_in_lower_case(self, text: str) -> Iterator[str]:
        for word in re.findall(r"[\w-]{3,}", text):
            spelt = self._spelt.get(name_key(word)) or self._spelt.get(name_key(word.removesuffix("s")))
            if spelt and spelt in self.people:
                yield spelt

    def _death(self, notice: DeathNotice) -> DeathNotice:
        return replace(notice, name=self._account(notice.name)) if notice.name else notice

    def _listings(self, post: Post, lines: Sequence[PlainLine]) -> tuple[Listing, ...]:
        found = [self._tally(post, tally) for tally in self.tallies.in_post(post.html, lines)]
        if len(found) == 1 and found[0].is_ours and not is_our_opening(lines):
            # A count has its silenced players neither among the voters nor among those yet to vote.
            silenced = map(self._account, named_as_silenced(lines, self.directory))
            found = [replace(found[0], names=(*found[0].names, *silenced))]
        if may_list_the_living(post.html) and (living := self.whom(read_living(lines, self.directory))):
            found.append(Listing(post.number, tuple(living.values()), whole=True, tally=False))
        return tuple(found)

    def _tally(self, post: Post, tally: PostedTally) -> Listing:
        people = self.whom(voter for wagon in tally.wagons for voter in wagon.voters)
        votes, totals = dict[str, str](), dict[str, int]()
        for wagon in tally.wagons:
            if wagon.target:
                target = self.player_named(wagon.target) or self._account(wagon.target)
                votes |= {people[voter]: target for voter in wagon.voters if voter in people}
                totals[target] = len(wagon.voters) if wagon.total is None else wagon.total
        names = tuple(dict.fromkeys(people.values()))
        whole = tally.lists_everyone and len(names) >= _FEWEST_LISTED
        return Listing(post.number, names, whole, True, votes, totals, tally.as_of, SIGNATURE in post.html)


def _is_a_heading(sentence: str) -> bool:
    return len(sentence.split()) <= _LONGEST_HEADING and not names_a_time(sentence)


def _is_sure(claim: Claim) -> bool:
    return claim.confidence == "sure"
