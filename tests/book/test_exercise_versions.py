"""A saved notebook is marked against its own givens, after the book has changed them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bookkit.book.exercises import checker
from bookkit.errors import InputError
from bookkit.files import read_json, write_json
from bookkit.registry import Draft, Registry

ROOT = Path(__file__).parents[2]
OLD, NEW = "c01-fit-001", "c01-fit-002"
KEY = """\
from bookkit.book.exercises import Code, Pencil
KEY = {{
    "stored": Pencil("{0}#stored_bytes", {{"{0}#slips.checkpoints_only_bytes": "Add a segment."}}),
    "{1}": Code(abs, [(-1,)]),
}}
"""
REPORT = """\
import sys
from bookkit.book.exercises import checker
from bookkit.book.exercises.versions import publish_versions
from bookkit.home import find_book
print(publish_versions(find_book()))
for version in range(1, int(sys.argv[1]) + 1):
    for stored in ("7.5 GiB", "15 GiB", "4 GiB"):
        print(version, stored, checker("01", {"stored": stored}, version)("stored"))
    print(version, checker("01", {"size": abs}, version)("size"))
"""


def report(book, versions):
    command = [sys.executable, "-B", "-c", REPORT, str(versions)]
    run = subprocess.run(command, cwd=book, capture_output=True, text=True)
    return run.stdout + run.stderr


def test_each_version_is_marked_against_its_own_givens(tmp_path):
    (tmp_path / "_config.yml").write_text("bookkit:\n  code: [own]\n")
    write_json(tmp_path / "chapters/01-fit.ipynb", {"cells": []})
    write_json(tmp_path / "chapters/exercises/01-fit.ipynb", {"cells": []})
    key = tmp_path / "own/fit/key.py"
    key.parent.mkdir(parents=True)
    key.write_text(KEY.format(OLD, "size"))
    write_json(tmp_path / "claims/lock.json", {"format_version": 1, "claims": {}})
    claim = read_json(ROOT / "claims/c11-exercise-fit-001.json")
    write_json(tmp_path / f"claims/{OLD}.json", claim | {"id": OLD})
    Draft(tmp_path).save()
    Registry(tmp_path).lock()
    assert report(tmp_path, 1).startswith("{'01': 1}\n1 7.5 GiB ✓")

    claim["inputs"]["activation"]["value"] *= 2
    write_json(tmp_path / f"claims/{NEW}.json", claim | {"id": NEW, "supersedes": OLD})
    Draft(tmp_path).save()
    key.write_text(KEY.format(NEW, "magnitude"))
    published = shutil.copy(key.with_name("versions.json"), tmp_path)
    assert "Keep it in RETIRED" in report(tmp_path, 1)

    shutil.copy(published, key.parent)
    key.write_text(KEY.format(NEW, "magnitude") + 'RETIRED = {"size": KEY["magnitude"]}')
    printed = report(tmp_path, 2)
    for line in ("{'01': 2}", "1 7.5 GiB ✓", "1 15 GiB ✗", "2 7.5 GiB ✗", "2 15 GiB ✓"):
        assert line in printed
    assert "1 4 GiB ✗ stored: Add a segment." in printed
    assert "1 ✓ size" in printed and "2 ✗ size: No exercise asks" in printed
    assert len(read_json(key.with_name("versions.json"))) == 2


def test_a_notebook_from_a_later_release_says_so():
    with pytest.raises(InputError, match="Upgrade bookkit"):
        checker("01", {}, version=99)
