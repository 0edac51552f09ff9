"""Boards that do what real engines do to a signed-in reader, a big topic or a guest."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from support.board import Board, Reply
from support.forums import SKINS, discourse_json, last_page
from support.live_games import JSON, PostingBoard


class QueueingBoard(PostingBoard):
    """phpBB for an account whose replies await approval. It is shown them, but they are not counted, and
    pages past the middle are taken from the end backwards.
    """

    def add(self, author, html, time=None):
        post = super().add(author, html, time)
        post.state = "queued" if author == self.account else ""
        return post

    def _answer(self, request):
        asked = re.fullmatch(r"/viewtopic\.php\?t=41(?:&start=(\d+))?", request.path)
        if not asked:
            return super()._answer(request)
        counted, size, skin = [post for post in self.posts if not post.state], self.per_page, SKINS["phpbb3"]
        total, start = len(counted), int(asked[1] or 0)
        start = start if start < total else (last_page(counted, size) - 1) * size
        rows = self.posts[start : start + size]
        if start > total / 2:
            rows = self.posts[len(self.posts) - total + start :][:size]
        frame = skin.page(counted, start // size + 1, size, self.origin)
        head = frame[: frame.index('<div class="post"')].replace(
            "<body>", '<body><div class="pagination">', 1
        )
        head = head.replace('<div class="pagination">\n<div class="pagination">', '<div class="pagination">')
        head = head.replace('class="pagination">', f'class="pagination">{total} posts', 1)
        shown = "".join(skin.marked(rows, place) for place in range(len(rows)))
        return Reply(f"{head}{'</div>' * (total <= size)}{shown}</body></html>")


class DiscourseBoard(Board):
    """Leaves out the posts of whoever is `ignored`, and from `mega` posts on gives no list of them."""

    ignored, mega = None, 10_000

    def _answer(self, request):
        query = parse_qs(urlsplit(request.path).query)
        if "post_ids[]" in query:
            return super()._answer(request)
        self.requests.append(request)
        after = int(query.get("post_number", [0])[0])
        ids = [post.id for post in self.posts[after:] if post.author != self.ignored]
        topic = json.loads(discourse_json(self.posts, ids[:20]))
        topic["highest_post_number"] = len(self.posts)
        if len(self.posts) >= self.mega:
            topic["post_stream"] |= {"isMegaTopic": True, "lastId": ids[-1]}
            return Reply(json.dumps(topic), headers=JSON)
        gaps, run = {"before": {}, "after": {}}, []
        for post in self.posts:
            if post.author == self.ignored:
                run.append(post.id)
            elif run:
                gaps["before"][post.id], run = run, []
        gaps["after"] = {ids[-1]: run} if run else {}
        topic["post_stream"] |= {"stream": ids, "gaps": gaps}
        return Reply(json.dumps(topic), headers=JSON)


CACHE_HIT = {"xenforo2": {"X-XF-Cache-Status": "HIT"}, "discourse": {"X-Discourse-Cached": "true"}}


def cache(board, *, by_address):
    """From now on, pages come as they are now. A cache that goes `by_address` has no copy for a new one."""
    if board.engine == "discourse":
        copies = {"/t/41.json": discourse_json(board.posts)}
    else:
        pages = range(1, last_page(board.posts, board.per_page) + 1)
        copies = {board.page_url(n).removeprefix(board.origin): board.page(n) for n in pages}

    def hook(request):
        path = request.path if by_address else request.path.partition("?")[0]
        if path in copies:
            return Reply(copies[path], headers=CACHE_HIT[board.engine])
        request.path = re.sub(r"[?&]_=\d+", "", request.path)
        request.page = board._page_in(request.path)
        return None

    board.hooks.append(hook)
