"""A project whose protocol times nothing: it records the samples in `machine.json`."""

from bookkit import files
from bookkit.home import Book
from bookkit.measure import run_protocol
from bookkit.registry import Draft

RUN = "measurements/pair.json"
PROTOCOL = '''"""Records what machine.json says."""
import json, os, signal
from pathlib import Path
from bookkit.errors import InputError

TRAFFIC_BOUNDARY = "None is counted"

def measure(run):
    machine = json.loads((Path(__file__).parents[3] / "machine.json").read_text())
    if machine == "refuses":
        raise InputError("This protocol needs a GPU.")
    if machine == "crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    for name, samples in machine.items():
        run.record(name, samples, warmup="none")
'''
FUNCTIONS = """from bookkit.registry import claim_function
from bookkit.registry.series import median_seconds

@claim_function()
def pair(run):
    found = {n: median_seconds(run["series"][n]) for n in ("fast", "slow", "wide")}
    best = {"best_seconds": min(found.values())}
    return {f"{name}_seconds": seconds for name, seconds in found.items()} | best

@claim_function()
def saving(fast_seconds, slow_seconds, wide_seconds):
    return {"saved_seconds": slow_seconds - fast_seconds, "wide_ratio": wide_seconds / fast_seconds}
"""
PAGE = """# A pair

One loop is [faster](claim:c01-pair-001#finding:fast-wins), at
[2.00 s](claim:c01-pair-001#fast_seconds), and a & b <are> its names.
"""
BOOK_MACHINE = {"fast": [2.0] * 15, "slow": [4.0] * 15, "wide": [1.0] * 15}


def set_machine(book, machine):
    files.write_json(book.root.parent / "machine.json", machine)


def make_project(root):
    book = Book(root)
    files.write_text(root / "_config.yml", "title: Pairs\nbookkit:\n  code: lab\n")
    files.write_text(root / "lab/protocols/pair.py", PROTOCOL)
    files.write_text(root / "lab/claims/pairs.py", FUNCTIONS)
    files.write_text(root / "chapters/01-pair.md", PAGE.replace("<are>", "\\<are\\>"))
    files.write_json(root / "claims/lock.json", {"format_version": 1, "claims": {}})
    set_machine(book, BOOK_MACHINE)
    files.write_json(root / RUN, run_protocol("pair", book=book))
    pair = {
        "kind": "measurement",
        "statement": "Two loops, timed.",
        "findings": {
            "fast-wins": "fast_seconds < slow_seconds",
            "wide-wins": "wide_seconds < fast_seconds",
            "best-is-good": "best_seconds < slow_seconds",
        },
        "inputs": {"run": {"file": RUN}},
    }
    names = (f"{name}_seconds" for name in BOOK_MACHINE)
    saving = {
        "kind": "model",
        "statement": "What the one saves.",
        "assumptions": ["The loops run alone."],
        "findings": {"saves": "saved_seconds > 1 s", "narrow": "wide_ratio < 1"},
        "inputs": {name: {"ref": f"claim:c01-pair-001#{name}"} for name in names},
    }
    for name, claim in (("pair", pair), ("saving", saving)):
        head = {"format_version": 1, "id": f"c01-{name}-001", "function": f"pairs.{name}"}
        files.write_json(root / f"claims/c01-{name}-001.json", head | claim)
    Draft(root).save()
    return book
