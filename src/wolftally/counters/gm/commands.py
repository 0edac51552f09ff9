"""The GM's commands in the thread, as the same facts as the game file's. The file wins a conflict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from ...data.game import Death, Game, PostRef, Sub
from ...data.gamefile.keys import suggestion
from ...data.names import name_key
from ...data.openings import Openings
from ...data.posts import Post
from ...data.statements import Command
from ...data.tally import Flag
from ...data.times import read_moment
from ..timeline import Day

Given = Sequence[tuple[Post, Command]]


class Commands:
    """Builds up `game`. Commands that can't be followed land in `unread`, under their day."""

    def __init__(self, game: Game, given: Given, opens: Mapping[int, Post]) -> None:
        self.file = self.game = game
        self.unread: dict[int, list[Flag]] = {}
        self._opens = opens
        self._day_of = Openings({day: post.number for day, post in opens.items()}).day_of
        self._given = given
        self._names = {name_key(name): name for name in (*game.players, *(sub.newcomer for sub in game.subs))}
        self._aliases = {name_key(alias): name for name, aliases in game.aliases.items() for alias in aliases}

    def take_set_up(self) -> None:
        """The commands that must be known before the days' ends and the seats are."""
        for post, command in self._given:
            with self._reading(post, command):
                if command.verb == "sub":
                    self._sub(post, command.text)
                elif command.verb == "alias":
                    self._alias(command.text)
                elif command.verb == "deadline":
                    self._deadline(post, command.text)

    def take_events(self, days: Mapping[int, Day]) -> None:
        self._day_of = Openings({number: day.posts[0].number for number, day in days.items()}).day_of
        self._names |= {name_key(sub.newcomer): sub.newcomer for sub in self.game.subs}
        for post, command in self._given:
            number = self._day_of(post.number)
            # What is said between two days is about the one to come.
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

    @contextmanager
    def _reading(self, post: Post, command: Command) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            # Before the game starts, a command that makes no sense is an example in the rules.
            if (day := self._day_of(post.number)) is not None:
                message = (
                    f'The command "{command.verb} {command.text}" was not followed: {error} Edit the post.'
                )
                self.unread.setdefault(day, []).append(Flag.on(post, "bad-command", message))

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
        if any(_among(out, [sub.out]) for sub in subs) or _among(
            newcomer, [s.newcomer for s in self.file.subs]
        ):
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
        day = self._day_of(post.number)
        if day is None or self.file.facts(day).deadline:
            return
        try:
            deadline = read_moment(text.rstrip(".!"), post.time)
        except ValueError as error:
            raise ValueError(f"{error}.") from None
        if (opened := self._opens[day].time) and deadline <= opened:
            raise ValueError("that time comes before the day opened.")
        self._set(day, deadline=deadline)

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
            # It also takes back a kill by command on the same day.
            deaths = self.game.facts(coming).deaths
            self._set(coming, deaths=tuple(d for d in deaths if d in filed.deaths or d.player != player))
            self._add(coming, "revived", player)


def _among(name: str, names: Sequence[str]) -> bool:
    return name_key(name) in map(name_key, names)
