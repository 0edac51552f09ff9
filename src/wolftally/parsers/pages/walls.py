"""Explaining why a page has no posts (a login, a check for bots or an error is in the way), with advice."""

import re
from html import unescape

from ...errors import Notice, ThreadError

_SAVE = "Open the thread in your browser, save each page into one folder, and give that folder as the thread."
_SIGN_IN = (
    "If the thread is for members, run wolftally login (again, if the session has ended). Or export a "
    "cookies.txt from a private window and give it with --cookies, or use saved pages."
)
_CHALLENGE = re.compile(
    r"""<title>\s* (?: just\ a\ moment | attention\ required | client\ challenge | ddos-guard
                     | making\ sure\ you )
    | validating\ browser | checking\ your\ browser | enable\ javascript\ and\ cookies
    | cf[-_]chl[-_] | required\ part\ of\ this\ site\ couldn""",
    re.I | re.X,
)
_MISSING = re.compile(
    r"data-template=.error|(?:topic|thread) (?:does not exist|could not be found)|no thread specified", re.I
)
_SWITCHED_OFF = re.compile(
    r"""(?: board | forums? | community | site | we(?:'|&\#0?39;)re ) \ (?: is\ | are\ )? (?:currently\ )?
        (?: unavailable | closed | offline | disabled )
    | maintenance\ mode | data-template=.service_unavailable""",
    re.I | re.X,
)
# An admin can word a closure in any way, so phpBB's box for notices is quoted, whatever it holds.
_NOTICE = re.compile(r'id="message".{0,500}?<p>(.{1,2000}?)</p>', re.S)
_LONGEST_NOTICE = 300
_LOGIN = re.compile(r"data-template=.login|type=.?password|not logged in|log ?in required", re.I)


class NoSuchThread(ThreadError):
    """The forum says that the thread, or this page of it, is not there."""


class NotAllowed(ThreadError):
    """The forum refused the request because of who made it, and did not act on it."""


def is_challenge(text: str) -> bool:
    """Whether the page is a check for bots."""
    return bool(_CHALLENGE.search(text))


def is_discourse(text: str) -> bool:
    return bool(re.search(r"<meta name=.generator. content=.Discourse", text))


def no_posts_error(text: str, where: str, status: int = 200) -> ThreadError:
    """Return the error to raise for a page that has no posts. `where` names the page in its message."""
    if is_challenge(text):
        news = f"{where} is a check for bots, not the thread, and wolftally does not try to pass those."
        return ThreadError(Notice(news, _SAVE))
    if status in (200, 503) and _SWITCHED_OFF.search(text):
        return ThreadError(f"{where}: the forum is switched off for now. Try again later.")
    if status in (404, 410) or (status == 200 and _MISSING.search(text)):
        news = f"{where}: the forum says that there is no such thread. Check the address."
        return NoSuchThread(Notice(news, _SIGN_IN))
    kind = NotAllowed if status in (401, 403) else ThreadError
    return kind(_explain(text, where, status))


def _notice_text(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^<>]*>", " ", html)).split())[:_LONGEST_NOTICE]


def _explain(text: str, where: str, status: int) -> str:
    if status in (401, 403) and '"error_type"' in text:
        keys = "DISCOURSE_API_KEY and DISCOURSE_API_HOST"
        return Notice(f"{where}: the forum refused to show it.", f"{_SIGN_IN} Or set {keys}.")
    if status in (401, 403):
        return Notice(f"{where}: the forum refused to show it (status {status}).", _SIGN_IN)
    if status != 200:
        return f"{where}: the forum answered with status {status}. Try again later."
    if is_discourse(text):
        return f"{where} is a Discourse page, which holds only part of a topic. Give the topic's URL instead."
    if _LOGIN.search(text):
        return Notice(
            f"{where} has no posts and asks for a login: the thread is private or missing.", _SIGN_IN
        )
    if (notice := _NOTICE.search(text)) and (said := _notice_text(notice[1])):
        return f'{where} has no posts. The forum says: "{said}" It may be switched off for now.'
    return (
        f"{where} has no posts that wolftally can read. Check that it is a page of the thread, on XenForo, "
        "phpBB, vBulletin, Discourse, Invision, SMF, MyBB or NodeBB."
    )
