"""LaTeX documents, with the files that they input, in a folder or an archive."""

from contextlib import suppress
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.expansion import Expander
from hapagent.knowledge.readers.inputs import Archive, Folder
from hapagent.knowledge.readers.tex import Renderer
from hapagent.knowledge.readers.tokens import Stream, Tokens

_MACROS_NAMED = 12


def read(path: Path) -> Document:
    files = Folder(path) if path.suffix.lower() == ".tex" else Archive(path)
    expander, renderer = Expander(files), Renderer()
    blocks = renderer.blocks(_printed(expander.read(files.main, files.source(files.main) or "")))
    text = notation.page_text(block for block in blocks if block.strip(notation.UNKNOWN + " "))
    notes = list(dict.fromkeys(expander.notes))
    if unknown := list(renderer.unknown):
        names = ", ".join(unknown[:_MACROS_NAMED]) + " and others" * (len(unknown) > _MACROS_NAMED)
        notes.append(f"Unknown macros show as {notation.UNKNOWN}: {names}. Define them, or use the PDF.")
    return Document(path.name, (Page(1, text),), renderer.title, tuple(notes) or notation.gap_notes(text))


def included_files(path: Path) -> list[Path]:
    folder = Folder(path)
    with suppress(HapagentError, RecursionError):  # reading the document names the cause
        Expander(folder).read(folder.main, folder.source(folder.main) or "")
    return folder.files


def _printed(tokens: Tokens) -> Tokens:
    """The body, and of the preamble only the title and the settings for numbers and tables."""
    if r"\hap@enddocument" in tokens:
        tokens = tokens[: tokens.index(r"\hap@enddocument")]
    if r"\hap@document" not in tokens:
        return tokens
    start = tokens.index(r"\hap@document")
    preamble, kept = Stream(tokens[:start]), []
    while preamble.stack:
        if (token := preamble.stack.pop()) in (r"\hap@title", r"\hap@settings", r"\hap@columntype"):
            kept += [token, "{", *preamble.argument(), "}"]
    return kept + tokens[start + 1 :]
