"""Where commands write: results to standard output, progress and warnings to standard error.

`out` and `err` are Rich consoles, made when first imported: a command that prints plain text does
not wait for Rich to load.
"""

import json
import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 60

if TYPE_CHECKING:
    from rich.console import Console

    out: Console
    err: Console
else:

    def __getattr__(name: str) -> Any:
        if name not in ("out", "err"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from rich.console import Console

        # Markup and emoji are off, so that a user's "[red]" or ":x:" stays text.
        globals()[name] = Console(markup=False, highlight=False, emoji=False, stderr=name == "err")
        return globals()[name]


def printable(text: str) -> str:
    """Spell out the control characters that a terminal would obey."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str) -> None:
    """Print a result."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """Print progress, a warning or an error."""
    print(printable(text), file=sys.stderr, flush=True)


def text_width(widest: int) -> int:
    """The width in which to lay out an answer: less than `widest` only on a narrow terminal."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else widest
    return min(max(width, _NARROWEST), widest)


def print_json(value: Any) -> None:
    """Print a result for another program to read."""
    print(json.dumps(value, indent=2, allow_nan=False, default=dict))
