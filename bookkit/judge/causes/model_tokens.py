"""A model's figure counts other tokens or devices than its bound does."""

import math

from bookkit.judge.causes import timing
from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.causes.counting import MISCOUNTED
from bookkit.judge.causes.model_rule import BEST_TRAINING, for_models, is_suspect, share
from bookkit.judge.model_figures import ModelFigures
from bookkit.judge.roofs import ABOVE
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment

BEST_SPECULATION = 4
"""Tokens accepted in a step, on average."""
SERVED_BATCH = 16
"""From here on a run is likely a server's, which may have replicas and seldom speculates."""

BATCHING = Guide(
    "batching",
    "A rate summed over a batch of requests",
    "Read how many sequences ran at once in the server's log, and give that as --batch.",
    SECTIONS["sec-kv-cache"],
)
SPECULATION = Guide(
    "speculation",
    "Speculative decoding, which makes several tokens in a step",
    "Turn off the draft model or multi-token prediction, or divide by the tokens accepted a step.",
    SECTIONS["sec-speculation"],
)
PREFIX_CACHE = Guide(
    "prefix-cache",
    "A prefix cache, whose tokens are counted and not computed",
    "Turn off prefix caching, or send prompts that differ from their first token.",
)
LAST_LOGITS = Guide(
    "last-logits",
    "Logits for a prompt's last token alone, as servers compute them",
    "Ask for the log-probability of every token of the prompt, which needs all the logits.",
)
MORE_DEVICES = Guide(
    "more-devices",
    "More devices than were stated",
    "Read the tensor and pipeline parallelism in the server's log, and give them all as --count.",
)
PER_DEVICE_RATE = Guide(
    "per-device-rate",
    "One device's figure taken for the total, or the reverse",
    "Work out the global tokens of one step over its time, and give every device as --count.",
    SECTIONS["sec-denominator"],
)


def _is_believable(result: Assessment, figures: ModelFigures, fraction: float) -> bool:
    return result.near <= fraction <= (BEST_TRAINING if figures.step.phase == "train" else ABOVE)


@for_models(BATCHING, "above-bound")
def batching(result: Assessment, figures: ModelFigures) -> Clue | None:
    step = figures.step
    if step.phase != "decode" or figures.binds != "weights" or (result.compute_share or 0) > ABOVE:
        return None
    least = math.ceil(result.fraction * step.batch)
    template = "Sequences in a batch share one read of the weights. It would take {} or more."
    return Clue(0.6 if step.stated_batch else 0.86, template, (least, ""))


@for_models(SPECULATION, "above-bound")
def speculation(result: Assessment, figures: ModelFigures) -> Clue | None:
    if figures.step.phase != "decode" or result.fraction > BEST_SPECULATION:
        return None
    if (result.compute_share or 0) > ABOVE:
        return None
    template = "It would take {} tokens or more from each read of the weights."
    batch = figures.step.stated_batch
    weight = 0.8 if batch is None else 0.85 if batch < SERVED_BATCH else 0.7
    return Clue(weight, template, (result.fraction, ""))


def _spared_fraction(result: Assessment, figures: ModelFigures) -> float:
    """The fraction of the bound, without the logits that a server's prefill leaves out."""
    spared = figures.step.spared_flop / result.flop if result.flop else 0
    return max((result.compute_share or 0) * (1 - spared), result.memory_share or 0)


@for_models(LAST_LOGITS, "near-bound")
def last_logits(result: Assessment, figures: ModelFigures) -> Clue | None:
    if not (fraction := _spared_fraction(result, figures)) <= ABOVE < result.fraction:
        return None
    return Clue(0.91, "Without the other logits, this is {} of the bound.", share(fraction))


@for_models(PREFIX_CACHE, "above-bound", "near-bound")
def prefix_cache(result: Assessment, figures: ModelFigures) -> Clue | None:
    step = figures.step
    if result.fraction <= ABOVE:
        return None
    if step.phase == "prefill":
        template = "It would take {} of the prompts' tokens, or more, to be found in the cache."
        cached = 1 - 1 / _spared_fraction(result, figures)
        return Clue(0.9, template, share(cached)) if cached > 0 else None
    if step.batch == 1 or not (step.kv_cache_bytes and result.bytes):
        return None
    shared = result.bytes - step.kv_cache_bytes * (1 - 1 / step.batch)
    if (fraction := result.fraction * shared / result.bytes) > ABOVE or result.limit != "memory":
        return None
    template = "If the sequences share their context and read it once, this is {} of the bound."
    return Clue(0.87, template, share(fraction))


