"""The work of a poll that has something to do: replay, news, tally files and the reply."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ...counters.replay import Replay
from ...data.game import Game
from ...data.storage.database import transaction
from ...data.storage.store import UnsentMessage
from ...errors import ThreadError, WolftallyError
from ...reports.document import Document, bold
from ...reports.news import chat_messages, heading
from ...reports.tally import has_closed
from ...scraper.discord import LONGEST_MESSAGE
from ..loading.saved_pages import saving_advice
from ..store.forum_mirror import ForumMirror
from ..store.mirror import START, Mirror
from ..store.sync import facts_of, reread_from
from .news import Item, Newsroom
from .outbox import WEBHOOKS, as_body, as_lines
from .replies import Replier
from .tally_files import write_tally

if TYPE_CHECKING:
    from ..autopilot.pilot import Pilot


class Published(Struct):
    alarms: list[datetime | None]  # when there will be more to do, if the thread stays as it is
    errors: list[str]
    notes: list[str] = []  # for whoever runs the poll


def catch_up(mirror: Mirror, grown: bool) -> Newsroom:
    """Read what is new in the thread. `grown` says that a quick look did not find the thread unchanged.

    The whole day is read again before a result is reported, and every `recheck_minutes` as the thread grows.
    """
    copy = mirror.read(None)
    whole = mirror.read_whole
    try:
        newsroom = _newsroom(mirror)
    except ThreadError:  # a post that can't be read may have been mended since
        if whole or not grown:
            raise
        mirror.read(START)
        return _newsroom(mirror)
    closed, minutes = newsroom.newly_closed(), mirror.game.live.recheck_minutes
    may_have_changed = grown or _may_miss_deletions(mirror)
    stale = may_have_changed and minutes and copy.read_at - copy.checked_at >= timedelta(minutes=minutes)
    if whole or (closed is None and not stale):
        return newsroom
    mirror.read(reread_from(newsroom.replay, copy, closed))
    return _newsroom(mirror)


def publish(
    mirror: Mirror, newsroom: Newsroom, title: str, files: Mapping[Path, bool], pilot: Pilot | None
) -> Published:
    """Queue the news in the store, write the tally files, and post and send what is due."""
    newsroom = _with_the_inbox(newsroom, pilot)
    store, items = mirror.store, newsroom.news()
    with transaction(store.db):
        store.remember("told", {item.subject: item.value for item in items})
        store.save(*_messages(mirror.game, title, items))
    published = Published([newsroom.next_alarm()], [], _new_advice(mirror, newsroom))
    minutes = mirror.game.live.recheck_minutes
    is_open = newsroom.public and not has_closed(newsroom.public[-1])
    if mirror.copy and minutes and is_open and _may_miss_deletions(mirror):
        published.alarms.append(mirror.copy.checked_at + timedelta(minutes=minutes))
    if newsroom.public:
        for path, gm in files.items():
            tallies = newsroom.secret if gm else newsroom.public
            try:
                write_tally(path, tallies[-1])
            except WolftallyError as error:
                published.errors.append(str(error))
    if pilot:
        pilot.act()
        published.errors += pilot.account.errors
        published.alarms += pilot.account.alarms
        if pilot.account.has_posted:
            return published
    if replier := _replier(mirror, newsroom):
        published.errors += replier.settle()
        if pilot and replier.draft():
            pilot.account.wait_out_the_flood_limit()
        try:
            replier.post()
        except WolftallyError as error:
            published.errors.append(str(error))
        published.alarms.append(replier.alarm)
    else:
        store.remember("state", {"replies from": ""})
    return published


def rehearse(
    mirror: Mirror, newsroom: Newsroom, title: str, files: Mapping[Path, bool], gm: bool, pilot: Pilot | None
) -> Document:
    """Return what a real poll would print, send, write and post. The news is not recorded as told."""
    newsroom = _with_the_inbox(newsroom, pilot)
    items = newsroom.news()
    lines = [line for item in items if gm or not item.secret for line in item.lines]
    messages = [*mirror.store.rows(UnsentMessage), *_messages(mirror.game, title, items)]
    for name in WEBHOOKS:
        shown = getattr(mirror.game.live, name) and (gm or name == "webhook")
        if not shown:
            continue
        for message in messages:
            if message.destination == name:
                lines += [[bold(f"Would send to {name}:")], *([line] for line in message.body.split("\n"))]
    if mirror.game.live.gm_webhook and not gm:
        lines.append(["Add --gm to see what gm_webhook would get."])
    lines += [[bold("Would keep up to date:"), f" {path}"] for path in files]
    if pilot:
        lines += _rehearse_the_account(pilot, mirror, gm)
    if not (pilot and pilot.account.has_posted) and (replier := _replier(mirror, newsroom)):
        replier.settle()
        if draft := replier.draft():
            lines += [[bold("Would post in the thread:")], *([line] for line in draft[1].split("\n"))]
    return lines or [["There is nothing to send."]]


def _with_the_inbox(newsroom: Newsroom, pilot: Pilot | None) -> Newsroom:
    """Let the pilot record new orders and answers, and return a newsroom for the game as it then stands."""
    if not pilot:
        return newsroom
    pilot.account.replay = newsroom.replay
    pilot.take_in()
    return (
        newsroom if pilot.account.replay is newsroom.replay else Newsroom(pilot.account.replay, newsroom.told)
    )


def _rehearse_the_account(pilot: Pilot, mirror: Mirror, gm: bool) -> Document:
    """Return what the pilot would tell the GM, post and send. Without `gm`, only the post is shown."""
    pilot.act()
    account, earlier = pilot.account, mirror.store.rows(UnsentMessage)
    news = [
        each for each in account.store.rows(UnsentMessage, destination="gm_output") if each not in earlier
    ]
    lines: Document = [*as_lines(news), *(account.rehearsal or ())]
    if lines and not gm:
        lines = [*account.rehearsed_post, ["Add --gm to see the private messages too."]]
    return [*lines, *([error] for error in account.errors)]


def _may_miss_deletions(mirror: Mirror) -> bool:
    """Whether a deletion may leave the last page as it was, as it does for a moderator's account."""
    return isinstance(mirror, ForumMirror) and mirror.forum.is_signed_in


