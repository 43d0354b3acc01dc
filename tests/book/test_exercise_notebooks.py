"""Every exercise notebook, solved and blank, with every known slip. Select one with `-k 03`.

The cells run in this process, which is quick; nbval runs the solved ones in a real kernel.
"""

import ast
import re
from functools import cache
from pathlib import Path

import nbformat
import pytest

from bookkit import units
from bookkit.book.exercises import Audit, Choice, Code, Pencil, Status, Tested
from bookkit.book.exercises.checking import Report
from bookkit.book.exercises.copies import exercise_notebooks, readers_copy
from bookkit.book.exercises.pencil import claim_quantity
from bookkit.book.exercises.references import References
from bookkit.book.exercises.versions import chapter_and_version, load_questions, present_version
from bookkit.files import read_json
from bookkit.home import Book
from bookkit.registry import Registry

ROOT = Path(__file__).parents[2]
REFERENCES = References(ROOT)
SOLVED_IN_1_0_0 = read_json(ROOT / "tests/fixtures/release-1.0.0/solved.json")
LEFT_OVER = {
    "a directive or role": r":::|\{[a-z:-]+\}`|```\{",
    "a directive's option": r"(?m)^:[\w-]+:",
    "a label": r"(?m)^\(\S+\)=|\$\$ *\(\S+\)",
    "a link to a claim or device": r"(claim|device):\w|\\href",
    "a link into the book": r"\]\((#|[\w./-]+\.(md|ipynb|html))",
    "a footnote": r"\[\^",
}


@pytest.fixture(params=exercise_notebooks(ROOT), ids=lambda path: path.stem)
def path(request):
    return request.param


@cache
def key_of(path):
    return load_questions(path.name[:2]).key


@cache
def copy_of(path):
    return readers_copy(path, REFERENCES)


def sources(notebook, kind):
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


def run(cells):
    """Run code cells in order, and return the outcome of each check that they display."""
    namespace = {"__name__": "__main__", "display": print}
    outcomes, answers = {}, {}
    for source in cells:
        tree = ast.parse(source)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "<cell>", "exec"), namespace)
        shown = last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)
        if isinstance(shown, Report):
            outcomes |= shown.outcomes
            answers |= {name: namespace.get(name) for name in shown.outcomes}
    # The reader's last cell checks everything again, so no later cell may reuse an answer's name.
    assert [name for name in answers if namespace.get(name) is not answers[name]] == []
    return outcomes


def test_solved_every_check_passes(path):
    outcomes = run(sources(read_json(path), "code"))
    assert set(outcomes) == set(key_of(path))
    assert {n: o.message for n, o in outcomes.items() if o.status is not Status.PASSED} == {}


@pytest.mark.parametrize("chapter", SOLVED_IN_1_0_0)
def test_what_was_right_in_release_1_0_0_is_still_right(chapter):
    outcomes = run(SOLVED_IN_1_0_0[chapter])
    assert set(outcomes) == set(load_questions(chapter, 1).key)
    assert {n: o.message for n, o in outcomes.items() if o.status is not Status.PASSED} == {}


def test_blank_runs_through_and_nothing_is_attempted(path):
    *cells, _progress = sources(copy_of(path), "code")
    outcomes = run(cells)
    assert set(outcomes) == set(key_of(path))
    assert {o.message for o in outcomes.values()} == {"Not attempted yet."}, outcomes


def test_each_slip_gets_its_own_feedback(path):
    key = key_of(path)
    slips = [(name, *slip) for name in key for slip in key[name].known_slips()]
    assert slips
    for name, answer, feedback in slips:
        outcome = key[name].judge(answer)
        assert outcome.status is Status.WRONG, f"{name}: the slip {answer!r} is accepted"
        assert feedback in outcome.message, f"{name}: the slip {answer!r} gets other feedback"


def entries(path, *kinds):
    for name, question in key_of(path).items():
        parts = question.entries if isinstance(question, Audit) else {"": question}
        yield from ((f"{name} {part}", q) for part, q in parts.items() if isinstance(q, kinds))


