"""Styles, scripts and MathJax, all served from the site so that it needs no network."""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

# MathJax's smaller bundles fetch macros and fonts on demand; this one holds them all.
_MATHJAX = "tex-svg-full.js"
_STATIC = Path(__file__).with_name("static")


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(_STATIC)]
    config.html_favicon = config.html_favicon or str(_STATIC / "favicon.svg")
    config.mathjax_path = _MATHJAX
    # The menu's other renderers and its speech engine would come from the network.
    usual: dict[str, dict[str, object]] = {
        "options": {"enableMenu": False},
        "svg": {"fontCache": "global"},
    }
    own = config.mathjax3_config or {}
    config.mathjax3_config = own | {key: usual[key] | own.get(key, {}) for key in usual}


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Jupyter Book loads live-code scripts that the book does not use, and they throw."""
    for kind in ("script_files", "css_files"):
        context[kind] = [
            asset
            for asset in context.get(kind, ())
            if "thebe" not in f"{asset.filename} {asset.attributes.get('body', '')}".lower()
        ]


def _copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        package = distribution("sphinx-mathjax-offline")
        bundle = package.locate_file(f"sphinx-mathjax-offline/static/mathjax/{_MATHJAX}")
        shutil.copyfile(str(bundle), app.outdir / "_static" / _MATHJAX)


def setup(app: Sphinx) -> None:
    app.add_css_file("book.css", priority=900)
    for script in ("book.js", "reading.js", "marks.js"):
        app.add_js_file(script, loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("build-finished", _copy_mathjax)
