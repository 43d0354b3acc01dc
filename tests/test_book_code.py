import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from projects import CLAIM, FUNCTIONS, write_project

from bookkit import ClaimError, book_code, verify_claim
from bookkit.book.exercises.versions import load_questions
from bookkit.book.prose.check import check_book
from bookkit.errors import InputError
from bookkit.files import write_json, write_text
from bookkit.home import Book, packaged_book
from bookkit.measure import protocol_names
from bookkit.registry import Draft, Registry

MINE, PACKAGED = "c01-mine-001", "c01-roofline-001"
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(write_project(tmp_path / "paper"))
    return tmp_path / "paper"


def peak(root):
    return Registry(root).verify(MINE).value("peak_flop_per_second")


@pytest.mark.parametrize("code", ["analysis", "code", "src/mine", "my code", "claims"])
def test_a_project_builds_on_the_packaged_book_whatever_its_folder_is_called(tmp_path, code):
    assert peak(write_project(tmp_path, code)) == 2e12
    assert not check_book(tmp_path).findings
    assert hasattr(__import__("code"), "interact")


def test_two_books_with_code_of_one_name_keep_their_own(tmp_path):
    books = [write_project(tmp_path / str(factor), factor=factor) for factor in (1, 3)]
    assert [peak(book) for book in books * 2] == [2e12, 6e12] * 2


def test_code_may_import_itself_by_its_name_and_a_notebook_may_import_it(project):
    absolute = FUNCTIONS.replace("..arithmetic", "analysis.arithmetic")
    write_text(project / "analysis/chapter/claims/other.py", absolute)
    write_json(project / f"claims/{MINE}.json", CLAIM | {"function": "other.ridge"})
    Draft(project).save()
    assert peak(project) == 2e12
    assert book_code.own_module("arithmetic").FACTOR == 1
    with pytest.raises(InputError, match="has no module 'absent'"):
        book_code.own_module("absent")


def test_own_functions_hide_the_packaged_books_only_from_own_claims(project):
    hiding = FUNCTIONS.replace("def ridge", "def three_kernels")
    write_text(project / "analysis/claims/roofline.py", hiding)
    del sys.modules["analysis.claims.roofline"]
    write_json(project / f"claims/{MINE}.json", CLAIM | {"function": "roofline.three_kernels"})
    Draft(project).save()
    assert peak(project) == 2e12
    assert verify_claim(PACKAGED).digest == Registry(packaged_book().root).locked[PACKAGED]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("analysis/claims/new.py", "def (", r"new.py cannot be imported \(SyntaxError"),
        ("analysis/claims/new.py", "raise SystemExit", "new.py cannot be imported"),
        ("analysis/claims/new.py", "def ridge(): ...", "unknown function 'new.ridge'"),
        ("analysis/claims/new.py", FUNCTIONS.replace("function()", "function"), "its brackets"),
        ("analysis/more/claims/roofline.py", "", "have one name"),
        ("_config.yml", "bookkit: {code: absent, devices: devices}", "neither a folder"),
    ],
)
def test_faulty_code_is_named(project, name, text, message):
    write_text(project / name, text)
    write_json(project / f"claims/{MINE}.json", CLAIM | {"function": "new.ridge"})
    with pytest.raises(ClaimError, match=message):
        Draft(project).save()


@pytest.mark.parametrize("function", ["os.system", "arithmetic.FACTOR", "roofline.claim_function"])
def test_a_claim_can_name_only_a_claim_function(project, function):
    write_json(project / f"claims/{MINE}.json", CLAIM | {"function": function})
    with pytest.raises(ClaimError, match="unknown function"):
        Draft(project).save()


def test_a_projects_protocol_runs_when_it_is_named(project, cli):
    assert "small-sum" not in protocol_names()
    assert {"small-sum", "roofs", "noise"} <= set(protocol_names(Book(project)))
    assert cli("measure", "--protocol", "small-sum", "--output", "run.json")[0] == 0
    assert len(json.loads((project / "run.json").read_text())["series"]["sum"]["samples"]) == 3


