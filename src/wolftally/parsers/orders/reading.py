"""What has been made of a private message's clauses so far."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ...data.book import Ability, Phase
from .clauses import Clause, Token

LONGEST_SHOWN = 200  # characters


class OrderRequest(Struct, frozen=True, kw_only=True):
    """What part of a message asks for, before it is checked against the rules."""

    words: str  # the request as typed
    uses: tuple[str, ...]  # the abilities that the words may mean; none if the words name no ability
    target: str = ""
    second_target: str = ""  # for an order that names two players
    instead_of: str = ""  # the player whom the order's sentence names after "instead of", as typed
    mentioned: tuple[str, ...] = ()  # the other players whom the message's unread words name, as typed
    verb: str = ""  # the word for the ability, as typed
    carrier: str = ""  # the teammate who is to carry the order out, as typed
    keeps_target: bool = False  # the words only say who carries out an order that was sent before
    denied: bool = False  # "no kill tonight", "don't eat Pike"
    standing: bool = False
    night: int | None = None  # the night that the message names for the order
    phase: Phase | None = None  # "day" if it says "today", and "night" if it says "tonight"
    is_a_change: bool = False  # the message speaks of correcting or taking back something
    is_an_addition: bool = False  # the clause says "also" or the like
    is_in_the_first_person: bool = False  # the clause says "I" or "me", and not "we"
    post: int | None = None  # the number of a post that the clause mentions
    quoted: str | None = None  # words that the clause has in quotation marks
    doubt: str = ""  # why the reading is unsure


class Found(Struct):
    """A request, with the place of its clause in the message and the seats that it accounts for."""

    place: int
    request: OrderRequest
    seats: set[str]


class Reading(Struct):
    text: str
    clauses: list[Clause]
    abilities: Mapping[str, Ability]
    sender: str  # a seat
    found: list[Found] = []  # the requests whose clauses fit a set form
    unread: list[int] = []  # the places of the clauses that fit no form
    last_correction: int = -1  # the place of the latest clause that takes something back

    def words(self, clause: Clause) -> str:
        """Return the clause as it was typed, on one line."""
        return " ".join(self.text[clause.start : clause.end].split())[:LONGEST_SHOWN]


def seats_of(names: Iterable[Token]) -> set[str]:
    return {seat for name in names for seat in name.meanings}
