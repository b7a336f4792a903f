"""A whole document through every stage, to cited rows."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from hapagent.knowledge.evidence import Evidence, OtherRow
from hapagent.knowledge.evidence.context import unnamed_readings
from hapagent.knowledge.evidence.names import WORDINGS, is_plausible
from hapagent.knowledge.evidence.owners import is_not_the_platforms, other_owner
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.knowledge.evidence.scoring import features, is_anothers, is_maximum
from hapagent.knowledge.evidence.settling import CERTAIN, Scored, Value, rank
from hapagent.knowledge.evidence.tables import table_entries, table_rows
from hapagent.knowledge.evidence.weights import WEIGHTS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Source, Table

MOST_NEIGHBOURS = 12
MOST_CONFLICTING = 5
NEAR_SEA_LEVEL = 1000  # m
LONGEST_LEAD_IN = 60  # characters


def score_readings(reader: Reader, *, cued_only: bool = True) -> list[Scored]:
    """Every value that may be a parameter's, outside the document's list of references.

    cued_only: leave out the values whose sentence has no word for the parameter
    """
    scored = []
    for page in range(len(reader.texts)):
        readings = sorted(_page_readings(reader, page, cued_only), key=_start)
        named = [reading for reading in readings if reading.tie != "context"]
        for reading in readings:
            index = bisect(named, _start(reading), key=_start)
            found = features(
                reading, reader, named[max(0, index - MOST_NEIGHBOURS) : index + MOST_NEIGHBOURS]
            )
            scored.append(Scored(reading, sum(WEIGHTS.get(feature, 0) for feature in found), found))
    return scored


def _start(reading: Reading) -> int:
    return reading.statement.quantity.start


def _page_readings(reader: Reader, page: int, cued_only: bool) -> Iterator[Reading]:
    for block in reader.blocks(page):
        if block["table"] or reader.sections.at(page, block.start()).sort != "references":
            statements = reader.statements(block)
            named = [each for statement in statements if (each := reader.read(statement, page, block.span()))]
            yield from (reading for reading in named if reading.naming.fit != "other")
            unnamed = {statement.quantity.start: statement for statement in reversed(statements)}
            for start in unnamed.keys() - set(map(_start, named)):
                yield from unnamed_readings(reader, unnamed[start], page, block.span(), cued_only)


def by_parameter(reader: Reader, scored: list[Scored]) -> dict[str, list[Scored]]:
    """The readings that compete for each parameter: those that are plausible and may be this design's."""
    grouped = defaultdict(list)
    aloft = any(
        each.reading.name == "altitude"
        and each.reading.tie != "context"
        and each.reading.value > NEAR_SEA_LEVEL
        for each in scored
    )
    for item in scored:
        reading = item.reading
        is_low = (
            aloft and "altitude" in CATALOGUE[reading.name].depends_on and _is_at_sea_level(reader, reading)
        )
        if is_plausible(reading.name, reading.value) and not is_low and not is_set_aside(reading, reader):
            grouped[reading.name].append(item)
    return {name: grouped[name] for name in WORDINGS if name in grouped}


def is_set_aside(reading: Reading, reader: Reader) -> bool:
    """Whether it is the value of another revision or design, of another owner, or of other people's work."""
    return reading.set_aside or is_not_the_platforms(reading, reader) or is_anothers(reading, reader)


def settle_evidence(reader: Reader, scored: list[Scored]) -> Evidence:
    rows, conflicting = list[Row](), list[Row]()
    for readings in by_parameter(reader, scored).values():
        values = rank(readings)
        if values[0].best.reading.value > WORDINGS[values[0].best.reading.name].offered_above:
            continue
        if values[0].definite >= CERTAIN and values[0].best.reading.other_value is None:
            rows.append(cited_row(reader, values[0].best.reading))
        else:
            conflicting += [
                row for each in _conflicting(values) for row in value_rows(reader, each.best.reading)
            ]
    named = [item.reading for item in scored if item.reading.tie != "context"]
    return Evidence(Table(tuple(rows), tuple(conflicting)), _other_rows(reader, named))


def _conflicting(values: list[Value]) -> list[Value]:
    """The named values that between them are surely the parameter's, though no one of them is."""
    named = [
        value
        for value in values[:MOST_CONFLICTING]
        if value.probability >= values[0].probability / 4
        and value.best.reading.tie != "context"
        and value.best.reading.statement.doubt in ("", "list")
    ]
    are_several = len(named) > 1 or any(value.best.reading.other_value is not None for value in named)
    return named if are_several and sum(value.probability for value in named) >= CERTAIN else []


def value_rows(reader: Reader, reading: Reading) -> list[Row]:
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
        reading.design: bool(reading.design),
        "maximum": is_maximum(reading),
        "a whole antenna's": reading.value > WORDINGS[reading.name].offered_above,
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
    is_passing = label.form == "mention" and reading.tie != "context"
    return opening if is_passing and 0 < label.start - opening <= LONGEST_LEAD_IN else label.start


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
