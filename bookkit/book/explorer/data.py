"""What the explorer knows: the devices, formulas and thresholds of `judge`, as data."""

from contextlib import suppress
from inspect import signature
from itertools import product
from typing import Any

from bookkit import units
from bookkit.devices import device_ids, load_device
from bookkit.errors import InputError
from bookkit.formats.timing_file import FORMAT_VERSION
from bookkit.judge.machines import MODEL_PRECISIONS, Machine
from bookkit.judge.options import OPTIONS
from bookkit.judge.roofs import NEAR_DATASHEET, NEAR_MEASURED, Need
from bookkit.measure import cautions, probes, stability
from bookkit.models import language_model, levels
from bookkit.models.precision import STORAGE_BYTES
from bookkit.workloads.collectives import COLLECTIVES, Collective
from bookkit.workloads.formula import Formula
from bookkit.workloads.kernel import Call, Kernel
from bookkit.workloads.kernels import KERNELS
from bookkit.workloads.language_models import catalogue, step
from bookkit.workloads.language_models.storage import storage
from bookkit.workloads.work import OWN, Kind

Data = dict[str, Any]

# The page opens on a what-if, and not on anyone's measurement.
_START = {
    "device": "h100-sxm",
    "precision": "bf16",
    "kernel": "gemm",
    "shape": "1024",
    "fixed": "5",
}
_IMAGES = "32x64x56x56"
_EXAMPLES = {
    "gemm": {"shape": "1024"},
    "attention": {"shape": "1x16x1024x64"},
    "conv": {"shape": _IMAGES, "filter": "3x3"},
    "depthwise": {"shape": _IMAGES, "filter": "3x3"},
    "batchnorm": {"shape": _IMAGES},
    "spmv": {"shape": "65536", "nonzeros": "0.1%"},
    "spmm": {"shape": "65536x64x65536", "nonzeros": "0.1%"},
    "stencil": {"shape": "256x256x256"},
    "decode": {"context": "1024"},
    "prefill": {"context": "1024"},
    "train": {"context": "4096", "batch": "8", "count": "8"},
}
_FORMATS = (
    *("fp32", "bf16", "fp16", "fp8", "int8", "int4", "nf4", "mxfp4", "nvfp4"),
    *("q8_0", "q6_k", "q5_k_m", "q5_0", "q4_k_m", "q4_0", "iq4_xs", "q3_k_m", "q2_k"),
)
_UNITS = (
    *("ns", "us", "µs", "μs", "ms", "s", "sec", "min", "tok/s", "tokens/s", "t/s"),
    *map("".join, product(("", "k", "M", "G", "T", "P"), ("FLOP", "FLOP/s", "FLOPS", "B", "B/s"))),
    *map("".join, product(("Ki", "Mi", "Gi", "Ti"), ("B", "B/s"))),
    "Gbit/s",
)


def explorer_data() -> Data:
    """Return everything in base units. A formula is a list of [factor, {symbol: power}]."""
    return {
        "start": _START,
        "units": {spelling.lower(): _unit(spelling) for spelling in _UNITS},
        "wordBytes": STORAGE_BYTES,
        "near": {"measured": NEAR_MEASURED, "other": NEAR_DATASHEET},
        "devices": {device_id: _device(device_id) for device_id in device_ids()},
        "kinds": {
            **{name: _kernel(kernel) for name, kernel in KERNELS.items()},
            **{name: _kind(phase, _EXAMPLES[name]) for name, phase in step.PHASES.items()},
            **{name: _collective(collective) for name, collective in COLLECTIVES.items()},
            "own": _kind(OWN, {"flop": "1e10", "bytes": "1 GB"}) | {"family": "own"},
        },
        "models": {name: _model(name) for name in catalogue.model_names()},
        "step": _step(),
        "profile": _profile(),
    }


def _unit(spelling: str) -> Data:
    unit = units.normalise(spelling)
    size, base = units.to_base(1, unit)
    return {"typed": spelling.replace("µ", "u").replace("μ", "u"), "size": size, "base": base}


def _symbols(*names: str) -> list[Any]:
    return [Formula.symbol(name) for name in names]


def _terms(formula: Formula | float) -> list[tuple[float, dict[str, int]]]:
    return [(factor, dict(powers)) for powers, factor in Formula.of(formula).terms.items()]


