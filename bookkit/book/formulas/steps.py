"""Points for a formula that names no function: any at all, or those where the last one holds."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import Any

import sympy

from bookkit.book.formulas.evaluation import value_at
from bookkit.book.formulas.model import POINT_COUNT, FormulaError, Limit, Point, draw
from bookkit.book.formulas.parsing import SIGNS, Chain


def points_where(premises: Sequence[Chain], others: Sequence[Chain]) -> list[Point]:
    """Return points with positive symbols, at which the premises are just met."""
    sides = [side for chain in (*premises, *others) for side in chain.sides if side is not None]
    names = {symbol.name for side in sides for symbol in side.free_symbols} - {"e", "pi"}
    rules = _rules(premises)
    free = sorted(names - {rule[0] for rule in rules})
    chance, points = random.Random(0), []
    for _ in range(50 * POINT_COUNT):
        given = {name: draw(chance) for name in free}
        if (results := _follow(rules, given, chance)) is not None:
            points.append(Point.of(given, results, chance))
        if len(points) == POINT_COUNT:
            return points
    raise _no_start("it never holds for positive symbols")


def _follow(rules: Iterable[Any], given: dict[str, float], chance: random.Random) -> Any:
    results: dict[str, Any] = {}
    for name, solution, excess, relation in rules:
        point = Point.of(given, results, chance)
        value = value_at(solution, point)
        if not 0 < value < math.inf:
            return None
        rises = value_at(excess, point, {**point.edge, name: value * 1.001}) > 0
        side = SIGNS[relation] * (1 if rises else -1)
        results[name] = Limit(value, side, relation in "<>") if side else value
    return results


def _rules(premises: Sequence[Chain]) -> list[Any]:
    """Solve each premise's outermost relation for a symbol that no earlier one has used."""
    rules = []
    used: set[Any] = set()
    for chain in premises:
        relation = next((each for each in chain.relations if each != "="), "=")
        left, right = chain.sides[0], chain.sides[-1]
        if not chain.relations or left is None or relation not in SIGNS:
            continue
        excess = sympy.Add(left, sympy.Mul(-1, right, evaluate=False), evaluate=False)
        if solved := _solved(left, right, excess, used):
            rules.append((solved[0].name, solved[1], excess, relation))
            used |= excess.free_symbols
    return rules


def _solved(left: Any, right: Any, excess: Any, used: set[Any]) -> tuple[Any, Any] | None:
    for lone, other in ((left, right), (right, left)):
        if lone.is_Symbol and lone not in used | other.free_symbols:
            return lone, other
    # SymPy works with exact numbers, so it gets nothing that overflows in floating point.
    twos = {
        symbol.name: 2.0 + i / 7 for i, symbol in enumerate(sorted(excess.free_symbols, key=str))
    }
    trial = Point(twos, {}, twos, twos)
    if not all(1e-99 < abs(value_at(power, trial)) < 1e99 for power in excess.atoms(sympy.Pow)):
        raise _no_start("its powers are too large to solve for a symbol")
    unknowns = sorted(excess.free_symbols - used, key=str)
    symbol, solution = sympy.solve_linear(excess, symbols=unknowns) if unknowns else (excess, 0)
    if symbol == 0:  # An identity constrains nothing.
        return None
    if not symbol.is_Symbol:
        raise _no_start("it is linear in none of its symbols")
    return symbol, solution


def _no_start(why: str) -> FormulaError:
    message = f"This is no step from the formula before: {why}. Hold it to a function."
    return FormulaError("unreadable-formula", message)
