"""The game file's [live] section: what a poll does with its news."""

from msgspec import Struct


class Replies(Struct, frozen=True, omit_defaults=True):
    """[live.replies]: posting the public tally in the thread."""

    enabled: bool
    every_posts: int = 50  # a tally is due after this many posts or minutes; 0 turns that trigger off
    every_minutes: int = 120
    api_key: str | None = None  # a secret
    api_user: str | None = None


class Live(Struct, frozen=True, omit_defaults=True):
    """The keys of [live]. A secret may be given as "$NAME", to read it from that environment variable."""

    store: str | None = None
    max_deletions: int | None = None
    recheck_minutes: int = 60
    remind_minutes: tuple[int, ...] = (60,)
    files: tuple[str, ...] = ()
    gm_files: tuple[str, ...] = ()
    webhook: str | None = None  # a secret
    gm_webhook: str | None = None  # a secret
    replies: Replies = Replies(enabled=False)
    inbox: bool = False  # read the account's private messages, and record the sure orders in them
    send: bool = False  # private messages and updates may be sent from the account
    autopilot: bool = False  # post each update when it is due, and with `send`, the results too
    paused: bool = False  # the autopilot posts and sends nothing

    @property
    def uses_the_account(self) -> bool:
        return self.inbox or self.send or self.autopilot
