"""Mistakes that leave every bound number right: each is planted, and found."""
# ruff: noqa: E501

import pytest
from prose_books import CLAIM, FIELDS, FieldBook, code, copy_minibook, replace_in

from bookkit import files
from bookkit.book.prose.check import check_book
from bookkit.errors import ClaimError
from bookkit.registry import Registry
from bookkit.registry.claim import claim_digest

GOOD = """
It gains [up to 2.6×](#gain), or [up to 3×](#gain), at [over 100 GB/s](#rate), in [under 20 µs](#time).
| low | high |⏎|-|-|⏎| [70%](#low) | [90%](#high) |
| | share |⏎|-|-|⏎| low | [70%](#low) |⏎| high | [90%](#high) |
The low one is [70%](#low), and the high one [90%](#high).
It has [72](#threads) threads of [1249](#order) in order.
In FP32 on a Zen 5 it has [142 GB/s](#rate), which [FP64](claim:none) would not.
An H100 has [3.35 TB/s](device:h100-sxm#memory_bandwidth).
FP64 on a Zen 4 is another matter.
"""
BAD = """
loose-bound: It gains [up to 2.7×](#gain).
loose-bound: It gains [up to 4×](#gain).
loose-bound: It is [at most 2](#small).
loose-bound: It has [over 20 GB/s](#rate).
loose-bound: It takes [under 1 ms](#time).
swapped-links: | high | low |⏎|-|-|⏎| [70%](#low) | [90%](#high) |
swapped-links: | | share |⏎|-|-|⏎| low | [90%](#high) |⏎| high | [70%](#low) |
swapped-links: The low one is [90%](#high), and the high one [70%](#low).
wrong-name: In FP64 it has [142 GB/s](#rate).
wrong-name: It has [142 GB/s](#rate). That is on a Zen 4.
wrong-name: An A100 has [3.35 TB/s](device:h100-sxm#memory_bandwidth).
"""


def turn_on(root):
    files.write_text(root / "_config.yml", "bookkit:\n  checks: [findings]\n")


@pytest.fixture
def book(tmp_path):
    book = FieldBook(tmp_path)
    book.write_claim(assumptions=["The arrays are float32.", "AMD EPYC (family 26 model 2)"])
    turn_on(tmp_path)
    return book


def test_true_prose_passes_and_each_mistake_is_found(book):
    good = GOOD.strip().splitlines()
    codes, bad = zip(*(line.split(": ", 1) for line in BAD.strip().splitlines()), strict=True)
    faults = book.findings(*(text.replace("⏎", "\n") for text in (*good, *bad)))
    assert [(fault.cell, fault.code) for fault in faults] == list(enumerate(codes, len(good) + 1))

    (book.root / "_config.yml").unlink()
    report = check_book(book.root)
    assert (report.findings, report.warnings) == ([], faults)


def test_a_count_in_words_beside_a_run_must_be_bound(tmp_path):
    root = copy_minibook(tmp_path)
    page = root / "chapters/01-words.md"
    text = "[The copies](claim:c01-copies-001) are the same {} timings. A model has six threads.\n"
    for words, expected in (("six", 1), ("[six](claim:none)", 0)):
        files.write_text(page, text.format(words).replace(". A", ".\n\nA"))
        found = [w for w in check_book(root).warnings if w.file == "chapters/01-words.md"]
        assert [warning.code for warning in found] == ["spelled-count"] * expected


def printing(text, **metadata):
    return code("print(x)", [{"output_type": "stream", "name": "stdout", "text": text}], **metadata)


@pytest.mark.parametrize(
    ("cell", "codes"),
    [
        (printing("share: 90%\ntime, µs: 13.04\nk = 3\n"), []),
        (printing("share: 145%\n"), ["unbound-output"]),
        (printing("time, µs: 19.56\n"), ["unbound-output"]),
        (printing("share: 145%\n", tags=["own-numbers"]), []),
    ],
)
def test_a_printed_figure_is_held_against_the_prose_beside_it(book, cell, codes):
    assert book.codes(cell, "It reaches [90%](#high).") == codes


@pytest.mark.parametrize(("mark", "codes"), [("✓", []), ("✗", ["failed-check"])])
def test_a_solution_must_pass_its_own_check(book, mark, codes):
    data = {"text/plain": ["✓ work: Correct.\n", f"{mark} traffic: So."]}
    assert book.codes(code("check()", [{"output_type": "execute_result", "data": data}])) == codes


def test_refresh_shows_what_a_cell_now_prints(book, cli, monkeypatch):
    book.write(printing("peak: 70%\nbound: 90%\n"), "It reaches [90%](#high).")

    def run(path):
        replace_in(path, "bound: 90%", "bound: 145%")
        return True

    monkeypatch.chdir(book.root)
    monkeypatch.setattr("bookkit.book.execute.execute_notebook", run)
    status, out, _ = cli("refresh")
    assert "cell 1 prints something new" in out
    assert "\n  - bound: 90%\n  + bound: 145%\n" in out
    assert status == 1


@pytest.mark.parametrize("value", [-512, 512.5, True, [8, -1]])
def test_an_impossible_count_does_not_verify(book, value):
    with pytest.raises(ClaimError, match=r"the input order\S* (is a count|has a unit), but is"):
        book.write_claim(fields=FIELDS | {"order": (value, "")})


def test_a_published_claim_keeps_such_a_count_and_is_reported(book):
    path = book.root / f"claims/{CLAIM}.json"
    replace_in(path, "1249", "-1249")
    locked = {CLAIM: claim_digest(files.read_json(path))}
    files.write_json(book.root / "claims/lock.json", {"format_version": 1, "claims": locked})
    assert Registry(book.root).verify(CLAIM).value("order") == -1249
    assert book.codes() == ["wrong-count"]
