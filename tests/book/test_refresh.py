"""Refresh renews what followed a field, and nothing else."""

import codecs
import json

import pytest
from prose_books import (
    CLAIM,
    PAPER,
    FieldBook,
    code,
    copy_minibook,
    interrupt_at_each_write,
    link,
    paper_project,
    replace_in,
)

from bookkit import files
from bookkit.book.execute import execute_notebook
from bookkit.book.prose import pages
from bookkit.book.prose.check import check_book, check_project
from bookkit.book.refresh import refresh_numbers
from bookkit.cli import main
from bookkit.errors import CheckError, ClaimError
from bookkit.registry import Draft, Registry


@pytest.fixture
def book(tmp_path):
    return FieldBook(tmp_path)


def renew(book, text, name, value):
    """Bind `text` to a claim that refers to the field `name`, change that field, and refresh."""
    claim = files.read_json(book.root / f"claims/{CLAIM}.json")
    user = claim | {"id": "c01-user-001"}
    user["inputs"] = claim["inputs"] | {"x": {"ref": f"claim:{CLAIM}#{name}"}}
    files.write_json(book.root / "claims/c01-user-001.json", user)
    Draft(book.root).save()
    book.write(text.replace("@", "claim:c01-user-001#x"))
    claim["inputs"][name]["value"] = value
    files.write_json(book.root / f"claims/{CLAIM}.json", claim)
    refresh_numbers(book.root)
    return pages.read_cells(book.page)[0].source.replace("claim:c01-user-001#x", "@")


@pytest.mark.parametrize(
    ("name", "value", "before", "after"),
    [
        ("rate", 98.26, "[141.7 GB/s](@), [0.14 TB/s](@)", "[98.3 GB/s](@), [0.10 TB/s](@)"),
        ("rate", 1.3, "[**142** GB/s](@)", "[**1.3** GB/s](@)"),
        ("order", 23456, "[1,249](@); [1249](@)", "[23,456](@); [23456](@)"),
        ("order", 3456, "[about 1200](@)", "[about 3500](@)"),
        ("weights", 13 * 10**9, "[7 billion](@)", "[13 billion](@)"),
        ("loss", 4.06, "[−3.2](@)", "[4.1](@)"),
        ("bandwidth", 2e12, "[5×10¹¹ B/s](@), [5e11 B/s](@)", "[2×10¹² B/s](@), [2e12 B/s](@)"),
        ("low", 0.62, "[70](@) to [90%](#high)", "[62](@) to [90%](#high)"),
        ("time", 2e-5, "| t (µs) |\n|-|\n| [13.0](@) |", "| t (µs) |\n|-|\n| [20.0](@) |"),
        ("order", 2048, r"$\href{@}{1{,}249}$", r"$\href{@}{2{,}048}$"),
        (
            "bandwidth",
            3e9,
            r"$\href{@}{5\times10^{11}\,\text{B/s}}$",
            r"$\href{@}{3\times10^{9}\,\text{B/s}}$",
        ),
    ],
)
def test_a_number_is_renewed_in_its_own_style(book, name, value, before, after):
    assert renew(book, before, name, value) == link(after)
    assert check_book(book.root).findings == []


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("rate", 98.26, "A typo: [147.1 GB/s](@)"),
        ("rate", 98.26, "[over 100 GB/s](@)"),
        ("two", 3, "[twice](@) as fast"),
        ("quarter", 0.3, "[1/4](@)"),
        ("regime", "compute bound", "[memory bound](@)"),
    ],
)
def test_a_typo_a_bound_and_a_word_are_left_for_the_author(book, name, value, text):
    assert renew(book, text, name, value) == text
    assert len(check_book(book.root).findings) == 1


def test_refresh_follows_a_changed_input_through_prose_captions_and_outputs(
    tmp_path, monkeypatch, capsys
):
    root = copy_minibook(tmp_path)
    monkeypatch.chdir(root)
    replace_in(root / "claims/c01-product-001.json", '"value": 512', '"value": 768')
    replace_in(root / "chapters/01-roofline.ipynb", "[512]", "[768]")
    files.write_text(
        root / "chapters/note.md", "At [85.3 FLOP/B](claim:c01-product-001#gemm_intensity)."
    )
    with pytest.raises(SystemExit) as stopped:
        main(["refresh", "--chapter", "01"])
    out = capsys.readouterr().out
    assert stopped.value.code == 0, out
    assert "  - At 85.3 FLOP/B.\n  + At 128.0 FLOP/B.\n" in out
    assert "  + The product lies right of the ridge, at 128.0 FLOP/B.\n" in out
    assert "Intensity: 128 FLOP/B" in (root / "chapters/01-roofline.ipynb").read_text()


def test_a_corrected_catalogue_fact_is_renewed_where_a_claim_knew_the_old_value(tmp_path):
    root = copy_minibook(tmp_path)
    path = root / "claims/c01-product-001.json"
    claim = files.read_json(path)
    claim["inputs"]["bandwidth"] |= {"value": 3.0, "unit": "TB/s"}
    files.write_json(path, claim)
    replace_in(root / "chapters/index.md", "3.35 TB/s", "3.00 TB/s")
    refresh_numbers(root)
    assert "[3.35 TB/s]" in (root / "chapters/index.md").read_text()


def test_a_published_claim_is_never_rewritten(tmp_path):
    root = copy_minibook(tmp_path)
    Registry(root).lock()
    replace_in(root / "claims/c01-product-001.json", '"value": 512', '"value": 768')
    stored = {path: path.read_bytes() for path in root.rglob("*.*")}
    assert refresh_numbers(root) == []
    assert stored == {path: path.read_bytes() for path in stored}


