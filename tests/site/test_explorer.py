import itertools
import json
import math
import random
import shlex
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from sphinx.cmd.build import build_main
from synthetic_profiles import synthetic_profile

from bookkit.book.explorer.data import explorer_data
from bookkit.devices import device_ids
from bookkit.errors import InputError
from bookkit.judge import judge
from bookkit.judge.model_figures import ModelFigures
from bookkit.measure.profile import load_profile
from bookkit.models.precision import STORAGE_BYTES
from bookkit.workloads.collectives import COLLECTIVES
from bookkit.workloads.kernels import KERNELS
from bookkit.workloads.language_models.catalogue import model_names
from bookkit.workloads.language_models.step import PHASES

MEASUREMENTS = Path(__file__).resolve().parents[2] / "measurements"
# Each option is left out, or takes one of these values.
KERNEL_OPTIONS = {
    "batch": [1, 12],
    "out_dtype": ["fp32", "fp16"],
    "backward": [True],
    "causal": [True],
    "kv_heads": [1, 8],
    "kv_length": [64, 20000],
    "out_channels": [64, 512],
    "groups": [1, 8],
    "stride": [2, 4, "2x1"],
    "padding": [0, 2],
    "dilation": [2],
    "points": [27],
}
MODEL_OPTIONS = {
    "batch": [1, 64, 4096],
    "weights": ["q4_k_m", "mxfp4", "fp8", "fp32"],
    "dtype": ["fp16", "fp8"],
}
ROOF_OPTIONS = {"peak": ["30TFLOP/s"], "bandwidth": ["0.7TB/s"]}
SHOW = """queries => queries.map((query) => {
    const result = explorerPage.open(query);
    const text = (name) => document.getElementById(`explorer-${name}`).textContent;
    const said = text("verdict") + text("working") + document.querySelector("svg")?.outerHTML;
    if (!result) return {said};
    const {least, fraction, verdict, limit, band, bytes, work} = result;
    const figures = work.model && explorerBound.modelFigures(result);
    return {
        said, command: text("command"),
        numbers: {least, fraction, verdict, limit, near: band[0], above: band[1], bytes,
                  flop: work.flop, ...figures},
    };
})"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The explorer alone, so that these tests do not wait for the whole book."""
    source = tmp_path_factory.mktemp("explorer")
    (source / "conf.py").write_text('extensions = ["bookkit.book.explorer"]')
    (source / "index.rst").write_text("The page\n========\n\n.. explorer::\n")
    assert build_main(["-qW", str(source), str(source / "html")]) == 0
    return Path(source / "html/index.html").as_uri()


def current_address(page):
    # Playwright's own `page.url` learns of a replaced address a moment late.
    return page.evaluate("location.href")


def verdict(page):
    return page.inner_text("#explorer-verdict")


def some(rng, options, share=0.4):
    return {name: rng.choice(values) for name, values in options.items() if rng.random() < share}


def kernel_case(rng, kernel):
    rank = rng.choice(kernel.ranks or (len(kernel.dimensions),))
    rank = 1 if kernel.is_square and rng.random() < 0.3 else rank
    sizes = [2 ** rng.randrange(6, 30)] if len(kernel.dimensions) == 1 else [1, 8, 64, 200, 4096]
    case = {"kernel": kernel.name, "shape": "x".join(map(str, rng.choices(sizes, k=rank)))}
    needed = some(rng, {"filter": [1, 3, "3x5"], "nonzeros": ["0.5%", 50]}, 0.95)
    options = some(rng, KERNEL_OPTIONS) | needed
    return case | {name: value for name, value in options.items() if name in kernel.accepts}


def model_case(rng, phase, model):
    case = {"phase": phase} | some(rng, {"context": [100, "8k", 100_000]}, 0.8)
    case |= some(rng, MODEL_OPTIONS) | some(rng, {"weight_bytes": ["14GiB", "70GB"]}, 0.2)
    case |= some(rng, {"kv_dtype": ["fp8", "q4_0"]}) if phase != "train" else {}
    if model:
        return case | {"model": model}
    case |= {"parameters": "30B"} | some(rng, {"active_parameters": ["3e9"]})
    return case | rng.choice([{}, {"layers": 48, "hidden": 4096}])


