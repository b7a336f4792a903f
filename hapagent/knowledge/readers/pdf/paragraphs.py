"""Rows of text as paragraphs and headings."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.pdf.geometry import Block, Line
from hapagent.knowledge.readers.pdf.lines import MARKER
from hapagent.knowledge.readers.pdf.tables import CAPTION
from hapagent.knowledge.readers.wrapping import Joiner

NUMBERED = re.compile(
    r"(?:[IVX]+\.|[A-H]\.|\d{1,2}\.(?:\d{1,2}\.?)*) ?[A-Z]|(?:\d{1,2}|[IVX]+) [A-Z](?:[a-z]{2}|[A-Z]{3})"
)
_SECTION = re.compile(
    r"abstract|introduction|background|related works?|literature review|nomenclature|method(s|ology)?|results"
    r"|discussion|summary|conclusions?|acknowledge?ments?|references|bibliography|appendix( \w)?",
    re.IGNORECASE,
)
_TITLE_CASE = re.compile(r"[A-Z][\w-]{3,}( ([A-Z][A-Za-z-]*|of|and|for|the|in|to|&)){0,6}")
_ASIDE = re.compile(
    r"\^(\{\w{1,2}\}|\w{1,2} )[A-Z][A-Za-z ]|\d{1,2}: "
)  # a footnote, or a step of an algorithm
_LAST_STOP = re.compile(r"[.:?!。](\^\S+|[”\")])?$")
_ENDS = (".", ":", "?", "!", "。")


@dataclass(frozen=True)
class Style:
    """What holds for a whole document. size: of the body's type"""

    size: float
    joiner: Joiner


def paragraphs(rows: list[list[Line]], style: Style) -> list[Block]:
    lines = [_as_line(row) for row in rows]
    if not lines:
        return []
    steps = [(b.base - a.base) / a.size for a, b in pairwise(lines) if a.is_prose and b.is_prose]
    leading = min(median(steps), 2.5) if len(steps) > 2 else 1.3
    right = max(line.x1 for line in lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        if _continues(groups[-1], line, leading, right, style):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [_block(group, following, style) for group, following in pairwise([*groups, []])]


def _as_line(row: list[Line]) -> Line:
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda line: len(line.text))
    text, spans = " ".join(line.text for line in row), [span for line in row for span in line.spans]
    return Line(text, row[0].x0, max(line.x1 for line in row), main.base, main.size, spans)


def _continues(paragraph: list[Line], line: Line, leading: float, right: float, style: Style) -> bool:
    above = paragraph[-1]
    step = (line.base - above.base) / max(above.size, line.size)
    if len(paragraph) == 1 and above.text.isupper() and NUMBERED.match(above.text):
        return line.text.isupper() and step < 1.5 and not NUMBERED.match(line.text)
    if CAPTION.fullmatch(above.text.rstrip(".:")) and len(paragraph) == 1:
        return step < 2
    runs_on = line.text[0].islower() and not above.text.endswith(_ENDS)
    if step > leading * (1.7 if runs_on else 1.25) or line.x0 > above.x1 or line.x1 < above.x0:
        return False
    if abs(line.size - above.size) > (0.25 if runs_on else 0.1) * above.size:
        return False
    if above.size > 1.25 * style.size and not NUMBERED.match(line.text):
        return True
    if len(above.text) > 40 or runs_on:  # a block may be narrower than its column
        right = max(line.x1, *(each.x1 for each in paragraph[-3:]))
    first_word = (line.x1 - line.x0) * min(len(line.text.split(" ", 1)[0]) + 1, 20) / len(line.text)
    if above.x1 + first_word + above.size < right and not (runs_on and above.is_prose):
        return False
    return not _opens(line, above)


def _opens(line: Line, above: Line) -> bool:
    """Whether a line starts a paragraph although the one above is full."""
    first = line.text.split(" ", 1)[0]
    if not above.text.endswith((*_ENDS, ";")):
        is_setting = all(re.match(r"[A-Z][^:=.]{1,40}[:=] ", each.text) for each in (above, line))
        return (
            first in "•▪●\uf0b7"
            or bool(_ASIDE.match(line.text))
            or (is_setting and not above.is_prose)
            or bool(_SECTION.fullmatch(above.text))
        )
    is_indented = line.x0 > above.x0 + 0.7 * line.size and not MARKER.match(above.text)
    return is_indented or bool(MARKER.fullmatch(first)) or not above.is_prose


def _block(lines: list[Line], following: list[Line], style: Style) -> Block:
    text = notation.mend(style.joiner.join(line.text for line in lines))
    opens_prose = len(following) > 1 and following[0].is_prose and following[0].text[0].isupper()
    if len(lines) <= 4 and _is_heading(text, lines[0].size / style.size, opens_prose):
        return Block("heading", notation.heading(text), lines)
    return Block("paragraph", re.sub(r"^# ", "#", re.sub(r"^\|", "∣", text)), lines)


def _is_heading(text: str, scale: float, opens_prose: bool) -> bool:
    """scale: its type size over the body's"""
    if len(text) > 200 or "=" in text or not re.search(r"[^\W\d_]{3}", text) or CAPTION.match(text):
        return False
    if _SECTION.fullmatch(text.rstrip(".:")) or (
        opens_prose and scale > 0.95 and _TITLE_CASE.fullmatch(text)
    ):
        return True
    is_numbered = (
        len(text) < 100
        and scale > 0.85
        and NUMBERED.match(text)
        and not re.search(r"[: ]\d[\d.,]*( |$)", text)
    )
    return not text.endswith((".", ",", ";")) and bool(scale > 1.18 or is_numbered)


def is_body(block: Block, style: Style) -> bool:
    is_full_size = abs(block.lines[0].size - style.size) < 0.06 * style.size
    is_aside = block.floats or CAPTION.match(block.text) or _ASIDE.match(block.text)
    return block.kind == "paragraph" and is_full_size and not is_aside


def is_cut_short(block: Block) -> bool:
    """Whether a paragraph stops in the middle of a sentence."""
    return any(line.is_prose for line in block.lines[-2:]) and not _LAST_STOP.search(block.text[-12:])


def can_resume(block: Block) -> bool:
    """Whether a paragraph may be the rest of one, unlike a formula or a figure's label."""
    return any(line.is_prose for line in block.lines[:2]) or block.text.endswith(".")


def rejoin(blocks: list[Block], style: Style) -> list[Block]:
    """Join a sentence that runs on in the next column, or past a figure, a table or a footnote."""
    joined: list[Block] = []
    broken = None
    for block in blocks:
        first = block.lines[0]
        if is_body(block, style):
            is_moved = broken and (broken is not joined[-1] or first.base < broken.lines[-1].base)
            if broken and is_moved and can_resume(block):
                broken.text = style.joiner.join([broken.text, block.text])
                broken.lines += block.lines
                broken = None if block.text.endswith(_ENDS) else broken
                continue
            broken = block if is_cut_short(block) else None
        elif block.kind == "heading":
            broken = None
        joined.append(block)
    return joined
