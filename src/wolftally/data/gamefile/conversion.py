"""Converts the values of a TOML file to a model. Errors name the file, the key and the fix."""

from datetime import date, datetime
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import FieldInfo

from ... import limits
from ..game import PostRef
from ..times import read_moment
from .keys import Key, suggestion

Model = TypeVar("Model")
_TYPE_IN_WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}


def fill(model: type[Model], value: Any, key: Key) -> Model:
    """Return `value` as a `model`. Keys may be in any letter case, and a lone item may stand for a list."""
    return cast(Model, _fill(model, value, key))


def plain_key(name: str) -> str:
    """Return a key as the models spell it: in lower case, with underscores for hyphens."""
    return name.strip().lower().replace("-", "_")


def plain_keys(table: Any, key: Key) -> dict[str, Any]:
    """Return the table with each key as `plain_key` spells it. Refuse a value that is not a table."""
    if not isinstance(table, dict):
        key.fail(f"should be a [section] or {{ key = value }}, not {_shown(table)}.")
    plain = {plain_key(name): value for name, value in table.items()}
    if len(plain) < len(table):
        key.fail("a key stands twice, in different spellings. Keep one.")
    return plain


def _fill(kind: Any, value: Any, key: Key) -> Any:
    if kind is Any or (type(value) is kind and kind in (bool, int)):
        return value
    origin, arguments = get_origin(kind), get_args(kind)
    if arguments == (int, str) and origin is UnionType:
        return _fill_plain(int if str(value).strip().isdecimal() else str, value, key)
    if origin in (Union, UnionType):  # `X | None`
        return None if value is None else _fill(arguments[0], value, key)
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_fill(arguments[0], item, key.item(index)) for index, item in enumerate(items))
    if origin is dict:
        return _fill_dict(arguments[0], arguments[1], value, key)
    if origin is Literal:
        choices = {str(choice).casefold(): choice for choice in arguments}
        if (choice := str(value).strip().casefold()) not in choices:
            key.fail(f"{_shown(value)} is not allowed. {suggestion(choice, map(str, arguments))}")
        return choices[choice]
    if kind is PostRef and not isinstance(value, dict):
        return PostRef(_fill_plain(int, value, key))
    if isinstance(kind, type) and issubclass(kind, Struct):
        return _fill_struct(kind, plain_keys(value, key), key)
    return _fill_plain(kind, value, key)


def _fill_dict(name_type: type, kind: Any, table: Any, key: Key) -> dict[Any, Any]:
    if not isinstance(table, dict):
        example = f"[{key.path}.1]" if name_type is int else f"[{key.path}]"
        key.fail(f"should be a section such as {example}, not {_shown(table)}.")
    filled = {}
    for typed, value in table.items():
        name: Any = str(typed).strip()
        if name_type is int:
            if not name.isdecimal() or len(name) > 9 or int(name) > limits.DAYS:
                (key / typed).fail(f"should be a number up to {limits.DAYS:,}, as in [{key.path}.2].")
            name = int(name)
        if name in filled:
            (key / typed).fail("stands twice. Merge the two.")
        if isinstance(value, dict) and name_type is str and get_origin(kind) is tuple:
            (key / typed).fail('a name with a dot or a space goes in quotes: "Col. Ash" = [...].')
        filled[name] = _fill(kind, value, key / typed)
    return filled


@cache
def _fields(model: type[Struct]) -> dict[str, FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(model)}


def _fill_struct(model: type[Struct], table: dict[str, Any], key: Key) -> Struct:
    fields = _fields(model)
    for name in table:
        if name not in fields:
            (key / name).fail(f"unknown key. {suggestion(name, fields)}")
    for name, field in fields.items():
        if field.required and name not in table:
            key.fail(f'the key "{name}" is missing.')
    values = {fields[name].name: _fill(fields[name].type, value, key / name) for name, value in table.items()}
    return model(**values)


def _fill_plain(kind: type, value: Any, key: Key) -> Any:
    if kind is datetime:
        try:
            return read_moment(value.isoformat() if isinstance(value, date) else str(value))
        except ValueError as error:
            key.fail(f"{error}.")
    if kind is str and type(value) is int:
        return str(value)
    if kind is int and isinstance(value, str):
        value = value.strip().removeprefix("#")  # as a forum writes a post's number
    try:
        filled: Any = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        key.fail(f"should be {_TYPE_IN_WORDS.get(kind, kind.__name__)}, not {_shown(value)}.")
    return filled.strip() if kind is str else filled


def _shown(value: Any) -> str:
    """Return the value as an error message shows it."""
    if isinstance(value, dict | list):
        return "a section" if isinstance(value, dict) else "a list"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
