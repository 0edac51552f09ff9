"""`init`: drafts a commented game file from what can be found in the thread."""

import os
import secrets
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...data.gamefile.writing import WIDTH, toml_line
from ...data.posts import Thread
from ...data.storage.files import write_new
from ...errors import Notice, WolftallyError
from ...parsers.pages.session_ids import without_sessions
from ...reports.document import Document, bold, printable
from ...scraper.source import is_url, read_thread
from ..discovery.findings import Findings, find_game
from ..loading.paths import is_game_file
from ..loading.rule_books import shipped_rule_sets
from ..options import Options

_HEAD = """\
# A game file for wolftally. Go through each CHECK: it marks something guessed from the thread.
# Keep this file from the players: it holds the seed, and any roles and orders that you add.
# A line that starts with # does nothing. To use an example, take its # away."""
_HELP = {
    "thread": "The thread: a URL, or a path relative to this file.",
    "rules": "wolftally rules lists the rule sets. Change any setting under [house].",
    "gm": "Nothing that a GM posts is a vote.",
    "players": "Those who started the game, spelt as on the forum.",
    "subs": "Substitutes. post is the first post at which the newcomer holds the seat.",
    "forum_timezone": "The zone in which the forum shows its times.",
    "date_order": "How the forum writes dates.",
    "cookies": "For a members-only forum. The file is as good as a password.",
    "seed": "Every random draw follows from it.",
}
_NEEDS_ZONE = Notice(
    "The pages give no time zone, and a deadline needs one.", "Set forum_timezone before counting."
)
_NOT_BEGUN = 'No day has opened yet. Counting starts at the GM\'s bold "Day 1".'
_NO_SUBS = '# subs = [{ out = "Name", in = "Newcomer", post = 93 }]'
_FINISHED = """\
# When the game is over, this lets its secrets into an archive.
# finished = true"""
_NEXT_DAY = """\
# Each day can have a section, for what your posts in the thread don't say.
# [day.{day}]
# dead = ["Name"]
# rulings = [{{ post = 95, vote = "Name" }}, {{ post = 97, ignore = true }}]"""


def write_game_file(
    source: str, output: Path, options: Options, *, may_be_empty: bool = False, thread: Thread | None = None
) -> Findings:
    """Draft the game file, and return what was found and guessed. The thread is read unless it is given."""
    _check_output(output)
    if is_game_file(source):
        raise WolftallyError(f"{source} looks like a game file. Give init the thread: a URL or saved pages.")
    options.check_rules()
    thread = thread or read_thread(source, options.access())
    findings = find_game(thread, source, options.rules, options.timezone, may_be_empty=may_be_empty)
    game = findings.game()
    if (game.rules.daily_deadline or findings.has_deadline) and not all(post.time for post in thread.posts):
        findings.assumed["forum_timezone"] = _NEEDS_ZONE
    if not findings.has_begun:
        _drop_guessed_openings(findings)
    findings.table |= _keys_from_command(source, thread, output.parent, options)
    text = "\n".join(_file_lines(findings))
    try:
        write_new(output, f"{text}\n".encode("utf-8", "replace"))
    except FileExistsError:
        raise _already_exists(output) from None
    return findings


def draft_summary(findings: Findings, output: Path) -> Document:
    """Return what `init` tells the GM about the file that it wrote."""
    game = findings.game()
    quoted = f'"{output}"' if " " in str(output) else str(output)
    if findings.sign_ups and game.rules.roles:
        advice, job = "fill in [setup], and deal", "deal"
    else:
        advice, job = "count", "count"
    return [
        ["Wrote ", bold(str(output)), ". Check these, which are marked CHECK in the file:"],
        *([f"  {sentence}"] for sentence in findings.assumed.values()),
        [f"Then {advice} with: ", bold(f"wolftally {job} {quoted}")],
    ]


