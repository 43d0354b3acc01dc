"""`bookkit reproduce`: the book's measurements and findings, on this machine."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bookkit.cli.output import print_json, printable, say
from bookkit.cli.parts import PATH, Command, chapter_option
from bookkit.files import write_text
from bookkit.home import find_book
from bookkit.wording import counted

if TYPE_CHECKING:
    from bookkit.book.reproduce.page import Reproduction
    from bookkit.book.reproduce.running import Attempt, Progress, Runner

_ERASE = "\r\x1b[K"


@click.command(cls=Command)
@chapter_option("Only this chapter's findings.")
@click.option(
    "--output",
    type=PATH,
    default="reproduction",
    show_default=True,
    metavar="DIR",
    help="Keep the page and the runs here. Give the same one to resume.",
)
@click.option("--quick", is_flag=True, help="The same sizes with fewer samples: a first look.")
@click.option("--json", "as_json", is_flag=True, help="Print every finding and figure as JSON.")
def command(chapters: tuple[str, ...], output: Path, quick: bool, as_json: bool) -> None:
    """Repeat the book's measurements here, and see which of its findings hold."""
    from unittest.mock import patch

    # Importing a book's code would otherwise leave __pycache__ among its files.
    with patch.object(sys, "dont_write_bytecode", True):
        done = _reproduce(chapters, output, quick)
    if done.warning:
        _note(f"warning: {done.warning}")
    if as_json:
        print_json(done.as_json())
    elif done.attempts:
        _summarise(done)
        say(f"Page: {output / 'index.html'}")
    else:
        print("Nothing here rests on a timing, so there is nothing to repeat.")


def _reproduce(chapters: tuple[str, ...], output: Path, quick: bool) -> "Reproduction":
    from bookkit.book.reproduce.folder import Folder
    from bookkit.book.reproduce.page import Reproduction
    from bookkit.book.reproduce.plan import Plan
    from bookkit.book.reproduce.plots import redraw
    from bookkit.book.reproduce.running import Runner
    from bookkit.book.reproduce.verdicts import Judgement

    plan = Plan(find_book(), chapters)
    folder = Folder(output, plan)
    if not plan.jobs:
        return Reproduction(plan, [], [], quick)
    try:
        attempts = _run(Runner(plan, folder, quick), len(plan.jobs))
        _note("Recomputing the claims from these runs.")
        judgement = Judgement(plan, attempts)
        done = Reproduction(plan, attempts, list(map(judgement.result, plan.findings)), quick)
        write_text(folder.page, done.page(redraw(judgement.trials)))
    except KeyboardInterrupt:
        _note(f"Interrupted. The finished runs are in {output}: the same command resumes.")
        raise click.exceptions.Exit(130) from None
    return done


def _run(runner: "Runner", total: int) -> "list[Attempt]":
    attempts: list[Attempt] = []

    def show(now: "Progress") -> None:
        line = f"[{len(attempts) + 1}/{total}] {now.job.name}, {_about(now.seconds_left)} left"
        if sys.stderr.isatty():
            text = printable(f"{line}: {now.step}" if now.step else line)[:79]
            print(_ERASE + text, end="", file=sys.stderr, flush=True)
        elif not now.step:
            _note(line)

    if runner.waiting:
        count = counted(len(runner.waiting), "run")
        _note(f"{count} to make, in {_about(runner.seconds_left)}. Leave the machine idle.")
    for attempt in runner.attempts(show):
        attempts.append(attempt)
        if attempt.run is None:
            outcome = f"skipped. {attempt.reason}"
        elif attempt.seconds is None:
            outcome = "kept from before"
        else:
            outcome = f"measured in {attempt.seconds:.0f} s"
        _note(f"[{len(attempts)}/{total}] {attempt.job.name}: {outcome}")
    return attempts


def _summarise(done: "Reproduction") -> None:
    for finding in done.findings:
        if finding.status == "fails":
            lines = [f"Fails: {finding.claim}, {finding.name}", f"  needs {finding.condition}"]
            lines += [f"  book  {finding.book}", f"  yours {finding.yours}"]
            lines += [f'  {place}: "{sentence}"' for place, sentence in finding.sentences]
            say("\n".join(lines))
    counts = done.counts
    print(
        f"Findings: {counts['holds']} holding, {counts['fails']} failing, "
        f"{counts['noisy']} too noisy to say, {counts['skipped']} skipped."
    )


def _about(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} s"
    return f"about {round(seconds / 60)} min"


def _note(text: str) -> None:
    print(_ERASE * sys.stderr.isatty() + printable(text), file=sys.stderr, flush=True)
