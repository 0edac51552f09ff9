import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally.data.posts import Post
from wolftally.data.speech import NO_LYNCH
from wolftally.parsers.names.matcher import Matcher

CAST = [
    *("SilverBreamKing", "Gudgeon42", "Lady of the Weir", "stickleback", "Dr. Émile Loach"),
    *("[RC] Pike", "Z4nder", "Tench", "Tenchmaster", "k9", "Щука", "!!!"),
]


def match(typed, cast=CAST, dead=(), post=50, **options):
    matcher = Matcher({name: [name] for name in cast}, **options)
    return matcher.match(typed, frozenset(cast) - set(dead), post)


@pytest.mark.parametrize(
    ("typed", "seat", "how"),
    [
        ("TENCH", "Tench", "exact"),
        ("@Tench!!! Obviously", "Tench", "exact"),
        ("Tench, though Gudgeon42 is next", "Tench", "exact"),
        ("Tench or whoever takes over", "Tench", "exact"),
        ("[rc] pike.", "[RC] Pike", "exact"),
        ("щука", "Щука", "exact"),
        ("!!!", "!!!", "exact"),
        ("tench master", "Tenchmaster", "punctuation or accents changed"),
        ("dr emile loach", "Dr. Émile Loach", "punctuation or accents changed"),
        ("Gudgeon", "Gudgeon42", "digits left off"),
        ("zander", "Z4nder", "digits left off"),
        ("K", "k9", "digits left off"),
        ("stick", "stickleback", "start of the name"),
        ("Tenchm", "Tenchmaster", "start of the name"),
        ("Loach", "Dr. Émile Loach", "word of the name"),
        ("SBK", "SilverBreamKing", "initials"),
        ("sbk he is lying", "SilverBreamKing", "initials"),
        ("LotW", "Lady of the Weir", "initials"),
        ("G42", "Gudgeon42", "initials"),
        ("back", "stickleback", "part of the name"),
        ("Tnech", "Tench", "one letter wrong"),
        ("Guuuudgeon", "Gudgeon42", "one letter wrong"),
        ("SilKing", "SilverBreamKing", "starts of words"),
        ("Gudzilla", "Gudgeon42", "same first syllable"),
        ("Backy", "stickleback", "pet name"),
        ("stikelback", "stickleback", "misspelling"),
        ("thestick", "stickleback", "start of the name"),
        ("Gadgiaun", "Gudgeon42", "same consonants"),
        ("noegdug", "Gudgeon42", "letters rearranged"),
        ("Stikle", "stickleback", "misspelt part of the name"),
        ("STB", "stickleback", "initials of syllables"),
        ("Gudgerin", "Gudgeon42", "misspelling"),
        ("Stickybunsface", "stickleback", "same start"),
        ("that Loach fellow", "Dr. Émile Loach", "name among other words"),
        ("No-Lynch!", NO_LYNCH, "exact"),
        ("nobody, for now", NO_LYNCH, "exact"),
    ],
)
def test_names_as_typed(typed, seat, how):
    found = match(typed)
    assert (found.seats, found.how) == ((seat,), how)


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


def test_a_word_for_nobody_that_fits_a_player_is_not_guessed():
    assert match("nobody", ["Nobody Home", "Dace"]).seats == ("Nobody Home", NO_LYNCH)
    assert match("nobody", ["Nobody", "Dace"]).seats == ("Nobody",)


def test_a_seat_answers_to_every_occupant_and_first_to_the_present_one():
    matcher = Matcher({"Barbel": ["Barbel", "Chub"], "Barnacle": ["Barnacle"]}, joined={"Chub": 10})
    living = frozenset({"Barbel", "Barnacle"})
    assert matcher.match("Bar", living, 9).seats == ("Barbel", "Barnacle")
    assert matcher.match("Bar", living, 10).seats == ("Barnacle",)
    assert matcher.match("Barbel", living, 10).seats == matcher.match("Chub", living, 9).seats == ("Barbel",)


def test_exact_only():
    options = {"aliases": {"Tench": ["Doctor Fish"]}, "exact_only": True}
    assert match("doctor fish, sorry", **options).how == "alias"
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
    assert (found.seats, found.how) == ((cast[0],), "exact")