def _drop_guessed_openings(findings: Findings) -> None:
    """Remove each guessed `opens`, which would override the GM's announcement when that comes."""
    for day, keys in findings.table.get("day", {}).items():
        if keys.pop("opens", None) is not None:
            findings.assumed[f"day.{day}.opens"] = _NOT_BEGUN


def _already_exists(output: Path) -> WolftallyError:
    return WolftallyError(f"{output} exists, and init never overwrites. Choose another name with -o.")


def _check_output(output: Path) -> None:
    if os.path.lexists(output):
        raise _already_exists(output)
    if not output.parent.is_dir():
        raise WolftallyError(f"There is no folder {output.parent} to write {output.name} in.")
    if not is_game_file(str(output)):
        raise WolftallyError(f"A game file's name ends in .toml: try -o {output}.toml.")


def _keys_from_command(source: str, thread: Thread, folder: Path, options: Options) -> dict[str, Any]:
    """Return the game file's keys that come from the command line, and a new seed."""
    address = without_sessions(thread.url or source.strip()).rstrip("?&;") if is_url(source) else None
    own_rules = options.rules and options.rules not in shipped_rule_sets() and Path(options.rules).is_file()
    keys = {
        "thread": address or _relative(Path(source), folder),
        "rules": own_rules and _relative(Path(str(options.rules)), folder),
        "date_order": options.date_order and options.date_order.upper(),
        "cookies": options.cookies and _relative(options.cookies, folder),
        "seed": secrets.token_hex(16),
    }
    return {key: value for key, value in keys.items() if value}


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return path.resolve().as_posix()


def _file_lines(findings: Findings) -> Iterator[str]:
    table = findings.table

    def check_comment(path: str) -> Iterator[str]:
        if path in findings.assumed:
            yield from (
                f"# {line}" for line in textwrap.wrap(_one_line(f"CHECK: {findings.assumed[path]}"), WIDTH)
            )

    yield _HEAD
    for key, help_text in _HELP.items():
        if key in table or key in findings.assumed:
            line = toml_line(key, table[key]) if key in table else f'# {key} = "Europe/Stockholm"'
            yield from ("", f"# {help_text}", *check_comment(key), line)
        if key == "players":
            yield from _unsure_lines(findings)
    if "subs" not in table:
        yield from ("", f"# {_HELP['subs']}", _NO_SUBS)
    yield from (*check_comment("reserves"), "", _FINISHED)
    if "aliases" in table:
        yield from ("", *check_comment("aliases"), "[aliases]")
        yield from (toml_line(name, others) for name, others in table["aliases"].items())
    house = table.get("house", {})
    yield from ("", "[house]" if house else "# [house]", *check_comment("house.deadline"))
    yield from (toml_line(*setting) for setting in house.items())
    if "deadline" not in house:
        yield '# deadline = "20:00 GMT"  # a daily one'
    if not findings.has_begun:
        yield from _setup_lines(findings)
    days = table.get("day", {})
    for day in sorted(days):
        yield from ("", f"[day.{day}]")
        if "opens" not in days[day]:
            yield from check_comment(f"day.{day}.opens")
        for key, value in days[day].items():
            yield from (*check_comment(f"day.{day}.{key}"), toml_line(key, value))
    yield from ("", _NEXT_DAY.format(day=max(days, default=1) + 1))


def _unsure_lines(findings: Findings) -> Iterator[str]:
    for name in findings.sign_ups.unsure if findings.sign_ups else ():
        taken = "is" if name in findings.table["players"] else "is not"
        yield _one_line(f"# UNSURE: {name} {taken} on this list, but the thread may mean otherwise.")


def _setup_lines(findings: Findings) -> Iterator[str]:
    """Yield a commented-out [setup] section, if the rule set is a shipped one with roles to deal."""
    if findings.table["rules"] not in shipped_rule_sets():
        return
    rules = findings.game().rules
    if roles := [name for name in rules.roles if name != rules.default_role]:
        yield from ("", "# How many of each role wolftally deal gives out.", "# [setup]")
        yield from (f"# {role} = 0" for role in roles)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
