"""The person in the loop, as the agent sees them."""

import warnings
from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace

from hapagent.agent.llm.chat import Progress
from hapagent.parameters.catalogue import find_parameter
from hapagent.parameters.table import Row

ALL = "all"


@dataclass(frozen=True)
class Engineer:
    """approved: the parameters whose held values are approved beforehand, or "all"

    confirm: puts a yes-or-no question; None where nobody is there to answer, which counts as no
    approved_rows: the very readings that were approved earlier in a conversation
    supply: asks for a quantity that a question lacks, by its label; None where nobody is there
    tell: takes what is no part of the answer, such as a server's failure
    """

    approved: Collection[str] = ()
    confirm: Callable[[str], bool] | None = None
    tell: Callable[[str], object] = warnings.warn
    progress: Progress = nullcontext
    approved_rows: tuple[Row, ...] = ()
    supply: Callable[[str], str] | None = None

    def __post_init__(self) -> None:
        names = {name if name == ALL else find_parameter(name).name for name in self.approved}
        object.__setattr__(self, "approved", names)

    def approves(self, name: str, reading: str) -> bool:
        if name in self.approved or ALL in self.approved:
            return True
        return bool(self.confirm and self.confirm(f"Code cannot confirm the reading of {reading}. Use it?"))

    def having_approved(self, rows: Iterable[Row]) -> "Engineer":
        readings = (replace(row, approved=False) for row in rows)
        return replace(self, approved_rows=(*self.approved_rows, *readings))

    def approves_row(self, row: Row) -> bool:
        return row in self.approved_rows or self.approves(
            row.name, f'{row} from "{row.source and row.source.quote}"'
        )
