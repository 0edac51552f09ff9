"""Whose words are whose, in each engine's markup, once a page has been read."""

import pytest
from lxml import etree

from support.forums import SKINS, chatter
from wolftally.parsers.markup import elements as markup
from wolftally.parsers.markup.body import bold_runs
from wolftally.parsers.pages.reader import read_page

BUTTON = '<input type="button" value="Show">'
BOX = '<div class="alt2" style="border:1px inset">{}</div>'


@pytest.mark.parametrize(
    ("engine", "html"),
    [
        ("xenforo2", '<div class="bbCodeBlock bbCodeBlock--quote"><b>theirs</b></div><b>mine</b>'),
        ("xenforo2", '<div class="bbCodeSpoiler"><button><b>label</b></button><div><b>mine</b></div></div>'),
        ("xenforo2", "<b>mine</b><div>"),
        ("xenforo1", '<div class="bbCodeQuote"><b>Teasel said</b></div><b>mine</b>'),
        (
            "phpbb3",
            '<div class="quotetitle">Yarrow</div><div class="quotecontent"><b>theirs</b></div><b>mine</b>',
        ),
        (
            "phpbb3",
            f'<div class="quotetitle"><b>label</b>{BUTTON}</div><div class="quotecontent"><b>mine</b></div>',
        ),
        ("phpbb3", '<div style="display:inline;font-weight:bold">mine</div>'),
        ("phpbb3", '<span class="bbvote">mine</span>'),
        (
            "vbulletin3",
            f'<div style="margin:20px"><div>Quote:</div>{BOX.format("<b>theirs</b>")}</div><b>mine</b>',
        ),
        (
            "vbulletin3",
            f'<div style="margin:9px"><div><b>label</b>{BUTTON}</div>{BOX.format("<b>mine</b>")}</div>',
        ),
        ("vbulletin4", '<div class="bbcode_quote"><strong>Teasel</strong></div><b>mine</b>'),
        (
            "smf",
            '<div class="quoteheader"><b>Today</b></div><div class="quote"><b>theirs</b></div><b>mine</b>',
        ),
        ("mybb", '<span class="mycode_b">mine</span><div class="codeblock"><b>code</b></div>'),
        (
            "nodebb",
            '<aside class="quote"><b>Teasel</b></aside><aside class="onebox"><b>x</b></aside><b>mine</b>',
        ),
    ],
)
def test_bold_is_the_authors_own(engine, html):
    said = chatter(2)
    said[0].html = html
    assert bold_runs(read_page(SKINS[engine].page(said), "a page").entries[0].html) == ["mine"]


@pytest.mark.parametrize(
    ("tag", "pixels"),
    [
        ('<span style="font-size: 22px"/>', 22),
        ('<span style="font-size:200%"/>', 30),
        ('<span style="font-size: x-small"/>', 10),
        ('<font size="5"/>', 24),
        ('<font size="-1"/>', 13),
        ('<hr size="5"/>', None),
    ],
)
def test_font_sizes(tag, pixels):
    assert markup.font_size(etree.fromstring(tag)) == pixels
