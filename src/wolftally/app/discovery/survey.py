"""A first reading of a thread: who runs it, who votes for whom, and whom the GM lists."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...counters.gm.corroboration import with_deaths_borne_out
from ...counters.gm.evidence import Evidence
from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from ...data.ruleset import RuleSet
from ...data.speech import NO_LYNCH
from ...data.statements import Listing, PhaseNotice, VoteSighting
from ...errors import ThreadError
from ...parsers.markup.size_limits import read_post
from ...parsers.statements.co_gms import read_gms
from ...parsers.statements.commands import commands_in
from ...parsers.statements.phases import read_announcement
from ...parsers.statements.reader import GmReader
from ...parsers.tallies.listing import Text, post_lines, struck_texts, without_tags
from ...parsers.tallies.rolls import read_rolls
from ...parsers.thread import MOST_AUTHORS, casts, read_gm_posts
from ...parsers.votes.calls import read_calls
from ...parsers.votes.players_posts import read_players_posts

_MAY_BE_A_TALLY = re.compile(r"(?:vote ?count|tally|not vot)")
_MAY_BE_BOLD = ("<b", "bold", "<strong", "<h")
_BARE_VOTE = 120  # characters of a post that holds little but its vote
_FIRST_DAYS = (PhaseNotice("day", 0), PhaseNotice("day", 1))
_POSTS_READ = 10_000  # show who started a game; the replay follows the substitutes from there
_HELPS = r" (?:will|is|has)\b[^.!]{0,40}\b(?:updat|count|cover|tak\w+ over|fill|stand|help|run)"
_MOST_JOKERS = 3
_SIGNS_OF_PLAY = 3  # votes cast or received that make someone a player, whatever else he posts


class Survey:
    """Everyone goes by their account's name, or, if they never posted, by the GM's first spelling."""

    def __init__(self, posts: Sequence[Post], rules: RuleSet) -> None:
        self._rules = rules
        standing = [post for post in posts if not post.deleted]
        self.posts, later = standing[:_POSTS_READ], standing[_POSTS_READ:]
        self.posts_by: dict[str, list[Post]] = {}
        spelt: dict[str, str] = {}
        for post in self.posts:
            if key := name_key(post.author):
                self.posts_by.setdefault(spelt.setdefault(key, post.author.strip()), []).append(post)
        busiest = sorted(self.posts_by, key=lambda name: -len(self.posts_by[name]))[:MOST_AUTHORS]
        everyone = Game(thread="", gm=(), players=tuple(busiest), rules=rules)
        said = list(read_players_posts(everyone, self.posts))
        votes = [VoteSighting(vote.post, spelt[name_key(vote.voter)], vote.typed) for vote in casts(said)]
        self.reader = GmReader(busiest, {}, rules)
        self.gms = self._find_gms(votes)
        self.gms += self._later_gms(later, everyone, {vote.voter for vote in votes})
        self.votes = [vote for vote in votes if vote.voter not in self.gms]
        gm_posts = sorted(
            (post for gm in self.gms for post in self.posts_by.get(gm, ())), key=lambda post: post.number
        )
        # A vote during the sign-ups is a joke.
        dawn = next((post.number for post in gm_posts if read_announcement(post.html) in _FIRST_DAYS), 0)
        jokes = [vote for vote in self.votes if vote.post < dawn]
        if len({vote.voter for vote in jokes}) <= _MOST_JOKERS:
            del self.votes[: len(jokes)]
        start = self.votes[0].post if self.votes else self.posts[-1].number + 1
        self.set_up = {post.number: self.lines(post) for post in gm_posts if post.number < start}
        players = [name for name in busiest if name not in self.gms]
        self.reader = GmReader(players, {}, rules)
        self.listed = self._read_roster([post for post in gm_posts if post.number < start])
        self.characters = self._own_characters()
        self._people, self._gm_posts = [*players, *self.listed], gm_posts
        self.learn_names({})

    def learn_names(self, renamed: dict[str, str]) -> None:
        """Read the GM's posts, knowing these other names for accounts."""
        aliases: dict[str, list[str]] = {}
        for old, name in (self.characters | renamed).items():
            aliases.setdefault(renamed.get(name, name), []).append(old)
        self.aliases = aliases
        self.reader = GmReader([name for name in self._people if name not in renamed], aliases, self._rules)
        gm = read_gm_posts(self.reader, self._gm_posts, self.votes)
        self.evidence = with_deaths_borne_out(Evidence(self.posts, gm, self.votes, self.reader.player_named))
        # GMs keep their first posts up to date, so a list of the living there is no record of any one day.
        self.listings: list[Listing] = [
            listing
            for place, each in enumerate(gm)
            for listing in (each.listings() if each.post is not self.posts[0] else ())
            if listing.tally or each.phase or place >= min(len(self.set_up), _MOST_JOKERS)
        ]

    def lines(self, post: Post) -> list[Text]:
        return read_post(post_lines, post, post.html)

    def _find_gms(self, votes: Sequence[VoteSighting]) -> list[str]:
        """The thread's starter, whoever he names, and whoever runs the game without playing in it."""
        named_by, directory = self.reader.player_named, self.reader.directory
        first = self.posts[0]
        # Pages from the middle of a thread start with whoever happened to post.
        starts = first.number <= 1 or read_announcement(first.html)
        starter = next((name for name, posts in self.posts_by.items() if posts[0] is first and starts), "")
        real = Counter(vote.voter for vote in votes if named_by(vote.typed) not in (None, vote.voter))
        voted_on = Counter(named_by(vote.typed) for vote in votes)
        opening = self.lines(first)
        listed = {entry.name for roll in read_rolls(opening, directory) for entry in roll.entries}
        opens = listed or read_announcement(first.html)
        gms = [starter] if starter and (opens or not self._plays(starter, votes, voted_on[starter])) else []
        mentions = (p for gm in gms for p in self.posts_by[gm] if re.search("gm|mod|host", p.html, re.I))
        named = {name for post in mentions for name in read_gms(self.lines(post), directory)}
        commands = (each for gm in gms for post in self.posts_by[gm] for each in commands_in(post.html, "gm"))
        commanded = {name_key(name) for command in commands for name in command.accounts}
        named |= {author for author in self.posts_by if name_key(author) in commanded}
        for author, posts in self.posts_by.items():
            if (
                author != starter
                and author not in listed
                and (play := real[author] + voted_on[author]) < _SIGNS_OF_PLAY
            ):
                # One bold word doesn't make an onlooker the GM, unless the thread has no other.
                unnamed = bool(gms) and not self._is_asked_to_help(author, gms[0])
                runs_it = self._duties(posts) > max(unnamed, _SIGNS_OF_PLAY * play)
                if runs_it or (author in named and not real[author]):
                    gms.append(author)
        return gms

    def _is_asked_to_help(self, author: str, gm: str) -> bool:
        asked = re.compile(rf"{re.escape(author)}\b{_HELPS}", re.I)
        return any(
            author in post.html and asked.search(without_tags(post.html)) for post in self.posts_by[gm]
        )

    def _later_gms(self, posts: Sequence[Post], everyone: Game, voters: set[str]) -> list[str]:
        """A GM may take over late in a long game."""
        by_author: dict[str, list[Post]] = {}
        for post in posts:
            if post.author not in voters and post.author not in self.gms:
                by_author.setdefault(post.author, []).append(post)
        idle = (
            author
            for author, own in by_author.items()
            if not any(casts(list(read_players_posts(everyone, own))))
        )
        return [author for author in idle if self._duties(by_author[author]) > 1]

    def _plays(self, starter: str, votes: Sequence[VoteSighting], voted_on: int) -> bool:
        """A saved part of a thread may start with a player. A GM's rules may hold a sample vote."""
        first = self.posts[0]
        own = [vote for vote in votes if vote.voter == starter]
        bare = bool(own) and own[0].post == first.number and len(first.html) < _BARE_VOTE
        later = sum(vote.post > first.number and bool(self.reader.player_named(vote.typed)) for vote in own)
        duties = self._duties(self.posts_by[starter])
        return (bare or later > 0) and (not duties or (duties < later and voted_on > 0))

    def _duties(self, posts: Iterable[Post]) -> int:
        """How much of a GM's work these posts do: different tallies, and different days and nights."""
        tallies, phases = 0, set()
        for post in posts:
            html = post.html.lower()
            with suppress(ThreadError):  # a post past the parser's limits is no GM's work
                if _MAY_BE_A_TALLY.search(html) and read_post(self.reader.tallies.in_post, post, post.html):
                    tallies += "unofficial" not in html
                elif ("day" in html or "night" in html) and any(mark in html for mark in _MAY_BE_BOLD):
                    said = read_post(read_announcement, post, post.html)
                    if said and said.sure and said.number is not None and not read_calls(post.html):
                        phases.add(said)
        return tallies + len(phases)

    def _read_roster(self, set_up: Sequence[Post]) -> dict[str, str | None]:
        """The players, with any role-play names, in the first list that no later one outdoes.

        One from early in the sign-ups lacks some who play.
        """
        playing = {vote.voter for vote in self.votes} or self.reader.people
        lists = (listed for post in set_up if len(listed := self.listed_in(post)) > 1)
        best = max(lists, key=lambda listed: len(playing & listed.keys()), default={})
        return best if len(playing) < _SIGNS_OF_PLAY or playing & best.keys() else {}

    def listed_in(self, post: Post) -> dict[str, str | None]:
        directory = self.reader.directory
        rolls = read_rolls(self.set_up.get(post.number) or self.lines(post), directory)
        if all(roll.kind == "dead" for roll in rolls):
            return {}
        entries = [entry for roll in rolls for entry in roll.entries]
        people = self.reader.whom(entry.name for entry in entries)
        listed = {people[e.name]: e.character for e in entries if people.get(e.name) not in (None, *self.gms)}
        # A GM strikes out the dead, and those who were replaced or who dropped out.
        struck = {directory.whole(text) for text in struck_texts(post.html)} - {None, *self.gms}
        in_votes = (name for v in self.votes if struck for name in (v.voter, directory.whole(v.typed)))
        return listed | {name: None for name in in_votes if name and name in struck and name not in listed}

    def _own_characters(self) -> dict[str, str]:
        """Who plays each role-play name that stands for one player and for nothing else."""
        cast = [(character, name) for name, character in self.listed.items() if character]
        taken = {*self.posts_by, *self.listed, NO_LYNCH}
        uses = Counter(map(name_key, (*(character for character, _ in cast), *taken)))
        return dict(pair for pair in cast if name_key(pair[0]) and uses[name_key(pair[0])] == 1)
