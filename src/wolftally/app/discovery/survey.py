"""A first reading of a thread: who runs it, who votes for whom, and whom the GM lists."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...counters.gm.corroboration import with_deaths_borne_out
from ...counters.gm.evidence import Evidence
from ...counters.gm.signs import MOST_JOKERS
from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from ...data.ruleset import RuleSet
from ...data.speech import NO_LYNCH
from ...data.statements import Listing, PhaseNotice, VoteSighting
from ...errors import ThreadError
from ...parsers.markup.size_limits import read_post
from ...parsers.sign_ups.forms import SignUp, is_only_a_form, read_sign_up
from ...parsers.statements.co_gms import read_gms
from ...parsers.statements.commands import commands_in
from ...parsers.statements.phases import read_announcement
from ...parsers.statements.reader import GmReader
from ...parsers.tallies.listing import PlainLine, post_lines, struck_texts, without_tags
from ...parsers.tallies.rolls import read_rolls
from ...parsers.thread import MOST_AUTHORS, read_gm_posts, vote_sightings
from ...parsers.votes.calls import read_calls
from ...parsers.votes.players_posts import read_players_posts

_MAY_BE_A_TALLY = re.compile(r"(?:vote ?count|tally|not vot)")
_MAY_BE_BOLD = ("<b", "bold", "<strong", "<h")
_BARE_VOTE_LENGTH = 120  # a post of fewer characters than this holds little but its vote
_FIRST_DAYS = (PhaseNotice("day", 0), PhaseNotice("day", 1))
_POSTS_READ = 10_000  # enough to show who started a game; the replay follows the substitutes from there
_HELPS = r" (?:will|is|has)\b[^.!]{0,40}\b(?:updat|count|cover|tak\w+ over|fill|stand|help|run)"
_MOST_SET_UP_POSTS = 3  # how many of the GM's first posts may have been edited to list the living
_SIGNS_OF_PLAY = 3  # votes cast or received that make someone a player, whatever else they post


class Survey:
    """What a thread shows of its GMs, votes and lists of players, before there is a game to replay.

    Everyone goes by their account's name, or, if they never posted, by the GM's first spelling.
    """

    def __init__(self, posts: Sequence[Post], rules: RuleSet, known_gms: Iterable[str] = ()) -> None:
        self._rules = rules
        standing = [post for post in posts if not post.deleted]
        self.posts, later = standing[:_POSTS_READ], standing[_POSTS_READ:]
        self.posts_by: dict[str, list[Post]] = {}
        first_spellings: dict[str, str] = {}
        for post in self.posts:
            if key := name_key(post.author):
                self.posts_by.setdefault(first_spellings.setdefault(key, post.author.strip()), []).append(
                    post
                )
        busiest = sorted(self.posts_by, key=lambda name: -len(self.posts_by[name]))[:MOST_AUTHORS]
        everyone = Game(thread="", gm=(), players=tuple(busiest), rules=rules)
        said = list(read_players_posts(everyone, self.posts))
        votes = [
            VoteSighting(vote.post, first_spellings[name_key(vote.voter)], vote.typed)
            for vote in vote_sightings(said)
        ]
        self.reader = GmReader(busiest, {}, rules)
        known = (first_spellings.get(name_key(name), name) for name in known_gms)
        self.gms = list(dict.fromkeys(known)) or self._find_gms(votes)
        self.gms += self._later_gms(later, everyone, {vote.voter for vote in votes})
        self.votes = [vote for vote in votes if vote.voter not in self.gms]
        gm_posts = sorted(
            (post for gm in self.gms for post in self.posts_by.get(gm, ())), key=lambda post: post.number
        )
        self._drop_joke_votes(gm_posts)
        first_vote = self.votes[0].post if self.votes else self.posts[-1].number + 1
        set_up_posts = [post for post in gm_posts if post.number < first_vote]
        self.set_up = {post.number: self.lines(post) for post in set_up_posts}
        players = [name for name in busiest if name not in self.gms]
        self.reader = GmReader(players, {}, rules)
        self.listed = self._read_roster(set_up_posts)
        self.characters = self._unique_characters()
        self._people, self._gm_posts = [*players, *self.listed], gm_posts
        self.learn_names({})

    def learn_names(self, renamed: dict[str, str]) -> None:
        """Read the GM's posts afresh. `renamed` gives the account behind each other name that the GM uses."""
        aliases: dict[str, list[str]] = {}
        for old, name in (self.characters | renamed).items():
            aliases.setdefault(renamed.get(name, name), []).append(old)
        self.aliases = aliases
        self.reader = GmReader([name for name in self._people if name not in renamed], aliases, self._rules)
        gm = read_gm_posts(self.reader, self._gm_posts, self.votes)
        self.evidence = with_deaths_borne_out(Evidence(self.posts, gm, self.votes, self.reader.player_named))
        # GMs keep their first posts up to date, so a list of the living there is no record of any one day.
        set_up_posts = min(len(self.set_up), _MOST_SET_UP_POSTS)
        self.listings: list[Listing] = [
            listing
            for index, said in enumerate(gm)
            if said.post is not self.posts[0]
            for listing in said.listings()
            if listing.tally or said.phase or index >= set_up_posts
        ]

    def lines(self, post: Post) -> list[PlainLine]:
        return read_post(post_lines, post, post.html)

    def texts(self, post: Post) -> list[str]:
        return [line.text for line in self.lines(post)]

    def _drop_joke_votes(self, gm_posts: Sequence[Post]) -> None:
        """Drop the votes from before the first day, if so few people cast them that they are jokes."""
        dawn = next((post.number for post in gm_posts if read_announcement(post.html) in _FIRST_DAYS), 0)
        jokes = [vote for vote in self.votes if vote.post < dawn]
        if len({vote.voter for vote in jokes}) <= MOST_JOKERS:
            del self.votes[: len(jokes)]

    def _find_gms(self, votes: Sequence[VoteSighting]) -> list[str]:
        """Return the GMs: the thread's starter, whoever they name, and any non-player who runs the game."""
        player_named, first = self.reader.player_named, self.posts[0]
        starter = self._starter()
        cast = Counter(vote.voter for vote in votes if player_named(vote.typed) not in (None, vote.voter))
        received = Counter(player_named(vote.typed) for vote in votes)
        rolls = read_rolls(self.lines(first), self.reader.directory)
        listed = {entry.name for roll in rolls for entry in roll.entries}
        opens_the_game = listed or read_announcement(first.html)
        starter_is_gm = starter and (
            opens_the_game or not self._starter_plays(starter, votes, received[starter])
        )
        gms = [starter] if starter_is_gm else []
        named = self._gms_named_by(starter) if starter_is_gm else set()
        for author, posts in self.posts_by.items():
            signs_of_play = cast[author] + received[author]
            if author == starter or author in listed or signs_of_play >= _SIGNS_OF_PLAY:
                continue
            # One bold word doesn't make an onlooker a GM, unless there is no other or the GM asked for help.
            onlooker_duties = 1 if gms and not self._is_asked_to_help(author, gms[0]) else 0
            runs_the_game = self._count_duties(posts) > max(onlooker_duties, _SIGNS_OF_PLAY * signs_of_play)
            if runs_the_game or (author in named and not cast[author] and not self._signs_up(posts[0])):
                gms.append(author)
        return gms

    def _signs_up(self, post: Post) -> bool:
        text = " ".join(self.texts(post))
        return is_only_a_form(text) and read_sign_up([text]) == SignUp("in")

    def _starter(self) -> str:
        """Return who started the thread, or "" for pages from its middle, which may start with anyone."""
        first = self.posts[0]
        if first.number > 1 and not read_announcement(first.html):
            return ""
        return next((name for name, posts in self.posts_by.items() if posts[0] is first), "")

    def _gms_named_by(self, gm: str) -> set[str]:
        """Return those whom this GM names as fellow GMs, in words or by a command."""
        posts, directory = self.posts_by[gm], self.reader.directory
        mentions = (post for post in posts if re.search("gm|mod|host", post.html, re.I))
        named = {name for post in mentions for name in read_gms(self.lines(post), directory)}
        commands = (command for post in posts for command in commands_in(post.html, "gm"))
        commanded = {name_key(name) for command in commands for name in command.accounts}
        return named | {author for author in self.posts_by if name_key(author) in commanded}

    def _is_asked_to_help(self, author: str, gm: str) -> bool:
        asked = re.compile(rf"{re.escape(author)}\b{_HELPS}", re.I)
        return any(
            author in post.html and asked.search(without_tags(post.html)) for post in self.posts_by[gm]
        )

    def _later_gms(self, posts: Sequence[Post], everyone: Game, voters: set[str]) -> list[str]:
        """Return the GMs who take over late in a long game: those who do a GM's work and never vote."""
        by_author: dict[str, list[Post]] = {}
        for post in posts:
            if post.author not in voters and post.author not in self.gms:
                by_author.setdefault(post.author, []).append(post)
        non_voters = (
            author
            for author, own in by_author.items()
            if not any(vote_sightings(list(read_players_posts(everyone, own))))
        )
        return [author for author in non_voters if self._count_duties(by_author[author]) > 1]

    def _starter_plays(self, starter: str, votes: Sequence[VoteSighting], voted_on: int) -> bool:
        """Whether the author of the first post is a player rather than the GM.

        A saved part of a thread may start with a player. A vote in a long first post proves nothing, as a
        GM's rules may hold a sample vote. `voted_on` is the number of votes that the author received.
        """
        first = self.posts[0]
        own = [vote for vote in votes if vote.voter == starter]
        starts_with_vote = bool(own) and own[0].post == first.number and len(first.html) < _BARE_VOTE_LENGTH
        starts_with_vote = starts_with_vote and not self._is_a_sample(own[0])
        later_votes = sum(
            vote.post > first.number and bool(self.reader.player_named(vote.typed)) for vote in own
        )
        duties = self._count_duties(self.posts_by[starter])
        if not (starts_with_vote or later_votes):
            return False
        return not duties or (duties < later_votes and voted_on > 0)

    def _is_a_sample(self, vote: VoteSighting) -> bool:
        """Whether the vote stands among other words in the very first post, and names no other poster."""
        other_words = len(without_tags(self.posts[0].html).split()) - len(vote.typed.split()) - 1
        named = self.reader.player_named(vote.typed)
        return vote.post == 1 and other_words > 0 and named in (None, vote.voter)

    def _count_duties(self, posts: Iterable[Post]) -> int:
        """Return how much of a GM's work the posts do: their tallies, plus the phases that they announce."""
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
        """Return the players, each with any role-play name, from the GM's best list before the game.

        The best list is the first that names the most of those who play. A list from early in the sign-ups
        lacks some of them.
        """
        playing = {vote.voter for vote in self.votes} or self.reader.people
        lists = (listed for post in set_up if len(listed := self.listed_in(post)) > 1)
        best = max(lists, key=lambda listed: len(playing & listed.keys()), default={})
        return best if len(playing) < _SIGNS_OF_PLAY or playing & best.keys() else {}

    def listed_in(self, post: Post) -> dict[str, str | None]:
        """Return the players whom the post lists, each with any role-play name."""
        directory = self.reader.directory
        rolls = read_rolls(self.set_up.get(post.number) or self.lines(post), directory)
        if all(roll.kind == "dead" for roll in rolls):
            return {}
        entries = [entry for roll in rolls for entry in roll.entries]
        people = self.reader.whom(entry.name for entry in entries)
        listed = {
            people[entry.name]: entry.character
            for entry in entries
            if people.get(entry.name) not in (None, *self.gms)
        }
        # A GM strikes out the dead, and those who were replaced or who dropped out.
        struck = {directory.whole(text) for text in struck_texts(post.html)} - {None, *self.gms}
        if struck:  # a struck name that votes or is voted for did play
            for vote in self.votes:
                for name in (vote.voter, directory.whole(vote.typed)):
                    if name and name in struck:
                        listed.setdefault(name, None)
        return listed

    def _unique_characters(self) -> dict[str, str]:
        """Return the player behind each role-play name that stands for one player and for nothing else."""
        cast = [(character, name) for name, character in self.listed.items() if character]
        taken = {*self.posts_by, *self.listed, NO_LYNCH}
        uses = Counter(map(name_key, (*(character for character, _ in cast), *taken)))
        return {
            character: name for character, name in cast if (key := name_key(character)) and uses[key] == 1
        }
