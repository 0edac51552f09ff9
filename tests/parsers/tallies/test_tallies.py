import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally.parsers.statements.deaths import read_deaths, read_listed_dead
from wolftally.parsers.statements.substitutes import read_subs
from wolftally.parsers.tallies.listing import Directory, typed_lines
from wolftally.parsers.tallies.reader import TallyReader
from wolftally.parsers.tallies.rolls import read_rolls

NAMES = ["Ada", "Bram", "Cleo", "Dov", "Esme", "[RAF] Finn", "Gus (the Elder)", "Zoë", "Ada Lee", "Bram2"]
DIRECTORY = Directory(NAMES)
READER = TallyReader(DIRECTORY, lambda typed: typed == "Finn")
VOTES = {"Ada": "Cleo", "Bram": "Cleo", "Cleo": "Dov"}


def votes_in(html):
    (tally,) = READER.in_post(html.replace("\n", "<br>"))
    return {voter: wagon.target for wagon in tally.wagons for voter in wagon.voters if wagon.target}


@pytest.mark.parametrize(
    "html",
    [
        "<b>Cleo (2):</b> Ada, Bram\n<b>Dov (1):</b> Cleo",
        "Cleo - 2 - Ada, Bram - (L-2)\nDov - 1 - Cleo &lt;-- next",
        "[2] Cleo - Ada and Bram\n[1] Dov - Cleo\n[0] Esme",
        "1. Cleo (2 votes) Ada Bram\n2. Dov (1 vote) Cleo",
        "Cleo [L-2]: Ada (#4), Bram (#9),\nDov [L-3]: Cleo (#10)",
        "Cleo - 2 (Ada, Bram)\nDov - 1 (Cleo)",
        "2 votes for Cleo: Ada, Bram\n1 vote for Dov: Cleo",
        "Vote count\nCleo: Ada, Bram\nEsme\nDov: Cleo",
        "Cleo (2): Ada, Bram; Dov (1): Cleo; Not voting (1): Esme",
        "<b>Cleo: 2</b>\nAda [2]\nBram [3 Dov -&gt; 7]\n\n<b>Dov: 1</b>\nCleo [5]\n<b>Not voted: 1</b>\nEsme",
        "<b>Cleo (2)</b><ul><li>Ada (4)</li><li>Bram (6)</li></ul><b>Dov (1)</b><ul><li>Cleo (8)</li></ul>",
        "Cleo (2)\nAda, Bram\nDov (1)\nCleo\nNot voting\nEsme",
        "Not voting: Esme\nCleo (2)\nAda\nBram\nDov (1)\nCleo",
        "<b>Votes</b>\n<b>Cleo</b>\nAda\nBram\n<b>Dov</b>\nCleo",
        "Ada -&gt; Cleo\nBram -&gt; Esme -&gt; Cleo\nCleo → Dov\nDov -&gt; unvote",
        "Tally\nAda votes Cleo\nBram is voting for Cleo\nCleo voted Dov",
        "Vote count\nAda: Cleo\nBram: Cleo\nCleo: Dov\nEsme: not voting",
        "Vote count\nCleo &lt;- Ada, Bram\nDov &lt;- Cleo",
        "<table><tr><th>Target</th><th>Votes</th><th>Voters</th></tr><tr><td>Cleo</td><td>2</td>"
        "<td>Ada, Bram</td></tr><tr><td>Dov</td><td>1</td><td>Cleo</td></tr></table>",
        "<pre>Cleo   2   Ada, Bram\nDov    1   Cleo</pre>",
        "Cleo (2): Ada, <s>Esme</s>, Bram\nDov (1): Cleo",
        "[b]Cleo (2):[/b] Ada, Bram\n[b]Dov (1):[/b] Cleo",
        "CLEO (2): ada, BRAM\nDov (1): Cleo\nEsme is out in 17 hours\nV/LA: Esme\nAlive (2): Ada, Dov",
        "Cleo (2): Ada, Bram\nDov (1): Cleo\nVote history\nAda - Dov, Cleo\nBram - Esme, Cleo",
        "Cleo (2)\nAda (#4)\nBram (#6)\nDov (1)\nCleo (#8)",
        "Cleo: Ada, Bram (2)\nDov: Cleo (1)",
        "Cleo has 2 votes: Ada, Bram\nDov has 1 vote: Cleo",
        "Cleo 2 (Ada, Bram), Dov 1 (Cleo)",
        "Vote count: Cleo (2): Ada, Bram\nDov (1): Cleo",
        "Ada, Bram -&gt; Cleo\nCleo -&gt; Dov",
        "Votes\nAda: Cleo\nBram: Esme -&gt; Cleo\nCleo: Dov",
        "Cleo (2): Ada, Esme (unvoted), Bram\nDov (1): Cleo, Dov [late]\nIdle (1): Esme",
        "Cleo: 2\nAda\nBram\n\nDov: 1\nCleo\n\n@Esme @Dov",
        "Cleo: 2\n\nAda\n\nBram\n\nDov: 1\n\nCleo",
        "Esme/Cleo (2): Ada, Bram\nDov (1): Cleo",
        "<table><tr><td><p>Cleo</p></td><td><div>Ada</div><div>Bram</div></td><td><p>2</p></td></tr>"
        "<tr><td>Dov</td><td><ul><li>Cleo</li></ul></td><td>1</td></tr></table>",
        "<table><tr><th>Player</th><th>Vote</th></tr><tr><td>Dov</td><td>-</td></tr><tr><td>Esme</td><td></td>"
        "</tr><tr><td>Ada</td><td>Cleo</td></tr><tr><td>Bram</td><td>Cleo</td></tr><tr><td>Cleo</td>"
        "<td>Dov</td></tr></table>",
        "<table><tr><td>Cleo (2): Ada, Bram\nDov (1): Cleo</td><td>A map</td></tr></table>",
    ],
)
def test_layouts(html):
    assert votes_in(html) == VOTES


