"""Removing session ids, which forums write into links and which are as good as a password."""

import re

# The value alone is looked for first, as a pattern that starts with a plain "=" is quick to search for.
_VALUE = r"=[0-9A-Za-z,-]{26,64}(?![\w,-])"
_ANY_VALUE = re.compile(_VALUE)
_SESSION = re.compile(rf"(?<=[?&;])(?:sid|s|PHPSESSID|csrfKey){_VALUE}(?:&amp;|[&;])?")


def without_sessions(text: str) -> str:
    return _SESSION.sub("", text) if _ANY_VALUE.search(text) else text