def test_a_chapters_key_is_found_by_the_chapters_name(project):
    write_text(project / "chapters/02-first-steps.md", "# First steps")
    write_text(project / "analysis/first_steps/key.py", "KEY = {'mine': None}")
    assert list(load_questions("02").key) == ["mine"]
    assert "intensity" in load_questions("01").key


def test_each_claim_is_cited_as_its_own_books(project, cli):
    mine, packaged = (cli("cite", claim)[1] for claim in (MINE, PACKAGED))
    assert "A Paper}, version 2.10" in mine and "https://paper.example/claims/" in mine
    assert "Is This Number Right?" in packaged and "paper" not in packaged.lower()


@pytest.fixture
def downloaded(project):
    """A folder in which every file of code leaves a mark when it runs."""
    shutil.copy(FIXTURES / "benchmark-tools/hyperfine.json", project)
    write_text(project / "chapters/01-roofline.md", "# A chapter")
    names = ["__init__", "claims/roofs", "claims/timing", "protocols/roofs", "roofline/key"]
    for path in (*project.rglob("*.py"), *(project / f"analysis/{name}.py" for name in names)):
        before = path.read_text() if path.exists() else ""
        write_text(path, f"open({str(project / 'ran')!r}, 'w').close()\n{before}")
    return project


def run(folder, *commands):
    """Run commands in one fresh process, started as the installed script is."""
    program = (
        "import sys\nfrom bookkit.cli import main\n"
        # A sweep out to main memory would take most of a minute.
        "from bookkit.measure import sweep_plan\n"
        "sweep_plan.largest_working_set = lambda *_: 2**20\n"
        "for command in sys.argv[1:]:\n"
        "    try: main(command.split())\n"
        "    except SystemExit as stop: assert not stop.code, command\n"
    )
    words = [sys.executable, "-P", "-c", program, *commands]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_commands_that_are_not_about_a_folder_run_none_of_its_code(downloaded):
    run(
        downloaded / "chapters",
        "judge --device t4 --kernel gemm --shape 512 --dtype fp32 --time 1ms",
        "judge --device ../devices/widget.yaml --dtype fp32 --rate 1TFLOP/s",
        "compare ../hyperfine.json ../hyperfine.json",
        "devices",
        "measure --quick",
        "judge --device local --dtype fp32 --rate 1GFLOP/s",
        "show",
        f"show {PACKAGED}",
        "cite c08-gpu-roofs-001",
        "lab mine --no-open",
    )
    assert not (downloaded / "ran").exists()
    run(downloaded, f"show {MINE}")
    assert (downloaded / "ran").exists()


def test_a_folder_cannot_run_its_code_by_taking_a_packaged_id(downloaded):
    stored = json.loads((downloaded / f"claims/{MINE}.json").read_text())
    stored["inputs"]["intensity"] = {"value": 20, "unit": "FLOP/B", "role": "supposed"}
    write_json(downloaded / f"claims/{PACKAGED}.json", stored | {"id": PACKAGED})
    done = run(downloaded, f"show {PACKAGED}", f"cite {PACKAGED}")
    assert "hypothetical machine" in done.stdout and "--book" in done.stderr
    assert not (downloaded / "ran").exists()
    assert "widget" in run(downloaded, f"show {PACKAGED} --book .").stdout
    assert (downloaded / "ran").exists()


@pytest.mark.parametrize("name", ["_config.yml", "claims/lock.json"])
def test_a_damaged_folder_does_not_stop_a_packaged_citation(project, cli, name):
    (project / name).write_text("{[")
    assert cli("cite", PACKAGED)[0] == cli("show", PACKAGED)[0] == 0


def test_python_m_bookkit_imports_nothing_from_the_working_folder(downloaded):
    shutil.copy(downloaded / "analysis/__init__.py", downloaded / "yaml.py")
    subprocess.check_output([sys.executable, "-m", "bookkit", "devices", "t4"], cwd=downloaded)
    assert not (downloaded / "ran").exists()
