"""A study run directly on what the user typed and saved, as `solve` does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.drafter import draft_table, require_design
from hapagent.agent.versions import run_cited, with_tables
from hapagent.engine.request import Request
from hapagent.errors import Refusal
from hapagent.knowledge.library import Library
from hapagent.studies import load_study


def solve_study(
    study: str,
    inputs: Mapping[str, Any],
    table: int | None,
    files: Sequence[Path],
    *,
    design: str | None = None,
    rank: bool,
    jobs: int | None,
    force: bool = False,
) -> Answer:
    try:
        request, document = Request(load_study(study), rank=rank).with_inputs(inputs), None
        if design and design != "reference":
            draft = draft_table(request, "", Library(), design)
            require_design(request, draft)
            request, document = replace(request, layers=(draft.table,)), draft.document
        request, citations = with_tables(request, table, files, force)
        if document:
            citations.from_library(document)
        return run_cited(request, citations, jobs)
    except Refusal as refusal:
        refusal.study = study
        raise
