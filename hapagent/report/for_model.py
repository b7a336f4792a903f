"""Results as a language model gets them: short, with each value's source and every caution."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from hapagent.agent.answer import Answer
from hapagent.knowledge.library import Library
from hapagent.knowledge.passage import Passage
from hapagent.knowledge.record import Record
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Row
from hapagent.report.data import asked_data
from hapagent.report.quantities import quantities_data
from hapagent.report.terminal import origin_text, varied_lines
from hapagent.report.tidy import tidy_rows
from hapagent.store.designs import Design

if TYPE_CHECKING:
    from hapagent.agent.extract import Extraction

MAX_POINTS = 50


def answer_reply(answer: Answer) -> dict[str, Any]:
    varied = [
        {"name": label.replace(" ", "_"), "value": text, "origin": how}
        for label, text, how in varied_lines(answer.varied)
    ]
    reply = {
        "answer": answer.outcome.headline,
        **({"design": answer.design} if answer.design else {}),
        "asked": asked_data(answer),
        "results": answer.numbers,
        "inputs": varied + [_row(row) for row in answer.table if row.name not in answer.varied],
        "cautions": answer.warnings,
    }
    if answer.sweep is not None or "curve" in answer.results:
        points = list(islice(tidy_rows(answer), MAX_POINTS + 1))
        cut = [f"Only the first {MAX_POINTS} points are listed."] * (len(points) > MAX_POINTS)
        reply |= {"points": points[:MAX_POINTS], "cautions": answer.warnings + cut}
    return reply


def passages_reply(passages: Sequence[Passage]) -> dict[str, Any]:
    stray = ["Nothing in the library treats this."] * (not any(each.relevant for each in passages))
    return {
        "passages": [{"file": p.file, "page": p.page, "text": p.excerpt or p.text} for p in passages],
        "cautions": stray + Library().cautions(each.file for each in passages),
    }


def documents_reply(records: Sequence[Record]) -> dict[str, Any]:
    return {
        "documents": [{"name": each.name, "title": each.title, "pages": each.pages} for each in records],
        "cautions": [each.caution for each in records if each.caution],
    }


def quantities_reply(quantities: Sequence[Parameter]) -> dict[str, Any]:
    if len(quantities) > MAX_POINTS:
        return {"names": [each.name for each in quantities]}
    return quantities_data(quantities)


def designs_reply(designs: Sequence[Design]) -> dict[str, Any]:
    latest = {each.name: each for each in designs}.values()
    return {"designs": [{"name": d.name, "versions": d.version, "default": d.is_default} for d in latest]}


def extraction_reply(extraction: "Extraction") -> dict[str, Any]:
    return {
        "values": list(map(_row, extraction.table)),
        "unsettled": list(map(_row, extraction.table.candidates)),
        "cautions": [*extraction.notes, *(c.message for c in extraction.checks if c.status != "pass")],
    }


def _row(row: Row) -> dict[str, str]:
    return {"name": row.name, "value": f"{row:value}", "origin": re.sub("^you", "the user", origin_text(row))}
