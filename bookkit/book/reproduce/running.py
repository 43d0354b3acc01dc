"""Make each run again in a process of its own, or take it from an earlier, interrupted attempt."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bookkit.book.reproduce.folder import MARK, Folder
from bookkit.book.reproduce.plan import Job, Plan
from bookkit.errors import InputError
from bookkit.formats.timing_file import read_timing_file
from bookkit.measure import child
from bookkit.measure.machine import describe_machine
from bookkit.measure.saving import unused_name, write_timing_file
from bookkit.measure.stability import MAX_TAKEN_SHARE
from bookkit.measure.timer import SAVE_FOLDER_VARIABLE

Document = Mapping[str, Any]
# What tells one machine from another. The rest of a description may change from run to run.
_IDENTITY = ("cpu", "cpu_signature", "logical_cpus", "usable_cpus", "advertised_cache_bytes")


class Attempt(NamedTuple):
    """A job's new run, or the reason why there is none."""

    job: Job
    run: Document | None = None
    reason: str = ""
    #: None if nothing was started.
    seconds: float | None = None

    @property
    def was_crowded(self) -> bool:
        """Whether something else took the CPU from most of the run's series."""
        series = self.run["series"].values() if self.run else ()
        crowded = sum(each.get("taken_share", 0) > MAX_TAKEN_SHARE for each in series)
        return crowded > len(series) / 2


class Progress(NamedTuple):
    job: Job
    step: str
    seconds_left: float


class Runner:
    """Knows at once which jobs are settled, and runs the others when it is asked to."""

    def __init__(self, plan: Plan, folder: Folder, quick: bool) -> None:
        self._plan, self._folder, self._quick = plan, folder, quick
        self._machine = describe_machine()
        self._settled = {job.file: self._settle(job) for job in plan.jobs}
        self.waiting = [job for job in plan.jobs if not self._settled[job.file]]
        self._taken = self._guessed = 0.0

    @property
    def seconds_left(self) -> float:
        """The guesses for the jobs that wait, corrected by how those that ran have turned out."""
        guess = sum(job.seconds(self._quick) for job in self.waiting)
        return guess * (self._taken / self._guessed if self._guessed else 1)

    def attempts(self, progress: Callable[[Progress], object]) -> Iterator[Attempt]:
        self._folder.claim()
        for job in self._plan.jobs:
            yield self._settled[job.file] or self._attempt(job, progress)

    def _settle(self, job: Job) -> Attempt | None:
        if job.notes.staged:
            return Attempt(job, reason=job.notes.staged)
        if job.origin is None:
            cause = f"No protocol or script of the book answers to `{job.pinned['command']}`."
            return Attempt(job, reason=cause)
        try:
            run = read_timing_file(self._folder.run_path(job))
            code = self._plan.origins.fingerprint(job.origin)
        except InputError:
            return None
        is_enough = self._quick or run["command"] != child.QUICK_COMMAND
        is_from_here = all(run["machine"].get(k) == self._machine.get(k) for k in _IDENTITY)
        is_current = code.matches(str(run.get("code")))
        return Attempt(job, run) if is_enough and is_from_here and is_current else None

    def _attempt(self, job: Job, progress: Callable[[Progress], object]) -> Attempt:
        start = time.monotonic()

        def report(step: str) -> None:
            spent = min(time.monotonic() - start, job.seconds(self._quick))
            progress(Progress(job, step, max(self.seconds_left - spent, 0)))

        report("")
        with tempfile.TemporaryDirectory(prefix="bookkit-") as scratch:
            run, reason = self._make(job, Path(scratch), report)
        seconds = time.monotonic() - start
        self.waiting.remove(job)
        if run is not None:
            if (path := self._folder.run_path(job)).is_file():
                path.rename(unused_name(path, "earlier"))
            write_timing_file(path, run)
            self._taken += seconds
            self._guessed += job.seconds(self._quick)
        return Attempt(job, run, reason, seconds)

    def _make(
        self, job: Job, scratch: Path, report: Callable[[str], None]
    ) -> tuple[Document | None, str]:
        assert job.origin is not None
        root, saved = self._plan.book.root, scratch / "saved"
        if job.origin.script:
            # A script may write anything beside itself, so it runs in a copy of the project.
            place = scratch / "project"
            shutil.copytree(root, place, ignore=_not_sources, ignore_dangling_symlinks=True)
            words = [str(place / job.origin.script.relative_to(root)), *job.origin.arguments]
        else:
            place = scratch
            words = child.arguments(root, job.origin.protocol, saved, self._quick)
        said = _follow(words, place, {SAVE_FOLDER_VARIABLE: str(saved)}, report)
        for path in saved.glob("*.json"):
            if (run := read_timing_file(path))["protocol"] == job.origin.protocol:
                return run, ""
        return None, said or f"{job.origin} saved no run called {job.origin.protocol}."


def _follow(
    words: list[str], place: Path, variables: Mapping[str, str], report: Callable[[str], None]
) -> str:
    """Run Python and pass its steps on. Return why it failed, if it did."""
    last = ""
    with subprocess.Popen(
        [sys.executable, "-B", *words],
        cwd=place,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if line.startswith(child.STEP):
                    report(line.removeprefix(child.STEP).strip())
                else:
                    last = line.strip() or last
        except BaseException:
            process.kill()
            raise
    if process.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    if process.returncode < 0:
        return f"The system stopped it: {signal.strsignal(-process.returncode)}."
    return (last or f"It ended with status {process.returncode}.") if process.returncode else ""


def _not_sources(folder: str, names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if name.startswith(".")
        or name in ("_build", "__pycache__")
        or any(Path(folder, name, mark).exists() for mark in ("pyvenv.cfg", MARK))
    ]
