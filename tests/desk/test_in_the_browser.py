"""What only a browser shows: hiding, the keyboard, a narrow window, and a page that changes in use."""

import re

import pytest
from playwright.sync_api import expect

from support.board import Board
from support.desks import SCREENS, Visitor, saved
from support.paths import EXAMPLES
from support.plays import write_game
from wolftally.app.options import Options
from wolftally.desk.server import Server
from wolftally.desk.session.folders import DeskFolders

NAMELESS = """() => [...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")]
  .filter(it => !(it.labels?.length || it.ariaLabel || (it.matches("a, button") && it.textContent.trim())))
  .map(it => it.outerHTML)"""

# Playwright's own wait runs `eval`, which the desk's content policy forbids.
UNTIL_SWITCHED = "async () => { while (switching) await new Promise(done => setTimeout(done, 10)); }"


@pytest.fixture
def visit(gm, server, example):
    desk = Visitor(server, example)

    def visit(path):
        gm.page.goto(desk.origin + desk.address(path))
        gm.page.wait_for_selector(".working", state="detached")
        return desk

    return visit


def test_every_screen_fits_a_narrow_window_names_its_controls_and_hides_its_secrets(gm, visit):
    gm.page.set_viewport_size({"width": 320, "height": 600})
    visit("roles")
    gm.sees("King's Men")
    gm.page.keyboard.press("Escape")
    gm.doesnt_see("King's Men")
    for path in SCREENS:
        visit(path)
        gm.page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        shown = gm.page.inner_text("body").lower()
        secrets = ("hunt", "king's men", "alderman", "scan", "queen", "guard")
        assert not [word for word in secrets if word in shown], path
        gm.page.evaluate("document.documentElement.className = ''")
        assert gm.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert gm.page.evaluate(NAMELESS) == [], path


def test_a_question_is_settled_and_undone_from_the_keyboard(gm, visit):
    visit("day")
    gm.page.get_by_role("button", name="A vote for EmberFox42").focus()
    gm.page.keyboard.press("Enter")
    gm.sees("EmberFox42 is lynched.", "#true-count")
    gm.sees("Post 28: a vote for EmberFox42.", "#toast")
    expect(gm.page.locator("main")).to_be_focused()
    gm.page.locator("#undo").press("Enter")
    gm.sees("The post was edited.", "#questions")


def test_the_second_click_of_a_double_click_does_nothing(gm, visit):
    desk = visit("day")
    gm.page.get_by_role("button", name="A vote for EmberFox42").click()
    gm.sees("Post 28: a vote for EmberFox42.", "#toast")
    after_one = desk.file.read_text("utf-8")
    gm.page.locator("#undo").hover()
    gm.page.mouse.down(click_count=2)
    gm.page.mouse.up(click_count=2)
    assert gm.page.evaluate("sending") == 0
    gm.sees("EmberFox42 is lynched.", "#true-count")
    assert desk.file.read_text("utf-8") == after_one


def test_what_is_being_typed_outlasts_news_an_error_and_a_lost_desk(gm, visit):
    desk = visit("settings")
    gm.fill("Name", "Half a nam")
    desk.do("settings", desk.form("settings", "settings") | {"title": "From another tab"})
    gm.sees("From another tab", "header")
    expect(gm.page.get_by_label("Name").first).to_have_value("Half a nam")
    gm.click("Save the settings")
    gm.sees("This was changed to From another tab", "label:has([name=title])")
    expect(gm.page.get_by_label("Name").first).to_be_focused()
    gm.page.context.set_offline(True)
    gm.click("Save the settings")
    gm.sees("What you typed is still here")
    gm.page.context.set_offline(False)
    gm.click("Save the settings")
    gm.sees("Half a nam", "header")


def test_with_secrets_hidden_no_refusal_or_toast_names_a_player_with_a_role(gm, visit):
    desk = visit("roles")
    gm.copy("Copy message")
    gm.sees("Send it to", "#toast")
    gm.page.keyboard.press("Escape")
    gm.doesnt_see("Send it to", "#toast")
    gm.page.evaluate(UNTIL_SWITCHED)
    gm.go("Settings")
    gm.fill("Players at the start", desk.form("settings", "settings")["players"].replace("Yarrow", ""))
    gm.click("Save the settings")
    gm.sees("Show the secrets to see why", "#problem")
    gm.doesnt_see("Yarrow", "#problem")
    gm.click("Show secrets")
    gm.sees("To take Yarrow off the list", "#problem")


