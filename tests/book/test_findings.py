"""Words are held against findings. In the tables, (!name) links to the finding of that name."""
# ruff: noqa: E501

import re

import pytest
from prose_books import CLAIM, FIELDS, FieldBook, paper_project, replace_in

from bookkit import files
from bookkit.book.prose.check import check_book, check_project
from bookkit.errors import InputError
from bookkit.registry import Field, Registry
from bookkit.registry.findings import evaluate_finding

FINDINGS = {
    "quick": "time < slow",
    "behind": "rate < bandwidth",
    "gains": "gain > 1",
    "drags": "time(gain) > 1",
    "part": "speed(low) < 1",
    "double": "bandwidth > 2 * rate",
    "exact": "cost(low) < high",
    "level": "gigabyte ~ gibibyte",
    "both": "high > low and time < slow",
    "regime": 'regime == "memory bound" and fits == true',
}
GOOD = """
It is [faster](!quick), and ends [sooner](!quick): [13 µs](#time) is [well below](!quick) [2 ms](#slow).
It is [slower](!behind), at [142 GB/s](#rate), and not [faster](!behind); it is [no higher](!behind).
It is [not as fast as](!behind) that, and [never slower](!quick), and [at least as fast](!quick).
It takes [2.6×](#gain) [as long](!gains), is [2.6×](#gain) [slower](!drags) or [2.6×](#gain) [as slow](!drags).
It is [70%](#low) [as fast](!part).
It is [over twice as fast](!double), and takes [less than half](!behind) of that.
They are [about the same](!level), [as large as](!level) each other, and it [levels off](!regime).
It is [higher and yet shorter](!both), and [better](!exact).
The plot [below](claim:none) has [72](#threads) threads.
A scan of the same array no longer has [72](#threads) threads, in the table below.
More threads are faster. We have [72](#threads).
"""
BAD = """
wrong-direction: It is [slower](!quick).
wrong-direction: It ends [later](!quick).
wrong-direction: It is [well above](!quick) that.
wrong-direction: It is [faster](!behind).
wrong-direction: It is not [faster](!quick).
wrong-direction: It is [no slower](!behind).
wrong-direction: It is [the same](!quick).
wrong-direction: It is [as fast as](!quick) that.
wrong-direction: It is [larger](!level).
wrong-direction: It is [not the same](!level).
wrong-direction: It takes [2.6×](#gain) [as short](!gains).
wrong-direction: It is [2.6×](#gain) [as fast](!drags).
wrong-direction: It is [faster](!gains).
wrong-direction: It is [70%](#low) [as slow](!part).
wrong-direction: It is [twice as fast](!double).
wrong-direction: It is [over twice as slow](!double).
wrong-direction: It is [higher and longer](!both).
unbound-number: It is [3× faster](!quick).
unbound-number: It is [below 3](claim:none).
unknown-finding: It is [faster](!quack).
bad-link: $\\href{claim:c01-fields-001#finding:quick}{<}$
unlinked-comparative: At [13 µs](#time) it is faster.
unlinked-comparative: It takes [2 ms](#slow): the same as before.
unlinked-comparative: The longer scan has [72](#threads) threads.
wrong-direction: It is [worse](!exact).
unlinked-comparative: It is [2.6×](#gain) as fast.
unlinked-comparative: With $\\href{#threads}{72}$ it needs more room than that.
unlinked-comparative: |a|b|⏎|-|-|⏎|[72](#threads)|higher|
"""


def spelled_out(text):
    return re.sub(r"\(!(\w+)\)", rf"(claim:{CLAIM}#finding:\1)", text).replace("⏎", "\n")


def field_book(root, findings=FINDINGS, checks="findings"):
    book = FieldBook(root)
    book.write_claim(findings=findings)
    files.write_text(root / "_config.yml", f"bookkit:\n  checks: [{checks}]\n")
    return book


def bad_lines():
    return [tuple(line.split(": ", 1)) for line in BAD.strip().splitlines()]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    lines = GOOD.strip().splitlines() + [text for _, text in bad_lines()]
    found = {line: [] for line in lines}
    for fault in field_book(tmp_path_factory.mktemp("book")).findings(*map(spelled_out, lines)):
        found[lines[fault.cell - 1]].append(fault)
    return found


@pytest.mark.parametrize("text", GOOD.strip().splitlines())
def test_words_that_agree_pass(faults, text):
    assert [fault.message for fault in faults[text]] == []


@pytest.mark.parametrize(("code", "text"), bad_lines())
def test_words_that_disagree_are_named(faults, code, text):
    assert {fault.code for fault in faults[text]} == {code}


def test_an_error_gives_the_text_to_write(faults):
    assert 'Write "faster"' in faults["It is [slower](!quick)."][0].message
    (unlinked,) = faults["At [13 µs](#time) it is faster."]
    assert f"Write [faster](claim:{CLAIM}#finding:quick) for time < slow" in unlinked.message
    assert "[faster](claim:none)" in unlinked.message


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("time > slow", "does not hold: time > slow is 13.04 µs > 2 ms"),
        ("rate > 40", "different units"),
        ("rat > 40 GB/s", "Did you mean rate"),
        ("rate > 40 furlongs", "furlongs"),
        ("rate", "ends too soon"),
        ("rate = rate", 'from "= rate"'),
        ("2 > 1", "no measurement could break it"),
        ("rate >= rate", "no measurement could break it"),
        ("time < slow or time > slow", 'from "or time'),
        ('open("x") > 1', "open is no function"),
        ("regime > 1", "not a number"),
        ("gain / zero > 1", "divides by zero"),
        ("time ~ slow within 100%", "up to 50%"),
        ("(" * 100 + "gain" + ")" * 100 + " > 1", "nest too deeply"),
        ("gain + " * 100 + "1 > 1", "more than 500 characters"),
        ("claim:c01-gone-001#x > 1", "c01-gone-001"),
    ],
)
def test_a_false_or_unreadable_condition_is_reported_at_its_line(tmp_path, condition, message):
    (fault,) = field_book(tmp_path, {"it": condition}).findings()
    assert message in fault.message
    assert '"it":' in (tmp_path / fault.file).read_text().splitlines()[fault.line - 1]


