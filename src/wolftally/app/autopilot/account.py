"""A game as its forum account sees it during one run, with the means to change it and to write to people."""

import re
import time
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from ...counters.replay import Replay
from ...counters.state import Fate
from ...data.edits import Edit
from ...data.game import Game
from ...data.gamefile.editing import edit_file, edited
from ...data.gamefile.files import parse_table, read_text
from ...data.gamefile.keys import Key
from ...data.live import Live
from ...data.names import name_key
from ...data.storage.mail import Letter
from ...data.storage.store import Pin, Store, UnsentMessage, digest
from ...parsers.engines.known import post_format
from ...reports.document import Document, render
from ...reports.news import chat_messages, heading
from ...scraper import walk
from ...scraper.discord import LONGEST_MESSAGE
from ...scraper.mail.known import mailbox_of
from ...scraper.mail.mailbox import Mailbox
from ..jobs.status import current_cycle
from ..loading.game_files import game_from, load_game
from ..polling.outbox import as_body
from ..polling.settings import api_key_of
from ..store.forum_mirror import ForumMirror
from ..store.sync import facts_of, under_another_file

_LONGEST_TITLE = 50  # characters of the game's title in a subject
_USUAL_FLOOD_SECONDS = 15


def reference_in(subject: str) -> str | None:
    """Return the reference that ends a subject which wolftally wrote, or the subject of a reply to it."""
    found = re.search(r"(?<!^Re): .*\(([0-9a-f]{8})\)\s*$", subject)
    return found[1] if found else None


class Account:
    """Holds the game's replay, its store and its mailbox. The store must be locked while this is in use.

    In a rehearsal, `store` is a copy that is thrown away, the game file is changed only in memory, and what
    would be posted or sent is added to `rehearsal`.
    """

    def __init__(self, mirror: ForumMirror, store: Store, delay: float, *, rehearses: bool = False) -> None:
        self.mirror, self.store = mirror, store
        self.rehearsal: Document | None = [] if rehearses else None
        self.rehearsed_post: Document = []  # the part of the rehearsal that is public
        self.errors: list[str] = []
        self.alarms: list[datetime] = []  # when there will be more to do, if nobody writes anything
        self.has_posted = self.has_sent = False
        self._waits_for_floods = delay > 0
        self._path = Path(mirror.game.file)
        self._rehearsed_text: str | None = None
        self._fates: tuple[Replay, Mapping[str, Fate]] | None = None

    @cached_property
    def replay(self) -> Replay:
        return Replay(facts_of(self.mirror))

    @property
    def fates(self) -> Mapping[str, Fate]:
        """How each seat that is out has left the game, as the latest day stands or closed."""
        if not self._fates or self._fates[0] is not self.replay:
            self._fates = self.replay, self.replay.state_at(current_cycle(self.replay))[0].fates
        return self._fates[1]

    @cached_property
    def mailbox(self) -> Mailbox:
        return mailbox_of(self.mirror.forum, api_key_of(self.mirror.game), self.live.replies.api_user)

    @property
    def live(self) -> Live:
        return self.mirror.game.live

    @property
    def has_mailbox(self) -> bool:
        return self.live.inbox or self.live.send

    @property
    def format(self) -> str:
        return post_format(self.mirror.forum.engine)

    @property
    def title(self) -> str:
        return self.mirror.game.title or (self.mirror.copy.title if self.mirror.copy else "") or "The game"

    def read_new_posts(self) -> None:
        self.mirror.read(None)
        self.replay = Replay(facts_of(self.mirror))

    def edit(self, *edits: Edit) -> None:
        """Change the game file, if the game can still be counted afterwards."""
        if self.rehearsal is None:
            edit_file(self._path, edits, None, self._take_up)
        else:
            key = Key(str(self._path))
            self._rehearsed_text = edited(self._rehearsed_text or read_text(self._path), edits, key)
            self._take_up(parse_table(self._rehearsed_text, key))

    def take_up_changes(self) -> bool:
        """Read the game file again, as the GM may edit it while letters go out. Return whether it differs."""
        game = load_game(self._path)
        if has_changed := game != self.mirror.game:
            self._replay_under(game)
        return has_changed

    def _take_up(self, table: dict[str, Any]) -> None:
        self._replay_under(game_from(table, self._path))

    def _replay_under(self, game: Game) -> None:
        replay = Replay(under_another_file(self.replay.facts, game, self.store.rows(Pin)))
        replay.tallies()
        self.replay, self.mirror.game = replay, game

    def reference(self, *about: object) -> str:
        """Return the code that identifies a post or a message. The game's seed keeps it from players."""
        return digest(self.mirror.forum.thread_id, self.mirror.game.seed, *about)[:8]

    def subject(self, letter_id: str, about: str) -> str:
        return f"{self.title[:_LONGEST_TITLE].strip()}: {about} ({self.reference(letter_id)})"

    def write_to(self, recipient: str, letter_id: str, about: str, lines: Document) -> None:
        """Queue a private message, unless a letter with that id has been queued before."""
        if not self.store.rows(Letter, id=letter_id):
            body = render(lines, self.format).rstrip()
            self.store.save(
                Letter(id=letter_id, recipient=recipient, subject=self.subject(letter_id, about), body=body)
            )

    def report(self, lines: Document, *, needs_the_gm: bool = False) -> None:
        """Add to the GM's news, which a poll prints with --gm and sends to the GM's webhook."""
        self.store.save(UnsentMessage("gm_output", as_body(lines), needs_the_gm))
        if self.live.gm_webhook:
            texts = chat_messages([heading(self.title), *lines], LONGEST_MESSAGE)
            self.store.save(*(UnsentMessage("gm_webhook", text) for text in texts))

    def tell_the_gm(self, letter_id: str, about: str, lines: Document) -> None:
        """Tell the GM something once: in their news, and by private message if the account sends any."""
        if f"told {letter_id}" in self.store.recall("state"):
            return
        recipient = self._gm_to_write_to() if self.has_mailbox else None
        with self.store.db.atomic():
            self.store.remember("state", {f"told {letter_id}": ""})
            self.report(lines, needs_the_gm=True)
            if recipient:
                self.write_to(recipient, letter_id, about, lines)

    def _gm_to_write_to(self) -> str | None:
        """Return the first GM who is not the account itself, or else the first GM."""
        gms = self.mirror.game.gm
        return min(gms, key=self.is_own_name, default=None)

    def is_own_name(self, name: str) -> bool:
        return name_key(name) == name_key(self.mailbox.account())

    def wait_out_the_flood_limit(self) -> None:
        """Pause until the forum will take another post or message from the account."""
        last = self.store.recall("state").get("last sent")
        if last and self._waits_for_floods:
            seconds = self.mailbox.flood_seconds if self.has_mailbox else _USUAL_FLOOD_SECONDS
            due = datetime.fromisoformat(last) + timedelta(seconds=seconds + 1)
            time.sleep(min(max((due - walk.clock()).total_seconds(), 0), seconds + 1))

    def send(self, request: Callable[[], None]) -> None:
        """Make the request that sends a post or a message, and note the time for the flood limit."""
        self.has_sent = True
        try:
            request()
        finally:
            self.store.remember("state", {"last sent": walk.clock().isoformat()})
