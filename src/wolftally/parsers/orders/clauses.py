"""Cuts a message into clauses, in which names, verbs and words about time are marked."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...data.names import normalized
from ...data.speech import NO_LYNCH, Match
from ..names.scorer import SHORTENINGS
from ..numbers import CARDINAL, ORDINAL, number
from .forms import KNOWN_WORDS, LABEL
from .verbs import Verbs

_FURTHER_NOTICE = r"""(?: further[ ]notice | (?:yo)?u[ ]hear[ ]from[ ]me
    | (?:i|you|told|stated)[ ](?:say[ ]|tell[ ]you[ ]|hear[ ])?(?:otherwise|different(?:ly)?)
      (?:[ ]from[ ]me)? )"""
_STANDING = rf"""(?:as[ ])? (?:(?:an?|my|our)[ ])? (?:standing|permanent|recurring)
      (?: [ ](?:order|action)s? | (?=[ ]*(?:[^\w ]|$)) )
    | (?:each[ ]and[ ])?(?:every|each)[ ](?:single[ ])?night
      (?P<after> [ ](?:there)?after(?:[ ]that)? (?=[ ]*(?:[^\w ]|$|un)) )?
    | nightly
    | from[ ](?:now|here|tonight)[ ]on(?:wards?|[ ]out)? | for[ ]the[ ](?:rest[ ]of[ ]the|whole|entire)[ ]game
    | (?:until|till)[ ]{_FURTHER_NOTICE}"""
_DYING = r"""(?:if|when|should|in[ ]case)[ ] (?: i[ ](?:die|hang|swing|fall|go(?:[ ]down)?)
    | i(?:['’]?m|[ ]am|[ ]get|[ ]be|[ ]end[ ]up)[ ](?:lynched|hanged|hung|hunted|killed|eaten|voted[ ]out)
    | (?:they|the[ ]\w+)[ ](?:lynch|hang|hunt|kill|eat)e?s?[ ]me )"""
_COURTESY = r"""(?P<please> (?:pretty[ ])?please | pl[sz]+ | kindly )
    | thank(?:s|[ ]you)(?:[ ](?:very|so)[ ]much)?(?:[ ]in[ ]advance)? | (?:n[ ])?thx | ty
    | cheers | (?:for|4)[ ](?:me|us) | hi+ | hey | hello | ok(?:ay)? | (?<!for[ ])now | obviously
    | of[ ]course | lol | lmao | (?:ha|he|ja){2,} | k{3,} | xd | boss | mate | sir | chief
    | if[ ] (?: you(?:['’]d|[ ]would)[ ]be[ ]so[ ]kind | you[ ](?:please|would|will|don['’]?t[ ]mind)
      | possible | i[ ](?:may|can)
      | (?:it|that)(?:['’]?s|[ ]is)[ ](?:ok(?:ay)?|al+[ ]?right|fine|not[ ]too[ ]late|no[ ]trouble) )
      (?=[ ]*(?:[^\w ]|$))"""
_AHEAD = r"""(?P<moved>not[ ](?:for[ ])?tonight) | (?<!apologies[ ])in[ ]advance
    | advance(?=[ ](?:order|action)) | ahead[ ]of[ ]time | (?:tomorrow|next)[ ]night"""
_DURING = r"(?:(?:for|on|during|in)[ ])?"
# These phrases may stand anywhere in a clause, so they are noted and then left out of its shape.
_ASIDE = re.compile(
    rf"""(?: (?P<standing> {_STANDING} ) | (?P<dying> {_DYING} ) | {_COURTESY} | (?P<ahead> {_AHEAD} )
    | (?P<revocable> unless[ ]{_FURTHER_NOTICE} )
    | (?: (?P<since>from[ ]) | {_DURING} ) (?:the[ ]|this[ ])?
      (?: (?:night[ ]?(?:[\#:-][ ]?)?|n(?=\d))(?P<night>{CARDINAL})
      | (?P<nth>{ORDINAL})(?:st|nd|rd|th)?[ ]night ) (?: ['’]s | (?P<onwards>\+) )?
    | {_DURING} (?P<tonight> tonight | tonite | 2nite | today[ ](?:at[ ])?night | (?P<today>today)
      | this[ ](?:night|evening|phase|turn|round)
      | (?:(?<=for[ ])the|all)[ ](?:night|evening) ) (?:['’]s)?
    | (?:(?:as[ ]of|in|at)[ ])? (?:post[ ]\#?|\#)(?P<post>\d{{1,9}}) ) (?!\w)""",
    re.I | re.X,
)
TIMES = frozenset({"night", "tonight", "standing", "ahead"})  # the kinds of aside that say when an order acts
_SAME_ASIDES = {"nth": "night", "onwards": "standing"}
_QUOTATION = re.compile(r"[\"“]([^\"“”\n]{1,500})[\"”]")
_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\.{2,}|[-=]+>|\S|\n")
_SENTENCE_ENDS = frozenset(".!?;\n")
_CLAUSE_ENDS = frozenset(",()[]–—-…*|/:&+")
_HEADING_ENDS = frozenset(":(-–—")
_CONJUNCTIONS = frozenset({"and", "but", "so", "then", "because", "since", "though", "while", "also"})
# After a name, these words start a reason or a remark.
_SUBJECTS = frozenset({"i", "i'm", "i'll", "i'd", "we", "we're", "we'll", "let's"})
_REMARK_STARTS = _SUBJECTS | {"he", "he's", "hes", "she", "she's", "shes", "they", "they're", "who"}
_REMARK_STARTS |= {"cos", "cause", "cuz", "bc", "before", "for", "as"}
_LONGEST_LEAD = 20  # words before an order's verb
_CONTRACTIONS = {
    "im": "i'm",
    "ill": "i'll",
    "id": "i'd",
    "ive": "i've",
    "lets": "let's",
    "dont": "don't",
    "u": "you",
}
_LINKS = frozenset({"VERB", "on", "at", "to", "onto"})  # after these, a loose spelling may be a name


class Token(Struct, frozen=True):
    shape: str  # the word in lower case, or else NAME, VERB, DONE (a verb's past form) or QUOTE
    start: int
    end: int
    text: str
    meanings: tuple[str, ...] = ()  # a name's seats, or a verb's abilities
    is_also_a_word: bool = False  # the name is an everyday word too, such as Will
    asides: dict[str, int] = {}  # for an ASIDE, its kinds, each with its number if it gives one


class Clause(Struct):
    sentence: int  # the number of its sentence in the message
    tokens: list[Token] = []
    asides: dict[str, int] = {}  # each kind of aside that the clause has, with its number if it gives one
    is_question: bool = False
    is_heading: bool = False  # a colon, a dash or a bracket follows it
    runs_on: bool = False  # it leads into the next clause with no punctuation or conjunction between
    start: int = -1
    end: int = 0

    @property
    def shape(self) -> str:
        """The shapes of the tokens, each followed by a space."""
        return "".join(f"{token.shape} " for token in self.tokens)

    @property
    def names(self) -> list[Token]:
        return [token for token in self.tokens if token.shape == "NAME"]

    @property
    def verbs(self) -> list[Token]:
        return [token for token in self.tokens if token.shape in ("VERB", "DONE")]

    def token_in(self, form: re.Match[str], group: str) -> Token | None:
        """Return the token at which a group starts, in a match against the clause's shape."""
        if not form.groupdict().get(group):
            return None
        return self.tokens[form.string.count(" ", 0, form.start(group))]


class ClauseReader:
    """Reads clauses. `people` are the names in full, and `match` says whom any typed name fits."""

    def __init__(
        self, verbs: Verbs, people: Iterable[str], gms: Iterable[str], match: Callable[[str], Match]
    ) -> None:
        self._verbs, self._match = verbs, match
        self._player, self._gm = _any_of(people), _any_of([*gms, "gm", "mod", "host"])

    def read(self, text: str) -> list[Clause]:
        clauses = [Clause(0)]
        tokens = list(self._tokens(text))
        for place, token in enumerate(tokens):
            clause = clauses[-1]
            following = tokens[place + 1].shape if place + 1 < len(tokens) else ""
            if token.shape in _HEADING_ENDS and following != "NAME":
                clause.is_heading = True
            if _joins(clause, token, following):
                continue
            if token.shape in _SENTENCE_ENDS:
                clause.is_question = token.shape == "?"
                clauses.append(Clause(clause.sentence + 1))
                continue
            if _starts_a_clause(clause, token, following):
                clauses.append(clause := Clause(clause.sentence))
            elif token.shape in _SUBJECTS and not clause.verbs and not _is_a_lead(clause, token):
                clause.runs_on = True  # "which is why I'll kill Pike"
                clauses.append(clause := Clause(clause.sentence))
            _add(clause, token)
        return [clause for clause in clauses if clause.tokens or clause.asides or clause.is_question]

    def _tokens(self, text: str) -> Iterator[Token]:
        at, previous = 0, "."
        while found := _TOKEN.search(text, at):
            token = self._token(text, found, previous)
            yield token
            at = token.end
            if token.shape != "ASIDE" and token.shape not in (":", "->"):
                previous = token.shape

    def _token(self, text: str, found: re.Match[str], previous: str) -> Token:
        start, word = found.start(), found[0].lower().replace("’", "'")

        def ending(shape: str, end: int, meanings: tuple[str, ...] = ()) -> Token:
            return Token(shape, start, end, text[start:end], meanings)

        if (quotation := _QUOTATION.match(text, start)) and not self._player.fullmatch(quotation[1]):
            return ending("QUOTE", quotation.end())
        verb = self._verbs.at(text, start)
        if (name := self._player.match(text, start)) and (seats := self._match(name[0]).seats):
            is_also_a_word = bool(verb) or name[0].lower() in KNOWN_WORDS
            ends_a_list = previous in ("and", ",", "&") and not re.match(r" *\w", text[name.end() :])
            if previous in _LINKS or ends_a_list or not is_also_a_word:
                return ending("NAME", name.end(), seats)
            if word != found[0] and not (
                verb and previous in _SENTENCE_ENDS and self._leads_to_a_name(text, verb.end)
            ):
                return replace(ending("NAME", name.end(), seats), is_also_a_word=True)
        aside = _ASIDE.match(text, start) or self._gm.match(text, start)
        if aside and aside.end() > (verb.end if verb else 0):
            return replace(ending("ASIDE", aside.end()), asides=_kinds_of(aside))
        if verb:
            return ending("DONE" if verb.is_past else "VERB", verb.end, verb.uses)
        if word.isalnum() and word not in KNOWN_WORDS:
            if seats := self._loosely_named(found[0], previous):
                return ending("NAME", found.end(), seats)
            if uses := self._verbs.misspelt(word):
                return ending("VERB", found.end(), uses)
        if word == "-" and text[start - 1 : start].isalnum() and text[start + 1 : start + 2].isalnum():
            return ending("HYPHEN", found.end())
        if word.startswith(".."):
            return ending("…", found.end())
        return ending("->" if word.endswith(">") else _CONTRACTIONS.get(word, word), found.end())

    def _leads_to_a_name(self, text: str, end: int) -> bool:
        following = re.compile(r"\w").search(text, end)
        return bool(following and self._player.match(text, following.start()))

    def _loosely_named(self, word: str, previous: str) -> tuple[str, ...]:
        """Return the seats that a word may name. Away from a verb, most near misses are everyday words."""
        found = self._match(word)
        has_a_capital = word[0].isupper() and previous not in _SENTENCE_ENDS
        is_shortened = found.how in SHORTENINGS and len(word) > 2
        is_name = previous in _LINKS or (found.plain and (has_a_capital or is_shortened))
        return tuple(seat for seat in found.seats if seat != NO_LYNCH) if is_name else ()


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(str.strip, map(normalized, names)), key=len, reverse=True)
    patterns = (r"\s*".join(map(re.escape, name.split())) for name in longest_first)
    return re.compile(rf"(?:{'|'.join(patterns) or '(?!)'})(?!\w)", re.I)


def _joins(clause: Clause, token: Token, following: str) -> bool:
    """Whether the token is only punctuation within an order, as in "Kill: Pike" or "kill -> @Pike"."""
    if token.shape in ("@", "->", "→", "=", '"', "“", "”", "_", "#", "~", "`", "HYPHEN"):
        return True
    has_no_name_yet = bool(clause.tokens or clause.asides) and not clause.names
    leads_to_a_name = following in ("NAME", "QUOTE", "@", "\n")
    if token.shape == "\n":
        return following == "NAME" and has_no_name_yet and clause.asides.get("colon", 0) > 0
    if token.shape in (":", "-", "–", "—", "…") and has_no_name_yet and leads_to_a_name:
        clause.asides["colon"] = 1
        return True
    return False


def _starts_a_clause(clause: Clause, token: Token, following: str) -> bool:
    if token.shape == "and" and following in ("onto", "on", "to"):
        return False  # "move it off Pike and onto Rudd"
    is_after_a_target = bool(clause.verbs) and clause.tokens[-1].shape == "NAME"
    is_remark = is_after_a_target and token.shape in _REMARK_STARTS
    return token.shape in _CLAUSE_ENDS or token.shape in _CONJUNCTIONS or is_remark


def _is_a_lead(clause: Clause, subject: Token) -> bool:
    """Whether the clause so far, with this "I" or "we", is the start of a set form."""
    return len(clause.tokens) < _LONGEST_LEAD and bool(LABEL.fullmatch(f"{clause.shape}{subject.shape} "))


def _add(clause: Clause, token: Token) -> None:
    """Add a token to the clause. Punctuation and emoji are left out, and a name in two words becomes one."""
    if not token.text[0].isalnum() and token.shape not in ("QUOTE", "NAME", "ASIDE"):
        return
    clause.start, clause.end = token.start if clause.start < 0 else clause.start, token.end
    last = clause.tokens[-1] if clause.tokens else None
    if token.shape == "ASIDE":
        clause.asides |= token.asides
    elif last and last.shape == token.shape == "NAME" and set(last.meanings) & set(token.meanings):
        shared = tuple(seat for seat in last.meanings if seat in token.meanings)
        clause.tokens[-1] = Token("NAME", last.start, token.end, f"{last.text} {token.text}", shared)
    else:
        clause.tokens.append(token)


def _kinds_of(aside: re.Match[str]) -> dict[str, int]:
    groups = {kind: value for kind, value in aside.groupdict().items() if value}
    return {_SAME_ASIDES.get(kind, kind): number(value) for kind, value in groups.items()}


def in_sentence(clauses: Sequence[Clause], clause: Clause) -> list[Clause]:
    return [each for each in clauses if each.sentence == clause.sentence]
