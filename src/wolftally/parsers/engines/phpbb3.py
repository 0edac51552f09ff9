"""The URLs and page layout of phpBB 3, in styles that descend from prosilver or subsilver2."""

from functools import partial

from .engine import HAS_DIGIT, Engine, Route

_route = partial(
    Route,
    thread="{root}viewtopic.php?t={id}",
    page="{thread}&start={offset}",
    post="{root}viewtopic.php?p={post}#p{post}",
)
_ANCHOR = "a[starts-with(@name,'p') and substring(@name,2)>0]"
_PAGER = "(//*[.pagination])[1]"
_ZONED = "[contains(.,'UTC') or contains(.,'GMT')]"
_NAME = "*[starts-with(@class,'username')]"
_NOTICE = ".//p[.post-notice]"

ENGINE = Engine(
    name="phpbb3",
    routes=(
        _route(r"(?P<root>[^?#]*/)(?:viewtopic|posting)\.php\?(?:[^#]*&)?t=(?P<id>\d+)"),
        _route(r"(?P<root>[^?#]*/)(?:[^/?#]*-t|topic)(?P<id>\d+)(?:-s?\d+)?\.html"),
    ),
    posts=(
        "//div[#p][.//*[.postbody] or self::*[.post]]",
        "//*[#p][.//*[.postbody]]",
        f"//{_ANCHOR}/ancestor::table[.tablebg][1][.//*[.postauthor]]",
    ),
    title=("//h2[.topic-title]", "//h2/a[contains(@href,'viewtopic')]"),
    own_links=(
        "//h2/a/@href",
        "//h1/a[contains(@href,'viewtopic')]/@href",
        "//a[contains(@href,'view=print')]/@href",
        "//form[contains(@action,'viewtopic')]/@action",
        "//a[contains(@href,'posting.php?mode=reply')]/@href",
    ),
    page=(
        f"{_PAGER}//li[.active]",
        f"{_PAGER}//strong[number()>0]",
        "//td[.nav][count(strong)=2]/strong[1]",
    ),
    pager=(
        f"{_PAGER}//*[self::a or self::strong or self::li[.active]]",
        "//td[.nav][count(strong)=2]/strong",
    ),
    per_page=("//input/@data-per-page",),
    total=(f"{_PAGER}/text(){HAS_DIGIT}",),
    offset=r"(?:[?&]start=|-t\d+-s?|topic\d+-)(\d+)",
    zone=(
        f"//*[self::li or self::p][.rightside]{_ZONED}",
        f"//p[.datetime]{_ZONED}",
        f"//*[contains(@id,'footer') or contains(@class,'footer')]//text(){_ZONED}[not(ancestor::a)]/..",
    ),
    clock=("//p[.time]", "//p[.rightside][contains(.,':')]"),
    made=("//input[@name='creation_time']/@value",),
    odd_view=tuple(
        f"//select[@name='{name}']/option[@selected][@value!='{usual}']"
        for name, usual in (("st", 0), ("sk", "t"), ("sd", "a"))
    ),
    plain_view="st=0&sk=t&sd=a",
    id=("@id", f".//{_ANCHOR}/@name"),
    body=(
        ".//div[.content][1]",
        "self::table//div[.postbody][1]",
        "self::table//*[.postbody][1]",
        ".//*[.content]",
        ".//*[contains(@class,'content') or contains(@class,'post-text')][not(.//*[.author])]",
    ),
    author=(
        f".//p[.author]//{_NAME}",
        ".//p[.author]//strong",
        ".//*[.postauthor]",
        f".//*[.postprofile]//{_NAME}",
        f".//*[.author]//{_NAME}",
        ".//*[.postprofile]/dt",
    ),
    number=(".//span[.post-number-bolded]",),
    stamp=(
        ".//p[.author]//time/@datetime",
        ".//time[not(ancestor::*[.postprofile] or ancestor::*[.notice])]/@datetime",
    ),
    date=(
        ".//p[.author]/text()",
        f".//*[.author]//text()[not(ancestor::strong or ancestor::{_NAME})]",
        ".//td[.gensmall]/div[a/img or a[contains(@href,'#p')]]/text()",
        ".//td[.gensmall]/div[last()]/text()",
        ".//*[contains(@class,'date') or contains(@class,'time')][not(ancestor-or-self::*[.postprofile])]",
    ),
    hidden=("self::*[.deleted]", f"{_NOTICE}[.deleted]", f"{_NOTICE}[.unapproved]"),
    hidden_words=("deleted", "unapproved"),
    # The notice has buttons for a moderator. A notice without buttons is on the reader's own post.
    uncounted=(f"{_NOTICE}[.unapproved][not(.//input)]",),
    # A notice can also say that the topic was bumped, or that its attachments are for members.
    edit=(
        f".//div[.notice]{HAS_DIGIT}[not(node()[1][self::br] or contains(.,'bumped'))]",
        f"self::table//*[.postbody]/following-sibling::*[.gensmall]{HAS_DIGIT}",
    ),
    not_body=".//div[.signature] | .//div[.notice] | .//dl[.postprofile] | .//div[.back2top]",
    # A spoiler has the same classes, but hides its text behind a button.
    quotes=".//div[.quotecontent][not(preceding-sibling::*[1]//*[self::input or self::button or @onclick])]",
)
