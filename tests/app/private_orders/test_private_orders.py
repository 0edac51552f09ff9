import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from support.nights import game
from support.plays import write_game
from wolftally import api
from wolftally.app.private_orders.reading import read_orders
from wolftally.cli import main

WOLVES = "Ada werewolf brutal, Bram guardian-angel, Cleo seer assassin, Dov alderman, Esme werewolf"
CAST = """players = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Hollyhock", "Yakman", "Hunter", "Mr. Fox",
    "Pike1", "Pike2"]"""


def read(sender, text, rules="akallabeth", roles=WOLVES, nights=("", ""), toml=CAST):
    return read_orders(game(rules, roles, *nights, toml=toml), sender, text)


def orders(result):
    return [" ".join(filter(None, (edit.value["use"], edit.value.get("on")))) for edit in result.edits]


@pytest.mark.parametrize(
    ("sender", "text", "expected"),
    [
        ("Ada", "eat Yak tonight", ["hunt Yakman"]),
        ("ada", "Hi!\n[b]Hunt:[/b] hollyhock\nThanks", ["hunt Hollyhock"]),
        ("Ada", "We're hunting Hunter, because he talks too much.", ["hunt Hunter"]),
        ("Ada", "Kill Mr. Fox please", ["hunt Mr. Fox"]),
        ("Ada", "Yakman is our kill", ["hunt Yakman"]),
        ("Ada", "Hunt order:\nYakman", ["hunt Yakman"]),
        ("Ada", "Don't eat Dov, eat Bram instead", ["hunt Bram"]),
        ("Ada", "[quote=Esme]eat Dov[/quote]\n> eat Cleo\nNo, eat Bram", ["hunt Bram"]),
        ("Ada", "Eat Dov and brutalize Bram. Happy hunting!", ["hunt Dov", "brutal Bram"]),
        ("Ada", "Eat Dov. No wait, eat Bram.", ["hunt Bram"]),
        ("Ada", "Hunt Dov. Actually, make it Bram", ["hunt Bram"]),
        ("Ada", "Move our hunt from Dov to Bram", ["hunt Bram"]),
        ("Ada", "Esme said:\nHunt Dov\nClick to expand...\nNK Bram", ["hunt Bram"]),
        ("Ada", "If I am lynched, take Dov with me", ["brutal Dov"]),
        ("Ada", "hutn Dov", ["hunt Dov"]),
        ("Ada", "huntt Dov", ["hunt Dov"]),
        ("Ada", "Eat Bram. Whoops, not awake. Eat Dov", ["hunt Dov"]),
        ("Cleo", "My pick for scanning is Dov", ["seer-scan Dov"]),
        ("Ada", "Hunt\u00a0Mr.\u00a0Fox\u00a0tonight", ["hunt Mr. Fox"]),
        ("Ada", "Ｈｕｎｔ Dov", ["hunt Dov"]),
        ("Bram", "N1: Dov", ["guard Dov"]),
        ("Cleo", "Could I get a peek at Dov?", ["seer-scan Dov"]),
        ("Bram", "protect Holly", ["guard Hollyhock"]),
        ("Bram", "They will kill Holly. I'll protect Holly.", ["guard Hollyhock"]),
        ("Cleo", "I'll use my scan to check Dov, and shoot Ada", ["seer-scan Dov", "assassinate Ada"]),
        ("Cleo", "scan myself", ["seer-scan Cleo"]),
        ("Dov", "I declare, double my vote", ["alderman"]),
        ("Ada", "Eat Dov, sorry, small keyboard", ["hunt Dov"]),
        ("Cleo", "Ability: scan\nTarget: Dov", ["seer-scan Dov"]),
        ("Ada", "Scrap our hunt on Bram. Revised order: eat Dov", ["hunt Dov"]),
        ("Bram", "Guard Dov. Thanks as always.", ["guard Dov"]),
        ("Ada", "Eat Dov, wish us luck", ["hunt Dov"]),
        ("Bram", "Guard Dov. He's the only one talking sense.", ["guard Dov"]),
        ("Ada", "Eat Dov. On reflection make that Bram", ["hunt Bram"]),
        ("Ada", "Change of heart: eat Bram (previously Dov)", ["hunt Bram"]),
        ("Bram", "Keep my guard on Dov all night", ["guard Dov"]),
    ],
)
def test_plain_orders(sender, text, expected):
    result = read(sender, text)
    assert orders(result) == expected and result.sure


