"""What the library says to a question that is no study, for a terminal and as JSON data."""

from typing import Any

from hapagent.agent.conversation.ask import Reading
from hapagent.parameters.files import table_data
from hapagent.parameters.table import Table
from hapagent.report.account import account_data, account_paragraphs
from hapagent.report.passages import passages_data, passages_text
from hapagent.report.plain import wrap


def reading_data(reading: Reading) -> dict[str, Any]:
    written = {"answer": reading.text, **account_data(reading.account)} if reading.text else {}
    stated = table_data(Table(reading.stated)) if reading.stated else {}
    return {**written, **stated, **passages_data(reading.passages)}


def reading_text(reading: Reading) -> str:
    if reading.text:
        return "\n\n".join(
            [wrap(reading.text), *account_paragraphs(reading.account), "No solver gave a number here."]
        )
    lead = "Nothing was computed. These passages bear most on the question."
    stated = [wrap(f'It states {row}: "{row.source.quote}".') for row in reading.stated if row.source]
    return "\n\n".join([*stated, wrap(lead), passages_text(reading.passages)])
