"""The entries of the game file that have to go when a player, the rule set or the thread does."""

from collections.abc import Iterator, Sequence

from ...data.edits import Edit
from ...data.game import Game, Order, Sub
from ...data.gamefile.mentions import mentions
from ...data.names import name_key
from ...data.results.status import order_entry
from ...errors import GameFileError
from ...reports.tally import joined_with_and

_KEYS_OF_A_BOOK = ("abilities", "roles", "teams")  # the parts of [house] that name a rule set's own things


def edits_for_new_players(game: Game, players: Sequence[str]) -> Iterator[Edit]:
    """Yield the edits that remove the other names and vote weights of those who are no longer listed."""
    staying = set(map(name_key, players))
    gone = [name for name in game.players if name_key(name) not in staying]
    if game.roles and any(name_key(name) in map(name_key, game.roles) for name in gone):
        raise GameFileError(
            f"the roles have been dealt. To take {joined_with_and(gone)} off the list, take back the deal "
            "under Roles, or bring in a substitute under Players.",
            key="players",
        )
    for name in gone:
        for section in (("aliases",), ("accounts",), ("house", "weights"), ("house", "needs")):
            yield Edit("remove", (*section, name))


def edits_for_new_rule_set() -> Iterator[Edit]:
    """Yield the edits that remove the set-up, and the house's changes to the old rule set's powers."""
    yield Edit("remove", ("setup",))
    yield from (Edit("remove", ("house", key)) for key in _KEYS_OF_A_BOOK)


def edits_for_new_thread(game: Game, subs: Sequence[Sub]) -> Iterator[Edit]:
    """Yield the edits that seat `subs` from the new thread's start, and remove all else that names a post."""
    if subs:
        yield Edit("set", ("subs",), [{"out": sub.out, "in": sub.newcomer, "post": 1} for sub in subs])
    for mention in mentions(game):
        if isinstance(mention.entry, Order):
            yield Edit("remove", mention.path, order_entry(mention.entry))
        elif mention.key != "subs":
            yield Edit("remove", mention.path)
