"""A post's body as lines of styled text, in the author's own words."""

from itertools import groupby

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from . import markup


class Span(Struct, frozen=True, gc=False):
    text: str = ""
    bold: bool = False
    struck: bool = False
    heading: bool = False
    size: float | None = None


_PARSER = etree.HTMLParser(remove_comments=True, remove_pis=True)


def own_lines(html: str) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]

    def walk(element: etree._Element, style: Span) -> None:
        if element.text:
            lines[-1].append(replace(style, text=element.text))
        for child in element:
            breaks = markup.breaks_line(child)
            if breaks:
                lines.append([])
            if not markup.is_foreign(child):
                inner = Span(
                    "",
                    style.bold or markup.is_bold(child),
                    style.struck or markup.is_struck(child),
                    style.heading or markup.is_heading(child),
                    markup.font_size(child) or style.size,
                )
                walk(child, inner)
            if breaks:
                lines.append([])
            if child.tail:
                lines[-1].append(replace(style, text=child.tail))

    walk(etree.fromstring(f"<body>{html}", _PARSER), Span())
    return [line for line in lines if line]


def bold_runs(html: str) -> list[str]:
    runs = (
        " ".join("".join(span.text for span in spans).split())
        for line in own_lines(html)
        for bold, spans in groupby(line, lambda span: span.bold)
        if bold
    )
    return [run for run in runs if run]
