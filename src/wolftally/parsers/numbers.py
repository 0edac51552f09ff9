"""Reads small numbers as people write them: in digits, in words or in Roman numerals."""

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()  # noqa: SIM905
_ROMAN = "- i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_VALUES = {word: n for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words)}
_VALUES |= {"a": 1, "an": 1, "another": 1, "couple": 2, "few": 3}

# Patterns for use inside other regular expressions.
CARDINAL = rf"(?:\d{{1,3}}|\b(?:{'|'.join(_CARDINALS)}))"
DAY_NUMBER = rf"(?:{CARDINAL}|\b(?:{'|'.join(_ROMAN[1:])}))"
ORDINAL = rf"(?:\d\d?(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})"
AMOUNT = rf"(?:{CARDINAL}|\b(?:an?|another|couple|few))"


def number(word: str) -> int:
    """Return the value of a word that one of this module's patterns has matched."""
    return int(word) if word.isdecimal() else _VALUES.get(word.casefold(), 0)
