"""Claim functions for the experiments of chapter 6: each mistake beside its control."""

from collections.abc import Mapping
from statistics import fmean, median
from typing import Any

from bookkit.models.statistics import paired_ratios
from bookkit.registry import claim_function
from bookkit.registry.series import Series, median_rate, named, summarize_series
from bookkit.textbook.timing.stopwatch import reading_per_call

KEPT = (
    "median_seconds",
    "lower_quartile_seconds",
    "upper_quartile_seconds",
    "achieved_flop_per_second",
    "achieved_bytes_per_second",
)


def _brief(series: Series, calls: int = 1) -> dict[str, float]:
    """The median and quartiles of a series, for each of the `calls` that one sample holds."""
    summary = summarize_series({**series, "samples": [s / calls for s in series["samples"]]})
    return {name: summary[name] for name in KEPT if name in summary}


def _ratio(top: Series, bottom: Series) -> float:
    """A ratio of medians, so that a reader can redo it from the times printed beside it."""
    return float(median(top["samples"]) / median(bottom["samples"]))


def _cold_against_warm(cold: Series, warm: Series) -> dict[str, float]:
    slowdowns = paired_ratios(cold["samples"], warm["samples"])
    return {
        "cold_ratio": _ratio(cold, warm),
        "cold_slower_count": sum(ratio > 1 for ratio in slowdowns),
        "round_count": len(slowdowns),
    }


@claim_function(units={"calls": ""})
def clock(run: Mapping[str, Any]) -> dict[str, Any]:
    """The time read for each call as a batch grows, and a product on fine and coarse clocks."""
    batches = named(run, "batch_")
    overhead = median(batches.pop("0")["samples"])
    by_calls = {key: {"calls": int(key), **_brief(s, int(key))} for key, s in batches.items()}
    call = by_calls[max(by_calls, key=int)]["median_seconds"]
    for key, row in by_calls.items():
        row["model_seconds"] = reading_per_call(call, overhead, int(key))
    fine, coarse = run["series"]["fine"], run["series"]["coarse"]
    tick = coarse["parameters"]["tick_seconds"]
    return {
        "overhead_seconds": overhead,
        "call_seconds": call,
        "single_call_ratio": by_calls["1"]["median_seconds"] / call,
        "by_calls": by_calls,
        "fine": {
            "tick_seconds": fine["parameters"]["tick_seconds"],
            "median_seconds": median(fine["samples"]),
        },
        "coarse": {
            "tick_seconds": tick,
            "sample_count": len(coarse["samples"]),
            "zero_fraction": fmean(sample < tick / 2 for sample in coarse["samples"]),
        },
    }


@claim_function()
def warm_up(run: Mapping[str, Any]) -> dict[str, Any]:
    """The time and page faults of each of a new process's first calls."""
    calls = named(run, "call_")
    first, last = calls["1"], calls[max(calls, key=int)]
    return {
        "order": first["parameters"]["order"],
        "process_count": len(first["samples"]),
        "first_to_last_ratio": _ratio(first, last),
        "by_call": {
            key: {**_brief(series), "fault_count": series["parameters"]["page_faults"]}
            for key, series in calls.items()
        },
    }


@claim_function()
def queue(run: Mapping[str, Any]) -> dict[str, Any]:
    """Products called directly, launched and waited for, and only launched, beside the peak."""
    peak = median_rate(run["series"]["roof"], "flop")
    by_order: dict[str, dict[str, Any]] = {}
    for way in ("direct", "waited", "launch"):
        for key, series in named(run, f"{way}_").items():
            bound = series["parameters"]["flop"] / peak
            row = by_order.setdefault(key, {"order": int(key), "bound_seconds": bound})
            row[way] = {**_brief(series), "fraction_of_peak": bound / median(series["samples"])}
    launches = [row["launch"]["median_seconds"] for row in by_order.values()]
    behind = run["series"]["behind"]
    bounds = [row["bound_seconds"] for row in by_order.values()]
    return {
        "peak_flop_per_second": peak,
        "by_order": by_order,
        "work_range_ratio": max(bounds) / min(bounds),
        "least_launch_seconds": min(launches),
        "most_launch_seconds": max(launches),
        "behind": {
            **_brief(behind),
            "order": behind["parameters"]["order"],
            "earlier_order": behind["parameters"]["earlier_order"],
        },
    }


