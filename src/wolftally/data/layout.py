"""Which template one kind of post is written from."""

from msgspec import Struct

from .game import Game, LayoutName


class Layout(Struct, frozen=True):
    name: LayoutName
    template: str  # the GM's own, or "" for the one that ships with the layout
    game_title: str
    zone: str  # the zone in which the forum takes the GM's times


def layout_of(game: Game, template: str) -> Layout:
    return Layout(game.layout, template, game.title or "", game.forum_timezone or "UTC")
