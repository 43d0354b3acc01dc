"""Claim functions of chapter 9: the matrix product's ladder, its predictions and its controls."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import median
from typing import Any

from bookkit.models import ladder
from bookkit.models.statistics import summarize
from bookkit.registry import claim_function
from bookkit.registry.series import named, paired_fields
from bookkit.textbook.shared.products import square_flop

Run = Mapping[str, Any]

RATE = "achieved_flop_per_second"
STEPS = ("naive", "reordered", "tiled", "registers", "packed", "threaded")


def _rates(run: Run, name: str) -> list[float]:
    """FLOP/s in each round, or B/s for a streaming probe."""
    series = run["series"][name]
    amount = series["parameters"].get("bytes") or series["parameters"]["flop"]
    return [amount / seconds for seconds in series["samples"]]


def _median(run: Run, name: str) -> float:
    return median(_rates(run, name))


def _spread(run: Run, name: str) -> dict[str, float]:
    rates = summarize(_rates(run, name))
    return {
        RATE: rates.median,
        "lower_quartile_flop_per_second": rates.lower_quartile,
        "upper_quartile_flop_per_second": rates.upper_quartile,
    }


def _compare(run: Run, name: str, base: str) -> dict[str, float]:
    return paired_fields(_rates(run, name), _rates(run, base))


@claim_function(units={"relative_error": "", "rows": "", "depth": "", "width": ""})
def steps(run: Run, word: int) -> dict[str, Any]:
    """Each step's rate beside the limit that probes in the same rounds give it, and its error."""
    series = run["series"]
    about = series["packed"]["parameters"]
    peak, threaded_peak = _median(run, "roof_fma"), _median(run, "roof_fma_threaded")
    bandwidths = {
        level: _median(run, f"roof_{probe}")
        for level, probe in (("L1", "L1_triad"), ("L2", "tile"), ("L3", "matrix"))
    }
    streaming = ladder.loop_intensity(1, 1, word)
    # The compiler joins two trips: C is loaded and stored once for two vectors of B.
    l1_intensity = ladder.loop_intensity(2, 4, word)
    l1_limit, l2_limit = l1_intensity * bandwidths["L1"], streaming * bandwidths["L2"]
    limits = {
        "naive": _median(run, "roof_add_chain"),
        "reordered": streaming * bandwidths["L3"],
        "tiled": min(l1_limit, l2_limit),
        "registers": peak,
        "packed": peak,
        "threaded": threaded_peak,
    }
    rows: dict[str, dict[str, float]] = {}
    for name in (*STEPS, "complete", "numpy", "numpy_threaded"):
        parameters = series[name]["parameters"]
        row = rows[name] = _spread(run, name)
        row["peak_fraction"] = row[RATE] / (peak if parameters["threads"] == 1 else threaded_peak)
        row["rows"] = parameters["rows"]
        row["relative_error"] = parameters["relative_error"]
        if name in limits:
            row["limit_flop_per_second"] = limits[name]
            row["limit_fraction"] = row[RATE] / limits[name]
    for before, after in pairwise(STEPS):
        rows[after]["gain_speedup"] = rows[after][RATE] / rows[before][RATE]
    depth, width = series["tiled_in_L1"]["parameters"]["tile"]
    return {
        "order": about["order"],
        "round_count": len(series["packed"]["samples"]),
        "work_flop": about["flop"],
        "matrix_bytes": word * about["order"] ** 2,
        "tile": {"depth": depth, "width": width},
        "cache_bytes": dict(run["machine"]["advertised_cache_bytes"]),
        "peak_flop_per_second": peak,
        "threaded_peak_flop_per_second": threaded_peak,
        "threaded_probe_speedup": threaded_peak / peak,
        "bandwidth_bytes_per_second": bandwidths,
        "L3_ridge": peak / bandwidths["L3"],
        "streaming_intensity": streaming,
        "tiled_limits": {
            "L1_intensity": l1_intensity,
            "L1_flop_per_second": l1_limit,
            "L1_peak_fraction": l1_limit / peak,
            "L2_flop_per_second": l2_limit,
        },
        "steps": rows,
        "headroom_ratio": peak / rows["packed"][RATE],
        "one_thread_speedup": rows["packed"][RATE] / rows["naive"][RATE],
    }


