"""Whom the GM has dead and alive on each day, by his sentences and his lists, checked against each other."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain, takewhile

from msgspec import Struct, field

from ...data.game import Death, Game
from ...data.names import name_key
from ...data.openings import Openings
from ...data.posts import Post
from ...data.roster import Roster
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, Cast, DeathNotice, GmPost, Listing, Phase
from ..timeline import Day
from .evidence import END, FEWEST_VOTERS, Evidence
from .lists import LOOK_THROUGH, SAMPLE, DayLists
from .questions import Answer, Question, about_claim, adding, dead_or_alive, either, ignoring

_REMOVAL = re.compile(r"mod-?kill|removed", re.I)
_FAREWELLS = 3  # posts that the dead may still write


class Fall(Struct, frozen=True):
    """A death that the GM may have told of."""

    seat: str  # or SOMEONE or NO_LYNCH, in a result
    post: Post
    notice: DeathNotice | None = None  # None where the seat is only missing from his lists
    followed: bool = True
    question: Question | None = None


class Told(Struct):
    """What the GM's posts say of one day. Everyone goes by seat."""

    dawn: list[Fall] = field(default_factory=list)  # gone before it opens
    during: list[Fall] = field(default_factory=list)
    results: list[Fall] = field(default_factory=list)  # what may be its lynch, in the order told
    recaps: list[Fall] = field(default_factory=list)  # the same, in a list that looks back on the game
    listed: dict[str, Post] = field(default_factory=dict)  # alive by his lists, with the first that says so
    unlisted: dict[str, Post] = field(default_factory=dict)  # missing from the lists of all the living
    on_a_roll: frozenset[str] = frozenset()  # in a list of the living that is not just a tally
    voters: dict[str, Post] = field(default_factory=dict)  # each seat that votes, with its first such post
    voted_for: Callable[[str], bool] = bool  # whether several players vote for that seat today
    mentioned: set[str] = field(default_factory=set)  # named beside a death after this day's vote
    quiet_night: Fall | None = None  # the GM's word that nobody died in the night after this day
    silenced: frozenset[str] | None = None  # where the post that opens the day says who may not take part
    lists_everyone: bool = False  # one of those lists names all the living
    active: frozenset[str] = frozenset()  # of those, who play on
    revived: tuple[str, ...] = ()  # by the game file or the night, and so rightly back in the lists
    last_tally: tuple[Post, Listing] | None = None
    tomorrow: "Told | None" = None
    ended: int = END  # the post that ends the game
    updated: bool = False  # he has posted its result, or the end of the game

    @property
    def has_ended(self) -> bool:
        return self.ended != END


def follow_deaths(game: Game, evidence: Evidence, days: Mapping[int, Day], roster: Roster) -> dict[int, Told]:
    return _Deaths(game, evidence, days, roster).told


