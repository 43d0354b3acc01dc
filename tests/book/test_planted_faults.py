"""Plant one fault at a time in a copy of the book, and see the real commands catch it.

Each fault finds its target by pattern, so the chapters can be rewritten freely.
"""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import bookkit
from bookkit import files
from bookkit.book.prose import pages
from bookkit.book.prose.check import check_book, claims_of
from bookkit.book.prose.code_cells import CLAIM_ID
from bookkit.registry import Registry
from bookkit.registry.claim_files import claim_file

REPOSITORY = Path(__file__).parents[2]
SOURCE, CHAPTERS = REPOSITORY, ("01", "02")

CONTRACT = ("device", "stack", "warmup", "repetitions", "statistic", "traffic_boundary")


@pytest.fixture(scope="module")
def unplanted(tmp_path_factory):
    """CHAPTERS with only the claims that they need, since a fault has all others searched."""
    root, source = tmp_path_factory.mktemp("unplanted"), Registry(SOURCE)
    paths = [SOURCE / "_toc.yml", SOURCE / "_config.yml", *pages.page_paths(SOURCE, CHAPTERS)]
    waiting, needed = set(claims_of(source, CHAPTERS)).union(*map(ids_in, paths)), set()
    while waiting:
        needed.add(claim_id := waiting.pop())
        paths.append(SOURCE / claim_file(claim_id))
        waiting |= {*ids_in(paths[-1]), source.successor(claim_id)} - {*needed, None}
    for path in paths:
        (root / path.relative_to(SOURCE)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / path.relative_to(SOURCE))
    shutil.copytree(SOURCE / "measurements", root / "measurements")
    # A digest would catch every edit of a published claim, and leave recomputation untested.
    superseded = {i: source.locked[i] for i in needed if source.successor(i)}
    files.write_json(root / "claims/lock.json", {"format_version": 1, "claims": superseded})
    return root


def ids_in(path):
    return CLAIM_ID.findall(files.read_text(path))


@pytest.fixture(scope="module")
def bindings(unplanted):
    return check_book(unplanted, CHAPTERS).bindings


@pytest.fixture
def book(unplanted, tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(unplanted, tmp_path / "book"))
    return root


@pytest.fixture
def command(cli):
    return lambda *arguments: cli(*arguments)[:2]


@pytest.fixture
def findings(book, command):
    return lambda *planted: parsed(*command(*check_arguments(*planted)))


@pytest.fixture
def package(tmp_path):
    """A copy of bookkit, to be put on PYTHONPATH."""
    ignore = shutil.ignore_patterns("_book")
    copy = shutil.copytree(Path(bookkit.__file__).parent, tmp_path / "lib/bookkit", ignore=ignore)
    (copy / "_book").symlink_to(REPOSITORY)
    return copy


def check_arguments(planted=None):
    """Check the chapter of the page or claim that holds the fault, or else all of CHAPTERS."""
    numbers = [Path(planted).name.removeprefix("c")[:2]] if planted else CHAPTERS
    return ["check", "--json", *(f"--chapter={number}" for number in numbers)]


def findings_with(package, *planted):
    done = subprocess.run(
        [sys.executable, "-m", "bookkit", *check_arguments(*planted)],
        env=os.environ | {"PYTHONPATH": str(package.parent)},
        capture_output=True,
        text=True,
    )
    return parsed(done.returncode, done.stdout)


def parsed(status, output):
    found = json.loads(output)["findings"]
    assert status == (1 if found else 0)
    return found


def first(candidates):
    found = next(iter(candidates), None)
    assert found is not None, "The book has nothing in which to plant this fault."
    return found


def text_before(binding):
    """The page's source up to a link."""
    cells = pages.read_cells(SOURCE / binding.place.file)[: binding.place.cell]
    return "\n".join([*(c.source for c in cells[:-1]), cells[-1].source[: binding.link.start]])


