"""The check over a whole book: places, suggestions, code cells, names and the command."""

import json
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose_books import CLAIM, MINIBOOK, FieldBook, code, copy_minibook, link, replace_in

from bookkit import files, units
from bookkit.book.prose.check import check_book
from bookkit.book.prose.links import Target, find_links, parse_target, strip_links
from bookkit.book.prose.matching import mismatch
from bookkit.book.prose.names import Names, is_quantity
from bookkit.home import Book, packaged_book
from bookkit.registry import Registry

QUICK = settings(derandomize=True, deadline=None, max_examples=150, database=None)


@pytest.fixture
def book(tmp_path):
    return FieldBook(tmp_path)


@pytest.fixture
def run(book, monkeypatch, cli):
    def run(*arguments):
        monkeypatch.chdir(book.root)
        return cli("check", *arguments)

    return run


def figure(text="Figure: a line", **mystnb):
    output = {"output_type": "display_data", "data": {"image/png": "", "text/plain": text}}
    return code("show(plot)", [output], mystnb=mystnb)


def test_every_finding_has_its_cell_and_line(book):
    text = "# A\n\nB\n[13\nµs](#time) $a +\nb$, 20\n\n:::{note}\n:class: a\n\nA\n21\n:::"
    table = "| a |\n|-|\n| b |\n| 22 |\n\n$$\na\n= 23\n$$"
    found = book.findings("Fine.", text, table, code("x = 1\nprint('24 ms')"))
    assert [(f.cell, f.line) for f in found] == [(2, 6), (2, 12), (3, 4), (3, 8), (4, 2)]
    assert str(found[0]).startswith('chapters/01-fields.ipynb, cell 2, line 6: "20"')


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        ("It reaches 141.7 GB/s.", "[141.7 GB/s](#rate)"),
        ("It reaches `0.14 TB/s`.", "[0.14 TB/s](#rate)"),
        ("| time (µs) |\n|-|\n| 13 |", "[13](#time)"),
        ("It is 70% of 5×10¹¹ B/s.", "[5×10¹¹ B/s](#bandwidth)"),
        ("It is twice as fast.", "[twice](#two)"),
        (r"$I = 85.33\,\text{FLOP/B}$", r"\href{#intensity}"),
        ("It takes [2 ms](#time).", f"would fit claim:{CLAIM}#slow"),
        ("A peak of 989.4 TFLOP/s.", "device:h100-sxm#"),
    ],
)
def test_a_finding_offers_the_field_that_fits(book, text, offer):
    assert link(offer) in book.findings(text)[-1].message


@pytest.mark.parametrize(
    ("source", "codes"),
    [
        ('print(f"{rate:.1f} GB/s, {share:.0%}, {n:>5s}", "%5s" % name, 512)', []),
        ('parse("13 µs"); judge(time="0.1 ms")\n%timeit -n 5 f()\n!bookkit judge --time 13us', []),
        ('Roof("A100 80GB", 1e12)  # order 512', []),
        ('ax.set_title("Peak of 67 TFLOP/s")', ["typed-quantity"]),
        ('Bar("13 µs", time)', ["typed-quantity"]),
        ('print(f"{141.7} GB/s")', ["typed-quantity"]),
        ('print(141.7, "GB/s")', ["typed-quantity"]),
        ('table(["Rate"], [[Field(141.7, "GB/s")]])', ["typed-quantity"]),
        ("rate = size / time  # about 140 GB/s", ["typed-quantity"]),
        ('def broken(:\n  "87%"', ["typed-quantity"]),
        ('verify_claim("c01-absent-001")', ["unknown-claim"]),
        ("# NBVAL_SKIP\nx = 1", ["nbval-marker"]),
        ("# NBVAL_IGNORE_OUTPUT\nx = 1", ["nbval-marker"]),
    ],
)
def test_code_is_free_but_what_it_displays_is_not(book, source, codes):
    assert book.codes(code(source)) == codes


def test_no_cell_escapes_nbval(book):
    tagged = [code("x", tags=[tag]) for tag in ("nbval-skip", "raises-exception", "hide-input")]
    raised = code("1 / 0", [{"output_type": "error", "ename": "ZeroDivisionError"}])
    unrun = code("x") | {"execution_count": None}
    assert book.codes(*tagged, raised, unrun) == [
        *["nbval-marker"] * 2,
        "stored-error",
        "not-executed",
    ]


