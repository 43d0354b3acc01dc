"""Count a model's parameters from its Hugging Face configuration."""

from collections.abc import Mapping
from typing import Any

from bookkit.errors import InputError
from bookkit.workloads.language_models.architectures import ARCHITECTURES, Architecture
from bookkit.workloads.language_models.model import Attention, Experts, Model

_LARGEST = 10**9
_INSTEAD = "Give --parameters instead, with --active-parameters for a mixture of experts."


class _Config:
    """A configuration whose every value is checked as it is read."""

    def __init__(self, values: Mapping[str, Any], architecture: Architecture, where: str) -> None:
        self.values, self.architecture, self.where = values, architecture, where

    def optional(self, key: str, least: int = 1) -> int | None:
        key = self.architecture.keys.get(key, key)
        value = self.values.get(key)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is not None and not (type(value) is int and least <= value <= _LARGEST):
            raise self.error(f"{key} must be a whole number from {least}, not {value!r:.40}")
        return value

    def size(self, key: str, otherwise: int = 0) -> int:
        value = self.optional(key)
        if value is None and key not in self.architecture.may_omit:
            raise self.error(f"it lacks {self.architecture.keys.get(key, key)}")
        return value or otherwise

    def has(self, trait: bool | str) -> bool:
        value = trait if isinstance(trait, bool) else self.values.get(trait)
        if value is not None and not isinstance(value, bool):
            raise self.error(f"{trait} must be true or false, not {value!r:.40}")
        return bool(value)

    def listed(self, key: str) -> list[Any]:
        value = self.values.get(key) or []
        if not isinstance(value, list):
            raise self.error(f"{key} must be a list")
        return value

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}. Use the model's own config.json, whole.")


def from_config(stored: object, name: str, where: str) -> Model:
    """Return the model that a parsed config.json describes: of several, the language model."""
    if not isinstance(stored, Mapping):
        raise InputError(f"{where}: not a model's config.json, which is one JSON object.")
    nested = stored.get("text_config")
    values = nested if isinstance(nested, Mapping) else stored
    kind = values.get("model_type")
    if kind is None:
        raise InputError(f"{where}: it lacks model_type, which names the architecture. {_INSTEAD}")
    if not isinstance(kind, str) or kind not in ARCHITECTURES:
        raise InputError(
            f"{where}: the architecture {kind!r:.60} is not one that bookkit can count "
            f"({', '.join(ARCHITECTURES)}). {_INSTEAD}"
        )
    architecture = ARCHITECTURES[kind]
    assumed = dict(architecture.defaults)
    if values is nested:
        assumed |= architecture.nested_defaults
        assumed |= {key: stored[key] for key in ("tie_word_embeddings",) if key in stored}
    config = _Config({**assumed, **values}, architecture, where)
    return _count(config, name)._replace(stored_as=_stored_as({**stored, **values}, config))


def _count(config: _Config, name: str) -> Model:
    architecture = config.architecture
    hidden, layers = config.size("hidden_size"), config.size("num_hidden_layers")
    vocabulary = config.size("vocab_size")
    count_attention = _latent_attention if architecture.latent else _attention
    mixing, attention = count_attention(config, hidden, layers)
    feeding, experts = _feed_forward(config, hidden, layers)
    norms = (layers * architecture.norms + 1) * hidden * (1 + architecture.norm_bias)
    output = vocabulary * (hidden + architecture.head_bias)
    lookup = 0 if config.has("tie_word_embeddings") else vocabulary * hidden
    if architecture.positions:
        lookup += config.size("max_position_embeddings") * hidden
    parameters = layers * mixing + feeding + norms + output + lookup
    return Model(name, parameters, lookup, attention, experts, output)


