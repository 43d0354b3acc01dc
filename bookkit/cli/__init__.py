"""The `bookkit` command. Each subcommand is the `command` of a module of this package.

Each is imported only when it runs, to start quickly.
"""

import atexit
import errno
import gc
import importlib
import os
import sys
from collections.abc import Collection

import click

from bookkit.cli.output import note
from bookkit.cli.streams import guarded_streams
from bookkit.errors import BookkitError

_GROUPS = {
    "For your own numbers": ("judge", "compare", "measure", "devices"),
    "For readers and teachers": ("lab", "show", "cite", "reproduce", "simulate", "grade"),
    "For authors": ("init", "check", "refresh", "export", "build", "lock", "supersede"),
}
# EX_SOFTWARE. Python's own status after a traceback is 1, which means a failed check here.
_INTERNAL_ERROR = 70
_INTERRUPTED = 130
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def find_commands(wanted: Collection[str] | None = None) -> dict[str, click.Command]:
    """Import the subcommands with these names, or all of them."""
    return {
        name: importlib.import_module(f"{__name__}.{name}").command
        for group in _GROUPS.values()
        for name in group
        if wanted is None or name in wanted
    }


class _Overview(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _GROUPS.items():
            rows = [(name, self.commands[name].get_short_help_str(200)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit status: 0 fine, 1 a check failed, 2 bad usage, input or output."""
    if arguments is not None:
        _run_and_report(arguments)
        return
    # Python's last garbage collection would take a quarter of a short command's time.
    atexit.register(gc.freeze)
    try:
        _run_and_report(sys.argv[1:])
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(_INTERNAL_ERROR)


def _run_and_report(arguments: list[str]) -> None:
    with guarded_streams():
        try:
            _run(arguments)
        except BookkitError as error:
            # Sphinx, TeX and a notebook's kernel pass a full disk on as text, like any fault.
            disk_is_full = any(os.strerror(code) in str(error) for code in _NO_ROOM)
            _fail(str(error), BookkitError.exit_status if disk_is_full else error.exit_status)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}.")
        except MemoryError:
            _fail("Out of memory. Free some, or give a smaller input.")


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        print("bookkit", importlib.import_module("bookkit").__version__)
        return
    overview = _Overview(
        commands=find_commands(arguments[:1]) or find_commands(),
        help="Is This Number Right? Read performance measurements against the machine.",
        epilog="`bookkit COMMAND --help` gives a command's options, and `bookkit --version` the "
        "version. The exit status is 1 if a check or a gate fails, and 2 for bad usage or input.",
    )
    try:
        status = overview.main(arguments, "bookkit", standalone_mode=False, max_content_width=100)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except click.Abort:
        status = _INTERRUPTED
    sys.exit(status or 0)


def _fail(message: str, status: int = BookkitError.exit_status) -> None:
    note(f"error: {message}")
    sys.exit(status)
