"""The URLs and page layout of Simple Machines Forum 1.1, 2.0 and 2.1."""

from .engine import Engine, Route

_PAGER = "(//*[.pagelinks] | //td[.middletext][a[.navPages]])[1]"
_BODY = "div[#msg_][.inner]"

ENGINE = Engine(
    name="smf",
    routes=(
        Route(
            r"""(?x) (?P<root>[^?#]*?/) (?:index\.php)?
            (?: /topic, | \? (?:[^#]*[;&])? topic= ) (?P<id>\d+)""",
            thread="{root}index.php?topic={id}.0",
            page="{root}index.php?topic={id}.{offset}",
            post="{root}index.php?topic={id}.msg{post}#msg{post}",
        ),
    ),
    posts=(
        "//div[.post_wrapper]",
        f"//{_BODY}/ancestor::*[.//*[.poster]][1]",
        "//div[#subject_]/ancestor::table[2][.//div[.post]]",
    ),
    title=("//*[@id='top_subject'][not(self::td)]",),
    own_links=(
        "//a[contains(@href,'action=printpage')]/@href",
        "//link[contains(@href,'prev_next')]/@href",
        "//a[contains(@href,'prev_next')]/@href",
    ),
    page=(f"{_PAGER}//*[.current_page]", f"{_PAGER}//*[self::strong or self::b][number()>0]"),
    pager=(f"{_PAGER}//a",),
    offset=r"topic[=,]\d+\.(\d+)",
    clock=(
        "//*[.user]/time",
        "//*[@id='time' or @id='current_time']",
        "//*[.time]",
        "//td[.titlebg2]/span[.smalltext]",
    ),
    made=("//*[@id='inner_wrap' or @id='upper_section']//*[.user]/time/@datetime",),
    id=(f".//{_BODY}/@id", ".//*[#subject_]/@id", ".//*[#msg_]/@id"),
    body=(".//div[#msg_][1]", ".//div[.post]"),
    author=(
        ".//div[.poster]//h4/a[contains(@href,'action=profile')]",
        ".//*[.poster]//h4",
        ".//*[.poster]//a[contains(@href,'profile')]",
        ".//td[1]/b[1]",
        ".//a[contains(@href,'action=profile')]",
    ),
    number=(
        ".//span[.page_number]",
        "substring-after(.//*[.keyinfo]//div[.smalltext]/*[1],'#')",
        "substring-after(.//div[#subject_]/following-sibling::div[.smalltext]/b[1],'#')",
    ),
    date=(
        ".//div[.postinfo]/a[.smalltext]",
        ".//*[.keyinfo]//*[.smalltext][not(self::*[.modified])][1]",
        ".//div[#subject_]/following-sibling::div[.smalltext][1]",
        ".//*[.keyinfo]//a[contains(.,':')][not(ancestor::*[#subject_])]",
    ),
    hidden=("(. | ..)[contains(@class,'approvebg')]",),
    hidden_words=("approvebg",),
    edit=(
        ".//*[self::div or self::span or self::td][#modified_][normalize-space()]",
        ".//div[.modified][normalize-space()]",
        ".//span[.edited]/@title",
    ),
    not_body=".//div[.moderatorbar] | .//div[.signature] | .//div[.under_message]",
    counts_from=0,
    can_reverse=True,
)
