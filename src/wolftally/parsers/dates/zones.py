"""Turning the time on a forum's clock into an instant, allowing for changes of the clocks."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo


def in_utc(time: datetime, zone: tzinfo | None) -> datetime | None:
    """Return the time in UTC. A time with no zone of its own is taken to be in `zone`; with neither, None."""
    zone = time.tzinfo or zone
    return time.replace(tzinfo=zone).astimezone(UTC) if zone else None


def instants(shown: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    """Return the first and last instant at which the zone's clocks show this time.

    The two differ only when the clocks change.
    """
    first = shown.replace(tzinfo=zone)
    second = first.replace(fold=1)
    one = first.astimezone(UTC)
    if first.utcoffset() == second.utcoffset():
        return one, one
    other = second.astimezone(UTC)
    return min(one, other), max(one, other)


def place_in_order(shown: Iterable[tuple[datetime, tzinfo]]) -> list[tuple[datetime, datetime]]:
    """Return the `instants` of each time. The times' known order can settle autumn's repeated hour."""
    spans = [instants(time, zone) for time, zone in shown]
    unsure = [index for index, (first, last) in enumerate(spans) if first != last]
    for index in unsure:
        first, last = spans[index]
        if index and first < spans[index - 1][0] <= last:
            spans[index] = last, last
    for index in reversed(unsure):
        first, last = spans[index]
        if index + 1 < len(spans) and first <= spans[index + 1][1] < last:
            spans[index] = first, first
    return spans
