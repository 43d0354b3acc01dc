"""Plain text as LaTeX, which sets it as written and obeys none of it."""

from functools import cache
from typing import Any

#: Matches what may stand between two braces, nested up to two deep.
BRACED = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_SPECIAL = {character: f"\\{character}" for character in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    # BibTeX counts even escaped braces, so a lone one would end the field.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\n": " ",
}
# From the math fonts, since without cm-super pdflatex sets the text symbols as bitmaps.
_MATH = {"µ": r"\mu", "×": r"\times", "−": "-"}


def escape(text: str) -> str:
    """Escape for an engine that reads Unicode, such as XeLaTeX."""
    return text.translate(str.maketrans(_SPECIAL))


def escape_to_ascii(text: str) -> str:
    """Escape for pdflatex and BibTeX. A character that LaTeX cannot name shows its code point."""
    return str(_encoder().unicode_to_latex(text))


@cache
def _encoder() -> Any:
    from pylatexenc import latexencode

    own = _SPECIAL | {symbol: rf"\ensuremath{{{name}}}" for symbol, name in _MATH.items()}
    rule = latexencode.UnicodeToLatexConversionRule(
        latexencode.RULE_DICT, {ord(character): tex for character, tex in own.items()}
    )
    return latexencode.UnicodeToLatexEncoder(
        conversion_rules=[rule, "defaults"],
        unknown_char_policy=lambda character: f"[U+{ord(character):04X}]",
        unknown_char_warning=False,
    )
