from hypothesis import given, settings
from hypothesis import strategies as st

from wolftally.parsers.markup.body import own_lines
from wolftally.parsers.markup.html_lines import separate_lines


def test_only_a_break_outside_every_element_parts_lines():
    html = 'a<br><b>b<br><i title="/">c</i></b><br /><img src="x">d<br><s>e<br>f'
    assert separate_lines(html) == ["a", '<b>b<br><i title="/">c</i></b>', '<img src="x">d', "<s>e<br>f"]


def styled_words(lines):
    return [(word, span.bold, span.struck) for line in lines for span in line for word in span.text.split()]


TAGS = [f"<{slash}{tag}>" for tag in ("b", "s", "div", "p", "code") for slash in ("", "/")]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*TAGS, "<br>", "<br>", "<hr>", " one ", " two ", " < "]), max_size=14))
def test_the_lines_read_apart_as_they_do_together(pieces):
    html = "".join(pieces)
    apart = [line for part in separate_lines(html) for line in own_lines(part)]
    assert styled_words(apart) == styled_words(own_lines(html))


@given(
    st.sampled_from(["b", 'span class="quote"', 'div style="font-size: 4px"']), st.text("aB :>'", min_size=1)
)
def test_an_element_alone_reads_as_it_does_among_others(start, text):
    html = f"<{start}>{text}</{start.split()[0]}>"
    assert own_lines(html) == own_lines(f"{html}<br>")


@given(st.text("aB :>'&;\t", min_size=1))
def test_text_alone_reads_as_it_does_before_a_tag(text):
    assert own_lines(text) == own_lines(f"{text}<br>")
