import pytest

from wolftally.parsers.markup.styled_lines import as_line, spoken_lines
from wolftally.parsers.tallies.listing import PlainLine, post_lines, typed_lines


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("[b]Vote [mention=7]Ada[/mention][/b]", "Vote Ada"),
        ("[centre][b]Cleo[/b](2)[/centre]", "Cleo(2)"),
        ("[color=red][b]Cleo (1):[/b] [U] Ada", "Cleo (1): [U] Ada"),
        ("[b]Cleo (1):[/b] Ada[s], Bram\nDov (1): Esme[/s]", "Cleo (1): Ada"),
    ],
)
def test_votes_posted_tallies_and_drafts_read_tags_alike(source, text):
    html = source.replace("\n", "<br>")
    assert [as_line(spans).text for spans in spoken_lines(html)] == [text]
    assert post_lines(html) == typed_lines(source) == [PlainLine(text, bold=True)]


def test_lists_and_tables_become_lines():
    source = "[list][*][b]Cleo[/b][*]Ada[/list]\n\n[tr][td]Dov[/td][td]1[/td][/tr]"
    lines = [PlainLine("Cleo", bold=True), PlainLine("Ada"), PlainLine("Dov | 1 |", spaced=True)]
    assert post_lines(source.replace("\n", "<br>")) == typed_lines(source) == lines


@pytest.mark.parametrize(
    "source", ["[quote=Moth]B[/quote]", "[code]\nB\n[/code]", "[B](https://example.org)"]
)
def test_a_draft_keeps_the_text_in_a_box_or_a_link(source):
    assert typed_lines(source) == [PlainLine("B")]
