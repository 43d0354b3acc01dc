"""The options of `judge`, for the command line, for Python, and for the columns of a file."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from bookkit.judge import arguments as read
from bookkit.units import parse_count
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.kernels import KERNELS

SEEN, ROOFS, WORK = "What you measured", "Roofs", "Work"
KERNEL, MODEL = "Kernels", "Language models"

Stated = dict[str, Any]
"""Checked values by option name. What was not stated is absent."""


class Option(NamedTuple):
    name: str
    example: str | None
    """None for a flag."""
    read: Callable[[Any, str], object]
    help: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


_BYTES, _RATE = read.quantity("B"), read.quantity("B/s")
_KINDS = ", ".join([*KERNELS, *COLLECTIVES])

PANELS = {
    SEEN: (
        Option("time", "13us", read.quantity("s"), "The time of one call, or of one step."),
        Option("rate", "480TFLOP/s", read.rate, "In FLOP/s, B/s or tok/s, over all devices."),
        Option(
            "mfu", "45%", read.mfu, "A rate as a share of the dense peak: by default, training's."
        ),
        Option("tokens", "16M", read.large_count, "The tokens that --time covers."),
        Option("bus", None, read.flag, "A collective's --rate is its bus bandwidth."),
        Option("before", "9.2ms", read.time_or_rate, "An earlier time, rate or MFU of this work."),
    ),
    ROOFS: (
        Option(
            "device",
            "ID",
            read.as_given,
            "An ID from `bookkit devices`, a .yaml like theirs, `local`, or a profile's path.",
        ),
        Option("peak", "67TFLOP/s", read.quantity("FLOP/s"), "Overrides one device's peak."),
        Option("bandwidth", "4TB/s", _RATE, "Overrides its memory's bandwidth."),
        Option("link", "450GB/s", _RATE, "Overrides its link's bandwidth, each way."),
        Option("cache", "64MiB", _BYTES, "Overrides its last-level cache."),
        Option("capacity", "80GB", _BYTES, "Overrides the size of its memory."),
        Option(
            "unit", "UNIT", read.choice("vector", "tensor", "matrix"), "vector, tensor or matrix."
        ),
        Option("hardware", "gpu", read.choice("cpu", "gpu"), "Whose stated roofs: cpu or gpu."),
        Option("cold", None, read.flag, "Use a profile's DRAM roof for data that fit in cache."),
    ),
    WORK: (
        Option("dtype", "fp32", read.precision, "fp64, fp32, tf32, fp16, bf16, fp8, int8, fp4."),
        Option("count", "N", parse_count, "The devices that share the work."),
        Option("threads", "N", parse_count, "The CPU threads that it used."),
        Option("batch", "N", parse_count, "Products in one gemm, or sequences in a model's step."),
        Option("flop", "1e10", read.quantity("FLOP", zero=True), "Your own count of the work."),
        Option(
            "bytes",
            "1GB",
            _BYTES,
            "Your own count of bytes read plus written, or a collective's whole array.",
        ),
        Option(
            "written", "0", read.quantity("B", zero=True), "The part of --bytes that is written."
        ),
    ),
    KERNEL: (
        Option("kernel", "NAME", read.as_given, f"{_KINDS}."),
        Option(
            "shape",
            "SIZES",
            read.as_given,
            "In elements. gemm: N or MxNxK; attention: BATCHxHEADSxLENGTHxDIMENSION; conv: "
            "BATCHxCHANNELSxHEIGHTxWIDTH; softmax and norms: ROWSxCOLUMNS; vectors: N.",
        ),
        Option("out_dtype", "fp32", read.precision, "The output's precision, if not --dtype."),
        Option("backward", None, read.flag, "The backward pass alone."),
        Option("causal", None, read.flag, "Attention under a causal mask."),
        Option("kv_heads", "N", parse_count, "Attention's heads of keys and values, if fewer."),
        Option("kv_length", "N", parse_count, "Attention's keys, if not as many as its queries."),
        Option("filter", "3x3", read.sizes, "A convolution's filter."),
        Option("out_channels", "N", parse_count, "Its output's channels, if not its input's."),
        Option("groups", "N", parse_count, "Its groups of channels."),
        Option("stride", "N", read.sizes, "Its stride."),
        Option(
            "padding", "N", partial(read.sizes, least=0), "On each side. Default: keep the size."
        ),
        Option("dilation", "N", read.sizes, "Its dilation."),
        Option("nonzeros", "0.1%", read.count_or_share, "A sparse matrix's: a count or a share."),
        Option("points", "N", parse_count, "A stencil's points. Default: 3, 5 or 7."),
    ),
    MODEL: (
        Option("model", "NAME", read.as_given, "A name from the catalogue, or a config.json."),
        Option("parameters", "7e9", read.large_count, "Its parameters, in place of --model."),
        Option("active_parameters", "3e9", read.large_count, "Those that one token uses."),
        Option("layers", "N", parse_count, "With --parameters and --hidden, counts attention too."),
        Option("hidden", "N", parse_count, "The width of the attention: heads × their dimension."),
        Option("phase", "PHASE", read.phase, "decode, prefill or train."),
        Option(
            "context",
            "N",
            read.context,
            "Tokens in the cache when decoding; otherwise the sequence length.",
        ),
        Option("weights", "q4_0", read.as_given, "The weights' format, if not --dtype."),
        Option("weight_bytes", "3.56GiB", _BYTES, "The size of all the weights."),
        Option("kv_dtype", "fp8", read.storage_format, "The KV cache's format. Default: 16 bits."),
    ),
}
OPTIONS = {option.name: option for panel in PANELS.values() for option in panel}


def names_in(*panels: str) -> frozenset[str]:
    return frozenset(option.name for panel in panels for option in PANELS[panel])


def checked(options: Mapping[str, object]) -> Stated:
    """Read the options that were given. None, and a flag that is off, were not."""
    for name in options.keys() - OPTIONS.keys():
        raise TypeError(f"judge() has no option {name!r}; it has {', '.join(OPTIONS)}")
    readers = {name: OPTIONS[name].read for name in options}
    if options.get("mfu") is not None and read.is_bare(options.get("before")):
        readers["before"] = read.mfu
    return {
        name: readers[name](value, OPTIONS[name].flag)
        for name, value in options.items()
        if value is not None and value is not False
    }
