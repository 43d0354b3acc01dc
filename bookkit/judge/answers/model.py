"""The answer for a language model: tokens a second, MFU, what binds, and whether it fits."""

import math
from collections.abc import Sequence
from typing import Any

from bookkit.judge.answers import steps
from bookkit.judge.causes import causes_of
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.verdict import Assessment
from bookkit.judge.wording import Step, seconds_text, share_text, shortened, trimmed
from bookkit.models.language_model import ridge_batch
from bookkit.units import display, format_number
from bookkit.workloads import language_models
from bookkit.workloads.language_models.step import TRAINING_BYTES_PER_PARAMETER

_BINDING = {"weights": "the weights", "kv-cache": "the KV cache", "arithmetic": "arithmetic"}
_NOT_AS_STATED = "No host feeds it the rest this fast, so it did not run as stated"


def keys(result: Assessment) -> dict[str, Any]:
    figures = ModelFigures(result)
    step = figures.step
    ridge = figures.ridge_batch() if step.phase == "decode" else None
    return {
        "phase": step.phase,
        "parameters": step.model.parameters,
        "active_parameters": step.model.active or None,
        "tokens_per_second": figures.tokens_per_second,
        "seconds_per_token": figures.seconds_per_token,
        "weight_byte_per_second": figures.weight_byte_per_second,
        "bound_tokens_per_second": figures.bound_tokens_per_second,
        "mfu": figures.mfu,
        "binds": figures.binds,
        "ridge_batch": None if ridge == math.inf else ridge,
        "kv_cache_bytes": step.kv_cache_bytes,
        "memory_bytes": step.memory_bytes,
        "fits_in_memory": figures.fits_in_memory,
        "outruns_a_spill": figures.outruns_a_spill,
    }


def _tokens(rate: float) -> str:
    return f"{format_number(rate)} tokens/s"


def _size(size: float) -> str:
    return display(size, "B")


def rate_text(result: Assessment) -> str:
    figures, rate = ModelFigures(result), result.measurement.rate
    if rate and rate.unit != "token/s":
        return display(*rate)
    return _tokens(figures.tokens_per_second or figures.bound_tokens_per_second or 0)


def sentence(result: Assessment) -> str:
    figures = ModelFigures(result)
    most, name = figures.bound_tokens_per_second, shortened(result.name, 60)
    unfit = " It does not fit in memory." * (figures.fits_in_memory is False)
    limit = f"{_tokens(most)}, set by {_BINDING[figures.binds]}" if most else ""
    if result.verdict is None:
        return f"The bound: {name} reaches at most {limit}.{unfit}"
    seen = rate_text(result)
    if figures.mfu and figures.step.phase != "decode":
        seen += f" (MFU {display(figures.mfu, 'fraction')})"
    share = share_text(result.fraction) + " of" * (result.fraction < 2)
    opening = result.verdict.removesuffix("-bound").capitalize()
    is_of_peak = figures.is_rate_of_flop and result.limit == "compute"
    ceiling = "the peak" if is_of_peak else f"the most possible, {limit}" if most else "the roof"
    text = f"{opening} the bound: {name} at {seen} reaches {share} {ceiling}."
    is_training = figures.step.phase == "train"
    if round(result.fraction, 12) <= result.work.kind.above:
        if not figures.outruns_a_spill:
            # A run that trains only adapters, or one device's part of a larger run, needs less.
            return text if is_training else text + unfit
        text += f"{unfit} {_NOT_AS_STATED}."
    if is_training:
        text += " No training step reaches the peak."
    title = causes_of(result)[0].guide.title
    return f"{text} The likeliest reason: {title[0].lower()}{title[1:]}."


def working(result: Assessment) -> list[Step]:
    figures = ModelFigures(result)
    step = figures.step
    lines = {
        "Model": _model(step),
        "Work": _work(result, step),
        "Traffic": _traffic(result, step),
        "Bound": _bound(figures),
        "Fraction": "".join(text for _, text in steps.fraction_step(result, "rate / roof")),
        "By size": _size_times_rate(figures),
        "MFU": _mfu(figures),
        "Experts": _experts(figures),
        "Binds": _binds(figures),
        "Memory": _memory(figures),
        "Good runs": _good_runs(figures),
        "Assumed": _assumed(result, step),
    }
    return [*steps.roof_steps([result]), *((label, text) for label, text in lines.items() if text)]