@pytest.mark.parametrize(
    ("sender", "text", "expected"),
    [
        ("Ada", "Eat Dov if Bram is lynched", ["hunt Dov"]),
        ("Ada", "Should we eat Dov?", ["hunt Dov"]),
        ("Bram", "Holly", ["guard Hollyhock"]),
        ("Ada", "eat Pike", []),
        ("Ada", "eat Dov or Bram", []),
        ("Ada", "eat Zzyzx", []),
        ("Ada", "don't eat Dov", []),
        ("Ada", "Call off the hunt on Dov", []),
        ("Ada", "eat Dov. Brutalize Zzyzx.", ["hunt Dov"]),
        ("Ada", "Nice weather", []),
        ("Ada", "Eat Dov. Eat Bram.", ["hunt Dov"]),
        ("Ada", "We almost ate Bram. Eat Dov", ["hunt Dov"]),
        ("Ada", "Eat Dov. If he is lynched, Bram.", ["hunt Dov"]),
        ("Ada", "Eat Dov. Just kidding!", ["hunt Dov"]),
        ("Ada", "Eat Dov. Actually, hold on.", ["hunt Dov"]),
        ("Ada", "I was tempted to eat Dov", ["hunt Dov"]),
        ("Ada", "Do you think I should eat Dov", ["hunt Dov"]),
        ("Ada", "Imagine we eat Dov", ["hunt Dov"]),
        ("Ada", "Can we eat Dov", ["hunt Dov"]),
        ("Ada", "Eat Dov tomorrow", ["hunt Dov"]),
        ("Ada", "Eat Dov tomorrow night", ["hunt Dov"]),
        ("Ada", "Eat Dov (not tonight)", ["hunt Dov"]),
        ("Ada", "Eat Dov unless I say otherwise", ["hunt Dov"]),
        ("Ada", "Eat Dov N1 and N2", ["hunt Dov"]),
        ("Ada", "Eat Dov. Night 2 also.", ["hunt Dov"]),
        ("Ada", "Eat Dov. Night 2 as well", ["hunt Dov"]),
        ("Ada", "Eat Dov. If Dov is lynched, eat Bram instead.", ["hunt Dov"]),
        ("Ada", "My action from night 1: eat Dov", ["hunt Dov"]),
        ("Ada", "Eat Dov\nN2: -", ["hunt Dov"]),
        ("Ada", "Eat Dov. And night 2 as well", ["hunt Dov"]),
        ("Ada", "Eat Dov. I'll choose a new target each night", ["hunt Dov"]),
        ("Ada", "Eat Dov. Use my power on him too.", ["hunt Dov"]),
        ("Esme", "I'm going after Dov today", ["hunt Dov"]),
        ("Ada", "We'll take Dov tonight", ["brutal Dov"]),
        ("Ada", "Advance order: eat Dov", ["hunt Dov"]),
        ("Ada", "Eat Dov, yeah right", ["hunt Dov"]),
        ("Ada", "Eat Dov. Was Bram?", ["hunt Dov"]),
        ("Ada", "Night 3: eat Dov", ["hunt Dov"]),
        ("Ada", "I'm away on night 2. Eat Dov.", ["hunt Dov"]),
        ("Ada", "Esme wrote:\nEat Dov", ["hunt Dov"]),
        ("Ada", "Send Cleo to eat Dov", ["hunt Dov"]),
        ("Ada", "If I die, eat Dov", ["hunt Dov"]),
        ("Ada", "[quote]Eat Dov[/quote]Agreed. Brutal Bram.", ["brutal Bram"]),
        ("Ada", "Cancel this order: eat Dov", ["hunt Dov"]),
        ("Ada", "Ignore my last message (eat Dov)", ["hunt Dov"]),
        ("Ada", "Eat Dov, in the event he survives the lynch", ["hunt Dov"]),
        ("Ada", "Eat Dov, lynch permitting", ["hunt Dov"]),
        ("Ada", "Eat Dov, gg, after the claim comes", ["hunt Dov"]),
        ("Ada", "Eat Dov. I will confirm before the deadline.", ["hunt Dov"]),
        ("Ada", "Eat Dov, still deciding", ["hunt Dov"]),
        ("Ada", "Role: Brutal\nTarget: Dov", ["brutal", "hunt Dov"]),
        ("Ada", "Keep hunting Dov", ["hunt Dov"]),
        ("Ada", "Eat Dov (TBC)", ["hunt Dov"]),
        ("Bram", "My vote is wrong in the tally. Put me on Dov", ["guard Dov"]),
        ("Bram", "Guard Dov. Such a pity, the lynch actually. It should have been Cleo.", ["guard Dov"]),
        ("Ada", "Eat Dov and Zzyzx", ["hunt Dov"]),
        ("Ada", "Eat Dov, Zzyzx carries", ["hunt Dov"]),
        ("Ada", "Eat Dov, starting Monday", ["hunt Dov"]),
        ("Ada", "Eat Dov. My partner will carry it out", ["hunt Dov"]),
        ("Cleo", "The assassin is Dov", ["assassinate Dov"]),
        ("Dov", "I am the alderman", ["alderman"]),
        ("Dov", "Alderman. Cool, got it!", ["alderman"]),
        ("Bram", "N2: guard Dov", ["guard Dov"]),
        ("Cleo", "The wolves kill Dov tonight", ["assassinate Dov"]),
        ("Ada", "Eat Dov. On second thoughts, don't eat Dov.", ["hunt Dov"]),
        ("Ada", "Eat Dov. Hmm, let's leave him alive", ["hunt Dov"]),
    ],
)
def test_unsure_orders(sender, text, expected):
    result = read(sender, text)
    assert orders(result) == expected and not result.sure


