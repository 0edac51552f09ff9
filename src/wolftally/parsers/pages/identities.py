"""Telling which thread a page or a URL belongs to."""

from ...data.posts import Post
from ...data.thread_identity import ThreadIdentity
from ..engines.engine import Engine
from .addresses import find_address
from .entries import Page


def page_identity(page: Page) -> ThreadIdentity:
    return ThreadIdentity(
        engine=page.engine.name,
        id=page.key,
        url=page.address.thread if page.address else "",
        title=page.title,
        posts=[Post(entry.number or 0, entry.author, entry.html, entry.id) for entry in page.entries],
    )


def url_identity(engine: Engine, url: str) -> ThreadIdentity:
    address = find_address(engine, [url])
    return ThreadIdentity(id=address.id, url=address.thread) if address else ThreadIdentity(url=url)
