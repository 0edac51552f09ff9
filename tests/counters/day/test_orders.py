"""Day orders that touch the vote."""

import pytest

from support.plays import flagged, tally


def orders(*given, day=1):
    """Each order as "by use [on] [key=value]..."."""
    rows = []
    for order in given:
        by, use, *rest = order.split()
        pairs = [
            ("by", by),
            ("use", use),
            *(word.split("=") if "=" in word else ("on", word) for word in rest),
        ]
        rows.append("{ " + ", ".join(f'{key} = "{value}"' for key, value in pairs) + " }")
    return f"day.{day}.orders = [{', '.join(rows)}]\n"


REFUSED = [("order-refused", None)]


def test_the_alderman_counts_twice_however_often_she_declares():
    toml = orders("Ada alderman") + orders("Ada alderman", day=2)
    assert tally("day 1; Ada -> Gus; day 2; Ada -> Finn", "akallabeth", toml).totals == {"Finn": 2}


def test_with_roles_an_order_needs_the_role():
    result = tally("day 1; Ada -> Gus", "akallabeth", 'roles.Gus = ["werewolf"]\n' + orders("Ada alderman"))
    assert (result.totals, flagged(result)) == ({"Gus": 1}, REFUSED)


@pytest.mark.parametrize(("rules", "dead"), [("akallabeth", ("Bram", "Cleo")), ("winter-king", ("Bram",))])
def test_brutals(rules, dead):
    toml = orders("Gus brutal Dov", "Gus brutal Bram", "Bram brutal Cleo")
    assert tally("day 1; Ada -> Gus", rules, toml).also_dead == dead


def test_a_brutal_without_an_order():
    toml = 'seed = "s"\nroles.Gus = ["brutal"]\n'
    (victim,) = tally("day 1; Ada -> Gus", "akallabeth", toml).also_dead
    assert victim != "Gus"
    assert tally("day 1; Ada -> Gus", "akallabeth", toml + orders("Gus brutal to=Dov")).also_dead == ("Dov",)
    assert tally("day 1; Ada -> Gus", "winter-king", toml).also_dead == ()


def test_the_plotter_replaces_a_vote_and_misses_none():
    result = tally(
        "day 1; Ada -> Gus", "winter-king", orders("Ada plotter Dov", "Bram plotter Dov"), gm=False
    )
    assert result.votes == {"Ada": "Dov", "Bram": "Dov"}
    assert "Bram" not in result.missed


@pytest.mark.parametrize(
    ("votes", "order", "lynched", "flags"),
    [
        ("Ada Bram -> Gus; Cleo -> Dov", "Esme leader Dov", ("Dov",), []),
        ("Ada Bram Finn -> Gus; Cleo -> Dov", "Esme leader Dov", ("Gus",), REFUSED),
        ("Ada Bram -> Gus; Cleo -> Dov", "Gus leader Dov", ("Gus",), REFUSED),
        ("Ada Bram -> Gus; Dov Gus -> Ada; Cleo -> Dov", "Esme leader Dov", ("Ada", "Gus"), REFUSED),
        (
            "Ada Bram -> Gus; Dov Gus -> Ada; Cleo -> Dov",
            "Esme leader Dov instead_of=Gus",
            ("Ada", "Dov"),
            [],
        ),
    ],
)
def test_the_leader(votes, order, lynched, flags):
    result = tally(f"day 1; {votes}", "winter-king", orders(order))
    assert (result.lynched, flagged(result)) == (lynched, flags)


@pytest.mark.parametrize(("victim", "lynched"), [("werewolf", ("Finn",)), ("villager", ("Gus",))])
def test_a_leader_is_spent_unless_he_hits_a_baddie(victim, lynched):
    toml = f'roles = {{ Esme = ["leader"], Dov = ["{victim}"] }}\n'
    toml += orders("Esme leader Dov") + orders("Esme leader Finn", day=2)
    script = "day 1; Ada Bram -> Gus; Cleo -> Dov; day 2; Ada Bram -> Gus; Cleo -> Finn"
    assert tally(script, "winter-king", toml).lynched == lynched


def test_lovers_keep_their_earlier_votes():
    toml = 'roles = { Ada = ["romantic"], Bram = ["lover"] }'
    result = tally("day 1; Ada -> Gus; Ada -> Bram; Bram -> Ada; night 1", "negoksa", toml)
    assert (result.votes, flagged(result)) == ({"Ada": "Gus"}, [("forbidden", 3), ("forbidden", 4)])


@pytest.mark.parametrize(
    ("given", "totals"),
    [
        (["Esme sasha Gus"], {"Gus": 2, "Ada": 1, "Bram": 1, "Dov": 1}),
        (["Dov natascha Gus"], {"Gus": 2, "Ada": 2, "Bram": 2, "Dov": 2}),
        (["Gus double-jump"], {"Gus": 4, "Dov": 1}),
        (["Gus jarate post=2"], {"Gus": 2, "Ada": 1, "Dov": 1}),
        (["Esme degreaser Ada to=Dov"], {"Gus": 1, "Dov": 2}),
        (["Esme dispenser Cleo"], {"Gus": 2, "Dov": 2}),
        (["Cleo double-jump", "Esme dispenser Cleo"], {"Gus": 2, "Dov": 2}),
        (["Esme sasha Gus", "Ada double-jump"], {"Gus": 2, "Ada": 2, "Bram": 1, "Dov": 1}),
    ],
)
def test_tf2_arithmetic(given, totals):
    result = tally("day 1; Ada Bram -> Gus; Cleo -> Dov; night 1", "tf2", orders(*given))
    assert result.totals == totals
    assert all(sum(term.amount for term in wagon.terms) == wagon.total for wagon in result.wagons)


def test_jarate_is_once_a_game():
    toml = orders("Gus jarate post=1") + orders("Gus jarate post=4", day=2)
    assert flagged(tally("day 1; Ada -> Bram; day 2; Ada -> Gus", "tf2", toml)) == REFUSED