@pytest.mark.parametrize(
    ("text", "path", "by"),
    [
        ("Send Esme to eat Dov", ("night", 1, "orders"), "Esme"),
        ("Eat Dov. Esme carries it out.", ("night", 1, "orders"), "Esme"),
        ("Send Esme to eat Bram. No wait, Dov", ("night", 1, "orders"), "Esme"),
        ("Eat Dov every night until further notice", ("night", 1, "standing"), "Ada"),
        ("Continue to hunt Dov every night", ("night", 1, "standing"), "Ada"),
        ("For N2 (not tonight): eat Dov", ("night", 2, "orders"), "Ada"),
        ("My night 2 order in advance: eat Dov", ("night", 2, "orders"), "Ada"),
        ("Eat Dov tonight and every night after", ("night", 1, "standing"), "Ada"),
        ("I will be performing the kill on Dov", ("night", 1, "orders"), "Ada"),
        ("From night 2, eat Dov", ("night", 2, "standing"), "Ada"),
        ("Night: 2\nEat Dov", ("night", 2, "orders"), "Ada"),
        ("Eat Dov. This is for night 2.", ("night", 2, "orders"), "Ada"),
        ("Eat Dov (carried by Esme)", ("night", 1, "orders"), "Esme"),
        ("Eat Dov, N1+", ("night", 1, "standing"), "Ada"),
        ("Order for night 2: eat Dov", ("night", 2, "orders"), "Ada"),
    ],
)
def test_the_carrier_and_the_night_are_followed(text, path, by):
    result = read("Ada", text)
    assert result.sure and result.edits == (api.Edit("add", path, {"by": by, "use": "hunt", "on": "Dov"}),)


def test_orders_for_two_nights_are_kept_apart():
    result = read("Cleo", "N1: scan Dov\nN2: scan Bram")
    assert result.sure and [(each.cycle, each.order.on) for each in result.orders] == [
        (1, "Dov"),
        (2, "Bram"),
    ]


def test_a_change_of_mind_replaces_the_order_where_one_ability_is_allowed():
    result = read("Ada", "heal Bram", "tf2", "Ada medic", ("Ada medi-gun Dov",))
    assert result.sure and [(edit.verb, edit.value["on"]) for edit in result.edits] == [
        ("remove", "Dov"),
        ("add", "Bram"),
    ]
    other = read("Ada", "vaccinate Bram", "tf2", "Ada medic", ("Ada medi-gun Dov",))
    assert not other.sure and orders(other) == ["medi-gun Dov", "vaccinator Bram"]


