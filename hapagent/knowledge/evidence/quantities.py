"""Numbers with their units, as they stand in a text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters.numbers import parse_number
from hapagent.parameters.units import COUNT, FRACTION, KINDS, Kind, unit_key

_PLAIN = dict(zip("−‒‑‐\u00a0\u2009\u202f\u2002\u2003µϵ∗⋅＝：∼⇥←", "----     με*·=:~×=", strict=True))
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")
_NAMES = (
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_WORDS = dict(zip(_NAMES.split(), (*range(2, 20), *range(20, 100, 10)), strict=True))
_MULTIPLES = {"k": 1e3, "K": 1e3, " hundred": 1e2, " thousand": 1e3, " million": 1e6}

_POWER = r"10 ?(?:(?:\^|\*\*) ?(?:[{(] ?[-–+]? ?\d+ ?[})]|[-–+]?\d+)|[⁻⁺]?[⁰¹²³⁴-⁹]+)"
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?: 000)+|(?<=\d\d) \d00)(?:\.\d+)?(?!\d)"
_DIGITS = rf"{_GROUPED}|0,\d+(?![,\d.]\d)|\d+(?:\.\d+)?|\.\d+"
_EXPONENT = rf"[eE] ?[-–+] ?\d+|[eE]\^\{{?-\d+\}}?|[eE]\d+| ?[x×*·] ?{_POWER}"
_FLATTENED = r"(?P<flat>[1-9](?:\.\d+)? ?[x×*·] ?10) ?(?P<exponent>[-–] ?\d\d?|[2-9]|1\d)(?![\d^]|\.\d)"
_SMALL = r"10[-–] ?(?P<small>[1-9](?!\d|\.\d)|[12]\d(?= ?m?W/Hz))"
_FRACTIONAL_POWER = r"10\^\{?(?P<fraction>-?\d{1,2}\.\d+)\}?"
_SIGN = r"(?P<sign>(?<![\d%)\]])[-–](?:(?:(?<=[=:(|] .)|(?<= (?:is|of|to|as|be) .)) )?)?"
# A number stands in no name or script.
_APART = r"(?=[-–.\dtfsneTFSNE])(?<![\w.^_⁰-⁹Α-ω])(?<!_\{)(?<!\^[-{])(?<![^\W\d]-)"
_NUMBER = re.compile(
    rf"{_APART}(?:{_SIGN}(?:{_FLATTENED}|{_SMALL}|{_FRACTIONAL_POWER}|"
    rf"(?P<plain>{_POWER}|(?:{_DIGITS})(?:{_EXPONENT})?))|(?P<word>(?i:{'|'.join(_WORDS)}))(?=[ .,]))",
    re.ASCII,
)
_SIDE = re.compile(r" ?(?:[x×*]|-?by-?) ?(\d{1,3})(?![\d^]|[.,]\d)")
_TOTAL = re.compile(r" ?= ?(\d{1,6})\b")
#: 4,5 and 1 500 are one number only before a unit.
_CONTINENTAL = re.compile(r"(?<!,)(?:-?[0-9]{1,4},[0-9]{1,2}|[1-9][0-9]{0,2}(?:[ '][0-9]{3})+)(?![\d,.])")
_MULTIPLE = re.compile(r"(?:k|K| hundred| thousand| million)\b")
_PIECE = r"[A-Za-zμ°%]+(?:\^\{?-?\d\}?|-?[123](?![\d.]\d)|[⁻¹²³]+)?"
_UNIT = re.compile(rf"( ?[-\[(]?)({_PIECE}(?:(?: ?[/·] ?|[.*](?=[a-z]))\(?{_PIECE}(?: s\)|\))?)*)")
_MORE_UNIT = re.compile(rf"[ -](?:per )?{_PIECE}(?:/{_PIECE})*")
#: What may follow a unit and leave it as it is: whom it is for, or a footnote's mark.
_AFTER_UNIT = re.compile(r"(?:/(?:link|user|UE|UAV|beam|device)|(?:(?<=Hz)|(?<=dBm)|(?<=W))\^\d)$")
_SPELLINGS = frozenset(spelling.lower() for kind in KINDS for spelling in kind.spellings)
_ORDINARY_WORDS = frozenset({"in", "north", "south", "second"})


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number at text[start:end], with the unit that follows it if one does.

    sides: the factors, if it is written as a product such as 12 × 12
    """

    number: float
    unit: str
    start: int
    end: int
    sides: tuple[float, ...] = ()

    def value(self, kind: Kind) -> float | None:
        """The SI value, or None if the unit is not one of this kind's."""
        if self.sides and kind is not COUNT:
            return None
        if not self.unit:
            whole = self.number == round(self.number)
            return self.number if kind.unit == "1" and (whole or kind is not COUNT) else None
        if self.unit == "%" and kind is not FRACTION:
            return None
        return kind.to_si(self.number, self.unit) if kind in kinds_of(self.unit) else None


