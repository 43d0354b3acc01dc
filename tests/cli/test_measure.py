import pytest
from synthetic_profiles import MIB, synthetic_profile

from bookkit.errors import InputError
from bookkit.files import write_json
from bookkit.home import find_book
from bookkit.measure import protocol_names, read_timing_file, write_timing_file
from bookkit.measure.profile import load_profile
from bookkit.measure.protocols import roofs


@pytest.fixture
def measure(cli, monkeypatch):
    monkeypatch.setattr(roofs, "largest_working_set", lambda *arguments: 16 * MIB)

    def invoke(*arguments):
        status, *texts = cli("measure", *arguments)
        return status, *(" ".join(text.split()) for text in texts)

    return invoke


def test_measuring_prints_draws_and_saves_the_local_profile(measure, data_folder):
    status, out, err = measure("--quick")
    assert status == 0
    assert all(word in out for word in ("FP32 peak", "FP64 peak", "DRAM", "empty call"))
    assert "timing" in err
    assert "<svg" in (data_folder / "roofs.svg").read_text()
    profile = load_profile("local")
    assert not profile.lower_estimate
    assert profile.levels(1)[0].latency_seconds > 0


def test_without_a_compiler_the_roofs_are_lower_estimates(measure, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    status, out, err = measure("--quick")
    assert status == 0
    assert "≥" in out
    assert "Install a C compiler" in err
    assert load_profile("local").lower_estimate


def test_an_interrupted_run_leaves_the_last_profile_whole(measure, data_folder, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    write_timing_file(data_folder / "roofs.json", synthetic_profile())
    monkeypatch.setattr(roofs, "_bandwidths", interrupt)
    assert measure("--quick")[0] == 130
    assert read_timing_file(data_folder / "roofs.json") == synthetic_profile()
    assert [path.name for path in data_folder.iterdir()] == ["roofs.json"]


@pytest.mark.parametrize(
    ("protocol", "expected"), [("copy-and-product", "2×"), ("roofs", "latency book's roof")]
)
def test_a_repeat_is_shown_beside_the_book_and_does_not_replace_it(
    measure, data_folder, monkeypatch, protocol, expected
):
    pinned = find_book().root / "measurements" / f"{protocol}.json"
    before = pinned.read_bytes()
    slower = read_timing_file(pinned)
    for series in slower["series"].values():
        series["samples"] = [2 * sample for sample in series["samples"]]
    monkeypatch.setattr("bookkit.measure.run_protocol", lambda name, **options: slower)
    status, out, _ = measure("--protocol", protocol)
    assert status == 0
    assert expected in out
    assert pinned.read_bytes() == before
    assert read_timing_file(data_folder / f"{protocol}.json") == slower


def test_the_list_names_every_protocol(measure):
    assert set(protocol_names()) <= set(measure("--list")[1].split())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--protocol", "../roofs"], "no protocol"),
        (["--protocol", ""], "no protocol"),
        (["--gpu", "--protocol", "roofs"], "one of them"),
        (["--output", "."], "is a folder"),
        (["--output", "file/run.json"], "cannot be written"),
        (["--plot", "roofs.gif"], ".svg"),
        (["--plot", "a.svg", "--output", "a.svg"], "same file"),
        (["--plot", "a.svg", "--protocol", "copy-and-product"], "Leave it out"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_timed(
    measure, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    status, _, err = measure(*arguments)
    assert status == 2
    assert cause in err
    assert "timing " not in err


def test_many_unsteady_series_make_one_short_warning(measure, monkeypatch):
    run = read_timing_file(find_book().root / "measurements" / "accumulators.json")
    for series in run["series"].values():
        series["samples"] = [1.0, 2.0, 3.0] * (len(series["samples"]) // 3)
    monkeypatch.setattr("bookkit.measure.run_protocol", lambda name, **options: run)
    _, _, err = measure("--protocol", "accumulators")
    count = len(run["series"])
    assert err.count("warning") == 1
    assert f"{count} of {count} series" in err
    assert err.count("lanes_") < 5


def test_a_gpu_is_shown_by_size_with_its_cache_and_its_launch(measure, monkeypatch):
    pinned = read_timing_file(find_book().root / "measurements/gpu.json")
    monkeypatch.setattr("bookkit.measure.run_protocol", lambda *_, **__: pinned)
    status, out, _ = measure("--gpu")
    assert status == 0
    assert "4096 51.9 TFLOP/s 352 TFLOP/s 722 TFLOP/s" in out
    assert "16 MiB 4.51 TB/s 2.24 TB/s" in out
    assert "L2 ≥ 4.60 TB/s 50 MiB" in out
    assert "6.46 µs queued, and 16.2 µs with a wait" in out


@pytest.fixture
def next_run(monkeypatch):
    def choose(document):
        monkeypatch.setattr("bookkit.measure.run_protocol", lambda *_, **__: document)
        monkeypatch.setattr("bookkit.cli.measure_report.draw_profile", lambda *_: None)
        return document

    return choose


@pytest.mark.parametrize(
    ("option", "name", "contents"),
    [
        ("--output", "thesis.tex", b"\\documentclass{book}"),
        ("--output", "lock.json", b'{"format_version": 1, "claims": {}}'),
        ("--output", "other.json", b'{"kind": "timing", "protocol": "noise"}'),
        ("--output", "list.json", b"[1]"),
        ("--output", "photo.json", b"\xff\xd8\xff"),
        ("--plot", "thesis.pdf", b"%PDF-1.5\n/Creator (Matplotlib v3.9)"),
        ("--plot", "notes.svg", b"<html><svg></svg></html>"),
    ],
)
def test_a_file_of_another_kind_is_left_whole(measure, tmp_path, option, name, contents):
    (tmp_path / name).write_bytes(contents)
    status, _, err = measure(option, tmp_path / name)
    assert status == 2
    assert "left as it is" in err and "timing " not in err
    assert (tmp_path / name).read_bytes() == contents


def test_a_run_is_replaced_until_a_locked_claim_rests_on_it(measure, tmp_path, next_run):
    run = tmp_path / "paper/measurements/mine.json"
    claim = {"inputs": {"run": {"file": "measurements/mine.json"}}}
    write_json(tmp_path / "paper/claims/c01-mine-001.json", claim)
    write_json(tmp_path / "paper/claims/lock.json", {"claims": {}})
    write_timing_file(run, synthetic_profile())
    second = next_run(synthetic_profile(lag=0.01))
    assert measure("--output", run)[0] == 0
    write_json(tmp_path / "paper/claims/lock.json", {"claims": {"c01-mine-001": "0"}})
    (tmp_path / "link.json").symlink_to(run)
    next_run(synthetic_profile())
    for path in (run, tmp_path / "link.json"):
        status, _, err = measure("--output", path)
        assert (status, "supersede c01-mine-001" in err) == (2, True)
    with pytest.raises(InputError, match="is published"):
        write_timing_file(run, synthetic_profile())
    assert read_timing_file(run) == second


def test_every_replaced_profile_is_kept(measure, data_folder, next_run):
    runs = [synthetic_profile(lag=lag) for lag in (0, 0.01, 0.02)]
    for run in runs:
        next_run(run)
        _, _, err = measure()
    names = ("roofs.2000-01-01.json", "roofs.2000-01-01-2.json", "roofs.json")
    assert [read_timing_file(data_folder / name) for name in names] == runs
    assert f"kept as {data_folder / names[1]}" in err


def test_a_noisy_run_is_set_aside_and_the_calm_profile_stays(measure, data_folder, next_run):
    write_timing_file(data_folder / "roofs.json", synthetic_profile())
    noisy = next_run(synthetic_profile(lag=0.4))
    status, out, err = measure()
    aside = data_folder / "roofs.noisy-2000-01-01.json"
    assert status == 0
    assert f"--device {aside}" in err and f"Saved: {aside}" in out
    assert read_timing_file(aside) == noisy
    assert not load_profile("local").noisy


def test_a_noisy_run_replaces_another_machine_s_profile(measure, data_folder, next_run):
    other = synthetic_profile()
    other["measurement_contract"]["device"] = "another CPU"
    write_timing_file(data_folder / "roofs.json", other)
    next_run(synthetic_profile(lag=0.4))
    measure()
    assert load_profile("local").noisy


def test_a_damaged_local_profile_is_kept_and_costs_no_run(measure, data_folder, next_run):
    data_folder.mkdir()
    (data_folder / "roofs.json").write_text('{"kind": "tim')
    run = next_run(synthetic_profile())
    assert measure()[0] == 0
    assert read_timing_file(data_folder / "roofs.json") == run
    assert (data_folder / "roofs.unreadable.json").read_text() == '{"kind": "tim'


def test_only_a_protocol_asked_for_by_name_runs_a_book_s_code(
    measure, tmp_path, monkeypatch, next_run
):
    (tmp_path / "claims").mkdir()
    (tmp_path / "_config.yml").write_text("bookkit: {code: code}")
    (tmp_path / "code/protocols").mkdir(parents=True)
    source = 'TRAFFIC_BOUNDARY = "none"\ndef measure(run):\n    run.time("own", int)\n'
    (tmp_path / "code/protocols/mine.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    assert measure("--protocol", "mine", "--quick", "--output", "mine.json")[0] == 0
    assert list(read_timing_file("mine.json")["series"]) == ["own"]
    (tmp_path / "code/protocols/roofs.py").write_text("raise AssertionError")
    next_run(synthetic_profile())
    assert measure()[0] == 0
