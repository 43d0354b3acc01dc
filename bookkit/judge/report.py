"""What `judge` returns: it prints, shows in a notebook, plots, and converts to JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from bookkit.errors import CheckError, InputError
from bookkit.judge import layout
from bookkit.judge.answers import voice_of
from bookkit.judge.causes import Cause
from bookkit.judge.explain import Answer, explain
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.result import Result
from bookkit.judge.sections import site_address
from bookkit.judge.sweep import Sweep
from bookkit.judge.wording import Step, seconds_text, share_text
from bookkit.units import display

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXPLAINED_RESULTS = 1000
"""In longer reports a cause is only its ID: the words would be most of the JSON."""

_FIELDS = (
    "name",
    "seconds",
    "flop",
    "bytes",
    "measured_bytes",
    "intensity",
    "count",
    "peak_flop_per_second",
    "bandwidth_byte_per_second",
    "link_byte_per_second",
    "ridge",
    "bound_seconds",
    "fraction_of_bound",
    "regime",
    "verdict",
    "achieved_flop_per_second",
    "achieved_byte_per_second",
    "fits_in_cache",
    "cold_bound_seconds",
    "warm_bound_seconds",
    "near_threshold",
    "device",
    "repeats",
)
_values = attrgetter(*_FIELDS)


@dataclass(frozen=True, repr=False)
class Report:
    """The verdicts on one measurement or several."""

    results: tuple[Result, ...]
    sweep: Sweep | None = None
    warnings: tuple[str, ...] = ()
    before: Result | None = None
    """An earlier measurement of the one result's work."""

    @property
    def result(self) -> Result:
        """The result, where there is only one."""
        if len(self.results) != 1:
            raise InputError(f"This report has {len(self.results)} results: use `.results`.")
        return self.results[0]

    @property
    def speedup(self) -> float | None:
        """The earlier time over the result's."""
        if self.before is None:
            return None
        if self.before.seconds and self.result.seconds:
            return self.before.seconds / self.result.seconds
        return self.result.fraction / self.before.fraction

    def text(self, width: int = layout.WIDTH) -> str:
        """The answer as `bookkit judge` prints it. The same numbers give the same text."""
        return layout.as_text(self._answer(), width)

    def plot(self) -> "Figure":
        """The results under their roofs."""
        from bookkit.judge.plot import plot

        return plot(self.results)

    def require(self, least: float) -> None:
        """Raise `CheckError` if a result is under this fraction of its bound, or above it."""
        judged = [result for result in self.results if result.fraction]
        if not judged:
            raise InputError("--min-fraction needs a verdict, and so a measurement of known work.")
        if impossible := [result for result in judged if result.verdict == "above-bound"]:
            worst = max(impossible, key=lambda result: result.fraction)
            raise CheckError(
                f"{len(impossible):,} of {len(judged):,} above the bound, which is no pass; "
                f"{worst.name[:80]!r} reaches {share_text(worst.fraction)}. Mend the measurement, "
                "or state the roof that really binds it."
            )
        models = (result for result in judged if result.work.kind.family == "model")
        if unfit := next((r for r in models if ModelFigures(r).outruns_a_spill), None):
            raise CheckError(
                f"{unfit.name[:80]!r} does not fit in memory, and is too fast to have spilled, "
                "which is no pass. State its --weights, --count or --capacity."
            )
        if missed := [result for result in judged if round(result.fraction, 12) < least]:
            worst = min(missed, key=lambda result: result.fraction)
            raise CheckError(
                f"{len(missed):,} of {len(judged):,} missed --min-fraction {least:g}; "
                f"{worst.name[:80]!r} reaches {share_text(worst.fraction)}."
            )

    def to_json(self) -> dict[str, Any]:
        """What `bookkit judge --json` prints."""
        return {"results": list(self.results_as_json()), **self.summary_as_json()}

    def results_as_json(self) -> Iterator[dict[str, Any]]:
        """One result at a time, so that a long report can be written as it is made."""
        explained = len(self.results) <= EXPLAINED_RESULTS
        return (result_as_json(result, explained) for result in self.results)

    def summary_as_json(self) -> dict[str, Any]:
        """The keys that stand beside `results`."""
        summary: dict[str, Any] = {"fit": self.sweep.to_json()} if self.sweep else {}
        if self.before:
            summary |= {"before": result_as_json(self.before), "speedup": self.speedup}
        return summary | ({"warnings": warnings} if (warnings := self._all_warnings()) else {})

    def _all_warnings(self) -> list[str]:
        notes = dict.fromkeys(note for result in self.results for note in result.roofs.notes)
        return [*self.warnings, *notes]

    def _answer(self) -> Answer:
        if self.sweep:
            warnings = [*self._all_warnings(), *self.sweep.warnings]
            return explain(self.results, self.sweep.steps(), warnings)
        return explain(self.results, self._change(), self._all_warnings())

    def _change(self) -> list[Step]:
        before, speedup = self.before, self.speedup
        if before is None or speedup is None:
            return []
        rate = before.measurement.rate
        seen = voice_of(before).rate_text(before) if rate else seconds_text(before.seconds)
        change = (
            f"{display(max(speedup, 1 / speedup), 'ratio')} as {'fast' if speedup >= 1 else 'slow'}"
        )
        text = f"{seen}, {share_text(before.fraction)} of the bound. This is {change}"
        if self.result.fraction < 1:
            text += f", and at most {display(1 / self.result.fraction, 'ratio')} is left to gain"
        steps = [("Before", text)]
        if causes := before.causes[:3]:
            steps.append(("Its causes", " ".join(f"{c.id}: {c.evidence}" for c in causes)))
        return steps

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return layout.as_html(self._answer(), site_address())


def result_as_json(result: Result, explained: bool = True) -> dict[str, Any]:
    document = dict(zip(_FIELDS, _values(result), strict=True))
    document["level"] = result.level and result.level.name
    document |= result.own_keys
    document["causes"] = [
        cause_as_json(cause) if explained else {"id": cause.id} for cause in result.causes
    ]
    return document


def cause_as_json(cause: Cause) -> dict[str, str | None]:
    section = cause.guide.section
    return {
        "id": cause.id,
        "title": cause.guide.title,
        "evidence": cause.evidence,
        "experiment": cause.experiment,
        "reference": section.reference if section else None,
        "section": section.path if section else None,
    }
