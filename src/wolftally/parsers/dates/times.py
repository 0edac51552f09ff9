"""Turning the dates that pages display into instants, without guessing."""

from calendar import isleap
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise

from msgspec import Struct

from ...errors import ThreadError
from ..pages.entries import Page
from .displayed import ORDERS, DisplayedTime
from .zones import instants, place_in_order

_HOUR = timedelta(hours=1)
_HALF_HOUR = _HOUR / 2
_WIDEST_OFFSET = 14 * _HOUR
_CLOCK_SLACK = timedelta(seconds=75)  # a displayed clock leaves out the seconds
_DAY = timedelta(days=1)
_WEEK = timedelta(weeks=1)
_RUN_OF_DAYS = 3  # this many dates on the same day of different months are no coincidence
_SETTING = "Set `date_order` in the game file, or give --date-order, as DMY, MDY or YMD."


class Moment(Struct, gc=False):
    """When a post was made. The fields mean the same as the fields of `Post` with these names."""

    time: datetime | None = None
    local_time: datetime | None = None
    between: tuple[datetime, datetime] | None = None


def possible_orders(pages: Sequence[Page], stated: str | None, zone: tzinfo | None) -> list[str]:
    """Return the orders of day, month and year that fit the pages.

    If a `zone` is given, times are wanted, so the orders must agree on every date. Without one, a post
    that they disagree on gets no time, and only a count that needs that time fails.
    """
    if stated and stated.upper() not in ORDERS:
        raise ThreadError(f"{stated!r} is not an order of dates. {_SETTING}")
    orders = [stated.upper()] if stated else list(ORDERS)
    dated = [shown for page in pages for shown in _shown(page) if shown.days]
    for shown in dated:
        orders = [order for order in orders if order in (shown.days or ())]
        if not orders:
            against = f"the order {stated}" if stated else "the thread's other dates"
            raise ThreadError(f"The date {shown.text[:60]!r} does not fit {against}. {_SETTING}")
    for clue in _clues(pages, dated):
        if not _disputed(dated, orders):
            break
        orders = [order for order in orders if order in clue] or orders
    if zone and (disputed := _disputed(dated, orders)):
        raise ThreadError(
            f"The forum shows dates such as {disputed.text[:60]!r}, and nothing on these pages says which "
            f"number is the day and which the month. {_SETTING}"
        )
    return orders


def _shown(page: Page) -> Iterator[DisplayedTime]:
    return (entry.time for entry in page.entries if isinstance(entry.time, DisplayedTime))


def _disputed(dated: list[DisplayedTime], orders: list[str]) -> DisplayedTime | None:
    """Return the first date that these orders read differently."""
    return next((s for s in dated if s.days and len({s.days[order] for order in orders}) > 1), None)


def _clues(pages: Sequence[Page], dated: list[DisplayedTime]) -> Iterator[list[str]]:
    """Yield the orders that each piece of evidence allows, the best evidence first."""
    # The forum's other dates, such as edit notes, must be possible dates.
    others = [shown for page in pages for shown in page.other_dates]
    others += [e.edited_at for page in pages for e in page.entries if isinstance(e.edited_at, DisplayedTime)]
    yield [order for order in ORDERS if all(order in shown.days for shown in others if shown.days)]
    days = {o: [shown.days[o] for shown in dated if shown.days and o in shown.days] for o in ORDERS}
    # The posts' dates must never go backwards.
    yield [order for order in ORDERS if all(a <= b for a, b in pairwise(days[order]))]
    # No post can be later than its page was read, and the page's clock must show about that day.
    for page in pages:
        if read := page.fetched or page.file_date:
            latest = read.date() + _DAY
            on_page = [shown.days for shown in _shown(page) if shown.days]
            yield [order for order in ORDERS if all(day.get(order, latest) <= latest for day in on_page)]
            if page.footer.clock and page.footer.clock.days:
                yield [o for o, day in page.footer.clock.days.items() if abs(day - read.date()) <= _DAY]
    # The wrong order turns a run of days into a run of months, with every post on the same day of each.
    yield [o for o in ORDERS if len(set(days[o])) < _RUN_OF_DAYS or len({day.day for day in days[o]}) > 1]


