"""Claim functions of chapter 4: the least traffic of a product, and schedules that approach it."""

from collections.abc import Mapping, Sequence
from typing import Any

from bookkit.models import costs, parallel_product, pebbles, roofline
from bookkit.models import io_bounds as io
from bookkit.registry import claim_function
from bookkit.registry.series import median_rate, named, summarize_series
from bookkit.textbook.shared.products import square_flop


@claim_function(units={"m": "", "n": "", "k": "", "rows": "", "columns": "", "slab": ""})
def tile_shapes(run: Mapping[str, Any]) -> dict[str, Any]:
    """Each tile's rate against the roofs of the same run, streamed from memory and in slabs."""
    series = run["series"]
    peak = median_rate(series["roof_fma"], "flop")
    bandwidths = {
        level: median_rate(series[f"roof_{level}"], "bytes") for level in ("L1", "L2", "memory")
    }
    names = list(named(run, "streamed_"))
    tiles = {name: _tile(series, name, peak, bandwidths["memory"]) for name in names}
    about = series[f"streamed_{names[0]}"]["parameters"]
    flat, square = tiles[names[0]], tiles[names[-1]]
    caches = run["machine"]["advertised_cache_bytes"]
    return {
        **{name: about[name] for name in ("m", "n", "k")},
        "slab": series[f"slabs_{names[0]}"]["parameters"]["slab"],
        "work_flop": about["flop"],
        "tile_words": about["rows"] * about["columns"],
        "peak_flop_per_second": peak,
        "load_bytes_per_second": bandwidths,
        "size_bytes": {
            "registers": about["register_bytes"],
            "L1": caches["L1"],
            "L2": caches["L2"],
        },
        "tiles": tiles,
        "square_speedup": flat["streamed"]["median_seconds"] / square["streamed"]["median_seconds"],
        "traffic_ratio": flat["traffic_bytes"] / square["traffic_bytes"],
    }


def _tile(series: Mapping[str, Any], name: str, peak: float, bandwidth: float) -> dict[str, Any]:
    about = series[f"streamed_{name}"]["parameters"]
    flop, traffic = about["flop"], about["bytes"]
    timed = {}
    for way in ("streamed", "slabs"):
        times = summarize_series(series[f"{way}_{name}"])
        timed[way] = {
            "median_seconds": times["median_seconds"],
            "spread_fraction": times["spread_fraction"],
            "achieved_flop_per_second": times["achieved_flop_per_second"],
            "low_flop_per_second": flop / times["upper_quartile_seconds"],
            "high_flop_per_second": flop / times["lower_quartile_seconds"],
        }
    seconds = timed["streamed"]["median_seconds"]
    return {
        "rows": about["rows"],
        "columns": about["columns"],
        "traffic_bytes": traffic,
        "intensity": roofline.intensity(flop, traffic),
        **timed,
        "bound_fraction": roofline.time_bound(flop, traffic, peak, bandwidth) / seconds,
        "slab_speedup": seconds / timed["slabs"]["median_seconds"],
    }


@claim_function()
def levels(
    m: int,
    n: int,
    k: int,
    word: float,
    sizes: Mapping[str, float],
    bandwidths: Mapping[str, float],
    peak: float,
    square_traffic: float,
    square_rate: float,
) -> dict[str, Any]:
    """What each level of fast memory allows, beside the ridge of the link below it."""
    below = {"registers": "L1", "L1": "L2", "L2": "memory"}
    rows, above = {}, 0.0
    for level, source in below.items():
        above += sizes[level]
        ridge = roofline.ridge(peak, bandwidths[source])
        rows[level] = {
            "fast_bytes": above,
            "capacity_intensity": io.capacity_intensity(above, word),
            "source_bytes_per_second": bandwidths[source],
            "ridge": ridge,
            "needed_bytes": io.fast_bytes_for_intensity(ridge, word),
        }
    least = io.least_traffic_bytes(m, n, k, sizes["registers"], word)
    cached = io.least_traffic_bytes(m, n, k, above, word)
    return {
        "levels": rows,
        "register_words": sizes["registers"] / word,
        "register_bound_bytes": least,
        "square_excess_ratio": square_traffic / least,
        "cached_bound_bytes": cached,
        "cached_intensity": roofline.intensity(costs.gemm(m, n, k, word).flop, cached),
        "peak_speedup": peak / square_rate,
    }


