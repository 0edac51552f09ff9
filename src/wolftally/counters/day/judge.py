"""Turns what a day's posts say into ballots, by the public rules alone."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Death, Ruling
from ...data.posts import Post
from ...data.speech import NO_LYNCH, NORMAL_SIZE, Call, PlayersPost
from ...data.statements import GmPost
from .ballots import (
    Ballot,
    Choice,
    Event,
    JudgedCall,
    No,
    Remark,
    Reset,
    alternatives_of,
    choice_of,
    play,
    post_of,
)
from .public_day import PublicDay
from .rules.edits import judge_edit_after_ruling, judge_edits, judge_lost_vote
from .rules.hammer import Hammer
from .rules.house import public_weights
from .rules.posted_tallies import is_open_to_a_tally, settled_by

_UNREADABLE = Remark("unreadable", "The post is nested too deep or is too long to read, and may hold a vote.")


class Voting(Struct, frozen=True):
    """A day's ballots, deaths and vote resets, as the public rules have judged them."""

    events: list[Event]  # in the order of their posts
    absent: frozenset[str]
    taught: Mapping[str, str]  # `PublicDay.taught`, with the nicknames that this day's tallies settled


def judge_day(public: PublicDay, said: Mapping[str, PlayersPost], rulings: Mapping[str, Ruling]) -> Voting:
    """Judge every post of the day and of its dead time. `said` and `rulings` are keyed by post id."""
    judge = _judge_posts(public, said, rulings, public.day.closed_at)
    if judge.saw_post_without_vote and public.rules.hammer:
        # Whether an edit came after the close depends on the hammer, which only the votes can show.
        hammer = play(judge.events, public.alive, Hammer(public_weights(public.rules))).hammer
        if hammer:
            judge = _judge_posts(public, said, rulings, public.day.post_at(post_of(hammer)).time)
    return Voting(judge.events, frozenset(public.facts.absent), judge.taught)


def _judge_posts(
    public: PublicDay,
    said: Mapping[str, PlayersPost],
    rulings: Mapping[str, Ruling],
    closed_at: datetime | None,
) -> "_Judge":
    """Return a judge that has been through the day's posts, deaths and vote resets in order."""
    day, facts = public.day, public.facts
    notices: list[Event] = [*facts.deaths, *(Reset(ref.post) for ref in facts.resets)]
    waiting = sorted(
        (notice for notice in notices if post_of(notice) <= public.post), key=_first_post_after, reverse=True
    )
    judge = _Judge(public, closed_at)
    for posts, late in ((day.posts, False), (day.dead_time, True)):
        for post in posts:
            while waiting and _first_post_after(waiting[-1]) <= post.number:
                judge.add_death_or_reset(waiting.pop())
            if post.id in said or post.id in rulings:
                judge.add_post(said.get(post.id) or PlayersPost(post, ((),)), rulings.get(post.id), late)
            elif judge.unsure and post.id in public.gm:
                judge.settle_by_tally(public.gm[post.id])
            while waiting and post_of(waiting[-1]) <= post.number:
                judge.add_death_or_reset(waiting.pop())
    return judge


def _first_post_after(notice: Event) -> int:
    """A death comes after any vote in its own post, which is the last that the GM had seen."""
    return post_of(notice) + isinstance(notice, Death)


