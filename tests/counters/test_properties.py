"""What must hold for any game."""

from collections import Counter
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from support.plays import PLAYERS, tally
from wolftally.reports.explain import explanation_data
from wolftally.reports.tally_formats import render_tally

FORMATS = ("text", "bbcode", "markdown", "json", "csv")
MIDDAY = datetime(2025, 5, 2, 12, tzinfo=UTC)

players = st.sampled_from(PLAYERS)
rule_sets = st.sampled_from(["plurality", "majority", "akallabeth", "winter-king", "negoksa", "tf2"])
votes = st.builds(
    "{}{} -> {}".format, players, st.sampled_from(["", "", "", "*"]), players | st.just("Zebedee")
)
steps = st.lists(votes | st.builds("{}: <b>Unvote</b>".format, players), max_size=14)
chatter = st.builds(
    lambda author, text, name: f"{author}: {text.format(name)}",
    players,
    st.sampled_from(
        [
            "I trust {} today.",
            "<blockquote><b>Vote {}</b></blockquote>Why?",
            "<b><s>Vote {}</s></b>",
            "<code><b>Vote {}</b></code>",
            "<b>Why would anyone vote {}?</b>",
            "<b>Day 2</b> will be worse for {}.",
        ]
    ),
    players,
)


def script(*parts):
    return "; ".join(["day 1", *parts])


def count(result):
    return result.votes, result.totals, result.lynched, result.status, result.missed, result.not_voting


@given(rule_sets, st.lists(st.tuples(votes, st.lists(chatter, max_size=2)), max_size=10))
def test_chatter_and_quoted_votes_never_change_a_count(rules, talk):
    noisy = [step for vote, noise in talk for step in (*noise, vote)]
    quiet = [vote for vote, _ in talk]
    assert count(tally(script(*noisy, "night 1"), rules)) == count(tally(script(*quiet, "night 1"), rules))


@given(rule_sets, steps, steps)
def test_posts_from_the_deadline_on_never_change_a_count(rules, early, late):
    toml = 'house.deadline = "20:00 GMT"'
    late = [f"@20:00 {step}" for step in late[:1]] + late[1:]
    assert count(tally(script(*early, *late), rules, toml)) == count(tally(script(*early), rules, toml))


@given(rule_sets, steps)
def test_without_modifiers_the_totals_are_the_votes(rules, played):
    result = tally(script(*played, "night 1"), rules)
    assert result.totals == Counter(result.votes.values())
    assert sorted([*result.votes, *result.not_voting]) == PLAYERS


@given(rule_sets, steps, steps, st.permutations(PLAYERS))
def test_the_order_of_the_roster_never_shows(rules, first, second, roster):
    thread = script(*first, "day 2", *second, "night 2")
    assert tally(thread, rules, f"players = {roster}") == tally(thread, rules)


SECRETS = {
    "akallabeth": (["alderman", "brutal", "werewolf"], ["alderman", "brutal", "weight"]),
    "winter-king": (["plotter", "leader", "brutal", "werewolf"], ["plotter", "leader", "brutal", "needs"]),
    "negoksa": (["romantic", "lover", "puppet"], ["weight"]),
    "tf2": (
        ["pyro", "heavy", "mafia"],
        ["sasha", "natascha", "degreaser", "jarate", "double-jump", "dispenser"],
    ),
}


@st.composite
def secrets(draw):
    rules = draw(st.sampled_from(sorted(SECRETS)))
    roles, uses = SECRETS[rules]
    held = draw(st.dictionaries(players, st.lists(st.sampled_from(roles), max_size=2)))
    order = '{{ by = "{}", use = "{}", on = "{}", post = 3, amount = 2 }}'.format
    orders = draw(st.lists(st.builds(order, players, st.sampled_from(uses), players), max_size=5))
    lines = ["house.loose_setup = true", *(f"roles.{player} = {names}" for player, names in held.items())]
    lines += [f"day.1.orders = [{', '.join(orders)}]", draw(st.sampled_from(["", 'seed = "x"']))]
    return rules, "\n".join(lines)


@given(secrets(), steps)
def test_the_public_view_of_an_open_day_ignores_every_secret(secret, played):
    rules, toml = secret
    plain, hidden = (tally(script(*played), rules, given, gm=False, now=MIDDAY) for given in ("", toml))
    assert plain.status == "open"
    assert plain == hidden


@given(secrets(), steps)
def test_the_public_final_count_has_the_true_result_and_names_no_source(secret, played):
    rules, toml = secret
    toml = toml.replace('seed = "x"', "") + '\nseed = "x"'
    public, private = (tally(script(*played, "night 1"), rules, toml, gm=gm) for gm in (False, True))
    plain = tally(script(*played, "night 1"), rules, gm=False)
    assert public.status == private.status
    if public.status != "final":
        assert (public.votes, public.totals) == (plain.votes, plain.totals)
        assert not (public.lynched or public.also_dead or public.events)
    elif rules in ("winter-king", "tf2"):
        assert count(public) == count(private)
    else:
        assert (public.lynched, public.also_dead) == (private.lynched, private.also_dead)
        assert (public.wagons, public.not_voting, public.missed) == (
            plain.wagons,
            plain.not_voting,
            plain.missed,
        )
    shown = "".join(render_tally(public, fmt) for fmt in FORMATS) + str(explanation_data([public]))
    for word in {*SECRETS[rules][0], *SECRETS[rules][1], "forbidden", "refused"} - {"leader", "needs"}:
        assert word not in shown.lower()


@given(steps, st.sampled_from(["plurality", "majority"]), players, st.data())
def test_no_ruling_on_an_edited_vote_changes_a_final_lynch(steps, rules, target, data):
    text = script("Ada* -> Bram", *steps, "night 1")
    result = tally(text, rules)
    post = data.draw(st.sampled_from([2, *(flag.post for flag in result.flags if flag.kind == "edited")]))
    ruled = tally(text, rules, f'day.1.rulings = [{{ post = {post}, vote = "{target}" }}]')
    assert result.status != "final" or ruled.lynched == result.lynched


def test_with_very_many_doubts_only_votes_for_the_leaders_are_tried():
    names = [f"P{first}{second}x" for first in "abcdefghij" for second in "klmnopqrst"]
    cast = (f"{name}* -> {names[place % 3 % 2]}" for place, name in enumerate(names))
    result = tally(script(*cast, "night 1"), "plurality", f"players = {names}")
    assert (result.status, len(result.doubts)) == ("needs-ruling", len(names))
    assert {each.target for each in result.doubts[5].options if each.outcome} == {None, *names[:2]}
