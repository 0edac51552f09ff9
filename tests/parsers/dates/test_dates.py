"""Displayed dates, and the instants that they come to."""

import os
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.board import Board, Reply
from support.forums import SKINS, chatter
from wolftally.errors import ThreadError
from wolftally.parsers.dates.displayed import read_date, read_stamp
from wolftally.parsers.dates.zones import instants
from wolftally.scraper.source import Access, read_thread

OSLO = ZoneInfo("Europe/Oslo")


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def page_showing(engine, dates, footer=""):
    """A page whose posts show these dates."""
    said = chatter(len(dates), utc(2001, 1, 1))
    forms = {
        "smf": "{:%B %d, %Y, %I:%M:%S %p}",
        "phpbb3": "{:%a %b %d, %Y %I:%M %p}",
        "mybb": "{:%m-%d-%Y, %I:%M %p}",
        "vbulletin3": "{:%d %B %Y, %H:%M}",
    }
    page = SKINS[engine].page(said)
    for post, shown in zip(said, dates, strict=True):
        page = page.replace(forms[engine].format(post.time), shown)
    return page.replace("A forum", footer)


def read(tmp_path, page, saved=None, **access):
    path = tmp_path / "page.html"
    path.write_text(page, "utf-8")
    os.utime(path, ((saved or utc(2030, 1, 1)).timestamp(),) * 2)
    return read_thread(str(path), Access(**access)).posts


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Tue Mar 17, 2026 9:05 pm", "en"),
        ("17th March 2026, 21:05", "en"),
        ("Mar17-26, 09:05 PM", "en"),
        ("Posted Mar 17, 2026 | 9:05 p.m.", "en"),
        ("« Reply #12 on: March 17, 2026, 21:05:00 »", ""),
        ("21:05, 17 Mar '26", "en"),
        ("Tue Mar 17 21:05:00 2026", "en"),
        ("2026-03-17, 21:05", "en"),
        ("03-17-2026, 09:05 PM", "en"),
        ("17/03/2026, 21h05", "fr"),
        ("17.3.2026 klo 21.05", "fi"),
        ("Di 17. Mär 2026, 21:05", "de"),
        ("17. März 2026, 21:05 Uhr", ""),
        ("mar. 17 mars 2026 21:05", "fr"),
        ("Вт мар 17, 2026 21:05", "ru"),
        ("2026. március 17., kedd 21:05", "hu"),
        ("17 Μαρ 2026, 9:05 μ.μ.", "el"),
        ("17 Mart 2026, ÖS 09:05", "tr"),
        ("2026. március 17. du. 9:05", "hu"),
        ("17. März 2026, 09:05:00 Nachmittag", ""),
        ("2026年3月17日 下午 9:05", "zh"),
        ("Last edited by May99 on Tue Mar 17, 2026 9:05 pm, edited 2 times", "en"),
    ],
)
def test_spellings_of_one_time(text, language):
    shown = read_date(text, language)
    assert (set(shown.days.values()), shown.clock) == ({date(2026, 3, 17)}, time(21, 5))


@pytest.mark.parametrize("language", ["es", ""])
def test_a_weekday_is_not_taken_for_a_month(language):
    assert read_date("Mar 07 Abr 2026, 10:00", language).days["DMY"] == date(2026, 4, 7)


@pytest.mark.parametrize(
    ("text", "language", "days"),
    [
        ("Today at 12:30 AM", "en", 0),
        ("I går, 00:30", "da", 1),
        ("Gestern, 00:30", "de", 1),
        ("Aujourd’hui, 00h30", "fr", 0),
    ],
)
def test_today_and_yesterday(text, language, days):
    shown = read_date(text, language)
    assert (shown.days_ago, shown.clock) == (days, time(0, 30))


@pytest.mark.parametrize(
    ("text", "language", "minutes"),
    [
        ("55 minutes ago", "en", (55, 56)),
        ("vor 23 Stunden", "de", (1380, 1440)),
        ("A moment ago", "en", (0, 1)),
    ],
)
def test_time_ago_is_as_coarse_as_its_unit(text, language, minutes):
    assert read_date(text, language).ago == tuple(timedelta(minutes=count) for count in minutes)


@pytest.mark.parametrize("text", ["", "Feb 30, 2026 10:00", "Mar 17, 2026 25:00", "Feb 30 10:00", "soon"])
def test_what_is_no_date(text):
    assert read_date(text, "en") is None


PIECES = ["Mar", "Today", "ago", "weeks", "pm", "99999", "2026", "31", "0", "12:30", "٣", "²", *"-/.:h #,"]


