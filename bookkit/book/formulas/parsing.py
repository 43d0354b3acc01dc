r"""Read LaTeX as chains of SymPy expressions.

SymPy's own parsers read no `I^*` and no chain of relations, and take `w(a + b)` for a call, so this
is a grammar for Lark, on which one of them is built. Nothing is simplified or evaluated here.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from bookkit.book.formulas.model import FormulaError
from bookkit.book.formulas.notation import normalised

LONGEST = 2000
RELATIONS = {
    "=": "=",
    "<": "<",
    ">": ">",
    r"\lt": "<",
    r"\gt": ">",
    r"\le": "≤",
    r"\leq": "≤",
    r"\ge": "≥",
    r"\geq": "≥",
    r"\equiv": "=",
    r"\approx": "≈",
    r"\simeq": "≈",
    r"\lesssim": "≲",
    r"\gtrsim": "≳",
    r"\propto": "∝",
}
#: The sign of the left side less the right, for each relation that fixes one.
SIGNS = {"=": 0, "≈": 0, "<": -1, "≤": -1, "≲": -1, ">": 1, "≥": 1, "≳": 1}
#: `sum_over(term, index, first, last)`, and so on. Without limits, one runs over whole lists.
OVER = {name: sympy.Function(f"{name}_over") for name in ("sum", "prod", "max", "min")}
_GCD, _LCM = sympy.Function("gcd"), sympy.Function("lcm")
_FUNCTIONS = {
    "max": sympy.Max,
    "min": sympy.Min,
    "gcd": _GCD,
    "lcm": _LCM,
    "exp": sympy.exp,
    "ln": sympy.log,
    "log": sympy.log,
}
_GRAMMAR = r"""
start: chain ((";" | ",") chain)*
chain: [sum] (RELATION sum)*
?sum: term | "-" term -> negated | sum "+" term -> added | sum "-" term -> subtracted
?term: quotient | term _TIMES quotient -> product
?quotient: run | quotient "/" run -> slashed
run: power+ over? | over
over: OVER quotient -> over_all
    | OVER_INDEX NAME "}" quotient -> over_index
    | OVER_INDEX NAME RELATION sum "}" "^" group quotient -> over_range
?power: atom | atom "^" group | atom "!" -> factorial
    | FUNCTION power -> call | "\\log_" group power -> logarithm
?group: "{" sum "}"
?atom: NAME -> symbol | NUMBER -> number | group | "(" sum ")" | "[" sum "]"
    | "\\frac" group group -> fraction | "\\binom" group group -> binomial
    | "\\sqrt" group -> root | "\\sqrt" "[" sum "]" group -> nth_root | "\\abs" group -> absolute
    | "\\lceil" sum "\\rceil" -> ceiling | "\\lfloor" sum "\\rfloor" -> floor
    | OF_SEVERAL _arguments -> call
