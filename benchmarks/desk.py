"""Times each click on the desk, from the request to the last byte of the page that it leads to.

usage: python benchmarks/desk.py [POSTS]

The thread is on a stand-in forum. Each click is timed with the desk idle, and again while it polls.
"""

import html
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests
from run import Board, on_board
from threads import DAYS, PLAYERS, generate, write_game

RUNS = 5


class Desk:
    def __init__(self, address: str) -> None:
        self.base, _, self.query = address.partition("?")
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Origin"] = "/".join(self.base.split("/")[:3])

    def get(self, path: str) -> requests.Response:
        response = self.session.get(f"{self.base}{path}{'&' if '?' in path else '?'}{self.query}")
        assert response.ok and "Something is in the way" not in response.text, response.text
        return response

    def post(self, path: str, then: str | None, **fields: object) -> dict:
        """Send a form, agree if the desk asks first, and load the page `then`, as the desk's script does."""
        address = f"{self.base}{path}?{self.query}"
        answer = self.session.post(address, fields).json()
        if "consent" in answer:
            agreement = re.search(r'value="(consent=change[^"]*)"', answer["consent"])[1]
            answer = self.session.post(f"{address}&{html.unescape(agreement)}", fields).json()
        assert "problem" not in answer, answer
        if then:
            self.get(then)
        return answer

    def undo(self, answer: dict, then: str) -> None:
        self.post("changes/" + answer["undo"].partition("/changes/")[2].partition("?")[0], then)

    def wait(self) -> None:
        time.sleep(0.1)
        while 'data-busy="yes"' in self.get("changes").text:
            time.sleep(0.2)


def clicks(desk: Desk, vote: dict) -> Iterator[tuple[str, Callable[[], dict | None]]]:
    number, (one, other) = vote["number"], PLAYERS[-2:]
    for name, path in (
        ("Show the day", "day"),
        ("Show an earlier day", "day/3"),
        ("Show a post", f"post?number={number}"),
        ("Show the night", "night"),
        ("Show the roles", "roles"),
        ("Show the players", "players"),
        ("Show the settings", "settings"),
    ):
        yield name, lambda path=path: desk.get(path) and None
    post_id = on_board([vote])[0].id
    yield "Overrule a vote", lambda: desk.post("post/ruling", "day", post_id=post_id, vote=one)
    later = {"when": f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%dT%H:%M}", "zone": "UTC"}
    yield "Move the deadline", lambda: desk.post(f"day/{DAYS}/deadline", "day", **later)
    yield "Record an absence", lambda: desk.post("players/mark", "players", player=one, what="absent")
    yield (
        "Bring in a substitute",
        lambda: desk.post("players/substitute", "players", out=one, **{"in": "Newt"}),
    )
    hunt = {"by": one, "use": "hunt", "on": PLAYERS[-4]}
    yield "Give an order", lambda: desk.post(f"night/{DAYS}/order", "night", **hunt)
    pasted = {"sender": one, "message": f"eat {PLAYERS[-4]}"}
    yield "Read a pasted order", lambda: desk.post(f"night/{DAYS}/message", None, **pasted)
    draft = f"Vote count\n{one} (1): {other}"
    yield "Check a pasted tally", lambda: desk.post(f"day/{DAYS}/check", None, draft=draft)


def timed(job: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def measure(desk: Desk, board: Board, vote: dict) -> dict[str, list[list[float]]]:
    """Return each click's times in two lists: with the desk idle, and while it polls."""
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    for polling in (False, True):
        for name, click in (each for _ in range(RUNS) for each in clicks(desk, vote)):
            if polling:
                board.add(PLAYERS[-1], "One more thought.", board.posts[-1].time)
                desk.post("thread/check", None)
            seconds, answer = timed(click)
            times[name][polling].append(seconds)
            if name == "Give an order":
                seconds, _ = timed(lambda: desk.get("update"))
                times["The update, which loads after the night's page"][polling].append(seconds)
            if answer and "undo" in answer:
                seconds, _ = timed(lambda answer=answer: desk.undo(answer, "day"))
                times["Undo"][polling].append(seconds)
            if polling:
                desk.wait()
    return times


def main() -> None:
    posts = generate(int(sys.argv[1]) if sys.argv[1:] else 10_000)
    with tempfile.TemporaryDirectory() as folder, Board(posts=on_board(posts)) as board:
        game = write_game(Path(folder) / "game.toml", board.url)
        roles = zip(PLAYERS[::-1], ("werewolf", "werewolf", "doctor"), strict=False)
        with game.open("a") as file:
            file.writelines(f'\nroles.{player} = ["{role}"]' for player, role in roles)
        command = [sys.executable, "-m", "wolftally", "desk", game, "--port=0", "--no-browser", "--delay=0"]
        home = os.environ | {"WOLFTALLY_HOME": folder}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=home) as process:
            try:
                desk = Desk(process.stdout.readline().split()[-1])
                desk.wait()
                times = measure(desk, board, posts[-1])
            finally:
                process.terminate()
    print("| Click | Median | Slowest | Median during a poll |\n|---|---|---|---|")
    for name, (idle, polling) in times.items():
        figures = statistics.median(idle), max(idle), statistics.median(polling)
        print(f"| {name} |", *(f"{seconds:.3f} s |" for seconds in figures))


if __name__ == "__main__":
    main()
