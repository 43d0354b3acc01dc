"""llama-bench's Markdown, CSV, JSON and JSON Lines."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.documents import refuse_large, value_at
from bookkit.readers.findings import Findings, number, seconds, what_differs
from bookkit.readers.logs import Row, ToolTable, numbered_lines
from bookkit.readers.parameters import plain
from bookkit.readers.record import Reading, Record
from bookkit.readers.source import Format, Source
from bookkit.workloads.language_models.storage import storage

Test = dict[str, Any]
"""One test's fields, under the names that the JSON gives them."""

_MARKDOWN = ToolTable("t/s", ("model", "backend", "test", "ts"))
_CSV = ToolTable("avg_ts", ("modeltype", "nprompt", "ngen", "avgts"))
_BEGUN = re.compile(r'"(?:build_commit|model_type)":')
_TEST = re.compile(r"(?:pp ?(\d{1,9}))?\+?(?:tg ?(\d{1,9}))?(?: ?@ ?d(\d{1,9}))?")
_LOGGED_GPU = re.compile(
    r"^ *Device (\d+): ([^,\n]+),|^ggml_vulkan: (\d+) = ([^(|\n]+)"
    r"|GPU name: +()(?:MTL\d+ \()?([^()\n]+)"
)
_MOST_GPUS = 64
_NO_RATE = "no rate was measured"
_SHORT_HEADINGS = {"model": "model_type", "backend": "backends", "ngl": "n_gpu_layers"}
_SHORT_HEADINGS |= {"threads": "n_threads", "test": "test", "ts": "t/s"}
_NOT_SETTINGS = re.compile(r"place|model_n_params|avg.*|stddev.*|samples.*|test_time|build_number")


def _recognises(source: Source) -> bool:
    text = source.lowered
    return ('"avg_ts":' in text and '"n_gen":' in text) or _CSV.is_in(text) or _MARKDOWN.is_in(text)


def _json_tests(source: Source) -> Iterator[Test]:
    """Objects are found one by one, because log lines may stand between them."""
    text, line, seen = source.text, 1, 0
    refuse_large(text)
    while (key := text.find('"avg_ts":', seen)) >= 0 and (start := text.rfind("{", seen, key)) >= 0:
        line += text.count("\n", seen, start)
        found, seen = value_at(text, start)
        yield {"place": f"line {line}"} | found
        line += text.count("\n", start, seen)
    if _BEGUN.search(text, seen):
        raise InputError("it is cut short, in the middle of a test. Remove the unfinished part.")


def _fields(row: Row) -> dict[str, str]:
    names = {key: re.sub(r"[ -]", "_", heading.lower()) for key, heading in row.headings.items()}
    return {_SHORT_HEADINGS.get(key, names[key]): cell for key, cell in row.cells.items()}


def _csv_test(row: Row) -> Test:
    numbers = ("avg_ts", "model_size", "model_n_params")
    test: Test = {"place": row.place, **_fields(row)}
    return test | {key: row.number(plain(key)) for key in numbers if key in test}


def _markdown_test(row: Row, gpus: str) -> Test:
    cells = _fields(row)
    test, rate = _TEST.fullmatch(cells.pop("test")), units.split(cells.pop("t/s"))
    if test is None or rate is None:
        raise InputError(f"{row.place}: the test should read like tg128, and t/s be a number.")
    found: Test = {"place": row.place, "avg_ts": number(rate[0]), "gpu_info": gpus}
    found |= zip(
        ("n_prompt", "n_gen", "n_depth"), (count or 0 for count in test.groups()), strict=True
    )
    if size := cells.pop("size", None):
        found["model_size"] = units.parse(size, "B").value
    if count := units.split(cells.pop("params", "")):
        found["model_n_params"] = round(number(count[0]) * (1e6 if count[1] == "M" else 1e9))
    return cells | found


def _logged_gpus(text: str) -> Iterator[tuple[int, str]]:
    """Each line that names a GPU, and all that this start of the program has named by then."""
    named: dict[str, str] = {}
    for at, line in numbered_lines(text):
        if found := _LOGGED_GPU.search(line):
            index, name = (group.strip() for group in found.groups() if group is not None)
            named = {} if (index or "0") in named else named
            named[index or "0"] = name
            yield at, ", ".join(islice(named.values(), _MOST_GPUS))


