"""Reads a folder of labelled games. docs/votes.md describes their files."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from wolftally.data.names import name_key
from wolftally.data.posts import Post


@dataclass
class LabelledGame:
    name: str
    gms: list[str]
    players: list[dict]
    days: list[dict]
    votes: list[dict]
    posts: list[Post]

    def seats(self, day):
        """Each seat's occupants, and the seats that are alive. Nobody is given two seats on one day."""
        seats, living, taken = {}, set(), set(map(name_key, self.gms))
        for player in sorted(self.players, key=lambda player: player["name"] not in day["alive"]):
            names = {name_key(name): name for name in (player["name"], *player["replaced_by"])}
            if occupants := [name for key, name in names.items() if key not in taken]:
                seats[occupants[0]] = occupants
                if player["name"] in day["alive"]:
                    living.add(occupants[0])
            taken.update(names)
        return seats, frozenset(living)

    def votes_on(self, day):
        return [vote for vote in self.votes if vote["day"] == day["day"]]


def read_games(folder):
    files = sorted(Path(folder).rglob("truth.json"))
    if not files:
        raise SystemExit(f"{folder} holds no labelled game: no folder in it has a truth.json.")
    for file in files:
        truth, labels = json.loads(file.read_bytes()), file.with_name("votes.json")
        with gzip.open(file.with_name("posts.jsonl.gz")) as lines:
            rows = map(json.loads, lines)
            posts = [Post(row["number"], row["author"], row["html"], str(row["number"])) for row in rows]
        votes = json.loads(labels.read_bytes()) if labels.exists() else []
        yield LabelledGame(
            file.parent.name, truth["moderators"], truth["players"], truth["days"], votes, posts
        )


def percent(truths):
    truths = list(truths)
    return f"{100 * sum(map(bool, truths)) / max(1, len(truths)):.2f}%"
