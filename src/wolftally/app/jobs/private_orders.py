"""Orders from a pasted private message. Nothing is recorded here: each reading comes with its edit."""

from collections.abc import Iterator
from contextlib import nullcontext

from msgspec.structs import replace

from ...counters.night.course import gather
from ...counters.orders import options
from ...counters.orders.limits import admit
from ...counters.orders.refusals import tellable
from ...counters.replay import Replay
from ...counters.state import State
from ...data.book import Phase
from ...data.edits import Edit
from ...data.game import Order
from ...data.gamefile.keys import suggestion
from ...data.results.private_orders import ReadOrder, ReadOrders
from ...data.results.status import order_edit
from ...data.speech import NO_LYNCH, Match
from ...errors import WolftallyError
from ...parsers.private_orders import OrderRequest, read_wishes
from ...reports.status import order_words
from .status import cycle_of

LONGEST_MESSAGE = 10_000  # characters


def read_orders(replay: Replay, sender: str, text: str, night: int | None = None) -> ReadOrders:
    """The orders are for the latest day and its night, unless `night` names an earlier one or the next."""
    if night is not None and night > cycle_of(replay) + 1:
        raise WolftallyError(f"It is too early for night {night}'s orders: it is day {cycle_of(replay)}.")
    if len(text) > LONGEST_MESSAGE:
        raise WolftallyError(f"The message is over {LONGEST_MESSAGE:,} characters. Paste only its orders.")
    reader = _Reader(replay, sender, cycle_of(replay) if night is None else night)
    orders = tuple(reader.read(text))
    name = reader.day.name(reader.seat)
    return ReadOrders(sender=name, cycle=reader.cycle, orders=orders, warnings=replay.facts.notes)


