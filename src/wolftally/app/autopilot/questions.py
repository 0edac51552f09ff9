"""A question that the autopilot puts to the GM, with its numbered answers."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ...data.edits import Edit
from ...data.storage.mail import Letter, Received
from ...data.storage.store import digest
from .readings import Decision
from .records import Records


class Answer(Struct, frozen=True):
    label: str
    edits: tuple[Edit, ...] = ()  # an answer with no edits is only remembered in the store
    decisions: tuple[Decision, ...] = ()  # the orders that it records from a player's message


class Question(Struct, frozen=True):
    """Something that holds the game up. A question with no answers can't be settled by a number."""

    key: str  # stays the same for as long as the question and its answers do
    text: str
    answers: tuple[Answer, ...] = ()
    message: Received | None = None  # the private message that it is about
    url: str | None = None  # the post that it is about


def question_on(cycle: int, text: str, *answers: Answer, url: str | None = None) -> Question:
    return Question(digest(cycle, text, [answer.label for answer in answers]), text, answers, url=url)


def first_unanswered(questions: Iterable[Question], records: Records) -> Question | None:
    return next((each for each in questions if f"answered {each.key}" not in records.state), None)


def question_letter_id(key: str, asked_at: str) -> str:
    return f"question {key} {asked_at}"


def asks_an_old_question(letter: Letter, state: Mapping[str, str]) -> bool:
    """Whether the letter has a question that has been settled, or has given way to another."""
    open_now = question_letter_id(state.get("asked", ""), state.get("asked at", ""))
    return letter.id.startswith("question ") and letter.id != open_now
