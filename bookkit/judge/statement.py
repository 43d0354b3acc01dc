"""What a record and the reader's options together state of one call.

An option fills in what the record leaves out, and overrules what it only suggests. Where the two
state different things, the message names both.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from bookkit.errors import InputError
from bookkit.judge import shapes
from bookkit.judge.describe import find_kind, kind_named
from bookkit.judge.options import KERNEL, MODEL, OPTIONS, WORK, Stated, names_in
from bookkit.readers.record import OF_PEAK, Record
from bookkit.units import display, parse_count
from bookkit.workloads.kernel import Kernel
from bookkit.workloads.work import Shape

_OF_WORK = names_in(WORK, KERNEL, MODEL)
_OF_MODELS = names_in(MODEL)
_OF_ANY = frozenset(("dtype", "count", "threads"))
_COUNTS = frozenset(("flop", "bytes", "written"))
_CORRECTIONS = frozenset(("flop", "bytes", "model", "parameters", "weights", "weight_bytes"))
"""Where these options differ from the file, they are taken to correct it."""
_SIZES = ("m", "n", "k", "size", "length")


class Statement(NamedTuple):
    stated: Stated
    apart: tuple[tuple[str, str], ...]
    """The record's parameters that count nothing here, but show that two rows are not repeats."""
    sizes: Shape
    """Its sizes, where no kernel gives them a meaning."""
    moved_bytes: float | None
    """Its own count of bytes, beside a kernel whose least traffic is known."""


def work_options(stated: Stated) -> Stated:
    """The options that describe work, with a kernel as its definition and a shape as numbers."""
    options = {name: value for name, value in stated.items() if name in _OF_WORK}
    if "kernel" in options:
        kind = options["kernel"] = find_kind(options["kernel"])
        if "shape" in options:
            options["shape"] = shapes.parse_shape(options["shape"], kind)
    return options


def statement(record: Record, options: Stated, warnings: dict[str, None]) -> Statement:
    """`options` come from `work_options`. What they overrule is added to `warnings`."""
    if shape := _bare_shape(record, options):
        return Statement({**options, "shape": shape}, (), (), None)
    own = {name: value for name, value in record.parameters.items() if not shapes.is_blank(value)}
    stated = dict(options)
    own.pop("unit", None)
    if "kernel" in own or "kernel" in record.defaults:
        _settle_kind(record, own, stated, warnings)
    kind = stated.get("kernel")
    moved: Any = None
    sizes: Shape = ()
    if isinstance(kind, Kernel):
        _settle_shape(record, own, stated, kind)
        if "shape" not in stated and "kernel" not in options and own.keys() & _COUNTS:
            kind = None
            del stated["kernel"]
    if isinstance(kind, Kernel):
        own.pop("flop", None)
        moved = OPTIONS["bytes"].read(own.pop("bytes"), "bytes") if "bytes" in own else None
        if "batch" in kind.options and "batch" not in own | stated and _bs(record) not in ("", "1"):
            warnings["'bs' is not counted. If it is a batch, and no block size, name it so."] = None
        accepted = _OF_ANY.union(kind.accepts) if own else _OF_ANY
    elif kind is not None:
        if "size_in_bytes" in own:
            own["bytes"] = own.pop("size_in_bytes")
        accepted = _OF_ANY | {"bytes"}
    elif _is_model(record, options):
        if "length" in own and "context" not in own:
            own["context"] = own.pop("length")
        if batch := _bs(record):
            own.setdefault("batch", batch)
        accepted = _OF_ANY | _OF_MODELS | {"batch", "flop", "bytes"}
    else:
        accepted = _OF_ANY | _COUNTS
        if not (own.keys() | options.keys()) & _COUNTS:
            sizes = tuple(parse_count(own.pop(name), name) for name in _SIZES if name in own)
    for name in [name for name in own if name in accepted]:
        _agree(stated, name, own.pop(name), warnings)
    defaults = record.defaults
    if "model" in accepted and "model" in defaults:
        defaults = _settle_model(record, stated, warnings)
    for name, value in defaults.items():
        # Another model has its own count of parameters.
        if (
            name in accepted
            and name not in stated
            and (name, "model" in options) != ("parameters", True)
        ):
            stated[name] = OPTIONS[name].read(value, name)
    return Statement(stated, tuple([(name, _text(name, own[name])) for name in own]), sizes, moved)


def _bare_shape(record: Record, options: Stated) -> Shape | None:
    """The shape of a row that states just its kernel's dimensions, as rows of long tables do."""
    kernel = options.get("kernel")
    has_more = record.name or record.defaults or (record.settings and _bs(record))
    if has_more or "shape" in options or not isinstance(kernel, Kernel):
        return None
    if tuple(record.parameters) != kernel.dimensions:
        return None
    try:
        return tuple([parse_count(size, "") for size in record.parameters.values()])
    except InputError:
        return None


