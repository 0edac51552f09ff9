"""The forms that a clause of an order can take.

Each pattern is matched against a clause's shape: its words in lower case, each followed by a space, with
NAME, VERB, DONE (a verb's past form) and QUOTE in place of those. A form must match the whole shape, so any
word that is not listed here makes the order unsure.
"""

import re

from ..negation import NEGATION


def either(phrases: str) -> str:
    """Return a pattern for any one of these comma-separated phrases, with the space that follows it."""
    return "(?:(?:{}) )".format("|".join(" ".join(each.split()) for each in phrases.split(",")))


def _compiled(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(map(re.compile, patterns))


_ORDER = either("orders?, actions?, target, choice, pick, ability, powers?, move, submission")
_OWNER = either("my, our, the, a, an, this, one")
_TEAM = either("pack, wolves, wolf, werewolves, mafia, scum, family, faction, factional, team")
_INTENT = either(
    """i, we, i'll, we'll, i'm, we're, am, are, is, will, shall, be, to, let's, let us, let me, gonna, imma,
    going to, (?:i'd|we'd|would|should) (?:like|love), want, wanna, wish, i've, we've, have, has,
    decided(?: on| for)?, settled on, on (?:second thoughts?|reflection), chosen, agreed, chooses?, choosing,
    chose, elect, opt, go(?:ing)? (?:with|for|ahead|out), go, use, using, put(?:ting)?, put me down for,
    submit(?:ting)?, do, doing, make, run, set, try, time, as, night, new, final, updated, revised, corrected,
    amended, actual, official(?:ly)?, hereby, just, simply, definitely, and, so, then, also, but, well, right,
    alright, aight, yo, yes, yeah, yep, fine, anyway, actually, instead, here's, it's, give, give me, plant,
    fire, activate, (?:can|could|would|will) you, (?:can|could|may) (?:i|we), get, while,
    i (?:think|guess|reckon)(?= (?:i'll|we'll) )"""
)
_BEFORE = rf"(?:{_INTENT}|{_OWNER}|{_ORDER})"
_LEAD = rf"(?!(?:shall|will|am|are|do|have) (?:i|we) |is |have you )(?:{_BEFORE}|(?P<team>{_TEAM}))*"
_LINK = either(
    """VERB, in, on, onto, upon, at, to, for, of, against, with, over, out, up, down, is, will be, shall be,
    goes, stays, remains, vote, player, night, dear, old, poor, little, good, our friend"""
)
# "Watch out for Pike" is a warning.
_LINKS = rf"(?!out for )(?:{_LINK}|{_OWNER}|{_ORDER})*"
# "Kill the doc" means a role, even if a player is called Doc.
_TARGET = "(?<!the )(?P<target>NAME|him|her|them|myself|me|self) "
_END = either(
    """instead, up, away, down, along, out, too, with me, it is, myself, personally, after all, this time,
    would you, will you, i guess, i suppose, this time a?round, then, again,
    s (?:house|home|pack|alignment|role), (?:with|using) (?:(?:my|the|a) )?VERB(?: VERB)?"""
)
_TAIL = rf"{_END}*(?:(?:instead of|rather than|not) NAME )?"
_SENDS = either("send, sending, have, let")
_CARRIES = either(
    """carry, carries, carrying, do, does, doing, perform, performs, performing, make, makes, making, handle,
    handles, handling, take, takes, taking, commit, commits, deliver, delivers"""
)
_WILL = either("will, shall, to, is, s, going to, gonna, can, be, goes, go")
_IT = rf"(?:(?:it|this|that|out|deed|job|honou?rs|VERB) |{_OWNER})+"
_CHANGES = either("switch(?:ing)?, change, changing, move, moving, swap(?:ping)?, update, redirect, shift")
_FROM_AND_TO = "(?:(?:from|off) NAME )?(?:and )?(?:to|onto|over to) "
_CHOOSES = either(
    """choose, chose, choosing, picking, targeting, select, (?:i'm|be|put me) on,
    go(?:ing)? (?:with|for)"""
)
_NOBODY = either("nobody, no one, noone, none, nothing, anyone, anybody, anything")
_NO = either(f"{NEGATION}, no, i'd rather not")
_CANCELS = either("cancel, scratch, scrap, retract, withdraw, forget, ignore, disregard, call off")
_IDLES = either(
    """pass(?:ing)?, idle, idling, holster(?:ing)?, skip(?:ping)?, abstain(?:ing)?, do(?:ing)? nothing,
    stay(?:ing)? (?:at home|home|in), sit(?:ting)? (?:this one )?out, hold(?:ing)? (?:my )?fire"""
)
_KEEPS = either("hold(?:ing)?, save, saving, keep(?:ing)?, holster(?:ing)?, skip(?:ping)?, pass on")
_USES = either("use, using, going to, gonna, be, to, do, doing, want to")

# An order that names its ability.
ORDERS = _compiled(
    rf"{_LEAD}VERB (?!(?:my|our) VERB){_LINKS}{_TARGET}{_TAIL}",
    rf"{_LEAD}{_TARGET}(?:is|will be|shall be|gets|as) {_OWNER}+{_TEAM}?VERB {_ORDER}?{_TAIL}",
    rf"{_LEAD}{_TARGET}(?:gets|is getting|is to be|shall be|to be) DONE {_TAIL}",
    rf"{_LEAD}(?:put|throw|send) {_TARGET}(?:in|into|to) {_OWNER}?VERB {_TAIL}",
    rf"(?:i'd like|i would like|i want|we want|we'd like) {_TARGET}(?:to be )?DONE {_TAIL}",
    rf"{_LEAD}{_ORDER}for VERB (?:is|will be) {_TARGET}{_TAIL}",
    rf"{_LEAD}(?:keep|leave) {_OWNER}VERB {_ORDER}?on {_TARGET}{_TAIL}",
    rf"{_LEAD}{_CHANGES}{_OWNER}VERB {_ORDER}?{_FROM_AND_TO}{_TARGET}{_TAIL}",
    rf"{_LEAD}(?:perform|performing|carry out|carrying out|making) {_OWNER}{_TEAM}?VERB on {_TARGET}{_TAIL}",
    rf"{_LEAD}(?:VERB )?{_SENDS}?(?P<carrier>NAME) {_WILL}*(?:{_CARRIES}(?:out )?{_OWNER}{_TEAM}?)?"
    rf"VERB {_LINKS}{_TARGET}{_TAIL}",
)
# "Keep guarding Pike" may be for tonight or for good, so this form needs words such as "every night".
CONTINUED_ORDER = re.compile(rf"{_LEAD}(?:keep|continue)(?: on| to)? VERB {_LINKS}{_TARGET}{_TAIL}")
ORDER_ON_TWO = re.compile(rf"{_LEAD}VERB {_LINKS}{_TARGET}(?:with |for )?(?P<second>NAME|me|myself) {_END}*")
# With no name to mark it, an order is easily mistaken for chat ("time to eat"), so less may lead up to it.
ORDER_WITH_NO_PLAYER = re.compile(
    rf"(?:{_BEFORE}*(?:use|using|activate|activating) {_OWNER}?|(?:and |then )?(?:i |i'll |i will )?)"
    rf"VERB (?:(?:my |the )?VERB |myself |the (?:role|hunt) |{_ORDER})*(?:QUOTE )?{_END}*"
)
# "The seer is Pike" is no order, though "the kill is Pike" is one from a team.
STATES_A_ROLE = re.compile(r"\b(?:the|an?) VERB (?:is|will be) |NAME (?:is|will be) (?:the|an?) VERB ")
START_OF_A_TEXT_ORDER = re.compile(rf"{_LEAD}VERB (?:(?:on|at|for|to|as|with) )*(?P<target>\S)")
# An order that leaves its ability to be understood: the sender's only one, or that of the order before.
AIMS = _compiled(
    rf"{_LEAD}(?:{_ORDER}|{_CHOOSES}){_LINKS}{_TARGET}{_TAIL}",
    rf"{_LEAD}{_TARGET}(?:is|will be) {_OWNER}{_ORDER}{_TAIL}",
    rf"{_LEAD}make (?:it|that) {_TARGET}{_TAIL}",
    rf"{_LEAD}{_CHANGES}(?:(?:it|that|this) |{_OWNER}{_ORDER})?{_FROM_AND_TO}{_TARGET}{_TAIL}",
)
CHANGE = re.compile(rf"\b{_CHANGES}(?:\S+ ){{0,3}}{_FROM_AND_TO}")
BARE_NAME = re.compile(rf"(?:(?:so|then|i meant?) )?(?P<target>NAME) {_TAIL}")
REFUSAL = re.compile(rf"{_LEAD}(?:{_NO}|{_CANCELS}){_BEFORE}*VERB {_LINKS}{_TARGET}{_END}*")
PASS = re.compile(
    rf"{_LEAD}(?:{_IDLES}|{_NO}{_USES}*(?:{_OWNER}|night )*(?:VERB |{_ORDER}|act |acting )+{_NOBODY}?"
    rf"|{_NO}{_USES}+{_NOBODY}|VERB {_NOBODY}|{_KEEPS}(?:my|our) (?:VERB |{_ORDER}))"
    rf"(?:from (?:me|us) )?(?P<for_now>for now |(?:just )?yet )?{_END}*"
)

# Clauses that add to an order beside them.
SECOND_TARGET = re.compile(rf"(?:and )?NAME {_END}*")
TOOL = re.compile("(?:with|using) (?:(?:my|the|an?) )?(?P<tool>VERB) ")
INSTEAD_OF = re.compile("(?:instead of|rather than) NAME ")
OLD_TARGET = re.compile("(?:and )?(?:instead of|rather than|not|was|previously) NAME ")
CARRIERS = _compiled(
    rf"{_LEAD}(?:{_SENDS}|with )?(?P<carrier>NAME|i|i'll|i'm|me) {_WILL}*{_CARRIES}(?:{_IT})?{_END}*",
    rf"{_LEAD}(?:VERB )?(?:carried(?: out)?|performed|done|made) by (?P<carrier>NAME|me) ",
    rf"{_LEAD}(?:send|sending|by|via|carrier|killer|hunter) (?P<carrier>NAME|me) (?:to {_CARRIES}{_IT})?",
)
NAMES_THE_ABILITY = re.compile(rf"{_OWNER}?(?:night )?{_ORDER}VERB ")  # "Action: scan", above "Target: Pike"
# A clause that only introduces an order, such as "Orders for night 2".
LABEL = re.compile(rf"(?!.*instead)(?:{_BEFORE}|{_TEAM}|(?:for|of|from|same|that|VERB|it) )*")

# Every word that the forms know. Such a word is taken for a player's name only where a name is due.
KNOWN_WORDS = frozenset(
    word
    for form in (*ORDERS, *AIMS, *CARRIERS, PASS)
    for word in re.findall(r"[a-z']+", re.sub(r"\?P<\w+>|\\\w", " ", form.pattern))
)
