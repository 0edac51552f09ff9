"""What one post says of one person's place in the game, and the record of all that has been said."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct

from ....data.posts import Post
from ....parsers.sign_ups.place import Place

Step = Callable[[Place], Place]
DOUBT_A_PLAYER: Step = partial(Place.doubted, if_playing=True)
DOUBT_AN_OUTSIDER: Step = partial(Place.doubted, if_playing=False)


class Event(Struct, frozen=True):
    post: Post
    name: str
    step: Step
    is_own_word: bool = False  # the person says something of their own place, and doesn't only chat


class Ledger:
    """Everyone's place so far, with the players in the order in which they joined."""

    def __init__(self) -> None:
        self.places: dict[str, Place] = {}
        self.ever_in: set[str] = set()
        # The posts with each person's own words, and any others that moved their place.
        self.posts: dict[str, dict[Post, None]] = {}
        self.own_words: Counter[str] = Counter()  # how often each person has spoken of their own place

    def place_of(self, name: str) -> Place:
        return self.places.get(name, Place())

    def with_stance(self, stance: str) -> list[str]:
        return [name for name, place in self.places.items() if place.stance == stance]

    def follow(self, events: Iterable[Event]) -> None:
        for event in list(events):  # the events may be worked out from the places as they are
            name, before = event.name, self.place_of(event.name)
            if before.stance != "in":
                self.places.pop(name, None)
            after = self.places[name] = event.step(before)
            if after.stance == "in":
                self.ever_in.add(name)
            self.own_words[name] += event.is_own_word
            if event.is_own_word or after != before:
                self.posts.setdefault(name, {})[event.post] = None
