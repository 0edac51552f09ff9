"""Sends the queued private messages, each once.

A letter is marked as "sending" before its request leaves. If the run dies then, a later run looks for the
letter's reference among the account's sent messages, and sends it again only if it isn't there.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from datetime import timedelta

from msgspec.structs import replace

from ...data.names import name_key
from ...data.storage.mail import Letter
from ...data.storage.store import digest
from ...errors import WolftallyError
from ...reports.document import Document, bold
from ...scraper import walk
from ...scraper.mail.mailbox import Undeliverable
from ...scraper.replies import ReplyRefused
from ..jobs.messages import Addressed, occasion_of, results_of, role_messages
from ..jobs.status import current_cycle
from .account import Account, reference_in
from .questions import asks_an_old_question
from .stale_receipts import body_to_send

# Sending takes minutes, so the desk sets this to show what is done meanwhile. If the function returns True, a
# poll leaves the rest of its letters to the next run.
before_each_letter: ContextVar[Callable[[], bool]] = ContextVar("before_each_letter", default=lambda: False)

_GRACE = timedelta(minutes=2)  # how long the forum may go on with a request whose answer was lost
_MOST_REFUSALS = 3


def queue(account: Account, messages: Iterable[Addressed]) -> None:
    """Queue each of the game's messages that has not been sent. One that has failed is tried afresh."""
    known = {letter.id: letter for letter in account.store.rows(Letter)}
    sent = {occasion_of(letter.id) for letter in known.values() if letter.state == "sent"}
    spellings = {name_key(post.author): post.author for post in account.replay.thread.posts}
    with account.store.db.atomic():
        for each in messages:
            if each.id in known and known[each.id].state != "failed":
                continue
            replaces_another = occasion_of(each.id) in sent
            letter = Letter(
                id=each.id,
                recipient=spellings.get(name_key(each.message.to), each.message.to),
                subject=account.subject(
                    each.id, f"{each.about}, in place of the last" if replaces_another else each.about
                ),
                body=each.in_format(account.format),
                kind="role" if each.night is None else "result",
                night=each.night or 0,
            )
            account.store.save(letter)


def deliver(account: Account, longest: timedelta | None = None, *, even_if_paused: bool = False) -> None:
    """Send the letters that wait. After `longest`, the rest are left for the next run."""
    state = account.store.recall("state")
    unsent = [
        letter
        for letter in account.store.rows(Letter)
        if letter.state in ("waiting", "sending") and not asks_an_old_question(letter, state)
    ]
    if not unsent:
        return
    if account.rehearsal is not None:
        for letter in unsent:
            account.rehearsal += [[bold(f"Would send to {letter.recipient}:"), f" {letter.subject}"]]
            account.rehearsal += ([line] for line in body_to_send(account, letter).split("\n"))
        return
    started = walk.clock()
    even_if_paused = even_if_paused and account.live.paused  # a pause that comes later stops any sending
    on_the_forum = set(map(reference_in, account.mailbox.sent_subjects()))
    current = _current_messages(account, unsent)
    for letter in _in_turn(account, unsent):
        if reference_in(letter.subject) in on_the_forum:
            account.store.save(replace(letter, state="sent", problem=""))
            continue
        if letter.state == "sending" and letter.at and started < letter.at + _GRACE:
            account.alarms.append(letter.at + _GRACE)
            return  # a later letter could push this one off the forum's list
        should_give_way = before_each_letter.get()()
        if should_give_way and longest:
            account.alarms.append(started)
            return
        account.wait_out_the_flood_limit()
        if account.take_up_changes():
            current = _current_messages(account, unsent)
            account.alarms.append(started)
        if letter.kind != "note" and account.live.paused and not even_if_paused:
            continue
        if letter.kind != "note" and (letter.id, name_key(letter.recipient)) not in current:
            _drop(account, letter)
        elif (longest and walk.clock() - started > longest) or not _send(account, letter):
            account.alarms.append(started)
            return


def _in_turn(account: Account, letters: list[Letter]) -> list[Letter]:
    """Return the letters in the order in which to send them, after any that may have gone already.

    The GM's go first, as the game may be waiting for an answer. If the forum has refused one of those, as for
    a full inbox, they go last, so that they don't hold up the players'.
    """
    is_gm = account.replay.roster.is_gm
    gm_goes_last = any(each.refusals for each in letters if is_gm(each.recipient))
    return sorted(letters, key=lambda each: (each.state != "sending", is_gm(each.recipient) == gm_goes_last))


def _current_messages(account: Account, letters: list[Letter]) -> set[tuple[str, str]]:
    """Return the id and recipient of the game's present role messages and results, for these letters.

    A letter that is not among them has been overtaken by a change to the game, such as a new deal.
    """
    replay = account.replay
    current = role_messages(replay) if any(letter.kind == "role" for letter in letters) else []
    for night in {letter.night for letter in letters if letter.kind == "result"}:
        current += results_of(replay, night) if night <= current_cycle(replay) else ()
    return {(each.id, name_key(each.message.to)) for each in current}


def _drop(account: Account, letter: Letter) -> None:
    """Forget a letter that is no longer true. A new result is queued by itself, but a new role is not."""
    account.store.remove(Letter, "id = ?", letter.id)
    if letter.kind == "role":
        game = account.replay.facts.game
        text = "The roles changed before every role message had gone, so some were not sent."
        lines: Document = [[text], ["Send the new ones at the desk, or with wolftally send."]]
        account.tell_the_gm(f"dropped {digest(game.roles, game.seed)}", "messages to send", lines)
        account.alarms.append(walk.clock())


def _send(account: Account, letter: Letter) -> bool:
    """Send one letter. Return whether the next one may be tried."""
    store = account.store
    try:
        request = account.mailbox.prepare(letter.recipient, letter.subject, body_to_send(account, letter))
        store.save(letter := replace(letter, state="sending", at=walk.clock()))
        account.send(request)
    except Undeliverable as error:
        _give_up(account, letter, str(error))
        return True
    except ReplyRefused as error:
        if letter.refusals + 1 >= _MOST_REFUSALS and not account.replay.roster.is_gm(letter.recipient):
            _give_up(account, letter, str(error))
        else:
            store.save(replace(letter, state="waiting", refusals=letter.refusals + 1, problem=str(error)))
            account.errors.append(f"A private message was not sent, and will be tried again. {error}")
        return False
    except WolftallyError as error:
        account.errors.append(f"A private message may not have been sent; the next poll will look. {error}")
        return False
    store.save(replace(letter, state="sent", problem=""))
    return True


def _give_up(account: Account, letter: Letter, problem: str) -> None:
    """Mark the letter as failed. Only the GM is told whom it was for, as that can give away a role."""
    account.store.save(replace(letter, state="failed", problem=problem))
    account.errors.append(
        f"A private message to the GM could not be sent. {problem}"
        if letter.kind == "note" and account.replay.roster.is_gm(letter.recipient)
        else "A private message could not be sent. The desk shows it, and so does wolftally send."
    )
    lines: Document = [
        [bold(f"Not sent to {letter.recipient}:"), f" {problem}"],
        *([line] for line in letter.body.split("\n")),
    ]
    if letter.kind == "note":
        account.report(lines)
    else:
        account.tell_the_gm(f"failed {letter.id}", "please send this yourself", lines)
