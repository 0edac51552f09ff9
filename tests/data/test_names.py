from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally.app.discovery.terms import find_rules
from wolftally.data.names import loose_key, name_key
from wolftally.parsers.names.likeness import spell
from wolftally.parsers.names.matcher import Matcher
from wolftally.parsers.tallies.listing import Directory


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Bjørn", "Bjorn"), ("Łukasz", "lukasz"), ("Ægir", "AEGIR"), ("Þór_77", "thor 77"), ("Zoe", "Zoë")],
)
def test_a_vote_and_a_tally_find_the_same_player(name, typed):
    assert Matcher({name: [name]}).match(typed, {name}, 1).seats == (name,)
    assert Directory([name]).whole(typed) == name


def test_players_whose_names_differ_by_an_accent_stay_apart():
    assert [Directory(["Bjørn", "Bjorn"]).whole(typed) for typed in ("bjorn", "bjørn")] == ["Bjorn", "Bjørn"]


@pytest.mark.parametrize(
    ("name", "key"),
    [(" Bj\u200bø\xadrn  ＩＩ\ufeff", "bjørn ii"), ("Ada❤\ufe0f", "ada❤\ufe0f"), ("A\u202ada", "a\u202ada")],
)
def test_the_key_that_draws_and_archives_depend_on_never_changes(name, key):
    assert name_key(name) == key


@given(st.text())
def test_the_words_of_a_name_spell_its_loose_key(name):
    assert "".join(spell(name).words) == loose_key(name)


@pytest.mark.parametrize(
    ("typed", "rules"), [("Akallabêth", "akallabeth"), ("Négoksa", "negoksa"), ("Winter_King", "winter-king")]
)
def test_a_rule_set_is_found_by_its_loose_name(typed, rules):
    evidence = SimpleNamespace(set_up={})
    assert find_rules(evidence, f"Werewolf XII: {typed}")[0] == rules
