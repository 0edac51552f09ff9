"""The public count in the GM's own layout. docs/layouts.md lists the values that a template gets."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...data.results.tally import Tally, Vote, Wagon
from ...data.results.update import SIGNATURE
from ...data.speech import NO_LYNCH
from ...data.times import read_zone
from .. import tally as standard
from ..activity import last_day_away
from ..document import Line, Piece, link
from .templating import filled, finished, ready_made


def tally_in_layout(tally: Tally, fmt: str) -> str:
    return finished(tally_bbcode(tally, standard.verdict_line(tally), fmt), fmt)


def tally_bbcode(tally: Tally, verdict: Line, fmt: str) -> str:
    """Return the filled template, always signed, as an unsigned count would be read as the GM's words."""
    assert tally.layout and not tally.gm_view
    values = _values(tally, verdict)
    text = filled(tally.layout, "tally", values, fmt)
    return text if SIGNATURE in text else f"{text}\n{values['signature']}\n"


def _values(tally: Tally, verdict: Line) -> dict[str, Any]:
    assert tally.layout
    is_closed = standard.has_closed(tally)
    away = dict.fromkeys(tally.absent) if is_closed else tally.away
    zone = read_zone(tally.layout.zone)
    local_deadline = tally.deadline and tally.deadline.astimezone(zone)
    return {
        "title": standard.tally_title(tally),
        "day": tally.day,
        "number": tally.number,
        "is_final": tally.status == "final",
        "wagons": [_wagon(tally, wagon) for wagon in tally.wagons],
        "not_voting": list(tally.not_voting),
        "living": list(tally.living),
        "majority": tally.majority if tally.day and not is_closed else None,
        "lynch": tally.words.lynch,
        "gm": tally.words.gm,
        "result": ready_made([verdict] if is_closed else []),
        "news": ready_made([line] for line in standard.news_lines(tally, with_absent=False)),
        "absent": list(tally.absent),
        "away": [
            {"name": name, "until": last_day_away(until) if until else ""} for name, until in away.items()
        ],
        "deadline": standard.deadline_in_words(tally),
        "local_deadline": standard.deadline_in_words(tally, zone, with_time_left=False),
        "countdown": f"{local_deadline:%Y-%m-%d %H:%M:%S}" if local_deadline and not is_closed else "",
        "unsettled": ready_made(standard.unsettled_lines(tally)),
        "notes": ready_made(standard.note_lines(tally, to_post=True)),
        "new_notes": ready_made(standard.note_lines(_since_the_last_count(tally), to_post=True)),
        "signature": ready_made([standard.signature(tally)]),
        "gm_note": tally.note,
    }


def _since_the_last_count(tally: Tally) -> Tally:
    """Return the tally without the notes on posts that the GM's last count has dealt with already."""
    in_doubt = {doubt.post for doubt in tally.doubts}

    def is_new(post: int | None) -> bool:
        return post is None or tally.previous_count is None or post > tally.previous_count or post in in_doubt

    flags = tuple(flag for flag in tally.flags if is_new(flag.post))
    return replace(tally, flags=flags, attempts=tuple(each for each in tally.attempts if is_new(each.post)))


def _wagon(tally: Tally, wagon: Wagon) -> dict[str, Any]:
    to_go = tally.majority - wagon.total if tally.majority and not standard.has_closed(tally) else None
    return {
        "target": wagon.target,
        "is_nobody": wagon.target == NO_LYNCH,
        "total": wagon.total,
        "to_go": to_go if to_go and to_go > 0 else None,
        "votes": list(_votes(wagon.votes)),
    }


def _votes(votes: tuple[Vote, ...]) -> Iterator[dict[str, Any]]:
    for vote in votes:
        post = Piece("secret") if vote.post is None else link(vote.post, vote.url, vote.note)
        yield {
            "voter": vote.voter,
            "linked_voter": ready_made([[Piece(vote.voter, url=post.url)]]),
            "post": ready_made([[post]]),
            "number": vote.post or 0,
            "linked_number": ready_made([[replace(post, text=post.text.removeprefix("#"))]]),
        }
