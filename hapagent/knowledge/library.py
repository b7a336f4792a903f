"""The documents of a workspace: their records, text and evidence, and search over them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.errors import UsageError
from hapagent.knowledge.choices import forget_choices
from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.files import located
from hapagent.knowledge.passage import Passage
from hapagent.knowledge.record import Record, record_from_row
from hapagent.knowledge.settings import SearchSettings, chosen
from hapagent.knowledge.staleness import is_stale
from hapagent.parameters.files import table_data
from hapagent.parameters.table import Row, Source, Table
from hapagent.store.database import reading, writing
from hapagent.store.workspace import find_workspace

if TYPE_CHECKING:
    from langchain_core.retrievers import BaseRetriever

_CHOICES_SHOWN = 12
#: What this process has read again, by workspace, hash and code. It serves if the store is read-only.
_READ_AGAIN: dict[tuple[Path, str, str], tuple[Document, Table]] = {}


class Library:
    """Empty until something is ingested. It holds nothing open, so it always shows the store as it is.

    Before it gives a document's text or values, it reads that document again if other code had read it.
    """

    def __init__(self, workspace: Path | str | None = None) -> None:
        self.workspace = Path(workspace or find_workspace()).resolve()

    def documents(self) -> list[Record]:
        with reading(self.workspace) as db:
            rows = db.execute("SELECT * FROM documents ORDER BY name COLLATE NOCASE")
            return [record_from_row(row, self.workspace) for row in rows]

    def find(self, text: str) -> Record:
        """The one document with this name, path or stem, or with this fragment in its name or title."""
        if named := self._named(text):
            return named
        records, wanted = self.documents(), text.strip().casefold()
        if not records:
            raise UsageError(f"There is no document '{text}': the library is empty. Run `hapagent ingest`.")
        path = located(Path(text))
        for matches in (
            lambda r: r.path == path,
            lambda r: wanted in (r.name.casefold(), r.path.name.casefold(), r.path.stem.casefold()),
            lambda r: wanted in r.name.casefold(),
            lambda r: wanted in r.title.casefold(),
        ):
            found = list(filter(matches, records))
            if len(found) == 1 and wanted:
                return found[0]
            if found:
                raise UsageError(f"'{text}' does not single out a document. Choose from: {_listed(found)}.")
        raise UsageError(
            f"There is no document '{text}'. The library has: {_listed(_nearest(wanted, records))}."
        )

    def document(self, name: str) -> Document:
        """The text of the file as it was at ingest."""
        record = self.find(name)
        if fresh := self._refresh([record]).get(record.name):
            return replace(fresh[0], file=record.name)
        with reading(self.workspace) as db:
            pages = stored_pages(db, record.sha256)
        return Document(record.name, pages, record.title, record.notes)

    def page(self, name: str, number: int) -> Page:
        document = self.document(name)
        for page in document.pages:
            if page.number == number:
                return page
        raise UsageError(f"{document.file} has no page {number}; its last is {document.pages[-1].number}.")

    def evidence(self) -> dict[str, Table]:
        """Each document's settled rows and candidates."""
        fresh = {name: table_data(table) for name, (_, table) in self._refresh(self.documents()).items()}
        with reading(self.workspace) as db:
            rows = db.execute(
                "SELECT name, parameters FROM documents JOIN evidence ON document = id ORDER BY name"
            )
            return {
                name: _table(name, fresh.get(name) or json.loads(parameters)) for name, parameters in rows
            }

    def search(
        self,
        query: str,
        *,
        documents: Iterable[str] | str | None = None,
        k: int | None = None,
        mmr_lambda: float | None = None,
        pool: int | None = None,
        reranker: str | None = None,
    ) -> list[Passage]:
        """The `k` passages that retrieval picks, from all documents or from those named as for `find`.

        If none of them is `relevant`, the library does not treat the question.
        """
        from hapagent.knowledge.retrieval import search

        settings = chosen(SearchSettings(), passages=k, mmr_lambda=mmr_lambda, pool=pool, reranker=reranker)
        documents = [documents] if isinstance(documents, str) else documents
        names = None if documents is None else {self.find(text).name for text in documents}
        self._refresh([record for record in self.documents() if names is None or record.name in names])
        with reading(self.workspace) as db:
            return search(db, query, names, settings)

    def rank(self, query: str, names: Sequence[str]) -> list[str]:
        """The names, from the document whose words fit the query best. It loads no model."""
        from hapagent.knowledge.lexical import Chunks, match_words

        with reading(self.workspace) as db:
            chunks = Chunks(db, set(names))
            scores = dict(zip(chunks.names, match_words(db, query, chunks).by_document, strict=True))
        return sorted(names, key=lambda name: -scores.get(name, 0))

    def cautions(self, names: Iterable[str]) -> list[str]:
        """A sentence for each of these documents whose file has changed or gone since it was read."""
        records = map(self._named, dict.fromkeys(names))
        return [said for record in records if record and (said := record.caution)]

    def remove(self, *documents: str) -> list[str]:
        """Forget these documents, all or none, and give their names. Their files are left alone."""
        names = list(dict.fromkeys(self.find(text).name for text in documents))
        with writing(self.workspace) as db:
            forget_choices(db, names)
            db.executemany("DELETE FROM documents WHERE name = ?", zip(names))
        return names

    def as_retriever(self, **search_options: Any) -> "BaseRetriever":
        """A LangChain retriever; the options are those of `search`."""
        from hapagent.knowledge.retriever import LibraryRetriever

        return LibraryRetriever(search=lambda query: self.search(query, **search_options))

    def _refresh(self, records: list[Record]) -> dict[str, tuple[Document, Table]]:
        """The text and values of each of these documents whose stored ones were stale, by its name."""
        keys = {
            record: (self.workspace, record.sha256, record.read_by) for record in filter(is_stale, records)
        }
        if unread := [record for record, key in keys.items() if key not in _READ_AGAIN]:
            from hapagent.knowledge.rereading import read_again

            _READ_AGAIN.update((keys[record], fresh) for record, fresh in read_again(self.workspace, unread))
        return {record.name: _READ_AGAIN[key] for record, key in keys.items()}

    def _named(self, name: str) -> Record | None:
        with reading(self.workspace) as db:
            storable = name.encode(errors="replace").decode()
            row = db.execute("SELECT * FROM documents WHERE name = ?", (storable,)).fetchone()
        return record_from_row(row, self.workspace) if row else None


