"""One measured speedup taken apart, and Amdahl's law."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import costs
from bookkit.models.statistics import paired_ratios, summarize
from bookkit.registry import claim_function
from bookkit.registry.series import Series, median_rate, median_seconds
from bookkit.textbook.auditing import factors

# A subtraction, a multiplication and an addition for each coordinate of each pair.
_DIRECT_FLOP = 3
_BASELINES = ("pairs", "broadcasting", "scipy")


def _comparison(old: Series, new: Series) -> dict[str, float]:
    """The ratio of the medians, and the quartiles of the ratios within rounds."""
    rounds = summarize(paired_ratios(old["samples"], new["samples"]))
    return {
        "speedup": median_seconds(old) / median_seconds(new),
        "lower_quartile_speedup": rounds.lower_quartile,
        "upper_quartile_speedup": rounds.upper_quartile,
    }


def _whole_program(series: Series, dimension: int) -> dict[str, Any]:
    old, new, sort, old_program, new_program = (
        series[f"{name}_{dimension}"]
        for name in ("scipy", "product", "sort", "old_program", "new_program")
    )
    kernel, program = _comparison(old, new), _comparison(old_program, new_program)
    share = median_seconds(old) / (median_seconds(old) + median_seconds(sort))
    predicted = factors.amdahl(share, kernel["speedup"])
    # Noise can make the part look longer than the whole.
    share_of_whole = min(1.0, median_seconds(old) / median_seconds(old_program))
    subtracted = factors.amdahl(share_of_whole, kernel["speedup"])
    return {
        "dimension": dimension,
        "old_kernel_seconds": median_seconds(old),
        "new_kernel_seconds": median_seconds(new),
        "sort_seconds": median_seconds(sort),
        "old_program_seconds": median_seconds(old_program),
        "new_program_seconds": median_seconds(new_program),
        "kernel": kernel,
        "program": program,
        "kernel_fraction": share,
        "limit_speedup": factors.amdahl_limit(share),
        "predicted_speedup": predicted,
        "error_fraction": abs(predicted / program["speedup"] - 1),
        "by_subtraction": {
            "sort_seconds": median_seconds(old_program) - median_seconds(old),
            "predicted_speedup": subtracted,
            "error_fraction": abs(subtracted / program["speedup"] - 1),
        },
    }


@claim_function(units={"dimension": ""})
def distances(run: Mapping[str, Any]) -> dict[str, Any]:
    """A kernel against three baselines and the peak, and its effect on a whole program."""
    series = run["series"]
    shape = next(s["parameters"] for name, s in series.items() if name.startswith("pairs_"))
    queries, points, headline = shape["queries"], shape["points"], shape["dimension"]
    peak = median_rate(series["fma"], "flop")
    new = series[f"product_{headline}"]
    direct_flop = _DIRECT_FLOP * queries * points * headline
    product_flop = costs.gemm(queries, points, headline, 8).flop

    def against_peak(timed: Series, flop: float) -> dict[str, float]:
        return {
            "median_seconds": median_seconds(timed),
            "work_flop": flop,
            "bound_seconds": flop / peak,
            "fraction_of_bound": flop / peak / median_seconds(timed),
        }

    product = against_peak(new, product_flop)
    kernels = {}
    for name in _BASELINES:
        timed = series[f"{name}_{headline}"]
        old = against_peak(timed, direct_flop)
        bound_ratio, share_ratio = factors.split_speedup(
            old["median_seconds"],
            old["bound_seconds"],
            median_seconds(new),
            product["bound_seconds"],
        )
        split = {"bound_ratio": bound_ratio, "share_ratio": share_ratio}
        kernels[name] = old | split | _comparison(timed, new)
    dimensions = sorted({s["parameters"].get("dimension") for s in series.values()} - {None})
    programs = {dimension: _whole_program(series, dimension) for dimension in dimensions}
    return {
        "query_count": queries,
        "point_count": points,
        "dimension": headline,
        "sample_count": len(new["samples"]),
        "peak_flop_per_second": peak,
        "kernels": kernels | {"product": product},
        "credited_fraction": direct_flop / peak / median_seconds(new),
        "by_dimension": programs,
        "worst_error_fraction": max(program["error_fraction"] for program in programs.values()),
    }


@claim_function()
def amdahl(share: float, speedup: float, target: float) -> dict[str, Any]:
    """What a faster part does for a program, and the share that a target would need."""
    overall = factors.amdahl(share, speedup)
    return {
        "overall_speedup": overall,
        "limit_speedup": factors.amdahl_limit(share),
        "new_share_fraction": share / speedup * overall,
        "baseline_fraction": 1 / speedup,
        "needed_fraction": factors.share_needed(target, speedup),
        "slips": {
            "averaged_speedup": 1 - share + share * speedup,
            "swapped_speedup": factors.amdahl(1 - share, speedup),
            "of_old_time_fraction": share / speedup,
            "free_part_fraction": 1 - 1 / target,
        },
    }


@claim_function()
def headroom(baseline_share: float, claimed: float) -> dict[str, Any]:
    """The most that tuning can gain on a baseline, and how far a larger gain moves the bound."""
    return {
        "tuning_speedup": 1 / baseline_share,
        "least_bound_ratio": claimed * baseline_share,
        "slips": {"added_speedup": 2 - baseline_share, "divided_ratio": claimed / baseline_share},
    }
