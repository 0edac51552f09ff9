"""The night screen's line for each player, and the private messages that follow from a night."""

import tomllib
from datetime import UTC, datetime

import pytest

from support.desks import Visitor
from support.plays import write_game
from wolftally import api

MAFIA = 'roles = { Ada = ["mafia", "roleblocker"], Bram = "mafia", Cleo = "cop", Dov = "vigilante" }\n'


@pytest.fixture
def open_desk(server, tmp_path):
    def open_desk(script, toml, rules="mafia"):
        return Visitor(server, write_game(tmp_path, script, rules=rules, toml=toml))

    return open_desk


def heard(desk, path="night"):
    return {
        line.findtext(".//b"): line.get("class") for line in desk.page(path).xpath("//ul[@class='roll']/li")
    }


def night_table(desk, number):
    return tomllib.loads(desk.file.read_text("utf-8"))["night"][str(number)]


def test_each_power_is_sent_passed_or_waiting(open_desk):
    desk = open_desk("day 1", MAFIA)
    desk.choose("Cleo", "investigate Ada")
    desk.choose("Ada", "pass")
    assert heard(desk) == {"The mafia": "waiting", "Ada": "passed", "Cleo": "sent", "Dov": "waiting"}
    assert desk.text("night", "awaited") == "Not heard from yet: the mafia and Dov."
    assert [owed.use for owed in api.status(desk.file).owed] == ["kill"]


def test_an_order_takes_back_a_pass_and_a_pass_an_order(open_desk):
    desk = open_desk("day 1", MAFIA)
    desk.choose("The mafia", "pass")
    assert heard(desk)["Ada"] == "waiting"
    desk.choose("The mafia", "kill Esme", by="Bram")
    assert (night_table(desk, 1)["passes"], api.night(desk.file, 1).dead) == ([], ("Esme",))
    desk.choose("The mafia", "pass")
    assert (night_table(desk, 1)["orders"], api.status(desk.file).owed) == ([], ())


def test_the_carrier_is_asked_for_and_kept(open_desk):
    desk = open_desk("day 1", MAFIA)
    assert desk.choose("The mafia", "kill Esme")["field"] == "by"
    desk.choose("The mafia", "kill Esme", by="Bram")
    desk.choose("The mafia", "kill Finn")
    assert night_table(desk, 1)["orders"] == [{"by": "Bram", "use": "kill", "on": "Finn"}]


@pytest.mark.parametrize("side", ["town", "mafia"])
def test_two_demomen_keep_their_own_orders(open_desk, side):
    roles = f'roles = {{ Ada = ["demoman", "{side}"], Bram = ["demoman", "{side}"], Cleo = "mafia" }}'
    desk = open_desk("day 1", roles, "tf2")
    for player in ("Ada", "Bram"):
        desk.do("night/1/order", by=player, use="eyelander", text="Freedom!")
    assert [order["by"] for order in tomllib.loads(desk.file.read_text())["day"]["1"]["orders"]] == [
        "Ada",
        "Bram",
    ]


def test_a_change_of_ability_replaces_the_earlier_one(open_desk):
    desk = open_desk("day 1", 'roles = { Ada = "demoman", Cleo = "mafia" }', "tf2")
    desk.choose("Ada", "grenade-launcher Bram")
    desk.choose("Ada", "stickybomb Dov")
    assert night_table(desk, 1)["orders"] == [{"by": "Ada", "use": "stickybomb", "on": "Dov"}]


def test_a_standing_order_shows_on_each_night_and_can_be_held_back_for_one(open_desk):
    standing = 'night.1.standing = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; day 2", MAFIA + standing)
    assert heard(desk)["Cleo"] == heard(desk, "night/1")["Cleo"] == "standing"
    desk.choose("Cleo", "pass")
    assert (heard(desk)["Cleo"], api.night(desk.file, 2).learned) == ("passed", {})
    assert "doesn't act tonight" in desk.line("Cleo").text_content()


def test_a_vengefuls_earlier_order_shows_on_later_nights(open_desk):
    toml = 'roles = { Ada = "werewolf", Bram = "vengeful" }\n'
    toml += 'night.1.orders = [{ by = "Bram", use = "avenge", on = "Dov" }]'
    desk = open_desk(
        "day 1; day 2", f'{toml}\nhouse = {{ deadline = "none", autolynch_at = 0 }}', "akallabeth"
    )
    assert "Bram: avenge on Dov still holds from an earlier night" in " ".join(
        desk.line("Bram").text_content().split()
    )
    assert "Not tonight" not in desk.line("Bram").text_content()
    assert "take an order back" in api.read_orders(desk.file, "Bram", "pass").orders[0].doubt
    desk.do("night/2/end-standing", order="Bram: avenge on Dov")
    desk.choose("Ada", "hunt Bram")
    assert api.night(desk.file, 2).dead == ("Bram",)


