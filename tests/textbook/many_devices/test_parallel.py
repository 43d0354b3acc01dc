from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import numpy as np
import pytest

from bookkit.errors import InputError
from bookkit.textbook.many_devices import parallel
from bookkit.textbook.many_devices.claims.many_devices import a100_sweep
from bookkit.textbook.many_devices.ring import ring_all_reduce


@pytest.mark.parametrize("n", [2, 3, 5])
def test_a_ring_gives_every_rank_the_sum_and_sends_what_the_formula_says(n):
    arrays = np.random.default_rng(n).integers(0, 100, (n, 4 * n)).astype(np.float32)
    total, inboxes = arrays.sum(axis=0), [Queue() for _ in range(n)]

    def work(rank):
        sizes = []

        def pass_on(chunk):
            sizes.append(chunk.nbytes)
            inboxes[(rank + 1) % n].put(chunk.copy())
            return inboxes[rank].get(timeout=30)

        ring_all_reduce(arrays[rank], rank, n, pass_on)
        return sum(sizes)

    with ThreadPoolExecutor(n) as pool:
        sent = list(pool.map(work, range(n)))
    assert (arrays == total).all()
    assert sent == pytest.approx([parallel.sent(total.nbytes, n)] * n)


def test_the_drawn_ring_needs_all_of_its_steps():
    start = [[name] * 3 for name in "abc"]
    assert {"".join(sorted(c)) for row in parallel.after_steps(start, 4) for c in row} == {"abc"}
    assert all(min(map(len, row)) < 3 for row in parallel.after_steps(start, 3))


def test_the_link_shows_only_below_the_hiding_batch():
    batch = parallel.hiding_batch(4, 1e14, 1e10)
    assert batch == pytest.approx(7500)
    assert parallel.step_time(1e9, batch, 4, 1e14, 1e10) == pytest.approx(6e9 * batch / 1e14)
    assert parallel.step_time(1e9, batch / 2, 4, 1e14, 1e10) == pytest.approx(0.075 + 0.3)


def test_the_bubble_is_the_idle_share_of_a_schedule():
    stages, microbatches = 4, 6
    busy = {(stage, stage + batch) for stage in range(stages) for batch in range(microbatches)}
    slots = stages * (max(slot for _, slot in busy) + 1)
    assert parallel.bubble(stages, microbatches) == pytest.approx(1 - len(busy) / slots)


def test_a_sweep_whose_time_never_grows_asks_for_larger_sizes():
    with pytest.raises(InputError, match="larger sizes"):
        a100_sweep([1024.0 * 4**power for power in range(6)], [1e-4] * 6, devices=2, bandwidth=1e9)
