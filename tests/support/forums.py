"""Thread pages in each engine's markup, written from a list of posts.

Every page carries what trips a careless reader: a signature with a bold vote, a join date, an edit note.
Displayed dates are in UTC.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from html import escape

START = datetime(2026, 3, 20, 9, 0, tzinfo=UTC)
ORIGIN = "https://forum.example"
TITLE = "Wolves of Tarnwick"
SIGNATURE = "<b>Vote Sorrel</b> for reeve"


@dataclass
class Said:
    id: int
    author: str
    html: str
    time: datetime
    edited_at: datetime | None = None
    state: str = (
        ""  # why players don't see it: "deleted", "unapproved", "queued" (the reader's own), "flagged"
    )


def chatter(count, start=START):
    """That many posts, seven minutes apart, with gaps between their ids."""
    cast = ["Sorrel", "Mötley & Co", "Teasel", "Yarrow"]
    return [
        Said(
            500 + 3 * n,
            cast[n % 4],
            f"Thought {n}. <b>Vote {cast[n % 2 * 2]}</b>",
            start + n * timedelta(minutes=7),
        )
        for n in range(count)
    ]


@dataclass(frozen=True)
class Skin:
    """One engine. `path(page, per_page)` is a page's path, and `post(said, number)` one post's markup."""

    name: str
    path: Callable
    post: Callable
    pager: Callable
    around: str = "{}"

    def page(self, posts, number=1, per_page=10, origin=ORIGIN, moderated=True):
        """Page `number` of a thread of these posts. It is quicker if none can be `moderated`."""
        last = last_page(posts, per_page)
        skip = (number - 1) * per_page
        places = range(len(posts))[skip : skip + per_page]
        shown = "\n".join(self.marked(posts, n) if moderated else self.post(posts[n], n + 1) for n in places)
        near = sorted({1, last, *range(max(1, number - 1), min(last, number + 1) + 1)})
        links = {n: escape(self.path(n, per_page)) for n in near}
        return (
            f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>{TITLE}</title>\n'
            f'<link rel="canonical" href="{origin}{links[number]}"></head><body>\n'
            f"{self.pager(links, number, last, per_page) if last > 1 else ''}\n{self.around.format(shown)}\n"
            "<footer>A forum</footer></body></html>"
        )

    def marked(self, posts, place):
        """As a moderator sees it. XenForo gives no number of its own to a post that players don't see."""
        unnumbered = sum(bool(post.state) for post in posts[: place + 1]) * self.name.startswith("xenforo")
        html, state = self.post(posts[place], place + 1 - unnumbered), posts[place].state
        return re.sub(*MARKS[self.name][state], html, count=1, flags=re.S) if state else html


def _with_class(name):
    return r'^(<\w+)(?: class="([^"]*)")?', rf'\1 class="\2 {name}"'


def _before(tag, notice):
    return tag, notice + tag


_APPROVE = '<input type="submit" name="action[approve]">'
MARKS = {
    "xenforo2": {
        "deleted": _with_class("message--deleted"),
        "unapproved": _before('<article class="message-body', '<div class="messageNotice--moderated"></div>'),
    },
    "xenforo1": {"deleted": _with_class("deleted"), "unapproved": _with_class("moderated")},
    "phpbb3": {
        "deleted": _with_class("deleted"),
        "unapproved": _before('<div class="content', f'<p class="post-notice unapproved">{_APPROVE}</p>'),
        "queued": _before('<div class="content', '<p class="post-notice unapproved">Awaits approval.</p>'),
    },
    "mybb": {
        "deleted": _with_class("unapproved_post deleted_post"),
        "unapproved": _with_class("unapproved_post"),
    },
    "smf": {"unapproved": (r"^.*", r'<div class="approvebg">\g<0></div>')},
    "invision": {"unapproved": _with_class("ipsModerated")},
    "nodebb": {"deleted": _with_class("deleted")},
    "vbulletin3": {"unapproved": _before('<div id="post_message', '<img src="images/misc/moderated.gif">')},
    "vbulletin4": {"unapproved": _before('<div id="post_message', '<span class="moderated"></span>')},
}


