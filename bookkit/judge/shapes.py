"""Find a benchmark's shape in its parameters or in its name."""

import re
from collections.abc import Mapping
from functools import lru_cache

from bookkit.errors import InputError
from bookkit.judge import arguments
from bookkit.readers.parameters import parameter_name
from bookkit.readers.record import Record
from bookkit.units import display
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Kind, Shape, shape_text

_STAND_INS = {"m": "rows", "n": "columns", "rows": "m", "columns": "n", "length": "n", "batch": "b"}
_KEYED = re.compile(
    r"([A-Za-z][A-Za-z_]{0,30})[=:]\s*([\w.]+)"
    r"|(?<![A-Za-z\d])([MNKmnk]|batch|heads?|(?<=-)d)(\d+)(?![A-Za-z])"
)
_ALONE = ("m", "k", "n", "size", "length", "dimension")
_BYTES = re.compile(r"(?<![\d.])\d[\d.]{0,20} ?(?:[kKMGT]i?B|B\b|bytes)(?![a-z])")
# A number that is not part of a word or a version: not the 32 of fp32, nor the 11 of python3.11.
_SIZES = re.compile(r"(?<![A-Za-z\d.])\d+(?:[x×]\d+)*(?![A-Za-z\d]|\.\d)")
_PRECISION = re.compile(r"(?<![a-z])(?:fp|bf|tf|f|float|bfloat|int)(8|16|32|64)(?!\d)", re.I)


def parse_shape(shape: object, kind: Kind) -> Shape:
    """Read "512", "8192x64x64" or a sequence of sizes, and check it against a kernel."""
    is_flat = not isinstance(kind, Kernel) or len(kind.dimensions) == 1
    if isinstance(shape, str):
        if re.fullmatch(r"(?i)\s*[\d.]+ ?[kmgt]?i?b\s*", shape):
            raise InputError(
                f"A shape counts elements, and {shape!r} is in bytes. Divide it by the size of one "
                "element, or give --bytes (read plus written) in place of the kernel."
            )
        if re.fullmatch(r"\s*\d{1,3}(,\d{3})+\s*", shape):
            if not is_flat:
                raise InputError(f"{shape!r} could be one size or several. Separate sizes with x.")
            shape = shape.replace(",", "")
    sizes = arguments.sizes(shape, "Each size of a shape, in elements,")
    if isinstance(kind, Kernel):
        return kind.full_shape(sizes)
    if len(sizes) > 1:
        raise InputError(f"The shape of {kind.name} is N, the elements of its whole array.")
    return sizes


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


@lru_cache(64)
def size_names(kernel: Kernel) -> tuple[str, ...]:
    """The parameters from which this kernel's shape may come."""
    stand_ins = (_STAND_INS[name] for name in kernel.dimensions if name in _STAND_INS)
    alone = _ALONE if "batch" not in kernel.dimensions else ()
    return tuple(dict.fromkeys(("shape", *kernel.dimensions, *stand_ins, *alone)))


def shape_from_parameters(parameters: Mapping[str, object], kernel: Kernel) -> Shape | None:
    """None if the parameters say nothing of the shape; an error if they say only a part."""
    filled = {name: value for name, value in parameters.items() if not is_blank(value)}
    sizes = [filled.get(name, filled.get(_STAND_INS.get(name, ""))) for name in kernel.dimensions]
    is_whole = all(size is not None for size in sizes)
    if "shape" in filled:
        shape = parse_shape(filled["shape"], kernel)
        if is_whole and len(sizes) > 1 and (other := parse_shape(sizes, kernel)) != shape:
            raise InputError(
                f"its shape is {shape_text(shape)}, and its {', '.join(kernel.dimensions)} say "
                f"{shape_text(other)}. Remove the wrong one."
            )
        return shape
    if is_whole:
        return parse_shape(sizes[0] if len(sizes) == 1 else sizes, kernel)
    if len(sizes) - 1 in kernel.ranks and sizes[0] is None and None not in sizes[1:]:
        return parse_shape(sizes[1:], kernel)
    missing = [name for name, size in zip(kernel.dimensions, sizes, strict=True) if size is None]
    given = [name for name in size_names(kernel) if name in filled]
    if empty := [name for name in missing if name in parameters and given != ["size"]]:
        if given:
            raise InputError(
                f"it gives {' and '.join(given)}, and leaves {' and '.join(empty)} empty. "
                f"The shape of {kernel.name} needs them all."
            )
    elif len(given) == 1 and given[0] in _ALONE[2:] and "batch" not in kernel.dimensions:
        return parse_shape(filled[given[0]], kernel)
    if len(missing) < len(sizes):
        raise InputError(
            f"the shape of {kernel.name} lacks {' and '.join(missing)}. Add it, or give --shape."
        )
    return None


