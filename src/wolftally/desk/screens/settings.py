"""The settings screen: the game's players and GMs, its rule set and its house rules."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from flask import Response, render_template, url_for
from msgspec.structs import replace

from ...app.editing.dependents import edits_for_new_players, edits_for_new_rule_set
from ...app.editing.rule_changes import edits_from_day, first_days, moved_deadline
from ...app.loading.rule_books import load_rules, shipped_rule_sets
from ...data.edits import Edit
from ...data.game import Game
from ...data.gamefile.conversion import plain_keys
from ...data.gamefile.keys import Key
from ...data.names import as_words
from ...data.ruleset import RuleSet
from ...errors import GameFileError, WolftallyError, without_advice
from ...reports.tally import joined_with_and, verdict
from ...scraper.source import is_url
from .. import forms
from ..current import change, game_screen, game_worker, in_gm_zone, remember_zone, with_game
from ..fields import Field, FieldKind, changed
from ..forms import FieldError, done
from ..records import records
from ..session.held_game import HeldGame
from ..showing import is_about_the_zone

screen = game_screen("settings")
_FORMATS = {"": "As the forum takes it", "bbcode": "BBCode", "markdown": "Markdown", "text": "Plain text"}
_DATE_ORDERS = {"": "Work it out", "DMY": "Day first", "MDY": "Month first", "YMD": "Year first"}
_CHOICES = {
    "result": {"most-votes": "Whoever has the most votes", "majority": "Only a player with a majority"},
    "ties": {
        "all": "All of the tied are lynched",
        "none": "Nobody is lynched",
        "first": "The first to reach the total",
        "random": "A random one of the tied",
        "gm": "I decide",
    },
    "vote_style": {"bold": "In bold", "heading": "In bold or in a heading", "plain": "In any type"},
    "final_totals": {"cast": "The votes as cast", "true": "The totals with secret weights"},
    "publish": {"after-update": "After my update", "at-close": "At the close"},
    "reveal": {"nothing": "Nothing", "team": "The team", "calling": "The role", "all": "Role and traits"},
}
# The fields for the keys of [house], by group. Each is a key, a kind, a label and a hint.
_HOUSE: dict[str, list[tuple[str, FieldKind, str, str]]] = {
    "The day": [
        ("deadline", "daily", "Daily deadline", "Leave the time empty to close each day yourself."),
        (
            "day_length",
            "length",
            "A day lasts",
            "Such as 48h or 7d. With a daily deadline, a number of days.",
        ),
        ("prod_after", "length", "A prod is due after", "Such as 36h. Leave it empty for no prods."),
        ("result", "choice", "Who is lynched", ""),
        ("ties", "choice", "In a tie", ""),
        ("hammer", "tick", "A majority ends the day at once", ""),
    ],
    "The night": [
        ("night_length", "length", "A night lasts", "Such as 48h, from your post at dusk."),
        ("separate_nights", "tick", "I post at dusk, and again at dawn", ""),
        ("opening_night", "tick", "Orders are expected before the first day", ""),
    ],
    "Votes": [
        ("no_lynch", "tick", "Players may vote for nobody", ""),
        ("self_votes", "tick", "Players may vote for themselves", ""),
        ("unvote_first", "tick", "A new vote needs an unvote first", ""),
        ("exact_names", "tick", "Only full names and aliases count", ""),
        ("bare_names", "tick", "A bold name alone is a vote", ""),
        ("spelling_edits", "tick", "An edit that keeps the target is fine", ""),
        ("vote_words", "list", 'Other words for "vote"', "With commas between them."),
        ("unvote_words", "list", 'Other words for "unvote"', "With commas between them."),
        ("no_lynch_words", "list", 'Other words for "no lynch"', "With commas between them."),
        ("day_words", "list", 'Your words for "Day"', 'As in "Day 2", with commas between them.'),
        ("night_words", "list", 'Your words for "Night"', "With commas between them."),
        ("vote_style", "choice", "A vote counts", ""),
        ("min_font_size", "number", "Smallest type that counts", "In pixels. Normal text is 15."),
    ],
    "Missed votes": [
        ("penalty_at", "number", "Tell me from missed vote number", "0 is never."),
        ("autolynch_at", "number", "Autolynch at missed vote number", "0 is never."),
        ("misses_in_a_row", "tick", "Only misses in a row count", ""),
        ("autolynch_first", "tick", "Autolynch before the votes are counted", ""),
    ],
    "What the players are told": [
        ("reveal", "choice", "A death reveals", ""),
        ("final_totals", "choice", "The final count shows", ""),
        ("publish", "choice", "Automatic posts give the result", ""),
        ("lynch_word", "text", 'Our word for "lynch"', ""),
        ("lynched_word", "text", 'Our word for "lynched"', ""),
        ("gm_word", "text", 'Our word for "GM"', ""),
    ],
}
_ACCOUNT_JOBS = {
    "inbox": (
        "Read orders from the account's inbox",
        "Each player gets a receipt. Unsure orders wait for you.",
    ),
    "send": ("Send messages and updates from the account", "You get a button for it, beside Copy."),
    "autopilot": ("Autopilot", "It posts each update when it is due, and asks you when in doubt."),
}
_POWERS = {
    "one_ability_a_cycle": "One order a player in each day and night",
    "brutal_chains": "A Brutal's victim can be brutal in turn",
    "brutal_at_random": "A Brutal with no target strikes at random",
}
_WEIGHTS = {"weights": "{}'s vote is worth", "needs": "More votes that it takes to lynch {}"}
_DEADLINE_SETTINGS = (("house", "deadline"), ("house", "day_length"))
_SECRET_GROUPS = ("Powers", "Automatic posts")
_OPEN_AT_FIRST = ("The game", "The day", "The night")


@cache
def _rule_sets() -> dict[str, str]:
    return {name: load_rules(name, {}, Path(), Key("")).title for name in shipped_rule_sets()}


@screen.app_template_global()
@cache
def time_zones() -> list[str]:
    places = (zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return ["GMT", *sorted(places)]


def _first_days(held: HeldGame) -> list[int]:
    """Return the days from which a change could hold, the usual choice first. Day 0 is the whole game.

    Until the GM has looked a drafted game over, a change corrects the draft, and so is for the whole game.
    """
    return [0] if held.problem() or game_worker().notes.read().guesses else first_days(held.days(gm=True))


def _groups(held: HeldGame) -> dict[str, list[Field]]:
    """Return the form's fields, under the title of each group that has any."""
    game, rules = held.game, held.game.rules_on(_first_days(held)[0])
    chosen = str(plain_keys(held.table, Key(""))["rules"])
    groups = {
        "The game": [
            Field(("title",), "Name", "text", game.title, "Leave it empty to use the thread's title."),
            # A rule set of the GM's own is a file, so it is offered only if the game file names it.
            Field(("rules",), "Rule set", "choice", chosen, choices={chosen: rules.title} | _rule_sets()),
            Field(
                ("players",), "Players at the start", "lines", game.players, "One a line, as on the forum."
            ),
            Field(("gm",), "GMs", "lines", game.gm, "Nothing that they post is a vote."),
        ]
    }
    for title, settings in _HOUSE.items():
        groups[title] = [
            Field(("house", key), label, kind, getattr(rules, key), hint, _CHOICES.get(key, {}))
            for key, kind, label, hint in settings
        ]
    groups["The day"][0] = _deadline_in_force(held, groups["The day"][0])
    groups["Powers"] = list(_powers(rules))
    groups["Public vote weights"] = [
        Field(("house", key, name), label.format(name), "number", getattr(rules, key).get(name))
        for name in game.players
        for key, label in _WEIGHTS.items()
    ]
    need = "Deadlines need it on this forum." if _needs_zone(held) else "Most forums don't need it."
    zone_hint = f"The zone in which the forum shows you its times. {need}"
    groups["The forum's dates"] = [
        Field(("forum_timezone",), "Time zone", "zone", game.forum_timezone, zone_hint),
        Field(("date_order",), "In a date such as 04-05", "choice", game.date_order, choices=_DATE_ORDERS),
    ]
    groups["Automatic posts"] = list(_automatic_posts(held))
    return {title: fields for title, fields in groups.items() if fields}


