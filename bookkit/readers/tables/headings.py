"""What one column of a table holds, going by its heading."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from bookkit import units
from bookkit.errors import InputError
from bookkit.readers.parameters import parameter_name, plain
from bookkit.readers.record import SOME_RATE, SOME_TIME


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TIMES = word_set("time times t elapsed duration runtime latency realtime walltime")
RATES = word_set("rate throughput performance perf bandwidth bw speed")
STATISTICS = {
    "median": word_set("median p50 med"),
    "mean": word_set("mean avg average"),
    "min": word_set("min minimum best fastest"),
}
VALUE = word_set("value")
TOTALS = word_set("total tot sum cumulative cum")
CALLS = word_set(
    "iterations iters niter niters calls ncalls loops launches invocations executions instances"
)
REPEATS = word_set(
    "reps nreps repeats repetitions runs nruns trials samples rounds steps count inner"
)
ONE_OF_THEM = word_set("iter iteration call loop launch rep repeat repetition run trial step")
"""Alone, these number a row. After "n" or before "count", they count."""
SUCCESSES = word_set(
    "ok pass passed success successful succeeded valid validated correct correctness verified "
    "converged match allclose"
)
FAILURES = word_set(
    "error errors exception fail failed failure skip skipped erroroccurred timedout oom crashed "
    "invalid incorrect wrong mismatch"
)
EXIT_CODES = word_set("exitcode exitstatus returncode rc")
NOT_THE_CALL = word_set(
    "compile compilation compiling build jit setup init initialization initialisation startup "
    "warmup first load loading alloc allocation transfer h2d d2h htod dtoh upload download "
    "tune tuning autotune overhead teardown cleanup timeout limit budget wait queue sleep verify "
    "verification validation check ttft peak theoretical roof roofline ideal expected predicted "
    "target bound measurement timestamp per"
)
NOT_ITS_TIME = NOT_THE_CALL | word_set(
    "data dataloader enqueue launch submit preprocess preprocessing postprocess postprocessing "
    "epoch"
)
_SPREADS = word_set(
    "std stddev stdev sd error err cv iqr variance var max maximum worst stamp date start end "
    "user system sys p5 p10 p25 p75 p90 p95 p99 q1 q3 ci speedup efficiency ratio percent pct"
)
_NAMES = word_set(
    "name benchmark label test case command impl implementation variant version library lib "
    "backend method algorithm provider framework device gpu machine model op operation function "
    "metric mode direction"
)
_STATUSES = word_set("status state outcome result check disposition").union(
    SUCCESSES, FAILURES, EXIT_CODES
)
_AROUND_A_STATUS = word_set(
    "is has was test tests all result results output check run msg message text reason flag"
)
_MARKS = {"run": word_set("run process pid"), "round": word_set("round pair")}
_NOTES = word_set("note notes comment comments remark remarks description")
_BOOKKEEPING = word_set(
    "run rep repeat repetition trial iter iteration round sample attempt seed index idx id i no "
    "unnamed timestamp datetime uuid replicate nr epoch"
)
_AROUND_BOOKKEEPING = word_set("n num number random rng row job request slurm 0 1")
_READINGS = word_set(
    "temp temperature power watts energy joules cycles ticks instructions misses hits faults util "
    "utilization utilisation usage used peak rss mem memory allocated reserved checksum loss "
    "accuracy score diff residual noise mad sem maxrss switches ipc mfu rmse mse mae abs loadavg "
    "lr norm gnorm seen consumed ppl perplexity"
)
_CHOSEN = word_set("limit cap format layout mode policy type order shared")
_ELEMENTS = word_set("elements n size order mxnxk")
_EVERYDAY = word_set("min h day days bit")
_BRACKETED = re.compile(r"(.*?)\s*[(\[]\s*(?:in\s+)?([^()\[\]]+?)\s*[)\]]")
_PER_CALL = re.compile(
    r"(?i)(?:/|[\s_]per[\s_])(?:call|iter(?:ation)?|it|op|loop|launch|run|step|tok(?:en)?)(?![a-z])"
)
_AXIS_LABEL = re.compile(
    rf"(?i)\((?:\w+ )?(?:{'|'.join(TIMES | RATES)}),? (?:in )?[(\[]?([^()\[\] ]+)[)\]]?\)$"
)
_COUNTED = re.compile(
    rf"(?i)(?<![a-z\d])(?:(\d[\d,]*k?)[ _-]?(?:{'|'.join(CALLS | REPEATS)}|iter|times|(?<=0)x)"
    r"|[x×] ?(\d+0))(?![a-z\d])"
)
_PER_SECOND = re.compile(
    r"(?i)(/|per[ _]?)s(ec(ond)?)?\b|(?<![a-z])([fqrt]ps|i?ops|[kmg]?hz)(?![a-z])"
)
_PER_ONE = re.compile(
    r"(?i)(?:/|(?<![a-z])per[\s_-])(?:(gpu|device|chip|rank)|user|seq(?:uence)?|req(?:uest)?|stream)"
    r"(?![a-z])[\s_]?"
)
_PHASES = {"prefill": word_set("prefill prompt pp"), "decode": word_set("decode generation gen tg")}
_BITS = re.compile(r"([KMGTP]i?|k(?=b/|bps))b(/s|/sec|ps|_s|_per_s|)")
_WIDE_BRACKETS = str.maketrans("（）［］／", "()[]/")
_LONGEST = 100


@dataclass(frozen=True)
class Heading:
    text: str
    role: str
    """"time", "rate", "unit", "name", "status", "calls", "repeats", "run", "round", "note",
    "setting" (unknown), "other" (known, and of no use), or a parameter's name."""
    unit: str | None = None
    label: str = ""
    """The text without the unit."""
    words: frozenset[str] = frozenset()
    is_per_call: bool = False
    rate_of: str | None = None
    """As in a record: "device", "sequence" or "bus"."""

    @property
    def phase(self) -> str | None:
        """The phase of a model, where a rate of tokens names one."""
        named = [name for name, words in _PHASES.items() if words & self.words]
        return named[0] if self.unit == "token/s" and len(named) == 1 else None

    @property
    def is_mfu(self) -> bool:
        return plain(self.text).removeprefix("train") in ("mfu", "mfupct", "mfupercent")

    @property
    def names_a_reading(self) -> bool:
        return self.role == "other" and bool(self.words & _READINGS)

    @property
    def statistic(self) -> str | None:
        return next((name for name, words in STATISTICS.items() if words & self.words), None)

    @property
    def own_count(self) -> str | None:
        """The calls that it may be the total of: "100" in "Time for 100 runs" and "ms_x100"."""
        found = None if self.statistic or self.is_per_call else _COUNTED.search(self.text)
        return found and (found[1] or found[2])

    @property
    def is_bracketed(self) -> bool:
        return bool(self.unit and self.label and self.text.endswith((")", "]")))


