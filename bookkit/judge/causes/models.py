"""Why a model runs slower than its bound."""

from bookkit.judge.causes import arithmetic, threads
from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.causes.links import NODE_DEVICES
from bookkit.judge.causes.model_rule import for_models, share
from bookkit.judge.causes.overheads import PROCESS_STARTUP, SMALL_LAUNCHES
from bookkit.judge.causes.traces import UNFUSED_OPERATORS
from bookkit.judge.model_figures import FASTEST_HOST_MEMORY, ModelFigures
from bookkit.judge.roofs import ABOVE
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment

USUAL_LAYERS = 32
EAGER_LAYER = 1.5e-3
"""The most that the few dozen launches of a layer usually take, dispatched from Python."""
SMALL_MODEL = 1e9

HOST_SPILL = Guide(
    "host-spill",
    "Weights that spill to the host's memory",
    "Read in the log how many layers are on the device (-ngl, device_map), and watch its memory.",
)
HOST_BOUND = Guide(
    "host-bound",
    "A host that cannot keep up",
    "Look in a profile for gaps between the device's kernels, and for a CPU core at 100%.",
    SECTIONS["sec-gaps"],
)
UNFUSED_CONVERSION = Guide(
    "unfused-conversion",
    "A conversion of quantised weights that is not fused",
    "Time the same model at 16 bits: if that is no slower, compile it or use a fused kernel.",
    SECTIONS["sec-quantised-weights"],
)
COMMUNICATION = Guide(
    "communication",
    "Communication between the devices that is not hidden",
    "Time one device, one node and then all; and judge the collectives with nccl-tests.",
)
PIPELINE_BUBBLES = Guide(
    "pipeline-bubbles",
    "Devices that wait their turn in a pipeline",
    "Raise the number of micro-batches, or split each layer across the devices instead.",
)
INPUT_PIPELINE = Guide(
    "input-pipeline",
    "An input pipeline that starves the device",
    "Train on one batch that stays on the device, and compare tokens a second.",
    SECTIONS["sec-gaps"],
)


def _layers(figures: ModelFigures) -> int:
    attention = figures.step.model.attention
    return attention.layers if attention else USUAL_LAYERS


def _gap_of_a_step(result: Assessment, figures: ModelFigures) -> float | None:
    """None where the size of a step is not known, so that the time is only one token's."""
    step = figures.step
    is_known = step.phase == "decode" or (
        step.context and (step.phase == "prefill" or step.stated_batch)
    )
    return result.gap_seconds if is_known else None


