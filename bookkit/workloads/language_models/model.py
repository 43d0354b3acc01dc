"""What a model's work depends on. Whatever is unknown is left out, so every count is a least."""

from typing import NamedTuple

from bookkit.models import language_model


class Attention(NamedTuple):
    """The attention of every layer."""

    layers: int
    width: int
    """Heads × head dimension; the mean of the two, where keys and values differ."""
    cached: int | None = None
    """The values that one layer keeps for one token."""
    window: int | None = None
    windowed_layers: int = 0

    def _windows(self) -> tuple[tuple[int, int | None], ...]:
        return (self.layers - self.windowed_layers, None), (self.windowed_layers, self.window)

    def kept(self, context: int) -> int:
        """The tokens that one sequence keeps in the cache, summed over the layers."""
        return sum(layers * min(context, window or context) for layers, window in self._windows())

    def decoding_flop(self, context: int) -> float:
        return language_model.attention_flop(self.width, 1, self.kept(context))

    def causal_flop(self, length: int) -> float:
        return sum(
            layers * language_model.causal_attention_flop(self.width, length, window)
            for layers, window in self._windows()
        )

    def unmasked_flop(self, length: int) -> float:
        return self.layers * language_model.attention_flop(self.width, length, length)


class Experts(NamedTuple):
    """The experts among which a router chooses. Those that every token uses are not among them."""

    parameters: float
    share: float
    """The share of them that one token uses."""
    number: int | None = None


class Model(NamedTuple):
    """A model's shape."""

    name: str
    parameters: float | None = None
    lookup: float = 0
    """The parameters of which a token reads one row: positions, and an input table not tied."""
    attention: Attention | None = None
    experts: Experts | None = None
    output: float = 0
    """The parameters of the output matrix."""
    stored_as: str | None = None
    """The format of its checkpoint, if that is quantised."""

    @property
    def dense(self) -> float:
        """The parameters that every token uses."""
        routed = self.experts.parameters if self.experts else 0
        return (self.parameters or 0) - self.lookup - routed

    @property
    def active(self) -> float:
        """The parameters that one token uses."""
        experts = self.experts
        return self.dense + (round(experts.parameters * experts.share) if experts else 0)
