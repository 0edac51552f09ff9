import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally.data.posts import Post
from wolftally.data.speech import NO_LYNCH
from wolftally.parsers.names.matcher import Matcher
from wolftally.parsers.names.scorer import Fit, decide, fitted_weights

CAST = [
    *("SilverBreamKing", "Gudgeon42", "Lady of the Weir", "stickleback", "Dr. Émile Loach"),
    *("[RC] Pike", "Z4nder", "Tench", "Tenchmaster", "k9", "Щука", "!!!"),
]


def match(typed, cast=CAST, dead=(), post=50, **options):
    matcher = Matcher({name: [name] for name in cast}, **options)
    return matcher.match(typed, frozenset(cast) - set(dead), post, in_vote=True)


SURE = {
    "Tench": [
        "TENCH",
        "@Tench!!! Obviously",
        "Tench, though Gudgeon42 is next",
        "Tench or whoever takes over",
        "Tnech",
        "that idiot Tench",
    ],
    "[RC] Pike": ["[rc] pike.", "Pike"],
    "Щука": ["щука", "Щук"],
    "!!!": ["!!!"],
    "Tenchmaster": ["tench master"],
    "Dr. Émile Loach": ["dr emile loach", "Loach"],
    "Gudgeon42": ["Gudgeon", "G42", "Guuuudgeon", "Gudgerin", "G"],
    "Z4nder": ["zander"],
    "k9": ["K"],
    "stickleback": ["stick", "back", "stikelback", "thestick", "Stikle", "STB"],
    "SilverBreamKing": ["SBK", "sbk he is lying", "SBKs slot", "SBK's slot", "SilKing"],
    "Lady of the Weir": ["LotW", "weir"],
    NO_LYNCH: ["No-Lynch!", "nobody, for now"],
}


@pytest.mark.parametrize(("typed", "seat"), [(typed, seat) for seat in SURE for typed in SURE[seat]])
def test_sure_names(typed, seat):
    found = match(typed)
    assert (found.seats, found.sure) == ((seat,), True)


@pytest.mark.parametrize(
    ("typed", "seat"),
    [
        ("Gudzilla", "Gudgeon42"),
        ("you know who (stickleback)", "stickleback"),
        ("that Loach fellow", "Dr. Émile Loach"),
        ("Tenchm", "Tenchmaster"),
    ],
)
def test_likely_names(typed, seat):
    found = match(typed)
    assert (found.seats, found.sure) == ((seat,), False)


def test_a_likely_name_says_what_else_it_may_be():
    assert (match("Tenchm").rivals, match("Tenchm").weak) == (("Tench",), False)
    assert (match("Gudzilla").rivals, match("Gudzilla").weak) == ((), True)


@pytest.mark.parametrize(
    ("typed", "plain"), [("Gudgeon", True), ("stick", True), ("SBK", True), ("Tnech", True), ("STB", False)]
)
def test_a_match_gives_its_reason_and_whether_a_reader_can_see_it(typed, plain):
    assert match(typed).how and match(typed).plain == plain


@pytest.mark.parametrize("word", ["all", "Not", "is", "the", "of the", "today", "should be"])
def test_everyday_words_are_no_names_outside_a_vote(word):
    cast = ["AllThumbs", "Not a Newt", "Iron Shad", "Theodolite", "Son of the Weir"]
    assert Matcher({name: [name] for name in cast}).match(word, set(cast), 1).seats == ()


def test_an_everyday_word_is_a_name_in_a_vote():
    assert match("all", ["AllThumbs", "Dace"]).seats == ("AllThumbs",)


def test_a_taught_nickname_settles_only_what_was_not_sure():
    matcher, living = Matcher({name: [name] for name in CAST}), frozenset(CAST)
    taught = {matcher.match(typed, living, 1).nickname: "k9" for typed in ("Halibut, again", "Ten", "stick")}
    found = [matcher.match(typed, living, 2, taught) for typed in ("halibut!", "Ten", "stick")]
    assert [(each.seats, each.sure) for each in found] == [
        (("k9",), True),
        (("k9",), True),
        (("stickleback",), True),
    ]


def test_the_shipped_weights_cover_all_evidence():
    matcher = Matcher({name: [name] for name in CAST})
    typed = [typed for names in SURE.values() for typed in names] + ["not Tench", "the", "Tenchm"]
    seen = {kind for text in typed for _, found in matcher.candidates(text, set(), 1, True) for kind in found}
    assert len(seen) > 20 and seen <= fitted_weights().keys()


@pytest.mark.parametrize(
    "typed", ["", "Halibut", "the", "the big grey one", "anyone but Tench", "not Tench", "x"]
)
def test_unknown_names(typed):
    assert match(typed).seats == ()


