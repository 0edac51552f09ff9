"""Reads orders from a pasted private message. Each comes with the edit that would record it; none is made."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from msgspec.structs import replace

from ...counters.orders import options
from ...counters.orders.limits import admit
from ...counters.replay import Replay
from ...counters.roles import teams
from ...data.game import Order
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder, ReadOrders
from ...data.results.status import GivenOrder
from ...data.speech import NO_LYNCH, Match
from ...errors import WolftallyError
from ...parsers.orders.quotes import split_quotes
from ...parsers.orders.reading import OrderRequest
from ...parsers.orders.requests import Setting, read_order_requests
from ...reports.status import order_words
from ..jobs.status import current_cycle
from .candidates import (
    abilities_meant,
    aimed_outside_the_team,
    candidate_orders,
    hints_for,
    repeats_of_last_night,
    variants_for_other_names,
    with_own_powers,
)
from .doubts import (
    doubts_about_earlier_orders,
    doubts_about_the_order,
    doubts_about_time,
    may_keep_the_carrier,
)
from .passes import read_pass, without_an_order
from .sender import Sender

LONGEST_MESSAGE = 10_000  # characters


def read_orders(
    replay: Replay,
    name: str,
    text: str,
    night: int | None = None,
    sent: datetime | None = None,
    now: datetime | None = None,
) -> ReadOrders:
    """Return the orders in a message from the player called `name`.

    They are for the latest day and its night, unless `night` names an earlier night or the next.
    `now` is the present, for a replay that was made some time ago.
    """
    if night is not None and night > current_cycle(replay) + 1:
        raise WolftallyError(
            f"It is too early for night {night}'s orders: it is day {current_cycle(replay)}."
        )
    if len(text) > LONGEST_MESSAGE:
        raise WolftallyError(f"The message is over {LONGEST_MESSAGE:,} characters. Paste only its orders.")
    sender = Sender(replay, name, current_cycle(replay) if night is None else night, sent, now)
    orders, name = tuple(_read_message(sender, text)), sender.day.name(sender.seat)
    return ReadOrders(sender=name, cycle=sender.cycle, orders=orders, warnings=replay.facts.notes)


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


def _read_message(sender: Sender, text: str) -> list[ReadOrder]:
    """Return the message's orders, each judged as if the orders before it had been recorded.

    Of several that replace each other, the first is the best reading.
    """
    readings: list[ReadOrder] = []
    first_at: dict[tuple[str, int, bool], int] = {}  # the place in `readings` of each ability's order
    for request in _requests_in(sender, text):
        if not (read := _read_request(sender, request)):
            continue
        read = read if read.uses else replace(read, uses=tuple(abilities_meant(sender, request)))
        if choice := _choice_of_abilities(sender, request, read, readings):
            place, either = choice
            readings[place] = either
            continue
        key = (read.order.use, read.cycle, read.standing) if read.order else None
        place = first_at.setdefault(key, len(readings)) if key else len(readings)
        if place == len(readings):
            readings.append(read)
        elif read.order != readings[place].order:
            readings[place] = _with_a_rival(readings[place], read)
        else:
            readings[place] = replace(readings[place], doubt=readings[place].doubt or read.doubt)
    return readings


def _choice_of_abilities(
    sender: Sender, request: OrderRequest, read: ReadOrder, earlier: list[ReadOrder]
) -> tuple[int, ReadOrder] | None:
    """Return an earlier order's place, and a reading that offers either order, if only it bars this one.

    A player who may use one ability a night can change their mind within a message.
    """
    own = [
        place
        for place, each in enumerate(earlier)
        if each.order and each.edit and each.order.use not in read.uses
        if sender.abilities[each.order.use].shared == "no"
    ]
    if not (read.refused and own):
        return None
    alone, rival = _read_request(sender.afresh(), request), earlier[own[-1]]
    if not (alone and alone.edit):
        return None
    alone = replace(
        alone, uses=read.uses, replaces=tuple(each for each in alone.replaces if each not in rival.replaces)
    )
    return own[-1], _with_a_rival(alone, rival) if request.is_a_change else _with_a_rival(rival, alone)


def _requests_in(sender: Sender, text: str) -> list[OrderRequest]:
    """Return the message's requests.

    The words of other roles may be mere talk, so they count only if the sender gives no order.
    """
    game, spellings = sender.replay.game, sender.day.rules.spellings
    names = (*sender.replay.roster.seats.values(), *game.aliases.values(), *game.accounts.values())
    setting = Setting(sender.seat, sender.cycle, list(chain(*names)), game.gm, sender.match_target)
    with_hints = replace(setting, hints=hints_for(sender))
    own = read_order_requests(text, sender.own_abilities, spellings, with_hints)
    is_aimed = any(request.denied or sender.match_target(request.target).seats for request in own)
    if not is_aimed and (repeats := repeats_of_last_night(sender, split_quotes(text)[0])):
        repeated = {use for request in repeats for use in request.uses}
        return [*repeats, *(request for request in own if repeated.isdisjoint(request.uses))]
    if any(request.uses or not request.doubt for request in own):
        return own
    others = read_order_requests(text, sender.player_abilities, spellings, setting)
    return others if any(request.uses for request in others) else own


def _read_request(sender: Sender, request: OrderRequest) -> ReadOrder | None:
    """Return the best reading of a request, or None if the request is no order at all."""
    uses = abilities_meant(sender, request)
    if request.denied:
        return read_pass(sender, request, uses)
    if request.keeps_target:
        return _read_new_carrier(sender, request, uses)
    request = aimed_outside_the_team(sender, request, uses)
    named = sender.match_target(request.target)
    seats = [seat for seat in (*named.seats, *named.rivals) if seat != NO_LYNCH]
    if not request.uses and not (seats and uses):
        return None
    candidates = [order for use in uses for order in candidate_orders(sender, request, use, seats)]
    if not candidates:
        problem = f'No player fits "{request.target}".' if request.target else "It names no player."
        phase = sender.abilities[uses[0]].phase
        return ReadOrder(
            words=request.words, phase=phase, cycle=_cycle_of(sender, request), order=None, doubt=problem
        )
    return _choose(sender, request, candidates, named, seats)


def _cycle_of(sender: Sender, request: OrderRequest) -> int:
    return sender.cycle + 1 if request.night == sender.cycle + 1 else sender.cycle


def _read_new_carrier(sender: Sender, request: OrderRequest, uses: list[str]) -> ReadOrder | None:
    """Read a request such as "let Rudd do the kill" as the team's recorded order, given again."""
    filed = [given.order for _, given in sender.replacements.filed("night", sender.cycle)]
    if order := next((order for order in reversed(filed) if order.use in uses and order.on), None):
        request = replace(request, uses=(order.use,), target=order.on, keeps_target=False)
        return _read_request(sender, replace(request, is_in_the_first_person=not request.carrier))
    doubt = f"It says who carries out the {as_words(uses[0])}, but no target has been recorded."
    return without_an_order(sender, request, doubt)


