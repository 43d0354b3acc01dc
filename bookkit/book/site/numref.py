"""What `{numref}` prints for a chapter, and for a section that has no number."""

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)


def _name_chapters(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Sphinx calls every level a section. A label that starts with `ch-` is a chapter's."""
    for link in tree.findall(addnodes.number_reference):
        label = link.get("refid") or link.get("refuri", "").partition("#")[2]
        if label.startswith("ch-"):
            link[:] = [nodes.inline(text=link.astext().replace("Section", "Chapter"))]
            link["title"] = link["title"].replace("Section", "Chapter")  # LaTeX's template


def _warn_of_unnumbered(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Sphinx warns of an unknown label, but silently prints one that has no number."""
    labels = app.env.domaindata["std"]["anonlabels"]
    for text in tree.findall(nodes.literal):
        if "std-numref" in text["classes"] and (label := text.astext()) in labels:
            logger.warning("%s has no number. Refer to it with {ref}.", label, location=text)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", _name_chapters)
    app.connect("doctree-resolved", _warn_of_unnumbered)
