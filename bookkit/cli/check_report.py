"""A check's report, as `check`, `refresh` and `supersede` print it."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

import click

from bookkit.book.prose.matching import describe
from bookkit.book.prose.report import Binding, Report, Statement
from bookkit.cli.output import note, say
from bookkit.wording import counted, listed

_PLACES_SHOWN = 5


def as_json(report: Report, review: bool) -> dict[str, Any]:
    more = {
        "warnings": [asdict(warning) for warning in report.warnings],
        "formulas": report.formulas.as_json(),
        "files": report.documents,
        "unbound": [place._asdict() for place in report.unbound],
        "left_out": report.left_out,
    }
    return (
        {"findings": [asdict(finding) for finding in report.findings]}
        | {key: items for key, items in more.items() if items}
        | ({"review": _sentences(report.bindings, report.statements)} if review else {})
    )


def print_sentences(bindings: Sequence[Binding], statements: Sequence[Statement] = ()) -> None:
    """Print each sentence beside the fields that it binds."""
    for entry in _sentences(bindings, statements):
        say(f"{entry['place']}\n  {entry['sentence']}")
        for field in entry["fields"]:
            say(f"    {field['text']} ← {field['target']} = {field['value']}")
        print()


def conclude(report: Report, notebook_status: int = 0) -> None:
    """Print the findings, what was not checked and a summary, and exit with the graver status.

    There is no word of success if a notebook failed.
    """
    if report.findings or not notebook_status:
        _print_findings(report)
        if formulas := report.formulas.summary():
            note(formulas)
        if report.findings:
            note(f"Checked {_extent(report)}: {counted(len(report.findings), 'finding')}.")
        else:
            say(f"Checked {_extent(report)}: no findings.")
    raise click.exceptions.Exit(notebook_status or int(bool(report.findings)))


def _print_findings(report: Report) -> None:
    for warning in report.warnings:
        note(f"warning: {warning}")
    if report.warnings:
        note(
            f"{counted(len(report.warnings), 'warning')}. To make them faults, put "
            "`checks: [findings, formulas]` under `bookkit:` in _config.yml."
        )
    for finding in report.findings:
        say(str(finding))
    if report.left_out:
        note(f"Not read: {listed(report.left_out, _PLACES_SHOWN, '; ')}.")
    if report.unbound:
        few = len(set(report.unbound)) <= _PLACES_SHOWN
        where = listed((str(p) if few else p.file for p in report.unbound), _PLACES_SHOWN, "; ")
        count = counted(len(report.unbound), "quantity", "quantities")
        note(f"Not bound, so not checked: {count}, in {where}. --strict lists each as a finding.")


def _extent(report: Report) -> str:
    read = [counted(report.page_count, "page")] if report.page_count or not report.documents else []
    if report.documents:
        read.append(counted(len(report.documents), "other file" if read else "file"))
    return (
        f"{counted(len(report.bindings), 'bound value')} in {' and '.join(read)}, "
        f"and {counted(report.claim_count, 'claim')}"
    )


def _sentences(
    bindings: Sequence[Binding], statements: Sequence[Statement]
) -> list[dict[str, Any]]:
    shown: list[tuple[Binding | Statement, str]] = [
        *((b, describe(b.value, b.unit)) for b in bindings),
        *((s, f"{s.outcome.condition} ({s.outcome.shown})") for s in statements),
    ]
    shown.sort(key=lambda p: (p[0].place.file, p[0].place.cell or 0, p[0].part, p[0].link.start))
    sentences = []
    for (*_, sentence), group in groupby(
        shown, lambda pair: (*pair[0].place[:2], pair[0].part, pair[0].sentence)
    ):
        bound = list(group)
        fields = [{"text": b.text, "target": str(b.link.target), "value": v} for b, v in bound]
        sentences.append({"place": str(bound[0][0].place), "sentence": sentence, "fields": fields})
    return sentences
