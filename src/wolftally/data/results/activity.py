"""Who has posted when, who is away, and who is due a prod. All of it is public."""

from datetime import datetime

from msgspec import Struct


class PlayerActivity(Struct, frozen=True, kw_only=True):
    player: str
    posts: int  # on this day
    last_post: int | None
    last_post_at: datetime | None  # with no zone where the forum's is unknown
    prod_due: bool
    prod_due_at: datetime | None  # when a prod fell due or will, if the player doesn't post
    prods: int  # in the whole game
    prodded: bool  # the player has been prodded since their last post
    away: bool
    away_until: datetime | None  # None if the absence gives no date
    away_post: int | None  # the post that declares the absence
    away_words: str
    # False if the declaration is not in bold. It then holds back a prod, but excuses no missed vote.
    away_is_excused: bool


class Activity(Struct, frozen=True, kw_only=True):
    day: int
    is_open: bool  # no prod falls due once the day has closed
    now: datetime | None
    players: tuple[PlayerActivity, ...]  # the living, by name
    warnings: tuple[str, ...] = ()
