import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bookkit.errors import CheckError, InputError
from bookkit.judge import judge

LLAMA = {"device": "h100-sxm", "model": "llama-3.1-8b"}
DECODE, PREFILL, TRAIN = ({**LLAMA, "phase": phase} for phase in ("decode", "prefill", "train"))
BARE = {"device": "h100-sxm", "parameters": 8e9}


def at(fraction, **options):
    """The result of a run at this fraction of its bound."""
    most = judge(**options).result.bound_tokens_per_second
    return judge(**options, rate=f"{fraction * most}tok/s").result


def test_the_json_of_a_verdict_and_of_a_bound(cli):
    command = "judge --device h100-sxm --model llama-3.1-8b --phase decode --dtype bf16 --batch 8"
    command += " --context 4096 --json"
    (bound,) = json.loads(cli(*command.split())[1])["results"]
    (result,) = json.loads(cli(*command.split(), "--rate", "900tok/s")[1])["results"]
    cache = 8 * 4096 * 131_072
    for found in (bound, result):
        assert (found["parameters"], found["kv_cache_bytes"]) == (8_030_261_248, cache)
        assert (found["memory_bytes"], found["fits_in_memory"]) == (16_060_522_496 + cache, True)
        assert found["bound_tokens_per_second"] == pytest.approx(1389.2, abs=0.05)
        assert (found["regime"], found["binds"], found["ridge_batch"]) == (
            "memory",
            "weights",
            None,
        )
    assert [bound[key] for key in ("tokens_per_second", "mfu", "verdict")] == [None] * 3
    assert (result["tokens_per_second"], result["verdict"]) == (pytest.approx(900), "near-bound")


def test_bytes_and_a_rate_need_no_model():
    result = judge(bandwidth="256GB/s", bytes="3.56GiB", rate="50.59tok/s").result
    assert result.fraction_of_bound == pytest.approx(0.755, abs=5e-4)
    assert (result.parameters, result.mfu, result.fits_in_memory) == (None, None, None)


@pytest.mark.parametrize("context", [None, 16, 128])
def test_arithmetic_binds_from_the_batch_that_is_named(context):
    batch = judge(**DECODE, context=context).result.ridge_batch
    before, after = (judge(**DECODE, context=context, batch=n).result for n in (batch - 1, batch))
    assert (before.regime, after.regime) == ("memory", "compute")


def test_the_cache_binds_and_overflows_from_the_batches_that_are_named():
    text = " ".join(str(judge(**DECODE, context=4096)).split())
    assert "outweighs the weights from batch 28" in text
    assert "room for batch 130" in text
    results = [judge(**DECODE, context=4096, batch=n).result for n in (27, 28, 130, 131)]
    assert [result.binds for result in results[:2]] == ["weights", "kv-cache"]
    assert [result.fits_in_memory for result in results[2:]] == [True, False]


def test_a_step_may_be_given_by_its_time():
    result = judge(**TRAIN, count=8, batch=16, context=8192, time="2.5s").result
    assert result.tokens_per_second == pytest.approx(16 * 8192 / 2.5)


def test_mfu_names_its_convention():
    assert "PaLM's convention: 6N + 12LdT" in str(judge(**TRAIN, context=8192, rate="7000tok/s"))
    assert "by 6N FLOP a token" in str(judge(**BARE, phase="train", rate="7000tok/s"))


@pytest.mark.parametrize("context", [512, 8192, 131072])
@pytest.mark.parametrize(("mfu", "verdict"), [(0.25, "below"), (0.4, "near"), (0.5, "near")])
def test_a_good_mfu_is_near_the_bound_at_any_length(context, mfu, verdict):
    rate = mfu * 989.4e12 / (6 * 7_504_924_672 + 12 * 32 * 4096 * context)
    result = judge(**TRAIN, context=context, rate=f"{rate}tok/s").result
    assert (result.mfu, result.verdict) == (pytest.approx(mfu), f"{verdict}-bound")


def test_a_quantised_prompt_may_pass_the_sixteen_bit_peak():
    assert at(1.15, **PREFILL, weights="q4_0").verdict == "near-bound"
    assert at(1.15, **PREFILL, weights="q4_0", dtype="fp16").verdict == "above-bound"


