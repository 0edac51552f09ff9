"""Posting a reply in a thread: by the forum's own form, or by its API."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin

from ..errors import WolftallyError
from ..parsers.engines.engine import find
from ..parsers.pages.walls import NotAllowed
from . import topics
from .forms import LONGEST_COMPLAINT, Form, complaint_on, forms_on, tree_of
from .paging import Forum
from .session import HttpResponse, Session

_CHECK_ACCOUNT = "Check that the cookies are of an account that may reply there, and that the thread is open."
_REPLY_URL = re.compile(r"/(?:add-reply|posting\.php)(?:$|[/?&])")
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
    session, thread = forum.session, forum.thread_id
    if forum.engine == "discourse":
        key = (api_key, api_user) if api_key else topics.api_key(session)
        if not key:
            raise ReplyRefused("Discourse takes replies only with a key. Set api_key under [live.replies].")
        url = f"{forum.url.rpartition('/t/')[0]}/posts.json"
        post = partial(_call_api, session, url, data={"topic_id": thread, "raw": text})
        return partial(topics.with_key, session, *key, post)
    if forum.engine == "xenforo2" and api_key:
        headers = {"XF-Api-Key": api_key} | ({"XF-Api-User": api_user} if api_user else {})
        root = re.sub(r"(?:index\.php\?)?[^/?]+/[^/]+/$", "", forum.url)
        url = f"{root}api/posts/"
        return partial(_call_api, session, url, headers, {"thread_id": thread, "message": text})
    if forum.engine == "xenforo2":
        form = _reply_form(session, forum.url, "//form[contains(@action,'add-reply')]")
        # XenForo prefers its rich editor's field to the plain field.
        return partial(_submit, session, form, {"message": text, "message_html": None})
    if forum.engine == "phpbb3":
        page = urljoin(forum.url, f"posting.php?mode=reply&t={thread}")
        form = _reply_form(session, page, _PHPBB_FORM)
        form.wait()
        return partial(_submit, session, form, {"message": text, "post": "1", "disable_smilies": "1"})
    raise ReplyRefused("Replies work on XenForo 2, phpBB and Discourse only. Turn off [live.replies].")


def _reply_form(session: Session, page: str, path: str) -> Form:
    form = next(forms_on(session.get(page), path), None)
    if form is None or form.names & {"username", "_xfUsername"}:
        raise ReplyRefused(f"The forum shows no reply form for a member. {_CHECK_ACCOUNT}")
    return form


def _submit(session: Session, form: Form, typed: dict[str, str | None]) -> None:
    """Send a reply form, and raise unless the reply was accepted.

    XenForo and phpBB both answer an accepted reply with a redirect, and a refused reply with a page.
    """
    answer = form.send(session, typed)
    if answer.url != form.url and not _REPLY_URL.search(answer.url):
        if _LOGIN_URL.search(answer.url):
            raise ReplyRefused(f"The forum asked for a login. {_CHECK_ACCOUNT}")
        return
    _raise_if_unsure(answer)
    page = tree_of(answer)
    # A page with no sign of a refusal may be a notice that the post awaits a moderator.
    if answer.status == 200 and not find(page, _NOT_POSTED):
        return
    review = "Somebody posted meanwhile." if find(page, (_PHPBB_FORM,)) else ""
    raise _refusal(answer, complaint_on(answer) or review)


def _call_api(session: Session, url: str, headers: dict[str, str], data: dict[str, Any]) -> None:
    answer = session.request("POST", url, headers=headers | {"Accept": "application/json"}, data=data)
    _raise_if_unsure(answer)
    body = answer.json()
    if answer.status != 200:
        errors = body["errors"] if isinstance(body.get("errors"), list) else []
        said = " ".join(str(error.get("code") if isinstance(error, dict) else error) for error in errors)
        raise _refusal(answer, said.replace(headers.get("Api-Key") or headers["XF-Api-Key"], "(the key)"))
    if not body.keys() & {"id", "post", "success"}:
        raise WolftallyError("The forum's answer does not say that it was posted.")


def _raise_if_unsure(answer: HttpResponse) -> None:
    """Raise unless the status is a plain success or a refusal, as the reply may have been posted."""
    if answer.status != 200 and not 400 <= answer.status < 500:
        raise WolftallyError(f"The forum answered with status {answer.status}.")


def _refusal(answer: HttpResponse, said: str) -> ReplyRefused:
    words = " ".join(said.split())[:LONGEST_COMPLAINT]
    kind = _KeyRefused if answer.status in (401, 403) else ReplyRefused
    return kind(f"The forum refused it (status {answer.status}){f': {words}' if words else '.'}")
