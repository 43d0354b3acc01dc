"""The README and docs/ say what is so: their commands and programs run, and their links lead on."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import needs
import pytest
import yaml
from manual import PAGES, ROOT, SLOW, blocks, check_output, commands
from trace_files import TraceFile

from bookkit.book.staging import stage
from bookkit.cli import find_commands, main
from bookkit.measure.storage import own_run_path

# These need a browser or a GPU. They have tests of their own, so here only their options are read.
NOT_HERE = re.compile(rf"bookkit (lab|measure --gpu)|{SLOW.pattern}")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the book, with the files and the profile that the examples suppose."""
    book = tmp_path / "book"
    stage(ROOT, book)
    (book / "results.csv").write_text("n,time_ms\n256,0.2\n512,1.5\n")
    (book / "bare.csv").write_text("8192,64,64,0.0296,first\n8192,128,128,0.0310,second\n")
    shutil.copy(next(ROOT.glob("tests/fixtures/**/google-benchmark.json")), book / "gbench.json")
    suite = ROOT / "tests/fixtures/benchmark-tools/pytest-benchmark.json"
    for name in ("before.json", "after.json"):
        shutil.copy(suite, book / name)
    (book / "submissions/a-student").mkdir(parents=True)
    shutil.copy(ROOT / "chapters/exercises/01-roofline.ipynb", book / "submissions/a-student")
    trace = TraceFile()
    trace.run("aten::addmm", 100, 200, [4096], [4096, 4096], [4096, 4096], "1", "1")
    trace.save(book / "trace.json.gz")
    monkeypatch.setenv("BOOKKIT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(book)
    (tmp_path / "data").mkdir()
    for protocol in ("roofs", "gpu"):
        shutil.copy(ROOT / f"measurements/{protocol}.json", own_run_path(protocol))


def has_examples(page):
    return any("bookkit" in block for block in blocks(page, "console|sh|python"))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, folder, capsys, monkeypatch):
    for block in blocks(page, "console|sh"):
        printed = ""
        for words in commands(block):
            if words[0] == "cd":
                monkeypatch.chdir(words[1])
                continue
            if words[0] == "python":
                subprocess.run([sys.executable, *words[1:]], check=True)
                continue
            assert words[0] == "bookkit"
            only_parse = ["--help"] if NOT_HERE.fullmatch(" ".join(words)) else []
            with pytest.raises(SystemExit) as stop:
                main([*words[1:], *only_parse])
            output = capsys.readouterr()
            assert stop.value.code == 0, (words, output.err)
            printed += output.out
            if only_parse:
                options = (word for word in words if word.startswith("--"))
                assert all(re.search(rf"{option}\b", output.out) for option in options), words
            else:
                check_output(words, *output)
        if block.startswith("$ "):
            lines = block.splitlines()
            for shown in (line for line in lines if not line.startswith(("$ ", "..."))):
                assert " ".join(shown.split()) in " ".join(printed.split())
    if program := "\n".join(blocks(page, "python")):
        if "import torch" in program:
            needs.module("torch")
        run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert run.returncode == 0, run.stderr


@each_page
def test_the_commands_files_and_data_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    spans = re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", text, flags=re.S))
    mentions = [span.split()[1:] for span in spans if re.match("bookkit [a-z]", span)]
    for name, *rest in mentions:
        options = {option for each in find_commands([name])[name].params for option in each.opts}
        assert set(re.findall(r"--[\w-]+", " ".join(rest))) <= options, (name, rest)
    # A capital stands for a name of the reader's.
    paths = re.findall(r"(?:^| )((?:bookkit|tests|benchmarks)/[a-z_./]+)(?= |$)", " ".join(spans))
    assert [path for path in paths if not (ROOT / path).exists()] == []
    data = [yaml.safe_load(block) for block in blocks(page, "yaml|json")]
    assert all(isinstance(each, dict) for each in data)
    assert mentions or paths or data or has_examples(page), "Nothing on this page is checked."


@each_page
def test_the_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, (name, anchor)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
