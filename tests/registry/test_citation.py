import subprocess

import needs
import pytest

from bookkit.registry.cite import Edition, citation

ADDRESS = "https://example.org/a%20b_c?d=1&e=~2#part"


@pytest.mark.parametrize(("style", "package"), [("plain", ""), ("plainnat", "natbib")])
def test_latex_prints_any_address_without_the_url_package(book, style, package):
    for name in ("pdflatex", "bibtex", "pdftotext"):
        needs.program(name)
    book.edit("c01-post-001", "sources.0.url", ADDRESS)
    edition = Edition("A book", "Its authors", "2026", "https://example.org/my book")
    (book.root / "claims.bib").write_text(citation(book.registry.verify("c01-post-001"), edition))
    (book.root / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{{package}}}\begin{{document}}\nocite{{*}}"
        rf"\raggedright\bibliographystyle{{{style}}}\bibliography{{claims}}\end{{document}}"
    )
    latex = "pdflatex -interaction=nonstopmode -halt-on-error paper"
    for command in (latex, "bibtex paper", latex, "pdftotext paper.pdf -"):
        done = subprocess.run(command.split(), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    assert ADDRESS in "".join(done.stdout.split())
