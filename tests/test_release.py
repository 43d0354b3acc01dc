"""The package as a user installs it, run in an empty folder. `make test-release` runs these."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from manual import ROOT, check_output, slow_commands
from trace_files import TraceFile

pytestmark = pytest.mark.release
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OLDEST, *_, NEWEST = (line.rpartition(" ")[2] for line in PROJECT["classifiers"])
CHAPTERS = sorted(ROOT.glob("chapters/[0-9][0-9]-*.ipynb"))
CLAIM = "c01-roofline-001"


def run(*words, cwd=ROOT):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository(folder):
    """A repository of the checkout's files: uv cannot install from a shallow clone."""
    run("git", "init", "--quiet", folder)
    git = ["git", "--git-dir", folder / ".git", "--work-tree", ROOT]
    run(*git, "add", "--all")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, *identity, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "-m", "Snapshot")
    return folder


def install(package, python, resolution, folder):
    venv = folder / "venv"
    run(uv(), "venv", "--no-project", "--python", python, venv)
    options = ["--compile-bytecode", "--resolution", resolution, "--python", venv]
    # Named here, the dependencies are direct ones, which `lowest-direct` holds at their floors.
    run(uv(), "pip", "install", *options, package, *PROJECT["dependencies"], cwd=folder)
    return venv


def uv():
    return os.environ.get("UV") or shutil.which("uv")  # `uv run` sets UV to itself


@pytest.fixture(scope="module")
def oldest(tmp_path_factory):
    """A wheel, on the oldest Python and the oldest dependencies that the package allows."""
    assert PROJECT["requires-python"] == f">={OLDEST}"
    folder = tmp_path_factory.mktemp("oldest")
    run(uv(), "build", "--out-dir", folder / "dist")  # by way of the source distribution
    [wheel] = (folder / "dist").glob("*.whl")
    return install(wheel, OLDEST, "lowest-direct", folder)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return repository(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def newest(tmp_path_factory, source):
    """A git URL, on the newest Python and the newest dependencies."""
    folder = tmp_path_factory.mktemp("newest")
    return install(f"bookkit @ git+{source.as_uri()}", NEWEST, "highest", folder)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setenv("BOOKKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_the_installed_package_works_in_an_empty_folder(age, empty, request):
    venv = request.getfixturevalue(age)
    [package] = venv.glob("lib/*/site-packages/bookkit")
    installed = set(package.rglob("*"))

    def bookkit(command):
        return run(venv / "bin/bookkit", *command.split(), cwd=empty)

    program = f"import bookkit; print(bookkit.verify_claim('{CLAIM}').text('gemm_intensity'))"
    assert run(venv / "bin/python", "-c", program, cwd=empty) == "85.3 FLOP/B\n"
    assert CLAIM in bookkit(f"cite {CLAIM}")
    bookkit("measure --quick")
    verdict = bookkit(
        "judge --device local --kernel gemm --shape 512 --dtype fp32 --time 9s --json"
    )
    assert json.loads(verdict)["results"][0]["verdict"] == "below-bound"
    bookkit("lab mine --no-open")
    assert len(list((empty / "mine").glob("*.ipynb"))) == len(CHAPTERS) == 17
    (empty / "handed-in/a").mkdir(parents=True)
    shutil.copy(next((empty / "mine").glob("01-*.ipynb")), empty / "handed-in/a")
    bookkit("grade handed-in --output grades.csv")
    assert (empty / "grades.csv").read_text("utf-8-sig").splitlines()[1].startswith("a,")

    model = "judge --device h100-sxm --model llama-3.1-8b --phase decode --rate 150tok/s"
    assert bookkit(model).startswith("Near the bound")
    trace = TraceFile()
    trace.run("aten::addmm", 100, 200, [4096], [4096, 4096], [4096, 4096], "1", "1")
    trace.save(empty / "trace.json.gz")
    assert "aten::addmm" in bookkit("judge trace.json.gz --device h100-sxm")
    for name, time in (("old", 10), ("new", 20)):
        rows = "".join(f"a,{time + at / 100}\n" for at in range(20))
        (empty / f"{name}.csv").write_text("name,time_ms\n" + rows)
    (change,) = json.loads(bookkit("compare old.csv new.csv --json"))["comparisons"]
    assert change["verdict"] == "slower"
    bookkit("init paper")
    reproduce = [venv / "bin/bookkit", "reproduce", "--output", "mine"]
    run(*reproduce, cwd=empty / "paper")
    assert (empty / "paper/mine/index.html").is_file()

    bookkit("build --output site --chapter 09")
    assert "restrict" in (empty / "site/chapters/09-matmul-ladder.html").read_text("utf-8")
    assert set(package.rglob("*")) == installed


def title_of(chapter):
    cells = json.loads(chapter.read_text("utf-8"))["cells"]
    return re.search(r"^# (.*)", "".join("".join(cell["source"]) for cell in cells), re.M)[1]


def letters(text):
    return re.sub(r"[^a-z]", "", text.lower())


@pytest.mark.parametrize("command", slow_commands())
def test_the_manuals_slow_commands_run(command, newest, source, empty):
    words = command.split()
    if "--output" not in words:  # it writes into the book, so it needs one of its own
        run("git", "clone", "--quiet", source, empty)
    printed = run(newest / "bin/bookkit", *words[1:], cwd=empty)
    check_output(words, printed, "")
    if words[1] != "build" or "--chapter" in words:
        return
    site = Path(printed.splitlines()[0]).parent
    for chapter in CHAPTERS:
        page = (site / f"chapters/exercises/{chapter.stem}.html").read_text("utf-8")
        assert ('class="solution ' in page) != ("--no-solutions" in words), chapter.name
    if "--pdf" in words:
        text = run("pdftotext", printed.splitlines()[-1], "-")
        assert CLAIM in text and "??" not in text
        for number, chapter in enumerate(CHAPTERS, 1):
            assert letters(title_of(chapter)) in letters(text)
            assert f"Solution to Exercise {number}.1" in text