@claim_function()
def controls(run: Run) -> dict[str, Any]:
    """Products with one suspected cause taken away, and pairs compared round by round."""
    pairs = {
        "packed_over_numpy": ("packed", "numpy"),
        "threaded_over_numpy": ("threaded", "numpy_threaded"),
    }
    names = ("naive_short", "naive_short_unbroken", "reordered_scalar", "tiled_in_L1")
    return {
        "rates": {name: _spread(run, name) for name in names},
        "pairs": {name: _compare(run, *pair) for name, pair in pairs.items()},
        "simd_speedup": _median(run, "reordered") / _median(run, "reordered_scalar"),
        "short_order": run["series"]["naive_short"]["parameters"]["order"],
        "add_chain_flop_per_second": _median(run, "roof_add_chain"),
        "tiled_in_L1_peak_fraction": _median(run, "tiled_in_L1") / _median(run, "roof_fma"),
    }


@claim_function(units={"lanes": "", "rows": "", "vectors": ""})
def blocks(run: Run, word: int) -> dict[str, Any]:
    """Register blocks run alone in L1, beside the least of their three limits."""
    about = {name: series["parameters"] for name, series in named(run, "block_").items()}
    # Each limit is scaled to FLOP/s: a vector multiply-add, or a load that feeds one, is 2 × lanes.
    peak, chain = _median(run, "roof_fma"), _median(run, "roof_chain")
    loads = 2 * _median(run, "roof_L1_load") / word
    shapes: dict[str, dict[str, Any]] = {}
    for name, parameters in about.items():
        rows, vectors = parameters["rows"], parameters["vectors"]
        limits = ladder.block_limits(rows, vectors, peak=peak, chain=chain, loads=loads)
        shapes[name] = _spread(run, f"block_{name}") | {
            "rows": rows,
            "vectors": vectors,
            "sum_count": rows * vectors,
            "load_count": rows + vectors,
            "register_count": ladder.block_registers(rows, vectors),
            "predicted_flop_per_second": min(limits.values()),
            "prediction_fraction": _median(run, f"block_{name}") / min(limits.values()),
        }
    largest = max(shapes, key=lambda name: shapes[name]["sum_count"])
    return {
        "lanes": about["1x1"]["lanes"],
        "peak_flop_per_second": peak,
        "sums_for_peak_count": peak / chain,
        "loads_per_multiply_add_ratio": loads / peak,
        "shapes": shapes,
        "largest_peak_fraction": shapes[largest][RATE] / peak,
        "largest_from_L2_peak_fraction": _median(run, f"panel_{largest}") / peak,
    }


@claim_function()
def sizes(run: Run) -> dict[str, Any]:
    """Every step on one thread and NumPy at each order, and the peak of the same rounds."""
    orders = {name: series["parameters"]["order"] for name, series in named(run, "naive_").items()}
    rates = {
        step: {order: _spread(run, f"{step}_{order}") for order in orders}
        for step in (*STEPS[:-1], "numpy")
    }

    def ratios(step: str, base: str) -> dict[str, float]:
        return {order: rates[step][order][RATE] / rates[base][order][RATE] for order in orders}

    return {
        "order_count": orders,
        "round_count": len(run["series"]["roof_fma"]["samples"]),
        "peak_flop_per_second": _median(run, "roof_fma"),
        "rates": rates,
        "tiling_speedup": ratios("tiled", "reordered"),
        "one_thread_speedup": ratios("packed", "naive"),
        "over_numpy_speedup": ratios("packed", "numpy"),
    }


@claim_function()
def waits(run: Run) -> dict[str, Any]:
    """One tile packed and in place, by pages and order; and the product with A and C in cache."""
    packing = {}
    for name, series in named(run, "packed_").items():
        packing[name] = _compare(run, f"packed_{name}", f"registers_{name}") | {
            "order": series["parameters"]["order"],
            "in_place_flop_per_second": _median(run, f"registers_{name}"),
            "packed_flop_per_second": _median(run, f"packed_{name}"),
        }
    peak = _median(run, "roof_fma")
    return {
        "round_count": len(run["series"]["roof_fma"]["samples"]),
        "packing": packing,
        "kept_peak_fraction": {
            name: _median(run, f"kept_{name}") / peak for name in named(run, "kept_")
        },
    }


@claim_function()
def traffic(order: int, depth: int, width: int, word: int) -> dict[str, Any]:
    """The traffic below the cache that holds the tile, without tiles and with them."""
    untiled = word * ladder.reordered_words(order)
    moved = word * ladder.tiled_words(order, depth, width)
    return {
        "reordered_bytes": untiled,
        "tiled": {
            "tile_bytes": word * depth * width,
            "traffic_bytes": moved,
            "intensity": square_flop(order) / moved,
            "saving_ratio": untiled / moved,
        },
    }