def stored_pages(db: sqlite3.Connection, sha256: str) -> tuple[Page, ...]:
    rows = db.execute(
        "SELECT number, text, ocr_spans FROM pages JOIN documents ON document = id "
        "WHERE sha256 = ? ORDER BY number",
        (sha256,),
    )
    return tuple(Page(number, text, tuple(map(tuple, json.loads(spans)))) for number, text, spans in rows)


def _table(name: str, data: dict[str, Any]) -> Table:
    """The stored values are in SI already, so they need none of the parsing of a user's table."""

    def row(entry: dict[str, Any]) -> Row:
        source = entry["source"] and Source(name, entry["source"]["page"], entry["source"]["quote"])
        return Row(entry["name"], entry["value"], entry["origin"], source, entry.get("note", ""))

    return Table(tuple(map(row, data["parameters"])), tuple(map(row, data.get("candidates", ()))))


def _nearest(wanted: str, records: list[Record]) -> list[Record]:
    from difflib import SequenceMatcher

    return sorted(records, key=lambda r: -SequenceMatcher(None, wanted, r.name.casefold()).ratio())


def _listed(records: list[Record]) -> str:
    more = len(records) - _CHOICES_SHOWN
    names = ", ".join(record.name for record in records[:_CHOICES_SHOWN])
    return f"{names} and {more} more (`hapagent docs list`)" if more > 0 else names