@for_models(HOST_SPILL, "below-bound")
def host_spill(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, roofs, device = figures.step, result.roofs, result.roofs.datasheet
    if figures.outruns_a_spill:
        return None
    if figures.fits_in_memory is False and step.memory_bytes and roofs.capacity:
        template = "It needs {} and has {}, so the rest comes from slower memory at each step."
        sizes = (step.memory_bytes, "B"), (roofs.capacity, "B")
        return Clue(0.7 if step.phase == "train" else 0.97, template, *sizes)
    if not roofs.is_accelerator or (device and device.unified_memory) or step.phase == "train":
        return None
    if step.memory_bytes and roofs.capacity and step.memory_bytes > 0.85 * roofs.capacity:
        template = "It fills {} of the memory before any buffer, so some layers may not fit."
        return Clue(0.9, template, share(step.memory_bytes / roofs.capacity))
    rate = result.achieved_byte_per_second
    if step.phase == "prefill" and result.fraction < 0.05:
        return Clue(0.85, "This is nearer to the pace of a CPU than to that of the device.")
    if step.phase == "prefill" or not rate or rate > FASTEST_HOST_MEMORY or result.fraction > 0.25:
        return None
    # A small model is this slow from its launches alone.
    is_slow_step = (result.seconds or 0) > EAGER_LAYER * _layers(figures)
    template = "It reads its weights at {}, no faster than a host's memory or bus would give."
    return Clue(0.84 if is_slow_step else 0.55, template, (rate, "B/s"))


@for_models(SMALL_LAUNCHES, "below-bound")
def small_launches(result: Assessment, figures: ModelFigures) -> Clue | None:
    step, gap, layers = figures.step, _gap_of_a_step(result, figures), _layers(figures)
    if not result.roofs.is_accelerator:
        return None
    experiment = "Compile the model, or replay the step as a CUDA graph; a larger batch tells too."
    if gap is None:
        if not 0 < step.model.active < SMALL_MODEL:
            return None
        template = "A model this small has short kernels, unless each step has many tokens."
        return Clue(0.7, template, experiment=experiment)
    each = gap / layers / (3 if step.phase == "train" else 1)
    if each > 4 * EAGER_LAYER:
        return None
    whose = f"each of its {layers}" if step.model.attention else f"each of, say, {layers}"
    return Clue(
        (0.85 if step.phase == "decode" else 0.75) if each <= EAGER_LAYER else 0.55,
        "The gap is {} for {} layers, and a layer that is not compiled is dozens of launches.",
        (gap / layers, "s"),
        whose,
        experiment=experiment,
    )


@for_models(UNFUSED_CONVERSION, "below-bound")
def unfused_conversion(result: Assessment, figures: ModelFigures) -> Clue | None:
    step = figures.step
    if result.fraction < 0.02 or (step.phase == "train" and step.weights.name == step.dtype):
        return None
    active = step.model.active
    if not active and step.read_weights and not step.weights.is_quantised:
        template = "If the weights are quantised, widening them may cost more than reading them."
        return Clue(0.68, template)
    bits = 8 * step.read_weights / active if active else step.weights.bits
    if bits > 12:
        return None
    width = f"{bits:.3g}"
    if result.limit == "compute":
        return Clue(0.72, "Its {}-bit weights may be widened apart from each product.", width)
    # Each weight is read, written at 16 bits, and read again.
    return Clue(
        0.83,
        "Widening {}-bit weights in a kernel of their own moves {} the bytes; even fused, it "
        "costs arithmetic.",
        width,
        (1 + 32 / bits, "ratio"),
    )


@for_models(UNFUSED_OPERATORS, "below-bound")
def unfused_operators(result: Assessment, figures: ModelFigures) -> Clue | None:
    if result.limit != "compute":
        return None
    return Clue(
        0.76 if result.fraction >= result.near / 2 else 0.52,
        "The bound has no time for norms, activations or stored attention scores, each of which is "
        "a pass over memory unless it is fused.",
        experiment="Judge a profiler's trace of it; then compile it, and use fused attention.",
    )


@for_models(HOST_BOUND, "below-bound")
def host_bound(result: Assessment, figures: ModelFigures) -> Clue | None:
    gap = _gap_of_a_step(result, figures)
    if not (gap and result.roofs.is_accelerator) or figures.step.phase == "train":
        return None
    if figures.step.phase == "prefill" and gap > 0.05:
        return None
    template = "Sampling, scheduling and Python between the steps would have to take {}."
    return Clue(0.66 if gap < 0.05 else 0.5, template, (gap, "s"))


@for_models(threads.OVERSUBSCRIBED, "below-bound")
def host_runs_too_many_threads(result: Assessment, figures: ModelFigures) -> Clue | None:
    if not result.roofs.is_accelerator:
        return threads.oversubscribed(result)
    gap, stated = _gap_of_a_step(result, figures), result.roofs.threads
    if figures.step.phase != "decode" or stated == 1 or result.fraction > 0.15:
        return None
    if not gap or gap < 0.05:
        return None
    return Clue(
        0.9 if gap > 1 else 0.6,
        "The host's {}threads spin at each barrier. More than its cores can cost this {}.",
        f"{stated} " if stated else "",
        (gap, "s"),
        experiment="Run the host with one thread (llama.cpp: -t 1), then up to its physical cores.",
    )


@for_models(COMMUNICATION, "below-bound")
def communication(result: Assessment, figures: ModelFigures) -> Clue | None:
    count, link, peak = result.count, result.roofs.link, result.peak_flop_per_second
    if count == 1:
        return None
    weight = 0.86 if count > NODE_DEVICES else 0.8
    if figures.step.phase != "train":
        template = "A step waits for two all-reduces in each layer: some {} of them."
        return Clue(weight, template, (2 * _layers(figures), ""))
    beyond = " Between nodes the link is several times slower." * (count > NODE_DEVICES)
    if not (link and peak):
        return Clue(weight, "Each step sends every gradient between the devices.{}", beyond)
    # A ring carries a 2-byte gradient twice each way, and a token takes 6 FLOP a parameter.
    tokens = round(4 / link.value * peak / count / 6)
    template = (
        "Even at the link's rate, the gradients hide only behind {} tokens a device and step.{}"
    )
    return Clue(weight, template, (tokens, ""), beyond)


@for_models(PIPELINE_BUBBLES, "below-bound")
def pipeline_bubbles(result: Assessment, figures: ModelFigures) -> Clue | None:
    count = result.count
    if count == 1:
        return None
    if figures.step.phase == "train":
        template = (
            "With p stages and m micro-batches, each idles for (p − 1)/(m + p − 1) of a step."
        )
        return Clue(0.6 if count > NODE_DEVICES else 0.4, template)
    if (fraction := result.fraction * count) > ABOVE:
        return None
    return Clue(
        0.87 if fraction >= result.near else 0.6,
        "If each device holds whole layers, one works at a time, at {} of its own roof.",
        share(fraction),
        experiment="Watch the devices' load, and try tensor parallelism in place of a layer split.",
    )


@for_models(INPUT_PIPELINE, "below-bound")
def input_pipeline(result: Assessment, figures: ModelFigures) -> Clue | None:
    if figures.step.phase != "train":
        return None
    # Text is light, so only a small model asks much of its loader.
    weight = 0.72 if 0 < figures.step.model.active < SMALL_MODEL else 0.56
    template = "The device would have to wait for {} of the time, or more."
    return Clue(weight, template, share(1 - result.fraction / result.near))


@for_models(PROCESS_STARTUP, "below-bound")
def more_than_the_steps_was_timed(result: Assessment, figures: ModelFigures) -> Clue | None:
    if result.measurement.is_steady:
        return None
    extras = {
        "decode": "loading, compiling and the prompt",
        "prefill": "loading, compiling and the wait in a queue",
        "train": "loading, compiling, evaluation and checkpoints",
    }
    return Clue(
        0.9 if result.measurement.whole_process else 0.48,
        "Tokens over the whole time would count {}.",
        extras[figures.step.phase],
        experiment="Warm up, and then time the steady steps alone.",
    )


@for_models(arithmetic.SLOWER_UNIT, "below-bound")
def slower_unit(result: Assessment, figures: ModelFigures) -> Clue | None:
    clue = arithmetic.slower_unit(result) if result.limit == "compute" else None
    if clue:
        # A whole step has many other ways to land near a slower unit's peak.
        clue.weight = min(clue.weight, 0.7 if figures.step.phase == "train" else 0.55)
        clue.experiment = "See in a profile which unit and precision its products use."
    return clue