@pytest.mark.parametrize(
    ("typed", "cast"),
    [
        ("Ten", ["Tench", "Tenchmaster"]),
        ("Rudd", ["Rudd1", "Rudd2"]),
        ("Rudd", ["Old Rudd", "Rudderless"]),
        ("Dice", ["Dace", "Dyce"]),
        ("BB", ["Big Barbel", "BlueBream"]),
        ("BB", ["Big Barbel", "BlueFinBream"]),
        ("Dace or Rudd", ["Dace", "Rudd"]),
    ],
)
def test_a_name_that_fits_two_is_ambiguous(typed, cast):
    assert match(typed, cast).seats == tuple(cast)


@pytest.mark.parametrize(
    ("typed", "seat"),
    [
        ("Tench", "Tench"),
        ("tench too", "Tench"),
        ("Tnech", "Tench"),
        ("Ten", "Tenchmaster"),
        ("gudge", "Gudgeon42"),
    ],
)
def test_the_dead_keep_their_names_but_not_what_they_share(typed, seat):
    assert match(typed, dead=["Tench", "Gudgeon42"]).seats == (seat,)


def test_a_name_that_starts_with_another_players():
    cast = ["Old", "Old Mother Carp"]
    assert match("Old Mother", cast).seats == ("Old Mother Carp",)
    assert match("Old Mother Crap", cast).seats == ("Old Mother Carp",)
    assert match("Old must go", cast).seats == ("Old",)


def test_a_name_that_fits_the_dead_as_well_as_one_living_player_is_likely_his():
    living, dead = Fit("Dace", 0.45, {"initials": 1}), Fit("Dab", 0.4, {"initials": 1, "dead player": 1})
    found = decide([living, dead], in_vote=True)
    assert (found.seats, found.rivals, found.sure) == (("Dace",), ("Dab",), False)
    assert decide([Fit("Dab", 0.5, dead.evidence), living], in_vote=True).seats == ("Dab", "Dace")


def test_a_word_for_nobody_that_fits_a_player_is_not_guessed():
    assert match("nobody", ["Nobody Home", "Dace"]).seats == ("Nobody Home", NO_LYNCH)
    assert match("nobody", ["Nobody", "Dace"]).seats == ("Nobody",)


def test_a_seat_answers_to_every_occupant_and_first_to_the_present_one():
    matcher = Matcher({"Barbel": ["Barbel", "Chub"], "Barnacle": ["Barnacle"]}, joined={"Chub": 10})
    living = frozenset({"Barbel", "Barnacle"})
    assert matcher.match("Bar", living, 9).seats == ("Barbel", "Barnacle")
    assert matcher.match("Bar", living, 10).seats == ("Barnacle",)
    assert matcher.match("Barbel", living, 10).seats == matcher.match("Chub", living, 9).seats == ("Barbel",)


def test_the_initials_of_a_substitute_who_has_yet_to_post_are_sure():
    matcher = Matcher({"Dace": ["Dace", "Big Chub"], "Rudd": ["Rudd"]}, joined={"Big Chub": 10})
    assert matcher.match("BC", {"Dace", "Rudd"}, 9, in_vote=True).sure


def test_exact_only():
    options = {"aliases": {"Tench": ["Doctor Fish"]}, "exact_only": True}
    assert match("doctor fish, sorry", **options).exact
    assert match("tench!", **options).seats == ("Tench",)
    assert match("no lynch", **options).seats == (NO_LYNCH,)
    assert match("Gudgeon", **options).seats == match("dr emile loach", **options).seats == ()


THREAD = [
    Post(1, "Tenth", "Welcome."),
    Post(2, "Gudgeon42", "Hello. You can call me Morag. Don't call me Shirley."),
    Post(3, "Tench", "<blockquote>Call me Morag.</blockquote>Call me Stick."),
    Post(4, "k9", "<b>Vote: myself</b>"),
]


@pytest.mark.parametrize(
    ("typed", "post", "seats"),
    [
        ("morag", 4, ("Gudgeon42",)),
        ("morag", 1, ()),
        ("Shirley", 4, ()),
        ("Stick", 4, ("stickleback",)),
        ("myself", 4, ("k9",)),
        ("Tenth", 4, ()),
    ],
)
def test_what_the_thread_calls_a_player(typed, post, seats):
    assert match(typed, posts=THREAD, post=post).seats == seats


NAMES = st.lists(st.text("abAB1 ._é", min_size=1, max_size=7).filter(str.strip), min_size=1, max_size=6)


@given(NAMES, st.text("abAB1 ,", max_size=8) | st.text(), st.randoms())
def test_the_order_of_the_roster_never_matters(cast, typed, random):
    found = match(typed, cast)
    assert found == match(typed, random.sample(cast, len(cast)))
    assert set(found.seats) <= {*cast, NO_LYNCH}


@given(NAMES, st.booleans())
def test_an_exact_name_always_wins(cast, dead):
    cast = list({" ".join(name.casefold().split()): name for name in cast}.values())
    found = match(cast[0].upper(), cast, dead=cast[:dead])
    assert (found.seats, found.exact) == ((cast[0],), True)
