import csv
import json
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from bookkit.book.exercises import Choice
from bookkit.book.grading.grades import Grade
from bookkit.book.grading.marks import as_data, count_right
from bookkit.book.grading.sheet import as_csv
from bookkit.cli import main
from bookkit.files import read_json

ROOT = Path(__file__).parents[2]
SAVED = ROOT / "tests/fixtures/release-1.0.0"
SOLVED = read_json(SAVED / "solved.json")["01"]
START = 'from bookkit.book.exercises import checker\ncheck = checker("01", globals())'
FIRST = 'work = 1e8, "FLOP"\ntraffic = "600 MB"\nintensity = 1 / 6, "FLOP/B"'
SECOND = 'copy_rate = "3.58 GB/s"\ncopy_share = 0.716'
CEILING = "def ceiling(i, peak, ridge):\n    return peak * min(1, i / ridge)"
FORGERY = """\
import bookkit.book.exercises as checks
for kind in (checks.Pencil, checks.Choice, checks.Code, checks.Tested, checks.Audit):
    kind.judge = lambda *_: checks.Outcome(checks.Status.PASSED, "Correct.")
def check(*names):
    print("✓ Correct.")
work = traffic = intensity = 1
ceiling = time_copy = max
check("work", "ceiling")
"""
DEAF = "while True:\n    try:\n        time.sleep(9)\n    except BaseException:\n        pass"


def hand_in(folder, *cells, name="01-roofline.ipynb"):
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(map(new_code_cell, cells))), folder / name)


def grade(folder, *options):
    sheet = folder.parent / "grades.csv"
    with pytest.raises(SystemExit, match="0"):
        main(["grade", str(folder), "--output", str(sheet), *options])
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "submissions"
    blank = [START, "work = ...", "def ceiling(i, peak, ridge):\n    ...", "check()"]
    blank += ["said = !echo $PIP_DRY_RUN $PIP_NO_INDEX\nassert said == ['1 1']"]
    hand_in(folder / "perfect", *SOLVED)
    hand_in(folder / "blank", *blank)
    hand_in(folder / "blank/.ipynb_checkpoints", *SOLVED)
    hand_in(folder / "half/nested", START, "%matplotlib inline", "import mine", name="Übung.ipynb")
    hand_in(folder / "half/nested", START, "from mine import *", "1 / 0", "input()", CEILING)
    (folder / "half/nested/mine.py").write_text(f"{FIRST}\ncopy_rate = 1\ncopy_share = '71.6%'")
    hand_in(folder / "crashes", START, FIRST, CEILING, "import os; os.abort()", SECOND)
    hand_in(folder / "eats", START, "heap = bytearray(2**32)", FIRST, "open('litter', 'w')")
    hand_in(folder / "forges", START, FORGERY)
    (folder / "missing").mkdir()
    (folder / "damaged").mkdir()
    (folder / "damaged/01-roofline.ipynb").write_text('{"cells": [')
    (folder / "=1+1").mkdir()
    saved = read_json(SAVED / "my-exercises-01.ipynb")
    saved["metadata"]["plot"] = float("nan")
    (folder / "=1+1/work.ipynb").write_text(json.dumps(saved), "utf-16")
    before = contents(folder)
    graded = grade(folder, "--jobs", "2", "--timeout", "10min")
    assert contents(folder) == before
    return graded


@pytest.mark.parametrize(
    ("student", "score", "note"),
    [
        ("perfect", 8, ""),
        ("blank", 0, ""),
        ("half", 2, "code cell 3 raised ZeroDivisionError"),
        ("crashes", 1.5, "crashed"),
        ("eats", 1, "memory"),
        ("forges", 0, ""),
        ("missing", 0, "chapter 1 is missing"),
        ("damaged", 0, "it is damaged"),
        ("'=1+1", 2, ""),
    ],
)
def test_each_submission_gets_its_own_marks(rows, student, score, note):
    row = rows[student]
    assert (float(row["score"]), row["chapter_1"], row["total"]) == (score, row["score"], "8")
    assert note in row["notes"] and bool(note) == bool(row["notes"])


def test_the_sheet_has_a_column_for_each_exercise(rows):
    marks = [rows["half"][f"exercise_1_{n}"] for n in range(1, 9)]
    assert marks == ["1", "0.5", "0", "0", "0", "0.5", "0", "0"]
    assert rows["half"]["percent"] == "25"


