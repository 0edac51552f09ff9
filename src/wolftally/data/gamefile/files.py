"""Reading a TOML file that a person typed."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ... import limits
from .keys import Key
from .syntax import syntax_problem

# tomllib's time grows with the square of the parts in a dotted key. No real key has more than five.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")


def read_table(path: Path) -> dict[str, Any]:
    return parse_table(read_text(path), Key(str(path)))


def read_text(path: Path) -> str:
    key = Key(str(path))
    try:
        if path.is_dir():
            key.fail("it is a folder. Name the file in it.")
        if path.stat().st_size > limits.GAME_FILE_BYTES:
            key.fail(f"it is over the limit of {limits.GAME_FILE_BYTES:,} bytes. Is it a game file?")
        return path.read_text("utf-8-sig")
    except FileNotFoundError:
        key.fail(f"there is no such file.{similar_file(path) or ' Check the name and the folder.'}")
    except OSError as error:
        key.fail(f"can't be read: {error.strerror}.")
    except UnicodeDecodeError:
        key.fail("it is not UTF-8 text. Save it again, choosing the encoding UTF-8.")


def parse_table(text: str, key: Key) -> dict[str, Any]:
    if _ENDLESS_KEY.search(text):
        key.fail("a key is nested too deeply. Is it a game file?")
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        key.fail(syntax_problem(text, str(error)))
    except (RecursionError, ValueError):
        key.fail("a value is nested too deeply, or a number is too long.")
    if not table:
        key.fail("it is empty, or holds only comments. Was it saved?")
    return table


def similar_file(path: Path) -> str:
    """Return a sentence that suggests a file beside `path` with a similar name, or "" if there is none."""
    from difflib import get_close_matches

    try:
        names = [file.name for file in path.parent.iterdir() if file.suffix.lower() in (".toml", ".txt")]
    except OSError:
        return ""
    close = get_close_matches(path.name, names, n=1)
    return f' Did you mean "{path.with_name(close[0])}"?' if close else ""
