"""The reasons, in the state of the game, why the GM should look twice at an order that has been read."""

from collections.abc import Iterator

from ...counters.orders import options
from ...counters.roles import teams
from ...data.book import Ability
from ...data.game import Order
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder
from ...data.speech import Match
from ...parsers.orders.reading import OrderRequest
from ...reports.status import order_words
from .sender import MAY_BE_LATE, Sender

_STEM = 3  # letters


def doubts_about_the_order(
    sender: Sender, request: OrderRequest, best: Order, named: Match, possible_uses: set[str]
) -> Iterator[str]:
    """Yield each reason why the GM should look twice at the best reading."""
    if request.doubt:
        yield request.doubt
    if not sender.carrier_of(request, best.use):
        yield f'"{request.carrier}" is no teammate who can carry it out.'
    if best.on in named.seats and not named.sure:
        yield f'"{request.target}" is not surely {sender.day.name(str(best.on))}.'
    team = teams.senders_as_one(sender.day, sender.seat, best.use)
    if sender.day.knows_roles and best.on in team and best.on != best.by:
        yield f"{sender.day.name(str(best.on))} is on their own team."
    if possible_uses - {best.use}:
        yield f"It may mean {as_words(' or '.join(sorted(possible_uses)))}."
    if best.post is not None and request.post is None:
        yield f"It gives no post, so it is taken as of the latest, #{best.post}."


def doubts_about_time(sender: Sender, request: OrderRequest, read: ReadOrder) -> Iterator[str]:
    if request.night not in (None, read.cycle):
        yield f"It is for night {request.night}, and the coming night is night {sender.cycle}."
    if read.phase == "day" and (request.standing or read.is_ahead):
        yield "A day order holds for one day, and the message speaks of other nights."
    day = sender.replay.days.get(sender.cycle)
    if day and (hint := day.night_hint):
        earliest = min(filter(None, (day.night_deadline, hint.deadline)), default=None)
        if sender.sent and earliest and sender.sent >= earliest:
            yield hint.sentence
    if read.phase == "night" and not read.is_ahead and sender.may_be_late():
        yield MAY_BE_LATE
    if not read.order:
        return
    ability = sender.abilities[read.order.use]
    if read.is_ahead and (ability.uses or not (ability.twice_running and ability.same_target_twice_running)):
        yield "Whether it is allowed depends on tonight, so it can't be checked yet."
    names_the_other_phase = request.phase not in (None, read.phase)
    if names_the_other_phase and not _is_the_books_word(request.verb, read.order.use, ability):
        yield f"It speaks of the {request.phase}, and this order acts by {read.phase}."


def _is_the_books_word(verb: str, use: str, ability: Ability) -> bool:
    """Whether any verb is the ability's own name, and no slang that could as well be about the vote."""
    words = (*use.split("-"), *ability.effect)
    return not verb or any(word[:_STEM] == verb[:_STEM].lower() for word in words)


def doubts_about_earlier_orders(sender: Sender, request: OrderRequest, read: ReadOrder) -> Iterator[str]:
    """Yield each reason why the order may replace more, or less, than the reading says."""
    assert read.order
    name = sender.day.name(sender.seat)
    for old in (given.order for given in read.replaces):
        if read.phase == "day":
            yield f"It takes back {order_words(old)}, which may have been acted on."
        if old.use != read.order.use or (request.is_an_addition and old.on != read.order.on):
            yield f"It may be meant as well as {order_words(old)}, which the rules don't allow."
        if old.at and sender.sent and old.at > sender.sent and not sender.is_surely_before(old):
            yield f"It came in the same minute as {order_words(old)}, and may be the earlier of the two."
        if old.by != name and not sender.sent and sender.is_out_by_night(sender.seat):
            yield f"{name} is out of the game, so look at when it was sent."
        if may_keep_the_carrier(sender, request, old, read.order):
            yield f"It doesn't say whether {old.by} still carries it out."
    if request.is_a_change and not read.replaces:
        yield from doubts_about_a_change(sender)
    # Without [roles], nothing says who is on a team, or if a player has two abilities or two words for one.
    if read.phase == "night" and not sender.day.knows_roles:
        is_a_team_order = sender.abilities[read.order.use].expected
        by_anyone = sender.replay.game.night_facts(read.cycle).orders if is_a_team_order else ()
        rivals = (old for old in by_anyone if old.use == read.order.use and old.by != sender.seat)
        for old in (*(order for order, _ in sender.replacements.filed("night", read.cycle)), *rivals):
            yield f"It may be meant in place of {order_words(options.with_names(sender.day, old))}."


def doubts_about_a_change(sender: Sender) -> Iterator[str]:
    """Yield a reason for each of the sender's orders that a correction, which replaces none, may be about."""
    places = ((sender.cycle, "orders"), (sender.cycle, "standing"), (sender.cycle + 1, "orders"))
    filed = (order for night, key in places for order, _ in sender.replacements.filed("night", night, key))
    for old in (*filed, *(order for order in sender.carried_over if order.by == sender.seat)):
        yield f"It may take back {order_words(options.with_names(sender.day, old))}, which would still stand."


def may_keep_the_carrier(sender: Sender, request: OrderRequest, old: Order, new: Order) -> bool:
    """Whether the request only changes or repeats a living teammate's target, and names no carrier."""
    if any(map(sender.is_out_by_night, sender.match_target(old.by).seats)):
        return False
    names_a_carrier = request.carrier or request.is_in_the_first_person
    return old.by != new.by and not names_a_carrier and (request.is_a_change or old.on == new.on)
