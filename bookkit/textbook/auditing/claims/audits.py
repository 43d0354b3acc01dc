"""Published and supposed claims, held against their bounds."""

from collections.abc import Mapping, Sequence
from statistics import fmean, geometric_mean
from typing import Any

from bookkit.models import costs, roofline
from bookkit.registry import claim_function
from bookkit.textbook.auditing import factors
from bookkit.textbook.shared.products import square_bound

ByBatch = Mapping[str, Sequence[float]]
ByName = Mapping[str, float]


def _batched_case(
    cost: costs.Cost, seconds: ByName, peak: float, bandwidth: float
) -> dict[str, Any]:
    bound = roofline.time_bound(cost.flop, cost.traffic_bytes, peak, bandwidth)
    case: dict[str, Any] = {
        "work_flop": cost.flop,
        "traffic_bytes": cost.traffic_bytes,
        "intensity": cost.intensity,
        "bound_seconds": bound,
    }
    for name, time in seconds.items():
        case[name] = {"seconds": time, "fraction_of_bound": roofline.fraction_of_bound(bound, time)}
        if name != "kami":
            case[name]["speedup"] = time / seconds["kami"]
    return case


@claim_function()
def kami(
    orders: Sequence[int],
    kami_rates: ByBatch,
    magma_seconds: ByBatch,
    cublas_seconds: ByBatch,
    word_bytes: float,
    peak: float,
    bandwidth: float,
) -> dict[str, Any]:
    """Three libraries' batched products against their bound, and the ratios between them."""
    baselines = {"magma": magma_seconds, "cublas": cublas_seconds}
    batches = {}
    for batch, rates in kami_rates.items():
        cases: dict[int, dict[str, Any]] = {}
        for index, order in enumerate(orders):
            cost = costs.gemm(order, order, order, word_bytes, batch=int(batch))
            seconds = {name: times[batch][index] for name, times in baselines.items()}
            seconds["kami"] = cost.flop / rates[index]
            cases[order] = {"order": order} | _batched_case(cost, seconds, peak, bandwidth)
        summary: dict[str, Any] = {"batch_count": int(batch), "by_order": cases}
        for name, times in baselines.items():
            ratios = [case[name]["speedup"] for case in cases.values()]
            summary[name] = {
                "arithmetic_mean_speedup": fmean(ratios),
                "geometric_mean_speedup": geometric_mean(ratios),
                "time_growth_ratio": times[batch][-1] / times[batch][0],
            }
        batches[batch] = summary

    small, large = (batches[batch]["by_order"] for batch in sorted(batches, key=int))
    extra = {}
    for order in orders:
        added = {
            name: large[order][name]["seconds"] - small[order][name]["seconds"]
            for name in ("kami", *baselines)
        }
        extra[order] = {f"{name}_seconds": time for name, time in added.items()}
        extra[order]["magma_speedup"] = added["magma"] / added["kami"]
    return {
        "ridge": roofline.ridge(peak, bandwidth),
        "order_work_ratio": (orders[-1] / orders[0]) ** 3,
        "by_batch": batches,
        "extra_by_order": extra,
    }


@claim_function()
def flashattention(
    traffic: ByName,
    seconds: ByName,
    a100_40gb_bandwidth: float,
    a100_80gb_bandwidth: float,
    model_speedup: float,
    conference_seconds: ByName,
) -> dict[str, Any]:
    """Both versions against the memory roof, and what a whole model's gain would need."""
    bandwidths = {"a100-40gb": a100_40gb_bandwidth, "a100-80gb": a100_80gb_bandwidth}
    speedup = seconds["standard"] / seconds["flash"]
    # Any bandwidth gives the same two factors, so the traffic can stand for the bound.
    bound_ratio, share_ratio = factors.split_speedup(
        seconds["standard"], traffic["standard"], seconds["flash"], traffic["flash"]
    )
    return {
        "speedup": speedup,
        "bound_ratio": bound_ratio,
        "share_ratio": share_ratio,
        "fraction_of_bound": {
            device: {
                name: roofline.memory_time(traffic[name], bandwidth) / seconds[name]
                for name in seconds
            }
            for device, bandwidth in bandwidths.items()
        },
        "gpt2_needed_fraction": factors.share_needed(model_speedup, speedup),
        "conference_speedup": conference_seconds["standard"] / conference_seconds["flash"],
    }


