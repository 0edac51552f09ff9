"""A day's deadline: the game file's, else the GM's last word on it, else the daily one."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.posts import Post
from ...data.statements import DeadlineNotice, GmPost
from ...data.times import read_daily
from ..timeline import time_of
from .evidence import END, Evidence
from .questions import Question, either, ignoring, setting

_DAY = timedelta(days=1)
_ROUNDING = timedelta(hours=2)  # "in five hours" may be out by this much, or by half of what it says
_WIDEST_ZONE = timedelta(hours=14)


class DailyDeadline:
    """The rule set's daily deadline, until the GM posts another. One in the game file beats both."""

    def __init__(self, game: Game, evidence: Evidence) -> None:
        self._game = game
        self._length = next((said.day_length for said in evidence.gm if said.day_length), 1)
        told = ((said.post, n.daily) for said in evidence.gm for n in said.deadlines if n.daily)
        self._told = [] if game.own_deadline else list(told)
        length = self._length_on(0)
        if self._told and not game.rules.daily_deadline and _days_run_longer(evidence, length):
            self._told = []  # it is only the hour at which a long day ends

    def after(self, opening: Post, day: int) -> datetime | None:
        told = [daily for post, daily in self._told if post.number <= opening.number]
        if told and not self._game.has_own_deadline(day):
            return read_daily(told[-1]).after(time_of(opening, self._game), self._length_on(day))
        rules = self._game.rules_on(day)
        daily = rules.daily_deadline
        return daily.after(time_of(opening, self._game), rules.day_length) if daily else None

    def _length_on(self, day: int) -> int:
        """A length that the game file gives beats the one that the GM has posted."""
        length = self._game.rules_on(day).day_length
        return length if length > 1 or length != self._game.rules.day_length else self._length


def _days_run_longer(evidence: Evidence, length: int) -> bool:
    """Whether players vote on far more dates than the game's days could hold."""
    voting = {vote.post for vote in evidence.votes}
    times = (post.time or post.local_time for post in evidence.posts if post.number in voting)
    days = {said.phase.number for said in evidence.gm if said.phase and said.phase.kind == "day"}
    return bool(days) and len({time.date() for time in times if time}) > 2 * (length + 1) * len(days)


class Deadline:
    """It is moved by each of the day's GM posts in turn."""

    def __init__(self, game: Game, day: int, opening: Post, daily: DailyDeadline, evidence: Evidence) -> None:
        self._evidence = evidence
        self._game, self._day, self._opening = game, day, opening
        facts = game.facts(day)
        self._fixed = bool(facts.deadline) or facts.closes is not None
        self.moment = facts.deadline if self._fixed else daily.after(opening, day)
        if facts.deadline and facts.closes is None and opening.time and facts.deadline <= opening.time:
            key = Key(game.file) / "day" / day / "deadline"
            key.fail(f"it comes before the day opens, at post {opening.number} ({_shown(opening.time)}).")
        self._question: Question | None = None
        self._before = self.moment  # the last move
        self._guessed = False
        self._shifts: set[timedelta] = set()
        self._unplaced: tuple[Post, datetime] | None = None

    def has_passed(self, post: Post) -> bool:
        return bool(self.moment and post is not self._opening and time_of(post, self._game) >= self.moment)

    def take(self, said: GmPost) -> None:
        post, early = said.post, said.post.number < self._opening.number
        for notice in () if self._fixed else said.deadlines:
            if notice.daily and (
                self._game.has_own_deadline(self._day)
                or not self.moment
                or post.number <= self._opening.number
            ):
                continue
            if notice.day != self._day and (early or notice.day is not None):
                continue
            if not post.time:
                self._unplaced = (post, notice.moment) if notice.moment else self._unplaced
            elif notice.moves or not self.has_passed(post):  # else it is the next day's, in an update
                self._take(post, post.time, notice)

    def questions(self, votes: Sequence[Post], closed_by_gm: bool) -> list[Question]:
        """`votes` are the day's posts that hold one."""
        if self._unplaced:
            post, moment = self._unplaced
            earliest = moment.replace(tzinfo=None) - _WIDEST_ZONE
            if any(vote.local_time and vote.local_time >= earliest for vote in votes):
                reason = "Some votes may be later than this deadline. Set forum_timezone to place them."
                answer = ignoring("all the votes count", self._day, post, "deadline")
                return [Question(self._day, post, "unsure-statement", reason, (answer,), decisive=True)]
        # Where only a guessed deadline closes the day, it may well still be open.
        decisive = self._guessed and not closed_by_gm
        return [replace(self._question, decisive=decisive)] if self._question else []

    def _take(self, post: Post, posted: datetime, notice: DeadlineNotice) -> None:
        old, new = self.moment, read_daily(notice.daily).after(posted) if notice.daily else notice.moment
        sure = followed = True
        self._guessed = False
        if notice.taken_back:
            new, sure = self._before, False
        elif notice.shift and old:
            # Said twice, it may be a reminder of the first time.
            new, sure = old + notice.shift, notice.shift not in self._shifts
            followed = sure
            self._shifts.add(notice.shift)
        elif notice.rough and new:
            if not old or abs(new - old) <= max(_ROUNDING, (new - posted) / 2):
                return
            sure = followed = False
        elif new:
            if old and (notice.daily or not notice.dated):
                new += max(0, round((old - new) / _DAY)) * _DAY
                new += _DAY * (notice.moves and new == old and not notice.daily)
            if new == old and not self._question:
                return
            sure = (notice.zoned or not old) and (notice.dated or bool(old))
            followed = sure or notice.moves or not old
        elif old:
            new, sure, self._guessed = self._after_the_voting(post, old), False, True
        else:
            return
        if new and self._opening.time and new <= self._opening.time:
            return
        self.moment, self._before = new if followed else old, old
        self._question = None if sure else self._ask(post, notice, old, new, followed)

    def _after_the_voting(self, post: Post, old: datetime) -> datetime:
        """For a move to an unknown time: whole days later, so that every vote up to the next phase counts."""
        stop = next(
            (said.post.number for said in self._evidence.gm_posts(post.number + 1) if said.phase), END
        )
        votes = self._evidence.votes_in(post.number, stop)
        last = self._evidence.posts_in(votes[-1].post)[0].time if votes else None
        return old + _DAY * max(1, (last - old).days + 1 if last else 1)

    def _ask(
        self, post: Post, notice: DeadlineNotice, old: datetime | None, new: datetime | None, followed: bool
    ) -> Question:
        stays = f"the deadline stays at {_shown(old)}" if old else "there is no deadline"
        moved = ignoring("there is no deadline", self._day, post, "deadline")
        if new:
            moved = setting(f"the deadline is {_shown(new)}", self._day, "deadline", new)
        answers = either(followed, moved, ignoring(stays, self._day, post, "deadline"))
        return Question(
            self._day, post, "unsure-statement", f'"{notice.text}" may move the deadline.', answers
        )


def _shown(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
