"""One reading of a thread: who runs it, who votes for whom, and whom the GM lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ... import limits
from ...data.posts import Post
from ...data.roster import name_key
from ...data.speech import NO_LYNCH, Announcement
from ...parsers.announcements import read_announcement
from ...parsers.names.matcher import Matcher
from ...parsers.reading import read_post
from ...parsers.tallies.listing import Directory, post_lines, struck_texts
from ...parsers.tallies.notices import read_gms
from ...parsers.tallies.reader import PostedTally, TallyReader
from ...parsers.tallies.rolls import may_list_the_living, read_living, read_rolls
from ...parsers.votes import read_calls

_MAY_BE_A_TALLY = re.compile(r"(?:vote ?count|tally|not vot)")
_MAY_BE_BOLD = ("<b", "bold", "<strong", "<h")
_BARE_VOTE = 120  # characters of a post that holds little but its vote
_FIRST_DAYS = (Announcement("day", 0), Announcement("day", 1))
_MOST_JOKERS = 3
_MOST_AUTHORS = 4 * limits.PLAYERS


class Cast(Struct, frozen=True, gc=False):
    """A bold vote."""

    post: int
    voter: str
    typed: str


class Sighting(Struct, frozen=True):
    """The players whom a GM's tally, or list of the living, names."""

    post: int
    names: tuple[str, ...]
    whole: bool  # it names all the living
    tally: bool = True
    votes: dict[str, str] = {}
    day: int | None = None  # as a tally's heading has it


