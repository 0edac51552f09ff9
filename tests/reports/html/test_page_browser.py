"""The HTML report in headless Chromium, framed by a page that measures it."""

import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from lxml import html

from support.plays import GM, replay
from wolftally.data.posts import Post
from wolftally.reports.html.page import game_page
from wolftally.reports.html.story import Story

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need chromium on PATH")

MARKUP = "<img src=/leak onerror=top.ran=1>"
CAST = [MARKUP, "W" * 50, "Ünal the Unready of Lower Saltings", *(f"Villager {n}" for n in range(27))]
VIEWS = [(width, scheme) for width in (320, 1100) for scheme in ("light", "dark")]
# A frame takes its colour scheme from the element that holds it.
FRAMES = "".join(
    f'<iframe src="/report" style="width: {width}px; border: 0; color-scheme: {scheme}"></iframe>'
    for width, scheme in VIEWS
)
MEASURE = """<!doctype html><link rel="icon" href="data:,"><pre id="seen"></pre><script>
onload = () => seen.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const view = frame.contentWindow, page = view.document, all = what => [...page.querySelectorAll(what)];
  const box = element => element.getBoundingClientRect();
  const shown = what => all(what).filter(e => box(e).height);
  const places = () => all(".card").map(card => Math.round(box(card).top + view.scrollY)).join();
  const before = places(), playersBefore = shown(".player").length;
  page.querySelector("#votes td a").click();
  const followed = {playersBefore, players: shown(".player").length, moved: places() != before};
  all("details").forEach(details => details.open = true);
  const look = what => view.getComputedStyle(page.querySelector(what));
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    paper: look(".card").backgroundColor,
    inks: ["body", ".faint", ".when a", ".fate", ".total"].map(what => look(what).color),
    charts: all(".plot").map(chart => box(chart).width),
    collisions: all(".ticks").filter(ticks => {
      const labels = [...ticks.children].filter(e => e.checkVisibility({visibilityProperty: true})).map(box);
      return labels.some((label, at) => at && labels[at - 1].right > label.left);
    }).length,
    tallestName: Math.max(...all("#votes th a").filter(a => !a.text.includes(" ")).map(a => box(a).height)),
    followed,
    fetched: view.performance.getEntriesByType("resource").map(entry => entry.name),
    ran: Boolean(window.ran),
    text: page.body.innerText,
  };
}));
</script>"""


def big_game():
    """Thirty players and fifteen days."""
    said = []
    for day in range(1, 16):
        living = CAST[: len(CAST) + 1 - day]
        said.append((GM, f"<b>Day {day}</b>"))
        said += [(voter, f"<b>Vote {living[1 + at % 9]}</b>") for at, voter in enumerate(living)]
        said += [(voter, f"<b>Vote {living[-1]}</b><script>top.ran=1</script>") for voter in living[4:]]
        said.append((MARKUP, "<b>Vote &lt;script&gt;top.ran=1&lt;/script&gt;</b>"))
    posts = [Post(number, author, body, str(number)) for number, (author, body) in enumerate(said, 1)]
    played = replay(posts, toml=f"players = {json.dumps(CAST)}\ntitle = {json.dumps(MARKUP)}")
    return game_page(Story(played, gm=True))


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    # The page must be harmless even without its content security policy.
    report, policies = re.subn(r"<meta http-equiv[^>]*default-src 'none'[^>]*>", "", big_game())
    assert policies == 1
    pages, asked = {"/": MEASURE + FRAMES, "/report": report}, set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.add(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode("utf-8"))

        def log_message(self, *args):
            pass

    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={tmp_path_factory.mktemp('chromium')}",
        *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            command = [CHROMIUM, *flags, "--dump-dom", f"http://127.0.0.1:{server.server_port}/"]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
        finally:
            server.shutdown()
    seen = json.loads(html.fromstring(done.stdout).get_element_by_id("seen").text)
    return dict(zip(VIEWS, seen, strict=True)), asked


def luminance(colour):
    channels = (int(part) / 255 for part in re.findall(r"\d+", colour))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("view", VIEWS)
def test_it_fits_the_screen(visit, view):
    seen = visit[0][view]
    assert seen["overflow"] == 0
    assert len(seen["charts"]) == 15
    assert all(200 < width < view[0] for width in seen["charts"])
    assert seen["collisions"] == 0
    assert seen["tallestName"] < 25  # one line, so no name is broken in mid-word


@pytest.mark.parametrize("view", VIEWS)
def test_a_link_opens_one_players_votes_and_moves_nothing_above_them(visit, view):
    assert visit[0][view]["followed"] == {"playersBefore": 0, "players": 1, "moved": False}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_follows_the_colour_scheme_with_enough_contrast(visit, scheme):
    seen = visit[0][320, scheme]
    paper = luminance(seen["paper"])
    assert (paper > 0.5) == (scheme == "light")
    for ink in map(luminance, seen["inks"]):
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5


def test_it_asks_for_nothing_and_runs_nothing(visit):
    views, asked = visit
    assert asked == {"/", "/report"}
    for seen in views.values():
        assert not seen["fetched"] and not seen["ran"]
        assert MARKUP in seen["text"] and "<script>top.ran=1" in seen["text"]
