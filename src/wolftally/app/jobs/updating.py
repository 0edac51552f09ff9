"""`update`: the GM's next post. It is worked out from the thread as it will be once that post is in it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from html import escape

from msgspec.structs import replace

from ...counters.gm.announcements import DRAFT_ID
from ...counters.night.engine import STILL_OWED
from ...counters.night.tonight import Tonight
from ...counters.orders.limits import worded
from ...counters.replay import Replay
from ...counters.roles import cards, teams
from ...counters.roles.victory import Victory, judge_victory
from ...counters.state import State
from ...data.game import Order, Sub
from ...data.posts import Post
from ...data.results.tally import Tally
from ...data.results.update import Bulletin, Ending, Morning, Reveal, Update
from ...data.roster import NOT_YET
from ...parsers.thread import read_thread
from .status import cycle_of


def write_update(replay: Replay, now: datetime) -> Update:
    day = cycle_of(replay)
    subs = _news_of_subs(replay, day)
    after = _with_next_day(replay, day + 1, subs, now)
    count = after.tally(day) if day in replay.days else None
    warnings = [*replay.facts.notes]
    if holdups := tuple(_holdups(replay, after, count, now)):
        return Update(day=day, holdups=holdups, warnings=tuple(warnings))

    state, nights = after.state_at(day)
    by_day = [seat for seat, fate in state.fates.items() if (fate.phase, fate.cycle) == ("day", day)]
    post = Bulletin(count=count and _bare(count), day_reveals=_reveals(state, by_day), night=None)
    if won := judge_victory(state):
        return Update(
            day=day, post=replace(post, ending=_ending(after, state, won, day)), warnings=(*warnings,)
        )

    at_dusk = set(state.alive)
    night, tonight = nights.play(day, report=True)
    if owed := teams.owed_orders(state, day, tonight.owed):
        return Update(day=day, owed=owed, warnings=tuple(warnings))
    if day + 1 in after.days:  # its `dead` and `revived` overrule the night
        state = after.state_at(day + 1)[0]
    dead = at_dusk - state.alive
    if news := _news(state, tonight, dead):
        named = state.roster.named(dead, state.post)
        post = replace(post, night=day, dead=named, news=news, night_reveals=_reveals(state, dead))
    warnings += night.warnings
    warnings += (f"{flag.player}: {flag.message}" for flag in night.flags)
    if won := judge_victory(state):
        post = replace(post, ending=_ending(after, state, won, day + 1))
        return Update(day=day, post=post, warnings=tuple(warnings))
    if day + 1 not in after.days:
        return Update(day=day, holdups=("The game has ended in the thread, so no day can open.",))

    tomorrow = after.tally(day + 1)
    morning = Morning(day + 1, tomorrow.living, tomorrow.silenced, tomorrow.majority, tomorrow.deadline)
    if count and replay.tally(day).status == "open":
        early = f" Its deadline is {count.deadline:%a %d %b, %H:%M} UTC." if count.deadline else ""
        warnings.append(
            f"Day {day} is still open, and this post closes it as of #{count.through_post}.{early}"
        )
    if not morning.deadline:
        warnings.append(f"Day {day + 1} has no deadline. For one, set deadline under [day.{day + 1}].")
    if night.messages:
        told = ", ".join(message.to for message in night.messages)
        warnings.append(f"Night {day} also has private messages to send, for {told}.")
    return Update(day=day, post=replace(post, subs=subs, morning=morning), warnings=tuple(warnings))


def _news_of_subs(replay: Replay, day: int) -> tuple[Sub, ...]:
    """Those who came in since the day opened, or who wait only for the GM's word."""
    posts, joined = replay.thread.posts, replay.roster.joined
    opened = replay.days[day].posts[0].number if day in replay.days else -1
    due = range(opened + 1, (posts[-1].number if posts else 0) + 2)
    return tuple(
        Sub(sub.out, sub.newcomer)
        for sub in replay.game.subs
        if joined[sub.newcomer] in due or joined[sub.newcomer] >= NOT_YET
    )


