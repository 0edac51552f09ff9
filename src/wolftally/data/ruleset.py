"""A rule set: the settings that decide how a game's votes are counted and its nights resolved."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Literal

from msgspec import Struct

from .book import Ability, Role, Team
from .modifiers import Modifier, with_modifiers
from .names import as_words
from .times import Daily, read_daily, read_length

_DAY = timedelta(days=1)


class RuleSet(Struct, frozen=True, kw_only=True):
    """The settings of a game. Any that a rule-set file or an old archive omits gets the default here."""

    name: str
    title: str
    deadline: str = "none"  # or a daily deadline: "20:00 GMT", "20:30 Europe/Stockholm"
    # A number n closes the day at the nth daily deadline after it opens. A length, such as "48h", needs none.
    day_length: int | str = 1
    separate_nights: bool = False  # the GM posts at dusk and again at dawn
    night_length: str = "none"  # from the GM's post at dusk to the deadline for orders
    prod_after: str = "none"  # how long a player may go without posting
    # With "majority", a lynch needs over half the living, or else nobody is lynched.
    result: Literal["most-votes", "majority"] = "most-votes"
    hammer: bool = False  # a majority ends the day at once
    ties: Literal["all", "none", "first", "random", "gm"] = "gm"
    no_lynch: bool = True  # a vote for nobody is allowed
    self_votes: bool = True
    unvote_first: bool = False  # a new vote needs an unvote before it
    exact_names: bool = False  # only full names and aliases count
    min_font_size: float = 0.0  # in px; text with no size set is 15
    spelling_edits: bool = True  # an edit that keeps the target is not flagged
    # What the public count of a closed day shows: the votes as cast, or the totals with secret weights.
    final_totals: Literal["cast", "true"] = "cast"
    publish: Literal["after-update", "at-close"] = "at-close"  # when a poll may give out a day's result
    vote_words: tuple[str, ...] = ()  # the forum's own words for "vote", which count as well
    unvote_words: tuple[str, ...] = ()
    bare_names: bool = False  # a bold name alone on its line is a vote
    # A bold vote always counts. "heading" also counts a vote in a heading, and "plain" one in plain text.
    vote_style: Literal["bold", "heading", "plain"] = "bold"
    no_lynch_words: tuple[str, ...] = ()  # the forum's own names for a vote for nobody
    day_words: tuple[str, ...] = ()  # the GM's own words for "Day", as in "Day 2"
    night_words: tuple[str, ...] = ()
    weights: dict[str, int] = {}  # a player's fixed, public vote weight
    needs: dict[str, int] = {}  # more or fewer votes to lynch a player
    penalty_at: int = 0  # the GM is told once a player has missed this many votes; 0 is never
    autolynch_at: int = 0  # a player is autolynched on missing this many votes; 0 is never
    autolynch_first: bool = False  # autolynch before the votes are counted
    misses_in_a_row: bool = False  # voting resets a player's missed votes to 0
    brutal_chains: bool = False
    brutal_at_random: bool = False
    one_ability_a_cycle: bool = False
    lynch_word: str = "lynch"
    lynched_word: str = "lynched"
    gm_word: str = "GM"
    night: str = "none"  # the shipped book whose teams, roles and abilities this rule set uses
    steps: tuple[str, ...] = ()  # the night's steps; with none, orders resolve by what depends on what
    conflicts: Literal["earliest", "coin"] = "earliest"
    opening_night: bool = True  # orders are expected on night 0
    blocked_use_is_spent: bool = False
    draws: bool = False  # the game is a draw if nobody is left, or only two rival killers
    packs_take_turns: bool = False
    default_role: str = ""
    reveal: Literal["nothing", "team", "calling", "all"] = "nothing"  # what a death makes public
    loose_setup: bool = False  # a contradiction in the set-up is only a warning
    death_notice: str = "{on} died in the night."
    no_death_notice: str = "There was no kill during the night."
    blocked_notice: str = ""
    blocked_answer: str = ""  # what `Night.learned` shows for an order that failed to learn anything
    answers: dict[str, str] = {}  # how a scan's answer is put to the player
    teams: dict[str, Team] = {}
    roles: dict[str, Role] = {}
    abilities: dict[str, Ability] = {}
    spellings: dict[str, str] = {}  # other names for roles and orders

    @property
    def has_night_orders(self) -> bool:
        return any(ability.phase == "night" for ability in self.abilities.values())

    @property
    def punishes_misses(self) -> bool:
        return bool(self.penalty_at or self.autolynch_at)

    @property
    def daily_deadline(self) -> Daily | None:
        return None if self.deadline.lower() in ("", "none") else read_daily(self.deadline)

    @property
    def day_span(self) -> timedelta | None:
        """How long a day lasts from its opening, unless it closes at a daily deadline or has no deadline."""
        span = read_length(self.day_length) if isinstance(self.day_length, str) else None
        return None if span and self.daily_deadline and not span % _DAY else span

    @property
    def calendar_days(self) -> int:
        """At which daily deadline after its opening a day closes."""
        if isinstance(self.day_length, int):
            return self.day_length
        return max(1, (read_length(self.day_length) or _DAY).days)

    @property
    def vote_forms(self) -> tuple[tuple[str, ...], tuple[str, ...], bool, str]:
        """The settings that decide which words are read as a vote."""
        return self.vote_words, self.unvote_words, self.bare_names, self.vote_style

    def lineage(self, role: str) -> Iterator[str]:
        """Yield the role, then the role that it counts as, and so on."""
        while role:
            yield role
            role = self.roles[role].counts_as

    def with_implied_roles(self, held: Iterable[str]) -> dict[str, Role]:
        """Return these roles and all the roles that they count as, in the book's order.

        The default role is added if no role of its kind is among them.
        """
        found = {each for role in held for each in self.lineage(role)}
        default = self.roles.get(self.default_role)
        if default and all(self.roles[role].kind != default.kind for role in found):
            found.add(self.default_role)
        return {name: role for name, role in self.roles.items() if name in found}

    def noun_for(self, use: str) -> str:
        """Return what a use of the ability is called, as in "Ada's shot"."""
        return (self.abilities[use].noun if use in self.abilities else "") or as_words(use)

    def role_title(self, role: str) -> str:
        return self.roles[role].title or role.replace("-", " ").title()

    def titles_with_modifiers(self, roles: Iterable[str], modifiers: Iterable[Modifier]) -> list[str]:
        """Return titles such as "1-shot Cop", and then those of the player's own modifiers."""
        return [
            " ".join(
                (
                    *(each.title for each in own),
                    self.role_title(name) if name in self.roles else name.capitalize(),
                )
            )
            for own, name in with_modifiers(roles, modifiers)
        ]

    def team_title(self, team: str) -> str:
        return self.teams[team].title or f"the {team.replace('-', ' ')}"
