"""`bookkit show`: a claim with its lineage, and whether a citation of it still stands."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import click
from rich.table import Table
from rich.tree import Tree

from bookkit.cli.output import note, out, print_json, printable
from bookkit.cli.parts import Command, book_option
from bookkit.errors import CheckError, InputError
from bookkit.registry import Claim, Registry, registry_for
from bookkit.registry.claim import Field
from bookkit.registry.findings import described
from bookkit.units import display

# Nothing checks a claim's typed formula; its page in the site has those that the code gives.
_LABELS = {"formula": "author's note"}


@click.command(cls=Command)
@click.argument(
    "claim", required=False, metavar="[ID[@DIGEST]]", help="Without an ID, list all claims."
)
@click.option("--json", "as_json", is_flag=True, help="Print the stored claim.")
@book_option
def command(claim: str | None, as_json: bool, book: Path | None) -> None:
    """Verify a claim and show its lineage. With @DIGEST, say whether a citation still stands."""
    claim_id, cited, digest = (claim or "").strip().partition("@")
    registry = registry_for(claim_id, note, book)
    if claim is None:
        _list(registry, as_json)
        return
    digest = digest.lower().removeprefix("sha256:")
    if cited and not re.fullmatch("[0-9a-f]{8,64}", digest):
        raise InputError(f"{digest!r} is not a digest. Give 8 to 64 of its hexadecimal digits.")
    verified = registry.verify(claim_id)
    if cited and not verified.digest.startswith(digest):
        raise CheckError(
            f"This citation does not stand: it quotes the digest {digest}, and {claim_id} has "
            f"{verified.short_digest}. It was miscopied, or cites a draft. "
            f"`bookkit show {claim_id}` shows what the claim says."
        )
    if as_json:
        print_json(verified)
    else:
        if cited and not verified.successor:
            out.print("This citation stands: the claim is unchanged and verifies.\n")
        _describe(registry, verified)
    if cited and verified.successor:
        raise CheckError(
            f"This citation quotes {claim_id} faithfully, but that claim is superseded. "
            f"See `bookkit show {verified.successor}`."
        )


def _list(registry: Registry, as_json: bool) -> None:
    stored = [registry.load(claim_id) for claim_id in registry.ids()]
    keys = ("id", "kind", "statement")
    if as_json:
        print_json({"claims": [{key: claim[key] for key in keys} for claim in stored]})
    else:
        for claim in stored:
            if successor := registry.successor(claim["id"]):
                claim["statement"] = f"Superseded by {successor}."
        _section("Claims", ([claim[key] for key in keys] for claim in stored))


def _describe(registry: Registry, claim: Claim) -> None:
    claim_id = claim["id"]
    status = "published" if registry.is_published(claim_id) else "not yet published"
    if claim.successor:
        status = f"superseded by {claim.successor}; checked against its digest, not recomputed"
    out.print(f"{claim_id}@{claim.short_digest}  ({claim['kind']}, {status})", style="bold")
    out.print(printable(claim["statement"]))
    method = ("function", "formula", "traffic_boundary", "command", "supersedes")
    _section("Method", ((_LABELS.get(key, key), claim[key]) for key in method if key in claim))
    _section("Assumptions", (("-", text) for text in claim.get("assumptions", ())))
    contract = claim.get("measurement_contract", {})
    _section("Contract", ((key, _contract_entry(value)) for key, value in contract.items()))
    sources = claim.get("sources", ())
    _section("Sources", ((s["title"], s.get("url") or s["cite"]) for s in sources))
    results: list[tuple[str, str]] = []
    inputs: list[tuple[str, str]] = []
    for path, field in claim.fields().items():
        is_result = path.partition(".")[0] in claim["result"]
        (results if is_result else inputs).append((path, _text(field)))
    _section("Inputs", inputs)
    _section("Result", results)
    found = described(registry, claim_id)
    _section("Findings", ((name, f"{condition}. {status}") for name, condition, status in found))
    out.print("\nLineage", style="bold")
    out.print(_lineage(registry, claim, Tree(claim_id), {claim_id}))


def _contract_entry(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{min(value.values())} to {max(value.values())}, by series"
    return "(the source does not say)" if value is None else str(value)


def _text(field: Field) -> str:
    return str(field.value) if field.unit is None else display(field.value, field.unit, digits=5)


def _section(title: str, rows: Iterable[Iterable[str]]) -> None:
    table = Table.grid(padding=(0, 2))
    for row in rows:
        table.add_row(*map(printable, row))
    for column in table.columns:
        column.overflow = "fold"
    if table.row_count:
        out.print(f"\n{title}", style="bold")
        out.print(table)


def _lineage(registry: Registry, claim: Claim, node: Tree, seen: set[str]) -> Tree:
    for name, entry in claim["inputs"].items():
        origin = entry.get("ref") or entry.get("file") or entry["role"]
        branch = node.add(printable(f"{name}: {origin}"))
        target = origin.removeprefix("claim:").partition("#")[0]
        worth_opening = target not in seen and not target.startswith("c00-")
        if origin.startswith("claim:") and worth_opening and not claim.successor:
            seen.add(target)
            _lineage(registry, registry.verify(target), branch, seen)
    return node
