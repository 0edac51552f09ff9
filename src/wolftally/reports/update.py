"""Drafts the GM's next post, in set forms that wolftally can read back (see docs/gm-posts.md).

The night's news and the closing account stand in quotes. They hold a book's or a player's own words, and
nothing in a quote is read back as the GM's statement.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from ..data.results.tally import Tally
from ..data.results.update import SILENCED_LABEL, Bulletin, Dusk, Ending, Morning, Reveal
from .document import Document, Line, Piece, as_json, bold, faint, render
from .layouts.tally import tally_bbcode
from .layouts.templating import ReadyMade, filled, finished, ready_made, template_error
from .night import DRAW
from .tally import verdict, verdict_line
from .tally_formats import tally_data

_QUOTE_TAG = re.compile(r"\[/?quote\b[^\]]*\]", re.I)
STORY = "(The story goes here.)"
# Without these parts, the thread would not show the game moving on, or the players would not be told of it.
_NEEDED = ("count", "night_news", "substitutes", "next_phase", "ending")


def render_update(post: Bulletin, fmt: str = "text", story: str | None = None) -> str:
    """Return the post as "text", "bbcode", "markdown" or "json". A missing `story` gets a placeholder."""
    if fmt == "json":
        return as_json(update_data(post))
    parts = _parts(post, fmt)
    if story is not None:
        # The story keeps the GM's own tags, but stands in a quote, so that it is never read back as news.
        told = _QUOTE_TAG.sub("", story).strip()
        parts["story"] = ReadyMade(f"[quote]{told}[/quote]" if told else "")
    text = filled(post.layout, "update", parts | _facts(post), fmt)
    for name in _NEEDED:
        if "".join(parts[name].split()) not in "".join(text.split()):
            raise template_error("update", f"it leaves out {{{{ {name} }}}}, which this post needs")
    return finished(text, fmt)


def update_data(post: Bulletin) -> dict[str, Any]:
    data = {name: getattr(post, name) for name in Bulletin.__struct_fields__ if name != "layout"}
    return data | {"count": post.count and tally_data(post.count), "text": render_update(post)}


def _parts(post: Bulletin, fmt: str) -> dict[str, ReadyMade]:
    news: Document = []
    if post.night is not None:
        news = [
            [bold(f"Night {post.night}")],
            *([line] for line in post.news),
            *_role_lines(post.night_reveals),
        ]
    phase = _dusk_lines(post.dusk) if post.dusk else _morning_lines(post.morning) if post.morning else ()
    count = tally_bbcode(post.count, _result_line(post.count), fmt) if post.count else ""
    return {
        "count": ReadyMade(count.rstrip()),
        "flips": _quoted([*_removal_lines(post), *_role_lines(post.day_reveals)]),
        "story": ready_made([[faint(STORY)]]),
        "night_news": _quoted(news),
        "substitutes": ready_made([f"{sub.newcomer} replaces {sub.out}."] for sub in post.subs),
        "next_phase": ready_made(phase),
        "ending": ReadyMade("\n\n".join(filter(None, _ending_parts(post.ending))) if post.ending else ""),
    }


def _facts(post: Bulletin) -> dict[str, Any]:
    """Return the plain facts that a template may word in its own way."""
    return {
        "kind": "dusk" if post.dusk else "dawn" if post.morning else "ending",
        "day": post.morning.day if post.morning else post.dusk.night if post.dusk else None,
        "living": list(post.morning.living if post.morning else post.living),
        "dead": [*post.dead_by_day, *post.dead],
    }


def _quoted(lines: Iterable[Line]) -> ReadyMade:
    text = render(list(lines), "bbcode").rstrip()
    return ReadyMade(f"[quote]{text}[/quote]" if text else "")


def _result_line(count: Tally) -> Line:
    """Return the day's result, without its "Result:" label if it says that nobody is lynched.

    The reader of GMs' posts misses "nobody" after a label, and could take a night's victim for the day's.
    """
    if count.lynched or not count.day:
        return verdict_line(count)
    if count.words.lynched in ("lynched", "eliminated"):
        return [bold(verdict(count))]
    return [bold(f"{verdict(count)} There is no lynch.")]  # the reader may not know this game's own word


def _removal_lines(post: Bulletin) -> Iterator[Line]:
    """Yield a line for each player who left in the course of the day, as the count doesn't tell of them."""
    if count := post.count:
        at_the_close = {*count.lynched, *count.autolynched, *count.also_dead}
        yield from ([f"{name} is out of the game."] for name in post.dead_by_day if name not in at_the_close)


def _role_lines(reveals: Iterable[Reveal]) -> Iterator[Line]:
    for reveal in reveals:
        yield [bold(reveal.player), f" was: {', '.join(reveal.roles)}"]


def _deadline_line(deadline: datetime) -> Line:
    return [bold("Deadline:"), f" {deadline:%a %d %b %Y, %H:%M} UTC"]


def _dusk_lines(dusk: Dusk) -> Iterator[Line]:
    yield [Piece(f"Night {dusk.night} begins", "title")]
    if dusk.deadline:
        yield _deadline_line(dusk.deadline)


def _morning_lines(morning: Morning) -> Iterator[Line]:
    yield [Piece(f"Day {morning.day} begins", "title")]
    yield [bold(f"Alive ({len(morning.living)}):"), " ", ", ".join(morning.living)]
    if morning.silenced:
        yield [f"{SILENCED_LABEL}: {', '.join(morning.silenced)}"]
    if morning.majority:
        yield [f"A majority is {morning.majority}."]
    if morning.deadline:
        yield _deadline_line(morning.deadline)


def _ending_parts(ending: Ending) -> Iterator[str]:
    head: Document = [[Piece("Game over", "title")]]
    if ending.side:
        head.append(
            [f"The win goes to {ending.side}: {', '.join(ending.winners)}" if ending.winners else DRAW]
        )
    yield ready_made(head)
    if any(reveal.roles for reveal in ending.cast):
        yield _quoted([[bold("The roles")], *_role_lines(ending.cast)])
    for night in ending.nights:
        yield _quoted(
            [[bold(f"Night {night.night}")], *([line] for step in night.log for line in step.lines)]
        )
