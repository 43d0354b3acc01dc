"""`bookkit check`: the registry and the prose, without running a notebook."""

from pathlib import Path

import click

from bookkit.cli.output import note, print_json
from bookkit.cli.parts import PATH, Command, chapter_option
from bookkit.errors import InputError
from bookkit.home import enclosing_book, find_book


@click.command(cls=Command)
@click.argument(
    "paths",
    nargs=-1,
    type=PATH,
    metavar="[FILE]...",
    help="Markdown or LaTeX files, or folders. By default, the whole project.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--review", is_flag=True, help="Print each sentence beside the fields that it binds.")
@click.option(
    "--strict", is_flag=True, help="Fail on an unbound quantity in a README or a paper too."
)
@chapter_option("Only this chapter, its exercises and claims.")
def command(
    paths: tuple[Path, ...], as_json: bool, review: bool, strict: bool, chapters: tuple[str, ...]
) -> None:
    """Verify the claims, and the numbers that the pages, the README and the paper bind to them."""
    from bookkit.book.check_scope import check_named, refuse_unchecked_files
    from bookkit.book.prose.check import check_book, check_project
    from bookkit.cli import check_report

    if paths and chapters:
        raise InputError("Give either files or --chapter.")
    if paths:
        report = check_named(paths, strict)
    elif project := enclosing_book():
        report = check_project(project.root, chapters, strict=strict)
    else:
        refuse_unchecked_files(Path.cwd())
        note("This folder is not in a project: checking the packaged book.")
        report = check_book(find_book().root, chapters)
    if as_json:
        print_json(check_report.as_json(report, review))
        raise click.exceptions.Exit(1 if report.findings else 0)
    if review:
        check_report.print_sentences(report.bindings, report.statements)
    check_report.conclude(report)
