"""Signs that the game file has fallen behind the thread. They rest on nothing secret."""

from collections.abc import Iterator, Set

from ...counters.replay import Replay
from ...data.gamefile.writing import toml_line, toml_value
from ...data.posts import Post
from ...data.tally import Tally
from ...parsers.tallies.listing import post_lines
from ...parsers.tallies.notices import read_deaths
from ...parsers.tallies.rolls import may_list_the_living, read_living
from ..checking.recount import Recount, directory_of

_MOST_STRANGERS = 5


def stale_notes(replay: Replay, tally: Tally) -> list[str]:
    """Sentences for the GM, each with the line to add to the game file."""
    return [*_strangers(replay, tally), *(list(_living(replay, tally)) or _reported_dead(replay, tally))]


def _sub_advice(name: str, out: str = "WHO LEFT") -> str:
    return f"For a substitute, add to subs in the game file: {toml_value({'out': out, 'in': name})}"


def _strangers(replay: Replay, tally: Tally) -> Iterator[str]:
    first_votes: dict[str, int] = {}
    for vote in tally.attempts:
        if vote.fate == "not-a-player" and not replay.roster.seat_named(vote.author, vote.post):
            first_votes.setdefault(vote.author, vote.post)
    for author, post in list(first_votes.items())[:_MOST_STRANGERS]:
        yield (
            f"{author} votes in bold in #{post}, but is not on the roster. "
            f"For a player left out, add {toml_value(author)} to players. {_sub_advice(author)}"
        )
    if len(first_votes) > _MOST_STRANGERS:
        yield f"So do {len(first_votes) - _MOST_STRANGERS} more who are not on the roster."


def _reported_dead(replay: Replay, tally: Tally) -> Iterator[str]:
    """Those whose death the GM told of between the last day and this one, and who haven't voted since."""
    eve = replay.days.get(tally.day - 1)
    posts = [*(eve.dead_time if eve else ()), replay.days[tally.day].posts[0]]
    quiet = set(tally.living) - {change.voter for change in tally.history}
    directory = directory_of(replay)
    seats = {alias: seat for seat, aliases in replay.game.aliases.items() for alias in aliases}
    for post in posts:
        if replay.roster.is_gm(post.author) and not post.deleted and post is not replay.thread.posts[0]:
            for told, plainly in read_deaths(post_lines(post.html), directory):
                name = replay.roster.occupant(seat, tally.through_post) if (seat := seats.get(told)) else told
                if plainly and name in quiet:
                    quiet.remove(name)
                    yield (
                        f"#{post.number} says that {name} is dead. If so, add under [day.{tally.day}] in the "
                        f"game file: {toml_line('dead', [name])}"
                    )


def _living(replay: Replay, tally: Tally) -> Iterator[str]:
    if not (found := _latest_list(replay, tally)):
        return
    post, names = found
    recount, roster = Recount(replay, tally), replay.roster
    ours = recount.living_at(post.number)
    listed, strangers = set[str](), []
    for name in names:
        seats = replay.names.match(name, ours, post.number).seats
        listed.update(seats)
        if not seats:
            strangers.append(name)
    missing = ours - listed
    if post.number > tally.opens and not any(change.post > post.number for change in tally.history):
        # With no vote after it, the list may be the GM's word on how the day came out.
        missing -= {recount.seat(wagon.target) for wagon in tally.wagons[:1]}
        missing -= set(map(recount.seat, tally.tied))

    def named(seats: Set[str]) -> list[str]:
        return sorted(roster.occupant(seat, post.number) for seat in seats)

    where, section = f"The list of the living in #{post.number}", f"under [day.{tally.day}] in the game file"
    if len(strangers) == len(missing) == 1:
        out = named(missing)[0]
        yield f"{where} has {strangers[0]} and lacks {out}. {_sub_advice(strangers[0], out)}"
        return
    for name in strangers[:_MOST_STRANGERS]:
        yield f"{where} has {name}, who is not on the roster. {_sub_advice(name)}"
    if gone := named(missing):
        if any(change.post < post.number for change in tally.history):
            line = toml_line("deaths", [{"player": name, "post": post.number} for name in gone])
        else:
            line = toml_line("dead", gone)
        yield f"{where} lacks {', '.join(gone)}. If so, add {section}: {line}"
    if back := named((listed - ours) & roster.seats.keys()):
        yield (
            f"{where} has {', '.join(back)}, whom this count takes for dead. If the list is right, correct "
            f"the earlier day, or add {section}: {toml_line('revived', back)}"
        )


def _latest_list(replay: Replay, tally: Tally) -> tuple[Post, list[str]] | None:
    first = replay.thread.posts[0]  # GMs keep it up to date, so it is no record of any one day
    candidates = [
        post
        for post in replay.days[tally.day].posts
        if post.number <= tally.through_post and post is not first and not post.deleted
        if replay.roster.is_gm(post.author) and may_list_the_living(post.html)
    ]
    if not candidates:
        return None
    directory = directory_of(replay)
    lists = ((post, read_living(post_lines(post.html), directory)) for post in reversed(candidates))
    return next(((post, names) for post, names in lists if names), None)
