import subprocess

import needs
import pytest

from bookkit.book.pdf import typeset
from bookkit.errors import CheckError


def assert_answers_stand_apart(text):
    pages = [" ".join(page.split()) for page in text.split("\f")]

    def page_of(words):
        (index,) = (index for index, page in enumerate(pages) if words in page)
        return index

    def number(words):
        return pages[page_of(words)].split()[-1]

    hint, first, second = "Exercise 1.1. Take the median.", "The worked solution", "Divide."
    assert page_of("How fast is it?") <= page_of(hint) < page_of(first)
    whole = " ".join(pages)
    assert whole.index("How fast is it?") < whole.index(hint)
    assert f"take? Hint on page {number(hint)}. Solution on page {number(first)}." in whole
    assert page_of("Why is a first call left out?") < page_of("1. It fills the caches.")
    assert f"left out? Answer on page {number('It fills the caches.')}." in whole
    assert f"is it? Solution on page {number(second)}." in whole


def test_the_pdf_has_figures_solutions_and_claim_ids(bookkit, small_book, tmp_path):
    needs.program("xelatex")
    to_text, list_images = needs.program("pdftotext"), needs.program("pdfimages")
    run = bookkit(small_book, "build", "--pdf", "--output", tmp_path)
    assert run.returncode == 0, run.stderr
    pdf = run.stdout.splitlines()[-1]
    text = " ".join(subprocess.check_output([to_text, "-layout", pdf, "-"], text=True).split())
    for expected in (
        "The worked solution gives 2 ms",
        "Claims: c01-run-001, c01-post-002, c01-units-001",
        "After Chapter 1 comes Chapter 2",
        "See Fig. 1.1, Exercise 1.1, Theorem 1.1 and (1.1)",
        "Proof. Every byte crosses the boundary.",
        "tabulated copy 2",
        "Claims: c01-units-001. 2.1 A later section",
        "Sources differ [A test fixture, 2026; owner/repo#7, figure 2]",
        "[owner/repo#7] owner/repo. A made-up thread",
    ):
        assert expected in text
    assert "??" not in text
    assert_answers_stand_apart(subprocess.check_output([to_text, pdf, "-"], text=True))
    assert "claim:c01" not in text
    assert " image " in subprocess.check_output([list_images, "-list", pdf], text=True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"See \ref{lost}.", "lost"),
        ("A \u4e2d", "Missing character"),
        (r"\nosuch", "nosuch"),
        (r"A\label{twin} B\label{twin}", "twin"),
    ],
)
def test_a_pdf_with_a_hole_is_refused(tmp_path, body, cause):
    needs.program("xelatex")
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "book.tex").write_text(document)
    with pytest.raises(CheckError, match=cause):
        typeset(tmp_path)
