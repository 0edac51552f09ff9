"""Edited, changed and deleted votes. The revision first seen is the one that counts."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from ....data.game import Ruling
from ....data.posts import Post
from ....data.ruleset import RuleSet
from ....data.speech import PlayersPost
from ..ballots import Choice, JudgedCall, No, Remark, choice_of


def judge_edits(
    post: Post, revisions: Sequence[tuple[JudgedCall, ...]], rules: RuleSet, anyone: Iterable[Choice]
) -> tuple[Remark | None, tuple[Choice, ...]]:
    """Return what to tell the GM about the post's history, and what else its vote may have been.

    `anyone` is every choice open to the voter, for a post whose true vote can't be known.
    """
    first = revisions[0]
    for later in reversed(revisions):
        if _meaning(later) != _meaning(first):
            gone = " It has since been deleted." if post.deleted else ""
            message = (
                f"The post first held {_text(first)}, which stands, and was changed to {_text(later)}.{gone}"
            )
            return Remark("changed", message), (No.VOTE, No.CHANGE, *map(choice_of, revisions))
    if not any(mark.call.bold for mark in first):
        return None, ()
    if post.deleted:
        return Remark("deleted", f"The post has been deleted. It held {_text(first)}."), tuple(anyone)
    edited_before_first_seen = post.earlier[0].edited if post.earlier else post.edited
    if edited_before_first_seen:
        return Remark("edited", f"The post was edited. It now holds {_text(first)}."), tuple(anyone)
    if post.earlier and not rules.spelling_edits:
        return Remark("edited", f"The post was edited, and still holds {_text(revisions[-1])}."), ()
    return None, ()


def judge_edit_after_ruling(post: Post, ruling: Ruling) -> Remark | None:
    if ruling.digest and (post.edited or post.earlier) and ruling.digest != post.digest:
        return Remark("changed", "The post was edited after it was ruled on. The ruling stands.")
    return None


def judge_lost_vote(said: PlayersPost, closed_at: datetime | None) -> Remark | None:
    """Return a remark if a post with no vote may have held one, in a first text that was never seen."""
    post = said.post
    if post.earlier and not post.earlier[0].edited:
        return None
    if said.struck_vote:
        return Remark("edited", "The post was edited, and has a vote struck out.")
    if post.edited_at and closed_at and post.edited_at >= closed_at:
        return Remark("edited", "The post was edited after the day closed, and may have held a vote.")
    return None


def _meaning(marks: tuple[JudgedCall, ...]) -> tuple[Choice, str | None]:
    """Return what to compare revisions by. Two void votes differ too, if they name different people."""
    bold = [mark for mark in marks if mark.call.bold]
    void_target = None
    if bold and bold[-1].void:
        void_target = bold[-1].target or bold[-1].call.name.casefold()
    return choice_of(marks), void_target


def _text(marks: tuple[JudgedCall, ...]) -> str:
    return " and ".join(f'"{mark.call.text}"' for mark in marks if mark.call.bold) or "no vote"