@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_a_date_or_none(text):
    shown, stamp = read_date(text, "en"), read_stamp(text)
    assert shown is None or [shown.days, shown.month_day, shown.days_ago, shown.ago].count(None) == 3
    assert stamp is None or stamp.tzinfo is UTC


@given(
    st.datetimes(datetime(1995, 1, 1), datetime(2080, 1, 1)),
    st.sampled_from(
        [("%a %b %d, %Y %I:%M %p", "DMY"), ("%d/%m/%y %H:%M", "DMY"), ("%m-%d-%Y, %I:%M %p", "MDY")]
    ),
)
def test_a_written_time_reads_back(when, form):
    shown = read_date(when.strftime(form[0]), "en")
    assert datetime.combine(shown.days[form[1]], shown.clock) == when.replace(second=0, microsecond=0)


@given(st.datetimes(datetime(2026, 10, 24), datetime(2026, 10, 26), timezones=st.just(UTC)))
def test_the_true_instant_is_among_those_for_its_local_time(when):
    assert when in instants(when.astimezone(OSLO).replace(tzinfo=None, fold=0), OSLO)


def test_a_stamp_without_an_offset_is_not_trusted():
    assert read_stamp("2026-03-17T21:05:00") is None
    assert read_stamp("2026-03-17T21:05:00+0100") == utc(2026, 3, 17, 20, 5)


def test_without_a_zone_the_time_stays_local(tmp_path):
    [post] = read(tmp_path, page_showing("smf", ["Mar 17, 2026, 21:05"]))
    assert (post.time, post.local_time) == (None, datetime(2026, 3, 17, 21, 5))


def test_day_and_month_are_never_guessed(tmp_path):
    page = page_showing("mybb", ["04-05-2026, 10:00", "04-06-2026, 10:00"])
    with pytest.raises(ThreadError, match=r"date_order.*--date-order"):
        read(tmp_path, page, zone=UTC)
    assert read(tmp_path, page, zone=UTC, date_order="DMY")[1].time == utc(2026, 6, 4, 10)


@pytest.mark.parametrize(
    ("second", "footer", "saved"),
    [
        ("04-13-2026, 10:00", "", None),
        ("05-01-2026, 10:00", "", None),
        ("04-05-2026, 11:00", "", utc(2026, 4, 6)),
        ("04-05-2026, 11:00", "Last post: 06-30-2026, 09:00", None),
    ],
    ids=["a day past 12", "the order of posts", "the future", "another date on the page"],
)
def test_what_settles_day_and_month(tmp_path, second, footer, saved):
    posts = read(tmp_path, page_showing("mybb", ["04-05-2026, 10:00", second], footer), saved, zone=UTC)
    assert posts[0].time == utc(2026, 4, 5, 10)


def test_a_wrong_date_order_is_refused(tmp_path):
    with pytest.raises(ThreadError, match="does not fit the order DMY"):
        read(tmp_path, page_showing("mybb", ["04-25-2026, 10:00"]), date_order="DMY")


def test_an_unreadable_date_gives_no_time(tmp_path):
    posts = read(tmp_path, page_showing("smf", ["Stardate 4523", "Mar 17, 2026, 21:05"]), zone=UTC)
    assert [post.time for post in posts] == [None, utc(2026, 3, 17, 21, 5)]


def test_day_and_month_may_stay_unsettled_where_no_zone_is_given(tmp_path):
    page = page_showing("phpbb3", ["04-05-2026, 10:00"], '<li class="rightside">All times are UTC</li>')
    [post] = read(tmp_path, page)
    assert (post.time, post.local_time) == (None, None)


def test_a_members_date_of_joining_settles_day_and_month(tmp_path):
    page = page_showing("phpbb3", ["04/05/2026, 10:00"]).replace("Wed Jan 02, 2019 8:15 am", "23/01/2019")
    assert read(tmp_path, page, zone=UTC)[0].time == utc(2026, 5, 4, 10)


def test_a_date_in_a_signature_settles_nothing(tmp_path):
    page = page_showing("mybb", ["04/05/2026, 10:00"]).replace("for reeve", "since 23/01/2019")
    with pytest.raises(ThreadError, match="date_order"):
        read(tmp_path, page, zone=UTC)


def test_a_run_of_days_is_not_a_run_of_months(tmp_path):
    page = page_showing("mybb", [f"0{day}-04-2026, 10:00" for day in (5, 6, 7)])
    assert read(tmp_path, page, zone=UTC)[0].time == utc(2026, 4, 5, 10)


