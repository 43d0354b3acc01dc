"""Numbers in math: read TeX as plain text, and find the numerals that are not free."""

import re
from collections.abc import Iterator

from bookkit.book.prose.passages import BOUND
from bookkit.book.prose.vocabulary import UNIT

LARGEST_COEFFICIENT = 16

_TEXT = re.compile(
    r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|math(?:rm|sf|tt)|mbox|operatorname)\s*\{([^{}]*)\}"
)
_LAYOUT = re.compile(
    r"\\(?:label|eqref|ref|[hv]space\*?|color|end)\{[^{}]*\}|(?<=\\\\)\[[^\]]*\]"
    r"|\\begin\{(?:array|alignat\*?|alignedat)\}\{[^{}]*\}|\\begin\{[^{}]*\}"
)
_SPACE = re.compile(r"(?<!\\)\\[,;:! ]|~")
SYMBOLS = {
    "mu": "µ",
    "times": "×",
    "cdot": "·",
    "approx": "≈",
    "sim": "~",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "lt": "<",
    "gt": ">",
}
_RELATION = (
    r"[=<>≤≥≈&;]|(?<![0-9]),|,(?![0-9])|\\\\|\\(?:approx|sim|simeq|[lg]eq?|[lg]t|ll|gg|neq?|in"
    r"|equiv|to|propto|lesssim|gtrsim|q?quad|implies|iff|(?:[Ll]ong)?[Rr]ightarrow)(?![A-Za-z])"
)
_PIECE = re.compile(
    rf"\\text\{{[^{{}}]*\}}|(?P<relation>{_RELATION})|\\.|(?P<bracket>[{{}}(\[)\]])"
)
_VARIABLE = re.compile(
    r"\\(?:var)?(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma"
    r"|tau|phi|chi|psi|omega|ell)(?![A-Za-z])|(?<![\\A-Za-z])[A-Za-zα-ωΑ-Ω]"
)
_NUMERAL = re.compile(
    r"\d+(?:(?:[.,]|\{[.,]\}| +(?=\d{3}))\d+)*(?:[eE][-+]?\d+)?"
    r"(?P<power>\s*\^\s*(?:\{\s*[-+]?\d+\s*\}|\d))?|\.\d+|[²³¹⁰⁴-⁹¼-¾⅐-⅞]+"
)
_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{\s*(\d+)\s*\}|(\d))\s*(?:\{\s*(\d+)\s*\}|(\d))")
# A lone B or s is bandwidth or a variable, unless it is set as text.
_UNIT_AFTER = re.compile(
    rf"[\s}}]*(\\%|\\mu\s*(?:s|\\text\{{s\}})|\\text\{{\s*-?{UNIT}[^{{}}]*\}}|(?![Bs]\b|%){UNIT})"
)
_JOINED_BEFORE = re.compile(r"(?:^|[=≈<>]|\\approx)\s*(-|\d*\.)\s*\Z")
_JOINED_AFTER = re.compile(rf"\s*(\.?[\d{BOUND}]|\\times(?=\s*$)|/\s*\\text\{{{UNIT}\}})")


def plain(tex: str) -> str:
    """Return a quantity written in TeX as plain text: "5×10^11 B/s"."""
    text = with_slashes(_SPACE.sub(" ", tex))
    text = re.sub(r"\\([A-Za-z]+)(?![A-Za-z]) *", lambda m: SYMBOLS.get(m[1], m[0]), text)
    text = re.sub(r"\\(?:math(?:bf|it)|boldsymbol)", "", _TEXT.sub(r"\1", text))
    return re.sub("µ +", "µ", re.sub(r"[{}]|\\(?=%)", "", text)).strip()


def with_slashes(tex: str) -> str:
    """Write each fraction of whole numbers as 1/4."""
    return _FRACTION.sub(lambda match: f"{match[1] or match[2]}/{match[3] or match[4]}", tex)


def simplify(tex: str) -> str:
    """Drop layout, and give spaces and text one spelling each. Line ends stay."""
    return _TEXT.sub(r"\\text{\1}", _SPACE.sub(" ", _LAYOUT.sub(" ", tex)))


def text_runs(tex: str) -> Iterator[tuple[int, str]]:
    """Yield the words set as text in simplified TeX, with their offsets."""
    return ((match.start(1), match[1]) for match in _TEXT.finditer(tex))


def unit_after(tex: str, offset: int) -> str | None:
    """Return the unit that stands at `offset` in simplified TeX, if one does."""
    match = _UNIT_AFTER.match(tex, offset)
    return plain(match[1]) if match else None


def left_outside(tex: str, offset: int) -> str | None:
    """Return the unit, sign or digits that change the bound number at `offset` from outside."""
    before = _JOINED_BEFORE.search(tex, 0, offset)
    after = _JOINED_AFTER.match(tex, offset + 1)
    joined = plain(before[1] if before else after[1] if after else "").replace(BOUND, "…")
    return unit_after(tex, offset + 1) or joined or None


def unbound_numerals(tex: str) -> Iterator[tuple[int, str]]:
    """Yield each numeral of simplified TeX that is not free, as plain text with its unit."""
    symbols = _TEXT.sub(lambda match: "#" * len(match[0]), tex)
    for start, end in _expressions(tex):
        has_variable = _VARIABLE.search(symbols, start, end) is not None
        for match in _NUMERAL.finditer(symbols, start, end):
            unit = unit_after(tex, match.end())
            if unit or not _is_free(match, has_variable):
                yield match.start(), f"{plain(match[0])} {unit or ''}".strip()


def _is_free(match: re.Match[str], has_variable: bool) -> bool:
    numeral = match[0]
    before = match.string[: match.start()].rstrip()
    if before.endswith(("_", "^")) and match["power"]:  # The 2 of x_1^2 is a power of x.
        numeral = numeral.removesuffix(match["power"])
    elif re.search(r"\\[dt]?frac$", before) and re.fullmatch(r"\d\d", numeral):
        numeral = max(numeral)  # \frac12
    if not re.fullmatch("[0-9]{1,2}", numeral):
        return False
    return int(numeral) <= (LARGEST_COEFFICIENT if has_variable else 1)


def _expressions(tex: str) -> Iterator[tuple[int, int]]:
    """Split at relations, so that the I of "I = 12" does not free the 12.

    The limits of a sum and the arguments of a function stay with their expression.
    """
    start = 0
    scripts: list[bool] = []  # For each open bracket, whether it begins a sub- or superscript.
    for match in _PIECE.finditer(tex):
        if match["bracket"] in ("{", "(", "["):
            scripts.append(tex.endswith(("_", "^"), 0, match.start()))
        elif match["bracket"]:
            del scripts[-1:]
        elif match["relation"] and not (scripts if match[0] in ",;" else any(scripts)):
            yield start, match.start()
            start = match.end()
    yield start, len(tex)
