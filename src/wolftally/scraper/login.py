"""Signing in through a forum's ordinary form: phpBB, MyBB, SMF or XenForo."""

import re
from collections.abc import Callable
from urllib.parse import urljoin

from ..errors import ThreadError
from ..parsers.engines.engine import find, find_all, find_text
from ..parsers.engines.known import ENGINES
from ..parsers.pages.walls import is_challenge, no_posts_error
from .forms import Form, base_url, complaint_on, forms_on, tree_of
from .session import HttpResponse, Session, shown_url

# What phpBB and MyBB, SMF and XenForo call the fields for the name and the password.
_FIELDS = (("username", "password"), ("user", "passwrd"), ("login", "password"))
_REMEMBER_ME_BOXES = ("autologin", "remember", "cookieneverexp")
_LOGIN_LINK = re.compile(r"[?&;](?:mode|action)=login(?:$|[&;])|[/?]login/?$")
_LOGIN_PAGES = (  # the end of a thread's address, and what replaces it in the login page's address
    (r"viewtopic\.php.*", "ucp.php?mode=login"),
    (r"showthread\.php\?.*\btid=.*", "member.php?action=login"),
    (r"index\.php[?/].*\btopic[=,].*", "index.php?action=login"),
    (r"threads/.*", "login/"),
)
_SIGNED_IN = (
    "/html/@data-logged-in[.='true']",
    "//a[not(ancestor::*[.post])]/@href[contains(.,'=logout')]",  # a logout link in a post proves nothing
)
_EXPORT_ADVICE = (
    "Sign in with a private window of your browser instead, export its cookies.txt, and close the window "
    "without signing out."
)


class Login:
    """Signs a session in to a forum.

    The form is found on construction, so that nobody types a password for a forum that can't take it.
    """

    def __init__(self, session: Session, thread: str) -> None:
        self._session, self._thread = session, thread
        self._page = self._find_login_page()
        self._find_form()

    def sign_in(self, user: str, password: str, ask_code: Callable[[], str]) -> None:
        """Give the session a member's cookies. `ask_code` is called if the forum wants a two-step code."""
        # The form is fetched again, as its token may have expired while the user typed.
        form, (name_field, password_field) = self._find_form()
        ticked = {box: form.value_when_ticked(box) for box in _REMEMBER_ME_BOXES if box in form.names}
        # phpBB looks for its button among the fields.
        button = {"login": "Login"} if "login" in form.names else {}
        form.wait()
        answer = form.send(self._session, {**button, **ticked, name_field: user, password_field: password})
        if code_form := next((form for form in forms_on(answer) if {"code", "provider"} <= form.names), None):
            answer = code_form.send(self._session, {"code": ask_code()})
        if not _is_signed_in(answer) and not _is_signed_in(self._open(self._thread)):
            complaint = complaint_on(answer).replace(password, "(the password)")
            raise ThreadError(
                f"The forum did not sign {user} in{f': {complaint}' if complaint else '.'}\n"
                f"Check the name and the password. wolftally can't answer a CAPTCHA. {_EXPORT_ADVICE}"
            )

    def _open(self, url: str) -> HttpResponse:
        """Fetch a page even if it is refused, as a page that is for members still links to the login."""
        answer = self._session.request("GET", url)
        if answer.status >= 500 or (is_challenge(answer.text) and not _has_posts(answer)):
            raise no_posts_error(answer.text, shown_url(url), answer.status)
        return answer

    def _find_login_page(self) -> str:
        answer = self._open(self._thread)
        for ending, page in _LOGIN_PAGES:
            if found := re.search(ending, answer.url):
                return answer.url[: found.start()] + page
        tree = tree_of(answer)
        base = base_url(answer, tree)
        links = (link for link in find_all(tree, "//a/@href") if _LOGIN_LINK.search(link))
        return next((url for link in links if self._session.is_home(url := urljoin(base, link))), answer.url)

    def _find_form(self) -> tuple[Form, tuple[str, str]]:
        """Return the sign-in form, and what it calls the fields for the name and the password."""
        for form in forms_on(self._open(self._page), "//form[.//input[@type='password']]"):
            for fields in _FIELDS:
                if form.names.issuperset(fields) and self._session.is_home(form.url):
                    return form, fields
        raise ThreadError(
            f"{shown_url(self._page)} has no sign-in form of phpBB, MyBB, SMF or XenForo. {_EXPORT_ADVICE}"
        )


def _is_signed_in(answer: HttpResponse) -> bool:
    return bool(find_text(tree_of(answer), _SIGNED_IN))


def _has_posts(answer: HttpResponse) -> bool:
    """Whether this is a page of a thread, in which a check for bots can only be a player's words."""
    tree = tree_of(answer)
    return any(find(tree, engine.posts) for engine in ENGINES.values())
