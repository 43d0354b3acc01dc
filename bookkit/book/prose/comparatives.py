"""The English of comparison: which way a word points, and whether a condition says the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bookkit.book.prose.matching import mismatch
from bookkit.book.prose.shown import read_shown
from bookkit.book.prose.vocabulary import CARDINALS, PARTS, QUALIFIERS, any_of
from bookkit.registry.evaluation import Verdict

# Each pair is a word for more and its opposite. Of speed, "more" is more speed and so less time.
_OF_SPEED = "faster/slower quicker/slower sooner/later earlier/later fastest/slowest wins/loses"
_OF_MERIT = "better/worse best/worst"
_OF_SIZE = (
    "higher/lower above/below larger/smaller bigger/smaller greater/smaller longer/shorter "
    "more/less more/fewer dearer/cheaper wider/narrower further/closer further/nearer "
    "highest/lowest largest/smallest longest/shortest most/least most/fewest over/under "
    "beyond/within exceeds/trails exceed/trail rises/falls rise/fall rose/fell rising/falling "
    "grows/shrinks grow/shrink grew/shrank grown/shrunk climbs/drops climb/drop "
    "increases/decreases increase/decrease raises/lowers raise/lower widens/narrows"
)
_ADJECTIVES_OF_SPEED = "fast/slow quick/slow"
_ADJECTIVES_OF_SIZE = "long/short large/small high/low much/little many/few wide/narrow"
_SAME = ("same", "equal", "equals", "equally", "unchanged", "alike", "matches", "match", "flat")
#: These must be linked in a sentence with a bound number. The others may be.
REPORTED = (
    "faster", "slower", "sooner", "later", "higher", "lower", "above", "below", "larger", "smaller",
    "longer", "shorter", "more", "less", "fewer", "rises", "falls", "grows", "shrinks", "exceeds",
    "same", "as fast", "as slow", "as long", "as short", "as large", "as small", "better", "worse",
)  # fmt: skip


class _Word(NamedTuple):
    direction: int  # 1 for more, -1 for less, and 0 for the same.
    of_speed: bool
    opposite: str


def _pairs(pairs: str, of_speed: bool, lead: str = "") -> dict[str, _Word]:
    words: dict[str, _Word] = {}
    for more, less in (pair.split("/") for pair in pairs.split()):
        words.setdefault(lead + more, _Word(1, of_speed, lead + less))
        words.setdefault(lead + less, _Word(-1, of_speed, lead + more))
    return words


WORDS = (
    _pairs(_OF_SPEED, True)
    | _pairs(_OF_MERIT, True)
    | _pairs(_OF_SIZE, False)
    | _pairs(_ADJECTIVES_OF_SPEED, True, "as ")
    | _pairs(_ADJECTIVES_OF_SIZE, False, "as ")
    | dict.fromkeys(_SAME, _Word(0, False, ""))
)

_AMOUNT = any_of(CARDINALS)
_QUALIFIER = any_of(word for word in QUALIFIERS if word[0].isalpha())
_MULTIPLE = (
    rf"(?:{_QUALIFIER} )?(?:twice|thrice|half|(?:doubl|tripl|quadrupl|halv)e[sd]?"
    rf"|{_AMOUNT}(?: times|[- ]?fold)|(?:an?|{_AMOUNT})[- ]{any_of(PARTS)}s?"
    rf"|(?:an|{_AMOUNT}) orders? of magnitude)"
)
_LIKENESS = any_of(word for word in WORDS if word.startswith("as "))
_NEGATION = r"\b(?:no|not|never|nor|cannot|\w+n['’]t)(?: (?:any|the|much|be|even))? "
_PHRASE = re.compile(
    rf"(?P<negation>{_NEGATION})?\b(?:(?P<multiple>{_MULTIPLE})(?: (?P<scaled>{any_of(WORDS)}))?"
    rf"|(?P<limit>at (?:least|most))(?: (?P<limited>{_LIKENESS}))?"
    rf"|(?P<word>{any_of(WORDS)}))\b"
)
_NEGATION_AT_END = re.compile(rf"{_NEGATION}$")
_REPORTED = re.compile(rf"(?i)(?<![\w-]){any_of(REPORTED)}(?![\w-])".replace(r"\ ", r"\s"))
# Before any other word, "same" names a thing: "the same array".
_STILL_COMPARING = re.compile(r"\s*(?:[.,;:]|$|(?:than|as|of|by|in|on|at|for|with|and)\b)")
_IDIOM = re.compile(
    r"(?i)\b(?:no\slonger(?!\sthan)|lower\s(?:bounds?|quartiles?)|(?:or|once)\s(?:more|less|fewer)"
    r"|(?:table|figure|cell|code|listing|see|shown)\s(?:above|below)|more\sor\sless|all\sthe\ssame)\b"
)


def unlinked(text: str) -> Iterator[tuple[int, str]]:
    """Yield each word of `REPORTED` in a passage that may state a finding."""
    idioms = [range(*match.span()) for match in _IDIOM.finditer(text)]
    for match in _REPORTED.finditer(text):
        names_a_thing = match[0].lower() == "same" and not _STILL_COMPARING.match(text, match.end())
        if not names_a_thing and not any(match.start() in idiom for idiom in idioms):
            yield match.start(), match[0]


def without_multiples(text: str) -> str:
    """Return a link's words less each "twice" or "half", which is held against its finding."""
    return re.sub(rf"(?i)\b{_MULTIPLE}\b", "", " ".join(text.split()))


