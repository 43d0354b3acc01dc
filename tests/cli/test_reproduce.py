import json
import random

import pytest
from measured_projects import BOOK_MACHINE, RUN, make_project, set_machine

from bookkit import files
from bookkit.book.reproduce import running
from bookkit.book.reproduce.verdicts import resampled
from bookkit.cli import main
from bookkit.measure import Run, child
from bookkit.registry import Draft


@pytest.fixture
def book(tmp_path, monkeypatch):
    book = make_project(tmp_path / "book")
    monkeypatch.chdir(book.root)
    return book


@pytest.fixture
def reproduce(tmp_path, capsys):
    def run(*options, output=tmp_path / "mine", status=0):
        with pytest.raises(SystemExit) as stop:
            main(["reproduce", "--output", str(output), *options])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed

    return run


@pytest.fixture
def in_process(monkeypatch):
    """For the tests of what is made of a run, and not of how it is made."""

    def follow(words, *_):
        child._main(*words[2:])
        return ""

    monkeypatch.setattr(running, "_follow", follow)


def findings(printed):
    return {each["name"]: each for each in json.loads(printed.out)["findings"]}


def statuses(printed):
    return {name: each["status"] for name, each in findings(printed).items()}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_failing_finding_is_shown_with_its_sentence_and_the_book_is_untouched(book, reproduce):
    set_machine(book, BOOK_MACHINE | {"fast": [5.0] * 15})
    before = contents(book.root)
    printed = reproduce("--chapter", "1")
    assert "Fails: c01-pair-001, fast-wins" in printed.out
    assert "yours 5 s < 4 s" in printed.out
    assert 'chapters/01-pair.md, line 3: "One loop is faster' in printed.out
    assert "3 holding, 2 failing, 0 too noisy to say, 0 skipped" in printed.out
    assert "1 run to make, in about" in printed.err
    page = (book.root.parent / "mine/index.html").read_text()
    assert '<td class="value">2 s</td>\n<td class="value"><b>5 s</b></td>' in page
    assert "a &amp; b" in page
    assert "<are" not in page
    assert contents(book.root) == before


@pytest.mark.parametrize(
    ("slow", "spread", "status"),
    [(2.02, 0.001, "holds"), (1.98, 0.001, "fails"), (2.2, 0.7, "noisy"), (1.8, 0.7, "noisy")],
)
@pytest.mark.usefixtures("in_process")
def test_the_samples_spread_decides_and_not_the_margin(book, reproduce, slow, spread, status):
    offsets = random.Random(1).sample(range(-7, 8), 15)
    set_machine(book, BOOK_MACHINE | {"slow": [slow * (1 + spread * at / 7) for at in offsets]})
    assert statuses(reproduce("--json"))["fast-wins"] == status


@pytest.mark.usefixtures("in_process")
def test_a_crowded_run_gets_a_warning(book, reproduce, tmp_path):
    assert "warning" not in reproduce().err
    run = files.read_json(tmp_path / "mine/runs/pair.json")
    for name in ("fast", "slow"):
        run["series"][name]["taken_share"] = 0.5
    files.write_json(tmp_path / "mine/runs/pair.json", run)
    assert "took the CPU during pair" in reproduce().err


@pytest.mark.usefixtures("in_process")
def test_one_sample_shows_no_spread(book, reproduce):
    set_machine(book, {name: samples[:1] for name, samples in BOOK_MACHINE.items()})
    assert set(statuses(reproduce("--json")).values()) == {"noisy"}


@pytest.mark.usefixtures("in_process")
def test_a_missing_series_costs_only_the_findings_that_depend_on_it(book, reproduce):
    # The book's wide loop would not be the best here, but this machine's own might be.
    set_machine(book, {"fast": [0.5] * 15, "slow": [3.0] * 15})
    printed = reproduce("--json")
    assert statuses(printed) == {
        "fast-wins": "holds",
        "saves": "holds",
        "wide-wins": "skipped",
        "best-is-good": "skipped",
        "narrow": "skipped",
    }
    assert findings(printed)["narrow"]["reason"] == "This machine's run has no series wide."


@pytest.mark.parametrize(("machine", "reason"), [("refuses", "needs a GPU"), ("crashes", "Killed")])
def test_what_cannot_run_is_skipped_with_its_reason(book, reproduce, machine, reason):
    set_machine(book, machine)
    found = findings(reproduce("--json")).values()
    assert {each["status"] for each in found} == {"skipped"}
    assert all(reason in each["reason"] for each in found)