class _Judge:
    """Goes through a day's posts in order, and collects the day's events."""

    def __init__(self, public: PublicDay, closed_at: datetime | None) -> None:
        self.public, self.rules, self.roster = public, public.rules, public.roster
        self.events: list[Event] = []
        self.closed_at = closed_at
        self.saw_post_without_vote = False  # an edit may have removed a vote from such a post
        self.alive = public.alive
        self.votes: dict[str, str] = {}
        self.taught = dict(public.taught)
        # By voter, if their latest ballot is unsure: its index in `events`, the ballot, and the vote before.
        self.unsure: dict[str, tuple[int, Ballot, str | None]] = {}

    def add_death_or_reset(self, event: Event) -> None:
        self.events.append(event)
        self.unsure = {}  # a later tally no longer shows how the GM read the unsure votes
        if isinstance(event, Reset):
            self.votes = {}
        elif not isinstance(event, Ballot):
            self.alive -= {event.player}
            self.votes = {voter: on for voter, on in self.votes.items() if on != event.player}

    def add_post(self, said: PlayersPost, ruling: Ruling | None, late: bool) -> None:
        """Add the post's ballot to the events, if it has one. A `late` post is in the dead time."""
        post = said.post
        own_seat = self.roster.seat_of(post.author, post.number)
        seat = own_seat or self.roster.seat_played_on(post.author, post.number)
        if ruling:
            seat = ruling.by or seat or self.roster.seat_named(post.author, post.number)
        revisions = [_vote_calls(calls) for calls in said.revisions]
        if not ruling and not any(revisions):
            if seat and not late and not self.why_barred(post, seat):
                self.saw_post_without_vote = True
                if remark := judge_lost_vote(said, self.closed_at):
                    self.events.append(
                        Ballot(post, seat, (), remark, alternatives=self.all_choices(seat), anyone=True)
                    )
            return
        if barred := self.why_barred(post, seat):
            ballot = _barred_ballot(post, seat, revisions[0], ruling, barred)
        elif ruling:
            ballot = self.ruled_ballot(post, str(seat), revisions[0], ruling)
        else:
            ballot = self.read_ballot(post, str(seat), revisions)
            if not own_seat:
                ballot = _unsure_of_seat(ballot)
            ballot = _with_reason(self.check_time(ballot, late))
        if seat and (ballot.alternatives or ballot.choice is not No.CHANGE):
            self.unsure.pop(seat, None)
            if is_open_to_a_tally(ballot):
                self.unsure[seat] = len(self.events), ballot, self.votes.get(seat)
        if ballot.marks or ballot.remark:
            self.events.append(ballot)
        self.update_votes(ballot)

    def update_votes(self, ballot: Ballot) -> None:
        if ballot.seat and (choice := ballot.choice) is not No.CHANGE:
            self.votes.pop(ballot.seat, None)
            if isinstance(choice, str):
                self.votes[ballot.seat] = choice

    def settle_by_tally(self, said: GmPost) -> None:
        """Settle the unsure ballots as the tally in this post of the GM's has them.

        Only the first tally after a vote rules on that vote, as a later tally may copy a slip.
        """
        tallies = [each for each in said.listings() if each.tally and each.names and not each.is_ours]
        if len(tallies) != 1 or said.heading_day not in (None, self.public.day.number):
            return
        for seat, (place, ballot, before) in list(self.unsure.items()):
            if (tallies[0].as_of or said.post.number) >= ballot.post.number:
                del self.unsure[seat]
            if settled := settled_by(tallies[0], ballot, before, self.public):
                self.events[place], mark = settled, settled.marks[-1]
                self.update_votes(settled)
                if mark.target and not mark.void and mark.match and mark.match.nickname:
                    self.taught[mark.match.nickname] = mark.target

    def why_barred(self, post: Post, seat: str | None) -> Remark | None:
        """Return why the post's author may not vote, or None if they may."""
        if seat is None:
            known = self.roster.seat_named(post.author, post.number)
            why = (
                f"{self.roster.occupant(known, post.number)} holds that seat"
                if known
                else "not on the roster"
            )
            return Remark("not-a-player", f"{post.author} is not playing: {why}.")
        if seat not in self.alive:
            return Remark("dead-voter", f"{post.author} is out of the game.")
        if seat in self.public.silenced:
            return Remark("silenced", f"{post.author} may not vote today.")
        return None

    def ruled_ballot(self, post: Post, seat: str, calls: tuple[Call, ...], ruling: Ruling) -> Ballot:
        remark = judge_edit_after_ruling(post, ruling)
        if ruling.ignore:
            return Ballot(post, seat, tuple(map(JudgedCall, calls)), remark, ignored=True)
        call = _call_of(ruling)
        call = replace(call, text=calls[-1].text) if calls else call
        void = self.dead_target(ruling.vote, post) if ruling.vote else None
        return Ballot(post, seat, (JudgedCall(call, ruling.vote, "ruling", void),), remark)

    def read_ballot(self, post: Post, seat: str, revisions: list[tuple[Call, ...]]) -> Ballot:
        """Return the ballot of a post with no ruling. Its first revision counts, and edits raise doubts."""
        marks = [self.judge_calls(post, seat, calls) for calls in revisions]
        remark, others = None, tuple[Choice, ...]()
        if post.edited or post.earlier or post.deleted:
            remark, others = judge_edits(post, marks, self.rules, self.all_choices(seat))
        possible_revisions = marks if remark and remark.kind == "changed" else marks[:1]
        for revision in possible_revisions:
            others += alternatives_of(revision)
        anyone = len(others) >= len(self.alive) and set(self.all_choices(seat)) <= set(others)
        return Ballot(post, seat, marks[0], remark, alternatives=others, anyone=anyone)

    def all_choices(self, seat: str) -> tuple[Choice, ...]:
        """Return everything that a post could do to this player's vote."""
        return _any_choice(self.alive if self.rules.self_votes else self.alive - {seat})

    def check_time(self, ballot: Ballot, late: bool) -> Ballot:
        """Return the ballot, void if it is late, and in doubt if it may be on either side of the deadline."""
        between, deadline, day = ballot.post.between, self.public.day.deadline, self.public.day
        closes, gm = self.public.facts.closes, self.rules.gm_word
        close = f"#{closes.post}, where the {gm} closed the day" if closes else "the day closed"
        in_time, lateness = ballot, Remark("late", f"It came after {close}.")
        if late:
            marks = tuple(replace(mark, void=lateness) for mark in ballot.marks if mark.call.bold)
            ballot = Ballot(ballot.post, ballot.seat, marks)
        if not (between and deadline and between[0] < deadline <= between[1]) or not ballot.marks:
            return ballot
        if self.public.facts.closes is not None or (late and not day.cut_by_deadline):
            return ballot
        unsure = Remark(
            "unsure-time", "The forum's time is too rough to place it before or after the deadline."
        )
        others = (No.CHANGE, in_time.choice, *in_time.alternatives)
        return replace(ballot, remark=ballot.remark or unsure, alternatives=others, anyone=in_time.anyone)

    def judge_calls(self, post: Post, seat: str, calls: tuple[Call, ...]) -> tuple[JudgedCall, ...]:
        marks: tuple[JudgedCall, ...] = ()
        for call in calls:
            if call.certainty == "unreadable":
                return (JudgedCall(call, void=_UNREADABLE, others=self.all_choices(seat)),)
            mark = self.judge_vote(post, seat, call) if call.verb == "vote" else JudgedCall(call)
            if not marks and self.is_only_talk(seat, mark):
                continue
            if not call.bold:
                mark = replace(mark, void=Remark("not-bold", "It is not bold."), others=())
            elif not mark.void and (why := self.why_forbidden(seat, mark, choice_of(marks))):
                rivals = tuple(other for other in mark.others if isinstance(other, str))
                mark = replace(mark, void=Remark("forbidden", why), others=rivals)
            elif not mark.void and call.hidden:
                mark = _with_doubt(mark, Remark("invisible", "Readers can't see it."), counts=False)
            elif not mark.void and call.certainty != "sure":
                mark = _unsure_of_words(mark)
            marks += (mark,)
        return marks

    def is_only_talk(self, seat: str, mark: JudgedCall) -> bool:
        """Whether these are unsure words that change nothing: they name the dead, or the standing vote."""
        if mark.call.certainty == "sure" or not (mark.target and mark.match and mark.match.sure):
            return False
        return mark.target == self.votes.get(seat) or mark.target not in (*self.alive, NO_LYNCH)

    def judge_vote(self, post: Post, seat: str, call: Call) -> JudgedCall:
        """Match the vote's name to a seat, and note how sure the match is."""
        match = self.public.names.match(call.name, self.alive, post.number, self.taught, in_vote=True)
        if not match.seats:
            nearest = f" The nearest is {self.named([match.guess], post)}." if match.guess else ""
            void = Remark("unknown-target", f"The name fits no player.{nearest}")
            return JudgedCall(call, void=void, others=self.all_choices(seat), match=match)
        if len(match.seats) > 1:
            void = Remark("ambiguous-target", f"The name fits {self.named(sorted(match.seats), post)}.")
            fits = self.open_to_votes(match.seats, post)
            others: tuple[Choice, ...] = (No.VOTE, No.CHANGE, *fits) if fits else self.all_choices(seat)
            return JudgedCall(call, void=void, others=others, match=match)
        target = match.seats[0]
        mark = JudgedCall(call, target, match.how, self.dead_target(target, post), match=match)
        if match.sure:
            return mark
        rivals = self.open_to_votes(match.rivals, post)
        if mark.void:
            return replace(mark, others=rivals)
        may_be_void = match.weak or len(rivals) < len(match.rivals)
        message = f'"{call.text}" counts for {self.named([target], post)}, but the name is not sure.'
        if rivals:
            message += f" It also fits {self.named(rivals, post)}."
        others = (No.CHANGE, *rivals) if may_be_void else rivals
        return replace(mark, others=others, doubt=Remark("unsure-target", message))

    def named(self, seats: Iterable[str], post: Post) -> str:
        return " and ".join(self.roster.occupant(seat, post.number) for seat in seats)

    def open_to_votes(self, seats: Iterable[str], post: Post) -> tuple[str, ...]:
        return tuple(sorted(seat for seat in seats if not self.dead_target(seat, post)))

    def dead_target(self, target: str, post: Post) -> Remark | None:
        if target in self.alive or target == NO_LYNCH:
            return None
        return Remark("dead-target", f"{self.roster.occupant(target, post.number)} is out of the game.")

    def why_forbidden(self, seat: str, mark: JudgedCall, so_far: Choice) -> str | None:
        """Return why the game's settings forbid the call. `so_far` is what the post's earlier calls do."""
        rules = self.rules
        if (mark.call.size or NORMAL_SIZE) < rules.min_font_size:
            return f"It is smaller than the {rules.min_font_size:g} px that this game asks for."
        if mark.target == NO_LYNCH and not rules.no_lynch:
            return "This game has no votes for nobody."
        if mark.target == seat and not rules.self_votes:
            return "This game has no votes for oneself."
        if rules.unvote_first and mark.target:
            standing = self.votes.get(seat, No.VOTE) if so_far is No.CHANGE else so_far
            if standing not in (No.VOTE, mark.target):
                return "This game asks for an unvote before a new vote."
        return None


