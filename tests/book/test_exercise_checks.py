import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

from bookkit.book.exercises import (
    Audit,
    Choice,
    Code,
    Pencil,
    Status,
    Tested,
    Written,
    Wrong,
    checker,
    expect_contract,
    pencil,
    worksheet,
)
from bookkit.book.exercises.checking import Checker
from bookkit.book.exercises.progress import Progress
from bookkit.book.exercises.versions import Questions
from bookkit.errors import InputError
from bookkit.units import Quantity

FIELDS = {
    "c#rate": Quantity(141.7, "GB/s"),
    "c#reads_only": Quantity(70.85, "GB/s"),
    "c#intensity": Quantity(85.333, "FLOP/B"),
    "c#zero": Quantity(0.0, "FLOP/B"),
    "c#share": Quantity(0.0125, "fraction"),
    "c#speedup": Quantity(5.712, "ratio"),
    "c#order": Quantity(120, ""),
    "c#words": Quantity(64512.0, "word"),
    "c#work": Quantity(160.0, "FLOP"),
    "c#stored": Quantity(7.5 * 2**30, "B"),
    "c#whole_segment": Quantity(8 * 2**30, "B"),
    "c#regime": Quantity("memory bound", ""),
}
SLIPS = {"rate": {"c#reads_only": "You forgot the write."}, "stored": {"c#whole_segment": "One."}}


@pytest.fixture(autouse=True)
def claims(monkeypatch):
    monkeypatch.setattr(pencil, "claim_field", FIELDS.__getitem__)
    monkeypatch.setattr(worksheet, "claim_field", FIELDS.__getitem__)


@pytest.mark.parametrize(
    ("field", "answer"),
    [
        ("rate", "141.7 GB/s"),
        ("rate", "142gb/s"),
        ("rate", "132 GiB/s"),
        ("rate", "0,1417 TB/s"),
        ("rate", "1.42 × 10^11 bytes per second"),
        ("rate", (np.float32(1.417e11), "B/s")),
        ("intensity", (512 / 6, "FLOP/B")),
        ("intensity", "85.3 flops per byte"),
        ("intensity", "85.3 FLOP / byte"),
        ("intensity", " 512 / 6\u00a0FLOP/B "),
        ("rate", "1.42×10¹¹ B/s"),
        ("rate", "142 billion bytes per second"),
        ("share", "1.25 percent"),
        ("speedup", "5.7 times"),
        ("zero", 0),
        ("zero", "0 FLOP/B"),
        ("share", 0.0125),
        ("share", "1.25 %"),
        ("share", (1.25, "%")),
        ("speedup", "5.7x"),
        ("speedup", np.array(5.71)),
        ("order", np.int64(120)),
        ("order", 6 * 20.0),
        ("order", "120 layers"),
        ("order", "N = 120"),
        ("order", "at least 120 tokens"),
        ("order", (120, "partial sums")),
        ("order", Decimal(120)),
        ("order", np.array([120])),
        ("words", 64512),
        ("words", "64,512 words per processor"),
        ("words", "64.5k FP32 values"),
        ("work", "160 FLOP per value"),
        ("work", "160 FLOPs/value"),
        ("work", "160 floating-point operations"),
        ("work", 160),
        ("rate", ["141.7", "GB/s"]),
        ("rate", "about 142 gigabytes a second."),
        ("rate", "142 GB/s (one core)"),
        ("share", "1.25% of the peak"),
        ("speedup", "5.7x faster"),
        ("speedup", "5.7-fold"),
        ("stored", "7.5 GiB"),
        ("stored", "8.05 GB"),
        ("stored", "8.1 GB"),
    ],
)
def test_pencil_accepts_any_equivalent_form(field, answer):
    assert Pencil(f"c#{field}", SLIPS.get(field, {})).judge(answer).status is Status.PASSED