def _device(device_id: str) -> Data:
    machine = Machine(device_id)
    uses = {
        "product": (True, None),
        "streaming": (False, None),
        "vector": (True, "vector"),
        "matrix": (True, "matrix"),
    }
    # A peak is absent where `judge` refuses, and null where it goes on without one.
    peaks: dict[str, Data] = {dtype: {} for dtype in STORAGE_BYTES}
    for dtype, (use, (is_product, unit)) in product(peaks, uses.items()):
        with suppress(InputError):
            roofs = machine.roofs(Need(dtype, True, is_product, unit=unit))
            peak = roofs.peak
            peaks[dtype][use] = peak and [peak.value, peak.source, *roofs.notes]
    roofs = machine.roofs(Need(None, does_arithmetic=False))
    return {
        "name": roofs.device,
        "isCpu": roofs.kind == "cpu",
        "precisions": load_device(device_id).precisions,
        "peaks": peaks,
        "bandwidth": roofs.bandwidth and roofs.bandwidth._asdict(),
        "link": roofs.link and roofs.link._asdict(),
        "switchReduces": roofs.switch_reduces,
        "cache": roofs.cache,
        "capacity": roofs.capacity,
        "cores": roofs.cores,
    }


def _kind(kind: Kind, example: dict[str, str]) -> Data:
    kept = ("name", "family", "near", "good", "above", "needs")
    return {name: getattr(kind, name) for name in kept} | {"example": example}


def _kernel(kernel: Kernel) -> Data:
    rank = len(kernel.dimensions)
    plain = {"shape": "x".join(["4096"] * rank) if rank > 1 else str(2**24)}
    return _kind(kernel, _EXAMPLES.get(kernel.name, plain)) | {
        "computes": kernel.computes,
        "dimensions": kernel.dimensions,
        "ranks": kernel.ranks or (rank,),
        "isSquare": kernel.is_square,
        "isProduct": kernel.is_product,
        "shapeForm": kernel.shape_form,
        "accepts": kernel.accepts,
        "pastCache": kernel.traffic_past_text,
        "variants": _variants(kernel),
    }


def _variants(kernel: Kernel) -> Data:
    """The formulas for each choice of optional sizes and flags, keyed by all the names in use."""
    parameters = signature(kernel.cost).parameters
    flags = [name for name in parameters if name in OPTIONS and OPTIONS[name].example is None]
    optional = [name for name, each in parameters.items() if each.default is not each.empty]
    optional += [*flags, "w_out", *["backward"] * bool(kernel.backward_flop)]
    variants = {}
    for chosen in product((False, True), repeat=len(optional)):
        names = [name for name in parameters if name not in optional]
        names += [name for name, is_used in zip(optional, chosen, strict=True) if is_used]
        symbols = [name for name in names if name not in (*flags, "backward")]
        sizes = dict(zip(symbols, _symbols(*symbols), strict=True))
        call = Call(sizes | {flag: flag in names for flag in flags}, "backward" in names)
        flop, read, written = kernel.cost_of(call)
        variants[" ".join(sorted(names))] = {
            "flop": _terms(flop),
            "read": _terms(read),
            "written": _terms(written),
            "texts": [formula.text(symbols) for formula in kernel.formulas(call)],
        }
    return variants


def _collective(collective: Collective) -> Data:
    (devices,) = _symbols("n")
    return _kind(collective, {"bytes": "256 MiB", "count": "8"}) | {
        "formula": collective.formula,
        "factor": _terms(collective.factor(devices)),
        "switchFactor": collective.switch_factor and _terms(collective.switch_factor(devices)),
    }


def _model(name: str) -> Data:
    model = catalogue.find_model(name)
    return {
        "parameters": model.parameters,
        "dense": model.dense,
        "active": model.active,
        "output": model.output,
        "attention": model.attention and model.attention._asdict(),
        "experts": model.experts and model.experts._asdict(),
        "releasedAs": catalogue.released_format(name),
    }


def _step() -> Data:
    weights, tokens, width, queries, keys = _symbols(
        "weights", "tokens", "width", "queries", "keys"
    )
    return {
        "forward": _terms(language_model.forward_flop(weights, tokens)),
        "unmasked": _terms(language_model.attention_flop(width, queries, keys)),
        "causal": _terms(language_model.causal_attention_flop(width, queries)),
        "trainingPasses": language_model.TRAINING_PASSES,
        "trainingWords": (step.TRAINING_WORDS_READ, step.TRAINING_WORDS_WRITTEN),
        "trainingBytes": step.TRAINING_BYTES_PER_PARAMETER,
        "nearMfu": step.NEAR_MFU,
        "quantisedPrefillGain": step.QUANTISED_PREFILL_GAIN,
        "precisions": MODEL_PRECISIONS,
        "bits": {name: storage(name, "format").bits for name in _FORMATS},
    }


def _profile() -> Data:
    return {name: value for name, value in vars(levels).items() if name.isupper()} | {
        "FORMAT_VERSION": FORMAT_VERSION,
        "AMOUNTS": probes.AMOUNTS,
        "READ_SHARES": probes.READ_SHARES,
        "NOISY_LAG": cautions.NOISY_LAG,
        "MAX_TAKEN_SHARE": stability.MAX_TAKEN_SHARE,
    }
