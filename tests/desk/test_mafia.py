"""Mafia at the desk: the Newbie set-ups, roles with modifiers, prods and layouts."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from support.desks import Visitor, filed
from support.live_games import from_bbcode
from support.plays import GM, PLAYERS, write_game
from wolftally import api

NINE = [*PLAYERS, "Hana", "Ivo"]
# mafiascum's NewD3: the second mafia member's power, and the town's powers.
NEWD3 = [
    *(("roleblocker", town) for town in ("cop doctor", "jailkeeper tracker", "mason mason")),
    *(
        ("role-cop", town)
        for town in ("tracker friendly-neighbour", "jailkeeper friendly-neighbour", "tracker doctor")
    ),
    *(("", town) for town in ("cop", "jailkeeper", "mason mason")),
]


def post_the_update(desk, game):
    game.board.add(GM, from_bbcode(desk.page("update").get_element_by_id("copy-update").get("data-copy")))
    desk.do("thread/check")
    desk.settle()


@pytest.mark.parametrize(("power", "town"), NEWD3)
def test_each_newbie_set_up_is_dealt_and_played_with_no_hand_work(server, game, power, town):
    game.board.posts[0].html = "Welcome."
    game.write(rules="mafia", players=NINE)
    desk = Visitor(server, game.file)
    counts = {f"setup.{role}": town.split().count(role) for role in town.split()} | {
        "setup.mafia": 1 if power else 2
    }
    if power:
        desk.do("roles/add", desk.form("roles", "setup-form") | counts, side="mafia", power=power)
    desk.do("roles/deal", desk.form("roles", "setup-form") | counts)
    roles = filed(desk)["roles"]
    assert sorted(role for held in roles.values() for role in held) == sorted(
        ["mafia"] * 2 + ["town"] * (7 - town.count("mason")) + f"{power} {town}".split()
    )
    lynched, victim, *_ = (name for name in NINE if roles[name] == ["town"])
    post_the_update(desk, game)
    for voter in NINE[:5]:
        game.vote(voter, lynched)
    desk.do("thread/check")
    desk.settle()
    post_the_update(desk, game)
    killer = next(name for name in NINE if "mafia" in roles[name])
    desk.choose("The mafia", f"kill {victim}", by=killer)
    bystander = next(name for name in reversed(NINE) if roles[name] == ["town"])
    for line in desk.page("night").xpath("//ul[@class='roll']/li[@class='waiting']"):
        (choice,) = (each for each in line.xpath(".//option/@value") if each.endswith(f" {bystander}"))
        assert "undo" in desk.choose(line.findtext(".//b"), choice)
    assert desk.text("night", "awaited") == "You are waiting for nobody."
    assert not api.night(game.file, 1).warnings
    post_the_update(desk, game)
    today = api.count(game.file, gm=True)
    assert (today.day, set(NINE) - set(today.living), today.flags) == (2, {lynched, victim}, ())


def test_a_players_role_is_put_together_and_survives_another_change(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1", "mafia", 'roles.Ada = "mafia"'))
    desk.do("roles/1/make", seat="Bram", power="cop", shots="2-shot", more=["macho"])
    desk.do("roles/0/make", seat="Ada", side="mafia", shots="1-shot", more=["strongman"])
    assert filed(desk)["roles"] == {"Ada": ["mafia", "1-shot strongman"], "Bram": ["2-shot macho cop"]}
    desk.do("roles/1", desk.form("roles/1", "hand-form") | {"roles.Bram": ["2-shot macho cop", "mason"]})
    assert filed(desk)["roles"]["Bram"] == ["2-shot macho cop", "mason"]


def test_a_bus_driver_names_two(server, tmp_path):
    desk = Visitor(
        server, write_game(tmp_path, "day 1", "mafia", 'roles = { Ada = "mafia", Bram = "bus-driver" }')
    )
    assert desk.choose("Bram", "swap Cleo")["field"] == "other"
    assert desk.choose("Bram", "swap Cleo", other="Dov")["said"] == "Bram: swap on Cleo and Dov."


def test_a_prod_is_offered_once(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1", "majority"))
    assert "Ada is due a prod" in " ".join(desk.page("activity/quiet").text_content().split())
    desk.do("activity/prod", player="Ada")
    assert "problem" in desk.send("activity/prod", player="Ada")
    assert "prodded, and still silent" in desk.text("activity", "activity")


def test_a_template_is_tried_refused_saved_and_given_up(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Gus", "majority"))
    desk.do("layout", layout="paradox")
    form = desk.form("layout", "template-tally")
    changed = form | {"template": form["template"].replace("Not voted", "Not voting")}
    assert "Not voting: 2" in desk.do("layout/preview", changed)["result"]
    assert (
        "can't read the votes back" in desk.send("layout/template", form, template="{{ title }}")["problem"]
    )
    assert (
        "{{ next_phase }}"
        in desk.send(
            "layout/template", kind="update", template="{{ count }}{{ substitutes }}{{ night_news }}"
        )["problem"]
    )
    desk.do("layout/template", changed)
    assert "[b]Not voting: 6[/b]" in desk.page("day").get_element_by_id("copy-count").get("data-copy")
    desk.do("layout/template", kind="tally", template="")
    assert filed(desk)["templates"] == {}


def test_a_lover_can_be_given_another_role_and_a_lone_backup_is_pointed_out(server, tmp_path):
    toml = 'roles = { Ada = "mafia", Bram = "lover", Cleo = "lover" }\nbonds = { Bram = "Cleo" }'
    desk = Visitor(server, write_game(tmp_path, "day 1", rules="mafia", toml=toml))
    desk.insist("roles/2/make", {"seat": "Cleo", "side": "town", "power": "doctor", "more": "backup"})
    assert not filed(desk).get("bonds")
    assert "Cleo is a backup Doctor, but there is no other" in desk.text("roles")


def test_a_substitute_by_night_holds_the_seat_at_once(server, tmp_path):
    toml = 'roles = { Ada = "mafia", Cleo = "cop" }'
    desk = Visitor(
        server, write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia", toml=toml)
    )
    desk.do("players/substitute", {"out": "Cleo", "in": "Woad"})
    assert "Woad" in desk.page("night").xpath("//select[@name='sender']/option/@value")


def test_loose_words_on_the_nights_deadline_are_a_question(server, tmp_path):
    toml = 'roles = { Ada = "mafia" }\nhouse.night_length = "48h"'
    script = f"day 1; Ada Bram Cleo Dov -> Gus; night 1; {GM}: Night 1 is extended by 24 hours."
    desk = Visitor(server, write_game(tmp_path, script, rules="mafia", toml=toml))
    before = api.status(desk.file).night_deadline
    assert "move the night's deadline" in desk.text("night")
    desk.do("night/1/deadline", hint="moved")
    assert api.status(desk.file).night_deadline == before + timedelta(hours=24)


def test_an_update_that_changes_after_it_was_copied_says_so(server, tmp_path):
    toml = 'roles = { Ada = "mafia" }\nnight.1.orders = [{ by = "Ada", use = "kill", on = "Dov" }]'
    desk = Visitor(
        server, write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia", toml=toml)
    )
    desk.do("copied", ids=desk.page("update").xpath("//@data-tick")[0])
    assert "has changed" not in desk.ask("GET", "update").text
    desk.insist("night/1/order", {"by": "Ada", "use": "kill", "on": "Esme"})
    assert "has changed since you copied" in desk.ask("GET", "update").text


def test_an_order_that_changes_a_copied_update_is_asked_about(server, tmp_path):
    toml = """roles = { Ada = "mafia", Cleo = "vigilante" }
    night.1 = { deadline = 2099-01-01T00:00:00Z, orders = [{ by = "Ada", use = "kill", on = "Dov" }] }"""
    script = "day 1; Ada Bram Cleo Dov -> Gus; night 1"
    desk = Visitor(server, write_game(tmp_path, script, rules="mafia", toml=toml))
    desk.do("copied", ids=desk.page("update").xpath("//@data-tick")[0])
    answer = desk.send("night/1/order", {"by": "Cleo", "use": "shoot", "on": "Esme"})
    assert "Dov and Esme would die" in answer["consent"]


def test_an_update_that_changes_back_differs_from_its_last_copy(server, tmp_path):
    toml = 'roles = { Ada = "mafia" }\nnight.1.orders = [{ by = "Ada", use = "kill", on = "Dov" }]'
    desk = Visitor(
        server, write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia", toml=toml)
    )
    for victim in ("Esme", "Dov"):
        desk.do("copied", ids=desk.page("update").xpath("//@data-tick")[0])
        desk.insist("night/1/order", {"by": "Ada", "use": "kill", "on": victim})
    assert "has changed since you copied" in desk.ask("GET", "update").text


def test_a_kept_story_can_be_removed(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia"))
    desk.do("account/story", story="Fog.")
    desk.do(desk.page("night").xpath("//li[contains(., 'Your story: Fog.')]//form/@action")[0])
    assert "Fog." not in desk.file.read_text("utf-8")


def test_a_protection_after_the_kill_is_recorded_with_no_question(server, tmp_path):
    toml = """roles = { Ada = "mafia", Cleo = "doctor" }
    night.1.orders = [{ by = "Ada", use = "kill", on = "Dov" }]"""
    file = write_game(tmp_path, "day 1; Ada Bram Cleo Dov -> Gus; night 1", rules="mafia", toml=toml)
    posts, read_at = tmp_path / "posts.jsonl", datetime.now(UTC) - timedelta(minutes=2)
    last = {"number": 7, "author": "Ada", "html": "Good night.", "read_at": read_at.isoformat()}
    posts.write_text(posts.read_text("utf-8") + json.dumps(last), "utf-8")
    order = {"by": "Cleo", "use": "protect", "on": "Dov"}
    assert "consent" not in Visitor(server, file).send("night/1/order", order)


def test_a_night_that_would_end_the_game_can_still_be_extended(server, tmp_path):
    toml = """roles = { Ada = "mafia", Cleo = "vigilante" }
    night.1.orders = [{ by = "Cleo", use = "shoot", on = "Ada" }]"""
    script = "day 1; Ada Bram Cleo Dov -> Gus; night 1"
    desk = Visitor(server, write_game(tmp_path, script, rules="mafia", toml=toml))
    assert "Give night 1 a deadline of its own" in desk.text("night")


def test_a_night_that_the_gm_called_in_other_words_leads_to_the_dawn_post(server, tmp_path):
    words = "That's hammer. Night now, get me your actions by this time tomorrow."
    toml = 'roles = { Ada = "mafia" }\nnight.1.orders = [{ by = "Ada", use = "kill", on = "Finn" }]'
    script = f"day 1; Ada Bram Cleo Dov -> Gus; Moth: {words}"
    desk = Visitor(server, write_game(tmp_path, script, "mafia", toml))
    (form,) = desk.page("update").xpath("//form[button='Post 6 called the night']")
    undo = desk.do("night/1/dusk", dict(form.form_values()))["undo"]
    assert "Day 2 begins" in desk.text("update", "preview")
    desk.do(undo)
    assert "Night 1 begins" in desk.text("update", "preview")
