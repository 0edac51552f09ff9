from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wolftally.parsers.markup import elements as markup
from wolftally.parsers.votes import calls as votes
from wolftally.parsers.votes.calls import read_calls
from wolftally.parsers.votes.vocabulary import Vocabulary

CAST = ["Pike", "Rudd", "Tench", "Still Water", "Iron Shad", "Deadline Dan"]
GAME = Vocabulary(CAST)
SIGNS = {"sure": "", "likely": "?", "possible": "??", "unreadable": "!"}


def brief(html, vocabulary=GAME):
    """Each call as `verb name`, after a tilde if it is not bold, ? if it is likely and ?? if possible."""
    return [
        f"{SIGNS[call.certainty] if call.bold else '~'}{call.verb} {call.name}".strip()
        for call in read_calls(html, vocabulary)
    ]


@pytest.mark.parametrize(
    ("words", "calls"),
    [
        ("Vote to kill Pike", ["??vote Pike"]),
        ("Voting to banish Still Water.", ["??vote Still Water"]),
        ("I vote that we drown Pike", ["??vote Pike"]),
        ("I vote that Pike drinks", ["??vote Pike"]),
        ("I will vote to paralyse Pike", ["??vote Pike"]),
        ("My vote is on Pike", ["??vote Pike"]),
        ("Pike gets my vote", ["??vote Pike"]),
        ("Moving my vote from Rudd to Pike", ["??vote Pike"]),
        ("*votes for Pike*", ["??vote Pike"]),
        ("I withdraw my vote", ["??unvote"]),
        ("Unvoting", ["??unvote"]),
        ("Hammer: Pike", ["??vote Pike"]),
        ("Switching to Pike", ["??vote Pike"]),
        ("I'm changing from Rudd to Pike", ["??vote Pike"]),
        ("Killing Pike was a mistake", []),
        ("Killed by Pike", []),
        ("Votes for Pike", []),
        ("Unvoting is scummy", []),
        ("Rudd voted for Pike", []),
        ("Votes on Pike (3):", []),
        ("Vote to modkill Pike", []),
        ("Why vote to kill Pike?", []),
        ("Rudd's vote to kill Pike was odd", []),
        ("Vote to keep the game going", []),
    ],
)
def test_a_vote_in_other_words_does_not_vanish(words, calls):
    assert brief(f"<b>{words}</b>") == calls


