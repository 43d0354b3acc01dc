"""`bookkit grade`: a sheet of marks from a folder of students' notebooks."""

from contextlib import closing
from pathlib import Path

import click

from bookkit import files, units
from bookkit.cli.output import note, say
from bookkit.cli.parts import PATH, Command, chapter_option


@click.command(cls=Command)
@click.argument("folder", type=PATH, metavar="DIR", help="Holds a subfolder for each student.")
@click.option(
    "--output",
    type=PATH,
    default=Path("grades.csv"),
    metavar="FILE",
    help="The CSV file to write; grades.csv by default.",
)
@chapter_option("Grade this chapter, and not all that anyone handed in.")
@click.option(
    "--timeout", default="60s", metavar="TIME", help="Time for one notebook; 60s by default."
)
@click.option(
    "--memory", default="2GiB", metavar="SIZE", help="Memory for one notebook; 2GiB by default."
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Notebooks run at once; by default one for each CPU, up to 4.",
)
def command(
    folder: Path,
    output: Path,
    chapters: tuple[str, ...],
    timeout: str,
    memory: str,
    jobs: int | None,
) -> None:
    """Run students' notebooks, with your rights, and grade them into a CSV file.

    This is no sandbox: run it in a container or a virtual machine.
    """
    from bookkit.book.grading.grades import chapters_to_grade, grade
    from bookkit.book.grading.running import Limits
    from bookkit.book.grading.sheet import GRADES, write_sheet
    from bookkit.book.grading.submissions import find_submissions
    from bookkit.kernels.pool import available_threads

    seconds = units.positive(units.parse(timeout, "s", default="s").value, "--timeout")
    size = units.positive(units.parse(memory, "B").value, "--memory")
    limits = Limits(min(seconds, 1e6), int(min(size, 2**60)))
    submissions = find_submissions(folder)
    files.require_replaceable(output, GRADES)
    graded = chapters_to_grade(submissions, chapters)
    for stray in sorted(folder.glob("*.ipynb")):
        note(f"warning: {stray} is in no student's folder.")
    jobs = jobs or min(available_threads(), 4)
    grades = []
    with closing(grade(submissions, graded, limits, jobs)) as results:
        for each in results:
            grades.append(each)
            notes = f" ({'; '.join(each.notes)})" if each.notes else ""
            line = f"{each.student}: {round(each.score, 2):g} of {each.total}{notes}"
            say(line.replace("\n", "\\n"))
    if kept := write_sheet(output, grades):
        note(f"The earlier sheet differs, and is kept as {kept}.")
    say(f"Wrote {output}, for chapters {', '.join(graded)}.")