@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["Dec 31, 21:05", "Fri 1 Jan - 21:05"], [(2026, 12, 31), (2027, 1, 1)]),
        (["Mar 7 Avr - 21:05", "21:05 on April 14th"], [(2026, 4, 7), (2026, 4, 14)]),
        (["Jan 9, 21:05", "Jan 20, 21:05"], [(2026, 1, 9), (2026, 1, 20)]),
        (["Feb 29, 21:05", "Mar 1, 2025, 21:05"], [(2024, 2, 29), (2025, 3, 1)]),
    ],
)
def test_a_date_with_no_year_is_the_latest_that_keeps_the_posts_in_order(tmp_path, dates, days):
    posts = read(tmp_path, page_showing("smf", dates), utc(2027, 1, 10), zone=UTC)
    assert [post.time for post in posts] == [utc(*day, 21, 5) for day in days]


def test_the_order_of_posts_settles_the_repeated_hour(tmp_path):
    dates = [f"Oct 25, 2026, {clock}" for clock in ("02:10", "02:50", "02:20", "02:40")]
    posts = read(tmp_path, page_showing("smf", dates), zone=OSLO)
    assert [(f"{post.time:%H:%M}", post.between) for post in posts] == [
        (clock, None) for clock in ("00:10", "00:50", "01:20", "01:40")
    ]


def test_the_repeated_hour_is_otherwise_a_span(tmp_path):
    [post] = read(tmp_path, page_showing("smf", ["Oct 25, 2026, 02:10"]), zone=OSLO)
    assert post.between == (utc(2026, 10, 25, 0, 10), utc(2026, 10, 25, 1, 10))


def test_a_day_without_a_time_is_a_span(tmp_path):
    [post] = read(tmp_path, page_showing("smf", ["Mar 17, 2026"]), zone=UTC)
    assert post.between == (utc(2026, 3, 17), utc(2026, 3, 17, 23, 59, 59))


@pytest.mark.parametrize(
    ("statement", "hour", "shaky"),
    [
        ("All times are UTC + 1 hour [ DST ]", 10, False),
        ("Alle tijden zijn GMT + 1 uur", 11, False),
        ("All times are UTC-05:00", 17, True),
        ('All times are <span title="Europe/Oslo">UTC+02:00</span>', 11, False),
    ],
)
def test_the_footer_gives_a_zone_unless_the_user_does(tmp_path, statement, hour, shaky):
    page = page_showing("phpbb3", ["Mar 17, 2026 12:00"], f'<li class="rightside">{statement}</li>')
    [post] = read(tmp_path, page)
    assert post.time == utc(2026, 3, 17, hour)
    assert post.between == ((utc(2026, 3, 17, hour - 1), utc(2026, 3, 17, hour + 1)) if shaky else None)
    [post] = read(tmp_path, page, zone=UTC)
    assert (post.time, post.between) == (utc(2026, 3, 17, 12), None)


def test_a_zone_in_a_title_is_not_the_forums(tmp_path):
    [post] = read(tmp_path, page_showing("phpbb3", ["Mar 17, 2026 12:00"], "<p>Dusk is at 20:00 UTC</p>"))
    assert post.time is None


def test_one_offset_for_all_posts_puts_older_ones_in_doubt(tmp_path):
    clock = '<span id="current_time">04-18-2026, 09:00</span>'
    dates = ["03-17-2026, 12:00", "04-17-2026, 12:00"]
    winter, summer = read(tmp_path, page_showing("mybb", dates, clock), zone=OSLO)
    assert (winter.between, summer.between) == ((utc(2026, 3, 17, 10), utc(2026, 3, 17, 11)), None)


def test_relative_dates_count_from_the_forums_answer():
    page = page_showing("vbulletin3", ["Yesterday, 23:00", "Today, 00:10", "5 Minutes Ago"])
    with Board("vbulletin3") as board:
        board.hooks.append(lambda _: Reply(page, headers={"Date": "Tue, 17 Mar 2026 23:30:00 GMT"}))
        thread = read_thread(board.url, Access(zone=OSLO, delay=0))
    now = utc(2026, 3, 17, 23, 30)
    assert [post.time for post in thread.posts[:2]] == [utc(2026, 3, 17, 22), utc(2026, 3, 17, 23, 10)]
    assert thread.posts[2].between == (now - timedelta(minutes=6), now - timedelta(minutes=5))
    assert thread.read_at == now


def test_today_in_a_file_that_may_have_been_copied_later(tmp_path):
    page = page_showing("smf", ["Mar 17, 2026, 20:00", "Today at 08:00"])
    assert read(tmp_path, page, utc(2026, 3, 18, 9), zone=UTC)[1].between is None
    late = read(tmp_path, page, utc(2026, 3, 21, 9), zone=UTC)[1]
    assert late.between == (utc(2026, 3, 18, 8), utc(2026, 3, 21, 8))