@pytest.mark.parametrize(
    "html",
    [
        "<b>VOTE : Pike</b>",
        "<b>##vote Pike</b>",
        "<b>/vote Pike</b>",
        "<b>***vote:Pike</b>",
        "<b>Vote - Pike</b>",
        "<b>Vote_Pike</b>",
        "<b>Vote... Pike</b>",
        "<b>Vote for: Pike</b>",
        "<b>Vote to lynch Pike</b>",
        "<b>Vote</b>: <b>Pike</b>",
        "<b>Vote</b> Pike",
        "<b>Vote</b><b>Pike</b>",
        "<b>Vote for</b> Pike",
        "<b>Vote: @</b>Pike",
        "<b>Vote<br>Pike</b>",
        "<b>Vote:<br><br>Pike<br>Sorry!</b>",
        "<b>Vote for<br>Pike</b>",
        "<b>Vote\nPike</b>",
        "<b>V</b><b>ote Pike</b>",
        "<b>V<i>o</i>t<u>e</u> Pike</b>",
        "<b>Vo\u200bte Pi\u00adke</b>",
        "<b>V&#8203;ote&nbsp;Pike</b>",
        "<b>Vote\u200bPike</b>",
        "<b>&#86;ote Pike</b>",
        "<b>vtoe Pike</b>",
        "<b>Revote Pike</b>",
        "<b>Vote <s>Tench</s> Pike</b>",
        "<b>Vote Pike</b>because",
        "I hate you <b>vote Pike</b>",
        "Hm.<br><b>Vote</b><br><br><b>Pike</b><br>Bye.",
        "<b>Enough.<br>Alright vote Pike</b>",
        "I give up<b>VOTE: Pike</b>",
        "That settles it, I <b>vote Pike</b> today.",
        "I <b>vote</b> Pike",
        "<b>I vote for Pike</b>",
        "<b>Okay, hammer vote Pike</b>",
        "<b>He slipped. Vote Pike</b>",
        "<b>Changing my vote to Pike</b>",
        "<b>Grumpy vote: Pike</b>",
        "<b>Vote: vote: Pike</b>",
        "<b>Vote: Pike</b><b>Vote: </b>",
        "<b>Vote Pike<br>GM, a vote count please</b>",
        "İİİ <b>Vote Pike</b>",
        "[b]vote Pike[/b]",
        "[B]vote Pike[/b",
        "[b]vote Pike<br>more words",
        "[b][color=red]vote[/color] Pike[/b] more words",
        "&#91;b&#93;vote Pike&#91;/b&#93;",
        "[vote]Pike[/vote]",
        "[v]Pike[/v]",
        "<b>VOTE: Pike{/vote}</b>",
        '[quote="[X] Tench"][b]vote Rudd[/b][/quote] No. [b]vote Pike[/b]',
        "<b>Alright vote Pike</b>",
        "<b>I'll vote Pike</b>",
        "<b>Guess I have to vote Pike</b>",
        "<b>You lied so I vote Pike</b>",
        "I'm going to <b>vote</b> Pike",
        "<b>Voting Pike</b>",
        "<b>I'm voting for Pike</b>",
        "<b>VotePike</b>",
        "<b>My vote goes to @Pike</b>",
        "<b>Lynch Rudd</b><br><b>Vote Pike</b>",
        "I say {b]vote: Pike[/b] and see.",
        "(b)vote Pike(/b)",
        "&lt;b&gt;vote Pike&lt;/b&gt;",
        "vote Pike[/b]",
        "<b>Vote Pike</b><br>[quote=<a>Tench</a>]his words[/quote]",
        "<b>Vote Pike</b><blockquote>theirs</blockquote>[/quote]",
        "<blockquote><blockquote><b>Vote Rudd</b></blockquote>x</blockquote><b>Vote Pike</b>",
    ],
)
def test_ways_to_vote(html):
    assert brief(html) == ["vote Pike"]


