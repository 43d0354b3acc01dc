"""Claim functions of chapter 3: the levels, requests in flight, write-allocate and conflicts."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import costs, roofline
from bookkit.models.io_bounds import least_traffic_bytes
from bookkit.registry import claim_function
from bookkit.registry.series import median_rate, named, quartile_rates
from bookkit.textbook.memory_hierarchy import caches
from bookkit.textbook.memory_hierarchy.chases import fetched_rates, step_seconds, step_times

Data = Mapping[str, Any]


@claim_function()
def working_set(run: Data) -> dict[str, Any]:
    """Streaming bandwidth and the latency of a dependent load at each size, and a cold pass."""
    by_kib = {}
    for size, load in named(run, "load_").items():
        chase, moved = run["series"][f"chase_{size}"], load["parameters"]["bytes"]
        by_kib[str(int(size) // 1024)] = {
            "array_bytes": int(size),
            **quartile_rates(load, "bytes"),
            "best_bytes_per_second": moved / min(load["samples"]),
            "worst_bytes_per_second": moved / max(load["samples"]),
            "latency": step_times(chase)
            | {"best_seconds": min(chase["samples"]) / chase["parameters"]["steps"]},
        }
    warm, cold = run["series"]["warm"], run["series"]["cold"]
    return {
        "by_kib": by_kib,
        "sample_count": len(warm["samples"]),
        "advertised_bytes": run["machine"]["advertised_cache_bytes"],
        "one_pass": {
            "array_bytes": warm["parameters"]["bytes"],
            "warm": quartile_rates(warm, "bytes"),
            "cold": quartile_rates(cold, "bytes"),
            "warm_speedup": median_rate(warm, "bytes") / median_rate(cold, "bytes"),
        },
    }


@claim_function()
def translation(run: Data) -> dict[str, Any]:
    """The latency of one set of lines, packed together and spread over small and huge pages."""
    by_lines: dict[str, Any] = {}
    for lines, packed in named(run, "packed_").items():
        layouts = ("packed", "small", "huge")
        by_lines[lines] = {
            "line_count": int(lines),
            "data_bytes": packed["parameters"]["working_set_bytes"],
            **{name: step_times(run["series"][f"{name}_{lines}"]) for name in layouts},
        }
    return {"by_lines": by_lines}


@claim_function()
def in_flight(run: Data, line_bytes: int) -> dict[str, Any]:
    """The lines that independent chases fetch, against Little's law at one chase's latency."""
    chases = named(run, "chains_")
    latency = step_seconds(chases["1"])
    by_chains = {}
    for chains, series in chases.items():
        by_chains[chains] = {
            "chain_count": int(chains),
            "step_seconds": step_seconds(series),
            **fetched_rates(series, line_bytes),
            "model_bytes_per_second": caches.latency_bound_bandwidth(
                int(chains), line_bytes, latency
            ),
        }
    stream = median_rate(run["series"]["load"], "bytes")
    return {
        "latency_seconds": latency,
        "by_chains": by_chains,
        "stream_bytes_per_second": stream,
        "stream_line_count": caches.bytes_in_flight(stream, latency) / line_bytes,
    }


@claim_function()
def write_allocate(run: Data) -> dict[str, Any]:
    """Copies with ordinary and non-temporal stores, and an update in place."""
    copy, triad = costs.copy(1, 1), costs.triad(1, 1)
    fetched = {"copy": copy.read_bytes + copy.written_bytes, "copy_nt": 1, "update": 1}
    result: dict[str, Any] = {
        "model_copy_ratio": copy.write_allocate_bytes / copy.traffic_bytes,
        "model_triad_ratio": triad.write_allocate_bytes / triad.traffic_bytes,
        "model_reads_ratio": fetched["copy"] / fetched["copy_nt"],
    }
    for team, key in (("one", "one_thread"), ("all", "all_threads")):
        kernels = {name: run["series"][f"{name}_{team}"] for name in fetched}
        result[key] = {
            name: quartile_rates(series, "bytes")
            | {
                "fetched_bytes_per_second": median_rate(series, "bytes")
                * fetched[name]
                / copy.traffic_bytes
            }
            for name, series in kernels.items()
        } | {
            "non_temporal_speedup": median_rate(kernels["copy_nt"], "bytes")
            / median_rate(kernels["copy"], "bytes")
        }
    return result


@claim_function()
def row_pitch(run: Data, word_bytes: int) -> dict[str, Any]:
    """The naive product's rate by order, row pitch and page size, and the roofs of its rounds."""
    result: dict[str, Any] = {
        f"{pages}_pages": {
            layout: {
                "order": series["parameters"]["order"],
                "pitch_words": series["parameters"]["pitch"],
                "pitch_bytes": series["parameters"]["pitch"] * word_bytes,
                **quartile_rates(series, "flop"),
            }
            for layout, series in named(run, f"{pages}_").items()
        }
        for pages in ("huge", "small")
    }
    rate = {layout: median_rate(series, "flop") for layout, series in named(run, "huge_").items()}
    roofs = named(run, "roof_")
    return result | {
        "row_count": run["series"]["huge_1024_1024"]["parameters"]["rows"],
        "collapse_ratio": rate["1000_1000"] / rate["1024_1024"],
        "padding_words": 1040 - 1024,
        "padding_speedup": rate["1024_1040"] / rate["1024_1024"],
        "extra_data_fraction": (1024 / 1000) ** 2 - 1,
        "peak_flop_per_second": median_rate(roofs.pop("fma"), "flop"),
        "roof_bytes_per_second": {
            level: median_rate(series, "bytes") for level, series in roofs.items()
        },
    }