def _choose(
    sender: Sender, request: OrderRequest, candidates: list[Order], named: Match, seats: list[str]
) -> ReadOrder:
    """Return the reading of the best candidate. If it is lawful, later orders are judged after it."""
    cycle = _cycle_of(sender, request)
    replaced = _take_back(sender, candidates, cycle, request.standing)
    lawful = [order for order in candidates if not sender.refusal(order)]
    # A name is never bent onto another player to make the order lawful.
    fitting = [order for order in candidates if order.on not in seats[1:]] or candidates
    best = next((order for order in fitting if order in lawful), fitting[0])
    variants = (
        *variants_for_other_names(sender, request, best),
        *_with_old_carriers(sender, request, best, replaced),
        *with_own_powers(sender, request, best),
    )
    lawful = list(dict.fromkeys((*lawful, *(order for order in variants if not sender.refusal(order)))))
    offered = {order: sender.named_with_edit(order, cycle, request.standing) for order in (best, *lawful)}
    read = ReadOrder(
        words=request.words,
        phase=sender.phase_of(best),
        cycle=cycle,
        order=offered[best][0],
        is_ahead=cycle != sender.cycle,
        standing=request.standing and sender.phase_of(best) == "night",
        others=tuple(offered[order] for order in lawful if order != best),
        replaces=tuple(replaced),
        cancelled_passes=sender.replacements.passes(best.use, cycle),
    )
    if is_ambiguous := best.on in named.seats and len(named.seats) > 1:
        doubt = f'"{request.target}" fits {" and ".join(map(sender.day.name, seats))}.'
    else:
        # Words for a power that the sender can't use now must not pass for the team's kill.
        rivals = candidates if sender.abilities[best.use].expected else []
        doubts = chain(
            doubts_about_the_order(sender, request, best, named, {order.use for order in (*lawful, *rivals)}),
            doubts_about_time(sender, request, read),
            doubts_about_earlier_orders(sender, request, read),
        )
        doubt = next(doubts, "")
    read = replace(read, doubt=doubt)
    if newer := next((given.order for given in replaced if sender.is_surely_before(given.order)), None):
        why_not = f"{order_words(newer)} was sent later"
        reply = f"I can't take your order: {why_not}."
        return replace(read, refused=why_not, reply=reply, replaces=(), others=())
    if is_ambiguous:
        return replace(read, order=None, others=tuple(map(offered.__getitem__, lawful)))
    if why := sender.refusal(best):
        # A day order has acted already, and may have used up what a repeat of it would need.
        if read.phase == "day" and any(_is_same(given.order, offered[best][0]) for given in replaced):
            why = "it has been recorded already"
            return replace(read, refused=why, reply=f"Your order ({order_words(offered[best][0])}) stands.")
        return replace(read, refused=why, reply=sender.refusal_reply(best, why))
    states = (sender.day, sender.night) if read.phase == "day" else (sender.night,)
    for state in states if cycle == sender.cycle else ():
        admit(state, [best], read.phase, sender.cycle, lambda _: None)
    return replace(read, edit=offered[best][1])


def _take_back(sender: Sender, candidates: list[Order], cycle: int, standing: bool) -> list[GivenOrder]:
    """Return the orders that a new one replaces, and judge what follows without them."""
    replaced = []
    for new in candidates:
        for order, given in sender.replacements.take_out(new, cycle, standing=standing):
            replaced.append(given)
            for state in (sender.day, sender.night) if given.phase == "day" else (sender.night,):
                state.refund(order, cycle)
    return replaced


def _with_old_carriers(
    sender: Sender, request: OrderRequest, best: Order, replaced: list[GivenOrder]
) -> Iterator[Order]:
    """Yield the new order with the old carrier, or the old order with a new one, where that may be meant."""
    for old in (given.order for given in replaced):
        if best.on and old.on and best.on in teams.senders_as_one(sender.day, sender.seat, best.use):
            yield replace(best, by=best.on, on=sender.match_target(old.on).seats[0])
        if may_keep_the_carrier(sender, request, old, options.with_names(sender.day, best)):
            yield replace(best, by=sender.match_target(old.by).seats[0])
