"""The GM's word that a day or a night begins."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ..data.speech import Announcement
from .wording import as_line, spoken_lines

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_ORDINALS = (
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ROMAN = "- i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_NUMBERS = {word: n for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words.split())}
_SPELT = "|".join((_CARDINALS + _ROMAN[1:]).split())
_SPELT_ORDINAL = "|".join(_ORDINALS.split())

_PHASE = re.compile(
    rf"\b(?P<phase>day|night)(?: phase)?[ #:-]{{0,3}}(?P<number>\d{{1,3}}|(?<![a-z])(?:{_SPELT}))"
    r"\b(?![.,:]\d|['’]s)"
    rf"|\b(?:the )?(?P<ordinal>\d{{1,3}}(?=st|nd|rd|th)|{_SPELT_ORDINAL})(?:st|nd|rd|th)? "
    r"(?P<of>day|night)\b"
    r"|\b(?P<bare>night)(?:fall|time)?\b"
)
_LEAD = re.compile(
    r"(?:(?:and|so|thus|now|with that)\W+)*"
    r"(?:(?:it is|it['’]s|this is|we are in|we (?:now )?(?:enter|begin|start)|welcome to|on to|let|begin"
    r"|start|starting|begins"
    r"|(?:the )?(?:dawn|start|beginning|morning|opening)(?: of)?|good morning|game start|now|officially)\W+)*"
)
_BEGINS = re.compile(
    r"\W*(?:(?:has|have|is|will|may|now|officially|finally|hereby) )*"
    r"(?:begins?|begun|beginning|starts?|started|starting|dawns|dawned|opens?|opened|commences?|commenced"
    r"|falls|fallen"
    r"|breaks|here|underway|upon us|descends|arrived|go)\b(?P<when>[^.!]*)"
)
_LATER = re.compile(
    r"\W*(?:in|on|at|when|once|after|as soon|soon|shortly|tomorrow|tonight|later|next|around|if|sometime"
    r"|\w+day|\d)\b|.*\?"
)
_TITLE = re.compile(r"\s*$|\s*[^\w\s'’?]")
_NO_TITLE = re.compile(
    r"\W*(?:(?:the|final|official|current|first|second|third)\W+)*"
    r"(?:vote ?counts?|votes?|vc|tally|count|lynch(?:ed)?|ends?|ended|(?:is )?over|deadline|results?"
    r"|summary|recap|actions?"
    r"|reminder|extended|extension|continue[sd]|twilight|kill(?:ed)?|will)\b|.*\b(?:vote ?count|tally)"
)
_SENTENCE_END = re.compile(r"[.!;:,|–—]\s|\s-\s|[.!]")
_ENDED = re.compile(r"\b(?:over|end(?:s|ed)?)\W*(?:and )?")


def read_announcement(html: str) -> Announcement | None:
    """The day or night that a GM's post opens, if it opens one."""
    found = [said for run in _prominent_runs(html) for said in _announced(*run)]
    numbered = [said for said in found if said.number is not None]
    days = {said.number for said in numbered if said.phase == "day"}
    if len(days) > 2:
        return None  # an index of the game
    if not numbered:
        return found[0] if found else None
    return max(numbered, key=lambda said: (said.number, said.phase == "night"))


def _prominent_runs(html: str) -> Iterator[tuple[str, str, str]]:
    """Each bold or heading run, with what stands before and after it on its line."""
    for spans in spoken_lines(html):
        line = as_line([replace(span, bold=span.bold or span.heading) for span in spans])
        for run in re.finditer("b+", line.marks):
            start, end = run.span()
            parts = line.text[max(0, start - 80) : start], line.text[start:end], line.text[end : end + 80]
            before, text, after = (re.sub(r"\s+", " ", part.lower()) for part in parts)
            yield before, text, after


def _announced(before: str, text: str, after: str) -> Iterator[Announcement]:
    for phase in _PHASE.finditer(text):
        lead = _SENTENCE_END.split(before + text[max(0, phase.start() - 80) : phase.start()])[-1]
        lead = re.sub(r"^[\W_]+", "", _ENDED.split(lead)[-1])
        rest = (text[phase.end() : phase.end() + 80] + after)[:80]
        if not _LEAD.fullmatch(lead):
            continue
        if begins := _BEGINS.match(rest):
            if _LATER.match(begins["when"]) or ("will" in begins[0] and "now" not in begins[0]):
                continue
        elif _NO_TITLE.match(rest) or not _TITLE.match(text[phase.end() : phase.end() + 80]):
            continue
        number = phase["number"] or phase["ordinal"]
        yield Announcement(
            "day" if "day" in (phase["phase"], phase["of"]) else "night",
            None if number is None else int(number) if number.isdecimal() else _NUMBERS[number],
        )