@pytest.mark.parametrize(
    ("field", "answer", "advice"),
    [
        ("rate", "70.9 GB/s", "the write"),
        ("rate", "10^11 B/s", "Not right yet"),
        ("rate", "over 141.7 GB/s", "Write one number"),
        ("rate", "9e999 million B/s", "not a finite number"),
        ("order", 119, "This count is exact"),
        ("rate", "132 GB/s", "powers of 1000"),
        ("rate", "141.7 GiB/s", "powers of 1000"),
        ("rate", "141.7 MB/s", "power of 1000"),
        ("rate", "145 GB/s", "Close"),
        ("rate", "9 GB/s", "Not right"),
        ("rate", 9, "needs its unit"),
        ("rate", "9 GB", "one in B/s"),
        ("rate", "9 Gb/s", "bits or bytes"),
        ("rate", "1/0 GB/s", "Write one number"),
        ("rate", [9, 9], "Write one number"),
        ("rate", "141.7 GB/s or 70 GB/s", "Write one number"),
        ("rate", "141.7 GB per core", "one in B/s"),
        ("rate", "141.7 GB/s per ms", "one in B/s"),
        ("rate", "141.7 furlongs", "needs its unit"),
        ("order", "120 thousand rows", "Not right"),
        ("order", "120k", "Not right"),
        ("order", "120 dozen", "Unknown unit"),
        ("order", "120 bytes", "plain number"),
        ("speedup", "571% faster", "not a change"),
        ("stored", "8 GB", "Two slips may have cancelled"),
        ("rate", (np.ones(3), "GB/s"), "Write one number"),
        ("rate", (float("nan"), "GB/s"), "finite"),
        ("rate", (10**400, "GB/s"), "finite"),
        ("rate", 0, "Not right"),
        ("zero", "0.001 FLOP/B", "Not right"),
        ("share", 1.25, "percentage"),
        ("speedup", "5.7 ms", "plain number"),
        ("order", 121, "Close"),
        ("order", True, "Write one number"),
    ],
)
def test_pencil_explains_a_wrong_answer_without_giving_the_right_one(field, answer, advice):
    outcome = Pencil(f"c#{field}", SLIPS.get(field, {})).judge(answer)
    assert outcome.status is Status.WRONG
    assert advice in outcome.message
    unquoted = outcome.message.replace(str(answer), "")
    assert not any(digits in unquoted for digits in ("141", "142", "1.25", "120", "9 B"))


@pytest.mark.parametrize("answer", [..., None, "", "...", (..., "GB/s")])
def test_a_starter_is_not_attempted(answer):
    assert Pencil("c#rate").judge(answer).status is Status.NOT_ATTEMPTED


REGIME = Choice("c#regime", {"memory bound": "", "compute bound": "Which side of the ridge?"})


def test_choice_forgives_spelling_and_lists_the_options():
    for answer in ("memory bound", " Memory-Bound.", "memory", "It is memory bound"):
        assert REGIME.judge(answer).status is Status.PASSED
    assert REGIME.judge("compute").message == "Which side of the ridge?"
    assert '"memory bound", "compute bound"' in REGIME.judge("slow").message
    assert "one of" in REGIME.judge("bound").message
    cause = Choice("less traffic", {"less work": "", "less traffic": ""})
    assert cause.judge("traffic").status is Status.PASSED
    spelt = Choice("set-up", {"set-up": "", "synchronisation": "Not that.", "no warm-up": "Nor."})
    assert spelt.judge("the setup").status is Status.PASSED
    assert spelt.judge("Synchronization").message == "Not that."
    assert "one of" in spelt.judge("no").message and "one of" in spelt.judge("not set-up").message
    assert Choice("no", {"yes": "", "no": ""}).judge(False).status is Status.PASSED


def test_a_worksheet_passes_only_when_every_entry_does():
    audit = Audit({"regime": REGIME, "why": Written()})
    assert audit.judge({"regime": ..., "why": ...}).message == "Not attempted yet."
    assert audit.judge({"regime": "memory", "why": ...}).status is Status.NOT_ATTEMPTED
    assert "✗ regime" in audit.judge({"regime": "compute", "why": "It is so."}).message
    assert audit.judge({"regime": "memory", "why": 3}).status is Status.WRONG
    assert '"why"' in audit.judge({"regime": "memory", "typo": "It is so."}).message
    assert audit.judge({"regime": "memory", "why": "It is so."}).status is Status.PASSED


CEILING = Code(min, [(1.0, 2.0), (5.0, 3.0)], {(lambda a, b: a): "Nothing beats the peak."})


