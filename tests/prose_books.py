"""Small books for the tests of the prose check and of refresh."""

import json
import shutil
from pathlib import Path
from unittest import mock

import pytest

from bookkit import files
from bookkit.book.export import export_latex
from bookkit.book.prose.check import check_book
from bookkit.registry import Draft, Registry

MINIBOOK = Path(__file__).parent / "fixtures" / "minibook"
FIELDS = {
    "rate": (141.673, "GB/s"),
    "time": (13.04e-6, "s"),
    "slow": (2e-3, "s"),
    "order": (1249, ""),
    "threads": (72, ""),
    "weights": (7 * 10**9, ""),
    "tie": (2.675, ""),
    "small": (1.4, ""),
    "loss": (-3.2, ""),
    "zero": (0, "FLOP/B"),
    "word": (4, "B"),
    "cache": (4 * 2**20, "B"),
    "gigabyte": (10**9, "B"),
    "gibibyte": (2**30, "B"),
    "bandwidth": (5e11, "B/s"),
    "intensity": (512 / 6, "FLOP/B"),
    "low": (0.7, "fraction"),
    "high": (0.9, "fraction"),
    "quarter": (0.25, "fraction"),
    "two": (2, "ratio"),
    "gain": (2.6, "ratio"),
    "regime": ("memory bound", None),
    "fits": (True, None),
}
CLAIM = "c01-fields-001"
PAPER = (
    "\\input{../claims} \\cite{c01-product-001}\\par\r\n"
    "Typed: \\claimed{c01-product-001}{gemm_intensity}{85.3\\,FLOP/B}.\r\n"
    "Exported: \\claimvalue{c01-product-001}{gemm_intensity}.\r\n"
)


def link(text):
    """Spell out the tests' shorthand: (#rate) in Markdown and \\href{#rate} in math."""
    for name in (*FIELDS, "missing"):
        text = text.replace(f"(#{name})", f"(claim:{CLAIM}#{name})")
        text = text.replace(f"{{#{name}}}", f"{{claim:{CLAIM}#{name}}}")
    return text


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": link(source)}


def code(source, outputs=(), **metadata):
    return {
        "cell_type": "code",
        "execution_count": 1,
        "metadata": metadata,
        "outputs": list(outputs),
        "source": source,
    }


class FieldBook:
    """A book with one claim, whose inputs are FIELDS, and one chapter."""

    def __init__(self, root):
        self.root = root
        self.page = root / "chapters" / "01-fields.ipynb"
        files.write_text(root / "_toc.yml", "root: chapters/01-fields\n")
        files.write_json(root / "claims/lock.json", {"format_version": 1, "claims": {}})
        self.write_claim()
        self.write()

    def write_claim(self, claim_id=CLAIM, fields=FIELDS, **more):
        claim = files.read_json(MINIBOOK / "claims/c00-conventions-001.json")
        for name, (value, unit) in fields.items():
            entry = {"value": value, "role": "supposed"}
            claim["inputs"][name] = entry if unit is None else entry | {"unit": unit}
        files.write_json(self.root / f"claims/{claim_id}.json", claim | {"id": claim_id, **more})
        Draft(self.root, [claim_id]).save()

    def write(self, *cells, page=None):
        cells = [markdown(cell) if isinstance(cell, str) else cell for cell in cells]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        files.write_text(page or self.page, json.dumps(notebook))

    def findings(self, *cells):
        self.write(*cells)
        return check_book(self.root).findings

    def codes(self, *cells):
        return [finding.code for finding in self.findings(*cells)]


def copy_minibook(folder):
    return shutil.copytree(MINIBOOK, folder / "book")


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def paper_project(folder):
    """The small book with a README, a paper saved on Windows, and a claim that rests on another."""
    root = copy_minibook(folder)
    # Without code cells, so that a refresh starts no kernel and no output goes stale.
    for path in root.rglob("*.ipynb"):
        notebook = files.read_json(path)
        notebook["cells"] = [cell for cell in notebook["cells"] if cell["cell_type"] != "code"]
        files.write_json(path, notebook)
    user = files.read_json(root / "claims/c00-conventions-001.json") | {"id": "c01-user-001"}
    user["inputs"]["x"] = {"ref": "claim:c01-product-001#gemm_intensity"}
    files.write_json(root / "claims/c01-user-001.json", user)
    Draft(root).save()
    files.write_text(root / "README.md", "It is [85 FLOP/B](claim:c01-user-001#x).\n")
    files.write_bytes(root / "paper/main.tex", PAPER.encode("utf-8-sig"))
    files.write_text(root / "claims.tex", export_latex(root, Registry(root)))
    return root


def contents(root):
    paths = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def interrupt_at_each_write(start, action):
    """Require that `action`, stopped at any write and run again, ends as if it had not been.

    Return the files that it writes.
    """
    replace, written = Path.replace, []

    def run(root, stop_at=None):
        def counted(temporary, target):
            if len(written) == stop_at:
                raise KeyboardInterrupt
            written.append(target.relative_to(root.resolve()).as_posix())
            return replace(temporary, target)

        written.clear()
        with mock.patch.object(Path, "replace", counted):
            action(root)

    run(whole := shutil.copytree(start, start.with_name("whole")))
    names = list(written)
    for count, name in enumerate(names):
        root = shutil.copytree(start, start.with_name(f"stopped-{count}"))
        with pytest.raises(KeyboardInterrupt):
            run(root, stop_at=count)
        run(root)
        assert contents(root) == contents(whole), f"stopped before writing {name}"
    return set(names)
