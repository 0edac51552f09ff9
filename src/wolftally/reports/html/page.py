"""A whole game as one HTML page that needs no network and runs no script."""

from collections.abc import Callable

from .story import Story
from .templating import render_template


def game_page(story: Story, player_page: Callable[[str], str] | None = None) -> str:
    """Return the game's page. Within a site, `player_page` gives the path of each player's own page."""
    return render_template("page.html", story=story, tallies=story.tallies, player_page=player_page)
