"""From what was stated of a call to its workload."""

import re
from collections.abc import Iterable

from bookkit.errors import InputError
from bookkit.judge.options import KERNEL, MODEL, OPTIONS, Stated, names_in
from bookkit.models.precision import STORAGE_BYTES
from bookkit.workloads.collectives import COLLECTIVES, Collective
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.kernels import BY_WORD, KERNELS
from bookkit.workloads.work import OWN, Shape, Workload, shape_text

_OF_KERNELS = names_in(KERNEL)
_OF_MODELS = names_in(MODEL)
_OWN_COUNTS = frozenset(("flop", "bytes", "written"))
_COMMON = frozenset(("kernel", "dtype", "count", "threads"))
_BY_WORD: dict[str, Kernel | Collective] = BY_WORD | {
    word.replace("-", ""): collective
    for collective in COLLECTIVES.values()
    for word in (collective.name, *collective.synonyms)
}


class MissingShapeError(InputError):
    """Its message is left open, for the other ways in which a file may give one."""


def kind_named(name: object) -> Kernel | Collective | None:
    """The kernel or collective of this name, whatever its letter case and hyphens."""
    return _BY_WORD.get(
        re.sub(r"[-_\s]|(?<=conv)[123]d|^flash(?=.?attention)", "", str(name).lower())
    )


def find_kind(name: object) -> Kernel | Collective:
    if (kind := kind_named(name)) is None:
        raise InputError(
            f"Unknown kernel {name!r}. Choose from {', '.join([*KERNELS, *COLLECTIVES])}, "
            "or count it yourself with --flop and --bytes."
        )
    return kind


def describe(stated: Stated, seen: str | None, sizes: Shape = ()) -> Workload:
    """`stated` holds a kernel as its definition, and a shape as numbers.

    `seen` is the unit of the time or rate that was measured.
    With no kernel, `sizes` count nothing, and only tell one row of a file from another.
    """
    kind, rate_unit = stated.get("kernel"), None if seen == "s" else seen
    if isinstance(kind, Kernel):
        return _kernel(kind, stated, rate_unit)
    if kind is not None:
        return _collective(kind, stated, rate_unit)
    if rate_unit == "token/s" or not _OF_MODELS.isdisjoint(stated):
        return _model(stated, seen)
    return _own(stated, sizes)


def _refuse(names: Iterable[str], subject: str) -> None:
    if flags := [OPTIONS[name].flag for name in sorted(names)]:
        verb, them = ("do", "them") if len(flags) > 1 else ("does", "it")
        raise InputError(f"{' and '.join(flags)} {verb} not apply to {subject}. Leave {them} out.")


def _kernel(kernel: Kernel, stated: Stated, rate_unit: str | None) -> Workload:
    shape, dtype, count = stated.get("shape"), stated.get("dtype"), stated.get("count", 1)
    options = {
        name: value for name, value in stated.items() if name not in _COMMON and name != "shape"
    }
    if options and not _OWN_COUNTS.isdisjoint(options):
        raise InputError("Give either --kernel, or your own --flop and --bytes, but not both.")
    if rate_unit == "token/s":
        raise InputError(
            f"{kernel.name} makes no tokens. Give its rate in FLOP/s or B/s, or give --model."
        )
    if shape is None:
        if rate_unit and (rate_unit == "FLOP/s") == kernel.is_product:
            _refuse(options.keys() - {"batch", *kernel.accepts}, kernel.name)
            return Workload(
                kernel, kernel.name, dtype=dtype, is_product=kernel.is_product, count=count
            )
        raise MissingShapeError(
            f"the kernel {kernel.name} needs a shape. Give --shape {kernel.shape_form}"
        )
    if dtype is None:
        raise InputError(
            f"the traffic depends on the precision. Give --dtype: {', '.join(STORAGE_BYTES)}."
        )
    return kernel.workload(shape, dtype, count, **options)


def _collective(collective: Collective, stated: Stated, rate_unit: str | None) -> Workload:
    _refuse(stated.keys() - _COMMON - {"bytes", "shape"}, collective.name)
    size, dtype = stated.get("bytes"), stated.get("dtype")
    if "shape" in stated:
        if size or not dtype:
            raise InputError("Give the whole array as --bytes, or else as --shape with --dtype.")
        size = stated["shape"][0] * STORAGE_BYTES[dtype]
    if rate_unit not in (None, "B/s"):
        raise InputError(f"The rate of {collective.name} is in B/s, such as 250GB/s.")
    if size is None and rate_unit is None:
        raise InputError(f"{collective.name} needs the size of its whole array. Give --bytes.")
    return collective.workload(size, stated.get("count", 1), dtype)


def _model(stated: Stated, seen: str | None) -> Workload:
    from bookkit.workloads import language_models

    _refuse(stated.keys() & {*_OF_KERNELS, "written"}, "a language model")
    options = {name: value for name, value in stated.items() if name != "threads"}
    return language_models.describe(**options, measured=seen)


def _own(stated: Stated, sizes: Shape) -> Workload:
    if flags := [OPTIONS[name].flag for name in stated if name in _OF_KERNELS or name == "batch"]:
        verb = "describe" + "s" * (len(flags) == 1)
        raise InputError(f"{' and '.join(flags)} {verb} a kernel. Name it with --kernel.")
    flop, traffic, written = (stated.get(name) for name in ("flop", "bytes", "written"))
    if written is not None and (traffic is None or written > traffic):
        raise InputError("--written is a part of --bytes, which counts reads plus writes.")
    dtype, shape = stated.get("dtype"), () if flop or traffic else sizes
    label = f"size {shape_text(shape)}" if shape else OWN.name
    return Workload(
        OWN,
        label,
        flop=flop,
        traffic_bytes=traffic,
        written_bytes=written,
        dtype=dtype,
        shape=shape,
        count=stated.get("count", 1),
    )
