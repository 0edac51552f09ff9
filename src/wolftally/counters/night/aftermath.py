"""The deaths that follow from where players went: to a killer of visitors, to an enemy, or into hiding."""

from ..roles import modifiers, teams
from .attacks import strike
from .tonight import Tonight, unordered_kill


def aftermath(tonight: Tonight) -> None:
    """Apply these deaths once every order has worked, as the orders of those who die here still count."""
    tonight.step("Visits")
    _kill_hiders_with_their_hosts(tonight)
    _kill_weak_visitors(tonight)
    _let_hosts_kill_visitors(tonight)


def _kill_hiders_with_their_hosts(tonight: Tonight) -> None:
    for hider, hide in tonight.hiding.items():
        kill = tonight.dead.get(hide.on)
        if kill and kill in tonight.landed:
            tonight.note(f"{tonight.name(hider)} was hiding behind {tonight.name(hide.on)}.")
            tonight.kill(hider, unordered_kill(kill.by, kill.use))


def _kill_weak_visitors(tonight: Tonight) -> None:
    state = tonight.state
    for act in tonight.acts if state.modifiers else ():
        own = modifiers.on_ability(state, act.by, act.ability, tonight.number)
        has_reached = act.status == "done" and act.order.on and act.ability.names_player
        is_weak = has_reached and any(each.word == "weak" for each in own)
        if is_weak and not all(teams.is_town(state, seat) for seat in act.targets):
            tonight.kill(act.by, unordered_kill(act.by, "weakness"))


def _let_hosts_kill_visitors(tonight: Tonight) -> None:
    state, night = tonight.state, tonight.number
    for power in (name for name, role in tonight.rules.roles.items() if role.kills_visitors):
        for host in sorted(state.holders(power) & {*state.alive, *tonight.dead}):
            visitors = {
                seat for move in tonight.moves() if host in move.targets for seat in move.visitors
            } - {host}
            if visitors and modifiers.works(state, host, power, night):
                modifiers.spend(state, host, power, night)
                for visitor in sorted(visitors & state.alive):
                    strike(tonight, unordered_kill(host, power, visitor), visitor)
