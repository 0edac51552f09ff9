"""Asks the GM the open question, and follows what the GM answers, by private message or in the thread."""

import re
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.edits import Edit
from ...data.posts import Post
from ...data.storage.mail import Received
from ...parsers.markup.body import own_lines
from ...parsers.negation import NEGATION
from ...parsers.orders.quotes import split_quotes
from ...parsers.statements.commands import read_commands
from ...reports import receipts
from ...reports.document import Document, Piece, bold
from ...scraper import walk
from .account import Account, reference_in
from .next_step import next_step, story_path, waiting_story
from .questions import Question, question_letter_id
from .readings import is_only_thanks, orders_on_record
from .records import records_in
from .stale_receipts import queue_receipt
from .teammates import tell_the_overruled

_COURTESY = r"(?:\W|please|pl[sz]|thanks|thank you|ok(?:ay)?)*+"
_ANSWER = re.compile(rf"{_COURTESY}(?:answer\W*)?(\d{{1,2}}){_COURTESY}", re.I)
_SWITCH = re.compile(rf"{_COURTESY}(pause|resume){_COURTESY}", re.I)
# A needless pause costs little, so any word that stops or forbids something will do.
_MAY_MEAN_PAUSE = re.compile(rf"\b(?:paus\w+|stop|halt|hold|hang on|wait|{NEGATION})\b", re.I)
_COMMAND = re.compile(r"##\s?(answer|pause|resume)\b", re.I)
_STORY = re.compile(r"\s*story\s*:(.+)", re.I | re.S)
_SECOND_THOUGHTS = timedelta(hours=1)  # how long after an answer the GM's words may take it back
_HELP = 'Send the number of an answer alone, or "pause", "resume", or "Story:" and your story.'


def open_question(account: Account) -> Question | None:
    return next_step(account.replay, account.live, records_in(account.store), now_of(account)).question


def now_of(account: Account) -> datetime:
    """Return the moment up to which the thread is known."""
    return account.replay.now or walk.clock()


def ask(account: Account, question: Question) -> None:
    """Put the question to the GM, once for as long as it stays open."""
    lines: Document = [[line] for line in question.text.split("\n")]
    if question.url:
        lines.append([Piece("See the post", url=question.url)])
    if question.answers:
        lines += (
            [bold(f"{number}."), f" {answer.label}"] for number, answer in enumerate(question.answers, 1)
        )
        by_message = "Reply with the number, or post" if account.live.inbox else "Post"
        lines += [[], [f"{by_message} ##answer and the number in bold in the thread. I wait until you do."]]
    state = account.store.recall("state")
    asked_at = state["asked at"] if state.get("asked") == question.key else walk.clock().isoformat()
    letter_id = question_letter_id(question.key, asked_at)
    by_reference = f"question {account.reference(letter_id)}"  # a reply's subject repeats the reference
    account.store.remember("state", {"asked": question.key, "asked at": asked_at, by_reference: question.key})
    account.tell_the_gm(letter_id, "a question" if question.answers else "over to you", lines)


def forget_the_question(account: Account) -> None:
    """Note that no question is open, so that the last one is asked afresh if it comes back."""
    account.store.remember("state", {"asked": ""})


def follow_answer(
    account: Account, question: Question, number: int, given_in: Received | None = None
) -> None:
    """Carry out the answer with that number, counting from 1. `given_in` is the GM's message, if any."""
    answer = question.answers[number - 1]
    if answer.edits:
        account.edit(*answer.edits)
    with account.store.db.atomic():
        if not answer.edits:
            account.store.remember("state", {f"answered {question.key}": ""})
        forget_the_question(account)
        account.store.remember(
            "state", {"last answer": f"{question.key} {number} {walk.clock().isoformat()}"}
        )
        if given_in:
            account.store.save(Received(id=given_in.id))
        account.report([[bold("Your answer is recorded:"), f" {answer.label}"]])
        if message := question.message:
            account.store.save(replace(message, is_waiting=False))
            if answer.edits:
                told = f"The GM has recorded this. {answer.label}."
            else:  # the GM may have recorded the order by hand meanwhile
                told = receipts.read_by_the_gm(message.cycle, orders_on_record(account.replay, message))
            queue_receipt(account, message.sender, f"ruled {message.id}", [[told]], answer.decisions)
            tell_the_overruled(account, message, answer.decisions)


def _answer(
    account: Account, number: int, sent: datetime | None, subject: str = "", given_in: Received | None = None
) -> str | None:
    """Follow a numbered answer, or return why it can't be followed.

    A reply names its question in its subject. Any other answer must have come after the question.
    """
    question, state = open_question(account), account.store.recall("state")
    if not question or state.get("asked") != question.key:
        return (
            _pause_to_correct(account, number, sent, subject)
            or "That question has been settled, or has changed."
        )
    asked_at = datetime.fromisoformat(state["asked at"]).replace(second=0, microsecond=0)
    if reference := reference_in(subject):
        is_for_this_question = state.get(f"question {reference}") == question.key
    else:
        is_for_this_question = sent is None or sent >= asked_at
    if not is_for_this_question:
        why = "That answer is to an earlier question, and another is open now."
        return _pause_to_correct(account, number, sent, subject) or why
    if not 1 <= number <= len(question.answers):
        return f"The open question has no answer {number}."
    follow_answer(account, question, number, given_in)
    return None


