"""What grammar and layout say about one quantity, before any vocabulary is applied."""

from dataclasses import dataclass
from typing import Literal

from hapagent.knowledge.evidence.quantities import Quantity

#: table: a row or a `name: value` line. assignment: "is set to", "=". mention: "a 20 km altitude".
Form = Literal["table", "assignment", "mention"]


@dataclass(frozen=True, slots=True)
class Label:
    """A phrase that may name a quantity, and the span that holds them both.

    holder: the common noun that is said to have it, as "spar" in "the spar has a length of"
    pieced: it is put together from words that stand apart, so counts only if all are understood
    """

    text: str
    start: int
    end: int
    form: Form
    holder: str = ""
    pieced: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """A quantity with what stands beside it.

    labels: the phrases that may name it, the likeliest first
    symbol: the symbol that it is assigned to, as a label
    scope: the span of its sentence or row
    doubt: why it is not one definite value: "range", "list", "bound", "cap" ("up to"), "change" ("raised to")
    part: the heading of its part of a table
    other_factor: if not 0, the number may also mean this many times as much, as under "C_D × 10^3"
    """

    quantity: Quantity
    labels: tuple[Label, ...]
    symbol: Label | None
    scope: tuple[int, int]
    doubt: str = ""
    part: str = ""
    other_factor: float = 0
