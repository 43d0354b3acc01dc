import ast
import graphlib
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / "bookkit"
LAYERS = [
    *("errors", "files", "home", "book_code", "units", "tex", "wording", "formats", "models"),
    *(
        "workloads",
        "figures",
        "devices",
        "kernels",
        "measure",
        "registry",
        "readers",
        "judge",
        "compare",
        "book",
        "cli",
    ),
    "textbook",
]
NEED_NO_CLAIMS = ("readers", "judge", "compare")
BOOK_MACHINERY = {"sphinx", "docutils", "jupyter_book", "nbformat", "nbclient", "myst_parser"}


@cache
def imports(package=PACKAGE):
    """What each module imports anywhere in its text: in functions and under TYPE_CHECKING too."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in package.rglob("*.py")
    }
    found = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{name} has a relative import"
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                found[name] |= {each if each in paths else node.module for each in inner}
    return found


def layer_of(module):
    top, _, rest = module.partition(".")
    return rest.partition(".")[0] if top == "bookkit" else None


def imported_by(layer):
    return [(m, each) for m, found in imports().items() if layer_of(m) == layer for each in found]


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]


def test_every_module_is_in_a_layer():
    assert set(map(layer_of, imports())) == {*LAYERS, "", "__main__"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    barred = LAYERS[LAYERS.index(layer) + 1 :] + ["registry"] * (layer in NEED_NO_CLAIMS)
    assert not [pair for pair in imported_by(layer) if layer_of(pair[1]) in barred]


def test_the_architecture_page_lists_the_layers_in_order():
    page = (PACKAGE.parent / "docs/architecture.md").read_text("utf-8")
    cells = re.findall(r"^\| (.*?) \|", page.split("## Layers")[1].split("\n## ")[0], re.M)
    assert re.findall(r"`(\w+)`", " ".join(cells)) == LAYERS


def test_no_modules_import_each_other_in_a_circle():
    assert circle(imports()) is None


def test_a_circle_is_found_even_inside_a_function(tmp_path):
    (package := tmp_path / "loop").mkdir()
    (package / "a.py").write_text("from loop import b")
    (package / "b.py").write_text("def late():\n    from loop.a import name")
    assert set(circle(imports(package))) == {"loop.a", "loop.b"}


def test_only_the_book_layer_needs_sphinx_or_jupyter():
    users = {
        m for m, found in imports().items() for i in found if i.split(".")[0] in BOOK_MACHINERY
    }
    assert set(map(layer_of, users)) == {"book"}


def test_formats_need_nothing_but_python_itself():
    needed = {each.split(".")[0] for _, each in imported_by("formats")}
    assert needed - set(sys.stdlib_module_names) == {"bookkit"}


def test_a_chapter_shares_code_only_through_the_shared_folder():
    for module, imported in imported_by("textbook"):
        if layer_of(imported) == "textbook":
            assert imported.split(".")[2] in (module.split(".")[2], "shared"), (module, imported)


def test_a_verdict_and_a_claim_load_no_book_machinery(tmp_path):
    program = (
        "import sys, bookkit, bookkit.cli.judge\n"
        "from bookkit.judge import judge\n"
        "judge(device='t4', dtype='fp32', rate='1 TFLOP/s')\n"
        "bookkit.verify_claim('c01-local-measurement-001')\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert not {*BOOK_MACHINERY, "matplotlib"} & set(loaded.split())
