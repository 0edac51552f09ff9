"""Reading the posts from one HTML page, with the first forum engine that finds any."""

import re
from datetime import datetime
from html import escape

from lxml import etree

from ...errors import ThreadError
from ..dates.displayed import DisplayedTime, read_date, read_stamp
from ..engines.engine import Engine, Paths, find, find_all, find_text, text_of
from ..engines.known import ENGINES
from .documents import END_MARK, hidden_markup, is_cut_short, parse_document, without_panels
from .entries import Page, RawPost
from .footers import read_footer
from .pagers import first_number, locate
from .session_ids import without_sessions
from .stray_tags import may_be_cut_off, without_strays
from .walls import no_posts_error

_Bodies = dict[etree._Element, etree._Element | None]  # each post, and its body

_ID = re.compile(r"\d{1,20}")
_TITLE = ("//meta[@property='og:title']/@content", "/html/head/title", "//title")
_EDIT_STAMP = ".//@datetime | .//@data-timestamp | .//@data-time | .//@title"
_TANGLED = (
    "On {}, the markup is so broken that the posts can't be told apart. "
    "Choose the forum's default style, and load or save the page again."
)
_DATE_AND_TIME = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d{2,4}\D{1,6}\d\d?[:h]\d\d")
_DATE = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)(?!\d)")
_NOT_IN_SIGNATURE = "[not(ancestor::*[contains(@class,'signature')])]"
_MOST_STRAYS = 10  # stray end tags that can be removed from one post


def read_page(text: str, where: str, url: str | None = None, likely: Engine | None = None) -> Page:
    """Read a page, or raise `ThreadError`. `where` names it in errors; the `likely` engine is tried first."""
    if likely and likely.author_panel:
        text = without_panels(text, *likely.author_panel)
    frame, engine, bodies = _find_posts(text, where, likely)
    elements = list(bodies)
    if is_cut_short(text, elements[-1]):
        raise ThreadError(f"{where} is cut short. Load or save the page again, and let it finish.")
    hidden = _hidden(bodies, engine) if any(word in text for word in engine.hidden_words) else set()
    # An unclosed tag nests the later posts inside an earlier post. Detached, each post stands alone.
    for element in reversed(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)
    language = language_of(frame)
    read = (_read_entry(post, body, engine, language, where, post in hidden) for post, body in bodies.items())
    entries = _without_repeats([entry for entry in read if entry])
    if not entries:
        raise no_posts_error(text, where)
    # If the rest of the page still holds a post, then broken markup hid that post from the first search.
    missed = (_read_entry(*pair, engine, language, where, False) for pair in _bodies(frame, engine).items())
    if {entry.id for entry in missed if entry} - {entry.id for entry in entries}:
        raise ThreadError(_TANGLED.format(where))
    if find(frame, engine.odd_view):
        raise ThreadError(
            f"{where} shows the posts in another order, or only some of them. In your settings on the forum, "
            "choose all posts, oldest first and not threaded. Then load or save the page again."
        )
    page = Page(engine=engine, entries=entries, title=find_text(frame, engine.title + _TITLE))
    locate(page, frame, url, text[:2_000])
    page.footer = read_footer(frame, engine, language)
    page.fetched = page.footer.now
    has_ambiguous_date = any(
        isinstance(entry.time, DisplayedTime) and len(set((entry.time.days or {}).values())) > 1
        for entry in entries
    )
    if has_ambiguous_date:
        page.other_dates = _other_dates(frame, elements, language)
    return page


def language_of(frame: etree._Element) -> str:
    """Return the page's language without its region, such as "en", or "" if the page states none."""
    stated = frame.get("lang") or frame.get("xml:lang") or ""
    return stated.lower().replace("_", "-").split("-")[0]


def _other_dates(
    frame: etree._Element, posts: list[etree._Element], language: str
) -> tuple[DisplayedTime, ...]:
    """Return the dates that the forum wrote around the posts, which can show the order of day and month.

    Signatures are left out, as a player can write a date in any order.
    """
    texts = _DATE_AND_TIME.findall(text_of(frame))[:50]
    # The bodies are empty by now. A second date that every post has is when its author joined.
    pairs = [_DATE.findall(" ".join(find_all(post, f".//text(){_NOT_IN_SIGNATURE}")))[:2] for post in posts]
    if all(len(pair) == 2 for pair in pairs):
        texts += [text for pair in pairs for text in pair]
    return tuple(filter(None, (read_date(text, language) for text in texts)))


def _find_posts(text: str, where: str, likely: Engine | None) -> tuple[etree._Element, Engine, _Bodies]:
    """Return the page's tree, its engine and its posts, after removing stray end tags that cut posts off."""
    engines = [likely, *ENGINES.values()] if likely else list(ENGINES.values())
    for _ in range(_MOST_STRAYS + 1):
        frame = parse_document(text, where)
        for engine in engines:
            if bodies := _bodies(frame, engine):
                break
        else:
            raise no_posts_error(text, where)
        posts = set(bodies)
        cut_off = any(body is not None and may_be_cut_off(body, posts) for body in bodies.values())
        if not cut_off or (mended := without_strays(text, engine, where)) == text:
            return frame, engine, bodies
        text = mended
    raise ThreadError(_TANGLED.format(where))


