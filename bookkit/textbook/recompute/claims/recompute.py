"""Claim functions of chapter 11: checkpointing and tiled attention."""

from collections.abc import Mapping
from typing import Any

from bookkit.models import roofline
from bookkit.registry import claim_function
from bookkit.registry.series import brief_summary, median_rate, paired_fields
from bookkit.textbook.recompute import chain_costs

Data = Mapping[str, Any]
_UNITS = dict.fromkeys(("layers", "segment", "degree", "length", "dimension", "block", "width"), "")


def _roofs(run: Data) -> tuple[float, float]:
    series = run["series"]
    return median_rate(series["roof_fma"], "flop"), median_rate(series["roof_copy"], "bytes")


def _case(run: Data, name: str) -> dict[str, float]:
    case = brief_summary(run["series"][name])
    if "traffic_bytes" in case:
        case["intensity"] = roofline.intensity(case["work_flop"], case["traffic_bytes"])
    return case


def _paired(run: Data, top: str, bottom: str) -> dict[str, float]:
    return paired_fields(run["series"][top]["samples"], run["series"][bottom]["samples"])


@claim_function(units=_UNITS)
def schedules(run: Data) -> dict[str, Any]:
    """The cheapest elementwise chain on four schedules, with what each does, stores and moves."""
    shape = run["series"]["strips_recompute_2"]["parameters"]
    peak, bandwidth = _roofs(run)
    result: dict[str, Any] = {
        **{name: shape[name] for name in ("layers", "segment", "degree")},
        "array_bytes": 4 * shape["length"],
        "strip_bytes": 4 * shape["strip"],
        "round_count": len(run["series"]["roof_copy"]["samples"]),
        "peak_flop_per_second": peak,
        "copy_byte_per_second": bandwidth,
        "ridge": roofline.ridge(peak, bandwidth),
    }
    for order in ("whole", "strips"):
        cases = {}
        for policy in ("keep", "recompute"):
            name = f"{order}_{policy}_2"
            case = cases[policy] = _case(run, name)
            case["stored_bytes"] = run["series"][name]["parameters"]["stored_bytes"]
            case["memory_seconds"] = roofline.memory_time(case["traffic_bytes"], bandwidth)
        keep, again = cases["keep"], cases["recompute"]
        result[order] = cases | {
            "extra_work_fraction": again["work_flop"] / keep["work_flop"] - 1,
            "traffic_ratio": again["traffic_bytes"] / keep["traffic_bytes"],
            "time_ratio": again["median_seconds"] / keep["median_seconds"],
            "speedup": keep["median_seconds"] / again["median_seconds"],
        }
    return result


@claim_function(units=_UNITS)
def prices(run: Data) -> dict[str, Any]:
    """The speedup from recomputing in strips as layers grow dearer, beside two forecasts."""
    roofs = _roofs(run)
    by_degree = {}
    for name, series in run["series"].items():
        if not name.startswith("strips_keep_"):
            continue
        other = name.replace("keep", "recompute")
        keep, again = (
            (run["series"][key]["parameters"]["flop"], run["series"][key]["parameters"]["bytes"])
            for key in (name, other)
        )
        degree = series["parameters"]["degree"]
        by_degree[degree] = {
            "degree": degree,
            "price_flop_per_byte": (again[0] - keep[0]) / (keep[1] - again[1]),
            "speedup": _paired(run, name, other),
            "serial_speedup": chain_costs.serial_time(*keep, *roofs)
            / chain_costs.serial_time(*again, *roofs),
            "overlapped_speedup": roofline.time_bound(*keep, *roofs)
            / roofline.time_bound(*again, *roofs),
        }
    return {"by_degree": by_degree}


@claim_function(units=_UNITS)
def dense_chain(run: Data) -> dict[str, Any]:
    """Checkpointing a chain of dense layers: the counts, and the times."""
    shape = run["series"]["dense_recompute"]["parameters"]
    layers, segment = shape["layers"], shape["segment"]
    keep, again = _case(run, "dense_keep"), _case(run, "dense_recompute")
    return {
        **{name: shape[name] for name in ("layers", "segment", "width")},
        "stored_count": chain_costs.stored_activations(layers, segment),
        "recomputed_count": chain_costs.recomputed_layers(layers, segment),
        "work_ratio": chain_costs.dense_work_ratio(layers, segment),
        "keep": keep,
        "recompute": again,
        "time_ratio": again["median_seconds"] / keep["median_seconds"],
    }


@claim_function(units=_UNITS)
def local_attention(run: Data) -> dict[str, Any]:
    """Plain and tiled attention in NumPy at each length."""
    by_length = {}
    for name, series in run["series"].items():
        if name.startswith("attention_tiled_"):
            shape, other = series["parameters"], name.replace("tiled", "plain")
            plain, tiled = _case(run, other), _case(run, name)
            by_length[shape["length"]] = {
                "length": shape["length"],
                "weights_bytes": 4 * shape["length"] ** 2,
                "plain": plain,
                "tiled": tiled,
                "work_ratio": tiled["work_flop"] / plain["work_flop"],
                "traffic_saving_ratio": plain["traffic_bytes"] / tiled["traffic_bytes"],
                "time_ratio": tiled["median_seconds"] / plain["median_seconds"],
                "paired": _paired(run, name, other),
            }
    return {"dimension": shape["dimension"], "block": shape["block"], "by_length": by_length}


@claim_function(units=_UNITS)
def attention_counts(
    blocks: Data, word: float, peak: float, bandwidth: float, **published: Any
) -> dict[str, Any]:
    """Our counts for the shape of FlashAttention's published case, beside its figures."""
    heads = published["batch"] * published["heads"]
    shape = int(published["length"]), int(published["head_dimension"])

    def scaled(counts: chain_costs.Counts) -> dict[str, float]:
        flop, traffic = heads * counts.flop, heads * word * counts.moved_words
        return {
            "work_flop": flop,
            "stored_bytes": heads * word * counts.stored_words,
            "traffic_bytes": traffic,
            "intensity": roofline.intensity(flop, traffic),
            "compute_seconds": roofline.compute_time(flop, peak),
            "bound_seconds": roofline.time_bound(flop, traffic, peak, bandwidth),
        }

    plain = scaled(chain_costs.plain_attention(*shape))
    tiled = {
        name: scaled(chain_costs.tiled_attention(*shape, int(b))) for name, b in blocks.items()
    }
    least_times = {name: size / bandwidth for name, size in published["traffic"].items()}
    return {
        "ridge": roofline.ridge(peak, bandwidth),
        "plain": plain,
        "tiled": tiled,
        "work_ratio": tiled["large"]["work_flop"] / plain["work_flop"],
        "published_work_ratio": published["work"]["flash"] / published["work"]["standard"],
        "published_speedup": published["seconds"]["standard"] / published["seconds"]["flash"],
        "published_memory_seconds": least_times,
        "published_memory_fraction": {
            name: least / published["seconds"][name] for name, least in least_times.items()
        },
    }
