"""NodeBB."""

from .engine import Engine, Route

_PAGINATION = "substring-after(//script[contains(.,'\"pageCount\":')],'\"pagination\":')"

ENGINE = Engine(
    name="nodebb",
    routes=(
        Route(
            r"(?P<root>[^?#]*/)topic/(?P<id>\d+)(?P<slug>/[^/?#]+|)",
            thread="{root}topic/{id}{slug}",
            page="{thread}?page={page}",
            post="{root}post/{post}",
        ),
    ),
    # Replies that a reader has unfolded under a post are copies of later posts.
    posts=("//*[@component='post'][@data-pid][not(ancestor::*[@component='post/replies'])]",),
    title=("//*[@component='topic/title']",),
    page=(
        f"substring-before(substring-after({_PAGINATION},'\"currentPage\":'),',')",
        "//*[.pagination]//li[.active]",
    ),
    pager=(
        f"substring-before(translate(substring-after({_PAGINATION},'\"pageCount\":'),'}}',','),',')",
        "//*[.pagination]//a/@data-page",
    ),
    id=("@data-pid",),
    body=(".//div[@component='post/content'][1]", ".//*[@component='post/content']"),
    author=("@data-username", ".//*[@itemprop='author']/@data-username", ".//a/@data-username"),
    number=("@data-index",),
    stamp=("@data-timestamp", ".//*[@itemprop='datePublished']/@content", ".//*[.timeago]/@title"),
    edit=(".//*[@component='post/editor'][string(@data-editor)]",),
    not_body=".//div[@component='post/signature']",
    counts_from=0,
    hides_numbers=True,
)