@lru_cache(1024)
def parameters_in_name(name: str) -> Mapping[str, object]:
    """The keyed values in a name such as "matmul/m:64/n:32/k:16" or "gemm_M64_N32_K16"."""
    found: dict[str, object] = {}
    for match in _KEYED.finditer(name):
        key, value = match[1] or match[3], match[2] or match[4]
        known = parameter_name(key) or parameter_name(key.rpartition("_")[2])
        known = "heads" if key == "head" else known
        # Google Benchmark's "threads:4" is four separate calls at once, not one call's threads.
        if known and known != "threads" and (value.isdecimal() or known == "causal"):
            found[known] = value
    return found


def shape_from_name(name: str, kernel: Kernel) -> Shape | None:
    """The shape in a name such as "BM_matmul/64", "matmul_256" or "./gemm 64 32 16"."""
    keyed = shape_from_parameters(parameters_in_name(name), kernel)
    if keyed is not None:
        return keyed
    if in_bytes := _BYTES.search(name):
        raise _bytes_for_elements(f"its name gives a size of {in_bytes[0]}", kernel)
    # The numbers of a template, as in BM_matmul<float, 8>/512, are tiles where sizes follow them.
    bare = _KEYED.sub(" ", name)
    numbers = _SIZES.findall(bare.rpartition(">/")[2]) or _SIZES.findall(bare)
    if not numbers:
        return None
    try:
        return parse_shape("x".join(numbers), kernel)
    except InputError:
        raise InputError(
            f"its name has {', '.join(numbers[:8])} where {kernel.name} needs "
            f"{kernel.shape_form}. Pick one benchmark with --match and give its --shape."
        ) from None


def _bytes_for_elements(stated: str, kernel: Kernel) -> InputError:
    return InputError(
        f"{stated}, in bytes, and {kernel.name} needs a shape in elements. Add a column of "
        "elements, give --shape, or name it bytes (read plus written) and leave out --kernel."
    )


def shape_of(record: Record, kernel: Kernel) -> Shape | None:
    """The shape in a benchmark's parameters, else in its name."""
    parameters, name = record.parameters, record.name
    if record.calls is not None:
        # The numbers in a profiled kernel's name are its tiles.
        name = ""
    if name and "batch" in kernel.dimensions:
        parameters = {**parameters_in_name(name), **parameters}
    if shape := shape_from_parameters(parameters, kernel):
        return shape
    if isinstance(size := parameters.get("size_in_bytes"), int | float):
        shown = display(size, "B", None if size % 2**20 else "MiB")
        raise _bytes_for_elements(f"its size is {shown}", kernel)
    return shape_from_name(name, kernel)


def series_name(name: str) -> str:
    """A name without its sizes, which the benchmarks of one sweep share."""
    without_keyed = re.sub(r"(?<![A-Za-z\d])([MNKmnk])\d+", r"\1", name)
    return re.sub(r"(?<!threads:)" + _SIZES.pattern, "#", without_keyed)


def names_backward(name: str) -> bool:
    """Whether a name speaks of the backward pass, and not of the forward one too."""
    name = name.lower()
    words = set(re.findall(r"[a-z]+", name)) if "bwd" in name or "backward" in name else set()
    return bool(words & {"bwd", "backward"}) and not words & {"fwd", "forward"}


def bits_in_name(name: str) -> set[int]:
    """The widths of the precisions that a name mentions."""
    return set(map(int, _PRECISION.findall(name)))
