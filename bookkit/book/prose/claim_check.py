"""Check what recomputing cannot: a claim's words, counts, sources and runs, and the lock."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bookkit.book.citations import read_entries
from bookkit.book.prose.context import Context, Reporter
from bookkit.book.prose.links import Target
from bookkit.book.prose.matching import mismatch
from bookkit.book.prose.numerals import quantities
from bookkit.book.prose.report import Finding, Place, Problem
from bookkit.book.prose.run_code import UNRECORDED, code_findings
from bookkit.errors import ClaimError, InputError
from bookkit.files import read_text
from bookkit.registry import Claim
from bookkit.registry.claim_files import claim_file
from bookkit.registry.counts import impossible_counts
from bookkit.registry.evaluation import Outcome
from bookkit.registry.lock import LOCK_FILE, breaches


def check_claims(context: Context, ids: Sequence[str]) -> None:
    """Check the current ones among some claims. One that does not verify is reported as that."""
    claims = [claim for claim in map(context.sources.claim, ids) if claim and not claim.successor]
    report = context.report
    for claim in claims:
        report.findings += _statement_findings(context, claim)
        report.findings += _condition_findings(context, claim)
        # Only a published claim gets here with such a count: another does not verify.
        for cause in impossible_counts(claim):
            problem = Problem("wrong-count", f"In this published claim, {cause} Supersede it.")
            Reporter(context, Place(claim_file(claim["id"]))).advise(None, problem)
    report.findings += _source_findings(context.root / "references.bib", claims)
    for found in code_findings(context.registry.book, claims):
        run = Reporter(context, Place(found.file))
        (run.advise if found.code == UNRECORDED else run.add)(
            None, Problem(found.code, found.message)
        )


def check_lock(context: Context, ids: Sequence[str]) -> None:
    """Hold the lock to its past, unless it has a fault already."""
    if any(found.file == LOCK_FILE for found in context.report.findings):
        return
    lock = Reporter(context, Place(LOCK_FILE))
    try:
        for message, is_new in breaches(context.root, ids):
            (lock.add if is_new else lock.advise)(None, Problem("changed-lock", message))
    except ClaimError as error:
        lock.add(None, Problem("claim", str(error).removeprefix(f"{LOCK_FILE}: ")))


def _statement_findings(context: Context, claim: Claim) -> Iterator[Finding]:
    """A statement heads its claim's page and cannot hold a link, so some field must fit it."""
    statement = context.names.mask(claim["statement"])
    for offset, found in quantities(statement):
        texts = (found, " ".join([*statement[:offset].split()[-1:], found]))  # "about 1200 GB/s"
        if all(mismatch(text, None, *field) for field in claim.fields().values() for text in texts):
            message = f'The statement says "{found}", which fits none of its fields. Leave it out.'
            yield Finding(claim_file(claim["id"]), None, None, "wrong-statement", message)


def _condition_findings(context: Context, claim: Claim) -> Iterator[Finding]:
    """A claim's page shows its findings, so each must hold even if no sentence links to it."""
    file = claim_file(claim["id"])
    for name in claim.findings:
        target = Target("claim", claim["id"], finding=name)
        found = context.sources.finding(target)
        if isinstance(found, Outcome) and not found.holds:
            if any(said.link.target == target for said in context.report.statements):
                continue
            message = (
                f'The finding "{name}" does not hold: {found.condition} is {found.shown}. '
                "Correct it, or remove it."
            )
            found = Problem("broken-finding", message)
        if isinstance(found, Problem):
            text = read_text(context.root / file)
            at = text.find(f'"{name}"', text.find('"findings"'))
            yield Finding(file, None, text.count("\n", 0, max(at, 0)) + 1, *found)


def _source_findings(bibliography: Path, claims: Sequence[Claim]) -> Iterator[Finding]:
    """Sphinx checks the citations in pages, but never sees those in claims."""
    if not bibliography.is_file():
        return
    try:
        keys = set(read_entries(bibliography))  # pybtex's own look-up would ignore case
    except InputError as error:
        yield Finding(bibliography.name, None, None, "unreadable-page", str(error))
        return
    for claim in claims:
        for source in claim.get("sources", ()):
            if "cite" in source and source["cite"] not in keys:
                message = (
                    f'references.bib has no entry "{source["cite"]}". Add it, or mend the key.'
                )
                yield Finding(claim_file(claim["id"]), None, None, "unknown-source", message)