def _needs_zone(held: HeldGame) -> bool:
    """Whether the forum's times lack a zone. Once the game is under way, that shows as an error."""
    problem = held.problem()
    is_new = game_worker().notes.read().guesses or not (problem or held.days())
    posts = held.last_read.facts.thread.posts if held.last_read and is_new else ()
    has_failed = any(map(is_about_the_zone, (problem, game_worker().failure)))
    return has_failed or any(post.local_time and not post.time for post in posts)


def _deadline_in_force(held: HeldGame, field: Field) -> Field:
    """Return the daily deadline's field with the time that the count uses, which a GM's post may have set."""
    if held.problem() or not held.days():
        return field
    day, tally = held.replay().days[held.today], held.days()[held.today]
    hints = [field.hint]
    if day.posted_daily and not held.game.later_rules.keys() - range(held.today + 1):
        field = replace(field, value=day.posted_daily.time)
        hints = [f"This is from your post {day.posted_daily.post}."]
    if tally.status == "open" and tally.deadline:
        hints.append(f"Day {tally.day} closes on {in_gm_zone(tally.deadline)}. You can move that under Day.")
    return replace(field, hint=" ".join(hints))


def _powers(rules: RuleSet) -> Iterator[Field]:
    for use, ability in rules.abilities.items():
        if ability.roles:
            path, name = ("house", "abilities", use), as_words(use).capitalize()
            yield Field((*path, "chance"), f"{name}: chance in %", "percent", ability.chance)
            yield Field((*path, "uses"), f"{name}: uses in a game", "number", ability.uses)
    if not rules.roles:
        return
    for key, label in _POWERS.items():
        if "brutal" in rules.roles or "brutal" not in key:
            yield Field(("house", key), label, "tick", getattr(rules, key))