def test_a_pass_below_a_quoted_order_may_be_agreement():
    assert not read("Esme", "[quote]I can hunt Dov[/quote]Agreed. I stay home.").sure


def test_a_pass_never_leaves_a_teammates_kill_standing_unremarked():
    assert not read("Ada", "No kill tonight", nights=("Esme hunt Dov",)).sure


def test_a_new_standing_order_takes_the_old_one_out(tmp_path):
    path = write_game(tmp_path, "day 1", "mafia", 'roles.Ada = ["vigilante"]')
    for target in ("Dov", "Gus"):
        api.edit(path, *api.read_orders(path, "Ada", f"Shoot {target} every night").edits)
    assert api.night(path, 1).dead == ("Gus",)


@pytest.mark.parametrize(
    ("rules", "role", "text", "expected"),
    [
        ("negoksa", "rogue", "I choose the Warriors. Paralyze Dov", ["side Warriors", "paralyze Dov"]),
        ("negoksa", "zaravi", "I give the role up", ["decline"]),
        (
            "akallabeth",
            "seer alderman",
            "Scan Dov. I want my vote to weigh more",
            ["seer-scan Dov", "alderman"],
        ),
    ],
)
def test_an_order_on_no_player_in_other_words_is_offered_and_unsure(rules, role, text, expected):
    result = read("Ada", text, rules, f"Ada {role}, Bram {'puppet' if rules == 'negoksa' else 'werewolf'}")
    assert orders(result) == expected and any(each.doubt for each in result.orders)


def test_a_change_of_ability_within_a_message_offers_the_later_order_first():
    (order,) = read(
        "Ada", "Medi gun on Dov. Wait, scratch that. Vaccinator on Esme.", "tf2", "Ada medic red"
    ).orders
    assert (order.order.use, [other.use for other, _ in order.others]) == ("vaccinator", ["medi-gun"])
    assert order.doubt and order.edit and not order.refused


@pytest.mark.parametrize(
    "text", ["Hunt\nDov", "Hunt\nSorry, we talked again. Dov instead", "Dov has to go. Kill kill"]
)
def test_a_target_apart_from_its_verb_is_offered(text):
    result = read("Ada", text)
    assert orders(result) == ["hunt Dov"] and result.orders[0].doubt


def test_a_side_is_only_chat_once_it_is_too_late_to_choose():
    roles = "Ada rogue, Bram puppet"
    result = read("Ada", "Paralyze Dov. Good luck to the Warriors!", "negoksa", roles, ("", "", ""))
    assert [each.order.use for each in result.orders] == ["paralyze"]


def test_too_many_orders_are_refused():
    with pytest.raises(api.WolftallyError, match="over 20 orders"):
        read("Ada", "Eat Dov. " * 21)


def test_an_article_may_stand_inside_an_orders_name():
    result = read("Ada", "Build a dispenser", "tf2", "Ada engineer")
    assert result.sure and orders(result) == ["build-dispenser"]


@settings(max_examples=60)
@given(st.from_regex(r"[a-z ]{0,30}", fullmatch=True), st.from_regex(r"[a-z ]{0,30}", fullmatch=True))
def test_a_second_player_in_the_chat_is_never_passed_over(before, after):
    result = read("Bram", f"Guard Dov. {before} Cleo {after}")
    assert not result.sure or orders(result) == ["guard Cleo"] or f"{before}{after}".split() == ["not"]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Eat Dov\nactually Bram\nyeah, that one", ["Ada Dov", "Ada Bram"]),
        ("We want Dov dead. Esme will be the one doing the kill.", ["Ada Dov", "Esme Dov"]),
    ],
)
def test_an_unsure_order_offers_each_player_that_the_message_names(text, offered):
    (only,) = read("Ada", text).orders
    readings = (only.order, *(order for order, _ in only.others))
    assert only.doubt and [f"{order.by} {order.on}" for order in readings] == offered


