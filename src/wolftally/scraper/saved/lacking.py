"""Finding the posts that saved pages lack or may lack, and which pages the user should save to get them."""

from collections.abc import Iterable, Iterator, Sequence

from ... import limits
from ...data.posts import Gap, PageToSave, Post
from ...data.saves import Save
from ...errors import Notice, PagesLacking, ThreadError
from ...parsers.engines.engine import Engine
from .folder import SAVE_ALL, Folder
from .seams import Seam, unbroken_runs

_MAY_BE_GONE = (
    "The latest save shows no such page. If its posts were deleted, post in the thread until it is back."
)


def named_pages(numbers: Iterable[int]) -> str:
    """Return page numbers as words, such as "page 2" or "pages 2-4, 7"."""
    held = set(numbers)
    firsts = sorted(number for number in held if number - 1 not in held)
    lasts = sorted(number for number in held if number + 1 not in held)
    ranges = (str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
    return f"{'page' if len(held) == 1 else 'pages'} {', '.join(ranges)}"


def possible_breaks(
    posts: list[Post], saves: Sequence[Save], seams: Sequence[Seam], engine: Engine
) -> Iterator[int]:
    """Yield the place of each post, unless a save or a seam shows nothing between it and the next post."""
    places = {post.id: place for place, post in enumerate(posts)}
    reach = [0] * len(posts)  # for each post, the end of the longest unbroken span that starts at it
    spans = [(run[0].id, run[-1].id) for save in saves for run in unbroken_runs(save, engine)]
    for left, right in (*spans, *((seam.left, seam.right) for seam in seams)):
        reach[places[left]] = max(reach[places[left]], places[right])
    # No gap can follow the last standing post: the thread's end was seen after any later posts were deleted.
    end = max((place for place, post in enumerate(posts) if not post.deleted), default=0)
    reached = 0
    for place in range(end):
        reached = max(reached, reach[place])
        if reached <= place:
            yield place


def gaps_at(breaks: Iterable[int], posts: list[Post], saves: Sequence[Save], engine: Engine) -> Iterator[Gap]:
    page_of = {post.id: save.number for save in saves for post in save.posts}
    for left, right in (posts[place : place + 2] for place in breaks):
        yield _gap(left, right, page_of[left.id], page_of[right.id], engine)


def _gap(left: Post, right: Post, left_page: int, right_page: int, engine: Engine) -> Gap:
    if right.number > left.number + 1 and not engine.hides_numbers:
        pages = tuple(range(min(left_page, right_page), right_page + 1))
        advice = (
            f"The saved pages skip from post {left.number} to post {right.number}, as a page can after a "
            f"quick reply. Reload and save {named_pages(pages)} again."
        )
    else:
        pages = tuple(range(max(1, min(left_page, right_page - 1)), right_page + 1))
        advice = (
            f"A post may be missing between posts {left.number} and {right.number}: a deletion "
            f"moved posts to another page between two saves. Save {named_pages(pages)} again."
        )
    return Gap(left.number, right.number, advice, pages)


def refuse_queued(folder: Folder, posts: list[Post], saves: Sequence[Save], end: Save) -> None:
    """Raise `PagesLacking` if the forum left out a post because one of the user's own awaited approval."""
    newest = {save.number: save for save in saves}
    uncounted = {post for save in newest.values() for post in save.uncounted}
    if uncounted and sum(not post.deleted and post.id not in uncounted for post in posts) < (end.total or 0):
        why = "It was saved while a post of yours awaited approval."
        raise PagesLacking(
            f"The pages in {folder.path} lack a post: the forum leaves one out while a post of yours awaits "
            "approval. Save them all again when it is approved, or while you are signed out.",
            [PageToSave(number, folder.page_url(number), why) for number in range(1, end.number + 1)],
        )


def _last_page(oldest_first: Sequence[Save]) -> int:
    """Return how many pages the thread has, which is fewer after deletions or with more posts to a page.

    A save's count gives way to a newer save of that page, or to a last page that is newer by its own clock.
    """
    ends = (rank for rank, save in enumerate(oldest_first) if save.by_clock and not save.more)
    newest = {save.number: save for save in oldest_first[max(ends, default=0) :]}
    return max(save.last for save in newest.values())


def refuse_holes(folder: Folder, saves: Sequence[Save], first: int, latest: Save) -> None:
    """Raise `PagesLacking` or `ThreadError` if pages or posts are certainly missing, from page `first` on.

    `latest` is the save with the latest date, whether or not that date is believed.
    """
    path = folder.path
    held = {post.id for save in saves for post in save.posts}
    if lacking := {post for save in saves for post in save.listed} - held:
        raise ThreadError(
            f"{path} lacks {len(lacking):,} of the topic's posts. Give the topic's URL instead."
        )
    last = _last_page(saves)
    if last > limits.PAGES:
        raise ThreadError(f"The thread in {path} has {last:,} pages, and the limit is {limits.PAGES:,}.")
    saved = {save.number for save in saves}
    unsaved = [number for number in range(first, last + 1) if number not in saved]
    gone = [number for number in unsaved if number > latest.number and not latest.more]
    to_save = [
        PageToSave(
            number, folder.page_url(number), _MAY_BE_GONE if number in gone else "It has not been saved."
        )
        for number in unsaved
    ]
    problems: list[str] = []
    if unsaved:
        problems.append(Notice(f"{path} lacks {named_pages(unsaved)} of {last}.", SAVE_ALL))
        if gone:
            problems.append(_MAY_BE_GONE)
        if last in saved:
            problems.append(
                Notice("", "To count the latest day from its own pages alone, use count --today.")
            )
    for page, problem in _pages_to_save_again(folder, saves):
        to_save.append(page)
        problems.append(problem)
    if to_save:
        raise PagesLacking(Notice.of_lines(problems), sorted(to_save, key=lambda page: page.number))


def _pages_to_save_again(folder: Folder, saves: Sequence[Save]) -> Iterator[tuple[PageToSave, str]]:
    """Yield each page that ends short of the next page's first post, with a message that says so.

    Raise `ThreadError` on coming to a page that was saved with a filter.
    """
    path, hides_numbers = folder.path, folder.engine.hides_numbers
    newest = {save.number: save for save in saves}
    reached = 0  # the highest post number so far
    for save in sorted(saves, key=lambda save: (save.number, save.own_posts[0].number)):
        shown = sorted(post.number for post in save.own_posts)
        refuse_filtered(shown, save.number, folder.engine, str(next(iter(save.files), path)))
        before = newest.get(save.number - 1)
        follows_a_save = before or save.number == 1  # an unsaved page has been reported already
        may_be_deletions = hides_numbers and (before.more if before else reached)
        if follows_a_save and shown[0] > reached + 1 and not may_be_deletions:
            number, why = max(save.number - 1, 1), "may have grown since it was saved"
            problem = (
                f"Posts {reached + 1} to {shown[0] - 1} are on none of the pages in {path}. "
                f"Save page {number} again: it {why}."
            )
            yield PageToSave(number, folder.page_url(number), f"It {why}."), problem
        reached = max(reached, shown[-1])


def refuse_filtered(numbers: Sequence[int], page: int, engine: Engine, name: str) -> None:
    """Raise `ThreadError` if a page lacks over half of the posts in its range, or page 1 lacks post 1."""
    if not numbers or engine.hides_numbers:
        return
    first, last = 1 if page == 1 else min(numbers), max(numbers)
    if first < min(numbers) or last - first >= 2 * len(numbers) + 2:
        raise ThreadError(
            f"{name} shows only some of posts {first} to {last}. Reload the thread's ordinary page, without "
            "a filter or reader mode, and save that."
        )
