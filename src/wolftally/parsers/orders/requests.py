"""Finds the orders in a private message, and says why a reading is unsure.

A reading is sure only if it accounts for the whole message. An order's own clause must fit a set form word
for word. Every other clause must be mere chat, with no other player, no condition, doubt or correction, and
no other night.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...data.book import Ability
from ...data.speech import Match
from ...errors import WolftallyError
from . import cues, forms
from .clauses import Clause, ClauseReader, Token, in_sentence
from .quotes import split_quotes
from .verbs import Verbs, is_last_act

_LONGEST_SHOWN = 200  # characters
_MOST_ORDERS = 20
_NOT_UNDERSTOOD = "Some of its words are not understood."
_PRONOUNS = ("him", "her", "them")
_POLITE_REQUEST = re.compile(r"\b(?:(?:can|could|would|will) you|(?:can|could|may) (?:i|we) (?:get|have)) ")
_PERMISSION = re.compile(
    r"\b(?:can|could|may) (?:i|we) "
)  # a question about the rules, unless it says please


class OrderRequest(Struct, frozen=True, kw_only=True):
    """What part of a message asks for, before it is checked against the rules."""

    words: str  # the request as typed
    uses: tuple[str, ...]  # the abilities that the words may mean; none if the words name no ability
    target: str = ""
    verb: str = ""  # the word for the ability, as typed
    carrier: str = ""  # the teammate who is to carry the order out, as typed
    denied: bool = False  # "no kill tonight", "don't eat Pike"
    standing: bool = False
    night: int | None = None  # the night that the message names for the order
    post: int | None = None  # the number of a post that the clause mentions
    quoted: str | None = None  # words that the clause has in quotation marks
    doubt: str = ""  # why the reading is unsure


class Setting(Struct, frozen=True):
    """Who sends a message and when, and whom it may name."""

    sender: str  # a seat
    night: int  # the coming night
    players: Sequence[str]  # every name in full, with aliases
    gms: Sequence[str]
    match: Callable[[str], Match]


def read_order_requests(
    text: str, abilities: Mapping[str, Ability], spellings: Mapping[str, str], setting: Setting
) -> list[OrderRequest]:
    """Return the requests in a message for any of these abilities.

    `spellings` maps further phrases to the abilities that they mean.
    """
    reader = ClauseReader(Verbs(abilities, spellings), setting.players, setting.gms, setting.match)
    own, quoted = split_quotes(text)
    requests = _Message(own, reader.read(own), abilities, setting.sender).requests(setting.night)
    # A reply such as "Agreed, and block Rudd" may adopt an order that only the quote holds.
    given = (request for request in requests if request.uses or not request.denied)
    covered = {use for request in given for use in request.uses or abilities}
    quoted_clauses = reader.read(quoted)
    with_a_name = {clause.sentence for clause in quoted_clauses if clause.names}
    for clause in quoted_clauses:
        if clause.sentence in with_a_name and any(covered.isdisjoint(verb.meanings) for verb in clause.verbs):
            doubt = "The message quotes another order."
            return [replace(request, doubt=request.doubt or doubt) for request in requests]
    return requests


class _Found(Struct):
    """A request, with the place of its clause in the message and the seats that it accounts for."""

    place: int
    request: OrderRequest
    seats: set[str]


class _Message:
    def __init__(
        self, text: str, clauses: list[Clause], abilities: Mapping[str, Ability], sender: str
    ) -> None:
        self._text, self._clauses, self._abilities, self._sender = text, clauses, abilities, sender
        self._found: list[_Found] = []
        self._unread: list[int] = []  # the places of the clauses that fit no form
        self._last_correction = -1  # the place of the latest clause that takes something back

    def requests(self, night: int) -> list[OrderRequest]:
        for place, clause in enumerate(self._clauses):
            if cues.CORRECTION.search(clause.shape):
                self._last_correction = place
            if found := self._in_a_set_form(place, clause):
                self._drop_what_it_corrects(found)
                self._found.append(found)
                if len(self._found) > _MOST_ORDERS:
                    raise WolftallyError(
                        f"The message has over {_MOST_ORDERS} orders. Paste only the latest."
                    )
            elif not self._adds_to_the_last_order(clause):
                self._unread.append(place)
        in_order = sorted([*self._found, *self._guesses()], key=lambda each: each.place)
        doubt = next(self._doubts(), "") if self._found else ""
        timed = (self._with_its_time(each, night) for each in in_order)
        return [replace(request, doubt=request.doubt or doubt) for request in timed]

    def _words(self, clause: Clause) -> str:
        return " ".join(self._text[clause.start : clause.end].split())[:_LONGEST_SHOWN]

    def _request(self, clause: Clause, uses: Iterable[str] | None = None) -> OrderRequest:
        """Return a request with all that the clause's verbs and asides say, and no target yet."""
        quotation = next((token.text[1:-1] for token in clause.tokens if token.shape == "QUOTE"), None)
        return OrderRequest(
            words=self._words(clause),
            uses=_shared_uses(clause.verbs) if uses is None else tuple(uses),
            verb=clause.verbs[-1].text if clause.verbs else "",
            post=clause.asides.get("post"),
            quoted=quotation,
        )

    def _in_a_set_form(self, place: int, clause: Clause) -> _Found | None:
        shape, request = clause.shape, self._request(clause)
        abilities = [self._abilities[use] for use in request.uses]
        if clause.verbs and not abilities:
            return None  # its verbs are for different abilities
        if forms.PASS.fullmatch(shape):
            return _Found(place, replace(request, denied=True), set())
        if form := forms.REFUSAL.fullmatch(shape):
            return self._aimed(place, form, replace(request, denied=True))
        takes_text = any(each.target == "text" for each in abilities)
        if takes_text and (form := forms.START_OF_A_TEXT_ORDER.match(shape)):
            return self._with_text(place, form, request)
        if form := _first_fit(forms.ORDERS, shape):
            carrier = clause.token_in(form, "carrier")
            is_a_teams = form.groupdict().get("team") or forms.STATES_A_ROLE.search(shape)
            if is_a_teams or (carrier and carrier.meanings != (self._sender,)):
                shared = (use for use in request.uses if self._abilities[use].shared != "no")
                request = replace(request, uses=tuple(shared))
            return self._aimed(place, form, request) if request.uses else None
        takes_nobody = any(each.target == "none" or each.optional_target for each in abilities)
        if takes_nobody and forms.ORDER_WITH_NO_PLAYER.fullmatch(shape):
            return _Found(place, request, set())
        return None if clause.verbs else self._with_no_verb(place, clause)

    def _with_no_verb(self, place: int, clause: Clause) -> _Found | None:
        """Read "my target is Pike", or a new name for the order before: "Kill Pike. No, wait. Rudd."."""
        last = self._found[-1] if self._found else None
        corrects = bool(last) and self._follows_a_correction(place)
        is_dated = not {"night", "tonight"}.isdisjoint(clause.asides)  # "N1: Pike"
        form = _first_fit(
            (*forms.AIMS, forms.BARE_NAME) if corrects or is_dated else forms.AIMS, clause.shape
        )
        if not form:
            return None
        request = self._request(clause, last.request.uses if last and corrects else ())
        if corrects and len({each.request.uses for each in self._found}) > 1:
            request = replace(request, doubt="It doesn't say which order it changes.")
        return self._aimed(place, form, request)

    def _follows_a_correction(self, place: int) -> bool:
        is_signature = {self._sender} == _seats(self._clauses[place].names)
        return not is_signature and self._last_correction > self._found[-1].place

    def _aimed(self, place: int, form: re.Match[str], request: OrderRequest) -> _Found | None:
        """Return the request with its form's target and carrier. None if a pronoun could mean several."""
        clause = self._clauses[place]
        target, carrier = clause.token_in(form, "target"), clause.token_in(form, "carrier")
        if target and target.shape in _PRONOUNS:
            before = [name for each in self._clauses[:place] for name in each.names]
            target = before[-1] if len(_seats(before)) == 1 else None
        if not target:
            return None
        request = replace(request, target=target.text, carrier=carrier.text if carrier else "")
        if carrier and carrier.is_also_a_word:
            request = replace(request, doubt=f'"{carrier.text}" may be the player, or just a word.')
        return _Found(place, request, _seats([target, *([carrier] if carrier else [])]))

    def _with_text(self, place: int, form: re.Match[str], request: OrderRequest) -> _Found:
        clause = self._clauses[place]
        first = clause.token_in(form, "target") or clause.tokens[-1]
        request = replace(request, target=self._text[first.start : clause.tokens[-1].end][:_LONGEST_SHOWN])
        says_more = re.search(r"NAME (?!(?:s \w+ )?$)", clause.shape)  # than "Pike" or "Pike's house"
        doubt = next(self._cues_in(clause), _NOT_UNDERSTOOD if says_more else "")
        return _Found(place, replace(request, doubt=doubt), _seats(clause.names))

    def _drop_what_it_corrects(self, new: _Found) -> None:
        """Forget the earlier requests for the same ability, if the message has plainly taken them back."""
        if new.request.denied:
            return
        for old in list(self._found):
            is_same_ability = not set(old.request.uses).isdisjoint(new.request.uses)
            is_taken_back = self._last_correction > old.place
            was_ruled_out = old.request.denied and old.request.target and old.seats != new.seats
            if (
                is_same_ability
                and (is_taken_back or was_ruled_out)
                and self._night_of(old) == self._night_of(new)
            ):
                self._found.remove(old)
                if old.request.carrier and not new.request.carrier:
                    doubt = (
                        "" if not self._clauses[new.place].verbs else "It may or may not keep the carrier."
                    )
                    new.request = replace(
                        new.request, carrier=old.request.carrier, doubt=new.request.doubt or doubt
                    )

    def _adds_to_the_last_order(self, clause: Clause) -> bool:
        """Take in a clause such as "Rudd carries it out" or "not Pike". Return whether it was one."""
        if self._found and (form := forms.OLD_TARGET.fullmatch(clause.shape)):
            return self._found[-1].seats.isdisjoint(_seats(clause.names))
        form = _first_fit(forms.CARRIERS, clause.shape)
        carrier = clause.token_in(form, "carrier") if form else None
        for found in reversed(self._found):
            if carrier and any(self._abilities[use].shared != "no" for use in found.request.uses):
                if found.request.carrier or found.request.denied or carrier.is_also_a_word:
                    return False
                found.request = replace(found.request, carrier=carrier.text if carrier.meanings else "")
                found.seats |= set(carrier.meanings)
                return True
        return False

    def _guesses(self) -> Iterator[_Found]:
        """Yield an unsure request for each unread clause that may hold an order of its own."""
        ordered = {use for found in self._found for use in found.request.uses or self._abilities}
        for place in self._unread:
            clause = self._clauses[place]
            verb = next((verb for verb in clause.verbs if ordered.isdisjoint(verb.meanings)), None)
            if verb:
                ordered.update(verb.meanings)
                later = [name for name in clause.names if name.start > verb.start]
                start = later[0].start if later else verb.end
                target = (
                    clause.names[-1].text if clause.names and not later else self._text[start : clause.end]
                )
                doubt = next(self._cues_in(clause), _NOT_UNDERSTOOD)
                request = replace(self._request(clause, verb.meanings), doubt=doubt)
                yield _Found(place, replace(request, target=target.strip()[:_LONGEST_SHOWN]), set())
        names = [(place, name) for place in self._unread for name in self._clauses[place].names]
        others = [(place, name) for place, name in names if name.meanings != (self._sender,)]
        if others and not ordered:
            place, name = others[-1]
            request = replace(self._request(self._clauses[place], ()), target=name.text)
            yield _Found(place, replace(request, doubt="It names a player, but no order."), set())

    def _cues_in(self, clause: Clause) -> Iterator[str]:
        shape, words = clause.shape, self._words(clause)
        if cues.CONDITION.search(shape):
            yield f'"{words}" may be a condition.'
        if cues.DOUBT.search(shape) or words.lower() == "jk":
            yield f'"{words}" may mean that it is not final, or not meant.'
        if cues.OTHER_TIME.search(shape):
            yield f'"{words}" may be about another night.'

    def _doubts(self) -> Iterator[str]:
        """Yield each reason why the message as a whole is unsure."""
        for found in self._found:
            yield from self._doubts_about(found)
        accounted_for = {self._sender}.union(*(found.seats for found in self._found))
        first, last = self._found[0].place, self._found[-1].place
        # What comes before a correction has been taken back, if an order follows.
        taken_back = self._last_correction if self._last_correction <= first else -1
        for place in self._unread:
            clause = self._clauses[place]
            shape, words = clause.shape, self._words(clause)
            yield from self._cues_in(clause)
            if place <= taken_back:
                continue
            if other := next(
                (name for name in clause.names if accounted_for.isdisjoint(name.meanings)), None
            ):
                yield f'"{words}" names {other.text} too.'
            if cues.OTHER_PLAYER.search(shape):
                yield f'"{words}" may be about another player.'
            if cues.REPORT.search(shape):
                yield f'"{words}" may start a quote.'
            may_be_about_an_order = place > last or (place > first and len(self._found) > 1)
            if may_be_about_an_order and (cues.CORRECTION.search(shape) or cues.OBJECTION.match(shape)):
                yield f'"{words}" may take it back.'

    def _doubts_about(self, found: _Found) -> Iterator[str]:
        sentence = in_sentence(self._clauses, self._clauses[found.place])
        own, before = self._clauses[found.place], self._clauses[found.place - 1]
        is_polite = _POLITE_REQUEST.search(own.shape) or (
            _PERMISSION.search(own.shape) and "please" in own.asides
        )
        if not is_polite and (_PERMISSION.search(own.shape) or any(each.is_question for each in sentence)):
            yield "It is worded as a question."
        is_unread_heading = before.is_heading and found.place - 1 in self._unread
        if (before.runs_on and cues.FRAME.search(before.shape)) or (
            is_unread_heading
            and not (forms.LABEL.fullmatch(before.shape) or cues.NEW_ORDER.match(before.shape))
        ):
            yield f'It follows "{self._words(before)}", and so may be no order.'
        if own.shape == "VERB " and any(self._clauses[place].tokens for place in self._unread):
            yield "It may only mention the role."
        if rest := self._rest_of_sentence(found):
            yield f'"{self._words(rest)}" may qualify it.'
        others = [each.request for each in self._found if each is not found]
        uses = set(found.request.uses)
        if found.request.denied and any(not uses or uses.intersection(other.uses) for other in others):
            yield "It both gives an order and declines one."

    def _rest_of_sentence(self, found: _Found) -> Clause | None:
        """Return the clause that carries an order's sentence on, unless it is understood or is a remark."""
        sentence = self._clauses[found.place].sentence
        for place in range(found.place + 1, len(self._clauses)):
            clause = self._clauses[place]
            if clause.sentence != sentence or place not in self._unread or cues.REMARK.match(clause.shape):
                break
            if not forms.LABEL.fullmatch(clause.shape):
                return clause
        return None

    def _clauses_that_time(self, found: _Found) -> list[Clause]:
        """Return the clauses whose words about time apply to an order: its own, and the labels before it.

        The last order also takes the labels after it, as in "Jail Pike, every night".
        """
        earlier = [each.place for each in self._found if each.place < found.place]
        is_last = all(each.place <= found.place for each in self._found)
        start, stop = max(earlier, default=-1) + 1, len(self._clauses) if is_last else found.place
        labels = (each for each in self._clauses[start:stop] if forms.LABEL.fullmatch(each.shape))
        return [*(each for each in labels if not each.is_question), self._clauses[found.place]]

    def _night_of(self, found: _Found) -> int | None:
        return _asides(self._clauses_that_time(found)).get("night")

    def _with_its_time(self, found: _Found, night: int) -> OrderRequest:
        """Return the request with its night, and with a doubt if other words about time may apply to it."""
        asides = _asides(self._clauses_that_time(found))
        request = replace(found.request, night=asides.get("night"), standing="standing" in asides)
        if "dying" in asides and not any(is_last_act(self._abilities[use]) for use in request.uses):
            return replace(request, doubt=request.doubt or "It is worded as a condition.")
        return replace(request, doubt=request.doubt or next(self._doubts_about_time(found, night), ""))

    def _doubts_about_time(self, found: _Found, night: int) -> Iterator[str]:
        own = self._clauses_that_time(found)
        asides = _asides(own)
        nights = {each.asides["night"] for each in own if "night" in each.asides}
        if len(nights | ({night} if "tonight" in asides else set())) > 1:
            yield "It names two nights."
        taken = {each.start for other in self._found for each in self._clauses_that_time(other)}
        own_starts = {each.start for each in own}
        for clause in (each for each in self._clauses if each.asides and each.start not in own_starts):
            is_for_another = clause.start in taken
            names_another_night = clause.asides.get("night", night) != night and "night" not in asides
            is_unsettled = names_another_night or ("standing" in clause.asides and "standing" not in asides)
            if is_unsettled and not (is_for_another and "tonight" in asides):
                yield f'"{self._words(clause)}" may be about other nights.'
            if "dying" in clause.asides and not is_for_another:
                yield f'"{self._words(clause)}" may be a condition.'


def _first_fit(patterns: Iterable[re.Pattern[str]], shape: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(shape) for pattern in patterns)), None)


def _shared_uses(verbs: Sequence[Token]) -> tuple[str, ...]:
    """Return the abilities that all of these verbs may mean, as "use my scan to check" means one."""
    return (
        tuple(use for use in verbs[0].meanings if all(use in each.meanings for each in verbs))
        if verbs
        else ()
    )


def _seats(names: Iterable[Token]) -> set[str]:
    return {seat for name in names for seat in name.meanings}


def _asides(clauses: Iterable[Clause]) -> dict[str, int]:
    return {kind: value for clause in clauses for kind, value in clause.asides.items()}
