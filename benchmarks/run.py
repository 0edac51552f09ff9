"""Times every command as a whole process, and scraping on every engine. Linux and macOS.

usage: python benchmarks/run.py [POSTS...]
"""

import json
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from threads import PLAYERS, generate, write_game

# The stand-in forums of the tests serve here too.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.board import Board
from support.forums import SKINS, Said

WOLFTALLY = Path(sys.executable).with_name("wolftally")
SCRAPED = 5_000
# A child's peak memory starts at its parent's, so a small process stands between.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
peak = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, used.ru_utime + used.ru_stime, peak)
"""


class QuickBoard(Board):
    def page(self, number):
        return SKINS[self.engine].page(self.posts, number, self.per_page, self.origin, moderated=False)


def measure(*arguments: object, runs: int = 3) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of the quickest run."""
    results = []
    for _ in range(runs):
        command = [sys.executable, "-S", "-c", METER, WOLFTALLY, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        status, seconds, cpu, peak = map(float, done.stdout.split())
        if status not in (0, 3):
            sys.exit(f"wolftally {arguments[0]} failed: {done.stderr}")
        results.append((seconds, cpu, peak))
    return min(results)


def on_board(posts: list[dict]) -> list[Said]:
    return [Said(p["number"] * 3, p["author"], p["html"], datetime.fromisoformat(p["time"])) for p in posts]


def time_commands(count: int, folder: Path) -> dict[str, tuple[float, float, float]]:
    posts, thread, db = generate(count), folder / "posts.jsonl", folder / "archive.db"
    thread.write_text("".join(json.dumps(post) + "\n" for post in posts), "utf-8")
    game = write_game(folder / "game.toml", thread.name)
    times = {
        "--help": measure("--help"),
        "rules": measure("rules"),
        "posts": measure("posts", thread),
        "count": measure("count", game),
        "count, no game file": measure("count", thread),
        "init": measure("init", thread, "-o", folder / "drafted.toml", runs=1),
        "explain": measure("explain", game, "--player", PLAYERS[-1]),
        "check": measure("check", game),
        "night": measure("night", game, "--night", 8),
        "status": measure("status", game),
        "activity": measure("activity", game),
        "update": measure("update", game),
        "report": measure("report", game, "-o", folder / "report.html"),
        "archive": measure("archive", game, "--db", db, runs=1),
        "count, from the archive": measure("count", db),
        "report, as a site": measure("report", db, "-o", folder / "site"),
        "search": measure("search", "wolf", "wagon", "--db", db),
        "stats": measure("stats", "--db", db, "--player", PLAYERS[-1]),
    }
    with QuickBoard(posts=on_board(posts)) as board:
        live = write_game(folder / "live.toml", board.url)
        times["count --today, from the forum"] = measure("count", live, "--today", "--delay", 0, runs=1)
        (folder / "apart").mkdir()  # from the live game, which would copy its store
        other = write_game(folder / "apart" / "game.toml", board.url)
        times["count, the whole thread from the forum"] = measure("count", other, "--delay", 0, runs=1)
        times["poll, the first"] = measure("poll", live, "--delay", 0, runs=1)
        times["poll, quiet"] = measure("poll", live, "--delay", 0)
        board.add(PLAYERS[-1], "One more thought.", board.posts[-1].time)
        times["poll, one new post"] = measure("poll", live, "--delay", 0, runs=1)
        times["count, from the forum after a poll"] = measure("count", live, "--delay", 0, runs=1)
        times["count --offline"] = measure("count", live, "--offline")
    return times


def time_engines() -> dict[str, float]:
    posts, times = on_board(generate(SCRAPED)), {}
    for engine in (*SKINS, "discourse"):
        with QuickBoard(engine, posts) as board:
            times[engine] = measure("posts", board.url, "--timezone", "UTC", "--delay", 0)[1]
    return times


def main() -> None:
    sizes, columns = [int(size) for size in sys.argv[1:]] or [200, 10_000, 100_000], []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            columns.append(time_commands(size, Path(folder)))
    print("| Command |", *(f"{size:,} posts |" for size in sizes), "\n|---|" + "---|" * len(sizes))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name][0]:.2f} s, {column[name][2]:.0f} MB |" for column in columns))
    engines = time_engines()
    print(f"\n| Engine | CPU for {SCRAPED:,} posts | Against XenForo 2 |\n|---|---|---|")
    for engine, cpu in engines.items():
        print(f"| {engine} | {cpu:.2f} s | {cpu / engines['xenforo2']:.2f} |")


if __name__ == "__main__":
    main()
