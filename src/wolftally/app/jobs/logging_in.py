"""Signing in to a game's forum. The session is kept in a cookies file, and the password nowhere."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from ...data.edits import Edit
from ...data.gamefile.editing import edit_file
from ...errors import WolftallyError
from ...scraper.cookies import CookieFile
from ...scraper.login import Login
from ...scraper.session import Session
from ...scraper.source import is_url
from ..loading.game_files import game_from, load_game
from ..loading.paths import beside, is_game_file
from ..options import Options

_COOKIES = "cookies.txt"


def log_in(source: str, options: Options, user: str | None, ask: Callable[[str, bool], str]) -> list[str]:
    """Sign in, save the session's cookies, and return what to tell the user.

    `ask(question, secret)` is called for whatever the user must type.
    """
    game = load_game(Path(source)) if is_game_file(source) else None
    url = (game.thread if game else source).strip()
    if not is_url(url):
        raise WolftallyError("login needs a thread's web address, or a game file whose thread is one.")
    access = options.access(game)
    path = access.cookies or (beside(game, _COOKIES) if game else Path(_COOKIES))
    with closing(Session(url, replace(access, cookies=None))) as session:
        cookie_file = CookieFile(path, session.host)
        cookie_file.check_replaceable()
        login = Login(session, url)
        user = user or ask(f"Your name on {session.host}", False)
        login.sign_in(user, ask("Password", True), lambda: ask("Two-step code", False))
        cookie_file.replace(session.cookies)
    lines = [
        f"Signed in as {user}. The session is in {path}, which is as good as the password: keep it private."
    ]
    if not game or options.cookies:
        return [
            *lines,
            f'Give --cookies "{path}" to the other commands, or name it as cookies in a game file.',
        ]
    if not game.cookies:
        edit = Edit("set", ("cookies",), _COOKIES)
        edit_file(Path(source), [edit], None, lambda table: game_from(table, Path(source)))
        lines.append(f"{source} now names it as cookies.")
    return lines
