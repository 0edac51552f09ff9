"""A members-only board, with each engine's sign-in form and a session key that changes at every use."""

import re
from itertools import count
from urllib.parse import parse_qsl

from support.board import LOGIN, Board, Reply

USER, PASSWORD, CODE = "Moth", "pässword-91", "123456"
_TOKEN = '<input type="hidden" name="e11dc99" value="f0rm">'
# The page with the form, where it is sent, its fields, and what must come back besides the token.
FORMS = {
    "phpbb3": (
        "/ucp.php?mode=login",
        "/ucp.php?mode=login&sid=1",
        '<input name="username"><input type="password" name="password">'
        '<input type="checkbox" name="autologin">'
        '<input type="checkbox" name="viewonline"><input type="submit" name="login" value="Login">',
        {"username": USER, "password": PASSWORD, "autologin": "on", "login": "Login"},
    ),
    "mybb": (
        "/member.php?action=login",
        "/member.php",
        '<input name="username"><input type="password" name="password">'
        '<input type="checkbox" name="remember" checked value="yes">',
        {"username": USER, "password": PASSWORD, "remember": "yes"},
    ),
    "smf": (
        "/index.php?action=login",
        "/index.php?action=login2",
        '<input name="user"><input type="password" name="passwrd"><select name="cookielength">'
        '<option value="60">An hour<option value="3153600" selected>Forever</select>',
        {"user": USER, "passwrd": PASSWORD, "cookielength": "3153600"},
    ),
    "xenforo2": (
        "/login/",
        "/login/login",
        '<input name="login"><input type="password" name="password">'
        '<input type="checkbox" name="remember" value="1">',
        {"login": USER, "password": PASSWORD, "remember": "1"},
    ),
}
_QUICK_LOGIN = '<form action="/member.php"><input type="password" name="quick_password"></form>'
_SECOND_STEP = (
    '<form action="/two-step"><input name="code"><input type="hidden" name="provider" value="totp"></form>'
)


class MembersBoard(Board):
    two_step = False

    def __enter__(self):
        self._keys = count(1)
        self.key = "key-0"  # the only one that signs in
        return super().__enter__()

    def _answer(self, request):
        page, action, inputs, wanted = FORMS[self.engine]
        fields = dict(parse_qsl(request.body.decode()))
        if request.method == "POST":
            self.requests.append(request)
            if request.path == action and fields == wanted | {"e11dc99": "f0rm"} and self.two_step:
                return Reply(_SECOND_STEP)
            if fields in (wanted | {"e11dc99": "f0rm"}, {"code": CODE, "provider": "totp"}):
                return self._with_new_key(Reply(status=302, headers={"Location": self.url}))
            return Reply('<div class="error">That is not the password.</div>')
        if request.path == page:
            return Reply(f'{_QUICK_LOGIN}<form action="{action}" method="post">{inputs}{_TOKEN}</form>')
        if re.findall(r"key=([\w-]+)", request.headers.get("Cookie", "")) != [self.key]:
            return Reply(LOGIN, 403)
        reply = super()._answer(request)
        reply.body = reply.body.replace("<footer>", '<a href="/?action=logout">Leave</a><footer>')
        return self._with_new_key(reply)

    def _with_new_key(self, reply):
        self.key = f"key-{next(self._keys)}"
        reply.headers["Set-Cookie"] = f"key={self.key}; Max-Age=86400; Path=/; HttpOnly"
        return reply
