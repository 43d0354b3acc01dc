"""A model's result in its own terms, which its answer and its causes share. None is unknown."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from bookkit.judge.verdict import Assessment

# Every verdict loads the causes, and one on a kernel need not load the models.
if TYPE_CHECKING:
    from bookkit.workloads.language_models import Step

FASTEST_HOST_MEMORY = 150e9
"""B/s at which a desktop or one socket of a server decodes."""


class ModelFigures:
    """What follows from one step of a model, its roofs and its time."""

    def __init__(self, result: Assessment) -> None:
        self.result, self.step = result, cast("Step", result.work.detail)

    def _tokens_in(self, seconds: float | None) -> float | None:
        return self.step.tokens / seconds if seconds and self.result.work.is_sized else None

    @property
    def tokens_per_second(self) -> float | None:
        return self._tokens_in(self.result.seconds)

    @property
    def seconds_per_token(self) -> float | None:
        """The time between one sequence's tokens: as a server measured it, or else a step's."""
        if self.step.phase != "decode":
            return None
        return self.result.measurement.own_seconds or self.result.seconds

    @property
    def weight_byte_per_second(self) -> float | None:
        """The stated size of the weights, once for each step. It is false of a mixture."""
        step, seconds = self.step, self.result.seconds
        if step.phase != "decode" or step.model.experts or not (step.stated_size and seconds):
            return None
        return step.stated_size / seconds

    @property
    def bound_tokens_per_second(self) -> float | None:
        return self._tokens_in(self.result.bound_seconds)

    @property
    def is_rate_of_flop(self) -> bool:
        """Whether the figure rests on its author's count of the work, and not on ours."""
        rate = self.result.measurement.rate
        return rate is not None and rate.unit == "FLOP/s"

    @property
    def mfu(self) -> float | None:
        result, peak = self.result, self.result.peak_flop_per_second
        if peak and result.seconds and self.step.flop:
            return self.step.usual_flop / result.seconds / peak
        return result.compute_share

    @property
    def masked_mfu(self) -> float | None:
        """MFU without the scores that a mask hides, where that is another number."""
        step, mfu = self.step, self.mfu
        return mfu * step.flop / step.usual_flop if mfu and step.usual_flop > step.flop else None

    @property
    def fits_in_memory(self) -> bool | None:
        needed, capacity = self.step.memory_bytes, self.result.roofs.capacity
        return needed <= capacity if needed and capacity else None

    @property
    def outruns_a_spill(self) -> bool:
        """Whether a step reads more than the devices hold, faster than a host gives the rest."""
        result, roofs = self.result, self.result.roofs
        if self.step.phase != "decode" or not (result.bytes and result.seconds and roofs.capacity):
            return False
        link = roofs.datasheet and roofs.datasheet.host_link
        fastest = max(FASTEST_HOST_MEMORY, link.base if link else 0) * result.count
        return result.bytes - roofs.capacity > fastest * result.seconds

    @property
    def largest_batch(self) -> int | None:
        """The most sequences whose cache fits beside the weights."""
        step, capacity = self.step, self.result.roofs.capacity
        if not (capacity and step.all_weights and step.kv_cache_bytes):
            return None
        return max(int((capacity - step.all_weights) * step.batch / step.kv_cache_bytes), 0)

    @property
    def streamed_tokens_per_second(self) -> float | None:
        """The pace of decoding if what does not fit crosses the host's link as it is needed."""
        step, result = self.step, self.result
        needed, capacity, device = step.memory_bytes, result.roofs.capacity, result.roofs.datasheet
        if not (needed and capacity and result.bytes and device and device.host_link):
            return None
        if step.phase != "decode" or (step.all_weights or 0) <= capacity:
            return None
        fetched = result.bytes * (1 - capacity / needed)
        pace = step.tokens * result.count * device.host_link.base / fetched
        return min(pace, self.bound_tokens_per_second or pace)

    @property
    def binds(self) -> str:
        if self.result.limit == "compute":
            return "arithmetic"
        return "kv-cache" if (self.step.kv_cache_bytes or 0) > self.step.read_weights else "weights"

    @property
    def cache_batch(self) -> int | None:
        """The batch from which the cache outweighs the weights."""
        step = self.step
        if not step.kv_cache_bytes:
            return None
        return int(step.read_weights * step.batch / step.kv_cache_bytes) + 1

    def ridge_batch(self, *, every_expert: bool = False) -> float | None:
        """The batch from which arithmetic binds a step of decoding. It may be infinite."""
        step, ridge = replace(self.step, stated_batch=1), self.result.ridge
        if not (ridge and step.flop):
            return None
        weights = step.weights_read(1) if every_expert else step.read_weights
        # What one more sequence adds to the arithmetic, less what it adds to the traffic.
        gain = step.flop / ridge - (step.kv_cache_bytes or 0)
        return math.ceil(weights / gain) if gain > 0 else math.inf

    @property
    def expected_bound_seconds(self) -> float | None:
        """The time of a step whose tokens choose their experts at random, where that is longer."""
        step, bound = self.step, self.result.bound
        more = step.expected_read_weights - step.read_weights
        if step.phase == "train" or not (bound.memory_seconds and bound.bandwidth):
            return None
        seconds = bound.memory_seconds + more / bound.bandwidth.value
        return seconds if seconds > 1.01 * (bound.seconds or 0) else None
