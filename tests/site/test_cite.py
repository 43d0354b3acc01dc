import json
import re
import subprocess
import tomllib
from dataclasses import replace
from pathlib import Path

import bibtexparser
import needs
import pybtex.database
import pytest
import yaml
from markdown_it import MarkdownIt

from bookkit.registry import Registry
from bookkit.registry.cite import Format, citation, read_edition

ROOT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_two_bibtex_parsers_read_every_claim_back(small_book):
    for root in (ROOT, small_book):
        registry, edition = Registry(root), read_edition(root)
        text = "\n".join(citation(registry.verify(name), edition) for name in registry.ids())
        assert list(pybtex.database.parse_string(text, "bibtex").entries) == registry.ids()
        entries = bibtexparser.loads(text).entries_dict
        assert list(entries) == registry.ids()
        for name, entry in entries.items():
            assert f"{name}@{registry.digest(name)[:12]}" in entry["note"]
            assert entry["howpublished"].endswith(f"version {VERSION}")


def test_a_claims_text_stays_text(small_book):
    claim, edition = Registry(small_book).verify("c01-post-002"), read_edition(small_book)
    assert r"\% \textbraceleft{}open \textbackslash{}relax \$x\_1\$" in citation(claim, edition)
    tokens = MarkdownIt().parseInline(citation(claim, edition, Format.MARKDOWN))[0].children
    assert claim["statement"] in tokens[0].content


def test_the_address_is_a_setting(small_book):
    claim, edition = Registry(small_book).verify("c01-run-001"), read_edition(small_book)
    for form in Format:
        assert "http" not in citation(claim, replace(edition, address=""), form)
        hosted = citation(claim, replace(edition, address="https://example.org/book/"), form)
        assert "https://example.org/book/claims/c01-run-001.html" in hosted


def test_citing_a_superseded_artifact_warns_and_credits_its_source(bookkit, small_book):
    run = bookkit(small_book, "cite", "c01-post-001", "--format", "csl-json")
    (item,) = json.loads(run.stdout)
    assert "Figures published in: A made-up <i>post</i> (https://example.org/a_b)" in item["note"]
    assert item["version"] == VERSION
    assert "superseded by c01-post-002" in run.stderr


def test_a_claim_that_does_not_verify_is_not_cited(bookkit, book_copy):
    samples = book_copy / "measurements/run.json"
    samples.write_text(samples.read_text().replace("0.003", "0.004"))
    run = bookkit(book_copy, "cite", "c01-run-001")
    assert (run.returncode, run.stdout) == (1, "")


def test_citation_cff_agrees_with_the_book():
    cff, edition = yaml.safe_load((ROOT / "CITATION.cff").read_text()), read_edition(ROOT)
    assert (cff["title"], cff["version"]) == (edition.title, VERSION)
    assert cff["authors"] == [{"name": edition.author}]


def test_with_no_address_a_citation_gives_a_command_that_opens_the_claim(bookkit, small_book):
    claim, edition = Registry(small_book).verify("c01-run-001"), read_edition(small_book)
    (command,) = {
        re.search(r"run bookkit (\S+ \S+)", citation(claim, edition, f))[1] for f in Format
    }
    assert claim["statement"] in bookkit(small_book, *command.split()).stdout


def test_a_sources_address_survives_each_form(small_book):
    claim, edition = Registry(small_book).verify("c01-post-002"), read_edition(small_book)
    page = MarkdownIt().render(citation(claim, edition, Format.MARKDOWN))
    assert '<a href="https://example.org/a_b">' in page
    assert r"\url{https://example.org/a_b}" in citation(claim, edition)


@pytest.mark.parametrize("packages", ["", r"\usepackage{url}"])
def test_latex_prints_a_sources_address(small_book, tmp_path, packages):
    claim, edition = Registry(small_book).verify("c01-post-002"), read_edition(small_book)
    (tmp_path / "claims.bib").write_text(citation(claim, edition))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}\nocite{{*}}"
        r"\bibliographystyle{plain}\bibliography{claims}\end{document}"
    )
    command = [needs.program("latexmk"), "-pdf", "-interaction=nonstopmode", "paper"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(
        [needs.program("pdftotext"), tmp_path / "paper.pdf", "-"], text=True
    )
    assert "https://example.org/a_b" in "".join(text.split())
