"""Whether records that share a name and a shape are repeats of one program."""

from collections.abc import Sequence

from bookkit.readers.record import Record
from bookkit.units import display

_WIDE_SPREAD = 3


def doubt_about_repeats(records: Sequence[Record]) -> str | None:
    """Why records that were merged into one median may be of different programs."""
    times = [record.samples[0] for record in records if len(record.samples) == 1]
    if times and max(times) > _WIDE_SPREAD * min(times):
        spread = f"range from {display(min(times), 's')} to {display(max(times), 's')}."
        if records[0].calls:
            return f"{spread} Its launches may have done different work."
        return f"{spread} If they are different programs, add a name column."
    return None