def shared_working(results: Sequence[Assessment]) -> list[Step]:
    figures = [ModelFigures(result) for result in results]
    phases = {each.step.phase: each for each in figures}
    found = [*steps.roof_steps(results), *(("Model", _model(each.step)) for each in figures[:20])]
    for phase, each in phases.items():
        same = [f for f in figures if f.step.phase == phase]
        bounds = [f.bound_tokens_per_second for f in same if f.bound_tokens_per_second]
        binding = " or ".join(dict.fromkeys(_BINDING[f.binds] for f in same))
        if bounds:
            least, most = format_number(min(bounds)), format_number(max(bounds))
            span = most if least == most else f"{least} to {most}"
            bound = f"at most {span} tokens/s, set by {binding}"
            good = f"Good runs {_good_range(each)}; near is from {share_text(each.result.near)}"
            found.append((phase.capitalize(), f"{bound}. {good}"))
    if sized := [each for each in figures if each.weight_byte_per_second]:
        best = max(sized, key=lambda each: each.weight_byte_per_second or 0)
        at_best = "at best " * (len(sized) > 1)
        found.append(("By size", at_best + _size_times_rate(best)))
    unfit = [each for each in figures if each.fits_in_memory is False]
    for each in sorted(unfit, key=lambda each: not each.outruns_a_spill)[:3]:
        doubt = f". {_NOT_AS_STATED}" * each.outruns_a_spill
        found.append(("Memory", f"{shortened(each.result.name)}: {_memory(each)}{doubt}"))
    found += [("Assumed", note) for each in figures for note in each.step.notes]
    return [(label, text) for label, text in dict.fromkeys(found) if text]


def _model(step: language_models.Step) -> str:
    model = step.model
    if not model.parameters:
        return ""
    text = f"{model.parameters:,.0f} parameters"
    if model.active < model.parameters:
        text += f", of which a token uses N = {model.active:,.0f}"
    if model.experts and (number := model.experts.number):
        text += f" ({model.experts.share * number:.0f} of {number} experts)"
    if step.stated_size:
        text += f"; {_size(step.stated_size)} as stated"
    elif not step.stated_read:
        whose = "an expert's weight" if step.quantises_experts_alone else "a weight"
        text += f"; {'at least ' * step.weights.is_mixture}{step.weights.bits:g} bits {whose}"
    return f"{shortened(model.name, 60)}: {text}" if model.name else text


def _work(result: Assessment, step: language_models.Step) -> str:
    if not result.flop:
        return ""
    weights = "as stated" if step.stated_flop else "6N" if step.phase == "train" else "2N"
    each = f"{display(step.weight_flop / step.tokens, 'FLOP')} ({weights})"
    if attention := result.flop - step.weight_flop:
        is_causal = step.phase != "decode" and result.flop < step.usual_flop
        mask = "causal " if is_causal else "" if step.phase == "decode" else "unmasked "
        each = f"({each} + {display(attention / step.tokens, 'FLOP')} of {mask}attention)"
    tokens = f"{step.tokens:,} token{'s' * (step.tokens > 1)}"
    return f"W = {tokens} × {each} = {trimmed(result.flop, 'FLOP')}"


def _traffic(result: Assessment, step: language_models.Step) -> str:
    if not result.bytes:
        return ""
    if step.phase == "train":
        return f"Q = {trimmed(result.bytes, 'B')} of weights, gradients and optimiser state"
    text = f"Q = {trimmed(step.read_weights, 'B')} of weights"
    if cache := step.kv_cache_bytes:
        verb = "read" if step.phase == "decode" else "written"
        text += f" + {trimmed(cache, 'B')} of KV cache {verb} = {trimmed(result.bytes, 'B')}"
    return text


def _size_times_rate(figures: ModelFigures) -> str:
    """The count that people usually make, beside ours."""
    result, rate, size = figures.result, figures.weight_byte_per_second, figures.step.stated_size
    if not (rate and size and result.seconds and result.bytes):
        return ""
    return (
        f"{trimmed(size, 'B')} × {format_number(1 / result.seconds, 4)} steps/s = "
        f"{trimmed(rate, 'B/s')}. The verdict counts what a step reads, which makes "
        f"{trimmed(result.bytes / result.seconds, 'B/s')}"
    )


def _bound(figures: ModelFigures) -> str:
    bound, most = figures.result.bound, figures.bound_tokens_per_second
    if most is None:
        return ""
    terms = {"W/P": bound.compute_seconds, "Q/B": bound.memory_seconds}
    known = {name: seconds_text(seconds) for name, seconds in terms.items() if seconds}
    text = " = ".join(next(iter(known.items())))
    if len(known) > 1:
        text = f"max(W/P, Q/B) = max({', '.join(known.values())})"
    text = f"T ≥ {text}, which is {_tokens(most)}"
    if figures.step.phase == "decode" and figures.step.batch > 1:
        text += f", or {format_number(most / figures.step.batch)} for each sequence"
    return text


def _mfu(figures: ModelFigures) -> str:
    step, mfu = figures.step, figures.mfu
    if not mfu:
        return ""
    text = display(mfu, "fraction")
    if step.stated_flop or not step.flop:
        return f"{text} of the dense peak, by the count of work that was stated"
    if step.phase == "decode":
        normal = ". It is low wherever memory binds" * (figures.result.limit == "memory")
        return f"{text} of the dense peak, by the work above{normal}"
    weights, attention = ("6N", "12") if step.phase == "train" else ("2N", "4")
    if not figures.masked_mfu:
        return f"{text} by {weights} FLOP a token. PaLM's convention adds attention to that"
    alone = mfu * step.weight_flop / step.usual_flop
    return (
        f"{text} in PaLM's convention: {weights} + {attention}LdT FLOP a token, with attention "
        f"unmasked and no recomputation. It is {display(figures.masked_mfu, 'fraction')} with the "
        f"causal mask, and {display(alone, 'fraction')} by {weights} alone"
    )


