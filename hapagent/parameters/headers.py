"""What a table's headers and rows of units say of its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from hapagent.parameters.units import LATITUDE, RATIO, Kind

NO_UNIT = ("", "1", "-")
_UNITS = r"[\s_-]*(units?|uom)"


@dataclass(frozen=True)
class Column:
    """A column to look for. Its header may add a unit of its kind: `x_m`, `x (km)`, `Rate [Mbit/s]`.

    stated: for a condition that a file may state in words instead, such as a level: regular expressions
        with a group `number`, and perhaps `unit`. A match without the number is passed over.
    """

    name: str
    kind: Kind = RATIO
    aliases: tuple[str, ...] = ()
    required: bool = True
    stated: tuple[str, ...] = ()

    @cached_property
    def names(self) -> str:
        """A regular expression for its names, the longest first."""
        names = sorted((self.name, *self.aliases), key=len, reverse=True)
        return "|".join(r"[\s_:.-]*".join(map(re.escape, re.split(r"[\s_-]+", name))) for name in names)

    def unit_in(self, header: str) -> str | None:
        """The unit that the header gives ("" for none), or None if it heads another column."""
        for match in filter(None, (pattern.fullmatch(header) for pattern in self._headers)):
            unit = self.spelled(match[1] or "")
            if not unit or self.kind.find_unit(unit):
                return unit
        return None

    @cached_property
    def _headers(self) -> list[re.Pattern[str]]:
        return [re.compile(rf"(?i)[#!%\s]*(?:{name})([\s_.,/(\[].*)?") for name in self.names.split("|")]

    def spelled(self, text: str) -> str:
        """The unit in `(km)`, `_m_s`, ` in knots` or `[unit="Pa"]`, as its kind spells it."""
        bare = re.sub(r"(?i)^[\s_.,/]*(in[ _](?=.))?|\bunits?=|[ _]?a?[ma]sl\b", "", text).strip()
        bare = re.sub(r"^[(\[](.*)[)\]]$", r"\1", bare).strip('" ')
        bare = "nmi" if bare == "NM" else bare  # no column here is in nanometres
        spellings = (bare, re.sub("[_ .]", "/", bare), bare.replace("_", " "))
        return next(filter(self.kind.find_unit, spellings), bare)

    def statements(self, text: str) -> list[re.Match[str]]:
        matches = (match for pattern in self.stated for match in re.finditer(pattern, text, re.I | re.M))
        return [match for match in matches if match["number"]]


def header_words(cells: list[str]) -> list[str]:
    """The headers in a line that spaces part: a unit in brackets belongs to the word before it."""
    words: list[str] = []
    for cell in cells:
        if words and cell[0] in "([":
            words[-1] += cell
        elif re.search(r"\w", cell):
            words.append(cell)
    return words


def split_condition(header: str, columns: Sequence[Column]) -> tuple[str, tuple[str, ...]]:
    """`speed_50hPa (kt)` as `speed (kt)` and ("pressure", "50 hPa"). The condition is () if there is none."""
    for column in columns:
        for match in column.statements(header):
            rest = re.sub(r"(?i)[\s_,(@]*(at )?" + re.escape(match[0]) + r"\)?", "", header)
            return rest, (column.name, f"{match['number']} {match.groupdict().get('unit') or ''}".strip())
    return header, ()


def under_groups(groups: list[str], header: list[str], columns: Sequence[Column]) -> list[str]:
    """Two rows of headers as one. A merged cell above lends its condition and unit to those under it."""
    joined, group = [], ""
    for above, cell in zip_longest(groups, header, fillvalue=""):
        group = above or (group if cell else "")
        stated = [match[0] for column in columns for match in column.statements(group)]
        unit = re.findall(r"[(\[].*", split_condition(group, columns)[0])
        joined.append(" ".join([cell, *unit, *stated]) if cell else group)
    return joined


def unit_column(column: Column, index: int, header: list[str], others: dict[int, list[str]]) -> list[str]:
    """The cells that give this column's units: under a header that says so, or else the next that fit."""
    order = [] if column.kind is RATIO else sorted(others, key=lambda i: (i < index, abs(i - index)))
    for other in order:
        own = "?" if other == index + 1 else ""
        if re.fullmatch(rf"(?i)({column.names}){own}{_UNITS}", header[other]):
            return others[other]
    for other in order:
        units = set(others[other]) - {""}
        if re.fullmatch(rf"(?i){_UNITS}", header[other]):
            fits = any(map(column.kind.find_unit, units))
        else:
            foreign = re.search(rf"(?i){_UNITS}$", header[other]) or column.kind is LATITUDE
            fits = not foreign and all(len(unit) > 1 and column.kind.find_unit(unit) for unit in units)
        if units and fits:
            return others[other]
    return []
