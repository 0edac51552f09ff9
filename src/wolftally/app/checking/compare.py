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

# A draft in JSON is refused, as its "voter": "target" pairs would be read back to front.
_JSON = re.compile(r'\s*\{\s*"')
_LAYOUT = 'A tally has lines such as "Rudd (2): Pike, Tench", with the names in the game file.'


def check_thread(replay: Replay, post: int | None, day: int | None) -> Check:
    """Check every tally that a GM posted, or if `post` is given, the tallies in that post by anyone."""
    checker = _Checker(replay, day, sure=post is not None)
    posts = [each for each in replay.thread.posts if not each.deleted]
    if post is None:
        gm_posts = (each for each in posts if replay.roster.is_gm(each.author))
        found = (tally for each in gm_posts for tally in checker.check_post(each))
        return Check(tuple(tally for tally in found if day in (None, tally.day)))
    asked = next((each for each in posts if each.number == post), None)
    if asked is None:
        raise WolftallyError(f"There is no post {post}: the thread ends at post {posts[-1].number}.")
    if not (tallies := tuple(checker.check_post(asked, day))):
        raise WolftallyError(
            f"Post {post}, by {asked.author}, holds no tally of a day that had opened by then. "
            f"Quotes are not read. {_LAYOUT}"
        )
    return Check(tallies)


def check_draft(replay: Replay, text: str, day: int | None) -> Check:
    """Check a tally that is yet to be posted against the thread as it stands."""
    checker = _Checker(replay, day, sure=True)
    last = replay.thread.posts[-1].number
    tallies = checker.reader.in_lines(typed_lines(text))
    if not tallies or _JSON.match(text):
        raise WolftallyError(f"The draft holds no tally. {_LAYOUT}")
    latest_day = max(checker.recounts)
    results = []
    for posted in tallies:
        days = [latest_day, posted.day] if day is None else [day]
        results.append(checker.best_comparison(posted, days, last))
    return Check(tuple(results))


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
    """Holds a recount of each day. `sure` is for text that the user has said is a tally."""

    def __init__(self, replay: Replay, day: int | None, sure: bool) -> None:
        if not replay.days or (day is not None and day not in replay.days):
            replay.tally(day)  # raises an error that says how to supply the day
        self._replay = replay
        self.recounts = {tally.day: Recount(replay, tally) for tally in replay.tallies()}
        everyone, last = frozenset(replay.game.players), replay.thread.posts[-1].number
        self.reader = TallyReader(
            directory_of(replay),
            lambda typed: bool(replay.names.match(typed, everyone, last).seats),
            sure=sure,
        )

    def check_post(self, post: Post, day: int | None = None) -> Iterator[Checked]:
        for posted in read_post(self.reader.in_post, post, post.html):
            days = self._days_of(posted, post.number) if day is None else [day]
            if days:
                as_of = min(post.number, posted.as_of or post.number)
                yield replace(self.best_comparison(posted, days, as_of), post=post.number, url=post.url)

    def _days_of(self, posted: PostedTally, post: int) -> list[int | None]:
        """Return the days that a tally in this post may belong to, since GMs mistype the day in a heading."""
        # Votes in a day's opening post are the previous day's, as nobody has voted in the new day.
        today = self._replay.day_of(post - 1 if posted.has_votes else post)
        if today is None:
            return []
        days: list[int | None] = [today]
        if posted.day is not None and posted.day < today:
            days.append(posted.day)
        tally = self.recounts[today].tally
        voting_has_begun = bool(tally.history) and tally.history[0].post < post
        if posted.has_votes and not voting_has_begun:
            # This may be the previous day's final count, posted after today's opening.
            days.append(self._replay.day_of(tally.opens - 1))
        return days

    def best_comparison(self, posted: PostedTally, days: Sequence[int | None], as_of: int) -> Checked:
        """Compare the posted tally with each of these days, and return the result with the fewest faults.

        A closed day is tried twice, since a tally may show its votes as cast or its final count.
        """
        recounts = [self.recounts[day] for day in dict.fromkeys(days) if day in self.recounts]
        results = (
            Comparison(self._replay, posted, recount, votes).result()
            for recount in recounts
            for votes in (recount.as_cast(as_of), recount.at_close(as_of))
            if votes
        )
        best = min(results, key=lambda checked: (checked.faults, len(checked.notes)))
        if best.agrees:
            return best
        # A GM may post the totals with secret effects included. Only a full agreement with those totals
        # is reported, as a difference would give away a secret.
        gm_recount = self._gm_recounts.get(best.day)
        if gm_recount and (final := gm_recount.at_close(as_of)):
            checked = Comparison(self._replay, posted, gm_recount, final).result()
            if checked.agrees:
                return replace(checked, notes=())
        return best

    @cached_property
    def _gm_recounts(self) -> dict[int, Recount]:
        """Each day's recount in the GM's view, which includes secret effects."""
        with suppress(NoSeedError):  # a secret order of the open day may need a random draw
            return {tally.day: Recount(self._replay, tally) for tally in self._replay.tallies(gm=True)}
        return {}
