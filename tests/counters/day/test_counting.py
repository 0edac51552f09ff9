"""Seats, deaths, rulings, ties, the hammer, missed votes and house settings."""

import pytest

from support.plays import PLAYERS, flagged, tally
from wolftally.errors import GameFileError

ALL_BUT_ADA = " ".join(PLAYERS[1:])


def test_wagons_list_voters_in_order_and_a_repeat_keeps_its_place():
    (wagon,) = tally("day 1; Cleo Ada Dov -> Bram; Cleo -> Bram").wagons
    assert [(vote.voter, vote.post) for vote in wagon.votes] == [("Cleo", 2), ("Ada", 3), ("Dov", 4)]


def test_each_void_vote_is_flagged_and_leaves_the_earlier_one():
    script = "day 1; Ada -> Bram; Ada -> Gus; Ada -> Zebedee; Ada: Vote Cleo; Gus Finn Owl -> Ada"
    result = tally(script, toml='day.1 = { dead = ["Gus"], silenced = ["Finn"] }')
    kinds = ["dead-target", "unknown-target", "not-bold", "dead-voter", "silenced", "not-a-player"]
    assert (result.votes, flagged(result)) == ({"Ada": "Bram"}, list(zip(kinds, range(3, 9), strict=True)))


def test_every_attempt_has_a_fate():
    script = "day 1; Ada -> Bram; Ada -> Cleo; Dov -> Gus; Esme -> Ada; Esme: <b>Unvote</b>; Moth: Gus dies."
    result = tally(script, toml='day.1.deaths = [{ player = "Gus", post = 7 }]')
    assert [a.fate for a in result.attempts] == ["replaced", "standing", "lapsed", "replaced", "unvote"]


def test_a_substitute_takes_over_from_a_first_post():
    script = "day 1; Gus -> Ada; Bram -> Gus; Hew: hello; Gus -> Cleo"
    result = tally(script, toml='subs = [{ out = "Gus", in = "Hew" }]')
    assert (result.votes, flagged(result)) == ({"Hew": "Ada", "Bram": "Hew"}, [("not-a-player", 5)])


def test_a_dead_player_may_return_in_another_seat():
    toml = (
        'subs = [{ out = "Finn", in = "Gus", post = 3 }]\nday.2.orders = [{ by = "Gus", use = "alderman" }]'
    )
    result = tally("day 1; Ada -> Gus; day 2; Gus -> Ada; Ada -> Gus", "akallabeth", toml)
    assert result.totals == {"Ada": 2, "Gus": 1}


def test_a_death_lapses_votes_and_costs_no_miss():
    script = f"day 1; {ALL_BUT_ADA} -> Ada; Ada -> Bram; Moth: Ada dies.; night 1"
    result = tally(script, toml='day.1.deaths = [{ player = "Ada", post = 9 }]')
    assert (result.votes, result.missed, result.lynched) == ({}, {}, ())


def test_a_death_after_the_close_holds_from_the_next_day():
    script, toml = "day 1; Ada -> Bram; night 1; day 2", 'day.1.deaths = [{ player = "Ada", post = 3 }]'
    assert tally(script, toml=toml, day=1).lynched == ("Bram",)
    assert "Ada" not in tally(script, toml=toml).living


@pytest.mark.parametrize(
    ("ruling", "votes"),
    [
        ('{ post = 4, vote = "Dov" }', {"Ada": "Dov"}),
        ("{ post = 4, unvote = true }", {}),
        ("{ post = 2, ignore = true }", {}),
        ('{ post = 3, vote = "no lynch" }', {"Ada": "Bram", "Cleo": "No Lynch"}),
        ('{ post = 3, by = "Gus", vote = "Ada" }', {"Ada": "Bram", "Gus": "Ada"}),
        ('{ post = 99, vote = "Ada" }', {"Ada": "Bram"}),
    ],
)
def test_rulings(ruling, votes):
    script = "day 1; Ada -> Bram; Cleo: hmm; @20:01 Ada -> Dov"
    assert tally(script, "winter-king", f"day.1.rulings = [{ruling}]").votes == votes


def test_a_ruling_under_the_wrong_day_is_refused():
    with pytest.raises(GameFileError, match="post 2 is not in day 2"):
        tally("day 1; Ada -> Bram; day 2", toml="day.2.rulings = [{ post = 2, ignore = true }]")


