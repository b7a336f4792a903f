"""The actions of the review view."""

import base64
import io
from typing import Any

from hapagent.agent.review import Review, numbers_on
from hapagent.knowledge.evidence.quotes import find_quote
from hapagent.knowledge.library import Library
from hapagent.operations import reviewing
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row
from hapagent.report.sources import value_span
from hapagent.web.channel import Channel
from hapagent.web.design import saved_view
from hapagent.web.library import row_view

_KINDS = {parameter.kind.name: parameter.kind for parameter in CATALOGUE.values()}


def review(
    channel: Channel, document: str, decisions: dict[str, str], save: str | None = None
) -> dict[str, Any]:
    """For each parameter: what was read, the offers, and the row that the decisions leave."""
    result, record = reviewing.review(document, decisions, save=save), Library().find(document)
    stated, table = result.stated, result.table
    names = dict.fromkeys(row.name for row in (*stated, *stated.candidates, *table))
    return {
        "name": record.name,
        "sha256": record.sha256,
        "title": record.title,
        "pages": record.pages,
        "notes": [*record.notes, *record.warnings, *filter(None, [record.caution])],
        "entries": [
            {
                "name": name,
                "read": _placed(stated.row(name), result) if name in stated else None,
                "offers": [_placed(row, result) for row in stated.candidates if row.name == name],
                "row": _placed(table.row(name), result) if name in table else None,
            }
            for name in names
        ],
        "checks": [vars(check) for check in result.checks],
        "saved": result.saved and saved_view(result.saved),
    }


def page(channel: Channel, document: str, number: int, quote: str = "") -> dict[str, Any]:
    """A page's text and numbers, and the place of a quote. A PDF that is unchanged also gives its picture."""
    library = Library()
    record, shown = library.find(document), library.page(document, number)
    numbers = numbers_on(library.document(record.name), number)
    marks: list[dict[str, Any]] = [
        {"start": each.start, "end": each.end}
        | {"kinds": [name for name, kind in _KINDS.items() if each.value(kind) is not None]}
        for each in numbers
    ]
    marks += [{"start": start, "end": end, "quote": True} for start, end in find_quote(shown.text, quote)[:1]]
    data = {"number": number, "text": shown.text, "marks": marks}
    if record.path.suffix.lower() != ".pdf" or record.state != "present":
        return data
    from hapagent.knowledge.readers.pdf.crop import marked_page

    image, boxes = marked_page(record.path, shown, [(mark["start"], mark["end"]) for mark in marks])
    image.save(picture := io.BytesIO(), "JPEG", quality=88)
    return data | {
        "marks": [mark | {"boxes": found} for mark, found in zip(marks, boxes, strict=True)],
        "picture": f"data:image/jpeg;base64,{base64.b64encode(picture.getvalue()).decode()}",
        "size": image.size,
    }


def _placed(row: Row, result: Review) -> dict[str, Any]:
    """With the span of its value in its page's text."""
    for each in result.document.pages:
        if row.source and row.source.page in (None, each.number):
            for span in find_quote(each.text, row.source.quote):
                start, end = value_span(row, each.text, *span)
                return row_view(row) | {"page": each.number, "span": (start, end) if start < end else span}
    return row_view(row)