def disagreement(
    text: str, before: str, factor: float | None, verdicts: tuple[Verdict, ...]
) -> str | None:
    """Say how a link's words differ from a finding that holds, or return None.

    `before` is the prose that leads up to the link, and `factor` the bound ratio that it ends in.
    Comparatives are held against comparisons in order; the last serves any that remain.
    """
    negation = _NEGATION_AT_END.search(_tidy(before) + " ")
    words = (negation[0] if negation else "") + _tidy(text)
    for index, phrase in enumerate(_PHRASE.finditer(words)):
        verdict = verdicts[min(index, len(verdicts) - 1)]
        if message := _phrase_disagreement(phrase, None if index else factor, verdict):
            return message
    return None


def _phrase_disagreement(
    phrase: re.Match[str], factor: float | None, verdict: Verdict
) -> str | None:
    name = phrase["word"] or phrase["scaled"] or phrase["limited"] or "more"
    word = WORDS[name]
    is_likeness = name.startswith("as ") and not (phrase["multiple"] or phrase["limit"])
    direction = word.direction
    if is_likeness and factor is None:
        direction = 0  # "As fast as", or with a negation "less fast than".
    if word.of_speed and not verdict.pace and (direction or phrase["negation"]):
        return (
            f'"{name}" needs to know whether the left of {verdict.shown} is a time or a speed. '
            "In the condition, put it in time( ), cost( ) or speed( )."
        )
    pace = verdict.pace if word.of_speed else 1
    if phrase["multiple"]:
        return _multiple_disagreement(phrase, direction * pace, verdict)
    if is_likeness and factor is not None and factor < 1:
        direction = -direction
    if is_likeness and phrase["negation"]:
        direction = word.direction
    direction *= pace * (-1 if phrase["limit"] == "at most" else 1)
    more, less = ((">", ">="), ("<", "<="))[:: direction or 1]
    fitting: tuple[str, ...]
    if not direction:
        fitting = (*more, *less) if phrase["negation"] else ("==", "~")
    elif phrase["negation"]:
        fitting = less if is_likeness else (*less, "==", "~")
    else:
        fitting = (*more, "==") if phrase["limit"] else more
    if verdict.operator in fitting:
        return None
    if verdict.operator in ("==", "~"):
        remedy = 'Write "the same"'
    elif direction:
        remedy = f'Write "{phrase[0].replace(name, word.opposite)}"'
    else:
        remedy = "Say which is the greater"
    return (
        f'"{phrase[0]}" needs {" or ".join(fitting)}, and its finding says {verdict.shown}. '
        f"{remedy}, or correct the condition: its left side is the sentence's subject."
    )


def _multiple_disagreement(phrase: re.Match[str], direction: int, verdict: Verdict) -> str | None:
    if not verdict.ratio or not read_shown(phrase["multiple"]):
        return f'"{phrase[0]}" cannot be held against {verdict.shown}. Bind a ratio to it.'
    ratio = verdict.ratio if direction >= 0 else 1 / verdict.ratio
    if bool(mismatch(phrase["multiple"], None, ratio, "ratio")) == bool(phrase["negation"]):
        return None
    return (
        f'"{phrase[0]}" does not fit its finding, by which the factor is {ratio:.3g}. '
        "Correct the words, or the condition: its left side is the sentence's subject."
    )


def _tidy(text: str) -> str:
    return " ".join(text.lower().split())
