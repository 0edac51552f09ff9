"""The URLs and page layout of XenForo 1."""

from .engine import Engine
from .xenforo2 import ROUTES

_DATE = "*[.DateTime][not(ancestor::*[.editDate] or ancestor::*[.extraUserInfo])]"

ENGINE = Engine(
    name="xenforo1",
    routes=ROUTES,
    posts=("//li[#post-][@data-author]", "//*[#post-][.//*[.messageText]]"),
    title=("//div[.titleBar]/h1/text()",),
    page=("//*[.PageNav]/@data-page", "//*[.PageNav]//a[.currentPage]"),
    pager=("//*[.PageNav]/@data-last", "//*[.PageNav]//a"),
    body=(".//blockquote[.messageText][1]", ".//*[.messageText]"),
    author=("@data-author", ".//*[.username]"),
    number=(".//a[.postNumber]", ".//a[.hashPermalink]"),
    stamp=(".//a[.datePermalink]/*/@data-time", f".//abbr[@data-time]/self::{_DATE}/@data-time"),
    date=(
        ".//a[.datePermalink]/*/@title",
        f"(.//*[.messageMeta]//{_DATE})[1]/@title",
        f"(.//{_DATE})[1]/@title",
        f"(.//{_DATE})[1]",
    ),
    hidden=("self::*[.deleted]", "self::*[.moderated]", ".//*[.moderatedNotice]"),
    hidden_words=("deleted", "moderated"),
    edit=(".//div[.editDate]", ".//span[.editDate]"),
    not_body=".//div[.signature] | .//div[.editDate] | .//div[.messageMeta]",
)
