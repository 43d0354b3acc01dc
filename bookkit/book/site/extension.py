"""Assemble the extension, and keep a plain `jupyter-book build` from going stale."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata

from bookkit import __version__
from bookkit.book.output_folder import write_manifest

EXTENSIONS = (
    "bookkit.book.site.assets",
    "bookkit.book.site.numbers",
    "bookkit.book.site.numref",
    "bookkit.book.site.citation_style",
    "bookkit.book.site.claim_pages",
    "bookkit.book.site.claim_index",
    "bookkit.book.site.device_table",
    "bookkit.book.site.printing",
    "bookkit.book.site.search",
    "bookkit.book.exercises.download",
    "bookkit.book.explorer",
)


def _every_page(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
    """Any page may depend on any claim, sample or model, and Sphinx can see none of that."""
    return env.found_docs


def _withhold(app: Sphinx, config: Config) -> None:
    withheld = (f"claims/{claim}.json" for claim in config.withheld_claims or ())
    config.exclude_patterns = [*config.exclude_patterns, *withheld]


def _mark_site(app: Sphinx, error: Exception | None) -> None:
    """Let `bookkit build` replace what a plain build wrote."""
    if app.builder.format == "html":
        write_manifest(Path(app.outdir))


def setup_site(app: Sphinx) -> ExtensionMetadata:
    # The claims that a build with no solutions leaves out; None in any other build.
    app.add_config_value("withheld_claims", None, "env", types=[list])
    for name in EXTENSIONS:
        app.setup_extension(name)
    app.connect("config-inited", _withhold)
    app.connect("env-get-outdated", _every_page)
    app.connect("build-finished", _mark_site, priority=999)
    return {"version": __version__, "parallel_read_safe": False}
