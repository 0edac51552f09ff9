"""Works out a day's deadline: the game file's, else the GM's last word on it, else the daily one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from msgspec.structs import replace

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.posts import Post
from ...data.statements import DeadlineNotice, GmPost
from ...data.times import read_daily, shown_time
from ..timeline import PostedDaily, time_of
from .evidence import FEWEST_VOTERS, Evidence
from .questions import Question, about_claim, ignoring, keeping, moving_the_deadline

_DAY = timedelta(days=1)
ROUNDING = timedelta(hours=2)  # "in five hours" may be out by this much, or by half of what it says
_SHORTEST_DAY = _DAY / 4
_WIDEST_ZONE = timedelta(hours=14)


class DailyDeadline:
    """The deadline of every day: the rule set's or the game file's, until the GM posts another."""

    def __init__(self, game: Game, evidence: Evidence) -> None:
        self._game, self._first_vote = game, evidence.next_vote(-1)
        self._length = next((said.day_length for said in evidence.gm if said.day_length), 1)
        self._filed_since = 0  # the post from which the game file's latest daily deadline holds
        notices = [(said.post, notice) for said in evidence.gm for notice in said.deadlines]
        self._in_mid_game = [
            pair for pair in notices if pair[1].may_recur and pair[0].number > self._first_vote
        ]
        self._told = [
            (post, notice) for post, notice in notices if notice.daily and notice.confidence != "hint"
        ]
        if self._told and not game.rules.daily_deadline and _days_run_longer(evidence, self._length_on(0)):
            self._told = []  # the posted time is only the hour at which a long day ends

    def after(self, opening: Post, day: int) -> datetime | None:
        """Return the deadline of the day that opens at that post. The days must be asked for in order."""
        game, rules = self._game, self._game.rules_on(day)
        if day in game.later_rules and game.later_rules[day].own_deadline:
            self._filed_since = opening.number
        if rules.day_span:
            return time_of(opening, game) + rules.day_span
        if posted := self.posted_up_to(opening.number, day):
            return read_daily(posted.time).after(time_of(opening, game), self._length_on(day))
        daily = rules.daily_deadline
        return daily.after(time_of(opening, game), rules.calendar_days) if daily else None

    def posted_up_to(self, last_post: int, day: int) -> PostedDaily | None:
        """Return the daily deadline from the GM's posts that is in force on that day, as of that post."""
        heeded = [
            PostedDaily(str(notice.daily), post.number)
            for post, notice in self._told
            if post.number <= last_post and self.heeds(post, notice, day)
        ]
        return heeded[-1] if heeded else None

    def suggested(self, opening: Post, day: int) -> dict[datetime, tuple[Post, DeadlineNotice]]:
        """Return the deadline that the GM's latest words about the days to come would give this day."""
        told = [pair for pair in self._in_mid_game if self._filed_since < pair[0].number < opening.number]
        if not (told and opening.time):
            return {}
        post, notice = told[-1]
        moment = read_daily(str(notice.may_recur)).after(opening.time, self._length_on(day))
        return {moment: (post, replace(notice, speaks_of_the_end=False))}

    def heeds(self, post: Post, notice: DeadlineNotice, day: int) -> bool:
        """The game file's daily deadline gives way only to a set form that is posted while it is in force."""
        is_later = post.number > max(self._first_vote, self._filed_since)
        return not self._game.has_own_deadline(day) or (notice.confidence == "sure" and is_later)

    def _length_on(self, day: int) -> int:
        """Return the day's length in calendar days. The game file's beats the one that the GM posted."""
        length = self._game.rules_on(day).calendar_days
        return length if length > 1 or length != self._game.rules.calendar_days else self._length


def _days_run_longer(evidence: Evidence, length: int) -> bool:
    """Whether players vote on far more dates than the game's days could hold."""
    voting = {vote.post for vote in evidence.votes}
    times = (post.time or post.local_time for post in evidence.posts if post.number in voting)
    days = {said.phase.number for said in evidence.gm if said.phase and said.phase.kind == "day"}
    return bool(days) and len({time.date() for time in times if time}) > 2 * (length + 1) * len(days)


