"""The quantities in a question, with their lists, ranges and bounds, before any is given a meaning."""

import re
from dataclasses import dataclass, replace
from functools import cache

from hapagent.agent.questions.vocabulary import group, names_by_word, senses, stems
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import PLUS_MINUS
from hapagent.parameters.numbers import GAP, NUMBER
from hapagent.parameters.units import KINDS, LENGTH, Kind, unit_key

_LIST = r"\s*(?:,|,? ?(?:and|or|vs\.?|versus)(?: at)?)\s*"
_RANGE = r"\s*(?:-|to|(?:up|down) to|through|\.\.+|:)\s*"
_STEP = r"\s*,?\s*(?::|in steps of|steps? of|step|every|by)\s*"
_BY = r"\s*(?:x|×|\*|by)\s*"
_NOT_UNITS = {"in", "1", "-", "d", "l", "L", "D", "T"}  # too often plain words or symbols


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
        is_symbol = re.match(r" ?=", window[end:]) or (
            " " in unit and len(unit.split()[-1]) == 1 and unit.islower()
        )
        if unit.endswith(" in"):  # "33 m in diameter" is no minutes
            continue
        if unit not in _NOT_UNITS and not re.search(r"[.*,;]| \d", unit) and not is_symbol and kinds_of(unit):
            return unit, start + end
    return "", position


def _join(text: str, left: Quantity, right: Quantity) -> list[Quantity] | None:
    gap, units = text[left.end : right.start].lower(), left.units + right.units
    alike = not left.units or not right.units or set.intersection(*(set(kinds_of(u)) for u in units))

    def merged(separator: str, joint: str) -> list[Quantity]:
        return [Quantity(left.start, right.end, left.text + separator + right.text, units, joint)]

    if not left.joint and re.fullmatch(rf"\s*\(?(?:{PLUS_MINUS})\s*", gap):
        return [
            replace(
                merged(" ± ", "bounds")[0],
                units=left.units or tuple(u for u in right.units if u != "%") or units,
            )
        ]
    if not left.joint and re.fullmatch(_BY, gap) and all(LENGTH in kinds_of(unit) for unit in units):
        if not units:
            return merged("x", "product")
        sized = replace(left, text=left.text if left.units else f"{left.text} {right.units[0]}", units=units)
        return [replace(sized, word="length", joint="size"), replace(right, word="diameter", joint="size")]
    if not alike or (left.units and not right.units and not left.joint and re.fullmatch(_LIST, gap)):
        return None
    if not left.units and re.fullmatch(_LIST, gap) and _stands_alone(text, left, right):
        return None
    is_pair = "dbi" in map(str.lower, right.units) or re.search(r"respectively|efficiencies", text)
    if is_pair and not left.units and not left.joint and re.fullmatch(r" and | ?/ ?", gap):
        return [replace(left, text=" ".join([left.text, *right.units]), units=right.units), right]
    between = gap.strip() == "and" and re.search(r"between $", text[: left.start], re.IGNORECASE)
    spans = re.fullmatch(_RANGE, gap) and (
        right.units[:1] == left.units[:1] or not left.units or re.search("from $", text[: left.start])
    )
    if not left.joint and (between or (spans and not (left.units and ":" in gap and " " in gap))):
        return merged(":", "range")
    if left.joint == "range" and re.fullmatch(_STEP, gap):
        return merged(":", "stepped")
    if left.joint in ("", "list") and not left.units and re.fullmatch(_LIST, gap):
        return merged("; ", "list")
    return None


def _stands_alone(text: str, left: Quantity, right: Quantity) -> bool:
    """Whether a bare number has a name of its own and so opens no list, as in "Cd 0.03, 20 m/s"."""
    before = [word for word in stems(text[: left.start]) if word not in group("links")][-1:]
    named = [name for word in before for sense in senses(word) for name in names_by_word().get(sense, ())]
    kinds = [CATALOGUE[n.target].kind for n in named if n.target in CATALOGUE and n.head in senses(before[0])]
    if right.units:
        takes_unit = not set(kinds).isdisjoint(kinds_of(right.units[0]))
        return any(kind.unit == "1" for kind in kinds) and not takes_unit
    after = stems(re.split("[,;.?]", text[right.end :])[0])[:1]
    return bool(kinds and after and after[0] not in group("joining"))


@cache
def kinds_of(unit: str) -> tuple[Kind, ...]:
    """The kinds that have this unit. If some spell it just so, only those: `s` is no `S`."""
    key = unit_key(unit)
    exact = tuple(kind for kind in KINDS if key in kind.spellings)
    return exact or tuple(kind for kind in KINDS if key.lower() in _spellings(kind) and kind.find_unit(unit))


@cache
def _spellings(kind: Kind) -> set[str]:
    return set(map(str.lower, kind.spellings))
