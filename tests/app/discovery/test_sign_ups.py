import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from support.plays import posts_from, write_game
from wolftally import api
from wolftally.app.discovery.findings import find_game
from wolftally.cli import main
from wolftally.data.posts import Thread
from wolftally.parsers.sign_ups.forms import read_sign_up

WORDINGS = {
    "in": """In | /in | IN!!! | ##in | I'm in. | Sure, count me in | In as Old Tom | Sign me up please
        | I'll play | Oh well, in again | Looks fun. I am definitely in! | Can I still join?
        | In, or a sub if it's full
        | I was going to sit this out, but I'm in | in for this one | I'd love to join""",
    "out": """Out | /out | Sorry, I have to drop out. | Take me off the list | I can't play after all
        | Count me out
        | Exams came up so I'm out | Not in this time | /spectate | Don't sign me up
        | I'll sit this one out""",
    "sub": """In as a sub | I can sub if needed | /sub | Put me on the reserve list | Out, but I can sub
        | Sub, please | I'll be a backup | Happy to substitute | Sign me up as a substitute | In, as a sub""",
    None: """I'm in London that week | In the last game I was the Seer | Is Ada in? | When does it start?
        | Out of curiosity, how many wolves? | Will you need a sub? | Ada dropped out last time
        | Good luck all""",
}


@pytest.mark.parametrize(
    ("text", "stance"),
    [(text.strip(), stance) for stance, all_ in WORDINGS.items() for text in all_.split("|")],
)
def test_wordings(text, stance):
    said = read_sign_up([text])
    assert (said and said.stance) == stance


def found(script):
    return find_game(Thread(posts_from(script)), "thread", None, None).sign_ups


@pytest.mark.parametrize(
    ("posts", "plays"),
    [
        (["/sign"], True),
        (["In", "When do the roles go out?"], True),
        (["In, but I'm away on Sunday"], True),
        (["Players:<br>Ada<br>Bram<br>Gus"], True),
        (["Players:<br>Ada<br>Bram<br>Subs:<br>Gus"], False),
        (["Have fun, everyone!"], False),
        (["Not this time."], False),
        (["/in for the dead chat"], None),
        (["Count me in for the sequel"], None),
        (["In", "Zed wants it more than I do, so she can have mine."], None),
        (["/out", "Plans changed, so hand me my seat back"], None),
        (["In", "Sorry, wrong thread"], None),
        (["In", "Please don't remove me"], None),
        (["In", "Not me!"], None),
        (["In", "Out?"], None),
        (["In", "Mind if I drop?"], None),
        (["In", "Gus is out"], None),
        (["Is there still space?"], None),
        (["In as GM"], None),
        (["👍"], None),
        (["You have my axe!"], None),
        (["In. Drop me a line when it starts"], None),
        (["I'd love to join but I can't"], None),
        (["In<br>EDIT: withdrawn"], None),
        (["In", "Gotta bail on this one, exams"], False),
        (["In", "I hope that I roll the Seer this time"], True),
        (["In", "Words, " * 70], None),
        (["In", "<img src='wolf.gif'>"], True),
        (["In! I can sub too"], None),
        (["Aye! Good luck all"], None),
        (["Not as a sub this time. I want the real thing."], None),
        (["/in Bram"], None),
        (["/in for Zed"], None),
        (["Bram, /in already"], None),
        (["@Zed come /in"], None),
        (["Join, Bram!"], None),
        (["In", "/out Bram"], None),
        (["Moth, /in please"], True),
        (["In", "What Bram said. Exams."], None),
        (["In", "Same here, and what a pity it is"], None),
        (["In", "Neither can I"], None),
    ],
)
def test_a_sign_up_is_sure_only_if_nothing_else_can_be_meant(posts, plays):
    result = found("Moth: Sign up!; Ada: In; Bram: In; " + "; ".join(f"Gus: {post}" for post in posts))
    assert (None if "Gus" in result.unsure else "Gus" in result.players) == plays


