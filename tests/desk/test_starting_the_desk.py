"""The command and the launcher, each as a whole."""

import http.client
import subprocess
import sys
import webbrowser
from queue import SimpleQueue
from threading import Thread
from urllib.parse import urlsplit

from click.testing import CliRunner

from support.desks import PATIENCE, Visitor
from wolftally.app.options import Options
from wolftally.cli import main
from wolftally.desk import server as serving
from wolftally.desk.session.folders import DeskFolders


def ask(address, method="GET", path=None):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    connection.request(
        method, f"{path or parts.path}?{parts.query}", headers={"Origin": f"http://{parts.netloc}"}
    )
    response = connection.getresponse()
    answer = response.status, response.read().decode()
    connection.close()
    return answer


def test_the_command_prints_its_address_first_and_ends_when_asked(harrowmere):
    command = [sys.executable, "-m", "wolftally", "desk", harrowmere, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert urlsplit(address).hostname == "127.0.0.1"
            assert "harrowmere/game.toml" in ask(address, path="/")[1]
            assert ask(address, "POST", "/quit")[0] == 200
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def test_a_wrong_name_or_a_busy_port_is_told_in_the_terminal(server, tmp_path):
    for arguments, words in (
        ([str(tmp_path / "gone.toml"), "--port", "0"], "there is no such file"),
        ([str(tmp_path), "--port", "0"], "is not a game file"),
        (["--port", str(server.port)], f"Cannot use port {server.port}"),
    ):
        result = CliRunner().invoke(main, ["desk", "--no-browser", *arguments])
        assert (result.exit_code, words in result.stderr) == (1, True)


def test_a_second_launch_shows_the_desk_that_is_running(monkeypatch):
    opened = SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr(serving, "USUAL_PORT", 0)
    monkeypatch.setattr(serving, "_SWITCH_SECONDS", sys.getswitchinterval())
    (first := Thread(target=serving.launch, daemon=True)).start()
    address = opened.get(timeout=PATIENCE)
    serving.launch()
    assert opened.get(timeout=PATIENCE) == address
    ask(address, "POST", "/quit")
    first.join(PATIENCE)
    assert not first.is_alive()


def test_a_removed_game_keeps_its_files_and_can_be_brought_back(server, harrowmere):
    desk = Visitor(server, harrowmere)
    (remove,) = desk.page("/").xpath("//form[contains(@action, 'remove')]/@action")
    desk.do(remove)
    assert not server.recent_games.open_games
    assert desk.ask("GET", "day").status_code == 404
    (bring_back,) = desk.page("/").xpath("//*[@id='removed']//form/@action")
    desk.do(bring_back)
    assert "Removed games" not in desk.text("/")


def test_running_games_are_followed_again_after_a_restart(server, home, harrowmere, example):
    Visitor(server, harrowmere)
    Visitor(server, example).do("finish")
    again = serving.Server(DeskFolders.under(home), Options(), 0).start()
    try:
        assert [worker.path for worker in again.recent_games.open_games.values()] == [harrowmere]
    finally:
        again.close()