@claim_function(units={"*_misses": "ratio"})
def conflict_misses(run: Data, word_bytes: int) -> dict[str, Any]:
    """Simulated misses for each multiply-add, beside the lines of a column that L2 can hold."""
    counts = run["counts"]
    line, l2 = counts["line_bytes"], counts["caches"]["L2"]

    def per_multiply_add(misses: Data) -> dict[str, float]:
        return {f"{name}_misses": misses[name] / misses["multiply_adds"] for name in ("L1", "L2")}

    by_layout = {}
    for layout, misses in counts["misses"].items():
        order, pitch = map(int, layout.split("_"))
        by_layout[layout] = per_multiply_add(misses) | {"column_bytes": order * line}
        if pitch * word_bytes % line == 0:
            held = caches.lines_held(l2["bytes"], l2["ways"], line, pitch * word_bytes)
            by_layout[layout] |= {
                "stride_line_count": pitch * word_bytes // line,
                "used_set_count": held // l2["ways"],
                "held_line_count": held,
            }
    return {
        "line_words": line // word_bytes,
        "word_of_line_fraction": word_bytes / line,
        **{
            name: {
                "capacity_bytes": cache["bytes"],
                "way_count": cache["ways"],
                "set_count": caches.set_count(cache["bytes"], cache["ways"], line),
            }
            for name, cache in counts["caches"].items()
        },
        "by_layout": by_layout,
        "fully_associative": per_multiply_add(counts["fully_associative"]),
        "traffic_ratio": by_layout["1024_1024"]["L2_misses"] / by_layout["1000_1000"]["L2_misses"],
    }


@claim_function()
def boundaries(
    misses: Data, timed: Data, peak: float, bandwidths: Data, line_bytes: int, word_bytes: int
) -> dict[str, Any]:
    """The naive product's intensity and ceiling at each boundary, named for the level below it."""
    result = {}
    for layout in ("1000_1000", "1024_1024"):
        order, rate = timed[layout]["order"], timed[layout]["achieved_flop_per_second"]
        cost = costs.gemm(order, order, order, word_bytes)
        traffic = {
            below: misses[layout][f"{above}_misses"] * order**3 * line_bytes
            for above, below in (("L1", "L2"), ("L2", "L3"))
        } | {"DRAM": cost.traffic_bytes}
        seconds, limit = caches.hierarchical_bound(cost.flop, peak, traffic, bandwidths)
        result[str(order)] = {
            **{
                name: {
                    "intensity": cost.flop / moved,
                    "ceiling_flop_per_second": roofline.ceiling(
                        cost.flop / moved, peak, bandwidths[name]
                    ),
                }
                for name, moved in traffic.items()
            },
            "limit": limit,
            "fraction_of_bound": roofline.fraction_of_bound(seconds, cost.flop / rate),
        }
    return result


@claim_function()
def gh200_caches(
    order: int,
    drop_order: int,
    tf32: Data,
    gpu_cache: int,
    cpu_l2: int,
    cpu_l3: int,
    word_bytes: int,
) -> dict[str, Any]:
    """The published products' matrices against the GH200's caches, and the bound of a warm call."""
    small, large = (costs.gemm(n, n, n, word_bytes) for n in (order, drop_order))
    warm_bytes = least_traffic_bytes(order, order, order, gpu_cache, word_bytes, cold=False)
    bound = roofline.time_bound(
        small.flop, warm_bytes, tf32["peak_flop_per_second"], tf32["bandwidth_byte_per_second"]
    )
    return {
        "warm": {
            "footprint_bytes": small.footprint_bytes,
            "fraction_of_cache": small.footprint_bytes / gpu_cache,
            "least_traffic_bytes": warm_bytes,
            "ceiling_flop_per_second": small.flop / bound,
            "fraction_of_bound": roofline.fraction_of_bound(bound, tf32["seconds"]),
        },
        "drop": {
            "footprint_bytes": large.footprint_bytes,
            "fraction_of_cache": large.footprint_bytes / cpu_l3,
            "held_line_count": cpu_l2 / (drop_order * word_bytes),
        },
    }


@claim_function()
def host_link(peak: float, memory: float, link: float, word_bytes: int) -> dict[str, Any]:
    """An accelerator's ridge, and the order of product that reaches it, at two boundaries."""
    ridges = {"device": roofline.ridge(peak, memory), "host": roofline.ridge(peak, link)}
    return {
        name: {"ridge": ridge, "ridge_order": costs.ridge_order(ridge, word_bytes)}
        for name, ridge in ridges.items()
    }
