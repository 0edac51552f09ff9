"""Removing a stray end tag in a post's text, which closes the body early and cuts off the rest.

A theme can also put words after a body, and can have unmatched end tags of its own. So a tag counts as
stray only if loose text follows the body, and then in two cases. Either the post has more end tags than the
other posts do, or a player's own start tag evens the count and few of the page's posts show that pattern.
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
    """Return the page without the first stray end tag of each post that is cut off."""
    tags = [tag for tag in _TAG.finditer(text) if tag["name"]]
    is_cut_off = _body_starts(text, tags, engine, where)
    starts = sorted(is_cut_off)
    balances = [_balance(tags[start:end]) for start, end in pairwise(starts)]
    usual = {name: median_high([0, *(balance[name] for balance in balances)]) for name in _CONTAINERS}
    # No body follows the last body, so its count takes in the page's end and then its start.
    last_balance = _balance(tags[starts[-1] :] + tags[: starts[0]]) if starts else Counter()
    tags_after = {start: tags[start + 1 : end] for start, end in pairwise([*starts, len(tags)])}
    unmatched = {start: _first_unmatched(own) for start, own in tags_after.items() if is_cut_off[start]}
    reopened = {start: _reopening(tag, tags_after[start]) for start, tag in unmatched.items() if tag}
    few_reopen = 2 * sum(map(bool, reopened.values())) <= max(len(is_cut_off), 2)
    strays: list[int] = []  # the start and end of each piece of text to remove
    for start, balance in zip(starts, [*balances, last_balance], strict=False):
        if not (stray := unmatched.get(start)):
            continue
        name = stray["name"].lower()
        surplus = balance[name] < usual[name]
        if start == starts[-1] and len(is_cut_off) > 1:
            # The rest of the page can add a surplus tag or hide one, so two signs of three must agree.
            few_are_cut_off = 2 * sum(is_cut_off.values()) <= len(is_cut_off)
            words_follow = bool(_WORDS_NEXT.match(text, stray.end()))
            surplus = sum((surplus, few_are_cut_off, words_follow)) >= 2
        if (reopening := reopened[start]) and few_reopen and balance[name] == usual[name]:
            strays += (*stray.span(), *reopening)  # left in, the start tag would take in the signature
        elif surplus:
            strays += stray.span()
    cuts = [0, *strays, len(text)]
    return "".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _reopening(stray: re.Match[str], tags: list[re.Match[str]]) -> tuple[int, int] | None:
    """Return the span of the start tag by which a player reopened the element that `stray` closed, if any.

    It must be the next start tag, have the same name, follow some writing, and look like a player's markup.
    """
    later = (tag for tag in tags if tag.start() > stray.start() and not tag["end"])
    tag = next(later, None)
    if not tag or tag["name"].lower() != stray["name"].lower():
        return None
    if not _WORDS_NEXT.match(tag.string, stray.end()):
        return None
    rest = _PLAYERS_ATTRIBUTES.match(tag.string, tag.end("name"))
    return (tag.start(), rest.end()) if rest else None


def _body_starts(text: str, tags: list[re.Match[str]], engine: Engine, where: str) -> dict[int, bool]:
    """Map the index in `tags` of each body's start tag to whether that body may be cut off.

    Each start tag is given its index as an attribute, so that it can be recognised after parsing.
    """
    parts, done = [], 0
    for place, tag in enumerate(tags):
        if not tag["end"]:
            parts += [text[done : tag.end()], f" {_PLACE}={place} "]
            done = tag.end()
    posts = find(parse_document("".join(parts) + text[done:], where), engine.posts)
    bodies = (body for post in posts for body in find(post, engine.body)[:1])
    all_posts = set(posts)
    return {
        int(place): may_be_cut_off(body, all_posts)
        for body in bodies
        if (place := body.get(_PLACE, "")).isdecimal() and int(place) < len(tags)
    }


def _balance(tags: list[re.Match[str]]) -> Counter[str]:
    """Return the number of start tags minus the number of end tags, for each tag name."""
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
