"""What the rest of the thread shows about a day, beside the GM's own word on it."""

from collections.abc import Iterable, Iterator, Sequence

from ...data.posts import Post
from ...data.statements import SOMEONE, GmPost, PhaseNotice
from .evidence import END, FEWEST_VOTERS, Evidence

MOST_JOKERS = 3  # how many players may vote in jest, before the game starts or after it ends
_LOOK_AHEAD = 200  # how many of the GM's posts are searched, which is more than any day has


def is_posted_again(evidence: Evidence, deleted: GmPost) -> bool:
    """Whether a later post of the GM's announces the same day or night as the deleted one."""
    later = evidence.gm_posts(deleted.post.number)
    return any(said.phase == deleted.phase and not said.retracted for said in later)


def days_shown(evidence: Evidence, after: int) -> Iterator[int]:
    """Yield the number of the day under way, from each GM's post after the next vote that gives it away."""
    lynched = END
    for said in evidence.gm_posts(evidence.next_vote(after))[:_LOOK_AHEAD]:
        if len(evidence.voters(lynched, said.post.number)) > MOST_JOKERS:
            return  # another day has begun since
        if lynched_in([said]) - {SOMEONE}:
            lynched = min(lynched, said.post.number)
        tagged = (d.when.number for d in said.deaths if d.when and d.confidence == "sure")
        phase = said.phase if said.phase and said.phase.sure and not said.retracted else None
        if phase and phase.number is not None and phase.kind == "night":
            yield phase.number
        elif phase and phase.number is not None:
            yield phase.number - 1
        elif number := max(filter(None, tagged), default=None):
            yield number
        elif said.heading_day is not None:
            yield said.heading_day


def closes_later(evidence: Evidence, today: int, post: Post, again: GmPost | None) -> bool:
    """Whether the GM later closes the very day that this post seemed to end."""
    for said in evidence.gm_posts(evidence.next_vote(post.number), again.post.number + 1 if again else END):
        phase = said.phase
        if phase and phase.sure and phase.kind == "night":
            return phase.number == today
    return False


def ends_the_game(evidence: Evidence, said: GmPost) -> bool:
    """Whether the post announces the game's end, and hardly anyone votes after it."""
    ends = said.phase and said.phase.kind == "end"
    return bool(ends) and len(evidence.voters(said.post.number)) <= MOST_JOKERS


def tells_of_night(evidence: Evidence, said: GmPost, night: int | None) -> bool:
    """Whether the post names that night's dead. Loose words will do, if the player votes no more."""
    told = [death for death in said.deaths if death.when == PhaseNotice("night", night)]
    gone = (death.name not in evidence.voters(said.post.number) for death in told if night is not None)
    return any(death.confidence == "sure" for death in told) or any(gone)


def find_dawn(evidence: Evidence, updates: Sequence[GmPost], today: int) -> GmPost:
    """Return the last of these posts of the GM's before the voting starts again in earnest."""
    dawn = updates[0]
    for said in updates[1:]:
        voters = evidence.voters(updates[0].post.number, said.post.number)
        news = said.phase or any(death.confidence == "sure" for death in said.deaths)
        if voters and (said.heading_day == today + 1 or (len(voters) >= FEWEST_VOTERS and not news)):
            break
        if len(voters) > MOST_JOKERS or evidence.next_vote(said.post.number) == END:
            break
        dawn = said if news or not voters else dawn
    return dawn


def lynched_in(posts: Iterable[GmPost]) -> set[str]:
    return {d.name for said in posts for d in said.deaths if d.cause == "vote" and d.confidence == "sure"}


def opens_a_day(said: GmPost) -> bool:
    return said.opens_day and not said.retracted
