"""A whole archive as a small static site: an index, and a page for each game and each player."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from hashlib import sha256

from msgspec import Struct, field

from ...data.names import name_key, unaccented
from ...data.results.turnout import DayTurnout
from ..wording import without_vote
from .page import game_page
from .seats import SeatHistory
from .sides import Side
from .story import Story
from .templating import render_template

FOLDERS = ("games", "players")
_LONGEST_NAME = 40
_MOST_PARTNERS = 10


class GameRow(Struct, frozen=True):
    """A game as the site's index lists it."""

    path: str
    title: str
    dates: tuple[date, date] | None
    players: int
    days: int
    posts: int
    votes: int
    unsettled: list[int]  # the days that need a ruling
    skipped: list[int]  # the days that no post opens
    inferred: bool  # the game had no game file
    secret: bool  # the game's page holds secrets


class DayRow(Struct, frozen=True):
    """A player's final vote on one day, as the player's page shows it."""

    day: int
    target: str | None
    target_side: Side | None
    target_plays: bool  # False for No Lynch, which has no page to link to
    instead: str  # the words to show if there is no vote
    on_lynch: bool  # the target was lynched
    missed: bool  # the rules count the day as a missed vote


class Appearance(Struct, frozen=True):
    """A player's time in one seat of one game."""

    game: GameRow
    seat: int
    replaced: str | None
    fate: str
    lynched: bool
    side: Side | None
    roles: list[str]
    posts: int
    votes: int
    days: list[DayRow]


class Player(Struct):
    name: str
    appearances: list[Appearance] = []
    # By the other player's account: how many days the two ended on one wagon, and how many days both voted.
    together: Counter[str] = field(default_factory=Counter)
    both_voted: Counter[str] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return len({each.game.path for each in self.appearances})

    @property
    def sort_name(self) -> str:
        return unaccented(self.name).upper()

    @property
    def initial(self) -> str:
        """The letter that the index lists the player under, or "#" for a name that starts otherwise."""
        return self.sort_name[0] if re.match("[A-Z]", self.sort_name) else "#"

    @property
    def days(self) -> list[DayRow]:
        return [day for each in self.appearances for day in each.days]

    def total(self, what: str) -> int:
        """Return the sum of one field of `Appearance` over all of the player's games."""
        return sum(getattr(each, what) for each in self.appearances)


class Site:
    """Takes the games one at a time, and keeps only what the index and the players' pages need."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._games: list[GameRow] = []
        self._players: dict[str, Player] = {}

    def add(self, name: str, story: Story) -> tuple[str, str]:
        """Add a game to the site, and return the path and the text of its page."""
        seats = story.seats.values()
        game = GameRow(
            path=f"games/{file_name(name)}",
            title=story.title,
            dates=story.dates,
            players=len(seats),
            days=len(story.tallies),
            posts=len(story.posts),
            votes=sum(attempt.verb == "vote" for tally in story.tallies for attempt in tally.attempts),
            unsettled=[tally.day for tally in story.tallies if tally.status == "needs-ruling"],
            skipped=story.skipped_days,
            inferred=story.inferred,
            secret=story.secrets is not None,
        )
        page = game_page(story, player_path)
        self._games.append(game)
        for occupant, seat in story.occupants:
            player = self._players.setdefault(name_key(occupant), Player(occupant))
            player.appearances.append(_appearance(story, game, seat, occupant))
        for tally in story.tallies:
            if tally.day:  # day 0's votes are a sham
                self._count_pairs(
                    [part for seat in seats if (part := seat.parts.get(tally.day)) and part.target]
                )
        return game.path, page

    def pages(self) -> Iterator[tuple[str, str]]:
        """Yield the path and the text of each player's page, and then of the index."""
        shared = {"site_title": self._title, "player_path": player_path}
        for player in self._players.values():
            page = render_template("player.html", player=player, partners=self._partners(player), **shared)
            yield player_path(player.name), page
        players = sorted(self._players.values(), key=lambda player: (player.initial, player.sort_name))
        yield "index.html", render_template("index.html", games=self._games, players=players, **shared)

    def _count_pairs(self, voters: list[DayTurnout]) -> None:
        """Record, for each pair of one day's voters, that both voted and whether they ended on one wagon."""
        targets = {name_key(part.player): part.target for part in voters}
        for account, target in targets.items():
            player = self._players[account]
            player.both_voted.update(other for other in targets if other != account)
            player.together.update(
                other for other in targets if other != account and targets[other] == target
            )

    def _partners(self, player: Player) -> list[tuple[str, int, int]]:
        """Return those who voted with the player most: a name, days on one wagon, and days both voted."""
        together, both = player.together, player.both_voted
        closest = sorted(together, key=lambda other: (-together[other], both[other], other))[:_MOST_PARTNERS]
        return [(self._players[other].name, together[other], both[other]) for other in closest]


def player_path(name: str) -> str:
    return f"players/{file_name(name_key(name))}"


def file_name(name: str) -> str:
    """Return a page's file name that is safe on every system.

    The hash keeps similar names apart, and avoids reserved names such as NUL.
    """
    words = "-".join(re.findall("[a-z0-9]+", unaccented(name).lower()))[:_LONGEST_NAME].strip("-")
    return f"{words or 'name'}-{sha256(name.encode('utf-8', 'replace')).hexdigest()[:10]}.html"


def _appearance(story: Story, game: GameRow, seat: SeatHistory, name: str) -> Appearance:
    held = [(t, part) for t in story.tallies if (part := seat.parts.get(t.day)) and part.player == name]
    days = [
        DayRow(
            day=tally.day,
            target=part.target,
            target_side=story.side(story.seat(part.target, tally), tally.day),
            target_plays=part.target in tally.living,
            instead=without_vote(part),
            on_lynch=part.target in tally.lynched,
            missed=part.stance == "missed",
        )
        for tally, part in held
    ]
    successors = [handover.newcomer for handover in seat.handovers if handover.out == name]
    fate = seat.end.how if seat.end else "alive at the last count"
    return Appearance(
        game=game,
        seat=seat.number,
        replaced=next((handover.out for handover in seat.handovers if handover.newcomer == name), None),
        fate=fate if name == seat.holder else f"replaced by {successors[-1]}",
        lynched=any(part.exit == "lynched" for _, part in held),
        side=story.side(seat, held[-1][0].day if held else 0),
        roles=story.roles(seat),
        posts=seat.posts[name].total(),
        votes=seat.votes[name],
        days=days,
    )
