"""Split a LaTeX source into the passages that a reader sees.

Only TeX can parse TeX, and a parser that loses its way would skip text. So this never follows the
nesting of a source: it finds every binding by its form, and reads what lies between as plain text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bookkit.book.prose.links import NO_FINDING, Link, Target, parse_target, target_of
from bookkit.book.prose.math_text import SYMBOLS, with_slashes
from bookkit.book.prose.passages import Passage, Piece
from bookkit.book.prose.report import Problem
from bookkit.tex import BRACED

_GAP = "\0"  # Stands for each character that TeX does not set, so that offsets stay true.
_HIDDEN = re.compile(
    r"\\begin\{(?P<environment>[vV]erbatim\*?|lstlisting|minted|comment)\}"
    r"(?s:.*?)(?:\\end\{(?P=environment)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{\[]).{0,300}?(?P=mark)"
    r"|\\(?:url|href)\s*\{(?!\s*(?i:claim|device):)[^{}]*\}"
    r"|(?P<escape>\\.)|%.*"
)
_OPEN = rf"[\s{_GAP}]*\{{"
_FIELD = rf"{_OPEN}(?P<id>[^{{}}]*)\}}{_OPEN}(?P<field>[^{{}}]*)\}}"
_BINDING = re.compile(
    rf"\\(?:claimvalue|(?P<typed>claimed)){_FIELD}(?(typed){_OPEN}(?P<text>{BRACED})\}})"
    rf"|\\href{_OPEN}(?P<url>(?:claim|device):[^{{}}]*)\}}{_OPEN}(?P<linked>{BRACED})\}}"
)
# What is left of a binding that has none of those forms.
_BROKEN = re.compile(
    r"\\claim(?:ed|value)(?![A-Za-z])|\\href\s*\{\s*(?i:claim|device):"
    r"|\b(?:claim|device):[a-z0-9-]+\\?#"
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile)(?:\s*\{([^{}]+)\}|\s+([\w./-]+))"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\}\s*\{([^{}]+)\}"
)
_STRUCTURE = re.compile(
    rf"\\(?P<edge>begin|end)\s*\{{(?P<name>[^{{}}]*)\}}"
    rf"|(?P<heading>\\(?:chapter|(?:sub)*(?:section|paragraph)|title)\*?\s*\{{{BRACED}\}})"
    r"|(?P<pause>(?:\n[ \t]*(?=\n))+|\\(?:par|item|caption)\b)"
    r"|(?P<row>\\\\|\\tabularnewline\b)|\\.|[{}&]"
)
_TABLE = re.compile(r"tabular[x*y]?|longtable\*?|tabu|xltabular|(?:long)?tblr|NiceTabular")
_COLUMNS = re.compile(rf"(?:\s*\[[^\]]*\]|\s*\{{[^{{}}]*(?:width|cm|in)\}})*\s*\{{{BRACED}\}}")
_SPAN = re.compile(r"\\multicolumn\s*\{\s*(\d{1,2})\s*\}")
_MATH_EDGE = re.compile(
    r"(\$\$?|\\[()\[\]]|\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray))|\\."
)

_OPTIONS = r"\*?(?:\[[^\[\]]*\]|\([lr]+\))*"
# Commands whose first argument, or first two, a reader does not see as words.
_SILENT = re.compile(
    r"\\(?:[a-z]*cite[a-z]*|(?:eq|auto|page|[cC])?ref|label|input|include(?:graphics)?|begin|end"
    r"|[hv]space|usepackage|documentclass|bibliography(?:style)?|(?:text|cell|row)?color"
    r"|c(?:line|midrule)|[hv]?phantom|(?:re)?newcommand)"
    rf"{_OPTIONS}\s*\{{[^{{}}]*\}}(?:\[[^\[\]]*\])?|\\\\\[[^\[\]]*\]"
    rf"|\\(?:multi(?:column|row)|setlength|resizebox){_OPTIONS}(?:\s*\{{{BRACED}\}}){{2}}"
)
_STYLES = re.compile(
    r"(?:text|math)(?:rm|it|bf|sf|tt|sc|normal)?|emph|mbox|ensuremath|underline|bm|boldsymbol"
    r"|num|SI|qty|si|unit|xspace"
)
_SIUNITX = (
    "pico p,nano n,micro µ,milli m,kilo k,mega M,giga G,tera T,peta P,kibi Ki,mebi Mi,gibi Gi,"
    "second s,ns ns,us µs,ms ms,minute min,hour h,byte B,bit bit,hertz Hz,GHz GHz,per /,percent %"
)
_SHOWN = (
    SYMBOLS
    | dict(map(str.split, _SIUNITX.split(",")))
    | {"textmu": "µ", "upmu": "µ", "texttimes": "×", "textminus": "−", "pm": "±"}
    | {"textasciitilde": "~", "textless": "<", "textgreater": ">", "footnote": " — "}
)


def _blanked(text: str) -> str:
    return re.sub(".", _GAP, text)


def _visible(source: str) -> str:
    return _HIDDEN.sub(lambda match: match["escape"] or _blanked(match[0]), source)


def _command(match: re.Match[str]) -> str:
    if name := match[1]:
        return _SHOWN.get(name, "" if _STYLES.fullmatch(name) else " ")
    return match[2] if match[2] in "%&#_$\n" else "" if match[2] in "()!-/" else " "


def plain_text(source: str) -> str:
    """Return LaTeX much as a reader sees it, with as many lines."""
    text = _SILENT.sub(lambda match: " " + "\n" * match[0].count("\n"), _visible(source))
    text = re.sub(r"(?<=\d)\\,(?=\d{3})", ",", with_slashes(text))
    text = re.sub(r"(?<!\\)(?:~|\}\{(?!,\}))", " ", text.replace("---", "—").replace("--", "–"))
    text = re.sub(r"(?<!\\)\$", _GAP, text).replace("``", "“").replace("''", "”")
    text = re.sub(r"\\(?:([A-Za-z]+)(?:\*| *)|(?s:(.)))", _command, text)
    return re.sub(f"[{{}}{_GAP}]", "", text)


def _link(match: re.Match[str], source: str) -> Link:
    if match["url"]:
        target, part = parse_target(match["url"].replace("\\", "")), "linked"
        assert target is not None
    else:
        scheme, _, name = match["id"].removeprefix("claim:").rpartition(":")
        path = match["field"].replace("\\_", "_") if match["typed"] else match["field"]
        scheme, part = "device" if scheme == "device" else "claim", "text"
        if not match["typed"]:
            target = Target(scheme, name, path)
        else:
            target = target_of(scheme, name, path) if path or name != NO_FINDING.id else NO_FINDING
    if match[part] is None:
        return Link(target, "", *match.span(), match.end(), "macro")
    return Link(target, source[slice(*match.span(part))], *match.span(), match.start(part), "latex")


def find_links(source: str) -> list[Link]:
    """Return each `\\claimvalue`, `\\claimed` and `\\href` to a claim or a device, in order."""
    return [_link(match, source) for match in _BINDING.finditer(_visible(source))]


def inputs(source: str) -> Iterator[str]:
    """Yield the name of each file that the source reads in."""
    for match in _INPUT.finditer(_visible(source)):
        yield "/".join(name.strip() for name in match.groups() if name)


@dataclass
class _Table:
    depth: int
    rows: list[list[Passage]] = field(default_factory=lambda: [[]])

    def name_columns(self) -> None:
        """Give each cell the words above it, in the rows that come before the first number."""
        headers: dict[int, list[str]] = {}
        in_body = False
        for row in self.rows:
            in_body |= any(cell.pieces or re.fullmatch(r"[\d.,]+", cell.rendered()) for cell in row)
            for column, cell in enumerate(row):
                if in_body:
                    cell.column, cell.row = ", ".join(headers.get(column, ())), row
                elif words := cell.rendered():
                    headers.setdefault(column, []).append(words)


class Document:
    """The passages of one LaTeX source. `macro_text` gives what a `\\claimvalue` prints."""

    def __init__(self, source: str, macro_text: Callable[[Target], str]) -> None:
        self.links = find_links(source)
        self.passages: list[Passage] = []
        self.problems: list[tuple[int, Problem]] = []
        self._macro_text = macro_text
        self._line_ends = [match.start() for match in re.finditer("\n", source)]
        visible, parts, done = _visible(source), [], 0
        for link in self.links:
            parts += [visible[done : link.start], _blanked(source[link.start : link.end])]
            done = link.end
        self._text = "".join(parts) + visible[done:]
        for match in _BROKEN.finditer(self._text):
            message = (
                "This binds nothing. Write \\claimvalue{ID}{field} or \\claimed{ID}{field}{text}, "
                "and \\% for a per cent sign."
            )
            self.problems.append((self._line(match.start()), Problem("bad-link", message)))
        self._text = _BROKEN.sub(lambda match: _blanked(match[0]), self._text)
        self._done = 0
        self._split()

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def _split(self) -> None:
        table, depth = None, 0
        for match in _STRUCTURE.finditer(self._text):
            depth += (match[0] == "{" or match["edge"] == "begin") - (
                match[0] == "}" or match["edge"] == "end"
            )
            if match.start() < self._done:
                continue
            if table and (depth < table.depth or (depth == table.depth and match[0] == "&")):
                self._cell(table, match)
                if depth < table.depth:
                    table.name_columns()
                    table = None
            elif table:
                if match["row"] and depth == table.depth:
                    self._cell(table, match)
                    table.rows.append([])
            elif match["edge"] == "begin" or match["heading"] or match["pause"]:
                self._passage(match.start())
                if match["heading"]:
                    self._passage(match.end())
                elif _TABLE.fullmatch(match["name"] or ""):
                    table = _Table(depth)
                    self._done = (_COLUMNS.match(self._text, match.end()) or match).end()
            elif match["edge"]:
                self._passage(match.end())
        self._passage(len(self._text))

    def _cell(self, table: _Table, end: re.Match[str]) -> None:
        span = _SPAN.search(self._text, self._done, end.start())
        table.rows[-1] += [self._passage(end.start())] * (int(span[1]) if span else 1)
        self._done = end.end() if end[0] in ("&", "\\\\") else end.start()

    def _passage(self, end: int) -> Passage:
        """Read on to `end`."""
        passage, in_math = Passage(self._line(self._done)), False
        first, last = (
            bisect_right(self.links, offset, key=lambda link: link.end)
            for offset in (self._done, end)
        )
        for link in (*self.links[first:last], None):
            source = self._text[self._done : link.start if link else end]
            words = plain_text(source)
            # The N of $72N$ is a factor, not a suffix.
            passage.text += f" {words}" if in_math and source[:1].isalpha() else words
            in_math ^= sum(map(bool, _MATH_EDGE.findall(source))) % 2 == 1
            self._done = link.end if link else end
            if link:
                passage.add(self._piece(link))
        self.passages.append(passage)
        return passage

    def _piece(self, link: Link) -> Piece:
        line = self._line(link.start)
        ends = "\n" * (self._line(link.end) - line)
        if re.search(r"#\d|\\[A-Za-z]", link.target.id + (link.target.field or "")):
            # A wrapper of the author's own. What \claimvalue prints is right whatever it is given.
            if link.form != "macro":
                message = "The check cannot tell which field this binds. Spell out ID and field."
                self.problems.append((line, Problem("unchecked-text", message)))
            return Piece("free", ends)
        text = self._macro_text(link.target) if link.form == "macro" else plain_text(link.text)
        return Piece("link", re.sub("µ ", "µ", " ".join(text.split())) + ends, link)
