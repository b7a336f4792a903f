"""Plain text. A form feed starts a page."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.converted import repaired
from hapagent.knowledge.readers.decoding import read_source, within_limit
from hapagent.knowledge.readers.formulas import spell_formulas
from hapagent.knowledge.readers.wrapping import Joiner

_WIDEST_WRAP = 130  # with longer lines than this, the text was not wrapped
_CELL_GAP = re.compile(r" *\t *| *\| *| {3,}|(?<![.?!:;,]) {2}")
_RULE = re.compile(r"[-=+|:_ ]{3,}")
_ITEM = re.compile(r"([-*•#]+|\d+[.)]) |[^:=.]{1,40}: ")
_PAGE_NUMBER = re.compile(r"\A[-\s]*+\d{1,4}[- ]*\n|\n[- ]*+\d{1,4}[-\s]*\Z")  # at a page's head or foot
_CENTRED = re.compile(r"(?<=\n\n) {15,}[- ]?\d{1,3}[- ]*(?=\n\n)")  # one where no form feed is left
_COMMENT = re.compile(r"(?m)^\.\.(?: (?![\[_]|.*::).*)?\n(?: +\S.*\n)*")  # in reStructuredText
_STRUCK = re.compile(r"(?<![^\s|])-\w[^\n|-]{0,200}(?<=\S)-(?=[ |.]|\n\n)(?! (?:and|or|to) )")  # in a wiki
_SETTING = re.compile(r"[^:=.]{1,40}[:=] ?\S+( \S+)?")


def read(path: Path) -> Document:
    text = _STRUCK.sub(notation.UNKNOWN, _COMMENT.sub("", within_limit(read_source(path))))
    lines = text.splitlines()
    joiner = Joiner(lines)
    lengths = sorted(len(line) for line in lines if line.strip()) or [0]
    width = max(lengths[len(lengths) * 9 // 10], 50)
    bodies = (_PAGE_NUMBER.sub("", page) if "\f" in text else page for page in text.rstrip().split("\f"))
    pages = [notation.page_text(repaired(_blocks(_CENTRED.sub("", each), width, joiner))) for each in bodies]
    numbered = tuple(Page(number, page) for number, page in enumerate(pages, 1))
    return Document(path.name, numbered, notes=notation.gap_notes("".join(pages)))


def _blocks(page: str, width: int, joiner: Joiner) -> Iterator[str]:
    for block in re.split(r"\n\s*\n", page):
        lines = [line.strip() for line in block.split("\n") if not _RULE.fullmatch(line)]
        for is_row, group in groupby(lines, lambda line: len(_cells(line)) > 1):
            run = list(group)
            if is_row and len(run) > 1:
                yield notation.table([spell_formulas(cell) for cell in _cells(line)] for line in run)
            else:
                paragraphs = (joiner.join(each) for each in _paragraphs(run, width))
                yield from (notation.mend(spell_formulas(each)) for each in paragraphs)


def _cells(line: str) -> list[str]:
    is_prose = len(line) > 2 * _WIDEST_WRAP or ("|" in line and "$" in line)
    return [line] if is_prose else _CELL_GAP.split(line.strip("| "))


def _paragraphs(lines: list[str], width: int) -> list[list[str]]:
    paragraphs = [lines[:1]]
    for above, line in pairwise(lines):
        is_full = width <= _WIDEST_WRAP and len(above) + len(line.partition(" ")[0]) > 0.8 * width
        runs_on = line[:1].islower() and not above.endswith(".") and not _SETTING.fullmatch(line)
        if (is_full or (runs_on and len(above) > 30)) and not _ITEM.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs
