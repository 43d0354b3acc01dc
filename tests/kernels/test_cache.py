import copy
import shlex
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cache_model import Model, traffic

from bookkit.errors import InputError
from bookkit.kernels import cache as simulator
from bookkit.kernels.cache import MAX_ADDRESS, Cache, Level
from bookkit.kernels.loader import compiler, load


@pytest.fixture(params=["native", "avx2", "portable"])
def each_build(request, monkeypatch):
    if request.param == "avx2":
        if "__AVX2__" not in compiler().target:
            pytest.skip("This CPU has no AVX2.")
        monkeypatch.setenv("CC", shlex.join([*compiler().command, "-mno-avx512f"]))
        assert "__AVX512F__" not in compiler().target
    library = load("cache", PORTABLE=1) if request.param == "portable" else load("cache")
    monkeypatch.setattr(simulator, "_library", lambda: library)


def random_level(rng, line):
    sets = int(rng.choice([1, 1, 2, 3, 4, 7, 8]))
    ways = int(rng.choice([1, 2, 3, 7, 8, 9, 12, 13, 16, 17, 40]))
    return Level(sets * ways * line, None if sets == 1 else ways)


@pytest.mark.parametrize("seed", range(30))
def test_counts_equal_those_of_an_independent_model(seed, each_build):
    rng = np.random.default_rng(seed)
    line = int(rng.choice([1, 4, 64]))
    levels = [random_level(rng, line) for _ in range(rng.integers(1, 4))]
    fetch = bool(seed % 3)
    cache, model = Cache(levels, line, fetch_on_store=fetch), Model(levels, line, fetch)
    # Loads alone; mostly misses; mostly hits; a mixture; and loads alone through dirty lines. Each
    # runs through the caches that the last left.
    phases = ((9, 0, True), (30, 0.3, False), (1, 0.3, True), (3, 0.3, False), (3, 0, True))
    for spread, store_share, write_back in phases:
        addresses = rng.integers(spread * levels[0].size_bytes + line, size=1300)
        stores = rng.random(1300) < store_share
        expected = model.run(zip(addresses.tolist(), stores.tolist(), strict=True), write_back)
        assert traffic(cache.run(addresses, stores, write_back=write_back)) == expected


def test_a_copy_moves_three_arrays_with_write_allocate_and_two_without():
    source = np.arange(0, 2**16, 4)
    addresses = np.stack([source, source + 2**16], axis=1)
    levels = [Level(1024, 4), Level(8192)]
    counts = Cache(levels).run(addresses, stores=[False, True])
    assert counts.accesses == 2**15 and counts.memory.misses == 2**11
    assert traffic(counts) == [(2**17, 2**16)] * 2
    assert (
        Cache(levels, fetch_on_store=False).run(addresses, [False, True]).memory.read_bytes == 2**16
    )


@pytest.mark.parametrize("ways", [4, 16, 1000])
def test_lru_misses_every_time_on_a_loop_one_line_too_long(ways):
    for lines, misses in ((ways, ways), (ways + 1, 5 * (ways + 1))):
        loop = np.tile(64 * np.arange(lines), 5)
        assert Cache([Level(64 * ways)]).run(loop).memory.misses == misses


def test_a_power_of_two_stride_conflicts_only_in_a_set_associative_cache():
    column = np.tile(4096 * np.arange(9), 10)
    assert Cache([Level(2**15, 8)]).run(column).memory.misses == 90
    assert Cache([Level(2**15)]).run(column).memory.misses == 9


def test_dirty_lines_are_written_once_and_stay_cached():
    cache = Cache([Level(256)])
    assert traffic(cache.run([0, 64], stores=True, write_back=False)) == [(128, 0)]
    assert traffic(cache.run([])) == [(0, 128)]
    assert traffic(cache.run([0, 64])) == [(0, 0)]


def test_any_integer_array_is_a_trace():
    trace = np.random.default_rng(0).integers(3000, size=(40, 30))
    forms = [trace.tolist(), trace.astype(">i8"), trace.astype("u2"), np.asfortranarray(trace)]
    forms.append(np.repeat(trace, 2, axis=1)[:, ::2])
    expected = Cache([Level(512, 2)]).run(trace.ravel())
    assert all(Cache([Level(512, 2)]).run(form) == expected for form in forms)
    assert Cache([Level(2)], 1).run([0, MAX_ADDRESS] * 2, True).memory.traffic_bytes == 4


def test_threads_may_share_a_cache():
    cache, trace = Cache([Level(64 * 100)]), np.tile(64 * np.arange(101), 500)
    with ThreadPoolExecutor(4) as pool:
        assert {c.memory.misses for c in pool.map(cache.run, [trace] * 8)} == {trace.size}


@pytest.mark.parametrize(
    ("levels", "line", "message"),
    [
        ([], 64, "number of levels"),
        ([Level(64)] * 9, 64, "number of levels"),
        (Level(64), 64, "must be a list"),
        ([1024], 64, "must be a list"),
        ([Level(0)], 64, "size_bytes"),
        ([Level(1024.0)], 64, "whole number"),
        ([Level(32)], 64, "does not divide into lines"),
        ([Level(1024, 3)], 64, "sets of 3 lines"),
        ([Level(1024, 0)], 64, "ways"),
        ([Level(1024, True)], 64, "ways"),
        ([Level(960)], 48, "power of two"),
        ([Level(2**40)], 64, "at most"),
    ],
)
def test_an_impossible_cache_is_refused(levels, line, message):
    with pytest.raises(InputError, match=message):
        Cache(levels, line)


@pytest.mark.parametrize(
    ("addresses", "stores", "message"),
    [
        ([0, -8], False, "one is -8"),
        (np.array([0, -8], np.int32), False, "one is -8"),
        ([0, 2**61], False, "from 0 to"),
        ([0, 2**70], False, "integers"),
        ([0.0, 8.5], False, "integers"),
        ("0x40", False, "integers"),
        ([[0], [1, 2]], False, "different lengths"),
        ([0, 8], [True] * 3, "shape"),
        ([0, 8], [], "shape"),
        ([0, 8], ["r", "w"], "True or False"),
    ],
)
def test_a_bad_trace_is_refused_and_leaves_the_cache_as_it_was(addresses, stores, message):
    cache = Cache([Level(256)])
    with pytest.raises(InputError, match=message):
        cache.run(addresses, stores)
    assert cache.run([0]).memory.misses == 1


def test_a_cache_is_not_copied():
    with pytest.raises(InputError, match="cannot be copied"):
        copy.copy(Cache([Level(256)]))
