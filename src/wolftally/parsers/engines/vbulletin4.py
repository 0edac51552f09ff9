"""The URLs and page layout of vBulletin 4."""

from . import vbulletin3
from .engine import Engine, Route

_PAGER = "(//*[@id='pagination_top' or @id='pagination_bottom' or self::form[.pagination]])"

ENGINE = Engine(
    name="vbulletin4",
    routes=(
        Route(
            r"""(?x) (?P<path> [^?#]*/ (?: showthread\.php[/?] | threads/ ) )
            (?P<id>\d+) (?P<slug> -[^/?#&]* | (?=$|[/?#&]) )""",
            thread="{path}{id}{slug}",
            page="{thread}/page{page}",
            post="{thread}{join}p={post}#post{post}",
        ),
        *vbulletin3.ENGINE.routes,
    ),
    posts=("//li[#post_][.postcontainer]", "//*[#post_][.//*[.postcontent]]"),
    title=("//*[.threadtitle]",),
    own_links=("//*[.threadtitle]/a/@href", *vbulletin3.OWN_LINKS),
    page=(f"{_PAGER}//span[.selected]",),
    pager=(f"{_PAGER}//a",),
    zone=vbulletin3.ZONE,
    body=(
        ".//blockquote[.postcontent][1]",
        ".//*[.postcontent]",
        ".//div[#post_message_]/blockquote",
        ".//div[#post_message_]",
    ),
    author=(".//*[.username][1]", ".//*[.username_container]", vbulletin3.MEMBER_LINK),
    number=(".//a[.postcounter]", ".//a[#postcount]/@name"),
    date=(".//span[.date][1]", ".//*[.postdate]", ".//dl[.userstats]/dd[contains(.,':')][1]", ".//*[.date]"),
    hidden=("self::*[.postbitdeleted]", ".//span[.moderated]", ".//span[.deleted]"),
    hidden_words=("deleted", "moderated"),
    edit=(".//blockquote[.lastedited]", ".//div[.lastedited]"),
    not_body=".//blockquote[.signature] | .//blockquote[.lastedited] | .//div[.postfoot]",
    quotes=vbulletin3.QUOTES,
    one_offset=True,
)
