"""One document's cited table and its audit, with no library and no language model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from hapagent.errors import HapagentError
from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.equations import Equation, find_equations
from hapagent.knowledge.evidence import Offer, OtherRow
from hapagent.knowledge.evidence.finding import score_readings, settle_evidence
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.readings import Reader
from hapagent.knowledge.evidence.settling import SAME_VALUE
from hapagent.knowledge.offers import find_offers
from hapagent.knowledge.readers import read_document
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.paths import relative
from hapagent.parameters.table import Table
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.validators.audit import audit_paper
from hapagent.validators.check import Check

Found = TypeVar("Found")


@dataclass(frozen=True)
class Extraction:
    """What one document states.

    file: its path from the current folder, which is also each source's `file`
    table: the settled values, with conflicting ones as its `candidates`
    checks: the paper against physics and against itself
    others: the rows of its parameter tables that no study takes
    notes: what could not be read
    offers: what it may mean for the parameters that have neither, best first for each
    """

    file: str
    table: Table
    checks: tuple[Check, ...]
    others: tuple[OtherRow, ...] = ()
    notes: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()

    def coverage(self) -> dict[str, tuple[list[str], list[str]]]:
        """For each study, which of the parameters that a document may give it are stated, and which not."""
        coverage = {}
        for study in map(load_study, STUDY_NAMES):
            wanted = [name for name in study.parameters if CATALOGUE[name].group in study.groups]
            coverage[study.name] = (
                [name for name in wanted if name in self.table],
                [name for name in wanted if name not in self.table],
            )
        return coverage


def extract(path: str | Path) -> Extraction:
    """Read a document, settle its values and audit them. Failed checks are results, not errors."""
    document = replace(_read(read_document, Path(path)), file=relative(path))
    reader = Reader(document)
    scored = score_readings(reader)
    evidence = settle_evidence(reader, scored)
    checks = tuple(audit_paper(reader, scored, evidence.table))
    stated = {row.name for row in (*evidence.table, *evidence.table.candidates)}
    offers = tuple(find_offers(document, WORDINGS.keys() - stated))
    return Extraction(document.file, evidence.table, checks, evidence.others, document.notes, offers)


def extract_equations(path: Path) -> list[Equation]:
    return _read(find_equations, path)


def _read(read: Callable[[Path], Found], path: Path) -> Found:
    """A PDF is read in another process, since its parser may hang or crash."""
    try:
        if path.suffix.lower() != ".pdf":
            return read(path)
        from hapagent.knowledge.readers.isolation import run_isolated

        [(_, result)] = run_isolated(read, [path])
        if isinstance(result, HapagentError):
            raise result
        return result
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from None


def disagreements(extractions: Sequence[Extraction]) -> list[str]:
    """The parameters to which two of the documents give different values."""

    def differs(name: str) -> bool:
        values = [each.table[name] for each in extractions if name in each.table]
        return bool(values) and not math.isclose(min(values), max(values), rel_tol=SAME_VALUE)

    return list(filter(differs, CATALOGUE))
