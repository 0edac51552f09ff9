"""`update`: writes the GM's next post, from a replay of the thread as it will be once that post is in it."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from html import escape

from msgspec.structs import replace

from ...counters.gm.announcements import DRAFT_ID
from ...counters.night.engine import STILL_OWED, death_notices
from ...counters.night.tonight import Tonight
from ...counters.orders.options import options
from ...counters.replay import Replay
from ...counters.roles import cards, teams
from ...counters.roles.victory import Victory, settle_victory
from ...counters.state import Fate, State
from ...counters.timeline import time_of
from ...data.game import Game, Sub
from ...data.layout import layout_of
from ...data.posts import Post
from ...data.results.night import Night
from ...data.results.tally import Doubt, Tally
from ...data.results.update import Bulletin, Dusk, Ending, Morning, Reveal, Update
from ...data.roster import NOT_YET
from ...data.times import read_length, shown_time
from ...errors import Notice
from ...parsers.thread import read_all_posts
from ...reports.tally import duration, joined_with_and
from ..loading.saved_pages import advice_before_closing
from .questions import unanswered_news
from .removed_players import warnings_about_the_removed, warnings_about_the_silent
from .status import current_cycle

SHORT_DAY = timedelta(hours=6)


def write_update(replay: Replay, now: datetime) -> Update:
    """Return the post that closes the latest day and opens the next or ends the game, or what holds it up."""
    day = current_cycle(replay)
    subs = _subs_to_announce(replay, day)
    after = _with_next_day(replay, day + 1, subs, now)
    count = after.tally(day) if day in replay.days else None
    warnings = [*replay.facts.notes]
    if asked := replay.schedule.overruled_deadline:
        warnings.append(asked.flag.message)
    if holdups := tuple(_holdups(replay, after, count, now)):
        return Update(day=day, holdups=holdups, warnings=tuple(warnings))

    state, nights = after.state_at(day)
    died_by_day = [seat for seat, fate in state.fates.items() if (fate.phase, fate.cycle) == ("day", day)]
    post = replace(_blank_post(replay), living=state.roster.named(state.alive, state.post))
    has_separate_night = day in replay.days and state.rules.separate_nights
    if count and not (has_separate_night and replay.days[day].dusk):
        post = replace(post, count=_for_posting(count, replay.game), day_reveals=_reveals(state, died_by_day))
        post = replace(post, dead_by_day=state.roster.named(died_by_day, state.post))
    if count and replay.tally(day).status == "open":
        deadline_note = f" Its deadline is {shown_time(count.deadline)}." if count.deadline else ""
        warnings.append(
            f"Day {day} is still open. This post closes it, and has the votes through #{count.through_post}. "
            f"Any that come before you post it count too.{deadline_note}"
        )
        warnings += advice_before_closing(replay, count)
    for doubt in unanswered_news(replay.tally(day, gm=True)) if count else ():
        unsettled = f"You have not answered this about post {doubt.post}: {doubt.reason}"
        warnings.append(Notice(unsettled, "See count --gm."))
    warnings += warnings_about_the_silent(replay, day) if count else ()
    if post.count:
        warnings += drawn_by_lot(state, day)
    if won := settle_victory(state):
        warnings += _untyped_day_orders(state, day) if post.count and not replay.game.finished else ()
        return Update(
            day=day, post=replace(post, ending=_ending(after, state, won, day)), warnings=tuple(warnings)
        )

    if has_separate_night and not replay.days[day].dusk:
        length = read_length(state.rules.night_length)
        deadline = state.night_deadline or (_on_the_minute(now) + length if length else None)
        if not deadline:
            advice = 'For one, set night_length = "48h" under [house].'
            warnings.append(Notice(f"Night {day} has no deadline.", advice))
        if own := possible_dusk(replay, day):
            caveat = f"If your post {own.number} has called the night already, the dawn post is due instead."
            warnings.append(Notice(caveat, f"For that, set dusk = {own.number} under [night.{day}]."))
        return Update(day=day, post=replace(post, dusk=Dusk(day, deadline)), warnings=tuple(warnings))
    if state.night_deadline and now < state.night_deadline and not replay.game.finished:
        warnings.append(f"Orders may still come until {shown_time(state.night_deadline)}.")
    if day in replay.days and (hint := replay.days[day].night_hint):
        warnings.append(hint.sentence)
    warnings += warnings_about_the_removed(replay, day)

    alive_at_dusk = set(state.alive)
    night, tonight = nights.play(day, report=True)
    warnings += (f"{flag.player}: {flag.message}" for flag in night.flags)
    if owed := teams.owed_orders(state, day, tonight.owed):
        return Update(day=day, owed=owed, warnings=tuple(warnings))
    if day + 1 in after.days:  # the next day's `dead` and `revived` in the game file overrule the night
        state = after.state_at(day + 1)[0]
    dead = alive_at_dusk - state.alive
    if news := _night_news(tonight, dead):
        named = state.roster.named(dead, state.post)
        post = replace(post, night=day, dead=named, news=news, night_reveals=_reveals(state, dead))
    warnings += night.warnings
    post = replace(post, living=state.roster.named(state.alive, state.post))
    if won := settle_victory(state):
        post = replace(post, ending=_ending(after, state, won, day + 1))
        return Update(day=day, post=post, warnings=tuple(warnings))
    if day + 1 not in after.days:
        return Update(day=day, holdups=("The game has ended in the thread, so no day can open.",))

    tomorrow = after.tally(day + 1)
    morning = Morning(day + 1, tomorrow.living, tomorrow.silenced, tomorrow.majority, tomorrow.deadline)
    if morning.deadline and not day and replay.thread.posts:
        time_of(replay.thread.posts[-1], replay.game)  # fails now if no vote could be set against a deadline
    if not morning.deadline:
        warnings.append(
            Notice(f"Day {day + 1} has no deadline.", f"For one, set deadline under [day.{day + 1}].")
        )
    elif morning.deadline - now < SHORT_DAY:
        advice = f"For a later one, set deadline under [day.{day + 1}]."
        warnings.append(Notice(f"Day {day + 1} would last only {duration(morning.deadline - now)}.", advice))
    if night.messages:
        seats = (state.roster.seat_named(message.to, state.post) or message.to for message in night.messages)
        recipients = ", ".join(dict.fromkeys(map(state.name, seats)))
        warnings.append(f"Night {day} also has private messages, for {recipients}.")
    return Update(day=day, post=replace(post, subs=subs, morning=morning), warnings=tuple(warnings))


def write_closing_post(replay: Replay, now: datetime) -> Update:
    """Return the last post of a game that the GM has ended, whether or not the rules give it a winner."""
    day = current_cycle(replay)
    is_open = day in replay.days and replay.tally(day).status == "open"
    update = write_update(replay, now)
    if update.post and update.post.ending and not is_open:
        return update
    state = replay.state_at(day)[0]
    ending = _ending(replay, state, Victory("", set()), day)
    warning = f"Day {day} is still open, so this post has no last count. For one, close the day first."
    post = replace(_blank_post(replay), ending=ending)
    if (last := update.post) and not is_open:
        post = replace(post, count=last.count, day_reveals=last.day_reveals, dead_by_day=last.dead_by_day)
    return Update(day=day, post=post, warnings=(warning,) if is_open else ())


def drawn_by_lot(state: State, day: int) -> Iterator[str]:
    """Yield a warning for each player whom a Brutal has taken along without naming them."""
    facts = state.game.facts(day)
    named = {*facts.also_dead, *state.announced.taken_along, *(each.on or each.to for each in facts.orders)}
    for seat, fate in state.fates.items():
        if fate == Fate("brutal", "day", day) and seat not in named:
            yield f"{state.name(seat)} was drawn at random, as the Brutal named nobody for day {day}."


def _untyped_day_orders(state: State, day: int) -> list[str]:
    """Return a warning that names the day powers with no order, as one of them could undo the day's win."""
    given = {(order.by, order.use) for order in state.game.facts(day).orders}
    earlier = (order for number in range(day) for order in state.game.facts(number).orders)
    given |= {(each.by, each.use) for each in earlier if "weight" in state.rules.abilities[each.use].effect}
    abilities, survivors = state.rules.abilities, set(state.alive)
    with state.before_dusk(day):
        unused = [
            f"{state.name(seat)}'s {state.rules.noun_for(each.use)}"
            for seat in sorted(state.alive)
            for each in options(state, seat, "day", day)
            if abilities[each.use].roles and (seat, each.use) not in given
            if not (abilities[each.use].is_last_act and seat in survivors)
        ]
    warning = f"No order is recorded for {joined_with_and(unused)}. If one came, it may change who wins."
    return [warning] if unused and state.knows_roles else []


