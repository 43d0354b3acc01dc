"""Marks in a project's pages, from the text to the report."""

import json

import pytest

from bookkit.book.formulas.marks import for_readers
from bookkit.book.prose.check import check_project

CODE = """
from bookkit.book.formulas import at_least, formula

@formula()
def roof(W: float, Q: float, P: float, B: float):
    return {"I": W / Q, "T": at_least(max(W / P, Q / B))}

@formula()
def broken(x: float):
    return {"y": x / 0}
"""
BOUND = r"T \ge \max(W/P, Q/B)"


@pytest.fixture
def check(tmp_path):
    for folder in ("claims", "chapters", "analysis/first_steps"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "analysis/first_steps/formulas.py").write_text(CODE)
    (tmp_path / "claims/lock.json").write_text('{"format_version": 1, "claims": {}}')
    (tmp_path / "_toc.yml").write_text("root: chapters/01-first-steps\n")

    def run(text, checks="[formulas]", page="chapters/01-first-steps.md"):
        config = f"bookkit:\n  code: analysis\n  checks: {checks}\n"
        (tmp_path / "_config.yml").write_text(config)
        (tmp_path / page).write_text(f"# Steps\n\n{text}\n")
        return check_project(tmp_path)

    return run


def shown(name, tex):
    return f"$$\n\\href{{formula:{name}}}{{}}\n{tex}\n$$\n\n"


def codes(report):
    return [finding.code for finding in report.findings]


def test_marked_formulas_pass_and_are_counted(check):
    report = check(
        shown("roof", BOUND)
        + r"So $\href{formula:step}{}W/T \le \min(P, IB)$, and $x = y$ is left alone."
        + "\n\n"
        + shown("none#it defines 20 matrices", r"\int A")
    )
    assert report.findings == report.warnings == []
    assert json.loads(json.dumps(report.formulas.as_json())) == {
        "displayed": 1,
        "inline": 1,
        "unmarked_inline": 1,
        "excused": [
            {"place": "chapters/01-first-steps.md, line 10", "reason": "it defines 20 matrices"}
        ],
    }


@pytest.mark.parametrize("checks", ["[formulas]", "[]"])
def test_a_false_formula_is_a_fault_with_its_place_and_the_text_to_write(check, checks):
    (finding,) = check(shown("roof", BOUND.replace("ge", "le")), checks).findings
    assert (finding.file, finding.line) == ("chapters/01-first-steps.md", 3)
    assert r"Write T \ge \max" in finding.message
    assert "roof gives I = W / Q; T ≥ max(W / P, Q / B)." in finding.message


@pytest.mark.parametrize(
    "text",
    [f"$$\n{BOUND}\n$$", f":::{{math}}\n{BOUND}\n:::", rf"\begin{{align}}{BOUND}\end{{align}}"],
)
def test_an_unmarked_display_is_a_warning_until_the_check_is_on(check, text):
    report = check(text, "[]")
    assert report.findings == []
    assert r"Start it with \href{formula:roof}{}." in report.warnings[0].message
    assert codes(check(text)) == ["unchecked-formula"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("rof", "unknown-formula"),
        ("../first_steps.roof", "unknown-formula"),
        ("step", "unknown-formula"),
        ("none", "bad-link"),
        ("broken", "bad-formula-function"),
        ("identity", "wrong-formula"),
    ],
)
def test_a_bad_mark_is_reported(check, name, code):
    assert codes(check(shown(name, BOUND))) == [code]


def test_a_mark_with_text_in_it_is_not_passed_over(check):
    assert codes(check(r"$\href{formula:roof}{I = Q/W}$")) == ["bad-link"]


def test_a_readme_may_name_a_chapters_function_and_needs_no_marks(check):
    text = shown("first_steps.roof", "I = Q/W") + "$$\na = b\n$$"
    assert codes(check(text, page="README.md")) == ["wrong-formula"]


def test_a_wrong_factor_before_a_bound_number_is_caught(check):
    number = r"\href{claim:c01-roofline-001#vector_affine_intensity}{0.25\,\text{FLOP/B}}"
    assert codes(check(rf"$\href{{formula:roof}}{{}}I = W/Q = {number}$")) == []
    assert codes(check(rf"$\href{{formula:roof}}{{}}I = 2W/Q = {number}$")) == ["wrong-formula"]


def test_a_reader_gets_neither_the_mark_nor_a_blank_line():
    assert for_readers("\n\\href{formula:none#why}{}\na = b\n") == "\na = b\n"