@lru_cache(maxsize=64)
def _any_choice(targets: frozenset[str]) -> tuple[Choice, ...]:
    return (No.VOTE, No.CHANGE, *sorted(targets))


def _with_doubt(mark: JudgedCall, remark: Remark, counts: bool) -> JudgedCall:
    """Return the call as a doubt that may count or not. `counts` says which holds until the GM rules."""
    others = tuple(dict.fromkeys((No.CHANGE, mark.target or No.VOTE, *mark.others)))
    return replace(mark, others=others, doubt=remark) if counts else replace(mark, others=others, void=remark)


def _unsure_of_words(mark: JudgedCall) -> JudgedCall:
    what = "a vote" if mark.target else "an unvote"
    if mark.call.certainty == "possible":
        why = f"It may be {what}, but reads more like talk or a quote."
        return _with_doubt(mark, Remark("unsure-vote", why), counts=False)
    why = f'"{mark.call.text}" counts as {what}, but may be only talk or a quote.'
    return _with_doubt(mark, Remark("unsure-vote", why), counts=True)


def _with_reason(ballot: Ballot) -> Ballot:
    """Give a doubtful ballot with no remark the doubt of its last call that counts.

    The ballot's remark is the reason that the GM is shown with the doubt.
    """
    if ballot.remark or not ballot.alternatives:
        return ballot
    return replace(ballot, remark=next((m.doubt for m in reversed(ballot.marks) if not m.void), None))


