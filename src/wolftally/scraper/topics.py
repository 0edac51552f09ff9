"""Reading a Discourse topic through its JSON API, cut into pages like any other thread."""

import os
from collections.abc import Callable
from datetime import datetime
from math import ceil
from typing import TypeVar
from urllib.parse import urlencode

from ..errors import ThreadError
from ..parsers.engines.discourse import DiscourseTopic, TopicPost, read_topic
from ..parsers.pages.addresses import Address
from ..parsers.pages.entries import Page
from ..parsers.pages.walls import NotAllowed, no_posts_error
from .session import HttpResponse, Session, shown_url

PER_PAGE = 20
_SYSTEM_USER = "system"
Result = TypeVar("Result")


def api_key(session: Session) -> tuple[str, str | None] | None:
    """Return the environment's API key and the account to act as, if the key is meant for this host."""
    key = os.environ.get("DISCOURSE_API_KEY", "").strip()
    host = os.environ.get("DISCOURSE_API_HOST", "").strip().lower()
    if key and not host:
        raise ThreadError(
            "DISCOURSE_API_KEY is set, but not DISCOURSE_API_HOST. Set that to the host that the key is for, "
            "such as forum.example, so that no other forum gets it."
        )
    if not key or host != session.host:
        return None
    return key, os.environ.get("DISCOURSE_API_USERNAME", "").strip() or None


def with_key(
    session: Session, key: str, user: str | None, call: Callable[[dict[str, str]], Result]
) -> Result:
    """Run `call` with the key's headers. `call` must raise `NotAllowed` if the forum turns them down.

    A key for one account is refused with any other account's name, and a key for all accounts is refused with
    no name. So where no account is named, the call is tried without a name, and then as "system".
    """
    user = user or session.api_users.get(key)
    try:
        return call({"Api-Key": key} | ({"Api-Username": user} if user else {}))
    except NotAllowed:
        if user:
            raise
    result = call({"Api-Key": key, "Api-Username": _SYSTEM_USER})
    session.api_users[key] = _SYSTEM_USER
    return result


def get_json(session: Session, url: str) -> HttpResponse:
    def get(headers: dict[str, str]) -> HttpResponse:
        return session.get(url, {"Accept": "application/json", **headers})

    return with_key(session, *key, get) if (key := api_key(session)) else get({})


class TopicPages:
    """Serves a Discourse topic as numbered pages of `PER_PAGE` posts."""

    def __init__(self, session: Session, address: Address) -> None:
        self._session = session
        self._address = address
        self._topic: DiscourseTopic | None = None
        self._listed_at: datetime | None = None

    def fetch(self, number: int) -> Page:
        """Return a page, cut from the topic's list of post ids.

        That list is read again for the first and the last page.
        """
        topic = self._topic
        fresh = topic is None or number >= _last_page(topic) or number == 1
        if topic is None or fresh:
            topic, self._listed_at = self._get(f"{self._address.thread}.json")
            self._topic = topic
            if not topic.ids and not topic.highest_post_number:
                raise ThreadError(
                    f"{self._address.thread} does not list its posts, so it can't be read in full."
                )
        last = _last_page(topic)
        number = min(number, last)
        posts = self._posts_by_id(topic, number, fresh) if topic.ids else self._posts_by_number(topic, number)
        if posts is None:
            self._topic = None  # a post has been deleted since the list was read
            return self.fetch(number)
        page = topic.page(posts, self._address, number, last)
        page.fetched, page.total = self._listed_at, topic.posts_count
        return page

    def _posts_by_id(self, topic: DiscourseTopic, number: int, fresh: bool) -> list[TopicPost] | None:
        """Return the page's posts, or None if the list of ids is stale. `fresh` says it was just read."""
        url, wanted = self._address.thread, topic.ids[(number - 1) * PER_PAGE : number * PER_PAGE]
        posts = {post.id: post for post in topic.post_stream.posts} if fresh else {}
        if missing := [post for post in wanted if post not in posts]:
            query = urlencode([("post_ids[]", post) for post in missing])
            posts |= {post.id: post for post in self._get(f"{url}/posts.json?{query}")[0].post_stream.posts}
        if all(post in posts for post in wanted):
            return [posts[post] for post in wanted]
        if fresh:
            raise ThreadError(
                f"{url} lists posts that it does not hand over. Try again. If the account that reads it "
                "ignores anyone, stop ignoring them."
            )
        return None

    def _posts_by_number(self, topic: DiscourseTopic, number: int) -> list[TopicPost]:
        """Return the page's posts as a run of post numbers, for a topic that lists no ids."""
        after = (number - 1) * PER_PAGE
        if after:
            topic, _ = self._get(f"{self._address.thread}/posts.json?post_number={after}&asc=true")
        return [post for post in topic.post_stream.posts if after < post.post_number <= after + PER_PAGE]

    def _get(self, url: str) -> tuple[DiscourseTopic, datetime]:
        answer = get_json(self._session, url)
        if not answer.text.lstrip().startswith("{"):
            raise no_posts_error(answer.text, shown_url(url))
        return read_topic(answer.text, shown_url(url)), answer.date


def _last_page(topic: DiscourseTopic) -> int:
    return ceil((len(topic.ids) or topic.highest_post_number) / PER_PAGE)
