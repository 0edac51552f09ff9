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

_MOST_TRIALS = 40  # new replays for one day's questions; past that, each is taken to matter


class Trials:
    """`play` gives each day's count, with those answers in the game file."""

    def __init__(self, play: Callable[[tuple[Answer, ...]], Iterator[Count]]) -> None:
        self._play = play
        self._runs: dict[str, tuple[dict[int, Count], Iterator[Count]]] = {}
        self._started = Counter[int]()

    def that_matter(self, questions: list[Question], counted: Count) -> list[Question]:
        """Those whose answers, alone or together, could change that day's result."""
        if counted.confirmed:
            return []
        day, now = counted.today.public.day.number, verdict(counted.outcome)

        def changes(*answers: Answer) -> bool:
            trial = self._count(answers, day)
            return (
                not trial
                or verdict(trial.outcome) != now
                or bool(trial.doubts.choices and not counted.doubts.choices)
            )

        matter = [q for q in questions if (q.decisive and q.day == day) or any(map(changes, q.answers[1:]))]
        today = [question for question in questions if question.day == day]
        for one, other in combinations(today if not matter else (), 2):
            if any(changes(*pair) for pair in product(one.answers[1:], other.answers[1:])):
                return [one, other]
        others = [question.answers[1] for question in today if len(question.answers) > 1]
        return today if not matter and len(others) > 2 and changes(*others) else matter

    def outcomes(self, question: Question, day: int) -> list[str]:
        trials = (self._count((answer,), day) for answer in question.answers)
        return [summary(t.today.public, t.outcome) if t else f"no result for day {day}" for t in trials]

    def _count(self, answers: tuple[Answer, ...], day: int) -> Count | None:
        """None where the day is gone, or the game can't be counted that way."""
        if (key := repr(answers)) not in self._runs:
            if self._started[day] >= _MOST_TRIALS:
                return None
            self._started[day] += 1
            self._runs[key] = {}, self._play(answers)
        counts, run = self._runs[key]
        with suppress(WolftallyError):
            while max(counts, default=-1) < day and (counted := next(run, None)):
                counts[counted.today.public.day.number] = counted
        trial = counts.get(day)
        return trial if trial and trial.today.public.day.posts else None
