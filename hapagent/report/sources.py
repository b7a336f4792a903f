"""The documents that rows cite: what they are, whether they are still there, and a value's place in them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hapagent.agent.citations import Citations
from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities, plain
from hapagent.knowledge.evidence.quotes import find_quote
from hapagent.knowledge.record import file_hash
from hapagent.parameters.table import Row, Table
from hapagent.validators.documents import examine
from hapagent.validators.grounding import ROUNDING

CONTEXT = 90  # characters on each side of a quote


@dataclass(frozen=True)
class Cited:
    """document: its text as it was read, if that is at hand
    path: its file, only if that still holds this text
    trouble: otherwise, why not
    """

    name: str
    document: Document | None = None
    sha256: str = ""
    path: Path | None = None
    trouble: str = ""

    @property
    def title(self) -> str:
        return self.document.title if self.document else ""

    @property
    def identifier(self) -> str:
        """The DOI or arXiv number that it states, if any."""
        return examine(self.document, Table()).identifier if self.document else ""


@dataclass(frozen=True)
class Excerpt:
    """pieces: the text before the quote, the quote before the value, the value, and the same two after it
    picture: a PNG of that place in a PDF
    remark: why there is no picture or context
    """

    pieces: tuple[str, ...]
    picture: bytes | None = None
    remark: str = ""


def cited_documents(rows: Iterable[Row], citations: Citations | None) -> dict[str, Cited]:
    citations = citations or Citations()
    names = dict.fromkeys(row.source.file for row in rows if row.source)
    return {name: _cited(name, citations) for name in names}


def excerpt(row: Row, cited: Cited) -> Excerpt:
    """A cited row's quote in its place. The page of a file that has changed would prove nothing."""
    assert row.source
    quote = row.source.quote
    places = (
        (page.number, page.text, span)
        for page in (cited.document.pages if cited.document and cited.path else ())
        if row.source.page in (None, page.number)
        for span in find_quote(page.text, quote)
    )
    number, text, (start, end) = next(places, (0, quote, (0, len(quote))))
    first, last = value_span(row, text, start, end)
    pieces = (_before(text, start), text[start:first], text[first:last], text[last:end], _after(text, end))
    if cited.path is None:
        return Excerpt(pieces, remark=f"{cited.trouble} Only the quote is shown.")
    if cited.path.suffix.lower() != ".pdf":
        return Excerpt(pieces)
    from hapagent.knowledge.readers.pdf.crop import crop

    picture = crop(cited.path, number, text[start:end], text[first:last])
    return Excerpt(pieces, picture, "" if picture else "The quote could not be located on the page's image.")


def _cited(name: str, citations: Citations) -> Cited:
    try:
        document = citations(name)
        source = citations.source(name)
        path, sha256 = Path(source["path"]), source["sha256"]
    except (HapagentError, OSError):
        return Cited(name, trouble=f"{name} is gone.")
    try:
        if file_hash(path) == sha256:
            return Cited(name, document, sha256, path)
        return Cited(name, document, sha256, trouble=f"{name} has changed since it was read.")
    except OSError:
        return Cited(name, document, sha256, trouble=f"{name} is gone.")


def value_span(row: Row, text: str, start: int, end: int) -> tuple[int, int]:
    """The figure in the quote that is the row's value, in its own unit or in one that a header gave."""
    kind = row.parameter.kind

    def is_value(value: float | None) -> bool:
        return value is not None and math.isclose(value, row.value, rel_tol=ROUNDING)

    def could_be(found: Quantity) -> bool:
        return not found.unit and any(is_value(unit.to_si(found.number)) for unit in kind.spellings.values())

    figures = list(find_quantities(plain(text[start:end])))
    fitting = [found for found in figures if is_value(found.value(kind))] or list(filter(could_be, figures))
    if not fitting and len(figures) == 1:  # the value was worked out from it, as one over an inefficiency
        fitting = figures
    return (start + fitting[-1].start, start + fitting[-1].end) if fitting else (end, end)


def _before(text: str, start: int) -> str:
    """Whole words of the quote's own paragraph or table row."""
    line = text[text.rfind("\n", 0, start) + 1 : start]
    return line if len(line) <= CONTEXT else "… " + line[-CONTEXT:].partition(" ")[2]


def _after(text: str, end: int) -> str:
    line = text[end : end + CONTEXT + 1].partition("\n")[0]
    return line if len(line) <= CONTEXT else line.rpartition(" ")[0] + " …"
