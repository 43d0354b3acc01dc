"""Runs are held to their code, and the lock to its past."""

import shutil
import subprocess

import pytest
from measured_projects import RUN, make_project

from bookkit import files
from bookkit.book.prose.check import check_book
from bookkit.errors import ClaimError
from bookkit.measure.fingerprint import of_protocol
from bookkit.registry import Draft, Registry

CLAIM, LOCK = "claims/c01-pair-001.json", "claims/lock.json"


@pytest.fixture
def book(tmp_path):
    return make_project(tmp_path / "book")


def faults(book, kind="findings"):
    return [(found.code, found.message) for found in getattr(check_book(book.root), kind)]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_changed_protocol_fails_until_a_waiver_names_that_change(book):
    protocol, notes = book.root / "lab/protocols/pair.py", book.root / "measurements/runs.yml"
    assert faults(book) == []
    edit(protocol, '"none"', '"no warm-up"')
    [(code, message)] = faults(book)
    waiver = f"waived_for: {of_protocol('pair', book).digest}"
    assert code == "changed-code"
    assert "(measure in pair.py)" in message
    assert waiver in message

    notes.write_text(f"pair.json:\n  {waiver}\n")
    assert "has no reason" in faults(book)[0][1]
    notes.write_text(f"pair.json:\n  {waiver}\n  reason: Only the words changed.\n")
    assert faults(book) == []
    edit(protocol, "no warm-up", "cold")
    assert "again since its waiver" in faults(book)[0][1]
    protocol.unlink()
    assert "is gone" in faults(book)[0][1]


def test_a_run_from_before_fingerprints_warns_until_its_code_is_noted(book):
    run = files.read_json(book.root / RUN)
    code = run.pop("code")
    files.write_json(book.root / RUN, run)
    Draft(book.root).save()
    assert faults(book) == []
    [(_, advice)] = faults(book, "warnings")
    assert f"made_with: {code}" in advice

    (book.root / "measurements/runs.yml").write_text(f"pair.json:\n  made_with: {code}\n")
    assert faults(book, "warnings") == []
    edit(book.root / "lab/protocols/pair.py", '"none"', '"cold"')
    assert [code for code, _ in faults(book)] == ["changed-code"]


def remake(book, *, keep_seals):
    lock = files.read_json(book.root / LOCK)
    del lock["claims"]["c01-pair-001"]
    files.write_json(book.root / LOCK, lock if keep_seals else lock | {"seals": []})
    edit(book.root / CLAIM, "Two loops", "Two other loops")


def commit(root):
    def git(*words):
        who = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        return subprocess.check_output(["git", *who, *words], cwd=root, text=True).strip()

    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "A step")
    return git("rev-parse", "HEAD")


def test_the_seals_catch_a_remade_entry_with_no_git(book):
    Registry(book.root).lock()
    remake(book, keep_seals=True)
    with pytest.raises(ClaimError, match="c01-pair-001, published, has been deleted"):
        Registry(book.root).lock()
    lock = files.read_json(book.root / LOCK)
    lock["claims"]["c01-pair-001"] = Registry(book.root).digest("c01-pair-001")
    files.write_json(book.root / LOCK, lock)
    [(code, message)] = faults(book)
    assert (code, "now has another digest" in message) == ("changed-lock", True)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_catches_a_remade_entry_whose_seal_went_with_it(book):
    Registry(book.root).lock()
    commit(book.root.parent)  # The book is a folder inside its repository.
    remake(book, keep_seals=False)
    with pytest.raises(ClaimError, match="has been deleted"):
        Registry(book.root).lock()
    lock = files.read_json(book.root / LOCK)
    lock["claims"]["c01-pair-001"] = Registry(book.root).digest("c01-pair-001")
    files.write_json(book.root / LOCK, lock)
    assert [code for code, _ in faults(book)] == ["changed-lock"]

    remade = commit(book.root.parent)
    assert [code for code, _ in faults(book, "warnings")] == ["changed-lock"]
    edit(book.root / "_config.yml", "code: lab", "code: lab\n  checks: [findings]")
    assert [code for code, _ in faults(book)] == ["changed-lock"]
    files.write_json(book.root / LOCK, lock | {"since": remade})
    assert faults(book) == []
