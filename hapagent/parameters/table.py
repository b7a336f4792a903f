"""Rows and tables: values in SI units, each with its origin."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import PAPER, Parameter

Origin = Literal["user", "document", "derived", "reference", "assumed"]
#: The note of a value that a search had to meet, and how that of the value which it found begins.
TARGET, SOLVED = "the target", "solved for"
#: Ends the note of a value that an LLM chose on its own, and that is code's first choice too.
AGREED = "read alike by the LLM and by code"
#: The note of a value that came in a tool call, from a conversation that we cannot see.
ASSISTANT = "given by the assistant"
#: How the note of a named design's own value begins.
DESIGN_NOTE = "design "


@dataclass(frozen=True)
class Source:
    """Where a document states a value. A format without pages has the one page 1."""

    file: str
    page: int | None
    quote: str

    def __str__(self) -> str:
        return self.file if self.page is None else f"{self.file} p. {self.page}"


@dataclass(frozen=True)
class Row:
    """One parameter's value.

    note: how it was derived, whose reference it is, or a caveat such as "maximum" or "OCR"
    approved: an engineer confirmed a reading that code could not tie to its quantity
    """

    name: str
    value: float
    origin: Origin
    source: Source | None = None
    note: str = ""
    approved: bool = False

    @property
    def parameter(self) -> Parameter:
        return CATALOGUE[self.name]

    def __str__(self) -> str:
        where = f" ({self.source})" if self.source else ""
        return f"{self.name} {self.parameter.format(self.value)}{where}"

    def __format__(self, spec: str) -> str:
        """`f"{row:value}"` is the value alone, and `f"{row:3}"` that to three digits."""
        return self.parameter.format(self.value, int(spec) if spec.isdigit() else 5) if spec else str(self)


@dataclass(frozen=True)
class Table:
    """A draft: at most one row a name. No study takes one before the gate has admitted it.

    candidates: conflicting readings that nothing settled
    displaced: rows that an override replaced or invalidated
    targets: what a search is to meet
    options: those of the answer that it belongs to
    """

    rows: tuple[Row, ...] = ()
    candidates: tuple[Row, ...] = ()
    displaced: tuple[Row, ...] = ()
    targets: tuple[Row, ...] = field(default=(), compare=False)
    options: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> float:
        return self.row(name).value

    def row(self, name: str) -> Row:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Row]:
        return {row.name: row for row in self.rows}

    def get(self, name: str) -> float | None:
        return self.values().get(name)

    def values(self) -> dict[str, float]:
        return {row.name: row.value for row in self.rows}

    def from_user(self, name: str) -> bool:
        return name in self and self.row(name).origin == "user"

    def without(self, *names: str) -> "Table":
        return replace(self, rows=tuple(row for row in self.rows if row.name not in names))

    def preferring_user(self, *names: str) -> "Table":
        """Of rows that say the same thing in different ways, the user's replace a document's."""
        if not any(map(self.from_user, names)):
            return self
        return self.without(*(name for name in names if not self.from_user(name)))

    def with_rows(self, rows: Iterable[Row]) -> "Table":
        """Add rows, in place of any that have their names."""
        return replace(self, rows=tuple({row.name: row for row in (*self.rows, *rows)}.values()))

    def with_defaults(self, rows: Iterable[Row]) -> "Table":
        """Add the rows whose names have no value yet."""
        return replace(self, rows=self.rows + tuple(row for row in rows if row.name not in self))

    def overridden_by(self, top: "Table") -> "Table":
        """Lay `top` over this table, dropping the rows that depend on a value that it changes."""
        same = {row.name for row in top if row.name in self and math.isclose(row.value, self[row.name])}
        changed = {row.name for row in top} - same
        lost = tuple(row for row in self if changed & {row.name, *row.parameter.depends_on})
        kept = tuple(row for row in self if row not in lost and row.name not in top)
        unsettled = tuple(row for row in self.candidates + top.candidates if row.name not in top)
        return Table(kept + top.rows, unsettled, self.displaced + top.displaced + lost)


def reference_rows(note: str = PAPER, **values: float) -> tuple[Row, ...]:
    """Rows for values that a publication states."""
    return tuple(Row(name, value, "reference", note=note) for name, value in values.items())


def assumed_rows(note: str, **values: float) -> tuple[Row, ...]:
    """Rows for values that no source states; the note says why they were chosen."""
    return tuple(Row(name, value, "assumed", note=note) for name, value in values.items())