def test_nothing_is_written_if_a_claim_cannot_be_recomputed(tmp_path):
    root = copy_minibook(tmp_path)
    replace_in(root / "claims/c01-product-001.json", '"value": 512', '"value": 768')
    replace_in(root / "claims/c01-exercises-001.json", "three_kernels", "absent")
    stored = {path: path.read_bytes() for path in root.rglob("*.*")}
    with pytest.raises(ClaimError, match="unknown function"):
        refresh_numbers(root)
    assert stored == {path: path.read_bytes() for path in stored}


def change_the_order(root):
    replace_in(root / "claims/c01-product-001.json", '"value": 512', '"value": 768')


def test_a_page_saved_during_a_refresh_is_not_garbled(tmp_path, monkeypatch):
    root = copy_minibook(tmp_path)
    note, text = (
        root / "chapters/note.md",
        "At [85.3 FLOP/B](claim:c01-product-001#gemm_intensity).",
    )
    files.write_text(note, text)
    change_the_order(root)

    def check_then_save(root, **options):
        report = check_project(root, **options)
        if note.read_text() == text:
            files.write_text(note, f"A new sentence. {text}")
        return report

    monkeypatch.setattr("bookkit.book.refresh.check_project", check_then_save)
    refresh_numbers(root)
    assert note.read_text() == f"A new sentence. {text}"


def test_a_notebook_that_jupyter_refuses_does_not_stop_the_renewal(tmp_path):
    root = copy_minibook(tmp_path)
    page = root / "chapters/01-roofline.ipynb"
    replace_in(page, '"cell_type": "markdown",', '"cell_type": "markdown", "outputs": [],')
    change_the_order(root)
    refresh_numbers(root)
    assert "[128.0 FLOP/B]" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "placeholders",
    [{"result": None}, {"units": None}, {"units": "TODO"}, {"result": {"gemm_intensity": "TODO"}}],
)
def test_placeholders_in_a_claim_are_filled_in(tmp_path, placeholders):
    path = copy_minibook(tmp_path) / "claims/c01-product-001.json"
    claim = files.read_json(path)
    files.write_json(path, claim | placeholders)
    refresh_numbers(path.parents[1])
    assert files.read_json(path) == claim


@pytest.mark.parametrize(
    ("name", "entry", "words"),
    [
        ("bandwidth", {"value": 3, "unit": "GB", "role": "supposed"}, "in GB, .* like B/s"),
        ("bandwidth", {"ref": "device:h100-sxm#fp32_vector"}, "in TFLOP/s, .* like B/s"),
        ("order", {"value": 512, "unit": "MiB", "role": "supposed"}, "asks for a count"),
        ("order", {"value": "512", "unit": "", "role": "supposed"}, "without quotes"),
    ],
)
def test_an_input_of_the_wrong_kind_never_reaches_the_prose(tmp_path, name, entry, words):
    root = copy_minibook(tmp_path)
    claim = files.read_json(root / "claims/c01-product-001.json")
    claim["inputs"][name] = entry
    files.write_json(root / "claims/c01-product-001.json", claim)
    with pytest.raises(ClaimError, match=words):
        refresh_numbers(root)


def test_a_result_too_large_for_a_float_is_a_finding(tmp_path):
    path = copy_minibook(tmp_path) / "claims/c01-product-001.json"
    claim = files.read_json(path)
    claim["result"]["gemm_intensity"] = 10**400
    files.write_json(path, claim)
    assert "result.gemm_intensity is stored as" in check_book(path.parents[1]).findings[0].message


def test_a_paper_is_renewed_in_its_own_style_and_keeps_its_line_ends(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(root := paper_project(tmp_path))
    replace_in(root / "chapters/01-roofline.ipynb", "[512]", "[768]")
    change_the_order(root)
    status, out, _ = cli("refresh")
    assert status == 0, out
    paper = (root / "paper/main.tex").read_bytes()
    assert paper == codecs.BOM_UTF8 + PAPER.replace("85.3", "128.0").encode()
    assert "paper/main.tex, line 2\n  - Typed: 85.3 FLOP/B.\n  + Typed: 128.0 FLOP/B.\n" in out
    assert "paper/main.tex, line 3\n  - Exported: 85.3 FLOP/B.\n  + Exported: 128 FLOP/B.\n" in out
    assert "{gemm_intensity}{128\\,FLOP/B}" in (root / "claims.tex").read_text()


def test_the_next_refresh_finishes_one_that_was_interrupted_at_any_write(tmp_path):
    start = paper_project(tmp_path)
    change_the_order(start)
    written = interrupt_at_each_write(start, refresh_numbers)
    assert {"README.md", "paper/main.tex", "claims.tex", "chapters/01-roofline.ipynb"} < written
    assert {"claims/c01-product-001.json", "claims/c01-user-001.json"} < written


def test_a_second_run_leaves_the_file_as_it_was(book):
    book.write(code("print('a', flush=True); print('b')", execution={"started": "then"}))
    assert execute_notebook(book.page)
    first = book.page.read_bytes()
    assert not execute_notebook(book.page)
    assert book.page.read_bytes() == first
    (cell,) = json.loads(first)["cells"]
    assert (cell["metadata"], cell["outputs"][0]["text"]) == ({}, ["a\n", "b\n"])


def test_a_cell_that_raises_is_named_and_loses_nothing(book):
    book.write("Text.", code("print(1)"), code("1 / 0", tags=["raises-exception"]))
    stored = book.page.read_bytes()
    with pytest.raises(CheckError, match="cell 3: raised ZeroDivisionError"):
        execute_notebook(book.page)
    assert book.page.read_bytes() == stored
