from itertools import product

import pytest
from cache_model import Model, traffic

from bookkit.errors import InputError
from bookkit.kernels.cache import Cache, Level
from bookkit.kernels.cache_products import (
    Naive,
    Packed,
    Registers,
    Reordered,
    Resident,
    Tiled,
    simulate_product,
)
from bookkit.models.io_bounds import least_traffic_bytes, resident_tile_words

SCHEDULES = [
    Naive(),
    Reordered(),
    Tiled(4, 6),
    Registers(5, 8, 3, 4),
    Packed(5, 8, 3, 4),
    Resident(4, 5),
    Resident(4, 4, 4),
]


def cut(indices, size):
    return [indices[start : start + size] for start in range(0, len(indices), size)]


def accesses(schedule, m, n, k):
    """The schedule written out again, as (matrix, row, column, is_store)."""

    def add_rows(rows, columns, terms, zeroed):
        for i, p in product(rows, terms):
            yield "a", i, p, False
            for j in columns:
                yield "b", p, j, False
                yield from [("c", i, j, False)] * (zeroed or p > 0) + [("c", i, j, True)]

    match schedule:
        case Naive():
            for i, j in product(m, n):
                for p in k:
                    yield from [("a", i, p, False), ("b", p, j, False)]
                yield "c", i, j, True
        case Reordered():
            yield from accesses(Tiled(len(k), len(n)), m, n, k)
        case Tiled(depth, width):
            yield from (("c", i, j, True) for i, j in product(m, n))
            for columns, terms in product(cut(n, width), cut(k, depth)):
                yield from add_rows(m, columns, terms, True)
        case Resident(height, width, depth):
            for tile in product(cut(m, height), cut(n, width), cut(k, depth)):
                yield from add_rows(*tile, False)
        case Registers(depth, width, rows, columns):
            for tile, terms in product(cut(n, width), cut(k, depth)):
                where = {(p, j): ("b", p, j) for p, j in product(terms, tile)}
                for p, j in where if isinstance(schedule, Packed) else ():
                    panel, lane = divmod(j - tile[0], columns)
                    row = panel * (len(terms) + 1) + p - terms[0]
                    where[p, j] = "scratch", 0, row * columns + lane
                    yield from [("b", p, j, False), (*where[p, j], True)]
                for down, across in product(cut(m, rows), cut(tile, columns)):
                    for p in terms:
                        yield from ((*where[p, j], False) for j in across)
                        yield from (("a", i, p, False) for i in down)
                    for i, j in product(down, across):
                        yield from [("c", i, j, False)] * (terms[0] > 0) + [("c", i, j, True)]


@pytest.mark.parametrize("schedule", SCHEDULES, ids=repr)
@pytest.mark.parametrize(("word", "padding", "fetch"), [(4, 0, True), (8, 1, False)])
def test_each_schedule_equals_its_trace_in_the_model(schedule, word, padding, fetch):
    m, n, k, line = 10, 15, 13, 16
    levels = [Level(8 * line, 2), Level(24 * line)]
    start, row_words, end = {}, {"a": k + padding, "b": n + padding, "c": n + padding}, 0
    for name, rows in (("a", m), ("b", k), ("c", m), ("scratch", 0)):
        start[name] = end = end + -end % line
        end += rows * row_words.setdefault(name, 0) * word
    trace = [
        (start[name] + (row * row_words[name] + column) * word, store)
        for name, row, column, store in accesses(schedule, range(m), range(n), range(k))
    ]
    cache = Cache(levels, line, fetch_on_store=fetch)
    counts = simulate_product(cache, schedule, m, n, k, word_bytes=word, padding=padding)
    assert counts.accesses == len(trace)
    assert traffic(counts) == Model(levels, line, fetch).run(trace)


@pytest.mark.parametrize("schedule", SCHEDULES, ids=repr)
@pytest.mark.parametrize("fetch", [True, False])
def test_no_schedule_beats_the_bound_cold_or_warm(schedule, fetch):
    for shape, words in product([(24, 24, 24), (40, 30, 2), (1, 30, 40)], [8, 40, 150, 2000]):
        cache = Cache([Level(4 * words)], 4, fetch_on_store=fetch)
        # The registers are fast memory too: a block of sums, a row of B and one entry of A.
        fast = 4 * (words + (3 * 4 + 4 + 1 if isinstance(schedule, Registers) else 1))
        for cold in (True, False):
            moved = simulate_product(cache, schedule, *shape, write_back=cold).memory.traffic_bytes
            assert moved >= least_traffic_bytes(*shape, fast, reads_c=fetch, cold=cold)


def test_a_resident_tile_comes_within_a_quarter_of_the_bound():
    moved = simulate_product(Cache([Level(4096)], 4), Resident(30, 30), 240, 240, 240).memory
    assert moved.traffic_bytes == 4 * (2 * 240**3 // 30 + 2 * 240**2)
    assert 1 < moved.traffic_bytes / least_traffic_bytes(240, 240, 240, 4096) < 1.25


def test_the_formula_for_a_resident_tile_holds_with_ragged_edges():
    cache = Cache([Level(4 * 80)], 4, fetch_on_store=False)
    moved = simulate_product(cache, Resident(5, 8), 23, 30, 90).memory.traffic_bytes
    assert moved == 4 * resident_tile_words(23, 30, 90, 5, 8)


@pytest.mark.parametrize(
    ("schedule", "shape", "options", "message"),
    [
        ("naive", (4, 4, 4), {}, "such as Naive"),
        (Naive, (4, 4, 4), {}, "such as Naive"),
        (Tiled(0, 4), (4, 4, 4), {}, "depth"),
        (Resident(4, 2.5), (4, 4, 4), {}, "width"),
        (Naive(), (4, -4, 4), {}, "n must"),
        (Naive(), (4096, 4096, 4096), {}, "limit"),
        (Naive(), (4, 4, 4), {"word_bytes": 3}, "power of two"),
        (Naive(), (4, 4, 4), {"word_bytes": 32}, "wider than a line"),
        (Naive(), (4, 4, 4), {"padding": -1}, "padding"),
    ],
)
def test_bad_arguments_are_refused(schedule, shape, options, message):
    with pytest.raises(InputError, match=message):
        simulate_product(Cache([Level(256)], 16), schedule, *shape, **options)