def findings_of(registry, instead=None):
    names = registry.verify(CLAIM).findings
    return {name: evaluate_finding(registry, CLAIM, name, instead) for name in names}


def test_findings_are_evaluated_on_other_values_with_a_margin(tmp_path):
    conditions = {"quick": "time < slow / 2", "peak": "rate < device:h100-sxm#memory_bandwidth"}
    registry = Registry(field_book(tmp_path, conditions).root)
    fields = registry.verify(CLAIM).fields()
    for milliseconds, margin in ((0.75, 0.25), (2, -0.5)):
        other = {CLAIM: fields | {"time": Field(milliseconds, "ms")}}
        outcomes = findings_of(registry, other)
        assert outcomes["quick"].margin == pytest.approx(margin)
        assert (outcomes["quick"].holds, outcomes["peak"].holds) == (margin > 0, True)
    with pytest.raises(InputError, match="this run gives"):
        findings_of(registry, {CLAIM: {}})


def test_a_star_stands_for_every_key(tmp_path):
    book = FieldBook(tmp_path)
    fields = FIELDS | {"rates": ({"16": 3, "64": 9, "256": 5}, "GB/s")}
    conditions = {"top": "max(rates.*) == rates.64", "all": "min(rates.*, rate) > 4 GB/s"}
    book.write_claim(fields=fields, findings=conditions)
    outcomes = findings_of(Registry(tmp_path))
    assert (outcomes["top"].holds, outcomes["all"].shown) == (True, "3 GB/s > 4 GB/s")


def test_without_the_setting_an_unlinked_word_is_a_warning(tmp_path, cli, monkeypatch):
    field_book(tmp_path, checks="").write("At [13 µs](#time) it is faster.")
    monkeypatch.chdir(tmp_path)
    status, _, errors = cli("check")
    assert status == 0
    assert 'warning: chapters/01-fields.ipynb, cell 1, line 1: "faster"' in errors


def test_a_paper_has_the_same_checks(tmp_path):
    field_book(tmp_path)
    number = f"\\claimed{{{CLAIM}}}{{time}}{{13 µs}}"
    lines = [
        f"At {number} it is \\claimed{{{CLAIM}}}{{finding:quick}}{{faster}}.",
        f"See \\claimed{{none}}{{}}{{below}} for {number}.",
        f"At {number} it is \\claimed{{{CLAIM}}}{{finding:quick}}{{\\emph{{slower}}}}.",
        f"At {number} it is faster.",
    ]
    files.write_text(tmp_path / "paper.tex", "\n".join(lines))
    files.write_text(tmp_path / "README.md", spelled_out("It is [slower](!quick)."))
    faults = check_project(tmp_path).findings
    assert [(fault.file, fault.line, fault.code) for fault in faults] == [
        ("README.md", 1, "wrong-direction"),
        ("paper.tex", 3, "wrong-direction"),
        ("paper.tex", 4, "unlinked-comparative"),
    ]
    assert f"\\claimed{{{CLAIM}}}{{finding:quick}}{{faster}}" in faults[2].message


def add_finding(root, claim_id, **findings):
    path = root / f"claims/{claim_id}.json"
    files.write_json(path, files.read_json(path) | {"findings": findings})


def test_a_published_claim_gains_findings_and_a_correction_breaks_one(tmp_path, cli, monkeypatch):
    root, product = paper_project(tmp_path), "c01-product-001"
    monkeypatch.chdir(root)
    monkeypatch.setattr("bookkit.book.execute.execute_notebook", lambda path: False)
    Registry(root).lock()
    digest = Registry(root).digest(product)
    add_finding(root, product, low="gemm_intensity < 100 FLOP/B")
    add_finding(root, "c01-copies-001", other=f"claim:{product}#order > 1")
    files.write_text(root / "README.md", f"It lies [below](claim:{product}#finding:low) the ridge.")
    assert Registry(root).digest(product) == digest
    assert check_book(root).findings == []

    assert cli("supersede", product)[0] == 0
    assert "c01-product-002#order" in Registry(root).verify("c01-copies-001").findings["other"]
    replace_in(root / "claims/c01-product-002.json", '"value": 512', '"value": 768')
    status, out, _ = cli("refresh")
    assert status == 1
    assert 'README.md, line 1: "It lies below the ridge." rests on claim:c01-product-002' in out
    assert "128 FLOP/B < 100 FLOP/B" in out
    assert cli("check")[0] == 1


def test_a_speedup_says_as_fast_itself(tmp_path):
    book = field_book(tmp_path)
    book.write_claim(fields=FIELDS | {"speedup": (2.6, "ratio"), "poor_speedup": (0.5, "ratio")})
    good, poor = f"[2.6×](claim:{CLAIM}#speedup)", f"[0.5×](claim:{CLAIM}#poor_speedup)"
    assert book.codes(f"{good} faster", f"{good} as fast", f"{poor} as fast") == []
    assert book.codes(f"{good} as slow", f"{poor} faster") == ["unlinked-comparative"] * 2
    replace_in(tmp_path / f"claims/{CLAIM}.json", '"kind": "model"', '"kind": "guess"')
    assert book.codes(f"{good} as fast") == ["claim"]
