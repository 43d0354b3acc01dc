"""Find numerals, spelled ratios and spelled quantities in plain text.

To catch or to free another phrase, add a row to `SPELLED` or `IDIOMS`. The tests hold each row to
its examples.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bookkit.book.prose.passages import BOUND
from bookkit.book.prose.vocabulary import CARDINALS, PARTS, PREFIXED_UNIT, SCALES, UNIT, any_of


def _words(words: str) -> str:
    return any_of(words.split())


_DIGIT = r"[\d²³¹⁰⁴-⁹₀-₉¼-¾⅐-⅞①-⑳]"
_FULL_UNIT = rf"{UNIT}(?:(?:/| per ){UNIT})*"
_SCALE = any_of(SCALES)

_NUMERAL = re.compile(
    "".join(
        (
            r"(?:(?<![\w.])\.|(?<!\w)[^\W\d_]+)?",  # The point of .5, or the letters of FP33.
            _DIGIT,
            rf"(?:[\w⁻]|{_DIGIT}",  # The rest of the word, with
            r"|[.,](?=\d)",  # the separators of 1,024.5,
            r"|(?<=\d[eE])[-+](?=\d)",  # the sign of 1e-3
            r"|\s?×\s?(?=10[⁻²³¹⁰⁴-⁹]))*",  # and the × of 5×10¹¹.
            rf"(?:\s{_SCALE}\b)?",  # 7 billion
            rf"(?:(?:/{UNIT})+|[-\s]?{_FULL_UNIT}|×(?!\s?\d))?",  # 4GB/s, 13 µs or 2.6×
        )
    )
)
_QUANTITY = re.compile(
    "".join(
        (
            r"(?<![\w.%{])(?<!%[-+])",  # Not within a name, or a format such as "%5s".
            r"\.?\d[\d,_]*(?:\.\d+)?(?:[eE][-+]?\d+)?",
            r"(?:%(?![\w(])|\s%(?!\s*[\w(])",  # 87%, but not the remainder "8 % n".
            rf"|[-\s]?(?!%){_FULL_UNIT}",  # 13 µs
            r"|[x×](?!\s?\d)(?!\w))",  # 3x, but not the shape "512x512".
        )
    )
)


class Phrase(NamedTuple):
    """A way to say a number in words. Each example has brackets around what is found in it."""

    examples: str
    found: str
    before: str = ""  # What must come first, up to a space.
    after: str = ""  # What must follow, as a look-ahead.

    @property
    def pattern(self) -> str:
        """A pattern whose one group is what is found."""
        lead = rf"(?:{self.before})\s+" if self.before else ""
        return f"{lead}({self.found}){self.after}"


_CARDINAL = any_of(CARDINALS)
_PLURAL = any_of(word for word, value in CARDINALS.items() if value > 1)
_LARGE = any_of(word for word, value in CARDINALS.items() if value > 16)
_PART = any_of(PARTS)
_SCALED = rf"(?:an?|{_CARDINAL})\s+{_SCALE}"
_AMOUNT = rf"(?:{_SCALED}|{_CARDINAL}(?:\s+and\s+a\s+half)?|a\s+dozen)"

_NO_COMPARATIVE = _words("per over after under either neither whether together rather never "
                         "however later earlier")  # fmt: skip
_COMPARED_WITH = _words("as the that its their our your what this those more less fewer worse peak")
_COMPARISON = rf"(?=\s+(?:{_COMPARED_WITH}|{BOUND}|(?!{_NO_COMPARATIVE}\b)[a-z]+er)(?!\w))"
_POSITION = _words("first second other each upper lower top bottom left right latter either")
_VERB = _words("is are was has have at with nearly almost about roughly than will would get gets "
               "give gives reach reaches deliver delivers achieve achieves")  # fmt: skip

# These state no quantity. They are tried first, so that `SPELLED` does not see them.
IDIOMS = (
    Phrase("the second [half] of it", "half|third|quarter", before=_POSITION),
    Phrase("of [doubles]", "halves|doubles|triples", before="of|two|both|as|the|in|into|are"),
    Phrase("[one byte] at a time", r"one[-\s](?:word|cycle|bit|byte|FLOP|token|day)\b"),
    Phrase("[in two words]", r"in\s+two\s+words"),
)
# Where two rows match at one place, the earlier wins.
SPELLED = (
    Phrase("[twice] as fast; [half] the bytes", "twice|thrice|half", after=_COMPARISON),
    Phrase("[half] of it; [half] a line", "half", after=r"(?=\s+(?:of|an?)\b)"),
    Phrase("by [half]", r"half\b", before="by"),
    Phrase("in [half]; to [half]", r"half\b", before="in|to", after=r"(?![-\s]precision)"),
    Phrase(
        "it gets [double]",
        r"(?:double|triple|quadruple|half|twice)\b",
        before=_VERB,
        after=r"(?![-\s]+(?:precision|buffer|count))",
    ),
    Phrase("it [halves]; it [doubled]", r"(?:halv|doubl|tripl|quadrupl)e[sd]\b"),
    Phrase("[three times] faster", rf"{_AMOUNT}[-\s]+times", after=_COMPARISON),
    Phrase("by [four times]", rf"{_AMOUNT}\s+times\b", before="by"),
    Phrase("[tenfold]; [hundredfold]", rf"(?:{_AMOUNT}|{_SCALE})[-\s]?fold\b"),
    Phrase("a factor of [two]", rf"{_AMOUNT}\b", before=r"factor\s+of"),
    Phrase("speedup of [three]; a factor [two]", rf"{_PLURAL}\b", r"speedup\s+of|a\s+factor"),
    Phrase("a ratio of [three] to one", _AMOUNT, r"ratio\s+of", rf"(?=\s+to\s+{_CARDINAL}\b)"),
    Phrase("[an order of magnitude]", rf"(?:an|{_CARDINAL})\s+orders?\s+of\s+magnitude"),
    Phrase(
        "[a third] of peak",
        rf"(?:an?|one)\s+{_PART}",
        after=rf"(?=\s+{_words('of as the more less faster slower')}\b)",
    ),
    Phrase("by [a quarter].", rf"an?\s+{_PART}", before="by", after=r"(?=\s*[.,;:])"),
    Phrase("[one-third]; [two thirds]", rf"(?:one-{_PART}|{_PLURAL}[-\s]{_PART}s)\b"),
    Phrase("[four bytes]", rf"{_AMOUNT}[-\s]+(?-i:{_FULL_UNIT})"),
    Phrase("[a millisecond]", rf"an?\s+{PREFIXED_UNIT}\b(?!s)"),
    Phrase("[a million]; [seventy-two]; [a dozen]", rf"(?:{_SCALED}|{_LARGE}|a\s+dozen)\b"),
)
_PHRASES = re.compile(
    r"\b(?=\w)(?:{})".format("|".join(phrase.pattern for phrase in (*IDIOMS, *SPELLED))),
    re.IGNORECASE,
)


def numerals(text: str) -> Iterator[tuple[int, str]]:
    """Yield each word that holds a digit, with the unit that follows it."""
    if re.search(_DIGIT, text):
        yield from ((match.start(), match[0]) for match in _NUMERAL.finditer(text))


def quantities(code: str) -> Iterator[tuple[int, str]]:
    """Yield each number that has a unit: the only numbers that code may not hold."""
    return ((match.start(), match[0]) for match in _QUANTITY.finditer(code))


def spelled(text: str) -> Iterator[tuple[int, str]]:
    """Yield each ratio, quantity or large number that is written in words."""
    for match in _PHRASES.finditer(text):
        if (row := match.lastindex or 0) > len(IDIOMS):
            yield match.start(row), match[row]