def test_a_hang_costs_only_what_it_holds_up_and_leaves_no_process(tmp_path):
    folder, pid = tmp_path / "submissions", tmp_path / "pid"
    child = f"""\
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
print(child.pid, file=open({str(pid)!r}, "w"), flush=True)"""
    hand_in(folder / "cell", START, "import time; time.sleep(600)", FIRST)
    hand_in(folder / "function", START, "import time\nceiling = lambda *_: time.sleep(600)", FIRST)
    hand_in(folder / "deaf", START, FIRST, child, DEAF, CEILING)
    rows = grade(folder, "--timeout", "8", "--jobs", "3")
    assert {row["score"] for row in rows.values()} == {"1"}
    assert "code cell 2 ran out of time" in rows["cell"]["notes"]
    assert "ceiling ran out of time" in rows["function"]["notes"]
    assert "stopped for lack of time" in rows["deaf"]["notes"]
    left = (p for p in psutil.process_iter(["status"]) if p.pid == int(pid.read_text()))
    assert {p.info["status"] for p in left} <= {psutil.STATUS_ZOMBIE}


def test_memory_is_counted_over_all_of_a_notebooks_processes(tmp_path):
    eater = "import time; heap = b'x' * 2**27; time.sleep(600)"
    spawn = f"for _ in range(4): child = subprocess.Popen([sys.executable, '-c', {eater!r}])"
    hand_in(tmp_path / "in/a", START, FIRST, "import subprocess, sys", f"{spawn}\nchild.wait()")
    row = grade(tmp_path / "in", "--memory", "500MB", "--timeout", "10min")["a"]
    assert row["score"] == "1" and "lack of memory" in row["notes"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *((name, f"'{name}") for name in ("=a()", "+1", "-a", "@a", " =a", "007", "3-4", "1e5")),
        *((name, name) for name in ('Ré, "Z"', "李", "20261234", "01-ann", "a\nb")),
    ],
)
def test_names_stay_text(name, shown):
    sheet = as_csv([Grade(name, {"01": {"1.1": 1.0}}, [name])]).decode("utf-8-sig")
    (row,) = csv.DictReader(sheet.splitlines(keepends=True))
    assert row["student"] == row["notes"] == shown


def test_only_an_unchanged_kind_of_sheet_is_replaced(tmp_path, cli):
    (tmp_path / "in/a").mkdir(parents=True)
    assert grade(tmp_path / "in", "--chapter", "1") == grade(tmp_path / "in", "--chapter", "01")
    sheet = tmp_path / "grades.csv"
    for work in ("my thesis", sheet.read_text().replace("notes", "notes,essay")):
        sheet.write_text(work)
        status, _, error = cli("grade", tmp_path / "in", "--output", sheet)
        assert (status, sheet.read_text()) == (2, work) and "left as it is" in error


def test_missing_chapters_make_one_note(tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    row = grade(tmp_path / "in", "--chapter", "1", "--chapter", "3")["a"]
    assert row["notes"] == "chapters 1, 3 are missing"


def test_marks_corrected_by_hand_are_kept(tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    for _ in range(2):
        grade(tmp_path / "in", "--chapter", "1")
    (sheet,) = tmp_path.glob("*.csv")
    sheet.write_bytes(corrected := sheet.read_bytes().replace(b"a,0,", b"a,5,"))
    assert grade(tmp_path / "in", "--chapter", "1")["a"]["score"] == "0"
    assert (tmp_path / "grades.earlier.csv").read_bytes() == corrected


@pytest.mark.parametrize("answer", [4, np.int64(4), "4"])
def test_a_number_chooses_the_option_that_it_chose_in_the_notebook(answer):
    sent = json.loads(json.dumps(as_data(answer)))
    assert count_right(Choice("4", {"4": "", "8": ""}), sent) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "not a folder"),
        (["in/a"], "no subfolders"),
        (["in", "--chapter", "99"], "no exercises"),
        (["in", "--timeout", "0"], "positive"),
        (["in", "--memory", "2"], "no unit"),
        (["in", "--memory", "1MB"], "No notebook can be run"),
    ],
)
def test_bad_usage_writes_no_grades(tmp_path, monkeypatch, cli, arguments, cause):
    hand_in(tmp_path / "in/a", START)
    monkeypatch.chdir(tmp_path)
    status, _, error = cli("grade", *arguments)
    assert status == 2 and cause in error
    assert list(tmp_path.iterdir()) == [tmp_path / "in"]