@claim_function()
def both_roofs(
    traffic: ByName,
    standard_flop: float,
    flash_flop: float,
    peak: float,
    a100_40gb_bandwidth: float,
    a100_80gb_bandwidth: float,
) -> dict[str, Any]:
    """The fall in attention's bound on each GPU, with the work counted beside the traffic."""

    def bounds(bandwidth: float) -> dict[str, float]:
        old = roofline.time_bound(standard_flop, traffic["standard"], peak, bandwidth)
        new = roofline.time_bound(flash_flop, traffic["flash"], peak, bandwidth)
        return {
            "flash_memory_seconds": roofline.memory_time(traffic["flash"], bandwidth),
            "bound_ratio": old / new,
        }

    return {
        "flash_compute_seconds": roofline.compute_time(flash_flop, peak),
        "a100-40gb": bounds(a100_40gb_bandwidth),
        "a100-80gb": bounds(a100_80gb_bandwidth),
    }


@claim_function()
def shares_of_expected(**rates: float) -> dict[str, Any]:
    """Each NAME_reported as a share of its NAME_expected."""
    names = [name.removesuffix("_reported") for name in rates if name.endswith("_reported")]
    shares = {name: rates[f"{name}_reported"] / rates[f"{name}_expected"] for name in names}
    return {"fraction_of_expected": shares}


@claim_function()
def against_expected(reported: float, expected: float) -> dict[str, float]:
    """A reported rate over the one that was expected."""
    return {"reported_ratio": reported / expected}


@claim_function()
def wrong_divisor(reported: float, expected: float, typed: float, meant: float) -> dict[str, float]:
    """A rate that was scaled by the wrong divisor, as it reads and as it should."""
    return {
        "fraction_of_expected": reported / expected,
        "corrected_bytes_per_second": reported * typed / meant,
    }


@claim_function()
def binary_prefix(reported: float, expected: float, gib_to_gb: float) -> dict[str, float]:
    """A rate labelled in GB/s, as it reads and as it would be if GiB/s was meant."""
    return {
        "fraction_of_expected": reported / expected,
        "corrected_bytes_per_second": reported * gib_to_gb,
        "remaining_fraction": abs(reported * gib_to_gb / expected - 1),
    }


@claim_function()
def recount(
    listed: float, multiply_add_flop: float, seconds: float, peak: float, rival: float
) -> dict[str, Any]:
    """The work and share of peak of a model whose multiply-adds were counted once each."""
    work = listed * multiply_add_flop
    return {
        "work_flop": work,
        "fraction_of_peak": work / seconds / peak,
        "lighter": "the listed model" if work < rival else "the rival",
        "slips": {"listed_fraction": listed / seconds / peak},
    }


@claim_function()
def change_of_precision(
    order: int,
    seconds: ByName,
    old_word_bytes: float,
    new_word_bytes: float,
    old_peak: float,
    new_peak: float,
    bandwidth: float,
    share: float,
) -> dict[str, Any]:
    """A speedup between two precisions of one product, in its two factors and in a program."""
    old_bound = square_bound(order, old_word_bytes, old_peak, bandwidth)
    new_bound = square_bound(order, new_word_bytes, new_peak, bandwidth)
    speedup = seconds["old"] / seconds["new"]
    bound_ratio, share_ratio = factors.split_speedup(
        seconds["old"], old_bound, seconds["new"], new_bound
    )
    return {
        "speedup": speedup,
        "old_bound_seconds": old_bound,
        "new_bound_seconds": new_bound,
        "old_fraction": old_bound / seconds["old"],
        "new_fraction": new_bound / seconds["new"],
        "bound_ratio": bound_ratio,
        "share_ratio": share_ratio,
        "overall_speedup": factors.amdahl(share, speedup),
        "slips": {"averaged_speedup": 1 - share + share * speedup},
    }