@pytest.mark.parametrize(
    ("html", "calls"),
    [
        ("<b>Un-vote</b>", ["unvote"]),
        ("<b>un</b><b>vote</b>", ["unvote"]),
        ("<b>VOTE: unvote</b>", ["unvote"]),
        ("I had better <b>unvote</b> for now.", ["unvote"]),
        ("he claimed cop so <b>UNVOTE</b>", ["??unvote"]),
        ("<b>VOTE: Pike</b> ... actually no <b>UNVOTE</b>", ["vote Pike", "??unvote"]),
        ("<b>wait no unvote</b>", ["??unvote"]),
        ("You all should <b>unvote</b>", []),
        ("Look at Rudd's <b>unvote</b>", []),
        ("<b>unvote; vote Pike</b>", ["unvote", "vote Pike"]),
        ("<b>Unvote/Vote Pike</b>", ["unvote", "vote Pike"]),
        ("<b>Unvote Rudd vote Pike</b>", ["unvote Rudd", "vote Pike"]),
        ("<b>Unvote Old Rudd and vote Pike</b>", ["unvote Old Rudd", "vote Pike"]),
        ("<b>Unvote: Rudd</b><b>Vote: Pike</b>", ["unvote Rudd", "vote Pike"]),
        ("<b>Vote Rudd</b> <b>Vote Pike</b>", ["vote Rudd", "vote Pike"]),
        ("<b>Vote Rudd, no, unvote</b>", ["vote Rudd, no", "unvote"]),
        ("<b>Vote<br>Unvote</b>", ["unvote"]),
        ("<b>Vote Pike for that vote on Rudd</b>", ["vote Pike for that vote on Rudd"]),
        ("<b>Vote Pike (5)</b>", ["vote Pike (5)"]),
        ("First: <b>Vote Rudd</b><br>EDIT: <b>Vote Pike</b>", ["vote Rudd", "vote Pike"]),
        ("<b>Vote Still Water</b>", ["vote Still Water"]),
        ("<b>Vote IS</b>", ["vote IS"]),
        ("<b>Vote Deadline Dan</b>", ["vote Deadline Dan"]),
        ("<b>Vote: Prod</b>", ["vote Prod"]),
        ("<b>Vote [S] Pike</b>", ["vote [S] Pike"]),
        ("<b>[Vote Pike]</b>", ["vote Pike]"]),
        ("<b>Vote: </b><img src='pike.png'>", ["vote"]),
        ("<b>Absent</b>", ["absent"]),
        ("<b>GM: I will be V/LA until Monday</b>", ["absent until Monday"]),
        ("I am <b>absent</b> tomorrow", ["absent tomorrow"]),
        ("Going camping, so I shall have to be <b>V/LA</b>", ["absent"]),
        ("<b>Unvote, V/LA</b>", ["unvote", "absent"]),
        ("Vote: Pike", ["~vote Pike"]),
        ("I vote Pike", ["~vote Pike"]),
        ("Enough talk. Vote Pike", ["~vote Pike"]),
        ("Vote <b>Pike</b>", ["~vote Pike"]),
        ("unvote Rudd, vote Pike", ["~unvote Rudd", "~vote Pike"]),
        ("<blockquote>never closed<br><b>Vote Pike</b>", ["??vote Pike"]),
        ("<s>never closed<br><b>Vote Pike</b>", ["??vote Pike"]),
        ("[quote=Tench]so he said<br>Nonsense.<br><b>Vote Pike</b>", ["?vote Pike"]),
        ("<b>Vote Rudd</b><br>[quote]he said<br><b>Vote Pike</b>", ["vote Rudd", "??vote Pike"]),
        ("I'm going to <b>unvote</b>", ["unvote"]),
        ("<b>Alright unvote for now</b>", ["unvote now"]),
        ("Okay vote Pike", ["~vote Pike"]),
        ("<b>Random vote Halibut</b>", ["vote Halibut"]),
        ("<b>##Lynch: Pike</b>", ["?vote Pike"]),
        ("<b>Pike vote</b>", ["?vote Pike"]),
        ("<b>I'll vote Pike today</b>", ["?vote Pike today"]),
        ("So why not <b>vote Pike</b>", ["?vote Pike"]),
        ("<b>Lynch Pike</b>", ["??vote Pike"]),
        ("<b>Let's vote Pike</b>", ["??vote Pike"]),
        ("<b>I might vote Pike</b>", ["??vote Pike"]),
        ("<b>I'll vote Pike if he stays quiet</b>", ["??vote Pike if he stays quiet"]),
        ("<b>Tench vote Pike</b>", ["??vote Pike"]),
        ("Why did you <b>vote Pike</b>?", ["??vote Pike"]),
        ("<b>Lynch: Pike</b><br><b>Lynch: Rudd</b>", ["??vote Pike", "??vote Rudd"]),
        ("<b>Vote no lynch</b>", ["vote no lynch"]),
        ("<b>Vote Pike</b><br>he said[/quote]<br><b>Unvote</b>", ["??vote Pike", "unvote"]),
    ],
)
def test_calls_come_in_order(html, calls):
    assert brief(html) == calls