def _with_next_day(replay: Replay, day: int, subs: Iterable[Sub], now: datetime) -> Replay:
    facts, posts = replay.facts, replay.thread.posts
    last = posts[-1] if posts else Post(0, "", "")
    lines = [*(escape(f"{sub.newcomer} replaces {sub.out}.") for sub in subs), f"<b>Day {day} begins</b>"]
    now, game = max(now, last.time or now), facts.game
    game = replace(game, gm=game.gm or ("the GM",))
    post = Post(last.number + 1, game.gm[0], "<br>".join(lines), DRAFT_ID, now)
    news = read_thread(replace(game, subs=replay.game.subs), [post], {}).gm
    reading = replace(replay.reading, gm=[*replay.reading.gm, *news])
    thread = replace(facts.thread, posts=[*posts, post], read_at=None)
    return Replay(replace(facts, game=game, thread=thread, now=now), reading)


def _holdups(replay: Replay, after: Replay, count: Tally | None, now: datetime) -> Iterator[str]:
    if count:
        secret = after.tally(count.day, gm=True)
        if "needs-ruling" in (count.status, secret.status):
            open_tie = secret.tie_awaits_gm and replay.tally(count.day).status == "open"
            advice = f"Break it with lynched under [day.{count.day}]." if open_tie else "See count --gm."
            yield f"Day {count.day} {'ends in a tie' if open_tie else 'needs a ruling'}. {advice}"
        yield from (
            f"Day {earlier} still needs a ruling. See count --day {earlier} --gm."
            for earlier in secret.rests_on
        )
        if count.deadline and count.deadline <= now and replay.tally(count.day).status == "open":
            yield (
                f"This copy of the thread ends before the deadline of day {count.day}, so it may lack votes. "
                "Read or save the thread again."
            )


def _bare(count: Tally) -> Tally:
    """Without the remarks on single posts, which quote the players."""
    return replace(count, flags=(), attempts=(), history=(), deadline=None, now=None)


def _reveals(state: State, seats: Iterable[str]) -> tuple[Reveal, ...]:
    found = (Reveal(state.name(seat), tuple(cards.revealed(state, seat))) for seat in seats)
    return tuple(sorted((each for each in found if each.roles), key=lambda each: each.player.casefold()))


def _news(state: State, tonight: Tonight, dead: set[str]) -> tuple[str, ...]:
    """The dead are all announced alike. A book with no night orders has no quiet night to tell of."""
    rules = state.rules
    deaths = (Order(seat, "") for seat in sorted(dead, key=lambda seat: state.name(seat).casefold()))
    nightly = any(a.phase == "night" for a in rules.abilities.values()) and (
        tonight.number or rules.opening_night
    )
    quiet = [rules.no_death_notice] if nightly else []
    return (*([worded(state, rules.death_notice, death) for death in deaths] or quiet), *sorted(tonight.news))


def _ending(replay: Replay, state: State, won: Victory, nights: int) -> Ending:
    rules = state.rules

    def career(seat: str) -> Reveal:
        dealt = [rules.role_title(role) for role in rules.widened(state.game.roles.get(seat, ()))]
        later = [f"later {title}" for title in cards.titles(state, seat) if title not in dealt]
        pack = [f"in {state.packs[seat]}"] if seat in state.packs else []
        bond = [f"bound to {state.name(state.game.bonds[seat])}"] if seat in state.game.bonds else []
        return Reveal(state.name(seat), (*dealt, *later, *pack, *bond))

    resolved = (replay.night(number)[0] for number in range(nights))
    played = (replace(n, log=tuple(step for step in n.log if step.title != STILL_OWED)) for n in resolved)
    return Ending(
        won.side,
        state.roster.named(won.seats, state.post),
        tuple(map(career, state.game.players)),
        tuple(night for night in played if night.log),
    )
