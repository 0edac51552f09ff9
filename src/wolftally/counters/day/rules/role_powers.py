"""The effects that act as a day closes."""

from ....data.game import Order
from ...gm.announcements import SignOfLife
from ...orders.limits import affected, fill_notice, spared
from ...roles.setup import pairs
from ...state import State
from ..ballots import play, post_of
from ..secret_day import Outcome, SecretDay, Settled
from ..weights import Effect, Weights


def works(state: State, order: Order, day: int) -> bool:
    """Whether a day order passes the roll for its chance."""
    chance = state.rules.abilities[order.use].chance
    if chance < 1 and order.success is not None:
        return order.success
    return state.draws.chance(chance, "day", day, "chance", order.use, order.by)


def kill_by_day(today: SecretDay, outcome: Outcome) -> None:
    """Carry out day kills. A victim dies before the count, so the votes by and on them lapse."""
    state = today.state
    for order in today.given("kill"):
        ability = state.rules.abilities[order.use]
        struck = sorted(outcome.alive.intersection(affected(state, order, ability)))
        if victims := outcome.dying(
            today, struck, f"{state.name(order.by)}'s {state.rules.noun_for(order.use)}"
        ):
            outcome.alive -= victims
            outcome.also_dead |= victims
            outcome.causes |= dict.fromkeys(victims, order.use)
            outcome.excused |= {voter for voter, on in outcome.votes.items() if on in victims}
            outcome.votes = {v: on for v, on in outcome.votes.items() if victims.isdisjoint((v, on))}
            outcome.events.append(
                fill_notice(state, ability.announce or "{on} was killed during the day.", order)
            )


def redirect_votes(today: SecretDay, outcome: Outcome) -> None:
    """Move each target's vote to the player whom the order records, or else to a player drawn at random."""
    state, day = today.state, today.public.day.number
    for order in today.given("redirect-vote"):
        voter = str(order.on)
        if voter not in outcome.votes:
            continue
        allowed = outcome.alive - {voter} - spared(state, order.by, state.rules.abilities[order.use])
        if not allowed or (order.to and order.to not in allowed):
            outcome.refuse(today, order, f"the vote can't go to {state.name(order.to or 'anyone')}")
            continue
        outcome.votes[voter] = order.to or state.draws.pick(allowed, "day", day, order.use, order.by, voter)
        outcome.redirected.add(voter)


def douse(today: SecretDay, outcome: Outcome, settled: Settled) -> None:
    """Add a vote against everyone who is voting for the giver as of the order's post."""
    for order in today.given("douse"):
        events = (event for event in today.events if post_of(event) <= (order.post or 0))
        votes = play(events, today.public.alive, settled=settled).votes
        doused = [
            Effect("added", voter, 1, order.use, order.by) for voter, on in votes.items() if on == order.by
        ]
        outcome.weights = Weights([*outcome.weights.effects, *doused])


def cast_secret_votes(today: SecretDay, outcome: Outcome) -> None:
    """Let each Plotter's secret vote replace their vote in the thread."""
    for order in today.given("secret-vote"):
        if order.by in today.public.silenced or order.by not in outcome.alive:
            outcome.refuse(today, order, f"{today.public.name(order.by)} may not vote today")
            continue
        outcome.votes.pop(order.by, None)
        if order.on in outcome.alive:
            outcome.votes[order.by] = order.on
            outcome.secret_votes.add(order.by)
        else:
            outcome.excused.add(order.by)


def redirect_lynch(today: SecretDay, outcome: Outcome) -> None:
    """The Leader has a player with at least half as many votes lynched in another's place."""
    state = today.state
    for order in today.given("swap-lynch"):
        target = str(order.on)
        saved = order.instead_of or (min(outcome.lynched) if len(outcome.lynched) == 1 else None)
        if why := _obstacle(today, outcome, order, saved):
            outcome.refuse(today, order, why)
            continue
        outcome.lynched = outcome.lynched - {saved} | {target}
        leader, victim, other = map(state.name, (order.by, target, str(saved)))
        ability = state.rules.abilities[order.use]
        told = f"{leader}, a Leader, had {victim} {state.rules.lynched_word} in place of {other}."
        outcome.events.append(fill_notice(state, ability.announce, order) or told)
        # Without roles the victim's side is unknown, and a later order is taken on the GM's word.
        if state.knows_roles and ability.kept_if and not state.has(target, *ability.kept_if):
            outcome.spent.add((order.by, order.use))


