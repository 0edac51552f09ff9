"""What a rule book declares: its teams, roles and abilities. docs/book-keys.md explains each key."""

from typing import Literal

from msgspec import Struct

Phase = Literal["day", "night"]
EffectName = Literal[
    "boost", "block", "arrest", "delay", "redirect", "deflect", "protect", "kill",
    "convert", "silence", "rob", "join", "revive", "side", "manual",
    "commute", "hide", "swap", "frame", "confirm",
    "inspect", "track", "watch", "last-words", "witness",
    "weight", "needs", "vote-power", "add-votes", "double-votes", "backlash",
    "douse", "secret-vote", "redirect-vote", "swap-lynch",
]  # fmt: skip
# Groups of effects: WEIGHING changes what votes are worth, and LEARNING tells a player something.
WEIGHING = ("weight", "needs", "vote-power", "add-votes", "double-votes", "backlash")
LEARNING = ("inspect", "track", "watch", "last-words", "witness")
DAY_ONLY = ("douse", "secret-vote", "redirect-vote", "swap-lynch", "side")
# The effects that a day order has on that day. Any other effect waits for the night.
BY_DAY = (*WEIGHING, *DAY_ONLY, "kill", "inspect", "convert", "manual")
TRAIT = "trait"


class Team(Struct, frozen=True, omit_defaults=True):
    # "purge": the team wins when no parity team is left.
    # "parity": the team wins when no rival is left, and its members are as many as the other players.
    # "outlast": a member who has never died takes the win from whoever ends the game.
    # "lynched": a member wins by being lynched.
    # "survive": a member who is alive at the end wins beside the winners.
    wins: Literal["purge", "parity", "outlast", "lynched", "survive"]
    title: str = ""
    goal: str = ""  # how the team wins, in the words that its members are told
    alone: bool = False  # each member plays for themselves
    helpers_join: bool = False  # a helper counts only for the pack that they have joined
    plain_role: str = ""  # what a robbed member becomes


class Role(Struct, frozen=True, omit_defaults=True):
    kind: str = TRAIT  # a player has at most one role of any other kind, such as "calling"
    title: str = ""
    names: tuple[str, ...] = ()  # more names that it goes by
    description: str = ""
    team: str = ""
    helper: bool = False  # the holder counts for their team, but its enemies needn't kill them
    wins_with: str = ""
    counts_as: str = ""  # the holder has this other role too: its team, its abilities and its readings
    not_for: tuple[str, ...] = ()
    hidden: bool = False  # the holder is not told of the role
    told_as: str = ""
    knows: tuple[str, ...] = ()
    # Roles whose holders this player can't vote for, and whom neither the player nor their pack attacks.
    loves: tuple[str, ...] = ()
    # What the holder's [bonds] entry means. The two holders of a "pair" need no entry, and die together.
    bond: Literal["none", "fate", "master", "contact", "pair"] = "none"
    reads: dict[str, str] = {}  # what a scan of the holder answers, by the scan's name or "all"
    # The holder feels each scan, with these chances of learning its kind and then its sender.
    senses: tuple[float, ...] = ()
    attacked: Literal["die", "survive", "turn", "fight-back"] = "die"
    kills: tuple[str, ...] = ()  # the kills that `attacked` applies to; empty means all
    chance: float = 1.0
    becomes: str = ""
    kills_visitors: bool = False
    once: bool = False  # the role is lost when it has worked once
    fades: bool = False  # the role is lost when all of its abilities are used up
    one_a_night: bool = False  # only one of its holders gets to use it in a night


class Ability(Struct, frozen=True, omit_defaults=True):
    """What an order does, who may give it, and within which limits."""

    phase: Phase
    effect: tuple[EffectName, ...] = ()
    script: str = ""  # the shipped book whose Python handles the order, or a part of it
    words: tuple[str, ...] = ()  # how players word the order in their messages
    noun: str = ""  # what a use of it is called, if its name is a verb: "shot" for "shoot"

    # The giver needs one of these roles; if it is empty, anyone may give the order.
    roles: tuple[str, ...] = ()
    # What `on` names: nothing, a living player (not oneself, or any), a dead one, any player, or free text.
    target: Literal["none", "other", "living", "dead", "anyone", "text"] = "other"
    optional_target: bool = False
    not_on: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()  # a giver with one of these roles never harms their holders
    uses: int | None = None  # in the whole game
    last_day: int | None = None
    twice_running: bool = True
    same_target_twice_running: bool = True
    free: bool = False  # the order doesn't count towards `one_ability_a_cycle`
    first: bool = False  # taken before the other orders, so none of them can stop it
    any_time: bool = False  # may be given in the other phase too
    expected: bool = False  # if nobody gives the order, that is more likely a slip than a choice

    step: str = ""
    chance: float = 1.0
    when: Literal["ordered", "lynched", "killed", "after-lynch"] = "ordered"
    affects: Literal["target", "self", "both", "everyone"] = "target"
    remote: bool = False  # the order is not a visit, so it can't be seen or redirected
    shared: Literal["no", "last", "each-pack", "most-votes"] = "no"  # which of a team's orders counts
    carried_by: Literal["sender", "free-members", "pack"] = "sender"
    announce: str = ""
    notice: str = ""  # what a player is told when this ability stops their order
    kills: tuple[str, ...] = ()  # the kills that it stops, sees, avenges or undoes; empty means all
    pierces: bool = False
    lasts: bool = False  # a protection is not spent by the first kill
    patient: Literal["no", "rests", "hides"] = "no"
    dies_instead: bool = False
    learns: Literal["calling", "team", "roles", "powers", "normal"] = "calling"
    sees: tuple[str, ...] = ()
    unless: dict[str, str] = {}  # a role in `sees`, and another role beside which it is not seen
    found: str = ""  # one answer to give for every role in `sees`
    otherwise: str = ""
    sees_claimed: bool = False
    reads: dict[str, str] = {}  # what each scan of a framed player answers, by the scan's name or "all"
    blind_to: tuple[str, ...] = ()
    needs_death: bool = False
    becomes: str = ""
    amount: int | None = None
    kept_if: tuple[str, ...] = ()

    @property
    def belongs_to_pack(self) -> bool:
        """Whether the order belongs to the pack, and so outlives its sender."""
        return self.shared in ("last", "each-pack") and self.carried_by != "sender"

    @property
    def names_player(self) -> bool:
        return self.target not in ("none", "text")

    @property
    def is_last_act(self) -> bool:
        """Whether the ability works only when its holder dies."""
        return self.when in ("lynched", "killed")

    @property
    def takes_two(self) -> bool:
        """Whether the order names a second player, as `other`."""
        return "swap" in self.effect
