"""One step of a model: the least work and traffic that it takes, and the usual counts beside."""

from dataclasses import dataclass, replace

from bookkit.models import language_model
from bookkit.workloads.language_models.model import Model
from bookkit.workloads.language_models.storage import Storage
from bookkit.workloads.work import Kind, Workload

# docs/models.md gives the published runs behind these thresholds.
DECODE = Kind(name="decode", family="model", needs="memory", near=0.5, good=(0.6, 0.9))
PREFILL = Kind(name="prefill", family="model", needs="compute", near=0.4, good=(0.4, 0.9))
TRAIN = Kind(name="train", family="model", needs="compute", near=1 / 3, good=(0.4, 0.6), above=1.0)
NEAR_MFU = 0.38
"""Llama 3's at a length of 131,072. Training that reaches it is near, however much is masked."""
PHASES = {kind.name: kind for kind in (DECODE, PREFILL, TRAIN)}
# llama.cpp multiplies quantised weights in INT8, at twice the 16-bit peak or more.
QUANTISED_PREFILL_GAIN = 2

# Adam in mixed precision: a 16-bit weight and gradient, and an FP32 copy and two FP32 moments.
TRAINING_BYTES_PER_PARAMETER = 16
# The least, with all of them in the weights' format: each pass reads the weights, the gradient is
# written and read, and the update reads and writes the weight and both moments.
TRAINING_WORDS_READ, TRAINING_WORDS_WRITTEN = 6, 4