def _experts(figures: ModelFigures) -> str:
    step, expected = figures.step, figures.expected_bound_seconds
    if expected is None:
        return ""
    text = (
        "the bound has every token choose the same experts. Choosing at random, they read "
        f"{_size(step.expected_read_weights)}, which allows {_tokens(step.tokens / expected)}"
    )
    if seconds := figures.result.seconds:
        text += f". This run is at {display(expected / seconds, 'fraction')} of that"
    return text


def _binds(figures: ModelFigures) -> str:
    step, ridge = figures.step, figures.result.ridge
    text = _BINDING[figures.binds]
    if step.phase == "prefill" and ridge and step.model.active:
        tokens = math.ceil(ridge_batch(ridge, step.read_weights / step.model.active))
        return f"{text}. Under about {tokens:,} tokens in a step, the weights bind"
    if step.phase != "decode":
        return ""
    changes = []
    if (batch := figures.cache_batch) and batch > 1:
        changes.append(f"The KV cache outweighs the weights from batch {batch:,}")
    if (crossing := figures.ridge_batch()) == math.inf:
        changes.append("At this context no batch makes arithmetic bind")
    elif crossing:
        spread = figures.ridge_batch(every_expert=True)
        later = f", or {spread:,} if it reads every expert" if spread != crossing else ""
        changes.append(f"Arithmetic binds from batch {crossing:,}{later}")
    return ". ".join([text, *changes]) if changes else ""


def _memory(figures: ModelFigures) -> str:
    step, capacity = figures.step, figures.result.roofs.capacity
    if not step.memory_bytes:
        return ""
    if step.phase == "train":
        parts = (
            f"weights, gradients and Adam's state ({TRAINING_BYTES_PER_PARAMETER} B a parameter)"
        )
    elif step.kv_cache_bytes:
        parts = f"weights and KV cache ({_size(step.kv_cache_bytes)})"
    else:
        parts = "weights"
    text = f"{_size(step.memory_bytes)} of {parts}"
    if not capacity:
        return text
    verb = "fit" if figures.fits_in_memory else "do not fit"
    text += f" {verb} in {_size(capacity)}{' if sharded' * (figures.result.count > 1)}"
    if figures.fits_in_memory:
        text += ", before activations"
    if largest := figures.largest_batch:
        text += f". There is room for batch {largest:,}"
    if streamed := figures.streamed_tokens_per_second:
        text += f". Fetching the rest over the host's link would allow {_tokens(streamed)}"
    return text


def _good_range(figures: ModelFigures) -> str:
    low, high = figures.result.work.kind.good or (0, 0)
    if figures.step.phase == "train":
        return f"reach an MFU of about {low:.0%} to {high:.0%}"
    return f"reach {low:.0%} to {high:.0%} of the bound"


def _good_runs(figures: ModelFigures) -> str:
    step, most, good = figures.step, figures.bound_tokens_per_second, figures.result.work.kind.good
    if not (most and good):
        return _good_range(figures)
    if expected := figures.expected_bound_seconds:
        most = step.tokens / expected
    elif step.phase == "train" and (peak := figures.result.peak_flop_per_second):
        most = min(most, peak * step.tokens / step.usual_flop)
    low, high = (format_number(share * most) for share in good)
    chosen = ", with experts chosen at random" * bool(expected)
    return f"{_good_range(figures)}: here {low} to {high} tokens/s{chosen}"


def _assumed(result: Assessment, step: language_models.Step) -> str:
    said = list(step.notes)
    attention, is_decoding = step.model.attention, step.phase == "decode"
    uncounted = "The KV cache" if is_decoding else "Attention"
    if result.work.is_sized and not (step.stated_flop and not is_decoding):
        if not attention or (is_decoding and not attention.cached):
            give = "--model" if is_decoding else "--model, or --layers and --hidden,"
            said.append(f"{uncounted} is left out: {give} and --context count it.")
        elif step.context is None:
            said.append(f"{uncounted} is left out: --context counts it.")
    if is_decoding and result.count > 1:
        said.append("The devices share each layer. Judge replicas one at a time.")
    if step.spared_flop and result.limit == "compute":
        share = display(step.spared_flop / step.flop, "fraction")
        said.append(f"A server needs only the last token's logits, which spares {share} of W.")
    if step.may_multiply_narrower and result.limit == "compute":
        said.append("Quantised weights may be multiplied in 8 bits, which can pass this peak.")
    return " ".join(said)
