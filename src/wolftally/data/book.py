"""What a rule book declares: its teams, roles and abilities. docs/book-keys.md explains each key."""

from typing import Literal

from msgspec import Struct

Phase = Literal["day", "night"]
EffectName = Literal[
    "boost", "block", "arrest", "delay", "redirect", "deflect", "protect", "kill",
    "convert", "silence", "rob", "join", "revive", "side", "manual",
    "inspect", "track", "watch", "last-words", "witness",
    "weight", "needs", "vote-power", "add-votes", "double-votes", "backlash",
    "douse", "secret-vote", "redirect-vote", "swap-lynch",
]  # fmt: skip
WEIGHING = ("weight", "needs", "vote-power", "add-votes", "double-votes", "backlash")
LEARNING = ("inspect", "track", "watch", "last-words", "witness")
DAY_ONLY = ("douse", "secret-vote", "redirect-vote", "swap-lynch", "side")
# Any other effect of a day order waits for the night.
BY_DAY = (*WEIGHING, *DAY_ONLY, "kill", "inspect", "convert", "manual")
TRAIT = "trait"


class Team(Struct, frozen=True, omit_defaults=True):
    # "purge": no parity team is left. "parity": no rival is left, and it is as many as the rest.
    # "outlast": a member who never fell takes the win of whoever ends the game. "lynched": a member is.
    wins: Literal["purge", "parity", "outlast", "lynched"]
    title: str = ""
    goal: str = ""  # as its members are told
    alone: bool = False  # each member plays for himself
    helpers_join: bool = False  # a helper counts only for the pack that he has joined
    plain_role: str = ""  # what a robbed member becomes


class Role(Struct, frozen=True, omit_defaults=True):
    kind: str = TRAIT  # a player has at most one role of any other kind, such as "calling"
    title: str = ""
    names: tuple[str, ...] = ()  # more names that it goes by
    description: str = ""
    team: str = ""
    helper: bool = False  # he counts for his team, but its enemies needn't kill him
    wins_with: str = ""
    counts_as: str = ""  # he has that role too: its team, its abilities and its readings
    not_for: tuple[str, ...] = ()
    hidden: bool = False  # from its holder
    told_as: str = ""
    knows: tuple[str, ...] = ()
    loves: tuple[str, ...] = ()  # he can't vote for their holders, and neither he nor his pack attacks them
    bond: Literal["none", "fate", "master", "contact"] = "none"  # what his entry in [bonds] means
    reads: dict[str, str] = {}  # the answer that he gives to one scan, or to "all"
    senses: tuple[float, ...] = ()  # he feels a scan, and has these chances of its kind and then its sender
    attacked: Literal["die", "survive", "turn", "fight-back"] = "die"
    kills: tuple[str, ...] = ()  # those that `attacked` answers; none means all
    chance: float = 1.0
    becomes: str = ""
    once: bool = False  # lost when it has worked once
    fades: bool = False  # lost when all of its abilities are used up
    one_a_night: bool = False  # only one of its holders gets to use it in a night


class Ability(Struct, frozen=True, omit_defaults=True):
    """What an order does, who may give it, and within which limits."""

    phase: Phase
    effect: tuple[EffectName, ...] = ()
    script: str = ""  # the book whose Python has a part in it
    words: tuple[str, ...] = ()  # how players say it

    roles: tuple[str, ...] = ()  # a player needs one of these; if there are none, anyone may
    # What `on` names: nothing, a living player (not oneself, or any), a dead one, any player, or free text.
    target: Literal["none", "other", "living", "dead", "anyone", "text"] = "other"
    optional_target: bool = False
    not_on: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()  # a giver with one of these roles never harms their holders
    uses: int | None = None  # in the whole game
    last_day: int | None = None
    twice_running: bool = True
    same_target_twice_running: bool = True
    free: bool = False  # it doesn't count towards `one_ability_a_cycle`
    first: bool = False  # taken before the other orders, so none of them can stop it
    any_time: bool = False  # may be given in the other phase too
    expected: bool = False  # leaving it out is more likely a slip than a choice

    step: str = ""
    chance: float = 1.0
    when: Literal["ordered", "lynched", "killed", "after-lynch"] = "ordered"
    affects: Literal["target", "self", "both", "everyone"] = "target"
    remote: bool = False  # it is no visit, so it is not seen or turned
    shared: Literal["no", "last", "each-pack", "most-votes"] = "no"  # which of a team's orders counts
    carried_by: Literal["sender", "free-members", "pack"] = "sender"
    announce: str = ""
    notice: str = ""  # to a player who loses an order by it
    kills: tuple[str, ...] = ()  # those that it stops, sees, avenges or undoes; none means all
    pierces: bool = False
    lasts: bool = False  # a protection is not spent by the first kill
    patient: Literal["no", "rests", "hides"] = "no"
    dies_instead: bool = False
    learns: Literal["calling", "team", "roles", "normal"] = "calling"
    sees: tuple[str, ...] = ()
    found: str = ""  # one answer for all that it sees
    otherwise: str = ""
    sees_claimed: bool = False
    blind_to: tuple[str, ...] = ()
    needs_death: bool = False
    becomes: str = ""
    amount: int | None = None
    kept_if: tuple[str, ...] = ()

    @property
    def is_packs(self) -> bool:
        """Whether the order belongs to the pack, and so outlives its sender."""
        return self.shared in ("last", "each-pack") and self.carried_by != "sender"

    @property
    def names_player(self) -> bool:
        return self.target not in ("none", "text")
