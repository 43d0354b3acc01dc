"""Chapter 16: our all-reduces, other people's, and the models of parallel training."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from bookkit.errors import InputError
from bookkit.models.overhead import fit_sweep
from bookkit.registry import claim_function
from bookkit.registry.series import median_seconds, named, quartile_rates, quartile_times
from bookkit.textbook.many_devices import parallel
from bookkit.textbook.many_devices.parallel import ALL_REDUCE, WORD_BYTES, sent
from bookkit.workloads.language_models.step import TRAINING_BYTES_PER_PARAMETER

Run = Mapping[str, Any]
Result = dict[str, Any]
PAIR = 2


def _slowest(run: Run, case: str) -> list[float]:
    """In each round, the time of the rank that took longest."""
    ranks = named(run, f"{case}_rank").values()
    return [max(times) for times in zip(*(rank["samples"] for rank in ranks), strict=True)]


def _fit(sizes: Sequence[float], seconds: Sequence[float], n: int) -> Result:
    fit = fit_sweep([sent(size, n) for size in sizes], seconds)
    if fit.plateau is None:
        raise InputError("this sweep does not reach a plateau. Add larger sizes.")
    latency = fit.fixed_seconds / ALL_REDUCE.steps(n)
    return {
        "fixed_seconds": fit.fixed_seconds,
        "step_count": ALL_REDUCE.steps(n),
        "latency_seconds": latency,
        "plateau_byte_per_second": fit.plateau,
        "half_rate_bytes": n * latency * fit.plateau,
        "worst_ratio": fit.worst_ratio,
    }


@claim_function()
def counted(run: Run) -> Result:
    """What the busiest rank sent, by our ring's count and by the kernel's count of gloo's."""
    rows = {}
    for count in sorted({int(name.partition("_")[0]) for name in named(run, "counted_")}):
        ranks = [rank["parameters"] for rank in named(run, f"counted_{count}_rank").values()]
        array = ranks[0]["array_bytes"]
        library = max(rank["library_written_bytes"] for rank in ranks)
        rows[str(count)] = {
            "predicted_bytes": sent(array, count),
            "ring_bytes": max(rank["ring_sent_bytes"] for rank in ranks),
            "message_count": max(rank["ring_messages"] for rank in ranks),
            "library_bytes": library,
            "extra_bytes": library - sent(array, count),
            "arrays_ratio": library / array,
        }
    return {"array_bytes": array, "by_ranks": rows}


