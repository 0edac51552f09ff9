"""What the players' posts say, each read once: votes, absences, and whom a typed name means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from ...data.roster import Roster
from ...data.speech import NO_LYNCH, Call, PlayersPost
from ..names.matcher import Matcher
from .absences import read_absence
from .calls import has_struck_vote, read_calls
from .vocabulary import Vocabulary


def vocabulary_of(game: Game) -> Vocabulary:
    others = (*game.aliases.values(), *game.accounts.values())
    names = (*game.players, *(sub.newcomer for sub in game.subs), *chain(*others))
    return Vocabulary(names, *game.rules.vote_forms)


def read_players_posts(
    game: Game, posts: Iterable[Post], known: Mapping[str, tuple[Call, ...]] | None = None
) -> Iterator[PlayersPost]:
    """The posts that hold a call in any revision, or that may have held one before an edit."""
    vocabulary, gms, known = vocabulary_of(game), {name_key(name) for name in game.gm}, known or {}
    for post in posts:
        if name_key(post.author) in gms:
            continue
        if (calls := known.get(post.id)) is None:
            calls = read_calls(post.html, vocabulary)
        earlier = [read_calls(old.html, vocabulary) for old in post.earlier] if post.earlier else ()
        struck = post.edited and not calls and has_struck_vote(post.html, vocabulary)
        if calls or any(earlier) or struck or post.edited_at:
            away = next((call for call in (*earlier, calls)[0] if call.verb == "absent"), None)
            yield PlayersPost(
                post, (*earlier, calls), read_absence(away.name, post.time) if away else None, struck
            )


def matcher_for(game: Game, roster: Roster, posts: Sequence[Post], day: int) -> Matcher:
    """Return what matches a typed name to a seat under that day's rules. `game` must be seated."""
    rules = game.rules_on(day)
    aliases = game.aliases | {NO_LYNCH: rules.no_lynch_words}
    return Matcher(roster.seats, aliases, posts=posts, joined=roster.joined, exact_only=rules.exact_names)
