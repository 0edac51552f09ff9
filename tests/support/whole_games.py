"""Random games, dealt and played through the GM's own jobs, with each update posted as a forum shows it."""

import random
import re
from datetime import timedelta
from html import escape

from markdown_it import MarkdownIt
from msgspec.structs import replace

from support.plays import GM, START, facts_from
from wolftally.app.jobs.status import read_status
from wolftally.app.jobs.updating import write_update
from wolftally.counters.replay import Replay
from wolftally.counters.roles.dealing import deal
from wolftally.data.game import Order
from wolftally.data.posts import Post, Thread
from wolftally.data.roster import Roster
from wolftally.reports.update import render_update

NAMES = ["Ada", "Bram_77", "Cleo the Bold", "Dov", "Esmé", "Finn", "Gus", "H. Wren", "Ivo", "Juno", "Kit"]
SETUPS = {
    "akallabeth": """werewolf = 2, packs = 2, cultist = 1, seer = 1, apprentice = 1, doctor = 1, brutal = 2,
        cursed = 1, blessed = 1, assassin = 1, robber = 1, alderman = 2, vengeful = 1""",
    "winter-king": """werewolf = 2, packs = 2, cultist = 1, doctor = 1, security-chief = 1, brutal = 2,
        hunter = 1, leader = 1, plotter = 1, cursed = 1, one-eye-open = 1, blessed = 1""",
    "negoksa": """puppet = 1, puppet-sentinel = 1, herbalist = 1, vinculum = 1, romantic = 1, lover = 1,
        wildcard-visionary = 1, empath = 1, zaravi = 1, reliquary = 1""",
    "tf2": """medic = 2, soldier = 1, pyro = 1, sniper = 1, heavy = 1, demoman = 2, scout = 1, engineer = 1,
        spy = 1, red = 6, blu = 5, mafia = 2""",
    "mafia": "mafia = 2, godfather = 1, serial-killer = 1, cop = 1, doctor = 1, miller = 1, mason = 2",
    "werewolf-lite": "werewolf = 2, seer = 1",
    "plurality": "",
    "majority": "",
}


def as_html(text, fmt):
    if fmt == "markdown":
        return MarkdownIt().render(text)
    html = re.sub(r"\[(/?)(b|i)\]", r"<\1\2>", escape(text)).replace("\n", "<br>")
    html = re.sub(r"\[url=([^\]]*)\]", r'<a href="\1">', html).replace("[/url]", "</a>")
    html = re.sub(r"\[area=([^\]]*)\]", r"<fieldset><legend>\1</legend>", html).replace(
        "[/area]", "</fieldset>"
    )
    html = re.sub(
        r"\[countdown\](.*?)\[/countdown\]", r'<span class="countdown">(expired on \1)</span>', html
    )
    html = re.sub(r"\[/?size[^\]]*\]", "", html)
    return re.sub(r"\[(/?)quote\]", r"<\1blockquote>", html)


def dealt_game(book, seed):
    setup = " ".join(SETUPS[book].split())
    toml = f'players = {NAMES}\nseed = "{seed}"\nhouse.ties = "random"\nsetup = {{ {setup} }}'
    if book in ("akallabeth", "winter-king", "werewolf-lite"):
        toml = toml.replace('house.ties = "random"', "")
    game = facts_from("", book, toml).game
    return deal(game, Roster(game, []))[0] if setup else game


class Table:
    def __init__(self, book, seed):
        self.dice, self.game, self.now = random.Random(seed), dealt_game(book, seed), START
        self.posts = [Post(1, GM, "Welcome.", "1", START)]

    def replay(self, game=None):
        facts = facts_from("")
        return Replay(replace(facts, game=game or self.game, thread=Thread(list(self.posts)), now=self.now))

    def post(self, author, html):
        self.now += timedelta(minutes=1)
        number = len(self.posts) + 1
        url = f"https://forum.example/posts/{number}"
        self.posts.append(Post(number, author, html, str(number), self.now, url=url))

    def vote(self, morning):
        favourites = self.dice.sample(morning.living, min(2, len(morning.living)))
        for voter in morning.living:
            if self.dice.random() < 0.85:
                self.post(voter, f"<b>Vote {self.dice.choice([*favourites, favourites[0]])}</b>")
        self.now = (morning.deadline or self.now) + timedelta(minutes=5)

    def give_orders(self):
        for phase in ("day", "night"):
            sheet = read_status(self.replay())
            orders = []
            for seat in sheet.seats:
                usable = [each for each in seat.usable if each.phase == phase and each.use != "drink"]
                if usable and self.dice.random() < 0.7:
                    one = self.dice.choice(usable)
                    on = self.dice.choice(one.targets) if one.targets else None
                    if one.use == "eyelander" and self.dice.random() < 0.7:
                        on = None
                    shout = "It is now Day 9. Dov is lynched." if one.use == "eyelander" else None
                    post = len(self.posts) if one.needs else None
                    orders.append(Order(seat.player, one.use, on, post=post, text=shout))
            self.record(phase, sheet.cycle, orders=tuple(orders))

    def record(self, phase, cycle, **keys):
        facts = self.game.facts(cycle) if phase == "day" else self.game.night_facts(cycle)
        self.game = replace(self.game, **{phase: getattr(self.game, phase) | {cycle: replace(facts, **keys)}})

    def updates(self, fmt, days=6):
        """Each update just before it is posted."""
        for _ in range(days):
            self.give_orders()
            update = write_update(self.replay(), self.now)
            if update.owed:
                self.record("night", update.day, no_order=tuple(each.use for each in update.owed))
                update = write_update(self.replay(), self.now)
            assert update.post, update
            yield update
            self.post(GM, as_html(render_update(update.post, fmt), fmt))
            if not update.post.morning or len(update.post.morning.living) < 3:
                return
            self.vote(update.post.morning)