@pytest.mark.parametrize(
    ("text", "carriers"),
    [
        ("Change the kill to Bram", ["Ada", "Esme"]),
        ("Agreed, eat Dov", ["Ada", "Esme"]),
        ("Eat Bram", ["Ada"]),
        ("Actually I'll eat Bram", ["Ada"]),
    ],
)
def test_a_new_target_for_a_teammates_kill_asks_who_carries_it_out(text, carriers):
    result = read("Ada", text, nights=("Esme hunt Dov",))
    (only,) = result.orders
    assert [only.order.by, *(order.by for order, _ in only.others)] == carriers
    assert result.sure == (len(carriers) == 1)


@pytest.mark.parametrize("text", ["Jarate, post #1", "Jarate! as of post 1", "Post 1: Jarate"])
def test_a_post_number_may_stand_apart_from_its_order(text):
    assert read("Ada", text, "tf2", "Ada sniper").edits[0].value["post"] == 1


def test_a_teammate_who_has_been_lynched_is_not_offered_as_the_carrier():
    votes = {1: "Bram Cleo Dov -> Esme"}
    replay = game("werewolf-lite", "Ada werewolf, Esme werewolf", "", "Esme hunt Cleo", votes=votes)
    (only,) = read_orders(replay, "Ada", "Change the hunt to Dov").orders
    assert (only.order.by, only.order.on, only.others, only.doubt) == ("Ada", "Dov", (), "")


@pytest.mark.parametrize(
    ("text", "carrier", "is_sure"),
    [
        ("I will do the kill myself", "Ada", True),
        ("I'd rather not carry the kill, let Esme do it", "Esme", False),
    ],
)
def test_words_about_who_does_the_kill_keep_its_target(text, carrier, is_sure):
    result = read("Ada", text, nights=("", f"{'Esme' if is_sure else 'Ada'} hunt Dov"))
    assert ([(each.order.by, each.order.on) for each in result.orders], result.sure) == (
        [(carrier, "Dov")],
        is_sure,
    )


def test_a_remark_about_the_kill_moves_no_carrier():
    text = "Brutalize Dov. Happy hunting! I'll do it myself"
    assert not read("Ada", text, nights=("", "Esme hunt Bram")).sure


def test_a_day_order_before_the_first_day_is_asked_for_again():
    assert "once day 1 has opened" in read("Ada", "Brutal Dov", nights=("",)).orders[0].reply


def test_a_new_carrier_is_read_beside_another_order():
    result = read("Ada", "Brutal Bram. Let Esme do the kill.", nights=("", "Ada hunt Dov"))
    assert result.sure and [(each.order.by, each.order.on) for each in result.orders] == [
        ("Ada", "Bram"),
        ("Esme", "Dov"),
    ]


@pytest.mark.parametrize(
    "text", ["Scratch that, I'll scan Bram instead", "Also shoot Bram", "Switch my scan from Dov to Bram"]
)
def test_a_change_that_would_leave_the_old_order_or_an_addition_that_would_not_is_unsure(text):
    assert "assassinate on Dov" in read("Cleo", text, nights=("Cleo assassinate Dov",)).orders[0].doubt


@pytest.mark.parametrize(("roles", "is_sure"), [("Ada mafia, Bram mafia", False), ("Ada mafia", True)])
def test_one_members_refusal_is_not_the_teams_pass(roles, is_sure):
    assert read("Ada", "I'm not killing tonight", "mafia", roles).sure == is_sure


def test_without_roles_a_second_team_kill_is_asked_about():
    assert (
        "in place of kill on Dov" in read("Bram", "Kill Esme", "mafia", "", ("Ada kill Dov",)).orders[0].doubt
    )


def test_the_sender_can_be_the_second_of_two_targets():
    result = read("Ada", "Swap Dov with me", "mafia", "Ada bus-driver")
    assert result.sure and (result.orders[0].order.on, result.orders[0].order.other) == ("Dov", "Ada")


@pytest.mark.parametrize("text", ["Spy on Dov (house)", "Spy on the forest not the tavern"])
def test_a_spys_place_is_not_cut_short(text):
    assert not read("Ada", text, "winter-king", "Ada villager spy").sure


def test_an_ambiguous_name_offers_each_player():
    assert [order.on for order, _ in read("Ada", "eat Pike").orders[0].others] == ["Pike1", "Pike2"]


