"""Fits the weights of the name scorer to labelled games, and cross-validates them by game. Needs numpy.

usage: python benchmarks/fit_names.py FOLDER [--write]
"""

import argparse
import json
import random
import re
from dataclasses import dataclass

import numpy as np
from labelled import percent, read_games

from wolftally.data.names import name_key
from wolftally.parsers.markup.styled_lines import as_line, spoken_lines
from wolftally.parsers.names.likeness import SMALL_WORDS, spell
from wolftally.parsers.names.matcher import Matcher
from wolftally.parsers.names.scorer import WEIGHTS_FILE

FOLDS = 10
STEPS = 40
SHRINKAGE = 0.2  # how hard each weight is pulled to what is expected of it
LIKENESS = 2  # the weight expected of a kind of likeness that the votes say little about
# A tally never gives a vote to a stranger or a stray word, so the labels have no case of "none of these".
# One of each kind is made for every real vote, and counts for this share of a vote.
STRANGER, STRAY_WORDS = 0.03, 0.04
# The labels say next to nothing of these, so their weights are set and not fitted.
ASSUMED = {
    "dead player": -3,
    "earlier occupant": -2,
    "words that point elsewhere": -6,
    "part of another name": -3,
    "everyday word": -9,
    "digits left off": 2.5,
}
# All other evidence is a likeness, and is not allowed to count against a player.
MAY_COUNT_AGAINST = {
    *("any likeness", "one letter", "two letters", "later occupant"),
    *("without an article", "words after it", "words before it", "more words than the name"),
}


@dataclass
class Vote:
    game: int
    typed: str
    stray: str  # words from the middle of some post of that day
    target: str
    post: int
    seats: dict
    joined: dict
    living: frozenset

    def matcher(self, weights=None, without=None):
        seats = {seat: names for seat, names in self.seats.items() if seat != without}
        return Matcher(seats, joined=self.joined, weights=weights)


def read_votes(folder):
    dice = random.Random(0)
    for number, game in enumerate(read_games(folder)):
        written = {*(post.author for post in game.posts), *(vote["typed"] for vote in game.votes)}
        used = {word for name in written for word in (spell(name).letters, *spell(name).words)} - SMALL_WORDS
        for index, day in enumerate(game.days):
            seats, living = game.seats(day)
            today = [post for post in game.posts if day["first_post"] <= post.number <= day["last_post"]]
            # A saved thread may start at any day, and then it is less clear who holds a seat.
            first_posts = {name_key(p.author): p.number for p in reversed(today if index % 2 else game.posts)}
            subs = (name for names in seats.values() for name in names[1:])
            joined = {name: first_posts.get(name_key(name), len(game.posts)) for name in subs}
            seat_of = {name: seat for seat, names in seats.items() for name in names}
            for vote in game.votes_on(day):
                target, stray = seat_of.get(vote["target"], vote["target"]), stray_words(today, used, dice)
                yield Vote(number, vote["typed"], stray, target, vote["post"], seats, joined, living)


def stray_words(posts, names, dice):
    """A few words from the middle of a sentence, with none that the game's players use as a name."""
    for post in dice.sample(posts, len(posts)):
        text = " ".join(as_line(line).text for line in spoken_lines(post.html))
        if words := [word for word in re.findall(r"(?<= )[a-z]+(?= )", text) if word not in names]:
            start = dice.randrange(len(words))
            return " ".join(words[start : start + dice.choice((1, 1, 2, 3))])
    return ""


def choices_of(vote):
    """What the scorer is to learn from a vote: the candidates, the right seat, and how much it counts."""
    matcher = vote.matcher()
    candidates, strays = (
        [each for each in matcher.candidates(text, vote.living, vote.post, in_vote) if each[0] in vote.living]
        for text, in_vote in ((vote.typed, True), (vote.stray, False))
    )
    yield strays, None, STRAY_WORDS
    found = matcher.match(vote.typed, vote.living, vote.post)
    if any(seat == vote.target for seat, _ in candidates):
        yield [each for each in candidates if each[0] != vote.target], None, STRANGER
        if not found.exact or found.seats == (vote.target,):
            yield candidates, vote.target, 1


