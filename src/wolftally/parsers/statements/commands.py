"""The bold `##kill X` and its kin, with which a GM runs the game from the thread."""

import re
from collections.abc import Sequence
from typing import cast, get_args

from ...data.statements import Command, PhaseNotice, Verb
from ..markup.body import own_lines
from ..markup.size_limits import is_readable
from ..numbers import DAY_NUMBER, number

_LONGEST = 200  # characters after the verb
_COMMAND = re.compile(rf"##\s?({'|'.join(get_args(Verb))})(?![^\W\d])[:\s]*((?:(?!##).)*)", re.I | re.S)
_PHASE_NUMBER = re.compile(rf"(?P<number>{DAY_NUMBER})(?: (?:begins|starts|opens|falls))?\W*", re.I)
_WITH_A_NUMBER = {
    "day": _PHASE_NUMBER,
    "night": _PHASE_NUMBER,
    "lynch": re.compile(rf"(?P<name>.*?),? \(?(?:on |for )?day ?(?P<number>{DAY_NUMBER})\W*", re.I),
    "rule": re.compile(r"(?:post )?#?(?P<number>\d[\d,]{0,8})(?<!,)[ :,=]+(?P<name>.+)", re.I),
}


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
                commands.append(_command(cast(Verb, found[1].lower()), " ".join(rest.split())[:_LONGEST]))
    return tuple(commands)


def commands_in(html: str, verb: Verb) -> list[Command]:
    """Return the post's commands with that verb. It is quick enough to call on every post of a thread."""
    if "##" not in html or verb not in html.lower() or not is_readable(html):
        return []
    return [command for command in read_commands(html) if command.verb == verb]


def commanded_phase(commands: Sequence[Command]) -> PhaseNotice | None:
    """Return the day or night that a post's commands open. Where they give both, the day has come."""
    for kind in ("day", "night"):
        if numbers := [each.number for each in commands if each.verb == kind and each.number is not None]:
            return PhaseNotice(kind, numbers[-1])
    return None


def _command(verb: Verb, text: str) -> Command:
    parts = _WITH_A_NUMBER[verb].fullmatch(text) if verb in _WITH_A_NUMBER else None
    if not parts:
        return Command(verb, text, name=text)
    return Command(verb, text, number(parts["number"].replace(",", "")), parts.groupdict().get("name") or "")
