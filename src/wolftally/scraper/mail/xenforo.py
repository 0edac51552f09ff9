"""Private messages on XenForo 2, which calls them conversations or direct messages."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import quote, urljoin

from lxml import etree

from ...parsers.dates.displayed import read_stamp
from ...parsers.engines.engine import find_all, find_text, text_of
from ...parsers.pages.walls import NotAllowed
from ..forms import complaint_on, forms_on, tree_of
from ..paging import Forum
from ..replies import ReplyRefused, submit_form, xenforo_root
from .mailbox import MOST_PAGES, Envelope, Incoming, MessageMissing, check_recipient

_STAMP = "(.//time[not(ancestor::*[.bbWrapper] or ancestor::*[.message-userExtras])]/@datetime)"
_PAGES_OF_SENT = 3


class XenforoMailbox:
    flood_seconds = 30

    def __init__(self, forum: Forum) -> None:
        self._session = forum.session
        # From 2.3 on, this address redirects to "direct-messages/".
        self._list = f"{xenforo_root(forum.url)}{'index.php?' * ('index.php?' in forum.url)}conversations/"
        self._account = self.problem = ""

    def account(self) -> str:
        if not self._account:
            next(self.inbox())
        return self._account

    def inbox(self) -> Iterator[list[Envelope]]:
        url = self._list
        for _ in range(MOST_PAGES):
            answer = self._session.get(url)
            tree = tree_of(answer)
            self._account = find_text(tree, ("//*[.p-navgroup-link--user]//*[.p-navgroup-linkText]",))
            if not self._account:
                raise NotAllowed("The forum shows no private messages to this account. Sign in again.")
            yield [_envelope(row, answer.url) for row in find_all(tree, "//*[.structItem--conversation]")]
            if not (following := find_text(tree, ("//a[.pageNav-jump--next]/@href",))):
                return
            url = urljoin(answer.url, following)

    def open(self, envelope: Envelope) -> list[Incoming]:
        answer = self._session.get(f"{envelope.url}latest")
        tree = tree_of(answer)
        trees = [tree]
        if before := find_text(tree, ("//a[.pageNav-jump--prev]/@href",)):
            trees.insert(0, tree_of(self._session.get(urljoin(answer.url, before))))
        pages = [find_all(tree, "//article[.message--conversationMessage]") for tree in trees]
        if not all(pages):
            raise MessageMissing
        return [_incoming(article, envelope.subject) for page in pages for article in page]

    def sent_subjects(self) -> list[str]:
        return [each.subject for page in islice(self.inbox(), _PAGES_OF_SENT) for each in page]

    def prepare(self, recipient: str, subject: str, text: str) -> Callable[[], None]:
        url = f"{self._list}add{'&' if '?' in self._list else '?'}to={quote(recipient, safe='')}"
        answer = self._session.request("GET", url)
        form = next(forms_on(answer, "//form[.//*[@name='recipients']]"), None)
        if not form and answer.status not in (403, 404):
            raise ReplyRefused(f"The forum shows no form for a message (status {answer.status}).")
        # The form comes with the name of the account that it found. A comma would part two recipients.
        filled = dict(form.fields({})).get("recipients", "") if form else ""
        check_recipient(
            recipient, [name.strip() for name in filled.split(",") if name.strip()], complaint_on(answer)
        )
        assert form
        typed = {"title": subject, "message": text, "message_html": None, "open_invite": None}
        return partial(submit_form, self._session, form, typed)


def _envelope(row: Any, page_url: str) -> Envelope:
    (link,) = find_all(row, "(.//a[.structItem-title] | .//*[.structItem-title]/a)[1]")
    url = re.sub(r"(?:unread|latest)/?$", "", urljoin(page_url, link.get("href", "")))
    latest = find_text(row, (".//time[.structItem-latestDate]/@datetime",))
    replies = find_text(row, (".//dl[.pairs]/dd",))
    return Envelope(
        key=f"{re.findall(r'[0-9]+', url)[-1]} {replies} {read_stamp(latest)}",
        url=url,
        subject=text_of(link),
        people=tuple(map(text_of, find_all(row, ".//*[.username]"))),
        is_unread="is-unread" in row.get("class", "").split(),
    )


def _incoming(article: Any, subject: str) -> Incoming:
    anchor = find_text(article, ("(.//*[starts-with(@id,'convMessage-')])[1]/@id", "@data-content"))
    bodies = find_all(article, "(.//*[.message-body]//*[.bbWrapper])[1]")
    html = "".join(
        etree.tostring(each, method="html", encoding="unicode", with_tail=False) for each in bodies
    )
    sent = read_stamp(find_text(article, (f"{_STAMP}[1]",)))
    return Incoming(anchor, article.get("data-author", ""), subject, html, sent)
