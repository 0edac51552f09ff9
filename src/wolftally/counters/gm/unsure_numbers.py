"""Asks which post the GM meant by a number that was typed just before or just after a deletion."""

from collections.abc import Callable, Iterator

from msgspec import to_builtins

from ...data.edits import Edit
from ...data.facts import Facts
from ...data.gamefile.mentions import value_with
from .questions import Answer, Question


def about_unsure_numbers(facts: Facts, day_of: Callable[[int], int | None]) -> Iterator[Question]:
    by_id = {post.id: post for post in facts.thread.posts} if facts.unsure_numbers else {}
    for unsure in facts.unsure_numbers:
        mention, posts = unsure.mention, [by_id[post_id] for post_id in unsure.ids if post_id in by_id]
        day = mention.path[1] if mention.path[0] == "day" else day_of(posts[0].number) if posts else None
        if len(posts) < 2 or day is None:
            continue
        answers = (
            Answer(
                f"it means {post.author}'s post, now #{post.number}" + f" ({post.note})" * bool(post.note),
                Edit("set", mention.path, to_builtins(value_with(facts.game, mention.changed(**post.ref)))),
            )
            for post in posts
        )
        reason = (
            f"Several posts have had the number {mention.number}, which {mention.key} gives in the game file."
        )
        yield Question(day, posts[0], "unsure-post", reason, tuple(answers))
