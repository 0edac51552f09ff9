"""Decides what the autopilot does next: wait, ask the GM one question, or post the update."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from ...counters.replay import Replay
from ...counters.timeline import Day
from ...data.edits import Edit
from ...data.live import Live
from ...data.results.private_orders import ReadOrders
from ...data.results.update import Update
from ...data.storage.mail import Received
from ...data.storage.store import digest
from ...data.times import shown_time
from ...errors import without_advice
from ...reports.receipts import understood
from ...reports.status import order_words
from ...reports.tally import duration, joined_with_and
from ..jobs.messages import role_messages
from ..jobs.questions import day_questions, unanswered_news
from ..jobs.removed_players import orders_of_the_removed
from ..jobs.roll_call import awaited_in, roll_call
from ..jobs.status import current_cycle, night_deadline, read_status
from ..jobs.updating import SHORT_DAY, doubted_dusk, write_update
from ..private_orders.sender import Sender
from .own_posts import about_a_post, about_posts_at_night, about_posts_by_day, about_silent_players
from .questions import Answer, Question, first_unanswered, question_on
from .readings import (
    decision_against,
    decisions_in,
    doubts_about,
    orders_to_withdraw,
    reading_of,
)
from .records import Records

_LONGEST_QUOTE = 600  # characters of a player's message
_AT_THE_DESK = "Settle it at the desk, or with a command in the thread."


class Step(Struct, frozen=True):
    """What the autopilot should do next. Only the dusk post can go with a question."""

    question: Question | None = None
    update: Update | None = None
    wait_until: datetime | None = None


def next_step(replay: Replay, live: Live, records: Records, now: datetime) -> Step:
    if replay.game.finished:
        return Step()
    cycle = current_cycle(replay)
    if live.autopilot and cycle and (question := _about_the_deadline(replay.days[cycle])):
        return Step(question)
    if live.autopilot and (asked := replay.schedule.overruled_deadline):
        answers = (Answer(each.label, (each.edit,)) for each in asked.answers)
        return Step(question_on(cycle, asked.reason, *answers, url=asked.post.url))
    waiting = [each for each in records.waiting if each.cycle == cycle]
    may_go_on = not waiting or _may_call_the_night(replay, waiting)
    step = _towards_the_update(replay, live, records, now) if may_go_on else Step()
    if not waiting:
        return step
    is_dusk = step.update and step.update.post and step.update.post.dusk
    return Step(_about_a_message(replay, waiting[0]), step.update if is_dusk else None)


def _may_call_the_night(replay: Replay, waiting: Iterable[Received]) -> bool:
    """Whether the night has yet to be called, and none of these senders has a power that acts by day."""
    day = replay.days.get(current_cycle(replay))
    if not day or day.dusk or not replay.game.rules_on(day.number).separate_nights:
        return False
    senders = (Sender(replay, each.sender, day.number, None) for each in waiting)
    return all(ability.phase == "night" for each in senders for ability in each.own_abilities.values())


def _towards_the_update(replay: Replay, live: Live, records: Records, now: datetime) -> Step:
    """Return the next step as if no player's message waited for the GM."""
    cycle = current_cycle(replay)
    if not live.autopilot or live.paused:
        return Step()
    # Questions about the GM's posts don't wait for the deadline, as a GM who has just posted is awake.
    if not _night_has_begun(replay, records, cycle):
        return Step(first_unanswered(about_posts_by_day(replay, cycle), records) if cycle else None)
    if cycle and (
        question := first_unanswered(about_posts_at_night(replay, replay.days[cycle], records), records)
    ):
        return Step(question)
    update = write_update(replay, now)
    if update.holdups:
        return Step(_about_the_day(replay, update))
    if cycle and (asked := next(iter(unanswered_news(replay.tally(cycle, gm=True))), None)):
        return Step(about_a_post(cycle, asked))
    if cycle and (question := next(about_silent_players(replay, cycle), None)):
        return Step(question)
    is_by_day = _leaves_out_the_night(update)
    deadline = night_deadline(replay, cycle)
    if not is_by_day and deadline and now < deadline:
        return Step(wait_until=deadline)
    questions = () if is_by_day else _about_the_night(replay, update, now, has_deadline=bool(deadline))
    if question := first_unanswered(questions, records):
        return Step(question)
    if update.post and update.post.ending:
        text = "The game is over. The closing post gives away every role, so it is yours to post."
        return Step() if replay.schedule.has_ended else Step(Question(digest("ending", cycle), text))
    return Step(update=update)


def _leaves_out_the_night(update: Update) -> bool:
    """Whether the update only calls the night, or ends the game before it, and so needs no night orders."""
    post = update.post
    return bool(post and (post.dusk or (post.ending and post.night is None)))


def story_path(replay: Replay) -> tuple[str, int, str]:
    """Return the place in the game file of the story for the next update."""
    cycle = current_cycle(replay)
    is_night = not cycle or (replay.game.rules_on(cycle).separate_nights and replay.days[cycle].dusk)
    return "night" if is_night else "day", cycle, "story"


def waiting_story(replay: Replay) -> str:
    section, cycle, _ = story_path(replay)
    return (replay.game.facts(cycle) if section == "day" else replay.game.night_facts(cycle)).story


def not_heard_from(replay: Replay) -> list[str]:
    sheet = read_status(replay)
    return awaited_in(sheet, roll_call(sheet, replay.game.rules_on(sheet.cycle)))


