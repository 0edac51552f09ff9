"""What the players' posts say, each read once: votes, absences, and whom a typed name means."""

from collections.abc import Iterable, Iterator, Sequence

from ..data.game import Game
from ..data.names import name_key
from ..data.posts import Post
from ..data.roster import Roster
from ..data.speech import Said
from .absences import read_absence
from .names.matcher import Matcher
from .vocabulary import Vocabulary
from .votes import has_struck_vote, read_calls


def read_players_posts(game: Game, posts: Iterable[Post]) -> Iterator[Said]:
    """The posts that hold a call in any revision, or that may have held one before an edit."""
    spellings = (
        game.players,
        [sub.newcomer for sub in game.subs],
        *game.aliases.values(),
        *game.accounts.values(),
    )
    rules, names = game.rules, (name for names in spellings for name in names)
    vocabulary = Vocabulary(names, rules.vote_words, rules.unvote_words, rules.bare_names)
    gms = {name_key(name) for name in game.gm}
    for post in posts:
        if name_key(post.author) in gms:
            continue
        calls = read_calls(post.html, vocabulary)
        earlier = [read_calls(old.html, vocabulary) for old in post.earlier] if post.earlier else ()
        struck = post.edited and not calls and has_struck_vote(post.html, vocabulary)
        if calls or any(earlier) or struck or post.edited_at:
            away = next((call for call in (*earlier, calls)[0] if call.verb == "absent"), None)
            yield Said(post, (*earlier, calls), read_absence(away.name, post.time) if away else None, struck)


def matcher_for(game: Game, roster: Roster, posts: Sequence[Post]) -> Matcher:
    """`game` is seated."""
    return Matcher(
        roster.seats, game.aliases, posts=posts, joined=roster.joined, exact_only=game.rules.exact_names
    )
