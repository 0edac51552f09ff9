"""Turns a private message's HTML back into text as it would be typed, with its quotes marked."""

from lxml import etree

_PARSER = etree.HTMLParser(encoding="utf-8")
_NOT_OWN_WORDS = """//blockquote | //aside | //s | //del | //strike | //*[contains(@style,'line-through')]
    | //*[contains(@class,'quotecontent')]"""
_BLOCKS = ("br", "p", "div", "li", "tr", "cite", "blockquote", "aside", "h1", "h2", "h3")


def as_typed(html: str) -> str:
    """Return the message's words. What it quotes or strikes out stands between [quote] tags."""
    root = etree.fromstring(f"<body><div>{html}</div>".encode("utf-8", "replace"), _PARSER)
    etree.strip_elements(root, "script", "style", "button", etree.Comment, with_tail=False)
    quoted = root.xpath(_NOT_OWN_WORDS)
    assert isinstance(quoted, list)
    parts = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        is_start = event == "start"
        if element in quoted:
            parts.append("[quote]" if is_start else "[/quote]")
        if element.tag in _BLOCKS:
            parts.append("\n")
        parts.append(((element.text if is_start else element.tail) or "").replace("\n", " "))
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return "\n".join(filter(None, lines))
