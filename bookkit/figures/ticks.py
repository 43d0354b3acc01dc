"""Fixed ticks, of which only those in view are made: laying them out is most of a plot's time."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import FixedLocator


class TicksInView(FixedLocator):
    """Takes ascending ticks. One more is kept at each end, which rounding may bring into view."""

    def __call__(self) -> Sequence[float]:
        assert self.axis is not None
        ticks = super().__call__()
        first, end = np.searchsorted(ticks, sorted(self.axis.get_view_interval()))
        return ticks[max(first - 1, 0) : end + 1]
