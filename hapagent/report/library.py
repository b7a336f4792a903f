"""What an ingest did and what the library holds, for a terminal and as JSON data."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from hapagent.knowledge.library import Library
from hapagent.knowledge.passage import Passage
from hapagent.knowledge.record import Record
from hapagent.parameters.files import table_data
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Row, Table
from hapagent.report.plain import columns, wrap

if TYPE_CHECKING:
    from hapagent.agent.ingest import IngestReport

_SKIPPED_SHOWN = 20


def ingest_data(report: "IngestReport") -> dict[str, Any]:
    return asdict(report)


def ingest_text(report: "IngestReport") -> str:
    """The counts, then each file that the user should know about."""
    counts = Counter(file.status for file in report.files)
    tally = [f"{count} {status}" for status, count in counts.most_common()]
    tally += [f"{report.reindexed} re-embedded"] if report.reindexed else []
    held = f"The library in {relative(report.workspace)} holds {_counted(report.documents, 'document')}."
    lines = [wrap(f"{', '.join(tally) or 'No files found'}. {held}")]
    for file in report.files:
        if file.status not in ("skipped", "moved") and (
            said := " ".join((file.message, *file.notes)).strip()
        ):
            lines.append(wrap(f"{file.status}: {relative(file.path)}. {said}", "  ", "    "))
    skipped = defaultdict(list)
    for file in report.files:
        if file.status == "skipped":
            skipped[file.message].append(relative(file.path))
    for reason, names in skipped.items():
        more = f" and {len(names) - _SKIPPED_SHOWN} more" if len(names) > _SKIPPED_SHOWN else ""
        lines.append(wrap(f"skipped: {', '.join(names[:_SKIPPED_SHOWN])}{more}. {reason}", "  ", "    "))
    return "\n".join(lines)


def record_data(record: Record) -> dict[str, Any]:
    return {**asdict(record), "state": record.state}


def page_data(page: Passage) -> dict[str, Any]:
    return {"file": page.file, "page": page.page, "text": page.text}


def page_text(page: Passage) -> str:
    return wrap(page.text)


def values_data(table: Table) -> dict[str, Any]:
    files = (row.source.file for row in (*table, *table.candidates) if row.source)
    return {**table_data(table), "cautions": Library().cautions(files)}


def values_text(table: Table) -> str:
    marked = [(row, "") for row in table] + [(row, "?") for row in table.candidates]
    rows = [(row.source.file, *_value(row, mark)[1:]) for row, mark in marked if row.source]
    legend = ["? one of several candidates"] * bool(table.candidates)
    lines = [columns(rows) if rows else "No document in the library states it.", *legend]
    return "\n".join([*lines, *map(wrap, values_data(table)["cautions"])])


def documents_data(records: Sequence[Record]) -> dict[str, Any]:
    return {"documents": list(map(record_data, records))}


def documents_text(records: Sequence[Record]) -> str:
    evidence = Library().evidence()
    if not records:
        return wrap("The library is empty. Add papers with `hapagent ingest PATH`.")
    rows = [("document", "pages", "values", "scope")]
    for record in records:
        state, values = record.state, len(evidence.get(record.name, Table()).rows)
        scope = record.scope if state == "present" else f"{record.scope} (FILE {state.upper()})"
        rows.append((record.name, f"{record.pages:5}", f"{values:6}", scope))
    pages = sum(record.pages for record in records)
    return f"{columns(rows)}\n{_counted(len(records), 'document')}, {_counted(pages, 'page')}."


def record_text(record: Record, evidence: Table) -> str:
    facts = {
        "title": record.title,
        "file": relative(record.path),
        "identifier": record.identifier,
        "sha256": record.sha256,
        "pages": str(record.pages),
        "scope": record.scope,
        "units": record.units,
        "ingested": record.added,
    }
    values = [_value(row, "") for row in evidence] + [_value(row, "?") for row in evidence.candidates]
    legend = "\n? one of several candidates" if evidence.candidates else ""
    parts = (
        f"{record.name}\n" + columns([(name, fact) for name, fact in facts.items() if fact]),
        columns(values) + legend if values else "No parameter values were found in it.",
        wrap("\n".join((*record.notes, *record.warnings, record.caution))),
    )
    return "\n\n".join(part for part in parts if part)


def _value(row: Row, mark: str) -> tuple[str, str, str]:
    cited = f'p. {row.source.page}  "{" ".join(row.source.quote.split())}"' if row.source else ""
    return row.name, row.parameter.format(row.value) + mark, cited + (f" ({row.note})" if row.note else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
