"""Whom the GM has lynched on a closed day: by an announcement, or else by what the later posts show."""

from collections.abc import Container

from msgspec import Struct

from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE
from ..gm.day_news import DayNews, ToldDeath
from .ballots import Ballot
from .rules import ties
from .secret_day import Outcome, SecretDay


class Result(Struct, frozen=True):
    """The seats that the GM has lynched, and the post that shows it."""

    seats: frozenset[str]
    post: Post
    stated: bool  # False if the GM's posts only point to this result
    why: str = ""  # for a result that is not stated, the sentence that explains it to the GM


def gms_result(today: SecretDay, news: DayNews, outcome: Outcome) -> Result | None:
    """Return the lynch that the GM's posts state or point to, if any. `outcome` is what the votes give."""
    reader = _ResultReader(today, news, outcome)
    return (
        reader.stated(news.results)
        or reader.stated_in_a_recap()
        or reader.of_a_dead_player()
        or reader.with_a_survivor()
        or (reader.of_another_player() if outcome.lynched else reader.where_the_votes_give_none())
    )


def _by_cause(deaths: list[ToldDeath], cause: str, among: Container[str] | None = None) -> list[ToldDeath]:
    return [death for death in deaths if death.cause == cause and (among is None or death.seat in among)]


class _ResultReader:
    """The ways to read a result from the GM's posts. Each returns None where it doesn't apply."""

    def __init__(self, today: SecretDay, news: DayNews, outcome: Outcome) -> None:
        self._public, self._news, self._outcome = today.public, news, outcome
        self._tomorrow = tomorrow = news.tomorrow or DayNews()
        ballots = (event for event in today.events if isinstance(event, Ballot))
        # Void votes are included, as a rule that the GM has changed since may be what voids them.
        self._voted_on = {mark.target for ballot in ballots for mark in ballot.marks if mark.target}
        told = [death for death in (*news.results, *tomorrow.dawn) if death.seat in outcome.standing.alive]
        not_lynched = {*(death.seat for death in told if death.is_by_night), *tomorrow.listed}
        # The players who are gone by tomorrow and may have been lynched, with the first news of each death.
        self._gone: dict[str, ToldDeath] = {}
        for death in told:
            if death.followed and death.seat not in not_lynched:
                self._gone.setdefault(death.seat, death)

    def stated(self, deaths: list[ToldDeath]) -> Result | None:
        """Return the result that a set form among these deaths gives."""
        lynched = self._outcome.lynched
        if not (named := self._named_as_lynched(deaths)):
            return None
        first = named[0].post
        # A second result corrects the first, unless the game is over and the GM is looking back on it.
        last = next((each.post for each in reversed(named) if each.post.number < self._news.end_post), first)
        before, after = ({each.seat for each in named if each.post is post} for post in (first, last))
        is_corrected = before - {NO_LYNCH} != after - {NO_LYNCH} and not before | after <= lynched
        if is_corrected and deaths is self._news.results:
            why = "The GM gives another result here than before."
            return Result(frozenset(after - {NO_LYNCH}), last, False, why)
        seats = before | {each.seat for each in named} & lynched
        if seats <= lynched:  # one of several who are lynched may be told of in other words
            seats |= {each.seat for each in deaths} & lynched
        return Result(frozenset(seats - {NO_LYNCH}), first, stated=True)

    def _named_as_lynched(self, deaths: list[ToldDeath]) -> list[ToldDeath]:
        """Return the sure deaths that tell of the lynch. "Eliminated" does only if the player drew votes."""
        candidates = self._public.alive - self._removed_otherwise() | {NO_LYNCH}
        sure = [death for death in deaths if death.is_sure and death.seat in candidates]
        labelled = [death for death in sure if death.manner == "result"]
        named = (
            _by_cause(sure, "vote")
            or _by_cause(sure, "either", self._outcome.totals.keys())
            or _by_cause(labelled, "either", self._voted_on)
        )
        # In "Pike and Rudd hang", the votes may bear out only one name. The GM has still told of both.
        sentences = {(death.post.id, death.notice.text, death.cause) for death in named if death.notice}
        beside = (
            each
            for each in deaths
            if each.seat in candidates and not (each.is_sure or each.is_hint)
            if each.notice and (each.post.id, each.notice.text, each.cause) in sentences
        )
        return [*named, *beside]

    def _removed_otherwise(self) -> set[str]:
        """Return the players whom the count removes by another rule. A GM may loosely call them lynched."""
        outcome, news = self._outcome, self._news
        removed = outcome.autolynched | outcome.also_dead
        if not outcome.lynched & news.mentioned:
            # The GM names nobody whom the count lynches, so "lynched" is taken literally, even of a player
            # who is due an autolynch, as long as that player drew votes.
            removed -= outcome.autolynched & self._voted_on
        return removed - {death.seat for death in news.results if death.manner == "result"}

    def stated_in_a_recap(self) -> Result | None:
        """Return the result that a look back on the game gives.

        Only a player who drew votes counts, as a recap may keep a replaced player's name beside the name of
        the player who was voted out.
        """
        totals = self._outcome.totals
        return self.stated([each for each in self._news.recaps if totals[each.seat] or each.seat == NO_LYNCH])

    def of_a_dead_player(self) -> Result | None:
        """Return the GM's lynch of a player whom the count has dead, but who drew votes today."""
        for death in _by_cause(self._news.results, "vote", self._voted_on - self._public.alive - {NO_LYNCH}):
            why = f"The GM announces {self._public.name(death.seat)}, whom the count has dead already."
            return Result(frozenset({death.seat}), death.post, False, why)
        return None

    def with_a_survivor(self) -> Result | None:
        """Return the likely result, if the next day's lists or voting have a lynched player alive."""
        outcome, tomorrow = self._outcome, self._tomorrow
        if not (survivors := self._still_playing()):
            return None
        seat = min(survivors)
        why = f"{self._public.name(seat)} is still in the GM's list here."
        if seat not in tomorrow.listed:
            why = f"{self._public.name(seat)} votes here, and the GM never said that this player was out."
        if len(outcome.lynched) == 1:
            # A tally may just be out of date, so being listed in one doesn't undo the day's only lynch.
            survivors &= tomorrow.active | tomorrow.on_a_roll | tomorrow.voters.keys()
        rivals = (other for other in self._gone if 2 * outcome.totals[other] >= max(1, outcome.totals[seat]))
        lynched = outcome.lynched - survivors or sorted(rivals, key=lambda other: -outcome.totals[other])[:1]
        return Result(frozenset(lynched), tomorrow.listed.get(seat) or tomorrow.voters[seat], False, why)

    def _still_playing(self) -> set[str]:
        """Return the players whom the votes lynch, but who are listed or vote in earnest the next day."""
        lynched, tomorrow = self._outcome.lynched, self._tomorrow
        voting = lynched & tomorrow.voters.keys() - self._news.mentioned - tomorrow.unlisted.keys()
        # The dead often vote in jest. That is less likely if they are voted for, or were only one of a tie.
        in_earnest = {seat for seat in voting if len(lynched) > 1 or tomorrow.voted_for(seat)}
        return (lynched & tomorrow.listed.keys() | in_earnest) - {*tomorrow.revived}

    def of_another_player(self) -> Result | None:
        """Return the lynch that the GM's loose words give, unless the GM has the votes' choice dead too."""
        told = (each for each in _by_cause(self._news.results, "vote", self._gone) if not each.is_hint)
        first = next(told, None)
        if first and first.notice and not self._outcome.lynched & self._gone.keys():
            return Result(frozenset({first.seat}), first.post, False, f'The GM says "{first.notice.text}"')
        return None

    def where_the_votes_give_none(self) -> Result | None:
        """Return a result if the votes lynch nobody, yet a leader is gone or the GM tells of a lynch."""
        outcome, gone = self._outcome, self._gone
        top = ties.highest(outcome.totals, outcome.weights) - {NO_LYNCH}
        unnamed = next((death for death in self._news.results if death.seat == SOMEONE), None)
        suspects = [death for death in gone.values() if death.seat in top]
        if not suspects and unnamed and len(top) == 1:
            suspects = [ToldDeath(min(top), unnamed.post)]
        suspects = suspects or _by_cause(self._news.results, "vote", gone)[:1]
        if suspects and (unnamed or outcome.tie_awaits_gm or outcome.totals[suspects[0].seat] > 1):
            why = f"This post suggests that {self._public.name(suspects[0].seat)} was voted out."
            return Result(frozenset({suspects[0].seat}), suspects[0].post, False, why)
        if unnamed:
            return Result(frozenset(), unnamed.post, False, "The GM says that the vote has a result.")
        return None
