"""Check a page: its prose, its code cells, their outputs and their figures' words."""

import re
from collections.abc import Sequence
from pathlib import Path

from bookkit.book.prose import code_cells, outputs, pages
from bookkit.book.prose.context import Context, Reporter
from bookkit.book.prose.links import Target
from bookkit.book.prose.numerals import quantities
from bookkit.book.prose.report import Place, Problem
from bookkit.book.prose.text_check import LONGEST_TEXT, TextCheck
from bookkit.errors import InputError


def check_pages(context: Context, chapters: Sequence[str]) -> set[Path]:
    """Check the pages of some chapters, or all pages and the contents' titles. Return the pages."""
    root = context.root
    paths = pages.page_paths(root, chapters)
    for path in paths:
        check_page(context, path)
    if not chapters:
        for key, title in pages.contents_entries(root):
            if key in ("title", "caption"):
                TextCheck(context, Place("_toc.yml")).run(title)
    return set(paths)


def check_page(context: Context, path: Path) -> None:
    file = path.relative_to(context.root).as_posix()
    context.report.page_count += 1
    try:
        cells = pages.read_cells(path)
    except InputError as error:
        problem = Problem("unreadable-page", str(error).removeprefix(f"{path}: "))
        Reporter(context, Place(file)).add(None, problem)
        return
    for index, cell in enumerate(cells):
        check = TextCheck(context, Place(file, cell.number))
        if len(cell.source) > LONGEST_TEXT:
            message = f"The text has more than {LONGEST_TEXT:,} characters. Split it."
            check.add(None, Problem("unreadable-page", message))
        elif cell.kind == "code":
            _check_code(context, check, cell)
            for problem in outputs.problems(cells, index, context.sources):
                check.advise(None, problem)
            for part in pages.FIGURE_TEXTS:
                if text := cell.figure_text(part):
                    TextCheck(context, Place(file, cell.number), part).run(text)
        else:
            check.run(cell.source)


def _check_code(context: Context, check: Reporter, cell: pages.Cell) -> None:
    for line, problem in code_cells.evasions(cell):
        check.add(line, problem)
    for problem in code_cells.figure_problems(cell):
        check.add(None, problem)
    for line, text in code_cells.displayed_text(cell.source):
        if not re.search(r"\d", text):
            continue
        for offset, found in quantities(context.names.mask(text)):
            message = (
                f'"{found}" is typed into a string or comment. Format it from a claim, as in '
                'f"{claim.text(field)}", or move it to the prose.'
            )
            check.add(line + text.count("\n", 0, offset), Problem("typed-quantity", message))
        for claim_id in code_cells.CLAIM_ID.findall(text):
            found_claim = context.sources.look_up(Target("claim", claim_id))
            if isinstance(found_claim, Problem):
                check.add(line, found_claim)
