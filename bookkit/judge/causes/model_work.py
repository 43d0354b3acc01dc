"""A token takes other weights or arithmetic than its model's bound counts."""

import math

from bookkit.judge.causes import arithmetic
from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.causes.model_rule import BEST_TRAINING, for_models, is_suspect, share
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.roofs import ABOVE
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment

INT8_GAIN = 4
"""Over a CPU's FP32, or a consumer GPU's 16 bits with FP32 sums."""
USUAL_WIDTHS = (4096, 8192)
"""Of models from 7B to 70B, for an estimate where the shape is not stated."""
LONG_CONTEXT = 8192
RECOMPUTED = 4 / 3
"""A second forward pass, beside the three passes' worth of a step."""

EXPERTS = Guide(
    "experts",
    "A mixture of experts, of which a token reads a few",
    "Look for num_experts_per_tok in its config.json, and give that file as --model.",
    SECTIONS["sec-experts"],
)
NARROWER_WEIGHTS = Guide(
    "narrower-weights",
    "Weights that are quantised to fewer bits than the bound takes",
    "Give the size of the checkpoint as --weight-bytes, or its format as --weights.",
    SECTIONS["sec-quantised-weights"],
)
CAUSAL_IN_FULL = Guide(
    "causal-in-full",
    "Causal attention counted in full",
    "Halve the attention term of the formula, or judge tokens a second with --model and --context.",
    SECTIONS["sec-mfu"],
)
RECOMPUTATION = Guide(
    "recomputation",
    "Recomputation of activations",
    "Turn off activation checkpointing at a batch that fits, and compare tokens a second.",
    SECTIONS["sec-mfu"],
)
FROZEN_WEIGHTS = Guide(
    "frozen-weights",
    "Frozen weights, as under LoRA, which need no gradient",
    "Count the parameters that train. With few, give 4 FLOP a parameter as --flop.",
)
UNCOUNTED_ATTENTION = Guide(
    "uncounted-attention",
    "Attention and its KV cache, which this bound leaves out",
    "Give --model and --context; or time a short context and a long one.",
    SECTIONS["sec-kv-cache"],
)


def _attention_shares(context: int) -> list[float]:
    """Unmasked attention's share of the work, with 12 × width² parameters in a layer."""
    return [context / (6 * width + context) for width in USUAL_WIDTHS]


@for_models(EXPERTS, "above-bound")
def experts_not_stated(result: Assessment, figures: ModelFigures) -> Clue | None:
    model = figures.step.model
    if model.experts or model.lookup or (model.attention and model.attention.cached):
        return None
    if not result.work.is_sized or figures.step.stated_flop:
        return None
    return Clue(
        0.88 if (model.parameters or 0) > 15e9 and result.fraction > 1.3 else 0.75,
        "The bound uses every weight for each token. It would have to use {} of them, or less.",
        share(1 / result.fraction),
        experiment="If it is a mixture, give --active-parameters, or its config.json as --model.",
    )


@for_models(EXPERTS, "near-bound", "below-bound")
def faster_than_every_expert(result: Assessment, figures: ModelFigures) -> Clue | None:
    step = figures.step
    if step.phase != "decode" or not (step.model.experts and result.bytes and step.all_weights):
        return None
    if (whole := (result.memory_share or 0) * step.all_weights / result.bytes) <= ABOVE:
        return None
    return Clue(
        0.9 if result.verdict == "near-bound" else 0.3,
        "A token reads {} of the {} of weights. All of them would need {} of the bandwidth.",
        (step.read_weights, "B"),
        (step.all_weights, "B"),
        share(whole),
        experiment="Raise the batch: it touches more experts, so it gains less than a dense model.",
    )


