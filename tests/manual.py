"""The commands that the README and docs/ show, and what each must print."""

import json
import re
import shlex
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These take minutes, so test_release.py runs them.
SLOW = re.compile(r"bookkit (build\b.*|reproduce --chapter.*)")
# What a command must print, where its page does not show it.
PRINTS = {
    "build": r"index\.html",
    "check": r"Checked [1-9]\d* bound values? .*: no findings",
    "refresh": r"Checked [1-9]\d* bound values? .*: no findings",
    "cite": r"c\d\d-[\w-]+-\d{3}",
    "show": r"c\d\d-[\w-]+-\d{3}",
    "compare": r"\d\.\d+×|\d%",
    "devices": r"(?s)(?i:h100).sxm.*3[.,]?35",
    "export": r"claims\.tex|\\claimed",
    "grade": r"grades\.csv",
    "init": r"(?s)claims/lock\.json.*paper\.tex",
    "judge": r"\d(%| tok| [TG]FLOP/s)",
    "lab": r"my-exercises",
    "lock": r"Claims newly published: [1-9]",
    "measure": r"Saved: |working-set",
    # Which findings hold depends on the machine.
    "reproduce": r"Findings: (?!0 holding, 0 failing, 0 )\d+ holding",
    "simulate": r"conflict-misses|Wrote",
    "supersede": r"-002 supersedes .*-001",
}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(block):
    starts = ("$ ", "bookkit ", "cd ", "python measure.py")
    lines = (line.removeprefix("$ ") for line in block.splitlines() if line.startswith(starts))
    return [shlex.split(line, comments=True) for line in lines]


def slow_commands():
    shown = (block for page in PAGES for block in blocks(page, "console|sh"))
    lines = (" ".join(words) for block in shown for words in commands(block))
    return sorted(set(filter(SLOW.fullmatch, lines)))


def check_output(words, printed, errors):
    if "--json" in words:
        assert json.loads(printed)
    else:
        assert re.search(PRINTS[words[1]], printed + errors), (words, printed)
    for option, value in pairwise(words):
        if option in ("--output", "--plot"):
            path = Path(value)
            assert any(path.iterdir()) if path.is_dir() else path.stat().st_size > 100