def where(binding):
    if binding.part != "source":
        return binding.part
    if binding.link.in_math:
        return "math"
    before = text_before(binding)
    if before.rpartition("\n")[2].startswith("|"):
        return "table"
    directives = re.findall(r"\{(exercise|solution-end|solution)", before)
    return "solution" if directives[-1:] == ["solution"] else "prose"


def plant(book, binding, text, after=""):
    """Give a link a new text, and put `after` behind it."""
    path, link = book / binding.place.file, binding.link
    notebook = files.read_json(path)
    holder, key = notebook["cells"][binding.place.cell - 1], "source"
    if binding.part != "source":
        *parents, key = pages.FIGURE_TEXTS[binding.part]
        holder = pages.dig(holder, "metadata", *parents)
    old = pages.joined(holder[key])
    address = old[link.text_start + len(link.text) : link.end]
    holder[key] = old[: link.text_start] + text + address + after + old[link.end :]
    files.write_json(path, notebook)


def assert_caught(findings, binding, code):
    found = findings(binding.place.file)
    expected = (*binding.place, code)
    assert expected in [(f["file"], f["cell"], f["line"], f["code"]) for f in found]


def claims(book):
    registry = Registry(book)
    for number in CHAPTERS:
        for path in sorted(book.glob(f"claims/c{number}-*.json")):
            if not registry.successor(path.stem):
                yield path, files.read_json(path)


def assert_blamed(found, path, *words):
    message = first(f["message"] for f in found if f["file"] == f"claims/{path.name}")
    assert all(word in message for word in words), message


def test_the_unplanted_copy_is_clean(book, package):
    assert findings_with(package) == []


@pytest.mark.parametrize("place", ["prose", "table", "caption", "math", "solution"])
def test_a_changed_digit(book, findings, bindings, place):
    plain = (b for b in bindings if re.match(r"\d[\d.,]*($|[ %\\])", b.link.text))
    binding = first(b for b in plain if where(b) == place)
    text = re.sub(r"\d(?![\d.,{])", lambda m: str((int(m[0]) + 1) % 10), binding.link.text, count=1)
    plant(book, binding, text)
    assert_caught(findings, binding, "wrong-number")


@pytest.mark.parametrize("addition", [" (or 977 GB/s)", " (or `977 GB/s`)", " (or `977`)"])
def test_a_new_unbound_number(book, findings, bindings, addition):
    binding = first(b for b in bindings if where(b) == "prose" and "\n" not in b.link.text)
    plant(book, binding, binding.link.text, addition)
    assert_caught(findings, binding, "unbound-number")


def test_a_unit_left_outside_its_link(book, findings, bindings):
    binding = first(b for b in bindings if re.fullmatch(r"[\d.]+ GB/s", b.link.text))
    plant(book, binding, binding.link.text.removesuffix(" GB/s"), " GB/s")
    assert_caught(findings, binding, "missing-unit")


def test_zeros_in_place_of_digits_as_in_1200_for_1249(book, findings, bindings):
    binding = first(b for b in bindings if re.fullmatch(r"\d\d[1-4]\d*", b.link.text))
    rounded = binding.link.text[:2].ljust(len(binding.link.text), "0")
    plant(book, binding, rounded)
    assert_caught(findings, binding, "wrong-number")


@pytest.mark.parametrize(
    ("pattern", "old", "new", "code"),
    [
        (r"[\d.]+ ms", "ms", "µs", "wrong-number"),
        (r"\d+\.\d+ GB(/s)?", "GB", "GiB", "wrong-number"),
        (r"memory.bound", "memory", "compute", "wrong-words"),
    ],
)
def test_a_swapped_unit_or_word(book, findings, bindings, pattern, old, new, code):
    binding = first(b for b in bindings if re.fullmatch(pattern, b.link.text))
    plant(book, binding, binding.link.text.replace(old, new))
    assert_caught(findings, binding, code)


def test_an_edited_result(book, findings):
    path, claim, field = first(
        (path, claim, field)
        for path, claim in claims(book)
        for field, value in claim["result"].items()
        if isinstance(value, float) and value
    )
    claim["result"][field] *= 1.001
    files.write_json(path, claim)
    assert_blamed(findings(path), path, f"result.{field}", "recomputes to")


def test_an_edited_sample(book, findings):
    path, claim = first(pair for pair in claims(book) if pair[1]["kind"] == "measurement")
    name = first(entry["file"] for entry in claim["inputs"].values() if "file" in entry)
    run = files.read_json(book / name)
    # The slowest sample, which moves no median.
    samples = first(run["series"].values())["samples"]
    samples[samples.index(max(samples))] *= 1.001
    files.write_json(book / name, run)
    assert_blamed(findings(path), path, name, "altered")


@pytest.mark.parametrize("field", CONTRACT)
def test_a_contract_field_removed(book, findings, field):
    path, claim = first(pair for pair in claims(book) if pair[1]["kind"] == "measurement")
    del claim["measurement_contract"][field]
    files.write_json(path, claim)
    assert_blamed(findings(path), path, f"{field} is missing")


def test_a_published_id_given_new_content(book, findings, command):
    assert command("lock")[0] == 0
    path, claim = first(claims(book))
    assert findings(path) == []
    files.write_json(path, claim | {"statement": "Something else."})
    assert_blamed(findings(path), path, "published ID has new content")


def test_a_changed_catalogue_peak_under_a_derived_value(book, package):
    path, (device, field) = first(
        (path, match.groups())
        for path, claim in claims(book)
        for entry in claim["inputs"].values()
        if (match := re.fullmatch(r"device:(.+)#(.+_(?:vector|tensor))", entry.get("ref", "")))
    )
    sheet = package / f"devices/catalogue/{device}.yaml"
    content = yaml.safe_load(files.read_text(sheet))
    content["facts"][field]["value"] *= 2
    files.write_text(sheet, yaml.safe_dump(content))
    assert_blamed(findings_with(package, path), path, "recomputes to")


def test_a_changed_model_function(book, package):
    model = package / "models/roofline.py"
    source, count = re.subn(r"(?s)(def ridge\(.*?return )", r"\g<1>2 * ", files.read_text(model))
    assert count == 1
    files.write_text(model, source)
    assert any("recomputes to" in f["message"] for f in findings_with(package))


BENT_CURVE = """
from bookkit.figures import show as honest_show
def show(fig):
    line = fig.axes[0].lines[0]
    line.set_ydata([1.02 * y for y in line.get_ydata()])
    honest_show(fig)
"""


def test_nbval_catches_a_changed_curve_and_a_cell_that_raises(book):
    """One kernel runs a chapter up to a figure, then that figure again: as it is, and bent."""
    path = first(book.glob(f"chapters/{CHAPTERS[0]}-*.ipynb"))
    notebook = files.read_json(path)
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    figure = first(cell for cell in cells if re.search(r"\n +line\b", outputs_text(cell)))
    control, bent, raising = (copy.deepcopy(figure) | {"id": name} for name in "abc")
    bent["source"] = BENT_CURVE + pages.cell_source(figure)
    raising |= {"source": "1 / 0", "outputs": []}
    notebook["cells"] = [*cells[: cells.index(figure) + 1], control, bent, raising]
    files.write_json(path, notebook)
    arguments = ["-m", "pytest", "--nbval", "-v", "-p", "no:cacheprovider", path]
    output = subprocess.run([sys.executable, *arguments], capture_output=True, text=True).stdout
    outcomes = re.findall(r"::Cell \d+ (PASSED|FAILED)", output)
    assert outcomes == ["PASSED"] * (len(notebook["cells"]) - 2) + ["FAILED"] * 2, output
    assert "mismatch 'text/plain'" in output
    assert "ZeroDivisionError" in output


def outputs_text(cell):
    texts = (pages.dig(output, "data", "text/plain") or "" for output in cell["outputs"])
    return "".join(map(pages.joined, texts))
