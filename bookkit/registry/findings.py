"""Evaluate the findings that a claim states, on its own values or on those of another run."""

import re
from collections.abc import Iterator, Mapping

from bookkit.errors import BookkitError, InputError
from bookkit.registry.claim import Field
from bookkit.registry.evaluation import Outcome, evaluate
from bookkit.registry.recompute import parse_reference
from bookkit.registry.store import Registry

#: The fields to use in place of those of some claims, by ID.
Instead = Mapping[str, Mapping[str, Field]]


def described(registry: Registry, claim_id: str) -> Iterator[tuple[str, str, str]]:
    """Yield each finding's name, its condition and how it stands, even if it is faulty."""
    for name, condition in registry.verify(claim_id).findings.items():
        try:
            outcome = evaluate_finding(registry, claim_id, name)
        except InputError as error:
            yield name, condition, str(error)
        else:
            yield name, condition, f"{'Holds' if outcome.holds else 'Fails'}: {outcome.shown}"


def evaluate_finding(
    registry: Registry, claim_id: str, name: str, instead: Instead | None = None
) -> Outcome:
    """Evaluate one finding, with the fields in `instead` in place of the claims' own."""
    condition = registry.verify(claim_id).findings[name]

    def look_up(text: str) -> list[tuple[str, Field]]:
        scheme, source, path = parse_reference(text) if "#" in text else ("claim", claim_id, text)
        if scheme == "device":
            fact = registry.device(source).fact(path)
            return [(path, Field(fact.value, fact.unit))]
        claim = registry.verify(source)
        if claim.successor and not registry.successor(claim_id):
            raise InputError(f"{source} is superseded. Refer to {claim.successor}.")
        other = (instead or {}).get(source)
        fields, path = claim.fields() if other is None else other, claim.canonical_path(path)
        if path in fields:
            return [(path, fields[path])]
        pattern = re.compile(re.escape(path).replace(r"\*", "[^.]+"))
        if found := [(key, field) for key, field in fields.items() if pattern.fullmatch(key)]:
            return found
        claim.field(path)  # Raises, with the nearest names, if the claim lacks it too.
        raise InputError(f"this run gives {source} no field {path}.")

    try:
        return evaluate(condition, look_up)
    except BookkitError as error:
        raise InputError(f'The finding "{name}" cannot be evaluated: {error}') from error
