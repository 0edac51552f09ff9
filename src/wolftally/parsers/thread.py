"""Reads a whole thread once, for the players' votes and the GMs' statements."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..data.game import Game
from ..data.names import name_key
from ..data.openings import Openings
from ..data.posts import Post
from ..data.ruleset import RuleSet
from ..data.speech import Call, PlayersPost
from ..data.statements import GmPost, VoteSighting
from .markup.size_limits import is_readable
from .statements.co_gms import appointed_in
from .statements.commands import commands_in
from .statements.corrections import as_corrected
from .statements.reader import GmReader
from .votes.players_posts import read_players_posts

MOST_AUTHORS = 4 * limits.PLAYERS  # the most authors whose names are looked for in the GM's posts


class ThreadReading(Struct, frozen=True):
    """What a thread's posts say, before any rule is applied."""

    said: list[PlayersPost]  # the players' posts that bear on a vote
    votes: list[VoteSighting]
    gm: list[GmPost]
    target_of: Callable[[str], str | None]  # the account that a typed name means
    stand_ins: list[GmPost]  # announcements by someone who doesn't play, and whom a GM has named


def read_all_posts(game: Game, posts: Sequence[Post], known: Mapping[str, tuple[Call, ...]]) -> ThreadReading:
    """Read the players' and the GMs' posts. `known` has the calls of posts already read, by post id.

    Only the game's names and words are used, so a change to its days needs no new reading.
    """
    by_gms, by_others = _split_by_author(game, posts)
    others = list(dict.fromkeys(post.author for post in by_others))[:MOST_AUTHORS]
    people = (*game.players, *(sub.newcomer for sub in game.subs), *others)
    reader = GmReader(people, game.aliases, _with_all_phase_words(game), game.forum_timezone)
    said = list(read_players_posts(game, by_others, known))
    votes = list(vote_sightings(said))
    playing = {*map(name_key, game.accounts_in_play), *(name_key(vote.voter) for vote in votes)}
    onlookers = {name for name in others if name_key(name) not in playing}
    stand_ins = _read_stand_ins(reader, by_gms, [post for post in by_others if post.author in onlookers])
    return ThreadReading(
        said, votes, read_gm_posts(reader, by_gms, votes), reader.player_named, list(stand_ins)
    )


def _with_all_phase_words(game: Game) -> RuleSet:
    """Return the game's rules with the words for a day and a night from every day's rules.

    The days are found by these words, so the words can't depend on the day.
    """
    rule_sets = [game.rules, *(later.rules for later in game.later_rules.values())]
    day_words = tuple(word for rules in rule_sets for word in rules.day_words)
    night_words = tuple(word for rules in rule_sets for word in rules.night_words)
    return replace(game.rules, day_words=day_words, night_words=night_words)


def _read_stand_ins(
    reader: GmReader, by_gms: Sequence[Post], by_onlookers: Sequence[Post]
) -> Iterator[GmPost]:
    """Yield each onlooker's post that makes an announcement, once a GM's post has named that onlooker."""
    named_in = {
        author: next((post.number for post in by_gms if _mentions(post, author)), None)
        for author in {post.author for post in by_onlookers}
    }
    for post in by_onlookers:
        since = named_in[post.author]
        if since is not None and since < post.number and not post.deleted and is_readable(post.html):
            said = reader.read(post, in_set_up=False)
            if (said.phase and said.phase.sure) or any(claim.confidence == "sure" for claim in said.claims):
                yield said


def _mentions(post: Post, author: str) -> bool:
    return escape(author, quote=False).lower() in post.html.lower()


def _split_by_author(game: Game, posts: Sequence[Post]) -> tuple[list[Post], list[Post]]:
    """Return the GMs' posts and everyone else's. Someone whom a GM appoints is a GM from that post on."""
    gms, by_gms, by_others = set(map(name_key, game.gm)), list[Post](), list[Post]()
    playing = set(map(name_key, game.accounts_in_play))
    for post in posts:
        if name_key(post.author) in gms:
            by_gms.append(post)
            commanded = (name for command in commands_in(post.html, "gm") for name in command.accounts)
            gms |= set(map(name_key, (*commanded, *appointed_in(post.html)))) - playing - {""}
        else:
            by_others.append(post)
    return by_gms, by_others


def with_changed_vote_words(
    reading: ThreadReading, game: Game, posts: Sequence[Post], opens: Mapping[int, int]
) -> ThreadReading:
    """Return the reading with those days read again whose [day.N.house] changes the words for a vote.

    `opens` gives the number of each day's first post.
    """
    changed_days = {day for day in opens if game.rules_on(day).vote_forms != game.rules.vote_forms}
    if not changed_days:
        return reading
    day_of, to_reread = Openings(opens).day_of, dict[int, list[Post]]()
    for post in posts:
        if (day := day_of(post.number)) in changed_days and day is not None:
            to_reread.setdefault(day, []).append(post)
    if not to_reread:
        return reading
    by_id = {each.post.id: each for each in reading.said if day_of(each.post.number) not in to_reread}
    for day, days_posts in to_reread.items():
        by_its_rules = replace(game, rules=game.rules_on(day))
        by_id |= {each.post.id: each for each in read_players_posts(by_its_rules, days_posts)}
    gm_post_ids = {each.post.id for each in reading.gm}
    said = [by_id[post.id] for post in posts if post.id in by_id and post.id not in gm_post_ids]
    return replace(reading, said=said, votes=list(vote_sightings(said)))


def vote_sightings(said: Sequence[PlayersPost]) -> Iterator[VoteSighting]:
    """Yield the last sure, bold vote of each post that has one, as the post was first written."""
    for each in said:
        votes = (call for call in each.revisions[0] if call.verb == "vote" and call.certainty == "sure")
        bold = [call for call in votes if call.bold and call.name]
        if bold and name_key(each.post.author):
            yield VoteSighting(each.post.number, each.post.author, bold[-1].name)


def read_gm_posts(reader: GmReader, posts: Sequence[Post], votes: Sequence[VoteSighting]) -> list[GmPost]:
    """Return what each of the GMs' posts says, allowing for a correction in the GMs' next post.

    Posts are read as the game's set-up until the first vote or the first day's opening. The post that opens
    the day is itself part of the set-up.
    """
    gm, day_has_opened = [], False
    for post in posts:
        voting_has_begun = bool(votes) and votes[0].post < post.number
        said = reader.read(post, in_set_up=not day_has_opened and not voting_has_begun)
        gm.append(said)
        day_has_opened = day_has_opened or bool(
            said.phase and said.phase.kind == "day" and post is not posts[0]
        )
    return [as_corrected(said, later) for said, later in zip_longest(gm, gm[1:])]
