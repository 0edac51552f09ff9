"""Asks about the words in a GM's posts that were not understood, as any of them may be news.

These questions change nothing until they are answered. Each is raised by the topic that the words resemble,
or by what the players do next: they vote on after the deadline, repeat their votes, or fall silent.
"""

from collections.abc import Iterable, Iterator, Set
from datetime import datetime, timedelta

from ...data.game import Topic
from ...data.posts import Post
from ...data.statements import GmPost
from ...data.times import shown_time
from ..schedule import Schedule
from .evidence import FEWEST_VOTERS
from .partial_deadlines import possible_deadlines, usual_zone
from .questions import (
    Answer,
    Question,
    adding,
    dying,
    ignoring,
    keeping,
    moving_the_deadline,
    replacing,
    setting,
)
from .rulings_in_prose import is_probably_a_ruling
from .signs import MOST_JOKERS

_POSTS_ANSWERED = 3  # how far back a post may be that the GM answers without naming anyone
_LATELY = 15  # how many posts back a player must have posted, for their silence to be new
_MOST_ANSWERS = 6


class LooseWordQuestions:
    """The questions about one day. `alive` has the seats that began it."""

    def __init__(self, schedule: Schedule, day: int, alive: Set[str], *, is_open: bool) -> None:
        self._activity = activity = schedule.activity
        self._evidence, self._roster, self._filed = (
            activity.evidence,
            activity.roster,
            schedule.game.facts(day),
        )
        self._number, self._day, self._alive, self._is_open = day, activity.days[day], alive, is_open
        self._surely_out = schedule.surely_out(day)
        self._zone = usual_zone(schedule.game, day, self._day.posted_daily)
        self._start, self._close = activity.rest_of_day(self._day.posts[0].number)
        # The votes that only the deadline has made late are those before the GM's next announcement.
        end = self._close
        if self._day.cut_by_deadline and self._day.dead_time:
            end = self._day.dead_time[-1].number + 1
        announcements = (said for said in self._evidence.gm_posts(self._close, end) if said.is_announcement)
        self._stop = next((said.post.number for said in announcements), end)
        self._late = self._evidence.votes_in(self._close, self._stop)
        next_posts = self._evidence.gm_posts(self._close, self._stop + 1)
        self._is_closed_by_the_gm = not self._day.cut_by_deadline and any(
            each.is_announcement for each in next_posts
        )
        self._perhaps_dead = {death.seat for death in schedule.news[day].dawn if death.question}
        # The GM's own tally shows the votes and the players as they were after all that came before it.
        tally = schedule.news[day].last_tally
        self._checkpoint = max(activity.first_vote[day], tally[0].number if tally else 0)

    def about_the_count(self) -> Iterator[Question]:
        """Yield the questions about which of the day's votes count."""
        if self._filed.closes is None and not self._filed.deadline:
            for said in self._loose_posts(self._start, self._stop):
                yield from self._about_the_deadline(said)
        for said in self._loose_posts(max(self._start + 1, self._checkpoint), self._close):
            if not is_probably_a_ruling(said):
                yield from self._about_the_close(said)
            yield from self._about_a_reset(said)

    def about_the_players(self) -> Iterator[Question]:
        """Yield the questions about who is in the game, which bear on later days too."""
        voters = self._evidence.voters(self._checkpoint, self._close)
        if strangers := set(filter(self._is_stranger, voters)):
            # The GM may have brought one of them in before today's first vote, or in the night.
            yesterday = self._activity.days.get(self._activity.day_before.get(self._number, -1))
            dusk = yesterday.posts[-1].number + 1 if yesterday else self._start
            for said in self._loose_posts(dusk, self._checkpoint):
                if said.post is not self._evidence.first_post and not strangers.isdisjoint(said.people()):
                    yield from self._about_a_substitute(said)
        for said in self._loose_posts(self._checkpoint, self._close):
            yield from self._about_a_substitute(said) + self._about_a_death(said)
        if self._day.dead_time and not self._day.followed:
            for said in self._loose_posts(self._close, self._day.dead_time[-1].number + 1):
                yield from self._about_a_removal_at_night(said)

    def _about_a_removal_at_night(self, said: GmPost) -> list[Question]:
        """Until the next day opens, nothing can bear out a modkill that is not worded as a set form."""
        names = [each.name for each in said.deaths if each.manner == "removal" and each.confidence != "sure"]
        seats = {name: self._roster.seat_named(name, said.post.number) for name in names}
        answers = [
            adding(f"{name} is out of the game", self._number + 1, "dead", name)
            for name, seat in seats.items()
            if seat in self._alive and seat not in self._surely_out
        ]
        if not answers:
            return []
        return self._ask(said, "death", "may remove a player", "nobody is removed", answers)

    def _loose_posts(self, start: int, stop: int) -> list[GmPost]:
        posts = self._evidence.gm_posts(start, stop)
        return [said for said in posts if not said.retracted and said.loose_words().text]

    def _suggests(self, said: GmPost, *topics: str) -> bool:
        """A question on a closed day may hold up its result, so it takes more than one on an open day."""
        words = said.loose_words()
        return words.may_tell_of(*topics) if self._is_open else words.probably_tells_of(*topics)

    def _ask(
        self, said: GmPost, topic: Topic, meaning: str, as_is: str, others: list[Answer]
    ) -> list[Question]:
        """`as_is` is the label of the answer that changes nothing."""
        post, reason = said.post, f'"{said.loose_words().text}" {meaning}.'
        answers = (ignoring(as_is, self._number, post, topic), *others[:_MOST_ANSWERS])
        question = Question(
            self._number, post, "unsure-statement", reason, answers, topic=topic, is_faint=True
        )
        return [] if topic in said.ruled_out else [question]

    def _about_the_deadline(self, said: GmPost) -> list[Question]:
        is_stated = any(each.confidence != "hint" for each in said.deadlines)  # so followed, or asked about
        if is_stated or not said.post.time:
            return []
        unplaced = [each for each in said.deadlines if not (each.moment or each.shift)]
        is_quoted = self._day.deadline and f"{self._day.deadline:%H:%M}" in said.loose_words().text
        if not (is_quoted or said.loose_words().probably_tells_of("deadline")):
            unplaced = [each for each in unplaced if each.speaks_of_the_end]
        may_extend = any(each.speaks_of_the_end for each in unplaced) or (
            not (said.deadlines or said.phase) and self._suggests(said, "deadline")
        )
        if not (unplaced or may_extend or self._leads_to_late_votes(said)):
            return []
        deadline, answers = self._day.deadline, []
        if deadline and (unplaced or may_extend or self._late):
            words = [each.text for each in unplaced] or [said.loose_words().text] * may_extend
            answers = self._other_deadlines(words, said.post.time, deadline, may_extend=may_extend)
        may_shorten = (unplaced or may_extend) and not self._is_closed_by_the_gm
        if turn := self._turning_point(said.post.number if may_shorten else self._close):
            answers.append(setting(f"votes count up to #{turn.number}", self._number, "closes", turn.ref))
        return self._ask(said, "deadline", "may move the deadline", keeping(deadline), answers)

    def _other_deadlines(
        self, sentences: list[str], posted: datetime, deadline: datetime, *, may_extend: bool
    ) -> list[Answer]:
        """Return the deadlines that the sentences can mean. If none takes in the late votes, add a guess."""
        moments = {
            each for words in sentences for each in possible_deadlines(words, posted, deadline, self._zone)
        } - {deadline}
        answers = [moving_the_deadline(self._number, moment) for moment in sorted(moments)]
        last = self._evidence.posts_in(self._late[-1].post)[0].time if self._late else None
        if all(moment <= last for moment in moments) if last else may_extend and not moments:
            later = deadline + timedelta(days=max(1, (last - deadline).days + 1 if last else 1))
            label = f"it is later: say {shown_time(later)}, until you set the exact time"
            answers.append(setting(label, self._number, "deadline", later))
        return answers

    def _leads_to_late_votes(self, said: GmPost) -> bool:
        """Whether these are the last loose words before players vote on after the deadline."""
        post, first = said.post.number, self._late[0].post if self._late else 0
        fewest = 1 if said.loose_words().may_tell_of("deadline") else FEWEST_VOTERS
        if len({vote.voter for vote in self._late}) < fewest or not self._start < post < first:
            return False
        by_a_stand_in = any(post < each.post.number < first for each in self._evidence.stand_ins)
        later = self._evidence.gm_posts(post + 1, first)
        return not by_a_stand_in and not any(each.deadlines or each.loose_words().text for each in later)

    def _turning_point(self, since: int) -> Post | None:
        """Return a post from `since` on at which a close would give other leaders than the count has.

        Return None if counting every vote gives other leaders too, as that answer is offered anyway.
        """
        evidence, turn = self._evidence, None
        counted = evidence.leaders(evidence.votes_in(self._start, self._close))
        standing = {vote.voter: vote for vote in evidence.votes_in(self._start, since)}
        leaders = evidence.leaders(standing.values()) or counted
        for vote in evidence.votes_in(since, self._stop):
            standing[vote.voter] = vote
            if leaders != counted and (not turn or len(leaders) == 1):
                turn = evidence.posts_in(0, vote.post)[-1]
            leaders = evidence.leaders(standing.values())
        return turn if leaders == counted else None

    def _about_the_close(self, said: GmPost) -> list[Question]:
        post, words, day = said.post, said.loose_words(), self._number
        voters = self._evidence.voters(post.number, self._close)
        if len(voters) > max(MOST_JOKERS, len(self._alive) // 2 - 1):
            return []  # the players have plainly not taken the day for closed
        is_played_on = len(voters) >= MOST_JOKERS
        has_a_set_form = any(claim.confidence == "sure" for claim in said.claims)
        if self._is_closed_by_the_gm or is_played_on or has_a_set_form:
            test = words.probably_tells_of if self._is_open else words.surely_tells_of
            is_suggested = test("close")
        else:  # whatever the words, a day's last post often names the leader of the vote
            leaders = self._evidence.leaders(self._evidence.votes_in(self._start, post.number))
            names_the_leader = not said.subs and not leaders.isdisjoint(said.people())
            is_suggested = self._suggests(said, "close", "end", "open") or (
                names_the_leader and not words.surely_tells_of("aside", "death")
            )
        if not is_suggested or (said.phase and said.phase.sure) or self._filed.closes is not None:
            return []
        answers = [setting(f"day {day} closes here", day, "closes", post.ref)]
        if words.may_tell_of("end"):
            answers.append(setting("the game ended here, with no result", day, "lynched", []))
        return self._ask(said, "close", f"may close day {day}", "the day goes on", answers)

    def _about_a_reset(self, said: GmPost) -> list[Question]:
        post = said.post
        before = {vote.voter: vote.typed for vote in self._evidence.votes_in(self._start, post.number)}
        after = self._evidence.votes_in(post.number, self._close)[:FEWEST_VOTERS]
        are_repeats = (
            len({vote.voter for vote in after if before.get(vote.voter) == vote.typed}) == FEWEST_VOTERS
        )
        is_known = said.reset or any(ref.post == post.number for ref in self._filed.resets)
        # News of a removal often speaks of votes, so beside it a reset takes a higher chance.
        is_suggested = (
            said.loose_words().probably_tells_of("reset") if said.deaths else self._suggests(said, "reset")
        )
        if is_known or not (are_repeats or is_suggested) or self._keep_their_votes(before, post):
            return []
        cleared = adding("all votes are cleared here", self._number, "resets", post.ref)
        return self._ask(said, "reset", "may reset the votes", "the votes stand", [cleared])

    def _keep_their_votes(self, voters: Iterable[str], since: Post) -> bool:
        """Whether several of these voters go on posting and never vote again, as they would after a reset."""
        authors = {post.author for post in self._evidence.posts_in(since.number, self._close)}
        return (
            len(authors.intersection(voters) - self._evidence.voters(since.number, self._close))
            > FEWEST_VOTERS
        )

    def _about_a_death(self, said: GmPost) -> list[Question]:
        told = {each.name for each in said.deaths if each.confidence == "sure" or each.cause == "none"}
        told |= said.named_for_other_news
        is_chat = said.loose_words().surely_tells_of("none")
        goes_on = self._evidence.next_vote(said.post.number) < self._close
        names = [name for name in self._named_and_silent(said) if name not in told]
        if not (said.people() or said.deaths) and said.loose_words().probably_tells_of("death"):
            names = self._answered_and_silent(said)
        elif not names or not (
            self._suggests(said, "death") or (goes_on and not is_chat and self._was_active(names, said.post))
        ):
            return []
        answers = [dying(name, self._number, said.post) for name in names]
        return self._ask(said, "death", "may tell of a death", "nobody dies here", answers)

    def _was_active(self, names: list[str], post: Post) -> bool:
        """Whether any of these players had posted lately. The silence of one who was away shows nothing."""
        recent = self._evidence.posts_in(post.number - _LATELY, post.number)
        return len(recent) < _LATELY or any(each.author in names for each in recent)

    def _about_a_substitute(self, said: GmPost) -> list[Question]:
        post, words = said.post, said.loose_words()
        authors = dict.fromkeys(each.author for each in self._evidence.posts_in(post.number + 1, self._close))
        strangers = [name for name in authors if self._is_stranger(name)]
        is_suggested = words.may_tell_of("sub") if strangers else words.probably_tells_of("sub")
        later = self._loose_posts(post.number + 1, self._close) if strangers else []
        voters = self._evidence.voters(post.number, later[0].post.number if later else self._close)
        newcomers = [name for name in strangers if is_suggested or name in voters or name in said.people()]
        names_a_leaver = any(self._roster.seat_named(each.out, post.number) for each in said.subs)
        if names_a_leaver or self._has_its_substitute(said) or not (newcomers or is_suggested):
            return []
        leavers = (
            self._named_and_silent(said, self._perhaps_dead)
            or self._answered_and_silent(said)
            or self._silent(self._alive, post)
        )
        answers = [replacing(out, newcomer, post) for newcomer in newcomers for out in leavers]
        meaning = "may tell of a substitute" + ("" if answers else ". If it does, record who comes in")
        return self._ask(said, "sub", meaning, "nobody is replaced", answers)

    def _has_its_substitute(self, said: GmPost) -> bool:
        """Whether a substitute starts at the post, or has come today into a seat that the post names."""
        number, seat_named = said.post.number, self._roster.seat_named
        named = {seat_named(name, number) for name in said.people()}
        return any(
            start == number or (start >= self._start and seat_named(newcomer, start) in named)
            for newcomer, start in self._roster.joined.items()
        )

    def _is_stranger(self, author: str) -> bool:
        return not self._roster.seat_named(author, self._close) and not self._roster.is_gm(author)

    def _named_and_silent(self, said: GmPost, besides_the_living: Set[str] = frozenset()) -> list[str]:
        seats = {self._roster.seat_named(name, said.post.number) for name in said.people()}
        named = {seat for seat in self._alive | besides_the_living if seat in seats}
        return self._silent(
            named, said.post, but_for_a_farewell=said.loose_words().may_tell_of("death", "sub")
        )

    def _answered_and_silent(self, said: GmPost) -> list[str]:
        """Return the silent players whom the nearest post names, as the GM may be answering that post."""
        number, silent = said.post.number, self._silent(self._alive, said.post)
        posts = reversed(self._evidence.posts_in(number - _POSTS_ANSWERED, number + 1))
        named = ([name for name in silent if name.lower() in post.html.lower()] for post in posts)
        return next(filter(None, named), [])

    def _silent(self, seats: Set[str], since: Post, *, but_for_a_farewell: bool = False) -> list[str]:
        """Return the names of those who hold these seats and are never heard from after that post."""
        seats = seats - {death.player for death in self._filed.deaths}
        silent = {seat for seat in seats if not self._activity.is_heard_from(seat, since.number)}
        if but_for_a_farewell:
            silent |= {seat for seat in seats if self._activity.says_only_farewell(seat, since.number)}
        return sorted(self._roster.occupant(seat, since.number) for seat in silent)
