"""PDF, laid out from the positions of its glyphs."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from hapagent.errors import require_extra
from hapagent.knowledge.document import Document, Page, UnreadableError
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.marks import with_marks
from hapagent.knowledge.readers.pdf.geometry import Block
from hapagent.knowledge.readers.pdf.layout import lay_out, style_of
from hapagent.knowledge.readers.pdf.margins import without_margins
from hapagent.knowledge.readers.pdf.paragraphs import NUMBERED, Style
from hapagent.knowledge.readers.pdf.runover import mend_cut_row, mend_cut_sentences
from hapagent.knowledge.readers.pdf.sheet import Sheet, blocks_of, read_sheet

MAX_PAGES = 3000
MAX_OCR_PAGES = 200
_GAP_AT_A_NUMBER = re.compile(rf"{notation.UNKNOWN}(?: ?\d|(?<=\d.)|(?<=\d .))")


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    try:
        pdf = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise UnreadableError("It needs a password. Save a copy without one.") from None
        raise UnreadableError("It is damaged, cut short, or not a PDF. Download it again.") from None
    try:
        # PDFium does not tell whether a placed drawing lies in a layer, but that entry is never compressed.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            pdf.has_layered_forms = bool(re.search(rb"/OC\s+\d+ \d+ R", data))
        if pdf.get_formtype() == pdfium_c.FORMTYPE_ACRO_FORM:
            pdf.init_forms()
        yield pdf
    finally:
        pdf.close()


def read(path: Path, ocr: bool) -> Document:
    if ocr:
        require_extra("rapidocr", "ocr", "Reading scans")
    with opened(path) as pdf:
        if len(pdf) > MAX_PAGES:
            raise UnreadableError(f"It has {len(pdf):,} pages, over the limit of {MAX_PAGES:,}. Split it.")
        sheets, damaged = _sheets(pdf, ocr)
        for sheet, lines in zip(sheets, without_margins([(s.lines, s.size[1]) for s in sheets]), strict=True):
            sheet.lines = lines
        style = style_of([line for sheet in sheets for line in sheet.lines])
        for before, after in pairwise(sheets):
            mend_cut_row(before.lines, after.lines, style)
        blocks = {s.index + 1: blocks_of(pdf, s, style, ocr) for s in sheets}
        mend_cut_sentences(list(blocks.values()), style)
        for sheet in sheets:
            blocks[sheet.index + 1] += _turned(sheet, style)
        pages = tuple(_page(number, blocks.get(number, [])) for number in range(1, len(pdf) + 1))
    return Document(path.name, pages, _title(blocks.get(1, [])), tuple(_notes(sheets, pages, damaged, ocr)))


def _sheets(pdf: Any, ocr: bool) -> tuple[list[Sheet], list[int]]:
    """The pages that load, and the numbers of the others."""
    sheets, damaged, scans = [], [], 0
    for index in range(len(pdf)):
        try:
            sheets.append(read_sheet(pdf, index, ocr and scans < MAX_OCR_PAGES))
            scans += sheets[-1].recognised and not sheets[-1].graphics.hides_text
        except pdfium.PdfiumError:
            damaged.append(index + 1)
    return sheets, damaged


def _turned(sheet: Sheet, style: Style) -> list[Block]:
    """Text in other directions: a sideways table, an axis label or a stamp, none of which is a heading."""
    blocks = [block for lines in sheet.turned for block in lay_out(lines, [], max(sheet.size), style)]
    return [replace(block, kind="paragraph", text=block.text.removeprefix("# ")) for block in blocks]


def _page(number: int, blocks: list[Block]) -> Page:
    spans: list[tuple[int, int]] = []
    start = 0
    blocks = [block for block in blocks if block.text]
    for block, text in zip(blocks, with_marks([block.text for block in blocks]), strict=True):
        block.text = block.text if block.recognised else text
        if block.recognised:
            is_adjacent = spans and spans[-1][1] == start - 2
            spans.append((spans.pop()[0] if is_adjacent else start, start + len(block.text)))
        start += len(block.text) + 2
    return Page(number, "\n\n".join(block.text for block in blocks), tuple(spans))


def _title(blocks: list[Block]) -> str:
    """The largest heading of several words near the start."""
    headings = [block for block in blocks[:12] if block.kind == "heading" and block.text.count(" ") > 2]
    headings = [block for block in headings if not NUMBERED.match(block.text[2:])]
    largest = sorted(headings, key=lambda block: -round(block.lines[0].size))
    return notation.first_heading(block.text for block in largest)


def _notes(sheets: list[Sheet], pages: tuple[Page, ...], damaged: list[int], ocr: bool) -> Iterator[str]:
    advice = "Reading it needs OCR. In a clone of hapagent, run: pip install '.[ocr]'"
    if ocr:
        advice = f"OCR reads {MAX_OCR_PAGES} pages of a file at most. Split it."
    for cause in dict.fromkeys(sheet.unread for sheet in sheets if sheet.unread):
        yield f"{_pages([s.index + 1 for s in sheets if s.unread == cause])} {cause}. {advice}"
    if hiding := [sheet.index + 1 for sheet in sheets if sheet.hides]:
        yield f"{_pages(hiding)} text that is hidden, clipped or covered. It was left out."
    if gapped := [page.number for page in pages if _GAP_AT_A_NUMBER.search(page.text)]:
        yield f"{_pages(gapped)} signs beside numbers that could not be read, and show as {notation.UNKNOWN}."
    if damaged:
        yield f"{_pages(damaged)} damaged content. Download the file again."


def _pages(numbers: list[int]) -> str:
    """`Page 3 has` or `Pages 1-4, 7 have`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"Pages {listed} have" if numbers[1:] else f"Page {listed} has"
