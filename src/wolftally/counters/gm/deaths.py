"""Places each death that the GM tells of in its day or night, and weighs it against the thread."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, DeathNotice, GmPost, VoteSighting
from .activity import Activity
from .day_news import DayNews, ToldDeath
from .evidence import END, FEWEST_VOTERS
from .lists import DayLists
from .living import ListedPlayers
from .questions import Answer, Question, about_claim, dead_or_alive, dying, either, ignoring, setting
from .removals import is_about_a_handover


def follow_deaths(game: Game, activity: Activity) -> dict[int, DayNews]:
    """Return what the GM's sentences and lists tell of each day."""
    lists = {number: DayLists(activity, number) for number in activity.days}
    deaths = _Deaths(game, activity, lists)
    deaths.take_notices()
    for earlier, day in activity.day_after.items():
        deaths.take_the_night(earlier, day)
        deaths.news[earlier].tomorrow = deaths.news[day]
    for number, news in deaths.news.items():
        ListedPlayers(game, activity, lists, number).add_to(news)
    return deaths.news


def _suggested_quiet_night(said: GmPost) -> ToldDeath | None:
    """Words that name a player are more often about a death, so they must be plainer to suggest none."""
    words = said.loose_words()
    is_quiet = words.surely_tells_of("quiet") if said.people() else words.may_tell_of("quiet")
    return ToldDeath(NO_LYNCH, said.post) if is_quiet else None


