"""Reading what a form sent, and answering it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from flask import Response, jsonify, request

from .. import limits
from ..errors import ChangesHistory, GameFileError, WolftallyError
from ..scraper.source import is_url

_LONGEST_NUMBER = 9


class FieldError(WolftallyError):
    def __init__(self, field: str, problem: str, *, secret: bool = False) -> None:
        super().__init__(sentence(problem))
        self.field, self.secret = field, secret


def field_error(error: WolftallyError, field: str = "") -> FieldError:
    """Any fault in the game file is secret, as it may be in a role or an order that names a player."""
    if isinstance(error, FieldError):
        return error
    if isinstance(error, GameFileError):
        return FieldError(field or error.key.partition("[")[0], error.problem, secret=True)
    return FieldError(field, str(error))


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "." * (words[-1:] not in ".?!")


def text(name: str, missing: str | None = None) -> str:
    """`missing` is what to say if it is empty, where it must not be."""
    typed = request.form.get(name, "").replace("\r\n", "\n").strip()
    if missing and not typed:
        raise FieldError(name, missing)
    return typed


def secret(name: str, missing: str) -> str:
    """A password may start or end with a space."""
    text(name, missing)
    return request.form[name]


def lines(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def whole_number(name: str, typed: str) -> int:
    digits = typed.removeprefix("#").replace(",", "")
    if not digits.removeprefix("-").isdecimal() or len(digits) > _LONGEST_NUMBER:
        raise FieldError(name, "Type a whole number, such as 2.")
    return int(digits)


def number(name: str) -> int | None:
    return whole_number(name, text(name)) if text(name) else None


def choice(name: str, choices: Collection[str], missing: str = "Choose one.") -> str:
    if text(name, missing) not in choices:
        raise FieldError(name, "That is no longer among the choices. Look again.")
    return text(name)


def several(name: str, choices: Collection[str]) -> list[str]:
    if not set(request.form.getlist(name)) <= set(choices):
        raise FieldError(name, "One of those is no longer among the choices. Look again.")
    return request.form.getlist(name)


def address(name: str) -> str:
    typed = text(name, "Paste the address of any page of the thread.")
    if not is_url(typed) or len(typed.split()) > 1:
        raise FieldError(name, "Paste the whole address, which starts with https://.")
    return typed


def uploaded_page() -> tuple[bytes, str, datetime]:
    """The bytes, a name for messages, and when it was saved. The name is never used as a path."""
    file = request.files.get("page")
    if not file:
        raise FieldError("page", "Choose a saved page.")
    try:
        saved_at = datetime.fromtimestamp(max(int(text("saved")), 0) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        raise FieldError("page", "The browser didn't say when that page was saved.") from None
    return file.read(limits.SAVED_BYTES + 1), (file.filename or "The page")[:200], saved_at


@contextmanager
def about(field: str) -> Iterator[None]:
    """Whatever is wrong in this block is shown beside that field."""
    try:
        yield
    except ChangesHistory:
        raise
    except WolftallyError as error:
        raise field_error(error, field) from None
    except ValueError as error:
        raise FieldError(field, str(error)) from None


def done(said: str = "", **more: object) -> Response:
    """The script shows `said`, and then loads the page again, or the one in `go`."""
    return jsonify(said=said, **more)
