"""Chooses the adapter for a forum's private messages."""

from ...errors import ThreadError
from ...parsers.engines import discourse, phpbb3, xenforo2
from ..paging import Forum
from .discourse import DiscourseMailbox
from .mailbox import Mailbox
from .phpbb import PhpbbMailbox
from .xenforo import XenforoMailbox


def mailbox_of(forum: Forum, api_key: str | None, api_user: str | None) -> Mailbox:
    if forum.engine == discourse.ENGINE.name:
        return DiscourseMailbox(forum, api_key, api_user)
    if forum.engine not in (phpbb3.ENGINE.name, xenforo2.ENGINE.name):
        raise ThreadError("Private messages work on XenForo 2, phpBB and Discourse only.")
    if not forum.is_signed_in:
        raise ThreadError("Private messages need an account. Sign in to the forum first.")
    return PhpbbMailbox(forum) if forum.engine == phpbb3.ENGINE.name else XenforoMailbox(forum)
