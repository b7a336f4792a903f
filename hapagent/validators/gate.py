"""The gate: the only way from a draft table to a solver."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import InitVar, dataclass
from functools import lru_cache

from hapagent.errors import HapagentError, Refusal
from hapagent.knowledge.document import Document
from hapagent.parameters.table import Row, Table
from hapagent.validators.check import Check
from hapagent.validators.consistency import check_consistency
from hapagent.validators.ranges import check_range

#: Gives the document that a source's `file` names, or raises a HapagentError.
Documents = Callable[[str], Document]

_KEY = object()


class TableRefusal(Refusal):
    """A table failed its checks. It keeps both, so that the refusal can be shown and repaired."""

    def __init__(self, table: Table, checks: Sequence[Check]) -> None:
        super().__init__("\n".join(check.message for check in checks if check.status == "fail"))
        self.table, self.checks = table, tuple(checks)

    def __reduce__(self) -> tuple[type, tuple[Table, tuple[Check, ...]]]:
        return TableRefusal, (self.table, self.checks)


@dataclass(frozen=True)
class Admitted:
    """A table that passed every check. Only `admit` makes one."""

    table: Table
    checks: tuple[Check, ...]
    key: InitVar[object]

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("only hapagent.validators.gate.admit admits a table")

    def __getitem__(self, name: str) -> float:
        return self.table[name]


def check_table(table: Table, documents: Documents | None = None) -> list[Check]:
    """Grounding, ranges and consistency: the checks that hold for any study."""
    grounding = [_check_source(row, documents) for row in table if row.source or row.origin == "document"]
    replaced = (row for row in table.displaced if row.source and not table.from_user(row.name))
    grounding += [check for row in replaced if (check := _check_source(row, documents)).status == "fail"]
    ranges = [check_range(row) for row in table]
    impossible = [row.name for row, check in zip(table, ranges, strict=True) if check.status == "fail"]
    return [*grounding, *ranges, *check_consistency(table.without(*impossible))]


def admit(
    table: Table, envelope: Callable[[Table], Iterable[Check]], documents: Documents | None = None
) -> Admitted:
    """Admit a table that passes the general checks and then a study's envelope, or raise `TableRefusal`."""
    checks = check_table(table, documents)
    refuse_failures(table, checks)
    checks += envelope(table)
    refuse_failures(table, checks)
    return Admitted(table, tuple(checks), _KEY)


def refuse_failures(table: Table, checks: Sequence[Check]) -> None:
    if any(check.status == "fail" for check in checks):
        raise TableRefusal(table, checks)


def _check_source(row: Row, documents: Documents | None) -> Check:
    name = f"{row.parameter.label} is grounded"
    if row.source is None or documents is None:
        mend = f"Give its file, page and quote, or set it with {row.parameter.flag}."
        return Check(name, "fail", f"{row} has no source that can be checked. {mend}")
    try:
        document = documents(row.source.file)
    except HapagentError as error:
        return Check(name, "fail", f"{row} cannot be checked against its source. {error}")
    return _check_grounding(row, document)


@lru_cache(maxsize=128)
def _check_grounding(row: Row, document: Document) -> Check:
    """Cached, since each point of a sweep passes the gate with the same cited rows."""
    from hapagent.validators.grounding import check_grounding  # loads the evidence reader

    return check_grounding(row, document)