def test_names_with_brackets_digits_accents_and_shared_words():
    html = "[RAF] Finn (2): Gus (the Elder), Zoe\nAda Lee (2): Bram2 Ada\nBram 1 - Finn\nNo lynch (1): Dov"
    assert votes_in(html) == {
        "Gus (the Elder)": "[RAF] Finn",
        "Zoë": "[RAF] Finn",
        "Bram2": "Ada Lee",
        "Ada": "Ada Lee",
        "Finn": "Bram",
        "Dov": "No Lynch",
    }


@pytest.mark.parametrize(
    "html",
    [
        "Ada replaces Bram.",
        "<b>Players alive (3):</b> Ada, Bram, Cleo",
        "<b>Alive</b><br>1. Ada<br>2. Bram<br>3. Cleo",
        "Ada: please stop quoting Bram",
        "Vote count to follow. Ada, Bram: check your messages.",
        "Not voting is against the rules, Ada.",
        "Prods<br>Ada (1)<br>Bram (2)",
        "<blockquote>Cleo (2): Ada, Bram<br>Not voting: Dov</blockquote>Fixed.",
    ],
)
def test_other_posts_hold_no_tally(html):
    assert READER.in_post(html) == []


def test_two_tallies_in_a_post_keep_their_days():
    html = "Day 1 tally<br>Cleo (1): Ada<br>Vote count 2.1, as of post 40<br>Not voting: Ada, Bram, Dov"
    first, second = READER.in_post(html)
    assert (first.day, first.as_of, first.lists_everyone) == (1, None, False)
    assert (second.day, second.as_of, second.lists_everyone) == (2, 40, True)


def test_a_sentence_is_no_wagon_though_its_first_word_is_like_a_name():
    reader = TallyReader(DIRECTORY, lambda typed: typed == "With")
    (tally,) = reader.in_post("Cleo (2): Ada, Bram<br>With 13 alive, it's 7 to lynch.")
    assert [wagon.target for wagon in tally.wagons] == ["Cleo"]


@pytest.mark.parametrize(
    ("row", "target", "voters"),
    [
        ("Cleo (2): Wagon, Ada", "Cleo", ["Wagon", "Ada"]),
        ("Cleo (2): Ada, Wagon", "Cleo", ["Ada", "Wagon"]),
        ("Wagon (2): Ada, Bram", "Wagon", ["Ada", "Bram"]),
        ("Wagon on Cleo (2): Ada, Bram", "Cleo", ["Ada", "Bram"]),
    ],
)
def test_a_tallys_own_word_may_be_a_shortened_name(row, target, voters):
    (tally,) = TallyReader(DIRECTORY, lambda typed: typed == "Wagon").in_post(row)
    assert [(wagon.target, wagon.voters) for wagon in tally.wagons] == [(target, voters)]


def test_everyone_else_is_no_full_list():
    (tally,) = READER.in_post("Cleo (1): Ada<br>Not voting: everyone else")
    assert not tally.lists_everyone


def test_lists_of_players():
    text = "Players\n1. Ada\n2. Newcomer - in\n3. Cleo (lynched)\nRules\n1. Be kind.\nAlive: Ada and Dov"
    rolls = read_rolls(typed_lines(text), DIRECTORY)
    assert [(roll.kind, [(entry.name, entry.gone) for entry in roll.entries]) for roll in rolls] == [
        ("players", [("Ada", False), ("Newcomer", False), ("Cleo", True)]),
        ("living", [("Ada", False), ("Dov", False)]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Esme replaces Dov.",
        "Dov has been replaced by Esme",
        "##sub Esme for Dov",
        "Esme (replacing Dov)",
        "Dov is subbed out for Esme",
        "Esme substitutes Dov",
        "Please welcome Esme, who takes over from Dov!",
        "Esme takes Dov's place.",
        "Dov out, Esme in.",
        "Esme steps in for Dov",
    ],
)
def test_replacements(text):
    assert subs(text) == [("Dov", "Esme")]