def plain(text: str) -> str:
    """One code point for each sign and space. Offsets stay as they are."""
    return _FANCY.sub(lambda match: _PLAIN[match[0]], text)


@lru_cache(maxsize=4096)
def kinds_of(unit: str) -> tuple[Kind, ...]:
    """The kinds that have a unit so spelled. In running text a lone letter keeps its case, but for `w`."""
    if len(unit) <= 1 and unit != "w":
        return tuple(kind for kind in KINDS if unit in kind.spellings and not unit.isdigit())
    if unit_key(unit).lower() not in _SPELLINGS or unit.endswith(" in"):  # "8 m in length" is no minutes
        return ()
    return tuple(kind for kind in KINDS if kind.find_unit(unit))


def find_quantities(
    text: str, start: int = 0, end: int | None = None, *, pairs: bool = False
) -> Iterator[Quantity]:
    """Every number in a `plain` text. One with a suffix that is no known unit keeps that as its unit.

    pairs: `7,3 km` is two values, rather than one with a decimal comma
    """
    end = len(text) if end is None else end
    while match := _NUMBER.search(text, start, end):
        start = match.end()
        number = _number(match)
        if number is None or "\ufffd" in text[max(0, match.start() - 2) : start + 2]:  # an unread sign
            continue
        whole = not pairs and _CONTINENTAL.match(text, match.start(), end)
        if whole and kinds_of(_unit(text, whole.end(), end)[0]):
            number, start = parse_number(whole[0]), whole.end()
        side = _SIDE.match(text, start, end) if match[0].isdigit() else None
        if side and not _unit(text, side.end(), end)[0]:
            product = number * int(side[1])
            total = _TOTAL.match(text, side.end(), end)
            start = total.end() if total and int(total[1]) == product else side.end()
            yield Quantity(product, "", match.start(), start, (number, int(side[1])))
        elif multiple := _MULTIPLE.match(text, start, end):
            unit, start = _unit(text, multiple.end(), end)
            yield Quantity(number * _MULTIPLES[multiple[0]], unit, match.start(), start)
        else:
            unit, start = _unit(text, start, end)
            yield Quantity(number, unit, match.start(), start)


def _number(match: re.Match[str]) -> float | None:
    if match[0].isdigit() and len(match[0]) < 16:
        return float(match[0])
    if match["word"]:
        return float(_WORDS[match["word"].lower()])
    if match["fraction"]:
        return float((-1 if match["sign"] else 1) * 10 ** float(match["fraction"]))
    if match["flat"]:  # 3 × 108 has lost its superscript
        written = f"{match['flat']}^{match['exponent']}"
    elif match["small"]:  # 10-4 cannot be a range
        written = f"10^-{match['small']}"
    else:
        written = re.sub(r"(?<=[eE])\^\{?(-\d+)\}?", r"\1", match["plain"])
    try:
        return parse_number(written.replace(" ", "")) * (-1 if match["sign"] else 1)
    except UsageError:
        return None


def _unit(text: str, start: int, end: int) -> tuple[str, int]:
    """The longest known unit at `start`, and where it ends."""
    match = _UNIT.match(text, start, end)
    if match and (extra := _AFTER_UNIT.search(text, *match.span())):
        match = _UNIT.match(text, start, end := extra.start())
    if not match:
        return "", start
    ends = [match.end()]
    while len(ends) < 3 and (more := _MORE_UNIT.match(text, ends[-1], end)):
        ends.append(more.end())
    for stop in reversed(ends):
        unit = text[match.start(2) : stop]
        if unit.endswith(")") and "(" not in unit:
            unit, stop = unit[:-1], stop - 1
        if not kinds_of(unit) or (unit in _ORDINARY_WORDS and text[stop : stop + 1] == " "):
            continue
        if match[1].strip() in ("(", "["):
            return (unit, stop + 1) if text[stop : stop + 1] in (")", "]") else ("", start)
        if text[stop : stop + 1] != "_":
            return unit, stop
    unknown = not match[1] or ("/" in match[2] and match[1] == " ")
    return (match[2], match.end()) if unknown else ("", start)
