"""Forms whose fields are keys of the game file.

Each field is sent along with the value that the page first showed. Only the fields that the GM changed are
saved, and a field that has been changed meanwhile, in another tab or by hand, is refused.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from flask import request
from msgspec import Struct

from ..data.edits import Edit
from ..data.times import read_daily
from . import forms
from .forms import FieldError

FieldKind = Literal[
    "text",
    "prose",
    "length",
    "password",
    "zone",
    "daily",
    "lines",
    "list",
    "number",
    "percent",
    "tick",
    "ticks",
    "choice",
]


class Field(Struct, frozen=True):
    path: tuple[str | int, ...]
    label: str
    kind: FieldKind
    value: Any
    hint: str = ""
    choices: dict[str, str] = {}  # each value, and its label

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def shown(self) -> str:
        """The field's value as the form shows it."""
        value = self.value
        match self.kind:
            case "tick":
                return "on" if value else ""
            case _ if value is None or (self.kind in ("daily", "length") and str(value).lower() == "none"):
                return ""
            case "prose":
                return str(value).strip()
            case "lines":
                return "\n".join(value)
            case "list" | "ticks":
                return ", ".join(value)
            case "percent":
                return f"{value * 100:g}"
            case _:
                return f"{value:g}" if isinstance(value, float) else " ".join(str(value).split())

    def typed(self) -> str:
        """Return what the request sent for this field, written in the same way as `shown`."""
        if self.kind == "ticks":
            return ", ".join(forms.several(self.name, self.choices))
        typed = forms.text(self.name)
        if self.kind == "daily" and typed:
            return f"{typed} {forms.text(f'{self.name}:zone')}".strip()
        return typed

    def read(self, typed: str) -> Any:
        """Return the game file's value for the typed text, or None to take the key out of the file."""
        match self.kind:
            case "tick":
                return bool(typed)
            case "daily":
                return self._checked_daily_time(typed) if typed else "none"
            case "length":
                return forms.whole_number(self.name, typed) if typed.isdecimal() else typed or "none"
            case "lines":
                return forms.names(typed)
            case "list":
                return forms.lines(typed.replace(",", "\n"))
            case _ if not typed:
                return None
            case "ticks":
                return typed.split(", ")
            case "number":
                return forms.whole_number(self.name, typed)
            case "percent":
                if not 0 <= (percent := forms.whole_number(self.name, typed.rstrip(" %"))) <= 100:
                    raise FieldError(self.name, "Type a number from 0 to 100.")
                return percent / 100
            case "zone":
                return forms.zone(self.name)
            case "choice":
                return forms.choice(self.name, self.choices)
            case _:
                return typed

    def _checked_daily_time(self, typed: str) -> str:
        zone_field = f"{self.name}:zone"
        typed = typed.removesuffix(forms.text(zone_field)) + forms.zone(zone_field)
        try:
            read_daily(typed)
        except ValueError:
            raise FieldError(self.name, "Type a time of day, such as 20:00.") from None
        return typed


def changed(fields: Iterable[Field]) -> Iterator[tuple[Field, Edit]]:
    """Yield each field that the GM has changed in the form, with the edit that saves it."""
    for field in fields:
        if f"was:{field.name}" not in request.form:
            continue
        typed, was = field.typed(), forms.text(f"was:{field.name}")
        if typed in (was, field.shown):
            continue
        if was != field.shown:
            now = ", ".join(forms.lines(field.shown)) or "nothing"
            now = "something else" if field.kind == "password" else now
            problem = f"This was changed to {now} while you had it open. Save again to use yours."
            raise Conflict(field, problem)
        value = field.read(typed)
        yield field, Edit("remove", field.path) if value is None else Edit("set", field.path, value)


class Conflict(FieldError):
    """A field was changed elsewhere while the form was open. `now` is its present value."""

    def __init__(self, field: Field, problem: str) -> None:
        super().__init__(field.name, problem)
        self.now = field.shown
