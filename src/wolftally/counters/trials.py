"""Replays the game with a question answered another way, to see what that changes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, product

from ..errors import WolftallyError
from .day.advice import summary
from .day.count import Count
from .day.doubts import verdict
from .gm.questions import Answer, Question

_MOST_TRIALS = 40  # how many new replays one day's questions get; any further answer is taken to matter


class Trials:
    """Tries out answers. `play` yields each day's count with the given answers in the game file."""

    def __init__(self, play: Callable[[tuple[Answer, ...]], Iterator[Count]]) -> None:
        self._play = play
        self._runs: dict[str, tuple[dict[int, Count], Iterator[Count]]] = {}
        self._started = Counter[int]()

    def that_matter(self, questions: list[Question], counted: Count) -> list[Question]:
        """Return the questions whose answers, alone or together, could change that day's result."""
        if counted.confirmed:
            return []
        day, matter = counted.today.public.day.number, list[Question]()
        for question in questions:
            is_decisive = question.decisive and question.day == day
            # Once the trials run out, the GM is asked about one question at a time.
            may_try = not (matter and self._has_run_out(day))
            if is_decisive or (
                may_try and any(self._changes(counted, each) for each in question.answers[1:])
            ):
                matter.append(question)
        # That two faint questions are both news is too unlikely to hold a day up for.
        todays = [question for question in questions if question.day == day and not question.is_faint]
        return matter or self._that_matter_together(todays, counted)

    def _that_matter_together(self, questions: list[Question], counted: Count) -> list[Question]:
        for one, other in combinations(questions, 2):
            if any(self._changes(counted, *pair) for pair in product(one.answers[1:], other.answers[1:])):
                return [one, other]
        others = [question.answers[1] for question in questions if len(question.answers) > 1]
        return questions if len(others) > 2 and self._changes(counted, *others) else []

    def _changes(self, counted: Count, *answers: Answer) -> bool:
        """Whether these answers change the day's result, or put it in doubt. With no trial left, they may."""
        day = counted.today.public.day.number
        if repr(answers) not in self._runs:
            if self._has_run_out(day):
                return True
            self._started[day] += 1
        trial = self._count(answers, day)
        if not trial or verdict(trial.outcome) != verdict(counted.outcome):
            return True
        return bool(trial.doubts.choices and not counted.doubts.choices)

    def _has_run_out(self, day: int) -> bool:
        return self._started[day] >= _MOST_TRIALS

    def outcomes(self, question: Question, day: int) -> list[str]:
        """Return in words how that day comes out under each of the question's answers."""
        trials = (self._count((answer,), day) for answer in question.answers)
        return [summary(t.today.public, t.outcome) if t else f"no result for day {day}" for t in trials]

    def _count(self, answers: tuple[Answer, ...], day: int) -> Count | None:
        """Return the day's count under these answers, or None if the game then has no such day."""
        if (key := repr(answers)) not in self._runs:
            self._runs[key] = {}, self._play(answers)
        counts, run = self._runs[key]
        with suppress(WolftallyError):
            while max(counts, default=-1) < day and (counted := next(run, None)):
                counts[counted.today.public.day.number] = counted
        trial = counts.get(day)
        return trial if trial and trial.today.public.day.posts else None
