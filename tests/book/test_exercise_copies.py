import json
import os
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from bookkit.book.exercises.copies import readers_copy, write_copies
from bookkit.book.exercises.references import References
from bookkit.cli import main
from bookkit.errors import InputError

STATEMENT = """\
::::{exercise} Pencil: the ridge
:label: ex-01-ridge

A peak of [10 TFLOP/s](claim:c01-a-001#peak).[^peak]

:::{note}
Mind the units.
:::
::::

:::{hint}
:class: dropdown

Divide.
:::

[^peak]: A supposed one.
"""


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def write_exercises(book, statement=STATEMENT):
    write_notebook(
        book / "chapters/exercises/01-roofline.ipynb",
        new_markdown_cell("(exercises-roofline)=\n# Exercises"),
        new_markdown_cell(statement),
        new_code_cell("ridge = ..."),
        new_markdown_cell(":::{solution-start} ex-01-ridge\n:class: dropdown\n:::\nSECRET"),
        new_code_cell("ridge = 'SECRET'"),
        new_code_cell('check("ridge")', outputs=[nbformat.v4.new_output("stream", text="SECRET")]),
        new_markdown_cell("SECRET\n:::{solution-end}\n:::\nAfterword."),
    )


@pytest.fixture
def book(tmp_path):
    root = tmp_path / "book"
    (root / "claims").mkdir(parents=True)
    (root / "_toc.yml").touch()
    (root / "references.bib").write_text(
        "@article{dao, author={Tri Dao and Dan Fu and Christopher R{\\'e}}, title={{Flash}},\n"
        "year=2022, url={https://arxiv.org/abs/2205.14135}}\n"
        "@article{re, author={Christopher R{\\'e}}, title={Alone}, year=2020}"
    )
    chapter = "(ch-roofline)=\n# The roofline\n\n(sec-ridge)=\n## The ridge\n\n$$ a $$ (eq-roof)"
    write_notebook(root / "chapters/01-roofline.ipynb", new_markdown_cell(chapter))
    write_exercises(root)
    return root


def cells_of(book):
    copy = readers_copy(book / "chapters/exercises/01-roofline.ipynb", References(book))
    return ["".join(cell["source"]) for cell in copy["cells"]]


def test_the_copy_keeps_statement_hint_starter_and_check_and_no_solution(book):
    title, _how, statement, *rest = cells_of(book)
    assert title == "# Exercises"
    assert statement.startswith(
        "## Exercise 1.1. Pencil: the ridge\n\nA peak of 10 TFLOP/s. (A supposed one.)"
    )
    assert "> **Note**\n>\n> Mind the units." in statement
    assert statement.endswith("Hint</b></summary>\n\nDivide.\n\n</details>")
    assert rest[:3] == ["ridge = ...", 'check("ridge")', "Afterword."]
    copy = readers_copy(book / "chapters/exercises/01-roofline.ipynb", References(book))
    assert "SECRET" not in json.dumps(copy)


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        (r"$I = \href{claim:c#i}{85\,\text{B}}$", r"$I = {85\,\text{B}}$"),
        ("[3 TB/s](device:h100-sxm#memory_bandwidth)", "3 TB/s"),
        ("{ref}`sec-ridge`", "“The ridge” in chapter 1"),
        ("{ref}`there <sec-ridge>`", "there"),
        ("{doc}`../01-roofline`", "chapter 1, “The roofline”"),
        ("{numref}`ch-roofline`", "chapter 1"),
        ("{numref}`Chapter %s <ch-roofline>`", "Chapter 1"),
        ("[Chapter 1](#ch-roofline)", "Chapter 1"),
        ("{eq}`eq-roof`", "the equation in chapter 1"),
        ("$$ a $$ (eq-here)", "$$ a $$"),
        ("{cite:t}`dao`", "Dao et al. (2022)"),
        ("{cite:p}`dao{figure 2},re`", "(Dao et al., 2022, figure 2; Ré, 2020)"),
        ("{term}`ridges <ridge>`", "ridges"),
        (":::{solution} ex-01-ridge\nSECRET\n:::\nNext.", "Next."),
        ("[NumPy](https://numpy.org) and $f[i](x)$ and `[a](#b)`", None),
        ("Match `[^0-9]`, or `` `a` ``, \\[not](#this).", None),
        ("$$\na\n% TeX's comment\n$$", None),
        ("For $5.\n\n[One](#ch-roofline) at $6.", "For $5.\n\nOne at $6."),
        ("So.[^a]\n\n[^a]: First.\n\n    See {ref}`it <sec-ridge>`.", "So. (First. See it.)"),
        ("So.[^a]\n\n[^a]: Again.[^a]", "So. (Again.)"),
        ("```python\n:::\nx = {1}\n```", None),
    ],
)
def test_myst_becomes_plain_markdown(book, source, plain):
    write_exercises(book, source)
    assert cells_of(book)[2] == (plain or source)


