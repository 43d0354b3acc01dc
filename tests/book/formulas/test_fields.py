"""The formulas on claim pages are those that the functions compute."""

import math
import re
import statistics
from pathlib import Path
from types import SimpleNamespace

import pytest

from bookkit.book.formulas.fields import formulas_of
from bookkit.book.formulas.tracing import Tracer
from bookkit.models import roofline
from bookkit.registry import Registry
from bookkit.registry.recompute import arguments_of

REGISTRY = Registry(Path(__file__).parents[3])
LIVE = [each for each in REGISTRY.ids() if not REGISTRY.successor(each)]


def live(name):
    return REGISTRY.verify(next(each for each in LIVE if each[:-4] == name))


def text_of(function, **inputs):
    tracer = Tracer(function)
    result = tracer.run({name: tracer.named(value, name) for name, value in inputs.items()})
    term = getattr(result, "term", None)
    return term and term.text()


@pytest.mark.parametrize(
    ("function", "text"),
    [
        (lambda a, b: roofline.time_bound(a, 2 * b, b, a), "max(a / b, 2 × b / a)"),
        (lambda a, b: a - (b - a) / (a * b), "a − (b − a) / (a × b)"),
        (lambda a, b: a / (b / a) - (a + b), "a / (b / a) − (a + b)"),
        (lambda a, b: (a + b) * (a + b) * a, "(a + b)^2 × a"),
        (lambda a, b: (-a) ** 2 + (a**2) ** b, "(−a)^2 + (a^2)^b"),
        (lambda a, b: math.sqrt(float(a)) * (a % b), "sqrt(a) × mod(a, b)"),
        (lambda a, b: statistics.median([a, b, 1]) + int(a / b), "median(a, b, 1) + floor(a / b)"),
        # A number of unknown origin must not pass for a constant.
        (lambda a, b: a * int(b).bit_length() ** 7, None),
    ],
)
def test_a_history_is_written_as_it_was_computed(function, text):
    assert text_of(function, a=7, b=5) == text


def spin(step, count):
    total = 0
    for _ in range(count):
        total += step
    return total, type(total)


def test_a_long_loop_runs_on_bare_numbers_and_shows_as_a_call():
    tracer = Tracer(lambda step, count: spin(step, count))
    total, kind = tracer.run({"step": tracer.named(3, "step"), "count": tracer.named(10**5, "n")})
    assert (total, kind, total.term.text()) == (300_000, int, "spin(step, n)[0]")


def test_a_page_says_what_is_read_from_a_run_and_what_is_a_statistic():
    found = formulas_of(live("c01-intensity-sweep"), REGISTRY).by_path
    assert found["by_passes.1.median_seconds"].text == "median(run.passes_1.samples)"
    assert found["by_passes.1.work_flop"].text == "run.passes_1.flop"
    assert found["by_passes.1.fraction_of_bound"].text == "bound_seconds / median_seconds"


def test_a_result_with_no_arithmetic_shows_its_code():
    found = formulas_of(live("c01-roofline"), REGISTRY)
    assert found.by_path["gemm_regime"].kind == "code"
    assert "roofline.regime(" in found.by_path["gemm_regime"].text
    assert "def three_kernels" in found.source


_NAME = re.compile(r"(?<![\w.])(?:[A-Za-z_]\w*|\d+(?=\.[A-Za-z_]))(?:\.[\w-]+)*(?![\w(])")
_FUNCTIONS = vars(math) | vars(statistics) | {"max": max, "min": min, "abs": abs, "round": round}


def _named_values(claim):
    values = {}
    for name, given in arguments_of(claim).items():
        for series, content in given.get("series", {}).items() if isinstance(given, dict) else ():
            parts = {**content["parameters"], "samples": content["samples"]}
            values |= {f"{name}.{series}.{key}": value for key, value in parts.items()}
        if isinstance(given, int | float):
            values[f"inputs.{name}" if name in claim["result"] else name] = given
    return values | {
        path: field.value
        for path, field in claim.fields().items()
        if path.partition(".")[0] in claim["result"]
    }


def test_the_printed_formulas_give_the_stored_values():
    """Reads each as a reader would, so it sees a lost bracket or a name that means two things."""
    worked, wrong = 0, []
    for claim in map(REGISTRY.verify, LIVE):
        values = _named_values(claim)
        for path, (text, kind) in formulas_of(claim, REGISTRY).by_path.items():
            group = path.rpartition(".")[0]

            def look_up(name, group=group, values=values, path=path):
                beside = f"{group}.{name}"
                return values[beside if beside in values and beside != path else name]

            code = _NAME.sub(lambda name: f"page.value({name[0]!r})", text)
            code = code.replace("×", "*").replace("−", "-").replace("^", "**")
            try:
                value = eval(code, _FUNCTIONS | {"page": SimpleNamespace(value=look_up)})
            except (KeyError, NameError, SyntaxError, TypeError, AttributeError):
                continue  # It calls one of the book's functions, or is no arithmetic.
            if kind == "formula":
                worked += 1
                if not math.isclose(value, values[path], rel_tol=1e-9, abs_tol=1e-300):
                    wrong.append(f"{claim['id']}#{path} = {text}")
    assert wrong == []
    assert worked > 2000
