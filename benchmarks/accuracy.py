"""Measures how many days and single votes of labelled games wolftally gets right.

usage: python benchmarks/accuracy.py FOLDER
"""

import argparse
from pathlib import Path

from labelled import percent, read_games
from msgspec.structs import replace

from wolftally.app.loading.game_files import game_from
from wolftally.counters.replay import Replay
from wolftally.data.facts import Facts
from wolftally.data.names import name_key
from wolftally.data.posts import Thread

# A day is ordinary if the posted votes alone decided it, so it has none of these in its `flags`.
DECIDED_OTHERWISE = {
    *("closing_tally_short", "day_kill", "double_voter", "missing_posts", "moderator_ruling"),
    *("moderator_states_other_numbers", "player_in_two_slots", "unlisted_voter", "vote_reset"),
}


def count(game, day, rules, posts):
    """The day's tally from its roster and bounds alone, and the seat of each name that it may use."""
    seats, living = game.seats(day)
    bounds = {"opens": day["first_post"], "closes": day["last_post"], "dead": sorted(seats.keys() - living)}
    subs = [{"out": names[i], "in": name} for names in seats.values() for i, name in enumerate(names[1:])]
    table = {"thread": "posts.jsonl", "rules": rules, "gm": game.gms, "players": list(seats), "subs": subs}
    settings = game_from(table | {"day": {str(day["day"]): bounds}}, Path("game.toml"))
    tally = Replay(Facts(settings, Thread(posts), None)).tally(day["day"], gm=True)
    return tally, {name: seat for seat, names in seats.items() for name in names}


def measure_day(game, day):
    posts = [post for post in game.posts if day["first_post"] <= post.number <= day["last_post"]]
    tally, seat_of = count(game, day, "majority", posts)
    right = {seat_of[name] for name in tally.lynched} == {day["eliminated"]} - {None}
    return {
        "ordinary": day["ended_by"] != "deadline" and DECIDED_OTHERWISE.isdisjoint(day["flags"]),
        "right": right,
        "asks": tally.status == "needs-ruling",
        "hammer": None if day["hammer_post"] is None else right and tally.hammer_post == day["hammer_post"],
    }


def measure_votes(game, day):
    """The labels come from the moderators' tallies, so the count is not shown their posts' text."""
    gms = set(map(name_key, game.gms))
    so_far = (post for post in game.posts if post.number <= day["last_post"])
    posts = [replace(post, html="") if name_key(post.author) in gms else post for post in so_far]
    tally, seat_of = count(game, day, "plurality", posts)
    last = {attempt.post: attempt for attempt in tally.attempts}
    for vote in game.votes_on(day):
        attempt = last.get(vote["post"])
        right = bool(attempt) and seat_of.get(attempt.target, attempt.target) == vote["target"]
        yield {"right": right, "sure": not attempt or attempt.sure}  # a vote that goes unseen raises no doubt


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="a folder of labelled games")
    days, votes = [], []
    for game in read_games(parser.parse_args().folder):
        for day in game.days:
            days.append(measure_day(game, day))
            votes += measure_votes(game, day) if game.votes_on(day) else ()
    ordinary = [day for day in days if day["ordinary"]]
    figures = {
        "Right outcome, all days": [day["right"] for day in days],
        "Right outcome, ordinary days": [day["right"] for day in ordinary],
        "Wrong without asking for a ruling, ordinary days": [not (d["right"] or d["asks"]) for d in ordinary],
        "Asks for a ruling, ordinary days": [day["asks"] for day in ordinary],
        "The exact post of the hammer": [day["hammer"] for day in days if day["hammer"] is not None],
        "Single votes right": [vote["right"] for vote in votes],
        "Single votes unsure": [not vote["sure"] for vote in votes],
        "Single votes sure and wrong": [vote["sure"] and not vote["right"] for vote in votes],
    }
    print("| Figure | wolftally | Out of |\n|---|---|---|")
    for label, truths in figures.items():
        print(f"| {label} | {percent(truths)} | {len(truths):,} |")


if __name__ == "__main__":
    main()
