"""The words by which a player can name an ability: the rule book's own, its roles, and common slang."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...data.book import Ability
from ...data.names import unaccented

# What players on any forum call an effect. A book's own use of one of these words comes first.
_WORDS_FOR_EFFECT = {
    "kill": """kill, nk, night kill, murder, hit, shoot, shot, bullet, stab, slay, attack, eliminate, execute,
        take out, whack, assassinate, assassination, eat, devour, maul, bite, nom, munch, feast on,
        feast upon, dine on, victim, prey, dinner, meal, snack, go after""",
    "inspect": """investigate, investigation, invest, check, check out, scan, inspect, examine, peek, view,
        scry, divine, probe, look at, look into, dream of, dream about, background check""",
    "protect": """protect, protection, prot, save, heal, guard, defend, shield, cover, treat, doc, ga,
        watch over, look after, tend, patch up, stand guard, stand watch, patient""",
    "block": "block, role block, rb, hook, distract",
    "track": "track, follow, tail, trail, shadow, stalk",
    "watch": "watch, observe, stake out",
}
_WORDS_FOR_EFFECT["backlash"] = _WORDS_FOR_EFFECT["protect"]  # it protects a player from votes
_WORDS_FOR_JAIL = "jail, jail keep, jk, lock, lock up, lock away, imprison, prison, detain, arrest"
_WORDS_FOR_LAST_ACT = "take, drag, bring"  # as in "take Pike with me"
_DOUBLED = re.compile(r"(\w)(?=\1)")
_SHORTEST_MISTYPED, _SHORTEST_MISSPELT = 4, 7  # letters, for swapped letters and for any one slip


class FoundVerb(NamedTuple):
    end: int
    uses: tuple[str, ...]  # the abilities that it may mean
    is_past: bool


class Verbs:
    """Finds the words for these abilities. `spellings` maps further phrases to the abilities they mean."""

    def __init__(self, abilities: Mapping[str, Ability], spellings: Mapping[str, str]) -> None:
        own: dict[str, list[str]] = {}
        common: dict[str, list[str]] = {}
        for use, ability in abilities.items():
            respelt = (typed for typed, meant in spellings.items() if meant == use)
            for phrase in (use, *ability.words, *respelt):
                own.setdefault(_plain(phrase), []).append(use)
            for phrase in _common_words(ability):
                common.setdefault(_plain(phrase), []).append(use)
        # A wolf with a gun of their own may still say "shoot" of the pack's kill.
        for phrase in own.keys() & common.keys() - set(map(_plain, abilities)):
            own[phrase] += (use for use in common[phrase] if abilities[use].expected)
        self._uses = {phrase: tuple(dict.fromkeys(uses)) for phrase, uses in (common | own).items() if phrase}
        # Each phrase has a group of its own, whose number is the phrase's place in `_phrases`.
        self._phrases = sorted(self._uses, key=len, reverse=True)
        groups = "|".join(f"({_pattern(phrase)})" for phrase in self._phrases) or "(?!)"
        self._verb = re.compile(rf"(?:{groups})(?![\w'’])", re.I)

    def at(self, text: str, start: int) -> FoundVerb | None:
        """Return the verb that starts at this position, if one does."""
        found = self._verb.match(text, start)
        if not found:
            return None
        phrase = self._phrases[(found.lastindex or 1) - 1]
        first_word = _plain(found[0]).split()[0]
        return FoundVerb(
            found.end(), self._uses[phrase], first_word.endswith("ed") and first_word not in phrase
        )

    def misspelt(self, word: str) -> tuple[str, ...]:
        """Return the abilities whose word this is with one slip.

        In a short word, the slip must be a swap, or a letter that is wrongly doubled or single.
        """
        from rapidfuzz.distance import OSA

        near = (phrase for phrase in self._phrases if OSA.distance(word, phrase) == 1)
        meant = (
            each for each in near if len(each) >= _SHORTEST_MISSPELT or _has_the_same_letters(each, word)
        )
        return self._uses.get(next(meant, ""), ())


def _has_the_same_letters(phrase: str, typed: str) -> bool:
    if len(phrase) < _SHORTEST_MISTYPED:
        return False
    return sorted(phrase) == sorted(typed) or _DOUBLED.sub("", phrase) == _DOUBLED.sub("", typed)


def _common_words(ability: Ability) -> list[str]:
    """Return the slang for an ability. Its role's name counts ("cop Pike"), unless a team shares it."""
    roles = list(ability.roles) if ability.shared == "no" else []
    if ability.is_last_act:
        lists = [_WORDS_FOR_LAST_ACT]
    elif "arrest" in ability.effect or {"block", "protect"}.issubset(ability.effect):
        lists = [_WORDS_FOR_JAIL]
    else:
        lists = [_WORDS_FOR_EFFECT.get(effect, "") for effect in ability.effect]
    return [*roles, *",".join(lists).split(",")] if ability.names_player else []


def _plain(phrase: str) -> str:
    return " ".join(re.findall(r"\w+", unaccented(phrase).lower()))


def _pattern(phrase: str) -> str:
    """Return a pattern for the phrase, whose first or last word may be inflected.

    Its spaces may be hyphens, be left out or hold an article.
    """
    words = [re.escape(word) for word in phrase.split()]
    for place in {0, len(words) - 1}:
        word = words[place]
        is_silent_e = word.endswith("e")
        words[place] = (
            f"{word[:-1]}(?:e|es|ed|e?ing)" if is_silent_e else f"{word}(?:e?s|{word[-1]}?(?:ed|ing))?"
        )
    return "(?:[ -]?| (?:an?|the|my) )".join(words).replace("u", "[uü]")
