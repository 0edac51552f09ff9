"""Turns the GM's commands in the thread into the facts that a game file holds. The file wins a conflict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from ...data.game import Death, Game, PostRef, Ruling, Sub
from ...data.gamefile.keys import suggestion
from ...data.names import loose_key, name_key
from ...data.openings import Openings
from ...data.posts import Post
from ...data.results.tally import Flag
from ...data.speech import NO_LYNCH
from ...data.statements import Command
from ...data.times import read_moment
from ..timeline import Day
from .evidence import Evidence

_NOBODY = ("nobody", "noone", "none", "nolynch", "noelimination")


class Commands:
    """Adds each command to `game`. `unread` gets a flag, under its day, for each that can't be followed."""

    def __init__(self, game: Game, evidence: Evidence, days: Mapping[int, Day]) -> None:
        self.file = self.game = game
        self._evidence = evidence
        self.unread: dict[int, list[Flag]] = {}
        self._take_days(days)
        standing = (said for said in evidence.gm if not said.retracted)
        self._given = [(said.post, command) for said in standing for command in said.commands]
        self._names = {name_key(name): name for name in (*game.players, *(sub.newcomer for sub in game.subs))}
        self._aliases = {name_key(alias): name for name, aliases in game.aliases.items() for alias in aliases}

    def _take_days(self, days: Mapping[int, Day]) -> None:
        self._days, self._opens = days, {number: day.posts[0] for number, day in days.items()}
        self._day_of = Openings({number: post.number for number, post in self._opens.items()}).day_of

    def take_set_up(self) -> None:
        """Follow the commands that the days' ends and the seats depend on."""
        posting = dict.fromkeys(said.post.author for said in self._evidence.gm)
        appointed = (name for name in posting if not _among(name, self.game.gm))
        self.game = replace(self.game, gm=(*self.game.gm, *appointed))
        for post, command in self._given:
            with self._reading(post, command):
                if command.verb == "sub":
                    self._sub(post, command.text)
                elif command.verb == "alias":
                    self._alias(command.text)
                elif command.verb == "deadline":
                    self._deadline(post, command.text)
                elif command.verb == "gm":
                    self._check_gms(command)

    def take_events(self, days: Mapping[int, Day]) -> None:
        """Follow the commands about a day's players and votes."""
        self._take_days(days)
        self._names |= {name_key(sub.newcomer): sub.newcomer for sub in self.game.subs}
        for post, command in self._given:
            number = self._day_with(post)
            # A command between two days is about the coming day.
            in_day = number is not None and post.number <= days[number].posts[-1].number
            coming = min(days, default=1) if number is None else number + (not in_day)
            with self._reading(post, command):
                if command.verb == "kill":
                    self._kill(self._player(command.text), post, number, coming)
                elif command.verb == "revive":
                    self._revive(self._player(command.text), coming)
                elif command.verb == "absent":
                    self._add(coming, "absent", self._player(command.text))
                elif command.verb == "reset" and in_day:
                    self._add(coming, "resets", PostRef(post.number))
                elif command.verb in ("day", "night"):
                    self._check_phase(command, number)
                elif command.verb == "lynch" and number is not None:
                    self._lynch(post, command, days[number])
                elif command.verb == "rule":
                    self._rule(post, command, self.file.command_posts.get(command.key(post)))

    @contextmanager
    def _reading(self, post: Post, command: Command) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            # Before the game starts, a command that makes no sense is an example in the rules.
            if (day := self._day_with(post)) is not None and not post.deleted:
                message = (
                    f'The command "{command.verb} {command.text}" was not followed: {error} Edit the post.'
                )
                self.unread.setdefault(day, []).append(Flag.on(post, "bad-command", message))

    def _day_with(self, post: Post) -> int | None:
        """Return the post's day. A deleted post shares its number with the next, which may open a day."""
        day = self._day_of(post.number)
        if post.deleted and day is not None and self._opens[day].number == post.number:
            sharing = self._evidence.posts_named(post.number, None)
            if sharing.index(post) < sharing.index(self._opens[day]):
                return self._day_of(post.number - 1)
        return day

    def _find(self, typed: str) -> str | None:
        for text in (typed, re.sub(r"\([^()]*\)\W*$", "", typed)):
            for key in map(name_key, (text, text.strip(" @"), text.strip(" @.,!;"))):
                if name := self._names.get(key) or self._aliases.get(key):
                    return name
        return None

    def _player(self, typed: str) -> str:
        if name := self._find(typed):
            return name
        raise ValueError(f'"{typed}" is no player\'s full name. {suggestion(typed, self._names.values())}')

    def _set(self, day: int, **facts: Any) -> None:
        self.game = replace(self.game, day=self.game.day | {day: replace(self.game.facts(day), **facts)})

    def _add(self, day: int, key: str, item: object) -> None:
        self._set(day, **{key: (*getattr(self.game.facts(day), key), item)})

    def _sub(self, post: Post, text: str) -> None:
        splits = [(text[: at.start()], text[at.end() :]) for at in re.finditer(r" (?:in )?for ", text, re.I)]
        if not splits:
            raise ValueError("it should read sub NEWCOMER for PLAYER.")
        new, old = next((split for split in splits if self._find(split[1])), splits[0])
        if self._find(new) and not self._find(old):
            new, old = old, new
        out, newcomer = self._player(old), self._find(new) or new.strip(" @").rstrip(",!;")
        if not name_key(newcomer) or _among(newcomer, self.game.gm) or name_key(newcomer) == name_key(out):
            raise ValueError("it names no newcomer.")
        subs = list(self.game.subs)
        filed_newcomers = [sub.newcomer for sub in self.file.subs]
        if _among(out, [sub.out for sub in subs]) or _among(newcomer, filed_newcomers):
            return
        # The file may already replace the newcomer in turn.
        place = next((index for index, sub in enumerate(subs) if _among(newcomer, [sub.out])), len(subs))
        subs.insert(len(subs) if self._find(newcomer) else place, Sub(out, newcomer, post.number))
        self.game, self._names[name_key(newcomer)] = replace(self.game, subs=tuple(subs)), newcomer

    def _alias(self, text: str) -> None:
        one, _, other = (side.strip() for side in text.partition("="))
        if not one or not other:
            raise ValueError("it should read alias NICKNAME = PLAYER.")
        alias, name = (other, one) if self._find(one) and not self._find(other) else (one, other)
        name = self._player(name)
        if not self._find(alias):
            aliases = self.game.aliases
            self.game = replace(self.game, aliases=aliases | {name: (*aliases.get(name, ()), alias)})
            self._aliases[name_key(alias)] = name

    def _deadline(self, post: Post, text: str) -> None:
        day = self._day_with(post)
        if day is None:
            return
        dusk = self._days[day].dusk if self.game.rules_on(day).separate_nights else None
        if dusk and post.number >= dusk.number:
            commanded_moment(text, post)  # this is the night's deadline, which `with_its_night` follows
        elif not self.file.facts(day).deadline:
            deadline = commanded_moment(text, post)
            if (opened := self._opens[day].time) and deadline <= opened:
                raise ValueError("that time comes before the day opened.")
            self._set(day, deadline=deadline)

    def _check_gms(self, command: Command) -> None:
        if not command.accounts:
            raise ValueError("it names nobody.")
        for name in command.accounts:
            if _among(name, self.game.accounts_in_play):
                raise ValueError(f"{name} has a seat in the game, and a GM's posts hold no votes.")

    def _check_phase(self, command: Command, today: int | None) -> None:
        """Refuse a `##day` or `##night` that has no place among the days, which have been found already."""
        if command.number is None:
            raise ValueError(f"it should read {command.verb} and a number, such as {command.verb} 2.")
        # The post that opens a day may also head the news of the night before it.
        fits = command.number == today or (command.verb == "night" and command.number + 1 == today)
        if not fits and not (command.verb == "day" and self.file.facts(command.number).opens):
            raise ValueError(f"it is day {today} at that post.")

    def _lynch(self, post: Post, command: Command, today: Day) -> None:
        if post is today.posts[0] and today.number == min(self._opens):
            return  # an example in the rules
        lynched = self._players(command.name)
        day = self._day_lynched(post, lynched, today) if command.number is None else command.number
        if day not in self._opens or day > today.number:
            raise ValueError(f"day {day} had not opened by then.")
        if self.file.facts(day).lynched is None:
            self._set(day, lynched=lynched, released=True)

    def _day_lynched(self, post: Post, lynched: Sequence[str], today: Day) -> int:
        """Return the day that a `##lynch` is for. Until somebody has voted today, that is the day before."""
        evidence, opening = self._evidence, today.posts[0]
        if post.number > today.posts[-1].number or evidence.votes_in(opening.number, post.number):
            return today.number
        yesterday = max((day for day in self._opens if day < today.number), default=None)
        if yesterday is not None:
            votes = evidence.votes_in(self._opens[yesterday].number, opening.number)
            if post is opening or {evidence.target_of(vote.typed) for vote in votes}.intersection(lynched):
                return yesterday
        raise ValueError(f'nobody has voted today. Say which day it is for, as in "on day {today.number}".')

    def _players(self, typed: str) -> tuple[str, ...]:
        if player := self._find(typed):
            return (player,)
        if loose_key(typed) in _NOBODY:
            return ()
        return tuple(map(self._player, re.split(r" ?(?:,(?: and )?|&| and ) ?", typed, flags=re.I)))

    def _rule(self, post: Post, command: Command, meant: str | None) -> None:
        if command.number is None:
            raise ValueError("it should read rule POST NAME, or rule POST unvote, or rule POST ignore.")
        ruled = self._ruled_post(post, command.number, meant)
        day, ruling = self._day_with(ruled), Ruling(ruled.number, id=ruled.id)
        if day is None:
            raise ValueError(f"post {command.number} comes before the first day.")
        if player := self._find(command.name) or self._find(re.sub(r"(?i)^vote:? ", "", command.name)):
            ruling = replace(ruling, vote=player)
        elif (word := loose_key(command.name)) in ("unvote", "ignore"):
            ruling = replace(ruling, unvote=word == "unvote", ignore=word == "ignore")
        else:
            ruling = replace(ruling, vote=NO_LYNCH if word in _NOBODY else self._player(command.name))
        filed = (each for each in self.file.facts(day).rulings if not each.about)
        if not any(PostRef(each.post, each.id).names(ruled) for each in filed):
            self._add(day, "rulings", ruling)

    def _ruled_post(self, post: Post, number: int, meant: str | None) -> Post:
        """Return the post that a `##rule` means. `meant` has its id from when the command was first read."""
        earlier = self._evidence.posts_in(0, post.number + 1)
        if meant:
            posts = [each for each in earlier if each.id in meant.split("\n")]
        else:
            posts = self._evidence.posts_named(number, None) if number < post.number else []
        if len({each.forum_id for each in posts}) > 1:
            raise ValueError(f"several posts have had the number {number}. Rule on it in the game file.")
        if not posts or _among(posts[0].author, self.game.gm):
            raise ValueError(f"post {number} is not a player's post from before this one.")
        return posts[-1]  # of a merged post, the latest part

    def _kill(self, player: str, post: Post, day: int | None, coming: int) -> None:
        facts = self.file.facts(coming)
        if _among(player, [*facts.revived, *(death.player for death in facts.deaths)]):
            return
        if day == coming:
            self._add(coming, "deaths", Death(player, post.number))
        else:
            self._set(
                coming, revived=tuple(name for name in self.game.facts(coming).revived if name != player)
            )
            self._add(coming, "dead", player)

    def _revive(self, player: str, coming: int) -> None:
        filed = self.file.facts(coming)
        if not _among(player, filed.dead):
            # A revival also takes back a kill by command on the same day.
            deaths = self.game.facts(coming).deaths
            self._set(coming, deaths=tuple(d for d in deaths if d in filed.deaths or d.player != player))
            self._add(coming, "revived", player)


def commanded_moment(text: str, post: Post) -> datetime:
    """Return the time that a `##deadline` gives, or raise ValueError with the reason why it gives none."""
    try:
        return read_moment(text.rstrip(".!"), post.time)
    except ValueError as error:
        raise ValueError(f"{error}.") from None


def _among(name: str, names: Sequence[str]) -> bool:
    return name_key(name) in map(name_key, names)
