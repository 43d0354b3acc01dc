"""An operator's inputs, and the helpers that every count uses."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from bookkit.workloads.work import Kind, Shape, Workload, shape_text

WIDTHS = {
    "fp64": 8,
    "fp32": 4,
    "fp16": 2,
    "bf16": 2,
    "fp8": 1,
    "int64": 8,
    "int32": 4,
    "int16": 2,
    "int8": 1,
    "bool": 1,
    "complex128": 16,
    "complex64": 8,
}
FLOATS = ("fp8", "fp16", "bf16", "fp32", "fp64")
SPARSE = "sparse"
"""Stands for the type of a tensor that has sizes and no strides."""

# What C++ compilers call each type, and c10's own names, which a collective's record uses.
_SPELLINGS = {
    "fp64": "double",
    "fp32": "float",
    "fp16": "half",
    "bf16": "bfloat16",
    "fp8": r"float8_\w+",
    "int64": "long int|long long|long|__int64|long unsigned int",
    "int32": "int|unsigned int",
    "int16": "short int|short|short unsigned int",
    "int8": "signed char|unsigned char|char|byte",
    "bool": "bool",
    "complex128": "complex<double>|complexdouble",
    "complex64": "complex<float>|complexfloat",
}
_TYPE = re.compile(
    "(?:struct )?(?:c10::)?(?:{})".format("|".join(f"(?P<{k}>{v})" for k, v in _SPELLINGS.items())),
    re.IGNORECASE,
)
_TEMPLATE_TYPE = re.compile(r"(?:Copy\w*|Functor)<(?:([\w: ]+)|[^,<]*OpaqueType<(\d+)u>),")
_TF32_KERNEL = re.compile(r"tf32|xf32|tensorop|[si]1688|s16816|nvjet|fmha_cutlass|_SX_|_MX_")
_NO_TYPE = "the trace does not give the type of the tensors"


class UncountedError(Exception):
    """A call's work is not known. The message says why, as a clause."""


def dtype_named(text: str) -> str | None:
    """The element type that a trace spells in this way."""
    match = _TYPE.fullmatch(text)
    return match.lastgroup if match else None


class Tensor(NamedTuple):
    """A trace gives no `dtype` for the tensors of a list, and older ones give no `strides`."""

    shape: Shape
    dtype: str | None
    strides: Shape = ()

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def stored_shape(self) -> Shape:
        """The shape before any broadcasting."""
        if len(self.strides) != len(self.shape):
            return self.shape
        return tuple(
            n if step else min(n, 1) for n, step in zip(self.shape, self.strides, strict=True)
        )

    @property
    def width(self) -> int:
        if self.dtype is None:
            raise UncountedError(_NO_TYPE)
        if self.dtype == SPARSE:
            raise UncountedError("a tensor is sparse or packed, and the trace omits what it holds")
        return WIDTHS[self.dtype]

    @property
    def bytes(self) -> int:
        """What it takes to read each distinct element once. Windows of a view may overlap."""
        elements = prod(self.stored_shape)
        if elements and len(self.strides) == len(self.shape):
            reach = sum((n - 1) * step for n, step in zip(self.shape, self.strides, strict=True))
            elements = min(elements, reach + 1)
        return elements * self.width

    @property
    def dense_bytes(self) -> int:
        """What it takes to write a result of this shape and type."""
        return self.size * self.width


Value = bool | int | float | tuple[int, ...]
Input = Tensor | list[Tensor] | Value | None


@dataclass(frozen=True)
class OperatorCall:
    """An input is None if it was None, or if the trace does not record its value."""

    name: str
    inputs: tuple[Input, ...]
    kernels: tuple[str, ...] = ()
    """The names of the kernels that it launched, which tell what the inputs cannot."""
    next_input: Tensor | None = None
    """The first input of the operator that ran next, which may be this one's result."""

    def optional(self, at: int) -> Tensor | None:
        found = self.inputs[at] if at < len(self.inputs) else None
        return found if isinstance(found, Tensor) else None

    def tensor(self, at: int) -> Tensor:
        if (found := self.optional(at)) is None:
            raise UncountedError("the trace does not give the shapes and types")
        return found

    def tensors(self, places: Iterable[int]) -> list[Tensor]:
        """Those of these inputs that are tensors."""
        return [found for at in places if (found := self.optional(at)) is not None]

    def tensor_list(self, at: int) -> list[Tensor]:
        """A list of tensors, with the type that its kernel was compiled for."""
        found = self.inputs[at] if at < len(self.inputs) else None
        if not isinstance(found, list) or not found:
            raise UncountedError("the trace does not give the shapes in a list of tensors")
        dtype = next(filter(None, map(_template_type, self.kernels)), None)
        return [each._replace(dtype=dtype) for each in found]

    def value(self, at: int) -> Value | None:
        found = self.inputs[at] if at < len(self.inputs) else None
        return None if isinstance(found, Tensor | list) else found

    def integers(self, at: int) -> tuple[int, ...]:
        """An integer, or a list of them."""
        found = self.value(at)
        if found is None or isinstance(found, float):
            raise UncountedError("the trace does not give the options, as PyTorch 2.1 and later do")
        return found if isinstance(found, tuple) else (found,)

    def precision(self, operand: Tensor) -> str:
        """What a product multiplies in. Only its kernel's name tells TF32 from FP32."""
        if operand.dtype is None:
            raise UncountedError(_NO_TYPE)
        if operand.dtype not in (*FLOATS, "int8"):
            raise UncountedError(f"no peak is defined for products in {operand.dtype}")
        uses_tf32 = operand.dtype == "fp32" and any(map(_TF32_KERNEL.search, self.kernels))
        return "tf32" if uses_tf32 else operand.dtype


Count = Callable[[OperatorCall], Workload]


def _template_type(kernel: str) -> str | None:
    if (match := _TEMPLATE_TYPE.search(kernel)) is None:
        return None
    # A kernel that only moves values knows just their width.
    if match[2] in ("1", "2", "4", "8"):
        return f"int{8 * int(match[2])}"
    return dtype_named(match[1] or "")


def read_bytes(tensors: Iterable[Tensor]) -> int:
    return sum(tensor.bytes for tensor in tensors)


def described(tensors: Iterable[Tensor]) -> str:
    """Shapes and types, as in "16x559x1024, 1024 bf16". Scalars are left out."""
    tensors = list(tensors)
    tensors = [each for each in tensors if each.shape] or tensors
    shapes = [shape_text(each.stored_shape) or "scalar" for each in tensors]
    dtypes = dict.fromkeys(each.dtype for each in tensors if each.dtype)
    return f"{', '.join(shapes)} {'/'.join(dtypes)}".strip()


def streamed(
    kind: Kind, label: str, dtype: str | None, flop: float, read: float, written: float
) -> Workload:
    """Work for the vector unit. PyTorch does the arithmetic of narrow floats in FP32."""
    precision = None if dtype not in FLOATS else "fp64" if dtype == "fp64" else "fp32"
    return Workload(
        kind,
        label,
        flop=flop if precision else 0,
        traffic_bytes=read + written,
        written_bytes=written,
        dtype=precision,
        is_product=False,
    )


def with_traffic(
    workload: Workload, label: str, read: float, written: float, flop_share: float = 1
) -> Workload:
    """A kernel's workload with the bytes of the real tensors: a bias, a broadcast, mixed types."""
    return replace(
        workload,
        label=label,
        flop=(workload.flop or 0) * flop_share,
        traffic_bytes=read + written,
        written_bytes=written,
        widened_to=None if workload.is_product or workload.dtype == "fp64" else "fp32",
    )
