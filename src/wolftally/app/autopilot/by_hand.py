"""What the GM has the forum account do at once: send the messages, post the update, or take an answer."""

from collections.abc import Container, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct

from ...data.results.update import Update
from ...data.storage.mail import Letter
from ...data.storage.store import digest
from ...errors import ThreadError, WolftallyError
from ...reports.tally import joined_with_and
from ..jobs.messages import Addressed, ready_to_send, results_of
from ..jobs.status import current_cycle
from ..jobs.updating import write_closing_post, write_update
from ..loading.game_files import load_game
from ..options import Options
from ..polling.settings import check_live, live_key
from ..store.forum_mirror import ForumMirror
from ..store.stores import locked_store
from ..store.sync import first_post_to_read
from .account import Account
from .answers import follow_answer, now_of, open_question
from .letters import deliver, queue
from .next_step import not_heard_from, waiting_story
from .pilot import take_in
from .posting import post_update, update_id
from .records import records_in

_LOCK_SECONDS = 600


class Delivery(Struct, frozen=True):
    """How the sending of some messages ended."""

    sent: tuple[str, ...] = ()  # the recipients
    unsent: tuple[Letter, ...] = ()


@contextmanager
def _account(path: Path, options: Options, *, sends: bool) -> Iterator[Account]:
    """Lock the game's store, and read the thread's latest day again."""
    game = load_game(path)
    check_live(game)
    if sends and not game.live.send:
        (live_key(game) / "send").fail(
            "it is off, so nothing is sent or posted. Set send = true to allow it."
        )
    access = options.access(game)
    with locked_store(game, _LOCK_SECONDS) as store, closing(mirror := ForumMirror(game, access, store)):
        try:
            mirror.read(first_post_to_read(mirror, None))
        except ThreadError as error:
            raise ThreadError(f"Nothing was done, as the thread could not be read. {error}") from None
        store.remember("state", {"handled": ""})  # so that the next poll takes up whatever is left
        yield Account(mirror, store, access.delay)


def unsent_messages(path: Path, options: Options) -> list[Addressed]:
    with _account(path, options, sends=True) as account:
        letters = records_in(account.store).letters
        ready = ready_to_send(account.replay)
        return [each for each in ready if each.id not in letters or letters[each.id].state != "sent"]


def send_messages(path: Path, options: Options, ids: Container[str]) -> Delivery:
    """Send the messages with these ids, which the GM has seen, if they may still go out now."""
    with _account(path, options, sends=True) as account:
        return _send(account, [each for each in ready_to_send(account.replay) if each.id in ids])


def _send(account: Account, messages: list[Addressed]) -> Delivery:
    queue(account, messages)
    deliver(account, even_if_paused=True)
    letters = records_in(account.store).letters
    own = [letters[each.id] for each in messages if each.id in letters]
    sent = tuple(letter.recipient for letter in own if letter.state == "sent")
    return Delivery(sent, tuple(letter for letter in own if letter.state != "sent"))


def outcome_of(update: Update) -> str:
    """Return a digest of what an update says has happened."""
    post = update.post
    return digest(update_id(update), post.dead_by_day, post.dead, post.news) if post else ""


def post_the_update(
    path: Path, options: Options, story: str, seen: str | None = None, sent_by_hand: Container[str] = ()
) -> Delivery:
    """Post the update, and then send the night's results.

    `seen` is what `outcome_of` gave for the update that the GM looked at. If the outcome has changed since,
    nothing is posted. `sent_by_hand` has the ids of the results that the GM has sent themselves.
    """
    with _account(path, options, sends=True) as account:
        if not take_in(account):
            raise WolftallyError("An update has just been sent, and has yet to show in the thread.")
        replay, day = account.replay, current_cycle(account.replay)
        if any(each.cycle == day for each in records_in(account.store).waiting):
            raise WolftallyError("A player's message waits for your answer, so nothing was posted.")
        if day and replay.tally(day).status == "open" and not replay.game.finished:
            if seen is not None:  # the GM was shown an update, so the autopilot or a co-GM was quicker
                raise WolftallyError(f"Day {day} has been opened meanwhile, so nothing more was posted.")
            raise WolftallyError(f"Day {day} is still open, so nothing was posted. Close it first.")
        update = (write_closing_post if replay.game.finished else write_update)(replay, now_of(account))
        if not update.post:
            raise WolftallyError(" ".join([*update.holdups, *(owed.sentence for owed in update.owed)]))
        if seen is not None and seen != outcome_of(update):
            raise WolftallyError(
                "The update has changed since you saw it, so nothing was posted. Look again."
            )
        deadline = replay.days[day].night_deadline if day and update.post.night is not None else None
        if deadline and now_of(account) < deadline and (awaited := not_heard_from(replay)):
            raise WolftallyError(
                f"The night's deadline is still ahead, and nothing has come from {joined_with_and(awaited)}. "
                "To end it early, record their passes or move its deadline."
            )
        for each in (each for each in results_of(replay, day) if each.id in sent_by_hand):
            account.store.save(
                Letter(id=each.id, recipient=each.message.to, subject="", body="", state="sent")
            )
        post_update(account, update, story or waiting_story(replay))
        results = ready_to_send(account.replay) if current_cycle(account.replay) > day else []
        return _send(
            account, [each for each in results if each.night is not None and each.id not in sent_by_hand]
        )


def answer_question(path: Path, options: Options, key: str, number: int) -> None:
    with _account(path, options, sends=False) as account:
        question = open_question(account)
        if not question or question.key != key or not 1 <= number <= len(question.answers):
            raise WolftallyError("That question has been settled, or has changed. Look again.")
        follow_answer(account, question, number)
