"""What a game file holds. Field names are the file's keys."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from .live import Live
from .modifiers import Modifier
from .posts import Post
from .ruleset import RuleSet

# What a GM's post can tell of. A gap is a place after a post where another may be missing.
Topic = Literal["opening", "close", "deadline", "death", "sub", "reset", "result", "tally", "gap"]
LayoutName = Literal["standard", "mafiascum", "paradox"]


class PostRef(Struct, frozen=True, omit_defaults=True):
    """A post that the game file names. A GM may type its number alone, as in `closes = 140`.

    Here and in every other entry with a `post`, `id` is the forum's id for that post. The id decides which
    post is meant, because deleting an earlier post changes the number.
    """

    post: int
    id: str | None = None

    def names(self, post: Post) -> bool:
        """Whether this entry means that post."""
        return post.id == self.id if self.id else post.number == self.post


class Sub(Struct, frozen=True, omit_defaults=True):
    """A substitution: `newcomer` takes over the seat of the player `out`."""

    out: str
    newcomer: str = field(name="in")
    post: int | None = None
    id: str | None = None
    after: str | None = None  # the id of the post before, if the newcomer starts at a post not yet written


class Death(Struct, frozen=True, omit_defaults=True):
    player: str
    post: int
    id: str | None = None


class Prod(Struct, frozen=True):
    """The GM's reminder to a player who has stopped posting."""

    player: str
    at: datetime


class Templates(Struct, frozen=True, omit_defaults=True):
    """The GM's own templates. Each takes the place of the layout's, unless it is empty."""

    tally: str = ""
    update: str = ""
    role: str = ""


class Order(Struct, frozen=True, omit_defaults=True):
    """A secret order: the player `by` uses the ability `use`, usually `on` another player."""

    by: str
    use: str
    on: str | None = None
    to: str | None = None  # the GM's own roll, where the order picks a random player
    success: bool | None = None  # the GM's own roll, where the order has a chance of failing
    post: int | None = None
    id: str | None = None
    instead_of: str | None = None
    amount: int | None = None
    text: str | None = None  # what an Eyelander's bearer shouts
    other: str | None = None  # the second target, of an order that has two
    at: datetime | None = None  # when the player sent it


class Ruling(Struct, frozen=True, omit_defaults=True):
    """The GM's decision on what a post counts as: a vote, an unvote or nothing."""

    post: int
    vote: str | None = None
    unvote: bool = False
    ignore: bool = False
    by: str | None = None  # whose vote it is, where that is not the post's author
    id: str | None = None
    about: Topic | None = None  # on a GM's post, the one thing in it to ignore
    digest: str | None = None  # the post's `digest` when the ruling was made, which shows a later edit


class DayFacts(Struct, frozen=True, omit_defaults=True):
    """What the GM has recorded under [day.N]."""

    opens: PostRef | None = None
    closes: PostRef | None = None
    deadline: datetime | None = None
    dead: tuple[str, ...] = ()
    deaths: tuple[Death, ...] = ()
    revived: tuple[str, ...] = ()
    # Players who lived through the previous day's close and its night, whatever the rules and orders give.
    survived: tuple[str, ...] = ()
    silenced: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    pardoned: tuple[str, ...] = ()
    autolynched: tuple[str, ...] = ()
    lynched: tuple[str, ...] | None = None
    also_dead: tuple[str, ...] = ()  # who died at the close besides the lynched, such as a Brutal's victim
    note: str = ""  # the GM's own words, which go under the day's public count
    story: str = ""  # the GM's story for the post that closes the day, if the autopilot posts it
    released: bool = False  # a poll may give out the result
    resets: tuple[PostRef, ...] = ()
    orders: tuple[Order, ...] = ()
    rulings: tuple[Ruling, ...] = ()


class NightFacts(Struct, frozen=True, omit_defaults=True):
    """What the GM has recorded under [night.N]."""

    orders: tuple[Order, ...] = ()
    dusk: PostRef | None = None  # the GM's post that called this night, if its words don't show that
    deadline: datetime | None = None
    standing: tuple[Order, ...] = ()  # for this and later nights on which the player sends none
    standing_ends: tuple[Order, ...] = ()  # each entry ends that player's standing order of that kind
    hunting: tuple[str, ...] = ()  # the packs whose turn it is
    no_order: tuple[str, ...] = ()  # the players, or the orders, that were expected and sent nothing
    passes: tuple[Order, ...] = ()  # each entry says that its player gives no such order on this night
    story: str = ""  # the GM's story for the post at dawn, or on night 0 for the opening post


class GameFile(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The keys of a game file, except `rules`, [house] and each [day.N.house]."""

    thread: str
    gm: tuple[str, ...]
    players: tuple[str, ...]
    title: str | None = None
    finished: bool = False
    subs: tuple[Sub, ...] = ()
    forum_timezone: str | None = None
    date_order: Literal["DMY", "MDY", "YMD"] | None = None
    cookies: str | None = None
    seed: str | None = None
    aliases: dict[str, tuple[str, ...]] = {}
    accounts: dict[str, tuple[str, ...]] = {}  # more accounts that post for a seat
    setup: dict[str, int] = {}  # how many of each role to deal
    roles: dict[str, tuple[str, ...]] = {}
    bonds: dict[str, str] = {}
    packs: dict[str, tuple[str, ...]] = {}
    wildcard_puppets: tuple[str, ...] = ()
    prods: tuple[Prod, ...] = ()  # besides those that the GM's posts tell of
    layout: LayoutName = "standard"
    templates: Templates = Templates()
    command_posts: dict[str, str] = {}  # the id of the post that a ##rule means, by `Command.key`
    day: dict[int, DayFacts] = {}
    night: dict[int, NightFacts] = {}
    live: Live = Live()


class LaterRules(Struct, frozen=True, omit_defaults=True):
    """The rules from one day on, with that day's [day.N.house] laid over the rules before it."""

    rules: RuleSet
    own_deadline: bool = False  # the [day.N.house] section sets the daily deadline


class Game(GameFile, frozen=True, kw_only=True, omit_defaults=True):
    """A game file with its rule set loaded."""

    rules: RuleSet  # as the game began
    own_deadline: bool = False  # [house] sets the daily deadline, which beats one that the GM posts
    later_rules: dict[int, LaterRules] = {}  # by the day whose [day.N.house] brings them in
    modifiers: dict[str, tuple[Modifier, ...]] = {}  # by seat; seating the game takes them out of `roles`
    has_all_days: bool = False  # only the days with `opens` exist, as in a game that an archive recorded
    file: str = ""  # the game file's path: for messages, and as the base of relative paths

    @property
    def accounts_in_play(self) -> list[str]:
        """Every account that has a seat in the game file."""
        extra_accounts = (account for accounts in self.accounts.values() for account in accounts)
        return [*self.players, *(sub.newcomer for sub in self.subs), *extra_accounts]

    def rules_on(self, day: int) -> RuleSet:
        """Return the rules in force on that day, and on the night after it."""
        start = max((start for start in self.later_rules if start <= day), default=None)
        return self.rules if start is None else self.later_rules[start].rules

    def has_own_deadline(self, day: int) -> bool:
        """Whether the game file sets that day's daily deadline."""
        later = (rules.own_deadline for start, rules in self.later_rules.items() if start <= day)
        return self.own_deadline or any(later)

    def facts(self, day: int) -> DayFacts:
        return self.day.get(day, _NO_FACTS)

    def night_facts(self, night: int) -> NightFacts:
        return self.night.get(night, _NO_NIGHT)


_NO_FACTS = DayFacts()
_NO_NIGHT = NightFacts()