class Evidence:
    """Everyone goes by their account's name, or, if they never posted, by the GM's first spelling."""

    def __init__(self, posts: Sequence[Post]) -> None:
        self.posts = [post for post in posts if not post.deleted]
        self._spelt: dict[str, str] = {}
        self.posts_by: dict[str, list[Post]] = {}
        for post in self.posts:
            if name_key(post.author):
                self.posts_by.setdefault(self._spelling(post.author), []).append(post)
        self.calling: set[int] = set()  # the posts that hold any vote, unvote or absence
        votes = list(self._read_votes())
        busiest = sorted(self.posts_by, key=lambda name: -len(self.posts_by[name]))[:_MOST_AUTHORS]
        self._know(busiest, {})
        self.gms = self._find_gms(votes)
        self.known -= set(self.gms)
        self.votes = [vote for vote in votes if vote.voter not in self.gms]
        self.gm_posts = sorted((p for gm in self.gms for p in self.posts_by[gm]), key=lambda p: p.number)
        self.lines = {post.number: read_post(post_lines, post, post.html) for post in self.gm_posts}
        self.announced: dict[int, Announcement] = {
            post.number: said for post in self.gm_posts if (said := read_announcement(post.html))
        }
        # A vote during the sign-ups is a joke.
        dawn = next((post for post, said in self.announced.items() if said in _FIRST_DAYS), 0)
        jokes = [vote for vote in self.votes if vote.post < dawn]
        if len({vote.voter for vote in jokes}) <= _MOST_JOKERS:
            del self.votes[: len(jokes)]
        start = self.votes[0].post if self.votes else self.posts[-1].number + 1
        self.set_up = [post for post in self.gm_posts if post.number < start]
        self.listed = self._read_roster()
        self.characters = self._own_characters()
        self._know([*(name for name in busiest if name in self.known), *self.listed], self.characters)
        self.sightings = [seen for post in self.gm_posts for seen in self._read_sightings(post)]

    def _know(self, names: list[str], characters: dict[str, str]) -> None:
        self.known, self._directory = frozenset(names), Directory([*names, *characters])
        aliases = {name: (character,) for character, name in characters.items()}
        self._matcher = Matcher({name: [name] for name in names}, aliases)
        self._tallies = TallyReader(self._directory, lambda typed: bool(self.fits(typed)))

    def _spelling(self, name: str) -> str:
        return self._spelt.setdefault(name_key(name), name.strip())

    def fits(self, typed: str) -> tuple[str, ...]:
        return self._matcher.match(typed, self.known, 0).seats

    def player_named(self, typed: str) -> str | None:
        seats = self.fits(typed)
        return seats[0] if len(seats) == 1 and seats[0] != NO_LYNCH else None

    def _read_votes(self) -> Iterator[Cast]:
        for post in self.posts:
            if calls := read_post(read_calls, post, post.html):
                self.calling.add(post.number)
                bold = [call for call in calls if call.bold and call.verb == "vote" and call.name]
                if bold and name_key(post.author):
                    yield Cast(post.number, self._spelling(post.author), bold[-1].name)

    def _find_gms(self, votes: Sequence[Cast]) -> list[str]:
        """The thread's starter, and whoever opens days or posts tallies without playing."""
        first = self.posts[0]
        starter = self._spelling(first.author)
        real = Counter(
            vote.voter for vote in votes if self.player_named(vote.typed) not in (None, vote.voter)
        )
        voted_on = Counter(self.player_named(vote.typed) for vote in votes)
        opening = read_post(post_lines, first, first.html)
        named = set(read_gms(opening, self._directory))
        listed = {entry.name for roll in read_rolls(opening, self._directory) for entry in roll.entries}
        gms = []
        for author, posts in self.posts_by.items():
            if author == starter:
                opens = listed or read_announcement(first.html)
                if opens or not self._plays(author, votes, voted_on[author]):
                    gms.append(author)
            elif author not in listed and (play := real[author] + voted_on[author]) < 3:
                works = self._duties(posts) > 3 * play
                if works or (author in named and not real[author]):
                    gms.append(author)
        return gms

    def _plays(self, starter: str, votes: Sequence[Cast], voted_on: int) -> bool:
        """A saved part of a thread may start with a player. A GM's rules may hold a sample vote."""
        first = self.posts[0]
        own = [vote for vote in votes if vote.voter == starter]
        bare = bool(own) and own[0].post == first.number and len(first.html) < _BARE_VOTE
        later = sum(vote.post > first.number and bool(self.player_named(vote.typed)) for vote in own)
        duties = self._duties(self.posts_by[starter])
        return (bare or later > 0) and (not duties or (duties < later and voted_on > 0))

    def _duties(self, posts: Iterable[Post]) -> int:
        """How many of these posts do a GM's work."""
        done = 0
        for post in posts:
            html = post.html.lower()
            if _MAY_BE_A_TALLY.search(html) and read_post(self._tallies.in_post, post, post.html):
                done += "unofficial" not in html
            elif ("day" in html or "night" in html) and any(mark in html for mark in _MAY_BE_BOLD):
                said = read_post(read_announcement, post, post.html)
                done += bool(said and said.number is not None and not read_calls(post.html))
        return done

    def _people(self, typed: Iterable[str]) -> dict[str, str]:
        """Whom each name in one list stands for. A near miss is never taken for another who is listed."""
        names = list(dict.fromkeys(typed))
        exact = {name for name in names if name in self.known}
        people = {}
        for name in names:
            like = name if name in exact else self.player_named(name)
            people[name] = like if like and (name in exact or like not in exact) else self._spelling(name)
        return {
            name: who for name, who in people.items() if who not in (*self.gms, NO_LYNCH) and name_key(who)
        }

    def _read_roster(self) -> dict[str, str | None]:
        """The players, with any role-play names, in the first list that no later one outdoes.

        One from early in the sign-ups lacks some who play.
        """
        playing = {vote.voter for vote in self.votes} or self.known
        lists = (listed for post in self.set_up if len(listed := self._listed_in(post)) > 1)
        best = max(lists, key=lambda listed: len(playing & listed.keys()), default={})
        return best if len(playing) < 3 or playing & best.keys() else {}

    def _listed_in(self, post: Post) -> dict[str, str | None]:
        rolls = read_rolls(self.lines[post.number], self._directory)
        if all(roll.kind == "dead" for roll in rolls):
            return {}
        entries = [entry for roll in rolls for entry in roll.entries]
        people = self._people(entry.name for entry in entries)
        listed = {people[entry.name]: entry.character for entry in entries if entry.name in people}
        # A GM strikes out the dead, and those who were replaced or who dropped out.
        struck = {self._directory.whole(text) for text in struck_texts(post.html)} - {None, *self.gms}
        in_votes = (name for v in self.votes if struck for name in (v.voter, self._directory.whole(v.typed)))
        return listed | {name: None for name in in_votes if name and name in struck and name not in listed}

    def _own_characters(self) -> dict[str, str]:
        """Who plays each role-play name that stands for one player and for nothing else."""
        cast = [(character, name) for name, character in self.listed.items() if character]
        taken = {*self.posts_by, *self.listed, NO_LYNCH}
        uses = Counter(map(name_key, (*(character for character, _ in cast), *taken)))
        return dict(pair for pair in cast if name_key(pair[0]) and uses[name_key(pair[0])] == 1)

    def _read_sightings(self, post: Post) -> Iterator[Sighting]:
        if post is self.posts[0]:
            return  # GMs keep it up to date, so it is no record of any one day
        for tally in self._tallies.in_post(post.html, self.lines[post.number]):
            yield self._sighting(post, tally)
        edited_in = post in self.set_up[:3] and post.number not in self.announced
        if edited_in or not may_list_the_living(post.html):
            return
        if living := self._people(read_living(self.lines[post.number], self._directory)):
            yield Sighting(post.number, tuple(living.values()), whole=True, tally=False)

    def _sighting(self, post: Post, tally: PostedTally) -> Sighting:
        people = self._people(voter for wagon in tally.wagons for voter in wagon.voters)
        votes = {
            people[voter]: self.player_named(wagon.target) or self._spelling(wagon.target)
            for wagon in tally.wagons
            for voter in wagon.voters
            if wagon.target and voter in people
        }
        names = tuple(dict.fromkeys(people.values()))
        return Sighting(
            post.number, names, tally.lists_everyone and len(names) > 2, votes=votes, day=tally.day
        )
