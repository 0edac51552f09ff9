"""The URLs and page layout of XenForo 2."""

from .engine import Engine, Route

# Some boards give a kind of thread a prefix of its own in place of "threads".
ROUTES = tuple(
    Route(
        rf"(?P<path>[^?#]*/(?:index\.php\?)?{prefix}/(?:[^/?#&]*\.)?)(?P<id>\d+)(?=$|[/?#&])",
        thread="{path}{id}/",
        page="{thread}page-{page}",
        post="{thread}post-{post}",
        distinctive=distinctive,
    )
    for prefix, distinctive in (
        ("(?:threads|developer-diary)", True),
        (r"(?!(?:posts|members|forums)/[^/]*/?$)[\w-]+", False),
    )
)

_POST_TIME = "time[not(ancestor::*[.message-lastEdit] or ancestor::*[.message-userExtras])]"
_ABOUT = "//script[@type='application/ld+json'][contains(.,'DiscussionForumPosting')]"

ENGINE = Engine(
    name="xenforo2",
    routes=ROUTES,
    posts=(
        "//article[starts-with(@data-content,'post-') or starts-with(@id,'js-post-')]",
        "//*[#js-post-]",
    ),
    title=("//h1[.p-title-value]/text()",),
    page=("//*[.pageNav-page--current]",),
    pager=("//*[.pageNav-page]",),
    total=tuple(
        f"substring-after(substring-after({_ABOUT},'/{kind}Action\"'),'userInteractionCount\"')"
        for kind in ("Reply", "Comment")
    ),
    total_leaves_out=1,
    made=("substring-before(/html/@data-csrf,',')",),
    author_panel=(
        '<div class="message-cell message-cell--user"',
        '<div class="message-cell message-cell--main',
    ),
    id=("@data-content", "@id"),
    body=(
        ".//article[.message-body][1]//div[.bbWrapper][1]",
        ".//*[.message-body][1]//*[.bbWrapper][1]",
        ".//*[.bbWrapper][not(ancestor::*[.message-signature] or ancestor::*[.message-user])]",
        ".//*[.message-body]",
    ),
    author=("@data-author", ".//*[.message-name]", ".//*[.username]"),
    number=(
        ".//a[contains(@href,'post')][starts-with(normalize-space(),'#')][1]",
        ".//*[.message-attribution-opposite]//a[contains(.,'#')]",
        "substring-after(.//header//a[contains(.,'#')],'#')",
    ),
    stamp=(
        ".//header[1]//time[1]/@datetime",
        f".//*[contains(@class,'message-attribution')]//{_POST_TIME}/@datetime",
        f".//a[contains(@href,'post')]/{_POST_TIME}/@datetime",
        f".//{_POST_TIME}[.u-dt]/@data-timestamp",
        f".//{_POST_TIME}[.u-dt]/@datetime",
    ),
    date=(
        "substring-after(.//@data-lb-caption-desc,'·')",
        ".//*[.message-attribution-main]",
        ".//header//a[1]",
    ),
    hidden=(
        "self::*[.message--deleted]",
        ".//*[.messageNotice--moderated]",
        ".//*[.messageNotice--deleted]",
    ),
    hidden_words=("--deleted", "--moderated"),
    edit=(".//div[.message-lastEdit]",),
    not_body=".//aside[.message-signature] | .//div[.message-lastEdit] | .//footer[.message-footer]",
)