def _barred_ballot(
    post: Post, seat: str | None, calls: tuple[Call, ...], ruling: Ruling | None, barred: Remark
) -> Ballot:
    """Return the void ballot of someone who may not vote. `barred` says why they may not."""
    if ruling and not calls:
        calls = (_call_of(ruling),)
    marks = []
    for call in calls:
        if not call.bold or call.certainty == "possible":
            continue  # from someone who has no vote, what may be only talk is not worth a flag
        void = barred
        if call.certainty == "unreadable":
            void = Remark("unreadable", f"The post was passed over. {barred.message}")
        marks.append(JudgedCall(call, void=void))
    return Ballot(post, seat, tuple(marks), ignored=bool(ruling and ruling.ignore))


def _unsure_of_seat(ballot: Ballot) -> Ballot:
    """Return the ballot as a doubt, since its author plays on in a seat that a substitute has taken."""
    if ballot.choice is No.CHANGE:
        return ballot
    message = (
        f"{ballot.post.author} plays on after the substitute's first post, so the vote counts for the seat. "
        "If it shouldn't, give the sub a post in the game file."
    )
    remark = ballot.remark or Remark("unsure-seat", message)
    return replace(ballot, remark=remark, alternatives=(No.CHANGE, *ballot.alternatives))


def _vote_calls(calls: tuple[Call, ...]) -> tuple[Call, ...]:
    """Return the bold votes and unvotes. If there are none, return the votes and unvotes that lack bold."""
    votes = tuple(call for call in calls if call.verb != "absent")
    return tuple(call for call in votes if call.bold) or votes


def _call_of(ruling: Ruling) -> Call:
    return Call("vote", ruling.vote, "(a ruling)") if ruling.vote else Call("unvote", text="(a ruling)")
