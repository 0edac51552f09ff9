"""What a set of saves lacks or may lack, and which pages to save for it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ... import limits
from ...data.posts import Gap, PageToSave, Post
from ...data.saves import Save
from ...errors import PagesLacking, ThreadError
from .folder import SAVE_ALL, Folder
from .seams import Seam


def named_pages(numbers: Iterable[int]) -> str:
    """As in "page 2" and "pages 2-4, 7"."""
    held = set(numbers)
    firsts = sorted(number for number in held if number - 1 not in held)
    lasts = sorted(number for number in held if number + 1 not in held)
    ranges = (str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
    return f"{'page' if len(held) == 1 else 'pages'} {', '.join(ranges)}"


def possible_gaps(posts: list[Post], saves: Sequence[Save], seams: Sequence[Seam]) -> Iterator[Gap]:
    """Each two neighbours that no save and no sound seam shows with nothing between them."""
    places = {post.id: place for place, post in enumerate(posts)}
    reach = [0] * len(posts)
    spans = [(save.own_posts[0].id, save.posts[-1].id) for save in saves]
    for left, right in (*spans, *((seam.left, seam.right) for seam in seams)):
        reach[places[left]] = max(reach[places[left]], places[right])
    page_of = {post.id: save.number for save in saves for post in save.posts}
    # The thread's end was seen after any deleted posts that follow it.
    reached, end = 0, max((place for place, post in enumerate(posts) if not post.deleted), default=0)
    for place, (left_post, right_post) in enumerate(pairwise(posts)):
        reached = max(reached, reach[place])
        if reached <= place < end:
            page = page_of[right_post.id]
            pages = tuple(range(max(1, min(page_of[left_post.id], page - 1)), page + 1))
            advice = (
                f"A post may be missing between posts {left_post.number} and {right_post.number}: a deletion "
                f"moved posts to another page between two saves. Save {named_pages(pages)} again."
            )
            yield Gap(left_post.number, right_post.number, advice, pages)


def refuse_queued(folder: Folder, posts: list[Post], saves: Sequence[Save], end: Save) -> None:
    newest = {save.number: save for save in saves}
    uncounted = {post for save in newest.values() for post in save.uncounted}
    if uncounted and sum(not post.deleted and post.id not in uncounted for post in posts) < (end.total or 0):
        why = "It was saved while a post of yours awaited approval."
        raise PagesLacking(
            f"The pages in {folder.path} lack a post: the forum leaves one out while a post of yours awaits "
            "approval. Save them all again when it is approved, or while you are signed out.",
            [PageToSave(number, folder.page_url(number), why) for number in range(1, end.number + 1)],
        )


def refuse_holes(folder: Folder, saves: Sequence[Save], first: int) -> None:
    path, hides_numbers = folder.path, folder.engine.hides_numbers
    held = {post.id for save in saves for post in save.posts}
    if lacking := {post for save in saves for post in save.listed} - held:
        raise ThreadError(
            f"{path} lacks {len(lacking):,} of the topic's posts. Give the topic's URL instead."
        )
    last = max(save.last for save in saves)
    if last > limits.PAGES:
        raise ThreadError(f"The thread in {path} has {last:,} pages, and the limit is {limits.PAGES:,}.")
    newest = {save.number: save for save in saves}
    lacked = [
        PageToSave(number, folder.page_url(number), "It has not been saved.")
        for number in range(first, last + 1)
        if number not in newest
    ]
    problems = (
        [f"{path} lacks {named_pages(p.number for p in lacked)} of {last}. {SAVE_ALL}"] if lacked else []
    )
    if lacked and last in newest:
        problems.append("To count the latest day from its own pages alone, use count --today.")
    reached = 0
    for save in sorted(saves, key=lambda save: (save.number, save.own_posts[0].number)):
        shown, before = sorted(post.number for post in save.own_posts), newest.get(save.number - 1)
        follows = before or save.number == 1  # where the page before is lacking, that has been said
        if (
            follows
            and shown[0] > reached + 1
            and not (hides_numbers and (before.more if before else reached))
        ):
            number, why = max(save.number - 1, 1), "may have grown since it was saved"
            lacked.append(PageToSave(number, folder.page_url(number), f"It {why}."))
            problems.append(
                f"Posts {reached + 1} to {shown[0] - 1} are on none of the pages in {path}. "
                f"Save page {number} again: it {why}."
            )
        # A page that lacks over half of the numbers in its range has been filtered.
        if not hides_numbers and shown[-1] - shown[0] >= 2 * len(shown) + 2:
            raise ThreadError(
                f"{next(iter(save.files), path)} shows only some of posts {shown[0]} to {shown[-1]}. Save "
                "the thread's ordinary pages, without a filter or reader mode."
            )
        reached = max(reached, shown[-1])
    if lacked:
        raise PagesLacking("\n".join(problems), sorted(lacked, key=lambda page: page.number))
