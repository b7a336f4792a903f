"""The quantities in a question, with their lists, ranges and bounds, before any is given a meaning."""

import re
from dataclasses import dataclass, replace

from hapagent.agent.questions.phrases import LINKS, named_first, named_last
from hapagent.parameters.given import PLUS_MINUS
from hapagent.parameters.numbers import GAP, NUMBER
from hapagent.parameters.units import COUNT, KINDS

_LIST = r"\s*(?:,|;|,? ?(?:and|or|vs\.?|versus|against|than)(?: at)?)\s*"
_RANGE = r"\s*(?:-|to|up to|through|\.\.+|:)\s*"
_STEP = r"\s*,?\s*(?::|in steps of|steps? of|step|every|by)\s*"
_BY = r"\s*(?:x|×|\*|by)\s*"
_NOT_UNITS = {"in", "1", "-", "d", "t", "l"}  # too often plain words or symbols


@dataclass(frozen=True)
class Quantity:
    """A number with its unit, or several that belong together, at question[start:end].

    text: as `read_given` reads it
    units: each unit that is written in it
    joint: how its numbers are joined: "list", "range", "stepped", "bounds", "product" or "size"
    word: the name that its position gives it, as length and diameter in "140 x 34 m"
    """

    start: int
    end: int
    text: str
    units: tuple[str, ...]
    joint: str = ""
    word: str = ""


def find_quantities(text: str) -> list[Quantity]:
    """Every number, with its unit. Numbers that form a list, a range or a bound are joined."""
    joined: list[Quantity] = []
    for quantity in _single_quantities(text):
        merged = _join(text, joined[-1], quantity) if joined else None
        joined[-1:] = merged or [*joined[-1:], quantity]
    return joined


def _single_quantities(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    # A run such as 18,20,22 stays whole: only its parameter can tell a list from a number.
    # So does 1.2.3 or 5/7, which is then refused.
    run = r"[0-9.]+(?:,[0-9.]*[0-9]){2,}"
    number = re.compile(rf"(?:(?<![\w.^])|(?<=[\dm]x))(?:{run}|{NUMBER})(?:[./{GAP}][0-9]+)*")
    position = 0
    while match := number.search(text, position):
        start, digits = match.start(), match[0]
        if digits[0] in "+-" and re.search(rf"(?:\d|{PLUS_MINUS}|\+/?) ?$", text[:start]):
            start, digits = start + 1, digits[1:]
        unit, position = _unit_at(text, match.end())
        found.append(Quantity(start, position, f"{digits} {unit}".strip(), (unit,) if unit else ()))
    return found


def _unit_at(text: str, position: int) -> tuple[str, int]:
    """The longest run of whole words after a number that is a unit of any kind."""
    start = position + (text[position : position + 1] in (" ", "-"))
    window = text[start : start + 24]
    ends = [
        match.end()
        for match in re.finditer(r"[^\W\d](?![^\W\d]|/)\d?(?![\w^])|[%°)]|\^-?\d|m(?=x\d)", window)
    ]
    for end in reversed(ends):
        unit = window[:end]
        known = any(kind.find_unit(unit) for kind in KINDS) and not re.search(r"[.*]| \d", unit)
        if known and unit not in _NOT_UNITS:
            return unit, start + end
    return "", position


def _join(text: str, left: Quantity, right: Quantity) -> list[Quantity] | None:
    gap, units = text[left.end : right.start].lower(), left.units + right.units
    alike = not left.units or not right.units or any(all(map(kind.find_unit, units)) for kind in KINDS)

    def merged(separator: str, joint: str) -> list[Quantity]:
        return [Quantity(left.start, right.end, left.text + separator + right.text, units, joint)]

    if not left.joint and re.fullmatch(rf"\s*\(?(?:{PLUS_MINUS})\s*", gap):
        return [
            replace(
                merged(" ± ", "bounds")[0],
                units=left.units or tuple(u for u in right.units if u != "%") or units,
            )
        ]
    if not left.joint and re.fullmatch(_BY, gap):
        if not units:
            return merged("x", "product")
        sized = replace(left, text=left.text if left.units else f"{left.text} {right.units[0]}", units=units)
        return [replace(sized, word="length", joint="size"), replace(right, word="diameter", joint="size")]
    if not alike or (left.units and not right.units and not left.joint and re.fullmatch(_LIST, gap)):
        return None
    if not left.units and re.fullmatch(_LIST, gap) and _named_apart(text, left, right):
        return None
    between = gap.strip() == "and" and re.search(r"between $", text[: left.start], re.IGNORECASE)
    if not left.joint and (between or re.fullmatch(_RANGE, gap)):
        return merged(":", "range")
    if left.joint == "range" and re.fullmatch(_STEP, gap):
        return merged(":", "stepped")
    if left.joint in ("", "list") and not left.units and re.fullmatch(_LIST, gap):
        return merged("; ", "list")
    return None


def _named_apart(text: str, left: Quantity, right: Quantity) -> bool:
    """Whether two numbers have their own names and so are no list, as in "gamma 0.95, 2000 episodes"."""
    named = named_last(text[: left.start])
    if right.units:
        if re.search(rf"\b(?:ratio|factor|coefficient|number){LINKS}$", text[: left.start], re.IGNORECASE):
            return True
        takes_unit = any(parameter.kind.find_unit(right.units[0]) for parameter in named)
        return any(parameter.kind.unit == "1" for parameter in named) and not takes_unit
    following = [parameter for parameter in named_first(text[right.end :]) if parameter.kind is COUNT]
    return bool(named and following) and not set(named) & set(following)


def is_list_gap(gap: str) -> bool:
    """Whether the words between two quantities only join them, as in "18 km and at 22 km"."""
    return bool(re.fullmatch(_LIST, gap, re.IGNORECASE))