@dataclass(frozen=True, kw_only=True)
class Step:
    """One token for each sequence when decoding. Otherwise, the whole of each sequence."""

    phase: str
    model: Model
    weights: Storage
    cache: Storage
    dtype: str | None = None
    stated_batch: int | None = None
    context: int | None = None
    stated_size: float | None = None
    """The bytes of all the weights."""
    stated_read: float | None = None
    """The bytes of weights that a step reads."""
    stated_flop: float | None = None
    """The work of one token."""
    is_format_stated: bool = True
    notes: tuple[str, ...] = ()

    @property
    def batch(self) -> int:
        return self.stated_batch or 1

    @property
    def tokens(self) -> int:
        return self.batch * (1 if self.phase == "decode" else self.context or 1)

    @property
    def _passes(self) -> int:
        return language_model.TRAINING_PASSES if self.phase == "train" else 1

    @property
    def weight_flop(self) -> float:
        if self.stated_flop:
            return self.stated_flop * self.tokens
        return self._passes * language_model.forward_flop(self.model.active, self.tokens)

    @property
    def attention_flop(self) -> float:
        """Only the scores that the mask and the window leave."""
        attention = self.model.attention
        if attention is None or self.context is None or self.stated_flop:
            return 0
        count = attention.decoding_flop if self.phase == "decode" else attention.causal_flop
        return self._passes * self.batch * count(self.context)

    @property
    def flop(self) -> float:
        return self.weight_flop + self.attention_flop

    @property
    def usual_flop(self) -> float:
        """The count behind MFU, in PaLM's convention: attention with no mask and no window."""
        attention = self.model.attention
        if self.phase == "decode" or not (attention and self.context and self.attention_flop):
            return self.flop
        return self.weight_flop + self._passes * self.batch * attention.unmasked_flop(self.context)

    @property
    def spared_flop(self) -> float:
        """What a server's prefill leaves out: the logits of all but a prompt's last token."""
        if self.phase != "prefill" or self.stated_flop:
            return 0
        last_tokens = self.batch if self.context else 0
        return language_model.forward_flop(self.model.output, self.tokens - last_tokens)

    @property
    def may_multiply_narrower(self) -> bool:
        return self.phase == "prefill" and self.weights.is_quantised and not self.dtype

    @property
    def quantises_experts_alone(self) -> bool:
        """As checkpoints in MXFP4 do. The rest then has 16 bits, or what the size leaves."""
        return self.weights.name == "mxfp4" and bool(self.model.experts and self.model.dense)

    def _bytes_each(self) -> tuple[float, float]:
        """The bytes of a routed expert's parameter, and of any other."""
        parameters, experts = self.model.parameters, self.model.experts
        each = self.weights.bits / 8
        if parameters and experts and self.quantises_experts_alone:
            rest = parameters - experts.parameters
            size = self.stated_size or experts.parameters * each + rest * 2
            if size >= parameters * each:
                return each, (size - experts.parameters * each) / rest
        if parameters and self.stated_size:
            each = self.stated_size / parameters
        return each, each

    def weights_read(self, expert_share: float) -> float:
        """The bytes of weights in a step that uses this share of the experts."""
        if self.stated_read or not self.model.parameters:
            return self.stated_read or self.stated_size or 0
        expert, other = self._bytes_each()
        routed = self.model.experts.parameters if self.model.experts else 0
        return self.model.dense * other + routed * expert_share * expert

    @property
    def read_weights(self) -> float:
        """The bytes of weights that a step must read: those of one token, if all choose alike."""
        return self.weights_read(self.model.experts.share if self.model.experts else 1)

    @property
    def expected_read_weights(self) -> float:
        """The same if each token chooses its experts at random."""
        share = self.model.experts.share if self.model.experts else 1
        return self.weights_read(language_model.experts_touched(share, self.tokens))

    @property
    def all_weights(self) -> float | None:
        """The bytes of the whole model."""
        if self.stated_size or not self.model.parameters:
            return self.stated_size or self.stated_read
        if self.stated_read:
            return self.stated_read * self.model.parameters / self.model.active
        whole = self.model._replace(lookup=0)
        return replace(self, model=whole).weights_read(1)

    @property
    def kv_cache_bytes(self) -> float | None:
        """The cache of every sequence. Training keeps none."""
        attention = self.model.attention
        if self.phase == "train" or not (attention and attention.cached and self.context):
            return None
        return self.batch * attention.kept(self.context) * attention.cached * self.cache.bits / 8

    @property
    def memory_bytes(self) -> float | None:
        """What the devices must hold between them, without activations."""
        if self.phase == "train":
            return TRAINING_BYTES_PER_PARAMETER * (self.model.parameters or 0) or None
        return self.all_weights and self.all_weights + (self.kv_cache_bytes or 0)

    def _weight_traffic(self) -> tuple[float, float]:
        """Bytes read and written. With an unknown number of tokens to share them, none count."""
        if self.phase == "decode" or (self.phase == "prefill" and self.context):
            return self.read_weights, 0
        if self.phase == "train" and self.context and self.stated_batch:
            words = self.read_weights
            return TRAINING_WORDS_READ * words, TRAINING_WORDS_WRITTEN * words
        return 0, 0

    def _kind(self, counted_flop: float) -> Kind:
        if self.phase == "train" and TRAIN.near and self.flop < self.usual_flop:
            # A run is near or not alike, whichever of the two counts it is given in.
            near = min(TRAIN.near / self.flop, NEAR_MFU / self.usual_flop) * counted_flop
            return replace(TRAIN, near=near)
        return PHASES[self.phase]

    def workload(self, label: str, count: int = 1, *, unmasked: bool = False) -> Workload:
        """With `unmasked`, the work is the usual count, and so its time is no longer a bound."""
        read, written = self._weight_traffic()
        cache = self.kv_cache_bytes or 0
        traffic = read + written + cache
        if self.phase == "prefill":
            written += cache
        flop = self.usual_flop if unmasked else self.flop
        gain = flop / (flop - self.spared_flop) if flop else 1
        return Workload(
            self._kind(flop),
            label,
            flop=flop or None,
            arithmetic_gain=gain * (QUANTISED_PREFILL_GAIN if self.may_multiply_narrower else 1),
            traffic_bytes=traffic or None,
            written_bytes=written if traffic else None,
            dtype=self.dtype,
            batch=self.batch,
            count=count,
            counted={"token/s": self.tokens} if self.flop or traffic else None,
            detail=self,
        )
