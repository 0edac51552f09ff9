"""Serving the desk on the loopback interface, from the command or from the launcher."""

import gc
import logging
import os
import secrets
import socket
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.request import ProxyHandler, build_opener

from waitress import wasyncore
from waitress.server import create_server

from ..app.loading.paths import is_game_file
from ..app.options import Options
from ..data.gamefile.files import read_text
from ..errors import WolftallyError
from ..reports.terminal import prepare_streams
from .guard import HOST, LARGEST_UPLOAD, key_for
from .session.folders import DeskFolders, usual_folders
from .session.recent_games import RecentGames, game_id
from .web import compile_templates, create_app

USUAL_PORT = 8317  # the bookmarklet's address holds the port, so this port is used whenever it is free
_PAUSE_SECONDS = 0.05
_SWITCH_SECONDS = 0.001


class Server:
    """The desk's web server, which runs in a thread from `start` until `close`.

    With no `port`, it takes the usual port, or else any free one.
    """

    def __init__(self, folders: DeskFolders, options: Options, port: int | None) -> None:
        listener = _listen(port)
        self.port, start = listener.getsockname()[1], secrets.token_hex(16)
        self.recent_games, self.quitting = RecentGames(folders, options), Event()
        self.key = key_for(self.recent_games.preferences.read().key_secret, start)
        self.app = create_app(self.recent_games, start, self.port, self.quitting.set)
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            self.app, map=self._sockets, sockets=[listener], threads=6, max_request_body_size=LARGEST_UPLOAD
        )
        self._thread, self._closed = Thread(target=self._serve, daemon=True), False
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a browser asks for files all at once

    def address(self, game: Path | None = None) -> str:
        path = f"/game/{game_id(game)}/" if game else "/"
        return f"http://{HOST}:{self.port}{path}?key={self.key}"

    def start(self) -> "Server":
        self._thread.start()
        self.recent_games.follow_running_games()
        return self

    def close(self) -> None:
        self._server.task_dispatcher.shutdown()  # lets an edit that is under way finish first
        self._closed = True
        self._thread.join()
        self.recent_games.close()

    def _serve(self) -> None:
        while not self._closed:
            wasyncore.loop(_PAUSE_SECONDS, map=self._sockets, count=1)
        wasyncore.close_all(self._sockets)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        why = os.strerror(error.errno) if error.errno else error
        raise WolftallyError(f"Cannot use port {port}: {why}. Choose another, or leave --port out.") from None


def serve(
    game: str | None,
    options: Options,
    *,
    port: int | None = None,
    browser: bool = True,
    watch: Path | None = None,
    announce: Callable[[str], object],
) -> None:
    """Serve the desk until Ctrl+C, or until the GM clicks Quit. `announce` is called with its address."""
    if game and not is_game_file(game):
        raise WolftallyError(f"{game} is not a game file. To start a new game, open the desk without it.")
    path = Path(game) if game else None
    folders = usual_folders()
    if path:
        read_text(path)  # so that a mistyped file name is reported in the terminal
    server = Server(folders.watching(watch) if watch else folders, options, port).start()
    # While a long thread is read in the background, a click gets its turn sooner.
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        if watch:
            server.recent_games.preferences.update(watched=None)
        if path:
            server.recent_games.open(path)
        announce(server.address(path))
        if browser:
            server.recent_games.preferences.update(address=server.address())
            Thread(target=webbrowser.open, args=(server.address(path),), daemon=True).start()
        with suppress(KeyboardInterrupt):
            compile_templates(server.app)
            while not server.quitting.wait(_PAUSE_SECONDS):  # on Windows, Ctrl+C can't end a longer wait
                pass
    finally:
        server.close()


def launch() -> None:
    """Start the desk from the launcher, which has no terminal. If a desk is running, show that desk."""
    prepare_streams()
    gc.set_threshold(100_000)  # as the command does: a count makes many objects, and hardly any cycles
    address = RecentGames(usual_folders(), Options()).preferences.read().address
    if _is_desk_at(address):
        webbrowser.open(address)
    else:
        serve(None, Options(), announce=print)


def _is_desk_at(address: str) -> bool:
    if address.startswith(f"http://{HOST}:"):
        with (
            suppress(OSError, HTTPException),
            build_opener(ProxyHandler({})).open(address, timeout=2) as page,
        ):
            return b"wolftally desk" in page.read(2_000)
    return False