def test_init_and_then_deal(tmp_path):
    script = """Moth: Sign-ups for Akallabêth. Say <b>In</b> to play.
    Ada: <b>In</b>; Bram: In as Old Tom; Cleo: /in; Dov: I can sub; Esme: In if it starts on Monday
    Finn: <blockquote>In</blockquote>Good luck; Ada -> Bram; Cleo: Sorry, I'm out
    Gus: count me in; Hale: in"""
    write_game(tmp_path, script)
    path = tmp_path / "new.toml"
    told = CliRunner().invoke(main, ["init", str(tmp_path / "posts.jsonl"), "-o", str(path)]).stdout
    table = tomllib.loads(path.read_text("utf-8"))
    assert (table["gm"], table["players"]) == (["Moth"], ["Ada", "Bram", "Esme", "Gus", "Hale"])
    assert table["aliases"] == {"Bram": ["Old Tom"]} and not any(table["day"].values())
    for part in (
        "whether these play: Esme.",
        "Dropped out: Cleo.",
        "substitute: Dov.",
        "signing up: Finn.",
        "wolftally deal",
    ):
        assert part in told
    assert "\n# UNSURE: Esme is on this list" in path.read_text("utf-8")
    text = path.read_text("utf-8").replace("# [setup]", "[setup]").replace("# werewolf = 0", "werewolf = 1")
    path.write_text(text, "utf-8")
    assert len(api.deal(path).messages) == 5


def test_the_first_posts_list_is_added_to_and_struck_from():
    roster = "Moth: Players<br>1. Ada<br>2. Zed<br>3. <s>Bram</s><br>4. Cleo"
    result = found(f"{roster}; Ada: In; Bram: In; Cleo: In; Dov: In; Esme: In; Moth: Cleo has dropped out.")
    assert (result.players, sorted(result.dropped)) == (["Ada", "Zed", "Dov", "Esme"], ["Bram", "Cleo"])


@pytest.mark.parametrize(
    "script",
    [
        "Moth: Players<br>1. Ada<br>2. Zed<br>3. <s>Bram</s>; Ada: In; Bram: In; Bram: /out; Bram: /in",
        "Moth: Sign up!; Ada: In; Dov: In; Moth: Players<br>1. Ada<br>2. Dov<br>3. <s>Bram</s>; Bram: /in",
    ],
)
def test_a_struck_out_player_who_may_have_come_back_is_asked_about(script):
    assert found(script).unsure == ["Bram"]


@pytest.mark.parametrize(("minute", "plays"), [(3, True), (4, False)])
def test_a_sign_up_after_the_lists_last_edit_beats_the_strike(minute, plays):
    posts = posts_from("Moth: Players<br>1. Ada<br>2. Dov<br>3. <s>Bram</s>; Ada: In; Dov: In; Bram: /in")
    start = datetime(2026, 3, 1, tzinfo=UTC)
    posts = [replace(post, time=start + timedelta(minutes=post.number)) for post in posts]
    posts[0] = replace(posts[0], edited=True, edited_at=start + timedelta(minutes=minute, seconds=30))
    result = find_game(Thread(posts), "thread", None, None).sign_ups
    assert ("Bram" in result.players, result.unsure) == (plays, [])


SIX = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn"]
SIGNED = "; ".join(f"{name}: /in" for name in SIX)


def numbered(*names):
    return "<br>".join(f"{place}. {name}" for place, name in enumerate(names, 1))