@lru_cache(maxsize=1024)
def unit_in(text: str) -> str | None:
    """The unit that this part of a heading spells, if any. A small b after a capital is a bit."""
    # Byte B5 is µ in every Western code page, in which spreadsheets still save.
    text = text.replace("\\xb5", "µ").strip()
    if bits := _BITS.fullmatch(text):
        text = f"{bits[1]}bit{'/s' if bits[2] else ''}"
    elif text.endswith(("Bps", "BPS")):
        text = text[:-2] + "/s"
    text = re.sub(r"_per_|_(?=s(?:ec)?$)", "/", text.lower())
    with suppress(InputError):
        # Operations a second are usually calls, until they are counted in billions.
        unit = units.normalise(text, "FLOP/s" if text[:1] in "gtp" else None)
        return unit if units.base_unit(unit) in ("s", "B", "FLOP", *units.RATES) else None
    return None


def without_unit(headings: Sequence[str], at: int) -> list[str]:
    """Headings by which the column `at` gives ratios, if its own says which way is faster."""
    found = classify_all(headings)
    is_rate = found[at].role == "rate" or _PER_SECOND.search(headings[at])
    if not (is_rate or found[at].role == "time" or len(found) == 1) or "score" in found[at].words:
        return []
    # To skip an unknown column would merge the programs that it tells apart.
    if any(each.role == "setting" for each in (*found[:at], *found[at + 1 :])):
        return []
    names = ["-" if each.role in ("other", "time", "rate") else each.text for each in found]
    names[at] = SOME_RATE if is_rate else SOME_TIME
    return names


def _split_unit(heading: str) -> tuple[str, str | None]:
    """Separate "Time (ms)", "time_ms", "time/ms", "timeMs" or "GB/s" into a label and a unit."""
    if match := _BRACKETED.fullmatch(heading):
        if unit := unit_in(match[2]):
            return match[1], unit
        label, unit = _split_unit(match[1])
        return f"{label} {match[2]}", unit
    breaks = [*re.finditer(r"[\s_/.,:-]+|(?<=[a-z]{3})(?=[A-Z])", heading)]
    for start in (0, *(each.end() for each in breaks)):
        # "time_min" is more often a minimum than minutes.
        if heading[start:].lower() not in _EVERYDAY and (unit := unit_in(heading[start:])):
            label = heading[:start]
            # The "s" of "images/s" is no unit of time.
            is_quotient = label.endswith("/") or _words_in(label)[-1:] == ["per"]
            if is_quotient and not (TIMES | RATES).intersection(_words_in(label)[-1:]):
                return heading, "other"
            return label, unit
    for part in re.split(r"[\s_]+", heading)[:-1]:
        # The unit may come first, as in "ms_median" and "GFLOPS mean".
        if len(part) > 1 and part.lower() not in _EVERYDAY and (unit := unit_in(part)):
            return heading.replace(part, " ", 1), unit
    return heading, None


