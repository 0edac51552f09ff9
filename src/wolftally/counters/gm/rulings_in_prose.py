"""Asks about a GM's words that may change how the day is decided, such as "Rudd is immune today".

The count can't follow such a ruling, so the GM is asked for the day's result. A later tally settles nothing,
as it doesn't show what will be made of the votes.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from ...data.speech import NO_LYNCH
from ...data.statements import GmPost, VoteSighting
from ..schedule import Schedule
from .questions import Answer, Question, adding, ignoring, setting

# From the first chance on, the GM is asked. From the second, an unattended count leaves the result to the GM.
# From the third, the day needs a ruling.
_POSSIBLE, _LIKELY, _PROBABLE = 0.1, 0.6, 0.95
_NEWS = ("close", "deadline", "death", "reset", "sub")
_A_TIE = re.compile(r"\b(?:tie[sd]?|tie-?break\w*|level|coin|deadlock\w*)\b", re.I)
_TOMORROW = re.compile(r"\b(?:tomorrow|(?:next|coming) day|in the morning)\b", re.I)
_MOST_LEADERS = _MOST_NAMED = 3
_IF_SO = "If it is one, first record it on that vote or player, or give the result."


def is_probably_a_ruling(said: GmPost) -> bool:
    return _stands_alone(said) and said.ruling().chance >= _PROBABLE


def _may_be_a_ruling(said: GmPost) -> bool:
    """A tally and other news share many words with a ruling, so beside them it takes a higher chance."""
    has_other_news = said.claims or not _stands_alone(said) or said.loose_words().surely_tells_of(*_NEWS)
    return _is_likely_a_ruling(said) or (not has_other_news and said.ruling().chance >= _POSSIBLE)


def _is_likely_a_ruling(said: GmPost) -> bool:
    """A mid-day "Nobody is lynched" is no result while the players vote on, and so is taken for a ruling."""
    results = (death.name for death in said.deaths if (death.cause, death.confidence) == ("vote", "sure"))
    return said.ruling().chance >= _LIKELY or (not said.phase and NO_LYNCH in results)


def _calls_a_hammer(said: GmPost) -> bool:
    words = said.loose_words()
    return (
        "hammer" in words.text.lower() and words.probably_tells_of("close") and not said.keeps_the_day_open()
    )


def _stands_alone(said: GmPost) -> bool:
    """Whether the post has loose words, and neither a tally nor the call of a day or a night."""
    return bool(not said.phase and said.loose_words().text)


def _unanswered(posts: Iterable[GmPost]) -> list[GmPost]:
    """Return the posts to ask about. Words that a GM repeats under each tally are asked about once."""
    first: dict[str, GmPost] = {}
    for said in posts:
        first.setdefault(said.ruling().text, said)
    return [said for said in first.values() if "result" not in said.ruled_out]


class RulingQuestions:
    """The questions about a day with no result from the GM yet. `alive` has the seats that began it."""

    def __init__(self, schedule: Schedule, day: int, alive: Set[str], *, is_open: bool) -> None:
        self._activity, self._number, self._alive, self._is_open = schedule.activity, day, alive, is_open
        self._game, self._day = schedule.game, schedule.days[day]

    def probable(self) -> list[Question]:
        """Return the questions that hold up the day's result."""
        plain = (said for said in self._posts() if is_probably_a_ruling(said) or self._ends_on_another(said))
        return list(map(self._ask, _unanswered(plain)))

    def _ends_on_another(self, said: GmPost) -> bool:
        """Whether the post ends the game, and names a runner-up of the vote but not its leader."""
        if not (said.phase and said.phase.kind == "end" and (leaders := self._leaders())):
            return False
        named = said.people().keys() - {death.name for death in said.deaths if death.confidence == "sure"}
        return leaders[0] not in said.people() and not named.isdisjoint(leaders)

    def possible(self, *, lacks_a_hammer: bool) -> list[Question]:
        """Return the fainter questions, which are for the GM alone.

        If the day `lacks_a_hammer` that the rules allow for, words that seem to call one are among them.
        """
        asked = {question.post.id for question in self.probable()}
        fainter = (said for said in self._posts() if said.post.id not in asked)
        signs = [_may_be_a_ruling, self._names_a_late_voter, self._speaks_of_the_tie]
        signs += [_calls_a_hammer] if lacks_a_hammer else []
        possible = (said for said in fainter if any(sign(said) for sign in signs))
        return list(map(self._ask, (*self._told_in_advance(), *_unanswered(possible))))

    def _told_in_advance(self) -> Iterator[GmPost]:
        """Yield the GM's posts of the day and night before that may rule on this day."""
        activity, facts = self._activity, self._game.facts(self._number)
        yesterday = activity.days.get(activity.day_before.get(self._number, -1))
        if not (yesterday and yesterday.posts) or self._day.is_lynchless or facts.lynched is not None:
            return
        # Yesterday's answer about such a post was only about yesterday's count.
        answered = {ruling.post for ruling in facts.rulings if ruling.about == "result"}
        for said in activity.evidence.gm_posts(yesterday.posts[0].number + 1, self._day.posts[0].number):
            if said.retracted or said.post.number in answered:
                continue
            # The whole post is searched first, as finding its likeliest ruling takes longer.
            says_tomorrow = _TOMORROW.search(said.post.html) and _TOMORROW.search(said.ruling().text)
            if (says_tomorrow or self._number in said.days_named) and _may_be_a_ruling(said):
                yield said

    def _speaks_of_the_tie(self, said: GmPost) -> bool:
        """Whether the post speaks of ties, and the day has closed with one that the rules would settle."""
        if self._is_open or self._game.rules_on(self._number).ties == "gm" or not _stands_alone(said):
            return False
        leaders = self._activity.evidence.leaders
        return bool(_A_TIE.search(said.loose_words().text)) and len(leaders(self._votes())) > 1

    def _votes(self) -> Sequence[VoteSighting]:
        return self._activity.evidence.votes_in(self._day.posts[0].number, self._day.posts[-1].number + 1)

    def _names_a_late_voter(self, said: GmPost) -> bool:
        late = self._activity.evidence.voters(self._day.posts[-1].number + 1, said.post.number)
        return bool(late) and _stands_alone(said) and not late.isdisjoint(said.people())

    def has_a_likely_one(self) -> bool:
        return bool(_unanswered(filter(_is_likely_a_ruling, self._posts())))

    def _posts(self) -> Iterator[GmPost]:
        """Yield the GM's posts of the day and its dead time. The thread's first has the standing rules."""
        if self._day.is_lynchless or self._game.facts(self._number).lynched is not None:
            return
        evidence, last = self._activity.evidence, (self._day.dead_time or self._day.posts)[-1]
        for said in evidence.gm_posts(self._day.posts[0].number, last.number + 1):
            if not (said.retracted or said.post is evidence.first_post):
                yield said

    def _ask(self, said: GmPost) -> Question:
        reason = (
            f'"{said.ruling().text}" may be a ruling, which the count does not follow by itself. {_IF_SO}'
        )
        answers = (
            ignoring("the count stays as it is", self._number, said.post, "result"),
            *self._on_single_players(said),
            *self._other_results(),
        )
        return Question(
            self._number, said.post, "unsure-statement", reason, answers, topic="result", is_faint=True
        )

    def _on_single_players(self, said: GmPost) -> Iterator[Answer]:
        """Yield what a ruling may do to a player whom it names: void a vote, allow one or excuse a miss."""
        evidence, roster, day = self._activity.evidence, self._activity.roster, self._number
        facts, last = self._game.facts(day), self._day.posts[-1].number
        ruled = {ruling.post for ruling in facts.rulings}
        cast = evidence.votes_in(self._day.posts[0].number, said.post.number)
        for name in list(said.people())[:_MOST_NAMED]:
            if (seat := roster.seat_named(name, said.post.number)) not in self._alive:
                continue
            vote = next((each for each in reversed(cast) if each.voter == name), None)
            if vote and vote.post not in ruled:
                where = evidence.posts_in(vote.post, vote.post + 1)[-1].ref
                target = evidence.target_of(vote.typed)
                if vote.post <= last:
                    yield adding(
                        f"{name}'s vote in #{vote.post} is void", day, "rulings", where | {"ignore": True}
                    )
                elif target and roster.seat_named(target, vote.post) in self._alive:
                    label = f"{name}'s late vote for {target} counts"
                    yield adding(label, day, "rulings", where | {"vote": target})
            has_voted = name in evidence.voters(self._day.posts[0].number, last + 1)
            if self._game.rules_on(day).punishes_misses and not has_voted and seat not in facts.absent:
                yield adding(f"{name} is excused from voting today", day, "absent", name)

    def _other_results(self) -> Iterator[Answer]:
        """Yield the results that a ruling most often gives. Until the close, only "nobody" can be known."""
        day, lynched = self._number, self._game.rules_on(self._number).lynched_word
        yield setting(f"nobody is {lynched}", day, "lynched", [])
        leaders = [] if self._is_open else self._leaders()
        for name in leaders:
            yield setting(f"{name} is {lynched}", day, "lynched", [name])
        if len(leaders) > 1:
            yield setting(f"{leaders[0]} and {leaders[1]} are {lynched}", day, "lynched", leaders[:2])

    def _leaders(self) -> list[str]:
        """Return the players with the most votes as cast. The true totals could give a secret away."""
        evidence, roster, last = self._activity.evidence, self._activity.roster, self._day.posts[-1].number
        targets = filter(None, evidence.totals(self._votes()).elements())
        totals = Counter(seat for name in targets if (seat := roster.seat_named(name, last)) in self._alive)
        return [roster.occupant(str(seat), last) for seat, _ in totals.most_common(_MOST_LEADERS)]
