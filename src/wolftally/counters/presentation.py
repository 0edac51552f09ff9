"""What a count in the GM's own layout shows besides the votes: its number, and who is away."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..data.game import Game
from ..data.layout import layout_of
from ..data.results.activity import PlayerActivity
from ..data.results.tally import Tally


def has_own_layout(game: Game) -> bool:
    return game.layout != "standard" or bool(game.templates.tally)


def with_layout(
    tally: Tally, game: Game, counts: Sequence[tuple[int, int | None]], players: Sequence[PlayerActivity]
) -> Tally:
    """Return the tally with all that a template needs.

    `counts` has the post of each count that the GM has posted today, with any number that they gave it.
    Their numbering is carried on.
    """
    last = 0
    for _, stated in counts:
        last = last + 1 if stated is None else stated
    return replace(
        tally,
        layout=layout_of(game, game.templates.tally),
        number=last + 1,
        previous_count=counts[-1][0] if counts else None,
        away={each.player: each.away_until for each in players if each.away},
    )
