"""Tables of language models' runs: sweeps, training logs and MFUs."""

import pytest

from bookkit.errors import InputError
from bookkit.judge import judge

DECODE, TRAIN = ({"model": "llama-3.1-8b", "phase": phase} for phase in ("decode", "train"))


def from_table(tmp_path, text, **options):
    (tmp_path / "runs.csv").write_text(text)
    return judge(tmp_path / "runs.csv", **{"device": "h100-sxm", **options})


@pytest.mark.parametrize(
    ("heading", "cell", "columns"),
    [
        ("MFU", "42%", None),
        ("mfu", "0.42", None),
        ("MFU (%)", "42", None),
        ("mfu_pct", "42.0", None),
        ("mfu", "42", "model,gpus,mfu%"),
    ],
)
def test_a_table_of_mfus(tmp_path, heading, cell, columns):
    rows = f"model,gpus,{heading}\nllama-3.1-8b,8,{cell}\nllama-3.1-8b,64,{cell}\n"
    report = from_table(tmp_path, rows, columns=columns)
    assert [(r.name, r.count, round(r.mfu, 9)) for r in report.results] == [
        (f"llama-3.1-8b, count={count}", count, 0.42) for count in (8, 64)
    ]
    assert "MFU" in report.text().splitlines()[2]


def test_a_bare_mfu_above_one_is_a_question(tmp_path):
    with pytest.raises(InputError, match="mfu% with --columns"):
        from_table(tmp_path, "model,mfu\nllama-3.1-8b,0.8\nllama-3.1-70b,42\n")


def test_an_mfu_on_an_unknown_device_goes_without_a_verdict(tmp_path):
    rows = "model,gpu,mfu\nllama-3.1-8b,H100 SXM,42%\nllama-3.1-8b,Zed 9,30%\n"
    report = from_table(tmp_path, rows, device=None)
    assert [result.verdict for result in report.results] == ["near-bound", None]
    assert "30%" in report.text() and report.to_json()["results"][1]["seconds"] is None


@pytest.mark.parametrize("options", [{}, {"phase": "decode"}])
def test_a_column_of_models_holds_beside_a_time(tmp_path, options):
    rows = "".join(f"llama-3.1-8b,decode,{batch},8\n" for batch in (1, 8))
    report = from_table(tmp_path, "model,phase,batch_size,ms/token\n" + rows, **options)
    assert [(r.name, r.tokens_per_second, r.parameters) for r in report.results] == [
        (f"llama-3.1-8b, batch={batch}", 125 * batch, 8_030_261_248) for batch in (1, 8)
    ]


def test_a_column_of_other_models_is_only_their_names(tmp_path):
    rows = "model,flop,time_ms\nresnet50,8e9,2\ngpt2,1e9,2\n"
    assert [r.flop for r in from_table(tmp_path, rows, dtype="bf16").results] == [8e9, 1e9]


def test_a_device_that_the_catalogue_lacks_is_named_beside_a_stated_roof(tmp_path):
    rows = "model,gpu,phase,tok/s\nllama-3.1-8b,Zed 9,train,900\n"
    with pytest.raises(InputError, match=r"lacks 'Zed 9'.*--peak"):
        from_table(tmp_path, rows, device=None, bandwidth="1TB/s")


@pytest.mark.parametrize(
    "text",
    [
        "step,loss,mfu\n1,9.1,41.0%\n2,8.7,42.1%\n3,8.6,42.2%\n",
        "step;mfu\n1;41,0 %\n2;42,1 %\n3;42,2 %\n",
        "mfu\n41.0%\n42.1%\n42.2%\n",
        "step,lr,grad_norm,tokens_seen,mfu\n1,1e-6,2.1,64,.41\n2,2e-6,1.5,128,.421\n3,3e-6,1,192,.422\n",
        "run,learning_rate,train/mfu\nrun1,1e-6,0.41\nrun2,2e-6,0.421\nrun3,3e-6,0.422\n",
        "model,mfu\nmy-7b,0.41\nmy-7b,0.421\nmy-7b,0.422\n",
    ],
)
def test_a_training_log_gives_its_median_mfu(tmp_path, text):
    result = from_table(tmp_path, text).result
    assert (result.mfu, result.repeats) == (pytest.approx(0.421), 3)


def test_runs_with_names_are_not_repeats(tmp_path):
    report = from_table(tmp_path, "run,mfu\nbaseline,0.22\nfsdp,0.41\ncompile,0.48\n")
    assert [round(result.mfu, 9) for result in report.results] == [0.22, 0.41, 0.48]
    assert "baseline" in report.results[0].name


def test_mfus_alone_are_left_out_of_a_file_that_has_times(tmp_path):
    text = "name,batch,time_ms\na,1,8\n\nname,gpus,MFU\nb,8,41.5\n"
    report = from_table(tmp_path, text, **DECODE)
    assert report.result.seconds == 0.008 and "line 5: only an MFU" in report.warnings[0]


@pytest.mark.parametrize(("batch", "mfu"), [(8, "0.40"), (8, "31.1"), (1, "40%")])
def test_a_training_steps_time_is_checked_against_the_files_mfu(tmp_path, batch, mfu):
    header = "model,gpus,seq_len,global_batch_size,step_time_s,mfu"
    report = from_table(tmp_path, f"{header}\nllama-3.1-8b,8,8192,{batch},1.2,{mfu}\n", **TRAIN)
    assert report.result.mfu == pytest.approx(0.05 * batch, rel=0.01)
    assert any("own MFU" in warning for warning in report.warnings) == (batch == 1)


@pytest.mark.parametrize("heading", ["output_len", "gen_length", "OSL", "output_tokens"])
def test_a_latency_beside_a_count_of_tokens_is_a_question(tmp_path, heading):
    with pytest.raises(InputError, match="one step's, or that of all"):
        from_table(tmp_path, f"model,phase,{heading},latency_s\nllama-3.1-8b,decode,256,2.1\n")


def test_an_option_overrules_a_column_of_models_with_a_note(tmp_path):
    report = from_table(tmp_path, "model,time_ms\nllama-3.1-8b,8.1\nllama-3.2-1b,2.2\n", **DECODE)
    assert "Judged with --model llama-3.1-8b, though the file says llama-3.2-1b." in report.warnings


def test_a_table_says_which_row_did_not_run_as_stated(tmp_path):
    report = from_table(
        tmp_path, "model,tok/s\nllama-3.1-8b,150\nllama-3.1-70b,20\n", phase="decode"
    )
    assert [row["outruns_a_spill"] for row in report.to_json()["results"]] == [False, True]
    assert "did not run as stated" in " ".join(report.text().split())
