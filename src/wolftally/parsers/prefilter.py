"""Quick tests that spare most posts from being parsed for votes, and most lines from being read.

They may let through one with no command. They must never hold back a bold command.
"""

import re
from html import unescape

from ..data.names import visible
from .body import Span
from .vocabulary import Vocabulary, lower_case

# The fixed first letter of each pattern lets the regex engine skip ahead.
_BOLD_HTML = re.compile(r"<(?:b(?![a-z])|strong|[a-z]\w*\s[^<>]*?(?:bold|font-weight|bbvote|strong|[_-]b\b))")
_BBCODE = re.compile(r"[\[{|(<]/?(?:b|u?v|(?:un)?vote)\b|b\]")
_TAG = re.compile(r"</?[a-z!][^<>]*>")
_KEYWORD = re.compile(r"v(?:ote(?![sdr]\b)|oting|toe|oet|te|note| ?[/\\] ?la|la)")
_OTHER_KEYWORDS = ("bsen", "lynch", "eliminate", "execute", "hang ", "hang:")
# Without bold, a command has a colon, starts a sentence, or follows one word such as "I" or "Okay".
_SECOND_WORD = "|".join(
    rf"(?<=\w{{{size}}}[ ]{verb})(?<![^>\n]\w{{{size}}}[ ]{verb})"
    for size in range(1, 8)
    for verb in ("vote", "unvote")
)
_UNBOLDED = re.compile(
    rf"""v(?:ote|toe|oet) (?![a-z]|[ ]count)
    (?: (?<![a-z,][ ]vote)(?<![a-z,][ ]unvote) | (?=\s*[:：]) | {_SECOND_WORD} )""",
    re.X,
)


def may_hold_a_call(html: str, vocabulary: Vocabulary) -> bool:
    text = html.lower()
    if _UNBOLDED.search(text) or (vocabulary.own_words and _has_own_word(html, vocabulary)):
        return True
    if ("]" in text or "/b" in text or "[" in text or "&#" in text) and _BBCODE.search(_words_of(text)):
        return True
    if not _BOLD_HTML.search(text):
        return False
    # A tag, an entity or an invisible character can stand anywhere inside a keyword.
    return vocabulary.bare_names or _has_keyword(_words_of(text))


def line_may_hold_a_call(spans: list[Span], vocabulary: Vocabulary) -> bool:
    if len(spans) == 1:
        text, bold = spans[0].text, spans[0].bold or spans[0].covered
    else:
        text = "".join([span.text for span in spans if not span.struck])
        bold = any(span.bold or span.covered for span in spans)
    if vocabulary.own_words and _has_own_word(text, vocabulary):
        return True
    if not bold:
        return bool(_UNBOLDED.search(text.lower()))
    return vocabulary.bare_names or _has_keyword(visible(text).lower())


def _words_of(html: str) -> str:
    return visible(unescape(_TAG.sub("", html))).lower()


def _has_keyword(text: str) -> bool:
    return bool(_KEYWORD.search(text)) or any(map(text.__contains__, _OTHER_KEYWORDS))


def _has_own_word(html: str, vocabulary: Vocabulary) -> bool:
    text = " ".join(_words_of(lower_case(html)).split())
    return any(word in text for word in vocabulary.own_words)
