"""Whether records that share a name and a shape are repeats of one program."""

import re
from collections.abc import Sequence

from bookkit.readers.record import Record
from bookkit.units import display
from bookkit.wording import listed

_WIDE_SPREAD = 3
# A fraction or a large count was read off the run, where a setting was chosen for it.
_READING = re.compile(r"[-+]?(\d*[.,]\d*[1-9]|\d{6})")


def doubt_about_repeats(records: Sequence[Record]) -> str | None:
    """Why records that were merged into one median may be of different programs."""
    settings: dict[str, dict[str, None]] = {}
    for record in records:
        for heading, cell in record.settings:
            settings.setdefault(heading, {})[cell] = None
    for heading, cells in settings.items():
        if len(cells) > 1 and not any(map(_READING.match, cells)):
            return (
                f"differ in {heading[:60]!r} ({listed(repr(cell[:20]) for cell in cells)}). "
                "If they are different programs, rename that column to 'name'."
            )
    times = [record.samples[0] for record in records if len(record.samples) == 1]
    if times and max(times) > _WIDE_SPREAD * min(times):
        spread = f"range from {display(min(times), 's')} to {display(max(times), 's')}."
        if records[0].calls:
            return f"{spread} Its launches may have done different work."
        return f"{spread} If they are different programs, add a name column."
    return None
