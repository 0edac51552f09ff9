"""Finds the tallies in a thread or a draft, and sets each beside the recount of its day."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import BinaryIO

from msgspec.structs import replace

from ... import limits
from ...counters.draws import NoSeedError
from ...counters.replay import Replay
from ...data.posts import Post
from ...data.results.check import Check, Checked
from ...errors import WolftallyError
from ...parsers.markup.size_limits import read_post
from ...parsers.tallies.listing import typed_lines
from ...parsers.tallies.reader import PostedTally, TallyReader
from .differences import Comparison
from .recount import Recount, directory_of

_JSON = re.compile(r'\s*\{\s*"')  # its pairs would be read back to front
_LAYOUT = 'A tally has lines such as "Rudd (2): Pike, Tench", with the names in the game file.'


def check_thread(replay: Replay, post: int | None, day: int | None) -> Check:
    """Every tally that a GM posted, or those in one post by anyone."""
    checker = _Checker(replay, day, sure=post is not None)
    posts = [each for each in replay.thread.posts if not each.deleted]
    if post is None:
        found = (tally for each in posts if replay.roster.is_gm(each.author) for tally in checker.post(each))
        return Check(tuple(tally for tally in found if day in (None, tally.day)))
    asked = next((each for each in posts if each.number == post), None)
    if asked is None:
        raise WolftallyError(f"There is no post {post}: the thread ends at post {posts[-1].number}.")
    if not (tallies := tuple(checker.post(asked, day))):
        raise WolftallyError(
            f"Post {post}, by {asked.author}, holds no tally of a day that had opened by then. "
            f"Quotes are not read. {_LAYOUT}"
        )
    return Check(tallies)


def check_draft(replay: Replay, text: str, day: int | None) -> Check:
    """A tally that is yet to be posted, against the thread as it stands."""
    checker = _Checker(replay, day, sure=True)
    last = replay.thread.posts[-1].number
    tallies = checker.reader.in_lines(typed_lines(text))
    if not tallies or _JSON.match(text):
        raise WolftallyError(f"The draft holds no tally. {_LAYOUT}")
    latest = max(checker.recounts)
    return Check(
        tuple(
            checker.best(posted, [latest, posted.day] if day is None else [day], last) for posted in tallies
        )
    )


def read_draft(draft: BinaryIO) -> str:
    data = draft.read(limits.DRAFT_BYTES + 1)
    if len(data) > limits.DRAFT_BYTES:
        raise WolftallyError(f"The draft is over the limit of {limits.DRAFT_BYTES:,} bytes. Is it a tally?")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WolftallyError(
            "The draft is not UTF-8 text. Save it again as plain text, choosing the encoding UTF-8."
        ) from None


class _Checker:
    def __init__(self, replay: Replay, day: int | None, sure: bool) -> None:
        if not replay.days or (day is not None and day not in replay.days):
            replay.tally(day)  # fails, and says how to supply the day
        self._replay = replay
        self.recounts = {tally.day: Recount(replay, tally) for tally in replay.tallies()}
        everyone, last = frozenset(replay.game.players), replay.thread.posts[-1].number
        self.reader = TallyReader(
            directory_of(replay),
            lambda typed: bool(replay.names.match(typed, everyone, last).seats),
            sure=sure,
        )

    def post(self, post: Post, day: int | None = None) -> Iterator[Checked]:
        for posted in read_post(self.reader.in_post, post, post.html):
            days = self._days_of(posted, post.number) if day is None else [day]
            if days:
                as_of = min(post.number, posted.as_of or post.number)
                yield replace(self.best(posted, days, as_of), post=post.number, url=post.url)

    def _days_of(self, posted: PostedTally, post: int) -> list[int | None]:
        """The days that a tally in this post may be of. GMs mistype the day in a heading."""
        # Votes in a day's opening post are the last day's, as nobody has voted in the new one.
        today = self._replay.day_of(post - posted.has_votes)
        if today is None:
            return []
        days: list[int | None] = [today]
        if posted.day is not None and posted.day < today:
            days.append(posted.day)
        voted = any(change.post < post for change in self.recounts[today].tally.history[:1])
        if posted.has_votes and not voted:  # the final count came after the opening post
            days.append(self._replay.day_of(self.recounts[today].tally.opens - 1))
        return days

    def best(self, posted: PostedTally, days: Sequence[int | None], as_of: int) -> Checked:
        """The comparison with the fewest faults: a closed day may be shown as cast, or as it came out."""
        recounts = [self.recounts[day] for day in dict.fromkeys(days) if day in self.recounts]
        results = (
            Comparison(self._replay, posted, recount, votes).result()
            for recount in recounts
            for votes in (recount.as_cast(as_of), recount.at_close(as_of))
            if votes
        )
        best = min(results, key=lambda checked: (checked.faults, len(checked.notes)))
        # A GM may post the true totals. Only a full agreement is told, as a difference would name a secret.
        if not best.agrees and (true := self._true.get(best.day)) and (final := true.at_close(as_of)):
            checked = Comparison(self._replay, posted, true, final).result()
            return replace(checked, notes=()) if checked.agrees else best
        return best

    @cached_property
    def _true(self) -> dict[int, Recount]:
        with suppress(NoSeedError):  # for a secret order of the open day
            return {tally.day: Recount(self._replay, tally) for tally in self._replay.tallies(gm=True)}
        return {}
