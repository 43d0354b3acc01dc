"""Run a function on numbers that remember their history, to learn the formula of each result.

It runs as a copy whose globals are stand-ins, so no module is changed. Where a history is lost, as
in a sort or a simulation, the result is written as the call of the function that made it.
"""

import builtins
import copy
import dataclasses
import inspect
import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from bookkit.book.formulas.terms import (
    OutOfStepsError,
    Term,
    Trace,
    Traced,
    combined,
    constant,
    plain,
    term_of,
    traced,
)
from bookkit.models.statistics import median_interval, quantile
from bookkit.registry.tree import is_number

#: A longer list is known by its name alone: its items are samples, and take no part in a formula.
LONGEST_LIST = 32
_LONGEST_WORD = 32
#: The operations after which a call is taken for a simulation, which is slow to trace.
_MOST_STEPS = 20_000
#: They pick items by their order, which a history would not show.
_ORDER_STATISTICS = (quantile, median_interval)
_LIBRARIES = ("math", "statistics")
_QUANTILES = {"0": "min", "0.5": "median", "1": "max"}


class Tracer:
    """Traces `function`, and the functions of its own package and of bookkit that it calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._packages = {"bookkit", function.__module__.partition(".")[0]}
        self._trace = Trace()
        self._loops: set[FunctionType] = set()
        self._names: dict[int, tuple[Any, Term]] = {}
        self._namespaces: dict[int, dict[str, Any]] = {}
        #: What each function returned, and by name those that stand in a formula as a call.
        self.returned: dict[Callable[..., Any], list[Any]] = {}
        self.called: dict[str, Callable[..., Any]] = {}

    def run(self, arguments: Mapping[str, Any]) -> Any:
        self.returned[self._function] = [self._copy(self._function)(**arguments)]
        return self.returned[self._function][0]

    def named(self, value: Any, name: str) -> Any:
        """Return a copy of an input in which every part is known by its path."""
        return self._labelled(value, lambda path: Term(name + path))

    def name(self, container: Any, name: str) -> None:
        self._names[id(container)] = (container, Term(name))

    def _labelled(self, value: Any, label: Callable[[str], Term | None], path: str = "") -> Any:
        """Give `label(path)` to each part of a value that has no history of its own."""
        if is_number(value):
            is_known = isinstance(value, Traced) and value.term
            return value if is_known else traced(plain(value), label(path), self._trace)
        if id(value) in self._names or isinstance(value, str | bool | None):
            return value

        def part(key: Any, item: Any) -> Any:
            return self._labelled(item, label, f"{path}.{key}")

        if type(value) is dict:
            value = {key: part(key, item) for key, item in value.items()}
        elif isinstance(value, tuple) and hasattr(value, "_fields"):
            value = type(value)(*map(part, value._fields, value))
        elif type(value) in (list, tuple) and len(value) <= LONGEST_LIST:
            value = type(value)(part(index, item) for index, item in enumerate(value))
        elif dataclasses.is_dataclass(value) and not isinstance(value, type):
            value = copy.copy(value)
            for each in dataclasses.fields(value):
                object.__setattr__(value, each.name, part(each.name, getattr(value, each.name)))
        if term := label(path):
            self._names[id(value)] = (value, term)
        return value

    def _term(self, value: Any) -> Term | None:
        if is_number(value):
            is_round = not isinstance(value, Traced) and float(value * 4).is_integer()
            return constant(value) if is_round and abs(value) <= 1 else term_of(value, self._trace)
        if id(value) in self._names:
            return self._names[id(value)][1]
        if isinstance(value, str | bool | None):
            return Term(repr(value)) if len(repr(value)) <= _LONGEST_WORD else None
        if isinstance(value, set | frozenset) and all(isinstance(each, str) for each in value):
            value = sorted(value)
        if isinstance(value, FunctionType) and value.__name__.isidentifier():
            return Term(value.__name__)
        if isinstance(value, list | tuple) and len(value) <= LONGEST_LIST:
            if any(isinstance(each, bool) for each in value):  # Outcomes of tests that it hides.
                return None
            head = "" if type(value) in (list, tuple) else type(value).__name__
            return combined(head, list(map(self._term, value)))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            parts = [self._term(getattr(value, each.name)) for each in dataclasses.fields(value)]
            return combined(type(value).__name__, parts)
        return None

    def _as_call(self, function: Any, result: Any, args: Any, kwargs: Any) -> Any:
        parts = [self._term(each) for each in (*args, *kwargs.values())]
        name = function.__name__.strip("_")
        if name == "quantile" and len(parts) == 2 and parts[1] and parts[1].head in _QUANTILES:
            name = _QUANTILES[parts.pop().head]  # type: ignore[union-attr]
        elif function.__module__ not in (*_LIBRARIES, "builtins"):
            self.called[name] = function
        if len(parts) == 1 and parts[0] and parts[0].head == "" and name != "sorted":
            parts = list(parts[0].parts or ())
        name = {"fmean": "mean", "len": "count", "fsum": "sum"}.get(name, name)
        return self._labelled(result, lambda path: combined(name, parts, _indexed(path)))

    def _stand_in(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            is_traced = value.__name__ in _LIBRARIES or self._is_own(value.__name__)
            return _ModuleStandIn(value, self._stand_in) if is_traced else value
        if not callable(value) or isinstance(value, type) or not hasattr(value, "__name__"):
            return value
        module = getattr(value, "__module__", None) or ""
        if isinstance(value, FunctionType) and self._is_own(module):
            return self._opaque(value) if value in _ORDER_STATISTICS else self._followed(value)
        return self._opaque(value) if module in _LIBRARIES or self._is_own(module) else value

    def _is_own(self, module: str) -> bool:
        return module.partition(".")[0] in self._packages and not module.startswith("bookkit.book.")

    def _followed(self, function: FunctionType) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            result = self._run_within_steps(function, args, kwargs)
            if isinstance(result, dict):
                self.returned.setdefault(function, []).append(result)
            return self._as_call(function, result, args, kwargs)

        call.__name__ = function.__name__
        return call

    def _run_within_steps(self, function: FunctionType, args: Any, kwargs: Any) -> Any:
        """Trace a call. Once a function has taken too many steps, run it on bare numbers."""
        callers_steps = self._trace.steps_left
        try:
            if function not in self._loops:
                self._trace.steps_left = _MOST_STEPS
                with suppress(OutOfStepsError):
                    return self._copy(function)(*args, **kwargs)
                self._loops.add(function)
            self._trace.steps_left = math.inf
            return function(*map(_bare, args), **{k: _bare(v) for k, v in kwargs.items()})
        finally:
            self._trace.steps_left = callers_steps

    def _opaque(self, function: Any) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            args = tuple(list(each) if _is_lazy(each) else each for each in args)
            items = args[0] if function in (max, min, sorted) and len(args) == 1 else ()
            if "key" in kwargs or not all(map(is_number, items)):  # A choice, not arithmetic.
                return function(*args, **kwargs)
            result = function(*map(_bare, args), **kwargs)
            return self._as_call(function, result, args, kwargs)

        call.__name__ = function.__name__
        return call

    def _copy(self, function: Any) -> Callable[..., Any]:
        self._know(function.__code__)
        self._know(function.__defaults__)
        namespace = self._namespace(function.__globals__)
        twin = FunctionType(
            function.__code__, namespace, None, function.__defaults__, function.__closure__
        )
        twin.__kwdefaults__ = function.__kwdefaults__
        return twin

    def _namespace(self, real: dict[str, Any]) -> dict[str, Any]:
        if id(real) not in self._namespaces:
            stand_ins = {name: self._stand_in(value) for name, value in real.items()}
            for name, value in real.items():
                if name.isupper():
                    self._know(value)
                    if not is_number(value) and not isinstance(value, str):
                        self.name(value, name.strip("_"))
            own = {each.__name__: self._opaque(each) for each in (max, min, sum, len, sorted)}
            casts = {kind.__name__: _cast(kind, self._trace) for kind in (int, float)}
            self._namespaces[id(real)] = stand_ins | {"__builtins__": vars(builtins) | own | casts}
        return self._namespaces[id(real)]

    def _know(self, value: Any) -> None:
        if is_number(value):
            self._trace.constants.add(abs(value))
        elif isinstance(value, CodeType | tuple):
            for each in value.co_consts if isinstance(value, CodeType) else value:
                self._know(each)


class _ModuleStandIn:
    def __init__(self, module: ModuleType, stand_in: Callable[[Any], Any]) -> None:
        self.__module, self.__stand_in = module, stand_in

    def __getattr__(self, name: str) -> Any:
        return self.__stand_in(getattr(self.__module, name))


def _indexed(path: str) -> str:
    return re.sub(r"^\.(\d+)", r"[\1]", path)


def _is_lazy(value: Any) -> bool:
    return isinstance(value, Iterator) or type(value).__name__ == "dict_values"


def _bare(value: Any) -> Any:
    return type(value)(map(plain, value)) if type(value) in (list, tuple) else plain(value)


def _cast(kind: Any, trace: Trace) -> type:
    """Return a stand-in for `int` or `float` that keeps a history, and still tests instances."""

    class Cast(type):
        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, kind)

        def __call__(cls, value: Any = 0, *more: Any) -> Any:
            number = kind(value, *more)
            if isinstance(value, str):
                return traced(number, constant(number), trace)
            if not isinstance(value, Traced):
                return number
            cut = "floor" if plain(value) > 0 else "ceil"
            term = value.term if number == value else combined(cut, [value.term])
            return traced(number, term, trace)

    return Cast(kind.__name__, (), {"dtype": np.dtype(kind)})


def summary_of(function: Any) -> str:
    """Return the first paragraph of a function's docstring."""
    return " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
