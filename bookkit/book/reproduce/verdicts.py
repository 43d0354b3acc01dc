"""Judge each finding on the new runs, and on resamplings of them, which show what noise can do."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from bookkit.book.reproduce.plan import Plan
from bookkit.book.reproduce.running import Attempt
from bookkit.book.reproduce.trial import Trial, Trials
from bookkit.errors import InputError
from bookkit.registry import Field, tree
from bookkit.registry.evaluation import Outcome
from bookkit.registry.findings import evaluate_finding
from bookkit.wording import listed

RESAMPLINGS = 40
#: How many of them may disagree with a verdict: one in twenty.
DISSENT = 2
_FEWEST_SAMPLES = 3

Status = Literal["fails", "noisy", "holds", "skipped"]
STATUSES: tuple[Status, ...] = ("fails", "noisy", "holds", "skipped")


@dataclass(frozen=True)
class FindingResult:
    claim: str
    name: str
    status: Status
    condition: str
    book: str
    yours: str
    #: Why it was skipped, or how many resamplings agree.
    reason: str
    sentences: list[tuple[str, str]]


@dataclass(frozen=True)
class Figure:
    """A number that the pages quote, with the range of the middle 90% of the resamplings."""

    field: str
    unit: str
    book: float
    yours: float
    low: float
    high: float


@dataclass(frozen=True)
class ClaimResult:
    id: str
    statement: str
    #: What this machine could not give, if anything.
    lacks: str
    findings: list[FindingResult]
    figures: list[Figure]


class Judgement:
    """Each covered claim, as the attempts' runs make it."""

    def __init__(self, plan: Plan, attempts: Sequence[Attempt]) -> None:
        self._plan = plan
        self._reasons = {each.job.file: each.reason for each in attempts if each.run is None}
        runs = {each.job.file: each.run for each in attempts if each.run is not None}
        self.trials = Trials(plan, runs)
        draw = random.Random(0)
        self._resampled = [
            Trial(self.trials, {file: resampled(run, draw) for file, run in runs.items()})
            for _ in range(RESAMPLINGS)
        ]
        self._views: dict[tuple[Trial, str], dict[str, Field]] = {}

    def result(self, claim_id: str) -> ClaimResult:
        claim = self._plan.registry.verify(claim_id)
        findings = [self._finding(claim_id, name) for name in self._plan.findings[claim_id]]
        figures = self._figures(claim_id) if self._view(self.trials.plain, claim_id) else []
        return ClaimResult(claim_id, claim["statement"], self._lacks([claim_id]), findings, figures)

    def _view(self, trial: Trial, claim_id: str) -> dict[str, Field]:
        """A trial's fields, but only those that this machine's own samples decide."""
        if (trial, claim_id) not in self._views:
            try:
                own = self.trials.fields(claim_id)
                found = trial.claim(claim_id).fields() if own else {}
                if self.trials.lacking(claim_id):
                    found = {path: field for path, field in found.items() if path in own}
            except InputError:
                found = {}
            self._views[trial, claim_id] = found
        return self._views[trial, claim_id]

    def _lacks(self, ids: Iterable[str]) -> str:
        causes = []
        for claim_id in sorted(ids):
            skipped = sorted(self._plan.runs_under(claim_id).intersection(self._reasons))
            causes += [f"{file} was not repeated. {self._reasons[file]}" for file in skipped]
            if skipped:
                continue
            try:
                self.trials.fields(claim_id)
            except InputError as error:
                cause = str(error).removesuffix(" Correct the inputs or the function.")
                causes.append(f"{claim_id} cannot be computed from this machine's run: {cause}")
                continue
            series = [
                n for n in self.trials.lacking(claim_id) if n not in self._plan.registry.ids()
            ]
            if series:
                causes.append(f"This machine's run has no series {listed(series, 3)}.")
        return " ".join(dict.fromkeys(causes))

    def _finding(self, claim_id: str, name: str) -> FindingResult:
        plan, sources = self._plan, self._plan.sources(claim_id, name)

        def on(trial: Trial) -> Outcome:
            instead = {source: self._view(trial, source) for source in sources}
            return evaluate_finding(plan.registry, claim_id, name, instead)

        status: Status = "skipped"
        book = yours = ""
        try:
            book = evaluate_finding(plan.registry, claim_id, name).shown
            outcome = on(self.trials.plain)
        except InputError as error:
            cause = str(error).partition("cannot be evaluated: ")[2]
            reason = self._lacks(sources) or cause[:1].upper() + cause[1:]
        else:
            yours, agree = outcome.shown, 0
            for trial in self._resampled:
                with suppress(InputError):
                    agree += on(trial).holds == outcome.holds
            status = "holds" if outcome.holds else "fails"
            reason = f"It {status} on the run, and on {agree} of {RESAMPLINGS} resamplings."
            if agree < RESAMPLINGS - DISSENT:
                status = "noisy"
            elif self._has_too_few_samples(plan.runs_of_finding(claim_id, name)):
                status, reason = "noisy", "The run has too few samples to show its spread."
        condition = plan.registry.verify(claim_id).findings[name]
        sentences = plan.sentences(claim_id, name)
        return FindingResult(claim_id, name, status, condition, book, yours, reason, sentences)

    def _has_too_few_samples(self, files: Iterable[str]) -> bool:
        runs = (self.trials.runs[file] for file in files if file in self.trials.runs)
        longest = (max(len(each["samples"]) for each in run["series"].values()) for run in runs)
        return any(count < _FEWEST_SAMPLES for count in longest)

    def _figures(self, claim_id: str) -> list[Figure]:
        book = self._plan.registry.verify(claim_id).fields()
        yours, figures = self._view(self.trials.plain, claim_id), []
        for path in self._plan.quoted(claim_id):
            if not all(path in each and tree.is_number(each[path].value) for each in (book, yours)):
                continue
            views = (self._view(trial, claim_id).get(path) for trial in self._resampled)
            value = yours[path].value
            found = sorted(f.value for f in views if f and tree.is_number(f.value)) or [value]
            cut = len(found) // 20
            low, high = min(found[cut], value), max(found[-1 - cut], value)
            # A setting, such as an order, is no figure of the machine's.
            if low != high or any(tree.differences(book[path].value, value)):
                figures.append(
                    Figure(path, book[path].unit or "", book[path].value, value, low, high)
                )
        return figures


def resampled(run: Mapping[str, Any], draw: random.Random) -> dict[str, Any]:
    """A block bootstrap of a run's rounds.

    Series of one length get the same rounds, in their order, so that pairs and drift survive.
    """
    chosen: dict[int, list[int]] = {}
    series = {}
    for name, each in run["series"].items():
        if (count := len(each["samples"])) not in chosen:
            block = max(1, round(count ** (1 / 3)))
            starts = [draw.randrange(count) for _ in range(math.ceil(count / block))]
            rounds = [(start + step) % count for start in starts for step in range(block)]
            chosen[count] = sorted(rounds[:count])
        series[name] = {**each, "samples": [each["samples"][at] for at in chosen[count]]}
    return {**run, "series": series}
