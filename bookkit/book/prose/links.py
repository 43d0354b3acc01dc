"""The links that bind numbers, as they stand in a page's source."""

import re
from dataclasses import dataclass
from typing import Literal

from bookkit.tex import BRACED, escape_to_ascii

FINDING = "finding:"
_TARGET = re.compile(r"(claim|device):([^#]*)(?:#(.*))?", re.DOTALL)
_LINK = re.compile(
    r"(?<!\\)\[(?P<text>[^\[\]]*)\]\(\s*<?(?P<url>(?:claim|device):[^\s()<>]*)>?\s*\)"
    rf"|\\href\s*\{{(?P<math_url>(?:claim|device):[^{{}}]*)\}}\s*\{{(?P<math_text>{BRACED})\}}"
)
Form = Literal["markdown", "math", "latex", "macro"]


@dataclass(frozen=True)
class Target:
    """A claim or a device, and perhaps one of its fields or findings."""

    scheme: str
    id: str
    field: str | None = None
    finding: str | None = None

    @property
    def is_none(self) -> bool:
        """Whether the link only marks its words as stating no finding."""
        return self == NO_FINDING

    @property
    def part(self) -> str | None:
        """What follows the # in its address."""
        return self.field if self.finding is None else FINDING + self.finding

    @property
    def latex_id(self) -> str:
        """The first argument of `\\claimed` and `\\claimvalue`."""
        return f"device:{self.id}" if self.scheme == "device" else self.id

    def __str__(self) -> str:
        return f"{self.scheme}:{self.id}" + ("" if self.part is None else f"#{self.part}")

    def link(self, text: str, form: Form) -> str:
        """Return what an author would write to bind `text`."""
        if form == "markdown":
            return f"[{text}]({self})"
        if form == "math":
            return f"\\href{{{self}}}{{…}}"
        return f"\\claimed{{{self.latex_id}}}{{{self.part or ''}}}{{{escape_to_ascii(text)}}}"


NO_FINDING = Target("claim", "none")


@dataclass(frozen=True)
class Link:
    """One link, with its offsets in the source that holds it.

    A "macro" has no text of its own: LaTeX takes that from the exported macros.
    """

    target: Target
    text: str
    start: int
    end: int
    text_start: int
    form: Form

    @property
    def in_math(self) -> bool:
        return self.form == "math"


def parse_target(url: str) -> Target | None:
    """Read `claim:ID#field` or `device:ID#field`; any other address gives None."""
    match = _TARGET.fullmatch(url)
    return target_of(match[1], match[2], match[3]) if match else None


def target_of(scheme: str, name: str, part: str | None) -> Target:
    """Return the target whose `part` is a field, or `finding:` and a name."""
    if scheme == "claim" and part and part.startswith(FINDING):
        return Target(scheme, name, finding=part.removeprefix(FINDING))
    return Target(scheme, name, part)


def find_links(source: str) -> list[Link]:
    """Return the Markdown and `\\href` links to claims and devices, in order."""
    links = []
    for match in _LINK.finditer(source):
        in_math = match["url"] is None
        url, text = ("math_url", "math_text") if in_math else ("url", "text")
        target = parse_target(match[url])
        assert target is not None
        span = (*match.span(), match.start(text))
        links.append(Link(target, match[text], *span, "math" if in_math else "markdown"))
    return links


def strip_links(source: str) -> str:
    """Reduce each link to its text, for places such as alt text that cannot hold a link."""
    return _LINK.sub(lambda match: match["text"] or match["math_text"] or "", source)
