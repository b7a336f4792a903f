"""The parameter values that a document states, found without a language model.

The stages: quantities in the text; statements, which add what grammar (prose) or layout (tables) puts beside
each; readings, which tie a statement to a parameter by a name, a symbol or the words around it; a fitted
score for each reading; and for each parameter one settled value, conflicting values, or none.
"""

from dataclasses import dataclass

from hapagent.knowledge.document import Document
from hapagent.parameters.table import Row, Table

LIKELY = 0.15  # the probability from which an offer is put to the engineer


@dataclass(frozen=True)
class OtherRow:
    """A row of a parameter table that is none of the catalogue's parameters, as the document words it."""

    name: str
    value: str
    page: int


@dataclass(frozen=True)
class Evidence:
    table: Table
    others: tuple[OtherRow, ...] = ()


@dataclass(frozen=True)
class Offer:
    """A value that the document may mean for an unsettled parameter, and the estimated chance of that."""

    row: Row
    probability: float


def find_evidence(document: Document) -> Evidence:
    # The stages compile many patterns, which a command that only loads stored evidence need not wait for.
    from hapagent.knowledge.evidence.finding import score_readings, settle_evidence
    from hapagent.knowledge.evidence.readings import Reader

    reader = Reader(document)
    return settle_evidence(reader, score_readings(reader))
