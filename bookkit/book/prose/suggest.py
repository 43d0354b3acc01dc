"""Find the fields that an unbound or mismatched number could be bound to."""

import bisect
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from bookkit import units
from bookkit.book.prose.links import Target
from bookkit.book.prose.matching import number_mismatch
from bookkit.book.prose.shown import read_shown, read_unit
from bookkit.registry import Field
from bookkit.registry.evaluation import BARE_UNITS

SUGGESTIONS = 3
_NEAREST = 40  # Looked at on each side, so that a look-up's cost does not grow with the registry.
_Entry = tuple[float, str, float, str, Target]  # Size in base units, address, value, unit.


class Suggester:
    """An index of fields by size. It is built at the first finding: a clean book never pays."""

    def __init__(self, fields: Callable[[], Iterable[tuple[Target, Field]]]) -> None:
        self._fields = fields
        self.fitting = cache(self._fitting)

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[_Entry]]:
        index = defaultdict(list)
        for target, (value, unit) in self._fields():
            if unit is not None and units.is_unit(unit) and not isinstance(value, bool | str):
                size, base = units.to_base(value, unit)
                entry = (size, str(target), value, unit, target)
                index[base, ""].append(entry)
                index[base, target.id[:3]].append(entry)
        return {key: sorted(entries) for key, entries in index.items()}

    def _fitting(self, text: str, borrowed: str | None, chapter: str) -> list[Target]:
        """Return the best targets for `text`: its chapter's claims first, then the conventions."""
        shown = read_shown(text)
        unit = (shown.unit if shown else "") or borrowed or ""
        if shown is None or read_unit(unit) is None or abs(shown.value) > 1e200:
            return []
        size, base = units.to_base(float(shown.value), unit)
        ranked = {}
        for rank, scope in reversed(list(enumerate((f"c{chapter}", "c00", "")))):
            for kind in (base,) if unit else BARE_UNITS:
                entries = self._index.get((kind, scope), [])
                middle = bisect.bisect_left(entries, (size,))
                nearest = entries[max(middle - _NEAREST, 0) : middle + _NEAREST]
                for near, name, value, own, target in nearest:
                    close = abs(near - size) <= abs(size) / 5
                    if close and not number_mismatch(text, shown, unit, value, own):
                        ranked[target] = (rank, abs(near - size), len(name), name)
        return heapq.nsmallest(SUGGESTIONS, ranked, key=ranked.__getitem__)
