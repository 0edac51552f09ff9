"""Sets a closed day's count beside what the GM's posts say of its result."""

from collections.abc import Container, Set

from msgspec import Struct
from msgspec.structs import replace

from ...data.posts import Post
from ...data.speech import NO_LYNCH, Call
from ...data.statements import SOMEONE
from ..gm.deaths import Fall, Told
from ..gm.questions import Question, adding, ignoring, setting
from .ballots import Ballot, Mark, play, post_of
from .outcome import decide
from .public_day import PublicDay
from .rules import house, ties
from .rules.hammer import majority
from .secret_day import Outcome, SecretDay
from .weights import Weights


class Result(Struct, frozen=True):
    """Whom the GM has lynched."""

    seats: frozenset[str]
    post: Post
    stated: bool  # or else it is only what his later posts point to
    why: str = ""


def gms_result(today: SecretDay, told: Told, outcome: Outcome) -> Result | None:
    ballots = (event for event in today.events if isinstance(event, Ballot))
    # Void votes are included, as a rule that the GM has changed since may be what voids them.
    voted_on = {mark.target for ballot in ballots for mark in ballot.marks if mark.target}
    public = today.public
    stated = _stated(public, told, outcome, voted_on)
    return stated or _of_the_dead(today, told, voted_on) or _implied(public, told, outcome)


def _of_the_dead(today: SecretDay, told: Told, voted_on: Set[str]) -> Result | None:
    """The GM lynches a player whom the count has dead, and who drew votes today all the same."""
    for fall in _by_cause(told.results, "vote", {*voted_on} - {*today.public.alive, NO_LYNCH}):
        why = f"The GM announces {today.public.name(fall.seat)}, whom the count has dead already."
        return Result(frozenset({fall.seat}), fall.post, False, why)
    return None


def _stated(public: PublicDay, told: Told, outcome: Outcome, voted_on: Set[str]) -> Result | None:
    removed = outcome.autolynched | outcome.also_dead
    if not outcome.lynched & told.mentioned:
        # The GM has not lynched whom the count has, so "lynched" is meant even of a player who missed a vote.
        removed -= outcome.autolynched & voted_on
    removed -= {fall.seat for fall in told.results if _is_labelled(fall)}
    # A list that looks back may keep a replaced player's name beside the one who was voted out.
    recaps = [fall for fall in told.recaps if outcome.totals[fall.seat] or fall.seat == NO_LYNCH]
    for falls in told.results, recaps:
        sure = [fall for fall in falls if fall.notice and fall.notice.confidence == "sure"]
        sure = [fall for fall in sure if fall.seat in public.alive - removed or fall.seat == NO_LYNCH]
        named = _by_cause(sure, "vote") or _by_cause(sure, "either", outcome.totals.keys())
        named = named or _by_cause([fall for fall in sure if _is_labelled(fall)], "either", voted_on)
        if named:
            first = last = named[0].post
            seats = {fall.seat for fall in named if fall.post is first or fall.seat in outcome.lynched}
            # One of several who are lynched may be told of in other words.
            seats |= {
                fall.seat for fall in falls if fall.seat in outcome.lynched and seats <= outcome.lynched
            }
            # A second result corrects the first, unless the game is over and he is looking back on it.
            if {fall.seat for fall in named} - outcome.lynched and falls is told.results:
                last = next(
                    fall.post
                    for fall in reversed(named)
                    if fall.post.number < told.ended or fall.post is first
                )
            corrected = {fall.seat for fall in named if fall.post is last} - {NO_LYNCH}
            if last is not first and corrected != {fall.seat for fall in named if fall.post is first} - {
                NO_LYNCH
            }:
                return Result(
                    frozenset(corrected), last, False, "The GM gives another result here than before."
                )
            return Result(frozenset(seats - {NO_LYNCH}), first, stated=True)
    return None


def _is_labelled(fall: Fall) -> bool:
    """Whether the notice is the result line of a final count, which leaves no doubt about its cause."""
    return bool(fall.notice and fall.notice.text.lower().startswith("result"))


def _by_cause(falls: list[Fall], cause: str, among: Container[str] | None = None) -> list[Fall]:
    return [f for f in falls if f.notice and f.notice.cause == cause and (among is None or f.seat in among)]


