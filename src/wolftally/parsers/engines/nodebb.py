"""The URLs and page layout of NodeBB."""

from .engine import HAS_DIGIT, Engine, Route

_PAGINATION = "substring-after(//script[contains(.,'\"pageCount\":')],'\"pagination\":')"
_OWN = "[not(ancestor::*[@component='post/parent'])]"  # skips the preview of the post being replied to

ENGINE = Engine(
    name="nodebb",
    post_format="markdown",
    routes=(
        Route(
            r"(?P<root>[^?#]*/)topic/(?P<id>\d+)(?P<slug>/[^/?#]+|)",
            thread="{root}topic/{id}{slug}",
            page="{thread}?page={page}",
            post="{root}post/{post}",
        ),
    ),
    # Replies that a reader has unfolded under a post are copies of later posts.
    posts=("//*[@component='post'][not(ancestor::*[@component='post/replies'])]",),
    title=("//*[@component='topic/title']",),
    page=(
        f"substring-before(substring-after({_PAGINATION},'\"currentPage\":'),',')",
        "//*[.pagination]//li[.active]",
    ),
    pager=(
        f"substring-before(translate(substring-after({_PAGINATION},'\"pageCount\":'),'}}',','),',')",
        "//*[.pagination]//a/@data-page",
    ),
    id=("@data-pid", f"substring-after((.//a[contains(@href,'/post/')]{_OWN})[1]/@href,'/post/')"),
    body=(".//div[@component='post/content'][1]", ".//*[@component='post/content']"),
    author=("@data-username", ".//a/@data-username", f".//a[contains(@href,'/user/')]{_OWN}/text()"),
    number=("@data-index",),
    stamp=("@data-timestamp", ".//*[@itemprop='datePublished']/@content", f".//*[.timeago]{_OWN}/@title"),
    hidden=("self::*[.deleted]",),
    hidden_words=("deleted",),
    edit=(
        ".//*[@component='post/editor']"
        f"[string(@data-editor) or (not(@data-editor) and */@title{HAS_DIGIT})]",
        ".//*[@component='post/edit-indicator'][not(self::*[.hidden])]",
    ),
    not_body=".//div[@component='post/signature']",
    counts_from=0,
    hides_numbers=True,
)
