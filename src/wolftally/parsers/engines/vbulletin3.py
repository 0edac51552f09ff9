"""The URLs and page layout of vBulletin 3, with the paths that later versions share."""

from .engine import HAS_DIGIT, Engine, Route

_QUERY_ROUTE = Route(
    r"(?P<root>[^?#]*/)(?:showthread|printthread|subscription)\.php\?(?:[^#]*&)?t=(?P<id>\d+)",
    thread="{root}showthread.php?t={id}",
    page="{thread}&page={page}",
    post="{root}showthread.php?p={post}#post{post}",
)
OWN_LINKS = (
    "//a[contains(@href,'printthread.php')]/@href",
    "//form[contains(@action,'showthread.php')]/@action",
    "//a[contains(@href,'goto=next')]/@href",
    "//a[@name='PageNav']/../@title",
)
MEMBER_LINK = ".//a[contains(@href,'member')]"  # the author's link comes first
ZONE = (
    "//*[@id='footer_time']",
    "//div[not(div)][span[.time]][contains(.,'GMT') or contains(.,'WEZ') or contains(.,'UTC')]",
)
# Quotes and code are a box under a label. A site's own spoiler looks alike, but has a button by its label.
QUOTES = (
    ".//div[contains(@style,'margin')][not(*[1]//input)]"
    "[*[.alt2] or table//td[.alt2] or (*[1][.smallfont] and (table or pre))]"
    " | .//input[@type='button']/parent::div[not(br)]/*[self::b or self::strong]"
)

_BODY = "div[#post_message_]"
# A hidden post has one of these icons by its title, where no player writes.
_IS_HIDDEN_ICON = "contains(@src,'/moderated.') or contains(@src,'/trashcan.')"
_HEAD = ".//a[starts-with(@name,'post')][1]/.."

ENGINE = Engine(
    name="vbulletin3",
    routes=(
        _QUERY_ROUTE,
        Route(
            r"(?P<path>[^?#]*/)(?P<id>\d+)(?P<slug>-[^/?#]*?)(?:-\d{1,3})?\.html",
            thread="{path}{id}{slug}.html",
            page="{path}{id}{slug}-{page}.html",
            post="{thread}?p={post}#post{post}",
        ),
    ),
    posts=(
        f"//div[#edit][.//{_BODY}]",
        f"//*[#post][.//{_BODY}]",
        f"//{_BODY}/ancestor::*[.//*[#postmenu_] or .//a[.bigusername]][1]",
    ),
    title=("//td[.navbar]/strong",),
    own_links=OWN_LINKS,
    page=(
        "//div[contains(@class,'pagenav')]//td[.alt2]//strong",
        "//div[contains(@class,'pagenav')]//*[.current]",
        "//div[contains(@class,'pagenav')]//*[self::strong or self::b][not(ancestor::a)][number()>0]",
    ),
    pager=("//div[contains(@class,'pagenav')]//*[self::a or self::strong or self::td[.vbmenu_control]]",),
    zone=ZONE,
    id=(f".//{_BODY}/@id",),
    body=(f".//{_BODY}",),
    author=(".//a[.bigusername]", ".//*[.bigusername]", ".//*[#postmenu_]/text()", ".//*[#postmenu_]//a"),
    number=(".//a[#postcount]/@name", ".//a[#postcount]"),
    date=(
        f"{_HEAD}//text()[not(ancestor::a[#postcount])]",
        ".//a[#postcount]/../following-sibling::div[1]",
        ".//td[.thead]//text()[not(ancestor::a)]",
        ".//*[contains(@class,'date')]",
    ),
    hidden=(f".//{_BODY}/preceding-sibling::*/descendant-or-self::img[{_IS_HIDDEN_ICON}]",),
    hidden_words=("/moderated.", "/trashcan."),
    edit=(f".//{_BODY}/following::em[span[.time] or parent::div[.smallfont]]{HAS_DIGIT}",),
    quotes=QUOTES,
    one_offset=True,
)
