"""What the symbols of the chapter on language models stand for."""

from typing import Any

from bookkit.book.formulas import Values, at_least, at_most, formula, roughly
from bookkit.models import language_model
from bookkit.textbook.language_models.speculation import tokens_a_round
from bookkit.textbook.shared.model_steps import cache_batch, cache_bytes, least_seconds, step_of

_WORD_BYTES = 2


def _config(layers: int, hidden: int, inner: int, vocabulary: int, group: int) -> dict[str, Any]:
    """A model of Llama's kind, with one KV head for `group` query heads."""
    return {
        "model_type": "llama",
        "num_hidden_layers": layers,
        "hidden_size": hidden,
        "intermediate_size": inner,
        "vocab_size": vocabulary,
        "num_attention_heads": group,
        "num_key_value_heads": 1,
    }


@formula(size=(512, 1024), f=(2048, 8192), V=(10**4, 10**5), s=(1000, 50000))
def shape(L: int, size: int, g: int, f: int, V: int, s: int) -> Values:
    d = size * g
    config = _config(L, d, f, V, g)
    step, training = (step_of(config, phase, context=s) for phase in ("decode", "train"))
    return {
        "d": d,
        "w": _WORD_BYTES,
        "N": roughly(step.model.active, within=0.002),
        "c": cache_bytes(step),
        "W_token": step.flop,
        "W_attention": step.attention_flop,
        "I_attention": step.attention_flop / cache_bytes(step),
        "W_train": training.usual_flop / s,
    }


@formula(P=(1, 300), B=(1, 10), s=(100, 5000), b=(1, 64))
def decoding(b: int, s: int, P: float, B: float) -> Values:
    one, many = (step_of("llama-3.1-8b", context=s, batch=batch) for batch in (1, b))
    return {
        "N": one.model.active,
        "w": _WORD_BYTES,
        "c": cache_bytes(one),
        "W_token": one.flop,
        "T": at_least(least_seconds(many, P, B)),
        "b_cache": cache_batch(one),
        "endless": B / cache_bytes(one),
    }


@formula()
def weights_only(N: float, w: float, b: int, I_star: float, B: float) -> Values:
    return {
        "I": language_model.forward_flop(N, b) / (w * N),
        "b_star": language_model.ridge_batch(I_star, w),
        "R": at_most(language_model.decoding_rate(N, w, 1, float("inf"), B)),
        "forward": language_model.forward_flop(N, 1),
        "trained": language_model.training_rate(N, 1),
    }


@formula(p=(0.01, 0.5))
def experts(p: float, b: int) -> Values:
    return {"touched": language_model.experts_touched(p, b)}


@formula(a=(0.1, 0.9))
def speculation(a: float, k: int) -> Values:
    return {"E": tokens_a_round(a, k)}


@formula(s=(1000, 50000), N=(10**8, 10**9), d=(512, 8192))
def utilisation(N: int, L: int, d: int, s: int, R: float, P: float) -> Values:
    step = step_of(None, "train", parameters=N, layers=L, hidden=d, context=s)
    return {
        "MFU": step.usual_flop / s * R / P,
        "attention": (step.usual_flop - step.weight_flop) / s,
    }
