"""Works out what a scan says of a player, by day or by night."""

import re

from ...data.book import Ability
from ...data.game import Order
from ...data.rulefiles.naming import with_article
from ..books.hooks import script_of
from ..state import State
from .teams import sides, team_of

# An answer such as "has a gun" or "carries no gun" needs no "is" before it.
_STARTS_WITH_A_VERB = re.compile(
    r"(?:is|was|has|had|does|did|can|seems|appears)(?:n?'t)? |\w+s (?:an?|the|no) "
)


def reading(state: State, order: Order) -> str:
    """Return the scan's short answer, such as "werewolf" or "not-normal"."""
    rules, ability, target = state.rules, state.rules.abilities[order.use], str(order.on)
    held = state.held(target)
    fixed = (role.reads[scan] for scan in (order.use, "all") for role in held.values() if scan in role.reads)
    if answer := script_of(state, order.use).reading(order) or next(fixed, None):
        return answer
    if ability.sees:
        if role := _role_seen(state, ability, target):
            return ability.found or role
        return ability.otherwise or rules.default_role or "nothing-special"
    if ability.learns == "normal":
        return "normal" if held.keys() <= {rules.default_role} else "not-normal"
    if ability.learns == "powers":
        return ", ".join(sorted(name for name in held if not _is_a_side(state, name))) or "vanilla"
    main = {"calling": state.calling(target), "team": team_of(state, target)}.get(ability.learns)
    return main or " ".join(held) or "nothing-special"


def _is_a_side(state: State, name: str) -> bool:
    """Whether the role says no more than which of the contending teams its holder is on."""
    return state.rules.roles[name].team in sides(state)


def _role_seen(state: State, ability: Ability, target: str) -> str | None:
    """Return the first role that the scan looks for and finds. It may miss an apprentice who has a master."""
    held = state.held(target)
    misses_apprentice = target in state.masters and not ability.sees_claimed
    for name in ability.sees:
        if (
            name in held
            and ability.unless.get(name) not in held
            and not (misses_apprentice and held[name].bond == "master")
        ):
            return name
    return None


def in_words(state: State, order: Order, answer: str) -> str:
    """Return the short answer as a sentence for the scanner."""
    rules, words = state.rules, answer.replace("-", " ")
    if rules.abilities[order.use].learns == "team" and answer in rules.teams:
        words = f"with {rules.team_title(answer)}"
    else:
        words = rules.answers.get(answer) or (with_article(words) if answer in rules.roles else words)
    name = state.name(str(order.on))
    if "{on}" in words:
        return words.replace("{on}", name)
    return f"{name} {words}." if _STARTS_WITH_A_VERB.match(words) else f"{name} is {words}."
