"""From nothing to a paper whose speed-up is a verified claim."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import yaml

from bookkit import files
from bookkit.book import new_project
from bookkit.measure import Case, time_interleaved
from bookkit.registry import Registry

TITLE = 'Heaps & "sorts": 100% {faster} #1 für alle'


def measure(project, speedup):
    """Run measure.py with set times. On a busy machine, real ones can change the verdict."""

    def with_set_times(calls, **options):
        cases = {
            name: Case(call, inner_loops=1, stopwatch=lambda batch, seconds=seconds: seconds)
            for (name, call), seconds in zip(calls.items(), (0.02 * speedup, 0.02), strict=True)
        }
        return time_interleaved(cases, **options)

    with chdir(project), patch("bookkit.measure.time_interleaved", with_set_times):
        runpy.run_path("measure.py", run_name="__main__")
    return []


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("made") / "my-paper"
    with patch.object(new_project, "_measure", lambda draft: measure(draft, speedup=7.8)):
        new_project.create_project(root, TITLE, "The R&D group")
    return root


@pytest.fixture
def root(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "my-paper"))
    return tmp_path / "my-paper"


def test_init_fills_an_empty_repository_and_says_what_comes_next(tmp_path, monkeypatch, cli):
    (tmp_path / "my-paper/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "my-paper")
    status, out, _ = cli("init", ".")
    assert (status, "Next:" in out, "  paper.tex\n" in out) == (0, True, True)
    assert cli("check", "--strict")[::2] == (0, "")
    assert r"\title{My paper}" in (tmp_path / "my-paper/paper.tex").read_text()
    claim = Registry(tmp_path / "my-paper").verify("c01-speedup-001")
    assert claim["command"] == "python measure.py"
    assert len(set(claim.data("run")["series"]["baseline"]["samples"])) > 1


@pytest.mark.parametrize("name", ["mine", "mine/thesis.tex", "mine/.env"])
def test_a_folder_that_holds_other_things_is_refused(tmp_path, cli, name):
    files.write_text(tmp_path / name, "Mine.")
    assert cli("init", tmp_path / "mine")[0] == 2
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]


def test_it_builds_at_once(root, cli):
    status, _, err = cli("build")
    assert status == 0, err
    page = (root / "_build/html/claims/c01-speedup-001.html").read_text("utf-8")
    assert "version 0.1" in page


def test_any_changed_digit_of_the_paper_fails_with_its_file_and_line(root, cli):
    paper = (root / "paper.tex").read_text()
    start = paper.index(r"\begin{document}")
    typed = re.search(r"\{speedup\}\{([\d.]+)", paper)
    for at in (*range(*typed.span(1)), paper.index("001", start) + 2):
        if paper[at].isdigit():
            changed = paper[:at] + str((int(paper[at]) + 1) % 10) + paper[at + 1 :]
            (root / "paper.tex").write_text(changed)
            status, out, _ = cli("check", "README.md", "paper.tex")
            line = paper.count("\n", 0, at) + 1
            assert (status, out.partition(": ")[0]) == (1, f"paper.tex, line {line}")


def test_a_new_measurement_reaches_the_paper_before_and_after_publication(root, cli):
    measure(root, speedup=5.2)
    assert cli("check")[0] == 1
    for step in ("refresh", "lock"):
        status, out, err = cli(step)
        assert status == 0, out + err
    assert r"{speedup}{5.2$\times$}" in (root / "paper.tex").read_text()
    for speedup in (11.4, 3.1, 6.6):
        with pytest.raises(SystemExit) as refusal:
            measure(root, speedup)
        command = re.search("`bookkit (supersede .*)`", str(refusal.value))[1]
        status, out, err = cli(*command.split())
        assert status == cli("lock")[0] == 0, out + err
        assert rf"{{speedup}}{{{speedup}$\times$}}" in (root / "paper.tex").read_text()
    assert "-001" not in (root / "paper.tex").read_text() + (root / "claims.tex").read_text()


@pytest.mark.parametrize("name", ["paper.tex", "chapters/index.md"])
def test_nothing_is_published_while_a_sentence_disagrees_with_its_claim(root, cli, name):
    (root / name).write_text((root / name).read_text("utf-8").replace("7.8", "9.9"), "utf-8")
    status, _, error = cli("lock")
    assert status == 1 and name in error
    assert not Registry(root).locked


def test_the_manuals_own_speed_up_becomes_a_claim(root, cli):
    manual = files.read_text(Path(__file__).parents[2] / "docs/paper.md")
    script, claim = re.findall(r"```(?:python|json)\n(.*?)```", manual, re.DOTALL)
    files.write_text(root / "copying.py", script)
    files.write_text(root / "claims/c01-copying-001.json", claim)
    subprocess.run([sys.executable, "copying.py"], check=True, capture_output=True)
    assert cli("refresh")[0] == 0
    assert "{c01-copying-001}{low_speedup}" in (root / "claims.tex").read_text()


def test_citations_name_the_book_that_owns_the_claim(root, cli):
    config = (root / "_config.yml").read_text("utf-8")
    files.write_text(root / "_config.yml", config.replace('""', "https://example.org/heaps"))
    (own,) = json.loads(cli("cite", "c01-speedup-001", "--format", "csl-json")[1])
    assert (own["container-title"], own["version"]) == (TITLE, "0.1")
    assert own["URL"] == "https://example.org/heaps/claims/c01-speedup-001.html"
    (other,) = json.loads(cli("cite", "c01-roofline-001", "--format", "csl-json")[1])
    assert other["container-title"] == "Is This Number Right?"
    assert cli("cite", "c01-speedup-001")[1].isascii()


def test_the_workflow_checks_and_builds(root):
    workflow = yaml.safe_load((root / ".github/workflows/check.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["check"]["steps"] if "run" in step]
    assert commands[1:] == ["bookkit check --strict", "bookkit build"]


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        (None, "bookkit==9.9"),
        ({"url": "file:///home/me/bookkit.whl"}, None),
        (
            {"url": "https://example.org/b.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "bookkit @ git+https://example.org/b.git@abc",
        ),
    ],
)
def test_the_workflow_installs_bookkit_from_where_this_one_came(monkeypatch, origin, expected):
    package = SimpleNamespace(version="9.9", read_text=lambda name: origin and json.dumps(origin))
    monkeypatch.setattr(new_project, "distribution", lambda name: package)
    assert new_project.requirement() == expected
