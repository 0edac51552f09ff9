"""The thread screen: getting the game's posts in, from the forum or as saved pages."""

from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from flask import Response, render_template, url_for
from msgspec.structs import replace

from ...app.autopilot.records import carry_messages_over
from ...app.editing.dependents import edits_for_new_thread
from ...app.jobs.logging_in import log_in
from ...app.loading.saved_pages import PageToSave, pages_to_save
from ...data.edits import Edit
from ...data.names import name_key
from ...errors import GameFileError, PagesLacking, WolftallyError
from ...parsers.pages.identities import url_identity
from ...reports.tally import joined_with_and
from ...scraper.saved.folder import SET_ASIDE
from ...scraper.source import is_url
from .. import forms
from ..current import MOMENT_SECONDS, change, game_screen, game_worker, recent_games, with_game
from ..forms import done
from ..session.held_game import HeldGame
from ..session.new_game import COOKIES, PAGES, has_thread, numbered_names, start_from_pages, write_by_hand
from ..session.page_intake import (
    expect_thread,
    expected_thread,
    pages_folder,
    set_aside,
    stamps,
    take_page,
)
from ..session.worker import GameWorker, Task
from ..showing import is_about_the_zone
from .bookmarklet import bookmarklet
from .sign_ups import waiting_sign_ups

screen = game_screen("thread")
_DAYS_THAT_MATTER = 2  # the day under way, and the day before it


@screen.app_template_global()
def copied_post_is_unseen() -> bool:
    """Whether the GM has copied the next update, and must hand over its page before the game moves on."""
    worker = game_worker()
    return not is_url(worker.game().thread) and bool(worker.copied_post())


def wanted_pages() -> list[PageToSave]:
    """Return the pages of the thread that the GM should save, or save again."""
    worker = game_worker()
    if isinstance(worker.failure, PagesLacking):
        return list(worker.failure.pages)
    with suppress(WolftallyError):
        held = worker.held_game()
        tallies = list(held.days(gm=True).values())[-_DAYS_THAT_MATTER:]
        wanted = {page.number: page for tally in tallies for page in pages_to_save(held.replay(), tally)}
        return [wanted[number] for number in sorted(wanted)]
    return []


@screen.get("/thread")
def page() -> str:
    worker = game_worker()
    with worker.lock:
        game, started = worker.game(), worker.path.exists()
        last_read = worker.held_game().last_read if started else None
        folder = pages_folder(game)
        return render_template(
            "thread.html",
            started=started,
            url=game.thread if is_url(game.thread) else None,
            thread=last_read.facts.thread if last_read and last_read.suits(game) else None,
            can_be_saved=not (last_read and last_read.facts.thread.engine == "discourse"),
            folder=folder,
            files=_files_newest_first(folder) if folder else [],
            first_page=expected_thread(folder) if folder else None,
            wanted=wanted_pages(),
            lacks_pages=isinstance(worker.failure, PagesLacking),
            file_at_fault=started and isinstance(worker.held_game().problem(), GameFileError),
            needs_zone=started and is_about_the_zone(worker.failure),
            finished=game.finished,
            bookmarklet=bookmarklet(),
            watched=recent_games().watched_name(),
            watchable=recent_games().folders.watchable,
        )


def _files_newest_first(folder: Path) -> list[tuple[str, datetime]]:
    """Return the name of each saved page in the folder, with when it was saved."""
    saved = (
        (name, datetime.fromtimestamp(max(modified, 0) / 1e9, UTC)) for name, modified, _ in stamps(folder)
    )
    return sorted(saved, key=lambda file: file[::-1], reverse=True)


@screen.post("/thread/take-out")
def take_out() -> Response:
    worker = game_worker()
    folder = pages_folder(worker.game())
    if not folder:
        raise WolftallyError("This game no longer reads saved pages.")
    set_aside(folder, forms.choice("file", [name for name, _ in _files_newest_first(folder)]))
    worker.wake()
    worker.settle(MOMENT_SECONDS)
    return done(f'The page is now in the folder "{SET_ASIDE}". To bring it back, drop it here.')


@screen.post("/thread/pages")
def add_page() -> Response:
    worker = game_worker()
    if not worker.path.exists():  # the forum has not let the desk read the thread
        start_from_pages(worker.path)
    with forms.about("page"):
        number = take_page(worker.game(), *forms.uploaded_page(), chosen=True)
    if not forms.text("more"):  # this is the last page of the upload
        worker.wake()
        worker.settle(MOMENT_SECONDS)
    return done(f"Page {number} is in.")


@screen.post("/thread/check")
def check_now() -> Response:
    game_worker().wake(poll=True)
    return done()


