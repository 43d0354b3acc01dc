import pytest

from bookkit.models import language_model
from bookkit.workloads.language_models import describe
from bookkit.workloads.language_models.storage import storage

ACTIVE, TOTAL, KV = 7_504_924_672, 8_030_261_248, 131_072


def llama(phase="decode", **stated):
    return describe(model="llama-3.1-8b", phase=phase, **stated)


def test_decoding_reads_the_weights_once_and_each_sequences_cache():
    work = llama(dtype="bf16", batch=8, context=4096)
    assert work.traffic_bytes == 2 * ACTIVE + 8 * 4096 * KV
    assert work.flop == 8 * (2 * ACTIVE + 4 * 32 * 4096 * 4096)
    assert work.detail.memory_bytes == 2 * TOTAL + 8 * 4096 * KV
    assert (work.amount("token/s"), work.label) == (8, "llama-3.1-8b decode, batch 8, context 4096")


def test_prefill_is_causal_and_writes_the_cache():
    work = llama("prefill", context=1000)
    assert work.flop == 1000 * (2 * ACTIVE + 2 * 32 * 4096 * 1000)
    assert (work.read_bytes, work.written_bytes) == (2 * ACTIVE, 1000 * KV)


def test_training_has_traffic_only_once_the_step_is_known():
    assert llama("train", context=128).traffic_bytes is None
    work = llama("train", context=128, batch=2)
    assert work.flop == 256 * (6 * ACTIVE + 6 * 32 * 4096 * 128)
    assert work.traffic_bytes == 10 * 2 * ACTIVE
    assert (work.detail.memory_bytes, work.detail.kv_cache_bytes) == (16 * TOTAL, None)


def test_the_chapters_weights_alone_are_the_same_count():
    work = describe(parameters=7e9, phase="decode", batch=300)
    seconds = max(work.flop / 1e15, work.traffic_bytes / 4e12)
    assert 300 / seconds == language_model.decoding_rate(7e9, 2, 300, 1e15, 4e12)
    assert describe(parameters=7e9, phase="train").flop == language_model.training_rate(7e9, 1)


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        *(("q4_0", 4.5), ("Q4_K", 4.5), ("Q4_K_M", 4.5), ("q6_k", 6.5625), ("q8_0", 8.5)),
        *(("MXFP4", 4.25), ("int4", 4), ("w4a16", 4), ("8-bit", 8), ("e4m3", 8), ("f16", 16)),
    ],
)
def test_formats(name, bits):
    assert storage(name, "--weights").bits == bits
    work = llama(dtype="fp16", weights=name, context=10)
    assert work.traffic_bytes == ACTIVE * bits / 8 + 10 * KV
    assert llama(kv_dtype=name, context=10).detail.kv_cache_bytes == 10 * KV * bits / 16


def test_the_cache_keeps_sixteen_bits_whatever_the_arithmetic():
    assert llama(dtype="fp8", context=10).traffic_bytes == ACTIVE + 10 * KV


def test_a_stated_size_overrides_the_format():
    step = llama(weights="q4_k_m", weight_bytes=4.58 * 2**30).detail
    assert step.memory_bytes == 4.58 * 2**30
    assert step.read_weights == pytest.approx(4.58 * 2**30 * ACTIVE / TOTAL)


def test_a_window_stops_the_cache_and_the_work_from_growing():
    short, long = (describe(model="mistral-7b", phase="decode", context=n) for n in (4096, 32768))
    assert (long.flop, long.traffic_bytes) == (short.flop, short.traffic_bytes)
    first, second = (describe(model="gpt-oss-20b", phase="decode", context=n) for n in (500, 501))
    assert second.detail.kv_cache_bytes - first.detail.kv_cache_bytes == 24_576


@pytest.mark.parametrize(("length", "window"), [(50, None), (50, 8), (50, 50), (8, 50)])
def test_the_causal_count_is_just_under_the_scores_that_a_mask_leaves(length, window):
    scores = sum(min(query + 1, window or length) for query in range(length))
    counted = language_model.causal_attention_flop(1, length, window) / 4
    assert scores - length / 2 <= counted <= scores


def test_a_batch_need_read_only_one_tokens_experts_and_will_read_more():
    one, many = (describe(model="mixtral-8x7b", phase="decode", batch=n).detail for n in (1, 64))
    assert one.read_weights == one.expected_read_weights == 2 * 12_748_853_248
    assert many.read_weights == one.read_weights
    assert many.expected_read_weights == pytest.approx(many.all_weights - 2 * 32000 * 4096)


def test_mxfp4_holds_the_experts_alone():
    step = describe(model="gpt-oss-20b", phase="decode", weights="mxfp4").detail
    assert step.all_weights == pytest.approx(13.76e9, rel=0.001)
    assert step.read_weights == pytest.approx(3.71e9, rel=0.002)


def test_bytes_alone_are_a_step_of_decoding():
    work = describe(bytes=4e9, measured="token/s")
    assert (work.kind.name, work.flop, work.traffic_bytes) == ("decode", None, 4e9)
