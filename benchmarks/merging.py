"""What merging a window's repeated tokens saves, and what it does to search by vectors alone.

The questions are as for `benchmarks.retrieval`. A hit is the answer's window among the nearest 8 or 30.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

from benchmarks.retrieval import is_hit
from hapagent.knowledge.chunking import WINDOW_TOKENS, split_windows
from hapagent.knowledge.embedding import load_embedder
from hapagent.knowledge.indexing import without_markup
from hapagent.knowledge.library import Library
from hapagent.knowledge.settings import DEFAULT_EMBEDDER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="a workspace that the documents were ingested into")
    parser.add_argument("questions", type=Path, nargs="+")
    arguments = parser.parse_args()
    library, embedder = Library(arguments.workspace), load_embedder(DEFAULT_EMBEDDER)
    questions = [json.loads(line) for file in arguments.questions for line in file.read_text().splitlines()]
    queries = np.stack([embedder.embed_query(question["question"]) for question in questions])
    windows = [
        {"file": record.name, "text": page.text[window.start : window.end]}
        for record in library.documents()
        for page in library.document(record.name).pages
        for window in split_windows(page.text, embedder.tokens(page.text), WINDOW_TOKENS)
    ]
    print(f"{len(windows)} windows, {len(questions)} questions\n")
    print(
        "| Model | CPU seconds | Mean cosine to the whole | Hits in 8 | Hits in 30 |\n|---|---|---|---|---|"
    )
    runs = {}
    for name, embed in (("whole", embedder.embed_query), ("merging", lambda text: embedder.embed([text])[0])):
        started = time.process_time()
        runs[name] = np.stack([embed(without_markup(window["text"])) for window in windows])
        seconds = time.process_time() - started
        nearest = [[windows[i] for i in np.argsort(-cosines)[:30]] for cosines in queries @ runs[name].T]
        hits = [sum(map(is_hit, questions, (found[:count] for found in nearest))) for count in (8, 30)]
        cosine = (runs[name] * runs["whole"]).sum(axis=1).mean()
        print(f"| {name} | {seconds:.1f} | {cosine:.3f} | {hits[0]} | {hits[1]} |")


if __name__ == "__main__":
    main()