def test_a_result_stays_in_view_until_it_has_been_copied(open_desk):
    desk = open_desk(
        "day 1; day 2", MAFIA + 'night.1.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    )
    (button,) = desk.page("unsent").xpath("//*[@data-tick]")
    assert button.get("data-to") == "Cleo"
    desk.do("copied", ids=button.get("data-tick"))
    assert not desk.ask("GET", "unsent").text.strip()
    assert desk.page("night/1").xpath("//*[@data-ticked]/@data-to") == ["Cleo"]


def test_a_substitute_is_briefed_on_the_seats_role_and_results(open_desk):
    toml = "house.abilities.investigate.uses = 3\n"
    toml += 'night.1.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; day 2", MAFIA + toml)
    desk.do("players/substitute", {"out": "Cleo", "in": "Teasel"})
    (button,) = desk.page("players").xpath("//*[@id='briefings']//*[@data-copy]")
    briefing = button.get("data-copy")
    assert briefing.startswith("Teasel, this is your role")
    assert (
        "You take over from Cleo.\n\nInvestigate: 2 left.\n\nNight 1: the order was investigate on Ada."
        in briefing
    )
    assert briefing.endswith(api.night(desk.file, 1).messages[0].text)
    assert "Bram" not in briefing
    assert briefing in desk.page("roles").xpath("//@data-copy")


def test_an_impossible_draw_is_refused_and_one_that_is_in_the_file_can_be_removed(open_desk):
    toml = 'roles = { Ada = "werewolf", Bram = "one-eye-open" }\nhouse.deadline = "none"\n'
    desk = open_desk("day 1", toml, "winter-king")
    answer = desk.send("night/1/order", by="Ada", use="hunt", on="Bram", to="Cleo")
    assert (answer["field"], "Cleo can't come up" in answer["problem"]) == ("to", True)
    hunt = 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Bram", to = "Cleo" }]'
    desk.file.write_text(desk.file.read_text() + hunt)
    assert "The night can't be played" in desk.text("night", "result")
    (remove,) = desk.line("Ada").xpath(".//form[@class='inline']")
    desk.do(remove.action, dict(remove.form_values()))
    assert "Nobody dies so far." in desk.text("night", "result")


def test_words_that_the_book_cant_use_are_refused_at_their_field(open_desk):
    desk = open_desk(
        "day 1", 'roles = { Ada = "werewolf", Bram = "spy" }\nhouse.deadline = "none"', "winter-king"
    )
    assert desk.choose("Bram", "spy", named="the moon")["field"] == "named"
    desk.choose("Bram", "spy", named="track Ada")
    assert heard(desk)["Bram"] == "sent"


def paste(desk, sender, message, night=1):
    pasted = {"sender": sender, "message": message}
    desk.do(desk.read_message(night, pasted), pasted, all="yes")


def test_a_result_that_changes_after_it_was_copied_is_marked(open_desk):
    order = 'night.1.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    assert not open_desk("day 1", MAFIA + order).page("night").xpath("//*[@data-tick]")
    desk = open_desk("day 1; Ada -> Gus; Bram -> Gus; Cleo -> Gus; Dov -> Gus", MAFIA + order)
    desk.do("copied", ids=desk.page("night").xpath("//@data-tick")[0])
    assert "different message" not in desk.text("night", "messages")
    paste(desk, "Cleo", "investigate Bram")
    assert "A different message for Cleo has been copied" in desk.text("night", "messages")


def test_an_unsent_result_goes_to_the_substitute(open_desk):
    toml = 'night.1.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; day 2", MAFIA + toml)
    desk.do("players/substitute", {"out": "Cleo", "in": "Teasel"})
    assert desk.page("unsent").xpath("//*[@data-tick]/@data-to") == ["Teasel"] * 2  # with the briefing


def test_a_briefing_names_the_orders_that_still_hold(open_desk):
    toml = 'night.1.standing = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; day 2", MAFIA + toml)
    desk.do("players/substitute", {"out": "Cleo", "in": "Teasel"})
    (briefing,) = desk.page("players").xpath("//*[@id='briefings']//@data-copy")
    assert briefing.endswith("Until you change it, this order holds: investigate on Ada.")


def test_a_briefing_names_an_order_that_was_sent_in_advance(open_desk):
    desk = open_desk("day 1", MAFIA + 'night.2.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]')
    desk.do("players/substitute", {"out": "Cleo", "in": "Teasel"})
    (briefing,) = desk.page("players").xpath("//*[@id='briefings']//@data-copy")
    assert briefing.endswith("Sent in advance for night 2: the order was investigate on Ada.")


@pytest.mark.parametrize("message", ["Let Bram do the kill", "Bram will carry the kill instead"])
def test_a_message_can_change_the_carrier_alone(open_desk, message):
    desk = open_desk("day 1", MAFIA)
    assert "no target has been recorded" in api.read_orders(desk.file, "Ada", message).orders[0].doubt
    paste(desk, "Ada", "kill Esme")
    paste(desk, "Ada", message)
    assert night_table(desk, 1)["orders"] == [{"by": "Bram", "use": "kill", "on": "Esme"}]


def test_a_pasted_change_of_target_offers_each_carrier_by_name(open_desk):
    desk = open_desk("day 1", MAFIA)
    paste(desk, "Ada", "Send Bram to kill Esme")
    pasted = {"sender": "Ada", "message": "Change the kill to Finn"}
    desk.do(desk.read_message(1, pasted), pasted, order="Bram: kill on Finn")
    assert night_table(desk, 1)["orders"] == [{"by": "Bram", "use": "kill", "on": "Finn"}]


def test_a_bare_pass_leaves_the_teams_kill_owed(open_desk):
    desk = open_desk("day 1", MAFIA)
    paste(desk, "Ada", "pass")
    assert (heard(desk)["Ada"], heard(desk)["The mafia"]) == ("passed", "waiting")


def test_a_pasted_pass_holds_back_a_standing_order(open_desk):
    standing = 'night.1.standing = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; day 2", MAFIA + standing)
    paste(desk, "Cleo", "pass", night=2)
    assert api.night(desk.file, 2).learned == {}


def test_an_order_that_gives_way_to_a_teammates_says_so(open_desk):
    orders = '[{ by = "Ada", use = "kill", on = "Esme" }, { by = "Bram", use = "kill", on = "Finn" }]'
    desk = open_desk("day 1", f"{MAFIA}night.1.orders = {orders}")
    notes = {seat.player: given.note for seat in api.status(desk.file).seats for given in seat.given}
    assert notes == {"Ada": "another of the team's orders counts", "Bram": ""}
    assert notes["Ada"] in desk.line("The mafia").text_content()


def test_a_message_gives_way_to_one_that_was_sent_later(open_desk):
    order = '[{ by = "Cleo", use = "investigate", on = "Ada", at = 2025-05-03T12:00:00Z }]'
    desk = open_desk("day 1", f"{MAFIA}night.1.orders = {order}")
    read = api.read_orders(desk.file, "Cleo", "investigate Bram", sent=datetime(2025, 5, 3, 11, tzinfo=UTC))
    assert (read.edits, read.orders[0].refused) == ((), "investigate on Ada was sent later")


@pytest.mark.parametrize(("second", "is_sure"), [(0, False), (10, True), (50, True)])
def test_a_time_with_no_seconds_cannot_be_set_against_an_order_of_that_minute(open_desk, second, is_sure):
    order = '[{ by = "Cleo", use = "investigate", on = "Ada", at = 2025-05-03T12:00:30Z }]'
    desk = open_desk("day 1", f"{MAFIA}night.1.orders = {order}")
    sent = datetime(2025, 5, 3, 12, 0, second, tzinfo=UTC)
    (read,) = api.read_orders(desk.file, "Cleo", "investigate Bram", sent=sent).orders
    assert (not read.doubt, bool(read.refused)) == (is_sure, second == 10)


def test_a_late_pass_is_refused(open_desk):
    desk = open_desk("day 1", f"{MAFIA}night.1.deadline = 2025-05-03T12:00:00Z")
    read = api.read_orders(desk.file, "Cleo", "No action", sent=datetime(2025, 5, 3, 12, tzinfo=UTC))
    assert (read.edits, read.orders[0].refused) == ((), "it was sent after the night's deadline")


def test_a_spent_vest_shows_to_the_gm_and_not_to_a_substitute(open_desk):
    toml = 'roles = { Ada = ["mafia", "1-shot ninja"], Cleo = "1-shot bulletproof" }\n'
    desk = open_desk("day 1; day 2", toml + 'night.1.orders = [{ by = "Ada", use = "kill", on = "Cleo" }]')
    assert [seat.spent for seat in api.status(desk.file).seats][:3] == [("ninja",), (), ("bulletproof",)]
    desk.do("players/substitute", {"out": "Ada", "in": "Woad"})
    desk.do("players/substitute", {"out": "Cleo", "in": "Teasel"})
    briefings = desk.page("players").xpath("//*[@id='briefings']//@data-copy")
    assert ["none left" in each for each in briefings] == [True, False]


def test_two_packs_are_told_apart_until_the_gm_says_whose_turn_it_is(open_desk):
    toml = 'roles = { Ada = "werewolf", Bram = "werewolf" }\npacks = { Hoar = ["Ada"], Rime = ["Bram"] }'
    desk = open_desk("day 1; Ada -> Gus", f"{toml}\nhouse.deadline = 'none'", "winter-king")
    assert "Only the last pack's order counts tonight" in desk.text("night")
    desk.choose("Ada", "hunt Cleo"), desk.choose("Bram", "hunt Dov")
    assert "another pack's order counts" in desk.line("Ada").text_content()
    assert "Several packs sent an order, and only the last counts: Bram's." in desk.ask(
        "GET", "update"
    ).text.replace("&#39;", "'")
    desk.do("night/1/turn", hunting=["Hoar", "Rime"])
    night = api.night(desk.file, 1)
    assert night.dead == ("Cleo", "Dov") and "Several packs" not in " ".join(night.warnings)
    assert "Only the last pack's" not in desk.text("night")


def test_nobody_waits_for_a_lynched_player_whose_order_is_refused(open_desk):
    orders = 'night.1.orders = [{ by = "Cleo", use = "investigate", on = "Ada" }]'
    desk = open_desk("day 1; Ada Bram Dov Esme -> Cleo", MAFIA + orders)
    assert desk.text("night", "awaited") == "Not heard from yet: the mafia, Ada and Dov."


def test_nobody_waits_for_a_lynched_scout(open_desk):
    orders = 'night.1.orders = [{ by = "Cleo", use = "fast-running", on = "Ada" }]'
    desk = open_desk("day 1; Ada Bram Dov Esme -> Cleo; night 1", f'roles.Cleo = "scout"\n{orders}', "tf2")
    assert (desk.line("Cleo").get("class"), desk.text("night", "awaited")) == (
        "refused",
        "You are waiting for nobody.",
    )


def test_an_order_that_is_redone_keeps_its_place_before_a_rival_packs(open_desk):
    toml = 'roles = { Ada = "werewolf", Bram = "werewolf" }\npacks = { Hoar = ["Ada"], Rime = ["Bram"] }'
    desk = open_desk("day 1; Ada -> Gus", f"{toml}\nhouse.deadline = 'none'", "akallabeth")
    desk.choose("Ada", "hunt Cleo"), desk.choose("Bram", "hunt Dov")
    desk.do("changes/0/undo"), desk.do("changes/0/redo")
    assert [order["on"] for order in night_table(desk, 1)["orders"]] == ["Cleo", "Dov"]


@pytest.mark.parametrize(
    "message",
    [
        "I use my leader power: lynch Gus instead of Finn",
        "Instead of Finn, lynch Gus",
        "Leader Gus, rather than Finn",
    ],
)
def test_a_leaders_message_says_whom_it_spares(open_desk, message):
    toml = 'roles = { Ada = "werewolf", Cleo = "leader" }\nhouse.deadline = "none"'
    desk = open_desk("day 1; Ada Bram -> Finn; Dov Cleo -> Esme; Finn -> Gus; night 1", toml, "winter-king")
    desk.insist("night/1/confirm", {"sender": "Cleo", "message": message, "all": "yes"})
    assert api.count(desk.file, gm=True).lynched == ("Esme", "Gus")


def test_a_substitute_who_starts_at_the_next_post_can_send_an_order(open_desk):
    desk = open_desk("day 1; Cleo -> Gus", MAFIA)
    desk.insist("players/substitute", {"out": "Cleo", "in": "Teasel"})
    assert "Teasel" in desk.page("night").xpath("//select[@name='sender']/option/@value")
    paste(desk, "Teasel", "investigate Ada")
    assert [message.text for message in api.night(desk.file, 1).messages] == ["Ada is mafia."]


def test_a_win_by_the_bare_votes_leaves_room_for_a_day_order(open_desk):
    roles = 'roles = { Ada = "werewolf", Bram = "werewolf", Cleo = "brutal" }\nday.1.dead = ["Finn", "Gus"]'
    desk = open_desk("day 1; Ada -> Cleo; Bram -> Cleo; Dov -> Cleo; night 1", roles, "winter-king")
    assert "No order is recorded for Cleo's brutal" in desk.page("update").text_content()
    assert "Paste a player's message" in desk.text("night") and desk.line("Cleo") is not None
    paste(desk, "Cleo", "Brutal Ada")
    assert "closing post" not in desk.page("update").text_content()


def test_a_lynched_players_order_is_not_said_to_be_missing(open_desk):
    orders = '[{ by = "Cleo", use = "investigate", on = "Ada" }, { by = "Ada", use = "kill", on = "Gus" }]'
    desk = open_desk("day 1; Ada Bram Esme Finn -> Cleo; night 1", f"{MAFIA}night.1.orders = {orders}")
    assert "No order is recorded from Ada and Dov." in desk.page("update").text_content()
