"""Quick tests that spare most of a thread from being parsed for votes.

They may let through text with no command. They must never hold back a bold command.
"""

import re
from collections.abc import Sequence

from ...data.names import visible
from ..markup.bbcode import may_hold_bbcode
from ..markup.body import Span, without_tags
from ..markup.html_lines import separate_lines
from .other_words import OTHER_VERBS
from .vocabulary import Vocabulary, lower_case

# Each pattern starts with fixed letters, which lets the regex engine skip ahead.
_TAG_BUT_BREAK = re.compile("<(?!br)")
_BOLD = re.compile(
    r"""<(?: b(?![a-z]) | strong
    | [a-z]\w*+\s (?: [^<>] [^<>bfs_-]*+ )*?  # the attributes, stopping only where a word below can start
      (?: bold | font-weight | bbvote | strong | [_-]b\b ) )""",
    re.X,
)
_SPLIT = r"(?:<(?!br)|[&\[]|[^\0-\x7f])"  # a tag, an entity or an invisible character may split a keyword
_A_NAME = r"(?:[^\w<\n]|</?(?!br)\w[^<>]*>)*+\w"
# These two skip phrases that `read_line` would take for prose. Tallies and long posts are full of them.
_NOT_A_NOUN = "".join(
    rf"(?<!\b{word}[ ]vote)" for word in ("a", "the", "that", "this", "his", "her", "your", "you")
)
_NOT_A_REPORT = "".join(rf"(?<!\b{word}[ ]voting)" for word in ("not", "is", "are", "was", "were", "you"))
_KEYWORD = re.compile(
    rf"""v(?: ote (?! [sdr]\b | count | [ ]count (?:\W*\d|:|<br|</|[ ](?:of|as|for)[ ]) ) {_NOT_A_NOUN}
    | oting {_NOT_A_REPORT} {_A_NAME}
    | ote[sd] (?:(?<=[>*]vote.)|(?<=>i[ ]voted)) [ ] | oting (?<=unvoting) | ote (?<=>a[ ]vote)
    | toe | oet | te | note | [\]=]  # slips of the finger, and BBCode
    | (?<!is[ ]v)(?<!is[ ]on[ ]v) (?:[ ]?[/\\][ ]?)? la
    | (?:ot?|to?|oe|no?t?|l|[ ]?[/\\][ ]?l?)? {_SPLIT} )""",
    re.X,
)
_ABSENT = re.compile(rf"ab(?:sen|(?:se?)?{_SPLIT})")
_LYNCH = re.compile(
    rf"lynch(?![a-z])(?<![\d>] to lynch)(?<!otes to lynch)(?<!\bno lynch)(?<!\ba lynch){_A_NAME}"
)
_OTHER_VERB = re.compile(rf">[#*/]*(?:i(?:\W\w+|m)? )?(?:{OTHER_VERBS})")
_RARE_KEYWORDS = ("eliminate", "execute", "hang ", "hang:")
_ANY_KEYWORD = re.compile(
    r"v(?:ote(?!r\b)|oting|toe|oet|te|note| ?[/\\] ?la|la|[\]=])|bsen|lynch|execute|hang|" + OTHER_VERBS
)
_LETTER_ENTITY = re.compile(r"&#(?:0*(?:6[5-9]|[78]\d|9[07-9]|1[01]\d)\b|x0*[4-7][\da-f]\b)")
# Without bold, a command has a colon, starts a sentence, or follows one word such as "I" or "Okay".
_SECOND_WORD = "|".join(rf"(?<![^>\n]\w{{{size}}}[ ]vote)(?<=\w{{{size}}}[ ]vote)" for size in range(1, 8))
_UNBOLDED = re.compile(
    rf"""vote (?![a-z]|[ ]count)
    (?: (?<![a-z,][ ]vote)(?<![a-z,][ ]unvote)(?<![a-z,][ ]revote)(?<![a-z]-vote) | (?=\s*[:：])
    | (?<=\bi[ ]unvote) | {_SECOND_WORD} )""",
    re.X,
)
_LAST_WORD = 30  # characters that hold a line's last word and its punctuation
# A line that ends with one of these words lacks its name, which may be on the next line.
_OPEN_ENDED = re.compile(r"(?:vote|vtoe|voet|for|to|lynch|eliminate|execute|hang)(?<!unvote)[\W_]*+$")


def worth_reading(html: str, vocabulary: Vocabulary) -> Sequence[str]:
    """Return the parts of the HTML that may hold a command, each readable alone. Most posts have none."""
    if not vocabulary.is_usual:
        may_be_bare_name = vocabulary.bare_names and (_BOLD.search(html.lower()) or may_hold_bbcode(html))
        return [html] if may_be_bare_name or _has_any_keyword(without_tags(html), vocabulary) else ()
    may_hold_a_call = _may_hold_a_call(html)
    if (may_hold_a_call or "[" in html or "]" in html) and may_hold_bbcode(html):
        # BBCode tags may reach over any number of lines, so the post is kept whole.
        return [html] if _has_any_keyword(without_tags(html), vocabulary) else ()
    if not may_hold_a_call:
        return ()
    kept: list[str] = []
    lines = separate_lines(html)
    candidates = [index for index, line in enumerate(lines) if "<" in line or "ote" in line or "OTE" in line]
    for index in candidates:
        line = lines[index]
        if len(candidates) == 1 or _may_hold_a_call(line):
            may_run_on = index + 1 < len(lines) and "<" in line
            if may_run_on and _OPEN_ENDED.search(visible(without_tags(line)).lower()[-_LAST_WORD:]):
                return [*kept, "<br>".join(lines[index:])]
            kept.append(line.strip())
    return kept


def line_may_hold_a_call(spans: list[Span], vocabulary: Vocabulary) -> bool:
    if len(spans) == 1:
        text, bold = spans[0].text, spans[0].bold or spans[0].covered
    else:
        text = "".join([span.text for span in spans if not span.struck])
        bold = any(span.bold or span.covered for span in spans)
    if bold:
        return vocabulary.bare_names or _has_any_keyword(text, vocabulary)
    return bool(_UNBOLDED.search(text.lower()) or _has_own_word(text, vocabulary))


def _may_hold_a_call(html: str) -> bool:
    """Whether the HTML may hold a call. Every post gets this test, so it only searches the raw HTML."""
    if "/" not in html and not _TAG_BUT_BREAK.search(html):
        return ("ote" in html or ("V" in html and "OTE" in html)) and bool(_UNBOLDED.search(html.lower()))
    text = html.lower()
    if _UNBOLDED.search(text):
        return True
    return bool(_BOLD.search(text)) and bool(
        _KEYWORD.search(text)
        or _LYNCH.search(text)
        or _ABSENT.search(text)
        or _OTHER_VERB.search(text)
        or any(map(text.__contains__, _RARE_KEYWORDS))
        or ("&#" in text and _LETTER_ENTITY.search(text))
    )


def _has_any_keyword(text: str, vocabulary: Vocabulary) -> bool:
    return bool(_ANY_KEYWORD.search(visible(text).lower())) or _has_own_word(text, vocabulary)


def _has_own_word(text: str, vocabulary: Vocabulary) -> bool:
    if not vocabulary.own_words:
        return False
    text = " ".join(lower_case(visible(text)).split())
    return any(word in text for word in vocabulary.own_words)
