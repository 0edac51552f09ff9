"""Reads a game's posts for the players' votes and absences, and sets up the matching of typed names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from ...data.game import Game
from ...data.posts import Post
from ...data.roster import Roster
from ...data.speech import NO_LYNCH, Call, PlayersPost
from ..names.matcher import Matcher
from .absences import read_absence
from .calls import has_struck_vote, read_calls
from .vocabulary import Vocabulary


def vocabulary_of(game: Game) -> Vocabulary:
    other_names = (*game.aliases.values(), *game.accounts.values())
    names = (*game.players, *(sub.newcomer for sub in game.subs), *chain(*other_names))
    return Vocabulary(names, *game.rules.vote_forms)


def read_players_posts(
    game: Game, posts: Iterable[Post], known: Mapping[str, tuple[Call, ...]] | None = None
) -> Iterator[PlayersPost]:
    """Yield those of the posts that hold a call in any revision, or may have held one before an edit.

    `known` has the calls of posts that were read already, by post id.
    """
    vocabulary, known = vocabulary_of(game), known or {}
    for post in posts:
        if (calls := known.get(post.id)) is None:
            calls = read_calls(post.html, vocabulary)
        earlier = [read_calls(old.html, vocabulary) for old in post.earlier] if post.earlier else ()
        struck = post.edited and not calls and has_struck_vote(post.html, vocabulary)
        if calls or any(earlier) or struck or post.edited_at:
            revisions = (*earlier, calls)
            away = next((call for call in revisions[0] if call.verb == "absent"), None)
            absence = read_absence(away.name, post.time) if away else None
            yield PlayersPost(post, revisions, absence, struck)


def matcher_for(game: Game, roster: Roster, posts: Sequence[Post], day: int) -> Matcher:
    """Return the matcher of typed names to seats under that day's rules. `game` must be seated."""
    rules = game.rules_on(day)
    aliases = game.aliases | {NO_LYNCH: rules.no_lynch_words}
    return Matcher(roster.seats, aliases, posts=posts, joined=roster.joined, exact_only=rules.exact_names)
