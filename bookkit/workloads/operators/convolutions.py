"""Convolutions, direct or transposed, forward and backward."""

from functools import partial
from math import prod

from bookkit.workloads.convolution import sizes_between
from bookkit.workloads.kernel import Call
from bookkit.workloads.kernels import KERNELS
from bookkit.workloads.operators.inputs import (
    Count,
    OperatorCall,
    Tensor,
    UncountedError,
    with_traffic,
)
from bookkit.workloads.work import Shape, Workload, shape_text


def _each(call: OperatorCall, at: int, rank: int) -> Shape:
    values = call.integers(at)
    return values * rank if len(values) == 1 else values


def _output(call: OperatorCall, stride_at: int, may_transpose: bool) -> tuple[Shape, bool]:
    """The result's shape, and whether the convolution is transposed."""
    (batch, channels, *sides), (filters, depth, *taps) = call.tensor(0).shape, call.tensor(1).shape
    if call.value(stride_at) is None:
        # An older trace has no strides, but the result is usually the next operator's input.
        after = call.next_input.shape if call.next_input else ()
        fits = len(after) == 2 + len(sides) and after[:2] == (batch, filters) and depth == channels
        if fits and all(out <= side for out, side in zip(after[2:], sides, strict=True)):
            return after, False
    strides, pads, gaps = (_each(call, stride_at + at, len(sides)) for at in range(3))
    reaches = [gap * (tap - 1) + 1 for tap, gap in zip(taps, gaps, strict=True)]
    axes = list(zip(sides, reaches, strides, pads, strict=True))
    if not (may_transpose and call.value(stride_at + 3)):
        outs = [(side + 2 * pad - reach) // step + 1 for side, reach, step, pad in axes]
        return (batch, filters, *outs), False
    extras, (groups,) = _each(call, stride_at + 4, len(sides)), call.integers(stride_at + 5)
    outs = [(side - 1) * step - 2 * pad + reach for side, reach, step, pad in axes]
    return (batch, depth * groups, *map(sum, zip(outs, extras, strict=True))), True


def _counted(
    call: OperatorCall, x: Tensor, weight: Tensor, out: Shape, transposed: bool, backward: bool
) -> tuple[Workload, float]:
    """Its workload with no traffic yet, and the bytes of the input that some filter touches."""
    # A transposed convolution does the arithmetic of the direct one from its output to its input.
    source, target = (out, x.shape) if transposed else (x.shape, out)
    (_, channels, *sides), (_, filters, *outs), taps = source, target, weight.shape[2:]
    if min(outs) < 1 or weight.shape[0] != filters or channels % weight.shape[1]:
        raise ValueError
    precision, groups = call.precision(x), channels // weight.shape[1]
    sizes = sizes_between(source, target, taps, groups) | {"w": x.width}
    kernel = KERNELS["depthwise" if 1 < groups == channels else "conv"]
    label = (
        f"{shape_text(x.shape)} to {shape_text(out[1:])} {precision}, filter {shape_text(taps)}"
        + f", {groups} groups" * (groups > 1)
        + ", transposed" * transposed
    )
    detail = Call(sizes, backward)
    flop = kernel.cost_of(detail).flop
    workload = Workload(kernel, label, flop=flop, dtype=precision, shape=x.shape, detail=detail)
    return workload, x.bytes * (1 if transposed else sizes["p"] / prod(sides))


def _forward(call: OperatorCall, stride_at: int = 3, may_transpose: bool = False) -> Workload:
    x, weight = call.tensor(0), call.tensor(1)
    out, transposed = _output(call, stride_at, may_transpose)
    workload, read = _counted(call, x, weight, out, transposed, backward=False)
    return with_traffic(workload, workload.label, read + weight.bytes, prod(out) * x.width)


def _backward(call: OperatorCall, gradient_at: int = 0, transposed: bool | None = None) -> Workload:
    gradient, x, weight = call.tensor(gradient_at), call.tensor(1 - gradient_at), call.tensor(2)
    if transposed is None:
        stated = call.value(7)
        transposed = bool(stated) or (
            stated is None and prod(gradient.shape[2:]) > 2 * prod(x.shape[2:])
        )
    wanted = call.value(len(call.inputs) - 1)
    if not isinstance(wanted, tuple):
        # An older trace does not say which gradients were wanted. Count those its kernels name.
        names = " ".join(call.kernels).lower()
        of_weight = "wgrad" in names or "wrw" in names
        wanted = (not of_weight or "dgrad" in names, of_weight)
    of_input, of_weight = map(bool, wanted[:2])
    if not (of_input or of_weight):
        raise UncountedError("only the gradient of a bias is made")
    workload, touched = _counted(call, x, weight, gradient.shape, transposed, backward=True)
    part = "" if of_input and of_weight else ", input only" if of_input else ", weights only"
    read = gradient.bytes + of_input * weight.bytes + of_weight * touched
    written = of_input * x.dense_bytes + of_weight * weight.dense_bytes
    return with_traffic(workload, workload.label + part, read, written, (of_input + of_weight) / 2)


COUNTS: dict[str, Count] = {
    "convolution": partial(_forward, may_transpose=True),
    "_convolution": partial(_forward, may_transpose=True),
    "cudnn_convolution_relu": _forward,
    "miopen_convolution_relu": _forward,
    "cudnn_convolution_add_relu": partial(_forward, stride_at=5),
    "miopen_convolution_add_relu": partial(_forward, stride_at=5),
    "convolution_backward": _backward,
    # Before PyTorch 1.11.
    "cudnn_convolution_backward": partial(_backward, gradient_at=1, transposed=False),
    "cudnn_convolution_transpose_backward": partial(_backward, gradient_at=1, transposed=True),
}
