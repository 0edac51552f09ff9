"""The reasons why a message whose orders fit the set forms may still mean something else."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from ..negation import NEGATION
from . import cues, forms
from .clauses import TIMES, Clause, in_sentence
from .reading import Found, Reading, seats_of
from .remarks import Position, may_bear_on_the_order

_POLITE_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|(?:can|could|may) (?:i|we) (?:get|have)) ")
_SECOND_TARGET = re.compile(r"and (?:the )?\S+(?: too| as well)?", re.I)  # a misspelt name, or a role
_ADDS_NOTHING = re.compile("(?:(?:and|so|then|VERB) )*")  # as in "Check Pike then" and "Dream of Pike (scan)"
# "Can I kill Pike" is a question about the rules, unless it says please.
_PERMISSION = re.compile(r"\b(?:can|could|may) (?:i|we) ")


def doubts(reading: Reading) -> Iterator[str]:
    """Yield each reason why the message as a whole is unsure. It must have an order in a set form."""
    for found in reading.found:
        yield from _doubts_about_an_order(reading, found)
    # What comes before a correction has been taken back, if all the orders follow it.
    taken_back = reading.last_correction if reading.last_correction <= reading.found[0].place else -1
    for place in reading.unread:
        yield from cues_in(reading, reading.clauses[place])
        if place > taken_back:
            yield from _doubts_about_chat(reading, place)
    yield from _doubts_about_remarks(reading, _end_of_the_correction(reading, taken_back))


def _end_of_the_correction(reading: Reading, place: int) -> int:
    """Return the last place before the orders in the sentence of a correction such as "Oops, wrong name"."""
    sentence = reading.clauses[place].sentence if place >= 0 else None
    rest = range(place + 1, reading.found[0].place)
    return max((each for each in rest if reading.clauses[each].sentence == sentence), default=place)


def cues_in(reading: Reading, clause: Clause) -> Iterator[str]:
    """Yield a reason for each condition, doubt or other night that the clause may hold."""
    shape, words = clause.shape, reading.words(clause)
    if cues.CONDITION.search(shape):
        yield f'"{words}" may be a condition.'
    if cues.DOUBT.search(shape) or words.lower() == "jk":
        yield f'"{words}" may mean that it is not final, or not meant.'
    if cues.OTHER_TIME.search(shape):
        yield f'"{words}" may be about another night.'


def _doubts_about_chat(reading: Reading, place: int) -> Iterator[str]:
    clause = reading.clauses[place]
    shape, words = clause.shape, reading.words(clause)
    accounted_for = {reading.sender}.union(*(found.seats for found in reading.found))
    for name in clause.names:
        if accounted_for.isdisjoint(name.meanings):
            yield f"It names {name.text} too." if words == name.text else f'"{words}" names {name.text} too.'
    if cues.OTHER_PLAYER.search(shape):
        yield f'"{words}" may be about another player.'
    if cues.SOME_ABILITY.search(shape) or len(seats_of(clause.names) - {reading.sender}) > 1:
        yield f'"{words}" may be another order.'
    if cues.REPORT.search(shape):
        yield f'"{words}" may start a quote.'
    follows_an_order = place > reading.found[0].place
    takes_back = cues.CORRECTION.search(shape) or cues.OBJECTION.match(shape) or cues.OTHER_PLAN.match(shape)
    if follows_an_order and takes_back:
        yield f'"{words}" may take it back.'


def _doubts_about_an_order(reading: Reading, found: Found) -> Iterator[str]:
    own = reading.clauses[found.place]
    if _is_a_question(reading, own):
        yield "It is worded as a question."
    if frame := _frame_before(reading, found):
        yield f'It follows "{reading.words(frame)}", and so may be no order.'
    if own.shape == "VERB " and any(reading.clauses[place].tokens for place in reading.unread):
        yield "It may only mention the role."
    chat = (reading.clauses[place].shape for place in reading.unread)
    if not own.verbs and any(map(cues.DAYS_VOTE.search, chat)):
        yield "It may be about the day's vote."
    if any(reading.abilities[use].target == "text" for use in found.request.uses):
        beside = (reading.clauses[place] for place in reading.unread if place > found.place)
        if re.search(NEGATION, own.shape) or any(
            each.tokens and each.sentence == own.sentence for each in beside
        ):
            yield "More of its words may belong to its target."
    others = [each.request for each in reading.found if each is not found]
    uses = set(found.request.uses)
    if found.request.denied and any(not uses or uses.intersection(other.uses) for other in others):
        yield "It both gives an order and declines one."


def _is_a_question(reading: Reading, clause: Clause) -> bool:
    asks_permission = bool(_PERMISSION.search(clause.shape))
    if _POLITE_REQUEST.search(clause.shape) or (asks_permission and "please" in clause.asides):
        return False
    return asks_permission or any(each.is_question for each in in_sentence(reading.clauses, clause))


def _frame_before(reading: Reading, found: Found) -> Clause | None:
    """Return the clause before an order, if it may make the order a thought, an example or a quotation."""
    if found.place == 0:
        return None
    before = reading.clauses[found.place - 1]
    is_unread_heading = before.is_heading and found.place - 1 in reading.unread
    introduces_it = forms.LABEL.fullmatch(before.shape) or cues.NEW_ORDER.match(before.shape)
    is_frame = (before.runs_on and cues.FRAME.search(before.shape)) or (
        is_unread_heading and not introduces_it
    )
    return before if is_frame else None


def _is_a_label(reading: Reading, place: int) -> bool:
    """Whether the clause only gives an order's night, or introduces an order that follows it."""
    clause = reading.clauses[place]
    has_no_more = _ADDS_NOTHING.fullmatch(clause.shape) or not TIMES.isdisjoint(clause.asides)
    return bool(forms.LABEL.fullmatch(clause.shape)) and bool(has_no_more or place < reading.found[-1].place)


def _remarks(reading: Reading, after: int) -> Iterator[tuple[Clause, Position]]:
    """Yield each run of unread clauses in one sentence, past the place `after`, joined as one clause."""
    clauses, ordered = reading.clauses, {found.place for found in reading.found}
    unread = {place for place in reading.unread if place > after and not _is_a_label(reading, place)}
    sentences = groupby(range(len(clauses)), lambda place: (clauses[place].sentence, place in unread))
    for places in (list(run) for (_, is_unread), run in sentences if is_unread):
        first, last = clauses[places[0]], clauses[places[-1]]
        shares_a_sentence = any(
            place < places[0] and clauses[place].sentence == first.sentence for place in ordered
        )
        position: Position = (
            "same" if shares_a_sentence else "later" if places[0] > min(ordered) else "before"
        )
        yield replace(first, end=last.end, is_question=last.is_question), position


def _doubts_about_remarks(reading: Reading, after: int) -> Iterator[str]:
    for remark, position in _remarks(reading, after):
        words = reading.words(remark)
        is_a_reason = position == "same" and cues.REMARK.match(remark.shape)
        is_a_second_target = position == "same" and _SECOND_TARGET.fullmatch(words)
        if is_a_second_target or may_bear_on_the_order(
            words + "?" * remark.is_question, "later" if is_a_reason else position
        ):
            yield f'"{words}" may qualify it.'
