"""What is known of a day while the GM's later posts are searched for its close and for the next day."""

from msgspec import Struct

from ...data.game import Game
from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE, DeathNotice, GmPost
from .deadlines import Deadline
from .evidence import FEWEST_VOTERS, Evidence
from .questions import Answer, Question, either, ignoring, setting
from .signs import days_shown


class Opening(Struct, frozen=True):
    """The post that opens a day."""

    day: int
    post: Post


class DaySearch(Struct, frozen=True):
    game: Game
    evidence: Evidence
    day: int
    start: int  # the number of the post that opens the day
    deadline: Deadline
    told_dead: frozenset[str]  # players whose deaths the GM told of on earlier nights
    last_lynch_was_told: bool  # if not, a lynch that the GM tells of today may be yesterday's
    questions: list[Question]  # the search adds to these

    def tells_the_lynch(self, said: GmPost) -> bool:
        """Whether the post gives this day's result. A GM often tells of an earlier day's again."""
        lynches = (death for death in said.deaths if (death.cause, death.confidence) == ("vote", "sure"))
        return any(self._is_todays(lynch, said.post.number) for lynch in lynches)

    def _is_todays(self, lynch: DeathNotice, post: int) -> bool:
        evidence = self.evidence
        votes = evidence.votes_in(self.start, post)
        if lynch.when and lynch.when.number is not None:
            return lynch.when.number == self.day and bool(votes)
        if lynch.name in (SOMEONE, NO_LYNCH):
            # A result that names nobody may be about another day, or be taken back.
            goes_on = next(days_shown(evidence, post), None) == self.day
            has_votes = len(evidence.voters(self.start, post)) >= FEWEST_VOTERS
            return has_votes and not goes_on and (lynch.name == SOMEONE or self.last_lynch_was_told)
        if lynch.name in self.told_dead or not votes:
            return False
        return self.last_lynch_was_told or any(evidence.target_of(vote.typed) == lynch.name for vote in votes)

    def ask_if_it_opens(self, opening: Opening, reason: str, *more: Answer, followed: bool) -> None:
        """Ask whether the post opens that day. `followed` says whether it does so until the GM answers."""
        opens = setting(f"day {opening.day} opens here", opening.day, "opens", opening.post.ref)
        answers = (
            *either(followed, opens, ignoring("it opens no day", self.day, opening.post, "opening")),
            *more,
        )
        day = opening.day if followed else self.day
        self.questions.append(Question(day, opening.post, "unsure-statement", reason, answers, topic="close"))