@claim_function()
def compulsory(run: Mapping[str, Any], word: float) -> dict[str, Any]:
    """A product taken row by row through a cache that holds little more than B."""
    counts = run["counts"]["row_by_row"]
    order, work = counts["order"], square_flop(counts["order"])
    return {
        "order": order,
        "fast_words": counts["fast_words"],
        "compulsory_words": io.compulsory_words(order, order, order),
        "held_fraction": counts["fast_words"] / io.compulsory_words(order, order, order),
        "moved_words": counts["words"],
        "intensity": work / (word * counts["words"]),
        "write_allocate_words": counts["write_allocate_words"],
        "write_allocate_intensity": work / (word * counts["write_allocate_words"]),
    }


@claim_function()
def schedules(run: Mapping[str, Any], word: float) -> dict[str, Any]:
    """Simulated traffic against the bound, for three schedules and a range of orders."""
    counts = run["counts"]
    fast = counts["fast_words"]

    def bound(order: int) -> float:
        return io.least_traffic_words(order, order, order, fast)

    def judged(order: int, words: float) -> dict[str, float]:
        return {
            "moved_words": words,
            "intensity": square_flop(order) / (word * words),
            "bound_ratio": words / bound(order),
        }

    moved = {int(order): words for order, words in counts["words_by_order"].items()}
    largest, fragile = max(moved), counts["fragile"]
    small = fragile["order"]
    limit = io.capacity_intensity(word * fast, word)
    highest, knee = max((square_flop(n) / (word * bound(n)), n) for n in range(1, largest))
    return {
        "fast_words": fast,
        "fast_bytes": word * fast,
        "cube_order": counts["cube_order"],
        "tile_order": counts["tile_order"],
        "largest_order": largest,
        "capacity_intensity": limit,
        "crossover_order": io.crossover_order(fast),
        "knee_order": knee,
        "knee_excess_fraction": highest / limit - 1,
        "by_order": {
            str(order): {
                "bound_words": bound(order),
                **{name: judged(order, words) for name, words in moved[order].items()},
            }
            for order in moved
        },
        "write_allocate": judged(largest, counts["write_allocate_words"]),
        "fragile": {
            "order": small,
            "larger_tile_order": counts["tile_order"] + 1,
            "larger_tile_ratio": fragile["larger_tile_words"] / moved[small]["resident"],
            "line_bytes": fragile["line_bytes"],
            "long_line_ratio": fragile["long_line_words"] / moved[small]["resident"],
        },
    }


@claim_function()
def pebble_game(order: int, pebble_counts: Sequence[int]) -> dict[str, Any]:
    """The least traffic of a small outer product, by exhaustive search."""
    graph = pebbles.outer_product(order, order)
    return {
        "compulsory_words": io.compulsory_words(order, order, 1),
        "least_words": {str(red): pebbles.least_traffic(graph, red) for red in pebble_counts},
    }


@claim_function()
def published_caches(caches: Mapping[str, float], word: float) -> dict[str, Any]:
    """The intensity that each cache allows a large product, and the order from which it binds."""
    return {
        name: {
            "capacity_intensity": io.capacity_intensity(size, word),
            "crossover_order": io.crossover_order(size / word),
        }
        for name, size in caches.items()
    }


@claim_function()
def memory_for_ridge(peak: float, bandwidth: float, cache: float, word: float) -> dict[str, float]:
    """The fast memory that a large product needs to reach a device's ridge, and what it has."""
    ridge = roofline.ridge(peak, bandwidth)
    return {
        "ridge": ridge,
        "needed_bytes": io.fast_bytes_for_intensity(ridge, word),
        "capacity_intensity": io.capacity_intensity(cache, word),
    }


@claim_function()
def parallel(order: int, processors: int) -> dict[str, Any]:
    """The words that each processor receives in the 1D, 2D and 3D layouts."""
    grids = {f"{d}D": parallel_product.even_grid(processors, d) for d in (1, 2, 3)}
    return {
        "bound_words": parallel_product.least_exchanged_words(order, processors),
        "layouts": {
            name: {"received_words": parallel_product.received_words(order, order, order, grid)}
            for name, grid in grids.items()
        },
    }