def empty(a, b):
    """A docstring alone is no attempt."""


def half_written(a, b):
    lower = ...
    return lower + 1


def unimplemented(a, b):
    raise NotImplementedError


def no_return(a, b):
    min(a, b)


def divides_by_zero(a, b):
    return a / 0


@pytest.mark.parametrize("answer", [empty, half_written, unimplemented, lambda a, b: ..., ...])
def test_an_unwritten_function_is_not_attempted(answer):
    assert CEILING.judge(answer).status is Status.NOT_ATTEMPTED


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda a, b: a, "Nothing beats the peak."),
        (max, "Called with (1, 2), it returned 2"),
        (lambda a, b: "low", "it returned 'low'"),
        (lambda a, b: [min(a, b)], "which is wrong"),
        (no_return, "`return`"),
        (divides_by_zero, "return a / 0"),
        (lambda a: a, "TypeError"),
        (lambda a, b: sys.exit(), "SystemExit"),
        (3.0, "is a function"),
    ],
)
def test_a_wrong_function_gets_a_message(answer, advice):
    outcome = CEILING.judge(answer)
    assert outcome.status is Status.WRONG
    assert advice in outcome.message


def test_results_are_compared_through_containers_on_fresh_arguments():
    def in_place(x):
        x[...] *= 2
        return {"doubled": x, "about": ["text", 1.0 + 1e-9]}

    code = Code(lambda x: {"doubled": 2 * x, "about": ("text", 1)}, [(np.arange(5.0),)])
    assert [code.judge(in_place).status for _ in range(2)] == [Status.PASSED] * 2
    assert code.judge(lambda x: {"doubled": 2 * x}).status is Status.WRONG


def test_a_timing_needs_its_whole_contract():
    contract = {"device": "a", "stack": "b", "warmup": "c", "repetitions": 3, "statistic": "d"}
    timed = Tested(lambda answer: expect_contract(answer()))
    assert "whole record" in timed.judge(lambda: 0.001).message
    with pytest.raises(Wrong, match="leaves out: traffic_boundary"):
        expect_contract({"measurement_contract": contract | {"traffic_boundary": " "}})
    record = {"measurement_contract": contract | {"traffic_boundary": "e"}}
    assert timed.judge(lambda: record).status is Status.PASSED


def test_check_reports_on_each_name_and_keeps_text_as_text():
    check = Checker(
        Questions({"a": REGIME, "b": REGIME, "f": CEILING}, {"1.1": ("a",), "1.2": ("b", "f")}),
        {"a": "memory", "f": lambda *_: "<b>"},
    )
    *lines, total = repr(check()).splitlines()
    assert [line if line[0] == "E" else line[:4] for line in lines] == [
        *("Exercise 1.1: done", "✓ a:", "Exercise 1.2: 0 of 2 right", "○ b:", "✗ f:")
    ]
    assert total.startswith("1 of 2 exercises done. Save")
    assert "&lt;b&gt;" in check("f")._repr_html_()
    assert "bookkit lab" in repr(check("from_an_older_edition"))
    assert "in quotes" in repr(check(...))


def test_progress_outlasts_the_answers_and_follows_them_when_they_change(tmp_path):
    def session(**answers):
        questions = Questions({"a": REGIME, "b": REGIME}, {"1.1": ("a",), "1.2": ("b",)})
        return Checker(questions, answers, Progress(tmp_path, "01", 1))

    session(a="memory", b="compute")("a", "b")
    assert "✓ a: Correct when you last" in repr(session()()) and "✗ b" in repr(session()())
    assert "Not defined yet" in repr(session()("a"))
    assert "2 of 2" in repr(session(b="memory")())
    session(a=...)("a")
    assert "1 of 2" in repr(session()())
    next(tmp_path.rglob("*.json")).write_text("[")
    assert "1 of 2" in repr(session(a="memory")())


def test_an_unknown_chapter_is_refused():
    with pytest.raises(InputError, match="no exercises"):
        checker("99", {})


def test_the_checks_load_no_book_machinery():
    code = (
        "import sys, bookkit.book.exercises\n"
        "assert not {'sphinx', 'docutils', 'matplotlib', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
