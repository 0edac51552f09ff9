"""A poll's work with the forum account, in the order in which it is done."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ...data.names import name_key
from ...errors import Notice, ThreadError, WolftallyError, ZoneNeeded, without_advice
from ...scraper.replies import ReplyRefused
from ..jobs.messages import briefings, day_answers, occasion_of, results_of
from ..jobs.status import current_cycle
from .account import Account
from .answers import ask, follow_commands, forget_the_question, now_of
from .inbox import new_envelopes, read_inbox
from .letters import deliver, queue
from .next_step import next_step, waiting_story
from .posting import GameChanged, post_update, settle_updates, update_id, why_it_may_not_post
from .records import records_in

_LONGEST_DELIVERY = timedelta(minutes=3)  # after this, a poll leaves the rest of the letters to the next


def take_in(account: Account) -> bool:
    """Follow the GM's commands and read the inbox. Return False if a posted update has yet to show."""
    follow_commands(account)
    if settle_updates(account):
        return False  # until the update shows, it is unclear which night a message is for
    if _reads_the_inbox(account):
        read_inbox(account)  # the inbox is listed after the thread, so it has all that came before a deadline
    return True


def _reads_the_inbox(account: Account) -> bool:
    return account.live.inbox and not account.mirror.game.finished


class Pilot:
    """Works the account during one poll: call `take_in`, and then `act`. Errors go to `account.errors`."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self._knows_every_order = False  # nothing is posted or asked until `take_in` has succeeded

    def has_mail(self) -> bool:
        """Whether the inbox has anything new, or can't be listed. The game is not replayed for this."""
        account = self.account
        try:
            return _reads_the_inbox(account) and bool(new_envelopes(account) or account.mailbox.problem)
        except WolftallyError:
            return True

    def take_in(self) -> None:
        with self._reporting("The inbox could not be read."):
            self._knows_every_order = take_in(self.account)

    def act(self) -> None:
        """Post the update that is due or ask the GM, and send the letters that wait."""
        account = self.account
        if self._knows_every_order:
            with self._reporting("The autopilot has stopped."):
                self._post_or_ask()
        with self._reporting("Private messages could not be sent."):
            if account.live.autopilot and account.live.send and not account.live.paused:
                self._queue_results()
            if account.has_mailbox:
                deliver(account, _LONGEST_DELIVERY)

    def _post_or_ask(self) -> None:
        account = self.account
        step = next_step(account.replay, account.live, records_in(account.store), now_of(account))
        if step.question:
            ask(account, step.question)
        else:
            forget_the_question(account)
        is_idle = account.live.autopilot and not (step.question or step.update)
        if is_idle and (why := why_it_may_not_post(account)):
            account.errors.append(warning := f"The next update can't be posted. {why}")
            account.tell_the_gm("not a gm", "over to you", [[warning]])
        if step.wait_until:
            account.alarms.append(step.wait_until)
        elif step.update:
            try:
                post_update(account, step.update, waiting_story(account.replay))
            except GameChanged:
                self._post_or_ask()
            except (ReplyRefused, ThreadError):
                raise  # the next poll tries again
            except WolftallyError as error:
                account.tell_the_gm(
                    f"stuck {update_id(step.update)}", "over to you", [[without_advice(str(error))]]
                )
                raise

    def _queue_results(self) -> None:
        """Queue the answers to today's scans, and last night's results if wolftally posted that night.

        A result is queued only once, even if its wording changes later. The GM is reminded of each message
        that is left for them to send.
        """
        account = self.account
        replay, today = account.replay, current_cycle(account.replay)
        records = records_in(account.store)
        # A message that waits for the GM may take the scan back.
        unsure = {name_key(message.sender) for message in records.waiting}
        answers = day_answers(replay, today) if today and account.live.inbox else []
        due = [each for each in answers if name_key(each.message.to) not in unsure]
        if posted_last_night := f"{today - 1} dawn" in records.updates:
            due += results_of(replay, today - 1)
        elif account.rehearsal is not None and account.has_posted:
            step = next_step(replay, account.live, records, now_of(account))
            due += (
                results_of(replay, today) if step.update and update_id(step.update).endswith("dawn") else []
            )
        queued = {occasion_of(letter.id) for letter in records.letters.values()}
        queue(account, (each for each in due if occasion_of(each.id) not in queued))
        last_night = results_of(replay, today - 1) if today and not posted_last_night else ()
        for_the_gm = (*briefings(replay), *last_night)
        for each in (each for each in for_the_gm if today and occasion_of(each.id) not in queued):
            text = f"The message for {each.message.to} ({each.about}) has not been sent from the account."
            advice = "Unless you have sent it yourself, send it at the desk, or with wolftally send."
            account.tell_the_gm(f"unsent {occasion_of(each.id)}", "a message to send", [[text], [advice]])
        sent = {occasion_of(letter.id) for letter in records.letters.values() if letter.state == "sent"}
        for each in (each for each in due if occasion_of(each.id) in sent and each.id not in records.letters):
            text = f"The message for {each.message.to} ({each.about}) has changed since it was sent."
            advice = "If they should have the new one, send it at the desk, or with wolftally send."
            account.tell_the_gm(f"reworded {each.id}", "a message to send", [[text], [advice]])

    @contextmanager
    def _reporting(self, what: str) -> Iterator[None]:
        """Add an error in this block to the poll's errors, so that the rest of the poll goes on."""
        try:
            yield
        except ZoneNeeded as error:
            news = f"{what} The game's settings need the forum's time zone."
            self.account.errors.append(Notice.with_news(f"{what} {error}", news))
        except WolftallyError as error:
            self.account.errors.append(f"{what} {error}")
