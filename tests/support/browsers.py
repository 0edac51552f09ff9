"""The system's Chromium, driven by Playwright, and a GM whose clicks in it are counted."""

import os
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from support.chromium import LACKING, find_chromium

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_MS = 20_000


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(LACKING)
    own = str(tmp_path_factory.mktemp("browser"))
    environment = os.environ | {"HOME": own, "XDG_CONFIG_HOME": own, "XDG_CACHE_HOME": own}
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS, env=environment)
        yield browser
        browser.close()


class Gm:
    """Each click, and each field that is filled in, is one action."""

    def __init__(self, context):
        self.page, self.actions, self.faults = context.new_page(), 0, []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def part(self, within=None):
        return self.page.locator(within or "body")

    def click(self, name, within=None, role="button"):
        self.part(within).get_by_role(role, name=re.compile(rf"^(✓ )?\s*{re.escape(name)}")).first.click()
        self.acted()

    def go(self, tab):
        self.click(tab, "nav.tabs", "link")
        expect(self.page.locator("nav.tabs [aria-current]")).to_have_text(tab)
        self.page.wait_for_load_state()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).first.click()
        self.acted()

    def fill(self, label, text, within=None):
        self.part(within).get_by_label(label).first.fill(text)
        self.acted()

    def choose(self, label, option, within=None):
        self.part(within).get_by_label(label).first.select_option(option)
        self.acted()

    def copy(self, name, within=None):
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.page.evaluate("document.getElementById('toast').replaceChildren()")
        self.click(name, within)
        self.sees("Copied", "#toast")
        return self.page.evaluate("navigator.clipboard.readText()")

    def sees(self, words, within="main"):
        expect(self.part(within)).to_contain_text(words, use_inner_text=True)

    def doesnt_see(self, words, within="body"):
        expect(self.part(within)).not_to_contain_text(words, use_inner_text=True)

    def acted(self):
        self.actions += 1
        self.page.wait_for_selector("body:not([aria-busy=true])", state="attached")


@pytest.fixture
def gm(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], timezone_id="UTC")
    gm = Gm(context)
    yield gm
    context.close()
    assert not gm.faults
