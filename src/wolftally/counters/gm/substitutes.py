"""Who took whose seat: by the GM's word, or else by who gives way to whom in the GM's tallies."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from ... import limits
from ...data.game import Game, Sub
from ...data.names import name_key
from ...data.openings import Openings
from ...data.posts import Post
from .evidence import END, Evidence
from .handovers import Handover, Handovers
from .questions import Question, about_claim, ignoring, replacing


def follow_subs(game: Game, evidence: Evidence, opens: Mapping[int, int]) -> tuple[Game, list[Question]]:
    """Return the game with the substitutes that the GM's posts add, and the questions about them.

    A substitute whom the game file gives no post gets one too. `opens` has each day's first post.
    """
    seats, start = _Seats(game, evidence, opens, players_all_started=True), min(opens.values(), default=None)
    seats.take(seats.handovers.stated())
    if any(name_key(voter) not in seats.seated for voter in evidence.voters(END if start is None else start)):
        seats.take(seats.handovers.implied_by_lists())
        seats.take(seats.handovers.named_together(start, seats.seated))
    seats.ask_about_unsure_lines()
    return replace(game, subs=tuple(map(seats.dated, seats.subs))), seats.questions


def sort_out_players(game: Game, evidence: Evidence, opens: Mapping[int, int]) -> Game:
    """Divide `players`, which has all who ever played, into those who started and their substitutes."""
    seats = _Seats(game, evidence, opens, players_all_started=False)
    found, start = seats.handovers, min(opens.values(), default=None)
    seats.take([*found.stated(), *found.implied_by_lists(), *found.named_together(start, None)])
    newcomers = {name_key(sub.newcomer) for sub in seats.subs} - seats.returning
    everyone = {name_key(name): name for name in (*(sub.out for sub in seats.subs), *game.players)}
    in_order = dict.fromkeys((*map(name_key, game.players), *everyone))
    players = [everyone[key] for key in in_order if key not in newcomers]
    following = {name_key(sub.out): sub for sub in seats.subs}
    subs: list[Sub] = []
    for name in players:
        since = 0  # no substitute starts before the one whom they replace
        while name_key(name) not in seats.returning and (sub := following.pop(name_key(name), None)):
            since = max(since, sub.post or 0)
            subs.append(sub if sub.post is None else replace(sub, post=since))
            name = sub.newcomer
    return replace(game, players=tuple(players), subs=tuple(subs))


class _Seats:
    """Turns handovers into substitutes. Unless `players_all_started`, the game's players may include some."""

    def __init__(
        self, game: Game, evidence: Evidence, opens: Mapping[int, int], *, players_all_started: bool
    ) -> None:
        self._game, self._evidence, self._opens = game, evidence, opens
        self._players_all_started, self._gms = players_all_started, set(map(name_key, game.gm))
        self.handovers, self.subs, self.questions = Handovers(evidence), list(game.subs), list[Question]()
        self.seated = set(map(name_key, game.accounts_in_play))
        self.returning: set[str] = set()  # dead players who came back in another seat

    def take(self, found: Iterable[Handover]) -> None:
        """Two handovers of one seat may be told out of order, so those that don't fit are tried again."""
        handovers = list(found)
        while (left := [each for each in handovers if not self._take(each)]) and len(left) < len(handovers):
            handovers = left

    def _take(self, handover: Handover) -> bool:
        """Add the substitute, and return whether the handover is now accounted for."""
        new, told = name_key(handover.newcomer), handover.told
        for place, sub in enumerate(self.subs):
            if name_key(sub.newcomer) == new:
                if sub.post is None and told and handover.stated:
                    self.subs[place] = replace(sub, post=self._first_post(sub.out, sub.newcomer, told.number))
                return True
        if not (out := self._leaver(handover)):
            return False
        since = self._first_post(out, new, told.number) if told else None
        if told and self._is_a_dead_players_return(handover, told):
            self.returning.add(new)
            since = told.number
        elif (new in self.seated and self._players_all_started) or self._play_side_by_side(out, handover):
            return False
        self.subs.append(sub := Sub(out, handover.newcomer, since))
        self.seated |= {name_key(out), new}
        if told and not handover.stated:
            self._ask(sub, told, handover)
        return True

    def _leaver(self, handover: Handover) -> str | None:
        """Return who holds the seat now, or None if that seat can't be handed to this newcomer."""
        occupants, new = self._occupants(handover.out), name_key(handover.newcomer)
        out = occupants[-1]
        is_filed = any(name_key(sub.out) == name_key(handover.out) for sub in self._game.subs)
        # A GM may name a seat by an earlier player, but a guess from the lists may not.
        is_stale = out != handover.out and not (handover.stated and handover.told)
        has_a_seat = name_key(out) in self.seated or (not self._players_all_started and new in self.seated)
        can_join = new and new not in {*map(name_key, occupants), *self._gms}
        fits = has_a_seat and can_join and len(self.subs) < limits.PLAYERS
        return out if fits and not (is_filed or is_stale) else None

    def _occupants(self, name: str) -> list[str]:
        """Return everyone who has held that player's seat so far, in order."""
        before = {name_key(sub.newcomer): sub.out for sub in reversed(self.subs)}
        after = {name_key(sub.out): sub.newcomer for sub in reversed(self.subs)}
        names = [name]
        while (earlier := before.get(name_key(names[0]))) and earlier not in names:
            names.insert(0, earlier)
        while (later := after.get(name_key(names[-1]))) and later not in names:
            names.append(later)
        return names

    def _is_a_dead_players_return(self, handover: Handover, told: Post) -> bool:
        before = self._evidence.gm_posts(self._evidence.next_vote(-1), told.number)
        dead = {death.name for said in before for death in said.deaths if death.confidence == "sure"}
        return handover.stated and name_key(handover.newcomer) in self.seated and handover.newcomer in dead

    def _play_side_by_side(self, out: str, handover: Handover) -> bool:
        """Whether several of the GM's lists have both players, so that the GM named the wrong leaver."""
        later_voters = self._evidence.voters(handover.told.number if handover.told else 0)
        if self._players_all_started and out not in later_voters:
            return False  # which spares reading the lists
        return sum({out, handover.newcomer} <= set(each.names) for _, each in self.handovers.lists) > 1

    def _ask(self, sub: Sub, told: Post, handover: Handover) -> None:
        day = Openings(self._opens).day_of(told.number) or min(self._opens, default=1)
        reason = f"The GM's list has {sub.newcomer}, who is not on the roster, and lacks {sub.out}."
        denial = "this list is a slip"
        if handover.topic == "sub":
            reason = f"This post names {sub.newcomer}, who goes on to vote, and {sub.out}, who falls silent."
            denial = "nobody is replaced"
        start = self._evidence.posts_in(sub.post or told.number)[0]
        answers = replacing(sub.out, sub.newcomer, start), ignoring(denial, day, told, handover.topic)
        self.questions.append(Question(day, told, "unsure-statement", reason, answers))

    def ask_about_unsure_lines(self) -> None:
        """Ask about each line that may tell of a substitute, where the leaver still has the seat."""
        holders = self.seated - {name_key(sub.out) for sub in self.subs}
        day_of = Openings(self._opens).day_of
        for post, sub in self.handovers.unsure:
            is_open = name_key(sub.out) in holders and name_key(sub.newcomer) not in self.seated | self._gms
            if is_open and (day := day_of(post.number)) is not None:
                stays = ignoring(f"{sub.out} keeps the seat", day, post, "sub")
                answers = stays, replacing(sub.out, sub.newcomer, post)
                self.questions.append(about_claim(day, post, sub, "may tell of a substitute", answers))

    def _first_post(self, out: str, newcomer: str, told: int) -> int:
        """Return where the newcomer takes the seat: at a vote earlier that day, or else at the GM's post."""
        today = max((post for post in self._opens.values() if post < told), default=told)
        left = max((post for post in self._evidence.posts_by(out) if post < told), default=-1)
        votes = self._evidence.votes_in(max(left, today), told)
        return next((vote.post for vote in votes if name_key(vote.voter) == name_key(newcomer)), told)

    def dated(self, sub: Sub) -> Sub:
        """Give a post to a substitute who posted during the sign-ups, as that post must not be their start.

        Any other substitute with no post starts at their first, which needs no post to be given.
        """
        starts = sorted(self._opens.values())
        posts = self._evidence.posts_by(sub.newcomer) if sub.post is None and starts else []
        if not posts or posts[0] >= starts[0] or name_key(sub.newcomer) in map(name_key, self._game.players):
            return sub
        first = next((post for post in posts if post >= starts[0]), END)
        leaver_played = any(post >= starts[0] for post in self._evidence.posts_by(sub.out))
        joins_on_the_first_day = first < min(starts[1:], default=END + 1)
        return sub if joins_on_the_first_day and not leaver_played else replace(sub, post=first)
