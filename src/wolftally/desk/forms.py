"""Reading what a web form sent, and answering the form."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256

from flask import Response, jsonify, request

from .. import limits
from ..data.times import read_zone
from ..errors import ChangesHistory, GameFileError, WolftallyError, without_advice
from ..scraper.source import is_url

_LIST_MARK = re.compile(r"^(?:(?:\d{1,3}[.)]|[-*•])\s+)?@?")
_MOST_DIGITS = 9


class FieldError(WolftallyError):
    """A problem to show beside the named field of a form."""

    def __init__(self, field: str, problem: str, *, secret: bool = False) -> None:
        super().__init__(sentence(problem))
        self.field, self.secret = field, secret


def field_error(error: WolftallyError, field: str = "") -> FieldError:
    """Return the error as a `FieldError`.

    Any fault in the game file is marked secret, as it may be in a role or an order that names a player.
    """
    if isinstance(error, FieldError):
        return error
    if isinstance(error, GameFileError):
        return FieldError(field or error.key.partition("[")[0], without_advice(error.problem), secret=True)
    return FieldError(field, without_advice(str(error)))


def capital(words: str) -> str:
    """Return the words with a capital, unless they start with a plain name, such as "dee_42" or "xXDee"."""
    return words if re.match(r"[^\W\d_]*[\d_]|[a-z]+[A-Z]", words) else words[:1].upper() + words[1:]


def sentence(words: str) -> str:
    full_stop = "" if words[-1:] in ".?!" else "."
    return capital(words) + full_stop


def text(name: str, missing: str | None = None) -> str:
    """Return a field's text, stripped. If `missing` is given, an empty field is refused with that message."""
    typed = request.form.get(name, "").replace("\r\n", "\n").strip()
    if missing and not typed:
        raise FieldError(name, missing)
    return typed


def secret(name: str, missing: str) -> str:
    """Return a required field exactly as it was typed, since a password may start or end with a space."""
    text(name, missing)
    return request.form[name]


def lines(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def names(typed: str) -> list[str]:
    """Return the names in a list of one a line, without the numbers, bullets and "@" of a pasted list."""
    return [_LIST_MARK.sub("", line) or line for line in lines(typed)]


def whole_number(name: str, typed: str) -> int:
    digits = typed.removeprefix("#").replace(",", "")
    if not digits.removeprefix("-").isdecimal() or len(digits) > _MOST_DIGITS:
        raise FieldError(name, "Type a whole number, such as 2.")
    return int(digits)


def number(name: str) -> int | None:
    return whole_number(name, text(name)) if text(name) else None


def choice(name: str, choices: Collection[str], missing: str = "Choose one.") -> str:
    if text(name, missing) not in choices:
        raise FieldError(name, "That is no longer among the choices. Look again.")
    return text(name)


def several(name: str, choices: Collection[str]) -> list[str]:
    """Return the values ticked under one name, all of which must be among the choices."""
    if not set(request.form.getlist(name)) <= set(choices):
        raise FieldError(name, "One of those is no longer among the choices. Look again.")
    return request.form.getlist(name)


def zone(name: str) -> str:
    """Return the full name of the time zone that was typed, such as "Europe/London" for "london"."""
    typed = text(name, "Choose a time zone.")
    with about(name):
        return str(getattr(read_zone(typed), "key", typed.upper()))


def address(name: str) -> str:
    typed = text(name, "Paste the address of any page of the thread.")
    if not is_url(typed) or len(typed.split()) > 1:
        raise FieldError(name, "Paste the whole address, which starts with https://.")
    return typed


def uploaded_page() -> tuple[bytes, str, datetime]:
    """Return an uploaded page's bytes, its name, and when it was saved.

    The name is for messages, and is never used as a path.
    """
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
    """Show any problem that is raised in this block beside the named field."""
    try:
        yield
    except ChangesHistory:
        raise
    except WolftallyError as error:
        raise field_error(error, field) from None
    except ValueError as error:
        raise FieldError(field, str(error)) from None


def short_id(*parts: object) -> str:
    """Return a short name by which a page can refer to these values, and which gives nothing of them away."""
    return sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


def done(said: str = "", **more: object) -> Response:
    """Return the answer to a form that succeeded.

    desk.js shows `said`, and then reloads the page, or goes to the address in `go` if there is one.
    """
    return jsonify(said=said, **more)
