"""What the library says to a question that is no study, for a terminal and as JSON data."""

from dataclasses import asdict
from typing import Any

from hapagent.agent.conversation.ask import Reading
from hapagent.parameters.files import table_data
from hapagent.parameters.table import Table
from hapagent.report.passages import passages_data, passages_text
from hapagent.report.plain import wrap


def reading_data(reading: Reading) -> dict[str, Any]:
    sentences = [asdict(sentence) for sentence in reading.sentences]
    written = {"answer": _prose(reading), "sentences": sentences} if sentences else {}
    removed = {"removed_sentences": reading.removed} if reading.removed else {}
    stated = table_data(Table(reading.stated)) if reading.stated else {}
    return {**written, **removed, **stated, **passages_data(reading.passages)}


def reading_text(reading: Reading) -> str:
    """The LLM's sentences with their pages; where it has none that checks out, the passages themselves."""
    removed = f" Sentences removed for lack of support: {reading.removed}." if reading.removed else ""
    if reading.sentences:
        closing = f"An LLM wrote this from the cited pages; 'hapagent search' shows them.{removed}"
        return f"{wrap(_prose(reading))}\n\n{wrap(closing)}"
    lead = "Nothing was computed. These passages bear most on the question."
    if removed:
        lead = "Nothing that the LLM wrote checked out, so here are the passages."
    stated = [wrap(f'It states {row}: "{row.source.quote}".') for row in reading.stated if row.source]
    return "\n\n".join([*stated, wrap(lead), passages_text(reading.passages)])


def _prose(reading: Reading) -> str:
    return " ".join(f"{s.text} [{s.file} p. {s.page}]." for s in reading.sentences)
