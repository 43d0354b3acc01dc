"""What commands are built from: shared options, and help that lists options under headings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# Each command says for itself, in its own words, why a path cannot be used.
PATH = click.Path(path_type=Path, readable=False)

book_option = click.option(
    "--book", type=PATH, metavar="DIR", help="Look in this book, and run its code to verify."
)

Callback = Callable[..., None]


def chapter_option(effect: str) -> Callable[[Callback], Callback]:
    return click.option(
        "--chapter", "chapters", multiple=True, metavar="NN", help=f"{effect} May be repeated."
    )


class PanelOption(click.Option):
    """An option that `--help` lists under a heading of its own."""

    def __init__(self, *arguments: Any, panel: str, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.panel = panel


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        panels: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                panels.setdefault(getattr(option, "panel", "Options"), []).append(row)
        for heading, rows in panels.items():
            with formatter.section(heading):
                formatter.write_dl(rows)
