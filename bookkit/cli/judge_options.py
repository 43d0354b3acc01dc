"""Give a command the options of `judge`, from their one table."""

from collections.abc import Callable

import click

from bookkit.cli.parts import Callback, PanelOption
from bookkit.judge.options import PANELS


def with_options(*panels: str) -> Callable[[Callback], Callback]:
    """The command takes them as `**options`: text or a flag, and None where not given."""

    def extend(callback: Callback) -> Callback:
        # Decorators apply from the last to the first.
        for panel in reversed(panels):
            for option in reversed(PANELS[panel]):
                callback = click.option(
                    option.flag,
                    cls=PanelOption,
                    panel=panel,
                    is_flag=option.example is None,
                    metavar=option.example,
                    help=option.help,
                )(callback)
        return callback

    return extend
