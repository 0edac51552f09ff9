"""Where each day opens and closes: by the game file, the GM's word, the clock and the voting."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, Cast, GmPost
from ..timeline import Day
from .deadlines import DailyDeadline, Deadline
from .evidence import END, FEWEST_VOTERS, Evidence
from .filed_days import check_order, fits_game_file
from .questions import Answer, Question, either, ignoring, setting
from .signs import (
    MOST_JOKERS,
    closes_later,
    days_shown,
    ends_the_game,
    find_dawn,
    is_posted_again,
    lynched_in,
    opens_a_day,
    tells_of_night,
)


class _Opening(Struct, frozen=True):
    day: int
    post: Post
    question: Question | None = None


def find_days(game: Game, evidence: Evidence, now: datetime | None) -> tuple[dict[int, Day], list[Question]]:
    """Only the game's public keys are read. `now` is the time up to which the thread is whole."""
    check_order(game)
    finder = _Finder(game, evidence, now)
    days, opening = {}, finder.first_opening()
    while opening:
        days[opening.day], opening = finder.day_from(opening)
    return days, finder.questions


class _Finder:
    def __init__(self, game: Game, evidence: Evidence, now: datetime | None) -> None:
        self.game, self.evidence, self.now = game, evidence, now
        self.questions: list[Question] = []
        self.daily = DailyDeadline(game, evidence)
        # A gap in the numbers can put two of the game file's days on one post. The later is played.
        starts = (
            (n, evidence.posts_named(f.opens.post, f.opens.id) or evidence.posts_in(f.opens.post)[:1])
            for n, f in sorted(game.day.items())
            if f.opens
        )
        self.filed = list({posts[0].number: _Opening(n, posts[0]) for n, posts in starts if posts}.values())
        self._eve = 0  # where the last day closed
        self._told_dead: set[str] = set()
        self._last_result_told = True

    def first_opening(self) -> _Opening | None:
        evidence, filed = self.evidence, next(iter(self.filed), None)
        before = evidence.gm_posts(0, filed.post.number if filed else END)
        stated = next(filter(None, map(self._first_stated, before)), None)
        first = stated or filed
        voters = evidence.voters(0, first.post.number if first else END)
        runs_it = evidence.gm and evidence.gm[0].post is evidence.first_post
        if not voters or not runs_it or (first and (first.day <= 1 or len(voters) < FEWEST_VOTERS)):
            return first
        # The GM's later posts show that a day was under way, though he never opened it.
        start = evidence.gm_posts(0, evidence.votes[0].post)[-1].post
        lynched = lynched_in(evidence.gm_posts(evidence.votes[0].post))
        day = next(days_shown(self.evidence, start.number), 1 if lynched else None)
        if day is None or (first and day >= first.day) or not fits_game_file(self.game, day, start.number):
            return first
        return _Opening(day, start)

    def _first_stated(self, said: GmPost) -> _Opening | None:
        post, phase = said.post, said.phase
        if not phase or phase.kind != "day" or (said.retracted and is_posted_again(self.evidence, said)):
            return None
        if phase.number is None and len(self.evidence.voters(0, post.number)) > MOST_JOKERS:
            return None
        day = 1 if phase.number is None else phase.number
        again = next((g for g in self.evidence.gm_posts(post.number + 1) if opens_a_day(g)), None)
        voters = self.evidence.voters(post.number, again.post.number if again else END)
        if post is self.evidence.first_post or post.edited or not phase.sure:
            # GMs keep their first posts up to date, so one may name a day that opens much later.
            if again and again.phase and (again.phase.number or 0) <= day and not voters:
                return None
            if again and again.phase and again.phase.number == 1 <= day and len(voters) <= MOST_JOKERS:
                return None if day > 1 or not phase.sure else _Opening(day, post)
            if not self.evidence.voters(0, post.number) and voters:
                day = min(day, max(1, next(days_shown(self.evidence, post.number), day)))
        return _Opening(day, post) if fits_game_file(self.game, day, post.number) else None

    def day_from(self, opening: _Opening) -> tuple[Day, _Opening | None]:
        evidence, number, start = self.evidence, opening.day, opening.post.number
        self.questions += filter(None, [opening.question])
        filed = next((each for each in self.filed if each.day > number and each.post.number > start), None)
        deadline = Deadline(self.game, number, opening.post, self.daily, evidence)
        overnight = evidence.gm_posts(self._eve, start + 1)
        for said in overnight:
            deadline.take(said)
        if self._eve:
            deaths = [death for said in overnight for death in said.deaths if death.confidence == "sure"]
            self._told_dead |= {death.name for death in deaths}
            self._last_result_told = any(death.cause == "vote" for death in deaths)
        else:
            self._last_result_told = number <= 1
        closer, following = self._scan(opening, deadline, filed)
        span = self._span(opening, following)
        end, cut = self._end(number, span, closer, deadline)
        if end < len(span) and (
            unannounced := self._unannounced(opening, span[end].number, closer, deadline, following)
        ):
            following, span = unannounced, self._span(opening, unannounced)
        self._eve = span[min(end, len(span)) - 1].number + 1
        stop = closer.post.number if closer else span[-1].number + 1
        voted = {vote.post for vote in evidence.votes_in(start, stop)}
        self.questions += deadline.questions(
            [post for post in span if post.number in voted], bool(closer or following)
        )
        after = span[end] if end < len(span) else following.post if following else None
        if closes := self.game.facts(number).closes:
            closed = evidence.posts[-1].number >= closes.post
        else:
            closed = bool(after or (self.now and deadline.moment and self.now >= deadline.moment))
        times = (deadline.moment, after.time if after else None) if closed else ()
        closed_at = min(filter(None, times), default=None)
        day = Day(
            number, span[:end], span[end:], closed, deadline.moment, cut, (), bool(following), closed_at
        )
        return day, following

    def _span(self, opening: _Opening, following: _Opening | None) -> Sequence[Post]:
        """A deleted post may share its number with an opening post, and belongs on its own side of it."""
        span = self.evidence.posts_in(opening.post.number, following.post.number + 1 if following else END)
        first = next(place for place, post in enumerate(span) if post is opening.post)
        last = next(p for p in reversed(range(len(span))) if span[p] is following.post) if following else None
        return span[first:last]

    def _end(
        self, day: int, span: Sequence[Post], closer: GmPost | None, deadline: Deadline
    ) -> tuple[int, bool]:
        """How many of the posts count, and whether it is the deadline that ends them."""
        if closes := self.game.facts(day).closes:
            # A later part of a merged post has the same number, so only the id tells where the day ends.
            by_id = (count for count, post in enumerate(span, 1) if post.id == closes.id)
            return next(by_id, max(1, sum(post.number <= closes.post for post in span))), False
        for place, post in enumerate(span if closer or deadline.moment else ()):
            if closer and post is closer.post:
                return place, False
            if deadline.has_passed(post):
                return place, True
        return len(span), False

    def _scan(
        self, opening: _Opening, deadline: Deadline, filed: _Opening | None
    ) -> tuple[GmPost | None, _Opening | None]:
        """The GM's post that closes the day, and the next day's opening, as far as he states them."""
        closer, over, headed = None, False, None
        closes = self.game.facts(opening.day).closes
        for said in self.evidence.gm_posts(opening.post.number + 1, filed.post.number if filed else END):
            post = said.post
            closed = post.number > closes.post if closes else bool(closer) or deadline.has_passed(post)
            following = self._next_day(opening, said, closed, over)
            if not following and not over and said.heading_day == opening.day + 1:
                following = self._by_heading(opening, closer or headed, said, bool(closer))
            if following and fits_game_file(self.game, following.day, following.post.number):
                return closer, following
            headed = said if said.heading_day == opening.day else headed
            if not said.retracted:
                over = over or ends_the_game(self.evidence, said)
                if not closer and closes is None and self._closes(opening, said, deadline):
                    closer = said
                elif not closer:
                    deadline.take(said)
        return closer, filed

    def _next_day(self, opening: _Opening, said: GmPost, closed: bool, over: bool) -> _Opening | None:
        evidence, post, phase, today = self.evidence, said.post, said.phase, opening.day
        if not phase or phase.kind != "day" or (said.retracted and is_posted_again(self.evidence, said)):
            return None
        day = max(today, 0) + 1 if phase.number is None else phase.number
        if said.retracted and not closed:
            return None  # the GM has taken it back, and the day goes on
        closed = closed or self._tells_the_lynch(opening, said) or tells_of_night(self.evidence, said, today)
        later = (g for g in evidence.gm_posts(post.number + 1) if opens_a_day(g))
        again = next(later, None)
        voters = evidence.voters(post.number, again.post.number if again else END)
        shown = list(islice(days_shown(self.evidence, post.number), 2))
        if over and len(voters) <= MOST_JOKERS:
            return None  # the GM looks back on the game
        if day <= today:  # a slip in the number, if the rest shows that a new day is under way
            new = shown[:1] == [today + 1] or (phase.sure and self._tells_the_lynch(opening, said))
            return _Opening(today + 1, post) if closed and voters and new else None
        if day > today + 1 and (shown[:1] == [today + 1] or said.is_corrected):
            day = today + 1
        if not phase.sure and again and not voters:
            return None
        if closed:
            return _Opening(day, post)
        if closes_later(self.evidence, today, post, again) or (phase.number is None and not said.deaths):
            return None
        if phase.sure or shown[:1] == [day]:
            return _Opening(day, post)
        # With no sign that the last day is over, this may be an aside about the next.
        followed = any(death.confidence != "hint" for death in said.deaths)
        question = self._ask_if_it_opens(today, day, post, followed, f"The post may open day {day}.")
        if followed:
            return _Opening(day, post, question)
        self.questions.append(question)
        return None

    def _ask_if_it_opens(
        self, today: int, day: int, post: Post, followed: bool, reason: str, *more: Answer
    ) -> Question:
        opens = setting(f"day {day} opens here", day, "opens", post.ref)
        answers = either(followed, opens, ignoring("it opens no day", today, post, "opening"))
        return Question(day if followed else today, post, "unsure-statement", reason, (*answers, *more))

    def _by_heading(
        self, opening: _Opening, last: GmPost | None, said: GmPost, closed: bool
    ) -> _Opening | None:
        """A tally bears the next day's number. `last` closed this day, or was last to bear this one's."""
        evidence, day = self.evidence, opening.day + 1
        stated = evidence.gm_posts(said.post.number + 1, evidence.next_vote(said.post.number))
        shown = next(days_shown(self.evidence, said.post.number), None)
        if not last or any(map(opens_a_day, stated)) or (shown is not None and shown < day):
            return None
        between = evidence.gm_posts(last.post.number + (not closed), said.post.number + 1)
        news = [each for each in between if any(death.confidence == "sure" for death in each.deaths)]
        if not (closed or news or shown or any(not each.votes for each in said.listings())):
            return None  # one heading alone may be a slip
        dawn = find_dawn(
            self.evidence, between[between.index(news[0]) :] if news and not closed else between, opening.day
        )
        return _Opening(day, dawn.post) if dawn.may_open else None

    def _closes(self, opening: _Opening, said: GmPost, deadline: Deadline) -> bool:
        post, phase, today = said.post, said.phase, opening.day
        played = self.evidence.votes_in(opening.post.number, post.number)
        if played and any(each.verb == "lynch" and each.number in (None, today) for each in said.commands):
            return True
        is_morning = played and self._tells_of_the_morning(said, today, played[-1], deadline)
        if is_morning or self._tells_the_lynch(opening, said):
            return True
        if not phase or phase.kind == "day" or (phase.number is not None and phase.number < today):
            return False
        after = self.evidence.gm_posts(post.number + 1)
        stop = after[0].post.number if after else END
        plays_on = len(self.evidence.voters(post.number, stop)) >= FEWEST_VOTERS
        if phase.kind == "end" and not self._is_the_end(said, today):
            plays_on = True
        elif phase.sure or deadline.has_passed(post):
            return True
        if plays_on and (deadline.moment or closes_later(self.evidence, today, post, None)):
            return False
        followed = not plays_on and not deadline.moment
        last = self.evidence.posts_in(0, post.number)[-1]
        closes = setting(f"day {today} closes here", today, "closes", last.ref)
        answers = either(followed, closes, ignoring("the day goes on", today, post, "close"))
        self.questions.append(
            Question(today, post, "unsure-statement", f"The post may close day {today}.", answers)
        )
        return followed

    def _is_the_end(self, said: GmPost, today: int) -> bool:
        """Players often vote in jest once the game is over, but its last post then tells who died."""
        evidence, post = self.evidence, said.post
        if not ends_the_game(evidence, said) or closes_later(evidence, today, post, None):
            return False
        return bool(said.deaths) or (not said.corrects and len(evidence.voters(post.number)) < FEWEST_VOTERS)

    def _tells_of_the_morning(self, said: GmPost, today: int, last_vote: Cast, deadline: Deadline) -> bool:
        """A loose word of the night's dead may be about another game, unless the voting has stopped."""
        is_plain = said.phase or any(death.confidence == "sure" for death in said.deaths)
        has_stopped = deadline.has_passed(said.post) or self.evidence.gm_posts(
            last_vote.post, said.post.number
        )
        return bool(is_plain or has_stopped) and tells_of_night(self.evidence, said, today)

    def _tells_the_lynch(self, opening: _Opening, said: GmPost) -> bool:
        """Whether it gives this day's result. A GM often tells of an earlier day's again."""
        for death in said.deaths:
            if death.cause != "vote" or death.confidence != "sure":
                continue
            votes = self.evidence.votes_in(opening.post.number, said.post.number)
            if death.when and death.when.number is not None:
                if death.when.number == opening.day and votes:
                    return True
            elif death.name in (SOMEONE, NO_LYNCH):
                # It names nobody, so it may be about another day, or be taken back.
                voters = len({vote.voter for vote in votes})
                goes_on = next(days_shown(self.evidence, said.post.number), None) == opening.day
                if (
                    voters >= FEWEST_VOTERS
                    and not goes_on
                    and (death.name == SOMEONE or self._last_result_told)
                ):
                    return True
            elif death.name not in self._told_dead:
                # If the last day's lynch was never told, this may be it, unless today's votes are on him.
                on_him = (self.evidence.target_of(vote.typed) == death.name for vote in reversed(votes))
                if (votes and self._last_result_told) or any(on_him):
                    return True
        return False

    def _unannounced(
        self,
        opening: _Opening,
        close: int,
        closer: GmPost | None,
        deadline: Deadline,
        following: _Opening | None,
    ) -> _Opening | None:
        """A day that the GM started without naming it, as shown by voting in what would be dead time."""
        evidence, today, stop = self.evidence, opening.day, following.post.number if following else END
        ends = (g.post.number for g in evidence.gm_posts(close, stop) if ends_the_game(self.evidence, g))
        stop = next(ends, stop)
        updates = [said for said in evidence.gm_posts(close, stop) if not said.retracted]
        if not updates:
            return None
        voters = evidence.voters(updates[0].post.number, stop)
        if not voters:
            return None
        skipped = bool(following and following.day > today + 1)
        shown = next(days_shown(self.evidence, find_dawn(self.evidence, updates, today).post.number), None)
        many = len(voters) >= self._most_of_the_living(opening, close)
        dawn = find_dawn(self.evidence, updates, today)
        post, night = dawn.post, updates[: updates.index(dawn) + 1]
        morning = any(
            tells_of_night(self.evidence, said, today) or tells_of_night(self.evidence, said, None)
            for said in night
        )
        killed = (death for said in night[1:] for death in said.deaths if death.confidence == "sure")
        morning = morning or bool(closer and closer.phase and any(d.cause == "other" for d in killed))
        plays = len(evidence.voters(post.number, stop)) >= FEWEST_VOTERS
        morning = morning or today + 1 in dawn.days_named
        named = (shown == today + 1 or (morning and plays)) and (skipped or not following)
        named = named or (
            plays and self._lynches_twice(night, evidence.gm_posts(evidence.next_vote(post.number), stop + 1))
        )
        if not (named or many) or not dawn.may_open:
            return None
        went_on = self._went_on(today, closer, deadline, evidence.votes_in(post.number, stop)[-1:], updates)
        reason = f"Most of the living voted again after this post, though day {today} had closed."
        # A GM may first name the day over its final tally.
        late_heading = following and (morning or not went_on) and len(evidence.voters(stop)) < FEWEST_VOTERS
        fits = fits_game_file(self.game, today + 1, post.number)
        if named and fits:
            return _Opening(today + 1, post)
        # Votes straight after the call of the night are more likely late, unless the result is out.
        at_dusk = dawn is closer and dawn.phase and not morning and not lynched_in([dawn])
        if fits and (skipped or ((not following or late_heading) and shown != today and not at_dusk)):
            return _Opening(
                today + 1, post, self._ask_if_it_opens(today, today + 1, post, True, reason, *went_on)
            )
        if many:
            question = self._ask_if_it_opens(today, today + 1, post, False, reason, *went_on)
            # It may leave this day's result alone, and still hide the day that is being played.
            self.questions.append(replace(question, decisive=fits and not following))
        return None

    def _most_of_the_living(self, opening: _Opening, close: int) -> int:
        """Nights may have taken players whom the GM never named, so the day's voters set a limit too."""
        living = len(self.game.players) - max(len(self._told_dead) + 1, opening.day)
        voters = len(self.evidence.voters(opening.post.number, close))
        return max(FEWEST_VOTERS, min(living, voters + FEWEST_VOTERS) // 2 + 1)

    def _lynches_twice(self, before: Sequence[GmPost], after: Sequence[GmPost]) -> bool:
        """Whether the GM gives a result before some voting, and another one after it."""
        first, second = lynched_in(before), lynched_in(after)
        return bool(first and second - first - self._told_dead - {SOMEONE})

    def _went_on(
        self,
        today: int,
        closer: GmPost | None,
        deadline: Deadline,
        last: Sequence[Cast],
        updates: Sequence[GmPost],
    ) -> list[Answer]:
        """The answer that the day was never closed, unless the GM gave its result before those votes."""
        label = f"day {today} went on"
        before = (said for said in updates if last and said.post.number < last[0].post)
        if lynched_in(before) - {SOMEONE} or not last or self.game.facts(today).closes is not None:
            return []
        vote = self.evidence.posts_in(last[0].post)[0]
        if deadline.moment and vote.time and deadline.has_passed(vote):
            days = (vote.time - deadline.moment).days + 1
            return [setting(label, today, "deadline", deadline.moment + timedelta(days=days))]
        return [ignoring(label, today, closer.post, "close")] if closer else []
