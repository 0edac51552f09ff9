"""A whole game as one HTML page that needs no network and runs no script."""

from collections.abc import Callable

from ..counters.replay import Replay
from ..data.facts import Facts
from ..data.roster import Roster
from ..data.tally import Tally
from .story import Story
from .templating import render_template


def game_page(story: Story, player_page: Callable[[str], str] | None = None) -> str:
    """In a site, `player_page` gives the path of each player's own page."""
    return render_template("page.html", story=story, tallies=story.tallies, player_page=player_page)


def render_page(facts: Facts, roster: Roster, tallies: list[Tally]) -> str:
    """The page for a caller who has no replay at hand. It holds secrets only if the tallies are the GM's."""
    return game_page(Story(Replay(facts), gm=any(tally.gm_view for tally in tallies)))