def fit(choices):
    """Newton's method. At each step a seat is stood for by its best evidence, as it is in the scorer."""
    choices = [choice for choice in choices if choice[0]]
    kinds = sorted(
        {kind for candidates, _, _ in choices for _, evidence in candidates for kind in evidence}
        | ASSUMED.keys()
    )
    rows, option_of_row, options = [], [], {}
    for index, (candidates, _, _) in enumerate(choices):
        for seat, evidence in (*candidates, (None, {})):
            rows.append([evidence.get(kind, 0) for kind in kinds])
            option_of_row.append(options.setdefault((index, seat), len(options)))
    rows, option_of_row = np.array(rows, float), np.array(option_of_row)
    choice_of = np.array([index for index, _ in options])
    right = np.array([seat == choices[index][1] for index, seat in options])
    worth = np.array([worth for _, _, worth in choices])
    starts = np.flatnonzero(np.diff(choice_of, prepend=-1))
    weights = np.array([ASSUMED.get(kind, 0) for kind in kinds], float)
    fitted = np.array([kind not in ASSUMED for kind in kinds])
    expected = np.array([0 if kind in MAY_COUNT_AGAINST else LIKENESS for kind in kinds])
    lowest = np.array([-np.inf if kind in MAY_COUNT_AGAINST else ASSUMED.get(kind, 0) for kind in kinds])
    for step in range(STEPS):
        order = np.lexsort((-(rows @ weights if step else rows.sum(1)), option_of_row))
        best = rows[order[np.flatnonzero(np.diff(option_of_row[order], prepend=-1))]]
        odds = np.exp(best @ weights)
        chance = odds / np.add.reduceat(odds, starts)[choice_of]
        centred = best - np.add.reduceat(best * chance[:, None], starts)[choice_of]
        slope = worth @ centred[right] - SHRINKAGE * (weights - expected)
        curve = (centred.T * chance * worth[choice_of]) @ centred + SHRINKAGE * np.eye(len(kinds))
        free = fitted & ((weights > lowest) | (slope > 0))
        weights[free] += np.linalg.solve(curve[free][:, free], slope[free]) / 2  # whole steps can overshoot
        weights = np.maximum(weights, lowest)
    return {kind: round(float(weight), 2) for kind, weight in zip(kinds, weights, strict=True)}


def cross_validate(votes, choices):
    """Each vote as read with weights from other games: as it is, with its target gone, and stray words."""
    for fold in range(FOLDS):
        weights = fit(
            [c for vote, own in zip(votes, choices, strict=True) if vote.game % FOLDS != fold for c in own]
        )
        for vote in votes:
            if vote.game % FOLDS == fold:
                whole, lacking = vote.matcher(weights), vote.matcher(weights, without=vote.target)
                asked = (whole, vote.typed, True), (lacking, vote.typed, True), (whole, vote.stray, False)
                yield vote, *(m.match(text, vote.living, vote.post, in_vote=cast) for m, text, cast in asked)


def report(results):
    votes, found, strangers, strays = zip(*results, strict=True)
    counted = [match.seats == (vote.target,) for vote, match in zip(votes, found, strict=True)]
    guessed = [match.guess == vote.target for vote, match in zip(votes, found, strict=True)]
    wrong = [match.sure and not right for match, right in zip(found, counted, strict=True)]
    print(f"{len(votes):,} votes in {len({vote.game for vote in votes})} games, {FOLDS} folds by game")
    print(f"Best reading right: {percent(map(max, counted, guessed))}; counted right: {percent(counted)}")
    print(f"Unsure: {percent(not match.sure for match in found)}; sure and wrong: {percent(wrong)}")
    strangers = [match for vote, match in zip(votes, strangers, strict=True) if vote.target in vote.seats]
    for label, matches in ("Names of nobody on the roster", strangers), ("Stray words", strays):
        put, sure = percent(len(m.seats) == 1 for m in matches), percent(m.sure for m in matches)
        print(f"{label} put on a player: {put}; with confidence: {sure}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="a folder of labelled games")
    parser.add_argument("--write", action="store_true", help="replace the weights that wolftally uses")
    given = parser.parse_args()
    votes = list(read_votes(given.folder))
    if len({vote.game % FOLDS for vote in votes}) < 2:
        parser.error("cross-validation needs at least two games with a votes.json")
    choices = [list(choices_of(vote)) for vote in votes]
    report(cross_validate(votes, choices))
    if given.write:
        weights = fit([choice for own in choices for choice in own])
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
        print(f"Wrote {len(weights)} weights to {WEIGHTS_FILE}")


if __name__ == "__main__":
    main()
