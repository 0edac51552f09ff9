"""The URLs and page layout of MyBB 1.6 and 1.8."""

from functools import partial

from .engine import Engine, Route

_route = partial(
    Route,
    thread="{root}showthread.php?tid={id}",
    page="{thread}&page={page}",
    post="{thread}&pid={post}#pid{post}",
)
# The trail of links above the thread can hold a pager for the list of threads.
_PAGER = "//*[.pagination][not(self::*[.pagination_breadcrumb])][not(.//a[contains(@href,'forumdisplay')])]"
_DATE = "span[.post_date]"

ENGINE = Engine(
    name="mybb",
    merges_posts=True,
    routes=(
        _route(r"(?P<root>[^?#]*/)(?:showthread|printthread|newreply)\.php\?(?:[^#]*&)?tid=(?P<id>\d+)"),
        _route(r"(?P<root>[^?#]*/)thread-(?P<id>\d+)(?:-[\w-]+)?\.html"),
    ),
    posts=("//div[#post_][.//*[#pid_]]", "//*[#post_][.//*[.post_body]]"),
    own_links=(
        "//a[contains(@href,'printthread.php')]/@href",
        "//a[contains(@href,'newreply.php')]/@href",
        f"{_PAGER}//a/@href",
    ),
    page=(f"{_PAGER}//*[.pagination_current]",),
    pager=(f"{_PAGER}//*[self::a or self::span[.pages]]",),
    clock=("//*[@id='current_time']",),
    odd_view=("//td//div[contains(@style,'margin-left')]/a[contains(@href,'&mode=threaded')]",),
    plain_view="mode=linear",
    body=(".//div[#pid_][1]", ".//*[.post_body]"),
    author=(
        ".//div[.author_information]//span[.largetext]",
        ".//*[.author_information]/strong",
        ".//*[contains(@class,'author')]//a[contains(@href,'uid=') or contains(@href,'ser-')]",
        ".//*[.largetext]",
        ".//a[contains(@href,'action=profile') or contains(@href,'ser-')]",
    ),
    number=(".//a[contains(@href,'#pid')][starts-with(normalize-space(),'#')][1]",),
    # A recent date is in words, with the full form as its title.
    date=(
        f".//{_DATE}/span[not(self::*[.post_edit])]/@title | .//{_DATE}/text()",
        ".//*[.post_date]//text()[not(ancestor::*[.post_edit])]",
        "self::table//td[.tcat]/div[.smalltext][1]",
        "self::table//tr[last()]/td[1]/span[.smalltext]",
    ),
    hidden=("self::*[.unapproved_post]", "self::*[.deleted_post]"),
    keeps_number=("self::*[.deleted_post]",),
    hidden_words=("unapproved_post", "deleted_post"),
    edit=(
        ".//span[.post_edit][normalize-space()]",
        ".//*[#edited_by_][normalize-space()]",
        ".//*[.edited_post]",
    ),
    not_body=".//div[.signature] | .//div[.post_meta] | .//div[.post_controls]",
    one_offset=True,
)