def test_deaths():
    text = "The wolves took Ada. Bram, a baker, was found dead.\nIf Cleo is lynched, the day ends."
    assert deaths(text) == [("Ada", True), ("Bram", True)]


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("Ada the Blessed Seer was hunted", ["Ada"]),
        ("Old Tom (Ada), the Seer, is dead", ["Ada"]),
        ("Ada was killed, and Bram survived", ["Ada"]),
        ("Ada was hunted, but the Doctor saved her.", []),
        ("Ada was shot at.", []),
        ("Ada is dead tired.", []),
        ("Ada's dog was killed.", []),
        ("Ada hunted for mushrooms.", []),
        ("Ada shot Bram", []),
        ("Was Ada lynched?", []),
        ("Ada will be lynched unless votes move.", []),
        ("Ada, Town 1-shot Cop, lynched Day 2", ["Ada"]),
        ("The village has hanged Ada.", ["Ada"]),
        ("Lynched: Ada", ["Ada"]),
        ("Ada, Bram and Cleo were all found dead", ["Ada", "Bram", "Cleo"]),
        ("If Ada and Bram are lynched, we lose", []),
        ("Ada the Priest was brutalized", ["Ada"]),
    ],
)
def test_deaths_as_werewolf_gms_tell_them(text, dead):
    assert sorted({name for name, plainly in deaths(text) if plainly}) == dead


@pytest.mark.parametrize("word", ["hanged", "murdered", "nightkilled", "shot", "skilled", "one-shot"])
def test_a_sentence_a_list_and_a_heading_agree_on_the_words_for_a_death(word):
    dead = [] if word in ("skilled", "one-shot") else ["Ada"]
    for text in f"Ada was {word}.", f"{word}:\nAda":
        assert sorted({name for name, _ in deaths(text)}) == dead
    (roll,) = read_rolls(typed_lines(f"Players\n1. Ada - {word}\n2. Bram"), DIRECTORY)
    assert [entry.name for entry in roll.entries if entry.gone] == dead


def test_the_death_of_a_player_who_never_posted_is_no_heading():
    (roll,) = read_rolls(typed_lines("Players\nAda\nNewcomer, hanged\nBram"), DIRECTORY)
    assert [entry.name for entry in roll.entries if not entry.gone] == ["Ada", "Bram"]


SCRAPS = [*NAMES, *'()[]{}:,-|#*"\\\n\0 ', "->", "<-", "<br>", "<b>", "<pre>", "</td>", "[b]", "~~", "²", "٣"]
SCRAPS += [
    "Not voting",
    "Vote count",
    "votes",
    "(2)",
    "12",
    "L-1",
    "Day 2",
    "as of #3",
    "Alive",
    "replaces",
    "died",
    *("<tr>", "/", " as ", " - ", "co-GM"),
]


@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=30), st.sampled_from(["", " "]))
def test_any_text_is_read_without_a_fault(scraps, glue):
    text = glue.join(scraps)
    lines = typed_lines(text)
    for tally in (*READER.in_post(text), *READER.in_lines(lines)):
        assert all(voter for wagon in tally.wagons for voter in wagon.voters)
    assert all(entry.name for roll in read_rolls(lines, DIRECTORY) for entry in roll.entries)
    assert all(name in NAMES for name, _ in deaths(text) if name not in ("", "No Lynch"))
    assert all(set(pair) & set(NAMES) for pair in subs(text))


def subs(text):
    return [(sub.out, sub.newcomer) for sub in read_subs(typed_lines(text), DIRECTORY, lambda typed: None)]


def deaths(text):
    lines = typed_lines(text)
    notices = (
        *read_deaths(lines, DIRECTORY, lambda typed: None),
        *read_listed_dead(lines, DIRECTORY, in_set_up=False),
    )
    return [(notice.name, notice.confidence == "sure") for notice in notices if notice.confidence != "hint"]


def test_a_newcomer_who_has_not_posted_is_named_all_the_same():
    assert subs("Wren replaces Dov.") == [("Dov", "Wren")] and subs("Who would replace Dov?") == []


@pytest.mark.parametrize("text", ["[b]420: 2[/b]\nAda [420]\nBram [431]", "420 (2): Ada, Bram"])
def test_a_post_number_is_not_taken_for_a_player_with_that_name(text):
    reader = TallyReader(Directory(["420", "Ada", "Bram"]), lambda typed: False, sure=True)
    (tally,) = reader.in_lines(typed_lines(text))
    assert [(wagon.target, wagon.voters) for wagon in tally.wagons] == [("420", ["Ada", "Bram"])]
