"""Turn what a reader or a file states about a model into a workload, or name what is wrong."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bookkit import units
from bookkit.errors import InputError
from bookkit.workloads.language_models import catalogue
from bookkit.workloads.language_models.model import Attention, Experts, Model
from bookkit.workloads.language_models.step import Step
from bookkit.workloads.language_models.storage import Storage, format_in, storage
from bookkit.workloads.work import Workload

Source = str | Path | Mapping[str, Any]

_FEWEST_PARAMETERS, _MOST_PARAMETERS = 1e4, 1e15
_ACTIVE_IN_NAME = re.compile(r"\bA(\d+(?:\.\d+)?)([BM])\b", re.IGNORECASE)
# The names of mixtures, and llama.cpp's architectures that are mixtures without saying so.
_MIXTURE_IN_NAME = re.compile(
    r"moe|\dx\d|\b\d+e\b|mixtral|gpt.?oss|deepseek.?[v2-9]|llama.?4|qwen3.?next|dbrx|arctic|grok"
    r"|jamba|kimi|minimax|dots1",
    re.IGNORECASE,
)
_SIXTEEN_BITS = Storage("16 bits", 16)


def describe(
    *,
    model: Source | None = None,
    parameters: float | None = None,
    active_parameters: float | None = None,
    layers: int | None = None,
    hidden: int | None = None,
    phase: str | None = None,
    dtype: str | None = None,
    batch: int | None = None,
    context: int | None = None,
    weights: str | None = None,
    weight_bytes: float | None = None,
    kv_dtype: str | None = None,
    bytes: float | None = None,
    flop: float | None = None,
    count: int = 1,
    measured: str | None = None,
) -> Workload:
    """Return one step of a model. Its `detail` is the `Step`.

    The options are `judge`'s, each already read. Here they are checked against one another.
    `bytes` is the weights that a step reads, and `flop` one token's work. `measured` is the unit of
    the figure to be judged: "s" for a step's time, or that of a rate.
    """
    if flop is not None:
        units.positive(flop, "--flop")
    total = _parameters(parameters, "--parameters")
    found, notes = _find(model, total, is_sized=bool(weight_bytes or bytes or flop))
    stored = _weights(weights, model, found, dtype, is_sized=bool(weight_bytes or bytes))
    if not found.parameters and stored and weight_bytes and phase is not None:
        found = found._replace(parameters=round(8 * weight_bytes / stored.bits))
        notes.append("The count of parameters is estimated from the size: --parameters states it.")
    active = _parameters(active_parameters, "--active-parameters")
    if not found.attention and not bytes:
        found = _with_experts(found, active, notes)
    elif active:
        raise InputError("--active-parameters goes with --parameters. Here it is known already.")
    if phase is None and found.parameters:
        raise InputError(
            "Give --phase: decode (generating), prefill (reading a prompt) or train. "
            "Their bounds differ a hundredfold."
        )
    step = Step(
        phase=phase or "decode",
        model=_with_attention(found, layers, hidden),
        weights=stored or (storage(dtype, "--dtype") if dtype else _SIXTEEN_BITS),
        cache=storage(kv_dtype, "--kv-dtype") if kv_dtype else _SIXTEEN_BITS,
        dtype=dtype,
        stated_batch=batch,
        context=context,
        stated_size=weight_bytes,
        stated_read=bytes,
        stated_flop=flop,
        is_format_stated=bool(stored or weight_bytes or bytes),
        notes=tuple(notes),
    )
    _check(step, measured)
    # A rate in FLOP/s was counted by its author, most often in the usual way: it stands as stated.
    return step.workload(_label(step), count, unmasked=measured == "FLOP/s")


def _parameters(count: float | None, option: str) -> int | None:
    if count is None:
        return None
    if not _FEWEST_PARAMETERS <= count <= _MOST_PARAMETERS:
        raise InputError(
            f"{option} must lie between {_FEWEST_PARAMETERS:.0e} and {_MOST_PARAMETERS:.0e}, not "
            f"{count:g}. Seven billion is 7e9 or 7B."
        )
    return round(count)


def _find(model: Source | None, total: int | None, *, is_sized: bool) -> tuple[Model, list[str]]:
    """A name is only a label where the size is stated beside it, and no known shape fits that."""
    if model is None:
        return Model("", total), []
    if not isinstance(model, str) or catalogue.is_file(model):
        if total:
            raise InputError("--parameters and a config.json both give the size. Leave one out.")
        return catalogue.find_model(model), []
    known = catalogue.named(model)
    if total is None:
        return known or (Model(model) if is_sized else catalogue.find_model(model)), []
    if known and abs((known.parameters or 0) / total - 1) < catalogue.COUNT_TOLERANCE:
        return known, []
    if alike := catalogue.with_count(model, total):
        return alike, []
    notes = (
        [f"{known.name} has {known.parameters:,} parameters: its shape is not used."]
        if known
        else []
    )
    return Model(model, total), notes


def _weights(
    stated: str | None, source: Source | None, model: Model, dtype: str | None, *, is_sized: bool
) -> Storage | None:
    if stated is not None:
        return storage(stated, "--weights")
    if model.stored_as:
        try:
            return storage(model.stored_as, "format")
        except InputError:
            if is_sized:
                return None
            raise InputError(
                f"The weights are quantised with {model.stored_as!r:.40}, whose size bookkit does "
                "not know. Give --weights or --weight-bytes."
            ) from None
    if isinstance(source, str) and not catalogue.is_file(source):
        in_name = format_in(source.rstrip("/").rpartition("/")[2][:300])
        released = None if dtype else catalogue.released_format(model.name)
        return in_name or (storage(released, "format") if released else None)
    return None


def _with_experts(model: Model, active: int | None, notes: list[str]) -> Model:
    if active is None and (in_name := _ACTIVE_IN_NAME.search(model.name)):
        number, suffix = in_name.groups()
        count = float(number) * units.COUNT_SUFFIXES[suffix.lower()]
        active = _parameters(count, "The active count in the model's name")
        notes.append(
            f"The name says that {number}{suffix} parameters are active for a token. "
            "--active-parameters states the exact count."
        )
    if active is None:
        if _MIXTURE_IN_NAME.search(model.name):
            raise InputError(
                f"{model.name} is a mixture of experts: a token reads only the active share of its "
                "weights. Give --active-parameters, or its config.json as --model."
            )
        return model
    if not model.parameters or active > model.parameters:
        raise InputError("The active parameters are a part of --parameters: give that, and larger.")
    return model._replace(experts=Experts(model.parameters, active / model.parameters))


def _with_attention(model: Model, layers: int | None, hidden: int | None) -> Model:
    if layers is None and hidden is None:
        return model
    if model.attention or not model.parameters:
        raise InputError("--layers and --hidden go with --parameters, and not with --model.")
    if layers is None or hidden is None:
        raise InputError("Attention is counted from both --layers and --hidden. Give the other.")
    return model._replace(attention=Attention(layers, hidden))


def _check(step: Step, measured: str | None) -> None:
    parameters, is_decoding = step.model.parameters, step.phase == "decode"
    if parameters and step.stated_size and not 0.5 <= 8 * step.stated_size / parameters <= 80:
        raise InputError(
            f"--weight-bytes gives each of the {parameters:,} parameters "
            f"{8 * step.stated_size / parameters:.3g} bits. Check the size and its unit."
        )
    is_counted = step.flop or (is_decoding and step.read_weights)
    if not is_counted and measured not in ("FLOP/s", "B/s"):
        other = "--bytes (the weights that a step reads)" if is_decoding else "--flop (of a token)"
        raise InputError(f"The work of a token is unknown. Give --model, --parameters or {other}.")
    # One prompt is a usual step of prefill, and one sequence is no usual step of training.
    lacks_batch = step.phase == "train" and step.stated_batch is None
    if measured == "s" and not is_decoding and (step.context is None or lacks_batch):
        raise InputError(
            "A step's time needs the step's size. Give --context and --batch, or --tokens."
        )
    if measured == "B/s" and not is_decoding:
        raise InputError(f"A rate in bytes says little of {step.phase}. Give tok/s or TFLOP/s.")


def _label(step: Step) -> str:
    model = step.model
    name = model.name or (f"{model.parameters / 1e9:.4g}B model" if model.parameters else "")
    is_new = step.weights.is_quantised and format_in(model.name) != step.weights
    parts = [
        " ".join(filter(None, (name, step.weights.name if is_new else "", step.phase))),
        f"batch {step.batch}" if step.batch > 1 else "",
        f"context {step.context}" if step.context else "",
    ]
    return ", ".join(filter(None, parts))
