"""Finds the orders in a private message, each with any reason why its reading is unsure.

A reading is sure only if it accounts for the whole message. An order's own clause must fit a set form word
for word. Every other clause must be mere chat, with no other player, no condition, doubt or correction, and
no other night.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...data.book import Ability
from ...data.names import normalized
from ...data.speech import Match
from ...errors import WolftallyError
from . import cues, forms
from .clauses import Clause, ClauseReader, Token, in_sentence
from .doubts import cues_in, doubts
from .quotes import split_quotes
from .reading import LONGEST_SHOWN, Found, OrderRequest, Reading, seats_of
from .timing import night_of, with_its_time
from .verbs import Verbs

_MOST_ORDERS = 20
_NOT_UNDERSTOOD = "Some of its words are not understood."
_PRONOUNS = ("him", "her", "them")


class Setting(Struct, frozen=True):
    """Who sends a message and when, and whom it may name."""

    sender: str  # a seat
    night: int  # the coming night
    players: Sequence[str]  # every name in full, with aliases
    gms: Sequence[str]
    match: Callable[[str], Match]
    # Words that hint at an order which the sender may give and which names no player, each with its ability.
    hints: Mapping[str, str] = {}


def read_order_requests(
    text: str, abilities: Mapping[str, Ability], spellings: Mapping[str, str], setting: Setting
) -> list[OrderRequest]:
    """Return the requests in a message for any of these abilities.

    `spellings` maps further phrases to the abilities that they mean.
    """
    reader = ClauseReader(Verbs(abilities, spellings), setting.players, setting.gms, setting.match)
    own, quoted = split_quotes(normalized(text))
    clauses = reader.read(own)
    requests = _RequestFinder(Reading(own, clauses, abilities, setting.sender)).requests(setting)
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


class _RequestFinder:
    """Goes through a message's clauses in order, and notes in the `Reading` what each of them is."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._clauses, self._found = reading, reading.clauses, reading.found
        self._abilities, self._sender = reading.abilities, reading.sender
        self._is_a_change = any(
            cues.CORRECTION.search(each.shape) or forms.CHANGE.search(each.shape) or "moved" in each.asides
            for each in reading.clauses
        )

    def requests(self, setting: Setting) -> list[OrderRequest]:
        for place, clause in enumerate(self._clauses):
            if cues.CORRECTION.search(clause.shape):
                self._reading.last_correction = place
            if found := self._in_a_set_form(place, clause):
                self._drop_what_it_corrects(found)
                self._found.append(found)
                if len(self._found) > _MOST_ORDERS:
                    raise WolftallyError(
                        f"The message has over {_MOST_ORDERS} orders. Paste only the latest."
                    )
            elif not self._adds_to_the_last_order(clause):
                self._reading.unread.append(place)
        if not any(self._is_shared(use) for found in self._found for use in found.request.uses):
            self._find_a_new_carrier()
            self._found.sort(key=lambda each: each.place)
        for found in self._found:
            found.request = replace(found.request, instead_of=self._named_after_instead(found))
        in_order = sorted([*self._found, *self._guesses(setting.hints)], key=lambda each: each.place)
        doubt = next(doubts(self._reading), "") if self._found else ""
        timed = (with_its_time(self._reading, each, setting.night) for each in in_order)
        unread = (name for place in self._reading.unread for name in self._clauses[place].names)
        mentioned = tuple(dict.fromkeys(name.text for name in unread if name.meanings != (self._sender,)))
        return [replace(request, doubt=request.doubt or doubt, mentioned=mentioned) for request in timed]

    def _is_shared(self, use: str) -> bool:
        return self._abilities[use].shared != "no"

    def _named_after_instead(self, found: Found) -> str:
        for clause in in_sentence(self._clauses, self._clauses[found.place]):
            if form := forms.INSTEAD_OF.search(clause.shape):
                return clause.tokens[clause.shape.count(" ", 0, form.end()) - 1].text
        return ""

    def _request(self, clause: Clause, uses: Iterable[str] | None = None) -> OrderRequest:
        """Return a request with all that the clause's verbs and asides say, and no target yet."""
        quotation = next((token.text[1:-1] for token in clause.tokens if token.shape == "QUOTE"), None)
        return OrderRequest(
            words=self._reading.words(clause),
            uses=self._uses_in(clause) if uses is None else tuple(uses),
            verb=clause.verbs[-1].text if clause.verbs else "",
            is_a_change=self._is_a_change,
            is_an_addition=bool(cues.ADDITION.search(clause.shape)),
            is_in_the_first_person=bool(cues.THE_SENDER.search(clause.shape)),
            post=clause.asides.get("post", self._post_on_its_own()),
            quoted=quotation,
        )

    def _post_on_its_own(self) -> int | None:
        """Return the message's only post number, if it has a clause to itself, as in "Jarate, post 3"."""
        giving = [clause for clause in self._clauses if "post" in clause.asides]
        return giving[0].asides["post"] if len(giving) == 1 and not giving[0].tokens else None

    def _uses_in(self, clause: Clause) -> tuple[str, ...]:
        """Return the abilities that the verbs mean. In "heal Pike with the vaccinator", the tool decides."""
        if (shared := _shared_uses(clause.verbs)) or not (tool := _tool_in(clause)):
            return shared
        effects = {effect for use in clause.verbs[0].meanings for effect in self._abilities[use].effect}
        return tuple(use for use in tool.meanings if effects.intersection(self._abilities[use].effect))

    def _in_a_set_form(self, place: int, clause: Clause) -> Found | None:
        shape, request = clause.shape, self._request(clause)
        abilities = [self._abilities[use] for use in request.uses]
        if clause.verbs and not abilities:
            return None  # its verbs are for different abilities
        if any(map(self._is_shared, request.uses)) and _first_fit(forms.CARRIERS, shape):
            return None  # "I'll do the kill myself" names no target
        if form := forms.PASS.fullmatch(shape):
            doubt = "An order may still follow." if form["for_now"] else ""
            return Found(place, replace(request, denied=True, doubt=doubt), set())
        if form := forms.REFUSAL.fullmatch(shape):
            return self._aimed(place, form, replace(request, denied=True))
        if any(each.takes_two for each in abilities) and (form := forms.ORDER_ON_TWO.fullmatch(shape)):
            found = self._aimed(place, form, request)
            return found and _with_second_target(found, clause.token_in(form, "second") or clause.names[-1])
        takes_text = any(each.target == "text" for each in abilities)
        if takes_text and (form := forms.START_OF_A_TEXT_ORDER.match(shape)):
            return self._with_text(place, form, request)
        continued = [forms.CONTINUED_ORDER] if "standing" in clause.asides else []
        if form := _first_fit((*forms.ORDERS, *continued), shape):
            carrier = clause.token_in(form, "carrier")
            is_for_the_team = form.groupdict().get("team") or forms.STATES_A_ROLE.search(shape)
            if is_for_the_team or (carrier and carrier.meanings != (self._sender,)):
                shared = (use for use in request.uses if self._is_shared(use))
                request = replace(request, uses=tuple(shared))
            return self._aimed(place, form, request) if request.uses else None
        takes_nobody = any(each.target == "none" or each.optional_target for each in abilities)
        if takes_nobody and forms.ORDER_WITH_NO_PLAYER.fullmatch(shape):
            return Found(place, request, set())
        return None if clause.verbs else self._with_no_verb(place, clause)

    def _with_no_verb(self, place: int, clause: Clause) -> Found | None:
        """Read "my target is Pike", or a new name for the order before: "Kill Pike. No, wait. Rudd."."""
        last = self._found[-1] if self._found else None
        corrects = bool(last) and self._follows_a_correction(place)
        is_dated = not {"night", "tonight"}.isdisjoint(clause.asides)  # "N1: Pike"
        form = _first_fit(
            (*forms.AIMS, forms.BARE_NAME) if corrects or is_dated else forms.AIMS, clause.shape
        )
        if not form:
            return None
        request = self._request(clause, last.request.uses if last and corrects else self._uses_above(place))
        if corrects and len({each.request.uses for each in self._found}) > 1:
            request = replace(request, doubt="It doesn't say which order it changes.")
        return self._aimed(place, form, request)

    def _uses_above(self, place: int) -> tuple[str, ...]:
        """Return the abilities that a label such as "Action: scan" names, just before "Target: Pike"."""
        above = in_sentence(self._clauses, self._clauses[place - 1]) if place else []
        is_a_label = forms.NAMES_THE_ABILITY.fullmatch("".join(each.shape for each in above))
        return _shared_uses(above[-1].verbs) if is_a_label and not above[-1].is_question else ()

    def _follows_a_correction(self, place: int) -> bool:
        is_signature = {self._sender} == seats_of(self._clauses[place].names)
        return not is_signature and self._reading.last_correction > self._found[-1].place

    def _aimed(self, place: int, form: re.Match[str], request: OrderRequest) -> Found | None:
        """Return the request with its form's target and carrier. None if a pronoun could mean several."""
        clause = self._clauses[place]
        target, carrier = clause.token_in(form, "target"), clause.token_in(form, "carrier")
        if target and target.shape in _PRONOUNS:
            before = [name for each in self._clauses[:place] for name in each.names]
            target = before[-1] if len(seats_of(before)) == 1 else None
        if not target:
            return None
        request = replace(request, target=target.text, carrier=carrier.text if carrier else "")
        if carrier and carrier.is_also_a_word:
            request = replace(request, doubt=f'"{carrier.text}" may be the player, or just a word.')
        return Found(place, request, seats_of([target, *([carrier] if carrier else [])]))

    def _with_text(self, place: int, form: re.Match[str], request: OrderRequest) -> Found:
        clause = self._clauses[place]
        first = clause.token_in(form, "target") or clause.tokens[-1]
        request = replace(
            request, target=self._reading.text[first.start : clause.tokens[-1].end][:LONGEST_SHOWN]
        )
        # Only a name, or a name and what it owns ("Pike's house"), may end the order.
        says_more = re.search(r"NAME (?!(?:s \w+ )?$)", clause.shape)
        doubt = next(cues_in(self._reading, clause), _NOT_UNDERSTOOD if says_more else "")
        return Found(place, replace(request, doubt=doubt), seats_of(clause.names))

    def _drop_what_it_corrects(self, new: Found) -> None:
        """Forget the earlier requests for the same ability, if the message has plainly taken them back."""
        sentence = in_sentence(self._clauses, self._clauses[new.place])
        if new.request.denied or any(cues.CONDITION.search(each.shape) for each in sentence):
            return
        for old in list(self._found):
            is_same_ability = not set(old.request.uses).isdisjoint(new.request.uses)
            is_taken_back = self._reading.last_correction > old.place
            was_ruled_out = old.request.denied and old.request.target and old.seats != new.seats
            is_same_night = night_of(self._reading, old) == night_of(self._reading, new)
            if is_same_ability and is_same_night and (is_taken_back or was_ruled_out):
                self._found.remove(old)
                self._keep_the_carrier(old, new)

    def _keep_the_carrier(self, old: Found, new: Found) -> None:
        """Give a corrected order the old one's carrier, which is unsure if the whole order is new."""
        if old.request.carrier and not new.request.carrier:
            doubt = "It may or may not keep the carrier." if self._clauses[new.place].verbs else ""
            new.request = replace(new.request, carrier=old.request.carrier, doubt=new.request.doubt or doubt)

    def _adds_to_the_last_order(self, clause: Clause) -> bool:
        """Take in a clause such as "Rudd carries it out" or "not Pike". Return whether it was one."""
        if not self._found or clause.is_question:
            return False
        last = self._found[-1]
        if forms.OLD_TARGET.fullmatch(clause.shape):
            return last.seats.isdisjoint(seats_of(clause.names))
        takes_two = any(self._abilities[use].takes_two for use in last.request.uses)
        if takes_two and not last.request.second_target and forms.SECOND_TARGET.fullmatch(clause.shape):
            return bool(_with_second_target(last, clause.names[0]))
        form = _first_fit(forms.CARRIERS, clause.shape)
        carrier = clause.token_in(form, "carrier") if form else None
        for found in reversed(self._found):
            if carrier and any(self._is_shared(use) for use in found.request.uses):
                if found.request.carrier or found.request.denied or carrier.is_also_a_word:
                    return False
                found.request = replace(found.request, carrier=carrier.text if carrier.meanings else "")
                found.seats |= set(carrier.meanings)
                return True
        return False

    def _find_a_new_carrier(self) -> None:
        """Take in a clause such as "Let Rudd do the kill", in a message that names no target for the team."""
        # In "I won't do the kill, let Rudd do it", the verb is in another clause.
        unread = [] if self._found else [verb for clause in self._clauses for verb in clause.verbs]
        for place in self._reading.unread:
            clause = self._clauses[place]
            uses = [use for use in _shared_uses(clause.verbs or unread) if self._is_shared(use)]
            form = _first_fit(forms.CARRIERS, clause.shape)
            if uses and form and (carrier := clause.token_in(form, "carrier")) and not carrier.is_also_a_word:
                request = replace(
                    self._request(clause, uses), carrier=carrier.text if carrier.meanings else ""
                )
                self._found.append(Found(place, replace(request, keeps_target=True), set(carrier.meanings)))
                self._reading.unread.remove(place)
                return

    def _guesses(self, hints: Mapping[str, str]) -> Iterator[Found]:
        """Yield an unsure request for each unread clause that may hold an order of its own."""
        ordered = {use for found in self._found for use in found.request.uses or self._abilities}
        names = [(place, name) for place in self._reading.unread for name in self._clauses[place].names]
        others = [(place, name) for place, name in names if name.meanings != (self._sender,)]
        for place in self._reading.unread:
            clause = self._clauses[place]
            first = next((verb for verb in clause.verbs if ordered.isdisjoint(verb.meanings)), None)
            for verb in (
                each for each in (first, _tool_in(clause)) if each and ordered.isdisjoint(each.meanings)
            ):
                ordered.update(verb.meanings)
                later = [name for name in clause.names if name.start > verb.start]
                start = later[0].start if later else verb.end
                rest = self._reading.text[start : clause.end]
                # With no name after the verb, the target may stand before it, or on another line.
                elsewhere = [*(name for _, name in others), *clause.names]
                target = elsewhere[-1].text if elsewhere and not later else rest
                doubt = next(cues_in(self._reading, clause), _NOT_UNDERSTOOD)
                request = replace(self._request(clause, verb.meanings), doubt=doubt)
                yield Found(place, replace(request, target=target.strip()[:LONGEST_SHOWN]), set())
        for place in self._reading.unread:
            for word in (token for token in self._clauses[place].tokens if token.shape in hints):
                if (use := hints[word.shape]) not in ordered:
                    ordered.add(use)
                    request = replace(self._request(self._clauses[place], (use,)), target=word.text)
                    yield Found(place, replace(request, doubt=_NOT_UNDERSTOOD), set())
        if others and not ordered:
            place, name = others[-1]
            request = replace(self._request(self._clauses[place], ()), target=name.text)
            yield Found(place, replace(request, doubt="It names a player, but no order."), set())


def _with_second_target(found: Found, name: Token) -> Found:
    found.request = replace(found.request, second_target=name.text)
    found.seats |= set(name.meanings)
    return found


def _tool_in(clause: Clause) -> Token | None:
    form = forms.TOOL.search(clause.shape)
    return clause.token_in(form, "tool") if form else None


def _first_fit(patterns: Iterable[re.Pattern[str]], shape: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(shape) for pattern in patterns)), None)


def _shared_uses(verbs: Sequence[Token]) -> tuple[str, ...]:
    """Return the abilities that all of these verbs may mean, as "use my scan to check" means one."""
    if not verbs:
        return ()
    return tuple(use for use in verbs[0].meanings if all(use in each.meanings for each in verbs))
