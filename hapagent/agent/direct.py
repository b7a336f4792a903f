"""A study run directly on what the user typed and saved, as `solve` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.agent.designs import REFERENCE, starting_point
from hapagent.agent.sources import Params
from hapagent.agent.versions import run_cited, with_tables
from hapagent.engine.request import QUERY_OPTIONS, Request
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.studies import load_study
from hapagent.studies.study import Study


def wanted_study(want: str | Sequence[str], inputs: Mapping[str, Any]) -> Study:
    """With nothing named, what is to be found is what is wanted."""
    names = want or inputs.get("find")
    if not names:
        raise UsageError("Name a study or a quantity, or an input to solve for with --find.")
    return load_study(names if isinstance(names, str) else ",".join(names))


def with_cases(inputs: Mapping[str, Any], cases: Any) -> dict[str, Any]:
    """Inputs as a request takes them, with each column of `cases` as a paired list."""
    if cases is not None:
        if not hasattr(cases, "keys"):
            raise UsageError("cases takes a data frame, or a dict of lists.")
        for name in inputs.keys() & set(cases.keys()):
            raise UsageError(f"{name} is both a column of cases and an argument. Give it once.")
        inputs = {**inputs, **{str(name): column for name, column in cases.items()}, "paired": True}
    for name in (name for name, value in inputs.items() if hasattr(value, "units") or hasattr(value, "unit")):
        raise UsageError(f"{name} takes numbers in SI, or text such as '20 km'. Its unit would be lost.")
    texts = {o.name: inputs[o.name] for o in QUERY_OPTIONS if o.type == "text" and inputs.get(o.name)}
    listed = {name: said if isinstance(said, list | tuple) else [said] for name, said in texts.items()}
    return {**inputs, **{name: ",".join(map(str, items)) for name, items in listed.items()}}


def solve_study(
    study: Study,
    inputs: Mapping[str, Any],
    table: int | None = None,
    params: Sequence[Params] = (),
    *,
    design: str | None = REFERENCE,
    rank: bool = False,
    jobs: int | None = None,
    force: bool = False,
) -> Answer:
    """design: None for the workspace's default"""
    try:
        request = Request(study, rank=rank).with_inputs(inputs)
        return run_cited(*from_design(request, design, table, params, force), jobs)
    except Refusal as refusal:
        refusal.study = study.name
        raise


def from_design(
    request: Request, design: str | None, table: int | None, params: Sequence[Params], force: bool = False
) -> tuple[Request, Citations]:
    """The request over a saved design or a document, a stored table and parameter files."""
    source, table = starting_point(design, None, table, by_default=not params)
    if source in (None, REFERENCE):
        return with_tables(request, table, params, force)
    from hapagent.agent.drafter import draft_table, require_design

    draft = draft_table(request, "", Library(), source)
    require_design(request, draft)
    request, citations = with_tables(replace(request, layers=(draft.table,)), table, params, force)
    citations.from_library(source)
    return request, citations