def last_page(posts, per_page):
    return max(1, -(-len(posts) // per_page))


def _pager(around, current, other='<a href="{url}">{n}</a>'):
    def pager(links, number, last, per_page):
        items = "".join((current if n == number else other).format(n=n, url=url) for n, url in links.items())
        return around.format(items=items, number=number, last=last, per_page=per_page)

    return pager


def _edit(said, template):
    return template.format(at=said.edited_at, by=escape(said.author)) if said.edited_at else ""


def _xenforo2(p, n):
    name, link = escape(p.author), f"/threads/tarnwick.41/post-{p.id}"
    edit = '<div class="message-lastEdit">Edited <time datetime="{at:%Y-%m-%dT%H:%M:%S%z}"></time></div>'
    return f"""<article class="message js-post" id="js-post-{p.id}" data-content="post-{p.id}"
data-author="{name}"><div class="message-inner"><section class="message-user">
<h4 class="message-name"><a class="username" href="/members/9/">{name}</a></h4>
<dl class="message-userExtras"><dt>Joined</dt><dd>Jan 2, 2019</dd></dl></section>
<div class="message-main"><header class="message-attribution"><a class="message-attribution-main"
href="{link}"><time class="u-dt" datetime="{p.time:%Y-%m-%dT%H:%M:%S%z}">A while ago</time></a>
<div class="message-attribution-opposite"><a href="{link}">#{n:,}</a></div></header>
<article class="message-body"><div class="bbWrapper">{p.html}</div></article>{_edit(p, edit)}
<aside class="message-signature"><div class="bbWrapper">{SIGNATURE}</div></aside></div></div></article>"""


def _xenforo1(p, n):
    edit = '<div class="editDate"><span class="DateTime" title="{at:%b %d, %Y at %I:%M %p}"></span></div>'
    return f"""<li class="message" id="post-{p.id}" data-author="{escape(p.author)}">
<div class="messageInfo"><blockquote class="messageText">{p.html}</blockquote>{_edit(p, edit)}
<div class="signature">{SIGNATURE}</div><div class="messageMeta"><a class="datePermalink">
<span class="DateTime" title="{p.time:%b %d, %Y at %I:%M %p}">{p.time:%b %d, %Y}</span></a>
<a class="postNumber">#{n}</a></div></div></li>"""


def _phpbb3(p, n):
    edit = '<div class="notice">Last edited by {by} on {at:%a %b %d, %Y %I:%M %p}, edited 1 time.</div>'
    return f"""<div class="post" id="p{p.id}"><dl class="postprofile"><dt>{escape(p.author)}</dt>
<dd>Joined: Wed Jan 02, 2019 8:15 am</dd></dl><div class="postbody"><p class="author">by
<strong><a class="username">{escape(p.author)}</a></strong> » {p.time:%a %b %d, %Y %I:%M %p}</p>
<div class="content">{p.html}</div>{_edit(p, edit)}<div class="signature">{SIGNATURE}</div></div></div>"""


def _vbulletin3(p, n):
    edit = '<div class="smallfont"><em>Last edited by {by}; {at:%d %B %Y at %H:%M}.</em></div>'
    return f"""<table id="post{p.id}"><tr><td class="thead">
<a name="post{p.id}"></a>{p.time:%d %B %Y, %H:%M}</td>
<td class="thead">#<a id="postcount{p.id}" name="{n}">{n}</a></td></tr><tr><td><div id="postmenu_{p.id}">
<a class="bigusername">{escape(p.author)}</a></div>Join Date: Jan 2019</td><td>
<div id="post_message_{p.id}">{p.html}</div><div>________<br>{SIGNATURE}</div>{_edit(p, edit)}
</td></tr></table>"""


def _vbulletin4(p, n):
    edit = '<blockquote class="postcontent lastedited">Edited; {at:%m-%d-%Y at %I:%M %p}.</blockquote>'
    return f"""<li class="postbitlegacy postcontainer" id="post_{p.id}"><span class="postdate">
<span class="date">{p.time:%m-%d-%Y},&nbsp;<span class="time">{p.time:%I:%M %p}</span></span></span>
<a class="postcounter">#{n}</a><a class="username"><strong>{escape(p.author)}</strong></a>
<div id="post_message_{p.id}"><blockquote class="postcontent restore">{p.html}</blockquote></div>
{_edit(p, edit)}<blockquote class="signature">{SIGNATURE}</blockquote></li>"""


def _vbulletin5(p, n):
    edit = '<div class="b-post__edit">Last edited by {by}; {at:%m-%d-%Y, %I:%M %p}.</div>'
    return f"""<li class="b-post" data-node-id="{p.id}" data-node-publishdate="{p.time.timestamp():.0f}">
<div class="author"><a>{escape(p.author)}</a></div><a class="b-post__count">#{n}</a>
<div class="js-post__content-text">{p.html}</div>{_edit(p, edit)}<div class="post-signature">{SIGNATURE}</div>
<ul><li class="b-post b-comment" data-node-id="{p.id + 1}">
<div class="b-post__edit">Edited</div></li></ul></li>"""


def _invision(p, n):
    edit = '<span data-excludequote><b>Edited <time datetime="{at:%Y-%m-%dT%H:%M:%SZ}"></time></b></span>'
    return f"""<article id="elComment_{p.id}"><h3 class="cAuthorPane_author"><a>{escape(p.author)}</a>
<span>12</span></h3><div class="ipsComment_meta"><time datetime="{p.time:%Y-%m-%dT%H:%M:%SZ}"></time></div>
<div data-role="commentContent">{p.html}{_edit(p, edit)}</div>
<div data-role="memberSignature">{SIGNATURE}</div></article>"""


def _smf(p, n):
    edit = _edit(p, "Last Edit: {at:%B %d, %Y, %I:%M:%S %p} by {by}")
    return f"""<div class="post_wrapper"><div class="poster"><h4>{escape(p.author)}</h4></div>
<div class="keyinfo"><div class="smalltext">« <strong>{f"Reply #{n - 1}" if n > 1 else ""} on:</strong>
{p.time:%B %d, %Y, %I:%M:%S %p} »</div></div>
<div class="post"><div class="inner" id="msg_{p.id}">{p.html}</div>
</div><div class="moderatorbar"><div class="modified" id="modified_{p.id}">{edit}</div>
<div class="signature">{SIGNATURE}</div></div></div>"""


def _mybb(p, n):
    edit = _edit(p, "(Last modified: {at:%m-%d-%Y, %I:%M %p} by {by}.)")
    return f"""<div class="post" id="post_{p.id}"><div class="author_information"><strong>
<span class="largetext">{escape(p.author)}</span></strong></div><div class="post_head">
<a href="showthread.php?tid=41&amp;pid={p.id}#pid{p.id}">#{n}</a>
<span class="post_date">{p.time:%m-%d-%Y, %I:%M %p} <span class="post_edit">{edit}</span></span></div>
<div class="post_body" id="pid_{p.id}">{p.html}</div><div class="signature">{SIGNATURE}</div></div>"""


def _nodebb(p, n):
    edit = _edit(p, '<span class="timeago" title="{at:%Y-%m-%dT%H:%M:%S}.000Z"></span>')
    return f"""<li component="post" data-pid="{p.id}" data-index="{n - 1}" data-username="{escape(p.author)}"
data-timestamp="{p.time.timestamp():.0f}000"><div component="post/parent/content">{SIGNATURE}</div>
<small component="post/editor" data-editor="{"someone" if edit else ""}">last edited {edit}</small>
<div component="post/content">{p.html}</div></li>"""


def _paged(first, later):
    return lambda page, per_page: first if page == 1 else later.format(page=page, skip=(page - 1) * per_page)


_XENFORO_PATH = _paged("/threads/tarnwick.41/", "/threads/tarnwick.41/page-{page}")
SKINS = {
    skin.name: skin
    for skin in (
        Skin(
            "xenforo2",
            _XENFORO_PATH,
            _xenforo2,
            _pager(
                '<ul class="pageNav-main">{items}</ul>',
                '<li class="pageNav-page pageNav-page--current"><a href="{url}">{n}</a></li>',
                '<li class="pageNav-page"><a href="{url}">{n}</a></li>',
            ),
        ),
        Skin(
            "xenforo1",
            _XENFORO_PATH,
            _xenforo1,
            _pager('<div class="PageNav" data-page="{number}" data-last="{last}">{items}</div>', "{n}"),
            "<ol>{}</ol>",
        ),
        Skin(
            "phpbb3",
            _paged("/viewtopic.php?t=41", "/viewtopic.php?t=41&start={skip}"),
            _phpbb3,
            _pager('<div class="pagination"><ul>{items}</ul></div>', '<li class="active">{n}</li>'),
        ),
        Skin(
            "vbulletin3",
            _paged("/showthread.php?t=41", "/showthread.php?t=41&page={page}"),
            _vbulletin3,
            _pager('<div class="pagenav">{items}</div>', "<strong>{n}</strong>"),
        ),
        Skin(
            "vbulletin4",
            _paged("/showthread.php?41-tarnwick", "/showthread.php?41-tarnwick/page{page}"),
            _vbulletin4,
            _pager('<div id="pagination_top">{items}</div>', '<span class="selected">{n}</span>'),
            "<ol>{}</ol>",
        ),
        Skin(
            "vbulletin5",
            _paged("/forum/games/41-tarnwick", "/forum/games/41-tarnwick/page{page}"),
            _vbulletin5,
            _pager(
                '<input class="js-pagenum" value="{number}"> of <span class="pagetotal">{last}</span>', ""
            ),
            "<ul>{}</ul>",
        ),
        Skin(
            "invision",
            _paged("/topic/41-tarnwick/", "/topic/41-tarnwick/page/{page}/"),
            _invision,
            _pager(
                '<ul class="ipsPagination" data-pages="{last}" '
                'data-ipspagination-perpage="{per_page}">{items}</ul>',
                '<li class="ipsPagination_active">{n}</li>',
            ),
        ),
        Skin(
            "smf",
            _paged("/index.php?topic=41.0", "/index.php?topic=41.{skip}"),
            _smf,
            _pager('<div class="pagelinks">Pages: {items}</div>', "[<strong>{n}</strong>]"),
        ),
        Skin(
            "mybb",
            _paged("/showthread.php?tid=41", "/showthread.php?tid=41&page={page}"),
            _mybb,
            _pager('<div class="pagination">{items}</div>', '<span class="pagination_current">{n}</span>'),
        ),
        Skin(
            "nodebb",
            _paged("/topic/41/tarnwick", "/topic/41/tarnwick?page={page}"),
            _nodebb,
            lambda links, number, last, per_page: (
                f'<script>{{"pagination":{{"currentPage":{number},"pageCount":{last}}}}}</script>'
            ),
            "<ul>{}</ul>",
        ),
    )
}
DISCOURSE_PATH = "/t/tarnwick/41"


def discourse_json(posts, ids=None):
    """A Discourse topic with its first 20 posts, or with those whose ids are asked for."""
    wanted = {post.id for post in posts[:20]} if ids is None else set(ids)
    given = [
        {
            "id": post.id,
            "post_number": number,
            "username": post.author,
            "cooked": post.html,
            "created_at": post.time.isoformat(),
            "updated_at": (post.edited_at or post.time).isoformat(),
            "version": 2 if post.edited_at else 1,
            **({"hidden": True, "cooked": "<p>Flagged, and hidden.</p>"} if post.state == "flagged" else {}),
        }
        for number, post in enumerate(posts, 1)
        if post.id in wanted
    ]
    stream = {"stream": [post.id for post in posts]} if ids is None else {}
    return json.dumps(
        {"id": 41, "title": TITLE, "posts_count": len(posts), "post_stream": {"posts": given, **stream}}
    )
