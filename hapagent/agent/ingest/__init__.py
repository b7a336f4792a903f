"""Files into the library: find what is new, read it, admit it, embed it and save it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hapagent.agent.ingest.intake import FileResult, Intake
from hapagent.errors import UsageError
from hapagent.knowledge.library import Library
from hapagent.knowledge.settings import chosen, stored_recipe
from hapagent.store.database import reading

#: Called with the stage's name, how many documents it has done, and how many it has in all.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class IngestReport:
    """documents: how many the library holds now. reindexed: how many a new embedder or chunk size redid."""

    workspace: Path
    files: tuple[FileResult, ...]
    documents: int
    reindexed: int = 0

    @property
    def failed(self) -> bool:
        return any(file.status == "failed" for file in self.files)


def ingest(
    paths: Iterable[Path | str],
    *,
    workspace: Path | str | None = None,
    force: bool = False,
    ocr: bool = True,
    embedder: str | None = None,
    chunk_tokens: int | None = None,
    chunk_overlap: int | None = None,
    progress: Progress = lambda stage, done, total: None,
) -> IngestReport:
    """Index files and folders. A file that cannot be read is named in the report, and the others go on.

    force: admit documents that seem off topic, and try again those that were unreadable
    ocr: recognise scanned text, if the `ocr` extra is installed
    embedder, chunk_tokens, chunk_overlap: the library's own by default; a change re-embeds all of it
    """
    library = Library(workspace)
    with reading(library.workspace) as db:
        before = stored_recipe(db)
    recipe = chosen(before, embedder=embedder, chunk_tokens=chunk_tokens, chunk_overlap=chunk_overlap)
    intake = Intake(library, force, ocr)
    roots = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | Path) else paths)]
    if not roots and not library.documents():
        raise UsageError("The library is empty, so name the files or folders to ingest.")
    jobs, results = intake.sort(roots)
    reindexed = 0
    if jobs or recipe != before or embedder:
        # The libraries behind these take most of a second to load, which an unchanged folder is spared.
        from hapagent.agent.ingest.pipeline import take_in
        from hapagent.knowledge.indexing import embedding_threads
        from hapagent.knowledge.shelving import follow_recipe

        with embedding_threads() as threads:
            reindexed = follow_recipe(library.workspace, recipe, threads, partial(progress, "Re-embedding"))
            progress("Reading", 0, len(jobs))
            for done, result in enumerate(take_in(jobs, intake, recipe, threads), 1):
                results.append(result)
                progress("Reading", done, len(jobs))
    results += intake.missing(roots)
    results.sort(key=lambda result: result.path)
    return IngestReport(library.workspace, tuple(results), len(library.documents()), reindexed)
