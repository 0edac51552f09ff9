"""The questions that a day puts to the GM, each with the edits that answer it."""

from collections.abc import Iterator

from msgspec import Struct

from ...counters.replay import Replay
from ...data.edits import Edit
from ...data.game import Topic
from ...data.gamefile.writing import toml_line
from ...data.posts import Post
from ...data.results.tally import Doubt, Option, Tally
from ...reports.tally import joined_with_and


class OpenQuestion(Struct, frozen=True):
    """A question for the GM. The count follows the first option until the GM answers."""

    post: Post | None  # None for a tie, which is about no post
    reason: str
    options: tuple[Option, ...]
    matters: bool  # whether the answer could change who is lynched


def day_questions(replay: Replay, tally: Tally) -> Iterator[OpenQuestion]:
    """Yield the questions in the GM's tally of a day. An open day is weighed as if it closed now."""
    doubts = tally.doubts
    if tally.status == "open" and not all(attempt.sure for attempt in tally.attempts):
        doubts = (replay.night(tally.day)[1] or tally).doubts
    posts = {post.id: post for post in replay.thread.posts} if doubts or tally.questions else {}
    for doubt in doubts:
        # An answer that names the lynched would fix the result while the votes may still change.
        options = tuple(each for each in doubt.options if tally.status != "open" or not _lynches(each))
        is_bare = len(options) == 1 < len(doubt.options)
        advice = " If your tally is right, rule on the votes that it counts otherwise." if is_bare else ""
        yield OpenQuestion(posts.get(doubt.post_id or ""), doubt.reason + advice, options, matters=True)
    if tally.tie_awaits_gm:
        yield _tie(tally)
    weighed = {(doubt.post_id, doubt.reason) for doubt in doubts}
    for each in tally.questions:
        if (each.post_id, each.reason) not in weighed:
            yield OpenQuestion(posts.get(each.post_id or ""), each.reason, each.options, matters=False)


def unanswered_news(tally: Tally) -> list[Doubt]:
    """Return the questions in a GM's tally that bear on their next post, though the day may be final.

    They ask whether a post replaces a player, removes one, or rules on the day. Substitutes come first, as
    a player who is replaced has not died.
    """
    topics: tuple[Topic, ...] = "sub", "death", "result"
    return [each for topic in topics for each in tally.questions if is_about(each, topic)]


def is_about(question: Doubt | OpenQuestion, topic: Topic) -> bool:
    """Whether one of the answers is that the post says nothing on that topic."""
    values = (option.edit.value for option in question.options if option.edit)
    return any(isinstance(value, dict) and value.get("about") == topic for value in values)


def _lynches(option: Option) -> bool:
    return bool(option.edit and option.edit.path[-1] == "lynched" and option.edit.value)


def _tie(tally: Tally) -> OpenQuestion:
    def option(label: str, names: list[str]) -> Option:
        edit = Edit("set", ("day", tally.day, "lynched"), names)
        outcome = f"{joined_with_and(names) or 'nobody'} {tally.words.lynched}"
        return Option(label, None, toml_line("lynched", names), outcome, edit)

    tied = list(tally.tied)
    options = (*(option(name, [name]) for name in tied), option("all of them", tied), option("nobody", []))
    return OpenQuestion(
        None, f"{joined_with_and(tied)} are tied. Who is {tally.words.lynched}?", options, matters=True
    )
