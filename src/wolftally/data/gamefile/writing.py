"""Writes values and lines of TOML in the style of a game file."""

import json
import re
from functools import lru_cache
from typing import Any

import tomlkit
from tomlkit.items import Item, String, StringType, Trivia

WIDTH = 100  # a longer list is spread over several lines
# Control characters that JSON leaves alone, and marks that reorder text, which could mislead a reader.
_MISLEADING = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def toml_item(value: Any) -> Item:
    """Return the value as a tomlkit item. Tables are inline, so that the value fits on one line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.append(None, tomlkit.ws(" "))
        table.update({key: toml_item(item) for key, item in value.items()})
        return table.append(None, tomlkit.ws(" "))
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(toml_item, value))
        return array
    if isinstance(value, str):
        # tomlkit's own escapes include those of TOML 1.1, which Python's reader refuses.
        escaped = _MISLEADING.sub(
            lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(value, ensure_ascii=False)
        )
        return String(StringType.SLB, value, escaped[1:-1], Trivia())
    item: Item = tomlkit.item(value)
    return item


def toml_value(value: Any) -> str:
    if isinstance(value, dict):  # a day can have thousands of rulings to offer, and tomlkit is slow
        return f"{{ {', '.join(f'{_key(key)} = {toml_value(item)}' for key, item in value.items())} }}"
    return _plain_value(value) if isinstance(value, str | int) else toml_item(value).as_string()


def toml_line(key: str, value: Any) -> str:
    """Return the line `key = value`, with a long list spread over several lines."""
    item = toml_item(value)
    if isinstance(item, tomlkit.items.Array) and len(key) + len(item.as_string()) > WIDTH:
        item.multiline(True)
    return f"{_key(key)} = {item.as_string()}"


@lru_cache(maxsize=4096, typed=True)
def _plain_value(value: str | int) -> str:
    return toml_item(value).as_string()


@lru_cache(maxsize=256)
def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _plain_value(key)