_arguments: "(" sum ("," sum)+ ")" | "\\{" sum ("," sum)+ "\\}"
RELATION: /[=<>]|\\(lt|gt|leq?|geq?|equiv|approx|simeq|lesssim|gtrsim|propto)(?![a-z])/
_TIMES: /\\(times|cdot)(?![a-z])/
OVER_INDEX.2: /\\(sum|prod|max|min)_\{/
OVER: /\\(sum|prod)(?![a-z])/
OF_SEVERAL: /\\(max|min|gcd|lcm)(?![a-z])/
FUNCTION: /\\(exp|ln|log)(?![a-z_])/
NAME: /`\w+`/
NUMBER: /[0-9]+(\.[0-9]+)?/
%ignore /\s+/
"""


@dataclass(frozen=True)
class Chain:
    """`a = b ≤ c`, or one expression. The first side is None if it starts with a relation."""

    sides: tuple[Any, ...]
    relations: tuple[str, ...]


def _power(base: Any, exponent: Any) -> Any:
    return sympy.Pow(base, exponent, evaluate=False)


def _product(*factors: Any) -> Any:
    return sympy.Mul(*factors, evaluate=False)


def _quotient(top: Any, bottom: Any) -> Any:
    return _power(bottom, -1) if top == 1 else _product(top, _power(bottom, -1))


class _Run(list[Any]):
    """Factors side by side, which are kept apart until it is known that no slash precedes them."""


def _closed(value: Any) -> Any:
    return _product(*value) if isinstance(value, _Run) else value


def _apply(build: Any, _rule: str, children: list[Any], _meta: object) -> Any:
    return build(*map(_closed, children))


@v_args(wrapper=_apply)
class _Builder(Transformer[Token, list[Chain]]):
    def start(self, *chains: Chain) -> list[Chain]:
        return list(chains)

    def chain(self, *parts: Any) -> Chain:
        return Chain(parts[::2], tuple(RELATIONS[token] for token in parts[1::2]))

    def symbol(self, name: str) -> Any:
        return sympy.Symbol(name.strip("`"))

    def number(self, digits: str) -> Any:
        return sympy.Integer(int(digits)) if digits.isdigit() else sympy.Float(float(digits))

    def negated(self, term: Any) -> Any:
        return _product(-1, term)

    def added(self, *terms: Any) -> Any:
        return sympy.Add(*terms, evaluate=False)

    def subtracted(self, left: Any, right: Any) -> Any:
        return sympy.Add(left, _product(-1, right), evaluate=False)

    def product(self, *factors: Any) -> Any:
        return _product(*factors)

    def run(self, *factors: Any) -> Any:
        return _Run(factors) if factors[1:] else factors[0]

    @v_args(inline=True)
    def slashed(self, top: Any, bottom: Any) -> Any:
        if isinstance(bottom, _Run):
            raise _unreadable(r"a/bc has two readings. Write a/(bc), or use \frac")
        return _quotient(_closed(top), bottom)

    def fraction(self, top: Any, bottom: Any) -> Any:
        return _quotient(top, bottom)

    def power(self, base: Any, exponent: Any) -> Any:
        return _power(base, exponent)

    def root(self, value: Any) -> Any:
        return _power(value, sympy.S.Half)

    def nth_root(self, degree: Any, value: Any) -> Any:
        return _power(value, _power(degree, -1))

    def call(self, command: str, *arguments: Any) -> Any:
        return _FUNCTIONS[command[1:]](*arguments, evaluate=False)

    def logarithm(self, base: Any, value: Any) -> Any:
        return _quotient(sympy.log(value, evaluate=False), sympy.log(base, evaluate=False))

    def factorial(self, value: Any) -> Any:
        return sympy.factorial(value, evaluate=False)

    def binomial(self, top: Any, bottom: Any) -> Any:
        return sympy.binomial(top, bottom, evaluate=False)

    def absolute(self, value: Any) -> Any:
        return sympy.Abs(value, evaluate=False)

    def ceiling(self, value: Any) -> Any:
        return sympy.ceiling(value, evaluate=False)

    def floor(self, value: Any) -> Any:
        return sympy.floor(value, evaluate=False)

    def over_all(self, command: str, term: Any) -> Any:
        return OVER[command[1:]](term)

    def over_index(self, command: str, index: str, term: Any) -> Any:
        return OVER[command[1:-2]](term, self.symbol(index))

    def over_range(self, command: str, index: str, relation: str, *rest: Any) -> Any:
        if relation != "=":
            raise _unreadable(r"limits are written \sum_{j=1}^{n}")
        first, last, term = rest
        return OVER[command[1:-2]](term, self.symbol(index), first, last)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def _unreadable(why: str) -> FormulaError:
    return FormulaError("unreadable-formula", f"The formula cannot be read: {why}.")


def parse(tex: str, known: Collection[str] = ()) -> list[Chain]:
    """Return the statements that a formula makes. `known` has the names of its symbols."""
    if len(tex) > LONGEST:
        raise _unreadable(f"it has more than {LONGEST:,} characters. Split it")
    text = normalised(tex, known)
    try:
        chains: Any = _parser().parse(text)
    except UnexpectedInput as error:
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = text[error.pos_in_stream or 0 :].replace("`", "")[:24]
        where = "it ends too soon" if at_end else f'reading stops at "{rest}"'
        raise _unreadable(f"{where}. Rewrite it, or mark it formula:none with a reason") from None
    if any(chain.sides == (None,) for chain in chains):
        raise _unreadable("it is empty. Put the mark inside the math that it is for")
    return list(chains)
