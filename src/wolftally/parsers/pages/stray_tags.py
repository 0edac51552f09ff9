"""Removing a stray end tag in a post's text, which closes the body early and cuts off the rest.

A theme can also put words after a body, and can have unmatched end tags of its own. So a tag counts as
stray only if loose text follows the body and the post has more end tags than the other posts do, or if
few posts are like that and a player's own start tag makes up for it.
"""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_high

from lxml import etree

from ..engines.engine import Engine, find
from ..markup.elements import is_bold
from .documents import parse_document

_CONTAINERS = ("div", "blockquote", "article", "li", "td", "tr", "table")
_TAG = re.compile(
    rf"""<!--.*?(?:-->|\Z) | <(script|style|textarea)\b.*?(?:</\1|\Z)  # matched only to be passed over
    | <(?P<end>/?) (?P<name>{"|".join(_CONTAINERS)}) (?=[\s>]) (?(end)\s*>?)""",
    re.I | re.S | re.X,
)
_WORDS_NEXT = re.compile(r"(?:\s|</\w+>|<br ?/?>)*(?:[^\W_]|<(?:b|strong)>)")
_TEXT_TAGS = frozenset({"b", "strong", "i", "em", "u", "font", "span", "p", "ul", "ol", "h1", "h2", "h3"})
_PLAYERS_ATTRIBUTES = re.compile(r"""(?:\s+(?:(?:style|align)="[^"<>]*"|class="(?:mycode|bbc)_\w+"))*\s*>""")
_PLACE = "wolftally-place"


def may_be_cut_off(body: etree._Element, posts: set[etree._Element]) -> bool:
    """Whether what comes next after the body looks like a player's writing, and not a theme's."""
    node: etree._Element | None = body
    while node is not None:
        if _has_text_after(node):
            return True
        for sibling in node.itersiblings():
            if sibling in posts:
                return False
            if _has_text_after(sibling) or (isinstance(sibling.tag, str) and _is_players_markup(sibling)):
                return True
        if next(node.itersiblings(etree.Element), None) is not None:
            return False
        node = node.getparent()
    return False


def _has_text_after(node: etree._Element) -> bool:
    return bool(node.tail and not node.tail.isspace())


def _is_players_markup(element: etree._Element) -> bool:
    if element.get("class") or element.get("id"):
        return is_bold(element) or element.get("class", "").startswith(("mycode_", "bbc_"))
    return element.tag in _TEXT_TAGS or "text-align" in element.get("style", "") or "align" in element.attrib


def without_strays(text: str, engine: Engine, where: str) -> str:
    """The page without the first stray end tag of each post that is cut off."""
    tags = [tag for tag in _TAG.finditer(text) if tag["name"]]
    bodies = _bodies(text, tags, engine, where)
    starts = sorted(bodies)
    between = [_balance(tags[start:end]) for start, end in pairwise(starts)]
    usual = {name: median_high([0, *(balance[name] for balance in between)]) for name in _CONTAINERS}
    # No body follows the last one, so its count takes in the page's end and then its start.
    around = _balance(tags[starts[-1] :] + tags[: starts[0]]) if starts else Counter()
    posts = {start: tags[start + 1 : end] for start, end in pairwise([*starts, len(tags)])}
    unmatched = {start: _first_unmatched(own) for start, own in posts.items() if bodies[start]}
    reopened = {start: _reopening(tag, posts[start]) for start, tag in unmatched.items() if tag}
    few_reopen = 2 * sum(map(bool, reopened.values())) <= max(len(bodies), 2)
    strays: list[int] = []
    for start, balance in zip(starts, [*between, around], strict=False):
        if not (stray := unmatched.get(start)):
            continue
        name = stray["name"].lower()
        surplus = balance[name] < usual[name]
        if start == starts[-1] and len(bodies) > 1:
            # The rest of the page can add a surplus tag or hide one, so two signs of three must agree.
            unusual = 2 * sum(bodies.values()) <= len(bodies)
            surplus = surplus + unusual + bool(_WORDS_NEXT.match(text, stray.end())) >= 2
        if (reopening := reopened[start]) and few_reopen and balance[name] == usual[name]:
            strays += (*stray.span(), *reopening)  # left in, the start tag would take in the signature
        elif surplus:
            strays += stray.span()
    cuts = [0, *strays, len(text)]
    return "".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _reopening(stray: re.Match[str], tags: list[re.Match[str]]) -> tuple[int, int] | None:
    """Where the next start tag of that name is, if it is such as a player writes and follows some writing."""
    later = (tag for tag in tags if tag.start() > stray.start() and not tag["end"])
    tag = next(later, None)
    if (
        not tag
        or tag["name"].lower() != stray["name"].lower()
        or not _WORDS_NEXT.match(tag.string, stray.end())
    ):
        return None
    rest = _PLAYERS_ATTRIBUTES.match(tag.string, tag.end("name"))
    return (tag.start(), rest.end()) if rest else None


def _bodies(text: str, tags: list[re.Match[str]], engine: Engine, where: str) -> dict[int, bool]:
    """Where among the tags each body starts, and whether it may be cut off."""
    parts, done = [], 0
    for place, tag in enumerate(tags):
        if not tag["end"]:
            parts += [text[done : tag.end()], f" {_PLACE}={place} "]
            done = tag.end()
    posts = find(parse_document("".join(parts) + text[done:], where), engine.posts)
    bodies, every = (body for post in posts for body in find(post, engine.body)[:1]), set(posts)
    return {
        int(place): may_be_cut_off(body, every)
        for body in bodies
        if (place := body.get(_PLACE, "")).isdecimal() and int(place) < len(tags)
    }


def _balance(tags: list[re.Match[str]]) -> Counter[str]:
    balance: Counter[str] = Counter()
    for tag in tags:
        balance[tag["name"].lower()] += -1 if tag["end"] else 1
    return balance


def _first_unmatched(tags: list[re.Match[str]]) -> re.Match[str] | None:
    depth: Counter[str] = Counter()
    for tag in tags:
        name = tag["name"].lower()
        depth[name] += -1 if tag["end"] else 1
        if depth[name] < 0:
            return tag
    return None
