"""Sweeps, and the answer as the command prints, plots and serialises it."""

import json

import pytest
from pytest import approx

from bookkit.home import Book
from bookkit.judge import judge

WORKED = ["--peak", "10TFLOP/s", "--bandwidth", "500GB/s", "--flop", "1e10", "--bytes", "1GB"]
A100 = ["--device", "a100-80gb", "--kernel", "gemm", "--dtype", "bf16"]
COPY = {"kernel": "copy", "dtype": "fp32", "bandwidth": 20e9}


def test_json_of_a_worked_problem(run):
    status, out, err = run(*WORKED, "--time", "2.5ms", "--json")
    (result,) = json.loads(out)["results"]
    expected = {
        "seconds": 2.5e-3,
        "flop": 1e10,
        "bytes": 1e9,
        "intensity": 10,
        "peak_flop_per_second": 1e13,
        "bandwidth_byte_per_second": 5e11,
        "ridge": 20,
        "bound_seconds": 2e-3,
        "fraction_of_bound": approx(0.8),
        "regime": "memory",
        "verdict": "near-bound",
        "causes": [],
    }
    assert (status, err) == (0, "")
    assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize(("least", "status"), [("0.8", 0), ("81%", 1), ("80", 2)])
def test_min_fraction_sets_the_exit_status(run, least, status):
    assert run(*WORKED, "--time", "2.5ms", "--min-fraction", least)[0] == status


def test_the_command_prints_the_functions_answer(run):
    status, out, _ = run(*WORKED, "--time", "1us")
    report = judge(peak=1e13, bandwidth=5e11, flop=1e10, bytes=1e9, time=1e-6)
    assert (status, out) == (0, f"{report}\n")
    assert out.startswith("Above the bound") and "Work that has not happened yet" in out


@pytest.mark.parametrize("address", ["", "https://example.org/book", "https://example.org/book/"])
def test_a_section_is_named_and_is_linked_once_the_site_has_an_address(
    tmp_path, monkeypatch, address
):
    (tmp_path / "claims").mkdir()
    (tmp_path / "_toc.yml").touch()
    config = {"title": "T", "author": "A", "copyright": "2026", "html": {"baseurl": address}}
    (tmp_path / "_config.yml").write_text(json.dumps(config))
    monkeypatch.setattr("bookkit.judge.sections.packaged_book", lambda: Book(tmp_path))
    report = judge(device="t4", kernel="gemm", shape=64, dtype="fp32", time="10us")
    html, path = report._repr_html_(), "chapters/05-fixed-costs.html#sec-fixed-cost-model"
    assert 'See chapter 5, "A cost for every call".' in report.text()
    assert report.to_json()["results"][0]["causes"][0]["section"] == path
    assert "chapter 5, &quot;A cost for every call&quot;" in html
    assert f'<a href="https://example.org/book/{path}">' in html if address else "<a " not in html


def test_published_a100_sweep(run, fixtures):
    document = json.loads(run(fixtures / "a100-sweep.csv", *A100, "--json")[1])
    fit = document["fit"]
    assert 28e-6 <= fit["fixed_cost_seconds"] <= 33e-6
    assert 270e12 <= fit["plateau_flop_per_second"] <= 290e12
    assert fit["fits"] and not fit["warnings"]
    cube = 2 * fit["fixed_cost_seconds"] * fit["plateau_flop_per_second"]
    assert fit["size_for_80_percent"] == round(cube ** (1 / 3))
    assert document["results"][0]["causes"][0]["id"] == "fixed-cost"


def copies(seconds, name="copy"):
    return [{"name": f"{name}/{4**p}", "time_s": seconds(8 * 4**p)} for p in range(4, 14)]


def test_a_streaming_sweep_has_a_plateau_in_bytes():
    fit = judge(copies(lambda size: 2e-6 + size / 1e10), **COPY).to_json()["fit"]
    assert (fit["fixed_cost_seconds"], fit["plateau_byte_per_second"]) == (2e-6, 1e10)
    assert fit["size_for_80_percent"] == 10_000


