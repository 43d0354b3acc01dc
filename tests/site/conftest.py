import os
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import needs
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from bookkit.book.execute import execute_notebook
from bookkit.files import read_json, write_json
from bookkit.registry import Draft, Registry

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_MS = 120_000  # the machine may be busy executing notebooks
BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def run_bookkit(folder, *arguments, **options):
    command = [sys.executable, "-m", "bookkit", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


def write_small_book(root):
    """The fixture's pages and claims, under the real configuration and back matter."""
    shutil.copytree(ROOT / "tests/fixtures/sitebook", root)
    for name in ("_config.yml", *(f"chapters/{n}.md" for n in ("devices", "claims", "references"))):
        shutil.copy(ROOT / name, root / name)
    # These pages try how things are shown, and bind no findings or formulas.
    config = root / "_config.yml"
    config.write_text(config.read_text("utf-8").replace("[findings, formulas]", "[]"), "utf-8")
    write_json(root / "claims/lock.json", {"format_version": 1, "claims": {}})
    Draft(root).save()
    Registry(root).lock()
    correction = {"id": "c01-post-002", "supersedes": "c01-post-001"}
    old = read_json(root / "claims/c01-post-001.json")
    write_json(root / "claims/c01-post-002.json", old | correction)
    for text in root.rglob("*.myst"):
        jupytext.write(jupytext.read(text, fmt="md:myst"), text.with_suffix(".ipynb"))
        execute_notebook(text.with_suffix(".ipynb"))
        text.unlink()


@pytest.fixture(scope="session")
def bookkit():
    """Run the command line in a folder."""
    return run_bookkit


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Make a folder once in a test run, however many xdist workers ask for it."""
    shared = tmp_path_factory.getbasetemp()
    if os.environ.get("PYTEST_XDIST_WORKER"):
        shared = shared.parent

    def make(name, write):
        folder, outcome = shared / name, shared / f"{name}.outcome"
        with FileLock(shared / f"{name}.lock"):
            if not outcome.exists():
                try:
                    write(folder)
                    outcome.write_text("")
                except Exception as error:
                    outcome.write_text(f"Could not make {name}: {error!r}".replace("\\n", "\n"))
        if failure := outcome.read_text():
            pytest.fail(failure, pytrace=False)
        return folder

    return make


def build_site(book, output):
    """Build from the stored outputs, since nbval executes every notebook in the same run."""
    program = "import bookkit.book.build as b, bookkit.cli as c; b.execute_notebook = id; c.main()"
    command = [sys.executable, "-c", program, "build", "--output", output]
    run = subprocess.run(command, cwd=book, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr)


@pytest.fixture(scope="session")
def site(once):
    """The whole book, built; or the site that BOOKKIT_SITE names."""
    if given := os.environ.get("BOOKKIT_SITE"):
        return Path(given).resolve()
    return once("site", lambda output: build_site(ROOT, output))


@pytest.fixture(scope="session")
def small_book(once):
    return once("small-book", write_small_book)


@pytest.fixture(scope="session")
def small_site(once, small_book):
    return once("small-site", lambda output: build_site(small_book, output))


@pytest.fixture
def book_copy(small_book, tmp_path):
    """A small book that a test may spoil."""
    return shutil.copytree(small_book, tmp_path / "book")


# Playwright holds the thread's event loop, which must be free again for other modules' kernels.
@pytest.fixture(scope="module")
def browser():
    executable = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=BROWSER_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """A tab with no network. A script error, or a request that fails, fails the test."""
    context = browser.new_context(offline=True, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    tab, faults = context.new_page(), []

    def note_request(request):
        # Leaving a page cancels what it was still loading.
        if request.failure != "net::ERR_ABORTED":
            faults.append(f"{tab.url}: could not load {request.url}")

    tab.on("pageerror", lambda error: faults.append(f"{tab.url}: {error}"))
    tab.on("requestfailed", note_request)
    yield tab
    context.close()
    assert not faults, "\n".join(faults)
