"""Caches in the store the votes found in each post, so that a run parses only new and edited posts."""

from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from ... import parsers
from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from ...data.speech import Call
from ...data.storage.store import Store, digest
from ...parsers.votes.calls import read_calls
from ...parsers.votes.players_posts import vocabulary_of

_KEY = "calls"


class _Cache(Struct):
    reader: str  # a digest of the parser and of all the game's words that it uses
    calls: dict[str, tuple[int, tuple[Call, ...]]]  # by the post's id, with a checksum of its text


def known_calls(game: Game, posts: Sequence[Post], store: Store) -> Mapping[str, tuple[Call, ...]]:
    """Return the calls in the present text of each player's post, by the post's id.

    What the store keeps of them is only a cache, and never a fact of the game.
    """
    reader = digest(
        _parser_digest(),
        game.players,
        [sub.newcomer for sub in game.subs],
        game.aliases,
        game.accounts,
        game.rules.vote_forms,
    )
    try:
        cached = msgspec.json.decode(store.recall("state").get(_KEY, ""), type=_Cache)
    except msgspec.DecodeError:  # there is no cache yet, or another release wrote it
        cached = _Cache("", {})
    before = cached.calls if cached.reader == reader else {}
    vocabulary, gms = vocabulary_of(game), set(map(name_key, game.gm))
    now: dict[str, tuple[int, tuple[Call, ...]]] = {}
    for post in posts:
        if name_key(post.author) not in gms:
            checksum, old = crc32(post.html.encode("utf-8", "replace")), before.get(post.id)
            now[post.id] = (
                old if old and old[0] == checksum else (checksum, read_calls(post.html, vocabulary))
            )
    if now != before:
        store.remember("state", {_KEY: msgspec.json.encode(_Cache(reader, now)).decode()})
    return {post_id: calls for post_id, (_, calls) in now.items()}


@cache
def _parser_digest() -> str:
    """Return a digest of the parsers' files. It changes with any release that may read posts differently."""
    folder = Path(parsers.__file__).parent
    parts = (folder, folder / "markup", folder / "names", folder / "votes")
    files = sorted(path for part in parts for path in part.iterdir() if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