@screen.post("/thread/watch")
def watch() -> Response:
    name = forms.text("folder") and forms.choice("folder", recent_games().folders.watchable)
    recent_games().preferences.update(watched=name)
    return done(f"Watching {name}." if name else "No folder is watched.")


@screen.post("/thread/use-pages")
def use_pages() -> Response:
    worker = game_worker()
    if not worker.path.exists():
        start_from_pages(worker.path)
        worker.wake()
        worker.settle(MOMENT_SECONDS)
        return done()
    url = worker.game().thread
    if not is_url(url):
        return done()
    edits = [Edit("set", ("thread",), _folder_for(worker, url))]
    if worker.game().live.replies.enabled:
        edits.append(Edit("set", ("live", "replies", "enabled"), False))
    jobs = (name for name in ("inbox", "send", "autopilot") if getattr(worker.game().live, name))
    edits += (Edit("set", ("live", name), False) for name in jobs)
    live = worker.game().live
    was_automatic = len(edits) > 1 or live.webhook or live.gm_webhook
    advice = "The desk no longer posts or sends anything by itself." if was_automatic else ""
    return change("The thread is read from saved pages", *edits, advice=advice)


@screen.post("/thread/use-address")
def use_address() -> Response:
    worker, url = game_worker(), _address_of_no_other_game()
    if not worker.path.exists():
        expect_thread(worker.path.parent, url)
        worker.wake(poll=True)
        worker.settle(MOMENT_SECONDS)
        return done()
    with forms.about("address"):
        return change("The thread is read from the forum", Edit("set", ("thread",), url))


def _address_of_no_other_game() -> str:
    url, own = forms.address("address"), game_worker().path
    for game in recent_games().games():
        is_another = game.path != own and not game.is_removed
        if is_another and has_thread(game.path, lambda engine: url_identity(engine, url)):
            raise forms.FieldError("address", "Another of your games has that thread already.")
    return url


@screen.post("/thread/move")
@with_game
def move(game: HeldGame) -> Response:
    """Move the game to another thread, as from the sign-ups to the game itself.

    A store holds one thread, so the new thread gets a store of its own.
    """
    url, old = _address_of_no_other_game(), game.game
    stores = (f"{game.path.stem}-{number}.store.db" for number in count(2))
    store = next(name for name in stores if not game.path.with_name(name).exists())
    thread = url if is_url(game.game.thread) else _folder_for(game_worker(), url)
    edits = [Edit("set", ("thread",), thread), Edit("set", ("live", "store"), store)]
    # The replay also has the substitutes whom the GM announced only in the old thread.
    subs = game.game.subs if game.problem() else game.replay().game.subs
    edits += edits_for_new_thread(game.game, subs)
    has_votes = not game.problem() and any(tally.attempts for tally in game.days().values())
    risk = (
        "The votes in this thread, and your rulings on its posts, would be left behind." if has_votes else ""
    )
    if waiting := waiting_sign_ups(game):
        risk = (
            f"You have not settled who plays, and this would no longer be asked: {joined_with_and(waiting)}."
        )
    with forms.about("address"):
        answer = change("The game moves to another thread", *edits, risk=risk)
    carry_messages_over(old, game_worker().game())
    return answer


def _folder_for(worker: GameWorker, url: str) -> str:
    """Return the name of a folder for that thread's saved pages, making the folder if need be."""
    folders = map(worker.path.with_name, numbered_names(PAGES))
    folder = next(folder for folder in folders if not folder.exists() or expected_thread(folder) == url)
    expect_thread(folder, url)
    return folder.name


@screen.post("/thread/sign-in")
def sign_in() -> Response:
    worker, user = game_worker(), forms.text("user", "Type your name on the forum.")
    password, code = forms.secret("password", "Type your password."), forms.text("code")

    def job() -> list[str]:
        started = worker.path.exists()
        source = str(worker.path) if started else worker.game().thread
        options = (
            worker.options if started else replace(worker.options, cookies=worker.path.with_name(COOKIES))
        )
        log_in(source, options, user, lambda question, secret: password if secret else code)
        worker.wake(poll=True)
        is_gm = name_key(user) in map(name_key, worker.game().gm)
        advice = " If it is to post your updates, add that name to the GMs under Settings."
        return [f"Signed in as {user}.{'' if is_gm or not started else advice}"]

    worker.run_in_background(Task("sign-in", "Signing in", job))
    return done()


@screen.post("/thread/by-hand")
def start_by_hand() -> Response:
    gm = forms.lines(forms.text("gm", "Type your name on the forum."))
    if not game_worker().path.exists():
        write_by_hand(game_worker().path, gm, forms.names(forms.text("players")))
    game_worker().wake()
    return done(go=url_for("settings.show"))
