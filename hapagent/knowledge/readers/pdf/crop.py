"""Pictures of the places on a PDF page that its text comes from."""

import io
import re
import unicodedata
from collections.abc import Iterable
from operator import truediv
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw

from hapagent.knowledge.document import Page, UnreadableError
from hapagent.knowledge.readers import notation, ocr_enabled
from hapagent.knowledge.readers.pdf import opened
from hapagent.knowledge.readers.pdf.geometry import Block, Box, Line, bounds
from hapagent.knowledge.readers.pdf.layout import style_of
from hapagent.knowledge.readers.pdf.render import render
from hapagent.knowledge.readers.pdf.sheet import blocks_of, read_sheet

_SCALE = 2.5  # pixels to a point
_MAX_PIXELS = 1600
_CONTEXT = 26  # points above and below the quote
_QUOTE_TINT, _VALUE_TINT = (255, 248, 205), (255, 213, 64)

#: How many characters before and after a span are matched with it, until that singles out its place.
_SURROUNDINGS = ((120, 120), (30, 30), (30, 0), (0, 30), (8, 8), (12, 0), (0, 12), (0, 0))

_Letter = tuple[str, Box, Line, Block]


def crop(path: Path, page: int, quote: str, value: str = "") -> bytes | None:
    """A PNG of a quote and its surroundings, or None if the file does not show it on that page.

    value: the part of the quote to highlight; where it occurs twice, its last occurrence as a whole token
    """
    try:
        with opened(path) as pdf:
            if not 1 <= page <= len(pdf):
                return None
            for ocr in dict.fromkeys([False, ocr_enabled()]):  # OCR is slow, so it comes second
                sheet = read_sheet(pdf, page - 1, ocr)
                letters = _find(_key(quote), blocks_of(pdf, sheet, style_of(sheet.lines), ocr))
                if letters:
                    return _picture(pdf[page - 1], sheet.turns, letters, _value(letters, quote, value))
    except (UnreadableError, OSError, pdfium.PdfiumError):
        pass
    return None


def marked_page(
    path: Path, page: Page, spans: Iterable[tuple[int, int]]
) -> tuple[Image.Image, list[list[Box]]]:
    """A whole page, and for each span of its text a box a line, in fractions of the page's sides.

    A span whose place is in doubt gets no box.
    """
    ocr = bool(page.ocr_spans) and ocr_enabled()
    with opened(path) as pdf:
        sheet = read_sheet(pdf, page.number - 1, ocr)
        letters = _letters(blocks_of(pdf, sheet, style_of(sheet.lines), ocr))
        image, whole = render(pdf[page.number - 1], sheet.turns, None, 1.25 * _MAX_PIXELS / max(sheet.size))
    printed, sides = "".join(letter[0] for letter in letters), (whole.x1, whole.y1) * 2

    def boxes(start: int, end: int) -> list[Box]:
        key = _key(page.text[start:end])
        for left, right in _SURROUNDINGS:
            before = _key(page.text[max(0, start - left) : start])
            wanted = before + key + _key(page.text[end : end + right])
            if printed.count(wanted) == 1:
                first = printed.index(wanted) + len(before)
                found = _with_signs(letters[first : first + len(key)], page.text[start:end])
                lines = dict.fromkeys(letter[2] for letter in found)
                return [bounds(letter[1] for letter in found if letter[2] is line) for line in lines]
        return []

    return image, [[Box(*map(truediv, box, sides)) for box in boxes(*span)] for span in spans]


def _key(text: str) -> str:
    """The letters, digits and points of a text: what is the same on the page and in its plain text."""
    return re.sub(r"[^\w.]|_", "", unicodedata.normalize("NFKD", notation.mend(text)))


def _letters(blocks: list[Block]) -> list[_Letter]:
    return [
        (letter, Box(x0, span.base - 0.8 * span.size, x1, span.base + 0.25 * span.size), line, block)
        for block in blocks
        for line in block.lines
        for span in line.spans
        for character, (x0, x1) in zip(span.text, span.edges.tolist(), strict=True)
        for letter in (character if character.isascii() and character.isalnum() else _key(character))
    ]


def _find(key: str, blocks: list[Block]) -> list[_Letter]:
    letters = _letters(blocks)
    text = "".join(letter[0] for letter in letters)
    starts = [found.start() for found in re.finditer(re.escape(key), text)] if key else []

    def cuts_a_word(index: int) -> bool:
        if not 0 < index < len(letters) or "." in text[index - 1 : index + 1]:
            return False
        return abs(letters[index][1].x0 - letters[index - 1][1].x1) < 1

    start = min(starts, key=lambda i: cuts_a_word(i) + cuts_a_word(i + len(key)), default=None)
    return [] if start is None else letters[start : start + len(key)]


def _value(letters: list[_Letter], quote: str, value: str) -> list[_Letter]:
    """The value's letters among the quote's."""
    whole = list(re.finditer(rf"(?<![\d.^_]){re.escape(value)}(?!\.?\d)", quote))
    start = whole[-1].start() if whole else quote.find(value)
    if start < 0 or not value:
        return []
    return _with_signs(letters[len(_key(quote[:start])) : len(_key(quote[: start + len(value)]))], value)


def _with_signs(found: list[_Letter], value: str) -> list[_Letter]:
    """With room for a value's minus and percent signs, which are no letters."""
    if found and value.endswith("%"):
        _, box, line, block = found[-1]
        found.append(("%", box._replace(x1=box.x1 + 0.85 * line.size), line, block))
    if found and value[0] in "-−–":
        _, box, line, block = found[0]
        found.append((value[0], box._replace(x0=box.x0 - 0.6 * line.size), line, block))
    return found


def _picture(page: pdfium.PdfPage, turns: int, quote: list[_Letter], value: list[_Letter]) -> bytes:
    _, anchor, anchor_line, block = (value or quote)[0]

    def in_column(line: Line) -> bool:
        return block.kind == "table" or (line.x0 < anchor_line.x1 and line.x1 > anchor_line.x0)

    shown = bounds(box for _, box, line, _ in quote if in_column(line) and abs(box.y0 - anchor.y0) < 120)
    x0, _, x1, _ = bounds([shown, *(line.box for line in block.lines if in_column(line))])
    region = Box(x0 - 8, shown.y0 - _CONTEXT, max(x1, x0 + 160) + 8, shown.y1 + _CONTEXT)
    scale = min(_SCALE, _MAX_PIXELS / max(region.x1 - region.x0, region.y1 - region.y0))
    image, region = render(page, turns, region, scale)
    tints = Image.new("RGB", image.size, "white")
    for letters, tint in ((quote, _QUOTE_TINT), (value, _VALUE_TINT)):
        for line in {letter[2] for letter in letters}:
            box = bounds(letter[1] for letter in letters if letter[2] is line)
            left, top = (box.x0 - region.x0 - 1.5) * scale, (box.y0 - region.y0) * scale
            right, bottom = (box.x1 - region.x0 + 1.5) * scale, (box.y1 - region.y0) * scale
            ImageDraw.Draw(tints).rectangle((left, top, right, bottom), tint)
    buffer = io.BytesIO()
    ImageChops.multiply(image, tints).quantize(64, Image.Quantize.FASTOCTREE).save(buffer, "PNG")
    return buffer.getvalue()
