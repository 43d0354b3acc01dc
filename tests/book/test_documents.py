"""The check of a README and of a paper. In the tables, ⏎ is a line end and @ the claim's ID."""
# ruff: noqa: E501

import json

import pytest
from prose_books import CLAIM, FieldBook, link

from bookkit.book.prose.check import check_files, check_project

GOOD = r"""
\claimed{@}{rate}{141.7\,GB/s}, \claimed{@}{rate}{0.14~TB/s} and \claimed{@}{low}{70\%}.
\claimed{@}{time}{13\,$\mu$s}, \claimed{@}{time}{13\,\textmu s}, \claimed{@}{time}{13 µs}, \claimed{@}{time}{$13\,\mu\mathrm{s}$}
\claimed{@}{time}{\SI{13}{\micro\second}}, \claimed{@}{rate}{\qty{142}{\giga\byte\per\second}}, \claimed{@}{order}{\num{1249}}
\claimed{@}{gain}{2.6$\times$}, \claimed{@}{gain}{$2.6\times$} faster, \claimed{@}{gain}{2.6\texttimes{}}, \claimed{@}{gain}{\textbf{2.6x}}
\claimed{@}{order}{1{,}249}, \claimed{@}{order}{1\,249}, \claimed{@}{order}{$\sim$1200}, \claimed{@}{order}{about 1200}, \claimed{@}{loss}{$-3.2$}, \claimed{@}{time}{$<$1\,ms}
\claimed{@}{bandwidth}{$5\times10^{11}$\,B/s}, \claimed{@}{quarter}{$\frac{1}{4}$}, \claimed{@}{two}{twice} as fast
\claimed{@}{low}{70}--\claimed{@}{high}{90\%}, and \claimed{@}{regime}{memory-bound}
\href{claim:@#rate}{142 GB/s}, $I = \href{claim:@\#intensity}{85.33\,\text{FLOP/B}}$
\claimed{device:h100-sxm}{memory\_bandwidth}{3.35 TB/s}
\claimed{@}% why⏎  {rate}⏎  {142 GB/s}
$\claimed{@}{threads}{72}N^2$, $\frac{\claimed{@}{threads}{72}}{\claimed{@}{order}{1249}}$, \claimed{@}{threads}{72}\footnote{Bytes too.} threads\cite{a}
\url{https://a.org/a%20b} takes \claimed{@}{slow}{2 ms}
\begin{tabular}{lrr}\toprule⏎ & \multicolumn{2}{c}{Time (ms)} \\ \cmidrule(lr){2-3}⏎Kernel & old & new \\ \midrule⏎copy & \claimed{@}{slow}{2.0} & \textbf{\claimed{@}{time}{0.013}} \\[2pt]⏎\end{tabular}
\begin{tabularx}{\linewidth}{@{}Xr@{}}⏎ a & \begin{tabular}{c}rate\\(GB/s)\end{tabular}\\⏎ b & \claimed{@}{rate}{142}⏎\end{tabularx}
\newcommand{\be}{\begin{equation}} \newcommand{\rate}{\claimed{@}{rate}{142 GB/s}} }} $ {{
"""
BAD = r"""
wrong-number: \claimed{@}{rate}{147.1\,GB/s}
wrong-number: \href{claim:@#gain}{2.7$\times$}
wrong-number: 50\% of \claimed{@}{low}{71\%}
wrong-number: \verb|%| \claimed{@}{low}{71\%}
wrong-number: \caption{At \claimed{@}{time}{\SI{13}{\milli\second}}.}
wrong-number: \section{A \claimed{@}{gain}{3.6$\times$} gain}
wrong-number: \begin{align} a &= \claimed{@}{order}{1250} \\ b &= 1 \end{align}
wrong-number: \begin{tabular}{r} time (ms) \\ \claimed{@}{time}{13} \end{tabular}
wrong-number: \begin{tabular}{r} unclosed \\ \claimed{@}{time}{14 µs}
wrong-number: \claimed{device:h100-sxm}{memory_bandwidth}{3.45 TB/s}
wrong-unit: \claimed{@}{cache}{4 MB}
missing-unit: \claimed{@}{rate}{141.7}\,GB/s
outside-link: \claimed{@}{low}{0.7}\%
outside-link: \claimed{@}{threads}{72}k
outside-link: 1\claimed{@}{threads}{72}
outside-link: $x = -\claimed{@}{threads}{72}$
wrong-words: \claimed{@}{regime}{compute bound}
unknown-field: \claimed{@}{missing}{1}
unknown-claim: \claimed{c01-feilds-001}{rate}{1}
unknown-device: \claimed{device:h101}{memory_bandwidth}{1}
bad-link: \claimed{@}{low}{70%}
bad-link: \claimed{@}{rate}
bad-link: \claimvalue{@#rate}
bad-link: [142 GB/s](claim:@#rate)
bad-link: \href{Claim:@#rate}{142 GB/s}
unchecked-text: \newcommand{\mine}[2]{\claimed{@}{#1}{#2}}
stale-macros: \claimvalue{@}{rate}
"""
UNREAD = r"""
% \claimed{@}{rate}{1 GB/s}
\\% \claimed{@}{rate}{1 GB/s}
\verb|\claimed{@}{rate}{1 GB/s}|
\begin{lstlisting}⏎\claimed{@}{rate}{1 GB/s}⏎\end{lstlisting}
\documentclass[11pt]{article} In 2009, \includegraphics[width=0.5\linewidth]{a2.png} $Q = 24n^2$ \cite[p.~3]{a22}
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    book = FieldBook(tmp_path / "project")
    monkeypatch.chdir(book.root)
    return book


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    root = FieldBook(tmp_path_factory.mktemp("book")).root

    def check(text):
        (root / "paper.tex").write_text(f"First.\n\n{spelled_out(text)}\n", encoding="utf-8")
        return check_files(root, [root / "paper.tex"], strict=True)

    return check


def spelled_out(text):
    text = link(text).replace("{@}", f"{{{CLAIM}}}").replace("@#", f"{CLAIM}#")
    return text.replace("@\\#", f"{CLAIM}\\#").replace("⏎", "\n")


def write(book, name, text, encoding="utf-8"):
    path = book.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(spelled_out(text).encode(encoding))
    return path


@pytest.mark.parametrize("text", GOOD.strip().splitlines())
def test_every_binding_of_good_latex_is_read_and_passes(check, text):
    report = check(text)
    assert report.findings == []
    assert len(report.bindings) == text.count("\\claimed") + text.count("\\href")


@pytest.mark.parametrize(
    ("code", "text"), [line.split(": ", 1) for line in BAD.strip().split("\n")]
)
def test_a_fault_in_latex_is_found_on_its_line(check, code, text):
    found = [(f.file, f.line, f.code) for f in check(text).findings if f.code != "unbound-number"]
    assert found == [("paper.tex", 3, code)]


@pytest.mark.parametrize("text", UNREAD.strip().splitlines())
def test_comments_listings_and_plain_numbers_are_free(check, text):
    report = check(text)
    assert (report.findings, report.bindings) == ([], [])


def test_lines_are_counted_through_all_that_is_dropped(check):
    wrong = r"\claimed{@}{time}{14⏎µs}"
    text = (
        rf"% a⏎\cite{{a,⏎b}} \verb|x|\⏎{wrong} {wrong}⏎\begin{{verbatim}}⏎⏎\end{{verbatim}}"
        rf"\begin{{tabular}}⏎{{ll}}a &⏎b\\⏎{wrong}\end{{tabular}}⏎\section{{A⏎B}} 5\,ms"
    )
    assert [finding.line for finding in check(text).findings] == [6, 7, 14, 17]


def test_a_sentence_stops_at_headings_and_environments(check):
    text = r"\section{Gain} It is \claimed{@}{gain}{2.6$\times$} as \emph{fast}\end{abstract} More"
    assert check(text).bindings[0].sentence == "It is 2.6× as fast"


@pytest.mark.parametrize(
    "text",
    [
        "---⏎title: A⏎abstract: |⏎  It is WRONG faster.⏎---",
        "% It is WRONG faster",
        "It costs $5, is WRONG faster, and saves $6.",
        "<details><summary>More</summary>⏎⏎WRONG⏎</details>",
        '<p align="center">WRONG</p>',
        "> [!NOTE]⏎> - [x] **WRONG**",
        "| a | b |⏎|-|-|⏎| ~~old~~ | WRONG |",
        "![A plot of WRONG](a.png)",
        "A note.[^1]⏎⏎[^1]: WRONG",
        "```{include} other.md⏎```⏎⏎::: {.callout-note}⏎WRONG⏎:::",
        "!!! note⏎⏎    WRONG",
        '[2.7×](claim:@#gain "a title")',
        "[a [nested] WRONG one](https://a.org)",
    ],
)
def test_no_dialect_of_markdown_hides_a_wrong_number(book, text):
    path = write(book, "README.md", text.replace("WRONG", "[2.7×](#gain)"))
    assert len(check_files(book.root, [path]).findings) == 1


def test_an_example_in_code_or_a_comment_binds_nothing(book):
    text = "`WRONG`⏎⏎```md⏎WRONG⏎```⏎⏎<!-- WRONG -->⏎⏎![](a.png) It is $5 or $6."
    path = write(book, "README.md", text.replace("WRONG", "[2.7×](#gain)"))
    assert check_files(book.root, [path]).findings == []


@pytest.mark.parametrize("named", [False, True])
def test_files_at_any_depth_are_checked(book, cli, named):
    names = ["README.md", "paper/sections/deep/Eval.TEX", "docs/a/notes.markdown", ".github/a.md"]
    for name in names:
        bound = r"\claimed{@}{gain}{2.7$\times$}" if "TEX" in name else "[2.7×](#gain)"
        write(book, name, f"Release 3.11 of 2024.\n\nIt is {bound} faster.")
    status, out, _ = cli("check", *(names if named else ()))
    assert status == 1
    assert [line.partition(":")[0] for line in out.splitlines()] == [
        f"{name}, line 3" for name in sorted(names)
    ]


def test_a_folder_with_claims_and_no_contents_is_the_project(book, cli):
    (book.root / "_toc.yml").unlink()
    write(book, "paper.tex", r"\claimed{@}{gain}{2.6$\times$}")
    assert cli("check")[:2] == (0, "Checked 1 bound value in 2 files, and 1 claim: no findings.\n")
    write(book, "paper.tex", r"\claimed{@}{gain}{2.7$\times$}")
    assert cli("check")[0] == 1


@pytest.mark.parametrize("name", ["claims/mine.json", "deep/paper.tex", "deep/README.md"])
def test_outside_a_project_the_packaged_book_never_stands_in(tmp_path, monkeypatch, cli, name):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text("[1 s](claim:c01-mine-001#time)")
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("check")
    assert status == 2
    assert f"{name.removesuffix('/mine.json')} would go unchecked" in err


def test_a_named_file_is_held_against_its_own_project_or_the_packaged_book(book, cli, monkeypatch):
    monkeypatch.chdir(book.root.parent)
    write(book, "README.md", "[2.7×](#gain)")
    write(book, "../post.md", "[85.3 FLOP/B](claim:c01-roofline-001#gemm_intensity)")
    assert cli("check", "post.md")[0] == 0
    status, out, _ = cli("check", "post.md", "project/README.md")
    assert (status, out.partition(": ")[0]) == (1, "project/README.md, line 1")


@pytest.mark.parametrize("folder", [".hidden", "_build", "node_modules/a"])
def test_what_a_plain_check_passes_over_is_named_and_a_named_file_is_read(book, cli, folder):
    write(book, f"{folder}/a.md", "[2.7×](#gain)")
    status, _, err = cli("check")
    assert (status, err) == (0, f"Not read: {folder.partition('/')[0]}/.\n")
    assert cli("check", f"{folder}/a.md")[0] == 1


def test_a_project_inside_another_is_named_and_left(book, cli):
    FieldBook(book.root / "inner").write("[2.7×](#gain)")
    assert cli("check")[::2] == (0, "Not read: inner/ (another project).\n")
    assert cli("check", "inner")[0] == 1


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent.tex", "no such file"), ("_toc.yml", "only Markdown and"), ("claims", "holds no")],
)
def test_a_name_that_cannot_be_checked_is_an_error(book, cli, name, words):
    write(book, "README.md", "Fine.")
    status, _, err = cli("check", "README.md", name)
    assert status == 2
    assert words in err


def test_a_file_in_another_encoding_fails_if_it_is_named_or_binds(book, cli):
    write(book, "old.tex", "Café", "latin-1")
    status, _, err = cli("check")
    assert (status, "Not read: old.tex" in err) == (0, True)
    assert "Save the file as UTF-8" in cli("check", "old.tex")[1]
    write(book, "old.tex", r"Café \claimed{@}{gain}{2.6x}", "latin-1")
    assert cli("check")[0] == 1


def test_a_named_page_keeps_the_rules_of_pages(book, cli):
    write(book, "chapters/note.md", "In 2009.")
    assert "[unbound-number]" in cli("check", "chapters/note.md")[1]


def test_what_a_paper_reads_in_is_checked_with_it(book, cli):
    write(book, "paper/main.tex", r"\input{parts/a} \input{absent}")
    write(book, "paper/parts/a.tex", r"\input{main} \input{parts/b.inc}")
    write(book, "paper/parts/b.inc", r"⏎\claimed{@}{gain}{2.7x}")
    status, out, err = cli("check", "paper/main.tex")
    assert (status, out.partition(": ")[0]) == (1, "paper/parts/b.inc, line 2")
    assert "Not read: absent (paper/main.tex reads it in" in err


def test_an_unbound_quantity_is_counted_and_strictly_a_fault(book, cli):
    write(book, "paper.tex", r"In 2024,⏎it was $2.6\times$ faster,⏎at 13\,\textmu s.")
    write(book, "README.md", "Version 3.11. Run `x --time 2ms`.\n\n| t (ms) |\n|-|\n| 2 |")
    status, _, err = cli("check")
    assert status == 0
    assert "3 quantities, in README.md, line 5; paper.tex, line 2; paper.tex, line 3." in err
    status, out, _ = cli("check", "--strict", "--json")
    findings = json.loads(out)["findings"]
    assert (status, [finding["line"] for finding in findings]) == (1, [5, 2, 3])
    assert spelled_out(r"\claimed{@}{gain}{2.6\ensuremath{\times}}") in findings[1]["message"]


def test_a_notebook_outside_the_pages_is_a_document(book):
    book.write("In 2009.", "[2.7×](#gain)", page=book.root / "notes.ipynb")
    assert [(f.file, f.cell) for f in check_project(book.root).findings] == [("notes.ipynb", 2)]
