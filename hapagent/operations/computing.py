"""The operations that compute, and those that say what can be computed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.errors import UsageError
from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.agent.answer import Answer
    from hapagent.agent.conversation.ask import Reading
    from hapagent.agent.describe import Description
    from hapagent.parameters.parameter import Parameter


def _files_in_project(arguments: dict[str, Any]) -> None:
    """A model may name a file of the project to read, and none to write."""
    from hapagent.store.workspace import in_project
    from hapagent.studies import STUDY_NAMES, load_study

    given = arguments.get("given") or {}
    for option in (option for name in STUDY_NAMES for option in load_study(name).options):
        if option.name in given and option.type in ("output", "folder"):
            raise UsageError(f"Only a person can write files. Leave {option.name} out.")
        if isinstance(given.get(option.name), str) and option.type == "file":
            path = in_project(Path(given[option.name]))
            given[option.name] = path if path.exists() else given[option.name]
        elif option.name in given and option.type == "file":
            raise UsageError(f"{option.name} takes the name of a file.")


@operation("answer", "want given design", guard=_files_in_project)
def solve(
    want: list[str] | str = "",
    given: dict[str, Any] | None = None,
    *,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    rank: bool = False,
    jobs: int | None = None,
    force: bool = False,
    **inputs: Any,
) -> "Answer":
    """Compute quantities of a high-altitude platform or its radio link from others, in any direction.
    Example: {"want": ["propulsion_power"], "given": {"airspeed": "25 m/s"}}

    It uses no LLM, index or network, and stores nothing. Inputs may also be passed as keywords.

    want: Names of quantities, or of one study.
    given: Values by name, with units: "20 km", a sweep "5:25:5 m/s", a change "+10%".
    design: A saved design or a document to start from.
    params: Parameter files, tables, answers or dicts to start from; the last is on top.
    table: Start from a stored table.
    rank: Rank the inputs by their effect on the main result.
    jobs: Worker processes for a sweep or a ranking.
    force: Also replace a file that hapagent did not write, or that has changed.
    """
    from hapagent.agent.direct import solve_study

    name = want if isinstance(want, str) else ",".join(want)
    inputs = {**(given or {}), **inputs}
    return solve_study(name, inputs, table, _paths(params), design=design, rank=rank, jobs=jobs, force=force)


@operation("reply")
def ask(
    question: str,
    *,
    source: str | None = None,
    params: Any = (),
    table: int | None = None,
    approve: Sequence[str] = (),
    llm: bool = True,
    cross_check: bool = False,
    force: bool = False,
    **inputs: Any,
) -> "Answer | tuple[Answer, ...] | Reading":
    """Answer a question from the library and the solvers, and store the run.

    A computed question gives an `Answer`, several a tuple of them, and any other question a `Reading`.

    source: Take the design from this document, or 'reference'.
    approve: Use this value, or 'all', though only an LLM vouches for it.
    cross_check: Have the LLM reread the settled values too.
    """
    from hapagent.agent.conversation import turns

    return turns.ask(
        question,
        source=source,
        table=table,
        params=_paths(params),
        approve=approve,
        llm=llm,
        cross_check=cross_check,
        force=force,
        inputs=inputs,
    )


@operation("answer")
def fit(samples: Path | str, *, params: Any = (), table: int | None = None, **inputs: Any) -> "Answer":
    """Fit the propeller-efficiency map to a CSV of airspeed and efficiency. The answer's table is the map."""
    from hapagent.agent.fit import fit_samples

    return fit_samples(Path(samples), _paths(params), table, **inputs)


def _no_files(arguments: dict[str, Any]) -> None:
    from hapagent.studies.cfd.audit import STUDY

    given = arguments.get("given") or {}
    for name in (o.name for o in STUDY.options if o.type in ("file", "folder", "output") and o.name in given):
        raise UsageError(f"Give the settings themselves, and leave {name} out.")


@operation(
    "answer",
    "given",
    guard=_no_files,
    failed=lambda answer: any(check.status == "fail" for check in answer.checks),
)
def audit_cfd(
    given: dict[str, Any] | None = None,
    *,
    case: Path | None = None,
    params: Any = (),
    table: int | None = None,
    **inputs: Any,
) -> "Answer":
    """Check CFD settings for a hull. Example: {"given": {"cell_count": 8e6, "y_plus": 2}}

    given: Settings by name, with units.
    """
    from hapagent.agent.cfd import audit_study, solve_once

    inputs = {**(given or {}), **inputs, "case": case}
    return solve_once(audit_study.STUDY, inputs, _paths(params), table, strict=False)


@operation("quantities:description", "name")
def describe(name: str) -> "Description":
    """Say what a quantity or study is, how it is computed, and which inputs it rests on.

    name: A quantity or study.
    """
    from hapagent.agent.describe import describe

    return describe(name)


@operation("quantities:quantities", "words")
def quantities(words: str = "") -> "list[Parameter]":
    """Find the names of the quantities that can be given or asked for.

    words: Words to look for, such as "battery".
    """
    from hapagent.agent.describe import matching

    return matching(words)


def _paths(files: Any) -> list[Path]:
    return [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
