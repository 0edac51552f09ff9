"""What became of every vote attempt in a day: its fate, its flags and the day's history."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from ...data.game import Death
from ...data.results.tally import Attempt, Change, Flag
from .ballots import Ballot, Event, JudgedCall, Remark, Standing, post_of
from .public_day import PublicDay

AttemptFate = tuple[str, str]  # as `Attempt.fate` and `Attempt.reason`


def after_hammer(events: Sequence[Event], played: int) -> list[Ballot]:
    """Return the day's ballots, with each player's ballot from `events[played]` on voided as late."""
    late = Remark("late", "It came after the hammer.")
    ballots = [event for event in events[:played] if isinstance(event, Ballot)]
    for event in events[played:]:
        if isinstance(event, Ballot):
            marks = tuple(replace(mark, void=late) for mark in event.marks if mark.call.bold)
            kept = not event.seat or event.ignored
            ballots.append(event if kept else Ballot(event.post, event.seat, marks))
    return ballots


def flags_of(public: PublicDay, ballots: Sequence[Ballot]) -> Iterator[Flag]:
    """Yield a flag for each remark on a ballot, and one for each reason why its calls didn't count."""
    for ballot in ballots:
        if ballot.ignored:
            continue
        voided: dict[Remark, list[str]] = {}
        for mark in ballot.marks:
            if mark.void:
                voided.setdefault(mark.void, []).append(f'"{mark.call.text}"')
        unsure = (mark.doubt for mark in ballot.marks if not mark.void)
        remarks = list(dict.fromkeys(filter(None, (ballot.remark, *unsure))))
        for void, texts in voided.items():
            text = " and ".join(dict.fromkeys(texts))
            remarks.append(Remark(void.kind, f"{text} did not count. {void.message}"))
        for remark in remarks:
            post = ballot.post
            player = public.roster.occupant(ballot.seat, post.number) if ballot.seat else post.author
            yield Flag.on(post, remark.kind, remark.message, player)


def attempts_of(
    public: PublicDay, ballots: Sequence[Ballot], standing: Standing, overruled: Mapping[str, AttemptFate]
) -> Iterator[Attempt]:
    """Yield every vote and unvote of the day, with what became of it.

    `overruled` holds, by voter, the fate of each standing vote that a rule set aside at the close.
    """
    moved = {event for event, _, _ in standing.history if isinstance(event, Ballot)}
    ended = _endings(standing)
    cast: dict[str | None, Ballot] = {}  # the ballot behind each seat's vote; a repeat shares its fate
    for ballot in ballots:
        post, seat = ballot.post, ballot.seat
        if ballot in moved:
            cast[seat] = ballot
        last = next((mark for mark in reversed(ballot.marks) if not mark.void), None)
        for mark in ballot.marks:
            fate, reason = _own_fate(ballot, mark, last) or (
                ended.get(cast[seat]) or overruled.get(str(seat)) or ("standing", "It stands.")
            )
            target = mark.target or (mark.match and mark.match.guess) or None
            sure = not mark.others and not (ballot.alternatives and ballot.has_remark_on_whole_post)
            yield Attempt(
                post=post.number,
                post_id=post.id,
                url=post.url,
                time=post.time,
                author=post.author,
                player=seat and public.name(seat),
                text=mark.call.text,
                verb="unvote" if mark.call.verb == "unvote" else "vote",
                target=target and public.name(target),
                how=mark.how or ("best guess" if target else ""),
                fate=fate,
                reason=reason,
                sure=sure,
                # An unsure name has a flag of its own.
                disputable=bool(
                    mark.match and not mark.others and not (mark.match.sure and mark.match.plain)
                ),
            )


def _own_fate(ballot: Ballot, mark: JudgedCall, last: JudgedCall | None) -> AttemptFate | None:
    """Return the call's fate if its own post settles that. `last` is the post's last call that counts."""
    if ballot.ignored:
        return "ignored", "A ruling sets the post aside."
    if mark.void:
        return mark.void.kind, mark.void.message
    if mark.target is None:
        return "unvote", "It withdraws any earlier vote."
    return None if mark is last else ("replaced", "Replaced later in the same post.")


def _endings(standing: Standing) -> dict[Ballot, AttemptFate]:
    """Return the fate of each ballot that a later event replaced, withdrew or made lapse."""
    ended: dict[Ballot, AttemptFate] = {}
    latest: dict[str, Event] = {}
    for event, voter, target in standing.history:
        if isinstance(before := latest.get(voter), Ballot):
            if isinstance(event, Ballot):
                ended[before] = "replaced", f"{'Replaced' if target else 'Withdrawn'} in #{post_of(event)}."
            else:
                why = "a death" if isinstance(event, Death) else "a vote reset"
                ended[before] = "lapsed", f"It lapsed with {why} at #{post_of(event)}."
        latest[voter] = event
    return ended


def history_of(public: PublicDay, standing: Standing) -> Iterator[Change]:
    for event, voter, target in standing.history:
        names = public.name(voter), target and public.name(target)
        if isinstance(event, Ballot):
            post = event.post
            yield Change(post.number, post.url, post.time, *names, note=post.note, post_id=post.id)
        else:
            post = public.day.post_at(event.post)
            cause: Literal["death", "reset"] = "death" if isinstance(event, Death) else "reset"
            yield Change(post.number, post.url, post.time, *names, cause, post_id=post.id)
