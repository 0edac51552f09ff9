"""What HTTP and MHTML headers have in common."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def header_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
