"""Hold a passage's words against the findings that they link to, and name those that link none."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bookkit import units
from bookkit.book.prose import comparatives
from bookkit.book.prose.links import NO_FINDING, Form, Link, Target
from bookkit.book.prose.passages import Passage
from bookkit.book.prose.report import Problem
from bookkit.book.prose.sources import Sources
from bookkit.registry import Field
from bookkit.registry.evaluation import Outcome

_JOINS_A_FACTOR = re.compile(r"\s*(?:times|×)?\s*$")
_SAYS_A_SPEEDUP = {"faster": True, "sooner": True, "as fast": False}  # Must it be above one?
_SUGGESTED = 2


class Said(NamedTuple):
    """Words in a passage, with the finding that they link to or what is wrong with them."""

    offset: int
    outcome: Outcome | None
    problem: Problem | None


def linked(passage: Passage, sources: Sources) -> Iterator[Said]:
    """Yield each link to a finding."""
    for offset, piece in passage.pieces.items():
        if not (piece.link and piece.link.target.finding is not None):
            continue
        outcome = sources.finding(piece.link.target)
        if not isinstance(outcome, Outcome):
            yield Said(offset, None, outcome)
        elif not outcome.holds:
            message = (
                f'"{passage.sentence(offset)}" rests on {piece.link.target}, which no longer '
                f"holds: {outcome.condition} is now {outcome.shown}. Rewrite the sentence and "
                "the finding."
            )
            yield Said(offset, outcome, Problem("broken-finding", message))
        else:
            fault = _disagreement(passage, offset, piece.text, outcome, sources)
            yield Said(offset, outcome, Problem("wrong-direction", fault) if fault else None)


def unlinked(passage: Passage, sources: Sources) -> Iterator[tuple[int, Problem]]:
    """Yield each comparative that shares a sentence with a bound number, and links to nothing."""
    cells = passage.row or [passage]
    if not any(piece.bound for cell in cells for piece in cell.pieces.values()):
        return
    for offset, words in comparatives.unlinked(passage.text):
        links = passage.bound_beside(offset)
        # A link that cannot be followed has its own report, and may hide a speedup.
        is_sound = all(isinstance(sources.look_up(link.target), Field) for link in links)
        if links and is_sound and not _is_speedup(passage, offset, words, sources):
            remedy = _remedy(passage, offset, " ".join(words.split()), links, sources)
            yield offset, Problem("unlinked-comparative", remedy)


def _disagreement(
    passage: Passage, offset: int, words: str, outcome: Outcome, sources: Sources
) -> str | None:
    factor = _factor_before(passage, offset, sources)
    before = passage.text[max(offset - 30, 0) : offset]
    return comparatives.disagreement(words, before, factor and factor[1], outcome.verdicts)


def _factor_before(passage: Passage, offset: int, sources: Sources) -> tuple[str, float] | None:
    """Return the field and the value of the "1.3×" in "1.3× as fast"."""
    start = max((at for at in passage.pieces if at < offset), default=None)
    if start is None or not _JOINS_A_FACTOR.match(passage.text[start + 1 : offset]):
        return None
    link = passage.pieces[start].link
    field = sources.look_up(link.target) if link else None
    if not (link and isinstance(field, Field) and field.unit is not None):
        return None
    value, unit = units.to_base(field.value, field.unit)
    return (link.target.field or "", value) if unit in ("", "fraction", "ratio") else None


def _is_speedup(passage: Passage, offset: int, words: str, sources: Sources) -> bool:
    """A field that is named a speedup says "as fast" itself, and needs no finding."""
    must_gain = _SAYS_A_SPEEDUP.get(" ".join(words.lower().split()))
    factor = None if must_gain is None else _factor_before(passage, offset, sources)
    return factor is not None and "speedup" in factor[0] and (factor[1] > 1 or not must_gain)


def _remedy(passage: Passage, offset: int, words: str, links: list[Link], sources: Sources) -> str:
    form: Form = "markdown" if links[0].form in ("markdown", "math") else "latex"
    ids = list(dict.fromkeys(link.target.id for link in links if link.target.scheme == "claim"))
    fitting = [
        f"{target.link(words, form)} for {outcome.condition}"
        for claim in filter(None, map(sources.claim, ids))
        for target in (Target("claim", claim["id"], finding=name) for name in claim.findings)
        if isinstance(outcome := sources.finding(target), Outcome)
        and outcome.holds
        and not _disagreement(passage, offset, words, outcome, sources)
    ]
    claim_id = ids[0] if ids else "ID"
    factor = _factor_before(passage, offset, sources)
    links = [link for link in links if not factor or link.target.field == factor[0]] or links
    if fitting:
        remedy = f"Write {', or '.join(fitting[:_SUGGESTED])}, or add a finding that says it"
    else:
        remedy = (
            f'Add "findings": {{"NAME": "{_guess(links, claim_id, sources)}"}} to '
            f"claims/{claim_id}.json, with the sentence's subject on the left, and write "
            f"{Target('claim', claim_id, finding='NAME').link(words, form)}"
        )
    return (
        f'"{words}" stands beside a bound number and links to no finding. {remedy}. '
        f"If it states none, write {NO_FINDING.link(words, form)}."
    )


def _guess(links: list[Link], claim_id: str, sources: Sources) -> str:
    """Return a true condition on the first two of a sentence's fields that can be compared."""
    seen: dict[str, tuple[str, float]] = {}
    for target in dict.fromkeys(link.target for link in links):
        field = sources.look_up(target)
        if isinstance(field, Field) and field.unit is not None:
            name = str(target.field if target.id == claim_id else target)
            value, unit = units.to_base(field.value, field.unit)
            if unit in seen:
                first, other = seen[unit]
                return f"{first} {'==' if other == value else '>' if other > value else '<'} {name}"
            seen[unit] = name, value
    if "ratio" in seen:
        return f"{seen['ratio'][0]} {'>' if seen['ratio'][1] > 1 else '<'} 1"
    return "FIELD > FIELD"
