"""Whether a GM's post closes the day: by a result, by the morning's news, or by calling the night."""

from ...data.statements import GmPost
from .day_search import DaySearch
from .evidence import END, FEWEST_VOTERS
from .questions import Question, either, ignoring, setting
from .signs import closes_later, ends_the_game, opens_a_day, tells_of_night


def closes_the_day(search: DaySearch, said: GmPost) -> bool:
    return (
        _commands_the_lynch(search, said)
        or search.tells_the_lynch(said)
        or _tells_of_the_morning(search, said)
        or _calls_the_night(search, said)
        or _comes_before_a_skipped_day(search, said)
    )


def _commands_the_lynch(search: DaySearch, said: GmPost) -> bool:
    is_commanded = any(each.verb == "lynch" and each.number in (None, search.day) for each in said.commands)
    return is_commanded and bool(search.evidence.votes_in(search.start, said.post.number))


def _tells_of_the_morning(search: DaySearch, said: GmPost) -> bool:
    """A loose word of the night's dead may be about another game, unless the voting has stopped."""
    evidence, post = search.evidence, said.post
    if not (votes := evidence.votes_in(search.start, post.number)):
        return False
    is_plain = said.phase or any(death.confidence == "sure" for death in said.deaths)
    has_stopped = search.deadline.has_passed(post) or evidence.gm_posts(votes[-1].post, post.number)
    return bool(is_plain or has_stopped) and tells_of_night(evidence, said, search.day)


def _comes_before_a_skipped_day(search: DaySearch, said: GmPost) -> bool:
    """Whether the post seems to tell of the leader's death, and the GM's next day skips a number.

    A day must then have closed unannounced, so loose words are enough.
    """
    evidence, post = search.evidence, said.post.number
    if not (named := {death.name for death in said.deaths if death.cause != "other"}):
        return False
    opening = next(filter(opens_a_day, evidence.gm_posts(post + 1)), None)
    if not (opening and opening.phase and (opening.phase.number or 0) > search.day + 1):
        return False
    votes = evidence.votes_in(post, opening.post.number)
    voters, targets = {vote.voter for vote in votes}, {evidence.target_of(vote.typed) for vote in votes}
    gone = (named & evidence.leaders(evidence.votes_in(search.start, post))) - voters - targets
    return bool(gone) and len(voters) >= FEWEST_VOTERS


def _calls_the_night(search: DaySearch, said: GmPost) -> bool:
    """Whether the post announces the night or the game's end. If that is unsure, a question is added."""
    evidence, post, phase, today = search.evidence, said.post, said.phase, search.day
    if not phase or phase.kind == "day" or (phase.number is not None and phase.number < today):
        return False
    is_belied = phase.kind == "end" and not _game_stops(search, said)
    if not is_belied and (phase.sure or search.deadline.has_passed(post)):
        return True
    until = next((later.post.number for later in evidence.gm_posts(post.number + 1)), END)
    plays_on = is_belied or len(evidence.voters(post.number, until)) >= FEWEST_VOTERS
    if plays_on and (
        (search.deadline.moment and not phase.sure) or closes_later(evidence, today, post, None)
    ):
        return False
    followed = not plays_on and not search.deadline.moment
    closes = setting(f"day {today} closes here", today, "closes", evidence.posts_in(0, post.number)[-1].ref)
    answers = either(followed, closes, ignoring("the day goes on", today, post, "close"))
    reason = f"The post may close day {today}."
    search.questions.append(Question(today, post, "unsure-statement", reason, answers, topic="close"))
    return followed


def _game_stops(search: DaySearch, said: GmPost) -> bool:
    """Players often vote in jest once the game is over, but the game's last post then tells who died."""
    evidence, post = search.evidence, said.post
    if not ends_the_game(evidence, said) or closes_later(evidence, search.day, post, None):
        return False
    words, voters = said.loose_words(), evidence.voters(post.number)
    says_other_things = words.text and not words.may_tell_of("end")
    is_played_on = len(voters) >= (1 if says_other_things else FEWEST_VOTERS)
    return bool(said.deaths) or not (said.corrects or is_played_on)