def _obstacle(today: SecretDay, outcome: Outcome, order: Order, saved: str | None) -> str | None:
    name, target, lynched = today.public.name, str(order.on), today.public.rules.lynched_word
    if order.by not in outcome.alive or target not in outcome.alive:
        return "the Leader or their target is out of the game"
    if not outcome.lynched:
        return f"nobody was to be {lynched}"
    if target in outcome.lynched:
        return f"{name(target)} was to be {lynched} anyway"
    if saved is None:
        return "the vote was tied, so it must say instead of whom"
    if saved not in outcome.lynched:
        return f"{name(saved)} was not to be {lynched}"
    if saved == order.by:
        return "a Leader can't save themselves"
    if 2 * outcome.totals[target] < outcome.totals[saved]:
        return f"{name(target)} has less than half of {name(saved)}'s {outcome.totals[saved]} votes"
    return None


def brutalize(today: SecretDay, outcome: Outcome) -> None:
    """Let each lynched Brutal take a player along. Then kill any whom the GM adds, and bereaved lovers."""
    state, rules, day = today.state, today.public.rules, today.public.day.number
    orders = {order.by: order for order in today.given("kill", "lynched")}
    uses = {
        use: ability.roles or (use,) for use, ability in rules.abilities.items() if ability.when == "lynched"
    }
    dying = sorted(outcome.lynched, key=str.casefold)
    for brutal in dying:  # grows as the chain goes on
        order = orders.pop(brutal, None)
        left = outcome.alive - outcome.lynched - outcome.also_dead
        unordered = (
            Order(brutal, use) for use in uses if rules.brutal_at_random and state.has(brutal, *uses[use])
        )
        blow = order or next(unordered, None)
        needs_a_roll = order or not state.announced.day_is_told
        if not blow or (needs_a_roll and not works(state, blow, day)):
            continue
        victim = blow.on or blow.to
        if not victim and rules.brutal_at_random and left:
            victim = _unordered_victim(today, outcome, left, blow)
        along = state.announced.taken_along
        if along and victim in state.announced.victims.keys() - along.keys():
            continue  # the update has another player taken along, and this one dying in the night
        if victim in left:
            if not outcome.dying(
                today, [str(victim)], f"{state.name(brutal)}'s {state.rules.noun_for(blow.use)}"
            ):
                continue
            outcome.also_dead.add(str(victim))
            told = rules.abilities[blow.use].announce or "{by} took {on} along."
            outcome.events.append(fill_notice(state, told, Order(brutal, blow.use, victim)))
            if rules.brutal_chains:
                dying.append(str(victim))
        elif order and victim:
            outcome.refuse(today, order, f"{state.name(victim)} was dead already")
    for order in orders.values():
        outcome.refuse(today, order, f"{state.name(order.by)} was not {rules.lynched_word}")
    named = {*today.public.facts.also_dead, *(state.announced.taken_along if outcome.lynched else ())}
    outcome.also_dead |= named & outcome.alive - outcome.lynched
    _kill_bereaved_lovers(today, outcome)
    outcome.autolynched -= outcome.also_dead


def _kill_bereaved_lovers(today: SecretDay, outcome: Outcome) -> None:
    """Kill each player whose lover has died today."""
    state, gone = today.state, outcome.lynched | outcome.also_dead | outcome.autolynched
    died_today = gone | (today.public.alive - outcome.alive)
    for seat, partner in sorted(pairs(state).items()):
        is_bereaved = partner in died_today and seat in outcome.alive - gone
        if is_bereaved and outcome.dying(today, [seat], f"the death of {state.name(partner)}"):
            outcome.also_dead.add(seat)
            outcome.causes[seat] = "bond"
            outcome.events.append(f"{state.name(seat)} died with {state.name(partner)}.")


def _unordered_victim(today: SecretDay, outcome: Outcome, left: set[str], blow: Order) -> str | None:
    """Draw a Brutal's victim, unless the GM has already told the players how the day came out."""
    state, announced, day = today.state, today.state.announced, today.public.day.number
    named = (*today.public.facts.also_dead, *announced.taken_along)
    if not (announced.day_is_told or named):
        return state.draws.pick(left, "day", day, blow.use, blow.by)
    if announced.silent_update and state.game.seed and not named:
        # The GM may have told of the drawn victim in words that were not understood, and so is asked.
        drawn = state.draws.pick(left, "day", day, blow.use, blow.by)
        if not announced.survives_the_day(drawn, outcome.lynched):
            cause = f"the draw for {state.name(blow.by)}'s {state.rules.noun_for(blow.use)}, day {day}"
            outcome.survivors[drawn] = cause, SignOfLife("update", announced.silent_update)
    return next((seat for seat in named if seat in left), None)
