"""One page of a PDF, from its glyphs or its picture to its blocks."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from hapagent.knowledge.readers.pdf import pictures
from hapagent.knowledge.readers.pdf.annotations import annotated_page
from hapagent.knowledge.readers.pdf.geometry import Block, Line
from hapagent.knowledge.readers.pdf.glyphs import read_text_layer
from hapagent.knowledge.readers.pdf.graphics import Graphics, read_graphics, whole_rules
from hapagent.knowledge.readers.pdf.grid import table_block
from hapagent.knowledge.readers.pdf.layout import lay_out
from hapagent.knowledge.readers.pdf.lines import build_lines
from hapagent.knowledge.readers.pdf.objects import read_objects
from hapagent.knowledge.readers.pdf.paragraphs import Style
from hapagent.knowledge.readers.pdf.render import upright_size
from hapagent.knowledge.readers.pdf.visibility import switch_off_unseen

SCAN = "an image with no text layer"
GARBLED = "fonts with no character map"
PICTURED_TABLE = "a table that is a picture"


@dataclass
class Sheet:
    """lines: the text in the page's main direction. turned: that in each other direction.

    unread: why some of the page would need OCR
    hides: whether text that does not show was left out
    """

    index: int
    turns: int
    size: tuple[float, float]
    graphics: Graphics
    lines: list[Line]
    turned: list[list[Line]] = field(default_factory=list)
    recognised: bool = False
    unread: str = ""
    hides: bool = False


def _ocr() -> Any:
    return import_module("hapagent.knowledge.readers.pdf.ocr")  # slow to import, and seldom needed


def read_sheet(pdf: Any, index: int, ocr: bool) -> Sheet:
    page, annotations = annotated_page(pdf, index)
    try:
        objects = read_objects(page)
        sight = switch_off_unseen(page, objects)
        layer = read_text_layer(page, objects, sight, annotations)
        turns = next(iter(layer.spans), 0)
        graphics, size = read_graphics(page, objects, turns, sight.is_scan), upright_size(page, turns)
        lines = build_lines(layer.spans.pop(turns), graphics) if layer.spans else []
        turned = [build_lines(spans, Graphics.none()) for spans in layer.spans.values()]
        if not layer.is_garbled and not pictures.is_scan(lines, graphics, size[0] * size[1]):
            return Sheet(index, turns, size, graphics, lines, turned, sight.is_scan, hides=sight.hides)
        if not ocr:
            return Sheet(
                index, turns, size, Graphics.none(), lines, unread=GARBLED if layer.is_garbled else SCAN
            )
        lines, turns = _ocr().recognise_page(page)
        return Sheet(index, turns, upright_size(page, turns), Graphics.none(), lines, recognised=True)
    finally:
        page.close()


def blocks_of(pdf: Any, sheet: Sheet, style: Style, ocr: bool) -> list[Block]:
    rules = whole_rules(sheet.graphics.horizontal)
    blocks = lay_out(sheet.lines, rules, sheet.size[0], style)
    for block in blocks:
        block.recognised = sheet.recognised
    for caption, box in list(pictures.pictured_tables(blocks, sheet.graphics)):
        if not ocr:
            sheet.unread = PICTURED_TABLE
        elif lines := _ocr().recognise_region(pdf[sheet.index], sheet.turns, box):
            table = table_block(lines, rules, style.joiner)
            table.recognised = True
            blocks.insert(blocks.index(caption) + 1, table)
    return blocks
