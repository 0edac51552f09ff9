"""For each doubt that matters: the rulings open to the GM, and what each would lead to."""

from collections.abc import Iterator, Mapping, Sequence

from ...data.edits import Edit
from ...data.posts import Post
from ...data.results.tally import Doubt, Option
from ...data.speech import NO_LYNCH
from ..gm.questions import Question
from .ballots import Ballot, Choice, No
from .count import Count
from .outcome import decide
from .public_day import PublicDay
from .secret_day import Outcome, SecretDay, Settled

_MOST_WORK = 500_000  # rulings to try, times the events that each of them plays again
_LEADERS = 2  # past `_MOST_WORK`, votes are tried only for this many of the leading players

STILL_OPEN = "the day goes on"  # the summary of a day that has not closed


def advise(count: Count, ballots: Sequence[Ballot], gm: bool) -> Iterator[Doubt]:
    """Yield each doubt that matters, with the rulings open to the GM.

    `ballots` belong to the view that was asked for, so that the public options show no secret ban.
    """
    public, shown = count.today.public, {ballot.post.id: ballot for ballot in ballots}
    tried = _choices_to_try(count) if gm else set()
    for ballot in count.doubts.choices:
        post, seen = ballot.post, shown.get(ballot.post.id, ballot)
        options = tuple(
            _option(
                public, post, choice, _leads_to(count.today, {ballot: choice}) if choice in tried else None
            )
            for choice in dict.fromkeys((seen.choice, *seen.alternatives))
        )
        last = seen.marks[-1] if seen.marks else None
        reasons = [seen.remark.message] if seen.remark else []
        if last and last.void and last.void.kind != "late":
            reasons.append(f'"{last.call.text}": {last.void.message}')
        yield Doubt(post.number, post.url, public.name(str(ballot.seat)), " ".join(reasons), options, post.id)


def _choices_to_try(count: Count) -> set[Choice]:
    """Return the rulings whose outcomes to work out. If there are too many, try votes for leaders only."""
    choices = count.doubts.choices
    if sum(map(len, choices.values())) * len(count.today.events) <= _MOST_WORK:
        return {*No, NO_LYNCH, *count.today.public.alive}.union(*choices.values())
    return {*No, *(seat for seat, _ in count.outcome.totals.most_common(_LEADERS))}


def joint_upset(count: Count) -> str | None:
    """Return an example for the GM, if the simplest way found to change the lynch takes several rulings."""
    upset, public = count.doubts.upset, count.today.public
    if len(upset) < 2:
        return None
    rulings = ", ".join(
        f"#{ballot.post.number} as {_label(public, choice)}" for ballot, choice in upset.items()
    )
    return f"Rulings add up. With {rulings}: {_leads_to(count.today, upset)}."


def _option(public: PublicDay, post: Post, choice: Choice, outcome: str | None) -> Option:
    from ...data.gamefile.writing import toml_value

    target = public.name(choice) if isinstance(choice, str) else None
    ruling = post.ref | ({choice.value: True} if isinstance(choice, No) else {"vote": target})
    edit = Edit("add", ("day", public.day.number, "rulings"), ruling)
    return Option(_label(public, choice), target, toml_value(ruling), outcome, edit)


def as_doubt(question: Question, outcomes: Mapping[Question, Sequence[str]]) -> Doubt:
    """Return a question about a GM's post in the form that a tally shows.

    `outcomes` has what each answer leads to, and is empty for the public view.
    """
    from ...data.gamefile.writing import toml_line, toml_value

    options = []
    for place, answer in enumerate(question.answers):
        edit, key = answer.edit, str(answer.edit.path[-1])
        if edit.verb != "add":
            line = toml_line(key, edit.value)
        elif key == "rulings":
            line = toml_value(edit.value)
        else:
            line = toml_line(key, [edit.value])
        outcome = outcomes[question][place] if question in outcomes else None
        options.append(Option(answer.label, None, line, outcome, edit))
    post = question.post
    return Doubt(post.number, post.url, post.author, question.reason, tuple(options), post.id)


def _label(public: PublicDay, choice: Choice) -> str:
    if isinstance(choice, str):
        return f"a vote for {public.name(choice)}"
    return "no vote" if choice is No.VOTE else "void (any earlier vote stays)"


def _leads_to(today: SecretDay, settled: Settled) -> str:
    return summary(today.public, decide(today, settled))


def summary(public: PublicDay, outcome: Outcome) -> str:
    """Return the outcome in a few words, such as "Ann lynched, Bob autolynched"."""
    if not outcome.closed:
        return STILL_OPEN
    if outcome.tie_awaits_gm:
        result = f"a tie between {' and '.join(public.named(outcome.tied))}"
    else:
        result = public.as_lynched(outcome.lynched)
    if outcome.autolynched:
        result += f", {' and '.join(public.named(outcome.autolynched))} autolynched"
    return result
