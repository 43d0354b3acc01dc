"""Run one notebook in a process and a folder of its own, within limits on time and memory."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import psutil

from bookkit.book.grading.submissions import Notebook
from bookkit.errors import InputError
from bookkit.files import SIZE_LIMIT, read_bytes

_START_SECONDS = 120
_POLL_SECONDS = 0.05
_NOTES_KEPT = 3
# One thread each, so that a student's marks depend neither on the cores nor on the neighbours.
_SETTINGS = {"MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# A `%pip install` that was left in a notebook would change the grader's Python for everyone.
_NO_INSTALLING = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int


@dataclass(frozen=True)
class Run:
    """The answers that are data, the parts right of those that are not, and what went wrong."""

    answers: Mapping[str, object] = field(default_factory=dict)
    right: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def run_notebook(notebook: Notebook, limits: Limits, cancelled: Event) -> Run:
    """Return what a notebook had answered when it ended, or was stopped."""
    with tempfile.TemporaryDirectory(prefix="bookkit-grade-", ignore_cleanup_errors=True) as name:
        folder, report, job, log = (Path(name, part) for part in ("work", "report", "job", "log"))
        _copy_neighbours(notebook.path, folder)
        task = {"chapter": notebook.chapter, "version": notebook.version, "cells": notebook.cells}
        places = {"folder": str(folder), "report": str(report)}
        job.write_text(json.dumps(task | places | vars(limits)))
        own = dict.fromkeys(("IPYTHONDIR", "BOOKKIT_DATA_DIR", "TMPDIR"), name)
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "bookkit.book.grading.worker", job],
                env=os.environ | _SETTINGS | _NO_INSTALLING | own,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            )
        stopped, has_started = _watch(process, report, limits, cancelled)
        if not has_started and not cancelled.is_set():
            # No student's code has run, so a mark of nothing would be the grader's fault.
            cause = stopped or log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"No notebook can be run ({cause}). Is --memory too low?")
        return _read_report(report, stopped or f"crashed with status {process.returncode}")


def _copy_neighbours(notebook: Path, folder: Path) -> None:
    """Copy the files beside a notebook, which it may import or read, as far as there is room."""
    folder.mkdir()
    room = SIZE_LIMIT
    for path in sorted(notebook.parent.iterdir()):
        with suppress(OSError):
            is_plain = path.is_file() and not path.is_symlink() and path.suffix != ".ipynb"
            if is_plain and (size := path.stat().st_size) <= room:
                room -= size
                shutil.copyfile(path, folder / path.name)


def _watch(
    process: "subprocess.Popen[bytes]", report: Path, limits: Limits, cancelled: Event
) -> tuple[str | None, bool]:
    """Return the limit that ended a process, if any did, and whether it reached the notebook."""
    worker = psutil.Process(process.pid)
    family, has_started, deadline = {worker}, False, time.monotonic() + _START_SECONDS
    try:
        while not cancelled.wait(_POLL_SECONDS):
            # The process is reaped last, so that its group's number cannot pass to another.
            has_ended = worker.status() == psutil.STATUS_ZOMBIE
            if not has_started and report.exists():
                has_started, deadline = True, time.monotonic() + limits.seconds
            if has_ended:
                break
            family = {each for each in family if each.is_running()} | {*worker.children(True)}
            if sum(map(_resident_bytes, family)) > limits.memory:
                return "was stopped for lack of memory", has_started
            if time.monotonic() > deadline:
                return "was stopped for lack of time", has_started
        return None, has_started
    finally:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        for each in family:
            with suppress(psutil.Error):
                each.kill()
        process.wait()


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _read_report(path: Path, early_end: str) -> Run:
    try:
        report = json.loads(read_bytes(path) if path.is_file() else b"{}")
        notes = [str(note)[:100] for note in report["notes"][:_NOTES_KEPT]]
        return Run(
            dict(report["answers"]),
            {name: int(count) for name, count in report["right"].items()},
            (*notes, *[early_end] * (not report["done"])),
        )
    except (InputError, ValueError, TypeError, KeyError, AttributeError, OverflowError):
        return Run(notes=(early_end,))
