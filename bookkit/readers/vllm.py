"""vLLM's serving benchmark: the saved results, or what it prints."""

import re
from collections.abc import Iterator
from typing import Any

from bookkit import units
from bookkit.readers.findings import Findings, number, seconds, what_differs
from bookkit.readers.logs import numbered_lines
from bookkit.readers.record import Reading, Record
from bookkit.readers.source import Format, Source

Run = dict[str, Any]

_STEP_TOKENS = 8192
_BANNER = "serving benchmark result"
_PRINTED = {
    "successful requests": "completed",
    "total input tokens": "total_input_tokens",
    "total generated tokens": "total_output_tokens",
    "output token throughput (tok/s)": "output_throughput",
    "mean tpot (ms)": "mean_tpot_ms",
    "median tpot (ms)": "median_tpot_ms",
    "mean itl (ms)": "mean_itl_ms",
    "median itl (ms)": "median_itl_ms",
    "benchmark duration (s)": "duration",
    "max request concurrency": "max_concurrency",
    "traffic request rate": "request_rate",
    "request rate configured (rps)": "request_rate",
    "maximum request concurrency": "max_concurrency",
}
# A pod's name, a time or a comment's sign may stand before the label.
_FIGURE = re.compile(rf"(?i)(?<!peak )\b({'|'.join(map(re.escape, _PRINTED))}): *(\S+)")
_RULE = re.compile(r"(?:^|\s)={20,200}$")
_MODEL = re.compile(r"""(?:[( ]model=['"]|--model[ =]['"]?)([\w./:-]{1,200})""")
_DEVICES = re.compile(r"(?:([1-9]\d{0,3}) ?[x×] ?)?(.+)")
_MEASURED = re.compile(
    r".*_ms|.*throughput|.*goodput:?|total_.*|max_(output_tokens_per_s|concurrent_requests)|"
    r"date|duration|completed|failed|concurrency|rtfx|place|spec_decode.*|model_id|tokenizer_id"
)


def _recognises(source: Source) -> bool:
    if not source.documents:
        return _BANNER in source.lowered
    first = source.documents[0]
    first = first[0] if isinstance(first, list) and first else first
    return isinstance(first, dict) and first.keys() >= {"output_throughput", "completed"}


def _printed_runs(source: Source) -> Iterator[Run]:
    """The load is printed before each block of results, and the model before that."""
    run: Run = {}
    model = None
    for at, line in numbered_lines(source.text):
        if _BANNER in line.lower():
            if "place" in run:
                yield run
                run = {}
            run |= {"place": f"line {at}", "model_id": model}
        elif figure := _FIGURE.search(line[:400]):
            run[_PRINTED[figure[1].lower()]] = figure[2]
        elif "place" in run and _RULE.search(line[-400:]):
            yield run
            run = {}
        elif match := _MODEL.search(line):
            model = match[1]
    if "place" in run:
        yield run


def _read(source: Source) -> Reading:
    findings = Findings()
    runs = source.entries if source.documents else list(_printed_runs(source))
    findings.add_documents(FORMAT.name, [runs], _add_runs)
    return findings.reading(FORMAT.name)


def _model(run: Run) -> str:
    """Without its publisher, or the folder that held it on the server."""
    return str(run.get("model_id") or "").rstrip("/").rpartition("/")[2]


def _add_runs(runs: list[Run], findings: Findings) -> None:
    settings = [
        {k: v for k, v in run.items() if not (_MEASURED.fullmatch(k) or isinstance(v, list | dict))}
        for run in runs
    ]
    models = [_model(run) or "serving" for run in runs]
    for at, (run, name) in enumerate(zip(runs, what_differs(settings, models), strict=True), 1):
        place = run.get("place", f"run {at}")
        if number(run["completed"]) > 0 and number(run["output_throughput"]) > 0:
            findings.records.append(_record(run, place, name))
        else:
            findings.leave_out(place, "no request was completed")
    if any(record.parameters.get("phase") == "prefill" for record in findings.records):
        findings.note("A run that generates one token a request is judged by its prompts' rate.")
    first = next((record for record in findings.records if record.samples), None)
    if first and first.rate:
        findings.note(
            "The file gives no batch size, so it is estimated as the output rate times a token's "
            f"time: for {first.place}, {first.rate.value:.2f} tokens/s and a median of "
            f"{1e3 * first.samples[0]:.3f} ms make a batch of {first.defaults['batch']}. "
            "Prompts took some of that time, and their work is not counted. With --batch, the "
            "time of a token is judged in place of the rate."
        )
        findings.note(
            "If there are several devices, they are held to one copy of the weights between them. "
            "Judge replicas one at a time, with one's --batch and --count."
        )


def _record(run: Run, place: str, name: str) -> Record:
    """The rate is of output tokens alone. The total rate counts prompts, which cost far less."""
    requests, rate = number(run["completed"]), number(run["output_throughput"])
    # Half of a request's output is in the cache at its middle step.
    cached = number(run["total_input_tokens"]) + number(run["total_output_tokens"]) / 2
    defaults: dict[str, object] = {"context": max(round(cached / requests), 1)}
    if run.get("model_id"):
        defaults["model"] = _model(run)
    # These are metadata, which the user may have added with --metadata.
    stated = _DEVICES.fullmatch(str(run.get("gpu") or run.get("gpu_type") or "")[:100])
    if stated and stated[1]:
        defaults["count"] = stated[1]
    device = stated[2].replace("_", " ") if stated else None
    if number(run["total_output_tokens"]) <= requests and run.get("duration"):
        duration = units.positive(number(run["duration"]), "the duration")
        prompts = units.positive(number(run["total_input_tokens"]) / duration, "the prompts' rate")
        defaults["context"] = context = max(round(number(run["total_input_tokens"]) / requests), 1)
        # A server joins prompts into steps, and by this many tokens arithmetic binds.
        defaults["batch"] = max(min(round(requests), _STEP_TOKENS // context), 1)
        speed = units.Quantity(prompts, "token/s")
        return Record(
            place, name, (), speed, {"phase": "prefill"}, defaults=defaults, device=device
        )
    # SGLang's copy of the benchmark has only the latency between tokens.
    kind = "tpot" if run.get("median_tpot_ms") or run.get("mean_tpot_ms") else "itl"
    each = run.get(f"median_{kind}_ms") or run.get(f"mean_{kind}_ms") or 0
    if not number(each) > 0:
        problem = "it has no time for each output token (TPOT). Generate more than one."
        return Record(place, name, problem=problem)
    mean = number(run.get(f"mean_{kind}_ms") or each) / 1e3
    # Little's law.
    defaults["batch"] = max(round(rate * mean), 1)
    return Record(
        place,
        name,
        seconds([each], "ms"),
        units.Quantity(units.positive(rate, "the output rate"), "token/s"),
        {"phase": "decode"},
        statistic="median",
        defaults=defaults,
        device=device,
    )


FORMAT = Format("vLLM's serving benchmark", _recognises, _read, is_steady=True)