@for_models(PER_DEVICE_RATE, "above-bound")
def total_against_too_few_devices(result: Assessment, figures: ModelFigures) -> Clue | None:
    count, fraction = result.count, result.fraction
    is_decoding = figures.step.phase == "decode"
    if count > 1 and _is_believable(result, figures, fraction / count):
        template = "If a total was multiplied by the {} devices again, this is {} of the bound."
        return Clue(0.7 if is_decoding else 0.9, template, (count, ""), share(fraction / count))
    if is_decoding and figures.step.batch >= SERVED_BATCH:
        overflows = figures.fits_in_memory is False
        return Clue(
            0.93 if overflows else 0.88 if figures.binds == "weights" else 0.8,
            "It may be the sum of several replicas{}.",
            ", and this batch does not even fit in one" if overflows else "",
            experiment="Judge one replica, with its own share of the batch and of the rate.",
        )
    weight = 0.55 if is_decoding or count > 1 or fraction < 1.3 else 0.89
    template = "The roofs are those of {}. This rate needs {} devices or more."
    whose = "one device" if count == 1 else f"{count} devices"
    return Clue(weight, template, whose, (math.ceil(fraction * count), ""))


@for_models(MORE_DEVICES, "near-bound", "below-bound")
def more_devices_would_hold_it(result: Assessment, figures: ModelFigures) -> Clue | None:
    needed, capacity = figures.step.memory_bytes, result.roofs.capacity
    if not (figures.outruns_a_spill and needed and capacity):
        return None
    least = math.ceil(result.count * needed / capacity)
    return Clue(0.96, "It takes {} of these devices, or more, to hold it.", (least, ""))


@for_models(PER_DEVICE_RATE, "below-bound")
def one_devices_rate(result: Assessment, figures: ModelFigures) -> Clue | None:
    count, fraction = result.count, result.fraction * result.count
    if count == 1 or fraction > result.above:
        return None
    # Many honest runs are a factor of two from a good one.
    is_likely = (
        count > 2 and figures.step.phase != "decode" and _is_believable(result, figures, fraction)
    )
    return Clue(
        0.9 if is_likely else 0.4,
        "Against one device's roof, and not that of all {}, it would look like {}. The rate is "
        "taken as their total: if it is each one's, multiply it.",
        (count, ""),
        share(fraction),
    )


@for_models(MISCOUNTED, "above-bound", "near-bound")
def other_tokens_counted(result: Assessment, figures: ModelFigures) -> Clue | None:
    if not is_suspect(result, figures):
        return None
    if figures.step.phase == "decode":
        return Clue(
            0.82 if result.fraction > BEST_SPECULATION else 0.58,
            "A total rate counts the prompts' tokens too, which prefill takes many at a time.",
            experiment="Count the generated tokens only, or take one over the time between tokens.",
        )
    return Clue(
        0.7 if result.fraction > 2 else 0.5,
        "Padding, or tokens from outside the timed steps, would have to be {} of those counted.",
        share(max(1 - BEST_TRAINING / result.fraction, 0)),
        experiment="Count the tokens that one step really computes, and time that step.",
    )


@for_models(MISCOUNTED, "below-bound")
def one_sequences_rate(result: Assessment, figures: ModelFigures) -> Clue | None:
    batch = figures.step.batch
    if figures.step.phase != "decode" or batch == 1 or result.measurement.rate is None:
        return None
    if (fraction := result.fraction * batch) > ABOVE:
        return None
    return Clue(
        0.88 if fraction >= result.near else 0.6,
        "If the rate is one sequence's, the batch of {} is at {} of the bound.",
        (batch, ""),
        share(fraction),
        experiment="Give the rate of all sequences together, or the time of a step as --time.",
    )


@for_models(timing.UNSYNCHRONISED, "above-bound")
def stops_before_the_work(result: Assessment, figures: ModelFigures) -> Clue | None:
    """A loop that samples tokens waits for each of them."""
    if figures.step.phase == "decode" or not result.roofs.is_accelerator:
        return None
    return timing.stops_before_the_work(result)
