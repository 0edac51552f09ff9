"""Posts the tally in the thread when a reply is due, and never posts the same reply twice."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.posts import Post
from ...data.results.tally import Tally
from ...data.results.update import SIGNATURE
from ...data.storage.mail import PostedUpdate
from ...data.storage.store import Posting, digest
from ...errors import WolftallyError
from ...parsers.engines.known import post_format
from ...reports.news import reply_text
from ...reports.tally import has_closed, is_settled
from ...scraper import walk
from ...scraper.replies import ReplyRefused, prepare_reply
from ..store.forum_mirror import ForumMirror
from .news import outcome_digest
from .settings import api_key_of

# How long a reply may take to show in the thread before the GM is told.
_GRACE = timedelta(minutes=4)
_UNSEEN = ("sending", "accepted")  # the states of a reply that has yet to show


class Replier:
    """Posts at most one reply in a poll, as forums limit how fast an account may post."""

    def __init__(self, mirror: ForumMirror, replay: Replay, tallies: Sequence[Tally]) -> None:
        assert replay.now
        self.mirror, self.replay, self.tallies, self.now = mirror, replay, tallies, replay.now
        self.store, self.settings = mirror.store, replay.game.live.replies
        self._format = post_format(mirror.forum.engine)
        self.log = self.store.rows(Posting)
        self.alarm: datetime | None = None  # when to look again, if the thread stays as it is
        # The days that were over before replies were turned on get none.
        state = self.store.recall("state")
        self.first_day = int(state.get("replies from") or tallies[-1].day)
        self._is_first_poll = "handled" not in state

    def draft(self) -> tuple[Posting, str] | None:
        """Return the record and the text of the reply that is due, if any."""
        if waiting := [posting for posting in self.log if posting.state in _UNSEEN]:
            self.alarm = waiting[0].at + _GRACE
            return None
        for tally in self._current_tallies():
            posted = [posting for posting in self.log if posting.day == tally.day]
            outcome, final = outcome_digest(tally), tally.status == "final"
            if (posted and posted[-1].tally == outcome) or not self._is_due(tally, posted):
                continue
            # Every store gives the reference the same prefix, so a second store doesn't repeat the reply.
            repeats = sum(posting.tally == outcome for posting in posted)
            prefix = digest(tally.day, outcome, repeats, None if final else len(tally.history))[:12]
            if not self._is_posted(prefix):
                reference = prefix + secrets.token_hex(3)  # so that nobody can post all of it beforehand
                last = self.replay.thread.posts[-1].number
                posting = Posting(reference, tally.day, final, outcome, last, walk.clock(), "sending")
                corrects = final and any(earlier.final for earlier in posted)
                return posting, reply_text(tally, reference, self._format, corrects=corrects)
        return None

    def _current_tallies(self) -> list[Tally]:
        """Return the tallies that may get a reply: the latest closed day's, and then the open day's."""
        closed = [tally for tally in self.tallies if has_closed(tally) and tally.day >= self.first_day]
        in_an_update = {update.day for update in self.store.rows(PostedUpdate)}
        closed = [tally for tally in closed[-1:] if tally.day not in in_an_update]
        still_open = [tally for tally in self.tallies[-1:] if not has_closed(tally)]
        return closed + still_open

    def settle(self) -> list[str]:
        """Look in the thread for the replies not yet seen there, and return what the GM should know.

        A missing reply is not sent again: it may be in a queue, for a moderator or at the server.
        """
        errors = []
        for place, posting in enumerate(self.log):
            if posting.state not in _UNSEEN:
                continue
            if self._first_post_containing(posting.reference):
                self.log[place] = replace(posting, state="done")
            elif self.now >= posting.at + _GRACE:
                self.log[place] = replace(posting, state="lost")
                errors.append(
                    f"The reply with day {posting.day}'s tally has not shown in the thread, and won't be "
                    "sent again. If it is not waiting for a moderator, post it yourself from: "
                    f"wolftally count GAME --day {posting.day} --format {self._format}"
                )
        return errors

    def post(self) -> None:
        """Record what `settle` found, and post the reply that is due."""
        self.store.remember("state", {"replies from": str(self.first_day)})
        self.store.save(*(set(self.log) - set(self.store.rows(Posting))))
        if not (draft := self.draft()):
            return
        posting, text = draft
        key = api_key_of(self.replay.game)
        try:
            send = prepare_reply(self.mirror.forum, text, key, self.settings.api_user)
        except WolftallyError as error:
            raise ReplyRefused(f"The tally was not posted. {error}") from None
        posting = replace(posting, id=max((other.id or 0 for other in self.log), default=0) + 1)
        self.store.save(posting)
        try:
            send()
        except ReplyRefused as error:
            self.store.remove(Posting, "id = ?", posting.id)
            raise ReplyRefused(f"The tally was not posted; the next poll will try again. {error}") from None
        except WolftallyError as error:
            raise WolftallyError(
                f"The tally may not have been posted; the next poll will look. {error}"
            ) from None
        self.store.save(replace(posting, state="accepted"))
        self.alarm = posting.at + _GRACE

    def _is_due(self, tally: Tally, posted: Sequence[Posting]) -> bool:
        """Whether the tally should be posted now, given the day's earlier replies.

        If only time has yet to pass, this sets `alarm` to the moment when the reply falls due.
        """
        if has_closed(tally):
            return is_settled(tally) or (tally.status == "open" and not tally.rests_on)
        if tally.rests_on or not (posted or tally.votes):
            return False
        opening = self.replay.days[tally.day].posts[0]
        number, at = (posted[-1].after_post + 1, posted[-1].at) if posted else (opening.number, opening.time)
        if 0 < self.settings.every_posts <= tally.through_post - number:
            return True
        if not self.settings.every_minutes:
            return False
        due = at + timedelta(minutes=self.settings.every_minutes) if at else self.now
        if due > self.now:
            self.alarm = due
        return due <= self.now

    def _is_posted(self, prefix: str) -> bool:
        """Whether a reply whose reference starts with `prefix` is in the thread already.

        Anyone can work out the prefix, so only a post by a GM or by the replying account counts. A new store
        doesn't know which account replies, so it trusts a signed tally from anyone who is not a player.
        """
        roster, posts = self.replay.roster, self.replay.thread.posts
        found = [post for post in posts if prefix in post.html and not post.deleted]
        if not found:
            return False
        replies = (self._first_post_containing(posting.reference) for posting in self.log)
        replying_accounts = {post.author for post in replies if post}
        if any(post.author in replying_accounts or roster.is_gm(post.author) for post in found):
            return True
        return self._is_first_poll and any(
            SIGNATURE in post.html and not roster.seat_named(post.author, post.number) for post in found
        )

    def _first_post_containing(self, reference: str) -> Post | None:
        return next(
            (post for post in self.replay.thread.posts if any(reference in t for t in post.texts)), None
        )
