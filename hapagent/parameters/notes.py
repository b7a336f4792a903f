"""What a data file says in words: in a title, a comment or its own name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hapagent.parameters.units import (
    COUNT,
    DATA_RATE,
    KINDS,
    LATITUDE,
    LENGTH,
    LONGITUDE,
    RATIO,
    SPEED,
    TIME,
    Kind,
)

#: A number in a note. A range is caught whole, so that neither of its ends is taken for the value.
STATED_NUMBER = (
    r"(?<![\d.])(?P<number>"
    r"(?:(?<![a-z])(?!(?:19|20)\d\d\D)\d[\d.,e]*[a-z]?(?:[-–/]| (?:[-–]|to|and) )(?=\d))?"
    r"(?:(?<![a-z])\d{1,3}(?:(?:,\d{3}|[ ']\d00)+|,\d+)(?!\d)|\d+(?:\.\d+)*)"
    r"(?:e[-+]?\d+| ?[x×*·] ?10(?:\^\d+|[⁰¹²³⁴⁵⁶⁷⁸⁹]+))?)"
)
_WORD = re.compile(r"[^\s,;:=()\[\]\"_#!]+")
#: Words that tie a unit to no one column, as in "All positions are given in km".
_GENERAL = re.compile(
    r"(?i)\b(all|are|is|in|of|to|the|and|or|note|data|given|measured|expressed|converted|(unit|value|dimension"
    r"|length|position|coordinate|distance|wind|speed|component|percentile|angle|rate)s?)\b|[\W\d]"
)
_BEFORE_UNIT = r"(?i)(\bin |\bunits?\W+|[(\[=]|[:,;]\s)\s*$"
_QUANTITY = r"(?<![\w.])(?!(19\d\d|20(?!00)\d\d) )[\d.]*\d[ -]?$"  # but a year is none
_SCALED = (
    r"(?i)\b(tenths|hundredths|hundreds|thousands|scale.?factors?|scaled by|beaufort|cm s-1)\b"
    r"|nautical miles per"
    r"|(\bin |[(\[])(0[.,]0*1|10+) ?[a-z]|(?<!\d)(?<!\d )[x×*] ?10+\b(?!\^)"
)
_RATE = r"(?i)\b[a-z]+/(?:s|sec|min|h|hr)\b|\b(?:knoten|noeuds|nœuds|nudos|nodi)\b"
_WORDLESS = (RATIO, COUNT, LATITUDE, LONGITUDE)  # "south" in a title is no unit


@dataclass(frozen=True)
class Note:
    """Text outside a table's rows. line: where it starts; 0 for a name, and -1 for another sheet."""

    line: int
    text: str

    @property
    def place(self) -> str:
        return {0: "its name", -1: "another sheet"}.get(self.line, f"the text from line {self.line}")


def units_in(note: Note, kind: Kind, names: str) -> Iterator[tuple[str, bool]]:
    """Each unit of this kind in a note, and whether it surely is that of the column called `names` (a regex).

    The unit of a number, as in "gusts reach 40 kt", is no column's.
    """
    named = re.compile(rf"(?i)(?<![^\W_])(?:{names})s?(?![^\W_])")
    in_name = note.line == 0
    for line in re.sub(r"_|-(?!1\b)" if in_name else "_", " ", note.text).split("\n"):
        unknown = [rate for rate in re.findall(_RATE, line) if not any(k.find_unit(rate) for k in KINDS)]
        if unknown and kind in (SPEED, DATA_RATE):
            yield unknown[0], False
        if (scaled := re.search(_SCALED, line)) and (named.search(line) or kind is SPEED):
            yield scaled[0], False
            continue
        done = 0
        for start, end, unit in _spellings(line, kind) if kind not in _WORDLESS else ():
            lead, done = re.split(r"[.;]\s", line[done:start])[-1], end
            introduced = re.search(_BEFORE_UNIT, lead) or re.search(rf"{named.pattern}\s*$", lead)
            counted = re.search(_QUANTITY, lead)
            if (counted and not in_name) or (not introduced and (len(unit) == 1 or kind is TIME)):
                continue
            general = not _GENERAL.sub("", lead.split(",")[-1])
            suffix = in_name and end == len(line) and kind in (LENGTH, SPEED, DATA_RATE)
            denied = re.search(r"(?i)\b(from|not|for|was|were|originally)( in)?\W*$", lead)
            tied = named.search(lead) or general or suffix
            yield unit, bool(tied and not (denied or counted or note.line < 0))


def sure_units(remark: str, kind: Kind, names: str) -> list[str]:
    """The units that a remark beside a value surely gives it."""
    return [unit for unit, sure in units_in(Note(1, remark), kind, names) if sure]


def _spellings(line: str, kind: Kind) -> Iterator[tuple[int, int, str]]:
    """Where the line spells a unit of this kind, in up to three words."""
    words, end = list(_WORD.finditer(line[:1000])), 0
    for index, word in enumerate(words):
        for last in reversed(words[index : index + 3] if word.start() >= end else []):
            text = line[word.start() : last.end()].rstrip(".")
            unit = next(filter(kind.find_unit, (text, text.replace(" ", "/"))), None)
            preposition = text.lower() == "in" and not re.match(r"[)\]]|\W*$", line[last.end() :])
            if unit and not preposition and not re.match(r" (per\b|[sh]\W*1|s$)", line[last.end() :]):
                end = last.end()
                yield word.start(), end, unit
                break