def ordinary_forms(value, unit):
    """The ways in which a student might write a quantity."""
    if unit in ("", "word", "token", "cycle", "FLOP"):
        yield from (value, f"{value:,}", f"{value} items", (value, "of them"))
    if unit == "fraction":
        yield from (value, f"{value:.3g}", f"{100 * value:.3g} percent of the whole")
    if unit == "ratio":
        yield from (value, f"{value:.3g}x", f"{value:.3g} times as much")
    if unit not in ("", "fraction", "ratio"):
        yield from ((value, unit), [value, unit], f"{value:.2e}{unit}", f"{value} {unit} per call")
        yield f"{value:,} {unit.replace('B', 'bytes').replace('/', ' per ')}"
    shown = units.display(value, unit)
    yield from (shown, f"about {shown}.", f"x = {shown}")


def test_every_quantity_is_taken_in_every_ordinary_form(path):
    for name, pencil in entries(path, Pencil):
        for answer in ordinary_forms(*claim_quantity(pencil.answer)):
            assert pencil.judge(answer).status is Status.PASSED, (name, answer)


def test_every_quantity_refuses_the_plausible_wrong_ones_in_every_form(path):
    for name, pencil in entries(path, Pencil):
        value, unit = claim_quantity(pencil.answer)
        wrong = [claim_quantity(slip).value for slip in pencil.slips]
        if "B" in unit.split("/"):
            both = (slip * 1.024**power for slip in wrong for power in (3, -3))
            wrong += [slip for slip in both if abs(slip - value) > 0.006 * value]
        wrong += [value * factor for factor in (2, 0.5, 1.1, 100, 1000, -1) if value]
        wrong += [value + 1, value - 1] if unit == "" and isinstance(value, int) else []
        answers = [form for each in wrong for form in list(ordinary_forms(each, unit))[:2]]
        answers += [(value, "s" if unit == "B" else "B"), True, "a lot", [value] * 3]
        for answer in answers:
            assert pencil.judge(answer).status is Status.WRONG, (name, answer)


def test_every_choice_takes_one_option_however_it_is_written(path):
    for name, choice in entries(path, Choice):
        marks = []
        for option in choice.options:
            forms = (option, option.upper(), f" {option}. ", option.replace(" ", "-"))
            (mark,) = {choice.judge(form).status for form in (*forms, f"It is {option}")}
            marks.append(mark)
            assert choice.judge(f"anything but {option}").status is Status.WRONG, name
        assert marks.count(Status.PASSED) == 1, name
        assert choice.judge(" or ".join(choice.options)).status is Status.WRONG, name


def test_every_function_refuses_one_that_does_no_work(path):
    idle = (lambda *_: 0, lambda *_: 1.0, lambda *_: [], lambda *given: given[0], lambda *_: "yes")
    for name, question in entries(path, Code, Tested):
        assert {question.judge(function).status for function in idle} == {Status.WRONG}, name


def test_the_key_names_no_superseded_claim(path):
    registry = Registry(ROOT)
    for name, question in entries(path, Pencil, Choice):
        for reference in (question.answer, *getattr(question, "slips", ())):
            assert not registry.successor(reference.partition("#")[0]), name


def test_the_notebook_names_its_version_and_the_earlier_ones_still_load(path):
    chapter, version = chapter_and_version(sources(read_json(path), "code"))
    present = present_version(chapter, Book(ROOT))
    assert version == present, f'Write checker("{chapter}", globals(), version={present}).'
    for earlier in range(1, present + 1):
        questions = load_questions(chapter, earlier)
        names = [name for names in questions.exercises.values() for name in names]
        assert sorted(names) == sorted(questions.key)


def test_the_readers_copy_is_plain(path):
    notebook = copy_of(path)
    nbformat.validate(notebook)
    text = "\n\n".join(sources(notebook, "markdown"))
    assert {what: m[0] for what, left in LEFT_OVER.items() if (m := re.search(left, text))} == {}


def test_six_exercises_of_three_kinds_each_with_hint_and_solution_folded(path):
    text = "\n\n".join(sources(read_json(path), "markdown"))
    exercises = re.split(r":{3,}\{exercise\} *", text)[1:]
    assert len(exercises) >= 6
    assert {exercise.partition(":")[0] for exercise in exercises} == {"Pencil", "Code", "Audit"}
    for exercise in exercises:
        label = re.search(r":label: *(\S+)", exercise)[1]
        assert re.search(r"\{hint\}.*\n:class: dropdown", exercise), label
        assert re.search(rf"\{{solution(-start)?\}} {label}\n(:.*\n)*:class: dropdown", exercise)
