"""The labelled documents that fit and measure extraction. `labelled/README.md` describes the files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import read_document

LABELLED = Path(__file__).with_name("labelled")
TOLERANCE = 0.01


@dataclass(frozen=True)
class Example:
    """values: in SI; None where the document has no one value. unsure: the parameters that are not scored."""

    document: Document
    values: dict[str, float | None]
    unsure: frozenset[str] = frozenset()
    is_sentence: bool = False

    def is_right(self, name: str, value: float) -> bool:
        truth = self.values.get(name)
        return truth is not None and abs(value - truth) <= TOLERANCE * abs(truth)


def lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def written() -> Iterator[Example]:
    for name in ("notes", "sentences"):
        for entry in lines(LABELLED / f"{name}.jsonl"):
            document = Document(entry.get("file", "note.pdf"), (Page(1, entry["text"]),))
            yield Example(document, entry["values"], frozenset(entry.get("unsure", ())), name == "sentences")


def public(part: str, folders: list[Path]) -> Iterator[Example]:
    """The documents of one part, "training" or "held out", that lie in these folders."""
    for entry in lines(LABELLED / "documents.jsonl"):
        paths = [folder / entry["file"] for folder in folders if (folder / entry["file"]).exists()]
        if entry["part"] == part and paths:
            yield Example(
                read_document(paths[0], ocr=False), entry["values"], frozenset(entry.get("unsure", ()))
            )
        elif entry["part"] == part:
            print(f"Not found: {entry['file']}, from {entry['address']}")
