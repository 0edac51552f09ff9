"""Private messages on Discourse, through its JSON API."""

from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ...errors import ThreadError
from ...parsers.engines.discourse import read_topic
from ...parsers.pages.walls import NoSuchThread
from .. import topics
from ..paging import Forum
from ..replies import call_api
from ..session import HttpResponse
from .mailbox import MOST_PAGES, Envelope, Incoming, check_recipient


class _User(Struct):
    id: int
    username: str


class _Poster(Struct):
    user_id: int


class _Topic(Struct):
    id: int
    title: str
    highest_post_number: int
    last_read_post_number: int | None = None
    posters: list[_Poster] = []
    participants: list[_Poster] = []  # the others who may read it, whether or not they have written


class _TopicList(Struct):
    topics: list[_Topic] = []
    more_topics_url: str | None = None


class _Listing(Struct):
    topic_list: _TopicList
    users: list[_User] = []


class DiscourseMailbox:
    flood_seconds = 15  # between two new topics, and each message is one
    problem = ""

    def __init__(self, forum: Forum, api_key: str | None, api_user: str | None) -> None:
        self._session, self._root = forum.session, forum.url.rpartition("/t/")[0]
        key = (api_key, api_user) if api_key else topics.api_key(forum.session)
        if not key:
            raise ThreadError(
                "Discourse gives private messages only with a key. Set api_key under [live.replies]."
            )
        self._key, self._account = key, key[1] or ""

    def _get(self, path: str) -> HttpResponse:
        def get(headers: dict[str, str]) -> HttpResponse:
            return self._session.get(f"{self._root}{path}", {"Accept": "application/json", **headers})

        return topics.with_key(self._session, *self._key, get)

    def account(self) -> str:
        if not self._account:
            self._account = _name_in(self._get("/session/current.json"), "current_user")
        return self._account

    def _listing(self, folder: str, page: int) -> _Listing:
        answer = self._get(f"/topics/{folder}/{quote(self.account(), safe='')}.json?page={page}")
        try:
            return msgspec.json.decode(answer.text, type=_Listing)
        except msgspec.DecodeError as error:
            raise ThreadError(f"The forum's list of private messages can't be read ({error}).") from None

    def inbox(self) -> Iterator[list[Envelope]]:
        for page in range(MOST_PAGES):
            listing = self._listing("private-messages", page)
            names = {user.id: user.username for user in listing.users}
            yield [
                Envelope(
                    key=f"{topic.id} {topic.highest_post_number}",
                    url=f"/t/{topic.id}/{topic.highest_post_number}.json",
                    subject=topic.title,
                    people=tuple(names.get(each.user_id, "") for each in topic.posters + topic.participants),
                    is_unread=(topic.last_read_post_number or 0) < topic.highest_post_number,
                )
                for topic in listing.topic_list.topics
            ]
            if not listing.topic_list.more_topics_url:
                return

    def open(self, envelope: Envelope) -> list[Incoming]:
        posts = read_topic(self._get(envelope.url).text, envelope.url).post_stream.posts
        return [
            Incoming(
                str(post.id),
                post.username or "",
                envelope.subject,
                post.cooked or "",
                post.updated_at if post.version > 1 and post.updated_at else post.created_at,
            )
            for post in posts
            if post.post_type == 1 and not (post.user_deleted or post.deleted_at)
        ]

    def sent_subjects(self) -> list[str]:
        return [topic.title for topic in self._listing("private-messages-sent", 0).topic_list.topics]

    def prepare(self, recipient: str, subject: str, text: str) -> Callable[[], None]:
        # A group can be a recipient too, so the name is looked up among the users.
        try:
            found = [_name_in(self._get(f"/u/{quote(recipient, safe='')}.json"), "user")]
        except NoSuchThread:
            found = []
        check_recipient(recipient, found)
        data = {"archetype": "private_message", "target_recipients": found[0], "title": subject, "raw": text}
        post = partial(call_api, self._session, f"{self._root}/posts.json", data=data)
        return partial(topics.with_key, self._session, *self._key, post)


def _name_in(answer: HttpResponse, key: str) -> str:
    user = answer.json().get(key)
    return str(user.get("username", "")) if isinstance(user, dict) else ""
