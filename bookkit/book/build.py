"""Check the book, execute its notebooks, and write the site."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bookkit.book import output_folder, staging
from bookkit.book.execute import execute_notebook
from bookkit.book.pdf import require_tex, typeset
from bookkit.book.prose.check import check_book
from bookkit.book.prose.pages import chapter_numbers, page_paths
from bookkit.book.prose.report import Finding
from bookkit.book.solutions import remove_solutions
from bookkit.errors import BookkitError, CheckError
from bookkit.kernels.pool import available_threads

#: Called with a stage's name, its steps done, and its steps in all.
Report = Callable[[str, int, int], None]

_MOST_KERNELS = 4  # each takes up to a few hundred MiB
_MISSING_REFERENCE = re.compile(r"\[(ref\.\w+|myst\.xref_missing)\]$|label '\S+' not found")


@dataclass(frozen=True)
class Result:
    """What a build wrote. Only a preview is written in spite of findings or missing pages."""

    index: Path
    pdf: Path | None
    findings: list[Finding]
    outside_preview: list[str]


def build(
    root: Path,
    output: Path,
    chapters: Sequence[str] = (),
    pdf: bool = False,
    report: Report = lambda stage, done, total: None,
    solutions: bool = True,
) -> Result:
    """Build the book at `root`, or a preview of some chapters. A failure leaves `output` alone."""
    chapters = chapter_numbers(root, chapters)
    output_folder.require_replaceable(output)
    if pdf:
        require_tex()

    report("Checking claims and prose", 0, 1)
    findings = check_book(root, chapters).findings
    if findings and not chapters:
        raise _failure("The check failed", [str(finding) for finding in findings])
    report("Checking claims and prose", 1, 1)

    with tempfile.TemporaryDirectory(prefix="bookkit-") as scratch:
        staged, site, latex = (Path(scratch).resolve() / name for name in ("book", "html", "latex"))
        staging.stage(root, staged)
        settings: dict[str, object] = {}
        if not solutions:
            withheld = sorted(remove_solutions(staged))
            settings = {"withheld_claims": withheld, "book_with_solutions": str(root.resolve())}
        if chapters:
            staging.keep_only(staged, chapters)
            claims = [f"claims/{claim}.json" for claim in staging.needed_claims(staged)]
            settings["include_patterns"] = ["chapters/**", *claims]
        _execute(staged, partial(report, "Executing notebooks"))

        write = partial(_write, staged, settings=settings, preview=bool(chapters), report=report)
        outside_preview = write(site, "html")
        document = None
        if pdf:
            write(latex, "latex")
            report("Typesetting the PDF", 0, 1)
            document = output / Path(shutil.copy(typeset(latex), site)).name
            report("Typesetting the PDF", 1, 1)
        output_folder.publish(site, output)
    return Result(output / "index.html", document, findings, outside_preview)


def _failure(heading: str, problems: list[str]) -> CheckError:
    return CheckError("\n".join([f"{heading}, so no site was written.", *problems]))


def _execute(staged: Path, report: Callable[[int, int], None]) -> None:
    """Execute the notebooks side by side, which Sphinx would do one after another."""
    notebooks = [page for page in page_paths(staged) if page.suffix == ".ipynb"]
    failures = []
    report(0, len(notebooks))
    pool = ThreadPoolExecutor(min(available_threads(), _MOST_KERNELS))
    try:
        runs = [pool.submit(execute_notebook, notebook) for notebook in notebooks]
        for done, run in enumerate(as_completed(runs), 1):
            try:
                run.result()
            except BookkitError as error:
                failures.append(str(error).replace(f"{staged}{os.sep}", ""))
            report(done, len(notebooks))
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise _failure("A notebook failed", sorted(failures))


def _write(
    staged: Path,
    target: Path,
    builder: str,
    settings: dict[str, object],
    preview: bool,
    report: Report,
) -> list[str]:
    """Run Sphinx with warnings as errors, and return the references that leave a preview."""
    from bookkit.book.sphinx_run import run_sphinx

    stage = "Writing pages" if builder == "html" else "Writing LaTeX"
    warnings = run_sphinx(staged, target, builder, settings, partial(report, stage))
    tolerated = [text for text in warnings if preview and _MISSING_REFERENCE.search(text)]
    if errors := [text for text in warnings if text not in tolerated]:
        raise _failure("Sphinx gave warnings", errors)
    return [text.replace("WARNING:", "outside the preview:") for text in tolerated]
