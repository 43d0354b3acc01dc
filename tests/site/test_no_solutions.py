import json
import shutil
import subprocess

import needs

from bookkit.book.solutions import remove_solutions

# The solutions' prose, code, output, figure and footnote, and their claim's name and statement.
SECRETS = (
    "worked solution gives",
    "Divide.",
    "secret_answer",
    "THE MEDIAN",
    "secret bar",
    "secret footnote",
    "secret moral",
    "c01-exercise-units-001",
)


def secrets_in(site):
    files = {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    return {secret for secret in SECRETS for data in files.values() if secret.encode() in data}


def test_no_file_of_the_site_holds_a_solution(bookkit, small_book, small_site, tmp_path):
    needs.program("xelatex")
    run = bookkit(small_book, "build", "--no-solutions", "--pdf", "--output", tmp_path)
    assert run.returncode == 0, run.stderr
    subprocess.run(
        [needs.program("pdftotext"), run.stdout.splitlines()[-1], tmp_path / "pdf.txt"], check=True
    )
    assert secrets_in(small_site) == set(SECRETS)
    assert secrets_in(tmp_path) == set()
    assert [len(list(site.glob("_images/*"))) for site in (small_site, tmp_path)] == [2, 1]
    for name in ("pdf.txt", "chapters/exercises/01-copy.html"):
        text = " ".join((tmp_path / name).read_text().split())
        assert "A disk holds 3 GiB." in text
        assert "Take the median." in text
        assert "Solution " not in text
    download = "notebooks/01-copy.ipynb"
    assert (tmp_path / download).read_bytes() == (small_site / download).read_bytes()


def test_a_solution_in_a_chapter_goes_however_it_is_nested(book_copy):
    page = book_copy / "chapters/02-other.md"
    page.write_text(
        "# Title\r\n\r\n::::{note}\r\nKept.\r\n:::{solution} a\r\nsecret\r\n:::\r\n::::\r\n\r\n"
        "- ```{solution} b\n  secret\n  ```\n\n"
        "```{solution-start} c\n```\nsecret\n```{solution-end}\n```\nAlso kept.\n"
    )
    remove_solutions(book_copy)
    assert " ".join(page.read_text().split()) == "# Title ::::{note} Kept. :::: Also kept."


def test_a_claim_is_withheld_with_its_relatives_unless_a_chapter_teaches_it(book_copy, tmp_path):
    name = "c01-exercise-units-001"
    stored = json.loads((book_copy / f"claims/{name}.json").read_text())
    successor = stored | {"id": "c01-renamed-001", "supersedes": name}
    (book_copy / "claims/c01-renamed-001.json").write_text(json.dumps(successor))
    taught = shutil.copytree(book_copy, tmp_path / "taught")
    (taught / "chapters/02-other.md").write_text(f"# Title\n\n[A claim](claim:{name})\n")
    assert remove_solutions(book_copy) == {name, "c01-renamed-001"}
    assert remove_solutions(taught) == set()
