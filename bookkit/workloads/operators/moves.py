"""Operators that move data and do no arithmetic: copies, gathers, transfers and collectives."""

import re
from math import prod

from bookkit.units import display
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.operators.inputs import (
    WIDTHS,
    Count,
    OperatorCall,
    Tensor,
    UncountedError,
    described,
    dtype_named,
    read_bytes,
    streamed,
)
from bookkit.workloads.work import Kind, Workload, shape_text

MOVE = Kind(name="move")
TRANSFER = Kind(name="transfer")
"""Its link is that between the host and the device."""


def moved(label: str, read: float, written: float) -> Workload:
    """Bytes read and written in one device's memory."""
    return streamed(MOVE, label, None, 0, read, written)


def transfer(label: str, size: float) -> Workload:
    """Bytes copied between the host and the device."""
    return Workload(TRANSFER, label, flop=0, traffic_bytes=size, link_bytes=size, is_product=False)


def collective(name: str, elements_in: int, elements_out: int, dtype: str, ranks: int) -> Workload:
    """A collective as c10d records it. The larger of its two buffers is the whole array."""
    word = re.sub("[^a-z]", "", name.lower())
    kinds = {each.name.replace("-", ""): each for each in COLLECTIVES.values()}
    kinds |= dict.fromkeys(("send", "recv"), kinds["sendreceive"])
    kind = kinds.get(max((key for key in kinds if word.startswith(key)), key=len, default=""))
    element = dtype_named(dtype)
    if kind is None or element is None or not (elements_in or elements_out):
        raise UncountedError("the trace does not say what the collective carries")
    if word in ("alltoallv", "alltoall") and elements_in != elements_out:
        raise UncountedError("the ranks exchange unequal shares")
    if ranks < 2:
        raise UncountedError("the group has one rank, so nothing crosses a link")
    size = max(elements_in, elements_out) * WIDTHS[element]
    workload = kind.workload(size, ranks)
    workload.label = f"{display(size, 'B')} {element}, {ranks} ranks"
    return workload


def _copy(call: OperatorCall) -> Workload:
    target, source = call.tensor(0), call.tensor(1)
    conversion = f"{source.dtype} to " * (source.dtype != target.dtype)
    label = f"{shape_text(target.shape) or 'scalar'} {conversion}{target.dtype}"
    label += ", broadcast" * (prod(source.stored_shape) < target.size)
    return moved(label, source.bytes, target.bytes)


def _fill(call: OperatorCall) -> Workload:
    return moved(described([call.tensor(0)]), 0, call.tensor(0).bytes)


def _rearranged(call: OperatorCall) -> Workload:
    x = call.tensor(0)
    return moved(described([x]), x.bytes, x.dense_bytes)


def _concatenated(call: OperatorCall) -> Workload:
    tensors = call.tensor_list(0)
    shapes = ", ".join(dict.fromkeys(shape_text(each.shape) for each in tensors))
    label = f"{len(tensors)} of {shapes}, {8 * tensors[0].width}-bit"
    return moved(label, read_bytes(tensors), sum(each.dense_bytes for each in tensors))


def _picked(source: Tensor, index: Tensor, run: int) -> Workload:
    """Each index picks a `run` of elements. They may all pick the same, so only that is read."""
    label = f"{index.size} of {described([source])}"
    return moved(label, index.bytes + run * source.width, index.size * run * source.width)


def _index_select(call: OperatorCall) -> Workload:
    source, (axis,) = call.tensor(0), call.integers(1)
    return _picked(source, call.tensor(2), source.size // source.shape[axis])


def _embedding(call: OperatorCall) -> Workload:
    return _picked(call.tensor(0), call.tensor(1), call.tensor(0).shape[-1])


def _embedding_backward(call: OperatorCall) -> Workload:
    gradient, (rows,) = call.tensor(0), call.integers(2)
    label = f"{described([gradient])}, {rows} rows"
    return moved(label, gradient.bytes, rows * gradient.shape[-1] * gradient.width)


def _resampled(call: OperatorCall) -> Workload:
    x, sides = call.tensor(0), call.integers(1)
    out = Tensor((*x.shape[:2], *sides), x.dtype)
    return moved(described([x, out]), min(x.bytes, out.bytes), out.bytes)


COUNTS: dict[str, Count] = {
    "copy": _copy,
    **dict.fromkeys(("fill", "zero", "uniform", "normal", "bernoulli", "random"), _fill),
    **dict.fromkeys(("flip", "roll"), _rearranged),
    **dict.fromkeys(("cat", "_cat"), _concatenated),
    "index_select": _index_select,
    "gather": lambda call: _picked(call.tensor(0), call.tensor(2), 1),
    "embedding": _embedding,
    "embedding_dense_backward": _embedding_backward,
    **dict.fromkeys(("upsample_nearest2d", "upsample_bilinear2d"), _resampled),
}
