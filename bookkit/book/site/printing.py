"""What the LaTeX builder needs: parts, appendices, and claim IDs in print."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.texescape import escape

from bookkit.book.site.answers import gather_answers
from bookkit.book.site.paper import adapt_to_paper, keep_together
from bookkit.book.site.sources import CLAIM_INDEX
from bookkit.home import Book

_PREAMBLE = r"""
\usepackage{mathtools}
\providecommand{\lt}{<}\providecommand{\gt}{>}
\setlength{\emergencystretch}{3em}
\newcommand{\DUrolefield}[1]{{\ttfamily\footnotesize\def\_{\textunderscore\allowbreak}#1}}
\protected\def\sphinxcrossref#1{#1}
\AtBeginDocument{\robustify\hyperlink}% or a citation in a caption stops TeX
\AtBeginEnvironment{longtable}{\small}
% The last appendix already supplies the bibliography's heading.
\renewenvironment{sphinxthebibliography}[1]
  {\small\raggedright\list{}{\labelwidth=0pt\leftmargin=2em\itemindent=-2em
     \advance\itemindent\labelsep\def\makelabel##1{\bfseries##1}}}{\endlist}
\setmonofont{DejaVuSansMono}[Path=./, Extension=.ttf, Scale=0.85,
  BoldFont=*-Bold, ItalicFont=*-Oblique, BoldItalicFont=*-BoldOblique]
\newcommand{\bookpart}[1]{\clearpage\phantomsection\addcontentsline{toc}{part}{#1}\part*{#1}}
\newcolumntype{T}{L}% ragged table columns
\AfterEndEnvironment{sphinxuseclass}{\ignorespaces}
\renewcommand{\floatpagefraction}{0.8}
% A figure stays with its exercise or solution.
\let\bookfloat\figure\def\bookfixed[#1]{\bookfloat[H]}
\AtBeginEnvironment{sphinxadmonition}{\let\figure\bookfixed}
\fancypagestyle{normal}{\fancyhf{}\fancyhead[R]{\small\sffamily\nouppercase{\leftmark}}
  \fancyfoot[L]{\small\sffamily\nouppercase{\rightmark}}\fancyfoot[R]{\sffamily\bfseries\thepage}}
\newenvironment{sphinxclassclaim-ids}{\par\nopagebreak\footnotesize\raggedright}{\par}
\newenvironment{sphinxclasspointers}{\par\nopagebreak\footnotesize\raggedleft}{\par}
% Solutions have no box, since a listing in one cannot continue on the next page.
\newenvironment{sphinxclasssolutions}{\clearpage\renewenvironment{sphinxadmonition}[2]
  {\par\addvspace{\bigskipamount}\needspace{5\baselineskip}\textbf{##2}\par}{\par}}{\par}
"""
_SETUP = (
    "InnerLinkColor={rgb}{0.03,0.25,0.35},TitleColor={rgb}{0.04,0.3,0.4},"
    "verbatimwithframe=false,VerbatimColor={gray}{0.96},verbatimforcewraps"
)


def _configure(app: Sphinx, config: Config) -> None:
    config.release = Book(Path(app.srcdir)).settings.version or config.release
    # Matplotlib's code font has more of the book's symbols than TeX's, and is always installed.
    fonts = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
    code_fonts = map(str, fonts.glob("DejaVuSansMono*.ttf"))
    config.latex_additional_files = [*config.latex_additional_files, *code_fonts]
    config.latex_use_xindy = False
    config.latex_domain_indices = False
    usual = {
        "papersize": "a4paper",
        "pointsize": "11pt",
        "extraclassoptions": "openany,oneside",
        "fncychap": "",
        "figure_align": "!htbp",
        "fvset": r"\fvset{fontsize=\fontsize{8.5}{10.5}\selectfont}",  # fits 100 columns
        "sphinxsetup": _SETUP,
        "tableofcontents": r"\renewcommand{\contentsname}{Contents}\sphinxtableofcontents",
        "printindex": "",
    }
    own = config.latex_elements
    config.latex_elements = usual | own | {"preamble": _PREAMBLE + own.get("preamble", "")}


def _raw(tex: str) -> nodes.raw:
    return nodes.raw(text=f"\n{tex}\n", format="latex")


def _arrange_parts(app: Sphinx, tree: nodes.document) -> None:
    """Make the landing page a preface, so that chapters keep the numbers they have on the site."""
    top = tree.next_node(nodes.section)
    if top is None or tree.next_node(addnodes.toctree) is None:
        return
    parts = []
    for contents in list(tree.findall(addnodes.toctree)):
        wrapper = contents.parent
        wrapper.parent.remove(wrapper)
        heading = rf"\bookpart{{{escape(contents['caption'] or '', 'xelatex')}}}"
        parts += [_raw(heading if contents["numbered"] else heading + r"\appendix"), wrapper]
    preface = nodes.section("", nodes.title(text="Preface"), *top.children[1:], ids=["preface"])
    top[1:] = [
        _raw(r"\setcounter{secnumdepth}{-2}"),
        preface,
        _raw(r"\setcounter{secnumdepth}{1}"),
        *parts,
    ]


def _claims_in(block: nodes.Node, tree: nodes.document) -> Iterator[str]:
    """A footnote is printed where it is referred to, so its claims belong there."""
    for node in block.findall(nodes.Element):
        yield from node.get("claims", ())
        if isinstance(node, nodes.footnote_reference) and node.get("refid") in tree.ids:
            for inner in tree.ids[node["refid"]].findall(nodes.Element):
                yield from inner.get("claims", ())


def _list_claims(section: nodes.section, tree: nodes.document, has_index: bool) -> None:
    """End a section's own text with the IDs of the claims that its numbers come from."""
    own = [c for c in section.children if not isinstance(c, nodes.section | nodes.footnote)]
    claims = dict.fromkeys(claim for child in own for claim in _claims_in(child, tree))
    if not claims:
        return
    line = nodes.paragraph("", "Claims: ")
    for claim in claims:
        link = nodes.reference(text=claim, refuri=f"%{CLAIM_INDEX}#{claim}", internal=True)
        line += link if has_index else nodes.Text(claim)
        line += nodes.Text(", ")
    line[-1] = nodes.Text(".")
    later = (
        index
        for index, child in enumerate(section.children)
        if isinstance(child, nodes.section) or child.next_node(addnodes.toctree)
    )
    place = next(later, len(section))
    while isinstance(section[place - 1], nodes.target):  # the next section's label stays with it
        place -= 1
    section.insert(place, nodes.container("", line, classes=["claim-ids"]))


def _set_ragged(table: nodes.table) -> None:
    """Narrow columns look torn when justified."""
    widths = [column["colwidth"] for column in table.findall(nodes.colspec)]
    columns = (rf">{{\raggedright\arraybackslash}}\X{{{w}}}{{{sum(widths)}}}" for w in widths)
    table["classes"].remove("colwidths-given")
    table.parent.insert(table.parent.index(table), addnodes.tabular_col_spec(spec="".join(columns)))


def _prepare(app: Sphinx, tree: nodes.document) -> None:
    if app.builder.format != "latex":
        return
    adapt_to_paper(tree)
    if page := tree.next_node(nodes.section):
        # sphinx-proof finds a theorem's page by this name, which lacks the title's curly quotes.
        page["names"].append(page[0].astext().lower())
    for table in list(tree.findall(nodes.table)):
        if "data" in table["classes"]:
            _set_ragged(table)
    for section in list(tree.findall(nodes.section)):
        if section.children and isinstance(section[0], nodes.title):  # not a solution's body
            _list_claims(section, tree, CLAIM_INDEX in app.env.found_docs)
    if app.env.docname == app.config.root_doc:
        _arrange_parts(app, tree)


def _mend_exercise_references(app: Sphinx, tree: nodes.document, page: str) -> None:
    """sphinx-exercise labels an exercise in LaTeX under a name that references do not use."""
    if app.builder.format != "latex":
        return
    registry = getattr(app.env, "sphinx_exercise_registry", {})
    exercises = {label for label, entry in registry.items() if entry["type"] == "exercise"}
    for link in list(tree.findall(nodes.reference)):
        label = link.get("refid") or link.get("refuri", "").partition("#")[2]
        if link.get("internal") and label in exercises:
            mended = nodes.reference(text=link.astext(), refuri=f"%exercise#{label}")
            link.parent.replace(link, mended)


def _finish(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.format == "latex":
        gather_answers(tree)
        keep_together(tree)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _configure)
    app.connect("doctree-read", _prepare, priority=400)  # before the contents are collected
    app.connect("doctree-resolved", _mend_exercise_references)
    app.connect("doctree-resolved", _finish, priority=600)