def _automatic_posts(held: HeldGame) -> Iterator[Field]:
    live = held.game.live
    if is_url(held.game.thread):
        replies = "Sign in on the Thread screen first, and ask the forum's staff."
        yield Field(("live", "webhook"), "Discord webhook for the players", "password", live.webhook)
        yield Field(("live", "gm_webhook"), "Discord webhook for you", "password", live.gm_webhook)
        if held.last_read and held.last_read.facts.thread.engine == "discourse":
            hint = "Discourse takes posts and messages only with one. The forum's staff can make it."
            yield Field(("live", "replies", "api_key"), "API key", "password", live.replies.api_key, hint)
            yield Field(("live", "replies", "api_user"), "The key's account", "text", live.replies.api_user)
        label = "Post the public count in the thread"
        yield Field(("live", "replies", "enabled"), label, "tick", live.replies.enabled, replies)
        for key, (label, hint) in _ACCOUNT_JOBS.items():
            yield Field(("live", key), label, "tick", getattr(live, key), hint)


@screen.get("/settings")
@with_game
def show(game: HeldGame) -> str:
    notes, problem = game_worker().notes.read(), game.problem()
    return render_template(
        "settings.html",
        groups=_groups(game),
        unfolded=(*_OPEN_AT_FIRST, "The forum's dates") if _needs_zone(game) else _OPEN_AT_FIRST,
        secret_groups=_SECRET_GROUPS,
        guesses=notes.guesses,
        progress=_progress(game) if notes.guesses and not problem else "",
        later_rules=[record for record in records(game) if record.kind == "house"],
        first_days={
            str(day): f"From day {day} on" if day else "For the whole game" for day in _first_days(game)
        },
        formats=_FORMATS,
        chosen_format=notes.format,
    )


def _progress(game: HeldGame) -> str:
    """Return which day the desk takes it to be, and who is dead, for the GM to check a drafted game by."""
    if not game.days():
        return "The first day has not opened yet."
    tally, roster = game.days()[game.today], game.replay().roster
    dead = [name for name in roster.named(roster.seats, tally.through_post) if name not in tally.living]
    today = f"It is day {tally.day}" if tally.status == "open" else f"Day {tally.day} has closed"
    result = "" if tally.status == "open" else f" {verdict(tally)}"
    earlier = f"Out of the game before it: {joined_with_and(dead) or 'nobody'}."
    return f"{today}, with {len(tally.living)} alive.{result} {earlier}"


