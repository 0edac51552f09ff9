"""A rule set: the settings that the one engine runs on."""

from typing import Literal

from msgspec import Struct

from .times import Daily, read_daily

Phase = Literal["day", "night"]


class Ability(Struct, frozen=True, omit_defaults=True):
    """Who may give an order, and within which limits."""

    phase: Phase
    roles: tuple[str, ...] = ()  # a player needs one of these; if there are none, anyone may
    # What `on` names: nothing, a living player (not oneself, or any), a dead one, any player, or free text.
    target: Literal["none", "other", "living", "dead", "anyone", "text"] = "other"
    optional_target: bool = False
    uses: int | None = None  # in the whole game
    twice_running: bool = True
    same_target_twice_running: bool = True
    free: bool = False  # it doesn't count towards `one_ability_a_cycle`
    first: bool = False  # taken before the day's other orders
    any_time: bool = False  # may be given in the other phase too


class RuleSet(Struct, frozen=True, kw_only=True):
    """A setting that a rule set or an old archive leaves out gets the default given here."""

    name: str
    title: str
    deadline: str = "none"  # or a daily one: "20:00 GMT", "20:30 Europe/Stockholm"
    day_length: int = 1  # the day closes at the nth daily deadline after it opens
    result: Literal["most-votes", "majority"] = "most-votes"  # majority: over half the living, or nobody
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
    vote_words: tuple[str, ...] = ()  # the forum's own words for "vote", besides that one
    unvote_words: tuple[str, ...] = ()
    bare_names: bool = False  # a bold name alone on its line is a vote
    weights: dict[str, int] = {}  # a player's fixed, public vote weight
    needs: dict[str, int] = {}  # more or fewer votes to lynch a player
    penalty_at: int = 0  # from this missed vote on, the GM is told; 0 is never
    autolynch_at: int = 0  # this missed vote is an autolynch; 0 is never
    autolynch_first: bool = False  # autolynch before the votes are counted
    misses_in_a_row: bool = False  # voting resets a player's missed votes to 0
    brutal_chains: bool = False
    brutal_at_random: bool = False
    one_ability_a_cycle: bool = False
    lynch_word: str = "lynch"
    lynched_word: str = "lynched"
    gm_word: str = "GM"
    night: Literal["none", "akallabeth", "winter-king", "negoksa", "tf2"] = "none"
    roles: tuple[str, ...] = ()
    abilities: dict[str, Ability] = {}
    spellings: dict[str, str] = {}  # other names for roles and orders

    @property
    def daily_deadline(self) -> Daily | None:
        return None if self.deadline.lower() in ("", "none") else read_daily(self.deadline)
