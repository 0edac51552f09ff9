"""Posts an update in the thread, once."""

from datetime import timedelta

from msgspec.structs import replace

from ...data.results.update import Bulletin, Update
from ...data.storage.mail import PostedUpdate
from ...errors import WolftallyError
from ...reports.document import bold, faint, render
from ...reports.update import render_update
from ...scraper import walk
from ...scraper.replies import ReplyRefused, prepare_reply
from ..polling.settings import api_key_of
from .account import Account

_GRACE = timedelta(minutes=4)  # how long a post may take to show in the thread


class GameChanged(WolftallyError):
    """The game file changed while an update was waiting for the forum's flood limit."""


def update_id(update: Update) -> str:
    """Return the number of the day that the update follows, and its kind, such as "2 dusk"."""
    assert update.post
    return f"{update.day} {'ending' if update.post.ending else 'dusk' if update.post.dusk else 'dawn'}"


def settle_updates(account: Account) -> bool:
    """Look in the thread for the updates that have yet to show. Return whether any may still come.

    If the forum never answered the request, the update is forgotten after a while, so that it is posted
    again. An update that the forum accepted may be waiting for a moderator, and is never repeated.
    """
    is_pending = False
    for posted in account.store.rows(PostedUpdate):
        if posted.state == "done":
            continue
        if any(posted.reference in post.html for post in account.replay.thread.posts):
            account.store.save(replace(posted, state="done"))
        elif account.replay.now and account.replay.now < posted.at + _GRACE:
            account.alarms.append(posted.at + _GRACE)
            is_pending = True
        elif posted.state == "sending":
            account.store.remove(PostedUpdate, "id = ?", posted.id)
    return is_pending


def why_it_may_not_post(account: Account) -> str:
    """Return why the account's updates would not be followed as a GM's, or else ""."""
    if account.has_mailbox and not account.replay.roster.is_gm(name := account.mailbox.account()):
        return f"{name} is not among the game's GMs. Add that name in the game's settings."
    return ""


def post_update(account: Account, update: Update, story: str) -> None:
    """Post the update, and read the thread again. `settle_updates` must have been called before."""
    assert update.post
    store, posted_id = account.store, update_id(update)
    if earlier := store.rows(PostedUpdate, id=posted_id):
        raise WolftallyError(_why_not_again(earlier[0]))
    if why := why_it_may_not_post(account):
        raise WolftallyError(f"The update was not posted. {why}")
    reference = account.reference(posted_id)
    text = _text(update.post, account.format, story, reference)
    if account.rehearsal is not None:
        account.rehearsed_post = [[bold("Would post in the thread:")], *([line] for line in text.split("\n"))]
        account.rehearsal += account.rehearsed_post
        account.has_posted = True
        return
    account.wait_out_the_flood_limit()
    if account.take_up_changes():
        raise GameChanged("The game was changed just now, so nothing was posted. Look at the update again.")
    replies = account.live.replies
    request = prepare_reply(account.mirror.forum, text, api_key_of(account.mirror.game), replies.api_user)
    store.save(posted := PostedUpdate(posted_id, reference, walk.clock(), "sending"))
    account.has_posted = True
    try:
        account.send(request)
    except ReplyRefused as error:
        store.remove(PostedUpdate, "id = ?", posted_id)
        raise ReplyRefused(f"The update was not posted. {error}") from None
    except WolftallyError as error:
        raise WolftallyError(
            f"The update may not have been posted; the next poll will look. {error}"
        ) from None
    store.save(replace(posted, state="accepted"))
    account.report(
        [[f"The update that follows day {update.day} is posted." if update.day else "The game is opened."]]
    )
    account.read_new_posts()
    settle_updates(account)


def _text(post: Bulletin, fmt: str, story: str, reference: str) -> str:
    mark = render([[], [faint(f"Reference {reference}")]], fmt)
    return f"{render_update(post, fmt, story).rstrip()}\n{mark.rstrip()}"


def _why_not_again(posted: PostedUpdate) -> str:
    if posted.state != "done":
        return "This update was sent, but has not shown. If no moderator is holding it, post it yourself."
    return (
        "This update is in the thread already, but has not moved the game on. Check that the account which "
        "posted it is among the game's GMs. If it was deleted, post it yourself."
    )
