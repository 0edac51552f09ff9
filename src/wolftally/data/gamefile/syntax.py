"""Explains to a GM why a file is not valid TOML. The bad line is never quoted, as it may hold a secret."""

import re

_UNQUOTED_NAME = r"""(?x)
    ^\s* [^\s={\[] [^={\[]*? (?: \s[^\s=] | [^\sA-Za-z0-9_.="-] ) [^=]* =  # a space or sign within a key
    | ^\s* [^\0-\x7f] [^=]* =  # a key that starts with an accented letter"""
# Patterns and their hints. The first pattern that fits the line, with its quoted text emptied, is used.
_HINTS = (
    (r"^\s*```", "Delete the lines of backticks, which only frame an example."),
    ("[“”„‘’]", 'Use straight quotes ("), not curly ones.'),
    ("[\u00a0\u200b\ufeff]", "It holds a non-breaking or invisible space: type it again."),
    (r"^[^\"']*(?:\"\"[^\"']*)*(?:'|\"(?!\"))", "A quote is not closed."),
    (r"(?i)^\s*\[\s*(?:day|night)[\s:]+\d", "Write a section with a dot, as in [day.2] or [night.1]."),
    (r"^\s*\[", "A section stands alone on its line, as in [day.2] or [roles]."),
    (r"^[^=]*:", 'Put = between a key and its value, as in dead = ["Tench"].'),
    (_UNQUOTED_NAME, 'A name with a space, an accent or a sign goes in quotes: "Col. Ash" = [...].'),
    (r"=\s*#\d", "Write a post's number without #."),
    (r"=\s*(?:True|TRUE|False|FALSE|[Yy]es|[Nn]o)\s*(?:[,}#]|$)", "Write true or false, in lower case."),
    (r"=\s*(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d", 'A time goes in quotes, with its zone, as in "20:00 GMT".'),
    (r"\{[^{}]*$|,\s*\}", "Keep each { ... } on one line, with no comma before the }."),
    (r'""\s+["\w]|\}\s*\{', "A comma is missing between two items."),
)
_QUOTED = re.compile(r"\"(?:[^\"\\]|\\.)*\"|'[^']*'")
_LONGEST_LINE = 500  # a longer line is not searched for a hint


def syntax_problem(text: str, error: str) -> str:
    """Return what is wrong with `text` and how to fix it, given the `error` that tomllib reported."""
    if text.startswith("{\\rtf"):
        return "it was saved as rich text. Save it as plain text."
    if "\0" in text:
        return "it is not UTF-8 text. Save it again, choosing the encoding UTF-8."
    if not (at := re.search(r"at line (\d+), column (\d+)\)$", error)):
        last = text.rstrip().rpartition("\n")[2]
        return f"the last line is unfinished. {_hint(last, error)}"
    line = text.split("\n")[int(at[1]) - 1]
    return f"line {at[1]} can't be read, at column {at[2]}. {_hint(line, error)}"


def _hint(line: str, error: str) -> str:
    if "twice" in error or "overwrite" in error or "Duplicate" in error:
        return "Each key and [section] may stand only once: merge it with the earlier one."
    if "\\" in line:
        return "Write a path with / in place of \\."
    bare = _QUOTED.sub('""', line).split("# ")[0] if len(line) <= _LONGEST_LINE else ""
    if "Unclosed array" in error and bare.isascii():
        return "A list lacks a comma or its closing ], here or on the line before."
    for pattern, hint in _HINTS:
        if re.search(pattern, bare):
            return hint
    return 'Text goes in quotes, and lists in brackets with commas: players = ["Pike", "Rudd"].'
