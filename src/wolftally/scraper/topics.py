"""A Discourse topic, cut into pages like any other thread."""

import os
from datetime import UTC, datetime
from math import ceil
from urllib.parse import urlencode

from ..errors import ThreadError
from ..parsers.engines.discourse import Topic, read_topic
from ..parsers.pages.addresses import Address
from ..parsers.pages.entries import Page
from ..parsers.pages.walls import wall_error
from .session import Answer, Session, shown_url

PER_PAGE = 20


def api_headers(session: Session) -> dict[str, str]:
    """The API key from the environment, if it is meant for this host."""
    key = os.environ.get("DISCOURSE_API_KEY", "").strip()
    host = os.environ.get("DISCOURSE_API_HOST", "").strip().lower()
    if key and not host:
        raise ThreadError(
            "DISCOURSE_API_KEY is set, but not DISCOURSE_API_HOST. Set that to the host that the key is for, "
            "such as forum.example, so that no other forum gets it."
        )
    if not key or host != session.host:
        return {}
    return {"Api-Key": key, "Api-Username": os.environ.get("DISCOURSE_API_USERNAME", "system").strip()}


def get_json(session: Session, url: str) -> Answer:
    return session.get(url, {"Accept": "application/json", **api_headers(session)})


class TopicPages:
    def __init__(self, session: Session, address: Address) -> None:
        self._session = session
        self._address = address
        self._topic: Topic | None = None
        self._listed_at: datetime | None = None

    def fetch(self, number: int) -> Page:
        """The topic lists its posts' ids. That list is read again for the first and the last page."""
        topic, url = self._topic, self._address.thread
        fresh = topic is None or number >= _last_page(topic) or number == 1
        if topic is None or fresh:
            self._listed_at = datetime.now(UTC)
            topic = self._topic = self._get(f"{url}.json")
            if not topic.post_stream.stream:
                raise ThreadError(f"{url} does not list its posts, so it can't be read in full.")
        last = _last_page(topic)
        number = min(number, last)
        wanted = topic.post_stream.stream[(number - 1) * PER_PAGE : number * PER_PAGE]
        posts = {post.id: post for post in topic.post_stream.posts} if fresh else {}
        if missing := [post for post in wanted if post not in posts]:
            query = urlencode([("post_ids[]", post) for post in missing])
            posts |= {post.id: post for post in self._get(f"{url}/posts.json?{query}").post_stream.posts}
        if any(post not in posts for post in wanted):
            if fresh:
                raise ThreadError(f"{url} lists posts that it does not hand over. Try again.")
            self._topic = None  # one has been deleted since the list was read
            return self.fetch(number)
        page = topic.page([posts[post] for post in wanted], self._address, number, last)
        page.fetched = self._listed_at
        return page

    def _get(self, url: str) -> Topic:
        answer = get_json(self._session, url)
        if not answer.text.lstrip().startswith("{"):
            raise wall_error(answer.text, shown_url(url))
        return read_topic(answer.text, shown_url(url))


def _last_page(topic: Topic) -> int:
    return ceil(len(topic.post_stream.stream) / PER_PAGE)