@pytest.mark.parametrize(
    "work",
    [
        {"kernel": "gemm"},
        {"kernel": "gemm", "backward": True},
        {"kernel": "gemm", "batch": 4},
        {"kernel": "copy", "out_dtype": "fp64"},
    ],
)
def test_the_size_for_80_percent_counts_as_the_sweep_does(work):
    """At that size, the work takes four times the fixed cost."""
    options = {"peak": 2e13, "bandwidth": 1e15, "dtype": "fp32", **work}
    base = 4 if work["kernel"] == "gemm" else 64

    def working(size):
        return 2 * judge(shape=size, **options).result.bound_seconds

    rows = [{"n": base**p, "time_s": 1e-4 + working(base**p)} for p in range(2, 8)]
    size = judge(rows, **options).sweep.size_for_share
    assert working(size) == pytest.approx(4e-4, rel=0.01)


def test_a_sweep_across_cache_levels_does_not_fit():
    report = judge(copies(lambda size: size / (2e11 if size < 1e6 else 1e10)), **COPY)
    assert not report.sweep.fits and "does not fit" in report.text()


def test_a_flat_sweep_shows_a_fixed_cost_too_long_to_guess():
    report = judge(copies(lambda size: 0.5), **COPY)
    assert "not established" in report.text(300)
    assert report.results[0].causes[0].id == "fixed-cost"


def test_a_time_that_hardly_grows_shows_a_fixed_cost_though_no_model_fits():
    published = {16: 10.9, 32: 15.4, 48: 11.1, 64: 10.96, 96: 15.68, 128: 15.68}
    rows = [{"n": n, "time_ms": time} for n, time in published.items()]
    report = judge(rows, device="gh200-gpu", kernel="gemm", dtype="fp64", batch=1000)
    assert not report.sweep.fits
    assert {result.causes[0].id for result in report.results} == {"fixed-cost"}
    assert "b·w·(m·k + n·k + m·n)" in report.text() and "a batch of 1,000" in report.text()


def test_a_sweep_that_times_only_the_launch_says_why_it_does_not_fit():
    rows = [{"n": n, "time_us": time} for n, time in {1024: 9, 4096: 8.8, 8192: 9.1}.items()]
    report = judge(rows, device="rtx-4090", kernel="gemm", dtype="fp16")
    assert "under Q/B" in report.sweep.warnings[0]
    assert report.results[-1].causes[0].id == "unsynchronised"


def test_two_programs_are_not_fitted_as_one():
    report = judge(copies(lambda q: q / 1e9, "old") + copies(lambda q: q / 1e10, "new"), **COPY)
    assert report.sweep is None and "--match" in report.warnings[0]


def test_a_long_report_is_short_as_text_and_whole_as_json(run, tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("n,time_us\n" + "".join(f"{n},{30 + n**3 / 1e8}\n" for n in range(1, 1200)))
    assert len(run(path, *A100)[1].splitlines()) < 55
    document = json.loads(run(path, *A100, "--json")[1])
    assert (len(document["results"]), document["fit"]["points"]) == (1199, 1199)


def test_a_name_stays_text(run, tmp_path):
    name = "[red]<b>$\\x$\x1b[2J"
    path, picture = tmp_path / "named.json", tmp_path / "plot.svg"
    path.write_text(json.dumps([{"name": name, "n": 512, "time_us": 50}]))
    status, out, _ = run(path, *A100, "--plot", picture)
    assert status == 0 and "[red]<b>$\\x$\\x1b[2J" in out and "\x1b" not in out
    assert "<b>" not in picture.read_text()
    html = judge(path, device="a100-80gb", kernel="gemm", dtype="bf16")._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html


@pytest.mark.parametrize(
    ("options", "x_label"),
    [
        ({"time": 1, "kernel": "gemm", "shape": 64, "dtype": "fp32", "device": "t4"}, "Intensity"),
        ({"observation": copies(lambda size: size / 1e10), **COPY}, "Traffic"),
        ({"rate": "1 GB/s", "bandwidth": 2e9}, "Fraction"),
    ],
)
def test_every_kind_of_result_can_be_drawn(options, x_label):
    assert judge(**options).plot().axes[0].get_xlabel().startswith(x_label)


def test_a_bar_names_the_roof_that_it_is_held_to():
    axes = judge(rate="1 GB/s", bandwidth=2e9).plot().axes[0]
    assert "roof: 2 GB/s" in [text.get_text() for text in axes.texts]
