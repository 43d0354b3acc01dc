"""Hold a statement to a set of points. It must be true, and say neither more nor less."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import sympy

from bookkit.book.formulas.evaluation import value_at
from bookkit.book.formulas.model import FormulaError, Limit, Point, Rough, describe
from bookkit.book.formulas.notation import latex_of
from bookkit.book.formulas.parsing import OVER, SIGNS, Chain

EXACT = 1e-7
#: Under 1/16, so that ≈ tells each coefficient that needs no link from the next.
APPROXIMATE = 0.03
_WRITTEN = {(-1, True): "<", (-1, False): r"\le", (1, True): ">", (1, False): r"\ge"}


def shown(expression: Any) -> str:
    names = {symbol: latex_of(symbol.name) for symbol in expression.free_symbols}
    return str(sympy.latex(expression, symbol_names=names, order="none"))


def hold(chain: Chain, points: Sequence[Point]) -> None:
    """Raise a FormulaError unless each link of the chain is right."""
    sides = chain.sides
    if not chain.relations and not _is_result(sides[0], points):
        raise _wrong(f"{shown(sides[0])} is none of the values that it should state.")
    for place, relation in enumerate(chain.relations):
        left, right = sides[place : place + 2]
        if relation == "∝":
            _hold_proportion(left, right, points)
        elif relation == "=":
            _hold_equation(left, right, points, EXACT)
        elif relation == "≈":
            rough = _of_kind(Rough, left, right, points[0])
            _hold_equation(left, right, points, max((r.within for r in rough), default=APPROXIMATE))
        elif limits := _of_kind(Limit, left, right, points[0]):
            _hold_limit(left, relation, right, points, limits)
        else:
            _hold_theorem(left, relation, right, points)


def require_every_branch(expression: Any, points: Sequence[Point]) -> None:
    """An argument of a max or a min that never wins could be anything, and still pass."""
    if isinstance(expression, sympy.Max | sympy.Min):
        for part in expression.args:
            if not any(value_at(part, p) == value_at(expression, p) for p in points):
                raise FormulaError(
                    "bad-formula-function",
                    f"{shown(part)} never decides {shown(expression)} where the function is "
                    "tried, so it would go unchecked. Mend it, or the function's ranges.",
                )
    if expression.func not in OVER.values():
        for part in expression.args:
            require_every_branch(part, points)


def _close(first: float, second: float, tolerance: float = EXACT) -> bool:
    return math.isfinite(first) and math.isclose(first, second, rel_tol=tolerance, abs_tol=1e-30)


def _of_kind(kind: type, left: Any, right: Any, point: Point) -> list[Any]:
    found = (point.results.get(each.name) for each in left.free_symbols | right.free_symbols)
    return [result for result in found if isinstance(result, kind)]


def _is_result(side: Any, points: Sequence[Point]) -> bool:
    def is_same(name: str, point: Point) -> bool:
        value = point.edge.get(name)
        return isinstance(value, int | float) and _close(value_at(side, point), value)

    value_at(side, points[0])  # An unknown symbol is reported as such.
    return any(all(is_same(name, point) for point in points) for name in points[0].results)


def _hold_equal(left: Any, right: Any, points: Sequence[Point], tolerance: float) -> None:
    pairs = [(value_at(left, point), value_at(right, point)) for point in points]
    for point, pair in zip(points, pairs, strict=True):
        # A difference may cancel to nearly nothing on one side, and to nothing on the other.
        if not _close(*pair, tolerance) and not (0 in pair and abs(sum(pair)) < 1e-12):
            ratios = [first / second if second else math.nan for first, second in pairs]
            is_factor = all(_close(ratio, ratios[0]) for ratio in ratios)
            factor = f" The left is always {ratios[0]:.4g} times the right." if is_factor else ""
            raise _wrong(_example(left, right, point, pair) + factor)


def _hold_equation(left: Any, right: Any, points: Sequence[Point], tolerance: float) -> None:
    _hold_equal(left, right, points, tolerance)
    for point in points if _of_kind(Limit, left, right, points[0]) else ():
        first, second = (value_at(side, point, point.inside) for side in (left, right))
        if not _close(first, second, tolerance):
            raise _wrong(f"{shown(left)} only reaches {shown(right)} at a limit. Write a bound.")


def _hold_proportion(left: Any, right: Any, points: Sequence[Point]) -> None:
    pairs = [(value_at(left, point), value_at(right, point)) for point in points]
    ratios = [first / second if second else math.nan for first, second in pairs]
    if not all(ratio > 0 and _close(ratio, ratios[0], 2 * APPROXIMATE) for ratio in ratios):
        raise _wrong(
            f"{shown(left)} is not proportional to {shown(right)}: their ratio runs from "
            f"{min(ratios):.4g} to {max(ratios):.4g}."
        )


def _hold_limit(
    left: Any, relation: str, right: Any, points: Sequence[Point], limits: Iterable[Limit]
) -> None:
    """On a limit the two sides meet, and within it they part in the direction stated."""
    _hold_equal(left, right, points, APPROXIMATE if relation in "≲≳" else EXACT)
    strict = any(limit.strict for limit in limits)
    gaps = (value_at(left, p, p.inside) - value_at(right, p, p.inside) for p in points)
    signs = {1 if gap > 0 else -1 for gap in gaps if abs(gap) > 0}
    if len(signs) != 1:
        raise _wrong(f"Neither of {shown(left)} and {shown(right)} is always the larger.")
    sign = signs.pop()
    if sign != SIGNS[relation] or (relation not in "≲≳" and strict != (relation in "<>")):
        raise _wrong(f"Write {shown(left)} {_WRITTEN[sign, strict]} {shown(right)}.")


def _hold_theorem(left: Any, relation: str, right: Any, points: Sequence[Point]) -> None:
    """Truth alone would let a bound be loosened, so its sides must also be fixed by something."""
    tolerance, met = APPROXIMATE if relation in "≲≳" else EXACT, 0
    for point in points:
        pair = value_at(left, point), value_at(right, point)
        meets = pair[0] == pair[1] if relation in "<>" else _close(*pair, tolerance)
        met += meets
        if not (relation not in "<>" if meets else (pair[0] - pair[1]) * SIGNS[relation] > 0):
            raise _wrong(_example(left, right, point, pair))
    if met == len(points):
        raise _wrong(
            f"{shown(left)} always equals {shown(right)}, so either direction would pass. Write "
            "an equation, or have the function return at_least(...) or at_most(...)."
        )
    if not points[0].results:
        ones = dict.fromkeys(points[0].given, 1.0)
        if _close(value_at(left, points[0], ones), value_at(right, points[0], ones)):
            return
    for side in (left, right):
        if not (side.is_Symbol or side in (0, 1) or _is_result(side, points)):
            raise _wrong(
                f"The inequality holds, but may be loose: no function returns {shown(side)}."
            )


def _example(left: Any, right: Any, point: Point, pair: tuple[float, float]) -> str:
    where = f"At {describe(point.given)}: " if point.given else ""
    first, second = ("undefined" if math.isnan(each) else f"{each:.6g}" for each in pair)
    return f"{where}{shown(left)} is {first}, but {shown(right)} is {second}."


def _wrong(message: str) -> FormulaError:
    return FormulaError("wrong-formula", message)