@pytest.mark.parametrize("text", ["No kill tonight", "we eat nobody", "We'll pass"])
def test_a_pass_settles_what_is_owed(text):
    assert read("Ada", text).edits == (api.Edit("add", ("night", 1, "no_order"), "Ada"),)


def test_orders_that_take_text_or_a_post():
    assert orders(read("Ada", "track Yak", "winter-king", "Ada spy")) == ["spy track Yakman"]
    assert orders(read("Ada", "spy on Holly's house", "winter-king", "Ada spy")) == ["spy Hollyhock's house"]
    assert orders(read("Ada", "spy at the tavern", "winter-king", "Ada spy")) == ["spy the tavern"]
    assert orders(read("Ada", "I side with the Warriors", "negoksa", "Ada rogue")) == ["side the Warriors"]
    assert read("Ada", "Jarate as of post 1", "tf2", "Ada sniper").edits[0].value["post"] == 1
    assert (
        read("Ada", 'Shout "Burn it. Kill Dov!"', "tf2", "Ada demoman").edits[0].value["text"]
        == "Burn it. Kill Dov!"
    )
    (either,) = read("Ada", "Grenade Dov, then stickybomb Bram", "tf2", "Ada demoman").orders
    assert (either.order.use, either.doubt) == ("grenade-launcher", "It also says stickybomb on Bram.")


@pytest.mark.parametrize(
    ("rules", "roles", "first", "text", "reason"),
    [
        (
            "akallabeth",
            "Ada doctor",
            "Ada heal Dov",
            "heal Dov",
            "it can't be used on the same player twice running",
        ),
        ("akallabeth", "Ada seer, Bram werewolf", "Bram hunt Dov", "scan Dov", "Dov is out of the game"),
        ("akallabeth", "Ada cursed", "", "eat Dov", "you don't have that power, or have used it up"),
        ("tf2", "Ada medic, Dov medic", "", "heal Dov", "the rules do not allow it"),
        (
            "negoksa",
            "Ada puppet, Bram puppet lover, Dov romantic",
            "",
            "attack Dov",
            "the rules do not allow it",
        ),
        ("winter-king", "Ada werewolf, Bram werewolf", "", "eat Dov", "it is not your pack's turn"),
    ],
)
def test_the_reply_to_a_refused_order_gives_no_role_away(rules, roles, first, text, reason):
    turn = 'packs = { A = ["Ada"], B = ["Bram"] }\nhouse.packs_take_turns = true' * (rules == "winter-king")
    (refused,) = read("Ada", text, rules, roles, (first, ""), turn).orders
    assert refused.refused and refused.edit is None and refused.reply.endswith(f"on Dov): {reason}.")


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(["eat ", "Dov", "no ", ".", "\n", "[quote]", '"', " and ", "scan", ":"])
        | st.text(max_size=3)
    )
)
def test_any_text_gives_only_the_senders_own_orders(parts):
    edits = read("Ada", "".join(parts)).edits
    assert all(edit.value == "Ada" or edit.value["use"] in ("hunt", "brutal") for edit in edits)


def test_the_command_adds_only_what_is_confirmed(tmp_path):
    path = write_game(tmp_path, "day 1", "akallabeth", 'roles.Ada = ["werewolf"]')
    before = path.read_text()

    def run(*words, stdin=None):
        return CliRunner().invoke(main, ["order", str(path), *words], input=stdin, catch_exceptions=False)

    shown = run("Ada", "eat Gus")
    assert "Night 1: hunt on Gus" in shown.stdout and shown.exit_code == 0
    assert run("Ada", "eat Gus?", "--yes").exit_code == run("Ada", "eat Ada", "--yes").exit_code == 3
    assert run("Nobody Known", "eat Gus").exit_code == run("Ada", "x" * 10_001).exit_code == 1
    assert path.read_text() == before
    assert run("Ada", "--yes", stdin="eat Gus").exit_code == 0 and api.night(path, 1).dead == ("Gus",)


def test_an_accent_that_was_typed_apart_stays_with_its_letter():
    result = read("Ada", "Hunt Rene\u0301e", toml=CAST.replace("Hunter", "Renée"))
    assert orders(result) == ["hunt Renée"] and result.sure