def _words_in(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower())


def status_word(heading: str) -> str:
    """What a column says of its row: "correct" for is_correct, and "error" for error_msg."""
    words = _words_in(heading)
    return "".join([word for word in words if word not in _AROUND_A_STATUS] or words[-1:])


def classify_all(headings: Sequence[str]) -> list[Heading]:
    """Say what each column holds. With no time or rate, an MFU or a "value" is the measurement."""
    found = [classify(heading) for heading in headings]
    roles = {heading.role for heading in found}
    if not roles.isdisjoint(("time", "rate")):
        return found
    if "unit" in roles:
        return [replace(h, role="time") if h.words == VALUE else h for h in found]
    return [replace(h, role="rate") if h.is_mfu else h for h in found]


@lru_cache(maxsize=2048)
def classify(heading: str) -> Heading:
    """Say what one column holds."""
    text = " ".join(heading[: _LONGEST + 1].translate(_WIDE_BRACKETS).split()).lstrip("# ")
    word = plain(text)
    if not word or len(heading) > _LONGEST:
        return Heading(text, "other")
    if word in _NAMES or (word.removesuffix("name") in (*_NAMES, "kernel") and word != "kernel"):
        return Heading(text, "name")
    if word in ("unit", "units", "timeunit"):
        return Heading(text, "unit")
    if name := parameter_name(text.lower().removeprefix("parameter_")):
        return Heading(text, name)
    if status_word(text) in _STATUSES or word.endswith("status"):
        return Heading(text, "status")
    for mark, spellings in _MARKS.items():
        if word.removesuffix("id") in spellings or word in spellings:
            return Heading(text, mark)
    if each := _PER_ONE.search(text):
        found = _classify_quantity((text[: each.start()] + text[each.end() :]).strip(" _"))
        if found.role == "rate":
            return replace(found, text=text, rate_of="device" if each[1] else "sequence")
    found = _classify_quantity(text)
    is_bus = found.role == "rate" and found.words & {"bus", "busbw"}
    return replace(found, rate_of="bus") if is_bus else found


def _classify_quantity(text: str) -> Heading:
    # Triton puts an axis's whole label in brackets: "Torch (Time (ms))".
    short = _AXIS_LABEL.sub(r"(\1)", text)
    bare = _PER_CALL.sub("", short)
    label, unit = _split_unit(bare)
    words = frozenset(_words_in(label))
    is_a_limit = words & _SPREADS == {"max"} and len(words) > 1 and not words & (TIMES | RATES)
    if is_a_limit and not unit and not words & _READINGS:
        # "max_threads" is chosen, where "max_time" is a spread.
        return Heading(text, "setting", words=words)
    if unit == "other" or words & _SPREADS or "%" in text or "learning" in words:
        return Heading(text, "other")
    base = units.base_unit(unit) if unit else None

    def found(role: str) -> Heading:
        return Heading(text, role, unit, label.strip(" _,:-/"), words, bare != short)

    if base in ("s", *units.RATES):
        return found("time" if base == "s" else "rate")
    if base in ("FLOP", "B") and (not words or parameter_name(label) in ("flop", "bytes")):
        return found("flop" if base == "FLOP" else "bytes")
    if base == "B" and words & {"dram", "hbm", "measured", "moved", "total"}:
        return found("bytes")
    if base == "B" and (parameter_name(label) or "size" in words):
        return found("size_in_bytes")
    if base is None:
        # "size (elements)" and "size (N)" count elements.
        gloss = _BRACKETED.fullmatch(text)
        if gloss and gloss[2].lower() in _ELEMENTS and (name := parameter_name(gloss[1])):
            return Heading(text, name)
        # A lone "number" is timeit's word for the calls.
        counted = {"count"} if words == {"number"} else {w.removeprefix("num") for w in words}
        if words & {"n", "num", "number", "nb", "count", "cnt", "total"} or "numiter" in words:
            counted = {
                w + ("es" if w[-1] == "h" else "s") for w in counted & ONE_OF_THEM
            } or counted
        for role, own, spellings in (
            ("time", words, TIMES),
            ("rate", words, RATES),
            ("calls", counted, CALLS),
            ("repeats", counted, REPEATS),
            ("time", words, frozenset({"wall"}).union(*STATISTICS.values())),
            ("note", words, _NOTES),
        ):
            if own & spellings and not (role in ("calls", "repeats") and words & NOT_THE_CALL):
                return found(role)
    return Heading(text, "setting" if _may_be_chosen(words, base) else "other", words=words)


def _may_be_chosen(words: frozenset[str], base: str | None) -> bool:
    """Whether an unknown column may be a setting: it numbers no run, and was not read off one."""
    if words & _BOOKKEEPING and words <= _BOOKKEEPING | _AROUND_BOOKKEEPING:
        return False
    return base in (None, "B") and bool(words & _CHOSEN or not words & _READINGS)
