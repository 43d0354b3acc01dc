"""An accelerator's library cuts a product into tiles, and some shapes cut badly."""

from math import ceil

from bookkit.judge.causes.clue import Clue, Guide
from bookkit.judge.roofs import ABOVE
from bookkit.judge.sections import SECTIONS
from bookkit.judge.verdict import Assessment
from bookkit.workloads.kernel import Call, Output

TILE = 128
"""The side of the usual tile of the output."""
TILES = ((TILE, TILE), (TILE, TILE // 2), (TILE // 2, TILE // 2))
"""The same, and the smaller ones to which a library turns for a small product."""
UNDERFILLED = 0.8
ALIGNMENT_BYTES = 16
"""What NVIDIA's guide to matrix products asks of each size, for the fastest kernels."""

KERNEL_CHOICE = Guide(
    "kernel-choice",
    "The library's choice of kernel or tile for this shape",
    "Try the neighbouring sizes and the library's autotuner; compare the kernels' names.",
    SECTIONS["sec-waves"],
)
UNALIGNED_SHAPE = Guide(
    "unaligned-shape",
    "A size that rules out the fastest kernels",
    "Pad that size up to the next multiple, and time it again.",
)
FEW_TILES = Guide(
    "few-tiles",
    "Too few tiles for the device",
    "Double the batch or the output's size: if the time hardly grows, processors were idle.",
    SECTIONS["sec-waves"],
)


def _library_call(result: Assessment) -> Call | None:
    kernel, call = result.kernel, result.work.detail
    is_product = kernel and kernel.is_product and result.roofs.is_accelerator
    return call if is_product and isinstance(call, Call) else None


@KERNEL_CHOICE.when("below-bound")
def kernel_choice(result: Assessment) -> Clue | None:
    call, kernel = _library_call(result), result.kernel
    if call is None or kernel is None:
        return None
    if kernel.output is None:
        return Clue(
            0.72, "Libraries have few tuned kernels for {}, and may fall back.", kernel.name
        )
    output = kernel.output(**call.sizes)
    ragged = [side for side in output[:2] if side > TILE and side % (TILE // 2)]
    if not ragged:
        return Clue(0.55, "A library picks its kernel by rule of thumb, for each shape.")
    return Clue(
        0.81,
        "{} is no multiple of a tile's side, and the choice can change from one size to the next.",
        (ragged[0], ""),
    )


@UNALIGNED_SHAPE.when("below-bound")
def unaligned_shape(result: Assessment) -> Clue | None:
    call, kernel = _library_call(result), result.kernel
    if call is None or kernel is None or result.work.dtype in ("fp32", "fp64"):
        return None
    multiple = int(ALIGNMENT_BYTES / call.sizes["w"])
    # A size of one makes it another kernel, such as a product with a vector.
    odd = [size for name in kernel.aligned if (size := call.sizes[name]) % multiple and size > 1]
    if not odd:
        return None
    is_short = result.seconds is not None and result.seconds < 50e-6
    return Clue(
        0.5 if is_short else 0.93,
        "{} is no multiple of {}, which a matrix unit's fast kernels need in {}.",
        (odd[0], ""),
        (multiple, ""),
        result.work.dtype or "",
    )


def _tiling(output: Output, tile: tuple[int, int], processors: int) -> tuple[int, float]:
    """The number of tiles, and the share of the time for which they keep the processors busy."""
    tiles = output.copies * ceil(output.rows / tile[0]) * ceil(output.columns / tile[1])
    return tiles, tiles / (ceil(tiles / processors) * processors)


@FEW_TILES.when("below-bound")
def few_tiles(result: Assessment) -> Clue | None:
    call, kernel, processors = _library_call(result), result.kernel, result.roofs.processors
    if not (call and kernel and kernel.output and processors):
        return None
    output = kernel.output(**call.sizes)
    tile, (tiles, filled) = TILES[0], _tiling(output, TILES[0], processors)
    if filled > UNDERFILLED:
        return None
    # A time too short for one tile may fit a smaller one, or a split of the inner dimension.
    for smaller in TILES[1:]:
        more, fuller = _tiling(output, smaller, processors)
        if ABOVE * filled < result.fraction <= ABOVE * fuller and fuller <= UNDERFILLED:
            tile, tiles, filled = smaller, more, fuller
    explains = 0.5 <= result.fraction / filled <= ABOVE
    return Clue(
        0.84 if explains else 0.58 if result.fraction < filled else 0.4,
        "Tiles of {} make {} for {} processors, which are then busy {} of the time.",
        f"{tile[0]}×{tile[1]}",
        (tiles, ""),
        (processors, ""),
        (filled, "fraction"),
    )
