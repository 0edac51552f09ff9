"""Getting the thread in: from the forum, or as saved pages."""

from contextlib import suppress
from itertools import count

from flask import Response, render_template, url_for
from msgspec.structs import replace

from ...app.jobs.logging_in import log_in
from ...app.loading.saved_pages import PageToSave, pages_to_save
from ...data.edits import Edit
from ...errors import GameFileError, PagesLacking, WolftallyError
from ...scraper.source import is_url
from .. import forms
from ..current import MOMENT_SECONDS, change, game_screen, game_worker, recent_games, with_game
from ..forms import done
from ..session.held_game import HeldGame
from ..session.new_game import COOKIES, PAGES, start_from_pages, write_by_hand
from ..session.page_intake import expect_thread, expected_thread, pages_folder, take_page
from ..session.worker import GameWorker, Task
from .bookmarklet import bookmarklet

screen = game_screen("thread")
_DAYS_THAT_MATTER = 2  # the one under way, and the one before it


def wanted_pages(game: GameWorker) -> list[PageToSave]:
    if isinstance(game.failure, PagesLacking):
        return list(game.failure.pages)
    with suppress(WolftallyError):
        kept = game.kept()
        tallies = list(kept.days(gm=True).values())[-_DAYS_THAT_MATTER:]
        wanted = {page.number: page for tally in tallies for page in pages_to_save(kept.replay(), tally)}
        return [wanted[number] for number in sorted(wanted)]
    return []


@screen.get("/thread")
def page() -> str:
    game = game_worker()
    with game.lock:
        known, started = game.game(), game.path.exists()
        copy = game.kept().copy if started else None
        folder = pages_folder(known)
        return render_template(
            "thread.html",
            started=started,
            url=known.thread if is_url(known.thread) else None,
            thread=copy.facts.thread if copy and copy.suits(known) else None,
            folder=folder,
            first_page=expected_thread(folder) if folder else None,
            wanted=wanted_pages(game),
            lacks_pages=isinstance(game.failure, PagesLacking),
            file_at_fault=started and isinstance(game.kept().problem(), GameFileError),
            finished=known.finished,
            bookmarklet=bookmarklet(),
            watched=recent_games().watched_name(),
            watchable=recent_games().places.watchable,
        )


@screen.post("/thread/pages")
def add_page() -> Response:
    game = game_worker()
    with forms.about("page"):
        number = take_page(game.game(), *forms.uploaded_page(), chosen=True)
    if not forms.text("more"):
        game.wake()
        game.settle(MOMENT_SECONDS)
    return done(f"Page {number} is in.")


@screen.post("/thread/check")
def check_now() -> Response:
    game_worker().wake(poll=True)
    return done()


@screen.post("/thread/watch")
def watch() -> Response:
    name = forms.text("folder") and forms.choice("folder", recent_games().places.watchable)
    recent_games().preferences.update(watched=name)
    return done(f"Watching {name}." if name else "No folder is watched.")


@screen.post("/thread/use-pages")
def use_pages() -> Response:
    game = game_worker()
    if not game.path.exists():
        start_from_pages(game.path)
        game.wake()
        game.settle(MOMENT_SECONDS)
        return done()
    url = game.game().thread
    if not is_url(url):
        return done()
    edits = [Edit("set", ("thread",), _folder_for(game, url))]
    edits += [Edit("set", ("live", "replies", "enabled"), False)] * game.game().live.replies.enabled
    return change("The thread is read from saved pages", *edits)


@screen.post("/thread/use-address")
def use_address() -> Response:
    with forms.about("address"):
        return change("The thread is read from the forum", Edit("set", ("thread",), forms.address("address")))


@screen.post("/thread/move")
@with_game
def move(game: HeldGame) -> Response:
    """As from the sign-ups to the game itself. A store holds one thread, so the new one gets its own."""
    url = forms.address("address")
    stores = (f"{game.path.stem}-{number}.store.db" for number in count(2))
    store = next(name for name in stores if not game.path.with_name(name).exists())
    thread = url if is_url(game.game.thread) else _folder_for(game_worker(), url)
    edits = Edit("set", ("thread",), thread), Edit("set", ("live", "store"), store)
    with forms.about("address"):
        return change("The game moves to another thread", *edits)


def _folder_for(game: GameWorker, url: str) -> str:
    folders = (game.path.with_name(PAGES + f"-{number}" * (number > 1)) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists() or expected_thread(folder) == url)
    expect_thread(folder, url)
    return folder.name


@screen.post("/thread/sign-in")
def sign_in() -> Response:
    game, user = game_worker(), forms.text("user", "Type your name on the forum.")
    password, code = forms.secret("password", "Type your password."), forms.text("code")

    def job() -> list[str]:
        started = game.path.exists()
        source = str(game.path) if started else game.game().thread
        options = game.options if started else replace(game.options, cookies=game.path.with_name(COOKIES))
        log_in(source, options, user, lambda question, secret: password if secret else code)
        game.wake(poll=True)
        return [f"Signed in as {user}."]

    game.later(Task("sign-in", "Signing in", job))
    return done()


@screen.post("/thread/by-hand")
def start_by_hand() -> Response:
    gm = forms.lines(forms.text("gm", "Type your name on the forum."))
    write_by_hand(game_worker().path, gm, forms.lines(forms.text("players", "Type at least one player.")))
    game_worker().wake()
    return done(go=url_for("settings.show"))
