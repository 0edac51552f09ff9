"""The bold `##kill X` and its kin, with which a GM runs the game from the thread."""

import re
from typing import cast, get_args

from ...data.statements import Command, Verb
from ..body import own_lines

_LONGEST = 200  # characters after the verb
_COMMAND = re.compile(rf"##\s?({'|'.join(get_args(Verb))})\b[:\s]*((?:(?!##).)*)", re.I | re.S)


def read_commands(html: str) -> tuple[Command, ...]:
    """A command starts its line or follows another, so that a sentence about one does nothing."""
    if html.count("#") < 2:
        return ()
    commands = []
    for line in own_lines(html):
        spans = [span for span in line if not span.struck]
        text = "".join(span.text for span in spans)
        bold = "".join(span.text if span.bold else " " * len(span.text) for span in spans)
        for found in _COMMAND.finditer(text) if text.lstrip().startswith("##") else ():
            if bold[found.start()] == "#":
                # The bold may stop before the name, or after it and before a comment.
                rest = bold[found.start(2) : found.end(2)].strip() or found[2]
                commands.append(Command(cast(Verb, found[1].lower()), " ".join(rest.split())[:_LONGEST]))
    return tuple(commands)
