"""The GM's rulings on single posts."""

from collections.abc import Mapping

from ....data.game import DayFacts, Ruling
from ....data.gamefile.keys import Key
from ....data.posts import Post
from ....data.speech import PlayersPost
from ...timeline import Day


def find_rulings(day: Day, facts: DayFacts, said: Mapping[str, PlayersPost], key: Key) -> dict[str, Ruling]:
    """Return the day's rulings, keyed by post id. A ruling on a post that is still to come is left out.

    `key` is the day's place in the game file, for the error if a ruling fits no post or several.
    """
    found: dict[str, Ruling] = {}
    if not day.posts or all(ruling.about for ruling in facts.rulings):
        return found
    span = [*day.posts, *day.dead_time]
    by_number: dict[int, list[Post]] = {}
    for post in span:
        by_number.setdefault(post.number, []).append(post)
    by_id = {post.id: [post] for post in span}
    for index, ruling in enumerate(facts.rulings):
        if ruling.about:
            # This ruling is about the days or the players, and may have moved its post to another day.
            continue
        where = (key / "rulings").item(index)
        posts = by_id.get(ruling.id, []) if ruling.id else by_number.get(ruling.post, [])
        # A deleted post shares its number with the post that took its place.
        posts = [post for post in posts if post.id in said] or posts
        if len(posts) > 1:
            choices = " or ".join(f'id = "{post.id}" ({post.author})' for post in posts)
            where.fail(f"several posts have had the number {ruling.post}. Add {choices}.")
        if posts:
            found[posts[0].id] = ruling
        elif ruling.id and span[0].number <= ruling.post <= span[-1].number + 1:
            continue  # the post was deleted before this copy of the thread was made
        elif ruling.post <= span[-1].number or day.followed:
            where.fail(
                f"post {ruling.post} is not in day {day.number}, which runs from post {span[0].number} to "
                f"{span[-1].number}. Check the number, or move the ruling to its day."
            )
    return found
