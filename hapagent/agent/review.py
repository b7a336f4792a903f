"""An engineer's decisions on a document's values, and the checked table that they leave."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from hapagent.agent import designs
from hapagent.agent.citations import Citations
from hapagent.agent.versions import save_table
from hapagent.errors import UsageError
from hapagent.knowledge.choices import choices, keep_choice, stored_offers
from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence import LIKELY
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities
from hapagent.knowledge.evidence.readings import Reader
from hapagent.knowledge.library import Library
from hapagent.parameters.catalogue import find_parameter
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Row, Source, Table
from hapagent.validators.check import Check
from hapagent.validators.gate import check_table, refuse_failures

QUOTED = 60  # characters before a picked number


@dataclass(frozen=True)
class Review:
    """stated: what was read, with the offers as its candidates. table: what the decisions leave."""

    document: Document
    stated: Table
    table: Table
    checks: tuple[Check, ...]
    saved: designs.Revision | None = None


def review_document(name: str, decisions: Mapping[str, str], save: str | None) -> Review:
    """A settled value, or an offer that was taken earlier, stands unless it is decided otherwise."""
    library, citations = Library(), Citations()
    record = library.find(name)
    document, read = citations.from_library(record.name), library.evidence()[record.name]
    known = {row.name for row in (*read, *read.candidates)}
    offers = stored_offers(library, record, [each for each in WORDINGS if each not in known])
    likely = {each.row.name for each in offers if each.probability >= LIKELY}
    stated = Table(read.rows, (*read.candidates, *(each.row for each in offers if each.row.name in likely)))
    decided = {find_parameter(each).name: text.strip() for each, text in decisions.items()}
    rows = {each: _decide(find_parameter(each), text, stated, document) for each, text in decided.items()}
    taken = (replace(row, approved=True) for row in choices(library, record).values() if row)
    table = Table(read.rows).with_defaults(taken).without(*rows).with_rows(filter(None, rows.values()))
    checks, settled = check_table(table, citations), {*rows, *table.values()}
    for label in dict.fromkeys(row.parameter.label for row in read.candidates if row.name not in settled):
        advice = f"The {label} has conflicting values. Choose one, or reject all."
        checks.append(Check(f"{label} is settled", "fail", advice))
    if waiting := ", ".join(find_parameter(each).label for each in sorted(likely - settled)):
        checks.append(
            Check("offers are decided", "warn", f"Offered, and not used until you choose: {waiting}.")
        )
    review = Review(document, stated, table, tuple(checks))
    if save is None:
        return review
    refuse_failures(table, checks)
    if not table.rows:
        raise UsageError("There is no value to save. Choose, pick or type one first.")
    how = f"review {record.name}"
    number = save_table(table, how, citations=citations)
    revision = designs.save(save, {}, None, number, (), how)
    for each, text in decided.items():
        if each not in read and text.startswith(("offer", "reject")):
            keep_choice(library.workspace, record, each, rows[each])  # so that `ask` does not ask again
    return replace(review, saved=revision)


def numbers_on(document: Document, number: int) -> list[Quantity]:
    """A page's numbers in order. One in a table has the unit and scale of its header."""
    reader, index = Reader(document), [page.number for page in document.pages].index(number)
    stated = (each.quantity for block in reader.blocks(index) for each in reader.statements(block))
    found = {each.start: each for each in (*find_quantities(reader.texts[index]), *stated)}
    return [found[start] for start in sorted(found)]


def _decide(parameter: Parameter, decision: str, stated: Table, document: Document) -> Row | None:
    if decision == "reject":
        return None
    if decision == "accept":
        if parameter.name not in stated:
            raise UsageError(
                f"{document.file} settles no {parameter.label}. Choose an offer, or type a value."
            )
        return replace(stated.row(parameter.name), approved=True)
    if chosen := re.fullmatch(r"offer (\d{1,3})", decision):
        offers = [row for row in stated.candidates if row.name == parameter.name]
        if not 1 <= int(chosen[1]) <= len(offers):
            raise UsageError(f"There is no {decision} for the {parameter.label}: it has {len(offers)}.")
        return replace(offers[int(chosen[1]) - 1], approved=True)
    if place := re.fullmatch(r"page (\d{1,9}) at (\d{1,9})", decision):
        return _picked(parameter, document, int(place[1]), int(place[2]))
    return Row(parameter.name, parameter.parse(decision), "user", note=f"set in review of {document.file}")


def _picked(parameter: Parameter, document: Document, page: int, offset: int) -> Row:
    text = Library().page(document.file, page).text
    found = next((each for each in numbers_on(document, page) if each.start <= offset < each.end), None)
    if found is None or (value := found.value(parameter.kind)) is None:
        raise UsageError(f"There is no {parameter.kind.name} at that place on page {page}. Type the value.")
    before = text[text.rfind("\n", 0, found.start) + 1 : found.start]
    before = before if len(before) <= QUOTED else before[-QUOTED:].partition(" ")[2]
    source = Source(document.file, page, before + text[found.start : found.end])
    return Row(parameter.name, value, "document", source, approved=True)