@pytest.mark.parametrize(
    ("cause", "fraction", "options"),
    [
        ("batching", 10, {**DECODE, "dtype": "bf16"}),
        ("speculation", 1.6, {**DECODE, "batch": 1, "weights": "bf16"}),
        ("narrower-weights", 1.6, DECODE),
        ("prefix-cache", 3, {**PREFILL, "context": 2048}),
        ("prefix-cache", 3, {**DECODE, "batch": 32, "context": 16384}),
        ("faster-unit", 1.2, {**PREFILL, "device": "rtx-4090", "weights": "q4_0"}),
        ("per-device-rate", 3.6, TRAIN),
        ("per-device-rate", 3.6, {**TRAIN, "count": 8}),
        ("per-device-rate", 0.055, {**TRAIN, "count": 8}),
        ("per-device-rate", 1.8, {**DECODE, "batch": 600, "context": 1200}),
        ("per-device-rate", 1.2, {**DECODE, "batch": 64, "context": 1200}),
        ("unfused-operators", 0.3, {**PREFILL, "context": 4096}),
        ("frozen-weights", 0.9, TRAIN),
        ("causal-in-full", 0.7, {**TRAIN, "context": 131072}),
        ("miscounted", 0.02, {**DECODE, "batch": 32, "context": 512}),
        ("uncounted-attention", 0.2, {**BARE, "phase": "train", "context": 65536}),
        ("uncounted-attention", 0.3, {**BARE, "phase": "decode", "context": 65536}),
        ("recomputation", 0.3, {**TRAIN, "count": 2, "context": 2048}),
        ("communication", 0.1, {**TRAIN, "count": 64, "context": 2048}),
        ("pipeline-bubbles", 0.35, {**DECODE, "count": 2}),
        ("input-pipeline", 0.1, {**TRAIN, "model": "gpt2", "context": 1024, "batch": 512}),
        ("small-launches", 0.03, {**DECODE, "model": "qwen2.5-0.5b"}),
        ("host-spill", 0.1, {**DECODE, "model": "llama-3.1-70b"}),
        ("host-spill", 0.02, DECODE),
        ("one-die", 0.31, {**DECODE, "device": "mi250x"}),
    ],
)
def test_the_likeliest_cause(cause, fraction, options):
    assert at(fraction, **options).causes[0].id == cause


