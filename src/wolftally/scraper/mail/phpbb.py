"""Private messages on phpBB, through its user control panel."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from ...errors import WolftallyError
from ...parsers.dates.displayed import read_date
from ...parsers.engines import phpbb3
from ...parsers.engines.engine import find, find_all, find_text, text_of
from ...parsers.pages.entries import Page, RawPost
from ...parsers.pages.footers import read_footer
from ...parsers.pages.reader import language_of
from ...parsers.pages.walls import NotAllowed
from ..forms import Form, complaint_on, forms_on, tree_of
from ..paging import Forum
from ..replies import ReplyRefused, raise_if_unsure
from ..session import HttpResponse
from .mailbox import MOST_PAGES, Envelope, Incoming, MessageMissing, Undeliverable, check_recipient

_NAME = "*[starts-with(@class,'username')]"
_ROWS = "//ul[.pmlist]/li[.//a[.topictitle]]"
_DELETED_BY_SENDER = ".//a[.topictitle][contains(@href,'action=delete')]"
_FORM = "//form[@id='postform']"
_MESSAGE = "//div[.pm]//div[.postbody]"
_RECIPIENT_FIELD = "address_list["


class PhpbbMailbox:
    flood_seconds = 15

    def __init__(self, forum: Forum) -> None:
        self._forum, self._session = forum, forum.session
        self._panel = urljoin(forum.url, "ucp.php?i=pm")
        self._account = self.problem = ""

    def account(self) -> str:
        if not self._account:
            self._folder("inbox")
        return self._account

    def inbox(self) -> Iterator[list[Envelope]]:
        start = 0
        for _ in range(MOST_PAGES):
            tree = self._folder("inbox", start)
            is_full = find_all(tree, "//a[contains(@href,'release=1')]")
            self.problem = "It is full, and the forum is holding new messages back." if is_full else ""
            rows = find_all(tree, _ROWS)
            yield [self._envelope(row) for row in rows if not find_all(row, _DELETED_BY_SENDER)]
            if not find_all(tree, "//*[.pagination]//a[@rel='next']"):
                return
            start += len(rows)

    def _folder(self, name: str, start: int = 0) -> Any:
        tree = tree_of(self._session.get(f"{self._panel}&folder={name}&st=0&sk=t&sd=d&start={start}"))
        if not find_all(tree, "//form[@id='viewfolder']"):
            raise NotAllowed("The forum shows no private messages to this account. Sign in again.")
        self._account = find_text(tree, (f"//*[@id='username_logged_in']//{_NAME}",))
        return tree

    def _envelope(self, row: Any) -> Envelope:
        (link,) = find_all(row, "(.//a[.topictitle])[1]")
        number = re.findall(r"[?&]p=(\d+)", link.get("href", ""))[0]
        return Envelope(
            key=number,
            url=f"{self._panel}&mode=view&f=0&p={number}",
            subject=text_of(link),
            people=(find_text(row, (f".//{_NAME}",)),),
            is_unread=bool(find_all(row, ".//*[.pm_unread]")),
        )

    def open(self, envelope: Envelope) -> list[Incoming]:
        answer = self._session.get(envelope.url)
        tree = tree_of(answer)
        bodies = find_all(tree, f"{_MESSAGE}//div[.content][1]")
        if not bodies:
            raise MessageMissing
        html = etree.tostring(bodies[0], method="html", encoding="unicode", with_tail=False)
        bodies[0].clear()  # so that nothing in the player's text can pass for a sender or a date
        language = language_of(tree)
        times = (f"{_MESSAGE}//div[.notice]/text()[last()]", f"{_MESSAGE}//p[.author]/text()")
        shown = next(
            filter(None, (read_date(text, language) for path in times for text in find_all(tree, path))), None
        )
        sender = find_text(tree, (f"({_MESSAGE}//p[.author]//{_NAME})[1]",))
        entry = RawPost(
            id=envelope.key, number=1, author=sender, html="", time=shown, edited=False, edited_at=None
        )
        page = Page(engine=phpbb3.ENGINE, entries=[entry], fetched=answer.date)
        page.footer = read_footer(tree, phpbb3.ENGINE, language)
        return [Incoming(envelope.key, sender, envelope.subject, html, self._forum.time_on(page))]

    def sent_subjects(self) -> list[str]:
        # A message moves from the outbox to the sentbox when it is read, so they are listed in that order.
        trees = [self._folder(name) for name in ("outbox", "sentbox")]
        return [text_of(link) for tree in trees for link in find_all(tree, f"{_ROWS}//a[.topictitle]")]

    def prepare(self, recipient: str, subject: str, text: str) -> Callable[[], None]:
        blank = _form_on(self._session.get(f"{self._panel}&mode=compose"))
        blank.wait()
        answer = blank.send(self._session, {"username_list": recipient, "add_to": "1"})
        form = _form_on(answer)
        shown = find(tree_of(answer), (f"{_FORM}//ul[.recipients]/li/{_NAME}",))
        check_recipient(recipient, list(map(text_of, shown)), complaint_on(answer))
        fields = [name for name in form.names if name.startswith(_RECIPIENT_FIELD)]
        if len(fields) != 1 or not fields[0].startswith(f"{_RECIPIENT_FIELD}u]"):  # a user, not a group
            raise Undeliverable("The forum's form names another recipient too.")
        form.wait()
        typed = {"subject": subject, "message": text, "post": "1", "disable_smilies": "1"}
        return partial(self._submit, form, typed)

    def _submit(self, form: Form, typed: dict[str, str]) -> None:
        """Send the form. phpBB answers with a link to the new message, or else with the form again."""
        answer = form.send(self._session, typed)
        raise_if_unsure(answer)
        tree = tree_of(answer)
        if find_all(tree, "//*[@id='message']//a[contains(@href,'mode=view')][contains(@href,'&p=')]"):
            return
        if answer.status != 200 or find(tree, (_FORM, "//input[@type='password']")):
            raise ReplyRefused(f"The forum refused it. {complaint_on(answer)}".strip())
        raise WolftallyError("The forum's answer does not say that it was sent.")


def _form_on(answer: HttpResponse) -> Form:
    if form := next(forms_on(answer, _FORM), None):
        return form
    raise ReplyRefused(f"The forum doesn't let this account write a message. {complaint_on(answer)}".strip())