def _implied(public: PublicDay, told: Told, outcome: Outcome) -> Result | None:
    """With no plain announcement: a lynched player who plays on, or a leading one who is gone."""
    tomorrow = told.tomorrow or Told()
    falls = [fall for fall in (*told.results, *tomorrow.dawn) if fall.seat in outcome.standing.alive]
    by_night = {f.seat for f in falls if f.notice and f.notice.when and f.notice.when.kind == "night"}
    gone = {f.seat: f for f in reversed(falls) if f.followed and f.seat not in {*by_night, *tomorrow.listed}}
    stay = _still_playing(outcome.lynched, told, tomorrow)
    top = ties.highest(outcome.totals, outcome.weights) - {NO_LYNCH}
    if stay:
        seat = min(stay)
        why = f"{public.name(seat)} is still in the GM's list here."
        if seat not in tomorrow.listed:
            why = f"{public.name(seat)} votes here, and the GM never said that this player was out."
        # A tally may only lag behind the lynch, so it takes more than that to bring a lone player back.
        borne_out = tomorrow.active | tomorrow.on_a_roll | tomorrow.voters.keys()
        lynched = outcome.lynched - (stay if len(outcome.lynched) > 1 else stay & borne_out)
        wagons = sorted(
            (s for s in gone if outcome.totals[s] and s not in lynched), key=lambda s: -outcome.totals[s]
        )
        others = (
            [s for s in wagons if 2 * outcome.totals[s] >= outcome.totals[seat]][:1] if not lynched else []
        )
        return Result(
            frozenset({*lynched, *others}), tomorrow.listed.get(seat) or tomorrow.voters[seat], False, why
        )
    if outcome.lynched:
        voted_out = (f for f in _by_cause(told.results, "vote") if f.seat in gone and f.notice)
        first = next((f for f in voted_out if f.notice and f.notice.confidence != "hint"), None)
        if first and first.notice and not outcome.lynched & gone.keys():
            return Result(frozenset({first.seat}), first.post, False, f'The GM says "{first.notice.text}"')
        return None
    someone = next((fall for fall in told.results if fall.seat == SOMEONE), None)
    leaders = top & gone.keys() or (top if someone and len(top) == 1 else set())
    if not leaders and (told_of := _by_cause([f for f in falls if f.seat in gone], "vote")):
        leaders = {told_of[0].seat}
    if leaders and (someone or outcome.tie_awaits_gm or max(outcome.totals[seat] for seat in leaders) > 1):
        seat = next((f.seat for f in falls if f.seat in leaders), min(leaders))
        post = gone[seat].post if seat in gone else someone.post if someone else public.day.posts[-1]
        return Result(
            frozenset({seat}), post, False, f"This post suggests that {public.name(seat)} was voted out."
        )
    if someone:
        return Result(frozenset(), someone.post, False, "The GM says that the vote has a result.")
    return None


def _still_playing(lynched: Set[str], told: Told, tomorrow: Told) -> set[str]:
    """Return those whom the votes lynch, but whom the next day's lists or voting have alive."""
    voting = (seat for seat in lynched if seat in tomorrow.voters and seat not in told.mentioned)
    # The dead often vote in jest. That is less likely if they are voted for, or were only one of a tie.
    in_earnest = {seat for seat in voting if len(lynched) > 1 or tomorrow.voted_for(seat)}
    return {*lynched & tomorrow.listed.keys(), *in_earnest - tomorrow.unlisted.keys()} - {*tomorrow.revived}


def dispute(public: PublicDay, result: Result, by_votes: Set[str], tie: Set[str] = frozenset()) -> Question:
    """`by_votes` are those whom the votes lynch, and `tie` those whom they leave to the GM."""
    day, rules = public.day.number, public.rules

    def told(seats: Set[str]) -> str:
        return f"{' and '.join(public.named(seats)) or 'nobody'} {rules.lynched_word}"

    said = result.why or f"The {rules.gm_word} announces {told(result.seats)}."
    votes = f"a tie between {' and '.join(public.named(tie))}" if tie else told(by_votes)
    choices = (result.seats, *(frozenset({seat}) for seat in sorted(tie)), frozenset(by_votes))
    choices += (frozenset(),) if not result.stated else ()
    answers = (
        setting(told(seats), day, "lynched", list(public.named(seats))) for seats in dict.fromkeys(choices)
    )
    return Question(
        day, result.post, "contradiction", f"{said} The votes give {votes}.", tuple(answers), True
    )