@for_models(EXPERTS, "below-bound")
def a_batch_reads_more_experts(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, expected, seconds = figures.step, figures.expected_bound_seconds, result.seconds
    if not step.model.experts:
        return None
    if expected and seconds:
        return Clue(
            0.92 if expected / seconds >= 0.8 * result.near else 0.74,
            "Its {} tokens do not choose the same experts. At random they read {}, and this is {} "
            "of what that allows.",
            (step.tokens, ""),
            (step.expected_read_weights, "B"),
            share(expected / seconds),
            experiment="Give every sequence the same tokens: the rate should then rise.",
        )
    return Clue(
        0.64,
        "Each expert gets a small product, with routing and sorting around it.",
        experiment="Look in a profile for a loop over the experts; use a fused or grouped kernel.",
    )


@for_models(NARROWER_WEIGHTS, "above-bound")
def narrower_weights(result: Assessment, figures: ModelFigures) -> Clue | None:
    step = figures.step
    if step.stated_size or step.stated_read or result.limit != "memory" or not result.bytes:
        return None
    if (result.compute_share or 0) > ABOVE or not step.read_weights:
        return None
    for bits in (8, 4):
        saved = step.read_weights * (1 - bits / step.weights.bits)
        fraction = result.fraction * (1 - saved / result.bytes)
        if saved > 0 and fraction <= ABOVE:
            is_implied = not step.is_format_stated or figures.fits_in_memory is False
            weight = 0.87 if is_implied and not step.dtype else 0.7 if is_implied else 0.5
            template = "At {} bits a weight, this is {} of the bound."
            return Clue(weight, template, (bits, ""), share(fraction))
    return None


@for_models(NARROWER_WEIGHTS, "near-bound", "below-bound")
def narrower_weights_would_fit(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, capacity = figures.step, result.roofs.capacity
    if not (figures.outruns_a_spill and capacity and step.all_weights):
        return None
    room = capacity - (step.kv_cache_bytes or 0)
    if step.stated_size or step.stated_read or room < step.all_weights * 2 / step.weights.bits:
        return None
    bits = math.floor(step.weights.bits * room / step.all_weights)
    template = "It would fit at {} bits a weight, or fewer."
    return Clue(0.94 if step.is_format_stated else 0.98, template, (bits, ""))


@for_models(CAUSAL_IN_FULL, "above-bound", "near-bound")
def causal_in_full(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, mfu, masked = figures.step, figures.mfu, figures.masked_mfu
    if step.phase == "decode" or not mfu or not BEST_TRAINING < mfu < 2:
        return None
    # Not `result.above`: what a prefill may spare is another cause.
    above = result.work.kind.above
    if masked:
        if masked > above or masked > 0.95 * mfu:
            return None
        template = "The usual formula counts the scores that the mask skips. Without them it is {}."
        return Clue(0.95, template, share(masked))
    if not (figures.is_rate_of_flop or step.stated_flop):
        return None
    if step.context is None:
        template = "The usual formula counts the scores that a mask skips: up to half of this {}."
        return Clue(0.85, template, share(mfu))
    low, high = (mfu * (1 - part / 2) for part in _attention_shares(step.context))
    if low > above or step.context < LONG_CONTEXT / 2:
        return None
    template = (
        "The usual formula counts the scores that the mask skips. Without them, at this length, "
        "it is about {} for a 7B model and {} for a 70B."
    )
    return Clue(0.95, template, share(low), share(high))


@for_models(RECOMPUTATION, "above-bound", "near-bound")
def recomputation_counted(result: Assessment, figures: ModelFigures) -> Clue | None:
    is_their_count = figures.is_rate_of_flop or figures.step.stated_flop
    if figures.step.phase != "train" or not (is_their_count and is_suspect(result, figures)):
        return None
    if (fraction := result.fraction / RECOMPUTED) > result.above:
        return None
    return Clue(
        0.8,
        "If the count includes a second forward pass, it is HFU, and the MFU is {}.",
        share(fraction),
        experiment="See whether the formula has 8 FLOP a parameter, or Megatron's factor 96.",
    )


@for_models(RECOMPUTATION, "below-bound")
def recomputation(result: Assessment, figures: ModelFigures) -> Clue | None:
    if figures.step.phase != "train":
        return None
    fraction = result.fraction * RECOMPUTED
    template = "A second forward pass is not counted in MFU. With it, the devices are at {}."
    return Clue(0.82 if fraction >= result.near else 0.58, template, share(fraction))


@for_models(FROZEN_WEIGHTS, "above-bound", "near-bound")
def frozen_weights(result: Assessment, figures: ModelFigures) -> Clue | None:
    fraction = result.fraction * 2 / 3
    if figures.step.phase != "train" or not is_suspect(result, figures) or fraction > result.above:
        return None
    weight = 0.83 if figures.fits_in_memory is False else 0.6
    return Clue(weight, "A step is then 4N and not 6N, and this is {}.", share(fraction))


@for_models(UNCOUNTED_ATTENTION, "below-bound")
def uncounted_attention(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, attention = figures.step, figures.step.model.attention
    if not result.work.is_sized or figures.is_rate_of_flop or result.fraction < 0.05:
        return None
    is_long = (step.context or 0) * (step.batch if step.phase == "decode" else 1) >= LONG_CONTEXT
    if step.context and not is_long:
        return None
    if step.phase == "decode":
        if step.kv_cache_bytes:
            return None
        more = step.read_weights * (result.near / result.fraction - 1)
        template = "A cache of {} would bring this near the bound."
        if attention and attention.cached:
            each = step.batch * attention.kept(1) * attention.cached * step.cache.bits / 8
            template += f" That is a context of {math.ceil(more / each):,}."
        return Clue(0.87 if is_long else 0.72 if step.batch > 1 else 0.45, template, (more, "B"))
    if step.attention_flop or step.stated_flop:
        return None
    if step.context is None:
        return Clue(0.5, "From a length of some 50,000, attention is most of the work.")
    # Causal attention is half of the unmasked.
    part = _attention_shares(step.context)[0]
    fraction = result.fraction * (1 + part / (1 - part) / 2)
    template = "With causal attention at this length, a 7B model would be at {} of the bound."
    return Clue(0.87, template, share(fraction))


@for_models(arithmetic.FASTER_UNIT, "above-bound", "near-bound")
def faster_unit(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, excess = figures.step, result.compute_share or 0
    if step.phase == "train" or not step.weights.is_quantised or step.weights.name == step.dtype:
        return arithmetic.faster_unit(result)
    if not ABOVE < excess <= INT8_GAIN or (result.memory_share or 0) > ABOVE:
        return None
    return Clue(
        0.91,
        "Quantised weights are often multiplied in 8 bits, up to {} as fast as this peak.",
        (INT8_GAIN, "ratio"),
        experiment="See which kernels it runs; if they use 8 bits, judge it with --dtype int8.",
    )
