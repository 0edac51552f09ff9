"""Turns a counted day into a `Tally`, for the players or for the GM."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import datetime

from msgspec.structs import replace

from ...data.names import as_words
from ...data.results.tally import Flag, Tally, Term, Vote, Wagon, Words
from ...data.speech import NO_LYNCH
from . import record
from .advice import advise, joint_upset
from .ballots import Event, Standing, play, post_of
from .count import Count, tie_of
from .disputes import dispute
from .gm_result import Result
from .judge import Voting
from .public_day import PublicDay
from .rules import house, missed, ties
from .rules.hammer import carried, majority
from .weights import Effect, Weights


def open_tally(public: PublicDay, voting: Voting, now: datetime | None) -> Tally:
    """Return the public view of an open day. None of the arguments holds a secret."""
    return _as_cast(public, voting.events, len(voting.events), voting.absent, {}, now)


def counted_tally(
    count: Count, voting: Voting, refusals: Sequence[Flag], gm: bool, now: datetime | None
) -> Tally:
    """Return the true count: the GM's view of any day, or the view of a final day whose totals are public.

    In the public view, the flags, attempts and sums come from the ballots as cast, so they name no secret.
    """
    today, outcome, public = count.today, count.outcome, count.today.public
    events = today.events if gm else voting.events
    tally = _as_cast(public, events, outcome.standing.played, voting.absent, _overruled(count, gm), now)
    shown = outcome.weights if gm else house.public_weights(public.rules)
    joint = joint_upset(count) if gm else None
    secret_flags = (*refusals, *outcome.refusals) if gm else ()
    return replace(
        _with_close(tally, count, events, gm),
        wagons=_wagons(public, outcome.standing, outcome.votes, outcome.totals, shown, outcome.secret_votes),
        not_voting=public.named(outcome.standing.alive - public.silenced - outcome.votes.keys()),
        tied=public.named(outcome.tied),
        missed=_misses_by_name(public, outcome.missed),
        flags=(*tally.flags, *missed.penalties_due(today, outcome), *secret_flags),
        lynched=public.named(outcome.lynched),
        also_dead=public.named(outcome.also_dead),
        autolynched=public.named(outcome.autolynched),
        events=(*outcome.events, *([joint] if joint else ())),
        tie_awaits_gm=outcome.tie_awaits_gm,
    )


def cast_tally(count: Count, public: PublicDay, voting: Voting, held: bool, now: datetime | None) -> Tally:
    """Return a closed day's votes as they were cast, and as much of its result as the players may know.

    `public` and `voting` are the day as the players know it. A `held` result waits for the GM's update.
    """
    outcome, hammer = count.outcome, count.outcome.standing.hammer
    played = outcome.standing.played
    if public is not count.today.public:
        played = sum(not hammer or post_of(event) <= post_of(hammer) for event in voting.events)
    tally = _as_cast(public, voting.events, played, voting.absent, {}, now)
    tally = _with_close(tally, count, voting.events, gm=False)
    same_tie = public.named(outcome.tied) == tally.tied
    tally = replace(
        tally,
        missed=_misses_as_cast(public, tally, outcome.standing),
        tie_awaits_gm=outcome.tie_awaits_gm and same_tie,
    )
    if count.status == "needs-ruling":
        # A ruling may yet keep a Brutal's or a Leader's power from acting, so no secret shapes what is shown.
        shown = public.rules.publish == "at-close" or bool(count.result and count.result.stated)
        lynched = public.named(plain_lynch(count, tally)) if shown else ()
        return replace(tally, lynched=lynched, withheld=not shown)
    if held:
        return replace(tally, status="open", withheld=True)
    # The day's events are told only if they give away no secret weight, and no Leader's swap.
    matches_the_votes = (same_tie or not outcome.tied) and outcome.lynched == plain_lynch(count, tally)
    due = (flag for flag in missed.penalties_due(count.today, outcome) if flag.player not in tally.votes)
    return replace(
        tally,
        flags=(*tally.flags, *due),
        lynched=public.named(outcome.lynched),
        also_dead=public.named(outcome.also_dead),
        autolynched=public.named(outcome.autolynched),
        events=tuple(outcome.events) if matches_the_votes else (),
    )


def _misses_as_cast(public: PublicDay, cast: Tally, standing: Standing) -> dict[str, int]:
    """Return each player's missed votes after this day, as they would be with no secret vote or ban."""
    misses = Counter(cast.missed)
    if not public.day.is_lynchless:
        misses.update(set(cast.not_voting) - {*cast.absent, *public.named(standing.lapsed)})
    cleared = cast.votes if public.rules.misses_in_a_row else ()
    return {name: misses[name] for name in sorted(misses) if misses[name] > 0 and name not in cleared}


