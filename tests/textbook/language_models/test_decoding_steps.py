import sys

import needs
import numpy as np
import pytest

from bookkit import verify_claim
from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.measure import Run, run_protocol
from bookkit.models.language_model import experts_touched
from bookkit.textbook.language_models.protocols import decoding
from bookkit.textbook.language_models.speculation import tokens_a_round
from bookkit.textbook.shared import model_steps


def test_a_batch_shares_the_weights_and_not_the_caches():
    step = model_steps.step_of("llama-3.1-8b", batch=8, context=4096)
    assert model_steps.traffic(step) == 2 * 7_504_924_672 + 8 * 4096 * 131_072
    assert model_steps.least_seconds(step, 1e18, 1e12) == model_steps.traffic(step) / 1e12
    assert model_steps.least_seconds(step, 1e9, 1e12) == step.flop / 1e9


def test_a_claims_inputs_are_read_as_judges_options():
    step = model_steps.step_of("llama-3.1-8b", "tg", batch="8", context="4k")
    assert model_steps.cache_bytes(step) == 8 * 4096 * 131_072
    for wrong in ({"batch": 0}, {"batch": 2.5}, {"context": -1}, {"phase": "serve"}):
        with pytest.raises(InputError):
            model_steps.step_of("llama-3.1-8b", **wrong)


def test_the_chapters_bounds_are_judges():
    run = {"model": "llama-3.1-8b", "phase": "decode", "dtype": "bf16", "context": 8192}
    judged = judge(device="h100-sxm", batch=65, **run).result
    bound = verify_claim("c15-serving-001").value("long.total_tokens_per_second")
    assert judged.bound_tokens_per_second == pytest.approx(bound)


def test_the_chapters_utilisation_is_judges():
    shape = {"parameters": 6_918_905_856, "layers": 32, "hidden": 4096, "context": 65536}
    judged = judge(device="h100-sxm", count=8, phase="train", rate="15654 token/s", **shape).result
    assert judged.mfu == pytest.approx(
        verify_claim("c15-mfu-001").value("long_h100.unmasked_fraction")
    )


def test_speculations_yield_is_that_of_simulated_rounds():
    passed = np.random.default_rng(0).random((20_000, 4)) < 0.8
    tokens = passed.cumprod(axis=1).sum(axis=1) + 1
    assert tokens_a_round(0.8, 4) == pytest.approx(tokens.mean(), rel=0.01)


def test_the_experts_in_use_are_those_of_simulated_routing():
    chosen = np.random.default_rng(0).random((500, 6, 32)).argsort(axis=2) < 4
    assert experts_touched(4 / 32, 6) == pytest.approx(chosen.any(axis=1).mean(), rel=0.02)


def test_the_protocol_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="pip install torch transformers"):
        run_protocol("decoding", quick=True)


def test_the_cache_written_in_place_gives_the_librarys_answers():
    transformers = needs.module("transformers")
    import torch

    config = transformers.LlamaConfig(
        num_hidden_layers=2,
        hidden_size=64,
        intermediate_size=128,
        vocab_size=256,
        num_attention_heads=4,
        num_key_value_heads=2,
    )
    model = transformers.LlamaForCausalLM(config).eval()
    with torch.inference_mode():
        cases = decoding._cases(Run("none", quick=True), torch, model, transformers.DynamicCache)
        _, tokens, _ = cases["long_4"].call.args
        expected = cases["long_4"].call().logits
        in_place = cases["in_place_4"].call.args[2]
        for _ in range(2):
            found = decoding._forward(model, tokens, in_place).logits
            assert torch.allclose(found, expected, atol=1e-6)