@claim_function()
def deleted_work(run: Mapping[str, Any]) -> dict[str, Any]:
    """The time of each loop against its length, and for each hash at the greatest length."""
    result: dict[str, Any] = {}
    for name in ("discarded", "repeated", "independent", "chained"):
        lengths = {key: _brief(series) for key, series in named(run, f"{name}_").items()}
        longest = max(lengths, key=int)
        per_hash = lengths[longest]["median_seconds"] / int(longest)
        result[name] = {"by_length": lengths, "hash_seconds": per_hash}
    latency_ratio = result["chained"]["hash_seconds"] / result["independent"]["hash_seconds"]
    return result | {"longest_count": int(longest), "chained_to_independent_ratio": latency_ratio}


@claim_function()
def memory_state(run: Mapping[str, Any]) -> dict[str, Any]:
    """Copies to new and touched pages, reads of unwritten zeros, and warm and cold reads."""
    series = run["series"]
    result: dict[str, Any] = {name: _brief(each) for name, each in series.items()}
    for pages in ("small", "huge"):
        fresh, touched = series[f"fresh_{pages}"], series[f"touched_{pages}"]
        for state, each in (("fresh", fresh), ("touched", touched)):
            result[f"{state}_{pages}"]["fault_count"] = each["parameters"]["page_faults"]
        result[f"{pages}_pages_ratio"] = _ratio(fresh, touched)
    fresh, touched = result["fresh_small"], result["touched_small"]
    extra = fresh["median_seconds"] - touched["median_seconds"]
    return result | {
        "copy_array_bytes": series["fresh_small"]["parameters"]["array_bytes"],
        "fault_seconds": extra / fresh["fault_count"],
        "zeros_array_bytes": series["written_zeros"]["parameters"]["bytes"],
        "unwritten_speedup": _ratio(series["written_zeros"], series["unwritten_zeros"]),
        "cached_array_bytes": series["warm"]["parameters"]["bytes"],
        **_cold_against_warm(series["cold"], series["warm"]),
    }


@claim_function()
def input_values(run: Mapping[str, Any]) -> dict[str, Any]:
    """Each call's time on special values, against its time on ordinary ones."""
    result: dict[str, Any] = {}
    for call in ("product", "multiply", "sine", "select"):
        kinds = named(run, f"{call}_")
        result[call] = {
            kind: {**_brief(series), "time_ratio": _ratio(series, kinds["ordinary"])}
            for kind, series in kinds.items()
        }
    about = run["series"]["product_ordinary"]["parameters"]
    return result | {
        "order": about["order"],
        "element_count": about["elements"],
        "sorted_speedup": 1 / result["select"]["sorted"]["time_ratio"],
    }


@claim_function()
def oversubscription(run: Mapping[str, Any]) -> dict[str, Any]:
    """A product's time and context switches against its threads."""
    family = named(run, "threads_")
    about = family["1"]["parameters"]
    by_threads = {
        key: {
            **_brief(series),
            "threads": int(key),
            "switch_count": series["parameters"]["context_switches"],
            "time_ratio": _ratio(series, family[str(about["cpus"])]),
        }
        for key, series in family.items()
    }
    for row in by_threads.values():
        if row["switch_count"]:
            # Each CPU is switched on its own, so a CPU sees its share of the switches.
            row["turn_seconds"] = row["median_seconds"] * about["cpus"] / row["switch_count"]
    return {"order": about["order"], "cpu_count": about["cpus"], "by_threads": by_threads}


@claim_function()
def cache_state(run: Mapping[str, Any]) -> dict[str, Any]:
    """One call on warm and on cold data, beside the call repeated and on an array in DRAM."""
    series = run["series"]
    return {name: _brief(each) for name, each in series.items()} | {
        "array_bytes": series["warm"]["parameters"]["bytes"],
        **_cold_against_warm(series["cold"], series["warm"]),
    }
