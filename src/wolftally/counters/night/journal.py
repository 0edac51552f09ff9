"""What a night has to say: to the GM, to everyone, and to each player."""

from collections.abc import Iterable

from ...data.results.night import Message, Step
from ..state import State


class Journal:
    def __init__(self, state: State) -> None:
        self._state = state
        self._steps: list[tuple[str, list[str]]] = []
        self._messages: dict[str, list[str]] = {}
        self._answers: dict[str, list[str]] = {}
        self.news: list[str] = []

    def step(self, title: str) -> None:
        self._steps.append((title, []))

    @property
    def current_step(self) -> str:
        return self._steps[-1][0]

    def note(self, text: str) -> None:
        self._steps[-1][1].append(text)

    def announce(self, text: str) -> None:
        self.news.append(text)

    def tell(self, seat: str, text: str, answer: str | None = None) -> None:
        """Add to a player's private message. `answer` is its short form, for `learned`."""
        self._messages.setdefault(seat, []).append(text)
        if answer:
            self._answers.setdefault(seat, []).append(answer)

    def named(self, seats: Iterable[str]) -> tuple[str, ...]:
        return self._state.roster.named(seats, self._state.post)

    def listed(self, seats: Iterable[str]) -> str:
        return ", ".join(self.named(seats)) or "nobody"

    def log(self) -> tuple[Step, ...]:
        return tuple(Step(title, tuple(lines)) for title, lines in self._steps if lines)

    def messages(self) -> tuple[Message, ...]:
        return tuple(Message(to, text) for to, text in self._by_name(self._messages, " ").items())

    def learned(self) -> dict[str, str]:
        return self._by_name(self._answers, ", ")

    def _by_name(self, texts: dict[str, list[str]], between: str) -> dict[str, str]:
        joined = {self._state.name(seat): between.join(dict.fromkeys(own)) for seat, own in texts.items()}
        return {name: joined[name] for name in sorted(joined, key=str.casefold)}
