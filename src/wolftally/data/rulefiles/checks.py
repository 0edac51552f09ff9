"""Refuses a rule set that declares anything impossible, or anything that would have no effect."""

from collections.abc import Collection, Iterable
from itertools import islice

from msgspec import to_builtins

from ..book import BY_DAY, DAY_ONLY, TRAIT, WEIGHING, Ability, Role
from ..gamefile.keys import Key, suggestion
from ..ruleset import RuleSet
from ..times import read_length

# The keys of an ability that only some effects read, each with the effects that read it.
READ_BY = {
    **dict.fromkeys(("lasts", "patient", "dies_instead"), ("protect",)),
    **dict.fromkeys(("learns", "sees", "unless", "found", "otherwise", "sees_claimed"), ("inspect",)),
    "kills": ("protect", "arrest", "last-words", "witness", "revive", "kill"),
    "pierces": ("kill", "protect"),
    "notice": ("block", "arrest"),
    "blind_to": ("track", "watch"),
    "reads": ("frame",),
    "needs_death": ("witness",),
    "becomes": ("convert",),
    "amount": tuple(effect for effect in WEIGHING if effect != "double-votes"),
    "kept_if": ("swap-lynch",),
    "affects": ("kill", "protect", "block", "boost", "silence", "convert", *WEIGHING),
}
NIGHT_KEYS = ("step", "shared", "carried_by", "pierces", "remote")
# These effects work on their giver, or on nobody, when the order names no player.
_NEED_NO_TARGET = ("protect", "boost", "commute", "witness", "douse", "side", "manual", *WEIGHING)
_WORK_ON_THE_DEAD = ("revive", "inspect", "last-words", "manual")
# The phase and the effect that each value of `when` needs.
_TRIGGERS = {"lynched": ("day", "kill"), "killed": ("night", "kill"), "after-lynch": ("night", "inspect")}


def check_rules(rules: RuleSet, key: Key) -> None:
    try:
        _ = rules.daily_deadline
    except ValueError as error:
        (key / "deadline").fail(f"{error}.")
    if isinstance(rules.day_length, int) and not 1 <= rules.day_length <= 365:
        (key / "day_length").fail('should be from 1 to 365, or a length such as "48h".')
    for name in ("day_length", "night_length", "prod_after"):
        try:
            if isinstance(length := getattr(rules, name), str):
                read_length(length)
        except ValueError as error:
            (key / name).fail(f"{error}.")
    for name in ("penalty_at", "autolynch_at", "min_font_size"):
        if getattr(rules, name) < 0:
            (key / name).fail("can't be below 0, which turns it off.")
    _check_known([rules.default_role], rules.roles, "role", key / "default_role")
    if len(set(rules.steps)) < len(rules.steps):
        (key / "steps").fail("a step stands twice. Keep one.")
    if rules.teams and not (rules.default_role and rules.roles[rules.default_role].team):
        (key / "default_role").fail("should name the role, with a team, of players whom [roles] leaves out.")
    for name, team in rules.teams.items():
        _check_known([team.plain_role], rules.roles, "role", key / "teams" / name / "plain_role")
        if all(role.team != name for role in rules.roles.values()):
            (key / "teams" / name).fail(f'no role is on it, so it has no effect. Give one team = "{name}".')
    for name, role in rules.roles.items():
        _check_role(rules, role, key / "roles" / name)
    for name in rules.roles:
        if name in islice(rules.lineage(name), 1, len(rules.roles) + 1):
            (key / "roles" / name / "counts_as").fail("it leads back to this role.")
    for use, ability in rules.abilities.items():
        _check_names(rules, ability, key / "abilities" / use)
        _check_keys(ability, key / "abilities" / use)
        _check_target(ability, key / "abilities" / use / "target")


def _check_known(names: Iterable[str], known: Collection[str], what: str, key: Key) -> None:
    """Refuse any name that is not in `known`. An empty name means that the key is not set."""
    for name in names:
        if name and name not in known:
            new = f" To add it, write roles.{name} = {{}}." if what == "role" else ""
            key.fail(f'there is no {what} "{name}". {suggestion(name, known)}{new}')


def _check_chances(chances: Iterable[float], key: Key) -> None:
    if not all(0 <= chance <= 1 for chance in chances):
        key.fail("should be from 0 to 1, such as 0.75 for 75%.")


