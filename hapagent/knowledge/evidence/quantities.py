"""Numbers with their units, as they stand in a text."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters.number_words import SMALL
from hapagent.parameters.numbers import (
    GAP,
    PLAIN_CHARACTERS,
    POWER_OF_TEN,
    UNSIGNED,
    parse_number,
    split_scale,
)
from hapagent.parameters.units import COUNT, FRACTION, KINDS, Kind, read_compound, unit_key

NOTE_MARK = re.compile(r"\^\[[^\[\]\n|]{1,20}\]")

_PLAIN = PLAIN_CHARACTERS | dict(zip("µϵ∼⇥←º˚ー─﹣˗", "με~×=°°----", strict=True))
# A thin space before three digits groups thousands, as an apostrophe does.
_FANCY = re.compile(rf"[{''.join(_PLAIN)}](?P<group>(?<=[0-9][\u2009\u202f])(?=[0-9]{{3}}(?![0-9])))?")

# A lost superscript: 3 × 108 is 3 × 10^8, and 10-4 cannot be a range.
_FLATTENED = r"(?P<flat>[1-9](?:[.,]\d+)? ?[x×*·] ?10) ?(?P<exponent>[-–] ?\d\d?|[2-9]|1\d)(?![\d^]|\.\d)"
_SMALL = r"10[-–] ?(?P<small>[1-9](?!\d|\.\d)|[12]\d(?= ?m?W/Hz))"
_SIGN = (
    r"(?<![\d%)\]])[-–](?:(?:(?<=[=:(|] .)|(?<= (?:is|of|to|as|be) .)) )?|"
    r"(?<!or )(?<!and )(?:minus|negative) "
)
# How numbers in words begin. Testing this first spares most words the whole pattern.
_OPENINGS = "|".join(sorted({word[:3] for word in SMALL})) + "|hal|min|neg|few|man|cou|a [hqtmbd]"
# A number starts nowhere inside a name or a script.
_START = rf"(?<![\w.^_⁰-⁹Α-ω])(?=[-–.\d¼-¾⅐-⅞]|(?=[acefhmnostzAEFHNOSTZ])(?i:{_OPENINGS}))"
_START += r"(?<!_\{)(?<!\^[-{\[])(?<![^\W\d]-)"
_NUMBER = re.compile(rf"{_START}(?P<sign>{_SIGN})?(?:{_FLATTENED}|{_SMALL}|(?P<plain>{UNSIGNED}))", re.ASCII)
#: Without a unit these may be two numbers: 1,2 and 64 128. So may 1/2, as in "uplink/downlink".
_MAYBE_TWO = re.compile(
    r"(?!0,|\d+ \d00(?!\d)|\d+ \d{3}(?:\.\d+)?(?: [a-z]|\.?$))\d+(?=,\d\d?(?!\d|,\d{3})|,\d{4}| \d{3}(?!\d))"
)
_NEVER_ONE = re.compile(r"(?!1/100)\d+(?=/|,\d\d?,\d\d?(?!\d|,\d{3}))")
_LABEL_NUMBER = re.compile(r"(?:(?<=Fig\. )|(?<=Figure )|(?<=Table )|(?<=Case ))\d+ \d")
_SUFFIX = re.compile(r"[KM](?![\w/])| [kM](?=[.,;]| \||$)")
_SCALE_AFTER = re.compile(r" ?\(((?:[x×]|in |thou|mill)[^()]{3,20})\)")
#: What follows a number that has no unit, tolerance or second part.
_BARE = re.compile(r"(?:[)\]},.;]| [=|<>≤≥−)\]])(?![\d\ufffd])|$")
_SIDE = re.compile(r" ?(?:[x×*]|-?by-?) ?(\d{1,3})(?!\d|\^(?!\[)|[.,]\d)")
_TOTAL = re.compile(r" ?= ?(\d{1,6})\b")
_TOLERANCE = re.compile(
    r" ?(?:±|\+/?-|\+[\d.]+ ?/ ?-) ?\d[\d.,]*(?<![.,])| \((?:±|\+/?-) ?\d[\d.,]*\)|\(\d\d?\)(?= \w)|"
    r"\^\{?\+[\d.]+\}?_\{?-[\d.]+\}?"
)
_AFTER_BRACKET = re.compile(rf"\)(?: ?[x×*·] ?(?=10\D{{1,4}}\d\d?(?!\d))({POWER_OF_TEN}))?")
_POWER_AFTER = re.compile(rf" ?[x×*·] ?{POWER_OF_TEN}|[eE][-+]?\d+")
_DECIBELS_OVER = r"dB(?: (?=\(m?W))?\((?:[^()]|\([^()]{1,9}\)){1,12}\)"  # dB(W/Hz)
_PIECE = rf"(?:{_DECIBELS_OVER}|[A-Za-zμ°%]+(?:\^\{{?[-–]?\d\}}?|[-–]?[123](?![\d.]\d)|[⁻¹²³]+)?)"
_UNIT = re.compile(rf"( ?[-\[(]?)({_PIECE}(?:(?: ?[/·] ?|[.*](?=[a-z]))\(?{_PIECE}(?: s\)|\))?)*)")
_MORE_UNIT = re.compile(rf"[ -](?:per (?:square |cubic )?|an? (?=second|hour))?{_PIECE}(?:/{_PIECE})*")
#: What makes a known unit the start of an unknown one: "m s^-2", "kWh per day".
_DIVISOR = re.compile(
    r" (?:(?:per (?:square |cubic )?|an? (?=minute|hour|day))([A-Za-z]+)\b|"
    r"([A-Za-z]{1,3})(?:\^\{?[-–]|⁻|-(?=[123]\b))|\^\{?-?\d)"
)
#: What may follow a unit and leave it as it is: whom it is for, or a footnote's mark.
_AFTER_UNIT = re.compile(r"(?:/(?:link|user|UE|UAV|beam|device)|(?:(?<=Hz)|(?<=dBm)|(?<=W))\^\d)$")
_CUT_SHORT = re.compile(rf"[/·^{{(\[-]*{GAP}|(?<=\d)(?:[⁰¹²³⁴-⁹]|\\|\{{\^|:su[bp])")  # 25² may be a footnote
#: A number that goes on from a gap, or from another number through markup that was not read.
_CONTINUED = re.compile(rf"(?:{GAP} ?[x×*·/^]? ?|\d(?:\*\*|__|\{{\^\}}))$")
#: "20 km 500 m" is one length, or two cells of a flattened table.
_KM_AND_M = re.compile(r"(?<=km) \d{1,3} ?m\b(?![/^²³])")
_SPELLINGS = frozenset(spelling.lower() for kind in KINDS for spelling in kind.spellings)
_UNIT_OPENINGS = {key[:length] for key in _SPELLINGS for length in range(1, 12)} | {
    "square",
    "cubic",
    "cu",
    "sq",
}
_ORDINARY_WORDS = frozenset({"in", "north", "south", "second"})


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number at text[start:end], with the unit that follows it if one does.

    unit: as written. It is `GAP` if the number or its unit could not be read whole.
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
    return _FANCY.sub(lambda match: "'" if match["group"] is not None else _PLAIN[match[0]], text)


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
        if len(match[0]) < 16 and match[0].isdigit() and _BARE.match(text, match.end(), end):  # most are
            start = match.end()
            if not _is_continued(match) and text[match.start() - 1] != ",":
                yield Quantity(float(match[0]), "", match.start(), start)
                continue
        number, start = _number(match, end, pairs)
        if number is None:
            continue
        side = _SIDE.match(text, start, end) if match[0].isdigit() else None
        sides: tuple[float, ...] = ()
        if side and not unit_at(text, side.end(), end)[0]:
            number, unit, sides = number * int(side[1]), "", (number, int(side[1]))
            total = _TOTAL.match(text, side.end(), end)
            is_restated = total and int(total[1]) == number
            start = ((is_restated and total) or NOTE_MARK.match(text, side.end(), end) or side).end()
        else:
            number, unit, start = _with_unit(text, number, start, end)
        hidden = _is_continued(match) or GAP in text[match.start() : start + 1 + (not unit)]
        hidden = hidden or text.endswith(("is ,", "of ,", "= ,"), 0, match.start())  # ",5" for 0,5
        if metres := _KM_AND_M.match(text, start, end):
            hidden, start = True, metres.end()
        if hidden or math.isnan(number) or _CUT_SHORT.match(text, start):
            number, unit, sides = 0.0, GAP, ()
        yield Quantity(number, unit, match.start() - text.endswith(GAP, 0, match.start()), start, sides)


def _is_continued(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 4) : match.start()]
    return GAP in before[-2:] or bool(_CONTINUED.search(before))


def _number(match: re.Match[str], end: int, pairs: bool) -> tuple[float | None, int]:
    """The value and its end. None if it is only a word, as "one" mostly is; NaN if it is no one number."""
    text, written, stop = match.string, match["plain"], match.end()
    sign = -1 if match["sign"] else 1
    if match["flat"]:
        written = f"{match['flat']}^{match['exponent']}"
    elif match["small"]:
        written = f"10^-{match['small']}"
    elif suffix := _SUFFIX.match(text, stop, end):
        written, stop = written + suffix[0], suffix.end()
    elif written.isdigit() and len(written) < 16:
        return sign * float(written), stop
    elif written[0].isalpha():
        is_vague = written.lower() in ("one", "zero") or text[stop : stop + 1] == "-"  # "two-way"
        if is_vague and not kinds_of(unit_at(text, stop, end)[0]):
            return None, stop
    elif first := _first_of_two(match, end, pairs):
        return sign * float(first[0]), first.end()
    try:
        return sign * parse_number(written), stop
    except UsageError:
        return math.nan, stop


def _first_of_two(match: re.Match[str], end: int, pairs: bool) -> re.Match[str] | None:
    text, start = match.string, match.start("plain")
    if listed := _NEVER_ONE.match(text, start):
        return listed
    if _LABEL_NUMBER.match(text, start):
        return re.compile(r"\d+").match(text, start)
    first = _MAYBE_TWO.match(text, start, end)
    is_one = not pairs and text[start - 1 : start] != "," and kinds_of(unit_at(text, match.end(), end)[0])
    return None if is_one else first


def _with_unit(text: str, number: float, start: int, end: int) -> tuple[float, str, int]:
    """Read on from a number, past a note mark or a tolerance, to the end of its unit."""
    if mark := NOTE_MARK.match(text, start, end):
        start = mark.end()
    if (note := _SCALE_AFTER.match(text, start, end)) and not (scale := split_scale(note[1]))[1]:
        number, start = number * scale[0], note.end()
    if tolerance := _TOLERANCE.match(text, start, end):
        start = tolerance.end()
        closed = _AFTER_BRACKET.match(text, start, end)  # (1.4 ± 0.1) × 10^-5 Pa s
        if closed and (closed[1] or kinds_of(unit_at(text, closed.end(), end)[0])):
            number, start = number * parse_number(closed[1] or "1"), closed.end()
        elif power := _POWER_AFTER.match(text, start, end):  # it may be the tolerance's alone
            return math.nan, "", power.end()
    if (compound := read_compound(text, start)) and compound[2] <= end:
        return number + math.copysign(compound[0], number), compound[1], compound[2]
    unit, start = unit_at(text, start, end)
    if tolerance and unit == "%" and abs(number) <= 1:  # 0.85 ± 3%
        return number, "", start
    if unit and not tolerance and (after := _TOLERANCE.match(text, start, end)) and "(" not in after[0]:
        start = unit_at(text, after.end(), end)[1]  # 20 km ± 500 m
    return number, unit, start


def unit_at(text: str, start: int, end: int | None = None) -> tuple[str, int]:
    """The longest known unit at `start`, and where it ends."""
    end = len(text) if end is None else end
    match = _UNIT.match(text, start, end)
    if match and (extra := _AFTER_UNIT.search(text, *match.span())):
        match = _UNIT.match(text, start, end := extra.start())
    if not match:
        return "", start
    ends = [match.end()]
    may_go_on = unit_key(match[2]).lower()[:11] in _UNIT_OPENINGS
    while may_go_on and len(ends) < 4 and (more := _MORE_UNIT.match(text, ends[-1], end)):
        ends.append(more.end())
    for stop in reversed(ends):
        unit = text[match.start(2) : stop]
        if unit.endswith(")") and "(" not in unit:
            unit, stop = unit[:-1], stop - 1
        if not kinds_of(unit) or (unit in _ORDINARY_WORDS and text[stop : stop + 1] == " "):
            continue
        if match[1].strip() in ("(", "["):
            return (unit, stop + 1) if text[stop : stop + 1] in (")", "]") else ("", start)
        if (divisor := _DIVISOR.match(text, stop, end)) and kinds_of(divisor[1] or divisor[2] or unit):
            return GAP, stop
        if text[stop : stop + 1] != "_":
            return unit, stop
    unknown = not match[1] or ("/" in match[2] and match[1] == " ")
    return (match[2], match.end()) if unknown else ("", start)
