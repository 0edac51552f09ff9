"""Renders who has posted when, who is away, and who is due a prod."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from ..data.results.activity import Activity, PlayerActivity
from .document import Document, Line, Piece, bold, link, listed
from .tally import duration
from .wording import counted


def activity_document(activity: Activity) -> Document:
    lines = (
        [bold(f"{each.player}:"), " ", *listed(_facts(each, activity), "; ")] for each in activity.players
    )
    return [[Piece(f"Day {activity.day} activity", "title")], [], *lines]


def prod_due(player: PlayerActivity) -> Line:
    last: Line = (
        [" Their last post is ", link(player.last_post, None), "."] if player.last_post is not None else []
    )
    return [
        bold(player.player),
        f" is due a prod, and has had {counted(player.prods, 'prod')} before.",
        *last,
    ]


def plain_absence(player: PlayerActivity) -> Line:
    where: Line = [link(player.away_post, None), " "] if player.away_post is not None else []
    return [
        *where,
        bold(player.player),
        f' writes "{player.away_words}". It is not in bold, so it excuses no missed vote.',
    ]


def last_day_away(until: datetime) -> str:
    """Return the date on which an absence ends. One that ends at midnight is named by the day before."""
    return f"{until - timedelta(seconds=1):%a %d %b}"


def _facts(player: PlayerActivity, activity: Activity) -> Iterator[Line]:
    yield [f"{counted(player.posts, 'post')} today"]
    if player.last_post is not None:
        at = player.last_post_at and player.last_post_at.replace(tzinfo=UTC)
        age = f", {duration(activity.now - at)} ago" if at and activity.now and activity.now >= at else ""
        yield ["last ", link(player.last_post, None), age]
    if player.away:
        until = f" until {last_day_away(player.away_until)}" if player.away_until else ", with no end date"
        yield [
            f"away{until}",
            "" if player.away_is_excused or not player.away_words else f' ("{player.away_words}")',
        ]
    if player.prod_due:
        yield [Piece("prodded, and still silent" if player.prodded else "due a prod", "alert")]
    if player.prods:
        yield [f"{counted(player.prods, 'prod')} so far"]
