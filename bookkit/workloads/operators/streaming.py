"""Operators that pass over their data once: element-wise ones, reductions and normalisations.

An element-wise operator or a reduction counts one FLOP for each element, which is the least.
"""

import re
from functools import partial
from itertools import zip_longest
from math import prod

from bookkit.workloads.kernels import KERNELS
from bookkit.workloads.operators.inputs import (
    FLOATS,
    WIDTHS,
    Count,
    OperatorCall,
    Tensor,
    UncountedError,
    described,
    read_bytes,
    streamed,
    with_traffic,
)
from bookkit.workloads.work import Kind, Workload

POINTWISE = Kind(name="element-wise")
REDUCTION = Kind(name="reduction")
COMPILED = Kind(name="compiled")


def _each(names: str, count: Count) -> dict[str, Count]:
    return dict.fromkeys(names.split(), count)


def _promoted(tensors: list[Tensor]) -> Tensor:
    """The one whose type the result has: a scalar yields to an array, an integer to a float."""
    return max(tensors, key=lambda t: (bool(t.shape), t.dtype in FLOATS, t.width))


def _element_wise(call: OperatorCall, operands: int, mask_bytes: int | None = None) -> Workload:
    """Tensors past the `operands` are outputs. A comparison writes only `mask_bytes`."""
    first, tensors = call.optional(0), call.tensors(range(operands))
    like = _promoted(tensors or [call.tensor(0)])
    axes = zip_longest(*(reversed(each.shape) for each in tensors), fillvalue=1)
    elements = prod(0 if 0 in sizes else max(sizes) for sizes in axes)
    width = first.width if first and call.name.endswith("_") else mask_bytes or like.width
    read = read_bytes([each for each in tensors if each.shape] or tensors)
    return streamed(POINTWISE, described(tensors), like.dtype, elements, read, elements * width)


def _masked_fill(call: OperatorCall) -> Workload:
    x, mask = call.tensor(0), call.tensor(1)
    if call.name.endswith("_"):
        # In place, a mask that selects nothing leaves nothing to write.
        return streamed(POINTWISE, described([x, mask]), x.dtype, 0, x.bytes + mask.bytes, 0)
    return _element_wise(call, 2)


def _dropout(call: OperatorCall) -> Workload:
    x = call.tensor(0)
    return streamed(POINTWISE, described([x]), x.dtype, x.size, x.bytes, x.dense_bytes + x.size)


def _for_each(call: OperatorCall, read: int, written: int) -> Workload:
    """An operator on lists of tensors, of which the first `read` may be lists."""
    tensors = call.tensor_list(0)
    lists = sum(isinstance(each, list) and bool(each) for each in call.inputs[:read])
    elements, size = sum(each.size for each in tensors), read_bytes(tensors)
    label = f"{len(tensors)} tensors, {elements} {tensors[0].dtype}"
    return streamed(POINTWISE, label, tensors[0].dtype, elements, lists * size, written * size)


def _reduction(call: OperatorCall, axes_at: int = 1) -> Workload:
    if call.name in ("aten::max", "aten::min") and call.optional(1):
        return _element_wise(call, 2)
    x, axes = call.tensor(0), call.value(axes_at)
    label, kept = described([x]), 0
    # With no keepdim after it, a number is a dtype. Reducing every axis leaves nothing to count.
    has_axes = len(call.inputs) > axes_at + 1 and (type(axes) is int or type(axes) is tuple)
    if x.shape and has_axes and axes != ():
        gone = sorted({axis % len(x.shape) for axis in call.integers(axes_at)})
        kept = prod(n for axis, n in enumerate(x.shape) if axis not in gone)
        label += f", over {','.join(map(str, gone))}"
    return streamed(REDUCTION, label, x.dtype, prod(x.stored_shape), x.bytes, kept * x.width)


