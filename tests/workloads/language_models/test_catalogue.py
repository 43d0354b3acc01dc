import pytest

from bookkit.errors import InputError
from bookkit.workloads.language_models import describe, find_model, model_names

# Parameters as published, those that a token uses, and a token's KV cache at 16 bits.
COUNTS = {
    "GPT-2 124M": (124_439_808, 123_653_376, 36_864),
    "SmolLM2-135M": (134_515_008, 134_515_008, 23_040),
    "Qwen2.5 0.5B": (494_032_768, 494_032_768, 12_288),
    "Qwen2.5 7B": (7_615_616_512, 7_070_619_136, 57_344),
    "Llama 2 7B": (6_738_415_616, 6_607_343_616, 524_288),
    "Llama 2 70B": (68_976_648_192, 68_714_504_192, 327_680),
    "Llama 3.1 8B": (8_030_261_248, 7_504_924_672, 131_072),
    "Llama 3.1 70B": (70_553_706_496, 69_503_033_344, 327_680),
    "Llama 3.1 405B": (405_853_388_800, 403_752_042_496, 516_096),
    "Mistral 7B v0.1": (7_241_732_096, 7_110_660_096, 131_072),
    "Mixtral 8x7B": (46_702_792_704, 12_748_853_248, 131_072),
    "Qwen3 30B-A3B": (30_532_122_624, 3_041_867_776, 98_304),
    "gpt-oss-20b": (20_914_757_184, 3_608_307_264, 49_152),
    "DeepSeek-V3": (671_026_419_200, 36_625_618_432, 70_272),
}
OTHER_TOTALS = {
    "gemma-2-9b": 9_241_705_984,
    "gemma-2-27b": 27_227_128_320,
    "gemma-3-1b": 999_885_952,
    "gemma-3-4b": 3_880_263_168,
    "gemma-3-12b": 11_766_034_176,
    "gemma-3-27b": 27_009_346_304,
    "phi-4": 14_659_507_200,
    "qwen3-1.7b": 1_720_574_976,
    "gpt2-xl": 1_557_611_200,
    "gpt-oss-120b": 116_829_156_672,
    "llama-30b": 32_528_943_616,
    "llama-65b": 65_285_660_672,
    "llama-2-13b": 13_015_864_320,
    "llama-3.2-1b": 1_235_814_400,
    "llama-3.2-3b": 3_212_749_824,
    "mistral-7b-v0.2": 7_241_732_096,
    "mistral-7b-v0.3": 7_248_023_552,
    "mixtral-8x22b": 140_620_634_112,
    "qwen2.5-1.5b": 1_543_714_304,
    "qwen2.5-3b": 3_085_938_688,
    "qwen2.5-14b": 14_770_033_664,
    "qwen2.5-32b": 32_763_876_352,
    "qwen2.5-72b": 72_706_203_648,
    "qwen3-0.6b": 596_049_920,
    "qwen3-4b": 4_022_468_096,
    "qwen3-8b": 8_190_735_360,
    "qwen3-14b": 14_768_307_200,
    "qwen3-32b": 32_762_123_264,
    "qwen3-235b-a22b": 235_093_634_560,
    "tinyllama-1.1b": 1_100_048_384,
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts_equal_the_published_ones(name):
    step = describe(model=name, phase="decode", context=1).detail
    assert (step.model.parameters, step.model.active, step.kv_cache_bytes) == COUNTS[name]


def test_every_other_model_has_its_published_total():
    others = set(model_names()) - {find_model(name).name for name in COUNTS}
    assert {name: find_model(name).parameters for name in others} == OTHER_TOTALS


@pytest.mark.parametrize(
    ("typed", "name", "weights"),
    [
        ("meta-llama/Llama-3.2-3B-Instruct", "llama-3.2-3b", "16 bits"),
        ("meta-llama/Meta-Llama-3-8B", "llama-3.1-8b", "16 bits"),
        ("meta-llama/Llama-2-7b-chat-hf", "llama-2-7b", "16 bits"),
        ("llama3.1:8b", "llama-3.1-8b", "16 bits"),
        ("llama-2-7b.Q4_K_M.gguf", "llama-2-7b", "q4_k_m"),
        ("Qwen/Qwen2.5-Coder-7B-Instruct-AWQ", "qwen2.5-7b", "int4"),
        ("RedHatAI/Llama-3.3-70B-Instruct-FP8-dynamic", "llama-3.1-70b", "fp8"),
        ("RedHatAI/Meta-Llama-3.1-8B-Instruct-quantized.w4a16", "llama-3.1-8b", "int4"),
        ("gemma-3-27b-it-qat-q4_0", "gemma-3-27b", "q4_0"),
        ("Qwen3-30B-A3B-Instruct-2507-UD-Q4_K_XL", "qwen3-30b-a3b", "q4_k_xl"),
        ("mistralai/Mixtral-8x7B-Instruct-v0.1", "mixtral-8x7b", "16 bits"),
        ("openai/gpt-oss-20b", "gpt-oss-20b", "mxfp4"),
        ("deepseek-ai/DeepSeek-R1", "deepseek-v3", "fp8"),
    ],
)
def test_names_as_hubs_and_runners_write_them(typed, name, weights):
    step = describe(model=typed, phase="decode").detail
    assert (step.model.name, step.weights.name) == (name, weights)


@pytest.mark.parametrize("name", ["qwen2.5-15b", "llama-3.1-80b", "llama", "", "x" * 5000])
def test_an_unknown_name_is_never_taken_for_another(name):
    with pytest.raises(InputError, match=r"Unknown model.*config\.json"):
        find_model(name)


@pytest.mark.parametrize(
    ("printed", "parameters", "name", "weights"),
    [
        ("llama 7B Q4_0", 6.74e9, "llama-2-7b", "q4_0"),
        ("llama 7B Q4_K - Medium", 7.24e9, "mistral-7b", "q4_k_m"),
        ("llama 8B IQ2_XS - 2.3125 bpw", 8.03e9, "llama-3.1-8b", "iq2_xs"),
        ("llama 8x7B F16", 46.70e9, "mixtral-8x7b", "fp16"),
        ("qwen3moe 30B.A3B Q8_0", 30.53e9, "qwen3-30b-a3b", "q8_0"),
        ("gpt-oss 20B MXFP4 MoE", 20.91e9, "gpt-oss-20b", "mxfp4"),
        ("gemma3 12B Q8_0", 11.77e9, "gemma-3-12b", "q8_0"),
        ("falcon 7B all F32", 6.74e9, "falcon 7B all F32", "fp32"),
    ],
)
def test_llama_bench_names_are_told_apart_by_their_counts(printed, parameters, name, weights):
    step = describe(model=printed, parameters=parameters, phase="decode").detail
    assert (step.model.name, step.weights.name) == (name, weights)


def test_an_unknown_mixture_needs_its_active_share():
    stated = {"parameters": 120e9, "weight_bytes": 60e9, "phase": "decode"}
    step = describe(model="newmoe 120B.A10B Q4_K - Small", **stated).detail
    assert step.read_weights == pytest.approx(5e9)
    assert "--active-parameters" in step.notes[0]
    with pytest.raises(InputError, match=r"mixture of experts.*--active-parameters"):
        describe(model="newmoe 120B Q4_0", **stated)
    assert describe(model="newmoe 120B", active_parameters=12e9, **stated).traffic_bytes == 6e9
