"""The English of quantities: number words, qualifiers, and anything that looks like a unit."""

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

CARDINALS = {word: n for n, word in enumerate(_ONES.split())}
for _tens, _word in enumerate(_TENS.split(), 2):
    CARDINALS[_word] = 10 * _tens
    CARDINALS |= {f"{_word}-{one}": 10 * _tens + n for n, one in enumerate(_ONES.split()[1:10], 1)}

SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 3)} | {
    "half": 2,
    "quarter": 4,
    "sixteenth": 16,
    "twentieth": 20,
    "hundredth": 100,
    "thousandth": 1000,
    "millionth": 10**6,
}
MULTIPLES = {"twice": Fraction(2), "thrice": Fraction(3), "half": Fraction(1, 2)} | {
    stem + ending: Fraction(value)
    for stem, value in {"halv": 0.5, "doubl": 2, "tripl": 3, "quadrupl": 4}.items()
    for ending in ("e", "es", "ed", "ing")
}

# Each qualifier with the relation that it states between the field and the number shown.
QUALIFIERS = {
    word: relation
    for relation, words in {
        "≈": ("about", "roughly", "around", "approximately", "~", "≈", "∼"),
        "≲": ("nearly", "almost"),
        "=": ("exactly",),
        ">": ("over", "above", "more than", ">"),
        "<": ("under", "below", "less than", "fewer than", "<"),
        "≥": ("at least", "≥"),
        "≤": ("at most", "up to", "≤"),
    }.items()
    for word in words
}


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of `words`, which tries the longest first.

    Words share their beginnings, since `re` would try each of a flat list in turn.
    """
    ordered = sorted(set(words))
    branches = []
    for _, group in groupby(filter(None, ordered), key=lambda word: word[0]):
        alike = list(group)
        stem = alike[0]
        while not alike[-1].startswith(stem):  # in order, so what the last shares, all do
            stem = stem[:-1]
        endings = any_of(word[len(stem) :] for word in alike) if alike[1:] else ""
        branches.append(re.escape(stem) + endings)
    return f"(?:{'|'.join(branches)})" + ("?" if "" in ordered else "")


PREFIXED_UNIT = (
    r"(?i:(?:pico|nano|micro|milli)seconds?|(?:kilo|mega|giga|tera|peta|kibi|mebi|gibi|tebi)"
    r"(?:bytes?|bits?|flops?|hertz))"
)
# Wider than the units that the book converts: a misspelt unit must not hide a quantity.
UNIT = (
    rf"(?:(?:{PREFIXED_UNIT}|(?i:[kmgtpe]?flops?|[kmgtp]i?b(?:ps|it)?|[kmg]?hz)"
    r"|[pnuµμm]?s(?:ecs?)?|[kMGTP]?OP[Ss]?|[MG]T|B|per ?cent"
    r"|(?:second|minute|hour|day|byte|bit|cycle|word|token|watt|joule)s?)(?![\w'’])|%)"
)