@pytest.mark.parametrize(
    "html",
    [
        "<b>Vote count</b>",
        "<b>Vote Count 2.3</b>",
        "<b>Vote-count, anyone?</b>",
        "<b>GM, vote count corrected</b>",
        "<b>Vote analysis</b>",
        "<b>Vote for whoever you like</b>",
        "<b>Explain your vote: why Pike?</b>",
        "<b>If you are town, vote Pike</b>",
        "<b>Don't vote Pike</b>",
        "<b>Intent to vote Pike</b>",
        "<b>Pretend vote: Pike</b>",
        "<b>Tench, unvote please</b>",
        "<b>Unvote me, you fools</b>",
        "<b>Vote analysis follows</b>",
        "<b>Why did Tench unvote?</b>",
        "<b>Vote: deadline extension</b>",
        "<b>Vote to extend the day</b>",
        "<b>Vote for a 48 hour extension</b>",
        "<b>Unvote: extension</b>",
        "<b>FoS: Pike</b>",
        "<b>Vote</b>",
        "<b>Vote</b><br>Pike is quiet.",
        "Why would you <b>vote</b> Pike?",
        "Did you <b>unvote</b> him?",
        'He wrote "<b>Vote Pike</b>" and left.',
        "de<b>vote</b>d to Pike",
        "I may vote Pike later.",
        "Vote Pike with me, please",
        "<b>Vote</b> <s><b>Pike</b></s>",
        "<b>Vote: <s>Pike</s></b>",
        "[quote=Tench][b]vote Pike[/b][/quote]",
        "[quote]<br><b>Vote Pike</b><br>[/quote]",
        "[quote=Tench][b]vote Pike[/b]",
        "[code][b]vote Pike[/b][/code]",
        "[s][b]vote Pike[/b][/s]",
        "Tench: <b>Vote Pike</b><br>Rudd: <b>Vote Tench</b>",
        "<b>Vote Pike (2)</b>: Rudd, Tench<br><b>Vote Rudd (1)</b>: Pike",
        "<b>Pike is V/LA</b>",
        "Pike has been <b>absent</b> all day",
        "<b>V/LA over</b>",
        "<b>Absent players should be replaced</b>",
        "I am absent",
        "<b>Lynch all liars</b>",
        "<b>Lynch Pike please</b>",
        "<b>Shall we lynch Pike?</b>",
        "<b>Tench is voting Pike</b>",
        "<b>Voting Pike:</b> Rudd, Tench",
        "<b>Voting Pike was wrong</b>",
        "Voting Pike",
        "<b>You should vote Pike</b>",
        "<b>I don't want to vote Pike</b>",
        "<b>The above vote puts Pike at L-2</b>",
        "<b>Opportunistic vote jumping</b>",
        "<b>Pike's vote</b>",
        "I dislike the <b>Pike vote</b>",
        "<b>Note my unvote in post 12</b>",
        "<b>Pike</b>, what do you think?",
    ],
)
def test_what_is_no_call(html):
    assert brief(html) == []


def test_a_call_keeps_its_text_and_smallest_size():
    html = '<b style="font-size: 20px">So. Vote: <span style="font-size: 6px">Pike</span></b>'
    (call,) = read_calls(f'<span style="font-size: 2px">psst</span> {html}')
    assert (call.text, call.size) == ("Vote: Pike", 6.0)
    assert read_calls("<b>Vote Pike</b>")[0].size is None
    assert read_calls('<b>Vote<br><span style="font-size: 6px">Pike</span></b>')[0].size == 6.0


PIECES = [
    *("vote", "Vote", "unvote", "un", "v", "o", "te", "vo", "ote", "V/LA", "absent", "ab", "sent", "Pike"),
    *(
        "count",
        "lynch",
        "voting",
        "I",
        "you",
        "is",
        "<div>",
        "</div>",
        "so",
        "my",
        "for",
        "2",
        " ",
        " ",
        " ",
        ": ",
        ", ",
        ".",
        "\n",
        "\u200b",
        "&nbsp;",
        "&#118;",
        "İ",
    ),
    *(
        "<b>",
        "<b>",
        "</b>",
        "<i>",
        "</i>",
        "<s>",
        "</s>",
        "<br>",
        "[b]",
        "[/b]",
        "[v]",
        "[quote]",
        "[/quote]",
    ),
    "<blockquote><b>Vote Rudd</b></blockquote>",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=600)
@given(SOUP)
def test_the_prefilters_never_hold_back_a_bold_call(html):
    with (
        patch.object(votes, "worth_reading", lambda html, _: [html]),
        patch.object(votes, "line_may_hold_a_call", return_value=True),
    ):
        unfiltered = [call for call in read_calls(html, Vocabulary(CAST)) if call.bold]
    assert [call for call in read_calls(html, GAME) if call.bold] == unfiltered


@pytest.mark.parametrize(
    "attribute", [*(f'class="x {name}"' for name in sorted(markup._BOLD_CLASSES)), 'style="FONT-WEIGHT: 700"']
)
def test_the_prefilter_knows_every_kind_of_bold(attribute):
    assert brief(f"Well now, I shall <span {attribute}>vote</span> Pike") == ["vote Pike"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join))
def test_any_post_gives_calls_fit_to_show(html):
    for call in read_calls(html):
        assert 0 < len(call.text) < 300
        assert "\n" not in call.text


@given(SOUP)
def test_a_quote_changes_nothing(html):
    assert brief(f"<blockquote>{html}</b></i></s></blockquote><b>Vote Pike</b>") == ["vote Pike"]