def _blank_post(replay: Replay) -> Bulletin:
    layout = layout_of(replay.game, replay.game.templates.update)
    return Bulletin(count=None, day_reveals=(), night=None, layout=layout)


def _on_the_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def _subs_to_announce(replay: Replay, day: int) -> tuple[Sub, ...]:
    """Return the substitutes who came in since the day opened, or who wait only for the GM's announcement."""
    posts, joined = replay.thread.posts, replay.roster.joined
    opened = replay.days[day].posts[0].number if day in replay.days else -1
    next_post = posts[-1].number + 1 if posts else 1
    since_opening = range(opened + 1, next_post + 1)
    return tuple(
        Sub(sub.out, sub.newcomer)
        for sub in replay.game.subs
        if joined[sub.newcomer] in since_opening or joined[sub.newcomer] >= NOT_YET
    )


def _with_next_day(replay: Replay, day: int, subs: Iterable[Sub], now: datetime) -> Replay:
    """Return a replay of the thread with one more post, in which the GM announces `subs` and opens `day`."""
    facts, posts = replay.facts, replay.thread.posts
    last = posts[-1] if posts else Post(0, "", "")
    lines = [*(escape(f"{sub.newcomer} replaces {sub.out}.") for sub in subs), f"<b>Day {day} begins</b>"]
    now, game = max(now, last.time or now), facts.game
    game = replace(game, gm=game.gm or ("the GM",))
    post = Post(last.number + 1, game.gm[0], "<br>".join(lines), DRAFT_ID, now)
    news = read_all_posts(replace(game, subs=replay.game.subs), [post], {}).gm
    reading = replace(replay.reading, gm=[*replay.reading.gm, *news])
    thread = replace(facts.thread, posts=[*posts, post], read_at=None)
    return Replay(replace(facts, game=game, thread=thread, now=now), reading)


