"""Write a small project that works at once, around a speed-up that is measured on the spot."""

import datetime
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import jinja2

from bookkit import files
from bookkit.book.export import export_latex
from bookkit.book.prose import macros
from bookkit.errors import BookkitError, InputError
from bookkit.registry import Draft, Registry
from bookkit.tex import escape_to_ascii

_TEMPLATE = Path(__file__).with_name("template")
# These quote the claims, so they are written once those are computed.
_PROSE = (".md", ".tex")
_HARMLESS = (".git", ".DS_Store", "Thumbs.db")


class Project(NamedTuple):
    """The files of a new project, and the timer's reasons to distrust its run."""

    files: list[str]
    doubts: list[str]


def create_project(folder: Path, title: str | None = None, author: str | None = None) -> Project:
    """Fill a new or empty folder. A failure leaves no file behind."""
    _require_empty(folder)
    words = folder.resolve().name.replace("-", " ").replace("_", " ").strip() or "a paper"
    title = " ".join((title or words[0].upper() + words[1:]).split())
    values = {
        "title": title,
        "author": " ".join((author or f"The authors of {title}").split()),
        "year": datetime.date.today().year,
        "requirement": requirement(),
    }
    with tempfile.TemporaryDirectory(prefix="bookkit-") as scratch:
        draft = Path(scratch).resolve() / "project"
        _render(draft, values, prose=False)
        doubts = _measure(draft)
        Draft(draft).save()
        registry = Registry(draft)
        claims = {name: registry.verify(f"c01-{name}-001") for name in ("speedup", "program")}
        _render(draft, values | claims, prose=True)
        files.write_text(draft / macros.DEFAULT_NAME, export_latex(draft, registry))
        made = [p for p in sorted(draft.rglob("*")) if p.is_file() and p.suffix != ".pyc"]
        names = [path.relative_to(draft).as_posix() for path in made]
        _move(draft, folder, names)
    return Project(names, doubts)


def requirement() -> str | None:
    """Return how another machine installs this bookkit, or None if it came from a local file."""
    package = distribution("bookkit")
    recorded = package.read_text("direct_url.json")
    if recorded is None:
        return f"bookkit=={package.version}"
    origin = json.loads(recorded)
    if origin["url"].startswith("file:"):
        return None
    if source := origin.get("vcs_info"):
        return f"bookkit @ {source['vcs']}+{origin['url']}@{source['commit_id']}"
    return f"bookkit @ {origin['url']}"


def _require_empty(folder: Path) -> None:
    if not os.path.lexists(folder):
        files.require_writable(folder)
    elif not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name a new or empty one.")
    elif held := sorted(path.name for path in folder.iterdir() if path.name not in _HARMLESS):
        more = f" and {len(held) - 1} more" if held[1:] else ""
        raise InputError(
            f"{folder} holds other things ({held[0]}{more}), and was left as it is. "
            "Name a new or empty folder, and move your files into it afterwards."
        )


def _render(target: Path, values: dict[str, object], prose: bool) -> None:
    # Jinja's own braces would clash with those of LaTeX and of GitHub's workflows.
    environment = jinja2.Environment(
        variable_start_string="<<",
        variable_end_string=">>",
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["tex"] = escape_to_ascii
    environment.filters["tojson"] = lambda text: json.dumps(text, ensure_ascii=False)
    for path in _TEMPLATE.rglob("*.jinja"):
        # Packaging and version control would pass over, or obey, a name that starts with a dot.
        name = path.relative_to(_TEMPLATE).with_suffix("").as_posix().replace("dot-", ".")
        if name.endswith(_PROSE) == prose:
            text = environment.from_string(files.read_text(path)).render(values)
            files.write_text(target / name, text)


def _measure(project: Path) -> list[str]:
    command = [sys.executable, "measure.py"]
    run = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    if run.returncode:
        raise BookkitError(f"{run.stderr}The example was not measured, so no project was written.")
    return re.findall("UnstableTimingWarning: (.*)", run.stderr)


def _move(draft: Path, folder: Path, names: list[str]) -> None:
    _require_empty(folder)
    try:
        for name in names:
            files.write_bytes(folder / name, files.read_bytes(draft / name))
    except BaseException:
        for made in {folder / name.partition("/")[0] for name in names}:
            if made.is_dir():
                shutil.rmtree(made)
            elif made.exists():
                made.unlink()
        raise