@screen.post("/settings")
@with_game
def save(game: HeldGame) -> Response:
    groups = _groups(game)
    changes = list(changed(field for fields in groups.values() for field in fields))
    secret = any(field in groups.get(title, ()) for field, _ in changes for title in _SECRET_GROUPS)
    day = _chosen_first_day(game)
    label = f"Settings: {', '.join(field.label for field, _ in changes)}"
    edits: list[Edit] = []
    for field, edit in changes:
        with forms.about(field.name):
            _refuse_a_bad_webhook(edit)
            edits += _with_what_follows(game.game, day, edit)
    if any(field.kind == "daily" and field.typed() for field, _ in changes):
        remember_zone(forms.zone("house.deadline:zone"))
    if day and any(edit.path[0] == "house" for _, edit in changes):
        label += f", from day {day} on"
    if any(field.name == "rules" for field, _ in changes):
        # The page showed the old rule set's settings, so the GM has yet to agree to the new one's.
        advice = "Each rule set has settings of its own, so look them over again."
        return _save_edits(label, edits, secret=secret, advice=advice)
    more: dict[str, Any] = {"go": url_for("day.show")} if game_worker().notes.read().guesses else {}
    if changes:
        for_today, advice = _todays_deadline(game, day, [edit for _, edit in changes])
        answer = _save_edits(label, edits + for_today, secret=secret, advice=advice, **more)
    else:
        answer = done("" if more else "Nothing needed changing.", **more)
    game_worker().notes.update(guesses=())
    if game_worker().poll_errors:  # the new settings may have put that right
        game_worker().wake(poll=True)
    return answer


def _refuse_a_bad_webhook(edit: Edit) -> None:
    is_a_webhook = edit.path in (("live", "webhook"), ("live", "gm_webhook"))
    if is_a_webhook and edit.value and not edit.value.lower().startswith(("http", "$")):
        raise WolftallyError("Paste the webhook's address, which starts with https://.")


def _with_what_follows(game: Game, day: int, edit: Edit) -> list[Edit]:
    """Return the edits that save one changed field, so that it holds from that day on."""
    match edit.path:
        case ("house", *_):
            return list(edits_from_day(game, day, edit))
        case ("players",):
            return [edit, *edits_for_new_players(game, edit.value)]
        case ("live", "replies", "api_key" | "api_user"):  # the section has to have `enabled`
            return [Edit("set", ("live", "replies", "enabled"), game.live.replies.enabled), edit]
        case ("rules",):
            return [edit, *edits_for_new_rule_set()]
    return [edit]


def _todays_deadline(game: HeldGame, first_day: int, edits: list[Edit]) -> tuple[list[Edit], str]:
    """Return any edit that the open day's deadline needs to follow these edits, and what to tell the GM."""
    settings = {str(edit.path[1]): edit.value for edit in edits if edit.path in _DEADLINE_SETTINGS}
    if not settings or game.problem() or game_worker().notes.read().guesses:
        return [], ""
    tally = game.days().get(game.today)
    if not (tally and tally.status == "open" and tally.deadline and first_day <= tally.day):
        return [], ""
    day, moment = game.replay().days[tally.day], None
    with suppress(ValueError):  # a length that can't be read is refused when the edits are saved
        moment = moved_deadline(day, game.game.rules_on(day.number), settings)
    if moment and moment != tally.deadline:
        edit = Edit("set", ("day", day.number, "deadline"), moment)
        return [edit], f"Day {day.number} now closes on {in_gm_zone(moment)}."
    stays = f"Day {day.number} still closes on {in_gm_zone(tally.deadline)}."
    return [], stays if day.has_own_deadline else ""


def _chosen_first_day(game: HeldGame) -> int:
    days = list(map(str, _first_days(game)))
    return int(forms.choice("from_day", days) if forms.text("from_day") else days[0])


def _save_edits(label: str, edits: list[Edit], **more: Any) -> Response:
    try:
        return change(label, *edits, **more)
    except GameFileError as error:
        # The form's fields are named after the keys of [house], whichever day they are saved under.
        error.key = re.sub(r"^day\.\d+\.(?=house\.)", "", error.key)
        if any(edit.path == ("rules",) for edit in edits) and not error.key.startswith(("house", "players")):
            problem = f"The game's roles and orders don't fit that rule set: {without_advice(error.problem)}"
            advice = "Before the first day, you can take back the deal under Roles."
            raise FieldError("rules", f"{problem} {advice}", secret=True) from None
        raise


@screen.post("/settings/format")
def choose_format() -> Response:
    game_worker().notes.update(format=forms.text("format") and forms.choice("format", _FORMATS))
    return done("Saved.")
