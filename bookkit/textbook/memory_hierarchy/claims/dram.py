"""Claim functions of chapter 3: what one core gets from main memory, and what a miss costs."""

from collections.abc import Mapping
from typing import Any

from bookkit.registry import claim_function
from bookkit.registry.series import (
    median_rate,
    named,
    paired_fields,
    quartile_rates,
)
from bookkit.textbook.memory_hierarchy import caches
from bookkit.textbook.memory_hierarchy.chases import fetched_rates, step_seconds

Data = Mapping[str, Any]

# The lines that a sweep fetches, write-allocate included, for each that it counts.
FETCHED_SHARE = {"load": 1, "copy": 1, "copy_nt": 1 / 2, "update": 1 / 2}
VARIATIONS = ("small_pages", "four_streams", "sixteenth", "eighth")


def _sweep(series: Data) -> dict[str, float]:
    """A sweep's counted rate, and the rate at which it fetches lines."""
    about = series["parameters"]
    return {
        "array_bytes": about["working_set_bytes"],
        **quartile_rates(series, "bytes"),
        "best_bytes_per_second": about["bytes"] / min(series["samples"]),
        "fetched_bytes_per_second": median_rate(series, "bytes") * FETCHED_SHARE[about["kernel"]],
    }


def _seconds_per_byte(series: Data) -> list[float]:
    return [sample / series["parameters"]["bytes"] for sample in series["samples"]]


@claim_function()
def sweeps(run: Data, array_bytes: int) -> dict[str, Any]:
    """One thread's read, copies and update at one working set, from any run that timed them."""
    return {
        about["kernel"]: _sweep(series)
        for series in run["series"].values()
        if (about := series["parameters"]).get("kernel") in FETCHED_SHARE
        and about["threads"] == 1
        and abs(about["working_set_bytes"] / array_bytes - 1) < 0.01
    }


@claim_function()
def variations(run: Data) -> dict[str, Any]:
    """One core's sweeps of main memory, each against the plain read of the same round."""
    series = run["series"]
    plain = _seconds_per_byte(series["load"])
    return {"load": _sweep(series["load"])} | {
        name: _sweep(series[name])
        | {"speedup": paired_fields(plain, _seconds_per_byte(series[name]))}
        for name in ("copy", "copy_nt", "update", *VARIATIONS)
    }


@claim_function()
def prefetching(run: Data, line_bytes: int) -> dict[str, Any]:
    """The lines in flight of random chases and of a stream, and two controls for the gap."""
    series = run["series"]
    most = max(
        fetched_rates(chase, line_bytes)["achieved_bytes_per_second"]
        for chase in named(run, "chains_").values()
    )
    ordered = series["ordered"]
    latency = step_seconds(series["chains_1"])
    translated = step_seconds(series["translated"])
    stream = median_rate(series["load"], "bytes")
    return {
        "translated_seconds": translated,
        "stream_line_count": caches.bytes_in_flight(stream, translated) / line_bytes,
        "ordered": fetched_rates(ordered, line_bytes) | {"step_seconds": step_seconds(ordered)},
        "random_bytes_per_second": most,
        "random_line_count": caches.bytes_in_flight(most, latency) / line_bytes,
    }


@claim_function()
def miss_cost(
    rate: float, misses: float, line_bytes: int, latency: float, stream_bandwidth: float
) -> dict[str, float]:
    """What a product's rate and its L2 misses for each multiply-add ask of the level below."""
    seconds = 2 / rate
    fetched = misses * line_bytes / seconds
    return {
        "multiply_add_seconds": seconds,
        "fetched_bytes_per_second": fetched,
        "line_count": caches.bytes_in_flight(fetched, latency) / line_bytes,
        "stream_line_count": caches.bytes_in_flight(stream_bandwidth, latency) / line_bytes,
    }
