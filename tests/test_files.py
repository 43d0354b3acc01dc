import os
from pathlib import Path

import pytest

from bookkit import files
from bookkit.errors import InputError
from bookkit.home import PACKAGED_BOOK, Book, book_to_change, find_book

TEXT = '{\n "b": [1.0, 2.5],\n "a": "µs"\n}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_how_a_file_was_saved_changes_no_digest(tmp_path, encoding, line_end):
    path = tmp_path / "x.json"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert files.digest(files.read_json(path)) == files.digest({"a": "µs", "b": [1, 2.5]})


def test_the_canonical_form_is_the_documented_one():
    # printf '{"a":1,"b":[2.5]}' | sha256sum
    assert (
        files.digest({"b": [2.5], "a": 1.0})
        == "1d97f1c6350e2d952e3db713f3d5e3b3992bc269e1e2351d30c1b917ee185bde"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"a": 1, "a": 2}', "duplicate key 'a'"),
        (b'{"a": NaN}', "NaN is not a finite"),
        (b'{"a": 1e999}', "not a finite"),
        (b'{"a": [1, 2', "ends too early"),
        (b"", "ends too early"),
        (b'{"a" 1}', "line 1, column 6"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{\n"\xe9"', "line 2 is not valid UTF-8.*Save the file as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_names_the_file_and_the_cause(tmp_path, data, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(data)
    with pytest.raises(InputError, match=rf"bad\.json.*{cause}"):
        files.read_json(path)


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "large"
    path.write_bytes(b"12345")
    assert files.read_bytes(path, limit=5) == b"12345"
    with pytest.raises(InputError, match="larger than the limit"):
        files.read_bytes(path, limit=4)


def test_an_output_may_replace_only_its_own_kind_and_never_an_input(tmp_path):
    kind = files.FileKind("a table", lambda data: data.startswith(b"name,"))
    table, essay, empty, link = (tmp_path / name for name in ("table", "essay", "empty", "link"))
    table.write_text("name,time")
    essay.write_text("Once")
    empty.touch()
    link.hardlink_to(table)
    for path in (table, empty, tmp_path / "new/folder/table", Path(os.devnull)):
        files.require_replaceable(path, kind, [essay, None])
    refusals = {essay: "is not a table", link: "is an input", tmp_path: "is a folder"}
    for path, cause in {**refusals, essay / "inside": "cannot be written"}.items():
        with pytest.raises(InputError, match=cause):
            files.require_replaceable(path, kind, [table])


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = tmp_path / "x.json"
    files.write_json(path, {"old": [1, 2]})

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_json(path, {"new": 1})
    assert files.read_json(path) == {"old": [1, 2]}
    assert list(tmp_path.iterdir()) == [path]


def test_the_nearest_book_wins_over_the_checkout(tmp_path):
    assert find_book(tmp_path).root == Path(__file__).resolve().parents[1]
    (tmp_path / "claims").mkdir()
    (tmp_path / "_toc.yml").touch()
    assert find_book(tmp_path / "claims").root == tmp_path.resolve()


def test_the_installed_copy_is_never_written(monkeypatch):
    monkeypatch.setattr("bookkit.home.enclosing_book", lambda: Book(PACKAGED_BOOK))
    with pytest.raises(InputError, match="read-only"):
        book_to_change("lock claims")


@pytest.mark.parametrize("command", ["lock", "refresh", "supersede c01-no-such-001"])
def test_an_authors_step_outside_a_project_leaves_the_checkout_alone(
    command, tmp_path, monkeypatch, cli
):
    monkeypatch.chdir(tmp_path)
    status, _, error = cli(*command.split())
    assert status == 2 and "is not in a project" in error
