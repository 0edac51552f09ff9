"""Small games for tests, written as a script and played in memory."""

import json
import re
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from wolftally.app.loading.game_files import game_from
from wolftally.counters.replay import Replay
from wolftally.data.facts import Facts
from wolftally.data.posts import Post, Thread

GM = "Moth"
PLAYERS = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus"]
START = datetime(2025, 5, 1, 8, tzinfo=UTC)
LATER = datetime(2026, 1, 1, tzinfo=UTC)


def posts_from(script):
    """Steps are split by newlines or semicolons, and posts are numbered from 1, a minute apart.

    `day 2` and `night 2` are the GM's announcements; day N opens at 08:00 UTC on May N + 1.
    `Ada Bram -> Cleo` is a bold vote from each, and `Ada: <b>any html</b>` any other post.
    `Ada*` has an edit note, and a step that starts with `@19:59` is posted then on the same date.
    """
    posts, clock = [], START
    for step in filter(None, map(str.strip, re.split(r"\n|; ", script))):
        clock += timedelta(minutes=1)
        if step.startswith("@"):
            stamp, _, step = step[1:].partition(" ")
            hours, minutes = map(int, stamp.split(":"))
            clock = clock.replace(hour=0, minute=0) + timedelta(hours=hours, minutes=minutes)
        if phase := re.fullmatch(r"(day|night) (\d+)", step):
            if phase[1] == "day":
                clock = START + timedelta(days=int(phase[2]))
            authors, html = [GM], f"<b>{step.title()}</b>"
        elif vote := re.fullmatch(r"([\w* ]+) -> (.+)", step):
            authors, html = vote[1].split(), f"<b>Vote {vote[2]}</b>"
        else:
            author, _, html = step.partition(": ")
            authors = [author]
        for author in authors:
            number = len(posts) + 1
            posts.append(Post(number, author.rstrip("*"), html, str(number), clock, author.endswith("*")))
    return posts


def facts_from(thread, rules="plurality", toml="", now=LATER):
    """`thread` is a script or a list of posts; `toml` is the rest of the game file."""
    table = {"thread": "posts.jsonl", "rules": rules, "gm": [GM], "players": PLAYERS} | tomllib.loads(toml)
    posts = posts_from(thread) if isinstance(thread, str) else thread
    return Facts(game_from(table, Path("game.toml")), Thread(posts), now)


def replay(thread, rules="plurality", toml="", now=LATER):
    return Replay(facts_from(thread, rules, toml, now))


def tally(thread, rules="plurality", toml="", day=None, gm=True, now=LATER):
    return replay(thread, rules, toml, now).tally(day, gm=gm)


def flagged(result):
    return [(flag.kind, flag.post) for flag in result.flags]


def write_game(folder, script, rules="plurality", toml=""):
    """The same game on disk, for tests of the command. Returns the game file."""
    rows = (
        {
            "number": p.number,
            "author": p.author,
            "html": p.html,
            "time": p.time.isoformat(),
            "edited": p.edited,
        }
        for p in posts_from(script)
    )
    (folder / "posts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    keys = {"thread": "posts.jsonl", "rules": rules, "gm": [GM], "players": PLAYERS}
    head = "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if key not in tomllib.loads(toml)
    )
    (folder / "game.toml").write_text(head + toml, "utf-8")
    return folder / "game.toml"