def _check_role(rules: RuleSet, role: Role, key: Key) -> None:
    for name in ("counts_as", "told_as", "becomes"):
        _check_known([getattr(role, name)], rules.roles, "role", key / name)
    for name in ("not_for", "knows", "loves"):
        _check_known(getattr(role, name), rules.roles, "role", key / name)
    for name in ("team", "wins_with"):
        _check_known([getattr(role, name)], rules.teams, "team", key / name)
    _check_known(role.kills, rules.abilities, "ability", key / "kills")
    _check_reads(rules, role.reads, key / "reads")
    _check_chances([role.chance], key / "chance")
    _check_chances(role.senses, key / "senses")
    if len(role.senses) not in (0, 2):
        (key / "senses").fail("should be two chances: of the scan's kind, and then of its sender.")
    if role.attacked == "die" and (role.kills or role.chance < 1):
        key.fail("kills and chance have no effect without attacked. An order's chance is its ability's.")
    if bool(role.becomes) != (role.attacked == "turn"):
        key.fail('becomes and attacked = "turn" have no effect without each other.')
    if role.helper and not role.team:
        (key / "helper").fail("has no effect without a team.")
    if role.kind == TRAIT and role.bond == "master":
        (key / "bond").fail("has no effect on a trait: an apprentice takes a calling in place of their own.")


def _check_reads(rules: RuleSet, reads: Collection[str], key: Key) -> None:
    _check_known(reads, [*rules.abilities, "all"], "ability", key)
    for use in reads:
        if use != "all" and "inspect" not in rules.abilities[use].effect:
            key.fail(f'has no effect on "{use}", which is no scan. To hide a kill, use the modifier ninja.')


def _check_names(rules: RuleSet, ability: Ability, key: Key) -> None:
    """Refuse an ability that names a role, an ability or a step that the book lacks."""
    for name in ("roles", "not_on", "spares", "sees", "kept_if"):
        _check_known(getattr(ability, name), rules.roles, "role", key / name)
    _check_known([*ability.unless, *ability.unless.values()], rules.roles, "role", key / "unless")
    _check_reads(rules, ability.reads, key / "reads")
    _check_known([ability.becomes], rules.roles, "role", key / "becomes")
    _check_known(ability.kills, [*rules.abilities, "lynch"], "ability", key / "kills")
    _check_known(ability.blind_to, rules.abilities, "ability", key / "blind_to")
    if ability.step and not rules.steps:
        (key / "step").fail("has no effect: this book has no steps, and resolves by what depends on what.")
    _check_known([ability.step], rules.steps, "step", key / "step")


def _check_keys(ability: Ability, key: Key) -> None:
    """Refuse an ability with a number out of range, or with a key that would have no effect."""
    given, effects = set(to_builtins(ability)), set(ability.effect)  # defaults are left out
    _check_chances([ability.chance], key / "chance")
    for name in ("uses", "last_day"):
        if (getattr(ability, name) or 0) < 0:
            (key / name).fail("can't be below 0.")
    for name in sorted(given & READ_BY.keys()):
        if effects.isdisjoint(READ_BY[name]):
            (key / name).fail(f"has no effect here. It is for: {', '.join(READ_BY[name])}.")
    is_day_order = ability.phase == "day" and not ability.any_time
    if is_day_order and effects.issubset(BY_DAY):
        for name in sorted(given.intersection(NIGHT_KEYS)):
            (key / name).fail("has no effect on a day order.")
    if not is_day_order:
        for effect in sorted(effects.intersection(DAY_ONLY)):
            (key / "effect").fail(f'"{effect}" has no effect at night. Use phase = "day".')
    if "frame" in effects and not ability.reads:
        key.fail('a frame has no effect without the answer that it gives, such as reads = { all = "mafia" }.')
    if (need := _TRIGGERS.get(ability.when)) and need != (ability.phase, *ability.effect):
        (key / "when").fail(f'has no effect except with phase = "{need[0]}" and effect = "{need[1]}".')
    for name, needs, met in (
        ("kills", 'when = "killed"', effects != {"kill"} or ability.when == "killed"),
        ("lasts", "dies_instead = false", not ability.dies_instead),
        ("carried_by", "shared", ability.shared != "no"),
        ("found", "sees", ability.sees),
        ("otherwise", "sees", ability.sees),
        ("unless", "sees", ability.sees),
        ("learns", "sees = []", not ability.sees),
    ):
        if name in given and not met:
            (key / name).fail(f"has no effect without {needs}.")


def _check_target(ability: Ability, key: Key) -> None:
    """Refuse an ability whose effects can't work on its kind of target."""
    for effect in ability.effect:
        if (
            not ability.names_player
            and effect not in _NEED_NO_TARGET
            and ability.affects in ("target", "both")
        ):
            key.fail(f'the effect "{effect}" needs a player, so "{ability.target}" would do nothing.')
        if ability.target == "dead" and effect not in _WORK_ON_THE_DEAD:
            key.fail(f'the effect "{effect}" does nothing to the dead.')
        if effect == "revive" and ability.target in ("other", "living"):
            key.fail('the effect "revive" does nothing to the living.')