class Deadline:
    """One day's deadline, as each of the GM's posts leaves it."""

    def __init__(self, game: Game, day: int, opening: Post, daily: DailyDeadline, evidence: Evidence) -> None:
        self._game, self._day, self._opening, self._evidence = game, day, opening, evidence
        self._daily, facts = daily, game.facts(day)
        self._fixed = bool(facts.deadline) or facts.closes is not None
        self.moment = facts.deadline if self._fixed else daily.after(opening, day)
        if facts.deadline and facts.closes is None and opening.time and facts.deadline <= opening.time:
            key = Key(game.file) / "day" / day / "deadline"
            key.fail(f"it comes before the day opens, at post {opening.number} ({shown_time(opening.time)}).")
        self._is_stated = False  # whether the GM has set today's deadline, in place of the daily one
        self._is_confirmed = False  # whether the GM has posted the very deadline that was in force
        self._suggested: dict[datetime, tuple[Post, DeadlineNotice]] = {}  # deadlines that were not followed
        if self.moment and not self._fixed:
            self._suggested = daily.suggested(opening, day)
            self._suggested.pop(self.moment, None)
        self._shifts: set[timedelta] = set()  # the extensions that have been followed today
        self._unplaced: tuple[Post, datetime] | None = None  # a deadline among posts of no known zone

    @property
    def is_own(self) -> bool:
        """Whether the day has a deadline of its own, which a change to the daily one would not move."""
        return self._fixed or self._is_stated or self._is_confirmed

    def has_passed(self, post: Post) -> bool:
        return bool(self.moment and post is not self._opening and time_of(post, self._game) >= self.moment)

    def take(self, said: GmPost) -> None:
        """Move the deadline if the GM's post does so, and remember what it only suggests."""
        post = said.post
        notices = [] if self._fixed else [each for each in said.deadlines if self._is_for_today(post, each)]
        if not post.time:
            stated = [each.moment for each in notices if each.moment and each.confidence != "hint"]
            self._unplaced = (post, stated[-1]) if stated else self._unplaced
            return
        self._is_confirmed |= any(each.moment and each.moment == self.moment for each in notices)
        named = [(new, each) for each in notices if (new := self._named(post.time, each))]
        by_a_length = {new for new, each in named if each.shift}
        for new, notice in reversed(named):
            # A length of time and a date that come to the same deadline bear each other out.
            is_told_twice = notice.confidence == "likely" and notice.moment and new in by_a_length
            if is_told_twice or self._is_followed(said, notice, new):
                self.moment, self._is_stated, self._suggested = new, True, {}
                self._shifts |= {each.shift for _, each in named if each.shift}
                return
        for new, notice in named:
            # Every day has votes that an earlier deadline would cut off, so a stray length is no sign of one.
            is_stray = notice.shift and notice.shift < timedelta() and not notice.speaks_of_the_end
            if not is_stray or said.loose_words().probably_tells_of("deadline", "close"):
                self._suggested[new] = post, notice

    def suggested_in(self, post: Post) -> list[datetime]:
        """Return the deadlines that a post which has been taken suggests for the day's end."""
        return [
            new for new, (told, each) in self._suggested.items() if told is post and each.speaks_of_the_end
        ]

    def questions(self, votes: Sequence[Post], closed_by_gm: bool) -> list[Question]:
        """Return the questions about the deadline. `votes` run until the GM's next announcement."""
        if self._unplaced:
            post, moment = self._unplaced
            earliest = moment.replace(tzinfo=None) - _WIDEST_ZONE
            if any(vote.local_time and vote.local_time >= earliest for vote in votes):
                reason = "Some votes may be later than this deadline, as the forum's time zone isn't known."
                answer = ignoring("all the votes count", self._day, post, "deadline")
                return [Question(self._day, post, "unsure-statement", reason, (answer,), decisive=True)]
        times = [vote.time for vote in votes if vote.time]
        asked = self._about_a_short_day()
        by_post: dict[Post, dict[datetime, DeadlineNotice]] = {}
        for new, (post, notice) in self._suggested.items():
            if self._could_matter(notice, new, times, closed_by_gm):
                by_post.setdefault(post, {})[new] = notice
        return asked + [self._ask(post, suggested) for post, suggested in by_post.items()]

    def _is_for_today(self, post: Post, notice: DeadlineNotice) -> bool:
        if notice.daily:
            return post.number > self._opening.number and self._daily.heeds(post, notice, self._day)
        if post.number < self._opening.number:
            return notice.day == self._day
        return notice.day in (None, self._day) or notice.confidence == "hint"

    def _named(self, posted: datetime, notice: DeadlineNotice) -> datetime | None:
        """Return the deadline that the claim would give, or None if it gives the present one or none."""
        old, new = self.moment, read_daily(notice.daily).after(posted) if notice.daily else notice.moment
        if notice.shift:
            new = (old or posted) + notice.shift if old or notice.shift > timedelta() else None
        elif new and old and notice.rough:
            new = None if abs(new - old) <= max(ROUNDING, (new - posted) / 2) else new
        elif new and old and (notice.daily or not notice.dated):
            new += max(0, round((old - new) / _DAY)) * _DAY  # the nearest such time of day
            new += _DAY * (new == old and "extend" in notice.text.lower())
        is_possible = new and not (self._opening.time and new <= self._opening.time)
        # A deadline from a day's length has seconds that a posted one lacks. They are worth no question.
        slack = timedelta() if notice.confidence == "sure" else timedelta(seconds=59)
        is_the_same = new and old and abs(new - old) <= slack
        return new if is_possible and not is_the_same else None

    def _is_followed(self, said: GmPost, notice: DeadlineNotice, new: datetime) -> bool:
        post, old = said.post, self.moment
        if notice.confidence == "hint" or notice.shift in self._shifts:  # said twice, it may be a reminder
            return False
        if old and not notice.zoned:
            return False
        # That time of day has passed today, so the GM may mean it to start tomorrow.
        if notice.daily and old and new - old > _DAY / 2:
            return False
        if (notice.daily or notice.shift) and not old:  # a day with no deadline may be a long one
            return False
        if notice.confidence == "sure" and not self.has_passed(post):
            return True
        if post.number <= self._opening.number or not old:
            return not self._game.has_own_deadline(self._day) or not old
        # The players have taken the GM at their word if most of them vote between the two deadlines.
        later = takewhile(lambda each: each.time and each.time < new, self._evidence.posts_in(post.number))
        between = [each.number for each in later if each.time and each.time >= old]
        voters = self._evidence.voters(between[0], between[-1] + 1) if between else set()
        is_plainly_meant = len(voters) >= FEWEST_VOTERS and said.loose_words().surely_tells_of("deadline")
        return is_plainly_meant or self._are_most(voters)

    def _are_most(self, voters: set[str]) -> bool:
        """Whether these are most of those who have voted today. Two late voters show nothing."""
        today = self._evidence.voters(self._opening.number, self._evidence.next_day(self._opening.number))
        return len(voters) > max(FEWEST_VOTERS, len(today) // 2)

    def _could_matter(
        self, notice: DeadlineNotice, new: datetime, votes: Sequence[datetime], closed_by_gm: bool
    ) -> bool:
        """A time in a line that says nothing of the day's end is asked about only if votes turn on it."""
        old = self.moment
        if old and any(min(old, new) <= vote < max(old, new) for vote in votes):
            return True
        has_later_votes = any(vote >= new for vote in votes)
        if closed_by_gm:
            return notice.speaks_of_the_end and has_later_votes
        return notice.speaks_of_the_end or (has_later_votes and not old)

    def _ask(self, post: Post, suggested: dict[datetime, DeadlineNotice]) -> Question:
        """Ask one question about all of a post's times, as the ruling that keeps the deadline is for all."""
        moves = (moving_the_deadline(self._day, new) for new in sorted(suggested))
        strongest = min(suggested.values(), key=lambda notice: notice.confidence == "hint")
        claim = replace(strongest, text=" ".join(dict.fromkeys(each.text for each in suggested.values())))
        answers = (ignoring(keeping(self.moment), self._day, post, "deadline"), *moves)
        return about_claim(self._day, post, claim, "may move the deadline", answers)

    def _about_a_short_day(self) -> list[Question]:
        """An update that is posted late can open a day just before the daily deadline comes round."""
        opened, old, day = self._opening.time, self.moment, self._day
        if self._fixed or self._is_stated or not (opened and old) or old - opened >= _SHORTEST_DAY:
            return []
        answers = moving_the_deadline(day, old), moving_the_deadline(day, old + _DAY)
        minutes = (old - opened) // timedelta(minutes=1)
        reason = f"Day {day} opens here, only {minutes} minutes before the daily deadline."
        return [Question(day, self._opening, "unsure-statement", reason, answers)]