def _new_advice(mirror: Mirror, newsroom: Newsroom) -> list[str]:
    """Return which pages of the last two days to save again, leaving out advice that was given last time."""
    gaps = [gap.advice for gap in newsroom.replay.thread.gaps]
    advice = [
        *gaps,
        *(line for tally in newsroom.public[-2:] for line in saving_advice(newsroom.replay, tally)),
    ]
    said = mirror.store.recall("state").get("advice", "").split("\n")
    mirror.store.remember("state", {"advice": "\n".join(advice)})
    return [line for line in advice if line not in said]


def _newsroom(mirror: Mirror) -> Newsroom:
    return Newsroom(Replay(facts_of(mirror)), mirror.store.recall("told"))


def _replier(mirror: Mirror, newsroom: Newsroom) -> Replier | None:
    if not mirror.game.live.replies.enabled or mirror.game.finished or not newsroom.public:
        return None
    assert isinstance(mirror, ForumMirror)  # `check_live` has seen to that
    return Replier(mirror, newsroom.replay, newsroom.public)


def _messages(game: Game, title: str, items: Sequence[Item]) -> Iterator[UnsentMessage]:
    """Yield the messages that carry the items to the printed output and to each webhook."""
    for item in items:
        if item.lines:
            yield UnsentMessage(
                "gm_output" if item.secret else "output", as_body(item.lines), item.needs_ruling
            )
    for name in WEBHOOKS:
        lines = [line for item in items if name == "gm_webhook" or not item.secret for line in item.lines]
        if lines and getattr(game.live, name):
            for text in chat_messages([heading(title), *lines], LONGEST_MESSAGE):
                yield UnsentMessage(name, text)
