"""The exported macros: what they print, that pdflatex sets them, and that they cannot go stale."""

import subprocess

import needs
import pytest
from prose_books import CLAIM, FIELDS, FieldBook, replace_in

from bookkit import files
from bookkit.book.prose.macros import shown
from bookkit.book.prose.matching import mismatch
from bookkit.registry import Field

AWKWARD = {
    "huge": (1.5e15, ""),
    "words": (r"50% of a_b & #1 {x} \relax ~^$ <µ≥é> 速", None),
}


@pytest.fixture
def book(tmp_path, monkeypatch):
    book = FieldBook(tmp_path)
    book.write_claim(fields=FIELDS | AWKWARD)
    monkeypatch.chdir(tmp_path)
    return book


def paper(book, body, preamble=""):
    lines = [r"\documentclass{article}" + preamble, r"\input{claims}", r"\begin{document}", body]
    files.write_text(book.root / "paper.tex", "\n".join([*lines, r"\end{document}"]))


def value(name):
    return rf"\claimvalue{{{CLAIM}}}{{{name}}}"


def typeset(root):
    for name in ("pdflatex", "pdftotext"):
        needs.program(name)
    for _ in range(2):  # The second pass reads the headings and captions back.
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
        run = subprocess.run(command, cwd=root, capture_output=True, text=True, errors="replace")
        if run.returncode:
            return run.stdout
    text = subprocess.run(["pdftotext", "paper.pdf", "-"], cwd=root, capture_output=True).stdout
    return "".join(text.decode().split())


@pytest.mark.parametrize("name", [*FIELDS, "huge"])
def test_a_macro_prints_what_the_check_would_accept(name):
    field = Field(*(FIELDS | AWKWARD)[name])
    assert mismatch(shown(field), None, *field) is None


@pytest.mark.parametrize("preamble", ["", r"\usepackage{hyperref}\newtheorem{claim}{Claim}"])
def test_plain_pdflatex_sets_every_kind_of_value_in_every_place(book, cli, preamble):
    body = rf"""\tableofcontents \listoffigures \section{{Gain of {value("gain")}}}
        {"; ".join(map(value, FIELDS | AWKWARD))}.
        $T = {value("time")}$, \claimed{{{CLAIM}}}{{low}}{{70\%}}\footnote{{{value("low")}}}
        \begin{{figure}}\caption{{At {value("time")}}}\end{{figure}}
        \begin{{tabular}}{{r}}{value("loss")}\\{value("rate")}\end{{tabular}}
        \claimvalue{{c01-roofline-001}}{{gemm_intensity}},
        \claimvalue{{device:h100-sxm}}{{memory_bandwidth}}"""
    paper(book, body, preamble)
    assert cli("export", "--format", "latex")[:2] == (0, f"{book.root / 'claims.tex'}\n")
    assert (book.root / "claims.tex").read_bytes().isascii()
    assert cli("check", "paper.tex")[0] == 0
    text = typeset(book.root)
    assert text.count("Gainof2.60×") == text.count("At13.0µs") == 2, text
    for words in ("142GB/s;", "−3.20;", "70%;", "1.50×1015", "50%of", "&#1{x}\\relax", "≥"):
        assert words in text
    assert "85.3FLOP/B,3.35TB/s" in text


def test_pdflatex_stops_at_a_field_that_has_no_macro(book, cli):
    paper(book, value("raet"))
    assert cli("export")[0] == 0
    assert f"No value for {CLAIM}, raet" in typeset(book.root)
    assert "paper.tex, line 4" in cli("check")[1]


@pytest.mark.parametrize("named", [(), ("paper.tex",), ("claims.tex",), ("part.tex",)])
def test_an_edited_digit_in_the_macros_fails_with_its_line(book, cli, named):
    paper(book, value("gain"))
    files.write_text(book.root / "part.tex", value("rate"))
    cli("export")
    replace_in(book.root / "claims.tex", "{gain}{2.60", "{gain}{2.70")
    lines = (book.root / "claims.tex").read_text().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "2.70" in text)
    status, out, _ = cli("check", *named)
    assert (status, out.partition(": ")[0]) == (1, f"claims.tex, line {line}")
    assert "{gain}{2.60" in out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\providecommand\claimed[3]{#3}", r"\providecommand\claimed[3]{9}"),
        (rf"\bookkitvalue{{{CLAIM}}}{{order}}{{1249}}", ""),
        ("{1249}\n", "{1249}\n\\def\\mine{3}\n"),
        ("% Written by `bookkit export", "% Mine"),
    ],
)
def test_any_other_edit_fails_and_refresh_mends_it(book, cli, old, new):
    cli("export")
    replace_in(book.root / "claims.tex", old, new)
    assert "[stale-macros]" in cli("check")[1]
    (book.root / "chapters/01-fields.ipynb").unlink()
    assert cli("refresh")[0] == 0


def test_macros_go_stale_with_their_claim_but_not_with_their_line_ends(book, cli):
    cli("export", "--output", "paper/numbers.tex")
    path = book.root / "paper/numbers.tex"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("check")[0] == 0
    book.write_claim(fields=FIELDS | AWKWARD | {"gain": (3.1, "ratio")})
    assert "paper/numbers.tex, line" in cli("check")[1]
    assert cli("export")[1] == f"{path}\n"
    assert cli("check")[0] == 0


def test_a_unit_after_a_macro_is_a_fault(book, cli):
    paper(book, value("time") + r"/s and 1" + value("threads"))
    cli("export")
    assert cli("check")[1].count("[outside-link]") == 2


def test_an_export_replaces_no_other_file_and_needs_sound_claims(book, cli):
    paper(book, "Mine.")
    mine = (book.root / "paper.tex").read_bytes()
    (book.root / "claims.tex").write_bytes(mine)
    assert cli("export")[0] == cli("export", "--output", "paper.tex")[0] == 2
    assert (book.root / "claims.tex").read_bytes() == (book.root / "paper.tex").read_bytes() == mine
    assert "\\bookkitvalue{" in cli("export", "--output", "-")[1]
    replace_in(book.root / f"claims/{CLAIM}.json", '"function": "', '"function": "x')
    assert cli("export", "--output", "-")[:2] == (1, "")
