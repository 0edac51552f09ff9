"""Finds a day that the GM started without naming it, by the voting in what would be the dead time."""

from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from ...data.statements import SOMEONE, GmPost
from .day_search import DaySearch, Opening
from .evidence import END, FEWEST_VOTERS
from .filed_days import fits_game_file
from .questions import Answer, ignoring, setting
from .signs import days_shown, ends_the_game, find_dawn, lynched_in, tells_of_night


def unannounced_opening(
    search: DaySearch, close: int, closer: GmPost | None, following: Opening | None
) -> Opening | None:
    """`close` is the dead time's first post, and `following` the next opening that the GM has stated."""
    evidence, stop = search.evidence, following.post.number if following else END
    ends = (said.post.number for said in evidence.gm_posts(close, stop) if ends_the_game(evidence, said))
    stop = next(ends, stop)
    updates = [said for said in evidence.gm_posts(close, stop) if not said.retracted]
    if not updates or not evidence.voters(updates[0].post.number, stop):
        return None
    return _DeadTime(search, range(close, stop), updates, closer).opening(following)


class _DeadTime:
    """The posts after a day's close, among which somebody votes once the GM has posted."""

    def __init__(self, search: DaySearch, posts: range, updates: list[GmPost], closer: GmPost | None) -> None:
        self._search, self._evidence, self._today = search, search.evidence, search.day
        self._posts, self._updates, self._closer = posts, updates, closer
        self._dawn = find_dawn(search.evidence, updates, search.day)
        self._overnight = updates[: updates.index(self._dawn) + 1]
        self._voters = search.evidence.voters(self._dawn.post.number, posts.stop)
        self._day_shown = next(days_shown(search.evidence, self._dawn.post.number), None)

    def opening(self, following: Opening | None) -> Opening | None:
        search, opening = self._search, Opening(self._today + 1, self._dawn.post)
        if not self._dawn.may_open:
            return None
        fits = fits_game_file(search.game, opening.day, opening.post.number)
        is_lacking = not following or following.day > opening.day  # no later post opens this day
        if fits and ((is_lacking and self._is_morning_and_played()) or self._has_two_lynches()):
            return opening
        if self._most_vote_again():
            reason = f"Most of the living voted again after this post, though day {self._today} had closed."
        elif fits and is_lacking and self._reads_like_a_morning():
            reason = f"The post may open day {opening.day}, as the voting starts again."
        else:
            return None
        followed = fits and self._is_likelier_than_late_votes(following)
        search.ask_if_it_opens(opening, reason, *self._day_went_on(), followed=followed)
        if not followed:  # the answer may leave today's result alone, and still reveal the day being played
            search.questions[-1] = replace(search.questions[-1], decisive=fits and not following)
        return opening if followed else None

    def _is_morning_and_played(self) -> bool:
        is_played = len(self._voters) >= FEWEST_VOTERS
        return self._day_shown == self._today + 1 or (is_played and self._has_the_mornings_news())

    def _has_the_mornings_news(self) -> bool:
        """Whether the GM has told of the night's dead, or has mentioned the next day's number."""
        nights = ((said, night) for said in self._overnight for night in (self._today, None))
        later_deaths = (death for said in self._overnight[1:] for death in said.deaths)
        is_a_kill = any((death.cause, death.confidence) == ("other", "sure") for death in later_deaths)
        return (
            any(tells_of_night(self._evidence, said, night) for said, night in nights)
            or bool(is_a_kill and self._closer and self._closer.phase)
            or self._today + 1 in self._dawn.days_named
        )

    def _reads_like_a_morning(self) -> bool:
        """Whether loose words suggest a new day. If only one player votes after them, they must be plain."""
        words, voters = self._dawn.loose_words(), len(self._voters)
        is_suggested = words.may_tell_of("open") if voters >= FEWEST_VOTERS else words.surely_tells_of("open")
        return is_suggested and voters > 0 and self._dawn is not self._closer

    def _has_two_lynches(self) -> bool:
        """Whether the GM gives one result before this voting, and another after it."""
        evidence = self._evidence
        later = evidence.gm_posts(evidence.next_vote(self._dawn.post.number), self._posts.stop + 1)
        first, second = lynched_in(self._overnight), lynched_in(later)
        is_another = second - first - self._search.told_dead - {SOMEONE}
        return bool(first and is_another) and len(self._voters) >= FEWEST_VOTERS

    def _most_vote_again(self) -> bool:
        """Nights may have taken players whom the GM never named, so the day's voters set a limit too."""
        search = self._search
        living = len(search.game.players) - max(len(search.told_dead) + 1, self._today)
        by_day = self._evidence.voters(search.start, self._posts.start)
        most = max(FEWEST_VOTERS, min(living, len(by_day) + FEWEST_VOTERS) // 2 + 1)
        return len(self._evidence.voters(self._updates[0].post.number, self._posts.stop)) >= most

    def _is_likelier_than_late_votes(self, following: Opening | None) -> bool:
        if following and following.day > self._today + 1:
            return True
        if len(self._voters) < FEWEST_VOTERS and not self._most_vote_again():
            return False
        is_morning, dawn = self._has_the_mornings_news(), self._dawn
        # Votes straight after the call of the night are more likely late, unless the result is out.
        is_dusk = dawn is self._closer and dawn.phase and not is_morning and not lynched_in([dawn])
        if is_dusk or self._day_shown == self._today:
            return False
        # A GM may first name the day over its final tally, after which hardly anyone votes.
        is_named_late = len(self._evidence.voters(self._posts.stop)) < FEWEST_VOTERS
        return not following or (is_named_late and (is_morning or not self._day_went_on()))

    def _day_went_on(self) -> Sequence[Answer]:
        """Return the answer that the day was never closed, unless the GM gave its result before the votes."""
        today, deadline, label = self._today, self._search.deadline, f"day {self._today} went on"
        votes = self._evidence.votes_in(self._dawn.post.number, self._posts.stop)
        if not votes or self._search.game.facts(today).closes is not None:
            return ()
        last = self._evidence.posts_in(votes[-1].post)[0]
        if lynched_in(said for said in self._updates if said.post.number < last.number) - {SOMEONE}:
            return ()
        if deadline.moment and last.time and deadline.has_passed(last):
            days = (last.time - deadline.moment).days + 1
            return [setting(label, today, "deadline", deadline.moment + timedelta(days=days))]
        return [ignoring(label, today, self._closer.post, "close")] if self._closer else ()