@pytest.mark.parametrize(
    ("excluded", "fraction", "options"),
    [
        ({"experts", "prefix-cache", "causal-in-full", "recomputation"}, 2, DECODE),
        ({"narrower-weights"}, 2, {**DECODE, "weight_bytes": "16GB"}),
        ({"speculation"}, 20, DECODE),
        ({"speculation", "batching", "prefix-cache", "recomputation"}, 1.2, TRAIN),
        ({"unfused-conversion", "communication", "per-device-rate", "experts"}, 0.2, DECODE),
        ({"uncounted-attention", "input-pipeline"}, 0.2, {**DECODE, "context": 32768}),
        ({"host-spill"}, 0.02, {**DECODE, "device": "apple-m2-ultra"}),
        ({"host-spill", "small-launches", "host-bound"}, 0.1, {**DECODE, "device": "gh200-grace"}),
        ({"oversubscribed"}, 0.001, {**DECODE, "threads": 1}),
    ],
)
def test_what_was_stated_excludes_causes(excluded, fraction, options):
    found = {cause.id for cause in at(fraction, **options).causes}
    assert found
    assert not found & excluded


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    roofs=st.sampled_from(
        [
            *({"device": name} for name in ("h100-sxm", "rtx-4090", "titan-xp", "gh200-grace")),
            {"peak": "100TFLOP/s", "bandwidth": "1TB/s"},
        ]
    ),
    model=st.sampled_from(
        [
            *({"model": name} for name in ("gpt2", "gpt-oss-20b", "deepseek-v3")),
            {"parameters": 7e9, "layers": 32, "hidden": 4096},
            {"parameters": 100e9, "active_parameters": 5e9, "weight_bytes": "60GB"},
            {"flop": 1e10, "bytes": "4GB"},
        ]
    ),
    step=st.fixed_dictionaries(
        {"phase": st.sampled_from(["decode", "prefill", "train"])},
        optional={
            "batch": st.sampled_from([1, 64]),
            "context": st.sampled_from([1, 100_000]),
            "count": st.sampled_from([2, 64]),
            "weights": st.sampled_from(["q4_k_m", "mxfp4", "fp32"]),
        },
    ),
    fraction=st.sampled_from([1e-4, 0.03, 0.3, 0.6, 0.9, 1.02, 1.5, 30]),
    unit=st.sampled_from(["tok/s", "FLOP/s"]),
)
def test_every_answer_can_be_said_and_has_a_cause_when_it_needs_one(
    roofs, model, step, fraction, unit
):
    options = {**roofs, **model, **step}
    bound = judge(**options)
    each = bound.result.flop if unit == "FLOP/s" else bound.result.work.amount("token/s")
    report = judge(**options, rate=f"{fraction * each / bound.result.bound_seconds}{unit}")
    assert "None" not in str(report) + str(bound)
    (result,) = json.loads(json.dumps(report.to_json(), allow_nan=False))["results"]
    assert result["causes"] or result["verdict"] == "near-bound"
    assert all(cause["experiment"] and cause["evidence"] for cause in result["causes"])
    if unit == "tok/s":
        assert result["fraction_of_bound"] == pytest.approx(fraction)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model gpt2 --phase decode --context 0", "--context"),
        ("--model gpt2 --rate 50tok/s", "--phase"),
        ("--model gpt2 --phase train --rate 5GB/s", "tok/s"),
        ("--model gpt2 --phase decode --rate 5ms", "--rate"),
        ("--model gpt-5 --phase decode", "Unknown model 'gpt-5'"),
        ("--rate 50tok/s", "--bytes"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, options, message):
    status, output, errors = cli("judge", "--device", "t4", *options.split())
    assert (status, output) == (2, "")
    assert message in errors


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"context": 0}, "--context must be a whole number from 1"),
        ({"batch": -1}, "--batch must be"),
        ({"batch": 1.5}, "--batch must be"),
        ({"phase": None}, "Give --phase"),
        ({"phase": "serve"}, "Unknown --phase 'serve'"),
        ({"parameters": 7}, "Seven billion is 7e9"),
        ({"parameters": "7 GB"}, "--parameters must be a whole number"),
        ({"parameters": "nan"}, "--parameters must be a whole number"),
        ({"parameters": None}, "work of a token is unknown"),
        ({"active_parameters": "8B"}, "a part of --parameters"),
        ({"weights": "q9_z"}, "Unknown --weights 'q9_z'"),
        ({"kv_dtype": "tiny"}, "Unknown --kv-dtype"),
        ({"weight_bytes": 3.5}, "Check the size and its unit"),
        ({"weight_bytes": 0}, "--weight-bytes must be positive"),
        ({"flop": 0}, "--flop must be positive"),
        ({"layers": 32}, "both --layers and --hidden"),
        ({"phase": "train", "time": 1}, "needs the step's size"),
        ({"phase": "train", "rate": "1GB/s"}, "Give tok/s or TFLOP/s"),
        ({"model": "config.json"}, "both give the size"),
    ],
)
def test_bad_options_name_the_cause(stated, message):
    with pytest.raises(InputError, match=message):
        judge(**{"device": "t4", "parameters": 7e9, "phase": "decode", **stated})


@pytest.mark.parametrize(
    ("option", "typed", "in_file"),
    [
        ("context", "4k", 4096),
        ("parameters", "7B", 7e9),
        ("phase", "tg", "Decode"),
        ("kv_dtype", "fp16", "f16"),
        ("weights", "Q4_0", "q4_0"),
    ],
)
def test_an_option_agrees_with_a_file_that_spells_it_otherwise(option, typed, in_file):
    stated = {"device": "t4", "parameters": 7e9, "phase": "decode"}
    report = judge([{option: in_file, "tok/s": 10}], **stated | {option: typed})
    plain = judge(rate="10tok/s", **stated | {option: in_file})
    assert report.result.fraction_of_bound == plain.result.fraction_of_bound
    assert not report.warnings


def test_a_mask_is_no_cause_of_an_excess_that_remains_without_it():
    result = at(1.3, **{**PREFILL, "model": "gpt2", "context": 1024})
    assert result.causes[0].id == "last-logits"
    assert "causal-in-full" not in [cause.id for cause in result.causes]


