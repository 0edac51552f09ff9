"""Separates a pasted message's own words from what it quotes, and removes its markup."""

import re

from ...data.names import visible

# A quote's label may hold tags of its own, within quotation marks.
_QUOTE_TAG = re.compile(
    r"""[\[<](/?)(?:quote|blockquote|s|strike|del)\b(?:="[^"\n]{0,300}")?[^\[\]<>]{0,300}[\]>]""", re.I
)
# Quotes as they come out when a message is copied from the screen or from an e-mail.
_COPIED_QUOTE = re.compile(
    r"""^ .{1,60} [ ]said: .* \n (?: (?! .{1,60}[ ]said: ) .*\n ){0,40}? .*Click[ ]to[ ]expand\.*
    | (?: ^ .{1,120} [ ]wrote:[ \t]* \n+ )? (?: ^[ \t]* > .* \n? )+
    | ^ -{2,}[ ]?Original[ ]Message [\s\S]*
    | ~~[^~\n]*~~""",
    re.I | re.M | re.X,
)
_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\[\*\]", re.I)
_MARKUP = re.compile(
    r"""\*\* | \#{2,} | ^Sent[ ]from[ ]my[ ].* | (?<!\S) (?: <3 | [:;]-?[DPO3] ) (?!\w)
    | [\[<]/? (?:[biup]|color|size|font|url|user|mention|center|list|spoiler|strong|em)\b
      [^\[\]<>]{0,300} [\]>]""",
    re.I | re.M | re.X,
)


def split_quotes(message: str) -> tuple[str, str]:
    """Return the sender's own words, and the words that are quoted or struck out."""
    own, quoted, depth = [], [], 0
    for place, part in enumerate(_QUOTE_TAG.split(visible(message))):
        if place % 2:  # a tag, of which the split keeps only the slash that an end tag has
            depth = max(0, depth + (-1 if part else 1))
        elif depth:
            quoted.append(part)
        else:
            own.append(part)
    text = "\n".join(_LINE_BREAK.sub("\n", " ".join(own)).splitlines())
    quoted += _COPIED_QUOTE.findall(text)
    return _MARKUP.sub("", _COPIED_QUOTE.sub("\n", text)), _MARKUP.sub("", "\n".join(quoted))
