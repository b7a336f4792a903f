"""A whole document through every stage, to cited rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from hapagent.knowledge.evidence import Evidence, OtherRow
from hapagent.knowledge.evidence.names import WORDINGS, is_plausible
from hapagent.knowledge.evidence.owners import is_not_the_platforms, other_owner
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.knowledge.evidence.scoring import WEIGHTS, features, is_maximum
from hapagent.knowledge.evidence.settling import Scored, offered, settle
from hapagent.knowledge.evidence.tables import table_entries, table_rows
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Source, Table

MOST_NEIGHBOURS = 12
NEAR_SEA_LEVEL = 1000  # m
LONGEST_LEAD_IN = 60  # characters


def score_readings(reader: Reader) -> list[Scored]:
    """Every value that the document ties to a parameter, outside its list of references."""
    scored = []
    for page in range(len(reader.texts)):
        readings = sorted(_page_readings(reader, page), key=lambda reading: reading.statement.quantity.start)
        for index, reading in enumerate(readings):
            around = readings[max(0, index - MOST_NEIGHBOURS) : index + MOST_NEIGHBOURS]
            found = tuple(features(reading, reader, around))
            scored.append(Scored(reading, sum(WEIGHTS[feature] for feature in found), found))
    return scored


def _page_readings(reader: Reader, page: int) -> Iterator[Reading]:
    for block in reader.blocks(page):
        if block["table"] or reader.sections.at(page, block.start()).sort != "references":
            read = (reader.read(statement, page, block.span()) for statement in reader.statements(block))
            yield from (reading for reading in read if reading and reading.naming.fit != "other")


def settle_evidence(reader: Reader, scored: list[Scored]) -> Evidence:
    by_name = defaultdict(list)
    for item in scored:
        if is_plausible(item.reading.name, item.reading.value):
            by_name[item.reading.name].append(item)
    rows, candidates = list[Row](), list[Row]()
    for name in WORDINGS:
        aloft = any(row.name == "altitude" and row.value > NEAR_SEA_LEVEL for row in rows)
        if aloft and "altitude" in CATALOGUE[name].depends_on:
            by_name[name] = [item for item in by_name[name] if not _is_at_sea_level(reader, item.reading)]
        own = [item for item in by_name[name] if not is_not_the_platforms(item.reading, reader)]
        settled, unsettled = settle(own)
        if name == "transmit_power" and not settled and not unsettled:  # power control may want a sensor's
            unsettled = offered(by_name[name])
        if settled and settled.reading.other_value is not None:
            unsettled = [settled]
            settled = None
        rows += [cited_row(reader, settled.reading)] if settled else []
        candidates += [row for item in unsettled for row in _candidate_rows(reader, item.reading)]
    return Evidence(
        Table(tuple(rows), tuple(candidates)), _other_rows(reader, [item.reading for item in scored])
    )


def _candidate_rows(reader: Reader, reading: Reading) -> list[Row]:
    """One row, or one for each way to read its figures."""
    row = cited_row(reader, reading)
    if reading.other_value is None:
        return [row]
    note = "; ".join(filter(None, (row.note, "the document does not show how to read this number")))
    return [replace(row, value=value, note=note) for value in (reading.value, reading.other_value)]


def _is_at_sea_level(reader: Reader, reading: Reading) -> bool:
    near = reader.texts[reading.page][
        max(reading.statement.scope[0], reading.label.start - 20) : reading.label.end + 20
    ]
    return "sea" in reading.naming.words or "ρ_0" in near or "sea level" in near.lower().replace("-", " ")


def cited_row(reader: Reader, reading: Reading) -> Row:
    page, label = reader.document.pages[reading.page], reading.label
    notes = {
        "maximum": is_maximum(reading),
        "one over the stated inefficiency": reading.naming.reciprocal,
        f"by the document's definition of {label.text}": reading.tie == "definition",
        f"by the customary meaning of {label.text}": reading.tie == "custom",
        f"a {other_owner(reading, reader)}'s": is_not_the_platforms(reading, reader),
        "OCR": any(start < label.end and label.start < end for start, end in page.ocr_spans),
    }
    source = Source(reader.document.file, page.number, page.text[_quote_start(reading) : label.end])
    return Row(reading.name, reading.value, "document", source, "; ".join(n for n, on in notes.items() if on))


def _quote_start(reading: Reading) -> int:
    """Where the quote starts. A passing mention is quoted from its sentence's start, to show its owner."""
    label, opening = reading.label, reading.statement.scope[0]
    return (
        opening if label.form == "mention" and 0 < label.start - opening <= LONGEST_LEAD_IN else label.start
    )


def _other_rows(reader: Reader, readings: list[Reading]) -> tuple[OtherRow, ...]:
    """The unread rows of the tables that hold a parameter."""
    read = defaultdict(set)
    for reading in readings:
        if reader.texts[reading.page][reading.block[0]] == "|" and not reading.statement.doubt:
            read[reading.page, reading.block].add(reading.statement.scope[0])
    return tuple(
        OtherRow(
            ", ".join(cell.text for cell in entry.names),
            f"{' | '.join(cell.text for cell in entry.values)} {entry.unit}".strip(),
            reader.document.pages[page].number,
        )
        for (page, block), starts in read.items()
        for entry in table_entries(table_rows(reader.texts[page], *block))
        if entry.start not in starts
    )