def disputed_in_public(count: Count, cast: Tally) -> Count:
    """Return the count with its dispute over the GM's result restated from the votes as cast.

    The dispute is dropped if the GM has announced the very result that those votes give.
    """
    public, result, by_votes = count.today.public, count.result, count.by_votes
    assert result and by_votes
    lynched, others = cast_lynch(count, cast), count.questions[1:]
    if result.stated and result.seats == lynched:
        return replace(count, questions=others)
    if not result.stated and (lynched != by_votes.lynched or public.rules.publish == "after-update"):
        result = Result(
            frozenset(lynched), result.post, False, "The GM's later posts don't agree with the count."
        )
    tie = tie_of(by_votes) if public.named(by_votes.tied) == cast.tied else set()
    return replace(count, questions=(dispute(public, result, lynched, tie), *others))


def plain_lynch(count: Count, cast: Tally) -> set[str]:
    """Return the seats that the players take to be lynched: by the GM's word, or else the votes as cast."""
    public = count.today.public
    if public.facts.lynched is not None or public.day.is_lynchless or count.result:
        return count.outcome.lynched
    return cast_lynch(count, cast)


def cast_lynch(count: Count, cast: Tally) -> set[str]:
    """Return the seats that the votes as cast would lynch, with no secret weights."""
    public, outcome = count.today.public, count.by_votes or count.outcome
    weights = house.public_weights(public.rules)
    seats = {public.name(seat): seat for seat in public.roster.seats}
    totals = {seats.get(name, name): total for name, total in cast.totals.items()}
    if public.rules.result == "majority":
        totals = carried(totals, {seats[name] for name in cast.living}, weights)
    top = ties.highest({on: n for on, n in totals.items() if on not in outcome.autolynched}, weights)
    if len(top) > 1 and public.rules.ties != "all":
        top &= outcome.lynched
    return top - {NO_LYNCH}


def _with_close(tally: Tally, count: Count, events: Sequence[Event], gm: bool) -> Tally:
    """Return the tally with what every view tells of the close: the status, the hammer and the doubts."""
    day, standing = count.today.public.day, count.outcome.standing
    through = day.post_at(post_of(standing.hammer)) if standing.hammer else day.posts[-1]
    ballots = record.after_hammer(events, standing.played) if count.doubts.choices else ()
    return replace(
        tally,
        status=count.status,
        gm_view=gm,
        through_post=through.number,
        through_url=through.url,
        through_id=through.id,
        hammer_post=through.number if standing.hammer else None,
        doubts=tuple(advise(count, ballots, gm)),
    )


