"""Writing TOML."""

import json
import re
from datetime import datetime
from typing import Any


def toml_value(value: Any) -> str:
    """As a game file spells it."""
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml_value(item)}' for key, item in value.items())} }}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%dT%H:%M:%SZ}"
    # TOML's strings are JSON's, but for DEL. Marks that reorder text are escaped so that they can't mislead.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda mark: f"\\u{ord(mark[0]):04x}", text)
