"""The night screen: whom the GM has heard from, what the night makes of the orders, and the next post."""

from flask import Response, render_template

from ...app.jobs.removed_players import warnings_about_the_removed
from ...app.jobs.roll_call import awaited_in, roll_call
from ...app.jobs.updating import dead_by_morning
from ...counters.draws import NoSeedError
from ...data.edits import Edit
from ...data.names import as_words
from ...data.results.night import Night
from ...data.results.status import Sheet
from ...data.ruleset import RuleSet
from ...errors import GameFileError
from .. import forms
from ..current import change, game_screen, game_worker, in_gm_zone, typed_moment, with_game
from ..private_messages import briefings, messages_of
from ..records import records
from ..session.held_game import HeldGame
from ..session.new_game import new_seed
from .orders import ROLLS, possible_senders
from .thread import wanted_pages

screen = game_screen("night")
_PLAIN_USES = {"weight": "Change a vote's weight", "needs": "Change the votes that a lynch needs"}


@screen.get("/night")
@screen.get("/night/<int:night>")
@with_game
def show(game: HeldGame, night: int | None = None) -> str:
    sheet = game.status(night)
    number, rules = sheet.cycle, game.game.rules_on(sheet.cycle)
    result, obstacle = _result_or_obstacle(game, number)
    day, lines = game.days(gm=True).get(number), roll_call(sheet, rules)
    on_lines = [given.undo.value for line in lines for given in line.given]
    on_lines += (each.end.value for line in lines for each in line.standing)
    seats = sorted(sheet.seats, key=lambda seat: (not seat.alive, seat.player.casefold()))
    return render_template(
        "night.html",
        number=number,
        today=game.today,
        live=game.game.live,
        finished=game.game.finished,
        sheet=sheet,
        rules=rules,
        day=day,
        lines=lines,
        awaited=awaited_in(sheet, [line for line in lines if line.usable]),
        hint=game.replay().days[number].night_hint if day else None,
        has_dusk=bool(day and game.replay().days[number].dusk),
        records=[
            record
            for record in records(game)
            if record.day == number and (record.by_night or record.kind == "orders")
            if record.value not in on_lines or record.kind in ("standing_ends", "passes")
        ],
        result=result,
        obstacle=obstacle,
        needs_seed=isinstance(obstacle, NoSeedError),
        dead=dead_by_morning(game.replay(), result, day.through_post if day else -1),
        messages=[] if obstacle else messages_of(game, number),
        received=[each for each in game.records.messages if each.cycle == number],
        players=[seat.player for seat in seats],
        senders=possible_senders(game, sheet),
        about_the_removed=warnings_about_the_removed(game.replay(), number) if number == game.today else [],
        packs=list(game.game.packs),
        packs_compete=not sheet.hunting and len(_packs_with_a_kill(sheet, rules)) > 1,
        uses={use: _PLAIN_USES.get(use, as_words(use).capitalize()) for use in rules.abilities},
        rolls=ROLLS,
        wanted=wanted_pages(),
    )


def _packs_with_a_kill(sheet: Sheet, rules: RuleSet) -> set[str]:
    """Return the packs that can give an order tonight which their whole team shares."""
    usable = ((seat.pack, each.use) for seat in sheet.seats if seat.pack for each in seat.usable)
    return {pack for pack, use in usable if rules.abilities[use].shared != "no"}


def _result_or_obstacle(game: HeldGame, night: int) -> tuple[Night, GameFileError | None]:
    """Return the night's result, or an empty one and the reason why the night can't be played.

    The orders must stay on the screen either way, as one of them is what the GM has to change.
    """
    try:
        return game.night(night), None
    except GameFileError as error:
        return Night(night=night), error


@screen.get("/unsent")
@with_game
def unsent(game: HeldGame) -> str:
    """Return the part of a page that lists the briefings and last night's results that were never copied."""
    night = game.today - 1
    due = (*briefings(game), *messages_of(game, night)) if night >= 0 else ()
    waiting = [each for each in due if not each.is_copied]
    return render_template("unsent.html", messages=waiting, live=game.game.live)


@screen.post("/night/<int:night>/turn")
@with_game
def whose_turn(game: HeldGame, night: int) -> Response:
    packs = forms.several("hunting", game.game.packs)
    path = ("night", night, "hunting")
    edit = Edit("set", path, packs) if packs else Edit("remove", path)
    return change(f"Night {night}: the turn of {', '.join(packs) or 'the usual pack'}", edit, secret=True)


@screen.post("/night/<int:night>/deadline")
@with_game
def move_deadline(game: HeldGame, night: int) -> Response:
    day, answer = game.replay().days.get(night), forms.text("hint")
    hint = day.night_hint if day else None
    if day and hint and answer == "stays" and not day.night_deadline:
        return change(f"Night {night} has no deadline", hint.ruling)
    as_answered = day and hint and {"moved": hint.deadline, "stays": day.night_deadline}.get(answer)
    moment = as_answered or typed_moment("when", "Pick a date and a time.")
    label = f"Night {night}'s orders are due {in_gm_zone(moment)}"
    edits = Edit("set", ("night", night, "deadline"), moment), *([hint.ruling] if hint else [])
    with forms.about("when"):
        changed = change(label, *edits, advice="" if as_answered else "Tell the players in the thread.")
    game_worker().wake(poll=game.game.live.inbox)  # a poll takes in any order that is no longer late
    return changed


@screen.post("/seed")
@with_game
def add_seed(game: HeldGame) -> Response:
    return change("The desk rolls the dice", *([] if game.game.seed else [new_seed()]))