def test_a_prefill_that_spares_the_other_logits_is_never_called_impossible():
    small = {**PREFILL, "model": "llama-3.2-1b", "context": 2048}
    flop = judge(**small).result.flop
    gain = flop / (flop - 2 * 128_256 * 2048 * 2047)  # vocabulary × width × all tokens but one
    assert gain == pytest.approx(1.25, abs=0.01)
    at_the_peak = at(gain, **small)
    assert (at_the_peak.verdict, at_the_peak.causes[0].id) == ("near-bound", "last-logits")
    assert "100% of the bound" in at_the_peak.causes[0].evidence
    beyond = at(2 * gain, **small)
    assert (beyond.verdict, beyond.causes[0].id) == ("above-bound", "prefix-cache")
    assert "50% of the prompts' tokens" in beyond.causes[0].evidence


@pytest.mark.parametrize("weights", ["bf16", "q8_0"])
def test_cheaper_arithmetic_excuses_no_prefill_that_the_weights_bind(weights):
    result = at(1.1, **PREFILL, context=16, weights=weights)
    assert (result.binds, result.verdict) == ("weights", "above-bound")


@pytest.mark.parametrize("mfu", ["45%", "45 %", "0.45", 0.45])
def test_an_mfu_is_that_share_of_the_peak_of_all_the_devices(mfu):
    run = {**LLAMA, "count": 8, "context": 8192}
    report = judge(**run, mfu=mfu, before="30%")
    assert (report.result.phase, report.result.verdict) == ("train", "near-bound")
    assert report.result.achieved_flop_per_second == pytest.approx(0.45 * 8 * 989.4e12)
    assert report.speedup == pytest.approx(1.5)
    again = judge(**run, phase="train", rate=f"{report.result.tokens_per_second}tok/s")
    assert again.result.mfu == pytest.approx(0.45)


def test_an_mfu_needs_only_a_device_and_may_be_impossible():
    assert judge(device="h100-sxm", mfu="104%").result.verdict == "above-bound"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({**LLAMA, "mfu": 45}, "such as 0.6 or 60%"),
        ({**LLAMA, "mfu": 0}, "--mfu"),
        ({**TRAIN, "rate": "45%"}, "as --mfu"),
        ({**TRAIN, "mfu": "45%", "rate": "9tok/s"}, "exactly one"),
        ({"bandwidth": "1TB/s", "mfu": "45%"}, "Give --peak"),
    ],
)
def test_an_mfu_that_cannot_be_judged(options, message):
    with pytest.raises(InputError, match=message):
        judge(**options)


@pytest.mark.parametrize("rate", ["20tok/s", "6tok/s"])
def test_a_model_too_fast_to_have_spilled_did_not_run_as_stated(rate):
    report = judge(device="h100-sxm", model="llama-3.1-70b", phase="decode", rate=rate)
    causes = [cause.id for cause in report.result.causes]
    assert causes[:2] == ["narrower-weights", "more-devices"] and "host-spill" not in causes
    assert "did not run as stated" in " ".join(report.text().split())
    with pytest.raises(CheckError, match="does not fit"):
        report.require(0.1)


def test_a_model_slow_enough_to_have_spilled_may_have():
    report = judge(device="h100-sxm", model="llama-3.1-70b", phase="decode", rate="1tok/s")
    assert report.result.causes[0].id == "host-spill"
    report.require(0.01)


def test_a_training_steps_time_needs_its_batch():
    with pytest.raises(InputError, match="--batch"):
        judge(**TRAIN, context=8192, time="1.2s")


def test_stated_bytes_set_the_size_of_all_the_weights():
    options = {"model": "llama-3.1-70b", "phase": "decode", "bytes": "38GB"}
    result = judge(device="h100-sxm", **options).result
    assert result.fits_in_memory and result.memory_bytes == pytest.approx(38.57e9, rel=1e-3)


@pytest.mark.parametrize("context", [2048, 8192, 32768])
@pytest.mark.parametrize("mfu", [0.33, 0.35, 0.37, 0.39])
def test_a_run_has_one_verdict_as_an_mfu_and_as_tokens(context, mfu):
    given = judge(**TRAIN, context=context, mfu=mfu).result
    again = judge(**TRAIN, context=context, rate=f"{given.tokens_per_second}tok/s").result
    assert given.verdict == again.verdict


@pytest.mark.parametrize("before", [0.3, "0.3"])
def test_a_bare_number_before_an_mfu_is_one_too(before):
    report = judge(**TRAIN, context=8192, batch=8, mfu=0.45, before=before)
    assert report.speedup == pytest.approx(1.5)
