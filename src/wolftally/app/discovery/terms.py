"""Guesses a game's rule set from its title, the GM's opening posts and the GM's tallies."""

import re
from typing import Any

from ...data.names import unaccented
from ..loading.rule_books import shipped_rule_sets
from .survey import Survey

_GENERIC = ("plurality", "majority", "mafia", "werewolf-lite")  # too common to name a rule set
_TALLIES_READ = 20  # how many of the GM's first tallies are searched for talk of a majority
_MAJORITY = re.compile(
    r"""\b\d+ [ ] (?:votes[ ])? (?:(?:are|is)[ ])? (?: (?:needed|required)[ ](?:to|for)
        | to[ ] (?:\w+[ ]){0,2} (?:lynch|elim|execute|hang|majority) )
    | \b(?:takes?|needs?|requires?) [ ]\d+[ ] (?:votes[ ])? (?:to|for)\b | needed[ ]to[ ]lynch
    | \bmajority [ ]? (?: is[ ]\d | :[ ]?\d | lynch | vote | of[ ](?:the[ ])?(?:votes|living|players) )
    | \b(?: simple | requires?[ ]a | reach(?:es)?[ ]a | by ) [ ]majority | \bhammer | [(\[]l[ ]?-[ ]?\d
    | (?:more[ ]than|over)[ ](?:half|50%) | lynch[ ]threshold""",
    re.X,
)
_NO_MAJORITY = re.compile(r"\bno (?:hammers?|majority)\b(?! is reached)[^.!]{0,120}")
_PLURALITY = re.compile(r"\bmost votes|(?<!no )(?<!not )\bplurality")


def find_rules(survey: Survey, title: str) -> tuple[str, dict[str, Any], str]:
    """Return the rule set's name, any house settings, and the grounds for the guess in words."""
    set_up = " ".join([title, *(line.text for lines in survey.set_up.values() for line in lines)])
    set_up = unaccented(set_up).casefold()
    for name in shipped_rule_sets():
        if name not in _GENERIC and re.search(rf"\b{name.replace('-', '[-_ ]')}\b", set_up):
            return name, {}, "the opening posts name it"
    majority = bool(_MAJORITY.search(_NO_MAJORITY.sub("", set_up))) or _tallies_mention_majority(survey)
    plurality = _PLURALITY.search(set_up)
    if plurality and majority:
        grounds = "the GM speaks of most votes at the end or a majority before then"
        return "plurality", {"hammer": True}, grounds
    if plurality:
        return "plurality", {}, "the GM speaks of most votes at the end"
    if majority:
        return "majority", {}, "the GM speaks of a majority"
    return "plurality", {}, "the thread doesn't say how many votes a lynch takes"


def _tallies_mention_majority(survey: Survey) -> bool:
    tally_posts = {listing.post for listing in survey.listings[:_TALLIES_READ]}
    return any(
        _MAJORITY.search(line.text.casefold())
        for said in survey.evidence.gm
        if said.post.number in tally_posts
        for line in survey.lines(said.post)
    )