def _attention(config: _Config, hidden: int, layers: int) -> tuple[int, Attention]:
    """One layer's parameters, and what attention does with them."""
    architecture = config.architecture
    heads = config.size("num_attention_heads")
    kv_heads = config.size("num_key_value_heads", heads)
    dimension = config.size("head_dim", 0 if hidden % heads else hidden // heads)
    if not dimension:
        raise config.error(f"it lacks head_dim, and {heads} heads do not divide {hidden}")
    if heads % kv_heads:
        raise config.error(f"num_key_value_heads, {kv_heads}, does not divide the {heads} heads")
    queries, keys = heads * dimension, kv_heads * dimension
    parameters = 2 * hidden * (queries + keys) + heads * architecture.sinks
    parameters += (queries + 2 * keys) * config.has(architecture.qkv_bias)
    parameters += hidden * config.has(architecture.output_bias)
    head_norms = "shared" if config.has("use_qk_norm") else architecture.head_norms
    parameters += {"shared": 2 * dimension, "whole": queries + keys, None: 0}[head_norms]
    return parameters, Attention(layers, queries, 2 * keys, *_window(config, layers))


def _window(config: _Config, layers: int) -> tuple[int | None, int]:
    """The sliding window, and how many layers have it."""
    every = config.architecture.full_every
    if every is None or config.values.get("use_sliding_window") is False:
        return None, 0
    window = config.size("sliding_window") if every else config.optional("sliding_window", 0)
    if not window:
        return None, 0
    if kinds := config.listed("layer_types"):
        return window, kinds[:layers].count("sliding_attention")
    every = config.optional("sliding_window_pattern") or every
    # Qwen's dense models keep full attention in their first layers.
    first = config.optional("max_window_layers", 0) or 0
    return window, max(layers - (layers // every if every else first), 0)


def _latent_attention(config: _Config, hidden: int, layers: int) -> tuple[int, Attention]:
    """Keys and values are expanded from one short vector, which is all that the cache keeps."""
    heads, rank = config.size("num_attention_heads"), config.size("kv_lora_rank")
    plain, rotary = config.size("qk_nope_head_dim"), config.size("qk_rope_head_dim")
    value, queries = config.size("v_head_dim"), heads * (plain + rotary)
    if "q_lora_rank" not in config.values:
        raise config.error("it lacks q_lora_rank")
    query_rank = config.optional("q_lora_rank")
    parameters = (hidden + 1 + queries) * query_rank if query_rank else hidden * queries
    parameters += hidden * (rank + rotary) + rank * (1 + heads * (plain + value))
    parameters += heads * value * hidden
    return parameters, Attention(layers, (queries + heads * value) // 2, rank + rotary)


def _feed_forward(config: _Config, hidden: int, layers: int) -> tuple[int, Experts | None]:
    """The parameters of every layer's feed-forward network."""
    architecture = config.architecture
    matrices, biased = architecture.ffn_matrices, config.has(architecture.ffn_bias)

    def network(width: int) -> int:
        return matrices * hidden * width + biased * ((matrices - 1) * width + hidden)

    if architecture.experts is None:
        return layers * network(config.size("intermediate_size", 4 * hidden)), None
    # Transformers 5 saves some architectures' count under Mixtral's key.
    count = config.optional("num_local_experts") or config.size(architecture.experts)
    chosen = config.size("num_experts_per_tok")
    if chosen > count:
        raise config.error(f"num_experts_per_tok, {chosen}, is more than the {count} experts")
    has_own_width = architecture.experts != "num_local_experts"
    width = config.size("moe_intermediate_size" if has_own_width else "intermediate_size")
    shared = network(width * (config.optional("n_shared_experts", 0) or 0)) if not biased else 0
    if gated := config.optional("shared_expert_intermediate_size", 0):
        shared += network(gated) + hidden
    router = count * (hidden + architecture.router_bias)
    sparse = _layers_with_experts(config, layers)
    routed = sparse * count * network(width)
    dense = (layers - sparse) * network(config.size("intermediate_size")) if sparse < layers else 0
    return dense + sparse * (shared + router) + routed, Experts(routed, chosen / count, count)


def _layers_with_experts(config: _Config, layers: int) -> int:
    first = min(config.optional("first_k_dense_replace", 0) or 0, layers)
    step = config.optional("decoder_sparse_step") or 1
    sparse = range(first + step - 1, layers, step)
    kept_dense = {layer for layer in config.listed("mlp_only_layers") if isinstance(layer, int)}
    return len(sparse) - sum(layer in sparse for layer in kept_dense)


def _stored_as(values: Mapping[str, Any], config: _Config) -> str | None:
    """The format of a quantised checkpoint. One that is not understood keeps its method's name."""
    stated = values.get("quantization_config") or values.get("quantization")
    if not stated:
        return None
    if not isinstance(stated, Mapping):
        raise config.error("quantization_config must be an object")
    method = str(stated.get("quant_algo") or stated.get("quant_method")).lower()
    groups = stated.get("config_groups")
    schemes = [
        group["weights"]
        for group in (groups.values() if isinstance(groups, Mapping) else ())
        if isinstance(group, Mapping) and isinstance(group.get("weights"), Mapping)
    ]
    if sizes := [
        (s["num_bits"], str(s.get("type"))) for s in schemes if type(s.get("num_bits")) is int
    ]:
        bits, number = min(sizes)
        return f"fp{bits}" if number == "float" else f"int{bits}"
    if stated.get("load_in_4bit") or stated.get("load_in_8bit"):
        return "nf4" if stated.get("load_in_4bit") else "int8"
    if "fp8" in method:
        return "fp8"
    return f"int{stated['bits']}" if "bits" in stated else method
