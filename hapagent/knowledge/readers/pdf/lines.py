"""Spans joined into lines, with scripts and fractions told from glyph size and height."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.pdf import strays
from hapagent.knowledge.readers.pdf.geometry import Boxes, Line, Span
from hapagent.knowledge.readers.pdf.graphics import Graphics

_CELL_GAP = 0.75  # in ems
# What opens a list item, a reference or a heading, and may stand far from its text.
MARKER = re.compile(
    r"[•◦▪■●○∙·*\uf0a7\uf0b7]|\[\d{1,3}\]|\(?(\d{1,2}|[a-z]|[ivx]+)\)|(\d{1,2}|[A-Z]|[IVX]+)\.|\d{1,2}:"
)
_SCRIPT = re.compile(r"[-−–+]|[-−–+]?\w{1,5}")


def build_lines(spans: list[Span], graphics: Graphics) -> list[Line]:
    """Lines in drawing order."""
    if len(graphics.vertical):
        spans = list(_cut_at_rules(spans, graphics.vertical))
    if len(graphics.horizontal):
        spans = _with_fractions(spans, graphics.horizontal)
    groups: list[list[Span]] = []
    main, left, right = spans[0], 0.0, 0.0
    for span, is_walled in zip(spans, _walled(spans, graphics.vertical), strict=True):
        if groups and not is_walled and _follows(span, main, groups[-1], left, right):
            groups[-1].append(span)
            right = max(right, span.x1)
            if (span.size > 0.9 * main.size and (len(span.text) > 1 or span.size > 1.1 * main.size)) or (
                len(main.text) == 1 and len(span.text) > 8
            ):
                main = span
        else:
            groups.append([span])
            main, left, right = span, span.x0, span.x1
    lines = [line_of(group) for group in groups]
    pieces = strays.touching(lines, graphics.vertical)
    return [
        line_of(strays.in_order(pieces[line])) if line in pieces else line
        for line in lines
        if line not in pieces or line is max(pieces[line], key=lambda piece: len(piece.text))
    ]


def _follows(span: Span, main: Span, group: list[Span], left: float, right: float) -> bool:
    em, shift = max(span.size, main.size), abs(span.base - main.base)
    if shift >= 0.95 * em or span.x0 < left:
        return False
    if shift < 0.45 * em and -1.2 * em < span.x0 - right < _CELL_GAP * em:
        return True
    reach = 2.5 if len(group) == 1 and MARKER.fullmatch(main.text) else _CELL_GAP
    is_stacked = group[-1].size < 0.9 * main.size or len(group[-1].text) < 3  # on a script or an operator
    if span.x0 > right + reach * em or span.x0 < right - (6 if is_stacked else 1.2) * em:
        return False
    is_word = min(len(span.text), len(main.text)) > 3 and span.size > 0.9 * em
    return shift < 0.45 * em or not is_word


def _cut_at_rules(spans: list[Span], vertical: Boxes) -> Iterator[Span]:
    """In a tight table, a rule may stand in a gap no wider than a space."""
    x0, x1, y = np.array([(span.x0, span.x1, span.base - 0.3 * span.size) for span in spans]).T[:, :, None]
    x = (vertical[:, 0] + vertical[:, 2]) / 2
    crossed = (x > x0) & (x < x1) & (vertical[:, 1] < y) & (vertical[:, 3] > y)
    for index, (span, is_crossed) in enumerate(zip(spans, crossed.any(axis=1).tolist(), strict=True)):
        if not is_crossed:
            yield span
            continue
        left, right, rules = span.edges[1:, :1], span.edges[:-1, 1:], x[crossed[index]]
        gaps = np.flatnonzero(((right < rules) & (rules < left)).any(axis=1)) + 1
        cuts = [-1, *(i for i in gaps.tolist() if span.text[i] == " "), len(span.text)]
        yield from (span.part(start + 1, end) for start, end in pairwise(cuts))


def _walled(spans: list[Span], vertical: Boxes) -> list[bool]:
    """Whether a vertical rule parts each span from the one before."""
    if not len(vertical):
        return [False] * len(spans)
    x0, x1, y = np.array([(span.x0, span.x1, span.base - 0.3 * span.size) for span in spans]).T[:, :, None]
    x = (vertical[:, 0] + vertical[:, 2]) / 2
    between = (x > x1[:-1]) & (x < x0[1:]) & (vertical[:, 1] < y[1:]) & (vertical[:, 3] > y[1:])
    return [False, *between.any(axis=1).tolist()]


def line_of(spans: list[Span]) -> Line:
    if len(spans) == 1:
        (span,) = spans
        return Line(span.text, span.x0, span.x1, span.base, span.size, spans)
    main = _main(spans)
    x0, x1 = min(span.x0 for span in spans), max(span.x1 for span in spans)
    return Line(_text(spans, main), x0, x1, main.base, main.size, spans)


def _main(spans: list[Span]) -> Span:
    """The span that sets the baseline: the first word in the largest type, a drop capital aside."""
    longest = max(spans, key=lambda span: len(span.text))
    is_led_by_a_mark = len(longest.text) > 15 and len(spans) == 2  # such as a footnote's
    size = max(span.size for span in spans if span.size < (1.01 if is_led_by_a_mark else 2.1) * longest.size)
    largest = [span for span in spans if 0.9 * size < span.size <= size]
    return next(
        (span for span in largest if span.text[0].isalnum() or (span is longest and span.text[1:])),
        largest[0],
    )


def _text(spans: list[Span], main: Span) -> str:
    marked, base = [], main.base
    for span in spans:
        rise = (base - span.base) / main.size
        if span.size < 0.9 * main.size:
            mark = "^" if rise > 0.18 else "_" if rise < -0.07 else ""
        elif not span.spaced and _SCRIPT.fullmatch(span.text):  # typewriters, and type at its smallest
            mark = "^" if 0.25 < rise < 0.7 else "_" if -0.4 < rise < -0.15 else ""
        else:
            mark = ""
        if not mark and abs(rise) < 0.15 and span.size > 0.9 * main.size:
            base = span.base  # a scan's baseline drifts
        marked.append((mark, span))
    parts: list[str] = []
    for mark, group in groupby(marked, lambda pair: pair[0]):
        text = "".join([" " + span.text if span.spaced else span.text for _, span in group])
        if mark and parts and parts[-1].endswith(("}", "10")):
            text = text.lstrip()
        parts.append(" " * text.startswith(" ") + notation.script(mark, text) if mark else text)
    return "".join(parts).strip()


def _with_fractions(spans: list[Span], horizontal: Boxes) -> list[Span]:
    """Replace the spans above and below each fraction bar by one, the shortest bars first."""
    widths = horizontal[:, 2] - horizontal[:, 0]
    ends = horizontal[:, 0].round() + 1j * horizontal[:, 2].round()
    _, kind, counts = np.unique(ends, return_inverse=True, return_counts=True)
    bars = horizontal[widths < np.where(counts[kind] > 1, 50, 240)]  # a table's rules are of one length
    if not len(bars):
        return spans
    x0, x1, base, size = np.array([(span.x0, span.x1, span.base, span.size) for span in spans]).T
    bars = bars[np.argsort(bars[:, 2] - bars[:, 0], kind="stable")]
    levels = (bars[:, 1] + bars[:, 3]) / 2
    drop = (base - levels[:, None]) / size
    near = (x0 > bars[:, :1] - 1.5) & (x1 < bars[:, 2:3] + 1.5) & (drop > -1.7) & (drop < 1.9)
    kept: list[Span | None] = list(spans)
    for bar in np.flatnonzero((near & (drop > 0)).any(axis=1) & (near & (drop < 0)).any(axis=1)):
        indices = np.flatnonzero(near[bar]).tolist()
        for _, pairs in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]):
            run = [index for _, index in pairs]
            parts = [span for index in run if (span := kept[index])]
            if whole := _fraction(parts, bars[bar, 0], bars[bar, 2], levels[bar]):
                kept[run[0] : run[-1] + 1] = [whole] + [None] * (len(run) - 1)
    return [span for span in kept if span]


def _fraction(spans: list[Span], x0: float, x1: float, level: float) -> Span | None:
    """The fraction, if spans drawn one after another are centred above and below a bar that they fill."""
    above, below = [s for s in spans if s.base < level], [s for s in spans if s.base >= level]
    if not above or not below or spans[0] is not above[0] or spans[len(above) - 1] is not above[-1]:
        return None
    if any(b.x0 - a.x1 > 1.1 * a.size for part in (above, below) for a, b in pairwise(part)):
        return None  # the cells of two rows
    top, bottom = line_of(above), line_of(below)
    is_centred = all(abs(part.x0 + part.x1 - x0 - x1) < 4 for part in (top, bottom))
    if not is_centred or max(top.x1 - top.x0, bottom.x1 - bottom.x0) < x1 - x0 - 5:
        return None
    size = max(top.size, bottom.size)
    size *= 1.4 if bottom.base - top.base < 1.25 * size else 1  # a fraction within a line is set small
    text = notation.fraction(top.text, bottom.text)
    return Span(text, x0, x1, level + 0.25 * size, size, True, np.tile([x0, x1], (len(text), 1)))
