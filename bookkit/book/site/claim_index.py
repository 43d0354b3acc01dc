"""The index of claims, the key to their underlines, and the registry served as JSON."""

import shutil
from itertools import groupby
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from bookkit.book.prose.links import Target
from bookkit.book.site.sources import (
    KINDS,
    address,
    borrowed_ids,
    claim_ids,
    claim_page,
    registry_of,
)
from bookkit.book.site.tables import link, row, section, table
from bookkit.files import write_json
from bookkit.registry.claim_files import claim_file

REGISTRY_FILE = "claims/registry.json"
_GROUPS = {"c00": "Shared claims", "library": "Claims of the packaged book"}
_UNDERLINES = {"measurement": "solid", "model": "dotted", "artifact": "dashed"}


def _kind(kind: str, text: str) -> nodes.inline:
    return nodes.inline(text=text, classes=["bound", f"bound-{kind}"])


class ClaimKinds(SphinxDirective):
    """The key to the three underlines."""

    def run(self) -> list[nodes.Node]:
        underlined = self.env.app.builder.format == "html"
        items = nodes.bullet_list()
        for kind, (name, meaning) in KINDS.items():
            style = f" ({_UNDERLINES[kind]})" if underlined else ""
            text = nodes.paragraph("", "", _kind(kind, name), nodes.Text(f"{style}: {meaning}."))
            items += nodes.list_item("", text)
        key = (
            "A number's underline gives its kind." if underlined else "Each has one of three kinds."
        )
        return [nodes.paragraph(text=key), items]


class ClaimIndex(SphinxDirective):
    """Every claim, by chapter."""

    def run(self) -> list[nodes.Node]:
        app = self.env.app
        content: list[nodes.Node] = []
        if app.builder.format == "html":
            url = "../" * app.builder.get_target_uri(self.env.docname).count("/") + REGISTRY_FILE
            served = link("the whole registry as JSON", url, internal=True)
            content += [nodes.paragraph("", "Programs can read ", served, nodes.Text("."))]
        groups = {prefix: list(ids) for prefix, ids in groupby(claim_ids(app), lambda i: i[:3])}
        for prefix, ids in (groups | {"library": borrowed_ids(app)}).items():
            if not ids:
                continue
            title = _GROUPS.get(prefix) or f"Claims of chapter {int(prefix[1:])}"
            node = section(self, f"claims-{prefix}", title)
            node["classes"].append("claim-list")
            node += table({"Claim": 32, "Kind": 17, "Statement": 51}, map(self._row, ids))
            content.append(node)
        return content

    def _row(self, claim_id: str) -> nodes.row:
        app = self.env.app
        claim = registry_of(app).verify(claim_id)
        statement = claim["statement"]
        if claim.successor:
            statement = f"Superseded by {claim.successor}. {statement}"
        name = nodes.inline(classes=["field"])
        if app.builder.format == "html":
            url = address(app, self.env.docname, Target("claim", claim_id, None))
            name += link(claim_id, url, internal=True)
        else:
            # On paper, this row stands in for the claim's page.
            name += [nodes.target(ids=[claim_id]), nodes.Text(f"{claim_id} @{claim.short_digest}")]
        kind = _kind(claim["kind"], KINDS[claim["kind"]][0])
        return row([[name], [kind], statement])


def _serve_registry(app: Sphinx, error: Exception | None) -> None:
    if error is not None or app.builder.format != "html":
        return
    registry, site = registry_of(app), Path(app.outdir)
    entries = {}
    for claim_id in claim_ids(app):
        claim = registry.verify(claim_id)
        entries[claim_id] = {
            "digest": claim.digest,
            "successor": claim.successor,
            "claim": claim.stored(),
        }
    for claim_id in (*entries, *borrowed_ids(app)):
        folder = (site / claim_page(app, claim_id)).parents[1]
        inputs = registry.verify(claim_id)["inputs"]
        for name in (claim_file(claim_id), *(i["file"] for i in inputs.values() if "file" in i)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(registry.book_of(claim_id).root / name, folder / name)
    served = {"format_version": 1, "book_version": registry.book.settings.version or None}
    write_json(site / REGISTRY_FILE, served | {"claims": entries})


def setup(app: Sphinx) -> None:
    app.add_directive("claim-kinds", ClaimKinds)
    app.add_directive("claim-index", ClaimIndex)
    app.connect("build-finished", _serve_registry)
