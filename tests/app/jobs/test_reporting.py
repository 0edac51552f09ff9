"""A whole archive as a site, and its figures as CSV."""

import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from support.archives import run
from support.plays import PLAYERS
from wolftally.app.archive.game_lists import list_games
from wolftally.app.archive.stats import save_stats
from wolftally.app.jobs.reporting import write_site
from wolftally.data.storage.archive.queries import read_stats
from wolftally.errors import WolftallyError
from wolftally.reports.html.site import file_name, player_path
from wolftally.reports.records import stats_csv

FEN = "day 1; Ada Bram -> Gus; Dov -> Ada; night 1"
SECRETS = 'seed = "quince"\n[roles]\nAda = ["werewolf"]'
ODD = ["../../up", "<b>NUL</b>", "=1+1", "狼", "狐", "A.da", "A da"]


def site_of(shelf, gm=False):
    folder = shelf.root / "site"
    assert not write_site(shelf.db, folder, gm=gm).errors
    return {page.relative_to(folder).as_posix(): page.read_text("utf-8") for page in folder.rglob("*.html")}


def words(page):
    return " ".join(" ".join(html.fromstring(page).body.itertext()).split())


def table(shelf, name=None, game=None, player=None):
    return list(csv.DictReader(stats_csv(read_stats(shelf.db, game, player), name).splitlines()))


def test_a_site_has_an_index_and_a_page_for_each_game_and_player(shelf):
    shelf.add(shelf.game(), shelf.game(FEN, toml='title = "The Fen"', folder="fen"))
    pages = site_of(shelf)
    assert len(pages) == 1 + 2 + len(PLAYERS)
    assert "The Fen 2 May 2025 7 1 5 3" in words(pages["index.html"])
    ada = words(pages[player_path("ADA")])
    assert "3 Days played 3 Posts 3 Votes" in ada and "Day 1 Gus" in ada and "Bram 2 of 3" in ada
    assert "lynched on day 1" in words(pages[player_path("Gus")])


def test_the_site_counts_a_games_votes_as_stats_does(shelf):
    shelf.add(shelf.game(f"day 1; Onlooker -> Ada; {FEN.removeprefix('day 1; ')}"))
    cells = html.fromstring(site_of(shelf)["index.html"]).xpath('//*[@id="games"]//td/text()')
    assert cells[-1] == table(shelf, "games")[0]["votes"] == "4"


def test_a_players_page_agrees_with_stats_on_missed_votes_and_says_what_is_unsettled(shelf):
    shelf.add(shelf.game("day 1; Ada -> Gus; Bram -> Dov; Gus: <b>Absent</b>; night 1", rules="plurality"))
    pages = site_of(shelf)
    missed = {row["player"]: row["missed"] for row in table(shelf)}
    assert (missed["Gus"], missed["Dov"]) == ("0", "1")
    assert all(f"{missed[name]} Missed votes" in words(pages[player_path(name)]) for name in missed)
    assert "A ruling is needed on day 1." in words(pages[player_path("Gus")])


def test_the_index_lists_the_players_from_a_to_z(shelf):
    shelf.add(shelf.game(FEN, toml='players = ["Gus", "ada", "Bram", "Dov", "Åke", "9lives"]'))
    index = html.fromstring(site_of(shelf)["index.html"])
    groups = {
        letter.text: index.get_element_by_id(letter.get("href")[1:]).xpath(".//a/text()")
        for letter in index.find_class("letters")[0].iter("a")
    }
    assert groups == {"#": ["9lives"], "A": ["ada", "Åke"], "B": ["Bram"], "D": ["Dov"], "G": ["Gus"]}


def test_a_skipped_day_is_remarked_on_by_the_archive_the_index_and_the_report(shelf):
    archived = shelf.add(shelf.game(f"{FEN}; day 3; Ada Bram -> Dov; night 3"))
    assert "No post opens day 2" in archived.output
    pages = {path.partition("/")[0]: words(page) for path, page in site_of(shelf).items()}
    assert "No post opens day 2" in pages["index.html"]
    assert "No post was found that opens day 2" in pages["games"]


def test_every_link_leads_somewhere_whatever_the_names(shelf):
    cast = f'players = {json.dumps([*PLAYERS, *ODD], ensure_ascii=False)}\ntitle = "../<i>con"\n'
    shelf.add(shelf.game(toml=cast + 'subs = [{ out = "Gus", in = "Hale", post = 11 }]'))
    pages, folder = site_of(shelf), shelf.root / "site"
    assert len(pages) == 1 + 1 + len(PLAYERS) + len(ODD) + 1
    ids = {
        (folder / path).resolve(): {"", *html.fromstring(page).xpath("//@id")} for path, page in pages.items()
    }
    for path, page in pages.items():
        assert "<b>NUL" not in page and "<i>con" not in page
        for link in html.fromstring(page).xpath("//a/@href"):
            file, _, anchor = link.partition("#")
            assert anchor in ids[((folder / path).parent / file if file else folder / path).resolve()]


