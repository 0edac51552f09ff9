"""Reads orders from a pasted private message. Each comes with the edit that would record it; none is made."""

import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from datetime import datetime
from itertools import chain

from msgspec.structs import replace

from ...counters.night.course import accept_orders
from ...counters.orders import options
from ...counters.orders.limits import admit
from ...counters.orders.refusals import reason_for_sender
from ...counters.replay import Replay
from ...counters.roles import teams
from ...counters.state import State
from ...data.book import Phase
from ...data.edits import Edit
from ...data.game import Order
from ...data.gamefile.keys import suggestion
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder, ReadOrders
from ...data.results.status import GivenOrder, order_edit
from ...data.speech import NO_LYNCH, Match
from ...errors import WolftallyError
from ...parsers.orders.reading import OrderRequest
from ...parsers.orders.requests import Setting, read_order_requests
from ...reports.status import order_words
from ..editing.replacements import Replacements
from .status import current_cycle

LONGEST_MESSAGE = 10_000  # characters
_MOST_MENTIONED = 4  # players; a message that names more is a list of reads, not of targets
_BEFORE_A_DESCRIPTION = re.compile(r"^(?:(?:myself|me|as|into|like|the|an?) )+", re.I)
_MAY_BE_LATE = "The night's deadline has passed, so look at when it was sent."


def read_orders(
    replay: Replay, sender: str, text: str, night: int | None = None, sent: datetime | None = None
) -> ReadOrders:
    """Return the orders in a message from `sender`.

    They are for the latest day and its night, unless `night` names an earlier night or the next.
    """
    if night is not None and night > current_cycle(replay) + 1:
        raise WolftallyError(
            f"It is too early for night {night}'s orders: it is day {current_cycle(replay)}."
        )
    if len(text) > LONGEST_MESSAGE:
        raise WolftallyError(f"The message is over {LONGEST_MESSAGE:,} characters. Paste only its orders.")
    reader = _OrderReader(replay, sender, current_cycle(replay) if night is None else night, sent)
    orders = tuple(reader.read(text))
    name = reader.day.name(reader.seat)
    return ReadOrders(sender=name, cycle=reader.cycle, orders=orders, warnings=replay.facts.notes)


def _sent_after(filed: Iterable[GivenOrder], moment: datetime) -> Order | None:
    return next((each.order for each in filed if each.order.at and each.order.at > moment), None)


def _is_same(order: Order, other: Order) -> bool:
    return (order.by, order.use, order.on) == (other.by, other.use, other.on)


def _with_a_rival(first: ReadOrder, rival: ReadOrder) -> ReadOrder:
    """Return an unsure reading that offers each lawful one of two orders which replace each other."""
    best, other = (rival, first) if rival.edit and not first.edit else (first, rival)
    assert best.order and other.order
    offered = [(other.order, other.edit)] if other.edit else []
    others = dict([*best.others, *offered, *other.others])
    others.pop(best.order, None)
    doubt = best.doubt or f"It also says {order_words(other.order)}."
    return replace(best, doubt=doubt, others=tuple(others.items()), replaces=first.replaces + rival.replaces)


