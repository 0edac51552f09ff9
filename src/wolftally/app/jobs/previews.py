"""Samples of each kind of post in a game's layout, and the check that wolftally can read them back."""

from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ...counters.replay import Replay
from ...counters.roles.cards import Card
from ...data.facts import Facts
from ...data.game import DayFacts, Game, NightFacts, Order, Sub
from ...data.gamefile.keys import Key
from ...data.layout import layout_of
from ...data.posts import Post, Thread
from ...data.results.update import Dusk, Ending, Reveal
from ...errors import WolftallyError
from ...reports.layouts.role import role_message
from ...reports.layouts.templating import Kind, template_error
from ...reports.tally_formats import tally_to_post
from ...reports.update import render_update
from ..checking.compare import check_draft
from ..loading.rule_books import load_rules
from .updating import write_update

_PLAYERS = ("Aster", "Bryony", "Clover", "Dittany", "Elder")
_POSTS = (
    ("GM", "<b>Day 1</b>"),
    ("Aster", "<b>Vote Clover</b>"),
    ("Clover", "<b>Vote Aster</b>"),
    ("Bryony", "<b>Vote Clover</b>"),
    ("Dittany", "<b>V/LA for 3 days</b>"),
)
_CARD = Card(
    roles={"Town": "Find the killers, and vote them out.", "1-shot Cop": "You learn a player's side."},
    modifiers=[("1-shot", "Your Cop power works once in the game.")],
    name="Town 1-shot Cop",
    goal="You win when no killer is left.",
    pack="",
    knows={},
    orders={"investigate": "by night"},
)


def preview(game: Game, kind: Kind, fmt: str) -> str:
    """Return a post of that kind from an invented game in this game's layout. Raise if it can't be used."""
    if kind == "role":
        message = role_message("Aster", _CARD, str, layout_of(game, game.templates.role))
        return message.formatted.get(fmt, message.text)
    replay = _invented_game(game)
    if kind == "tally":
        _check_that_it_reads_back(replay)
        return tally_to_post(replay.tally(), fmt)
    post = write_update(replay, datetime.now(UTC)).post
    assert post
    # A template must serve at dusk and at the game's end too.
    ending = Ending("the town", ("Aster",), (Reveal("Aster", ("Town",)),), ())
    for other in (
        replace(post, morning=None, dusk=Dusk(1, None)),
        replace(post, morning=None, ending=ending),
    ):
        render_update(replace(other, subs=(Sub("Elder", "Fennel"),)), fmt)
    return render_update(post, fmt)


def _invented_game(game: Game) -> Replay:
    now = datetime.now(UTC)
    house = {"day_length": "48h", "result": "most-votes", "separate_nights": False}
    invented = Game(
        thread="",
        gm=("GM",),
        players=_PLAYERS,
        title=game.title,
        forum_timezone=game.forum_timezone,
        layout=game.layout,
        templates=game.templates,
        roles={"Elder": ("mafia",)},
        day={1: DayFacts(note="Your note of the day goes here.")},
        night={1: NightFacts(orders=(Order("Elder", "kill", "Bryony"),))},
        rules=load_rules("mafia", house, Path(), Key("")),
    )
    posts = [Post(number, author, html, str(number), now) for number, (author, html) in enumerate(_POSTS, 1)]
    return Replay(Facts(game=invented, thread=Thread(posts), now=now))


def _check_that_it_reads_back(replay: Replay) -> None:
    draft = tally_to_post(replay.tally(), "bbcode")
    try:
        agrees = all(each.agrees for each in check_draft(replay, draft, None).tallies)
    except WolftallyError:
        agrees = False
    if not agrees:
        raise template_error(
            "tally",
            "wolftally can't read the votes back from it. Give each wagon its target and its voters, and "
            'head any other list of names in a usual way, such as "Not voting"',
        )
