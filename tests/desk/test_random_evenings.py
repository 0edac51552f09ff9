"""A GM who clicks at random, often twice, while players post, a moderator deletes and the desk restarts."""

import os
import random
import re

import pytest
from lxml import html
from msgspec import to_builtins

from support.desks import Visitor
from support.live_games import from_bbcode
from support.plays import GM, PLAYERS
from wolftally import api
from wolftally.app.options import Options
from wolftally.data.game import Game
from wolftally.desk.server import Server
from wolftally.desk.session.folders import DeskFolders

SEEDS = range(int(os.environ.get("RANDOM_EVENINGS", 3)))  # set the variable for a longer search
STEPS = 40
GAMES = [
    ("mafia", 'roles = { Ada = ["mafia", "roleblocker"], Bram = "mafia", Cleo = "cop", Dov = "doctor" }'),
    ("akallabeth", 'roles = { Ada = "werewolf", Cleo = "seer", Dov = ["vengeful", "guardian-angel"] }'),
    ("tf2", 'roles = { Ada = ["mafia", "pyro"], Bram = "demoman", Cleo = "spy", Dov = "sniper" }'),
]
SCREENS = [
    "day",
    "day",
    "night",
    "night",
    "night",
    "night/1",
    "players",
    "roles",
    "roles/0",
    "settings",
    "changes",
]
# These forms leave the game or its thread, which other tests cover.
ELSEWHERE = re.compile(r"/quit|/remove/|/thread/")
JARGON = re.compile(
    r"\[(?:setup|aliases|roles|house|packs|bonds|day\.|night\.)|seer-scan|-launcher|\b1 (?:player|vote|post)s"
)
NAMES = [*PLAYERS, "Teasel", "Sedge"]


