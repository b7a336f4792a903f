"""The Python API. `import hapagent` offers these functions; each imports only what it uses."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.agent.answer import Answer
from hapagent.agent.direct import solve_study
from hapagent.parameters.table import Table
from hapagent.validators.check import Check

if TYPE_CHECKING:
    from hapagent.agent.conversation.ask import Reading
    from hapagent.agent.extract import Extraction
    from hapagent.agent.ingest import IngestReport
    from hapagent.knowledge.passage import Passage

File = str | PathLike[str]


def ingest(*paths: File, **settings: Any) -> "IngestReport":
    """Index files and folders into the workspace. The report names each file that was left out.

    settings: those of `hapagent ingest`, such as `force=True` or `ocr=False`
    """
    from hapagent.agent import ingest as ingestion

    return ingestion.ingest(_paths(paths), **settings)


def ask(
    question: str,
    *,
    source: str | None = None,
    params: File | Sequence[File] = (),
    table: int | None = None,
    approve: Sequence[str] = (),
    llm: bool = True,
    cross_check: bool = False,
    force: bool = False,
    **inputs: Any,
) -> "Answer | tuple[Answer, ...] | Reading":
    """Answer a question and store the run. Raises `Refusal` if it cannot be answered without a guess.

    A study gives an `Answer`, several studies a tuple of them, and any other question a `Reading`.

    source: the document to take the design from
    approve: the parameters whose reading by an LLM you accept
    inputs, params, table, force: as in `solve`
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


def search(query: str, *, source: str | None = None) -> "list[Passage]":
    """The passages that retrieval picks, from the whole library or from one document."""
    from hapagent.knowledge.library import Library

    library = Library()
    return library.search(query, documents=[library.find(source).name] if source else None)


def solve(
    study: str,
    *,
    params: File | Sequence[File] = (),
    table: int | None = None,
    rank: bool = False,
    jobs: int | None = None,
    force: bool = False,
    **inputs: Any,
) -> Answer:
    """Run a study with no LLM, index or network. Raises `Refusal` if a validator refuses. Stores nothing.

    inputs: parameters and options by name. A value is a number in SI, text as on the command line
        ("20 km", "5:25:1", "85% ± 3%"), or a sequence to sweep.
    table, params: a stored table, and then parameter files, to start from; the last is on top
    force: let an output such as `hourly` replace a file that hapagent did not write, or that has changed
    """
    return solve_study(study, inputs, table, _paths(params), rank=rank, jobs=jobs, force=force)[0]


def check(file: File) -> tuple[Table, list[Check]]:
    """Run the validators on a parameter table or on a paper. Failed checks are returned, not raised."""
    from hapagent.agent.sources import check_file
    from hapagent.parameters.files import TABLE_SUFFIXES

    if Path(file).suffix.lower() in TABLE_SUFFIXES:
        return check_file(Path(file))
    paper = extract(file)
    nothing = Check("document has values", "warn", f"No value was read from {file}.")
    return paper.table, [*paper.checks, *([] if paper.table.rows or paper.table.candidates else [nothing])]


def extract(file: File) -> "Extraction":
    """A document's cited parameter table, with the audit of it. Needs no `ingest`."""
    from hapagent.agent import extract as extraction

    return extraction.extract(Path(file))


def fit(samples: File, *, params: File | Sequence[File] = (), **inputs: Any) -> Answer:
    """Fit the propeller-efficiency map to a CSV of `airspeed,efficiency`. The answer's table is the map."""
    from hapagent.agent.fit import fit_samples

    return fit_samples(Path(samples), _paths(params), **inputs)


def _paths(files: File | Sequence[File]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]