@pytest.mark.parametrize(
    ("ties", "lynched", "status"),
    [
        ("all", ("Bram", "Dov"), "final"),
        ("none", (), "final"),
        ("first", ("Dov",), "final"),
        ("gm", (), "needs-ruling"),
    ],
)
def test_ties(ties, lynched, status):
    result = tally(
        "day 1; Ada -> Bram; Cleo Esme -> Dov; Finn -> Bram; night 1", toml=f'house.ties = "{ties}"'
    )
    assert (result.lynched, result.status, result.tied) == (lynched, status, ("Bram", "Dov"))


def test_a_random_tie_follows_the_seed_alone():
    def drawn(seed, more=""):
        toml = f'seed = "{seed}"\nhouse.ties = "random"\n{more}'
        return tally("day 1; Ada -> Bram; Cleo -> Dov; night 1", toml=toml).lynched

    other_file = f'players = {[*reversed(PLAYERS), "Hew"]}\nday.1.absent = ["Gus"]'
    assert [drawn(seed) for seed in range(12)] == [drawn(seed, other_file) for seed in range(12)]
    # Stored games are recounted for years, so these draws must never change.
    assert "".join(drawn(seed)[0][0] for seed in range(12)) == "BDDBBBDDDDBB"


def test_a_draw_without_a_seed_says_how_to_add_one():
    with pytest.raises(GameFileError, match="seed = "):
        tally("day 1; Ada -> Bram; Cleo -> Dov; night 1", toml='house.ties = "random"')


def test_the_gm_has_the_last_word():
    result = tally("day 1; Ada -> Bram; Cleo* -> Dov; night 1", toml='day.1.lynched = ["Dov"]')
    assert (result.status, result.lynched) == ("final", ("Dov",))


def test_the_hammer_ends_the_day_at_once():
    result = tally("day 1; Ada Bram Cleo Dov -> Gus; Dov -> Ada", "majority")
    assert (result.hammer_post, result.through_post, result.lynched) == (5, 5, ("Gus",))
    assert flagged(result) == [("late", 6)]


def test_a_vote_taken_back_in_the_same_post_is_no_hammer():
    assert (
        tally("day 1; Ada Bram Cleo -> Gus; Dov: <b>Vote Gus</b><br><b>Unvote</b>", "majority").status
        == "open"
    )


def test_a_majority_for_nobody():
    result = tally("day 1; Ada Bram Cleo Dov -> No Lynch", "majority")
    assert (result.status, result.lynched, result.hammer_post) == ("final", (), 5)
    assert flagged(tally("day 1; Ada -> No Lynch", "akallabeth")) == [("forbidden", 2)]


def test_plurality_with_a_hammer():
    assert tally("day 1; Ada Bram Cleo Dov -> Gus", toml="house.hammer = true").hammer_post == 5
    assert tally("day 1; Ada -> Gus; night 1", toml="house.hammer = true").lynched == ("Gus",)


@pytest.mark.parametrize(
    ("toml", "hammer"),
    [
        ("house.weights = { Ada = 3 }", 3),
        ("house.needs = { Gus = 1 }", 6),
        ("house.needs = { Gus = -1 }", 4),
        ('day.1.orders = [{ by = "Ada", use = "weight", amount = 0 }]', 6),
        ('day.1.orders = [{ by = "Gus", use = "needs", amount = -2 }]', 3),
    ],
)
def test_weights_and_needs_move_the_hammer(toml, hammer):
    assert tally("day 1; Ada Bram Cleo Dov Esme -> Gus", "majority", toml).hammer_post == hammer


@pytest.mark.parametrize(
    ("toml", "script", "votes"),
    [
        ("day.1.resets = [3]", "Ada -> Bram; Moth: again; Cleo -> Dov", {"Cleo": "Dov"}),
        ("house.unvote_first = true", "Ada -> Bram; Ada -> Cleo", {"Ada": "Bram"}),
        ("house.unvote_first = true", "Ada -> Bram; Ada: <b>Unvote, vote Cleo</b>", {"Ada": "Cleo"}),
        ("house.self_votes = false", "Ada Bram -> Ada", {"Bram": "Ada"}),
        ("house.exact_names = true", "Ada -> Cle; Bram -> cleo", {"Bram": "Cleo"}),
        (
            "house.min_font_size = 18",
            'Ada -> Gus; Dov: <b style="font-size: 22px">Vote Gus</b>',
            {"Dov": "Gus"},
        ),
    ],
)
def test_house_settings(toml, script, votes):
    assert tally(f"day 1; {script}", toml=toml).votes == votes