def _pooling(call: OperatorCall, rank: int, index_bytes: int = 0) -> Workload:
    """Taken with no padding or dilation: the result is then the smallest, or nearly."""
    x, window = call.tensor(0), call.integers(1)
    window, stride = (each * (rank // len(each)) for each in (window, call.integers(2) or window))
    sides = list(zip(x.shape[-rank:], window, stride, strict=True))
    outs = [max((side - taps) // step + 1, 1) for side, taps, step in sides]
    share = prod(min(1, taps / step) for _, taps, step in sides)
    written = prod(x.shape[:-rank]) * prod(outs) * (x.width + index_bytes)
    return streamed(REDUCTION, described([x]), x.dtype, x.size * share, x.bytes * share, written)


def _spreading(call: OperatorCall) -> Workload:
    """The backward pass of a reduction: a small gradient in, one like the input out."""
    gradient, x = call.tensor(0), call.tensor(1)
    return streamed(REDUCTION, described([x]), x.dtype, 0, gradient.bytes, x.dense_bytes)


def _normalisation(call: OperatorCall, kernel: str, arrays: int = 1, gain_at: int = 0) -> Workload:
    """A backward pass reads two `arrays` of one shape: a gradient, and the input or the output."""
    tensors = [call.tensor(at) for at in range(arrays)]
    x = tensors[-1]
    if x.dtype is None or x.dtype not in FLOATS:
        raise ValueError
    gain = call.optional(gain_at) if gain_at else None
    columns = gain.size if gain and gain.shape else x.shape[-1]
    shape = x.shape if kernel == "batchnorm" else (x.size // columns, columns)
    workload = KERNELS[kernel].workload(shape, x.dtype, backward=arrays == 2)
    widens = kernel == "softmax" and arrays == 1 and call.value(2) is True
    written = x.size * (WIDTHS["fp32"] if widens else min(each.width for each in tensors))
    read = read_bytes([*tensors, gain] if gain else tensors)
    return with_traffic(workload, described([x]), read, written)


def compiled(call: OperatorCall) -> Workload:
    """A kernel that Inductor generated. Its tensors, outputs too, are recorded; its work is not.

    It touches no more of a tensor than it has iterations, which are its last integer inputs.
    """
    form = re.match(r"triton_(poi|red|per)_", call.name)
    if form is None:
        raise UncountedError("the kernel is compiled, and no trace records its work")
    tensors = call.tensors(range(len(call.inputs))) or [call.tensor(0)]
    counts = [each for each in call.inputs[-1 if form[1] == "poi" else -2 :] if type(each) is int]
    if not counts or re.search("embedding|index|gather|scatter|cat|stack|nll|pad", call.name):
        raise UncountedError("the kernel is compiled, and may touch only part of its tensors")
    # A tiled kernel has a count for each axis, and they multiply to the size of its result.
    if not any(each.size in (prod(counts), counts[0]) for each in tensors):
        counts = [each for each in call.inputs[-2:] if type(each) is int]
    size = sum(min(each.bytes, prod(counts) * each.width) for each in tensors)
    return Workload(COMPILED, described(tensors), traffic_bytes=size, is_product=False)


_UNARY = (
    "abs neg sign sgn reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin "
    "acos atan sinh cosh tanh erf erfc erfinv floor ceil round trunc frac sigmoid logit relu gelu "
    "silu mish elu celu leaky_relu softplus hardtanh hardswish hardsigmoid threshold clamp "
    "nan_to_num bitwise_not cumsum cumprod"
)
_BINARY = (
    "add sub rsub mul div floor_divide remainder fmod pow atan2 maximum minimum clamp_min "
    "clamp_max bitwise_and bitwise_or bitwise_xor threshold_backward gelu_backward silu_backward "
    "mish_backward sigmoid_backward tanh_backward leaky_relu_backward softplus_backward "
    "hardtanh_backward hardswish_backward hardsigmoid_backward native_dropout_backward"
)
_LIST_UNARY = "sqrt neg abs reciprocal exp sign"
ELEMENT_WISE: dict[str, Count] = {
    **_each(_UNARY, partial(_element_wise, operands=1)),
    **_each(_BINARY, partial(_element_wise, operands=2)),
    **_each("addcmul addcdiv lerp where", partial(_element_wise, operands=3)),
    **_each("isnan logical_not", partial(_element_wise, operands=1, mask_bytes=1)),
    **_each(
        "eq ne lt le gt ge logical_and logical_or logical_xor",
        partial(_element_wise, operands=2, mask_bytes=1),
    ),
    "masked_fill": _masked_fill,
    "native_dropout": _dropout,
    **{
        f"_foreach_{name}": partial(_for_each, read=3, written=1)
        for name in f"{_LIST_UNARY} add sub mul div lerp addcmul addcdiv maximum".split()
    },
    "_foreach_norm": partial(_for_each, read=1, written=0),
    "_foreach_zero": partial(_for_each, read=0, written=1),
    **_each("_fused_adam _fused_adamw", partial(_for_each, read=4, written=3)),
}
REDUCTIONS: dict[str, Count] = {
    **_each(
        "sum nansum mean prod max min amax amin aminmax argmax argmin all any var std var_mean "
        "std_mean logsumexp",
        _reduction,
    ),
    **_each("norm linalg_vector_norm", partial(_reduction, axes_at=2)),
    "_adaptive_avg_pool2d": partial(_reduction, axes_at=2),
    "avg_pool2d": partial(_pooling, rank=2),
    "avg_pool3d": partial(_pooling, rank=3),
    "max_pool2d_with_indices": partial(_pooling, rank=2, index_bytes=8),
    "max_pool3d_with_indices": partial(_pooling, rank=3, index_bytes=8),
    **_each(
        "avg_pool2d_backward avg_pool3d_backward _adaptive_avg_pool2d_backward nll_loss_backward "
        "max_pool2d_with_indices_backward max_pool3d_with_indices_backward",
        _spreading,
    ),
}
NORMALISATIONS: dict[str, Count] = {
    **_each("_softmax _log_softmax", partial(_normalisation, kernel="softmax")),
    **_each(
        "_softmax_backward_data _log_softmax_backward_data",
        partial(_normalisation, kernel="softmax", arrays=2),
    ),
    "native_layer_norm": partial(_normalisation, kernel="layernorm", gain_at=2),
    "native_layer_norm_backward": partial(_normalisation, kernel="layernorm", arrays=2, gain_at=5),
    "native_group_norm": partial(_normalisation, kernel="layernorm"),
    "native_group_norm_backward": partial(_normalisation, kernel="layernorm", arrays=2),
    "_fused_rms_norm": partial(_normalisation, kernel="rmsnorm", gain_at=2),
    "_fused_rms_norm_backward": partial(_normalisation, kernel="rmsnorm", arrays=2, gain_at=4),
    **_each(
        "native_batch_norm cudnn_batch_norm miopen_batch_norm _native_batch_norm_legit "
        "_native_batch_norm_legit_no_training _batch_norm_with_update",
        partial(_normalisation, kernel="batchnorm", gain_at=1),
    ),
    **_each(
        "native_batch_norm_backward cudnn_batch_norm_backward miopen_batch_norm_backward "
        "batch_norm_backward",
        partial(_normalisation, kernel="batchnorm", arrays=2, gain_at=2),
    ),
}