class _Deaths:
    def __init__(self, game: Game, evidence: Evidence, days: Mapping[int, Day], roster: Roster) -> None:
        self.game, self.evidence, self.days, self.roster = game, evidence, days, roster
        self.told = {number: Told() for number in days}
        self._day_of = Openings({number: day.posts[0].number for number, day in days.items()}).day_of
        self._next = dict(zip(days, list(days)[1:], strict=False))
        self._before = {later: earlier for earlier, later in self._next.items()}
        self._first_vote = {
            number: evidence.next_vote(day.posts[0].number - 1) for number, day in days.items()
        }
        self._lists = {number: self._lists_of(day) for number, day in days.items()}
        self._seats = roster.seats
        self._seen: set[str] = set()
        self._playing: dict[tuple[int, int], set[str | None]] = {}
        start = min(self._first_vote.values(), default=END)
        set_up = evidence.gm_posts(0, start)
        for said in (*evidence.gm_posts(start), *set_up) if days else ():
            for notice in () if said.retracted else said.deaths:
                self._place(said, notice, said.post.number < start)
        for earlier, day in self._next.items():
            self._take_the_story(earlier, day)
        for day in days:
            self._take_the_remarks(day)
        for number, told in self.told.items():
            told.tomorrow = self.told.get(self._next.get(number, -1))
            self._take_lists(number, told)

    def _take_the_story(self, earlier: int, day: int) -> None:
        """With no list to go by, anyone whom the GM names overnight and who then stays silent may be dead."""
        if any(each.whole for _, each in self._lists[day].first):
            return
        dusk, dawn = self.days[earlier].posts[-1].number, self.days[day].posts[0].number
        before, told = self.told[earlier], self.told[day]
        results = (fall for fall in before.results if fall.notice and fall.notice.confidence != "hint")
        at_night = {fall.seat for fall in told.dawn if fall.followed}
        known = {fall.seat for fall in (*results, *before.during)} | at_night | self._seen
        silent: dict[str, tuple[GmPost, str]] = {}
        for said in self.evidence.gm_posts(dusk + 1, dawn + 1):
            for name in () if said.retracted else said.people():
                seat = self.roster.seat_named(name, said.post.number)
                is_explained = seat in known or name in said.named_for_other_news
                if seat and not is_explained and not self._is_heard_from(seat, said.post.number):
                    silent[seat] = said, name
        # A night usually has one death, so a lone name in the morning's post is more than a hint.
        is_the_news = len(silent) == 1 and not (at_night or before.quiet_night)
        for seat, (said, name) in silent.items():
            has_played = seat in self._voting_seats(self.days[earlier].posts[0].number, dusk + 1)
            is_likely = is_the_news and has_played and said.post.number == dawn
            notice = DeathNotice(
                name, "other", confidence="likely" if is_likely else "hint", text=said.people()[name]
            )
            self._at_dawn(Fall(seat, said.post, notice), day)

    def _take_the_remarks(self, day: int) -> None:
        """A player whom the GM names in mid-day, in whatever words, may be dead if never heard from again."""
        last = self.days[day].posts[-1].number
        if any(not each.is_ours for _, each in self._lists[day].last):
            return  # the GM keeps lists, which would show it
        for said in self.evidence.gm_posts(self._first_vote[day], last + 1):
            post = said.post
            goes_on = self.evidence.next_vote(post.number) <= last
            for name in said.people() if goes_on and not said.retracted and said.remark() else ():
                seat = self.roster.seat_named(name, post.number)
                is_explained = seat in self._seen or name in said.named_for_other_news
                if seat and not is_explained and all(fall.seat != seat for fall in self.told[day].during):
                    notice = DeathNotice(name, "other", confidence="hint", text=said.people()[name])
                    self._mid_day(Fall(seat, post, notice), day)

    def _lists_of(self, day: Day) -> DayLists:
        posts = self.evidence.gm_posts(day.posts[0].number, day.posts[-1].number + 1)
        kept = [said for said in posts if said.post is not self.evidence.first_post and not said.retracted]
        return DayLists(kept, self._first_vote[day.number], self.roster)

    def _place(self, said: GmPost, notice: DeathNotice, in_set_up: bool) -> None:
        post, when = said.post, notice.when
        nameless = notice.name in (SOMEONE, NO_LYNCH)
        seat = notice.name if nameless else self.roster.seat_named(notice.name, post.number)
        if seat is None and (notice.cause, notice.confidence) == ("vote", "sure") and not in_set_up:
            seat, nameless = SOMEONE, True
        if seat is None or (notice.confidence == "hint" and notice.name in said.named_for_other_news):
            return
        fall, today = Fall(seat, post, notice), self._day_of(post.number)
        if notice.cause == "none":
            if notice.confidence == "sure" and today is not None and not in_set_up:
                self._take_back(seat, today)
            return
        started = today is not None and post.number > self._first_vote[today]
        ends = today if started else self._before.get(today) if today is not None else None
        if when and when.number is not None and (in_set_up or ends is None or when.number < ends):
            self._look_back(fall, when.number, by_vote=notice.cause == "vote")
        elif in_set_up:
            first = min(self.days)
            # In a part of a thread, these posts may also tell of the last day's lynch.
            past = notice.cause != "vote" or (not self.evidence.first_post and first > 1)
            is_told = notice.confidence != "hint" or notice.when
            if past and is_told and not nameless and not self._is_voted_for(seat, post.number):
                self._at_dawn(fall, first, quietly=True)
        elif (
            today is not None
            and started
            and (self._is_mid_day(post, today) or self._is_a_removal(notice, post, today))
            and not self._may_be_the_result(notice, post)
        ):
            if (
                notice.cause != "vote"
                and not nameless
                and not (when and when.kind == "night")
                and seat not in self._seen
            ):
                self._mid_day(fall, today)
        elif ends is not None:
            self._after_the_vote(fall, ends)

    def _is_a_removal(self, notice: DeathNotice, post: Post, today: int) -> bool:
        """A modkill before the day's close is never its result, however few vote after it."""
        is_in_the_day = post.number <= self.days[today].posts[-1].number
        return is_in_the_day and notice.cause == "other" and bool(_REMOVAL.search(notice.text))

    def _may_be_the_result(self, notice: DeathNotice, post: Post) -> bool:
        return (
            notice.cause == "vote"
            and len(self.evidence.voters(*self._rest_of_day(post.number))) < FEWEST_VOTERS
        )

    def _take_back(self, seat: str, today: int) -> None:
        """The GM corrects a death that he told of on this day, or in the night before or after it."""
        self._seen.discard(seat)
        for told in (self.told[day] for day in (today, self._next.get(today)) if day in self.told):
            for falls in told.dawn, told.during:
                falls[:] = [fall for fall in falls if fall.seat != seat]

    def _look_back(self, fall: Fall, day: int, *, by_vote: bool) -> None:
        if by_vote and day in self.told and fall.notice and fall.notice.confidence == "sure":
            self.told[day].recaps.append(fall)
        elif (
            dawn := next((n for n in self.days if n > day), None)
        ) is not None and fall.seat in self.roster.seats:
            self._at_dawn(fall, dawn, quietly=True)

    def _is_mid_day(self, post: Post, today: int) -> bool:
        """What a GM tells after the last votes, and before he calls the night, is the day's result."""
        day = self.days[today]
        if post.number > day.posts[-1].number:
            return False
        by_the_clock = day.deadline is not None and day.closed_at == day.deadline
        voters = self.evidence.voters(post.number, day.posts[-1].number + 1)
        return not day.closed or by_the_clock or len(voters) >= FEWEST_VOTERS

    def _after_the_vote(self, fall: Fall, day: int) -> None:
        notice, told = fall.notice, self.told[day]
        assert notice
        dawn = self.days[self._next[day]].posts[0].number if day in self._next else None
        if _is_faint(notice) and dawn is not None and self._plays_on(fall.seat, dawn):
            return
        if notice.confidence != "hint" or not self._is_heard_from(fall.seat, fall.post.number):
            told.mentioned.add(fall.seat)
        if fall.seat == NO_LYNCH and notice.cause == "other":
            told.quiet_night = told.quiet_night or fall
        if not notice.when or (notice.when.kind == "day" and notice.when.number in (None, day)):
            told.results.append(fall)
            told.updated |= notice.cause != "other" and notice.confidence == "sure"
        if (
            fall.seat in self.roster.seats
            and day in self._next
            and (notice.cause, notice.confidence) != ("vote", "sure")
        ):
            self._at_dawn(fall, self._next[day])

    def _at_dawn(self, fall: Fall, day: int, *, quietly: bool = False) -> None:
        filed = self.game.facts(day)
        if fall.seat in self._seen or fall.seat in (*filed.revived, *filed.survived):
            return
        lists, name = self._lists[day], self.roster.occupant(fall.seat, fall.post.number)
        followed, sure = self._weigh(
            fall, lists.by_the_gm_has(fall.seat, lists.first), self.days[day].posts[0].number
        )
        answers = dead_or_alive(name, day, followed)
        if followed or not (sure or quietly):
            self._keep(
                self.told[day].dawn, fall, followed, None if sure else self._question(fall, day, answers)
            )

    def _mid_day(self, fall: Fall, day: int) -> None:
        lists, post = self._lists[day], fall.post
        if any(death.player == fall.seat for death in self.game.facts(day).deaths):
            return
        name, tomorrow = (
            self.roster.occupant(fall.seat, post.number),
            self._lists.get(self._next.get(day, -1)),
        )
        listed = lists.by_the_gm_has(
            fall.seat, lists.after(post.number - 1 if self._has_a_roll(post) else post.number)
        )
        if listed is None and tomorrow and tomorrow.by_the_gm_has(fall.seat, tomorrow.first):
            listed = True
        followed, sure = self._weigh(fall, listed, post.number)
        if followed and listed is None and self._is_spoken_of_again(fall):
            followed = sure = False
        dies = adding(f"{name} dies here", day, "deaths", {"player": name} | post.ref)
        answers = either(followed, dies, ignoring(f"{name} is alive", day, post, "death"))
        if followed or not sure:
            self._keep(
                self.told[day].during, fall, followed, None if sure else self._question(fall, day, answers)
            )

    def _is_spoken_of_again(self, fall: Fall) -> bool:
        """Whether the GM's next post names the player in words that were not understood, and they post on."""
        for said in self.evidence.gm_posts(fall.post.number + 1)[:1]:
            named = (self.roster.seat_named(name, said.post.number) for name in said.people())
            if said.remark() and fall.seat in named:
                return self._is_heard_from(fall.seat, said.post.number)
        return False

    def _has_a_roll(self, post: Post) -> bool:
        """A list of the living in a post comes after the post's news, but a tally there may come before."""
        posts = self.evidence.gm_posts(post.number, post.number + 1)
        return any(not each.tally for said in posts for each in said.listings())

    def _keep(self, falls: list[Fall], fall: Fall, followed: bool, question: Question | None) -> None:
        falls[:] = [each for each in falls if each.seat != fall.seat or (each.followed and not followed)]
        if all(each.seat != fall.seat for each in falls):
            falls.append(Fall(fall.seat, fall.post, fall.notice, followed, question))
        if followed and not question:
            self._seen.add(fall.seat)

    def _weigh(self, fall: Fall, listed: bool | None, since: int) -> tuple[bool, bool]:
        """Whether the player is taken for dead, and whether that is sure. `listed` is what the lists say."""
        assert fall.notice
        confidence, plays_on = fall.notice.confidence, self._plays_on(fall.seat, since)
        day = self.days[self._day_of(since) or min(self.days)]
        if listed is False:
            return not _is_faint(fall.notice) or not (plays_on or self._is_voted_for(fall.seat, since)), True
        if confidence == "sure":
            # The dead may post bold votes, but the living don't go on voting for them.
            alive = plays_on and (bool(listed) or self._is_voted_for(fall.seat, since))
            return not alive, not alive and not listed
        # The dead often say farewell in the morning, but any word from a player answers a hint in mid-day.
        is_heard = plays_on or (since != day.posts[0].number and self._is_heard_from(fall.seat, since))
        if listed or (confidence == "hint" and is_heard):
            return False, True
        # Nothing says either way. A likely death of the night is borne out by a whole day without the player.
        sat_out = since == day.posts[0].number and day.closed and not plays_on
        return confidence == "likely" and sat_out and not self._is_voted_for(fall.seat, since), False

    def _is_heard_from(self, seat: str, since: int) -> bool:
        """Whether anyone who holds the seat posts after that post."""
        return any(self._last_posts.get(name_key(name), -1) > since for name in self._seats.get(seat, ()))

    @cached_property
    def _last_posts(self) -> dict[str, int]:
        last = {post.author: post.number for post in self.evidence.posts}
        return {name_key(author): number for author, number in last.items()}

    def _question(self, fall: Fall, day: int, answers: tuple[Answer, Answer]) -> Question:
        assert fall.notice
        if fall.notice.confidence == "sure":
            reason = f'The GM says "{fall.notice.text}", but the thread goes on as if that player were alive.'
            return Question(day, fall.post, "contradiction", reason, answers)
        name = self.roster.occupant(fall.seat, fall.post.number)
        return about_claim(day, fall.post, fall.notice, f"may say that {name} is dead", answers)

    def _rest_of_day(self, since: int) -> tuple[int, int]:
        day = self._day_of(since)
        return since, self.days[min(self.days) if day is None else day].posts[-1].number + 1

    def _plays_on(self, seat: str, since: int) -> bool:
        """Whether the seat votes in the rest of the day, or posts more than a farewell."""
        if (span := self._rest_of_day(since)) not in self._playing:
            posts = Counter(post.author for post in self.evidence.posts_in(*span))
            authors = self.evidence.voters(*span) | {author for author in posts if posts[author] > _FAREWELLS}
            self._playing[span] = {self.roster.seat_of(author, post) for author in authors for post in span}
        return seat in self._playing[span]

    def _voting_seats(self, start: int, stop: int) -> set[str | None]:
        return {self.roster.seat_of(vote.voter, vote.post) for vote in self.evidence.votes_in(start, stop)}

    def _is_voted_for(self, seat: str, since: int) -> bool:
        votes = self.evidence.votes_in(*self._rest_of_day(since))
        on = ((vote, self.evidence.target_of(vote.typed)) for vote in votes)
        voters = {vote.voter for vote, name in on if name and self.roster.seat_named(name, vote.post) == seat}
        return len(voters) >= FEWEST_VOTERS

    def _take_lists(self, day: int, told: Told) -> None:
        lists, opening = self._lists[day], self.days[day].posts[0].number
        for seat in self.roster.seats if lists.first else ():
            if lists.has(seat, lists.first):
                told.listed[seat] = next(post for post, each in lists.first if seat in lists.seats(each))
            elif lists.has(seat, lists.first) is False:
                told.unlisted[seat] = next(post for post, each in lists.first if each.whole)
                self._missing(seat, day, told)
        self._leaving(day, told)
        told.listed = self._listed_in_the_first_post(self.days[day]) | told.listed
        told.lists_everyone = any(each.whole for _, each in lists.first)
        told.on_a_roll = frozenset(
            seat for _, each in lists.first if not each.tally for seat in lists.seats(each) if seat
        )
        told.silenced = self._silenced(self.days[day].posts[0])
        told.voters = self._voters(self.days[day])
        told.voted_for = partial(self._is_voted_for, since=opening)
        told.revived = self.game.facts(day).revived
        told.active = frozenset(seat for seat in told.listed if self._plays_on(seat, opening))
        told.last_tally = self._last_tally(day)
        after = self.evidence.gm_posts(self.days[day].posts[-1].number) if day not in self._next else ()
        told.ended = next((said.post.number for said in after if said.phase == Phase("end")), END)
        told.updated |= told.has_ended

    def _listed_in_the_first_post(self, day: Day) -> dict[str, Post]:
        """The GM may since have taken the dead off that list, but whoever is on it began the day alive."""
        first = self.evidence.first_post
        opening = (said for said in self.evidence.gm[:1] if said.post is first and first is day.posts[0])
        rolls = (each for said in opening for each in said.listings() if not each.tally)
        seats = (self.roster.seat_named(name, each.post) for each in rolls for name in each.names)
        return dict.fromkeys(filter(None, seats), day.posts[0])

    def _silenced(self, opening: Post) -> frozenset[str] | None:
        for said in self.evidence.gm_posts(opening.number, opening.number + 1):
            if said.post is opening and said.silenced is not None:
                return frozenset(
                    filter(None, (self.roster.seat_named(n, opening.number) for n in said.silenced))
                )
        return None

    def _voters(self, day: Day) -> dict[str, Post]:
        first_votes: dict[str, Cast] = {}
        for vote in self.evidence.votes_in(day.posts[0].number, day.posts[-1].number + 1):
            first_votes.setdefault(vote.voter, vote)
        seats = ((self.roster.seat_of(vote.voter, vote.post), vote.post) for vote in first_votes.values())
        return {seat: day.post_at(number) for seat, number in seats if seat}

    def _is_listed_later(self, seat: str, day: int) -> bool:
        later = self._lists.get(self._next.get(day, -1))
        return bool(later and later.has(seat, later.first))

    def _missing(self, seat: str, day: int, told: Told) -> None:
        """A seat that the day's lists lack, with no word of its death."""
        lists, opening = self._lists[day], self.days[day].posts[0].number
        if any(fall.seat == seat for fall in (*told.dawn, *told.during)) or seat in (
            *self.game.facts(day).revived,
            *self.game.facts(day).survived,
        ):
            return
        wholes = [(post, each) for post, each in lists.first if each.whole]
        post, first = wholes[0]
        if lists.has(seat, lists.last) or self._is_listed_later(seat, day) or seat in lists.seats(first):
            return
        if (
            any(death.player == seat for death in self.game.facts(day).deaths)
            or seat in self.game.facts(day).silenced
        ):
            return
        plain = not first.tally or len(wholes) > 1
        quiet, strangers = not self._plays_on(seat, opening), None in lists.seats(first)
        voted = seat in self._voting_seats(opening, post.number)
        # One ghost may post on. If the living vote for him, or others play on too, the list is at fault.
        lacked = (other for other in self.roster.seats if other != seat and other not in lists.seats(first))
        faulty = not quiet and (
            self._is_voted_for(seat, opening)
            or not self._voting_seats(*self._rest_of_day(opening)).isdisjoint(lacked)
        )
        followed = not voted and not faulty and (quiet or not strangers) and (plain or day > 1)
        sure = followed and not strangers and (not first.tally or (plain and quiet))
        name = self.roster.occupant(seat, opening)
        answers = dead_or_alive(name, day, followed)
        question = Question(
            day, post, "unsure-statement", f"The GM's list of the living lacks {name}.", answers
        )
        told.dawn.append(Fall(seat, post, None, followed, None if sure else question))

    def _leaving(self, day: int, told: Told) -> None:
        """Seats that drop out of the lists in the middle of a day, and fall silent."""
        lists = self._lists[day]
        wholes = [(post, each) for post, each in lists.last if each.whole and None not in lists.seats(each)]
        for seat in told.listed if len(wholes) > 1 or (wholes and not wholes[0][1].tally) else ():
            lacking = list(takewhile(lambda each: seat not in lists.seats(each[1]), wholes))  # noqa: B023
            if not lacking or (len(lacking) < 2 and lacking[0][1].tally) or self._is_listed_later(seat, day):
                continue
            post, name = lacking[-1][0], self.roster.occupant(seat, lacking[-1][0].number)
            known = chain(
                (f.seat for f in (*told.dawn, *told.during)), (d.player for d in self.game.facts(day).deaths)
            )
            if seat not in known and self._is_mid_day(post, day) and not self._plays_on(seat, post.number):
                dies = adding(f"{name} is dead by here", day, "deaths", {"player": name} | post.ref)
                answers = dies, adding(f"{name} is alive", day, "revived", name)
                question = Question(
                    day, post, "unsure-statement", f"The GM's lists now lack {name}.", answers
                )
                if seat not in self.game.facts(day).revived:
                    told.during.append(Fall(seat, post, None, True, question))

    def _last_tally(self, day: int) -> tuple[Post, Listing] | None:
        """It may stand in the dead time, or in the post that opens the next day."""
        following = self._next.get(day)
        stop = END if following is None else self.days[following].posts[0].number + 1
        last_post = self.days[day].posts[-1].number
        during = self.evidence.gm_posts(self._first_vote[day], min(stop, last_post + 1))[::-1]
        after = self.evidence.gm_posts(max(last_post + 1, self._first_vote[day]), stop)[:SAMPLE]
        for said in (*after, *during[:LOOK_THROUGH]):
            tallies = [each for each in said.listings() if each.tally and any(each.totals.values())]
            if any(each.is_ours for each in tallies):
                continue
            if len(tallies) == 1 and not said.retracted and said.heading_day in (None, day):
                return said.post, tallies[0]
        return None


def _is_faint(notice: DeathNotice) -> bool:
    """Whether it is a hint that names no particular day or night."""
    return notice.confidence == "hint" and not (notice.when and notice.when.number is not None)


def deaths_during(told: Told) -> Iterator[Death]:
    return (Death(fall.seat, fall.post.number) for fall in told.during if fall.followed)
