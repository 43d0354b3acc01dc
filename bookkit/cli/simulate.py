"""`bookkit simulate`: repeat one of the book's simulations."""

from pathlib import Path

import click

from bookkit.cli.output import note, out, print_json
from bookkit.cli.parts import PATH, Command
from bookkit.errors import InputError
from bookkit.files import write_json
from bookkit.home import enclosing_book
from bookkit.measure.saving import require_counts_path
from bookkit.measure.simulations import describe, run_simulation, simulation_names


@click.command(cls=Command)
@click.argument("name", required=False, help="Leave out to list the simulations.")
@click.option(
    "--output", type=PATH, metavar="FILE", help="Write the counts here, and not to standard output."
)
def command(name: str | None, output: Path | None) -> None:
    """Repeat one of the book's simulations and print its counts."""
    if name is None:
        if output is not None:
            raise InputError("--output needs a simulation's name. `bookkit simulate` lists them.")
        _list_simulations()
    elif output is None:
        print_json(run_simulation(name, enclosing_book()))
    else:
        describe(name, book := enclosing_book())  # An unknown name is the first thing to say.
        require_counts_path(output, f"bookkit simulate {name}")
        write_json(output, run_simulation(name, book))
        note(f"Wrote {output}")


def _list_simulations() -> None:
    from rich.table import Column, Table

    table = Table(Column("Simulation", no_wrap=True), "What it counts", box=None, pad_edge=False)
    for name in simulation_names(book := enclosing_book()):
        table.add_row(name, describe(name, book))
    out.print(table)