def _holdups(replay: Replay, after: Replay, count: Tally | None, now: datetime) -> Iterator[str]:
    """Yield each reason why the day can't be closed yet. `after` is the replay with the next day opened."""
    if not count:
        return
    day = count.day
    secret = after.tally(day, gm=True)
    # The draft's own post would settle some of the questions that the day has without it.
    if "needs-ruling" in (count.status, secret.status, replay.tally(day, gm=True).status):
        if secret.tie_awaits_gm and replay.tally(day).status == "open":
            yield Notice(f"Day {day} ends in a tie.", f"Break it with lynched under [day.{day}].")
        else:
            yield Notice(f"Day {day} needs a ruling.", "See count --gm.")
    elif doubt := doubted_dusk(replay, day):
        news = f"Post {doubt.post} called night {day}, and your next post may take that back."
        yield Notice(news, "See count --gm.")
    for earlier in secret.rests_on:
        yield Notice(f"Day {earlier} still needs a ruling.", f"See count --day {earlier} --gm.")
    if count.deadline and count.deadline <= now and replay.tally(day).status == "open":
        yield (
            f"This copy of the thread ends before the deadline of day {day}, so it may lack votes. "
            "Read or save the thread again."
        )


def possible_dusk(replay: Replay, day: int) -> Post | None:
    """Return the GM's post since the day's close that is most like a call of the night, if there is one."""
    today, tally = replay.days[day], replay.tally(day)
    if tally.status == "open":
        return None
    close = tally.hammer_post or today.posts[-1].number
    posts = (post for post in (*today.posts[1:], *today.dead_time) if post.number >= close)
    own = [said for post in posts if (said := replay.schedule.gm.get(post.id))]
    likeliest = max(own, key=lambda said: said.loose_words().chances.get("close", 0), default=None)
    return likeliest.post if likeliest else None


