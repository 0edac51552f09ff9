"""Who is dead or alive as a day opens, by the GM's posts, and the questions that this raises."""

from collections.abc import Iterator, Set

from ...data.posts import Post
from ..state import Fate, State
from ..timeline import Day
from .day_news import DayNews
from .questions import Answer, Question, adding, dead_or_alive, setting

_EVIDENCE = {
    "listed": "your list has {} alive",
    "update": "your update tells of no such death",
    "votes": "you never said so, and {} votes here",
}


class MorningCheck:
    """Compares the state after a night with the GM's posts. `at_dusk` has those alive before that night."""

    def __init__(self, state: State, day: Day, told: DayNews, at_dusk: Set[str]) -> None:
        self._state, self._day, self._told, self._posts = state, day.number, told, day.posts
        self._filed = filed = state.game.facts(day.number)
        self._settled = {*filed.dead, *filed.revived, *filed.survived}  # the game file has the last word
        self._deaths = [
            death for death in told.dawn if death.seat in at_dusk and death.seat not in filed.dead
        ]
        # An order has brought these players back, but the GM's list of the living still lacks them.
        self._not_back = sorted(told.unlisted.keys() & state.alive - at_dusk - self._settled)
        asked = {death.seat for death in self._deaths if death.question}
        unsettled_dead = state.fates.keys() - self._settled - asked
        self._dead_but_listed = [seat for seat in told.listed if seat in unsettled_dead]

    @property
    def dead(self) -> list[str]:
        return [*(death.seat for death in self._deaths if death.followed), *self._not_back]

    @property
    def revived(self) -> list[str]:
        """The dead whom the GM lists as alive, if they vote or the book has a cure. A list may be stale."""
        state, told = self._state, self._told
        has_cure = any("revive" in ability.effect for ability in state.rules.abilities.values())
        borne_out = told.voters.keys() | (told.on_a_roll if has_cure else set())
        borne_out -= {seat for seat, fate in state.fates.items() if fate.cause == "gm"}
        return [seat for seat in self._dead_but_listed if seat in borne_out]

    @property
    def silenced(self) -> set[str]:
        """Who may not take part today: by the update, or else by the orders if they explain its deaths."""
        told, by_orders = self._told.silenced, self._state.silenced - set(self._filed.survived)
        if told is not None:
            return set(told) - set(self._filed.survived)
        return set() if self._unexplained_deaths() else by_orders

    def _unexplained_deaths(self) -> dict[str, Post]:
        """Return the players whom the GM has dead, though the game file's kills leave them alive."""
        announced = self._state.announced
        unharmed = self._state.alive - self._settled - announced.removed
        sure = (
            death for death in announced.victims.values() if not death.question and death.seat in unharmed
        )
        return {death.seat: death.post for death in sure} if announced.has_kill_orders else {}

    def questions(self) -> Iterator[Question]:
        asked = set[str]()
        for death in (*self._deaths, *self._told.during):
            if death.question and (death.seat in self._state.alive or death.seat in self._told.listed):
                asked.add(death.seat)
                yield death.question
        yield from self._about_the_dead_who_play_on(asked)
        yield from self._about_the_listed_dead()
        yield from self._about_the_lynched_who_vote()
        yield from self._about_survivors()
        yield from self._about_deaths_that_no_order_gives()
        yield from self._about_silences()

    def _about_the_dead_who_play_on(self, asked: Set[str]) -> Iterator[Question]:
        """Ask about last night's dead, if the GM says that they live, or they vote and someone heeds them."""
        state, told = self._state, self._told
        overnight = {
            seat for seat, fate in state.fates.items() if (fate.phase, fate.cycle) == ("night", self._day - 1)
        }
        dead = {*overnight, *self.dead} - self._settled - told.listed.keys() - asked
        for seat, post in (told.voters | told.taken_back).items():
            if seat in dead and (seat in told.taken_back or told.voted_for(seat) or told.is_named(seat)):
                name = state.name(seat)
                reason = f"{name} was out of the game, but the thread goes on as if that player were alive."
                answers = dead_or_alive(name, self._day, taken_for_dead=True)
                yield Question(self._day, post, "contradiction", reason, answers, seat=seat)

    def _about_the_listed_dead(self) -> Iterator[Question]:
        day, revived = self._day, self.revived
        for seat in self._dead_but_listed:
            fate, name = self._state.fates[seat], self._state.name(seat)
            only_lags = fate.cause == "lynch" and seat not in self._told.on_a_roll
            if seat in revived or (fate.cycle == day - 1 and not only_lags):
                reason = f"{name} was out of the game, but the GM still lists that player."
                answers = dead_or_alive(name, day, seat not in revived)
                yield Question(day, self._told.listed[seat], "contradiction", reason, answers, seat=seat)

    def _about_the_lynched_who_vote(self) -> Iterator[Question]:
        """Ask about a vote by a player whose lynch was never announced. The dead often vote in jest."""
        state, day, word = self._state, self._day, self._state.rules.lynched_word
        if state.game.facts(day - 1).lynched is not None:
            return
        lynched = {seat for seat, fate in state.fates.items() if fate == Fate("lynch", "day", day - 1)}
        for seat in sorted(lynched & self._told.voters.keys() - self._settled - self._told.listed.keys()):
            if not state.announced.tells_of(seat):
                name, others = state.name(seat), list(state.roster.named(lynched - {seat}, state.post))
                dead = adding(f"{name} is dead", day, "dead", name)
                alive = setting(f"{name} was not {word}", day - 1, "lynched", others)
                reason = f"By the votes, {name} was {word}, but {_EVIDENCE['votes'].format(name)}."
                yield self._for_gm(self._told.voters[seat], reason, (dead, alive), is_difference=False)

    def _about_survivors(self) -> Iterator[Question]:
        for seat, (cause, sign) in self._state.survivors.items():
            if sign.post:
                name = self._state.name(seat)
                alive = adding(f"{name} is alive", self._day, "survived", name)
                dead = adding(f"{name} is dead", self._day, "dead", name)
                evidence = _EVIDENCE[sign.kind].format(name)
                reason = f"By the rules and orders, {name} died ({cause}), but {evidence}."
                yield self._for_gm(sign.post, reason, (alive, dead), is_difference=sign.kind != "votes")

    def _about_deaths_that_no_order_gives(self) -> Iterator[Question]:
        posts = {seat: self._told.unlisted[seat] for seat in self._not_back} | self._unexplained_deaths()
        for seat, post in posts.items():
            name = self._state.name(seat)
            reason = f"By the orders, {name} was alive after night {self._day - 1}, but your post says not."
            yield self._for_gm(post, reason, dead_or_alive(name, self._day, True), is_difference=True)

    def _about_silences(self) -> Iterator[Question]:
        state, day = self._state, self._day
        settled = {*self._filed.silenced, *self._filed.survived, *self.dead}
        for seat in sorted(state.silenced & state.alive - self.silenced - settled):
            name = state.name(seat)
            answers = (
                adding(f"{name} may take part", day, "survived", name),
                adding(f"{name} may not", day, "silenced", name),
            )
            reason = f"By the orders, {name} may not take part today, but your update tells it otherwise."
            yield self._for_gm(self._posts[0], reason, answers, is_difference=True)

    def _for_gm(self, post: Post, reason: str, answers: tuple[Answer, ...], is_difference: bool) -> Question:
        return Question(
            self._day, post, "unsure-statement", reason, answers, for_gm=True, is_difference=is_difference
        )
