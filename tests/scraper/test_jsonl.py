"""Threads as JSON Lines."""

import gzip
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally import limits
from wolftally.data.posts import Post, Revision
from wolftally.errors import ThreadError
from wolftally.reports.jsonl import write_posts
from wolftally.scraper.source import Access, read_thread

LINE = '{"number": 0, "author": "Zoë ", "html": "Hi"}'
EVENING = datetime(2026, 3, 17, 20, 5, tzinfo=UTC)


def read(folder, content, name="thread.jsonl", zone=None):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_thread(str(folder / name), Access(zone=zone)).posts


def line(**fields):
    return json.dumps({"number": 1, "author": "Teasel", "html": "Hi", **fields}) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    data = f"{LINE}\r\n\r\n".encode(encoding)
    assert read(tmp_path, data) == [Post(0, "Zoë", "Hi", "0")]
    assert read(tmp_path, gzip.compress(data), "Thread.JSONL.gz") == [Post(0, "Zoë", "Hi", "0")]


def test_an_empty_file_is_an_empty_thread(tmp_path):
    assert read(tmp_path, "") == []


@pytest.mark.parametrize(
    "time", ["2026-03-17T20:05:00Z", "2026-03-17 21:05", "2026-03-17T15:05-0500", EVENING.timestamp()]
)
def test_spellings_of_a_time(tmp_path, time):
    [post] = read(tmp_path, line(time=time, id=7, edited=None), zone=ZoneInfo("Europe/Oslo"))
    assert (post.id, post.time, post.time.tzinfo, post.local_time) == ("7", EVENING, UTC, None)


def test_a_time_with_no_zone_stays_local(tmp_path):
    [post] = read(tmp_path, line(time="2026-03-17T21:05:00"))
    assert (post.time, post.local_time) == (None, datetime(2026, 3, 17, 21, 5))


def test_a_repeated_id_is_a_revision(tmp_path):
    lines = line(id="b", number=2) + line(id="a") * 2 + line(id="b", number=2, html="Bye")
    assert [post.texts for post in read(tmp_path, lines)] == [["Hi"], ["Hi", "Bye"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LINE + '\n{"number": 1, "html": ""}', "Line 2.*`author`"),
        (LINE[:-3], "Line 1"),
        (f"[{LINE}]", "JSON array"),
        ('{"a":' * 100_000, "Line 1"),
        (line(time="03/04/2026 10:00"), "ISO 8601"),
        (line(time="2026-03-04"), "ISO 8601"),
        (line(time="0001-01-01T00:00:00+01:00"), "out of range"),
        (line(id="a") + line(id="b"), "both number 1"),
        (LINE.encode("cp1252"), "not UTF-8"),
        (gzip.compress(LINE.encode())[:-5], "cut short"),
    ],
    ids=range(10),
)
def test_bad_input_names_its_cause(tmp_path, content, message):
    with pytest.raises(ThreadError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize("limit", ["PAGE_BYTES", "THREAD_BYTES", "THREAD_LINES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(ThreadError, match="passes the limit"):
        read(tmp_path, line() * 3)


instants = st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))
posts = st.builds(
    Post,
    number=st.integers(0, 9999),
    author=st.text().map(str.strip),
    html=st.text(),
    id=st.text(min_size=1),
    time=st.none() | instants,
    edited=st.just(True),
    edited_at=st.none() | instants,
    url=st.none() | st.text(min_size=1),
    local_time=st.none() | st.datetimes(),
    between=st.none() | st.tuples(instants, instants),
    earlier=st.lists(st.builds(Revision, st.text(), st.none() | instants, st.booleans())).map(tuple),
    deleted=st.booleans(),
)


@given(posts)
def test_what_is_written_reads_back(tmp_path, post):
    out = io.BytesIO()
    write_posts([post], out)
    assert read(tmp_path, out.getvalue()) == [post]


def test_bold_is_written_beside_the_body():
    out = io.BytesIO()
    write_posts([Post(1, "Teasel", "<b>Vote Yarrow</b><blockquote><b>No</b></blockquote>")], out)
    assert json.loads(out.getvalue())["bold"] == ["Vote Yarrow"]


def test_no_slow_library_is_loaded(tmp_path):
    (tmp_path / "thread.jsonl").write_text(LINE, "utf-8")
    script = "from wolftally.scraper.source import *; import sys\n"
    script += "read_thread(sys.argv[1], Access()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "thread.jsonl"], text=True)
    assert not {"requests", "lxml", "bs4", "dateparser", "rich"} & set(loaded.split())
