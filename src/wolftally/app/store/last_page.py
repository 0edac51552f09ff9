"""Whether the end of a thread is as the store last saw it."""

from contextlib import suppress
from datetime import datetime

from ...data.storage.store import PageMark, digest
from ...errors import ThreadError
from ...parsers.copies.revisions import fingerprint
from ...parsers.engines.discourse import read_topic
from ...parsers.pages.entries import Page
from ...scraper import walk
from ...scraper.paging import Forum
from ...scraper.topics import PER_PAGE, get_json


def topic_unchanged_at(forum: Forum, last: PageMark) -> datetime | None:
    """Return the time at which a Discourse topic was seen to be unchanged, or None if it may have changed.

    Comparing the topic's list of post ids with the `last` page's saves a request.
    """
    asked, url = walk.clock(), f"{forum.url}.json"
    answer = get_json(forum.session, url)
    with suppress(ThreadError):  # a full read will report the error
        ids = read_topic(answer.text, url).ids[(last.number - 1) * PER_PAGE :]
        if ids and list(map(str, ids)) == walk.ids_in(last.posts):
            return min(asked, answer.date)
    return None


def page_digest(page: Page) -> str:
    said = [(entry.author, entry.edited, fingerprint(entry.html)) for entry in page.entries]
    return digest(page.number, page.more, walk.listing(page), said)