@given(st.text())
def test_a_file_name_is_safe_on_every_system(name):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}-[0-9a-f]{10}\.html", file_name(name))


def test_stored_secrets_reach_only_the_gms_site_and_do_not_outlast_it(shelf):
    shelf.add(shelf.game(rules="akallabeth", toml=SECRETS), "--secrets")
    secret = site_of(shelf, gm=True)
    assert all("holds secrets" in page for page in secret.values())
    assert "with the wolves · King's Men" in words(secret[player_path("Ada")])
    (shelf.root / "site/players/renamed.html").write_text(secret[player_path("Ada")], "utf-8")
    public = site_of(shelf)
    assert public.keys() == secret.keys()
    assert not re.search("the wolves|quince|holds secrets|King's Men", "".join(map(words, public.values())))


@pytest.mark.parametrize("name", ["index.html", "players/mine.htm"])
def test_a_folder_with_other_pages_is_left_alone(shelf, name):
    shelf.add(shelf.game())
    (shelf.root / "site/players").mkdir(parents=True)
    (shelf.root / "site" / name).write_text("Mine", "utf-8")
    with pytest.raises(WolftallyError, match="not a page of an earlier site"):
        site_of(shelf)
    assert [page.read_text("utf-8") for page in (shelf.root / "site").rglob("*.htm*")] == ["Mine"]


def test_a_site_among_the_games_is_not_taken_for_a_thread(shelf):
    shelf.add(game := shelf.game())
    site_of(shelf)
    assert [each.source for each in list_games([str(shelf.root)])] == [str(game)]


def test_each_question_has_its_tables(shelf):
    shelf.add(shelf.game(FEN))
    assert table(shelf)[0] == {
        **{"player": "Ada", "games": "1", "posts": "1", "votes": "1"},
        **{"days": "1", "on_lynch": "1", "missed": "0", "lynched": "0"},
    }
    assert [row["game"] for row in table(shelf, "games")] == ["heath"]
    assert [(row["lynched"], row["totals"]) for row in table(shelf, game="heath")] == [
        ("Gus", "Gus (2), Ada (1)")
    ]
    assert [(row["target"], row["on_lynch"]) for row in table(shelf, player="Ada")] == [("Gus", "yes")]
    assert stats_csv(read_stats(shelf.db, None, "Cleo"), "partners") == "partner,together,both_voted\n"
    with pytest.raises(WolftallyError, match="Choose from: players, games"):
        table(shelf, "days")


def test_no_cell_is_a_formula_and_excel_reads_the_accents(shelf):
    shelf.add(shelf.game(FEN, toml=f'players = {json.dumps([*PLAYERS, "=1+1", "@Ünal"])}\ntitle = "+cmd"'))
    save_stats(read_stats(shelf.db, None, None), None, shelf.db, output := shelf.root / "players.csv")
    assert output.read_bytes().startswith(b"\xef\xbb\xbf") and "\n'@Ünal," in output.read_text("utf-8")
    assert "'=1+1" in [row["player"] for row in table(shelf)]
    assert table(shelf, "games")[0]["title"] == "'+cmd"


def test_the_commands_take_a_folder_to_a_site_and_a_spreadsheet(shelf):
    shelf.game(), shelf.game(FEN, folder="fen")
    assert "2 games: 2 archived." in shelf.add(shelf.root).stdout
    assert "2 games: 2 skipped." in shelf.add(shelf.root).stdout
    assert "Updated fen" in shelf.add(shelf.root, "--again").stdout
    assert "a site of 2 games" in run("report", shelf.db, "-o", shelf.root / "site").stderr
    assert "give -o a folder" in run("report", shelf.db, "-o", shelf.root / "one.html").stderr
    assert run("report", shelf.db, "--game", "fen", "-o", shelf.root / "site").exit_code == 2
    printed = run("stats", "--db", shelf.db, "--format", "csv").stdout
    run("stats", "--db", shelf.db, "-o", output := shelf.root / "players.csv")
    assert printed.startswith("player,games,") and output.read_text("utf-8-sig") == printed
    assert run("stats", "--db", shelf.db, "-o", shelf.db).exit_code == 2


def test_those_who_die_in_the_deciding_night_are_dead_in_the_report_and_the_archive(shelf):
    toml = """finished = true
    roles = { Ada = "werewolf", Bram = "werewolf", Cleo = "werewolf" }
    night.1.orders = [{ by = "Ada", use = "hunt", on = "Dov" }]"""
    file = shelf.game("day 1; Ada -> No Lynch; night 1", "werewolf-lite", f"{toml}\nhouse.no_lynch = true")
    shelf.add(file)
    assert shelf.rows("SELECT player FROM players WHERE fate != 'alive'") == [("Dov",)]
    run("report", file, "-o", shelf.root / "game.html")
    page = (shelf.root / "game.html").read_text("utf-8")
    assert (page.count("Alive at the last count"), "Died in night 1" in page) == (6, True)
