"""Numbers that remember how they were computed, and that history as text."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

#: A history longer than this comes from a loop, and no reader would follow it.
_LARGEST = 3000
_BINDING = {"+": 1, "−": 1, "×": 2, "/": 2, "^": 4}
_NEGATION, _TIGHTEST = 3, 5


@dataclass(frozen=True, eq=False)
class Term:
    """An operator or a function with its `parts`, or with none a name or a constant."""

    head: str
    parts: tuple["Term", ...] | None = None
    #: What is taken from a function's result, such as `.median`.
    member: str = ""
    size: int = field(init=False)
    #: Equal for terms that are built alike, however many parts they share.
    key: int = field(init=False)

    def __post_init__(self) -> None:
        parts = self.parts or ()
        object.__setattr__(self, "size", 1 + sum(part.size for part in parts))
        object.__setattr__(self, "key", hash((self.head, self.member, *(p.key for p in parts))))

    def text(self, name_of: Callable[["Term"], str | None] = lambda _: None) -> str:
        """`name_of` gives a part's name, if that should stand in its place."""
        return self._written(name_of)[0]

    def _written(self, name_of: Callable[["Term"], str | None]) -> tuple[str, int]:
        def part(term: Term, least: int = 0) -> str:
            text, binding = (name, _TIGHTEST) if (name := name_of(term)) else term._written(name_of)
            return text if binding >= least else f"({text})"

        if self.parts is None:
            return self.head, _NEGATION if self.head.startswith("-") else _TIGHTEST
        if self.head == "−" and len(self.parts) == 1:
            return f"−{part(self.parts[0], _NEGATION)}", _NEGATION
        if self.head == "×":
            counts = Counter((part(f, 2), part(f, _TIGHTEST)) for f in self._factors(name_of))
            powers = (f"{closed}^{n}" if n > 1 else text for (text, closed), n in counts.items())
            return " × ".join(powers), _BINDING["×"]
        if binding := _BINDING.get(self.head):
            left, right = self.parts
            is_alike = self.head == "+" and right.head in ("+", "−")
            first = part(left, binding + (self.head == "^"))
            gap = "" if self.head == "^" else " "
            return f"{first}{gap}{self.head}{gap}{part(right, binding + (not is_alike))}", binding
        listed = _listed([part(each) for each in self.parts])
        return (f"{self.head}({listed})" if self.head else f"[{listed}]") + self.member, _TIGHTEST

    def _factors(self, name_of: Callable[["Term"], str | None]) -> Iterator["Term"]:
        for part in self.parts or ():
            is_product = part.head == "×" and not name_of(part)
            yield from part._factors(name_of) if is_product else (part,)


def _listed(texts: list[str]) -> str:
    """Write `by_size.1.rate, by_size.2.rate, …` as `by_size.{1, 2, …}.rate`."""
    paths = [text.split(".") for text in texts]
    if len(texts) > 2 and len(set(map(len, paths))) == 1 and " " not in "".join(texts):
        columns = list(zip(*paths, strict=True))
        if len(columns) > 1 and sum(len(set(column)) > 1 for column in columns) == 1:
            return ".".join(c[0] if len(set(c)) == 1 else f"{{{', '.join(c)}}}" for c in columns)
    return ", ".join(texts)


def constant(value: float) -> Term:
    digits = f"{value:.12g}"
    if value >= 2**16 and math.log2(value).is_integer():
        return Term("^", (Term("2"), Term(str(int(math.log2(value))))))
    if value >= 1e4 and math.log10(value).is_integer():
        return Term("^", (Term("10"), Term(str(int(math.log10(value))))))
    return Term(digits)


def combined(head: str, parts: "list[Term | None]", member: str = "") -> Term | None:
    """Return None, for a history that is not known, if that of any part is not."""
    known = tuple(part for part in parts if part is not None)
    term = Term(head, known, member) if len(known) == len(parts) else None
    return term if term and term.size <= _LARGEST else None


class OutOfStepsError(Exception):
    """A traced call has done more arithmetic than any formula could show."""


@dataclass
class Trace:
    """What the numbers of one run share."""

    #: The numbers that stand in the code.
    constants: set[float] = field(default_factory=lambda: {0, 1, 2})
    steps_left: float = math.inf

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise OutOfStepsError


class Traced:
    """Mixed into `int` and `float`."""

    term: Term | None
    trace: Trace

    def __deepcopy__(self, _: Any) -> "Traced":
        return self

    def __copy__(self) -> "Traced":
        return self


class _Whole(Traced, int):
    pass


class _Real(Traced, float):
    pass


def traced(value: Any, term: Term | None, trace: Trace) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    number = _Whole(value) if isinstance(value, int) else _Real(value)
    number.term, number.trace = term, trace
    return number


def plain(value: Any) -> Any:
    if isinstance(value, _Whole):
        return int(value)
    return float(value) if isinstance(value, _Real) else value


def term_of(number: Any, trace: Trace) -> Term | None:
    """A bare number that is nowhere in the code was computed out of sight."""
    if isinstance(number, Traced):
        return number.term
    return constant(number) if abs(number) in trace.constants else None


def _simplest(head: str, left: Term | None, right: Term | None) -> Term | None:
    if head == "//":
        return combined("floor", [combined("/", [left, right])])
    idle = "0" if head in ("+", "−") else "1" if head != "mod" else None
    if right and right.head == idle:
        return left
    if left and left.head == idle and head in ("+", "×"):
        return right
    return combined(head, [left, right])


def _binary(head: str, operation: Any, reflected: bool) -> Any:
    def method(self: Traced, other: Any) -> Any:
        if not isinstance(other, int | float):
            return NotImplemented
        self.trace.step()
        left, right = (other, self) if reflected else (self, other)
        term = _simplest(head, term_of(left, self.trace), term_of(right, self.trace))
        return traced(operation(plain(left), plain(right)), term, self.trace)

    return method


def _unary(head: str, operation: Any) -> Any:
    def method(self: Traced, *more: Any) -> Any:
        parts = [self.term, *(Term(str(each)) for each in more)]
        return traced(operation(plain(self), *more), combined(head, parts), self.trace)

    return method


_BINARY: Mapping[str, str] = {
    "add": "+", "sub": "−", "mul": "×", "truediv": "/", "floordiv": "//", "mod": "mod", "pow": "^"
}  # fmt: skip
for _name, _head in _BINARY.items():
    setattr(Traced, f"__{_name}__", _binary(_head, getattr(operator, _name), reflected=False))
    setattr(Traced, f"__r{_name}__", _binary(_head, getattr(operator, _name), reflected=True))
for _name, _head, _operation in (
    ("neg", "−", operator.neg),
    ("abs", "abs", abs),
    ("round", "round", round),
):
    setattr(Traced, f"__{_name}__", _unary(_head, _operation))
