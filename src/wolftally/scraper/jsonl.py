"""Reading a thread from a JSON Lines file, plain or gzipped, with one post on each line."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec.structs import force_setattr

from .. import limits
from ..data.posts import Post, Thread
from ..errors import ThreadError
from ..parsers.copies.revisions import revise
from ..parsers.dates.zones import in_utc, place_in_order

_DECODER = msgspec.json.Decoder(Post)
_BATCH = 100_000  # characters; decoding many lines at once is quicker


def read_jsonl(path: Path, zone: tzinfo | None) -> Thread:
    """Return the file's thread. A post whose id appears again is taken to be a later version of itself."""
    by_id: dict[str, Post] = {}
    authors: dict[str, str] = {}  # each name as typed, with the one tidied string that all its posts share
    last_lines = ""
    for first_line, lines in _batches(path):
        last_lines = last_lines if lines.isspace() else lines
        for post in _posts_in(lines, first_line, path):
            # Nothing else holds the post yet, so it is changed in place: a copy costs as much as decoding.
            if not post.id:
                force_setattr(post, "id", str(post.number))
            author = authors.get(post.author) or authors.setdefault(post.author, post.author.strip())
            force_setattr(post, "author", author)
            by_id[post.id] = revise(by_id[post.id], post) if post.id in by_id else post
    posts = sorted(by_id.values(), key=attrgetter("number"))
    _refuse_shared_numbers(posts, path)
    try:
        _settle_times(posts, zone)
    except OverflowError:
        raise ThreadError(f"{path} holds a time that is out of range. Correct it or leave it out.") from None
    return Thread(posts, read_at=_read_at(last_lines.rstrip().rpartition("\n")[2], path))


def _read_at(last_line: str, path: Path) -> datetime | None:
    """Return when the thread was read, if its export says so. A copy of the file has a later date."""
    shown = json.loads(last_line.lstrip("\ufeff")).get("read_at") if '"read_at"' in last_line else None
    try:
        moment = _iso_time("read_at", str(shown or ""))
    except ValueError as error:
        raise ThreadError(f"In the last line of {path}, {error}.") from None
    return moment and in_utc(moment, UTC)


def _batches(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the file's text in runs of whole lines, each with the number of its first line."""
    line_number, size = 1, 0
    for lines in _runs_of_lines(path):
        size, next_number = size + len(lines), line_number + lines.count("\n")
        last_length = len(lines) - lines.rfind("\n", 0, -1) - 1
        if (
            last_length > limits.PAGE_BYTES
            or size > limits.THREAD_BYTES
            or next_number - 1 > limits.THREAD_LINES
        ):
            raise ThreadError(
                f"By line {next_number:,}, {path} passes the limit of {limits.PAGE_BYTES:,} characters in a "
                f"line, {limits.THREAD_BYTES:,} in all or {limits.THREAD_LINES:,} lines. Check that it is a "
                "thread."
            )
        yield line_number, lines
        line_number = next_number


def _posts_in(lines: str, first_line: int, path: Path) -> list[Post]:
    try:
        return _DECODER.decode_lines(lines)
    except (ValueError, msgspec.DecodeError, RecursionError):
        numbered = enumerate(lines.split("\n"), first_line)
        return [
            _decode_loosely(line, f"Line {number} of {path}") for number, line in numbered if line.strip()
        ]


def _runs_of_lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            # Windows PowerShell writes UTF-16 when output is sent to a file.
            encoding = json.detect_encoding(stream.peek(4)[:4])
            text = io.TextIOWrapper(stream, encoding)
            while start := text.read(_BATCH):
                yield start + text.readline(limits.PAGE_BYTES + 1)
        except UnicodeError:
            raise ThreadError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise ThreadError(f"{path} is cut short or damaged. Copy or export it again.") from None


def _decode_loosely(line: str, where: str) -> Post:
    """Read a post as other tools write one: numeric ids, nulls, times without seconds."""
    try:
        if line.lstrip().startswith("["):
            raise ValueError("the file is a JSON array")
        fields = json.loads(line.lstrip("\ufeff"))
        if not isinstance(fields, dict):
            raise ValueError("it is not a JSON object")
        fields = {key.strip().lower(): value for key, value in fields.items() if value is not None}
        for key in ("id", "author", "html"):
            if type(fields.get(key)) in (int, str):
                fields[key] = str(fields[key]).encode("utf-8", "replace").decode("utf-8")
        for key in ("time", "edited_at", "local_time"):
            if isinstance(shown := fields.get(key), str):
                fields[key] = _iso_time(key, shown)
        return msgspec.convert(fields, Post, strict=False)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        reason = f"it is not JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else error
        raise ThreadError(
            f"{where} is not a post: {reason}. Each line must be one JSON object, "
            'such as {"number": 1, "author": "Pike", "html": "Hello"}.'
        ) from None


def _iso_time(key: str, shown: str) -> datetime | None:
    """Return the time in the field `key`, or None if the field is blank. Raise `ValueError` if malformed."""
    text = shown.strip().upper().replace(" UTC", "Z")
    if not text:
        return None
    try:
        if len(text) > len("2026-03-28"):  # a day alone would pass for midnight
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise ValueError(f"`{key}` is {shown[:40]!r}, not an ISO 8601 time such as 2026-03-28T19:59:00Z")


def _refuse_shared_numbers(posts: list[Post], path: Path) -> None:
    if len({post.number for post in posts}) == len(posts):
        return
    for first, second in pairwise(post for post in posts if not post.deleted):
        if first.number == second.number:
            raise ThreadError(
                f"In {path}, the posts with ids {first.id} and {second.id} are both number {first.number}. "
                "Keep one thread in a file, and give each post its own number."
            )


def _settle_times(posts: list[Post], zone: tzinfo | None) -> None:
    """Bring every time to UTC, or move it to `local_time` where no zone is known."""
    local_times = []
    for post in posts:
        if post.time and post.time.tzinfo is None:
            force_setattr(post, "local_time", post.time)
            force_setattr(post, "time", None)
        if post.time is None:
            if zone and post.local_time:
                local_times.append((post, post.local_time.replace(tzinfo=None)))
        elif post.time.tzinfo is not UTC:
            force_setattr(post, "time", post.time.astimezone(UTC))
        if post.edited_at:
            force_setattr(post, "edited", True)
            force_setattr(post, "edited_at", in_utc(post.edited_at, zone))
        if post.between:
            first, last = (in_utc(end, zone) for end in post.between)
            force_setattr(post, "between", (first, last) if first and last else None)
    if zone:
        spans = place_in_order((shown, zone) for _, shown in local_times)
        for (post, _), (first, last) in zip(local_times, spans, strict=True):
            force_setattr(post, "time", first)
            force_setattr(post, "local_time", None)
            if first != last:
                force_setattr(post, "between", (first, last))