def test_a_half_filled_form_never_writes_to_the_day_before(gm, visit):
    desk = visit("day")
    gm.unfold("Move the deadline")
    gm.fill("New deadline", "2031-05-06T20:00")
    for number in (2, 3):
        desk.do("thread/pages", saved((EXAMPLES / f"harrowmere/pages/page-{number}.html").read_text("utf-8")))
    gm.sees("Day 3", "h1")
    assert "/day/3/" in gm.page.locator("#deadline-form").get_attribute("action")


def test_a_refusal_outlasts_the_form_that_news_takes_away(gm, visit):
    desk = visit("day")
    gm.unfold("Move the deadline")
    gm.click("Move it")
    gm.sees("Pick a date and a time.", "#deadline-form")
    for number in (2, 3):
        desk.do("thread/pages", saved((EXAMPLES / f"harrowmere/pages/page-{number}.html").read_text("utf-8")))
    gm.sees("Day 3", "h1")
    gm.sees("Pick a date and a time.", "#toast")


def test_leaving_unsaved_settings_asks_first(gm, visit):
    visit("settings")
    gm.page.get_by_label("Name").first.press_sequentially("Mere")
    gm.page.on("dialog", lambda dialog: dialog.dismiss())
    with gm.page.expect_event("dialog"):
        gm.page.evaluate("document.getElementById('tab-1').click()")
    expect(gm.page.get_by_label("Name").first).to_have_value("Mere")


def test_a_change_to_who_is_alive_waits_for_a_yes(gm, server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Bram", toml='day.1.dead = ["Gus"]'))
    gm.page.goto(desk.origin + desk.address("players"))
    for button, still_dead in (("Leave it as it is", True), ("Change it", False)):
        gm.page.get_by_role("button", name="Remove Gus died").click()
        gm.sees("Gus would be in the game on day 1.", "#consent")
        gm.page.get_by_role("button", name=button).click()
        gm.sees("Nothing was changed." if still_dead else "Removed: Gus died", "#toast")
        assert ('dead = ["Gus"]' in desk.file.read_text()) == still_dead


def test_selected_text_holds_the_news_back_only_for_a_moment(gm, visit):
    gm.page.clock.install()
    desk = visit("day")
    gm.page.evaluate("getSelection().selectAllChildren(document.querySelector('h1'))")
    desk.do("settings", desk.form("settings", "settings") | {"title": "From another tab"})
    gm.page.clock.run_for(2_000)
    gm.page.clock.fast_forward(10_000)
    gm.sees("From another tab", "header")


def test_an_old_verdict_goes_when_the_paste_is_refused(gm, visit):
    visit("day")
    gm.unfold("Check a tally")
    gm.fill("Paste a tally", gm.page.get_attribute("#copy-count", "data-copy"))
    gm.click("Check it")
    gm.sees("That tally agrees", "#checked")
    gm.fill("Paste a tally", "")
    gm.click("Check it")
    gm.sees("Paste a tally first.", "#check")
    gm.doesnt_see("agrees", "#check")


def test_a_tab_goes_on_after_a_restart_with_what_was_typed(gm, home, example):
    first = Server(DeskFolders.under(home), Options(), 0).start()
    desk = Visitor(first, example)
    gm.page.goto(desk.origin + desk.address("settings"))
    gm.fill("Name", "Half a nam")
    first.close()
    gm.sees("The desk is not running", "#offline")
    again = Server(DeskFolders.under(home), Options(), first.port).start()
    try:
        gm.page.wait_for_url(re.compile(again.key))
        gm.click("Save the settings")
        gm.sees("Half a nam", "header")
    finally:
        again.close()


def test_a_long_name_fits_a_narrow_window_and_the_tabs_keep_to_one_line(gm, server, tmp_path):
    name = "W" * 50
    file = write_game(tmp_path, f"day 1; Ada -> {name}", rules="mafia", toml=f'roles.{name} = "mafia"')
    file.write_text(file.read_text().replace("Gus", name))
    desk = Visitor(server, file)
    gm.page.set_viewport_size({"width": 320, "height": 600})
    for path in ("day", "post?number=2", "night", "players", "roles", "roles/6", "settings"):
        gm.page.goto(desk.origin + desk.address(path))
        gm.page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert gm.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    assert len(set(gm.page.locator(".tabs a").evaluate_all("all => all.map(it => it.offsetTop)"))) == 1


def test_the_forums_zone_stays_in_view_when_another_rule_set_adds_settings(gm, server):
    desk = Visitor(server)
    with Board("phpbb3") as board:
        board.add("Moth", "Sign up here.")
        gm.page.goto(desk.origin + desk.address("/"))
        gm.fill("The thread's address", board.url)
        gm.click("Read the thread")
        gm.choose("Rule set", "mafia")
        gm.click("That's right")
        gm.sees("Powers")
        gm.sees("Deadlines need it on this forum.")
