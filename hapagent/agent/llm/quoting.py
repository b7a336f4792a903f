"""A model's quotes, found in the documents that it was shown and given back in the documents' own words."""

import re
from dataclasses import dataclass

from hapagent.errors import Refusal
from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence.quotes import find_quote
from hapagent.parameters.table import Source

QUOTE = re.compile(r"\[\[(.+?)\]\](?!\])", re.DOTALL)
SHORTEST_QUOTE = 8  # characters
CONTEXT = 400  # characters, the most that is added on each side to complete a sentence
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\bFig)(?<!\b[A-Z])[.!?] (?=[A-Z])|\n")


@dataclass(frozen=True)
class Quote:
    """source: holds the whole sentences or rows, so that clipping cannot turn their sense

    start, end: where the words that the model chose lie in them
    """

    source: Source
    start: int
    end: int


def locate(document: Document, words: str) -> Quote | None:
    for page in document.pages:
        for start, end in find_quote(page.text, words):
            floor, ceiling = max(0, start - CONTEXT), min(len(page.text), end + CONTEXT)
            first = max((m.end() for m in _SENTENCE_END.finditer(page.text, floor, start + 1)), default=floor)
            first, closing = min(first, start), _SENTENCE_END.search(page.text, end - 1, ceiling)
            whole = page.text[first : closing.end() if closing else ceiling].rstrip()
            return Quote(Source(document.file, page.number, whole), start - first, end - first)
    return None


def find_in(documents: dict[str, Document], written: str) -> Quote:
    """written: the words, or `FILE: words`"""
    file, _, rest = written.partition(": ")
    among, words = ([documents[file]], rest) if file in documents else (documents.values(), written)
    words = words.strip().strip('"“”')
    if len(words) < SHORTEST_QUOTE:
        raise Refusal(f"[[{written}]] is too short a quote.")
    found = [quote for document in among if (quote := locate(document, words))]
    if not found:
        raise Refusal(f"[[{written[:60]}]] is in no document that a tool showed. Copy it word for word.")
    if len(found) > 1:
        raise Refusal(f"[[{written[:60]}]] is in several documents. Write it as [[FILE: words]].")
    return found[0]
