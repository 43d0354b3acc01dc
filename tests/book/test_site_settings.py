"""What a book sets for itself survives the extension's own settings."""

from projects import write_project

from bookkit.book.sphinx_run import run_sphinx
from bookkit.files import read_text, write_text

OWN = r"""
html: {favicon: mine.svg}
sphinx:
  config:
    mathjax3_config: {tex: {macros: {ridge: R}}, svg: {scale: 2}}
    latex_elements: {papersize: letterpaper, preamble: '\newcommand{\ridge}{R}'}
"""


def test_a_books_icon_macros_and_paper_size_are_kept(tmp_path):
    write_project(root := tmp_path / "book")
    write_text(root / "_config.yml", read_text(root / "_config.yml") + OWN)
    write_text(root / "index.md", "# Mine\n\n$\\ridge$\n")
    write_text(root / "mine.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    for builder in ("html", "latex"):
        assert run_sphinx(root, tmp_path / builder, builder, {}, lambda *_: None) == []
    page = read_text(tmp_path / "html/index.html")
    (document,) = map(read_text, tmp_path.glob("latex/*.tex"))
    for setting in ("_static/mine.svg", '"ridge": "R"', '"fontCache": "global", "scale": 2'):
        assert setting in page
    for setting in ("letterpaper", r"\newcommand{\ridge}", r"\newcommand{\bookpart}"):
        assert setting in document