class _Reader:
    """Each order is judged as if those before it in the message had been recorded."""

    def __init__(self, replay: Replay, sender: str, cycle: int) -> None:
        self.replay, self.cycle, self.abilities = replay, cycle, replay.game.rules_on(cycle).abilities
        self.day = replay.state_at(self.cycle)[0]
        self.night, nights = replay.state_at(self.cycle)
        gather(nights.begin(self.cycle))
        found = replay.names.match(sender, self.day.alive, self.day.post)
        if not found.sure or found.seats[0] not in self.day.roles:
            players = map(self.day.name, self.day.roles)
            raise WolftallyError(f'No player is called "{sender}". {suggestion(sender, players)}')
        self.seat = found.seats[0]
        # An order that anyone may give, and that changes what votes are worth, is the GM's own tool.
        self.known = {
            use: a for use, a in self.abilities.items() if a.roles or not {"weight", "needs"} & {*a.effect}
        }
        self.own = {use: a for use, a in self.known.items() if self.day.can(self.seat, a)}

    def read(self, text: str) -> Iterator[ReadOrder]:
        spellings = self.day.rules.spellings
        # Another role's word counts only if the message has none of his own, as it may be mere talk.
        wishes = read_wishes(text, self.own, spellings)
        if not any(wish.uses for wish in wishes):
            wishes = read_wishes(text, self.known, spellings)
        earlier: dict[str, Order] = {}
        aimed = {use for wish in wishes if wish.target and not wish.denied for use in wish.uses}
        for wish in wishes:
            # Beside a whole order, "happy hunting" or "don't eat Pike" is no order of its own.
            chat = not (wish.target or wish.denied or wish.quoted)
            aside = aimed.intersection(wish.uses) and (chat or (wish.denied and wish is not wishes[-1]))
            if aside or not (read := self._reading(wish)):
                continue
            if read.order and (before := earlier.get(read.order.use)):
                if before == read.order:
                    continue
                read = replace(read, doubt=read.doubt or f"It replaces {order_words(before)}.")
            earlier |= {read.order.use: read.order} if read.order else {}
            yield read

    def _reading(self, wish: OrderRequest) -> ReadOrder | None:
        uses = self._uses(wish)
        if wish.denied:
            return self._pass(wish, uses)
        named = (
            self.replay.names.match(wish.target, self.day.alive, self.day.post) if wish.target else Match(())
        )
        if wish.target.lower() in ("me", "myself", "self"):
            named = Match((self.seat,), "exact")
        seats = [seat for seat in (*named.seats, *named.rivals) if seat != NO_LYNCH]
        if not wish.uses and not (seats and uses):
            return None
        tried = [order for use in uses for order in self._orders(wish, use, seats)]
        if not tried:
            problem = f'No player fits "{wish.target}".' if wish.target else "It names no player."
            return ReadOrder(
                words=wish.words, phase=self._phase(Order("", uses[0])), order=None, doubt=problem
            )
        lawful = [order for order in tried if not self._why(order)]
        # A name is never bent onto another player to make the order lawful.
        fitting = [order for order in tried if order.on not in seats[1:]] or tried
        best = next((order for order in fitting if order in lawful), fitting[0])
        others = tuple(self._offer(order) for order in lawful if order != best)
        read = ReadOrder(words=wish.words, phase=self._phase(best), order=self._offer(best)[0], others=others)
        if best.on in named.seats and len(named.seats) > 1:
            choices = tuple(map(self._offer, lawful))
            doubt = f'"{wish.target}" fits {" and ".join(map(self.day.name, seats))}.'
            return replace(read, order=None, others=choices, doubt=doubt)
        read = replace(read, doubt=self._doubt(wish, best, named, {order.use for order in lawful}))
        if why := self._why(best):
            return replace(read, refused=why, reply=self._reply(best, why))
        for state in (self.day, self.night) if read.phase == "day" else (self.night,):
            admit(state, [best], read.phase, self.cycle, lambda _: None)
        return replace(read, edit=self._offer(best)[1])

    def _uses(self, wish: OrderRequest) -> list[str]:
        """Those that he has, with the one whose very name he typed first. A bare name is for his own."""
        own = [u for u, a in self.own.items() if a.roles and a.names_player and a.when != "after-lynch"]
        uses = [use for use in wish.uses if use in self.own] or list(wish.uses or own * self.day.knows_roles)
        exact = [use for use in uses if use == "-".join(wish.verb.lower().split())]
        return exact if exact and self.abilities[exact[0]].phase == "night" else uses

    def _orders(self, wish: OrderRequest, use: str, seats: list[str]) -> list[Order]:
        ability, bare = self.abilities[use], Order(self.seat, use)
        if "douse" in ability.effect:
            bare = replace(bare, post=self.day.post if wish.post is None else wish.post)
        if ability.target == "text":
            # A book that takes text knows a player only by his full name.
            whose, house, rest = wish.target.replace("’", "'").partition("'s ")
            named = self.replay.names.match(whose, self.day.alive, self.day.post)
            name = self.day.name(named.seats[0]) if named.sure and named.plain else whose
            # The verb can be a part of the order: a Spy who investigates does not track.
            texts = (f"{wish.verb.lower()} {name}{house}{rest}", f"{name}{house}{rest}", wish.target)
            worded = [replace(bare, on=text) for text in texts[0 if named.sure else 2 :] if wish.target]
            return [order for order in worded if not self._why(order)][:1] or worded[-1:]
        if ability.optional_target and wish.quoted:
            return [replace(bare, text=wish.quoted)]
        if ability.target == "none" or (ability.optional_target and not wish.target):
            return [bare]
        return [replace(bare, on=seat) for seat in seats]

    def _pass(self, wish: OrderRequest, uses: list[str]) -> ReadOrder | None:
        given = [used.order for used in self.night.in_cycle(self.seat, self.cycle) if used.order.use in uses]
        if given or wish.target:
            standing = (
                f" Take {order_words(self._offer(given[0])[0])} out yourself, if it does." if given else ""
            )
            doubt = f"This may take an order back.{standing}"
            return ReadOrder(words=wish.words, phase="night", order=None, doubt=doubt)
        expected = [use for use, ability in self.own.items() if ability.expected]
        meant = [use for use in expected if use in uses and wish.uses]
        doubt = "It is worded as a condition or a question." * wish.hedged
        others = any(a.roles and a.phase == "night" and not a.expected for a in self.own.values())
        if self.day.knows_roles and expected and others and not wish.uses:
            doubt = doubt or f"It may be about his own order, and not about the {expected[0]}."
        # To pass on one of his own powers says nothing of the team's order. Without [roles], a name can't.
        who = self.day.name(self.seat) if self.day.knows_roles else next(iter(meant), None)
        settles = who and (meant or not (wish.uses and expected))
        edit = Edit("add", ("night", self.cycle, "no_order"), who) if settles else None
        return ReadOrder(words=wish.words, phase="night", order=None, passes=True, doubt=doubt, edit=edit)

    def _doubt(self, wish: OrderRequest, best: Order, named: Match, lawful: set[str]) -> str:
        if wish.hedged:
            return "It is worded as a condition or a question, or may be about another night."
        if best.on in named.seats and not named.sure:
            return f'"{wish.target}" is not surely {self.day.name(str(best.on))}.'
        if len(lawful) > 1:
            return f"It may mean {' or '.join(sorted(lawful))}."
        if best.post is not None and wish.post is None:
            return f"It gives no post, so it is taken as of the latest, #{best.post}."
        return "" if wish.uses else "It names a player, but no order."

    def _phase(self, order: Order) -> Phase:
        return self.abilities[order.use].phase

    def _why(self, order: Order) -> str | None:
        if self._phase(order) == "night":
            return options.why_refused(self.night, order, "night", self.cycle)
        if self.cycle not in self.replay.days:
            return "no day has opened"
        with self.day.before_dusk(self.cycle):
            return options.why_refused(self.day, order, "day", self.cycle)

    def _reply(self, order: Order, why: str) -> str:
        by_day = self._phase(order) == "day"
        state: State = self.day if by_day else self.night
        with state.before_dusk(self.cycle) if by_day else nullcontext():
            reason = tellable(state, order, self._phase(order), self.cycle, why)
        what = order_words(self._offer(order)[0])
        return f"I can't take your order ({what}): {reason or 'the rules do not allow it'}."

    def _offer(self, order: Order) -> tuple[Order, Edit]:
        named = options.with_names(self.day, order)
        return named, order_edit(self._phase(order), self.cycle, named)