def works(rng, repeats, dtypes):
    """Every kind of work, as the options of `judge`, each with times and rates that may suit it."""
    times = ["3us", "0.2ms", "2 s", "300GB/s", "0.1TFLOP/s", "400 TFLOP/s"]
    for _ in range(repeats):
        for kernel in KERNELS.values():
            yield kernel_case(rng, kernel) | {"dtype": rng.choice(dtypes)}, times
        counts = some(rng, {"flop": [0, "1e10"], "bytes": ["1GB", "64KiB"]}, 0.8)
        counts = counts if any(counts.values()) else {"flop": "5GFLOP"}
        counts |= some(rng, {"written": [0, "1MB"]}) if "bytes" in counts else {}
        yield counts | {"dtype": rng.choice(dtypes)}, times
        for phase in PHASES:
            yield model_case(rng, phase, None), [*times, "40tok/s"]
    for model, phase in itertools.product(model_names()[:: 1 if repeats > 5 else 9], PHASES):
        yield model_case(rng, phase, model), [*times, "40tok/s", "9000 tok/s"]


def with_time(rng, case, times):
    if (seen := rng.choice([None, *times])) is None:
        return case
    return case | {"rate" if "/" in seen else "time": seen}


def query_of(case):
    is_model = "phase" in case
    fields = {"dtype": "arithmetic" if is_model else "precision", "phase": "kernel"}
    fields |= {"rate": "time", "unit": "engine"}
    query = {"device": "own", "kernel": "own", "model": "own"}
    query |= {fields.get(name, name): "on" if v is True else v for name, v in case.items()}
    return urlencode(query | ({"device": "profile"} if ".json" in query["device"] else {}))


def options_of(command):
    flags = " ".join(shlex.split(command)[2:]).split("--")[1:]
    parts = (flag.strip().partition(" ") for flag in flags)
    return {name.replace("-", "_"): value or True for name, _, value in parts}


def numbers_of(options):
    result = judge(**options).result
    numbers = {
        "least": result.bound_seconds,
        "fraction": result.fraction_of_bound,
        "bytes": result.bound.traffic_bytes,
        **{key: getattr(result, key) for key in ("verdict", "limit", "near", "above", "flop")},
    }
    if "phase" not in options:
        return numbers
    model = ModelFigures(result)
    return numbers | {
        "binds": model.binds,
        "mfu": model.mfu,
        "fits": model.fits_in_memory,
        "ridgeBatch": model.ridge_batch() if options["phase"] == "decode" else None,
    }


def hold_against_judge(page, cases):
    """The page refuses what `judge` does. Otherwise both, and the page's command, agree."""
    answered = []
    for case, shown in zip(cases, page.evaluate(SHOW, list(map(query_of, cases))), strict=True):
        assert not any(word in shown["said"] for word in ("NaN", "null", "undefined ")), case
        try:
            expected = numbers_of(case)
        except InputError:
            assert "numbers" not in shown, case
            continue
        nearly = {
            key: pytest.approx(value, 1e-9, 0) if type(value) in (int, float) else value
            for key, value in expected.items()
        }
        assert shown.get("numbers") == nearly, (case, shown["said"])
        assert numbers_of(options_of(shown["command"])) == nearly, case
        answered.append(case | expected)
    return answered


def choose_profile(page, path):
    page.select_option("[name=device]", "profile")
    before = page.inner_text("#explorer")
    page.set_input_files("[name=file]", path)
    page.wait_for_function(
        "old => document.getElementById('explorer').innerText != old", arg=before
    )


