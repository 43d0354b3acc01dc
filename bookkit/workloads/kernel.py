"""What the definition of a kernel holds, and how it becomes a workload."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from bookkit.errors import InputError
from bookkit.models import costs
from bookkit.models.precision import STORAGE_BYTES
from bookkit.workloads.formula import Formula
from bookkit.workloads.work import Kind, Shape, Workload, shape_text

Sizes = dict[str, Any]
"""The value of each symbol in a kernel's formulas. A flag among them chooses a formula."""


class Output(NamedTuple):
    """A product's result as a library divides it: `copies` matrices, each cut into tiles."""

    rows: int
    columns: int
    copies: int


class Call(NamedTuple):
    """The detail of a kernel's workload. In `sizes`, w is the bytes of a value."""

    sizes: Sizes
    backward: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Kernel(Kind):
    """All that is peculiar to one kernel."""

    computes: str
    dimensions: tuple[str, ...]
    sizes: Callable[..., Sizes]
    """From the shape and the options that are stated."""
    cost: Callable[..., costs.Cost]
    """From the sizes and w, which may be numbers or symbols."""
    options: tuple[str, ...] = ()
    ranks: tuple[int, ...] = ()
    """The lengths that a shape may have, if not just that of `dimensions`."""
    is_square: bool = False
    """Whether one size may stand for them all."""
    synonyms: tuple[str, ...] = ()
    is_product: bool = False
    """Whether it reuses its data, and so can run on a matrix unit."""
    backward_flop: float | None = None
    """The least arithmetic of its backward pass, in forward passes."""
    usual_flop: Callable[[Call], tuple[float, str] | None] = lambda call: None
    """Where others count more than the least: how many times as much, and who does."""
    traffic_past: Callable[..., float] | None = None
    """The least traffic with a cache of so many bytes, if that can exceed each array once."""
    traffic_past_text: str = ""

    # The rest sets no bound. It only admits or excludes causes.
    output: Callable[..., Output] | None = None
    aligned: tuple[str, ...] = ()
    """The sizes that a matrix unit wants in multiples of 16 bytes."""
    intermediate_bytes: Callable[..., float] | None = None
    """What a plain implementation adds to the traffic, by storing what a fused one does not."""
    fast_gain: Callable[..., float] | None = None
    """How many times fewer multiplications an algorithm in common use has."""
    rereads: bool = False
    """Whether it uses a value more than once, so that its traffic depends on the caches."""
    sums_serially: bool = False
    is_irregular: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "needs", "compute" if self.is_product else "memory")

    @property
    def shape_form(self) -> str:
        return "N or " * self.is_square + "x".join(map(str.upper, self.dimensions))

    @property
    def accepts(self) -> tuple[str, ...]:
        """Every option that `workload` takes for this kernel."""
        return (*self.options, *["backward"] * bool(self.backward_flop), "out_dtype")

    def full_shape(self, shape: Shape) -> Shape:
        if self.is_square and len(shape) == 1:
            return shape * len(self.dimensions)
        if len(shape) not in (self.ranks or (len(self.dimensions),)):
            raise InputError(
                f"The shape of {self.name} is {self.shape_form}, not {shape_text(shape)}."
            )
        return shape

    def workload(self, shape: Shape, dtype: str, count: int = 1, **options: Any) -> Workload:
        """One call. An option that is None or False is not stated, nor is a batch of one."""
        shape, label, backward, out_dtype = self.full_shape(shape), "", False, None
        if options:
            options = self._stated(options)
            label = "".join(_option_text(*item) for item in options.items())
            backward, out_dtype = options.pop("backward", False), options.pop("out_dtype", None)
        sizes = self.sizes(shape, **options)
        sizes["w"] = STORAGE_BYTES[dtype]
        if out_dtype and STORAGE_BYTES[out_dtype] != sizes["w"]:
            sizes["w_out"] = STORAGE_BYTES[out_dtype]
        call = Call(sizes, backward)
        flop, read, written = self.cost_of(call)
        return Workload(
            self,
            f"{self.name} {shape_text(shape)}{label}",
            flop=flop,
            traffic_bytes=read + written,
            written_bytes=written,
            dtype=dtype,
            is_product=self.is_product,
            shape=shape,
            batch=options.get("batch", 1),
            count=count,
            detail=call,
        )

    def cost_of(self, call: Call) -> costs.Cost:
        sizes = call.sizes
        if "w_out" in sizes:
            cost = self.cost(**{name: size for name, size in sizes.items() if name != "w_out"})
            cost = cost._replace(written_bytes=cost.written_bytes / sizes["w"] * sizes["w_out"])
        else:
            cost = self.cost(**sizes)
        return costs.backward(cost, self.backward_flop or 0) if call.backward else cost

    def formulas(self, call: Call) -> tuple[Formula, Formula]:
        """The work and the traffic of such a call, in the symbols of its sizes."""
        symbols = {
            name: size if isinstance(size, bool) else Formula.symbol(name)
            for name, size in call.sizes.items()
        }
        cost = self.cost_of(Call(symbols, call.backward))
        return Formula.of(cost.flop), Formula.of(cost.traffic_bytes)

    def _stated(self, options: Mapping[str, Any]) -> dict[str, Any]:
        stated = {
            name: value
            for name, value in options.items()
            if value is not None and value is not False and (name, value) != ("batch", 1)
        }
        for name in stated.keys() - self.accepts:
            flag = "--" + name.replace("_", "-")
            advice = "Put it in the shape" if name == "batch" else "Leave it out"
            raise InputError(f"{flag} does not apply to {self.name}. {advice}.")
        return stated


def _option_text(name: str, value: object) -> str:
    shown = shape_text(value) if isinstance(value, tuple) else value
    return f", {name.replace('_', ' ')}" + ("" if value is True else f" {shown}")