def doubted_dusk(replay: Replay, day: int) -> Doubt | None:
    """Return the open question about a post that called the night, which a correction may have undone."""
    if not replay.game.rules_on(day).separate_nights or replay.days[day].dusk:
        return None
    for doubt in replay.tally(day, gm=True).questions:
        said = replay.schedule.gm.get(doubt.post_id or "")
        if said and said.is_corrected and said.phase and said.phase.kind == "night":
            return doubt
    return None


def _for_posting(count: Tally, game: Game) -> Tally:
    """Return the tally without its times, or the remarks on single posts, which quote the players."""
    layout = count.layout or layout_of(game, "")
    return replace(count, flags=(), attempts=(), history=(), deadline=None, now=None, note="", layout=layout)


def _reveals(state: State, seats: Iterable[str]) -> tuple[Reveal, ...]:
    found = (Reveal(state.name(seat), tuple(cards.revealed(state, seat))) for seat in seats)
    return tuple(sorted((each for each in found if each.roles), key=lambda each: each.player.casefold()))


def dead_by_morning(replay: Replay, night: Night, dusk: int) -> tuple[str, ...]:
    """Return who dies in the night, by their names at the post `dusk`.

    The deaths and revivals that the GM has recorded for the next day overrule the orders.
    """
    morning, roster = replay.game.facts(night.night + 1), replay.roster
    dead = {roster.seat_named(name, dusk) or name for name in night.dead} | set(morning.dead)
    return roster.named(dead - set(morning.revived), dusk)


def _night_news(tonight: Tonight, dead: set[str]) -> tuple[str, ...]:
    rules, notices = tonight.rules, death_notices(tonight, dead)
    # A book with no night orders has no quiet night to tell of.
    if not notices and rules.has_night_orders and (tonight.number or rules.opening_night):
        notices = [rules.no_death_notice]
    return (*notices, *sorted(tonight.news))


def _ending(replay: Replay, state: State, won: Victory, nights: int) -> Ending:
    """Return what the closing post reveals: the winners, everyone's roles, and the first `nights` nights."""
    rules = state.rules

    def role_history(seat: str) -> Reveal:
        roles = rules.with_implied_roles(state.game.roles.get(seat, ()))
        dealt = rules.titles_with_modifiers(roles, state.game.modifiers.get(seat, ()))
        later = [f"later {title}" for title in cards.titles(state, seat) if title not in dealt]
        pack = [f"in {state.packs[seat]}"] if state.packs.get(seat) else []
        bond = [f"bound to {state.name(state.game.bonds[seat])}"] if seat in state.game.bonds else []
        return Reveal(state.name(seat), (*dealt, *later, *pack, *bond))

    resolved = (replay.night(number)[0] for number in range(nights if rules.has_night_orders else 0))
    played = (replace(n, log=tuple(step for step in n.log if step.title != STILL_OWED)) for n in resolved)
    return Ending(
        won.side,
        state.roster.named(won.seats, state.post),
        tuple(map(role_history, state.game.players)),
        tuple(night for night in played if night.log),
    )