def test_every_workload_gets_the_verdict_of_judge(page, address):
    page.goto(address)
    rng, cases = random.Random(1), []
    for work, times in works(rng, 14, ["fp32", "bf16", *STORAGE_BYTES]):
        machine = some(rng, {"device": device_ids()}, 0.9) | some(rng, {"count": [2, 8]})
        size = {"capacity": ["20GB"]} if "phase" in work else {"cache": ["1MiB"]}
        machine |= some(rng, ROOF_OPTIONS | size, 0.2 if "device" in machine else 0.8)
        if "device" in machine:
            machine |= some(rng, {"unit": ["vector", "matrix"]}, 0.1)
        cases.append(with_time(rng, machine | work, times))
    for name, device in itertools.product(COLLECTIVES, ("h100-sxm", "a100-80gb", "t4", None)):
        case = {"kernel": name, "bytes": "1GiB", "count": rng.choice([2, 8, 72])}
        case |= {"device": device} if device else {"link": "400Gbit/s"}
        cases += [case | {"time": "4ms"}, case | {"rate": "470GB/s"} | some(rng, {"bus": [True]})]
    answered = hold_against_judge(page, cases)
    kinds = {case.get("kernel") or case.get("phase", "own") for case in answered}
    assert kinds == {*KERNELS, *COLLECTIVES, *PHASES, "own"}
    assert len(answered) > len(cases) / 2
    assert len({case["verdict"] for case in answered}) == 4


def test_every_device_has_the_roofs_of_judge(page, address):
    page.goto(address)
    cases = []
    for name, device in explorer_data()["devices"].items():
        machine = {"device": name} | ({"threads": 3} if device["isCpu"] else {})
        dtype = (device["precisions"] or ["fp32"])[-1]
        cases.append(machine | {"kernel": "gemm", "shape": 60000, "dtype": dtype})
        cases.append(machine | {"phase": "decode", "model": "llama-3.1-8b", "context": 1000})
    assert {case["device"] for case in hold_against_judge(page, cases)} == set(device_ids())


def roughened(document, seed):
    """The same machine with other plateaus, slopes and advertised caches."""
    rng = random.Random(seed)
    for series in document["series"].values():
        factor = math.exp(rng.gauss(0, 0.1))
        series["samples"] = [sample * factor for sample in series["samples"]]
    caches = {"L1": 2**15, "L2": 2 ** rng.randrange(17, 21), "L3": 2 ** rng.randrange(22, 27)}
    document["machine"]["advertised_cache_bytes"] = caches
    return document


def pinned(name):
    return json.loads((MEASUREMENTS / f"{name}.json").read_bytes())


PROFILES = {
    **{name: lambda name=name: pinned(name) for name in ("roofs", "roofs-crowded", "gpu")},
    "rough": lambda: roughened(pinned("roofs"), 1),
    "many-cores": lambda: roughened(synthetic_profile(threads=(1, 4, 16)), 2),
    "noisy": lambda: synthetic_profile(peak_kernel="blas", lag=0.3),
}


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_gives_the_verdicts_of_judge(page, address, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "Jo's $machine.json"
    path.write_text(json.dumps(PROFILES[name]()))
    profile = load_profile(path)
    # Every case would read the same file again.
    monkeypatch.setattr("bookkit.measure.profile.load_profile", lambda path: profile)
    page.goto(address)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    choose_profile(page, path)
    rng, cases = random.Random(name), []
    threads = {} if name == "gpu" else {"threads": [1, 2, 3, 6, 99]}
    for work, times in works(rng, 1, ["fp32", "fp32", "fp64", "bf16"]):
        machine = {"device": str(path)} | some(rng, threads | {"cold": [True], "count": [2]})
        cases.append(with_time(rng, machine | some(rng, ROOF_OPTIONS, 0.1) | work, times))
    for power in range(20, 56):
        work = {"kernel": rng.choice(["dot", "copy"]), "shape": round(2 ** (power / 2))}
        cases.append({"device": str(path), "dtype": "fp32"} | some(rng, threads, 0.8) | work)
    assert len(hold_against_judge(page, cases)) > len(cases) / 2
    assert ("too noisy" in page.inner_text("#explorer-working")) == profile.noisy
    assert not requests and "machine" not in current_address(page)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,ms", "cannot be read as JSON"),
        ("null", "not a timing file"),
        (json.dumps(synthetic_profile() | {"series": {}}), "no peak series"),
        (json.dumps(synthetic_profile() | {"format_version": 2}), "newer bookkit"),
        (json.dumps(synthetic_profile()).replace("[0.001,", '["fast",', 1), "is incomplete"),
    ],
    ids=["csv", "null", "empty", "newer", "words"],
)
def test_another_file_is_refused_by_its_cause(page, address, tmp_path, text, message):
    (tmp_path / "other.json").write_text(text)
    page.goto(address)
    choose_profile(page, tmp_path / "other.json")
    assert message in verdict(page)
    expect(page.locator("#explorer-answer")).to_be_hidden()