def _pause_to_correct(account: Account, number: int | None, sent: datetime | None, subject: str) -> str:
    """Pause if the GM's words may take back their last answer, and return the reply. Otherwise return "".

    `number` is the answer that the words give, if they give one.
    """
    state = account.store.recall("state")
    if not (account.live.autopilot and "last answer" in state):
        return ""
    key, followed, at = state["last answer"].split()
    if replied_to := state.get(f"question {reference_in(subject)}"):
        is_about_last_answer = replied_to == key
    else:
        is_about_last_answer = (sent or walk.clock()) < datetime.fromisoformat(at) + _SECOND_THOUGHTS
    if not is_about_last_answer or number == int(followed):
        return ""
    paused = _switch(account, "pause", sent)
    return f"I have already followed your answer {followed}. If it was wrong, change it at the desk. {paused}"


def _switch(account: Account, word: str, given: datetime | None) -> str:
    """Follow a "pause" or "resume" that was given at that time, and return the reply for the GM.

    The thread is read before the inbox, so a later word may have been followed already. That word stands.
    """
    pauses, latest = word.lower() == "pause", account.store.recall("state").get("switched at")
    # A message's time may lack its seconds, and then a pause gets the benefit of the doubt.
    slack = timedelta(minutes=1 if pauses else 0)
    if given and latest and given + slack < datetime.fromisoformat(latest):
        pauses = account.live.paused
    elif given:
        account.store.remember("state", {"switched at": given.isoformat()})
    if pauses != account.live.paused:
        account.edit(Edit("set", ("live", "paused"), pauses))
    return 'The autopilot is paused, until you send "resume".' if pauses else "The autopilot goes on."


def follow_message(account: Account, message: Received, subject: str, *, own_subject: str) -> None:
    """Follow a GM's private message that gives an answer, "pause", "resume" or a story, and reply to it.

    Other words pause the game if they may mean "stop", or may take back the last answer. `own_subject` is the
    part of the subject that the GM has typed.
    """
    words = split_quotes(message.text)[0].strip()
    reply = None
    if answer := _ANSWER.fullmatch(words):
        reply = _answer(account, int(answer[1]), message.sent, subject, message)
    elif switch := _SWITCH.fullmatch(words):
        reply = _switch(account, switch[1], message.sent)
    elif story := _STORY.fullmatch(words):
        replaces_a_story = waiting_story(account.replay) not in ("", story[1].strip())
        account.edit(Edit("set", story_path(account.replay), story[1].strip()))
        reply = f"Your story will be in the next update{', in place of the last one' * replaces_a_story}."
    elif _MAY_MEAN_PAUSE.search(f"{own_subject}\n{words}"):
        reply = _switch(account, "pause", message.sent)
    elif not account.is_own_name(message.sender):
        not_understood = f"I did not understand that, and have done nothing. {_HELP}"
        paused = "" if is_only_thanks(words) else _pause_to_correct(account, None, message.sent, subject)
        reply = paused or not_understood
    if reply:
        account.write_to(message.sender, f"reply {message.id}", "your message", [[reply]])


def follow_commands(account: Account) -> None:
    """Follow each ##answer, ##pause and ##resume in the GMs' posts that has not been followed before."""
    replay, state = account.replay, account.store.recall("state")
    opened = max(
        (day.posts[0].number for day in replay.days.values()), default=replay.thread.posts[-1].number
    )
    posts = [post for post in replay.thread.posts if post.id in replay.schedule.gm and "##" in post.html]
    for post in (post for post in posts if f"command {post.id}" not in state and not post.deleted):
        # At the first run, the commands from before the latest day are history, or examples in the rules.
        is_current = "commands read" in state or post.number > opened
        if is_current and (reply := _follow_post(account, post)):
            account.tell_the_gm(f"command {post.id}", "your command", [[f"#{post.number}: {reply}"]])
        account.store.remember("state", {f"command {post.id}": ""})
    account.store.remember("state", {"commands read": ""})


def _follow_post(account: Account, post: Post) -> str | None:
    """Follow the post's commands for the autopilot. Return a reply if one is refused or out of place."""
    commands = [each for each in read_commands(post.html) if each.verb in ("answer", "pause", "resume")]
    why = None
    for command in commands:
        if command.verb == "answer":
            number = _ANSWER.fullmatch(command.text)
            why = _answer(account, int(number[1]) if number else 0, post.time) or why
        else:
            account.report([[_switch(account, command.verb, post.time)]])
    own_text = "\n".join("".join(span.text for span in line) for line in own_lines(post.html))
    if commands or not (misplaced := _COMMAND.search(own_text)):
        return why
    if misplaced[1].lower() == "pause":
        return _switch(account, "pause", post.time)
    paused = _pause_to_correct(account, None, post.time, "") if misplaced[1].lower() == "answer" else ""
    return paused or "A command is followed only in bold, at the start of a line."
