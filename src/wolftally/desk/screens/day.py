"""The day screen: the count, the questions for the GM, and the votes that the GM has not seen yet."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import takewhile

from flask import Response, render_template
from msgspec.structs import replace

from ... import limits
from ...app.jobs.questions import OpenQuestion
from ...app.jobs.updating import drawn_by_lot
from ...counters.day.advice import STILL_OPEN
from ...data.edits import Edit
from ...data.results.tally import Flag, Option, Tally
from ...data.times import read_moment
from ...errors import WolftallyError, without_advice
from ...reports.document import bold
from ...reports.tally import joined_with_and
from ...reports.tally_formats import tally_to_post
from ...scraper.source import is_url
from .. import forms
from ..current import (
    change,
    for_the_forum,
    forum_format,
    game_screen,
    game_worker,
    in_gm_zone,
    post_shown,
    risk_of_an_old_copy,
    tally_of,
    typed_moment,
    with_game,
    with_times_in_gm_zone,
)
from ..fields import Field, changed
from ..forms import FieldError, done
from ..records import SECRET_KINDS, records
from ..rulings import questions
from ..session.held_game import HeldGame
from ..session.worker import Notes
from .thread import wanted_pages

screen = game_screen("day")
_MOST_NEWS = 8
_FORUM_SECONDS = 8  # how long the close of a day waits for the latest posts


@screen.get("/day")
@screen.get("/day/<int:day>")
@with_game
def show(game: HeldGame, day: int | None = None) -> str:
    if not game.days(gm=True):
        return _page_before_first_day(game)
    day = max(game.days()) if day is None else day
    tally, gm_tally = tally_of(game, day), tally_of(game, day, gm=True)
    now = datetime.now(UTC)
    counts_down = tally.status == "open" and tally.deadline is not None
    public_count = replace(tally, now=now)
    notes = game_worker().notes.read()
    open_questions = questions(game, day)
    questioned_posts = {question.post.number for question in open_questions if question.post}
    seen = _seen_posts(game, notes)
    news = [attempt for attempt in tally.attempts if attempt.post_id not in seen]
    return render_template(
        "day.html",
        tally=tally,
        secret=gm_tally,
        days=game.days(gm=True),
        thread=game.replay().thread,
        count=tally_to_post(public_count, forum_format(game)),
        count_as_text=tally_to_post(public_count, "text"),
        stale_at=_when_the_minutes_left_change(tally.deadline, now) if counts_down else None,
        is_overdue=counts_down and tally.deadline and tally.deadline <= now,
        reminder=for_the_forum(game, [[bold("Yet to vote:"), " ", ", ".join(tally.not_voting)]]),
        questions=[(question, list(_by_outcome(question, tally))) for question in open_questions],
        flags=[flag for flag in tally.flags if flag.post not in questioned_posts],
        secret_flags=[
            flag for flag in gm_tally.flags if flag not in tally.flags and flag.post not in questioned_posts
        ],
        news=news[::-1][:_MOST_NEWS],
        more_news=max(len(news) - _MOST_NEWS, 0),
        new_flags=[
            flag for flag in tally.flags if flag.post_id in seen and _flag_id(flag) not in notes.seen_flags
        ],
        note_field=_note_field(game, day),
        flag_ids=[_flag_id(flag) for flag in tally.flags],
        draws=_draws(game, gm_tally),
        has_roles=bool(game.game.roles),
        overruled=game.game.facts(day).lynched,
        finished=game.game.finished,
        is_ended_in_thread=game.replay().schedule.has_ended,
        live=game.game.live,
        wanted=wanted_pages(),
        remarks=list(filter(None, map(without_advice, game.replay().facts.notes))),
        records=[record for record in records(game) if record.day == day and not record.by_night],
    )


def _draws(game: HeldGame, tally: Tally) -> list[str]:
    """Return a warning for each victim of the latest day whom chance has picked."""
    if not tally.also_dead or tally.day != game.today:
        return []
    return game.once("draws", lambda: list(drawn_by_lot(game.replay().state_at(tally.day)[0], tally.day)))


def _when_the_minutes_left_change(deadline: datetime | None, now: datetime) -> datetime | None:
    return now + (deadline - now) % timedelta(minutes=1) if deadline and deadline > now else None


def _page_before_first_day(game: HeldGame) -> str:
    players = [occupants[-1] for occupants in game.replay().roster.seats.values()]
    listed = for_the_forum(game, [[bold(f"Players ({len(players)}):")], *([name] for name in players)])
    return render_template("eve.html", game=game.game, players=players, listed=listed, wanted=wanted_pages())


def _by_outcome(question: OpenQuestion, tally: Tally) -> Iterator[tuple[str, str | None, list[Option]]]:
    """Yield the answers in groups, each with the words that lead up to its outcome, and that outcome."""
    outcomes = list(dict.fromkeys(option.outcome for option in question.options))
    lead = "If the day ended now" if tally.status == "open" and STILL_OPEN not in outcomes else "Leads to"
    for outcome in outcomes:
        options = [option for option in question.options if option.outcome == outcome]
        yield lead, None if outcomes == [STILL_OPEN] else outcome, options


def _flag_id(flag: Flag) -> str:
    return sha256(f"{flag.post_id} {flag.kind} {flag.message}".encode(errors="replace")).hexdigest()[:8]


def _seen_posts(game: HeldGame, notes: Notes) -> set[str]:
    """Return the ids of the posts up to the one that the GM last marked as seen."""
    posts, last = game.replay().thread.posts, game.post(notes.seen_id)
    if not last:
        return {post.id for post in posts if post.number <= notes.seen_post}
    return {last.id, *(post.id for post in takewhile(lambda post: post is not last, posts))}


@screen.post("/seen")
@with_game
def mark_seen(game: HeldGame) -> Response:
    """Mark as seen the posts and flags that the page showed. More may have come in since."""
    notes, post = game_worker().notes, post_shown(game)
    notes.update(seen_flags=tuple(dict.fromkeys((*notes.read().seen_flags, *forms.text("flags").split()))))
    if post.id not in _seen_posts(game, notes.read()):
        notes.update(seen_post=post.number, seen_id=post.id)
    return done()


@screen.post("/day/<int:day>/answer")
@with_game
def answer(game: HeldGame, day: int) -> Response:
    """Record the GM's answer to a question.

    A request only picks among the edits on offer, so it can't write what it likes in the game file.
    """
    tally_of(game, day)  # raises if there is no such day
    for question in questions(game, day):
        post_id = question.post.id if question.post else ""
        for option in question.options:
            if option.edit and (post_id, option.ruling) == (forms.text("post"), forms.text("ruling")):
                subject = f"Post {question.post.number}" if question.post else f"Day {day}'s tie"
                secret = option.edit.path[-1] in SECRET_KINDS
                return change(f"{subject}: {with_times_in_gm_zone(option.label)}", option.edit, secret=secret)
    raise WolftallyError("That question has been settled meanwhile. Look at the day again.")


@screen.post("/day/<int:day>/deadline")
@with_game
def move_deadline(game: HeldGame, day: int) -> Response:
    """Move or set a day's deadline. The day may be one that the GM's next post has yet to open."""
    with forms.about("when"):
        if hours := forms.number("hours"):
            # The hours are added to the deadline that the page showed, so a repeated request adds them once.
            shown = read_moment(forms.text("shown"))
            moment = shown + timedelta(hours=min(max(hours, -48), 48))
            if tally_of(game, day).deadline not in (shown, moment):
                raise WolftallyError("The deadline has been moved meanwhile. Look at it again.")
        else:
            moment = typed_moment("when", "Pick a date and a time.")
        label = f"Day {day}'s deadline is {in_gm_zone(moment)}"
        edits = [Edit("set", ("day", day, "deadline"), moment)]
        if closes := game.game.facts(day).closes:
            label += f", and it no longer closes after post {closes.post}"
            edits.append(Edit("remove", ("day", day, "closes")))
        return change(label, *edits)


@screen.post("/day/<int:day>/note")
@with_game
def save_note(game: HeldGame, day: int) -> Response:
    return change(
        f"Day {day}: your note under the count", *(edit for _, edit in changed([_note_field(game, day)]))
    )


def _note_field(game: HeldGame, day: int) -> Field:
    hint = "It is public. Once posted, it is read like any other words of yours."
    return Field(("day", day, "note"), "Your note", "prose", game.game.facts(day).note, hint)


@screen.post("/day/<int:day>/result")
@with_game
def last_word(game: HeldGame, day: int) -> Response:
    """Record who the GM says was lynched, whatever the count says."""
    tally = tally_of(game, day)
    names = forms.several("lynched", tally.living)
    label = f"Day {day}: {', '.join(names) or 'nobody'} {tally.words.lynched}"
    return change(label, Edit("set", ("day", day, "lynched"), names))


@screen.post("/day/<int:day>/close")
def close(day: int) -> Response:
    """Close the day at the last post that the page showed. This is the one click that waits for the forum."""
    worker, is_up_to_date = game_worker(), False
    if is_url(worker.game().thread):
        worker.wake(poll=True)
        is_up_to_date = worker.settle(_FORUM_SECONDS) and not worker.failure
    return _close(day=day, is_up_to_date=is_up_to_date)


@with_game
def _close(game: HeldGame, day: int, is_up_to_date: bool) -> Response:
    post, harm = post_shown(game), "Any vote since then would not count."
    unseen = dict.fromkeys(each.author for each in tally_of(game, day).attempts if each.post > post.number)
    if unseen:
        risk = (
            f"{joined_with_and(list(unseen))} voted after post {post.number}, and that would not count. "
            "To count it, leave this, and close the day again."
        )
    elif not (risk := risk_of_an_old_copy(game, harm)) and not is_up_to_date:
        risk = (
            f"The desk has seen nothing after post {post.number}, and can't ask the forum now. {harm} "
            "Look at the thread's last page first."
        )
    edit = Edit("set", ("day", day, "closes"), post.ref)
    return change(f"Day {day} closes after post {post.number}", edit, risk=risk)


@screen.post("/open-day")
@with_game
def open_day(game: HeldGame) -> Response:
    day = max(game.replay().days, default=0) + 1
    post = forms.whole_number("post", forms.text("post", "Type the number of the day's first post."))
    with forms.about("post"):
        return change(f"Day {day} opens at post {post}", Edit("set", ("day", day, "opens"), post))


@screen.post("/day/<int:day>/check")
@with_game
def check(game: HeldGame, day: int) -> Response:
    """Check a pasted tally against the count, or else the day's tallies that are posted in the thread."""
    draft = None if forms.text("posted") else forms.text("draft", "Paste a tally first.")
    if draft and len(draft.encode(errors="replace")) > limits.DRAFT_BYTES:
        raise FieldError("draft", f"That is over the limit of {limits.DRAFT_BYTES:,} bytes.")
    with forms.about("draft"):
        return done(result=render_template("checked.html", check=game.check(draft=draft, day=day)))