def _as_cast(
    public: PublicDay,
    events: Sequence[Event],
    played: int,
    absent: frozenset[str],
    overruled: Mapping[str, record.AttemptFate],
    now: datetime | None,
) -> Tally:
    """Return the tally of the first `played` events, with only the public weights and the status "open"."""
    day, rules = public.day, public.rules
    standing, ballots = play(events[:played], public.alive), record.after_hammer(events, played)
    weights = house.public_weights(rules)
    totals = weights.totals(standing.votes)
    top = ties.highest(totals, weights)
    return Tally(
        day=day.number,
        status="open",
        gm_view=False,
        words=Words(rules.lynch_word, rules.lynched_word, rules.gm_word),
        opens=day.posts[0].number,
        through_post=day.posts[-1].number,
        through_url=day.posts[-1].url,
        through_id=day.posts[-1].id,
        deadline=day.deadline,
        now=now,
        living=public.named(standing.alive),
        silenced=public.named(public.silenced & standing.alive),
        absent=public.named(absent & standing.alive),
        majority=majority(standing.alive) if rules.hammer or rules.result == "majority" else None,
        wagons=_wagons(public, standing, standing.votes, totals, weights, frozenset()),
        not_voting=public.named(standing.alive - public.silenced - standing.votes.keys()),
        tied=public.named(top) if len(top) > 1 else (),
        missed=_misses_by_name(public, public.missed),
        flags=(*day.unread, *record.flags_of(public, ballots)),
        attempts=tuple(record.attempts_of(public, ballots, standing, overruled)),
        history=tuple(record.history_of(public, standing)),
        rests_on=public.rests_on,
        punishes_misses=rules.punishes_misses,
    )


def _misses_by_name(public: PublicDay, by_seat: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted((public.name(seat), misses) for seat, misses in by_seat.items()))


def _overruled(count: Count, gm: bool) -> dict[str, record.AttemptFate]:
    """Return, by voter, the fate of each standing vote that a rule changed at the close."""
    outcome, public = count.outcome, count.today.public
    fates = dict.fromkeys(outcome.secret_votes, ("replaced", "Replaced by a secret vote."))
    for voter in outcome.standing.votes.keys() - outcome.votes.keys():
        fates[voter] = "lapsed", "It lapsed at the close, with a player who was removed."
    for voter in outcome.redirected if gm else ():
        fates[voter] = "standing", f"It stands, redirected to {public.name(outcome.votes[voter])}."
    return fates


def _wagons(
    public: PublicDay,
    standing: Standing,
    votes: Mapping[str, str],
    totals: Mapping[str, int],
    shown: Weights,
    secret: Set[str],
) -> tuple[Wagon, ...]:
    """Return the wagons, largest first.

    `shown` are the weights that the sums may name, and `secret` are the voters whose vote has no post.
    """
    cast: dict[str, list[Vote]] = {}
    for voter, target in votes.items():
        if voter in secret:
            vote = Vote(public.name(voter))
        else:
            post = standing.ballots[voter].post
            vote = Vote(public.name(voter), post.number, post.url, post.note)
        cast.setdefault(target, []).append(vote)
    without_voters = sorted(
        (target for target, total in totals.items() if total and target not in cast), key=str.casefold
    )
    terms: dict[str, list[Term]] = {target: [] for target in (*cast, *without_voters)}
    for part in shown.parts(votes):
        if part.on in terms:
            terms[part.on].append(Term(part.amount, _source_label(public, shown, part.source)))
    wagons = (
        Wagon(
            public.name(on),
            totals[on],
            tuple(cast.get(on, ())),
            tuple(_terms_up_to_total(public, shown, on, found, totals[on])),
        )
        for on, found in terms.items()
    )
    return tuple(sorted(wagons, key=lambda wagon: -wagon.total))


def _source_label(public: PublicDay, weights: Weights, source: str | Effect) -> str:
    if isinstance(source, Effect):
        return f"{public.name(source.by)}'s {as_words(source.use)}" if source.by else as_words(source.use)
    changes = "".join(
        f" {e.amount:+} {_source_label(public, weights, e)}" for e in weights.of("power", source)
    )
    return public.name(source) + (f" (1{changes})" if changes else "")


def _terms_up_to_total(
    public: PublicDay, weights: Weights, target: str, terms: list[Term], total: int
) -> Iterator[Term]:
    """Yield the terms of a wagon's sum, then any doubling, then what hidden effects add to reach `total`."""
    yield from terms
    subtotal = sum(term.amount for term in terms)
    for effect in weights.of("double", target):
        yield Term(subtotal, f"doubled by {_source_label(public, weights, effect)}")
        subtotal *= 2
    if total != subtotal:
        yield Term(total - subtotal, "hidden effects")
