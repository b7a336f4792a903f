"""Word documents as they read with every tracked change accepted."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.marks import PICTURE, mark, with_gaps, with_marks
from hapagent.knowledge.readers.word.package import read_parts, setting
from hapagent.knowledge.readers.word.runs import Runs, children, is_placeholder
from hapagent.knowledge.readers.word.styles import Styles

_MAX_SPAN = 63  # Word's limit on columns


def read(path: Path) -> Document:
    parts = read_parts(path)
    runs, body = Runs(Styles(parts.get("styles"))), parts["officeDocument"].find("body")
    blocks = list(_blocks(body, runs))
    for kind in ("footnote", "endnote"):
        for note in parts.get(f"{kind}s", []):
            if label := runs.notes.get((kind, note.get("id"))):
                blocks.append(f"{mark(label)} {' '.join(_blocks(note, runs))}".strip())
    blocks = with_marks(blocks)
    stated = parts["core-properties"].findtext("{*}title") if "core-properties" in parts else ""
    page = Page(1, notation.page_text(blocks))
    return Document(path.name, (page,), notation.first_heading(blocks) or stated or "", _notes(body, page))


def _notes(body: Any, page: Page) -> tuple[str, ...]:
    notes = list(notation.gap_notes(page.text))
    if body.xpath(".//altChunk | .//subDoc | .//*[contains(@uri, 'diagram') or contains(@uri, 'chart')]"):
        notes.append("Its charts, SmartArt or inserted files were not read. Save it as a PDF.")
    return tuple(notes)


def _within(parent: Any, *tags: str) -> Iterator[Any]:
    """The nearest elements of some kinds, whatever wraps them: content controls, insertions, drawings."""
    for child in children(parent):
        if child.tag in tags:
            yield child
        else:
            yield from _within(child, *tags)


def _paragraphs(parent: Any, runs: Runs) -> Iterator[tuple[Any, str]]:
    """Each paragraph with its text, and each table with none. A text box follows its paragraph."""
    text = ""
    for element in _within(parent, "p", "tbl"):
        if element.tag == "tbl":
            yield element, ""
            continue
        is_prompt = any(map(is_placeholder, element.iterancestors("sdt")))
        text += notation.UNKNOWN if is_prompt else runs.text(element)
        is_joined = element.xpath("pPr/rPr[del or moveFrom] and following-sibling::*[1][self::p]")
        if not is_joined:
            yield element, text
            text = ""
        yield from _paragraphs(element, runs)


def _blocks(parent: Any, runs: Runs) -> Iterator[str]:
    for element, text in _paragraphs(parent, runs):
        if element.tag == "tbl":
            yield from _tables(element, runs)
        elif text.replace(PICTURE, "").strip():
            yield (notation.heading if runs.styles.is_heading(element) else notation.mend)(with_gaps(text))


def _tables(table: Any, runs: Runs) -> list[str]:
    """A table, and after it those that its cells hold."""
    rows, inner = [], []
    for row in _within(table, "tr"):
        if row.find("trPr/del") is not None:
            continue
        cells = [""] * _count(row, "trPr/gridBefore")
        for cell in (cell for cell in _within(row, "tc") if cell.find("tcPr/cellDel") is None):
            lines: list[str] = []
            for element, text in _paragraphs(cell, runs):
                if element.tag == "tbl" and len(list(_within(element, "tc"))) > 1:
                    inner += _tables(element, runs)
                else:
                    lines += (
                        _blocks(next(_within(element, "tc"), []), runs) if element.tag == "tbl" else [text]
                    )
            is_covered = any(setting(cell, f"tcPr/{way}Merge") in ("", "continue") for way in "vh")
            cells.append("" if is_covered else with_gaps(notation.CELL_BREAK.join(lines)))
            cells += [""] * (_count(cell, "tcPr/gridSpan") - 1)
        rows.append(cells)
    return [notation.table(rows), *inner]


def _count(element: Any, path: str) -> int:
    value = setting(element, path) or ""
    return min(int(value), _MAX_SPAN) if value.isdecimal() else 0
