"""What the library says to a question that is no study, for a terminal and as JSON data."""

from typing import Any

from hapagent.agent.conversation.ask import Reading
from hapagent.parameters.files import row_data
from hapagent.report.account import account_data, account_paragraphs
from hapagent.report.passages import passages_data, passages_text
from hapagent.report.plain import wrap


def reading_data(reading: Reading) -> dict[str, Any]:
    written = {"answer": reading.text, **account_data(reading.account)} if reading.text else {}
    written = written or ({"answer": reading.lead} if reading.lead else {})
    stated = {"parameters": list(map(row_data, reading.stated))} if reading.stated else {}
    return {**written, **stated, **passages_data(reading.passages)}


def reading_text(reading: Reading) -> str:
    if reading.text:
        return "\n\n".join(
            [wrap(reading.text), *account_paragraphs(reading.account), "No solver gave a number here."]
        )
    opening = "It states " * (len({row.source and row.source.file for row in reading.stated}) == 1)
    rows = [(row, " ".join(row.source.quote.split())) for row in reading.stated if row.source]
    parts = [
        wrap(reading.lead),
        "\n".join(wrap(f'{opening}{row}: "{quote}".', "", "    ") for row, quote in rows),
    ]
    if reading.passages:
        lead = "Nothing was computed. These passages bear most on the question." * (not reading.lead)
        parts += [wrap(lead), passages_text(reading.passages)]
    return "\n\n".join(filter(None, parts))