def _bodies(frame: etree._Element, engine: Engine) -> _Bodies:
    return {post: next(iter(find(post, engine.body)), None) for post in find(frame, engine.posts)}


def _hidden(bodies: _Bodies, engine: Engine) -> set[etree._Element]:
    """Return the posts that players don't see. A sign inside a body or a nested post doesn't count."""
    inner = {*bodies, *bodies.values()}

    def is_own(sign: etree._Element, post: etree._Element) -> bool:
        return next((node for node in (sign, *sign.iterancestors()) if node in inner), post) is post

    return {
        post
        for post in bodies
        if any(is_own(sign, post) for path in engine.hidden for sign in find_all(post, path))
    }


def _read_entry(
    post: etree._Element,
    body: etree._Element | None,
    engine: Engine,
    language: str,
    where: str,
    hidden: bool,
) -> RawPost | None:
    """Read a post, emptying its body. Return None for an advert or a placeholder with a post's markup."""
    ids = find(post, engine.id)
    if len(set(ids)) > 1:
        raise ThreadError(_TANGLED.format(where))
    post_id = _ID.search(ids[0]) if ids else None
    # A post with no body of its own can have been given the body of a post nested in it.
    if not post_id or body is None or post not in (body, *body.iterancestors()):
        signs = engine.number + engine.stamp + engine.date
        gone = hidden or "deleted" in post.get("class", "")
        if post_id and find_text(post, signs) and not gone:
            raise ThreadError(
                f"{where} does not show the text of the post with id {post_id[0]}. "
                "If you ignore its author, stop ignoring them and load the page again."
            )
        return None
    notes = find(post, engine.edit)
    edited_at = _edit_time(notes[0], language) if notes else None
    # The body is emptied first, so that nothing in a player's text can pass for an author or a date.
    html = _take_body(body, engine, where)
    number = first_number(find_text(post, engine.number))
    return RawPost(
        id=post_id[0],
        number=None if number is None else number + 1 - engine.counts_from,
        author=find_text(post, engine.author) or "Guest",
        html=html,
        time=_stamp(post, engine.stamp) or _date(post, engine.date, language),
        edited=bool(notes),
        edited_at=edited_at,
        hidden=hidden,
        keeps_number=hidden and bool(find(post, engine.keeps_number)),
        uncounted=hidden and bool(find(post, engine.uncounted)),
    )


def _take_body(body: etree._Element, engine: Engine, where: str) -> str:
    """Return the body's HTML without the forum's additions, and empty the body in the tree."""
    if len(body):
        if any(find(markup, engine.posts) for markup in hidden_markup(body)):
            raise ThreadError(
                f"On {where}, a post leaves a comment or tag open that hides the posts after it. "
                "Have it corrected on the forum, or correct it in a saved copy."
            )
        for addition in find_all(body, engine.not_body) if engine.not_body else ():
            addition.tag = "script"  # to be stripped with the real scripts
        for quote in find_all(body, engine.quotes) if engine.quotes else ():
            quote.tag = "cite" if quote.tag in ("b", "strong") else "blockquote"
        etree.strip_elements(body, etree.Comment, "script", "style", END_MARK, with_tail=False)
    if len(body):
        body.attrib.clear()
        body.tag = "div"
        whole = etree.tostring(body, method="html", encoding="unicode", with_tail=False)
        html = whole[len("<div>") : -len("</div>")]
    else:
        html = escape(body.text or "", quote=False)
    body.text = None
    del body[:]
    return without_sessions(html.strip())


def _stamp(post: etree._Element, paths: Paths) -> datetime | None:
    marks = (mark.strip() for path in paths for mark in find_all(post, path)[:1])
    return next(filter(None, map(read_stamp, marks)), None)


def _date(post: etree._Element, paths: Paths, language: str) -> DisplayedTime | None:
    texts = (" ".join(map(text_of, find_all(post, path))).strip() for path in paths)
    return next(filter(None, (read_date(text, language) for text in texts if text)), None)


def _edit_time(note: etree._Element | str, language: str) -> datetime | DisplayedTime | None:
    marks = [] if isinstance(note, str) else find_all(note, _EDIT_STAMP)
    stamps = (read_stamp(mark) for mark in marks)
    dates = (read_date(text, language) for text in (*marks, text_of(note)) if re.search(r"\d[:h]\d", text))
    return next(filter(None, stamps), None) or next(filter(None, dates), None)


def _without_repeats(entries: list[RawPost]) -> list[RawPost]:
    """Return one entry for each id, preferring an entry with a number.

    Adverts and featured answers reuse a post's id, but only the real post has a number.
    """
    best: dict[str, RawPost] = {}
    for entry in entries:
        if entry.id not in best or (best[entry.id].number is None and entry.number is not None):
            best[entry.id] = entry
    return [entry for entry in entries if best[entry.id] is entry]