def _bs(record: Record) -> str:
    """The cell under "bs", which is a model's batch, and a kernel's batch or block size."""
    return next((cell for heading, cell in record.settings if heading.lower() == "bs"), "")


def _is_model(record: Record, options: Stated) -> bool:
    is_models_rate = record.rate is not None and record.rate.unit in ("token/s", OF_PEAK)
    if is_models_rate or not _OF_MODELS.isdisjoint(options):
        return True
    if "model" not in record.defaults or (record.parameters.keys() | options.keys()) & _COUNTS:
        return False
    # A column headed "model" may as well name a network of another kind, or a GPU.
    return not record.rate and _in_catalogue(str(record.defaults["model"])) is not None


@lru_cache(maxsize=256)
def _in_catalogue(name: str) -> str | None:
    # Imported here, so that a verdict on a kernel starts without the models.
    from bookkit.workloads.language_models import catalogue

    found = catalogue.named(name)
    return found.name if found else None


def _settle_model(
    record: Record, stated: Stated, warnings: dict[str, None]
) -> Mapping[str, object]:
    """The record's defaults, less an unknown model whose MFU can be judged without it."""
    own, given = (
        _in_catalogue(name) if isinstance(name, str) else None
        for name in (record.defaults["model"], stated.get("model"))
    )
    if own and given and own != given:
        _agree({"model": given}, "model", own, warnings)
    if own or not record.rate or record.rate.unit != OF_PEAK:
        return record.defaults
    return {name: value for name, value in record.defaults.items() if name != "model"}


def _text(name: str, value: object) -> str:
    if name in ("bytes", "weight_bytes", "size_in_bytes") and isinstance(value, int | float):
        return display(value, "B", digits=6)
    return str(value)[:60]


def _agree(stated: Stated, name: str, cell: object, warnings: dict[str, None]) -> None:
    option = OPTIONS[name]
    value = option.read(cell, name)
    given = stated.setdefault(name, value)
    # FP32 arrays are what a TF32 product takes.
    if given == value or (value, given) == ("fp32", "tf32"):
        return
    if str(given).casefold() == str(value).casefold():
        return
    own, other = _text(name, value), _text(name, given)
    if name not in _CORRECTIONS:
        has = f"its precision is {own}" if name == "dtype" else f"it has {name} {own}"
        raise InputError(
            f"{has}, and {option.flag} says {other}. Leave that out, or pick others with --match."
        )
    if not any(f" {option.flag} " in warning for warning in warnings):
        warnings[f"Judged with {option.flag} {other}, though the file says {own}."] = None


def _settle_kind(
    record: Record, own: dict[str, object], stated: Stated, warnings: dict[str, None]
) -> None:
    is_certain, given = "kernel" in own, stated.get("kernel")
    word = own.pop("kernel") if is_certain else record.defaults["kernel"]
    kind = kind_named(word)
    if kind is None:
        # A column headed "kernel" often holds a program's name, such as naive or tiled.
        if record.name:
            own["kernel"] = word
    elif given is None:
        if not (isinstance(kind, Kernel) and stated.keys() & _COUNTS):
            stated["kernel"] = kind
    elif kind is not given:
        if is_certain:
            raise InputError(f"its kernel is {word}, and --kernel says {given.name}. Drop that.")
        warnings[f"Judged as --kernel {given.name}, though the file suggests {word}."] = None


def _settle_shape(record: Record, own: dict[str, object], stated: Stated, kernel: Kernel) -> None:
    """Put the record's shape among what is stated, and take the sizes that it used out of `own`."""
    if "shape" not in stated and (shape := shapes.shape_of(record, kernel)):
        stated["shape"] = shape
    in_name: Mapping[str, object] = shapes.parameters_in_name(record.name) if record.name else {}
    if "batch" in kernel.options and "batch" not in own:
        if "batch" in in_name:
            own["batch"] = in_name["batch"]
        elif "b" in own:
            if not own.keys() >= set(kernel.dimensions):
                raise InputError("'b' could be a batch or a block size. Rename it batch or block.")
            own["batch"] = own.pop("b")
    if "causal" in in_name and "causal" in kernel.options:
        own.setdefault("causal", in_name["causal"])
    # Of other kernels, a backward pass may be one of its two products, so a name is too little.
    if "causal" in kernel.options and shapes.names_backward(record.name):
        own.setdefault("backward", True)
    for name in shapes.size_names(kernel):
        own.pop(name, None)
