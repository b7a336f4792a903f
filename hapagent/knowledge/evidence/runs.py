"""Sentences, and the runs of quantities that are listed together in them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import TERM
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities
from hapagent.parameters.numbers import split_scale

LONGEST_SENTENCE = 1500  # characters

_PAUSE = re.compile(r"[,;] (?=[a-z]{3})|[a-z]{4} (?=[A-Z][a-z])")
_SENTENCE_END = re.compile(
    r"[.?!] +(?=[A-Z\[(Α-ω])(?<!\b[A-IL-MO-VX-Z]\. )(?<!Fig\. )(?<!Figs\. )(?<!\b[Ee]q\. )(?<! al\. )"
    r"(?<!e\.g\. )(?<!i\.e\. )(?<!\bvs\. )(?<![Mm]ax\. )(?<!\bNo\. )(?<!Ref\. )"
    r"|\.(?:(?<=[a-z]{5}\.)|(?<=\)\.))(?<!approx\.) (?=\d)"
)
_CITATION = re.compile(rf"{english.CITATION}|\(\d{{1,2}}[a-z]?\)")
_SCALE_NOTE = re.compile(r"[(\[]([^()\[\]=]{3,24})[)\]](?= ?[:=] ?-?\d| (?:is|are) -?\d)")
_JOINER = re.compile(
    rf"(?: ?{english.CITATION})*(?: ?[/×x] ?|"
    rf"(?:(?P<range> ?(?:[-–—~]|to|\.\.+|…) ?)|,? (?:and|or) |, ?)(?:(?P<symbol>{TERM}) ?= ?)?)"
)


@dataclass(slots=True)
class Run:
    """One quantity, or several such as "10, 20 and 30 MHz" or "B = 1 MHz, P = 2 W".

    scope: the span of its sentence in the text
    floor: where the last run of the sentence ended
    symbols: for each quantity after the first, the match that holds its own symbol
    """

    text: str
    scope: tuple[int, int]
    floor: int
    quantities: list[Quantity]
    symbols: list[re.Match[str] | None]
    is_range: bool = False

    @property
    def start(self) -> int:
        return self.quantities[0].start

    @property
    def end(self) -> int:
        return self.quantities[-1].end

    @property
    def is_respective(self) -> bool:
        return "respectively" in self.text[self.floor : min(self.scope[1], self.end + 20)]

    def search_before(self, pattern: re.Pattern[str], reach: int) -> re.Match[str] | None:
        return pattern.search(self.text, max(self.floor, self.start - reach), self.start)


def sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in _SENTENCE_END.finditer(text, start, end):
        yield from _pieces(text, start, match.start())
        start = match.end()
    yield from _pieces(text, start, end)


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text with no full stops, such as a data dump, is cut so that the work stays linear."""
    while end - start > 2 * LONGEST_SENTENCE:
        limit = start + LONGEST_SENTENCE
        cut = _PAUSE.search(text, limit, limit + LONGEST_SENTENCE)
        stop = cut.end() if cut else limit
        yield start, stop
        start = stop
    yield start, end


def find_runs(text: str, scope: tuple[int, int]) -> Iterator[Run]:
    run = None
    asides = None  # citations and scales, looked for only in sentences that have a number
    for quantity in find_quantities(text, *scope):
        asides = _asides(text, scope) if asides is None else asides
        if any(start < quantity.start < end for start, end in asides):
            continue
        if run and (joiner := _JOINER.fullmatch(text, run.end, quantity.start)):
            run.quantities.append(quantity)
            run.symbols.append(joiner if joiner["symbol"] else None)
            run.is_range = run.is_range or bool(joiner["range"])
            continue
        if run:
            yield run
        run = Run(text, scope, run.end if run else scope[0], [quantity], [None])
    if run:
        yield run


def _asides(text: str, scope: tuple[int, int]) -> list[tuple[int, int]]:
    """The spans whose numbers are no values: citations, and the scale in "volume (10^3 m^3): 85"."""
    scales = (match for match in _SCALE_NOTE.finditer(text, *scope) if split_scale(match[1])[0] != 1)
    return [match.span() for match in (*_CITATION.finditer(text, *scope), *scales)]
