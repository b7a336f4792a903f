"""The operations on saved tables and runs."""

from typing import TYPE_CHECKING

from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.store.records import Records, Run, TableVersion

Versions = tuple["TableVersion", "TableVersion"]


@operation("records:versions")
def list_tables() -> "list[TableVersion]":
    """List the tables, the latest last."""
    return _records().tables()


@operation("records:version")
def show_table(number: int) -> "TableVersion":
    """Show a table's rows, options, held values and sources."""
    return _records().table(number)


@operation("records:differences")
def diff_tables(old: int, new: int) -> Versions:
    """Show what differs between two tables."""
    return show_table(old), show_table(new)


@operation("records:revision")
def set_table(number: int, settings: dict[str, str]) -> Versions:
    """Save a new version with other values, once it has passed every check."""
    from hapagent.agent.versions import set_values

    return show_table(number), set_values(number, settings)


@operation("records:revision")
def approve_table(number: int, names: list[str] | None = None) -> Versions:
    """Save a new version that uses values which only an LLM vouches for."""
    from hapagent.agent.versions import approve

    return show_table(number), approve(number, names or [])


@operation("records:runs")
def list_runs() -> "list[Run]":
    """List the runs, the latest last."""
    return _records().runs()


@operation("records:run")
def show_run(number: int) -> "Run":
    """Show a run's answer, table, sources' hashes, seed and version."""
    return _records().run(number)


def _records() -> "Records":
    from hapagent.store.records import Records

    return Records()
