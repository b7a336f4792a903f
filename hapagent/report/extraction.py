"""Extracted tables for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path
from typing import Any

from hapagent.agent.extract import Extraction, disagreements
from hapagent.knowledge.equations import Equation
from hapagent.knowledge.evidence import LIKELY
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import row_data
from hapagent.parameters.table import Row
from hapagent.report.data import checked_table_data
from hapagent.report.plain import columns, width, wrap


def extraction_data(extraction: Extraction) -> dict[str, Any]:
    data = checked_table_data(extraction.table, extraction.checks)
    offers = [row_data(each.row) | {"probability": round(each.probability, 2)} for each in extraction.offers]
    return {
        "file": extraction.file,
        **data,
        "candidates": [*data.get("candidates", []), *offers],
        "other_rows": [asdict(row) for row in extraction.others],
        "missing": {study: missing for study, (_, missing) in extraction.coverage().items()},
        "notes": list(extraction.notes),
    }


def comparison_data(extractions: Sequence[Extraction]) -> dict[str, Any]:
    return {"documents": list(map(extraction_data, extractions)), "disagreements": disagreements(extractions)}


def extraction_text(extraction: Extraction) -> str:
    table, count = extraction.table, len(extraction.table.rows)
    found = f"{count} parameter{'s' * (count != 1)}" if count else "no parameter of any study"
    others = [(_short(row.name, 40), _short(row.value, 24), f"p. {row.page}") for row in extraction.others]
    likely = [offer.row for offer in extraction.offers if offer.probability >= LIKELY]
    parts = [
        wrap(f"Read {found} from {extraction.file}."),
        _cited(table.rows),
        table.candidates and "Not settled; set these yourself:\n" + _cited(table.candidates),
        likely and "It may also state these; 'ask' offers them before it assumes a value:\n" + _cited(likely),
        others and "Other rows of its tables, as written:\n" + columns(others),
        _coverage(extraction) if count else "",
        "\n".join(_remarks(extraction)),
    ]
    return "\n\n".join(part for part in parts if part)


def equations_data(equations: Sequence[Equation]) -> dict[str, Any]:
    fields = ("number", "kind", "page", "text")
    return {"equations": [{field: getattr(each, field) for field in fields} for each in equations]}


def equations_text(equations: Sequence[Equation]) -> str:
    rows = [
        (f"({each.number})" if each.number else "", each.kind, f"p. {each.page}", _short(each.text, 200))
        for each in equations
    ]
    return columns(rows) if rows else "No numbered equation or optimisation problem was found."


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _cited(rows: Sequence[Row]) -> str:
    return columns(
        [
            (
                row.parameter.label,
                row.parameter.format(row.value),
                f"p. {row.source.page}",
                f'"{" ".join(row.source.quote.split())}"' + (f" ({row.note})" if row.note else ""),
            )
            for row in rows
            if row.source
        ]
    )


def _coverage(extraction: Extraction) -> str:
    coverage = extraction.coverage()
    lacking = {study: missing for study, (stated, missing) in coverage.items() if stated}
    lines = [(study, _missing(study, lacking)) for study in lacking]
    untouched = [study for study, (stated, missing) in coverage.items() if missing and not stated]
    text = ["Missing for each study:", columns(lines)] if lines else []
    return "\n".join(text + ([wrap(f"It gives nothing for {', '.join(untouched)}.")] if untouched else []))


def _missing(study: str, lacking: dict[str, list[str]]) -> str:
    """A study's list, shortened by naming an earlier study that lacks most of the same."""
    missing = lacking[study]
    earlier = [each for each in takewhile(study.__ne__, lacking) if set(lacking[each]) <= set(missing)]
    like = max(earlier, key=lambda each: len(lacking[each]), default=None)
    shared = lacking[like] if like and len(lacking[like]) > 2 else []
    labels = ", ".join(CATALOGUE[name].label for name in missing if name not in shared)
    return f"as {like}{', and ' if labels else ''}{labels}" if shared else labels or "nothing"


def _remarks(extraction: Extraction, prefix: str = "") -> Iterator[str]:
    yield from (wrap(f"Not read: {prefix}{note}", hanging="  ") for note in extraction.notes)
    for status, word in (("fail", "Failed"), ("warn", "Warning")):
        messages = [check.message for check in extraction.checks if check.status == status]
        yield from (wrap(f"{word}: {message}", hanging="  ") for message in messages)
    passed = sum(check.status == "pass" for check in extraction.checks)
    if passed and not prefix:
        yield f"{passed} check{'s' * (passed != 1)} passed."


def comparison_text(extractions: Sequence[Extraction]) -> str:
    differing = disagreements(extractions)
    names = [
        name
        for name in CATALOGUE
        if any(row.name == name for each in extractions for row in each.table.rows + each.table.candidates)
    ]
    labels = ["", *(f"{'≠' if name in differing else ' '} {CATALOGUE[name].label}" for name in names)]
    grid = [
        [f"[{number}] {_short(Path(each.file).stem, 14)}", *(_cell(each, name) for name in names)]
        for number, each in enumerate(extractions, 1)
    ]
    shared = sum(sum(name in each.table for each in extractions) > 1 for name in names)
    verdict = f"The documents disagree (≠) on {len(differing)} of the {shared} parameters that several state."
    legend = "A ? marks conflicting values. " if any(each.table.candidates for each in extractions) else ""
    parts = [
        wrap(verdict if shared else "No parameter was read from more than one of the documents."),
        *(_side_by_side(labels, part) for part in _fitting(grid, labels) if names),
        columns([(f"[{number}]", each.file) for number, each in enumerate(extractions, 1)]),
        "\n".join(line for each in extractions for line in _remarks(each, f"{each.file}: ")),
        wrap(f"{legend}Extract one file alone to see each value's quote."),
    ]
    return "\n\n".join(part for part in parts if part)


def _side_by_side(labels: list[str], part: list[list[str]]) -> str:
    return columns([row for row in zip(labels, *part, strict=True) if set(row[1:]) != {"–"}])


def _cell(extraction: Extraction, name: str) -> str:
    if name not in extraction.table:
        return "?" if any(row.name == name for row in extraction.table.candidates) else "–"
    row = extraction.table.row(name)
    marks = "".join(f" {short}" for word, short in (("maximum", "max"), ("OCR", "OCR")) if word in row.note)
    return f"{row.parameter.format(row.value)}{marks} (p. {row.source and row.source.page})"


def _fitting(grid: list[list[str]], labels: list[str]) -> Iterator[list[list[str]]]:
    """The columns, in as many groups as the terminal's width needs."""
    part: list[list[str]] = []
    for column in grid:
        if part and sum(max(map(len, each)) + 2 for each in (labels, *part, column)) > width():
            yield part
            part = []
        part.append(column)
    yield part
