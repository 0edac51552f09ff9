"""The reasons, in the state of the game, why the GM should look twice at an order that has been read."""

from collections.abc import Iterator

from ...counters.roles import teams
from ...data.game import Order
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder
from ...data.speech import Match
from ...parsers.orders.reading import OrderRequest
from ...reports.status import order_words
from .sender import MAY_BE_LATE, Sender


def doubts_about_the_order(
    sender: Sender, request: OrderRequest, best: Order, named: Match, lawful_uses: set[str]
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
    if len(lawful_uses) > 1:
        yield f"It may mean {as_words(' or '.join(sorted(lawful_uses)))}."
    if best.post is not None and request.post is None:
        yield f"It gives no post, so it is taken as of the latest, #{best.post}."


def doubts_about_time(sender: Sender, request: OrderRequest, read: ReadOrder) -> Iterator[str]:
    if request.night not in (None, read.cycle):
        yield f"It is for night {request.night}, and the coming night is night {sender.cycle}."
    if read.phase == "day" and (request.standing or read.is_ahead):
        yield "A day order holds for one day, and the message speaks of other nights."
    day = sender.replay.days.get(sender.cycle)
    if day and day.night_hint and day.night_deadline and sender.sent and sender.sent >= day.night_deadline:
        yield day.night_hint.sentence
    if read.phase == "night" and not read.is_ahead and sender.may_be_late():
        yield MAY_BE_LATE
    if not read.order:
        return
    ability = sender.abilities[read.order.use]
    if read.is_ahead and (ability.uses or not (ability.twice_running and ability.same_target_twice_running)):
        yield "Whether it is allowed depends on tonight, so it can't be checked yet."
    if read.phase == "day" and read.replaces:
        yield f"It takes back {order_words(read.replaces[0].order)}, which may have been acted on."
    if other := next((given for given in read.replaces if given.order.use != read.order.use), None):
        yield f"It may be meant as well as {order_words(other.order)}, which the rules don't allow."
    # Without [roles], nothing says whether a player has two abilities or two words for one.
    if read.phase == "night" and not sender.day.knows_roles:
        for _, given in sender.replacements.filed("night", read.cycle):
            yield f"It may be meant in place of {order_words(given.order)}."