@given(st.integers(0, 9), st.sampled_from(["\u200b", "&#8205;", "&shy;", "<i></i>", "</b><b>", "<!-- -->"]))
def test_invisible_things_change_nothing(at, invisible):
    vote = "Vote Pike"
    assert brief(f"<b>{vote[:at]}{invisible}{vote[at:]}</b>") == ["vote Pike"]


def test_a_vote_after_quotes_nested_too_deep_is_unreadable():
    assert brief("<blockquote>" * 300 + "</blockquote>" * 300 + "<b>Vote Pike</b>") == ["!vote"]


@pytest.mark.parametrize(
    ("html", "calls"),
    [
        ("<b>Vote Vote</b>", ["vote Vote"]),
        ("<b>Vote: Vote</b>", ["vote Vote"]),
        ("<b>Vote For</b>", ["vote For"]),
        ("<b>Vote for For</b>", ["vote For"]),
        ("<b>Vote for Vote</b>", ["vote Vote"]),
        ("<b>Vote For Sale</b>", ["vote For Sale"]),
        ("<b>Vote for Pike</b>", ["vote Pike"]),
        ("<b>Unvote Vote</b>", ["unvote Vote"]),
        ("<b>Unvote Vote Pike</b>", ["unvote", "vote Pike"]),
        ("<b>Unvote, Vote: Pike</b>", ["unvote", "vote Pike"]),
        ("<b>Unvote Vote, vote Swing Vote</b>", ["unvote Vote", "vote Swing Vote"]),
        ("<b>Vote Absent Friend</b>", ["vote Absent Friend"]),
        ("<b>Vote Count Orlok</b>", ["vote Count Orlok"]),
        ("<b>Vote Count</b>", ["??vote Count"]),
        ("<b>Vote Count 2.3</b>", []),
        ("<b>Vote count please</b>", []),
    ],
)
def test_players_may_be_called_by_the_words_of_a_vote(html, calls):
    assert (
        brief(
            html,
            Vocabulary(["Vote", "For", "For Sale", "Swing Vote", "Absent Friend", "Count Orlok", "Pike"]),
        )
        == calls
    )


@pytest.mark.parametrize(
    ("html", "calls"),
    [
        ("<b>Röst: Pike</b>", ["vote Pike"]),
        ("<b>R&ouml;<i>st</i> Pike</b>", ["vote Pike"]),
        ("<b>Dra  tillbaka, röst Pike</b>", ["unvote", "vote Pike"]),
        ("<b>##Lynch Halibut</b>", ["vote Halibut"]),
        ("<b>Vote no lynch</b>", ["vote no lynch"]),
        ("<b>Vote to lynch Pike</b>", ["vote Pike"]),
        ("<b>投票：Pike</b>", ["vote Pike"]),
        ("Röst: Pike", ["~vote Pike"]),
        ("<b>Min röst går till Pike idag</b>", ["??vote Pike"]),
        ("<b>Pike får min röst</b>", ["??vote Pike"]),
        ("<b>Min röst är hes</b>", []),
        ("<b>Tröst Pike</b>", []),
        ("<b>Don't lynch Pike</b>", []),
    ],
)
def test_a_forums_own_words(html, calls):
    assert brief(html, Vocabulary(CAST, ["RÖST", "##lynch", "投票", ""], ["dra tillbaka"])) == calls


@pytest.mark.parametrize(
    ("html", "calls"), [("<b>Pike</b>", ["??vote Pike"]), ("<b>Pike?</b>", []), ("<b>No</b>", [])]
)
def test_a_post_that_is_only_a_name_in_bold_may_be_a_vote(html, calls):
    assert brief(html, Vocabulary(CAST)) == calls


@pytest.mark.parametrize(
    ("html", "calls"),
    [
        ("He lied.<br><b>Pike</b>", ["vote Pike"]),
        ("<b>Unvote<br>Shad!</b>", ["unvote", "vote Shad!"]),
        ("<b>Vote<br>Pike</b>", ["vote Pike"]),
        ("<b>Pike</b><br>Quiet.<br><b>Rudd</b><br>Loud.", ["??vote Pike", "??vote Rudd"]),
        ("I wonder what <b>Pike</b> thinks.", []),
        ("<b>Pike?</b>", []),
        ("<b>Summary</b>", []),
        ("Pike", []),
    ],
)
def test_bare_names(html, calls):
    assert brief(html, Vocabulary(CAST, bare_names=True)) == calls
