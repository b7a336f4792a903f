"""The operations on saved tables, runs and designs."""

from typing import TYPE_CHECKING, Any

from hapagent.errors import UsageError
from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.agent.designs import Revision
    from hapagent.report.designs import Compared
    from hapagent.store.designs import Design, Designs
    from hapagent.store.records import Run, TableVersion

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


@operation("designs:designs", "")
def list_designs() -> "list[Design]":
    """List the named designs and their versions."""
    return _records().versions()


@operation("designs:design")
def show_design(name: str) -> "Design":
    """Show a design's values and their sources."""
    return _records().find(name)


@operation("designs:saved")
def save_design(
    name: str, *, design: str | None = None, table: int | None = None, params: Any = (), **inputs: Any
) -> "Revision":
    """Save a design under a name, or as the next version of that name.

    With nothing else given, it is that of the last answer. A design holds what describes the vehicle and its
    radio, and never an operating point, a target or a sweep.
    """
    from hapagent.agent.designs import save
    from hapagent.agent.sources import as_params

    return save(name, inputs, design, table, as_params(params), f"designs save {name}")


@operation("designs:saved")
def set_design(name: str, settings: dict[str, Any]) -> "Revision":
    """Save the next version of a design with other values, once it has passed every check."""
    from hapagent.agent.designs import save

    said = " ".join(f"{key}={value}" for key, value in settings.items())
    return save(show_design(name).name, settings, name, None, (), f"designs set {show_design(name)} {said}")


@operation("designs:default")
def default_design(name: str | None = None) -> "Design | None":
    """Make a design's latest version the one that answers start from. 'reference' undoes that."""
    if name is not None:
        _records().set_default(None if name.lower() == "reference" else _whole(name))
    return _records().default()


@operation("designs:compared")
def diff_designs(old: str, new: str | None = None, *, want: str | None = None, **inputs: Any) -> "Compared":
    """Compare two designs or versions. One name alone is compared with its version before.

    want: Also compare this study or these quantities, at the operating point that further flags give.
    """
    from hapagent.agent.direct import solve_study, wanted_study

    after = show_design(new or old)
    before = show_design(old if new else f"{after.name}@{max(after.version - 1, 1)}")
    studies = [wanted_study(want or "", inputs)] if want or inputs else []
    return (
        before,
        after,
        [solve_study(s, inputs, design=str(each)) for s in studies for each in (before, after)],
    )


@operation("designs:designs")
def remove_design(name: str) -> "list[Design]":
    """Remove a design's name. Its tables stay, and saving under that name brings its versions back."""
    _records().remove(_whole(name))
    return list_designs()


def _whole(name: str) -> str:
    if "@" in name:
        raise UsageError(f"This takes a design's name, not its version {name}.")
    return show_design(name).name


def _records() -> "Designs":
    from hapagent.store.designs import Designs

    return Designs()
