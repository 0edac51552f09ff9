"""Archiving games, archiving them again, and counting from the archive."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from support.archives import SCRIPT, run
from support.board import Board
from support.paths import EXAMPLES, SUPPORT
from support.plays import START, facts_from, posts_from
from wolftally.app.archive import archiving
from wolftally.app.options import Options
from wolftally.counters.replay import Replay
from wolftally.data.storage.archive.reading import read_archived
from wolftally.data.storage.archive.schema import ARCHIVE
from wolftally.parsers.copies.merging import ThreadCopy, merge_into_stored

EXAMPLE = EXAMPLES / "harrowmere"
SECRETS = """seed = "quince jelly"
[day.1]
orders = [{ by = "Ada", use = "alderman" }]
[roles]
Ada = ["alderman"]
Gus = ["werewolf"]
"""


def rewrite(game, change):
    path = game.with_name("posts.jsonl")
    posts = change([json.loads(line) for line in path.read_text("utf-8").splitlines()])
    path.write_text("".join(json.dumps(post) + "\n" for post in posts), "utf-8")


def test_a_game_goes_in_whole_and_only_once(shelf):
    game = shelf.game(toml='subs = [{ out = "Gus", in = "Hale", post = 11 }]\n[day.1]\nlynched = ["Cleo"]')
    assert shelf.add(game).stdout == "Archived heath: 2 days, 14 posts, 10 vote attempts.\n"
    assert "Updated heath: 2 days, 14 posts (0 new)" in shelf.add(game).stdout
    tables = ("games", "game_files", "posts", "revisions", "votes", "players", "days", "outcomes")
    assert shelf.sizes(*tables) == [1, 1, 14, 0, 10, 8, 2, 1]
    assert shelf.rows("SELECT fate FROM votes WHERE author = 'Finn'") == [("unknown-target",), ("standing",)]
    assert shelf.rows("SELECT player, fate FROM players WHERE seat IN ('Cleo', 'Gus')") == [
        *(("Cleo", "lynched"), ("Gus", "replaced"), ("Hale", "alive"))
    ]
    assert shelf.rows("SELECT player FROM missed_votes") == [("Esme",)]
    assert shelf.rows("SELECT target, total FROM final_tallies WHERE lynched") == [("Cleo", 2)]
    assert shelf.rows("SELECT partner, together, both_voted FROM voting_pairs WHERE player = 'Ada'") == [
        ("Bram", 1, 2)
    ]
    assert shelf.rows("PRAGMA foreign_key_check") == []


@pytest.mark.parametrize("flags", [[], ["--secrets"]])
def test_the_archive_alone_gives_the_same_results(shelf, flags):
    folder = shutil.copytree(EXAMPLE, shelf.root / "copy")
    views = [[], ["--gm"]] if flags else [[]]
    commands = [["check"], ["count", "--at", 24], *(["explain", "--player", "Pike", *view] for view in views)]
    commands += [["count", "--day", day, "--format", "json", *view] for day in (1, 2, 3) for view in views]

    def results(source):
        run("report", source, "-o", shelf.root / "page.html", *views[-1])
        printed = [run(command, source, *rest) for command, *rest in commands]
        assert all(done.stdout for done in printed)
        page = (shelf.root / "page.html").read_text("utf-8")
        return page, [(done.exit_code, done.stdout) for done in printed]

    before = results(folder / "game.toml")
    shelf.add(folder / "game.toml", *flags)
    shutil.rmtree(folder)
    assert results(shelf.db) == before


def test_the_rule_set_is_the_one_that_was_stored(shelf):
    game = shelf.game(rules="own.toml")
    game.with_name("own.toml").write_text('ties = "all"', "utf-8")
    shelf.add(game)
    game.with_name("own.toml").write_text('ties = "none"', "utf-8")
    assert shelf.count("--day", 1)["lynched"] == ["Cleo", "Esme"]


def test_the_clock_stands_where_it_stood(shelf, monkeypatch):
    facts = facts_from("day 1; Ada -> Bram", "akallabeth", now=START + timedelta(days=1, hours=1))
    monkeypatch.setattr(archiving, "read_facts", lambda *args: facts)
    shelf.add("game.toml")
    assert shelf.count()["status"] == "open"


def test_a_fuller_copy_brings_its_own_time_of_reading(shelf, monkeypatch):
    early = facts_from("day 1; Ada -> Bram", "akallabeth")
    early = replace(early, thread=replace(early.thread, read_at=START + timedelta(days=1, hours=1)))
    full = facts_from("day 1; Ada -> Bram; Cleo -> Bram", "akallabeth")
    for facts, status in ((early, "open"), (full, "final"), (early, "final")):
        monkeypatch.setattr(archiving, "read_facts", lambda *args, facts=facts: facts)
        shelf.add("game.toml")
        assert shelf.count()["status"] == status


@pytest.mark.parametrize(("dated_by_file", "deleted"), [(False, 1), (True, 0)])
def test_an_old_folder_with_a_new_date_deletes_no_post(shelf, monkeypatch, dated_by_file, deleted):
    for hours, script in enumerate(["day 1; Ada Cleo -> Bram", "day 1; Ada -> Bram"], 1):
        facts = facts_from(script)
        read_at = START + timedelta(days=1, hours=hours)
        facts = replace(facts, thread=replace(facts.thread, read_at=read_at, dated_by_file=dated_by_file))
        monkeypatch.setattr(archiving, "read_facts", lambda *args, facts=facts: facts)
        shelf.add("game.toml")
    assert shelf.sizes("posts", "posts WHERE deleted") == [3, deleted]


def test_secrets_stay_out_and_the_public_result_stands(shelf):
    ahead = '[day.3]\ndead = ["Dov"]\n[night.1]\norders = [{ by = "Gus", use = "hunt", on = "Esme" }]'
    assert "left out" in shelf.add(shelf.game(rules="akallabeth", toml=SECRETS + ahead)).stderr
    [(stored,)] = shelf.rows("SELECT game FROM game_files")
    assert json.loads(stored).keys() == {"thread", "gm", "players"}
    assert not shelf.holds("quince") and not shelf.holds("Ada's alderman")
    assert shelf.sizes("orders", "players WHERE roles IS NOT NULL") == [0, 0]
    day = shelf.count("--day", 1, "--gm")
    assert (day["totals"]["Cleo"], day["lynched"], day["gm_view"]) == (2, ["Cleo"], False)
    assert "not in the archive" in run("count", shelf.db).stderr
    # Without the Alderman, day 1 is a tie, and a recount would lose Esme there.
    assert shelf.count("--at", 12, "--day", 1) == shelf.count("--day", 1)
    assert shelf.count("--at", 12)["living"] == shelf.count()["living"]


@pytest.mark.parametrize(("toml", "flags"), [("finished = true\n", []), ("", ["--secrets"])])
def test_secrets_go_in_when_finished_or_asked_but_nothing_local_does(shelf, toml, flags):
    local = f'cookies = "jar.txt"\n{SECRETS}[live]\nstore = "cellar.db"'
    shelf.add(shelf.game(rules="akallabeth", toml=toml + local), *flags)
    assert shelf.holds("quince jelly")
    assert shelf.rows("SELECT player, ability FROM orders") == [("Ada", "alderman")]
    assert not any(map(shelf.holds, ("jar.txt", "cellar.db", "posts.jsonl", shelf.root.name)))
    assert shelf.count("--day", 1, "--gm")["gm_view"]


def test_stored_secrets_are_not_lost_and_new_ones_not_added(shelf):
    shelf.add(shelf.game(rules="akallabeth", toml=SECRETS), "--secrets")
    shelf.add(shelf.game(rules="akallabeth", toml=SECRETS))
    assert shelf.rows("SELECT secrets FROM games") == [("stored",)]
    done = shelf.add(shelf.game(rules="akallabeth", toml=SECRETS.replace("quince", "medlar")))
    assert "still in the table game_files" in done.stderr
    assert shelf.holds("quince") and not shelf.holds("medlar")


def test_a_bare_thread_and_its_game_file_are_one_game(shelf):
    game = shelf.game(toml='title = "The Heath"\n[day.1]\nlynched = ["Gus"]')
    for source in (game.with_name("posts.jsonl"), game, game.with_name("posts.jsonl")):
        shelf.add(source)
    assert shelf.rows("SELECT name, title, inferred FROM games") == [("heath", "The Heath", 0)]
    assert shelf.count("--day", 1)["lynched"] == ["Gus"]


def test_a_bare_thread_cannot_update_a_game_whose_secrets_were_withheld(shelf):
    game = shelf.game(rules="akallabeth", toml=SECRETS)
    shelf.add(game)
    done = run("archive", game.with_name("posts.jsonl"), "--db", shelf.db)
    assert (done.exit_code, "Archive its game file" in done.stderr) == (1, True)


def test_a_game_is_the_same_from_another_folder(shelf):
    shelf.add(shelf.game(), shelf.game(SCRIPT + "; Gus -> Ada", folder="moved"))
    assert shelf.sizes("games", "posts") == [1, 15]


def test_a_live_game_outlives_its_forum(shelf):
    with Board(per_page=5) as board:
        said = [board.add(post.author, post.html) for post in posts_from(SCRIPT)]
        shelf.add(board.page_url(2).replace("//", "//moth:lamp-oil@"), "--delay", 0)
        game = shelf.game(toml=f'thread = "{board.url}"')
        shelf.add(game, "--delay", 0)
        board.edit(said[1], "<b>Vote Gus</b>", marked=False)
        board.delete(said[-1])
        shelf.add(game, "--delay", 0)
        live = [run("count", game, "--day", day, "--offline").stdout for day in (1, 2)]
    assert shelf.sizes("games", "posts", "revisions", "posts WHERE deleted") == [1, 14, 1, 1]
    assert [run("count", shelf.db, "--day", day).stdout for day in (1, 2)] == live
    assert not shelf.holds("lamp-oil")


def test_a_game_is_the_same_under_a_new_address_but_another_thread_is_not(shelf, monkeypatch):
    def add(url, first_id):
        facts = facts_from(SCRIPT)
        posts = [replace(post, id=str(first_id + post.number)) for post in facts.thread.posts]
        facts = replace(facts, thread=replace(facts.thread, posts=posts, url=url))
        monkeypatch.setattr(archiving, "read_facts", lambda *args: facts)
        shelf.add(url)

    add("https://forum.example/threads/day-one.7/", 500)
    add("https://forum.example/threads/game-over.7/", 500)
    assert shelf.sizes("games", "posts") == [1, 14]
    add("https://forum.example/threads/another.8/", 900)
    assert shelf.sizes("games", "posts") == [2, 28]


@pytest.mark.parametrize(
    ("script", "toml", "folder"),
    [
        (SCRIPT.replace("-> Cleo", "-> Dov"), "", "fen"),
        (SCRIPT, 'title = "The Fen"', "fen"),
        ("day 1; Gus Finn -> Ada; Esme -> Bram; night 1", "", "heath"),
    ],
)
def test_different_games_with_the_same_file_names_never_merge(shelf, script, toml, folder):
    shelf.add(shelf.game(toml='title = "The Heath"'))
    shelf.add(shelf.game(script, toml=toml, folder=folder))
    assert shelf.sizes("games", "revisions", "posts WHERE deleted") == [2, 0, 0]


@pytest.mark.parametrize("renumbered", [False, True])
def test_edits_and_deletions_lose_nothing(shelf, renumbered):
    game = shelf.game()
    shelf.add(game)

    def tamper(posts):
        posts[1]["html"] = "<b>Vote Gus</b> by moonlight"
        del posts[3]
        return [post | {"number": number} for number, post in enumerate(posts, 1)] if renumbered else posts

    rewrite(game, tamper)
    shelf.add(game, game)
    assert shelf.sizes("games", "posts", "revisions", "posts WHERE deleted") == [1, 14, 1, 1]
    day = shelf.count("--day", 1)
    assert (day["votes"]["Ada"], day["votes"]["Cleo"]) == ("Cleo", "Esme")
    assert {"changed", "deleted"} <= {flag["kind"] for flag in day["flags"]}
    assert shelf.sizes("posts_fts('moonlight')", "posts_fts('cleo')") == [1, 1]

    shelf.add(shelf.game("day 1; Ada Bram -> Cleo; Cleo Dov -> Esme"))  # an old copy
    assert shelf.sizes("games", "posts", "revisions", "posts WHERE deleted") == [1, 14, 1, 1]
    assert shelf.count("--day", 1) == day


@given(
    st.lists(
        st.tuples(st.sets(st.integers(0, 13), min_size=2), st.integers(0, 13), st.booleans()), max_size=5
    )
)
def test_no_run_of_copies_loses_a_text_or_disorders_the_posts(copies):
    thread = [replace(post, id=f"p{post.number}") for post in posts_from(SCRIPT)]
    stored, seen = thread, {(post.id, post.html) for post in thread}
    for nth, (kept, edited, newer) in enumerate(copies):
        copy = [
            replace(thread[at], html=f"Edit {nth}") if at == edited else thread[at] for at in sorted(kept)
        ]
        seen |= {(post.id, post.html) for post in copy}
        stored = merge_into_stored(ThreadCopy(stored), copy, newer=newer)
        assert {(post.id, text) for post in stored for text in post.texts} == seen
        assert [post.id for post in stored] == [post.id for post in thread]
        assert [post.number for post in stored] == sorted(post.number for post in stored)


def test_the_first_outcome_is_kept_beside_a_recount(shelf):
    shelf.add(shelf.game(toml='[house]\nties = "all"'))
    assert "Day 1 now counts differently" in shelf.add(shelf.game(toml='[house]\nties = "none"')).stderr
    assert shelf.rows("SELECT day, first_lynched, lynched FROM recounts") == [(1, '["Cleo","Esme"]', "[]")]
    assert "as first recorded: day 1, Cleo and Esme." in run("count", shelf.db).stderr
    assert "first recorded as Cleo and Esme" in run("stats", "--db", shelf.db, "--game", "heath").stdout


def test_a_bad_game_leaves_nothing_and_stops_nothing(shelf):
    bad = shelf.game("day 1; Gus -> Ada", toml='[day.1]\ndead = ["Nobody"]', folder="bad")
    done = run("archive", shelf.root / "missing.toml", bad, shelf.game(), "--db", shelf.db)
    assert (done.exit_code, done.stderr.count("was not archived")) == (1, 2)
    assert shelf.sizes("games", "posts") == [1, 14]


def test_a_failure_halfway_undoes_the_whole_game(shelf, monkeypatch):
    def fail(*args):
        raise sqlite3.OperationalError("disk I/O error")

    shelf.add(shelf.game())
    monkeypatch.setattr(archiving.GameRowWriter, "record_outcomes", fail)
    [archived] = archiving.archive_games(
        [str(shelf.game(SCRIPT + "; Gus -> Ada"))], shelf.db, Options(), secrets=False
    )
    assert "disk I/O error" in archived.errors[0]
    assert shelf.sizes("posts", "votes") == [14, 10]


@pytest.mark.parametrize("pragma", [f"user_version = {ARCHIVE.version + 1}", "application_id = 7"])
def test_a_newer_or_foreign_database_is_refused_untouched(shelf, pragma):
    game = shelf.game()
    shelf.add(game)
    shelf.rows(f"PRAGMA {pragma}")
    before = shelf.db.read_bytes()
    for command in (["archive", game, "--db"], ["count"], ["stats", "--db"], ["search", "hum", "--db"]):
        done = run(*command, shelf.db)
        assert (done.exit_code, "left as it is" in done.stderr) == (1, True)
    assert shelf.db.read_bytes() == before


def test_one_of_several_games_is_chosen_by_name(shelf):
    shelf.add(shelf.game(), shelf.game("day 1; Gus -> Ada", toml='title = "Fog on the Fen"', folder="fen"))
    for asked in ([], ["--game", "moor"]):
        done = run("count", shelf.db, *asked)
        assert done.exit_code == 1
        assert "heath" in done.stderr and "fog-on-the-fen" in done.stderr
    for name in ("fog-on-the-fen", "FOG ON THE FEN", "fog"):
        assert shelf.count("--game", name)["votes"] == {"Gus": "Ada"}


def test_a_game_can_be_copied_from_one_archive_to_another(shelf):
    shelf.add(shelf.game(rules="akallabeth", toml=SECRETS))
    copy = shelf.root / "copy.db"
    assert run("archive", shelf.db, "--db", copy, "--secrets").exit_code == 0
    assert read_archived(copy, None).facts.recorded == read_archived(shelf.db, None).facts.recorded != ()


def test_a_copied_game_keeps_its_name_and_is_still_known_to_be_inferred(shelf):
    shelf.add(shelf.game().with_name("posts.jsonl"))
    shelf.add(shelf.db.rename(shelf.root / "old.db"))
    assert shelf.rows("SELECT name, inferred FROM games") == [("heath", 1)]


def test_an_archive_of_version_1_opens_whole(shelf):
    """Never write archive_format_1.sql anew: if this fails, add a migration."""
    with closing(sqlite3.connect(shelf.db)) as db:
        db.executescript((SUPPORT / "archive_format_1.sql").read_text("utf-8"))
    for name, gm in (("finished", True), ("withheld", False)):
        facts = read_archived(shelf.db, name).facts
        first, second = Replay(facts).tallies(gm=True)
        assert (first.totals, first.lynched, first.gm_view) == ({"Cleo": 2, "Ada": 1}, ("Cleo",), gm)
        assert (second.votes, facts.game.seed == "quince jelly") == ({"Hale": "Bram"}, gm)
        assert facts.thread.posts[1].texts == ["<b>Vote Cleo</b>", f"<b>Vote Cleo</b>, {name} or not"]
        assert run("report", shelf.db, "--game", name, "-o", shelf.root / "page.html").exit_code == 0
    assert "Found 1 post." in run("search", "withheld", "--db", shelf.db).stdout
    assert "2 games" in run("stats", "--player", "Ada", "--db", shelf.db).stdout
    shelf.add(shelf.game())
    assert shelf.sizes("games") == [3]


def test_an_archive_of_version_2_opens_whole_and_is_left_as_it_is(shelf):
    """Never write archive_format_2.sql anew: if this fails, add a migration."""
    with closing(sqlite3.connect(shelf.db)) as db:
        db.executescript((SUPPORT / "archive_format_2.sql").read_text("utf-8"))
    before = shelf.db.read_bytes()
    for name in ("finished", "withheld"):
        for at in ((), ("--at", 7)):
            first = shelf.count("--game", name, "--day", 1, *at)
            assert (first["totals"], first["lynched"], first["events"]) == (
                {"Cleo": 2, "Ada": 1},
                ["Cleo"],
                [],
            )
    assert shelf.db.read_bytes() == before
    shelf.add(shelf.game())
    assert shelf.rows("PRAGMA user_version") == [(3,)] and shelf.count("--game", "finished")["day"] == 2


@pytest.mark.parametrize("secrets", ["", 'seed = "s"'])
def test_a_game_that_would_now_count_differently_shows_its_record_in_every_command(shelf, secrets):
    script = "day 1; Ada Bram -> Cleo; Cleo -> Dov; night 1; day 2; Ada Dov -> Bram; night 2; Moth: Bye."
    shelf.add(shelf.game(script, toml=f"finished = true\n{secrets}"))
    with closing(sqlite3.connect(shelf.db)) as db, db:  # as if an earlier release had read these otherwise
        db.execute("UPDATE posts SET html = 'Cleo, I think.' WHERE number IN (2, 3)")
        db.execute("UPDATE posts SET html = '<b>Day 3</b>' WHERE number = 10")
    for view in ((), ("--gm",)):
        first, last = shelf.count("--day", 1, *view), shelf.count(*view)
        assert (first["lynched"], first["totals"]) == (["Cleo"], {"Cleo": 2, "Dov": 1})
        assert (last["day"], last["lynched"], last["totals"]) == (2, ["Bram"], {"Bram": 2})
    assert "A recount today gives Dov lynched." in run("count", shelf.db).stderr
    run("report", shelf.db, "-o", page := shelf.root / "page.html")
    assert "Cleo is lynched" in (text := page.read_text("utf-8")) and "Dov is lynched" not in text
    assert "This is the result that was recorded." in text
    run("archive", shelf.db, "--db", copy := shelf.root / "copy.db")
    assert run("stats", "--db", copy, "--game", "heath").stdout.count("Cleo") > 1
    assert json.loads(run("count", copy, "--day", 1, "--format", "json").stdout)["lynched"] == ["Cleo"]


def test_an_archived_night_has_the_deaths_that_were_recorded(shelf):
    hunt = 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Esme" }]'
    shelf.add(shelf.game("day 1; Ada -> Gus; day 2", "werewolf-lite", f"finished = true\n{hunt}"))
    with closing(sqlite3.connect(shelf.db)) as db, db:  # as if an earlier release had resolved it otherwise
        db.execute('UPDATE game_files SET game = replace(game, \'"on":"Esme"\', \'"on":"Finn"\')')
    assert json.loads(run("night", shelf.db, "--night", 1, "--format", "json").stdout)["dead"] == ["Esme"]


def test_later_rules_and_post_ids_are_archived(shelf):
    toml = 'finished = true\nday.1.closes = { post = 3, id = "3" }\nday.1.house.ties = "all"'
    shelf.add(shelf.game("day 1; Ada -> Cleo; Bram -> Dov; Esme -> Dov", toml=toml))
    assert (shelf.count()["lynched"], shelf.count()["events"]) == (["Cleo", "Dov"], [])


def test_orders_archived_before_rule_sets_had_spellings_are_still_read(shelf):
    orders = '[{ by = "Ada", use = "kill", on = "Gus" }, { by = "Bram", use = "medigun", on = "Gus" }]'
    shelf.add(shelf.game("day 1", "tf2", f"finished = true\nnight.0.orders = {orders}"))
    with closing(sqlite3.connect(shelf.db)) as db, db:
        db.execute("UPDATE game_files SET rules = json_remove(rules, '$.spellings')")
    assert "Gus" in shelf.count()["living"]


def test_a_substitute_who_is_typed_ahead_is_named_nowhere(shelf):
    game = shelf.game(toml='subs = [{ out = "Dov", in = "Quillon" }]\naliases.Quillon = ["Quill"]')
    shelf.add(game)
    run("report", game, "-o", page := shelf.root / "game.html")
    assert not shelf.holds("Quill") and "Quill" not in page.read_text("utf-8") and shelf.count()["day"] == 2
