"""A notice is the whole message for the command, and only its news for the desk."""

import json

from wolftally.app.polling.outbox import as_body
from wolftally.data.storage.archive.json_columns import as_text
from wolftally.errors import GameFileError, Notice, ThreadError, without_advice
from wolftally.reports.document import as_json

NOTICE = Notice("The page is private.", "Run wolftally login.")


def test_an_error_keeps_its_notice():
    message = str(ThreadError(NOTICE))
    assert (message, without_advice(message)) == ("The page is private. Run wolftally login.", NOTICE.news)


def test_a_fault_in_the_game_file_loses_the_files_name_with_the_advice():
    message = str(GameFileError(NOTICE, "game.toml", "thread"))
    assert (message, without_advice(message)) == (f"game.toml: thread: {NOTICE}", f"thread: {NOTICE.news}")


def test_a_line_that_is_all_advice_is_left_out():
    assert (
        Notice.of_lines([NOTICE, Notice("", "Or use --today."), "No more."]).news
        == f"{NOTICE.news}\nNo more."
    )


def test_a_notice_is_stored_and_printed_as_its_whole_message():
    assert json.loads(as_json([NOTICE])) == json.loads(as_text([NOTICE])) == [NOTICE]
    assert json.loads(as_body([[NOTICE]])) == [[NOTICE]]