@claim_function()
def loopback(run: Run) -> Result:
    """Two processes: a sweep of sizes with its fit, and an all-reduce to which one comes late."""
    sizes = sorted(
        {series["parameters"]["array_bytes"] for series in named(run, "reduce_").values()}
    )
    rows = {}
    for size in sizes:
        series = {
            "samples": _slowest(run, f"reduce_{size}"),
            "parameters": {"bytes": sent(size, PAIR)},
        }
        rows[str(size // 1024)] = (
            {"array_bytes": size} | quartile_times(series) | quartile_rates(series, "bytes")
        )
    ranks = run["series"]
    return {
        "round_count": len(ranks["late_rank0"]["samples"]),
        "by_kib": rows,
        "fit": _fit(sizes, [row["median_seconds"] for row in rows.values()], PAIR),
        "straggler": {
            "array_bytes": ranks["prompt_rank0"]["parameters"]["array_bytes"],
            "delay_seconds": ranks["late_rank0"]["parameters"]["delay_seconds"],
            "usual_seconds": median(_slowest(run, "prompt")),
            "punctual_seconds": median_seconds(ranks["late_rank0"]),
            "sleeper_seconds": median_seconds(ranks["late_rank1"]),
        },
    }


@claim_function()
def two_programs(run: Run) -> Result:
    """One gradient computed well and badly: alone, beside a copy, and with an all-reduce."""
    given = run["series"]["batched_alone_rank0"]["parameters"]
    result: Result = {"width_count": given["width"], "batch_count": given["batch"]}
    reduction = median(_slowest(run, "prompt"))
    for program in ("batched", "one_by_one"):
        times = {
            way: quartile_times({"samples": _slowest(run, f"{program}_{way}")})
            for way in ("alone", "apart", "together")
        }
        alone, apart, together = (way["median_seconds"] for way in times.values())
        result[program] = times | {
            "predicted_fraction": alone / (alone + reduction),
            "efficiency_fraction": alone / together,
            "against_control_fraction": apart / together,
        }
    slow, fast = (result[name]["together"]["median_seconds"] for name in ("one_by_one", "batched"))
    return result | {"reduction_seconds": reduction, "batched_speedup": slow / fast}


@claim_function()
def a100_sweep(sizes: list[float], seconds: list[float], devices: int, bandwidth: float) -> Result:
    """A published sweep as rates, and the ring's model fitted to it."""
    fit = _fit(sizes, seconds, devices)
    rows = {}
    for size, time in zip(sizes, seconds, strict=True):
        bus = sent(size, devices) / time
        model = parallel.ring_time(
            size, devices, fit["latency_seconds"], fit["plateau_byte_per_second"]
        )
        rows[str(round(size / 1024))] = {
            "array_bytes": size,
            "time_seconds": time,
            "algorithm_byte_per_second": size / time,
            "bus_byte_per_second": bus,
            "model_byte_per_second": sent(size, devices) / model,
            "fraction_of_link": bus / bandwidth,
            "algorithm_fraction_of_link": size / time / bandwidth,
            "algorithm_fraction_of_headline": size / time / (2 * bandwidth),
            "bus_fraction_of_headline": bus / (2 * bandwidth),
        }
    return {"headline_byte_per_second": 2 * bandwidth, "by_kib": rows, "fit": fit}


@claim_function()
def h200_sweep(
    sizes: list[float], bus: list[float], ring_bandwidth: float, devices: int, bandwidth: float
) -> Result:
    """A bus bandwidth above the link's, counted again for a switch that adds."""
    array, seconds = sizes[-1], sent(sizes[-1], devices) / bus[-1]
    carried = parallel.sent_to_switch(array, devices) / seconds
    return {
        "array_bytes": array,
        "time_seconds": seconds,
        "bus_byte_per_second": bus[-1],
        "fraction_of_link": bus[-1] / bandwidth,
        "headline_byte_per_second": 2 * bandwidth,
        "ring_arrays_ratio": sent(1, devices),
        "switch_arrays_ratio": parallel.sent_to_switch(1, devices),
        "carried_byte_per_second": carried,
        "carried_fraction_of_link": carried / bandwidth,
        "ring_fraction_of_link": ring_bandwidth / bandwidth,
        "switch_speedup": bus[-1] / ring_bandwidth,
    }


@claim_function(units={"*tokens": "token"})
def splits(
    peak: float,
    memory_bandwidth: float,
    link_bandwidth: float,
    port_bandwidth: float,
    node: int,
    devices: int,
    width: int,
    weights: float,
    microbatches: int,
    chance: float,
) -> Result:
    """The thresholds of data, sharded, tensor and pipeline parallelism, on one kind of device."""
    links = {
        "node": (node, link_bandwidth),
        "all_ports": (devices, node * port_bandwidth),
        "one_port": (devices, port_bandwidth),
    }
    return {
        "memory_ridge": peak / memory_bandwidth,
        "link_ridge": peak / link_bandwidth,
        "data": {
            name: {
                "device_count": n,
                "link_byte_per_second": link,
                "batch_tokens": round(parallel.hiding_batch(n, peak, link)),
                "total_tokens": n * round(parallel.hiding_batch(n, peak, link)),
            }
            for name, (n, link) in links.items()
        },
        "state_each_bytes": TRAINING_BYTES_PER_PARAMETER,
        "word_bytes": WORD_BYTES,
        "state_bytes": TRAINING_BYTES_PER_PARAMETER * weights,
        "sharded_ratio": parallel.sharded_sent(1, node) / sent(WORD_BYTES, node),
        "tensor_node_fraction": parallel.tensor_ratio(width, node, peak, link_bandwidth),
        "tensor_ports_ratio": parallel.tensor_ratio(width, devices, peak, node * port_bandwidth),
        "bubble_fraction": parallel.bubble(node, microbatches),
        "late_node_fraction": parallel.any_late(chance, node),
        "late_all_fraction": parallel.any_late(chance, devices),
    }


@claim_function(units={"rate": "token/s"})
def strong_scaling(rates: dict[str, float], layers: int, width: int, bandwidth: float) -> Result:
    """Decoding one stream on several devices: the time beyond a perfect split, and its bytes."""
    reductions, array = parallel.REDUCTIONS_A_LAYER * layers, WORD_BYTES * width
    rows = {}
    for name, rate in rates.items():
        n = int(name)
        excess = 1 / rate - 1 / (n * rates["1"])
        rows[name] = {
            "rate": rate,
            "token_seconds": 1 / rate,
            "efficiency_fraction": rate / (n * rates["1"]),
            "excess_seconds": excess,
            "excess_each_seconds": excess / reductions,
            "bytes_seconds": reductions * sent(array, n) / bandwidth,
        }
    return {"reduction_count": reductions, "array_bytes": array, "by_devices": rows}


@claim_function()
def weak_scaling(rates: dict[str, float], utilisation: float, batch: int, devices: int) -> Result:
    """The rate of each device in a large run, over that in one node."""
    return {"efficiency_fraction": rates["cluster"] / rates["node"]}


@claim_function()
def ring_exercise(array_bytes: float, devices: int, bandwidth: float, latency: float) -> Result:
    return {
        "sent_bytes": sent(array_bytes, devices),
        "step_count": ALL_REDUCE.steps(devices),
        "time_seconds": parallel.ring_time(array_bytes, devices, latency, bandwidth),
        "half_rate_bytes": devices * latency * bandwidth,
        "slips": {
            "one_phase_bytes": sent(array_bytes, devices, "all-gather"),
            "no_latency_seconds": parallel.ring_time(array_bytes, devices, 0, bandwidth),
            "one_message_bytes": latency * bandwidth,
        },
    }


@claim_function(units={"*tokens": "token"})
def batch_exercise(peak: float, bandwidth: float, devices: int) -> Result:
    return {
        "batch_tokens": parallel.hiding_batch(devices, peak, bandwidth),
        "slips": {"ridge_tokens": peak / bandwidth},
    }


@claim_function()
def waiting_exercise(stages: int, microbatches: int, chance: float, devices: int) -> Result:
    return {
        "bubble_fraction": parallel.bubble(stages, microbatches),
        "late_fraction": parallel.any_late(chance, devices),
        "slips": {
            "over_busy_fraction": (stages - 1) / microbatches,
            "summed_fraction": chance * devices,
        },
    }
