"""The finish screen: ending a game, and making its report and its archive."""

from flask import Response, render_template, request
from msgspec.structs import replace

from ...app.game import OpenGame
from ...data.edits import Edit
from ...errors import WolftallyError
from ...reports.document import render
from ...scraper.source import is_url
from ..current import change, game_screen, game_worker, recent_games, with_game
from ..forms import done
from ..session.held_game import HeldGame
from ..session.worker import Task

screen = game_screen("finish")
_ARCHIVE = "archive.db"


@screen.get("/finish")
@with_game
def show(game: HeldGame) -> str:
    return render_template(
        "finish.html",
        finished=game.game.finished,
        today=game.today,
        is_online=is_url(game.game.thread),
        archive=recent_games().folders.games / _ARCHIVE,
    )


@screen.post("/finish")
def finish() -> Response:
    answer = change("The game is over", Edit("set", ("finished",), True))
    game_worker().wake(poll=True)  # to fetch the GM's closing post
    return answer


@screen.post("/resume")
def resume() -> Response:
    answer = change("The game goes on", Edit("remove", ("finished",)))
    game_worker().wake(poll=True)
    return answer


@screen.get("/report")
@with_game
def report(game: HeldGame) -> Response:
    gm = "secrets" in request.args
    name = "report-with-secrets.html" if gm else "report.html"
    page = game.report(gm=gm).encode("utf-8", "replace")
    return Response(
        page, mimetype="text/html", headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@screen.post("/archive")
def archive() -> Response:
    worker, db = game_worker(), recent_games().folders.games / _ARCHIVE

    def job() -> list[str]:
        db.parent.mkdir(parents=True, exist_ok=True)
        worker.read_again()
        (archived,) = OpenGame(str(worker.path), replace(worker.options, offline=True)).archive(db)
        if archived.errors:
            raise WolftallyError(" ".join(archived.errors))
        lines = render(archived.summary, "text").splitlines()
        if archived.withheld:
            lines.append("The roles and orders are left out until you say that the game is over.")
        if worker.failure:
            lines.append("The thread could not be brought up to date, so its last posts may be missing.")
        return lines

    worker.run_in_background(Task("archive", "Archiving", job))
    return done()
