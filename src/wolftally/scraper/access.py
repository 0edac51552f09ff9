"""The user's settings for reaching a forum and reading the times that it shows."""

from datetime import tzinfo
from pathlib import Path

from msgspec import Struct


class Access(Struct, frozen=True):
    zone: tzinfo | None = None  # the zone in which the forum shows times
    delay: float = 1.0  # seconds between requests
    cookies: Path | None = None  # a cookies.txt
    date_order: str | None = None  # "DMY", "MDY" or "YMD"
