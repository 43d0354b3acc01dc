"""The sizes of a convolution, from its input's shape and its options."""

from math import prod

from bookkit.errors import InputError
from bookkit.workloads.kernel import Sizes
from bookkit.workloads.work import Shape, shape_text

Each = int | Shape
"""One value for every spatial dimension, or one for each."""


def convolution_sizes(
    shape: Shape,
    filter: Each | None = None,
    out_channels: int | None = None,
    groups: int = 1,
    stride: Each = 1,
    padding: Each | None = None,
    dilation: Each = 1,
) -> Sizes:
    """With no padding stated, there is as much as keeps the size at a stride of one."""
    batch, channels, *sides = shape
    out_channels = out_channels or channels
    if filter is None:
        raise InputError("A convolution needs the size of its filter. Give --filter, such as 3x3.")
    if channels % groups or out_channels % groups:
        raise InputError(
            f"--groups {groups} must divide the {channels} channels and the "
            f"{out_channels} --out-channels."
        )
    taps, strides, gaps = (
        _for_each(name, value, len(sides))
        for name, value in (("filter", filter), ("stride", stride), ("dilation", dilation))
    )
    reaches = [gap * (tap - 1) + 1 for tap, gap in zip(taps, gaps, strict=True)]
    added = [reach - 1 for reach in reaches]
    if padding is not None:
        added = [2 * pad for pad in _for_each("padding", padding, len(sides))]
    outs = [
        (side + more - reach) // step + 1
        for side, more, reach, step in zip(sides, added, reaches, strides, strict=True)
    ]
    if min(outs) < 1:
        raise InputError(
            f"A filter of {shape_text(taps)} does not fit in {shape_text(tuple(sides))}."
        )
    return sizes_between(shape, (batch, out_channels, *outs), taps, groups)


def sizes_between(source: Shape, target: Shape, taps: Shape, groups: int) -> Sizes:
    """The same, from the shapes of the input and the output."""
    (batch, channels, *sides), (_, out_channels, *outs) = source, target
    # A stride longer than the filter skips pixels, which need never be read.
    touched = [min(side, out * tap) for side, out, tap in zip(sides, outs, taps, strict=True)]
    sizes = {"b": batch, "c": channels, "k": out_channels, "p": prod(touched), "q": prod(outs)}
    return sizes | {"t": prod(taps)} | ({"g": groups} if groups > 1 else {})


def depthwise_sizes(shape: Shape, out_channels: int | None = None, **options: Each) -> Sizes:
    """A convolution with a group for each channel."""
    return convolution_sizes(shape, out_channels=out_channels, groups=shape[1], **options)


def _for_each(name: str, value: Each, rank: int) -> Shape:
    values = (value,) if isinstance(value, int) else tuple(value)
    if len(values) not in (1, rank):
        raise InputError(
            f"--{name} {shape_text(values)} has {len(values)} sizes, and the shape has {rank} "
            "after its batch and channels."
        )
    return values * (rank // len(values))