def test_a_profiles_text_stays_text(page, address, tmp_path):
    document = synthetic_profile()
    document["measurement_contract"]["device"] = "<img src=x>"
    (tmp_path / "mine.json").write_text(json.dumps(document), "utf-8-sig")
    page.goto(f"{address}?device=profile&precision=fp32")
    choose_profile(page, tmp_path / "mine.json")
    assert "<img src=x> (profile of" in page.inner_text("#explorer-working")
    assert page.locator("#explorer img").count() == 0


def test_own_counts_are_held_to_the_matrix_unit_and_a_time_takes_its_unit(page, address):
    page.goto(address)
    page.select_option("[name=kernel]", "own")
    for name, text in {"flop": str(2 * 4096**3), "bytes": "96 MiB", "time": "0.2 ms"}.items():
        page.fill(f"[name={name}]", text)
    assert "Your 200 µs reaches 69.5% of it: near the bound" in verdict(page)


def test_every_workload_opens_on_an_example(page, address):
    page.goto(address)
    first = page.inner_text("#explorer")
    for name in [*KERNELS, *PHASES, *COLLECTIVES, "own", "gemm"]:
        page.select_option("[name=kernel]", name)
        assert verdict(page).startswith("The bound"), name
        assert page.locator("#explorer svg").count(), name
    assert page.inner_text("#explorer") == first


def test_another_device_keeps_the_precision(page, address):
    page.goto(address)
    page.select_option("[name=device]", "t4")
    assert page.input_value("[name=precision]") == "bf16"
    assert "has no BF16 peak. Choose from FP32, FP16" in verdict(page)


def test_a_stated_roof_replaces_that_roof_alone(page, address):
    page.goto(f"{address}?device=h100-sxm&precision=bf16&shape=30000")
    page.click("#explorer summary")
    page.fill("[name=bandwidth]", "100")
    assert "by the size of the cache" in page.inner_text("#explorer-working")
    assert "--device h100-sxm --bandwidth 100GB/s " in page.inner_text("#explorer-command")


def test_the_keyboard_varies_one_size_and_the_address_restores_it(page, address):
    page.goto(f"{address}?device=h100-sxm&precision=bf16&shape=1x4096x4096")
    page.focus("[name=time]")
    page.keyboard.type("250 us")
    for key in ("Tab", "Tab", "ArrowDown", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert page.input_value("[name=shape]") == "1x16384x4096"
    before, shared = page.inner_text("#explorer"), current_address(page)
    assert "Your 250 µs" in before and page.locator("circle.yours").count() == 2
    page.goto("about:blank")
    page.goto(shared)
    assert page.inner_text("#explorer") == before


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("device=gh200-gpu&precision=tf32&shape=512&time=13.04&unit=us", "Your 13 µs reaches"),
        ("device=own&peak=10&bandwidth=500&kernel=own&flop=1e10&time=2,5&unit=ms", "reaches 40%"),
        ("device=t4&time=-3ms", "your time or rate as a positive number"),
        ("device=t4&time=3", "with a unit"),
        ("device=t4&time=1,500 ms", "without the comma"),
        ("device=t4&time=100 Gb/s", "bits or bytes"),
        ("device=t4&shape=<img src=x>", "Give the shape"),
        ("device=t4&kernel=decode&context=0", "the context as a positive whole number"),
        ("device=own", "State the peak"),
        ("device=profile", "Choose the file"),
        ("device=constructor", "unknown device"),
        ("device=v100&precision=fp7", "unknown precision"),
    ],
)
def test_an_address_gets_its_answer_or_a_message(page, address, query, message):
    page.goto(f"{address}?{query}")
    assert message in verdict(page)
    assert page.locator("#explorer img").count() == 0
