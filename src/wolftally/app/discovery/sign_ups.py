"""Who is in, who has dropped out and who would substitute, in a thread whose game has not begun."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ...data.names import name_key
from ...parsers.sign_ups import SignUp, read_sign_up
from ...parsers.statements.sentences import WHO, marked
from ...parsers.tallies.listing import struck_texts
from .survey import Survey

_MOST_JOKERS = 3  # who vote during the sign-ups
_LEAVES = re.compile(
    rf"""^\W* {WHO} [ ] (?: is[ ]out | (?:has[ ]|had[ ]to[ ])?
      (?: (?:dropped|drop|pulled|backed)[ ]out | withdr[ae]wn? ) ) \W* (?: $ | so[ ] | of[ ]the )""",
    re.I | re.X,
)


class SignUps(Struct, frozen=True):
    players: list[str]
    unsure: list[str]  # among the players
    dropped: list[str]
    reserves: list[str]
    left_off: list[str]  # they signed up, and a later list of the GM's lacks them
    onlookers: list[str]
    characters: dict[str, list[str]]


def find_sign_ups(survey: Survey) -> SignUps | None:
    """None unless this is a sign-up thread. Each person's last word stands, unless the GM's list is later."""
    voters = {vote.voter for vote in survey.votes}
    later = (said for said in survey.evidence.gm if said.post is not survey.posts[0] and said.phase)
    opened = any(said.phase and said.phase.sure and said.phase.kind == "day" for said in later)
    if len(voters) > _MOST_JOKERS or (opened and (survey.listed or voters)):
        return None
    events = sorted(_events(survey), key=lambda event: event[0])
    if sum(said.stance == "in" for _, _, said in events) <= 2 * len(voters):
        return None
    lists = [
        (post, listed)
        for post in survey.posts
        if post.author in survey.gms
        if len(listed := survey.listed_in(post)) > 1
    ]
    # The first post's list is kept up to date, or was abandoned, so it comes before all else.
    stands = {name: SignUp("in") for _, listed in lists[:1] for name in listed}
    final = max(
        (pair for pair in lists if pair[0] is not survey.posts[0]),
        key=lambda pair: pair[0].number,
        default=None,
    )
    since, listed = (final[0].number, final[1]) if final else (0, {})
    ever_in, left_off = set(stands), []
    for _, name, said in (event for event in events if event[0] <= since):
        stands[name] = said
    if final:
        left_off = [name for name, said in stands.items() if said.stance == "in" and name not in listed]
        stands = {name: SignUp("in") for name in listed} | {
            n: s for n, s in stands.items() if n not in (*listed, *left_off)
        }
    for _, name, said in (event for event in events if event[0] > since):
        stands[name] = said
    ever_in |= {*listed, *(name for _, name, said in events if said.stance == "in")}

    def having(stance: str) -> list[str]:
        return [name for name, said in stands.items() if said.stance == stance]

    taken = [name_key(text) for text in (*survey.posts_by, *(s.character or "" for s in stands.values()))]
    parts = ((name, stands[name].character) for name in having("in"))
    return SignUps(
        players=having("in"),
        unsure=[name for name in having("in") if not stands[name].sure],
        dropped=[name for name in having("out") if name in ever_in],
        reserves=having("sub"),
        left_off=[name for name in left_off if name not in stands],
        onlookers=[n for n in survey.posts_by if n not in (*survey.gms, *stands, *left_off)],
        characters={name: [part] for name, part in parts if part and taken.count(name_key(part)) == 1},
    )


def _events(survey: Survey) -> Iterator[tuple[int, str, SignUp]]:
    directory = survey.reader.directory
    for author, posts in survey.posts_by.items():
        for post in posts:
            lines = [line.text for line in survey.lines(post)]
            if author in survey.gms:
                # A name that he has struck out is off the list, whenever he did it.
                struck = filter(
                    None, (directory.whole(re.sub(r"^\d+\W+", "", t)) for t in struck_texts(post.html))
                )
                yield from (
                    (survey.posts[-1].number + 1, name, SignUp("out"))
                    for name in struck
                    if name not in survey.listed_in(post)
                )
                for text, names in (marked(line, directory) for line in lines):
                    told = filter(None, map(_LEAVES.match, re.split(r"(?<=[.!]) ", text)))
                    yield from ((post.number, names[int(said[1])], SignUp("out")) for said in told)
            elif said := read_sign_up(lines):
                yield post.number, author, said
            elif (undone := read_sign_up(struck_texts(post.html))) and undone.stance == "in":
                yield from ((post.number, author, each) for each in (undone, SignUp("out")))
