"""The autopilot's questions about the GM's own posts, where they may hold news that was not followed.

The autopilot posts a result that can't be taken back, so it asks about more than the count does.
"""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from ...counters.gm.dusk import sets_the_deadline
from ...counters.gm.questions import dying, ignoring
from ...counters.replay import Replay
from ...counters.timeline import Day
from ...data.results.tally import Doubt
from ...data.statements import GmPost
from ...parsers.statements.deadlines import names_a_time
from ..jobs.questions import is_about, unanswered_news
from ..jobs.removed_players import perhaps_removed, said_to_be_out
from .questions import Answer, Question, question_on
from .records import Records

_NEWS = ("sub", "death", "deadline", "open", "end", "undo")
_IF_SO = "If it does, give the news at the desk or with a command in the thread, and then answer."


def about_a_post(day: int, asked: Doubt, *more: Answer) -> Question:
    answers = (Answer(each.label, (each.edit,)) for each in asked.options if each.edit)
    return question_on(day, f"Your post #{asked.post}: {asked.reason}", *answers, *more, url=asked.url)


def about_posts_by_day(replay: Replay, day: int) -> Iterator[Question]:
    """Ask early about the GM's posts of an open day that would hold up its update."""
    tally = replay.tally(day, gm=True)
    on_the_deadline = (each for each in tally.questions if is_about(each, "deadline"))
    for asked in (*on_the_deadline, *unanswered_news(tally)):
        said = replay.schedule.gm.get(asked.post_id or "")
        if is_about(asked, "result") or (said and _unfollowed_news(said, ())):
            # An answer that closes the day at some post changes with the voting, so it is left out.
            steady = tuple(each for each in asked.options if each.edit and each.edit.path[-1] != "closes")
            yield about_a_post(
                day, replace(asked, options=steady), Answer("Ask me again when the day closes")
            )
    yield from about_silent_players(replay, day)


def about_posts_at_night(replay: Replay, day: Day, records: Records) -> Iterator[Question]:
    """Ask about the GM's own posts since the day's close, where they may hold news that was not followed."""
    references = [update.reference for update in records.updates.values()]
    posts = [said for post in day.dead_time if (said := replay.schedule.gm.get(post.id))]
    deadline_set_in = max((said.post.number for said in posts if sets_the_deadline(said)), default=0)
    for said in posts:
        post = said.post
        is_an_update = post is day.dusk or any(reference in post.html for reference in references)
        settled = {*said.ruled_out, *(["deadline"] if post.number <= deadline_set_in else [])}
        if said.subs and all(replay.roster.seat_named(sub.newcomer, post.number) for sub in said.subs):
            settled.add("sub")
        named = {replay.roster.seat_named(name, post.number) for name in said.people()}
        if named and named <= said_to_be_out(replay, day.number):
            settled.add("death")
        if not is_an_update and (words := _unfollowed_news(said, settled)):
            text = f'Your post #{post.number} may hold news that I have not followed: "{words}"'
            asked = (each for each in replay.tally(day.number, gm=True).questions if each.post_id == post.id)
            offered = (option for each in asked for option in each.options[1:])
            answers = (Answer(option.label, (option.edit,)) for option in offered if option.edit)
            yield question_on(
                day.number, f"{text}\n{_IF_SO}", Answer("Go on as it is"), *answers, url=post.url
            )


def _unfollowed_news(said: GmPost, settled: Container[str]) -> str:
    """Return the post's loose words, if they read like news that would change the next update.

    The topics in `settled` have been dealt with since.
    """
    words = said.loose_words()
    topics = [topic for topic in _NEWS if topic not in settled]
    claims = (*said.deaths, *said.subs)
    is_suggested = any(claim.confidence == "likely" and claim.topic in topics for claim in claims)
    may_postpone = "deadline" in topics and not said.deadlines and names_a_time(words.text)
    return words.text if is_suggested or may_postpone or any(map(words.probably_tells_of, topics)) else ""


def about_silent_players(replay: Replay, day: int) -> Iterator[Question]:
    for said, names in perhaps_removed(replay, day):
        post = said.post
        if post in replay.days[day].dead_time and not said.phase and _unfollowed_news(said, ()):
            continue  # `about_posts_at_night` asks about it
        text = f'Does your post #{post.number} put anyone out of the game? "{said.loose_words().text}"'
        ways = ignoring("No", day, post, "death"), *(dying(name, day, post) for name in names)
        yield question_on(day, text, *(Answer(way.label, (way.edit,)) for way in ways), url=post.url)
