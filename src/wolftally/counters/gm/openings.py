"""Whether a GM's post that names a day really opens it."""

from itertools import islice

from ...data.game import Game
from ...data.statements import GmPost, PhaseNotice
from .day_search import DaySearch, Opening
from .evidence import END, FEWEST_VOTERS, Evidence
from .filed_days import fits_game_file
from .signs import (
    MOST_JOKERS,
    closes_later,
    days_shown,
    find_dawn,
    is_posted_again,
    lynched_in,
    opens_a_day,
    tells_of_night,
)


def first_opening(game: Game, evidence: Evidence, filed: Opening | None) -> Opening | None:
    """Return the opening of the thread's first day. `filed` is the first that the game file gives."""
    before = evidence.gm_posts(0, filed.post.number if filed else END)
    stated = (_opening_of_the_game(game, evidence, said) for said in before)
    first = next(filter(None, stated), filed)
    early_voters = evidence.voters(0, first.post.number if first else END)
    gm_started_the_thread = evidence.gm and evidence.gm[0].post is evidence.first_post
    are_jokes = first and (first.day <= 1 or len(early_voters) < FEWEST_VOTERS)
    if not early_voters or are_jokes or not gm_started_the_thread:
        return first
    # The GM's later posts may show that a day was under way, though no post opened it.
    start = evidence.gm_posts(0, evidence.votes[0].post)[-1].post
    has_a_lynch = lynched_in(evidence.gm_posts(evidence.votes[0].post))
    day = next(days_shown(evidence, start.number), 1 if has_a_lynch else None)
    if day is None or (first and day >= first.day) or not fits_game_file(game, day, start.number):
        return first
    return Opening(day, start)


def _opening_of_the_game(game: Game, evidence: Evidence, said: GmPost) -> Opening | None:
    post, phase = said.post, _day_named(evidence, said)
    if not phase or (phase.number is None and len(evidence.voters(0, post.number)) > MOST_JOKERS):
        return None
    day = 1 if phase.number is None else phase.number
    if post is evidence.first_post or post.edited or not phase.sure:
        # GMs keep their first posts up to date, so one may name a day that opens much later.
        later, voters = _until_the_next_opening(evidence, said)
        later_day = (later.phase.number or 0) if later and later.phase else END
        if later_day <= day and not voters:
            return None
        if later_day == 1 <= day and len(voters) <= MOST_JOKERS:
            return Opening(day, post) if day == 1 and phase.sure else None
        if voters and not evidence.voters(0, post.number):
            day = min(day, max(1, next(days_shown(evidence, post.number), day)))
    return Opening(day, post) if fits_game_file(game, day, post.number) else None


def _day_named(evidence: Evidence, said: GmPost) -> PhaseNotice | None:
    """Return the day that the post announces, unless the GM has deleted the post and posted it anew."""
    is_replaced = said.retracted and is_posted_again(evidence, said)
    return said.phase if said.phase and said.phase.kind == "day" and not is_replaced else None


def _until_the_next_opening(evidence: Evidence, said: GmPost) -> tuple[GmPost | None, set[str]]:
    """Return the GM's next post that opens a day, and those who vote between the two posts."""
    later = next(filter(opens_a_day, evidence.gm_posts(said.post.number + 1)), None)
    return later, evidence.voters(said.post.number, later.post.number if later else END)


def stated_opening(
    search: DaySearch, said: GmPost, *, has_closed: bool, game_is_over: bool
) -> Opening | None:
    """Return the next day's opening, if this post of the GM's announces it."""
    evidence, post, today = search.evidence, said.post, search.day
    if not (phase := _day_named(evidence, said)) or (said.retracted and not has_closed):
        return None
    later, voters = _until_the_next_opening(evidence, said)
    looks_back = game_is_over and len(voters) <= MOST_JOKERS
    is_taken_back = said.retracted and not voters
    if looks_back or is_taken_back or (not phase.sure and later and not voters):
        return None
    has_closed = has_closed or search.tells_the_lynch(said) or tells_of_night(evidence, said, today)
    shown = list(islice(days_shown(evidence, post.number), 1))
    day = today + 1 if phase.number is None else phase.number
    if day <= today:  # the number is a slip, if the rest shows that a new day is under way
        is_new = shown == [today + 1] or (phase.sure and search.tells_the_lynch(said))
        return Opening(today + 1, post) if has_closed and voters and is_new else None
    opening = Opening(today + 1 if shown == [today + 1] or said.is_corrected else day, post)
    if has_closed:
        return opening
    if closes_later(evidence, today, post, later) or (phase.number is None and not said.deaths):
        return None
    if phase.sure or shown == [opening.day]:
        return opening
    # With no sign that today is over, this may be an aside about the next day.
    followed = any(death.confidence != "hint" for death in said.deaths)
    search.ask_if_it_opens(opening, f"The post may open day {opening.day}.", followed=followed)
    return opening if followed else None


def opening_by_heading(search: DaySearch, said: GmPost, since: GmPost, *, has_closed: bool) -> Opening | None:
    """Return where the next day opened, given that the tally in `said` is headed with its number.

    `since` is the post that closed today, or else the last tally that was headed with today's number.
    """
    evidence, post, day = search.evidence, said.post.number, search.day + 1
    is_about_to_open = any(map(opens_a_day, evidence.gm_posts(post + 1, evidence.next_vote(post))))
    shown = next(days_shown(evidence, post), None)
    if is_about_to_open or (shown is not None and shown < day):
        return None
    between = evidence.gm_posts(since.post.number + (not has_closed), post + 1)
    news = [each for each in between if any(death.confidence == "sure" for death in each.deaths)]
    if not (has_closed or news or shown or any(not each.votes for each in said.listings())):
        return None  # one heading alone may be a slip
    updates = between[between.index(news[0]) :] if news and not has_closed else between
    dawn = find_dawn(evidence, updates, search.day)
    return Opening(day, dawn.post) if dawn.may_open else None
