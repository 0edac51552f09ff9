"""Posting a reply in a thread: by the forum's own form, or by its API."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from ..errors import WolftallyError
from .paging import Forum
from .session import Answer, Session
from .topics import api_headers

_CHECK_ACCOUNT = "Check that the cookies are of an account that may reply there, and that the thread is open."
_FORM = re.compile(r"/(?:add-reply|posting\.php)(?:$|[/?&])")
_LOGIN = re.compile(r"[/?](?:login|register)(?:$|[/?&])|mode=login")
_NOT_POSTED = "form#postform, input[type=password], .blockMessage--error, html[data-template=error]"
_COMPLAINTS = ".blockMessage--error, .p-body-pageContent > .blockMessage, p.error, #message p"


class Refused(WolftallyError):
    """Nothing was posted, for certain."""


def markup_of(forum: Forum) -> str:
    return "markdown" if forum.engine == "discourse" else "bbcode"


def prepare_reply(forum: Forum, text: str, api_key: str | None, api_user: str | None) -> Callable[[], None]:
    """Does all that can be done without posting, and returns the one request that posts.

    That request raises `Refused` if nothing was posted. After any other error, it may have been.
    """
    session, thread = forum.session, forum.thread_id
    if forum.engine == "discourse":
        own_key = {"Api-Key": api_key or "", "Api-Username": api_user or "system"}
        headers = own_key if api_key else api_headers(session)
        if not headers:
            raise Refused("Discourse takes replies only with a key. Set api_key under [live.replies].")
        url = f"{forum.url.rpartition('/t/')[0]}/posts.json"
        return partial(_call_api, session, url, headers, {"topic_id": thread, "raw": text})
    if forum.engine == "xenforo2" and api_key:
        headers = {"XF-Api-Key": api_key} | ({"XF-Api-User": api_user} if api_user else {})
        root = re.sub(r"(?:index\.php\?)?[^/?]+/[^/]+/$", "", forum.url)
        url = f"{root}api/posts/"
        return partial(_call_api, session, url, headers, {"thread_id": thread, "message": text})
    if forum.engine == "xenforo2":
        url, fields = _read_form(session, forum.url, 'form[action*="add-reply"]')
        return partial(_submit, session, url, fields | {"message": text})
    if forum.engine == "phpbb3":
        page = urljoin(forum.url, f"posting.php?mode=reply&t={thread}")
        url, fields = _read_form(session, page, "form#postform")
        time.sleep(1.1)  # phpBB refuses a form that comes back in the second in which it was issued
        return partial(_submit, session, url, fields | {"message": text, "post": "1", "disable_smilies": "1"})
    raise Refused("Replies work on XenForo 2, phpBB and Discourse only. Turn off [live.replies].")


def _read_form(session: Session, page: str, selector: str) -> tuple[str, dict[str, str]]:
    answer = session.get(page)
    form = BeautifulSoup(answer.text, "lxml").select_one(selector)
    if form is None or form.select_one('input[name="username"], input[name="_xfUsername"]'):
        raise Refused(f"The forum shows no reply form for a member. {_CHECK_ACCOUNT}")
    fields = form.select('input[type="hidden"][name], input[name="subject"]')
    url = urljoin(answer.url, str(form.get("action", ""))).partition("#")[0]
    return url, {str(field["name"]): str(field.get("value", "")) for field in fields}


def _submit(session: Session, url: str, fields: dict[str, str]) -> None:
    """Both forums answer a reply with a redirect, and a refusal with a page of its own."""
    # XenForo prefers its rich editor's field to the plain one.
    answer = session.request("POST", url, data={k: v for k, v in fields.items() if k != "message_html"})
    if answer.url != url and not _FORM.search(answer.url):
        if _LOGIN.search(answer.url):
            raise Refused(f"The forum asked for a login. {_CHECK_ACCOUNT}")
        return
    _raise_if_unsure(answer)
    page = BeautifulSoup(answer.text, "lxml")
    # Any other page may be a notice that the post awaits a moderator.
    if answer.status == 200 and not page.select_one(_NOT_POSTED):
        return
    complaint = page.select_one(_COMPLAINTS)
    review = "Somebody posted meanwhile." if page.select_one("form#postform") else ""
    raise _refusal(answer, complaint.get_text(" ") if complaint else review)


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


def _raise_if_unsure(answer: Answer) -> None:
    if answer.status != 200 and not 400 <= answer.status < 500:
        raise WolftallyError(f"The forum answered with status {answer.status}.")


def _refusal(answer: Answer, said: str) -> Refused:
    words = " ".join(said.split())[:300]
    return Refused(f"The forum refused it (status {answer.status}){f': {words}' if words else '.'}")