class _Deaths:
    def __init__(self, game: Game, activity: Activity, lists: Mapping[int, DayLists]) -> None:
        self.news = {number: DayNews() for number in activity.days}
        self._game, self._activity, self._lists = game, activity, lists
        self._evidence, self._days, self._roster = activity.evidence, activity.days, activity.roster
        self._surely_dead: set[str] = set()

    def take_notices(self) -> None:
        """GMs keep their first posts up to date, so those come last and add only what no other post tells."""
        start = min(self._activity.first_vote.values(), default=END)
        for said in (*self._evidence.gm_posts(start), *self._evidence.gm_posts(0, start)):
            in_set_up = said.post.number < start
            for notice in said.deaths if self._days and not said.retracted else ():
                seat = self._seat_of(said, notice)
                if seat is not None and not (seat == SOMEONE and in_set_up):
                    self._place(ToldDeath(seat, said.post, notice), notice, in_set_up)

    def _seat_of(self, said: GmPost, notice: DeathNotice) -> str | None:
        """Return the seat that the notice is about. A sure lynch of a name with no seat gives SOMEONE."""
        if notice.name in (SOMEONE, NO_LYNCH):
            return notice.name
        if notice.confidence == "hint" and notice.name in said.named_for_other_news:
            return None
        if is_about_a_handover(self._game, self._activity, notice, said.post):
            return None
        is_a_lynch = (notice.cause, notice.confidence) == ("vote", "sure")
        return self._roster.seat_named(notice.name, said.post.number) or (SOMEONE if is_a_lynch else None)

    def _place(self, death: ToldDeath, notice: DeathNotice, in_set_up: bool) -> None:
        activity, post = self._activity, death.post
        today, named_day = activity.day_of(post.number), notice.when.number if notice.when else None
        has_votes = today is not None and post.number > activity.first_vote[today]
        # Until someone votes, the GM's news is yesterday's. But a day can also close without any vote.
        is_closed = today is not None and post.number > self._days[today].posts[-1].number
        names_a_lynch = notice.cause in ("vote", "either") and death.seat != NO_LYNCH
        is_todays = has_votes or (is_closed and not names_a_lynch)
        last_voted_day = today if is_todays or today is None else activity.day_before.get(today)
        if notice.cause == "none":
            if today is not None and not in_set_up and self._is_borne_out_alive(death):
                self._take_back(death.seat, today)
                self.news[today].taken_back[death.seat] = post
        elif named_day is not None and (in_set_up or last_voted_day is None or named_day < last_voted_day):
            self._look_back(death, named_day)
        elif today is not None and not has_votes and self._is_an_early_modkill(death, today):
            self._in_mid_day(death, today)
        elif in_set_up:
            self._before_the_first_day(death, notice)
        elif today is not None and has_votes and self._leaves_the_day_running(death, today):
            if notice.cause != "vote" and not death.is_by_night and death.seat in self._roster.seats:
                self._in_mid_day(death, today)
        elif last_voted_day is not None:
            self._after_the_vote(death, notice, last_voted_day)

    def _leaves_the_day_running(self, death: ToldDeath, today: int) -> bool:
        """Whether the death comes in mid-day, and is not the day's result.

        The day runs on after a modkill, after a kill if anyone then votes for someone else, and after a
        lynch if several players then vote.
        """
        post, activity = death.post, self._activity
        if death.cause == "vote":
            voters = self._evidence.voters(*activity.rest_of_day(post.number))
            return len(voters) >= FEWEST_VOTERS
        is_in_the_day = post.number <= self._days[today].posts[-1].number
        targets = {self._evidence.target_of(vote.typed) for vote in self._votes_after(post, today)}
        is_a_kill = death.is_sure and death.cause == "other" and bool(targets - {self._name(death)})
        return activity.is_mid_day(post, today) or (
            is_in_the_day and (death.manner == "removal" or is_a_kill)
        )

    def _is_an_early_modkill(self, death: ToldDeath, today: int) -> bool:
        """Whether the GM surely removes a player after the day's opening post, in a post that is unedited."""
        posts, post = self._days[today].posts, death.post
        is_in_the_day = posts[0].number < post.number <= posts[-1].number and not post.edited
        is_a_removal = death.is_sure and death.manner == "removal" and death.seat in self._roster.seats
        return is_in_the_day and is_a_removal and not (death.notice and death.notice.when)

    def _votes_after(self, post: Post, day: int) -> Sequence[VoteSighting]:
        return self._evidence.votes_in(post.number, self._days[day].posts[-1].number + 1)

    def _may_be_the_lynch(self, death: ToldDeath, day: int) -> Question | None:
        """Ask whether "Pike is dead" closed the day, if Pike led the vote and hardly anyone voted on."""
        post, name, today = death.post, self._name(death), self._days[day]
        voters = {vote.voter for vote in self._votes_after(post, day)}
        leaders = self._evidence.leaders(self._evidence.votes_in(today.posts[0].number, post.number))
        later = self._evidence.gm_posts(*self._activity.rest_of_day(post.number))
        has_a_result = any(each.cause == "vote" for said in later for each in said.deaths)
        is_plain = has_a_result or death.manner == "removal" or len(voters) >= FEWEST_VOTERS
        if is_plain or leaders != {name} or not (voters and today.closed and death.notice):
            return None
        answers = dying(name, day, post), setting(f"{name} is lynched here", day, "closes", post.ref)
        return about_claim(day, post, death.notice, f"may be the result of day {day}", answers)

    def _is_borne_out_alive(self, told: ToldDeath) -> bool:
        """In a longer sentence, "Pike is alive" must read like a correction, or Pike must post again."""
        posts = self._evidence.gm_posts(told.post.number, told.post.number + 1)
        is_a_correction = any(said.corrects or said.loose_words().may_tell_of("undo") for said in posts)
        return told.is_sure or is_a_correction or self._activity.is_heard_from(told.seat, told.post.number)

    def _take_back(self, seat: str, today: int) -> None:
        """Undo a death that the GM told of on this day, or in the night before or after it."""
        self._surely_dead.discard(seat)
        for day in self.news.keys() & {today, self._activity.day_after.get(today)}:
            for deaths in self.news[day].dawn, self.news[day].during:
                deaths[:] = [death for death in deaths if death.seat != seat]

    def _look_back(self, death: ToldDeath, day: int) -> None:
        """Take in a death that the GM dates to an earlier day or its night."""
        next_day = next((number for number in self._days if number > day), None)
        if death.cause == "vote" and death.is_sure and day in self.news:
            self.news[day].recaps.append(death)
        elif next_day is not None and death.seat in self._roster.seats:
            self._at_dawn(death, next_day, may_ask=False)

    def _before_the_first_day(self, death: ToldDeath, notice: DeathNotice) -> None:
        """Where only a later part of the thread was read, its first posts may tell of the last lynch too."""
        first = min(self._days)
        is_past = notice.cause != "vote" or (not self._evidence.first_post and first > 1)
        is_a_death = (notice.when or not death.is_hint) and death.seat in self._roster.seats
        if is_past and is_a_death and not self._activity.is_voted_for(death.seat, death.post.number):
            self._at_dawn(death, first, may_ask=False)

    def _after_the_vote(self, death: ToldDeath, notice: DeathNotice, day: int) -> None:
        news, next_day, seat = self.news[day], self._activity.day_after.get(day), death.seat
        dawn = None if next_day is None else self._days[next_day].posts[0].number
        if notice.is_faint and dawn is not None and self._activity.plays_on(seat, dawn):
            return
        if not (death.is_hint and self._activity.is_heard_from(seat, death.post.number)):
            news.mentioned.add(seat)
        if seat == NO_LYNCH and notice.cause == "other":
            news.quiet_night = news.quiet_night or death
        if not notice.when or (notice.when.kind == "day" and notice.when.number in (None, day)):
            news.results.append(death)
            news.result_is_posted |= notice.cause != "other" and death.is_sure
        is_the_lynch = (death.is_sure and death.cause == "vote") or self._is_an_overruled_lynch(death, day)
        if seat in self._roster.seats and next_day is not None and not is_the_lynch:
            self._at_dawn(death, next_day)

    def _is_an_overruled_lynch(self, death: ToldDeath, day: int) -> bool:
        """Whether the death's post also tells of it as the lynch, which the game file decides instead."""
        same = (each for each in self.news[day].results if (each.seat, each.post) == (death.seat, death.post))
        return self._game.facts(day).lynched is not None and any(each.cause == "vote" for each in same)

    def take_the_night(self, earlier: int, day: int) -> None:
        """Take in what the GM's posts between two days tell in other ways than by a word for a death."""
        posts = self._evidence.gm_posts(
            self._days[earlier].posts[-1].number + 1, self._days[day].posts[0].number + 1
        )
        posts = [said for said in posts if not said.retracted]
        kills = (said.post for said in posts if any(command.verb == "kill" for command in said.commands))
        self.news[earlier].kill_command = next(kills, None)
        if any(each.whole for _, each in self._lists[day].first):
            return
        if not (self.news[earlier].quiet_night or self.news[day].dawn):
            self.news[earlier].quiet_night = next(filter(None, map(_suggested_quiet_night, posts)), None)
        self._take_the_story(posts, earlier, day)

    def _take_the_story(self, posts: list[GmPost], earlier: int, day: int) -> None:
        """With no list to go by, anyone whom the GM names overnight and who then stays silent may be dead."""
        before, activity = self.news[earlier], self._activity
        night_victims = {death.seat for death in self.news[day].dawn if death.followed}
        day_victims = {death.seat for death in (*before.results, *before.during) if not death.is_hint}
        explained = night_victims | day_victims | self._surely_dead
        silent: dict[str, tuple[GmPost, str]] = {}
        for said in posts:
            for name in said.people().keys() - said.named_for_other_news:
                seat = self._roster.seat_named(name, said.post.number)
                if seat and seat not in explained and not activity.is_heard_from(seat, said.post.number):
                    silent[seat] = said, name
        # A night usually has one death, so a lone name besides that of the vote's leader is more than a hint.
        yesterday = activity.rest_of_day(self._days[earlier].posts[0].number)
        leaders = self._evidence.leaders(self._evidence.votes_in(*yesterday))
        voters = activity.first_votes(*yesterday)
        others = [seat for seat, (_, name) in silent.items() if name not in leaders]
        for seat, (said, name) in sorted(silent.items()):
            is_likely = others == [seat] and seat in voters and not (night_victims or before.quiet_night)
            text = said.people()[name]
            notice = DeathNotice(name, "other", confidence="likely" if is_likely else "hint", text=text)
            self._at_dawn(ToldDeath(seat, said.post, notice), day)

    def _at_dawn(self, death: ToldDeath, day: int, *, may_ask: bool = True) -> None:
        filed, lists = self._game.facts(day), self._lists[day]
        if death.seat in (*self._surely_dead, *filed.revived, *filed.survived):
            return
        is_listed = lists.by_the_gm_has(death.seat, lists.first)
        followed, is_sure = self._weigh(death, is_listed, self._days[day].posts[0].number)
        if followed or (may_ask and not is_sure):
            answers = dead_or_alive(self._name(death), day, followed)
            question = None if is_sure else self._question(death, day, answers)
            self._keep(self.news[day].dawn, replace(death, followed=followed, question=question))

    def _in_mid_day(self, death: ToldDeath, day: int) -> None:
        post, name = death.post, self._name(death)
        if death.seat in (*self._surely_dead, *(each.player for each in self._game.facts(day).deaths)):
            return
        followed, is_sure = self._weigh(death, self._is_listed_after(death, day), post.number)
        if followed or not is_sure:
            answers = either(
                followed, dying(name, day, post), ignoring(f"{name} is alive", day, post, "death")
            )
            question = self._may_be_the_lynch(death, day) if is_sure else self._question(death, day, answers)
            self._keep(self.news[day].during, replace(death, followed=followed, question=question))

    def _is_listed_after(self, death: ToldDeath, day: int) -> bool | None:
        """Whether the GM's lists after a death in mid-day have the player alive. None if they don't say."""
        lists, tomorrows = self._lists[day], self._lists.get(self._activity.day_after.get(day, -1))
        number = death.post.number
        # A list of the living in the same post comes after its news, but a tally there may come before.
        own = (each for said in self._evidence.gm_posts(number, number + 1) for each in said.listings())
        is_listed = lists.by_the_gm_has(death.seat, lists.after(number - any(not each.tally for each in own)))
        if is_listed is None and tomorrows and tomorrows.by_the_gm_has(death.seat, tomorrows.first):
            return True
        return is_listed

    def _weigh(self, death: ToldDeath, is_listed: bool | None, since: int) -> tuple[bool, bool]:
        """Return whether the player is taken for dead from post `since` on, and whether that is sure."""
        assert death.notice
        activity, seat = self._activity, death.seat
        plays_on = activity.plays_on(seat, since)
        if is_listed is False:
            return not (death.notice.is_faint and (plays_on or activity.is_voted_for(seat, since))), True
        if death.is_sure:
            # The dead may post bold votes, but the living don't go on voting for them.
            is_alive = plays_on and (is_listed or activity.is_voted_for(seat, since))
            return not is_alive, not (is_alive or is_listed or self._votes_after_a_correction(seat, since))
        # The dead often say farewell in the morning, so only in mid-day can a post answer a hint.
        day = self._days[activity.day_of(since) or min(self._days)]
        is_dawn = since == day.posts[0].number
        if is_listed or (
            death.is_hint and (plays_on or (not is_dawn and self._answers_the_hint(death, since)))
        ):
            return False, True
        # Nothing says either way. A likely death of the night is borne out by a whole day without the player.
        sat_out = is_dawn and day.closed and not plays_on and not activity.is_voted_for(seat, since)
        return sat_out and not death.is_hint, False

    def _answers_the_hint(self, death: ToldDeath, since: int) -> bool:
        """Any post by the player will do, but not a farewell after words that read like a death."""
        if not self._activity.is_heard_from(death.seat, since):
            return False
        posts = self._evidence.gm_posts(death.post.number, death.post.number + 1)
        is_plain = death.manner == "removal" or any(said.loose_words().may_tell_of("death") for said in posts)
        return not (is_plain and self._activity.says_only_farewell(death.seat, since))

    def _votes_after_a_correction(self, seat: str, since: int) -> bool:
        """Whether the GM corrects something later that day, however late, and the dead player then votes."""
        start, end = self._activity.rest_of_day(since)
        corrections = (said.post.number for said in self._evidence.gm_posts(start + 1, end) if said.corrects)
        return seat in self._activity.first_votes(next(corrections, end), end)

    def _keep(self, deaths: list[ToldDeath], death: ToldDeath) -> None:
        """Keep one death for each seat: the latest, unless only an earlier death is followed."""
        deaths[:] = [each for each in deaths if each.seat != death.seat or each.followed > death.followed]
        if all(each.seat != death.seat for each in deaths):
            deaths.append(death)
        if death.followed and not death.question:
            self._surely_dead.add(death.seat)

    def _name(self, death: ToldDeath) -> str:
        return self._roster.occupant(death.seat, death.post.number)

    def _question(self, death: ToldDeath, day: int, answers: tuple[Answer, Answer]) -> Question:
        assert death.notice
        if death.is_sure:
            reason = (
                f'The GM says "{death.notice.text}", but the thread goes on as if that player were alive.'
            )
            return Question(day, death.post, "contradiction", reason, answers)
        return about_claim(
            day, death.post, death.notice, f"may say that {self._name(death)} is dead", answers
        )
