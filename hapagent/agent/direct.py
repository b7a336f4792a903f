"""A study run directly on what the user typed and saved, as `solve` does."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.agent.versions import run_cited, with_tables
from hapagent.engine.request import Request
from hapagent.errors import Refusal
from hapagent.studies import load_study


def solve_study(
    study: str,
    inputs: Mapping[str, Any],
    table: int | None,
    files: Sequence[Path],
    *,
    rank: bool,
    jobs: int | None,
    force: bool = False,
) -> tuple[Answer, Citations]:
    try:
        request, citations = with_tables(
            Request(load_study(study), rank=rank).with_inputs(inputs), table, files, force
        )
        return run_cited(request, citations, jobs), citations
    except Refusal as refusal:
        refusal.study = study
        raise
