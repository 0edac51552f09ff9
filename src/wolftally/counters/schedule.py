"""Joins the game file with the GM's posts: the days, the seats, and what the GM has told of each day."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from ..data.facts import Facts
from ..data.game import Death
from ..data.gamefile.seating import seat_game
from ..data.openings import Openings
from ..data.posts import Gap
from ..data.roster import Roster
from ..data.speech import PlayersPost
from .gm.activity import Activity
from .gm.commands import Commands
from .gm.corroboration import with_deaths_borne_out
from .gm.days import find_days
from .gm.deaths import follow_deaths
from .gm.deleted_openings import about_deleted_openings
from .gm.early_entries import about_early_entries
from .gm.evidence import Evidence
from .gm.filed_days import with_commanded_days
from .gm.questions import Question, ignoring
from .gm.removals import about_late_substitutes
from .gm.resets import follow_resets
from .gm.stand_ins import about_stand_ins
from .gm.substitutes import follow_subs
from .gm.unseated import about_misspelt_substitutes, about_unseated_voters
from .gm.unsure_numbers import about_unsure_numbers


class Schedule:
    """A game's days, roster and news. `now` is the latest time up to which the thread is known whole."""

    def __init__(
        self, facts: Facts, evidence: Evidence, said: Sequence[PlayersPost], now: datetime | None
    ) -> None:
        evidence = with_deaths_borne_out(evidence.heeded(facts.game).with_history())
        days, questions = find_days(with_commanded_days(facts.game, evidence), evidence, now)
        commands = Commands(facts.game, evidence, days)
        commands.take_set_up()
        if commands.game.day != facts.game.day:  # a command has moved a deadline
            days, questions = find_days(with_commanded_days(commands.game, evidence), evidence, now)
        opens = {number: day.posts[0].number for number, day in days.items()}
        commands.game, about_subs = follow_subs(commands.game, evidence, opens)
        commands.take_events(days)
        commands.game, about_resets = follow_resets(commands.game, evidence, days)
        self.days = days | {n: replace(days[n], unread=tuple(flags)) for n, flags in commands.unread.items()}
        self.gm = {each.post.id: each for each in evidence.gm if not each.retracted}
        self.opens, self.day_of = opens, Openings(opens).day_of
        self.roster = Roster(commands.game, evidence.posts)
        game = seat_game(commands.game, self.roster, opens)
        self.activity = Activity(evidence, self.days, self.roster)
        self.news = follow_deaths(game, self.activity)
        for number, news in self.news.items():
            if told := [Death(death.seat, death.post.number) for death in news.during if death.followed]:
                filed = game.facts(number)
                game = replace(game, day=game.day | {number: replace(filed, deaths=(*filed.deaths, *told))})
        self.game = game
        self.questions = [*questions, *about_subs, *about_resets]
        self.questions += self._about_gaps(facts.thread.gaps, evidence)
        self.questions += about_deleted_openings(self.game, self.days, evidence)
        self.questions += about_early_entries(facts.game, self.activity, self.news, said)
        self.questions += about_late_substitutes(self.game, self.activity, self.news)
        self.questions += about_stand_ins(facts.game, evidence, self.day_of)
        self.questions += about_unseated_voters(facts.game, self.activity, self.news)
        self.questions += about_misspelt_substitutes(facts.game, self.activity)
        self.questions += about_unsure_numbers(facts, self.day_of)

    @property
    def has_ended(self) -> bool:
        """Whether a post of the GM's has ended the game."""
        return any(news.has_ended for news in self.news.values())

    @property
    def overruled_deadline(self) -> Question | None:
        """The question about a deadline that the GM has posted today, where the game file has another."""
        return next(
            (each for each in self.questions if each.topic == "deadline" and each.is_difference), None
        )

    def surely_out(self, day: int) -> set[str]:
        """Return the seats that a set form or the game file has put out, on that day or since it closed."""
        told = (each.seat for each in self.news[day].results if each.is_sure) if day in self.news else ()
        return {*told, *(each.player for each in self.game.facts(day).deaths), *self.game.facts(day + 1).dead}

    def _about_gaps(self, gaps: Sequence[Gap], evidence: Evidence) -> Iterator[Question]:
        """Ask about each gap in the thread, as a missing post could be anybody's vote."""
        rulings = (ruling for facts in self.game.day.values() for ruling in facts.rulings)
        settled = {ruling.post for ruling in rulings if ruling.about == "gap"}
        for gap in gaps:
            if gap.author and not self.roster.seat_of(gap.author, gap.before):
                continue
            for number, day in self.days.items():
                ends_before = gap.after > day.posts[-1].number or (
                    gap.after == day.posts[-1].number and not day.closed
                )
                if day.posts[0].number <= gap.after and not ends_before and gap.after not in settled:
                    post = evidence.posts_in(gap.after)[0]
                    answer = ignoring("no vote is missing", number, post, "gap")
                    yield Question(number, post, "missing-posts", gap.advice, (answer,), decisive=True)