class Clock:
    """Reads the times on one page."""

    def __init__(self, page: Page, orders: list[str], zone: tzinfo | None) -> None:
        footer = page.footer
        self.orders = orders
        self.zone = zone or footer.zone
        self.offset_only = footer.offset_only and not zone
        self.one_offset = page.engine.one_offset
        self.shift = timedelta()  # how much later the page's own clock would put each time
        self.today = self._day(footer.clock) if footer.clock else None
        self.shown_now = None  # when the page was made, by the clock that it displays
        if footer.clock and (local := self.local(footer.clock)) and self.zone:
            if page.fetched and (in_force := _other_zone_in_force(local, page.fetched, self.zone)):
                self._follow(in_force, page.fetched, is_saved=page.file_date is not None)
            self.shown_now = instants(local, self.zone)[0]
        self.known_now = page.fetched or self.shown_now
        self.now = self.known_now or page.file_date  # a file's date is only a guess, and may be too late
        if not self.today and self.now and self.zone:
            self.today = self.now.astimezone(self.zone).date()
        self.footer_shift = None  # for a saved page, how much later its footer's zone would put each time
        if zone and footer.zone and page.file_date:
            self.footer_shift = _shift_between(zone, footer.zone, self.known_now or page.file_date)

    def _follow(self, in_force: tzinfo, now: datetime, *, is_saved: bool) -> None:
        """Allow for a page that is in another zone than the expected one.

        A fetched page is read by its own clock. For a saved page the user's zone stands, but is in doubt.
        """
        if is_saved:
            self.shift = _shift_between(self.zone, in_force, now)
        else:
            self.zone, self.offset_only = in_force, not self.one_offset

    def _day(self, shown: DisplayedTime) -> date | None:
        days = {day for order, day in (shown.days or {}).items() if order in self.orders}
        return days.pop() if len(days) == 1 else None

    def local(self, shown: DisplayedTime, ceiling: date | None = None) -> datetime | None:
        """Return the displayed time on the forum's own clock, or None if its day can't be told.

        A date with no year is the latest such day up to `ceiling`, or else up to the page's own date.
        """
        if shown.days:
            day = self._day(shown)
        elif shown.month_day:
            ceiling = ceiling or self.today or (self.now and self.now.date() + _DAY)
            day = _latest(*shown.month_day, ceiling) if ceiling else None
        elif shown.weekday is not None:
            day = self._latest_weekday(shown.weekday, shown.clock or time(), ceiling)
        elif shown.days_ago is not None and self.today:
            day = self.today - shown.days_ago * _DAY
        else:
            day = None
        return datetime.combine(day, shown.clock or time()) if day else None

    def _latest_weekday(self, weekday: int, clock: time, ceiling: date | None) -> date | None:
        if not self.today or not self.now or not self.zone:
            return None
        last = min(ceiling - _DAY, self.today) if ceiling else self.today
        day = last - (last.weekday() - weekday) % 7 * _DAY
        is_in_future = instants(datetime.combine(day, clock), self.zone)[0] > self.now + _HOUR
        return day - _WEEK if is_in_future else day

    def edit_time(self, edited_at: datetime | DisplayedTime | None) -> datetime | None:
        """Return the instant of an edit. If the clocks showed that time twice, take the later instant."""
        if not isinstance(edited_at, DisplayedTime):
            return edited_at
        local = self.local(edited_at)
        return instants(local, self.zone)[1] if local and self.zone else None

    def moment(self, shown: DisplayedTime, span: tuple[datetime, datetime], floor: datetime | None) -> Moment:
        """Return when a post was made, as a range if the page leaves room for doubt.

        `span` is the first and last instant that the displayed time can mean in the zone. `floor` is the time
        of the last fully dated post before this post.
        """
        first, last = span
        best = first
        if shown.clock is None:
            last += _DAY - timedelta(seconds=1)
        elif shown.hour_only:
            last += _HOUR - timedelta(seconds=1)
        first, last = min(first, first + self.shift), max(last, last + self.shift)
        if shown.weekday is not None and floor and not self.known_now:
            first -= max((first - floor) // _WEEK, 0) * _WEEK  # the file's date may be weeks too late
        if self.offset_only:
            first, last = first - _HOUR, last + _HOUR
        elif self.one_offset and self.known_now and self.zone:
            # The forum may have shown this time at today's offset, and not at the offset in force back then.
            then, now = (t.astimezone(self.zone).utcoffset() or timedelta() for t in (best, self.known_now))
            first, last = min(first, best + then - now), max(last, best + then - now)
        if shown.days_ago is not None and not self.known_now and self.now:
            # Only the file's date says when "Today" was, so it may be any day since the last full date.
            if floor:
                spare = (best.astimezone(self.zone).date() - floor.astimezone(self.zone).date()).days - 1
                first -= max(spare, 0) * _DAY
            elif best > self.now:
                first -= _DAY
        return Moment(best, between=(first, last) if first != last else None)

    def moment_ago(self, ago: tuple[timedelta, timedelta], floor: datetime | None) -> Moment:
        """Return when a post that is dated like "5 minutes ago" was made. `floor` is as for `moment`."""
        if not self.now:
            return Moment()
        first, last = self.now - ago[1], self.now - ago[0]
        if floor and not self.known_now:
            first = min(first, floor)
        return Moment(last, between=(first, last))


def clocks_of(pages: Sequence[Page], orders: list[str], zone: tzinfo | None) -> list[Clock]:
    """Return each page's clock.

    Some forums' footers are wrong, so the user's zone beats them. But if one saved page's footer agrees with
    that zone, a page with another footer may have been saved after a session lapsed, and its times are in
    doubt.
    """
    clocks = [Clock(page, orders, zone) for page in pages]
    if any(clock.footer_shift == timedelta() for clock in clocks):
        for clock in clocks:
            clock.shift = clock.shift or clock.footer_shift or timedelta()
    return clocks


def _shift_between(expected: tzinfo | None, shown: tzinfo, now: datetime) -> timedelta:
    """Return how far a clock in the expected zone is ahead of one in the zone that is shown."""
    return now.astimezone(expected).replace(tzinfo=None) - now.astimezone(shown).replace(tzinfo=None)


def _other_zone_in_force(shown: datetime, made: datetime, zone: tzinfo) -> tzinfo | None:
    """Return the offset that a page's own clock shows, if that is not the offset of `zone`.

    A member sees times in the account's zone. When the session lapses, the pages come in the board's zone.
    """
    error = shown.replace(tzinfo=UTC) - made - (made.astimezone(zone).utcoffset() or timedelta())
    shift = round(error / _HALF_HOUR) * _HALF_HOUR
    offset = (made.astimezone(zone).utcoffset() or timedelta()) + shift
    is_a_zone = shift and abs(error - shift) <= _CLOCK_SLACK and abs(offset) <= _WIDEST_OFFSET
    return timezone(offset) if is_a_zone else None


def _latest(month: int, day: int, ceiling: date) -> date:
    """Return the latest date with this month and day that is not after `ceiling`."""
    year = ceiling.year - 1 if (month, day) > (ceiling.month, ceiling.day) else ceiling.year
    while (month, day) == (2, 29) and not isleap(year):
        year -= 1
    return date(year, month, day)


def _local_times(timed: Sequence[tuple[datetime | DisplayedTime | None, Clock]]) -> list[datetime | None]:
    """Return each post's time on the forum's clock.

    The posts are read from the last backwards, as each post's date bounds the year of the post before it.
    """
    found = []
    ceiling = None
    for shown, clock in reversed(timed):
        local = clock.local(shown, ceiling) if isinstance(shown, DisplayedTime) else None
        # The slack is for a post that stands a little out of order.
        ceiling = local.date() + _DAY if local else ceiling
        found.append(local)
    return found[::-1]


def read_moments(timed: Sequence[tuple[datetime | DisplayedTime | None, Clock]]) -> list[Moment]:
    """Return when each post was made, given its time as read and its page's clock, in the thread's order."""
    local_times = _local_times(timed)
    zoned = [(local, c.zone) for local, (_, c) in zip(local_times, timed, strict=True) if local and c.zone]
    spans = iter(place_in_order(zoned))
    moments = []
    floor = None
    for (shown, clock), local in zip(timed, local_times, strict=True):
        if not isinstance(shown, DisplayedTime):
            moment = Moment(shown)
        elif shown.ago:
            moment = clock.moment_ago(shown.ago, floor)
        elif local and clock.zone:
            moment = clock.moment(shown, next(spans), floor)
            floor = moment.time if shown.days_ago is None and shown.weekday is None else floor
        else:
            moment = Moment(local_time=local)
        moments.append(moment)
    return moments
