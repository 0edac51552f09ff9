"""Filling in a forum's HTML form and sending it, as a browser would."""

import time
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urljoin

import lxml.html

from ..parsers.engines.engine import find_all, find_text
from .session import HttpResponse, Session

_COMPLAINTS = (
    "//*[.blockMessage--error]",
    "//*[.p-body-pageContent]/*[.blockMessage]",
    "//*[self::p or self::div][.error]",
    "//*[.errorbox]",
    "//*[@id='message']//p",
)
LONGEST_COMPLAINT = 300


class Form:
    def __init__(self, element: Any, page_url: str) -> None:
        self._element = element
        self.url = urljoin(page_url, element.get("action", "")).partition("#")[0]
        self.names = {field.name for field in element.inputs if field.name}

    def value_when_ticked(self, name: str) -> str:
        return str(self._element.xpath("string(.//input[@name=$name]/@value)", name=name) or "on")

    def fields(self, typed: Mapping[str, str | None]) -> list[tuple[str, str]]:
        """Return the fields to send: the form's own values, ticked boxes included, overridden by `typed`.

        A None in `typed` drops that field.
        """
        kept = [(name, value or "") for name, value in self._element.form_values() if name not in typed]
        return kept + [(name, value) for name, value in typed.items() if value is not None]

    def wait(self) -> None:
        """Pause for as long as the forum needs before it will accept this form."""
        if "creation_time" in self.names:
            time.sleep(1.1)  # phpBB refuses a form that comes back in the second in which it was issued

    def send(self, session: Session, typed: Mapping[str, str | None]) -> HttpResponse:
        return session.request("POST", self.url, data=self.fields(typed))


def tree_of(answer: HttpResponse) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return lxml.html.document_fromstring(f"{answer.text}<p></p>".encode("utf-8", "replace"), parser)


def base_url(answer: HttpResponse, tree: Any) -> str:
    return urljoin(answer.url, find_text(tree, ("//base/@href",)))


def forms_on(answer: HttpResponse, path: str = "//form") -> Iterator[Form]:
    tree = tree_of(answer)
    base = base_url(answer, tree)
    return (Form(element, base if element.get("action") else answer.url) for element in find_all(tree, path))


def complaint_on(answer: HttpResponse) -> str:
    """Return the error that the forum shows on this page, in its own words, or "" if there is none."""
    return find_text(tree_of(answer), _COMPLAINTS)[:LONGEST_COMPLAINT]
