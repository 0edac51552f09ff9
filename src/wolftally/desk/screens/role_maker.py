"""The form in which the GM puts a role together: a side, a power, and modifiers."""

from ...data.book import TRAIT
from ...data.gamefile.keys import Key
from ...data.modifiers import KILL_POWERS, WORDS, written
from ...data.ruleset import RuleSet
from ...data.typed_roles import read_roles
from .. import forms
from ..current import game_screen

screen = game_screen("role_maker")
_NIGHTS = ("odd-night", "even-night", "non-consecutive", *(f"night-{number}" for number in range(1, 7)))
_SHOTS = tuple(f"{number}-shot" for number in range(1, 6))


@screen.app_template_global()
def role_parts(rules: RuleSet) -> dict[str, dict[str, str]]:
    """Return the form's choices, each as values and labels, by the name of its field."""
    titles = {name: rules.role_title(name) for name in rules.roles}
    return {
        "side": {name: title for name, title in titles.items() if rules.roles[name].kind != TRAIT},
        "power": {name: title for name, title in titles.items() if rules.roles[name].kind == TRAIT},
        "shots": {word: word for word in _SHOTS},
        "nights": {word: word.capitalize() for word in _NIGHTS},
        "more": {word: word.capitalize() for word in WORDS if word not in _NIGHTS},
    }


def role_from_form(rules: RuleSet) -> tuple[str, ...]:
    """Return the role in the form as entries of a game file, such as ("mafia", "1-shot roleblocker")."""
    parts = role_parts(rules)
    side, power, shots, nights = (
        forms.text(name) and forms.choice(name, parts[name]) for name in ("side", "power", "shots", "nights")
    )
    more = forms.several("more", parts["more"])
    if "backup" in more and not (power or side):
        raise forms.FieldError("power", "Choose the power that this is a backup of.")
    # A ninja or a strongman with no other power comes last, so that a limit before it is for that power.
    words = [shots, nights, *sorted(more, key=lambda word: word in KILL_POWERS)]
    is_all_for_the_side = not power and not set(more) & set(KILL_POWERS)
    typed = [" ".join([*words, side])] if is_all_for_the_side else [side, " ".join([*words, power])]
    if not (entries := [entry for entry in typed if entry.strip()]):
        raise forms.FieldError("power", "Choose at least one part of the role.")
    with forms.about("power"):
        return written(*read_roles(entries, rules, Key("")))


def title_of(entries: tuple[str, ...], rules: RuleSet) -> str:
    return " ".join(rules.titles_with_modifiers(*read_roles(entries, rules, Key(""))))