def test_a_name_with_a_sign_in_it_is_noticed_in_the_chat():
    assert not read("Ada", "Hunt Dov. Fox™ is next", toml=CAST.replace("Hunter", "Fox™")).sure


def test_a_day_order_is_never_called_a_standing_one():
    (order,) = read("Ada", "If I am lynched, brutalize Dov. Until further notice.").orders
    assert not order.standing and "holds for one day" in order.doubt


@pytest.mark.parametrize("text", ["Disguise as blue heavy", "I disguise myself as the blue heavy"])
def test_a_spy_describes_their_disguise(text):
    result = read("Ada", text, "tf2", "Ada red spy mafia, Bram blue heavy", ("",))
    assert orders(result) == ["disguise-kit blue heavy"]


def test_a_repeated_day_order_is_refused_as_a_repeat():
    toml = f'{CAST}\nday.1.orders = [{{ by = "Ada", use = "detonate" }}]'
    roles, nights = "Ada red demoman, Bram blue spy mafia", ("Ada sticky-bomb Dov", "")
    (order,) = read("Ada", "Detonate!", "tf2", roles, nights, toml).orders
    assert order.refused == "it has been recorded already"


def readings(result):
    """Each order that can be recorded from the message, with the best readings first."""
    best = [each.order for each in result.orders if each.edit]
    return [order.use for order in (*best, *(other for each in result.orders for other, _ in each.others))]


@pytest.mark.parametrize(
    ("roles", "text", "offered", "sure"),
    [
        ("sniper", "Shoot Dov", ["sniper-rifle"], True),
        ("sniper", "Kill Dov", ["sniper-rifle", "sydney-sleeper"], False),
        ("sniper mafia", "Shoot Dov", ["sniper-rifle", "kill"], False),
        ("sniper mafia", "Kill Dov", ["kill"], True),
        ("spy mafia", "Stab Dov", ["kill"], False),
        ("heavy", "Protect Dov today", ["sasha", "natascha"], False),
        ("heavy", "Protect Dov with Sasha", ["sasha"], True),
        ("heavy", "Eat my sandvich", ["sandvich"], True),
        ("medic", "Heal Dov with the Vaccinator", ["vaccinator"], True),
        ("heavy mafia", "Kill Dov with the crit canteen", ["kill", "crit-canteen"], False),
        ("demoman", "Shoot a grenade at Dov", ["grenade-launcher", "stickybomb"], False),
        ("demoman", 'Eyelander: "Freedom!"', ["eyelander"], True),
    ],
)
def test_words_for_a_weapon_are_read_by_what_the_sender_carries(roles, text, offered, sure):
    result = read("Ada", text, "tf2", f"Ada {roles}, Bram mafia")
    assert (readings(result), result.sure) == (offered, sure)


@pytest.mark.parametrize("text", ["Same as last night please", "Thanks!\nScan the same person"])
def test_a_repeat_of_last_nights_order_is_offered(text):
    result = read("Cleo", text, nights=("Cleo seer-scan Dov", ""))
    assert (orders(result), result.sure) == (["seer-scan Dov"], False)


def test_a_pass_for_now_is_offered_as_a_pass():
    (held,) = read("Cleo", "Holding my shot for now.").orders
    assert held.passes and held.edit and held.doubt


def test_a_kill_that_seems_to_be_on_a_teammate_offers_that_teammate_as_its_carrier():
    (kill,) = read("Ada", "Actually I'd rather Esme did the kill.", nights=("", "Ada hunt Dov")).orders
    assert ("Esme", "Dov") in [(other.by, other.on) for other, _ in kill.others]


@pytest.mark.parametrize(("lynched", "is_sure"), [("Ada", False), ("Gus", True)])
def test_a_lynched_wolfs_message_replaces_a_packmates_order_only_if_the_gm_looks(lynched, is_sure):
    votes = {1: f"Bram Cleo Dov -> {lynched}"}
    replay = game("werewolf-lite", "Ada werewolf, Esme werewolf", "", "Esme hunt Cleo", votes=votes)
    assert read_orders(replay, "Ada", "Hunt Dov").sure == is_sure