def test_a_sanitiser_may_not_mask_digits(book):
    (book.root / "pytest.ini").write_text("addopts = --nbval-sanitize-with rules.cfg")
    (book.root / "rules.cfg").write_text("[a]\nregex: colou?r\nreplace: c")
    assert book.codes() == []
    (book.root / "rules.cfg").write_text("[a]\nregex: \\d+ ms\nreplace: TIME")
    (book.root / "Makefile").write_text("test:\n\tpytest --nbval-lax")
    assert [(f.file, f.line) for f in book.findings()] == [("rules.cfg", 2), ("Makefile", 2)]


def test_a_figure_needs_checked_alt_text_a_checked_caption_and_a_digest(book):
    good = {"image": {"alt": "A roof."}, "figure": {"caption": link("At [13 µs](#time).")}}
    assert book.codes(figure(**good)) == []
    assert book.codes(figure()) == ["missing-alt", "missing-caption"]
    assert book.codes(figure("<Figure size 640x480 with 1 Axes>", **good)) == ["missing-digest"]
    bad = figure(image={"alt": "At 20."}, figure={"caption": link("At [14 µs](#time).")})
    assert [f.message[:15] for f in book.findings(bad)] == ["In the alt text", "In the caption:"]


def test_nothing_rests_on_a_superseded_claim(book):
    Registry(book.root).lock()
    book.write_claim("c01-fields-002", supersedes=CLAIM)
    found = book.findings(
        "[13 µs](#time)", f"[it](claim:{CLAIM})", code(f"verify_claim('{CLAIM}')")
    )
    assert [f.code for f in found] == ["superseded-claim"] * 3
    assert "c01-fields-002" in found[0].message


def test_a_faulty_claim_is_reported_once_and_the_prose_is_still_checked(book):
    replace_in(book.root / f"claims/{CLAIM}.json", "1.048576", "1.05")
    assert book.codes("[13 µs](#time), [2 ms](#slow) and 7") == ["claim", "unbound-number"]


def test_a_statement_agrees_with_its_claim(book):
    book.write_claim(statement="A copy reaches about 140 GB/s in 13 µs on an A100 80GB.")
    assert book.codes() == []
    book.write_claim(statement="A copy reaches 151 GB/s.")
    assert book.codes() == ["wrong-statement"]


def test_every_page_is_read(book):
    for name in ("chapters/exercises/01-a.md", "preface.md", "chapters/.hidden/a.md", "README.md"):
        files.write_text(book.root / name, "It is 20.")
    files.write_text(book.root / "_toc.yml", "root: preface\nparts:\n- caption: Why 20?")
    expected = ["_toc.yml", "chapters/exercises/01-a.md", "preface.md"]
    assert [f.file for f in book.findings()] == expected


@pytest.mark.parametrize("content", ['{"cells": [', "[]", '{"cells": [3]}', "\x00", ""])
def test_a_broken_notebook_hides_no_other_finding(book, content):
    (book.root / "chapters/02-broken.ipynb").write_text(content)
    assert book.codes("It is 20.") == ["unbound-number", "unreadable-page"]


def test_a_windows_checkout_reads_the_same(tmp_path):
    root = copy_minibook(tmp_path)
    for path in root.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    report = check_book(root)
    assert report.findings == []
    assert report.bindings == check_book(MINIBOOK).bindings != []


def test_the_list_of_names_holds_no_quantity(tmp_path):
    assert Names(packaged_book()).findings == []
    for name in ("512", "64-bit", "80 GB", "7B", "2x", "order 512", "30x30", "16 lanes", "N=4"):
        assert is_quantity(name), name
    (tmp_path / "names.txt").write_text("# A comment\nFP32\n141 GB/s\n")
    (tmp_path / "_config.yml").write_text("bookkit: {names: names.txt}")
    names = Names(Book(tmp_path))
    assert [f.line for f in names.findings] == [3]
    assert names.mask("FP32 141 GB/s") == "nnnn 141 GB/s"


