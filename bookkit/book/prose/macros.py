"""The LaTeX macros through which a paper takes its numbers from the registry."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bookkit import units
from bookkit.book.prose import documents
from bookkit.book.prose.links import Target
from bookkit.book.prose.report import Problem
from bookkit.book.prose.sources import Sources
from bookkit.errors import InputError
from bookkit.files import read_text
from bookkit.registry import Field
from bookkit.tex import escape_to_ascii

DEFAULT_NAME = "claims.tex"
EXPORT = "`bookkit export --format latex`"
# \claimvalue expands fully, so that it works in headings, captions and PDF bookmarks.
_PREAMBLE = r"""% Written by `bookkit export --format latex`. An edit here fails `bookkit check`.
% \claimvalue{ID}{field} prints a field. \claimed{ID}{field}{text} prints text that is checked.
\providecommand\claimed[3]{#3}
\providecommand\claimvalue[2]{\ifcsname bookkit/\detokenize{#1/#2}\endcsname
  \ifmmode\expandafter\mbox\fi{\csname bookkit/\detokenize{#1/#2}\endcsname}\else
  \PackageError{bookkit}{No value for \detokenize{#1, #2}}{Run `bookkit check'.}\fi}
\providecommand\bookkitvalue[2]{\expandafter\gdef\csname bookkit/\detokenize{#1/#2}\endcsname}
"""
_MARK = re.compile(r"\A% Written by `bookkit export|^\s*\\bookkitvalue\s*\{", re.MULTILINE)
_DEFINITION = re.compile(r"\\bookkitvalue\{(?:(device):)?([^{}]*)\}\{([^{}]*)\}")
_SAFE_PATH = re.compile(r"[A-Za-z0-9_.+=:/@*()-]+")


def shown(field: Field) -> str:
    """Return what a macro prints: three significant digits, in the unit that reads best."""
    if isinstance(field.value, bool):
        return "yes" if field.value else "no"
    return str(field.value) if field.unit is None else units.display(field.value, field.unit)


def is_exported(target: Target) -> bool:
    """Say whether TeX can take a field's path as part of a macro's name."""
    return bool(_SAFE_PATH.fullmatch(target.field or ""))


def is_macro_file(text: str) -> bool:
    return bool(_MARK.search(text))


def files_under(root: Path) -> Iterator[Path]:
    """Yield a project's macro files."""
    for path in filter(documents.is_latex, documents.survey(root).documents):
        with suppress(InputError):
            if is_macro_file(read_text(path)):
                yield path


def defined(text: str) -> list[Target]:
    """Return the fields for which a macro file has a value."""
    found = filter(None, map(_DEFINITION.match, text.split("\n")))
    return [Target(match[1] or "claim", match[2], match[3]) for match in found]


def render(sources: Sources, wanted: Iterable[Target]) -> str:
    """Return a macro file with every field of the claims and devices that `wanted` names."""
    lines = []
    for scheme, name in sorted({(target.scheme, target.id) for target in wanted}):
        for target, field in sources.fields_of(Target(scheme, name)):
            if is_exported(target) and field.value is not None:
                arguments = "}{".join((target.latex_id, str(target.field), _tex(field)))
                lines.append(f"\\bookkitvalue{{{arguments}}}\n")
    return _PREAMBLE + "".join(lines)


def problems(sources: Sources, text: str) -> Iterator[tuple[int | None, Problem]]:
    """Yield each line of a macro file that an export would not write, and what it lacks."""
    targets = defined(text)
    expected = render(sources, targets).splitlines()
    right = {line.strip() for line in expected}
    by_field = {match[0]: match.string for match in map(_DEFINITION.match, expected) if match}
    # A claim that does not verify is reported under its own file.
    unsound = {target.id for target in targets if sources.is_unsound(target)}
    lines = [line.strip() for line in text.split("\n")]
    wrong = [
        (number, match and by_field.get(match[0]))
        for number, line in enumerate(lines, 1)
        if line and line not in right
        if not ((match := _DEFINITION.match(line)) and match[2] in unsound)
    ]
    remedy = f"Run `bookkit refresh`, or {EXPORT}."
    for number, due in wrong:
        cause = f"The registry gives {due}" if due else "An export would not write this line"
        yield number, Problem("stale-macros", f"This macro is stale or edited. {cause}. {remedy}")
    if not wrong and (missing := right.difference(lines)):
        yield None, Problem("stale-macros", f"It lacks the line {min(missing)}. {remedy}")


def _tex(field: Field) -> str:
    text = shown(field)
    if field.unit is None:
        return escape_to_ascii(text)
    tex = escape_to_ascii(re.sub("^-", "−", text)).replace(" ", r"\,")
    return re.sub(
        r"(?<=\d)e([-+]\d+)", lambda m: rf"\ensuremath{{{{\times}}10^{{{int(m[1])}}}}}", tex
    )
