"""Nine players' Mafia from the deal to its end, in which the GM only answers one question."""

import os
import random
from collections import Counter

import pytest

from support.mail import ACCOUNT, ENGINES, NINE
from support.plays import GM
from wolftally import api
from wolftally.data.storage.store import Store
from wolftally.scraper.session import Session

SET_UP = 'setup = { mafia = 2, cop = 1, doctor = 1 }\nhouse = { night_length = "48h", day_length = "7d" }'
SEEDS = range(int(os.environ.get("KILLED_GAMES", 2)))


class Killed(BaseException):
    """Stands for the death of the process: no handler of the program's catches it."""


class Killer:
    """Kills a run at a random moment: before or after a request, or a write to the store."""

    def __init__(self, monkeypatch, seed):
        self.random, self.steps_left, self.kills = random.Random(seed), -1, 0
        for owner, name in ((Session, "request"), (Store, "save"), (Store, "remember")):
            monkeypatch.setattr(owner, name, self._mortal(getattr(owner, name)))

    def _mortal(self, usual):
        def call(*arguments, **more):
            self._step()
            result = usual(*arguments, **more)
            self._step()
            return result

        return call

    def _step(self):
        self.steps_left -= 1
        if self.steps_left == 0:
            self.kills += 1
            raise Killed

    def interrupt(self, run):
        self.steps_left = self.random.randrange(1, 70)
        try:
            run()
        except Killed:
            pass
        finally:
            self.steps_left = -1


def play(game, killer=None):
    board, alive = game.board, list(NINE)

    def settle(*command):
        for _ in range(3 if killer else 0):
            killer.interrupt(lambda: game.run(*command or ["poll"]))
            game.wait(minutes=killer.random.choice([0, 5]))
        game.run(*command or ["poll"])
        for _ in range(3):
            game.wait(minutes=5)
            game.run("poll")

    def hammer(target):
        for voter in [name for name in alive if name != target][: len(alive) // 2 + 1]:
            game.vote(voter, target)
        alive.remove(target)
        settle()

    def dawn(victim):
        game.wait(hours=48)
        settle()
        alive.remove(victim)

    game.set_up(SET_UP)
    told = {message.to: message for message in api.deal(game.file).messages}
    roles = game.filed()["roles"]
    (goon, boss), (cop,), (doctor,) = ([n for n in NINE if r in roles[n]] for r in ("mafia", "cop", "doctor"))
    first, second, *_ = (name for name in NINE if roles[name] == ["town"])
    settle("send", "--yes")
    stranger = board.write("Teasel", f"Kill {cop}")
    hammer(first)
    board.write(goon, f"Kill {second}. {boss} carries it out.")
    board.write(cop, f"<blockquote>You are the Cop.</blockquote>Investigate {goon} please")
    board.write(doctor, f"Protect {cop}, unless {goon} seems better")
    settle()
    (question,) = board.mail_to(GM)
    board.write(GM, f"<blockquote>{question.html}</blockquote>1", f"Re: {question.subject}")
    dawn(second)
    hammer(goon)
    board.write(boss, f"NK {doctor}")
    board.write(cop, f"cop {boss}")
    board.write(doctor, "No action tonight")
    dawn(doctor)
    hammer(boss)

    assert not stranger.is_read and not board.mail_to("Teasel")
    assert [day.lynched for day in api.count_days(game.file, options=api.Options(delay=0))] == [
        (first,),
        (goon,),
        (boss,),
    ]
    assert len(board.replies) == 5 and not any("Game over" in reply for reply in board.replies)
    assert max(Counter(mail.subject for mail in board.mail if mail.sender == ACCOUNT).values()) == 1
    later = {name: game.texts_to(name)[1:] for name in NINE}
    assert later == {name: [] for name in NINE} | {
        goon: [f"Recorded. Night 1: kill on {second}, by {boss}."],
        boss: [f"Recorded. Night 2: kill on {doctor}."],
        cop: [
            *(f"Recorded. Night 1: investigate on {goon}.", f"{goon} is mafia."),
            *(f"Recorded. Night 2: investigate on {boss}.", f"{boss} is mafia."),
        ],
        doctor: [
            later[doctor][0],
            f"The GM has recorded this. Night 1: protect on {cop}.",
            "Recorded. Night 2: no order.",
        ],
    }
    assert later[doctor][0].startswith("I am not sure")
    for name in NINE:
        assert game.texts_to(name)[0].split()[:20] == told[name].text.split()[:20]
    assert len(game.texts_to(GM)) == 2 and "yours to post" in game.texts_to(GM)[1]


@pytest.mark.parametrize("mail_game", ENGINES, indirect=True)
def test_a_game_runs_by_itself(mail_game):
    play(mail_game)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mail_game", ENGINES, indirect=True)
def test_kills_at_random_moments_lose_and_repeat_nothing(mail_game, monkeypatch, seed):
    killer = Killer(monkeypatch, f"{seed} {mail_game.board.engine}")
    play(mail_game, killer)
    assert killer.kills >= 5
