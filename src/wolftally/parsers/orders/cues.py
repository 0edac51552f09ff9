"""The words that make a clause beside an order more than chat. Each pattern searches a clause's shape."""

import re

from ..negation import NEGATION
from .forms import either


def _anywhere(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w']){either(phrases)}")


CORRECTION = _anywhere(
    """actually, (?<!the )wait, hang on, hold on, scratch, scrap, strike, belay, cancel(?:l?ed)?, retract,
    rescind, withdraw, undo, revoke, forget, ignore, disregard, never ?mind, nvm, nah, nope, instead,
    correction, edit, ebwop, i meant?, chang(?:e|ed|ing), switch(?:ing|ed)?, second thoughts?, reflection,
    oops, whoops, wrong (?:game|chat|thread|window), typo, (?:take|call) (?:it|that) (?:back|off),
    make (?:it|that) NAME, ^(?:but )?no(?= $)"""
)
CONDITION = _anywhere(
    """if, unless, otherwise, else, in case, provided, providing, assum\\w+, depend\\w*, (?:as|so) long as,
    either, whichever, whoever, (?<!more )(?<!sooner )or, back ?up, fall ?back, failing, second choice,
    plan b, priority, only(?! one), except, pending, barring, supposing, permitting, subject to, until, till,
    conditional\\w*, contingent, once (?:the|he|she|they|i), ^(?:and |but )?(?:should|when)"""
)
DOUBT = _anywhere(
    """maybe, perhaps, tb[acd], to be confirmed, (?:i think|probably)(?= $), wip, temp, might, possibly,
    tentative\\w*, provisional\\w*, placeholder, for now, unsure, yet, not (?:sure|final), undecided, leaning,
    thinking, considering, tempt\\w+, kidding, jok(?:e|ing), j k, jk, psych, sike, example, format, draft,
    hypothetical\\w*, pretend, hold off, real (?:order|life), irl, wait for, check with, to follow, results?,
    better, rather, not(?= $)"""
)
OTHER_PLAYER = _anywhere("partners?, (?:team|pack|scum) ?mates?, buddy, myself(?= $), carr(?:y|ie)\\w*")
DAYS_VOTE = _anywhere("vot\\w+, unvote, lynch\\w*, hammer\\w*, tally, wagon")
REPORT = _anywhere("said, says, wrote, writes, told, tells (?:me|us), asked, suggest\\w*, posted, quote")
OTHER_TIME = _anywhere(
    """tomorrow, yesterday, later, nights,
    (?:last|next|following|(?:an)?other|future) (?:night|phase|cycle|turn|time), ^(?:and )?after that,
    (?<!as )(?<!like )always, default, repeat, standing, forever,
    onwards?, henceforth, duration, (?:d|day |cycle )\\d+, night [ivx]{2}\\w*, same"""
)
# After the order, a clause that starts like this takes something back.
OBJECTION = re.compile(
    rf"(?:but|though) |(?:and |so )?(?:{NEGATION}|no|do not) (?!hard|pressure|offen|regret)"
)
# After the order, a clause that proposes to do something else with a player may replace the order.
OTHER_PLAN = re.compile(
    either("let's, let us, i'll, we'll, i will, we will, leave, spare, let, keep")
    + r"(?:\S+ )*?(?:him|her|them|NAME) "
)
# Within the order's own sentence, a clause that starts like this is a reason or a remark.
REMARK = re.compile(
    "(?:and |so )?"
    + either(
        """because, since, cos, cause, cuz, bc, as (?:he|she|they|i), for, he, he's, hes, she, she's, shes,
        they, they're, there's, it's, that's, who, what an?, hope\\w*, i hope, let's (?:see|hope), good, have,
        ta, sorry (?:for|about), (?:kind |best )?regards"""
    )
)
# A heading before an order that replaces an earlier one. Any other heading may cancel or merely quote it.
NEW_ORDER = re.compile(
    either("change(?: of (?:plans?|mind|heart))?, changed, correct(?:ion| is), edit, ebwop, updated?, sorry")
    + "$"
)
# Just before "I'll kill Pike", with no comma between, these words make it something other than an order.
FRAME = _anywhere(
    f"""{NEGATION}, no, think, thinks, thought, imagine, suppose, say, whether, how, what, where, bet, guess,
    doubt, wish, hope, before, after, when, once, can, could, should, would, do, did, shall, will, may, ^why,
    expects?, wants?, know, like, that, once, dream\\w*, time, game, day, someday, next"""
)
# Words that may give an order without naming its ability, as in "Use my power on him too".
SOME_ABILITY = _anywhere("(?:use|using) (?:my|our|the) (?:ability|powers?|action)")
ADDITION = _anywhere("also, too, as well")
THE_SENDER = _anywhere("i, i'll, i'm, i'd, me, myself")
ONE_MORE_NIGHT = _anywhere("and, also, too?, as well")  # beside a label that names a night