def test_links_are_parsed_and_stripped():
    source = r"[1 B](claim:a#b.c), $\href{device:d#e}{2\,\text{B}}$, [x](https://a.org)"
    assert [found.target for found in find_links(source)] == [
        Target("claim", "a", "b.c"),
        Target("device", "d", "e"),
    ]
    assert strip_links(source) == r"1 B, $2\,\text{B}$, [x](https://a.org)"
    assert parse_target("https://a.org#b") is None


@QUICK
@given(st.decimals("1", "9999", places=4), st.integers(1, 3))
def test_only_the_half_up_rounding_matches(value, places):
    step = Decimal(1).scaleb(-places)
    right = value.quantize(step, ROUND_HALF_UP)
    matching = [
        shown
        for shown in (right - step, right, right + step)
        if not mismatch(f"{shown} ms", None, float(value / 1000), "s")
    ]
    assert matching == [right]


@QUICK
@given(st.floats(1e-9, 1e15), st.sampled_from(["s", "FLOP/s", "FLOP/B", "fraction", "ratio", ""]))
def test_what_the_formatter_shows_always_matches(value, unit):
    assert mismatch(units.display(value, unit), None, value, unit) is None


def test_a_numeral_is_found_amid_any_markup(book):
    marks = ["$", "`", "[", "](#time)", "**", ":::{note}", "\\href{#time}{", "}", "|", "\n", " a "]

    @settings(QUICK, max_examples=40)
    @given(st.lists(st.lists(st.sampled_from(marks), max_size=12), min_size=5, max_size=5))
    def check(texts):
        found = book.findings(*("It is 977 ms. " + "".join(text) for text in texts))
        assert {f.cell for f in found if '"977 ms"' in f.message} == {1, 2, 3, 4, 5}

    check()


def test_json_output_and_exit_status(book, run):
    assert run("--json")[:2] == (0, '{\n  "findings": []\n}\n')
    book.write("It is 20.")
    status, out, _ = run("--json")
    (finding,) = json.loads(out)["findings"]
    assert status == 1
    assert list(finding) == ["file", "cell", "line", "code", "message"]


def test_review_sets_each_sentence_beside_its_fields(book, run):
    book.write("Before. It takes [13 µs](#time), so it is [memory bound](#regime). After.")
    status, out, _ = run("--review")
    assert status == 0
    assert "\n  It takes 13 µs, so it is memory bound.\n" in out
    assert f"13 µs ← claim:{CLAIM}#time = 13.040 µs" in out


def test_one_chapter_is_checked_while_another_is_broken(book, run):
    (book.root / "chapters/02-broken.ipynb").write_text("{")
    (book.root / "claims/c02-broken-001.json").write_text("{")
    assert run("--chapter", "1")[0] == 0
    assert run("--chapter", "01", "--chapter", "02")[0] == 1
    status, _, err = run("--chapter", "09")
    assert (status, "Chapter 09 has no page" in err) == (2, True)


def test_a_page_cannot_send_escape_codes_to_the_terminal(book, run):
    book.write("[\x1b\\[31m](#regime) [\x1b(0](#regime)")
    status, out, _ = run()
    assert (status, "\x1b" in out, "\\x1b" in out) == (1, False, True)


def test_the_check_loads_neither_sphinx_nor_jupyter():
    script = (
        "import sys, pathlib; from bookkit.book.prose.check import check_book;"
        "check_book(pathlib.Path(sys.argv[1]));"
        "print({'sphinx', 'docutils', 'nbformat', 'nbclient', 'matplotlib'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, MINIBOOK], capture_output=True, text=True)
    assert done.stdout == "set()\n"


def test_a_mistyped_pattern_in_the_contents_hides_no_finding(book):
    files.write_text(book.root / "_toc.yml", "root: .\nchapters:\n- glob: a**b\n")
    assert book.codes("It is 20.") == ["unbound-number"]


def test_a_broken_claim_file_is_named_once(book):
    files.write_text(book.root / f"claims/{CLAIM}.json", "{")
    (finding,) = book.findings()
    assert str(finding).startswith(f"claims/{CLAIM}.json: not valid JSON")
