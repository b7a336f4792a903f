"""The numbers that a question, a quote or a model's reply holds, each with its unit."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters import units
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.numbers import GAP, UNSIGNED, parse_number, plain_signs
from hapagent.parameters.units import Kind

#: The common kinds first.
KINDS = tuple(dict.fromkeys([*units.KINDS, *(parameter.kind for parameter in CATALOGUE.values())]))

#: Words that state a factor.
_FACTORS = {
    r"twice|doubl(?:e[sd]?|ing)": 2,
    r"thrice|tripl(?:e[sd]?|ing)": 3,
    r"quadrupl(?:e[sd]?|ing)": 4,
    r"half|halv(?:e[sd]?|ing)": 1 / 2,
    r"a third": 1 / 3,
    r"a quarter": 1 / 4,
    r"a fifth": 1 / 5,
    r"a tenth|tenfold": 1 / 10,
}
_NUMBER = re.compile(
    rf"(?P<sign>(?<![\w)%°])-|\bminus )?(?:(?<![\w.^])|(?<=\dx)|(?<=\bx))(?P<number>{UNSIGNED})|"
    rf"\b(?P<factor>(?i:{'|'.join(_FACTORS)}))\b"
)
_UNIT_PIECE = re.compile(r"[ -]?(?:/ ?)?(?:[%°]|[^\W\d_]+(?:\^-?\d|[23]\b)?)(?![\w.]\w*\.[a-z])|·")
_LONGEST_UNIT = 4  # pieces, as in "kilograms per cubic metre"
_BETWEEN = re.compile(r" ?(?:[-,;:±]|,? ?(?:to|and|or|vs\.?|versus|rather than|instead of)) ?")


@dataclass(frozen=True)
class Amount:
    """A number at text[start:end]. unit: as written after it, or after the list that it is part of."""

    number: float
    unit: str = ""
    start: int = 0
    end: int = 0
    shares_unit: bool = False

    def value(self, kind: Kind) -> float | None:
        """In SI, or None if it is not of this kind. A bare number is a ratio, a count, an angle or a gain."""
        if self.unit and kind in kinds_of(self.unit):
            return kind.to_si(self.number, self.unit)
        is_bare = not self.unit or self.shares_unit
        return self.number if is_bare and kind.unit in ("1", "deg", "dB") else None

    def equals(self, value: float | None, kind: Kind) -> bool:
        own = self.value(kind)
        return own is not None and value is not None and math.isclose(own, value, rel_tol=1e-6)


def find_amounts(text: str) -> list[Amount]:
    """text: has been through `plain_signs`. Words such as "twice" count, and a misread number is NaN."""
    amounts, position = [], 0
    while match := _NUMBER.search(text, position):
        if match["factor"]:
            number = next(n for words, n in _FACTORS.items() if re.fullmatch(words, match["factor"].lower()))
        else:
            try:
                number = parse_number(match["number"]) * (-1 if match["sign"] else 1)
            except UsageError:
                number = math.nan
        unit, position = ("", match.end()) if match["factor"] else unit_at(text, match.end())
        if GAP in text[max(0, match.start() - 1) : position + 1 + (not unit)]:
            number = math.nan
        amounts.append(Amount(number, unit, match.start(), position))
    for index in reversed(range(len(amounts) - 1)):
        this, following = amounts[index : index + 2]
        if not this.unit and following.unit and _BETWEEN.fullmatch(text, this.end, following.start):
            amounts[index] = replace(this, unit=following.unit, shares_unit=True)
    return amounts


def unit_at(text: str, position: int) -> tuple[str, int]:
    """The longest unit that starts at `position`, or "", and where it ends."""
    found, end = ("", position), position
    for _ in range(_LONGEST_UNIT):
        if not (piece := _UNIT_PIECE.match(text, end)):
            break
        end = piece.end()
        unit = text[position:end].strip(" -")
        if kinds_of(unit) and not re.search(r"\bin$| [a-z]$", unit):  # "8 m in length" is no minutes
            found = unit, end
    return found


@lru_cache(maxsize=1024)
def kinds_of(unit: str) -> tuple[Kind, ...]:
    """The kinds that have a unit so spelled; those that have it in this letter case, if any do."""
    exact = tuple(kind for kind in KINDS if plain_signs(unit) in kind.spellings)
    return exact or tuple(kind for kind in KINDS if kind.find_unit(unit))
