"""Posting a reply in a thread: by the forum's own form, or by its API."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin

from ..errors import WolftallyError
from ..parsers.engines import discourse, phpbb3, xenforo2
from ..parsers.engines.engine import find
from ..parsers.pages.walls import NotAllowed
from . import topics
from .forms import LONGEST_COMPLAINT, Form, complaint_on, forms_on, tree_of
from .paging import Forum
from .session import HttpResponse, Session

_CHECK_ACCOUNT = "Check that the cookies are of an account that may reply there, and that the thread is open."
_REPLY_URL = re.compile(r"/(?:add|add-reply|posting\.php)(?:$|[/?&])")
_LOGIN_URL = re.compile(r"[/?](?:login|register)(?:$|[/?&])|mode=login")
_PHPBB_FORM = "//form[@id='postform']"
_NOT_POSTED = (
    _PHPBB_FORM,
    "//input[@type='password']",
    "//*[.blockMessage--error]",
    "/html[@data-template='error']",
)


class ReplyRefused(WolftallyError):
    """The reply was certainly not posted."""


class _KeyRefused(ReplyRefused, NotAllowed):
    """The forum turned down the key or its account, so nothing was posted."""


def prepare_reply(forum: Forum, text: str, api_key: str | None, api_user: str | None) -> Callable[[], None]:
    """Do all that can be done without posting, and return a function that posts the reply.

    That function raises `ReplyRefused` if nothing was posted. After any other error, the reply may have been
    posted.
    """
    prepare = _PREPARERS.get(forum.engine or "")
    if not prepare:
        raise ReplyRefused("Replies work on XenForo 2, phpBB and Discourse only. Turn off [live.replies].")
    return prepare(forum, text, api_key, api_user)


def _for_discourse(forum: Forum, text: str, api_key: str | None, api_user: str | None) -> Callable[[], None]:
    key = (api_key, api_user) if api_key else topics.api_key(forum.session)
    if not key:
        raise ReplyRefused("Discourse takes replies only with a key. Set api_key under [live.replies].")
    url = f"{forum.url.rpartition('/t/')[0]}/posts.json"
    post = partial(call_api, forum.session, url, data={"topic_id": forum.thread_id, "raw": text})
    return partial(topics.with_key, forum.session, *key, post)


def _for_xenforo(forum: Forum, text: str, api_key: str | None, api_user: str | None) -> Callable[[], None]:
    if api_key:
        headers = {"XF-Api-Key": api_key} | ({"XF-Api-User": api_user} if api_user else {})
        data = {"thread_id": forum.thread_id, "message": text}
        return partial(call_api, forum.session, f"{xenforo_root(forum.url)}api/posts/", headers, data)
    form = _reply_form(forum.session, forum.url, "//form[contains(@action,'add-reply')]")
    # XenForo prefers its rich editor's field to the plain field.
    return partial(submit_form, forum.session, form, {"message": text, "message_html": None})


def xenforo_root(thread_url: str) -> str:
    return re.sub(r"(?:index\.php\?)?[^/?]+/[^/]+/$", "", thread_url)


def _for_phpbb(forum: Forum, text: str, api_key: str | None, api_user: str | None) -> Callable[[], None]:
    """phpBB has no API, so the key and its account go unused."""
    page = urljoin(forum.url, f"posting.php?mode=reply&t={forum.thread_id}")
    form = _reply_form(forum.session, page, _PHPBB_FORM)
    form.wait()
    return partial(submit_form, forum.session, form, {"message": text, "post": "1", "disable_smilies": "1"})


_PREPARERS = {
    discourse.ENGINE.name: _for_discourse,
    xenforo2.ENGINE.name: _for_xenforo,
    phpbb3.ENGINE.name: _for_phpbb,
}


def _reply_form(session: Session, page: str, path: str) -> Form:
    form = next(forms_on(session.get(page), path), None)
    if form is None or form.names & {"username", "_xfUsername"}:
        raise ReplyRefused(f"The forum shows no reply form for a member. {_CHECK_ACCOUNT}")
    return form


def submit_form(session: Session, form: Form, typed: dict[str, str | None]) -> None:
    """Send a reply form, and raise unless the reply was accepted.

    XenForo and phpBB both answer an accepted reply with a redirect, and a refused reply with a page.
    """
    answer = form.send(session, typed)
    if answer.url != form.url and not _REPLY_URL.search(answer.url):
        if _LOGIN_URL.search(answer.url):
            raise ReplyRefused(f"The forum asked for a login. {_CHECK_ACCOUNT}")
        return
    raise_if_unsure(answer)
    page = tree_of(answer)
    # A page with no sign of a refusal may be a notice that the post awaits a moderator.
    if answer.status == 200 and not find(page, _NOT_POSTED):
        return
    review = "Somebody posted meanwhile." if find(page, (_PHPBB_FORM,)) else ""
    raise _refusal(answer, complaint_on(answer) or review)


def call_api(session: Session, url: str, headers: dict[str, str], data: dict[str, Any]) -> None:
    answer = session.request("POST", url, headers=headers | {"Accept": "application/json"}, data=data)
    raise_if_unsure(answer)
    body = answer.json()
    if answer.status != 200:
        errors = body["errors"] if isinstance(body.get("errors"), list) else []
        said = " ".join(str(error.get("code") if isinstance(error, dict) else error) for error in errors)
        raise _refusal(answer, said.replace(headers.get("Api-Key") or headers["XF-Api-Key"], "(the key)"))
    if not body.keys() & {"id", "post", "success"}:
        raise WolftallyError("The forum's answer does not say that it was posted.")


def raise_if_unsure(answer: HttpResponse) -> None:
    """Raise unless the status is a plain success or a refusal, as the reply may have been posted."""
    if answer.status != 200 and not 400 <= answer.status < 500:
        raise WolftallyError(f"The forum answered with status {answer.status}.")


def _refusal(answer: HttpResponse, said: str) -> ReplyRefused:
    words = " ".join(said.split())[:LONGEST_COMPLAINT]
    kind = _KeyRefused if answer.status in (401, 403) else ReplyRefused
    return kind(f"The forum refused it (status {answer.status}){f': {words}' if words else '.'}")
