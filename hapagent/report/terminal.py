"""An answer for the terminal: the result, then what it rests on, then what to distrust."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, Sweep, describe_given
from hapagent.parameters.table import ASSISTANT, DESIGN_NOTE, Row, Table
from hapagent.parameters.units import COUNT
from hapagent.report.account import account_paragraphs
from hapagent.report.plain import columns, wrap
from hapagent.validators.check import Check

UNFOLDED_ROWS = 12  # a longer table folds its reference and assumed rows


def answer_text(answer: Answer, footer: str = "") -> str:
    outcome = answer.outcome
    grids = [columns([grid.header, *grid.rows], numeric=True) for grid in outcome.grids]
    footer = f"Design: {answer.design}. {footer}" if answer.design else footer
    closing = [*map(wrap, outcome.cautions), checks_text(answer.checks, footer)]
    opening = [wrap(outcome.headline), *account_paragraphs(answer.account)]
    return "\n\n".join([*opening, *grids, table_text(answer.table, answer.varied), "\n".join(closing)])


def reply_text(reply: Any) -> str:
    from hapagent.report.replies import reading_text

    if isinstance(reply, tuple):
        return "\n\n".join(map(answer_text, reply))
    return answer_text(reply) if isinstance(reply, Answer) else reading_text(reply)


def checked_text(checked: tuple[Table, Sequence[Check]]) -> str:
    return f"{table_text(checked[0])}\n\n{checks_text(checked[1])}".lstrip("\n")


def table_text(table: Table, varied: Mapping[str, Given] | None = None) -> str:
    """Each row with its origin."""
    varied = varied or {}
    rows = [row for row in table if row.name not in varied]
    folded = [row for row in rows if row.origin in ("reference", "assumed") and len(rows) > UNFOLDED_ROWS]
    lines = varied_lines(varied)
    lines += [(row.parameter.label, row_value(row), origin_text(row)) for row in rows if row not in folded]
    lines += [(f"{row.parameter.label}?", row_value(row), origin_text(row)) for row in table.candidates]
    files = {row.source.file for row in (*rows, *table.candidates) if row.source}
    parts = [_cited_lines(lines, files)] if lines else []
    for heading, group in groupby(sorted(folded, key=_heading), _heading):
        listed = ", ".join(f"{row.parameter.label} {row_value(row)}".replace(" ", "\0") for row in group)
        parts.append(wrap(f"{heading}: {listed}", "  ", "    ").replace("\0", " "))
    return "\n".join(parts)


def varied_lines(varied: Mapping[str, Given]) -> list[tuple[str, str, str]]:
    """The label, values and origin of each input that is swept or has bounds."""
    return [
        (
            CATALOGUE[name].label,
            describe_given(CATALOGUE[name], given),
            "swept" if isinstance(given, Sweep) else "your bounds",
        )
        for name, given in varied.items()
    ]


def checks_text(checks: Sequence[Check], footer: str = "") -> str:
    """Failures and warnings in full; passed checks are counted."""
    labels = {"fail": "Failed", "warn": "Warning"}
    lines = [
        f"{label}: {c.message}" for status, label in labels.items() for c in checks if c.status == status
    ]
    passed = sum(check.status == "pass" for check in checks)
    return wrap("\n".join([*lines, f"{passed} check{'' if passed == 1 else 's'} passed. {footer}".strip()]))


def row_value(row: Row) -> str:
    if row.origin == "derived":
        return row.parameter.kind.format(row.value, keep_zeros=row.parameter.kind is not COUNT)
    return row.parameter.format(row.value)


def origin_text(row: Row) -> str:
    if row.source:
        notes = [*filter(None, [row.note]), *(["approved"] if row.approved else [])]
        aside = f" ({', '.join(notes)})" if notes else ""
        return f'{row.source}{aside} "{" ".join(row.source.quote.split())}"'
    if row.note == ASSISTANT or row.note.startswith(DESIGN_NOTE):
        return row.note
    origin = {"user": "you", "reference": "reference design"}.get(row.origin, row.origin)
    return f"{origin}: {row.note}" if row.note else origin


def _heading(row: Row) -> str:
    return "assumed" if row.origin == "assumed" else f"reference design ({row.note})"


def _cited_lines(lines: list[tuple[str, str, str]], files: set[str]) -> str:
    """Where the citations of one file overflow the screen, it is named once, below them."""
    text = columns(lines)
    if len(files) != 1 or text.count("\n") < len(lines):
        return text
    (file,) = files
    short = [(label, value, origin.removeprefix(f"{file} ")) for label, value, origin in lines]
    return f"{columns(short)}\n{wrap(f'Quotes are from {file}.', '  ')}"