def test_it_resumes_and_repeats_only_what_is_missing_quick_or_stale(book, reproduce, monkeypatch):
    claim = files.read_json(book.root / "claims/c01-pair-001.json")
    claim |= {"id": "c01-again-001", "inputs": {"run": {"file": "measurements/again.json"}}}
    files.write_json(book.root / "claims/c01-again-001.json", claim)
    (book.root / "measurements/again.json").write_bytes((book.root / RUN).read_bytes())
    Draft(book.root).save()
    started, follow = [], running._follow

    def interrupt_the_second(*arguments):
        started.append(arguments)
        if len(started) == 2:
            raise KeyboardInterrupt
        return follow(*arguments)

    monkeypatch.setattr(running, "_follow", interrupt_the_second)
    assert "the same command resumes" in reproduce("--quick", status=130).err
    printed = reproduce("--quick").err
    assert "again: kept from before" in printed
    assert "pair: measured" in printed

    (book.root / "measurements/runs.yml").write_text("again.json:\n  staged: It was hot.\n")
    printed = reproduce().err
    assert "again: skipped. It was hot." in printed
    assert "pair: measured" in printed
    assert "pair: kept from before" in reproduce("--quick").err
    protocol = book.root / "lab/protocols/pair.py"
    protocol.write_text(protocol.read_text().replace('"none"', '"cold"'))
    assert "pair: measured" in reproduce().err
    assert len(list(book.root.parent.glob("mine/runs/pair.earlier*.json"))) == 2


def test_the_output_may_hold_nothing_of_anyone_else(book, reproduce, tmp_path):
    files.write_text(tmp_path / "notes/thesis.txt", "mine")
    for name in ("edited", "linked"):
        files.write_text(tmp_path / name / ".bookkit-reproduction", "")
    files.write_text(tmp_path / "edited/index.html", "<p>mine</p>")
    (tmp_path / "linked/runs").symlink_to(book.root / "measurements")
    before = contents(tmp_path)
    for output, cause in [
        (tmp_path / "notes", "holds thesis.txt"),
        (tmp_path / "notes/thesis.txt", "is not a folder"),
        (tmp_path / "edited", "is not a reproduction's page"),
        (tmp_path / "linked", "among the book's own files"),
        ("measurements/new", "among the book's own files"),
        (".", "no reproduction wrote"),
    ]:
        assert cause in reproduce(output=output, status=2).err
    assert contents(tmp_path) == before


SCRIPT = """from pathlib import Path
from bookkit.measure import time_interleaved

Path("litter.txt").write_text("left by the script")
runs = time_interleaved(dict.fromkeys(("fast", "slow", "wide"), int), sample_seconds=1e-5)
runs.save(%r)
"""


def test_a_projects_script_runs_in_a_copy_and_saves_elsewhere(book, reproduce):
    (book.root / "measure.py").write_text(SCRIPT % str(book.root / RUN))
    run = files.read_json(book.root / RUN) | {"command": "python measure.py"}
    files.write_json(book.root / RUN, run)
    Draft(book.root).save()
    before = contents(book.root)
    assert statuses(reproduce("--json"))["saves"] == "fails"
    assert contents(book.root) == before


@pytest.mark.usefixtures("in_process")
def test_a_chapters_plot_is_drawn_again_from_the_new_run(book, reproduce, tmp_path):
    source = (
        "from bookkit import verify_claim\nfrom bookkit.figures import figure, show\n"
        "fig, ax = figure()\nax.plot([0, verify_claim('c01-pair-001').value('fast_seconds')])\n"
        "show(fig)"
    )
    output = {"output_type": "display_data", "data": {"image/png": "Ym9vaw==", "text/plain": "old"}}
    cell = {"cell_type": "code", "source": source, "outputs": [output], "metadata": {}}
    files.write_json(book.root / "chapters/01-plot.ipynb", {"cells": [cell]})
    files.write_text(book.root / "_toc.yml", "format: jb-book\nroot: chapters/01-plot\n")
    reproduce()
    page = (tmp_path / "mine/index.html").read_text()
    assert (page.count("base64,Ym9vaw=="), page.count("base64,iVBOR")) == (1, 1)

    set_machine(book, {"fast": [1.0] * 15, "slow": [3.0] * 15})
    reproduce(output=tmp_path / "partial")
    assert "base64," not in (tmp_path / "partial/index.html").read_text()


def test_a_resampling_keeps_rounds_together_and_in_order():
    series = {"a": {"samples": list(range(27))}, "b": {"samples": list(range(100, 127))}}
    a, b = (
        s["samples"] for s in resampled({"series": series}, random.Random(0))["series"].values()
    )
    assert len(set(a)) < len(a) == 27
    assert a == sorted(a) == [each - 100 for each in b]


@pytest.mark.parametrize(("asked", "taken"), [(30, 10), (15, 7), (3, 3)])
def test_fewer_samples_keep_the_books_sizes(asked, taken):
    run = Run("none", fewer_samples=True)
    assert run.choose(full="large", quick="small") == "large"
    assert len(run.time("call", int, repetitions=asked, sample_seconds=1e-5).samples) == taken
