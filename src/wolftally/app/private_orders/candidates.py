"""The orders that one request in a private message could mean."""

import re
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from ...counters.roles import teams
from ...data.game import Order
from ...parsers.orders.reading import LONGEST_SHOWN, OrderRequest
from .sender import Sender

_MOST_MENTIONED = 4  # players; a message that names more is a list of reads, not of targets
_THE_SAME = re.compile(r"^.*\b(?:same|repeat|ditto|as (?:before|last)|no change|unchanged)\b.*", re.I | re.M)
_BEFORE_A_DESCRIPTION = re.compile(r"^(?:(?:myself|me|as|into|like|the|an?) )+", re.I)


def abilities_meant(sender: Sender, request: OrderRequest) -> list[str]:
    """Return the abilities that a request could mean.

    The sender's own abilities win over other roles', and a night ability whose very name was typed wins
    over the rest. A bare name could be for any ability of the sender's role that targets a player.
    """
    if request.uses:
        uses = [use for use in request.uses if use in sender.own_abilities] or list(request.uses)
    else:
        uses = _aimed_powers(sender)
    # A bare name is likelier to be the team's expected order than any other.
    uses.sort(key=lambda use: not request.uses and not sender.abilities[use].expected)
    exact = [use for use in uses if use == "-".join(request.verb.lower().split())]
    return exact if exact and sender.abilities[exact[0]].phase == "night" else uses


def _aimed_powers(sender: Sender) -> list[str]:
    """Return the abilities of the sender's roles that are aimed at a player."""
    return [
        use
        for use, ability in sender.own_abilities.items()
        if sender.day.knows_roles and ability.roles and ability.names_player and ability.when != "after-lynch"
    ]


def with_own_powers(sender: Sender, request: OrderRequest, best: Order) -> list[Order]:
    """Return the sender's own powers on the same player, in place of an order that they may not have meant.

    A Sniper who writes "kill" means their rifle, though the rule book keeps that word for the mafia.
    """
    is_in_doubt = best.use not in sender.own_abilities or (request.doubt and sender.refusal(best))
    if not is_in_doubt or best.on not in sender.day.roles:
        return []
    orders = (candidate_orders(sender, request, use, [best.on]) for use in _aimed_powers(sender))
    return list(chain.from_iterable(orders))


def repeats_of_last_night(sender: Sender, words: str) -> list[OrderRequest]:
    """Return an unsure request for each of the sender's last night orders, if the words may repeat them."""
    if not (same := _THE_SAME.search(words)):
        return []
    doubt = "It seems to repeat last night's order."
    return [
        OrderRequest(
            words=same[0].strip()[:LONGEST_SHOWN],
            uses=(given.order.use,),
            target=given.order.on or "",
            doubt=doubt,
        )
        for _, given in sender.replacements.filed("night", sender.cycle - 1)
    ]


def hints_for(sender: Sender) -> dict[str, str]:
    """Return the words that hint at each order with no player in it that the sender may give now.

    Such an order in other words would pass for chat, where one on a player is caught by the name.
    """
    hints, state = dict[str, str](), sender.day
    for use, ability in sender.own_abilities.items() if state.knows_roles else ():
        if "side" in ability.effect:
            hints |= {
                side: use for side in teams.sides(state) if not sender.refusal(Order(sender.seat, use, side))
            }
        elif ability.roles and ability.target == "none" and not sender.refusal(Order(sender.seat, use)):
            words = re.findall(r"\w{4,}", " ".join((use, *ability.words)).lower())
            hints |= dict.fromkeys(words, use)
    return hints


def candidate_orders(sender: Sender, request: OrderRequest, use: str, seats: list[str]) -> list[Order]:
    """Return the orders for one ability that a request could mean, given the seats that it may name."""
    ability, bare = sender.abilities[use], Order(sender.carrier_of(request, use) or sender.seat, use)
    bare = replace(bare, at=sender.sent)
    if ability.takes_two and (second := sender.match_target(request.second_target)).sure:
        bare = replace(bare, other=second.seats[0])
    if "swap-lynch" in ability.effect and (spared := sender.match_target(request.instead_of)).sure:
        # "Instead of" may also take back the sender's earlier target.
        earlier = {
            order.on for order, _ in sender.replacements.filed("day", sender.cycle) if order.use == use
        }
        bare = bare if spared.seats[0] in earlier else replace(bare, instead_of=spared.seats[0])
    if "douse" in ability.effect:
        bare = replace(bare, post=sender.day.post if request.post is None else request.post)
    if ability.target == "text":
        return _text_order(sender, request, bare)
    if ability.optional_target and request.quoted:
        return [replace(bare, text=request.quoted)]
    if ability.target == "none" or (ability.optional_target and not request.target):
        return [bare]
    return [replace(bare, on=seat) for seat in seats]


def _text_order(sender: Sender, request: OrderRequest, bare: Order) -> list[Order]:
    """Return the order in its first lawful wording, or else as typed. Empty if there is no target."""
    if not request.target:
        return []
    wordings = [request.target, _BEFORE_A_DESCRIPTION.sub("", request.target)]
    owner, possessive, rest = request.target.replace("’", "'").partition("'s ")
    named = sender.replay.names.match(owner, sender.day.alive, sender.day.post)
    if named.sure:
        # A book that takes text knows a player only by their full name.
        name = sender.day.name(named.seats[0]) if named.plain else owner
        target = f"{name}{possessive}{rest}"
        # The verb can be a part of the order: a Spy who investigates does not track.
        wordings = [f"{request.verb.lower()} {target}", target, request.target]
    orders = [replace(bare, on=text) for text in wordings]
    lawful = [order for order in orders if not sender.refusal(order)]
    return lawful[:1] or [replace(bare, on=request.target)]


def aimed_outside_the_team(sender: Sender, request: OrderRequest, uses: list[str]) -> OrderRequest:
    """Return an unsure request for a team's order with another player, if it is aimed at a teammate."""
    if not (request.doubt and uses and sender.day.knows_roles):
        return request
    team = teams.senders_as_one(sender.day, sender.seat, uses[0]) - {sender.seat}
    outsiders = [name for name in request.mentioned if team.isdisjoint(sender.match_target(name).seats)]
    if team.isdisjoint(sender.match_target(request.target).seats) or not outsiders:
        return request
    return replace(request, target=outsiders[-1])


def variants_for_other_names(sender: Sender, request: OrderRequest, best: Order) -> Iterator[Order]:
    """Yield the order with each other player that an unsure message names, as its carrier or target."""
    ability = sender.abilities[best.use]
    if not (request.doubt and best.on and ability.names_player) or len(request.mentioned) > _MOST_MENTIONED:
        return
    crews = {use: teams.senders_as_one(sender.day, sender.seat, use) for use in sender.own_abilities}
    teammates = set().union(*crews.values()) if sender.day.knows_roles else set()
    for named in map(sender.match_target, request.mentioned):
        if not named.sure or (seat := named.seats[0]) == best.on:
            continue
        if seat not in teammates:
            yield replace(best, on=seat)
        elif seat in crews.get(best.use, ()):
            yield replace(best, by=seat)