def votes_after_hammer(today: SecretDay, outcome: Outcome) -> Question | None:
    """Most of the living vote again once the GM has posted, though he has told of no new day."""
    public, hammer = today.public, outcome.standing.hammer
    if not hammer:
        return None
    after = (post for post in public.day.posts if post.number > post_of(hammer))
    update = next((post for post in after if public.roster.is_gm(post.author)), None)
    ballots = (e for e in today.events[outcome.standing.played :] if isinstance(e, Ballot) and update)
    voters = {
        ballot.seat for ballot in ballots if update and ballot.post.number > update.number
    } & outcome.alive
    if not update or len(voters) < majority(outcome.alive):
        return None
    day, names = public.day.number, list(public.named(outcome.lynched))
    hammer_post = hammer.post if isinstance(hammer, Ballot) else public.day.post_at(post_of(hammer))
    answers = (
        setting(
            f"the hammer stands: {' and '.join(names) or 'nobody'} {public.rules.lynched_word}",
            day,
            "lynched",
            names,
        ),
        setting(f"day {day + 1} opens here", day + 1, "opens", update.ref),
        adding("the hammer was no vote", day, "rulings", hammer_post.ref | {"ignore": True}),
    )
    reason = "Most of the living voted again after this post, though the hammer had fallen."
    return Question(day, update, "contradiction", reason, answers, decisive=True)


def tally_dispute(today: SecretDay, told: Told, outcome: Outcome) -> Question | None:
    """The GM's last tally has another leader than the count had then, and that could change the lynch."""
    if not told.last_tally:
        return None
    public, (post, tally) = today.public, told.last_tally
    at = min(post.number, tally.as_of or post.number)

    def seat(name: str) -> str:
        return public.roster.seat_named(name, post.number) or name

    events = today.events[: outcome.standing.played]
    before = [event for event in events if post_of(event) <= at]
    standing, weights = play(before, public.alive), Weights(house.public_effects(public.rules))
    his = {seat(name): total for name, total in tally.totals.items()}
    theirs, ours = ties.highest(his, weights), ties.highest(weights.totals(standing.votes), weights)
    carried = (
        public.rules.hammer and max(his.values()) >= majority(standing.alive) and not outcome.standing.hammer
    )
    true_leaders = ties.highest(outcome.totals, outcome.weights) if len(before) == len(events) else set()
    if not carried and (theirs in (ours, true_leaders) or not theirs <= {*standing.alive, NO_LYNCH}):
        return None
    # Play the day again, with every voter where that tally has him.
    votes = {seat(voter): seat(target) for voter, target in tally.votes.items()}
    moves = ((voter, votes.get(voter)) for voter in sorted(standing.alive) if votes)
    moved = [Ballot(post, voter, (Mark(Call("vote"), on),)) for voter, on in moves if on in (None, *his)]
    moved.sort(key=lambda ballot: ballot.choice in theirs)
    trial = decide(replace(today, events=[*before, *moved, *today.events[len(before) :]]), {})
    lynched = trial.lynched
    if len(before) == len(events) and lynched == outcome.lynched and not theirs & ours:
        lynched = theirs - {NO_LYNCH} if public.rules.result != "majority" or carried else lynched
    if lynched == outcome.lynched:
        return None
    day, names = public.day.number, list(public.named(lynched & public.alive))
    reason = (
        f"The GM's last tally has {' and '.join(public.named(theirs))} ahead with {max(his.values())}, "
        "which the votes in the thread don't bear out."
    )
    answers = (
        ignoring("that tally is a slip", day, post, "tally"),
        setting(f"{' and '.join(names) or 'nobody'} {public.rules.lynched_word}", day, "lynched", names),
    )
    return Question(day, post, "contradiction", reason, answers, decisive=True)