def _night_has_begun(replay: Replay, records: Records, cycle: int) -> bool:
    """Whether the day has closed. Night 0 begins once every player has been sent their role."""
    if cycle:
        return replay.tally(cycle).status != "open"
    letters = [records.letters.get(each.id) for each in role_messages(replay)]
    return bool(letters) and all(letter and letter.state == "sent" for letter in letters)


def _about_a_message(replay: Replay, message: Received) -> Question:
    read = reading_of(replay, message)
    answers = [
        Answer(
            "; ".join(dict.fromkeys(understood(each, read.sender) for each in way.orders if each.edit)),
            way.edits,
            decisions_in(way),
        )
        for way in _ways_to_read(read)
        if way.edits
    ]
    for given in orders_to_withdraw(replay, message) if not read.edits else ():
        label = f"Night {message.cycle}: no {order_words(given.order)} after all"
        by, use = given.order.by, given.order.use
        # A team's kill is owed once it is taken back, and is then asked about.
        is_owed = replay.game.rules_on(message.cycle).abilities[use].expected
        passes = () if is_owed else (Edit("add", ("night", message.cycle, "passes"), {"by": by, "use": use}),)
        answers.append(Answer(label, (given.undo, *passes), (decision_against(use, message.cycle),)))
    answers.append(Answer("Leave the orders as they are"))
    refusals = (f"It can't be taken: {each.refused}." for each in read.orders if each.refused)
    replaced = (given.order for each in read.orders if each.edit or each.others for given in each.replaces)
    replacing = (f"It would replace {order.by}'s {order_words(order)}." for order in replaced)
    doubts = " ".join([*doubts_about(replay, message, read), *refusals, *replacing])
    lines = (" ".join(line.split()) for line in message.text[:_LONGEST_QUOTE].splitlines())
    quoted = " / ".join(filter(None, lines))
    text = f'{message.sender} writes: "{quoted}"\n{doubts}'.strip()
    return Question(digest(message.id, [answer.label for answer in answers]), text, tuple(answers), message)


def _ways_to_read(read: ReadOrders) -> Iterator[ReadOrders]:
    """Yield the message's best reading, and then each reading that differs from it in one order."""
    yield read
    for place, each in enumerate(read.orders):
        for order, edit in each.others:
            other = replace(each, order=order, edit=edit)
            yield replace(read, orders=(*read.orders[:place], other, *read.orders[place + 1 :]))


def _about_the_deadline(day: Day) -> Question | None:
    if not (hint := day.night_hint):
        return None
    choices = (("Move it to", hint.deadline), ("It stays at", day.night_deadline))
    answers = [
        Answer(
            f"{label} {shown_time(moment)}",
            (Edit("set", ("night", day.number, "deadline"), moment), hint.ruling),
        )
        for label, moment in choices
        if moment
    ]
    if not day.night_deadline:
        answers.append(Answer("The night has no deadline", (hint.ruling,)))
    return question_on(day.number, hint.sentence, *answers)


def _about_orders_of_the_removed(replay: Replay, night: int) -> Iterator[Question]:
    """Ask whether the orders of a player whom the GM has put out of the game at night still stand."""
    for text, own in orders_of_the_removed(replay, night):
        taken_out = Answer("Take that out", tuple(given.undo for given in own))
        yield question_on(night, text, taken_out, Answer("It stands"))


def _about_the_day(replay: Replay, update: Update) -> Question:
    latest = replay.tally(update.day, gm=True)
    dusk = doubted_dusk(replay, update.day)
    for day in (*latest.rests_on, update.day):
        for asked in day_questions(replay, replay.tally(day, gm=True)):
            answers = [
                Answer(
                    f"{each.label} ({each.outcome})"
                    if each.outcome and each.outcome not in each.label
                    else each.label,
                    (each.edit,),
                )
                for each in asked.options
                if each.edit
            ]
            if (asked.matters or (dusk and asked.options == dusk.options)) and answers:
                where = f", #{asked.post.number} by {asked.post.author}" if asked.post else ""
                url = asked.post.url if asked.post else None
                return question_on(day, f"Day {day}{where}: {asked.reason}", *answers, url=url)
    return question_on(update.day, " ".join([*map(without_advice, update.holdups), _AT_THE_DESK]))


def _about_the_night(
    replay: Replay, update: Update, now: datetime, *, has_deadline: bool
) -> Iterator[Question]:
    night = update.day
    yield from _about_orders_of_the_removed(replay, night)
    for owed in update.owed:
        yield question_on(
            night, f"Night {night}: {owed.sentence}", Answer("None came: go on", (owed.none_came,))
        )
    rules = replay.game.rules_on(night)
    if not has_deadline and (rules.separate_nights or not night) and (awaited := not_heard_from(replay)):
        text = f"Night {night} has no deadline, so it lasts until I hear from {joined_with_and(awaited)}."
        yield Question(digest("awaited", night), text, (Answer("Go on without them"),))
    result = replay.night(night)[0]
    if remarks := [*(f"{flag.player}: {flag.message}" for flag in result.flags), *result.warnings]:
        text = "\n".join([f"Night {night} needs a look.", *map(without_advice, remarks)])
        yield question_on(night, text, Answer("Go on as it is"))
    morning = update.post and update.post.morning
    if morning and morning.deadline and morning.deadline - now < SHORT_DAY:
        later = Edit("set", ("day", morning.day, "deadline"), morning.deadline + timedelta(days=1))
        text = f"Day {morning.day} would last only {duration(morning.deadline - now)}."
        answers = Answer("Give it 24 hours more", (later,)), Answer("Go on as it is")
        yield Question(digest("short day", morning.deadline), text, answers)
