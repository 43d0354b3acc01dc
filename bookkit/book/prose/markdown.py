"""Split MyST Markdown into the passages that a reader sees."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from bookkit.book import myst
from bookkit.book.prose import math_text
from bookkit.book.prose.code_cells import CLAIM_ID, displayed_text
from bookkit.book.prose.links import Link, find_links, parse_target
from bookkit.book.prose.numerals import quantities
from bookkit.book.prose.passages import Passage, Piece
from bookkit.book.prose.raw_html import visible_text
from bookkit.book.prose.report import Problem

# The parser keeps no offsets, so each link's address is first replaced by its index.
_TAG = re.compile(r"claim:link-(\d+)")
_MISTYPED_ADDRESS = re.compile(rf"(?i:claim|device)s?:|(?:\w*:)?{CLAIM_ID.pattern}#")
_LONGEST_LIST = 30
_DEEPEST_NESTING = 20
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---+ *\n", re.DOTALL)
_OPTIONS = re.compile(r"---\n.*?\n---+ *(?:\n|$)|(?: *:[\w-]+:(?: .*?)?(?:\n|$))+", re.DOTALL)
_OPTION = re.compile(r" *:?([\w-]+):(?: +|$)")
_SHOWN_OPTIONS = ("alt", "caption", "title", "subtitle", "header", "tooltip", "link-alt", "text")
_NO_TITLE = ("figure", "image", "solution", "solution-start", "bibliography", "grid", "only")
_NO_PROSE = ("toctree", "bibliography", "literalinclude", "index")
_CODE = ("code", "code-block", "sourcecode", "code-cell")
_UNSEEN = ("include", "eval", "glue", "eval-rst")
_OUTPUT_LANGUAGES = ("", "text", "txt", "none", "output", "console")
_PYTHON = ("python", "python3", "py", "ipython", "ipython3")
_COMMENT = re.compile(r"(?:(?<!\S)#\s|(?<!:)//).*|/\*(?s:.*?)(?:\*/|\Z)")
_REFERENCE_ROLES = ("ref", "doc", "numref", "eq", "term", "download", "any", "prf:ref")


class Document:
    """The passages of one Markdown source, and the faults in its structure.

    A source that is not a page may be in any dialect: there a line that starts with % is text, so
    is an indented block that binds a number, and what an {include} shows is its own file's affair.
    """

    def __init__(self, source: str, is_page: bool = True) -> None:
        self._is_page = is_page
        self.links: list[Link] = find_links(source)
        self.passages: list[Passage] = []
        self.problems: list[tuple[int, Problem]] = []
        self._depth = 0
        tagged, line = self._tagged(source), 1
        if (front := _FRONT_MATTER.match(tagged)) and _OPTION.match(front[1]):
            self._options(front[1], 2)
            tagged, line = tagged[front.end() :], 1 + front[0].count("\n")
        self._blocks(tagged, line)

    def _tagged(self, source: str) -> str:
        parts, done = [], 0
        for index, link in enumerate(self.links):
            address = str(link.target)
            search = source.index if link.in_math else source.rindex
            start = search(address, link.start, link.end)
            parts += [source[done:start], f"claim:link-{index}"]
            done = start + len(address)
        return "".join(parts) + source[done:]

    def _blocks(self, source: str, first_line: int) -> None:
        line = first_line
        headers: list[str] = []
        row: list[Passage] = []
        tokens = myst.parser().parse(source)
        for before, token in zip([None, *tokens], tokens, strict=False):
            line = first_line + token.map[0] if token.map else line
            if token.type == "thead_open":
                headers = []
            elif token.type == "tr_open":
                row = []
            elif token.type == "inline" and before:
                passage = self._inline(token.children or [], line)
                if before.type == "th_open":
                    headers.append(passage.rendered())
                elif before.type == "td_open":
                    passage.column, passage.row = headers[len(row)], row
                    row.append(passage)
            else:
                self._block(token, line)

    def _block(self, token: Token, line: int) -> None:
        if token.type in ("math_block", "math_block_label", "amsmath"):
            self._lone(Piece("math", token.content, is_displayed=True), line)
        elif token.type == "html_block":
            self.passages.append(Passage(line, visible_text(token.content)))
        elif token.type == "myst_line_comment" and not self._is_page:
            self._line(token.content, line)
        elif token.type == "code_block" and not self._is_page and _TAG.search(token.content):
            self._nested(token.content, line)
        elif token.type == "code_block":
            self._code("", token.content, line)
        elif token.type == "ordered_list_open" and int(token.attrGet("start") or 1) > _LONGEST_LIST:
            self.passages.append(Passage(line, str(token.attrGet("start"))))
        elif token.type in ("fence", "colon_fence"):
            if directive := re.match(r"\s*\{([^{}]+)\}\s*(.*)", token.info):
                self._directive(directive[1].lower(), directive[2], token.content, line)
            elif token.type == "fence":
                self._code(token.info.strip(), token.content, line + 1)
            else:
                self._nested(token.content, line + 1)

    def _nested(self, source: str, line: int) -> None:
        if self._depth == _DEEPEST_NESTING:
            self._fault(line, "unchecked-text", "Directives nest too deeply. Close each fence.")
            return
        self._depth += 1
        self._blocks(source, line)
        self._depth -= 1

    def _directive(self, name: str, argument: str, body: str, line: int) -> None:
        if self._is_unseen(name, line):
            return
        options: dict[str, str] = {}
        body_line = line + 1
        if block := _OPTIONS.match(body):
            options = self._options(block[0], body_line)
            body, body_line = body[block.end() :], body_line + block[0].count("\n")
        if name in ("figure", "image") and not options.get("alt"):
            self._fault(line, "missing-alt", "The image has no alt text. Add an :alt: option.")
        if name == "figure" and not body.strip():
            self._fault(line, "missing-caption", "The figure has no caption. State its finding.")
        if "file" in options or "url" in options:
            self._is_unseen("include", line)
        if name == "glossary":  # Its definitions are indented, and are not code.
            body = re.sub(r"(?m)^ +", "", body)
        if name in _CODE:
            self._code(argument.strip(), body, body_line)
        elif name == "math":
            math = argument + "\n" * (body_line - line) + body
            self._lone(Piece("math", math, is_displayed=True), line)
        elif name == "raw":
            self.passages.append(Passage(body_line, visible_text(body)))
        elif name not in _NO_PROSE:
            if name not in _NO_TITLE:
                self._line(argument, line)
            self._nested(body, body_line)

    def _options(self, block: str, first_line: int) -> dict[str, str]:
        """Read options by line rather than as YAML, so that a stray "#" hides nothing."""
        values: dict[str, str] = {}
        key = ""
        for line, text in enumerate(block.split("\n"), first_line):
            if option := _OPTION.match(text):
                key, text = option[1], text[option.end() :]
            values[key] = values.get(key, "") + text.strip()
            if key in _SHOWN_OPTIONS or _TAG.search(text):
                self._line(text, line)
        return values

    def _code(self, language: str, content: str, line: int) -> None:
        """Code is free, but for its strings and comments. Pasted output is a list of results."""
        if language in _OUTPUT_LANGUAGES:
            self._lone(Piece("code", re.sub(r"(?m)^\$ (?:.*\\\n)*.*", _line_ends, content)), line)
            return
        for offset, text in (displayed_text if language in _PYTHON else _comments)(content):
            if any(quantities(text)):
                self._lone(Piece("code", text), line + offset - 1)

    def _line(self, text: str, line: int) -> None:
        self._inline(myst.parser().parseInline(text)[0].children or [], line)

    def _lone(self, piece: Piece, line: int) -> None:
        self.passages.append(Passage(line))
        self.passages[-1].add(piece)

    def _inline(self, tokens: Sequence[Token], line: int) -> Passage:
        passage = Passage(line)
        self.passages.append(passage)
        self._fill(passage, iter(tokens))
        return passage

    def _fill(self, passage: Passage, tokens: Iterator[Token]) -> None:
        for token in tokens:
            line = passage.line_at(len(passage.text))
            if title := token.attrGet("title"):
                self.passages.append(Passage(line, str(title)))
            if token.type in ("text", "text_special"):
                passage.text += re.sub(r"\[\^[\w-]+\]", " ", token.content)
            elif token.type in ("softbreak", "hardbreak"):
                passage.text += "\n"
            elif token.type == "html_inline":
                passage.text += visible_text(token.content)
            elif token.type == "code_inline":
                passage.add(Piece("code", token.content))
            elif token.type in ("math_inline", "math_inline_double"):
                inner = (tagged_link(self.links, tag[0]) for tag in _TAG.finditer(token.content))
                passage.add(Piece("math", token.content, inner=tuple(filter(None, inner))))
            elif token.type == "myst_role":
                self._role(passage, token.meta["name"], token.content, line)
            elif token.type == "image":
                if not self._inline(token.children or [], line).text.strip():
                    self._fault(line, "missing-alt", "The image has no alt text. Describe it.")
            elif token.type == "link_open":
                self._link(passage, token, tokens, line)
            elif token.type == "link_close":
                return

    def _link(self, passage: Passage, token: Token, tokens: Iterator[Token], line: int) -> None:
        address = str(token.attrGet("href"))
        inner = Passage(line)
        self._fill(inner, tokens)
        if link := tagged_link(self.links, address):
            text = re.sub(r"\$([^$]*)\$", lambda match: math_text.plain(match[1]), inner.rendered())
            passage.add(Piece("link", text + _line_ends(inner.text), link))
        elif parse_target(address):
            self._fault(line, "bad-link", f"Write this link inline, as [text]({address}).")
        elif _MISTYPED_ADDRESS.match(address):
            message = f"{address} binds nothing. Write claim:ID#field or device:ID#field."
            self._fault(line, "bad-link", message)
        elif token.markup == "autolink":
            passage.add(Piece("free", address))
        else:
            passage.add(
                Piece("reference", inner.rendered() + _line_ends(inner.text), None, address)
            )

    def _role(self, passage: Passage, name: str, content: str, line: int) -> None:
        if self._is_unseen(name, line):
            return
        if name.startswith(("cite", "footcite")):
            # Its locator may hide a quantity, which straight after a brace would pass for a format.
            passage.add(Piece("code", "{" + content.replace("{", " ") + "}"))
        elif name.removeprefix("std:") in _REFERENCE_ROLES or name.startswith("py:"):
            titled = re.fullmatch(r"(.*?)\s*<([^<>]*)>", content)
            passage.add(
                Piece("reference", titled[1], None, titled[2]) if titled else _free(content)
            )
        elif name in ("math", "code"):
            passage.add(Piece(name, content))
        else:
            passage.text += content

    def _is_unseen(self, name: str, line: int) -> bool:
        unseen = name.partition(":")[0] in _UNSEEN
        if unseen and self._is_page:
            message = f"{{{name}}} shows text that the check cannot read. Write it in the page."
            self._fault(line, "unchecked-text", message)
        return unseen

    def _fault(self, line: int, code: str, message: str) -> None:
        self.problems.append((line, Problem(code, message)))


def tagged_link(links: Sequence[Link], address: str) -> Link | None:
    """Return the one of a document's links whose address has been replaced by this."""
    tag = _TAG.fullmatch(address)
    return links[int(tag[1])] if tag and int(tag[1]) < len(links) else None


def _comments(code: str) -> Iterator[tuple[int, str]]:
    return ((code.count("\n", 0, match.start()) + 1, match[0]) for match in _COMMENT.finditer(code))


def _free(label: str) -> Piece:
    return Piece("free", f"[{label}]")


def _line_ends(text: str | re.Match[str]) -> str:
    return "\n" * (text if isinstance(text, str) else text[0]).count("\n")
