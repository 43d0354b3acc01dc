"""A run of prose, with its links, math and code set apart."""

import re
from dataclasses import dataclass, field

from bookkit.book.formulas.marks import unmarked
from bookkit.book.prose.links import Link

# Stands for a bound number, or anything else that has been checked already.
BOUND = "\ufffc"
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?]\s+(?![a-z])")


@dataclass(frozen=True)
class Piece:
    """Something in a passage that is not plain prose.

    `kind` is "link" (to a field), "math", "code", "reference" (a link with words of its own)
    or "free".
    """

    kind: str
    text: str
    link: Link | None = None
    address: str = ""
    inner: tuple[Link, ...] = ()  # The links inside math.
    is_displayed: bool = False

    @property
    def bound(self) -> list[Link]:
        """Its links to fields."""
        return [link for link in (self.link, *self.inner) if link and link.target.field]


@dataclass
class Passage:
    """A paragraph, heading, title or table cell. In `text`, one BOUND stands for each piece."""

    line: int
    text: str = ""
    pieces: dict[int, Piece] = field(default_factory=dict)
    column: str | None = None  # A table cell's header.
    row: list["Passage"] = field(default_factory=list, repr=False)

    def add(self, piece: Piece) -> None:
        self.pieces[len(self.text)] = piece
        self.text += BOUND + "\n" * piece.text.count("\n")

    def with_only_links(self) -> str:
        """Return `text` with § in place of BOUND for every piece that is not a bound value."""
        characters = list(self.text)
        for offset, piece in self.pieces.items():
            if not (piece.link and piece.link.target.field):
                characters[offset] = "§"
        return "".join(characters)

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)

    def rendered(self, start: int = 0, end: int | None = None) -> str:
        """Return part of the passage on one line, much as a reader sees it."""
        shown = re.sub(BOUND, lambda at: self._show(start + at.start()), self.text[start:end])
        return " ".join(shown.split())

    def sentence(self, offset: int) -> str:
        """Return the sentence that holds `offset`; in a table, the row with its headers."""
        if self.column is not None:
            return " | ".join(f"{cell.column}: {cell.rendered()}" for cell in self.row)
        span = self.span(offset)
        return self.rendered(span.start, span.stop)

    def span(self, offset: int) -> range:
        """Return the offsets of the sentence that holds `offset`."""
        ends = [match.end() for match in _SENTENCE_END.finditer(self.text)]
        start = max((end for end in ends if end <= offset), default=0)
        return range(start, min((end for end in ends if end > offset), default=len(self.text)))

    def bound_beside(self, offset: int) -> list[Link]:
        """Return the links to fields in the sentence, or the table's row, that holds `offset`."""
        if self.column is not None:
            pieces = [piece for cell in self.row for piece in cell.pieces.values()]
        else:
            span = self.span(offset)
            pieces = [piece for at, piece in self.pieces.items() if at in span]
        return [link for piece in pieces for link in piece.bound]

    def _show(self, offset: int) -> str:
        piece = self.pieces.get(offset)
        if piece is None:
            return BOUND
        if piece.kind == "math":
            return "$" + re.sub(r"\\href\s*\{[^{}]*\}", "", unmarked(piece.text)) + "$"
        return piece.text
