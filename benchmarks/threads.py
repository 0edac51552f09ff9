"""Generated games, shaped like real ones: most posts are talk, a third quote, one in fourteen votes."""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

GM = "Lamplighter"
PLAYERS = [
    f"{first}{second}"
    for first in ("Amber", "Crooked", "Hollow", "Mossy", "Winter")
    for second in ("Badger", "Lantern", "Thistle", "Ferry77")
]
DAYS = 8
START = datetime(2025, 11, 13, 0, 5, tzinfo=UTC)
_WORDS = "the a wolf I you think that is not why because night read town claim today wagon never so it was"


def generate(count: int, seed: int = 1) -> list[dict]:
    """A game of eight days, with a tally from the GM every fifty posts."""
    rng, posts, per_day = random.Random(seed), [], count // DAYS
    alive, votes = list(PLAYERS), {}
    words = [*_WORDS.split() * 12, "vote", "voting"]

    def talk() -> str:
        lines = (" ".join(rng.choices(words, k=rng.randint(8, 45))) for _ in range(rng.randint(1, 5)))
        return "<br><br>".join(f"{line.capitalize()}." for line in lines)

    for index in range(per_day * DAYS):
        day, place = divmod(index, per_day)
        author, html = rng.choice(alive[1:]), talk()
        if place == 0:
            alive, votes = alive[bool(day) :], {}
            author, html = GM, f"<b>Day {day + 1}</b><br><b>Alive:</b><br>" + "<br>".join(alive)
        elif place % 50 == 0:
            author, html = GM, _tally(votes)
        elif place >= per_day - len(alive) or rng.random() < 1 / 14:
            # The day ends with a pile on the first player, so that its result is never in doubt.
            closing = place >= per_day - len(alive)
            author = alive[per_day - place - 1] if closing else author
            votes[author] = target = alive[0] if closing else rng.choice(alive)
            typed = rng.choice([target, target.lower(), target.rstrip("7"), target[:-2]])
            html += f"<br><b>Vote: {typed}</b>"
        elif rng.random() < 1 / 3:
            quoted = f"{talk()}<br><b>Vote {rng.choice(alive)}</b>" if rng.random() < 0.15 else talk()
            html = (
                f'<blockquote><cite><a href="/p/{index}">Someone</a> wrote:</cite>{quoted}</blockquote>{html}'
            )
        time = START + timedelta(days=day, seconds=place * 80_000 // per_day)
        posts.append({"number": index + 1, "author": author, "time": time.isoformat(), "html": html})
    return posts


def _tally(votes: dict[str, str]) -> str:
    wagons: dict[str, list[str]] = {}
    for voter, target in votes.items():
        wagons.setdefault(target, []).append(voter)
    rows = (f"<b>{target} ({len(voters)}):</b> {', '.join(voters)}" for target, voters in wagons.items())
    return "<br>".join(["<b>Vote count</b>", *rows])


def write_game(path: Path, thread: str) -> Path:
    keys = {"thread": thread, "rules": "winter-king", "gm": [GM], "players": PLAYERS}
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    lines += ['seed = "benchmark"', 'house = { deadline = "24:00 GMT", autolynch_at = 0, penalty_at = 0 }']
    path.write_text("\n".join(lines), "utf-8")
    return path
