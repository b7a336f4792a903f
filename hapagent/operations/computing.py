"""The operations that compute, and those that say what can be computed."""

from collections.abc import Sequence
from dataclasses import replace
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
    for option in (o for name in STUDY_NAMES for o in load_study(name).options if o.name in given):
        if option.type in ("output", "folder"):
            raise UsageError(f"Only a person can write files. Leave {option.name} out.")
        if option.type == "file":
            if not isinstance(given[option.name], str):
                raise UsageError(f"{option.name} takes the name of a file.")
            for path in in_project(Path(given[option.name])).expanduser().glob("*"):  # if it is a folder
                in_project(path)


@operation("answer", "want given design", guard=_files_in_project)
def solve(
    want: list[str] | str = "",
    given: dict[str, Any] | None = None,
    *,
    cases: Any = None,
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
    cases: A data frame or a dict of lists: a column for each input, and a row for each case.
    design: Start from this saved design or document, or 'reference'.
    params: Start from a parameter table (JSON, TOML or CSV). Of several, the last is on top.
    table: Start from a stored table.
    rank: Rank the inputs by their effect on the main result.
    jobs: Worker processes for a sweep or a ranking.
    force: Also replace a file that hapagent did not write, or that has changed.
    """
    from hapagent.agent.direct import solve_study, wanted_study, with_cases
    from hapagent.agent.sources import as_params

    want = inputs.pop("study", want)  # its name in release 0.1
    inputs = with_cases({**({} if given is None else given), **inputs}, cases)
    study = wanted_study(want, inputs)
    answer = solve_study(
        study, inputs, table, as_params(params), design=design, rank=rank, jobs=jobs, force=force
    )
    return replace(answer, case_labels=cases.index) if hasattr(cases, "columns") else answer


@operation("reply")
def ask(
    question: str,
    *,
    source: str | None = None,
    design: str | None = None,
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
    from hapagent.agent.designs import named_in, starting_point
    from hapagent.agent.direct import with_cases
    from hapagent.agent.sources import as_files, as_params

    params, design = as_params(params), design or (None if source or table else named_in(question))
    source, table = starting_point(design, source, table, by_default=not params)
    with as_files(params) as files:
        return turns.ask(
            question,
            source=source,
            table=table,
            params=files,
            approve=approve,
            llm=llm,
            cross_check=cross_check,
            force=force,
            inputs=with_cases(inputs, inputs.pop("cases", None)),
        )


@operation("answer")
def fit(
    samples: Path | str,
    *,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    **inputs: Any,
) -> "Answer":
    """Fit the propeller-efficiency map to a CSV of airspeed and efficiency. The answer's table is the map."""
    from hapagent.agent.fit import fit_samples
    from hapagent.agent.sources import as_params

    return fit_samples(Path(samples), inputs, as_params(params), table, design)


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
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    **inputs: Any,
) -> "Answer":
    """Check CFD settings for a hull. Example: {"given": {"cell_count": 8e6, "y_plus": 2}}

    given: Settings by name, with units.
    """
    from hapagent.agent.cfd import solve_once
    from hapagent.agent.sources import as_params
    from hapagent.studies.cfd.audit import STUDY

    inputs = {**(given or {}), **inputs, "case": case}
    return solve_once(
        STUDY, inputs, as_params(params), table, "reference" if case and not design else design, strict=False
    )


@operation("quantities:description", "name")
def describe(name: str) -> "Description":
    """Say what a quantity or study is, how it is computed, and which inputs it rests on.

    name: A quantity or study.
    """
    from hapagent.agent.describe import describe
    from hapagent.studies import load_study

    return describe(load_study(name))


@operation("quantities:quantities", "words")
def quantities(words: str = "") -> "list[Parameter]":
    """Find the names of the quantities that can be given or asked for.

    words: Words to look for, such as "battery".
    """
    from hapagent.agent.describe import matching

    return matching(words)
