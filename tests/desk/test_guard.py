"""Who is let in, and what a request can't do."""

import re

import pytest

from support.desks import SCREENS


def routes(desk, method):
    for rule in desk.server.app.url_map.iter_rules():
        if method in rule.methods:
            path = rule.rule.removeprefix("/game/<game_id>/").replace("<path:filename>", "desk.js")
            yield re.sub(r"<[^>]+>", "2", path)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_nothing_answers_without_the_key(desk, method):
    for path in routes(desk, method):
        for key in ("", "wrong", "é"):
            response = desk.ask(method, f"{path}?key={key}", headers={"Origin": desk.origin})
            assert response.status_code == 403, path
            assert desk.server.key not in response.text


def test_another_host_name_is_refused(desk):
    response = desk.client.get(desk.address("day"), base_url=f"http://forum.example:{desk.server.port}")
    assert response.status_code == 403


@pytest.mark.parametrize("origin", [None, "null", "https://forum.example", "http://127.0.0.1:1"])
def test_a_change_comes_only_from_the_desks_own_pages(desk, origin):
    before = desk.file.read_bytes()
    for path in routes(desk, "POST"):
        assert desk.ask("POST", path, headers={"Origin": origin} if origin else {}).status_code == 403, path
    assert desk.file.read_bytes() == before


def test_no_get_changes_anything(desk, tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = files()
    for path in (*routes(desk, "GET"), *routes(desk, "POST"), *SCREENS):
        assert desk.ask("GET", path).status_code < 500, path
    assert files() == before


def test_pages_load_nothing_from_elsewhere_and_run_no_inline_code(desk):
    for path in SCREENS:
        headers, page = desk.ask("GET", path).headers, desk.page(path)
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"
        assert "Set-Cookie" not in headers
        assert page.xpath("//h1")[0].text != "Something is in the way"
        assert all(address.startswith("/") for address in page.xpath("//@src | //link/@href | //@action"))
        assert not page.xpath("//script[not(@src)] | //@style | //@*[starts-with(name(), 'on')]")
