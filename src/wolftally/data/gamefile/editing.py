"""Changes a game file, and keeps the GM's comments and order."""

import codecs
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable

from ..edits import Edit
from ..names import name_key
from ..storage.files import write_whole
from .conversion import plain_key
from .files import parse_table, read_text
from .keys import Key
from .post_ids import is_same_entry
from .writing import WIDTH, toml_item

_LOCK_SECONDS = 30
_BY_PLAYER = ("roles", "aliases", "accounts", "packs", "bonds")  # sections whose keys are names


def edit_file(
    path: Path, edits: Sequence[Edit], seen: str | None, validate: Callable[[dict[str, Any]], object]
) -> str:
    """Make all the edits or none, and return the new text.

    The edits are made to the file as it is now. `seen` is the text that it had when the edits were decided
    on: a value that someone has changed since is never overwritten.
    """
    key = Key(str(path))

    def change(text: str) -> str:
        if seen is not None:
            _refuse_conflicts(edits, parse_table(seen, key), parse_table(text, key), key)
        text = edited(text, edits, key)
        validate(parse_table(text, key))
        return text

    return rewrite_file(path, change)


def rewrite_file(path: Path, change: Callable[[str], str], wait: float = _LOCK_SECONDS) -> str:
    """Replace the file's text with `change(text)`, under a lock. The file keeps its BOM and line endings."""
    key = Key(str(path))
    try:
        with FileLock(f"{path.resolve()}.lock", wait, mode=0o600):
            before, text = path.read_bytes(), change(read_text(path))
            if path.read_bytes() != before:
                key.fail("it was saved in an editor just now, so nothing was changed. Try again.")
            bom = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
            line_ending = "\r\n" if b"\r\n" in before else "\n"
            write_whole(path, bom + text.replace("\n", line_ending).encode(), private=True)
    except Timeout:
        key.fail("another wolftally is still changing it. Try again.")
    return text


def edited(text: str, edits: Sequence[Edit], key: Key) -> str:
    """Return the text of a game file with the edits made."""
    for edit in edits:
        new_text = _with_edit(text, edit, key)
        if new_text is None:
            _key_of(edit, key).fail("it can't be changed in this file's layout. Change it in a text editor.")
        text = new_text
    return text


def _with_edit(text: str, edit: Edit, key: Key) -> str | None:
    """Return the text with one edit made, or None if tomlkit can't write a text that reads as it should."""
    wanted = parse_table(text, key)
    _apply(wanted, edit, key)
    # In a file with dotted keys, a section that tomlkit adds would take in the lines below it.
    # So the second try adds a dotted key instead.
    for change in (partial(_apply, edit=edit, key=key), partial(_add_dotted_key, edit=edit)):
        with suppress(TOMLKitError, ValueError):
            document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
            change(document)
            new_text = document.as_string()
            if _without_empty(tomllib.loads(new_text)) == _without_empty(wanted):
                return new_text
    return None


def _add_dotted_key(document: tomlkit.TOMLDocument, edit: Edit) -> None:
    value = [edit.value] if edit.verb == "add" else edit.value
    document.append(tomlkit.key(map(str, edit.path)), toml_item(value))


def _refuse_conflicts(edits: Sequence[Edit], seen: dict[str, Any], now: dict[str, Any], key: Key) -> None:
    """Refuse to overwrite or delete a value that someone else has changed since it was `seen`."""
    for edit in edits:
        replaces = edit.verb == "set" or edit.value is None
        if replaces and _value_at(now, edit) not in (_value_at(seen, edit), edit.value):
            _key_of(edit, key).fail("it has been changed meanwhile. Look at its new value, and try again.")


def _apply(table: Any, edit: Edit, key: Key) -> None:
    """Make the edit in `table`, which is a plain dict or a tomlkit document."""
    is_document = isinstance(table, tomlkit.TOMLDocument)
    value = toml_item(edit.value) if is_document and edit.value is not None else _plain(edit.value)
    *sections, name = map(str, edit.path)
    for depth, section in enumerate(sections, 1):
        section = _spelling_in(table, section, edit, depth - 1)
        if section not in table:
            if edit.verb == "remove":
                return
            inline = isinstance(table, InlineTable)
            table[section] = tomlkit.table(depth < len(sections)) if is_document and not inline else {}
        if not isinstance(table := table[section], dict):
            _key_of(edit, key).fail(f"{section} should be a [section].")
    name = _spelling_in(table, name, edit, len(sections))
    if edit.verb == "set":
        table[name] = value
    elif edit.verb == "remove" and edit.value is None:
        table.pop(name, None)
    else:
        if not isinstance(items := table.get(name, []), list):  # a lone item stands for a list
            items = [items.unwrap() if hasattr(items, "unwrap") else items]
        if items is not table.get(name):
            table[name] = toml_item(items) if is_document else items
        _change_list(table[name], edit, value)


def _change_list(items: Any, edit: Edit, value: Any) -> None:
    if edit.verb == "add":
        items.append(_plain(edit.value) if isinstance(items, AoT) else value)
        if isinstance(items, Array) and "\n" not in (line := items.as_string()) and len(line) > WIDTH:
            items.multiline(True)
    else:
        unwanted = _plain(edit.value)
        alike = [place for place, item in enumerate(items) if is_same_entry(item, unwanted)]
        if alike:
            del items[items.index(unwanted) if unwanted in items else alike[0]]


def _spelling_in(table: Any, name: str, edit: Edit, depth: int) -> str:
    """Return the table's own spelling of a key, which may differ in letter case.

    `name` is the part of the edit's path at `depth`. It is returned as it is if the table lacks the key.
    """
    if name in table:
        return name
    # "Ash-1" and "Ash_1" are one setting, but two players.
    parent = plain_key(str(edit.path[depth - 1])) if depth else ""
    names_a_player = parent in ("weights", "needs") or (depth == 1 and parent in _BY_PLAYER)
    normalise = name_key if names_a_player else plain_key
    return next((key for key in table if normalise(key) == normalise(name)), name)


def _value_at(table: Any, edit: Edit) -> Any:
    for depth, name in enumerate(map(str, edit.path)):
        table = table.get(_spelling_in(table, name, edit, depth)) if isinstance(table, dict) else None
    return table


def _key_of(edit: Edit, key: Key) -> Key:
    return key / ".".join(map(str, edit.path))


def _plain(value: Any) -> Any:
    """Return the value as tomllib would read it back, with lists in place of tuples."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _without_empty(table: Any) -> Any:
    """Return the table without its empty sections, since a file may or may not keep their headings."""
    if not isinstance(table, dict):
        return table
    return {name: kept for name, value in table.items() if (kept := _without_empty(value)) != {}}