@pytest.mark.parametrize(
    ("script", "players", "unsure"),
    [
        (f"Moth: Players<br>{numbered(*SIX[:5])}", SIX[:5], ["Finn"]),
        (f"Moth: Players<br>{numbered(*SIX)}; Finn: /out; Gus: /in", [*SIX[:5], "Gus"], []),
        (f"Finn: /out; Moth: Players<br>{numbered(*SIX)}", SIX, ["Finn"]),
        (f"Gus: In if I can; Moth: Players<br>{numbered(*SIX, 'Gus')}", [*SIX, "Gus"], []),
        (f"Gus: /sub; Moth: Players<br>{numbered(*SIX, 'Gus (sub)')}", SIX, []),
        (f"Moth: Players<br>{numbered(*SIX[:5])}<br>Backups:<br>Finn", SIX, ["Finn"]),
        (f"Moth: Players<br>{numbered(*SIX, 'Open slot')}", SIX, ["Open slot"]),
        (f"Moth: Confirmed:<br>{numbered(*SIX[:4])}", SIX, []),
        ("Moth: Yet to confirm:<br><s>Ada</s><br>Bram<br>Cleo", SIX, []),
        ("Moth: Added:<br>Dov<br>Esme<br>Finn", SIX, []),
        (f"Moth: Players<br>{numbered(*SIX[:5], '<s>@Finn - dropped</s>')}", SIX[:5], []),
        ("Moth: Out so far: <s>Fin</s>", SIX[:5], ["Finn"]),
        ("Finn: /out" + f"; Moth: Players<br>{numbered(*SIX)}" * 2, SIX, ["Finn"]),
        (
            f"Moth: Players<br>{numbered(*SIX, 'Zorblat')}; Moth: Players<br>{numbered(*SIX)}",
            SIX,
            ["Zorblat"],
        ),
        (f"Moth: Players (7 out of 12):<br>{numbered(*SIX, 'Zorblat')}", [*SIX, "Zorblat"], []),
        (f"Gus: Confirmed players<br>{numbered(*SIX, 'Gus')}", [*SIX, "Gus"], []),
        ("Moth: <s>Finn, you are my first victim</s>", SIX[:5], ["Finn"]),
        ("Moth: Thanks Finn, we are full now!", SIX, []),
        ("Moth: Gus, want a place?; Gus: Ok", SIX, ["Gus"]),
        ("Moth: Ada and Finn are out, so we need two more.", SIX, ["Ada", "Finn"]),
        ("Finn: /out; Moth: Good news, Finn is back in!", SIX[:5], ["Finn"]),
        ("Moth: Finn dropped out? I see no such post.", SIX, ["Finn"]),
        ("Gus: Finn told me that he has to drop out", SIX, ["Finn"]),
        ("Moth: Sign-ups are closed.; Gus: /in", [*SIX, "Gus"], ["Gus"]),
        (f"Gus: Been lurking for a while<br>{numbered(*SIX, 'Gus')}", [*SIX, "Gus"], []),
        ("Moth: My old co-GM Ada wrote the rules.", SIX, []),
        ("Ada: /confirm; Bram: Got my role, thanks", SIX, []),
        ("Ada -> Bram; Bram -> Ada; Cleo -> Ada; Finn: /out", SIX[:5], []),
    ],
)
def test_the_gms_posts_confirm_a_persons_own_word_or_put_it_in_doubt(script, players, unsure):
    result = found(f"Moth: Sign up!; {SIGNED}; {script}")
    assert (sorted(result.players), result.unsure) == (players, unsure)


def test_no_amount_of_chat_takes_a_player_off_the_list():
    chat = "; Gus: Thanks!; Gus: lol; Gus: Good luck everyone, have fun!" * 20
    assert "Gus" in found(f"Moth: Sign up!; Ada: In; Bram: In; Gus: In{chat}").players


def test_a_name_that_is_also_a_word_is_read_as_the_word():
    result = found("Moth: Sign up!; Ada: In; In: In; Sub: In; Gus: In; Gus: Sub")
    assert (result.players, result.reserves, result.unsure) == (["Ada", "In", "Sub"], ["Gus"], [])


def test_a_signature_is_no_list_of_players():
    assert (
        "Gus" not in found("Moth: Sign up!; Ada: In; Bram: In; Gus: Good luck all<br>Have fun<br>Gus").players
    )