class _OrderReader:
    """Reads one sender's message. Each order is judged as if the orders before it had been recorded."""

    def __init__(self, replay: Replay, sender: str, cycle: int, sent: datetime | None) -> None:
        self.sent = sent
        self.replay, self.cycle, self.abilities = replay, cycle, replay.game.rules_on(cycle).abilities
        # `day` and `night` are separate states, against which day orders and night orders are judged.
        self.day = replay.state_at(self.cycle)[0]
        self.night, nights = replay.state_at(self.cycle)
        accept_orders(tonight := nights.begin(self.cycle))
        self.carried_over = tonight.carried_over
        found = replay.names.match(sender, self.day.alive, self.day.post)
        if not found.sure or found.seats[0] not in self.day.roles:
            players = map(self.day.name, self.day.roles)
            raise WolftallyError(f'No player is called "{sender}". {suggestion(sender, players)}')
        self.seat = found.seats[0]
        self.replacements = Replacements(replay, self.day, self.seat)
        # An order that anyone may give, and that changes what votes are worth, is the GM's own tool.
        self.player_abilities = {
            use: ability
            for use, ability in self.abilities.items()
            if ability.roles or {"weight", "needs"}.isdisjoint(ability.effect)
        }
        self.own_abilities = {
            use: ability for use, ability in self.player_abilities.items() if self.day.can(self.seat, ability)
        }

    def read(self, text: str) -> list[ReadOrder]:
        """Return the message's orders. Of several that replace each other, the first is the best reading."""
        readings: list[ReadOrder] = []
        first_at: dict[tuple[str, int, bool], int] = {}  # the place in `readings` of each ability's order
        for request in self._requests_in(text):
            if not (read := self._read_request(request)):
                continue
            read = read if read.uses else replace(read, uses=tuple(self._abilities_meant(request)))
            key = (read.order.use, read.cycle, read.standing) if read.order else None
            place = first_at.setdefault(key, len(readings)) if key else len(readings)
            if place == len(readings):
                readings.append(read)
            elif read.order != readings[place].order:
                readings[place] = _with_a_rival(readings[place], read)
        return readings

    def _requests_in(self, text: str) -> list[OrderRequest]:
        """Return the message's requests.

        The words of other roles may be mere talk, so they count only if the sender gives no order.
        """
        game, spellings = self.replay.game, self.day.rules.spellings
        names = (*self.replay.roster.seats.values(), *game.aliases.values(), *game.accounts.values())
        setting = Setting(self.seat, self.cycle, list(chain(*names)), game.gm, self._match_target)
        own = read_order_requests(text, self.own_abilities, spellings, setting)
        if any(request.uses or not request.doubt for request in own):
            return own
        others = read_order_requests(text, self.player_abilities, spellings, setting)
        return others if any(request.uses for request in others) else own

    def _read_request(self, request: OrderRequest) -> ReadOrder | None:
        """Return the best reading of a request, or None if the request is no order at all."""
        uses = self._abilities_meant(request)
        if request.denied:
            return self._read_pass(request, uses)
        if request.keeps_target:
            return self._read_new_carrier(request, uses)
        request = self._aimed_outside_the_team(request, uses)
        named = self._match_target(request.target)
        seats = [seat for seat in (*named.seats, *named.rivals) if seat != NO_LYNCH]
        if not request.uses and not (seats and uses):
            return None
        candidates = [order for use in uses for order in self._candidate_orders(request, use, seats)]
        if not candidates:
            problem = f'No player fits "{request.target}".' if request.target else "It names no player."
            phase = self.abilities[uses[0]].phase
            return ReadOrder(
                words=request.words, phase=phase, cycle=self._cycle_of(request), order=None, doubt=problem
            )
        return self._choose(request, candidates, named, seats)

    def _aimed_outside_the_team(self, request: OrderRequest, uses: list[str]) -> OrderRequest:
        """Return an unsure request for a team's order with another player, if it is aimed at a teammate."""
        if not (request.doubt and uses and self.day.knows_roles):
            return request
        team = teams.senders_as_one(self.day, self.seat, uses[0]) - {self.seat}
        outsiders = [name for name in request.mentioned if team.isdisjoint(self._match_target(name).seats)]
        if team.isdisjoint(self._match_target(request.target).seats) or not outsiders:
            return request
        return replace(request, target=outsiders[-1])

    def _with_those_mentioned(self, request: OrderRequest, best: Order) -> Iterator[Order]:
        """Yield the order with each other player that an unsure message names, as its carrier or target."""
        ability = self.abilities[best.use]
        if (
            not (request.doubt and best.on and ability.names_player)
            or len(request.mentioned) > _MOST_MENTIONED
        ):
            return
        team = teams.senders_as_one(self.day, self.seat, best.use) if self.day.knows_roles else set()
        for named in map(self._match_target, request.mentioned):
            if named.sure and (seat := named.seats[0]) != best.on:
                yield replace(best, by=seat) if seat in team else replace(best, on=seat)

    def _cycle_of(self, request: OrderRequest) -> int:
        return self.cycle + 1 if request.night == self.cycle + 1 else self.cycle

    def _read_new_carrier(self, request: OrderRequest, uses: list[str]) -> ReadOrder | None:
        """Read a request such as "let Rudd do the kill" as the team's recorded order, given again."""
        filed = [given.order for _, given in self.replacements.filed("night", self.cycle)]
        if order := next((order for order in reversed(filed) if order.use in uses and order.on), None):
            return self._read_request(
                replace(request, uses=(order.use,), target=order.on, keeps_target=False)
            )
        doubt = f"It says who carries out the {as_words(uses[0])}, but no target has been recorded."
        return self._without_an_order(request, doubt)

    def _match_target(self, target: str) -> Match:
        if not target:
            return Match(())
        if target.lower() in ("me", "myself", "self"):
            return Match((self.seat,), "exact")
        return self.replay.names.match(target, self.day.alive, self.day.post)

    def _choose(
        self, request: OrderRequest, candidates: list[Order], named: Match, seats: list[str]
    ) -> ReadOrder:
        """Return the reading of the best candidate. If it is lawful, later orders are judged after it."""
        cycle = self._cycle_of(request)
        replaced = self._take_back(candidates, cycle, request.standing)
        lawful = [order for order in candidates if not self._refusal(order)]
        # A name is never bent onto another player to make the order lawful.
        fitting = [order for order in candidates if order.on not in seats[1:]] or candidates
        best = next((order for order in fitting if order in lawful), fitting[0])
        mentioned = (order for order in self._with_those_mentioned(request, best) if not self._refusal(order))
        lawful = list(dict.fromkeys((*lawful, *mentioned)))
        offered = {order: self._named_with_edit(order, cycle, request.standing) for order in (best, *lawful)}
        read = ReadOrder(
            words=request.words,
            phase=self._phase(best),
            cycle=cycle,
            order=offered[best][0],
            is_ahead=cycle != self.cycle,
            standing=request.standing and self._phase(best) == "night",
            others=tuple(offered[order] for order in lawful if order != best),
            replaces=tuple(replaced),
            cancelled_passes=self.replacements.passes(best.use, cycle),
        )
        if is_ambiguous := best.on in named.seats and len(named.seats) > 1:
            doubt = f'"{request.target}" fits {" and ".join(map(self.day.name, seats))}.'
        else:
            doubts = self._doubts(request, best, named, {order.use for order in lawful})
            doubt = next(chain(doubts, self._doubts_about_time(request, read)), "")
        read = replace(read, doubt=doubt)
        if self.sent and (newer := _sent_after(replaced, self.sent)):
            why_not = f"{order_words(newer)} was sent later"
            reply = f"I can't take your order: {why_not}."
            return replace(read, refused=why_not, reply=reply, replaces=(), others=())
        if is_ambiguous:
            return replace(read, order=None, others=tuple(map(offered.__getitem__, lawful)))
        if why := self._refusal(best):
            # A day order has acted already, and may have used up what a repeat of it would need.
            if read.phase == "day" and any(_is_same(given.order, offered[best][0]) for given in replaced):
                why = "it has been recorded already"
                return replace(
                    read, refused=why, reply=f"Your order ({order_words(offered[best][0])}) stands."
                )
            return replace(read, refused=why, reply=self._refusal_reply(best, why))
        states = (self.day, self.night) if read.phase == "day" else (self.night,)
        for state in states if cycle == self.cycle else ():
            admit(state, [best], read.phase, self.cycle, lambda _: None)
        return replace(read, edit=offered[best][1])

    def _take_back(self, candidates: list[Order], cycle: int, standing: bool) -> list[GivenOrder]:
        """Return the orders that a new one replaces, and judge what follows without them."""
        replaced = []
        for new in candidates:
            for order, given in self.replacements.take_out(new, cycle, standing=standing):
                replaced.append(given)
                for state in (self.day, self.night) if given.phase == "day" else (self.night,):
                    state.refund(order, cycle)
        return replaced

    def _carrier(self, request: OrderRequest, use: str) -> str | None:
        """Return the seat that carries the order out, or None if the message names one who can't."""
        if not request.carrier:
            return self.seat
        named = self._match_target(request.carrier)
        team = teams.senders_as_one(self.day, self.seat, use) & self.day.alive
        return named.seats[0] if named.sure and named.seats[0] in team else None

    def _abilities_meant(self, request: OrderRequest) -> list[str]:
        """Return the abilities that a request could mean.

        The sender's own abilities win over other roles', and a night ability whose very name was typed wins
        over the rest. A bare name could be for any ability of the sender's role that targets a player.
        """
        if request.uses:
            uses = [use for use in request.uses if use in self.own_abilities] or list(request.uses)
        elif self.day.knows_roles:
            uses = [
                use
                for use, ability in self.own_abilities.items()
                if ability.roles and ability.names_player and ability.when != "after-lynch"
            ]
        else:
            uses = []
        # A bare name is likelier to be the team's expected order than any other.
        uses.sort(key=lambda use: not request.uses and not self.abilities[use].expected)
        exact = [use for use in uses if use == "-".join(request.verb.lower().split())]
        return exact if exact and self.abilities[exact[0]].phase == "night" else uses

    def _candidate_orders(self, request: OrderRequest, use: str, seats: list[str]) -> list[Order]:
        """Return the orders for one ability that a request could mean, given the seats that it may name."""
        ability, bare = self.abilities[use], Order(self._carrier(request, use) or self.seat, use)
        bare = replace(bare, at=self.sent)
        if ability.takes_two and (second := self._match_target(request.second_target)).sure:
            bare = replace(bare, other=second.seats[0])
        if "swap-lynch" in ability.effect and (spared := self._match_target(request.instead_of)).sure:
            # "Instead of" may also take back the sender's earlier target.
            earlier = {
                order.on for order, _ in self.replacements.filed("day", self.cycle) if order.use == use
            }
            bare = bare if spared.seats[0] in earlier else replace(bare, instead_of=spared.seats[0])
        if "douse" in ability.effect:
            bare = replace(bare, post=self.day.post if request.post is None else request.post)
        if ability.target == "text":
            return self._text_order(request, bare)
        if ability.optional_target and request.quoted:
            return [replace(bare, text=request.quoted)]
        if ability.target == "none" or (ability.optional_target and not request.target):
            return [bare]
        return [replace(bare, on=seat) for seat in seats]

    def _text_order(self, request: OrderRequest, bare: Order) -> list[Order]:
        """Return the order in its first lawful wording, or else as typed. Empty if there is no target."""
        if not request.target:
            return []
        wordings = [request.target, _BEFORE_A_DESCRIPTION.sub("", request.target)]
        owner, possessive, rest = request.target.replace("’", "'").partition("'s ")
        named = self.replay.names.match(owner, self.day.alive, self.day.post)
        if named.sure:
            # A book that takes text knows a player only by their full name.
            name = self.day.name(named.seats[0]) if named.plain else owner
            target = f"{name}{possessive}{rest}"
            # The verb can be a part of the order: a Spy who investigates does not track.
            wordings = [f"{request.verb.lower()} {target}", target, request.target]
        orders = [replace(bare, on=text) for text in wordings]
        lawful = [order for order in orders if not self._refusal(order)]
        return lawful[:1] or [replace(bare, on=request.target)]

    def _read_pass(self, request: OrderRequest, uses: list[str]) -> ReadOrder | None:
        """Read a request such as "no kill tonight", which either passes or takes an order back."""
        accepted = (used.order for used in self.night.in_cycle(self.seat, self.cycle))
        own = (order for order in accepted if order not in self.carried_over)
        filed = (order for order, _ in self.replacements.filed("night", self.cycle))
        revenges = (
            order
            for order in self.carried_over
            if order.by == self.seat and self.abilities[order.use].when == "killed"
        )
        given = [order for order in (*own, *filed, *revenges) if order.use in uses or not request.uses]
        if given or request.target:
            doubt = "This may take an order back."
            if given:
                doubt += (
                    f" Take {order_words(options.with_names(self.day, given[0]))} out yourself, if it does."
                )
            return self._without_an_order(request, doubt)
        passed, deadline = replace(self._without_an_order(request), passes=True), self.night.night_deadline
        if self.sent and deadline and self.sent >= deadline:
            late = "it was sent after the night's deadline"
            return replace(passed, refused=late, reply=f"I can't take your pass: {late}.")
        expected = [use for use, ability in self.own_abilities.items() if ability.expected]
        if not request.uses:
            # To lose a team's kill by mistake costs more than to wait for it.
            uses = self._optional_orders() or expected or uses
        doubt, edit = self._pass_doubt(request, expected), self._pass_edit(request, uses, expected)
        return replace(passed, uses=tuple(uses), doubt=doubt, edit=edit)

    def _without_an_order(self, request: OrderRequest, doubt: str = "") -> ReadOrder:
        return ReadOrder(words=request.words, phase="night", cycle=self.cycle, order=None, doubt=doubt)

    def _pass_doubt(self, request: OrderRequest, expected: list[str]) -> str:
        if request.doubt:
            return request.doubt
        if request.standing or request.night not in (None, self.cycle):
            return "It may be about other nights."
        if self._may_be_late():
            return _MAY_BE_LATE
        if expected and not request.uses and self._optional_orders():
            return f"It is taken to be about their own order, and not about the {expected[0]}."
        return ""

    def _optional_orders(self) -> list[str]:
        """Return the night orders that the sender's roles give, apart from those that the team owes."""
        return [
            use
            for use, ability in self.own_abilities.items()
            if self.day.knows_roles and ability.roles and ability.phase == "night" and not ability.expected
        ]

    def _pass_edit(self, request: OrderRequest, uses: list[str], expected: list[str]) -> Edit | None:
        """Return the edit that records that no order is coming, or None if the pass doesn't settle that."""
        team_uses = [use for use in expected if use in uses]
        for order in self.carried_over:
            if order.use in uses and order.by in teams.senders_as_one(self.day, self.seat, order.use):
                held_back = {"by": self.day.name(order.by), "use": order.use}
                return Edit("add", ("night", self.cycle, "passes"), held_back)
        if not self.day.knows_roles:
            # Without [roles], a player's name can't say which order is meant, so the ability is recorded.
            is_named = team_uses and request.uses
            return Edit("add", ("night", self.cycle, "no_order"), team_uses[0]) if is_named else None
        if expected and uses:
            use = (team_uses or uses)[0]
            return (
                teams.pass_edit(self.day, self.seat, use, self.cycle) if use in self.own_abilities else None
            )
        return Edit("add", ("night", self.cycle, "no_order"), self.day.name(self.seat))

    def _doubts(
        self, request: OrderRequest, best: Order, named: Match, lawful_uses: set[str]
    ) -> Iterator[str]:
        """Yield each reason why the GM should look twice at the best reading."""
        if request.doubt:
            yield request.doubt
        if not self._carrier(request, best.use):
            yield f'"{request.carrier}" is no teammate who can carry it out.'
        if best.on in named.seats and not named.sure:
            yield f'"{request.target}" is not surely {self.day.name(str(best.on))}.'
        team = teams.senders_as_one(self.day, self.seat, best.use)
        if self.day.knows_roles and best.on in team and best.on != best.by:
            yield f"{self.day.name(str(best.on))} is on their own team."
        if len(lawful_uses) > 1:
            yield f"It may mean {as_words(' or '.join(sorted(lawful_uses)))}."
        if best.post is not None and request.post is None:
            yield f"It gives no post, so it is taken as of the latest, #{best.post}."

    def _doubts_about_time(self, request: OrderRequest, read: ReadOrder) -> Iterator[str]:
        if request.night not in (None, read.cycle):
            yield f"It is for night {request.night}, and the coming night is night {self.cycle}."
        if read.phase == "day" and (request.standing or read.is_ahead):
            yield "A day order holds for one day, and the message speaks of other nights."
        day = self.replay.days.get(self.cycle)
        if day and day.night_hint and day.night_deadline and self.sent and self.sent >= day.night_deadline:
            yield day.night_hint.sentence
        if read.phase == "night" and not read.is_ahead and self._may_be_late():
            yield _MAY_BE_LATE
        if not read.order:
            return
        ability = self.abilities[read.order.use]
        if read.is_ahead and (
            ability.uses or not (ability.twice_running and ability.same_target_twice_running)
        ):
            yield "Whether it is allowed depends on tonight, so it can't be checked yet."
        if read.phase == "day" and read.replaces:
            yield f"It takes back {order_words(read.replaces[0].order)}, which may have been acted on."
        if other := next((given for given in read.replaces if given.order.use != read.order.use), None):
            yield f"It may be meant as well as {order_words(other.order)}, which the rules don't allow."
        # Without [roles], nothing says whether a player has two abilities or two words for one.
        if read.phase == "night" and not self.day.knows_roles:
            for _, given in self.replacements.filed("night", read.cycle):
                yield f"It may be meant in place of {order_words(given.order)}."

    def _may_be_late(self) -> bool:
        deadline, now = self.night.night_deadline, self.replay.now
        return bool(not self.sent and deadline and now and now >= deadline)

    def _phase(self, order: Order) -> Phase:
        return self.abilities[order.use].phase

    def _refusal(self, order: Order) -> str | None:
        """Return why the rules forbid the order, or None if they allow it."""
        if self._phase(order) == "night":
            return options.why_refused(self.night, order, "night", self.cycle)
        if self.cycle not in self.replay.days:
            return "no day has opened"
        with self.day.before_dusk(self.cycle):
            return options.why_refused(self.day, order, "day", self.cycle)

    def _refusal_reply(self, order: Order, why: str) -> str:
        """Return a reply to the sender, which gives the reason only if that reveals no secret."""
        by_day = self._phase(order) == "day"
        state: State = self.day if by_day else self.night
        with state.before_dusk(self.cycle) if by_day else nullcontext():
            reason = reason_for_sender(state, order, self._phase(order), self.cycle, why)
        what = order_words(options.with_names(self.day, order))
        return f"I can't take your order ({what}): {reason or 'the rules do not allow it'}."

    def _named_with_edit(self, order: Order, cycle: int, standing: bool) -> tuple[Order, Edit]:
        """Return the order with players' names in place of seats, and the edit that records it."""
        named, phase = options.with_names(self.day, order), self._phase(order)
        edit = order_edit(phase, cycle, named)
        if standing and phase == "night":
            edit = replace(edit, path=(phase, cycle, "standing"))
        return named, edit
