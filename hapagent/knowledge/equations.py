"""A document's numbered equations and optimisation problems."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hapagent.knowledge.document import Document
from hapagent.knowledge.readers import check_size, read_document

NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2})?[a-z]?)\)$")
_OBJECTIVE = re.compile(r"(?<![a-z_,])(?:min|max)(?:imi[sz]e)?(?![a-z])|\bfind\b", re.IGNORECASE)
_CONSTRAINT = re.compile(r"\bs\. ?t\.|\bsubject to\b", re.IGNORECASE)
_RELATION = re.compile("[=≤≥<>≈≜∈]")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]{2,},? ){6}")


@dataclass(frozen=True)
class Equation:
    """number: as printed, such as "12" or "17a-17d"; "" for a problem that has none

    text: as read, where a PDF's fractions and limits may be out of order. The picture is the true record.
    picture: a PNG of it, if it is in a PDF
    """

    number: str
    page: int
    text: str
    picture: bytes | None = None

    @property
    def kind(self) -> str:
        return "problem" if is_problem(self.text) else "equation"


def is_problem(text: str) -> bool:
    """Whether a formula has an objective, and constraints after it."""
    objective = _OBJECTIVE.search(text)
    return bool(objective and _CONSTRAINT.search(text, objective.end()))


def find_equations(path: Path) -> list[Equation]:
    if path.suffix.lower() != ".pdf":
        return list(_in_text(read_document(path)))
    check_size(path)
    from hapagent.knowledge.readers.pdf.displays import displayed_equations

    return list(displayed_equations(path))


def _in_text(document: Document) -> Iterator[Equation]:
    for page in document.pages:
        for line in page.text.split("\n"):
            text = " ".join(line.replace("|", " ").split()) if line.startswith("|") else line
            number = NUMBER.search(text.rstrip("."))
            if _RELATION.search(text) and not _SENTENCE.search(text) and (number or is_problem(text)):
                yield Equation(number[1] if number else "", page.number, text)
