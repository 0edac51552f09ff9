import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally import limits
from wolftally.errors import ThreadError
from wolftally.parsers.markup.body import Span, bold_runs, own_lines


def texts(html):
    return ["".join(span.text for span in line) for line in own_lines(html)]


def test_lines_leave_out_what_others_wrote():
    html = "one<br>two<blockquote>theirs<b>Vote Pike</b></blockquote><p>three</p><code>x</code>"
    assert texts(html) == ["one", "two", "three"]


def test_styles_add_up():
    html = '<h2><span style="font-size: 9px"><b>a<s>b</s></b></span></h2>'
    assert own_lines(html) == [[Span("a", True, False, True, 9.0), Span("b", True, True, True, 9.0)]]


def test_bold_runs_join_neighbours_and_stop_at_lines():
    assert bold_runs("<b>Vote&nbsp;</b><b><i>Pike</i><br>next</b> plain <b> </b>") == ["Vote Pike", "next"]


@pytest.mark.parametrize(
    "before",
    [
        *("<i>", "<div><div>", "</div></div>", "<table><td>", "</body></html>", "<!-- ", "<script>"),
        *("<textarea>", "<title>", "<plaintext>", "<iframe src='x'>", "\0", "\ud800", "<o:p style='\x01'>"),
        '<meta charset="koi8-r">',
        '<?xml version="1.0" encoding="latin-1"?>',
        pytest.param("<i>" * limits.NESTING + "</i>" * limits.NESTING, id="deep"),
        pytest.param("x" * 10_100_000, id="long"),
    ],
)
def test_nothing_swallows_later_text(before):
    assert bold_runs(f"{before}<b>Vote Zoé</b>") == ["Vote Zoé"]


def test_closed_scripts_and_comments_stay_out():
    assert texts("a<script>b</script><!-- c -->d") == ["ad"]


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 300, 50_000])
@pytest.mark.parametrize("tag", ["blockquote", "span"])
def test_nesting_past_the_limit_is_refused(tag, depth):
    with pytest.raises(ThreadError, match="nested"):
        own_lines(f"<{tag}>" * depth + f"</{tag}>" * depth + "<b>Vote Pike</b>")


def test_a_bold_run_past_the_limit_is_refused():
    assert len(bold_runs(f"<b>{'x' * limits.BOLD_RUN}</b>")) == 1
    with pytest.raises(ThreadError, match="bold run"):
        own_lines(f"<b>{'x' * limits.BOLD_RUN}<i>x</i></b>")


@given(st.text(st.characters(exclude_characters="<&", exclude_categories=["Cc", "Cs"])))
def test_plain_text_comes_through_whole(text):
    assert texts(f"[{text}]") == [f"[{text}]"]
