"""The site of a project that has one page and no Sphinx settings."""

import re
from urllib.parse import unquote

import nbformat
import needs
import pytest
from projects import PAGE, write_project

from bookkit.book.staging import stage
from bookkit.files import read_json, write_json, write_text

MORE = """
![A picture](pictures/dot.svg)

The book's [own copies](claim:c01-local-measurement-001) were timed.
It is [higher](claim:c01-mine-001#finding:fast) than [below](claim:none).
"""


def write_paper(root):
    write_project(root)
    claim = root / "claims/c01-mine-001.json"
    write_json(claim, read_json(claim) | {"findings": {"fast": "peak_flop_per_second > 1 TFLOP/s"}})
    write_text(root / "index.md", PAGE + MORE)
    write_text(root / "pictures/dot.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    write_text(root / "notes.md", "Not a page, with 12 unbound numbers.")
    return root


def test_a_one_page_project_builds_and_every_link_leads_somewhere(tmp_path, bookkit):
    code = "from bookkit.book_code import own_module\n\nprint(own_module('arithmetic').__doc__)"
    cells = [nbformat.v4.new_markdown_cell("# More"), nbformat.v4.new_code_cell(code)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), write_paper(tmp_path) / "more.ipynb")
    write_text(tmp_path / "_toc.yml", "format: jb-article\nroot: index\nsections: [{file: more}]")
    write_text(tmp_path / "analysis/arithmetic.py", '"Made by my own code"\nFACTOR = 1\n')
    for command in ("refresh", "build"):
        assert (run := bookkit(tmp_path, command)).returncode == 0, run.stdout + run.stderr
    site = tmp_path / "_build/html"
    assert "Made by my own code" in (site / "more.html").read_text("utf-8")
    index = (site / "index.html").read_text("utf-8")
    assert 'href="https://widget.example/sheet"' in index and "_images/dot.svg" in index
    assert "library/claims/c01-roofline-001.html#machine_balance_flop_per_byte" in index
    assert re.search(r'bound-model[^>]*001.html#finding-fast">higher</a> than below\.', index)
    listed = (site / "claims/c01-mine-001.html").read_text("utf-8")
    assert 'id="finding-fast"' in listed and "Holds: 2 TFLOP/s &gt; 1 TFLOP/s" in listed
    borrowed = (site / "library/claims/c01-roofline-001.html").read_text("utf-8")
    assert "The authors of Is This Number Right?" in borrowed
    served = read_json(site / "claims/registry.json")
    assert (served["book_version"], list(served["claims"])) == ("2.10", ["c01-mine-001"])
    for page in (site / "index.html", *site.glob("**/claims/*.html")):
        for link in re.findall(r'<a [^>]*href="([^"#:]+)[#"]', page.read_text("utf-8")):
            assert (page.parent / unquote(link)).is_file(), (page, link)


def test_a_one_page_project_is_typeset(tmp_path, bookkit):
    needs.program("xelatex")
    write_project(tmp_path)
    assert (run := bookkit(tmp_path, "build", "--pdf")).returncode == 0, run.stderr
    assert len(list(tmp_path.glob("_build/html/*.pdf"))) == 1


@pytest.mark.parametrize("unused", ["notes.md", "data/large.bin", ".env", "../outside.txt"])
def test_staging_copies_what_the_book_uses_and_no_more(tmp_path, unused):
    root = write_paper(tmp_path / "paper")
    write_text(root / unused, "private")
    write_text(root / "index.md", PAGE + MORE + "See ./.env and ../outside.txt.")
    stage(root, staged := tmp_path / "deep/staged")
    assert (staged / "analysis/claims/roofline.py").is_file()
    assert (staged / "pictures/dot.svg").is_file() and not (staged / unused).exists()
