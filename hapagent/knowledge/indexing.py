"""A document's chunks and vectors: making them, and keeping them in the store."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from hapagent.errors import HapagentError
from hapagent.knowledge.chunking import group_chunks, split_windows, window_size
from hapagent.knowledge.document import Page
from hapagent.knowledge.embedding import Embedder, Span, Vectors, fingerprint, load_embedder
from hapagent.knowledge.settings import Recipe, stored_recipe
from hapagent.knowledge.words import plain_words, traits

_BATCH = 16
_MARKUP = str.maketrans(dict.fromkeys("|#^_{}", " "))


@dataclass(frozen=True)
class Chunk:
    page: int
    first_window: int
    spans: list[Span]
    text: str


@dataclass(frozen=True)
class Index:
    """One document's chunks, and its vectors, which may still be in the making."""

    recipe: Recipe
    chunks: list[Chunk]
    batches: list[Future[Vectors]]

    def matrix(self) -> bytes:
        """Wait for the vectors."""
        return b"".join(batch.result().astype("<f2").tobytes() for batch in self.batches)


@contextmanager
def embedding_threads() -> Iterator[Executor]:
    import loky

    threads = ThreadPoolExecutor(min(loky.cpu_count(), 16))
    try:
        yield threads
    finally:
        threads.shutdown(cancel_futures=True)


def start_index(pages: Sequence[Page], recipe: Recipe, threads: Executor) -> Index:
    embedder = load_embedder(recipe.embedder)
    size = window_size(recipe.chunk_tokens, recipe.chunk_overlap, embedder.limit)
    chunks: list[Chunk] = []
    texts: list[str] = []
    for page in pages:
        windows = list(split_windows(page.text, _tokens(page.text, embedder), size))
        for run in group_chunks(windows, recipe.chunk_tokens, recipe.chunk_overlap):
            spans = [(windows[i].start, windows[i].end) for i in run]
            text = page.text[spans[0][0] : spans[-1][1]]
            chunks.append(Chunk(page.number, len(texts) + run.start, spans, text))
        texts += [without_markup(page.text[window.start : window.end]) for window in windows]
    batches = [threads.submit(embedder.embed, texts[i : i + _BATCH]) for i in range(0, len(texts), _BATCH)]
    return Index(recipe, chunks, batches)


def without_markup(text: str) -> str:
    """What the readers add for tables, headings and scripts means nothing to a model, and costs it time."""
    return text.translate(_MARKUP)


def _tokens(text: str, embedder: Embedder) -> list[Span]:
    """A stretch at a time: a format without pages may have a book on its one page."""
    return [
        (stretch.start() + start, stretch.start() + end)
        for stretch in re.finditer(r"(?s).{1,50000}\S{0,1000}", text)
        for start, end in embedder.tokens(stretch[0])
    ]


def save_index(db: sqlite3.Connection, document: int, index: Index) -> None:
    """Refuses vectors of another recipe than the library's."""
    if not db.execute("SELECT 1 FROM vectors").fetchone():
        mark = fingerprint(load_embedder(index.recipe.embedder)).astype("<f4").tobytes()
        db.execute("REPLACE INTO recipe VALUES (1, ?, ?, ?, ?)", (*vars(index.recipe).values(), mark))
    elif stored_recipe(db) != index.recipe:
        raise HapagentError(
            "Another ingest has changed the library's embedder or chunks. Run this one again."
        )
    db.execute("INSERT INTO vectors VALUES (?, ?)", (document, index.matrix()))
    for chunk in index.chunks:
        row = (
            document,
            chunk.page,
            chunk.first_window,
            len(chunk.spans),
            *traits(chunk.text),
            json.dumps(chunk.spans),
        )
        key = db.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        db.execute("INSERT INTO chunk_words (rowid, words) VALUES (?, ?)", (key, plain_words(chunk.text)))


def model_has_changed(db: sqlite3.Connection) -> bool:
    """Whether the embedder's name now stands for another model than the one that made the vectors."""
    row = db.execute("SELECT embedder, fingerprint FROM recipe").fetchone()
    if not row:
        return False
    before, now = np.frombuffer(row["fingerprint"], "<f4"), fingerprint(load_embedder(row["embedder"]))
    # Integer kernels differ a little from one processor to the next.
    return before.shape != now.shape or before @ now < 0.98