def _markdown_tests(source: Source, findings: Findings) -> Iterator[Test]:
    """A log may hold the tables of several machines. Each follows the lines that name its GPUs."""
    logged = list(_logged_gpus(source.text))
    for row in _MARKDOWN.rows(source, findings):
        if row.cells["ts"].lower().lstrip("-").startswith(("nan", "inf")):
            findings.leave_out(row.place, _NO_RATE)
        else:
            yield _markdown_test(row, row.latest(logged))


def _read(source: Source) -> Reading:
    findings = Findings()
    # With -o and -oe, one log holds the same tests twice. The fullest form is read.
    tests = list(_json_tests(source)) or [_csv_test(row) for row in _CSV.rows(source, findings)]
    if not tests:
        tests = list(_markdown_tests(source, findings))
    findings.add_documents(FORMAT.name, [tests], _add_tests)
    return findings.reading(FORMAT.name)


def _counts(test: Test) -> tuple[int, ...]:
    keys = ("n_prompt", "n_gen", "n_depth")
    return tuple(units.parse_count(test.get(key, 0), key, least=0) for key in keys)


def _name(test: Test) -> str:
    prompt, generated, depth = _counts(test)
    kind = "+".join(f"{word}{n}" for word, n in (("pp", prompt), ("tg", generated)) if n)
    return f"{test['model_type']} {kind}" + (f" @ d{depth}" if depth else "")


def _add_tests(tests: list[Test], findings: Findings) -> None:
    settings = [{k: v for k, v in t.items() if not _NOT_SETTINGS.fullmatch(k)} for t in tests]
    for at, each in enumerate(settings):
        # The first of the settings that say the same is dropped, and any says more than a size.
        if size := each.pop("model_size", None):
            settings[at] = {"size": units.display(number(size), "B")} | each
    for test, name in zip(tests, what_differs(settings, list(map(_name, tests))), strict=True):
        prompt, generated, depth = _counts(test)
        if bool(prompt) == bool(generated):
            findings.leave_out(test["place"], "one rate for a prompt and generation together")
        elif not number(test["avg_ts"]) > 0:
            findings.leave_out(test["place"], _NO_RATE)
        else:
            findings.records.append(_record(test, name))
            if ", " in test.get("gpu_info", ""):
                findings.note(
                    "It had several GPUs. Split by layers they take turns, so the bound is that of "
                    "one, whatever --capacity they have together. With -sm row, give --count."
                )
            if prompt and depth:
                findings.note("A prompt's attention to the tokens before it (@ d) is not counted.")


def _record(test: Test, name: str) -> Record:
    prompt, generated, depth = _counts(test)
    is_on_cpu = str(test.get("n_gpu_layers")) == "0" or set(
        str(test.get("backends", "GPU")).split(",")
    ) <= {"CPU", "BLAS", "RPC"}
    # The cache grows by a token a step, so the middle step stands for them all.
    context = prompt or max(depth + generated // 2, 1)
    stated = {
        "phase": "prefill" if prompt else "decode",
        "batch": 1,
        "kv_dtype": _cache_format(test),
        "threads": test.get("n_threads") if is_on_cpu else None,
    }
    suggested = {
        "context": context,
        "model": test["model_type"],
        "parameters": test.get("model_n_params"),
        "weight_bytes": test.get("model_size"),
    }
    stack = {
        "cpu": "cpu_info",
        "gpu": "gpu_info",
        "llama.cpp": "build_commit",
        "backend": "backends",
    }
    # The BLAS library is listed before the CPU.
    cpu = test.get("cpu_info", "").rpartition(", ")[2]
    devices = {cpu} if is_on_cpu else set(re.split(r", |/(?=[A-Z])", test.get("gpu_info", "")))
    times = seconds(test["samples_ns"], "ns") if test.get("samples_ns") else ()
    return Record(
        test["place"],
        name,
        tuple(time / (generated or 1) for time in times),
        units.Quantity(units.positive(number(test["avg_ts"]), "avg_ts"), "token/s"),
        {key: value for key, value in stated.items() if value},
        statistic=None if times else "mean",
        defaults={key: value for key, value in suggested.items() if value},
        device=(devices.pop() or None) if len(devices) == 1 else None,
        stack={label: str(test[key]) for label, key in stack.items() if test.get(key)},
    )


def _cache_format(test: Mapping[str, Any]) -> str:
    """The narrower of the keys' and the values' formats, so that a bound stays a bound."""
    names = [str(test.get(key, "f16")) for key in ("type_k", "type_v")]
    try:
        return min(names, key=lambda name: storage(name, "type").bits)
    except InputError:
        return next(name for name in names if name != "f16")


FORMAT = Format("llama-bench", _recognises, _read, is_steady=True)
