"""A desk in a home folder of its own, and a visitor who asks it for pages without a browser."""

import io
import runpy
import shutil
import time
import tomllib

import pytest
from jinja2 import FileSystemBytecodeCache
from lxml import html

from support.paths import EXAMPLES
from wolftally.app.options import Options
from wolftally.desk.server import Server
from wolftally.desk.session.folders import DeskFolders
from wolftally.desk.session.recent_games import game_id

PATIENCE = 30  # seconds
SCREENS = [
    *("/", "day", "day/1", "post?number=28", "night", "night/1", "players", "roles", "roles/0"),
    *("thread", "layout", "settings", "finish", "changes"),
]


class Visitor:
    def __init__(self, server, file=None):
        self.server, self.client = server, server.app.test_client()
        self.origin = f"http://127.0.0.1:{server.port}"
        if file:
            self.open(file)

    def open(self, file):
        self.file, self.game = file, self.server.recent_games.open(file)
        self.settle()
        return self

    def settle(self):
        self.game.wake()
        assert self.game.settle(PATIENCE)

    def address(self, path):
        """A path with no leading slash is the game's."""
        path = path if path.startswith("/") else f"/game/{game_id(self.file)}/{path}"
        return path if "key=" in path else f"{path}{'&' if '?' in path else '?'}key={self.server.key}"

    def ask(self, method, path, **more):
        return self.client.open(self.address(path), method=method, base_url=self.origin, **more)

    def page(self, path):
        response = self.ask("GET", path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return html.fromstring(response.text)

    def text(self, path, part="main"):
        return " ".join(self.page(path).get_element_by_id(part).text_content().split())

    def send(self, path, fields=None, **more):
        headers = {"Origin": self.origin, "Accept": "application/json"}
        return self.ask("POST", path, data=(fields or {}) | more, headers=headers).json

    def do(self, path, fields=None, **more):
        answer = self.send(path, fields, **more)
        assert "problem" not in answer, answer
        return answer

    def read_message(self, night, pasted):
        """Paste a message, and return the address to which its "Record it" button sends the form."""
        result = html.fromstring(self.do(f"night/{night}/message", pasted)["result"])
        return result.xpath("//button/@formaction")[0]

    def insist(self, path, fields=None):
        """Send a form, and agree to the change if the desk asks first."""
        answer = self.send(path, fields)
        if "consent" not in answer:
            assert "problem" not in answer, answer
            return answer
        (query,) = html.fromstring(answer["consent"]).xpath("//button/@value[contains(., 'consent=change')]")
        return self.do(f"{self.address(path)}&{query}", fields)

    def agree(self, button, path, fields=None, **more):
        """Send a form that asks first, and click that button of its dialog. Returns the changes it listed."""
        dialog = html.fromstring(self.send(path, fields, **more)["consent"])
        (query,) = dialog.xpath("//button[text()=$label]/@value", label=button)
        self.do(f"{self.address(path)}&{query}", fields, **more)
        return dialog.xpath("//li/text()")

    def form(self, path, form):
        """The fields as the page would send them."""
        return dict(self.page(path).get_element_by_id(form).form_values())

    def line(self, title, path="night"):
        """The first line of the roll call that is headed by this name, or that has it among its team."""
        lines = self.page(path).xpath("//ul[@class='roll']/li")
        own = [line for line in lines if line.findtext(".//b") == title]
        return (own or [line for line in lines if title in line.find(".//p").text_content()])[0]

    def choose(self, title, choice, path="night", **more):
        """Record an order on a line of the roll call, or with the choice "pass", a pass."""
        form = self.line(title, path).find(".//form[@class='choosing']")
        action = form.xpath(".//@formaction")[0] if choice == "pass" else form.action
        return self.send(action, dict(form.form_values(), choice=choice), **more)


def filed(desk):
    return tomllib.loads(desk.file.read_text("utf-8"))


def saved(page, name="page.html", at=None):
    return {"page": (io.BytesIO(page.encode()), name), "saved": int((at or time.time()) * 1000)}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home" / "Downloads").mkdir(parents=True)
    return tmp_path / "home"


@pytest.fixture
def server(home, tmp_path_factory):
    server = Server(DeskFolders.under(home), Options(delay=0), 0).start()
    (compiled := tmp_path_factory.getbasetemp() / "templates").mkdir(exist_ok=True)
    server.app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(compiled))
    yield server
    server.close()


@pytest.fixture
def harrowmere(tmp_path):
    return shutil.copytree(EXAMPLES / "harrowmere", tmp_path / "harrowmere") / "game.toml"


@pytest.fixture
def example(tmp_path):
    """The game that `make desk` opens."""
    return runpy.run_path(str(EXAMPLES / "desk.py"))["set_up"](tmp_path / "example")


@pytest.fixture
def desk(server, harrowmere):
    return Visitor(server, harrowmere)
