"""The URLs and page layout of Invision Community 4 and 5."""

from .engine import Engine, Route

_HEADING = "*[contains(@class,'cAuthorPane_author') or contains(@class,'ipsEntry__username')]"
_EDIT = (
    ".//time/ancestor::*[@data-excludequote or self::*[.ipsEdited] or "
    "self::span[.ipsType_light][strong/time]][not(ancestor::blockquote)]"
)

ENGINE = Engine(
    name="invision",
    routes=(
        Route(
            r"""(?x) (?P<path> [^?#]*/ (?: index\.php\?/ (?:forums/)? )? topic/ )
            (?P<id>\d+) (?P<slug> -[^/?#&]* | )""",
            thread="{path}{id}{slug}/",
            page="{thread}page/{page}/",
            post="{thread}{join}do=findComment&comment={post}",
        ),
    ),
    posts=("//article[#elComment_]", "//*[#elComment_]"),
    title=("//h1[.ipsType_pageTitle]", "//h1[.ipsPageHeader__title]"),
    page=("//*[.ipsPagination_active]", "//*[.ipsPagination__active]"),
    pager=("//*[.ipsPagination]/@data-pages", "//*[.ipsPagination]//a"),
    per_page=("//@data-ipspagination-perpage",),
    body=(".//div[@data-role='commentContent'][1]", ".//*[.ipsType_richText]", ".//*[.ipsRichText]"),
    author=(
        f".//h3/self::{_HEADING}//a[1][not(ancestor::*[.ipsEntry__group])]",
        f".//h3/self::{_HEADING}//text()",  # a guest has no link
        f".//{_HEADING}//a[1]",
        f".//{_HEADING}//text()",
        "substring-before(substring-after(.//@data-quotedata,'\"username\":\"'),'\"')",
    ),
    stamp=(
        ".//div[.ipsComment_meta]//time/@datetime",
        ".//*[.ipsEntry__date]/descendant-or-self::time/@datetime",
        ".//time/@datetime",
    ),
    hidden=("self::*[.ipsModerated]",),
    hidden_words=("ipsModerated",),
    edit=(_EDIT,),
    not_body=f"{_EDIT} | .//div[@data-role='memberSignature']",
)
