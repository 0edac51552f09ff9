"""What the players may see of a closed day."""

import pytest

from support.plays import replay, tally, write_game
from wolftally import api

IN_DOUBT = "day 1; Ada Bram Cleo* -> Gus; Dov Esme -> Finn"
DAY_TWO = "day 2; Ada -> Finn; Dov -> Bram"


@pytest.mark.parametrize(
    "order", ['{ by = "Gus", use = "brutal", on = "Dov" }', '{ by = "Ada", use = "leader", on = "Finn" }']
)
def test_a_day_in_doubt_gives_no_secret_away_on_the_next(order):
    for day in 1, 2:
        plain, secret = (
            tally(f"{IN_DOUBT}; {DAY_TWO}", "winter-king", toml, day, gm=False, now=None)
            for toml in ("", f"day.1.orders = [{order}]")
        )
        assert (plain.living, plain.votes, plain.lynched) == (secret.living, secret.votes, ())


def test_a_lovers_void_vote_never_shows_as_a_miss():
    roles = 'roles = { Ada = ["lover"], Bram = ["romantic"], Gus = ["puppet"] }'
    script = "day 1; Ada -> Bram; Bram Cleo Dov Esme Finn Gus -> Finn; day 2"
    assert tally(script, "negoksa", roles).missed == {"Ada": 1}
    assert tally(script, "negoksa", roles, gm=False).missed == {}


@pytest.mark.parametrize(
    ("rest", "toml", "lynched"),
    [
        ("", "", ()),
        ("night 1", "", ()),
        ("", "day.1.released = true", ("Gus",)),
        ("", 'house.publish = "at-close"', ("Gus",)),
        ("day 2", "", ("Gus",)),
    ],
)
def test_unattended_output_waits_for_the_update(rest, toml, lynched):
    orders = 'day.1.orders = [{ by = "Gus", use = "brutal", on = "Dov" }]\n'
    shown = replay(f"day 1; Ada -> Gus; {rest}", "akallabeth", orders + toml).tallies(unattended=True)[0]
    assert (shown.lynched, bool(shown.also_dead), shown.withheld) == (lynched, bool(lynched), not lynched)


def test_the_gms_csv_warns_on_every_row(tmp_path):
    game = write_game(tmp_path, "day 1; Ada -> Gus")
    assert all("secrets" in row for row in api.render(api.count(game, gm=True), "csv").splitlines()[1:])
    assert "warning" not in api.render(api.count(game), "csv")
