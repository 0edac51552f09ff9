"""The URLs and page layout of vBulletin 5 and later."""

from . import vbulletin3
from .engine import Engine, Route

_NOT_IN_COMMENT = "[not(ancestor::li[.b-comment])]"

ENGINE = Engine(
    name="vbulletin5",
    routes=(
        Route(
            r"""(?x) (?P<path>[^?#]*/) (?P<id>\d+) (?P<slug> -[^/?#.]* | )
            (?= /page\d | /?$ | /?[?#] | \.html )""",
            thread="{path}{id}{slug}",
            page="{thread}/page{page}",
            post="{thread}?p={post}#post{post}",
        ),
    ),
    posts=("//li[.b-post][not(self::*[.b-comment])]",),
    own_links=("//form[.pagenav-form]/@action",),
    page=("//input[.js-pagenum]/@value",),
    pager=("//*[.pagetotal]",),
    zone=("//*[@id='footer-current-datetime']",),
    id=("@data-node-id", ".//a[#post][1]/@id", "substring-after(.//a[.b-post__count]/@href,'#')"),
    body=(".//div[.js-post__content-text][1]",),
    author=(
        ".//div[.author][1]",
        ".//*[.author]",
        ".//*[@itemprop='author']//*[@itemprop='name']",
        vbulletin3.MEMBER_LINK,
    ),
    number=(".//a[.b-post__count][1]",),
    stamp=("@data-node-publishdate", f".//time{_NOT_IN_COMMENT}/@datetime"),
    date=(".//*[.b-post__timestamp][1]",),
    hidden=("self::*[.b-post--deleted]", "self::*[.b-post--unapproved]"),
    hidden_words=("--deleted", "--unapproved"),
    edit=(f".//div[.b-post__edit]{_NOT_IN_COMMENT}", f".//*[.b-post__edit]{_NOT_IN_COMMENT}"),
    not_body=".//div[.post-signature] | .//div[.b-post__edit] | .//li[.b-comment]",
    quotes=vbulletin3.QUOTES,
    one_offset=True,
)