class Evening:
    def __init__(self, game, home, seed, bytecode_cache):
        self.game, self.home, self.dice, self.bytecode_cache = game, home, random.Random(seed), bytecode_cache
        self.desk = self.start_desk()

    def start_desk(self):
        server = Server(DeskFolders.under(self.home), Options(delay=0), 0)
        server.app.jinja_env.bytecode_cache = self.bytecode_cache
        return Visitor(server.start(), self.game.file)

    def restart(self):
        self.desk.server.close()
        self.desk = self.start_desk()

    def read_thread(self):
        self.desk.do("thread/check")
        self.desk.settle()

    def players_post(self):
        for _ in range(3):
            post = self.game.vote(self.dice.choice(NAMES), self.dice.choice([*PLAYERS, "Zzz"]))
        if self.dice.random() < 0.3:
            self.game.board.edit(post, f"<b>Vote {self.dice.choice(PLAYERS)}</b>")
        self.read_thread()

    def moderator_deletes(self):
        if posts := [post for post in self.game.board.posts if post.author != GM]:
            self.game.board.delete(self.dice.choice(posts))
            self.read_thread()

    def gm_posts_the_update(self):
        for owed in api.status(self.game.file, options=Options(offline=True)).owed:
            self.desk.insist(f"night/{self.desk.game.held_game().today}/none-came", {"owed": owed.sentence})
        for text in self.desk.page("update").xpath("//*[@id='copy-update']/@data-copy"):
            self.game.board.add(GM, from_bbcode(text))
            self.read_thread()

    def look_at(self, path):
        """Return a screen, after checking that it is the screen itself and speaks the GM's language."""
        has_days = self.desk.game.held_game().days()  # a ruling can take the only day away
        page = self.desk.page(path if has_days else path.removesuffix("/1"))
        main = page.get_element_by_id("main")
        for part in main.xpath(".//*[@data-later]"):
            part.append(html.fromstring(f"<div>{self.desk.ask('GET', part.get('data-later')).text}</div>"))
        assert "Something is in the way" not in main.text_content(), main.text_content()
        assert not JARGON.findall(main.text_content()), path
        return page

    def gm_clicks(self):
        last_post = self.dice.choice(self.desk.game.held_game().replay().thread.posts)
        page = self.look_at(self.dice.choice([*SCREENS, f"post?number={last_post.number}"]))
        form = self.dice.choice(
            [each for each in page.forms if each.method == "POST" and each.xpath(".//button")]
        )
        button = self.dice.choice(form.xpath(".//button[not(@type='button')]"))
        if ELSEWHERE.search(action := button.get("formaction", form.action)):
            return
        fields = self.filled_in(form) | (
            {button.get("name"): button.get("value")} if button.get("name") else {}
        )
        before, as_it_was = self.game.file.read_text("utf-8"), self.as_counted()
        answer = self.desk.send(action, fields)
        assert "wolftally failed" not in answer.get("problem", "")
        if "problem" in answer:
            assert self.game.file.read_text("utf-8") == before
        if "consent" in answer:
            action += "&" + self.dice.choice(html.fromstring(answer["consent"]).xpath("//button/@value")[:-1])
            answer = self.desk.send(action, fields)
        once = self.as_counted()
        self.desk.send(action, fields)
        assert self.as_counted() == once, f"{action} acted twice on {fields}"
        if "undo" in answer and "/changes/" not in action:
            self.desk.insist(answer["undo"])
            assert in_any_order(self.as_counted()) == in_any_order(as_it_was), f"{action} was not undone"
            self.desk.insist(answer["undo"].replace("/undo", "/redo"))

    def filled_in(self, form):
        fields, typed = dict(form.form_values()), [each for each in form.inputs if each.name]
        typed = [each for each in typed if each.get("type") != "hidden"]
        if form.get("id") == "settings":
            typed = self.dice.sample([each for each in typed if each.name.startswith("house.")], 1)
        for field in typed:
            if field.tag == "select":
                fields[field.name] = self.dice.choice(field.value_options)
            elif field.get("type") == "checkbox":
                if self.dice.random() < 0.2:
                    fields[field.name] = field.get("value", "on")
            elif self.dice.random() < 0.7:
                fields[field.name] = self.words_for(field)
        return fields

    def words_for(self, field):
        if field.get("inputmode") == "numeric":
            return self.dice.choice(["", "", "0", "2", "5", "9", "99"])
        usual = {"when": "2099-07-01T21:30", "zone": "London", "message": f"Kill {self.dice.choice(NAMES)}"}
        return usual.get(field.name) or self.dice.choice([*NAMES, "2"])

    def as_counted(self):
        self.desk.settle()
        held = self.desk.game.held_game()
        changes = [change.undone for change in self.desk.game.notes.read().changes]
        return held.game, len(changes) - sum(changes)

    def check_the_count(self):
        """The desk's count is the one that the command gets, from the game file and the forum alone."""
        shown = self.desk.game.held_game().days(gm=True)
        counted = api.count_days(self.game.file, gm=True, options=Options(delay=0))
        assert [result(each) for each in shown.values()] == [result(each) for each in counted]


def in_any_order(value):
    """Return a game as plain data without its empty sections, which an undo may leave in the file."""
    if isinstance(value, Game):
        value = to_builtins(value) | {
            "later_rules": {day: to_builtins(value.rules_on(day)) for day in range(9)}
        }
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := in_any_order(each)) != {}}
    return sorted(map(in_any_order, value), key=repr) if isinstance(value, list | tuple) else value


def result(tally):
    return tally.day, tally.status, tally.votes, tally.totals, tally.lynched, tally.living


@pytest.mark.parametrize("seed", SEEDS)
def test_no_evening_ends_in_a_wrong_count_or_a_dead_end(server, game, home, seed):
    rules, roles = GAMES[seed % len(GAMES)]
    game.write(f'seed = "s"\n{roles}\nhouse.deadline = "none"\nhouse.autolynch_at = 0', rules)
    evening = Evening(game, home, seed, server.app.jinja_env.bytecode_cache)
    events = {
        evening.gm_clicks: 14,
        evening.players_post: 3,
        evening.gm_posts_the_update: 2,
        evening.moderator_deletes: 1,
        evening.restart: 1,
    }
    try:
        for _ in range(STEPS):
            (event,) = evening.dice.choices(list(events), list(events.values()))
            event()
            evening.check_the_count()
        for path in dict.fromkeys(SCREENS):
            evening.look_at(path)
    finally:
        evening.desk.server.close()