def test_cited_works_are_listed(book):
    write_exercises(book, "{cite:p}`dao`")
    assert cells_of(book)[-1].endswith("(2022). *Flash*. <https://arxiv.org/abs/2205.14135>")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (":::{tab-set}\n:::", "tab-set"),
        ("{glue}`x`", "glue"),
        ("{cite:p}`nobody`", "nobody"),
        (":::{hint}\nOpen.", "never closed"),
        (":::{solution-start} ex-01-a\n:::", "solution-end"),
        (":::{solution-end}\n:::", "solution-end"),
    ],
)
def test_what_a_copy_cannot_show_is_refused(book, source, cause):
    write_exercises(book, source)
    with pytest.raises(InputError, match=rf"01-roofline\.ipynb.*{cause}"):
        cells_of(book)


def test_work_survives_a_second_run_and_a_changed_book(book, tmp_path):
    mine = tmp_path / "mine"
    (first,) = write_copies(book, mine)
    work = b"\xef\xbb\xbf" + first.path.read_bytes().replace(b"ridge = ...", b"ridge = 3")
    first.path.write_bytes(work)
    assert [(d.path, d.is_new) for d in write_copies(book, mine)] == [(first.path, False)]

    write_exercises(book, "A better statement.")
    (second,) = write_copies(book, mine)
    assert (second.path.name, second.beside) == ("01-roofline-edition-2.ipynb", first.path)
    assert [(d.path, d.is_new) for d in write_copies(book, mine)] == [(second.path, False)]
    assert first.path.read_bytes() == work
    assert len(list(mine.iterdir())) == 2


@pytest.mark.parametrize("contents", [b"", b'{"cells": [', b"[]", b"\xff\x00"])
def test_a_damaged_notebook_is_left_alone(book, tmp_path, contents):
    (tmp_path / "01-roofline.ipynb").write_bytes(contents)
    (delivery,) = write_copies(book, tmp_path)
    assert delivery.beside.read_bytes() == contents
    nbformat.validate(json.loads(delivery.path.read_text()))


def test_unsuitable_folders_are_refused(book):
    with pytest.raises(InputError, match="is a file"):
        write_copies(book, book / "_toc.yml")
    with pytest.raises(InputError, match="own chapters"):
        write_copies(book, book / "chapters/exercises")


def test_lab_opens_jupyterlab_in_the_folder_unless_told_not_to(book, monkeypatch, capsys):
    started = []
    monkeypatch.chdir(book)
    monkeypatch.setattr(os, "execv", lambda _, arguments: started.append(arguments))
    for arguments in (["--no-open"], ["--jupyter=--port=9000"]):
        with pytest.raises(SystemExit, match="0"):
            main(["lab", "[red] mine", *arguments])
    assert capsys.readouterr().out.splitlines() == [
        "wrote [red] mine/01-roofline.ipynb",
        "kept  [red] mine/01-roofline.ipynb",
    ]
    first_page = "--LabApp.default_url=/lab/tree/01-roofline.ipynb"
    assert started == [[sys.executable, "-P", "-m", "jupyterlab", first_page, "--port=9000"]]
    assert (book / "[red] mine").samefile(".")


@pytest.mark.parametrize(
    ("own", "inside", "arguments"),
    [
        ("my-exercises", ".", []),
        ("my-exercises", ".", ["my-exercises"]),
        ("my-exercises", "figures", []),
        ("course", ".", []),
    ],
)
def test_lab_inside_its_folder_writes_no_second_set(book, monkeypatch, cli, own, inside, arguments):
    (delivery,) = write_copies(book, book / own)
    (book / own / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(book / own / inside)
    assert cli("lab", "--no-open", *arguments)[1].startswith("kept")
    assert list((book / own).rglob("*.ipynb")) == [delivery.path]


def test_the_site_offers_the_same_copy(book, tmp_path):
    (book / "conf.py").write_text(
        "extensions = ['bookkit.book.exercises.download']\nroot_doc = 'chapters/01-roofline'\n"
        # An earlier build in this process adds its suffixes to Sphinx's default.
        "source_suffix = {'.rst': 'restructuredtext'}"
    )
    for folder in ("chapters", "chapters/exercises"):
        (book / folder / "01-roofline.rst").write_text(":orphan:\n\nTitle\n=====\n\nText.\n")
    site = tmp_path / "site"
    # Sphinx registers its nodes for the whole process, and a later build would warn of them.
    with docutils_namespace():
        Sphinx(book, book, site, tmp_path / "trees", "html", status=None).build()

    (delivery,) = write_copies(book, tmp_path / "mine")
    assert (site / "notebooks/01-roofline.ipynb").read_bytes() == delivery.path.read_bytes()
    for folder, up in (("chapters", "../"), ("chapters/exercises", "../../")):
        page = (site / folder / "01-roofline.html").read_text()
        assert f'download href="{up}notebooks/01-roofline.ipynb"' in page