TWO_MISSES = f"day 1; {ALL_BUT_ADA} -> Gus; day 2; Bram Cleo Dov Esme Finn -> Finn"


@pytest.mark.parametrize(
    ("toml", "more", "autolynched", "missed"),
    [
        ("", "", ("Ada",), {"Ada": 2}),
        ('day.2.pardoned = ["Ada"]', "", (), {"Ada": 2}),
        ('day.2.absent = ["Ada"]', "", (), {"Ada": 1}),
        ("", "; Ada: <b>V/LA</b> today", (), {"Ada": 1}),
        ("", "; @24:05 Ada: <b>V/LA</b> today", ("Ada",), {"Ada": 2}),
        ('subs = [{ out = "Ada", in = "Hew" }]', "; Hew: hello", (), {"Hew": 1}),
    ],
)
def test_the_second_miss(toml, more, autolynched, missed):
    result = tally(TWO_MISSES + more, "akallabeth", toml)
    assert (result.autolynched, result.missed) == (autolynched, missed)


def test_misses_in_a_row():
    script = f"day 1; {ALL_BUT_ADA} -> Gus; day 2; Ada Bram Cleo Dov Esme -> Finn"
    script += "; day 3; Bram Cleo Dov Esme -> Esme"
    assert tally(script, "akallabeth").autolynched == ("Ada",)
    assert tally(script, "akallabeth", "house.misses_in_a_row = true").autolynched == ()


def test_winter_king_warns_and_then_autolynches_before_the_votes():
    assert flagged(tally(TWO_MISSES, "winter-king")) == [("penalty-due", None)]
    result = tally(f"{TWO_MISSES}; day 3; Bram Cleo Dov -> Ada; Esme -> Dov", "winter-king")
    assert (result.autolynched, result.lynched, result.totals) == (("Ada",), ("Dov",), {"Dov": 1})


def test_a_player_named_like_prose_gets_his_votes():
    script = "day 1; Ada -> Tally; Bram: <b>Vote tally please</b>"
    assert tally(script, toml='players = ["Ada", "Bram", "Tally"]').votes == {"Ada": "Tally"}


def test_a_player_who_plays_on_after_an_undated_handover_keeps_a_doubtful_vote():
    script = "day 1; Hew: I can sub; Gus: one; Gus: two; Gus: three; Gus -> Ada; night 1"
    result = tally(script, toml='subs = [{ out = "Gus", in = "Hew" }]')
    assert (result.status, result.votes, flagged(result)) == (
        "needs-ruling",
        {"Hew": "Ada"},
        [("unsure-seat", 6)],
    )
    assert tally(script, toml='subs = [{ out = "Gus", in = "Hew", post = 2 }]').votes == {}


@pytest.mark.parametrize(
    ("votes", "first"),
    [
        ("Ada Bram -> Gus; Cleo Dov -> Finn; Esme -> Gus; Ada: <b>Unvote</b>", "Gus"),
        ("Ada Bram -> Gus; Cleo Dov -> Finn; Ada: <b>Unvote</b>; Esme -> Gus", "Finn"),
    ],
)
def test_the_first_to_a_tied_total_must_have_kept_it(votes, first):
    assert tally(f"day 1; {votes}; night 1", toml='house.ties = "first"').lynched == (first,)


def test_a_second_account_votes_and_is_voted_for_as_its_seat():
    result = tally("day 1; Ada -> Bram; Wren -> Cleo; Dov -> Wren", toml='accounts.Ada = ["Wren"]')
    assert result.votes == {"Ada": "Cleo", "Dov": "Ada"}


def test_a_vote_lapses_if_its_target_dies_as_of_that_very_post():
    result = tally(
        "day 1; Ada -> Bram; Ada -> Gus; night 1", toml='day.1.deaths = [{ player = "Gus", post = 3 }]'
    )
    assert (result.votes, result.lynched, "Ada" in result.missed) == ({}, (), False)
