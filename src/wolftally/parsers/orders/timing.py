"""Which night an order in a private message is for, and whether it stands for the nights after that."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from . import cues, forms
from .clauses import TIMES, Clause, in_sentence
from .reading import Found, OrderRequest, Reading


def night_of(reading: Reading, found: Found) -> int | None:
    return _asides(_clauses_that_time(reading, found)).get("night")


def with_its_time(reading: Reading, found: Found, tonight: int) -> OrderRequest:
    """Return the request with its night, and with a doubt if other words about time may apply to it."""
    own = _clauses_that_time(reading, found)
    asides = _asides(own)
    starts_later = "since" in asides and asides["night"] > tonight
    request = replace(found.request, night=asides.get("night"), standing="standing" in asides or starts_later)
    if "tonight" in asides:
        request = replace(request, phase="day" if "today" in asides else "night")
    if "dying" in asides and not any(reading.abilities[use].is_last_act for use in request.uses):
        return replace(request, doubt=request.doubt or "It is worded as a condition.")
    doubts = chain(
        _doubts_about_own_clauses(reading, own, request, tonight),
        _doubts_about_other_clauses(reading, own, request, tonight),
    )
    return replace(request, doubt=request.doubt or next(doubts, ""))


def _clauses_that_time(reading: Reading, found: Found) -> list[Clause]:
    """Return the clauses whose words about time apply to an order: its own, and the labels before it.

    The last order also takes the labels after it, as in "Jail Pike, every night".
    """
    earlier = [each.place for each in reading.found if each.place < found.place]
    is_last = all(each.place <= found.place for each in reading.found)
    own = reading.clauses[found.place]
    after = reading.clauses[found.place + 1 :] if is_last else []
    beside = (
        *reading.clauses[max(earlier, default=-1) + 1 : found.place],
        *(each for each in after if _looks_back(each, after)),
    )
    return [*(each for each in beside if forms.LABEL.fullmatch(each.shape) and not each.is_question), own]


def _looks_back(label: Clause, after: list[Clause]) -> bool:
    """Whether a label's time is that of the order before it. `after` has all the clauses after the order.

    It is not in "I'll choose anew each night", "And night 2 as well", or an empty "Night 2:".
    """
    if TIMES.isdisjoint(label.asides):
        return True
    words = "".join(each.shape for each in in_sentence(after, label) if forms.LABEL.fullmatch(each.shape))
    adds_a_night = "standing" not in label.asides and cues.ONE_MORE_NIGHT.search(words)
    return not (adds_a_night or label.is_heading or cues.THE_SENDER.search(label.shape))


def _doubts_about_own_clauses(
    reading: Reading, own: list[Clause], request: OrderRequest, tonight: int
) -> Iterator[str]:
    asides, anywhere = _asides(own), _asides(reading.clauses)
    nights = {each.asides["night"] for each in own if "night" in each.asides}
    if len(nights | ({tonight} if "tonight" in asides else set())) > 1:
        yield "It names two nights."
    if "ahead" in anywhere and asides.get("night", tonight) <= tonight:
        yield "It may be for a later night."
    if "after" in asides and not (nights or "tonight" in asides):
        yield "It may start only after tonight."
    if ("revocable" in anywhere or "since" in asides) and not request.standing:
        yield "It may be for tonight, or for every night."


def _doubts_about_other_clauses(
    reading: Reading, own: list[Clause], request: OrderRequest, tonight: int
) -> Iterator[str]:
    """Yield a reason for each clause whose words about time may be meant for this order too."""
    taken = {each.start for other in reading.found for each in _clauses_that_time(reading, other)}
    own_starts, says_tonight = {each.start for each in own}, "tonight" in _asides(own)
    own_night = tonight if request.night is None else request.night
    for clause in (each for each in reading.clauses if each.asides and each.start not in own_starts):
        is_for_another = clause.start in taken
        each_has_its_night = is_for_another and request.night is not None
        names_another_night = clause.asides.get("night", own_night) != own_night and not each_has_its_night
        is_unsettled = names_another_night or ("standing" in clause.asides and not request.standing)
        if is_unsettled and not (is_for_another and says_tonight):
            yield f'"{reading.words(clause)}" may be about other nights.'
        if "dying" in clause.asides and not is_for_another:
            yield f'"{reading.words(clause)}" may be a condition.'


def _asides(clauses: Iterable[Clause]) -> dict[str, int]:
    return {kind: value for clause in clauses for kind, value in clause.asides.items()}
