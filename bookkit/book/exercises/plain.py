"""MyST Markdown rewritten as the plain Markdown that JupyterLab renders."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from bookkit.book.exercises.references import References
from bookkit.book.myst import Block, blocks, footnotes, parser
from bookkit.errors import InputError

_UNSEEN = ("myst_target", "myst_line_comment", "myst_block_break", "footnote_reference_open")
_INTO_THE_BOOK = re.compile(r"claim:|device:|#|[\w./-]+\.(md|ipynb|html)")
_MATH_LINK = re.compile(r"\\href\s*\{(?:claim|device|formula):[^{}]*\}")
_CITED = re.compile(r"(?:\{[^{}]*\})?([^\s,{}]+)(?:\{([^{}]*)\})?")
_ADMONITIONS = {"admonition", "note", "tip", "warning", "important", "caution", "seealso"}


@cache
def _inline_parser() -> MarkdownIt:
    """It knows only what is rewritten, and what hides that. All else comes through as text."""
    found = MarkdownIt("zero").enable(["escape", "backticks", "link"]).disable("text_join")
    found.use(myst_role_plugin).use(dollarmath_plugin, double_inline=True)
    return found.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)


def _footnote_texts(source: str) -> Iterator[tuple[str, str]]:
    for block in blocks(source):
        if block.name == "":
            lines = block.body.split("\n")
            for label, span in footnotes(block.body).items():
                text = " ".join(" ".join(lines[span.start : span.stop]).split())
                yield label, text.partition("]:")[2].strip()
        elif block.name not in ("fence", "code", "code-block"):
            yield from _footnote_texts(block.body)


def _visible(source: str) -> str:
    """Drop the labels, the comments and the footnotes' texts."""
    lines = dict(enumerate(source.split("\n")))
    for token in parser(inline=False).parse(source):
        span = range(*token.map or (0, 0))
        if token.type in _UNSEEN:
            lines = {number: line for number, line in lines.items() if number not in span}
        elif token.type == "math_block_label" and span[-1] in lines:
            lines[span[-1]] = lines[span[-1]].rpartition("$$")[0] + "$$"
    return "\n".join(lines.values())


class PlainMarkdown:
    """Converts the blocks of one notebook in order, numbering exercises and noting citations."""

    def __init__(self, references: References, chapter: int, cells: Iterable[str]) -> None:
        self._chapter = chapter
        self._references = references
        self._footnotes = dict(note for cell in cells for note in _footnote_texts(cell))
        self._exercise_count = 0
        self.cited: list[str] = []

    def convert(self, block: Block) -> str:
        if block.name == "":
            return self._inline(_visible(block.body))
        if block.name == "fence":
            return block.body
        if block.name in {"code-block", "code"}:
            return f"```{block.argument}\n{block.body}\n```"
        if block.name == "math":
            return self._inline(f"$$\n{block.body}\n$$")
        if block.name == "solution":
            return ""
        title = self._inline(block.argument)
        body = "\n\n".join(filter(None, map(self.convert, blocks(block.body))))
        if block.name == "exercise":
            self._exercise_count += 1
            return f"## Exercise {self._chapter}.{self._exercise_count}. {title}\n\n{body}"
        if block.name == "hint":
            hint = f"{title}\n\n{body}".strip()
            summary = '<summary style="cursor:pointer"><b>Hint</b></summary>'
            return f"<details>\n{summary}\n\n{hint}\n\n</details>"
        if block.name == "table":
            return f"{title}\n\n{body}".strip()
        if block.name in _ADMONITIONS:
            quoted = f"**{title or block.name.capitalize()}**\n\n{body}"
            return "\n".join(f"> {line}".rstrip() for line in quoted.splitlines())
        raise InputError(f"a reader's copy cannot show the directive {{{block.name}}}")

    def _inline(self, text: str) -> str:
        # Paragraph by paragraph, or a lone dollar sign would pair with one far below.
        parsed = (_inline_parser().parseInline(part) for part in text.split("\n\n"))
        plain = "\n\n".join(self._text(iter(line.children or ())) for (line,) in parsed)
        # What remains of \href{address}{text} is a TeX group, which is harmless.
        return _MATH_LINK.sub("", plain).strip("\n")

    def _text(self, tokens: Iterator[Token]) -> str:
        """Write tokens out, up to the end of the link that they are in, if they are in one."""
        parts = []
        for token in takewhile(lambda token: token.type != "link_close", tokens):
            if token.type == "link_open":
                parts.append(self._link(self._text(tokens), str(token.attrs["href"])))
            elif token.type == "myst_role":
                parts.append(self._role(token.meta["name"], " ".join(token.content.split())))
            elif token.type == "footnote_ref":
                parts.append(self._footnote(token.meta["label"]))
            elif token.type == "text_special":
                parts.append(token.markup)
            elif token.type == "code_inline" and "`" in token.content:
                parts.append(f"{token.markup} {token.content} {token.markup}")
            else:  # Code, math, or text, which has no markup.
                parts.append(f"{token.markup}{token.content}{token.markup}")
        return "".join(parts)

    def _footnote(self, label: str) -> str:
        # It is out of the table meanwhile, or one that refers to itself would never end.
        source = self._footnotes.pop(label, "")
        text = self._inline(source)
        self._footnotes[label] = source
        return f" ({text})" if text else ""

    def _link(self, text: str, address: str) -> str:
        if not _INTO_THE_BOOK.match(address):
            return f"[{text}]({address})"
        label = re.sub(r"\.(md|ipynb|html)$", "", address).rsplit("#", 1)[-1]
        return text or self._references.describe(label)

    def _role(self, role: str, content: str) -> str:
        if role == "math":
            return f"${content}$"
        if role in {"cite", "cite:p", "cite:t"}:
            return self._citation(role, content)
        explicit = re.fullmatch(r"(?P<text>.*?) *<(?P<label>[^<>]+)>", content)
        text, label = (explicit["text"], explicit["label"]) if explicit else ("", content)
        if role == "term":
            return text or label
        if role == "numref" and label.startswith("ch-"):
            text = text or "chapter %s"
        if role in {"ref", "doc", "numref", "eq", "prf:ref"}:
            return self._references.describe(label, text)
        raise InputError(f"a reader's copy cannot show the role {{{role}}}")

    def _citation(self, role: str, content: str) -> str:
        works = []
        for key, place in _CITED.findall(content):
            if key not in self.cited:
                self.cited.append(key)
            if name := self._references.undated_name(key):
                works.append(f"{name}, {place}" if place else name)
                continue
            authors, year = self._references.author_and_year(key)
            when = f"{year}, {place}" if place else year
            works.append(f"{authors} ({when})" if role == "cite:t" else f"{authors}, {when}")
        return ", ".join(works) if role == "cite:t" else f"({'; '.join(works)})"
