"""Parameter sheets in people's own names and layouts."""

import csv
import io
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from hapagent.errors import Refusal, UsageError
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.headers import NO_UNIT, Column
from hapagent.parameters.layout import SEPARATORS, Line, first_lines
from hapagent.parameters.parameter import Parameter, Wording

_SHORT = {
    **{"prop": "propeller", "eff": "efficiency", "dia": "diameter", "diam": "diameter", "alt": "altitude"},
    **{"freq": "frequency", "vol": "volume", "batt": "battery", "tx": "transmit", "rx": "receive"},
    **{"no": "number", "num": "number", "maximum": "max", "weight": "mass", "lat": "latitude"},
}
#: Words that leave any quantity what it is, and those that do so for the quantities of one subject.
_NEUTRAL = {"of", "the", "design", "nominal", "operating"}
_NEUTRAL_FOR = {
    "altitude|airspeed|latitude": {"float", "cruise", "flight", "station"},
    "hull_.*|drag_coefficient": {"overall", "total", "whole", "ship", "airship"},
    "hull_diameter": {"max"},
    "battery_.*|depth_of_discharge": {"pack", "battery"},
}
_ANYONES = {"width", "capacity", "displacement", "height", "elements"}
_LABEL = r"(?i)|name|title|id|design|ship|vehicle|rev(ision)?|version|(note|comment|remark)s?|author"
_FIGURE = re.compile(r"[-+−]?[.,]?\d")


def _words(name: str) -> frozenset[str]:
    return (
        frozenset(_SHORT.get(word, word) for word in re.findall(r"[^\s_().,\[\]-]+", name.lower())) - _NEUTRAL
    )


@cache
def _names(parameter: Parameter) -> tuple[frozenset[str], list[frozenset[str]], list[frozenset[str]]]:
    """The words that may be added to its names; those names; and the ones that need its unit beside them."""
    wording = parameter.wording or Wording()
    neutral = frozenset().union(
        *(w for names, w in _NEUTRAL_FOR.items() if re.fullmatch(names, parameter.name))
    )
    symbols = (symbol for symbol in parameter.symbols if len(symbol) > 2)
    names = (parameter.label, *parameter.aliases, *symbols, *wording.names.split("|"))
    return (
        neutral,
        [*filter(None, map(_words, names))],
        [*filter(None, map(_words, wording.loose.split("|")))],
    )


def _meant(name: str, unit: str) -> list[Parameter]:
    """The parameters that the name and unit fit best. Those that a design states outrank results."""
    words, ranks = _words(name), defaultdict(list)
    for parameter in CATALOGUE.values():
        if parameter.kind.find_unit(unit or parameter.kind.unit):
            neutral, names, loose_names = _names(parameter)
            result = not (parameter.wording or parameter.default or parameter.group)
            if name == parameter.key or re.sub("[ -]", "_", name.lower()) == parameter.name:
                return [parameter]
            if any(known <= words <= known | neutral for known in names):
                ranks[0, words != names[0], result, name.lower() not in parameter.aliases].append(parameter)
            elif unit not in NO_UNIT and any(known <= words <= known | neutral for known in loose_names):
                ranks[1, True, result, True].append(parameter)
    return ranks[min(ranks)] if ranks else []


def own_parameter(text: str, unit: str = "", cell_unit: str = "") -> tuple[Parameter, str]:
    """The one parameter that a row such as `Max dia. (ft)` means, and the unit that its name or row gives.

    Every word counts, so `Max altitude` and `Gondola length` are none.
    """
    if len(found := _meant(text, unit or cell_unit)) == 1:
        return found[0], unit
    for cut in reversed([*re.finditer(r"[\s_,]+|(?=[(\[])", text[:100])]):
        name, rest = text[: cut.start()].strip(), text[cut.start() :]
        spellings = (rest.strip(" _,()[]"), rest.strip(" _,").replace("_", "/"), Column("").spelled(rest))
        for own in filter(None, spellings) if rest[1:].lower() != "min" else ():  # minimum, or minutes
            if len(meant := _meant(name, own)) == 1 and (known := meant[0].kind.find_unit(own)):
                if unit and meant[0].kind.find_unit(unit) != known:
                    raise Refusal(f"its name has one unit, and its row another, '{unit}'. Keep one.")
                return meant[0], own
    if found:
        raise Refusal(f"it may be {' or '.join(parameter.name for parameter in found)}. Write which.")
    return find_parameter(text), unit


def is_parameter(text: str, unit: str = "") -> bool:
    """Whether this names a parameter, of which `unit`, if there is one, is a unit."""
    with suppress(UsageError, Refusal):
        kind = own_parameter(text, unit)[0].kind
        return bool(kind.find_unit(unit or kind.unit))
    return False


def needs_owner(text: str, parameter: Parameter, unit: str) -> bool:
    """Whether a name such as `Max diameter (m)` leaves open whose it is."""
    words = (
        _words(re.sub(r"[(\[].*", "", text)) - _words(unit.replace("/", " ")) - {"max", "overall", "total"}
    )
    return len(words) == 1 and (words < _words(parameter.label) or words <= _ANYONES)


def as_list(path: Path, text: str) -> str:
    """One wide row, or a list without a header, under the header `name, value`. Else the text as it is."""
    for separator in SEPARATORS[:3]:
        lines = first_lines(text, separator)
        rows = [line for line in lines if sum(map(bool, line.cells)) > 1 and not line.is_comment]
        if any(_FIGURE.match(row.cells[1]) and is_parameter(row.cells[0]) for row in rows[:20]):
            return _headed(path, text, separator, rows)
        if rows and not _has_figures(rows[0].cells) and sum(map(is_parameter, rows[0].cells[:200])) > 1:
            return _turned(path, text, separator, rows)
    return text


def _has_figures(cells: list[str]) -> bool:
    return any(_FIGURE.match(cell) and cell != "1" for cell in cells)


def _headed(path: Path, text: str, separator: str, rows: list[Line]) -> str:
    """A header in other words stays above the new one, as a note."""
    for row in (row for row in rows if _has_figures(row.cells[2:4])):
        raise Refusal(f"{path}, line {row.number} has several values. Head the columns 'name' and 'value'.")
    top = 0 if any(map(_FIGURE.match, rows[0].cells)) or is_parameter(rows[0].cells[0]) else rows[0].number
    header, lines = ["name", "value", *[""] * max(len(row.cells) - 2 for row in rows)], text.split("\n")
    return "\n".join([*lines[:top], separator.join(header), *lines[top:]])


def _turned(path: Path, text: str, separator: str, rows: list[Line]) -> str:
    names, has_units = rows[0].cells, len(rows) > 2 and not _has_figures(rows[1].cells)
    if len(rows) != 2 + has_units or any(len(row.cells) != len(names) for row in rows):
        raise Refusal(f"{path} needs one row of values, with a cell under each name. Keep one design.")
    units = [unit.strip("()[]") for unit in rows[1].cells] if has_units else [""] * len(names)
    columns = zip(names, rows[-1].cells, units, strict=True)
    kept = [(name, value, unit) for name, value, unit in columns if not re.fullmatch(_LABEL, name)]
    for name in (name for name, value, _ in kept if not value):
        raise Refusal(f"{path}: {name} has no value. Fill it in, or remove its column.")
    listed = io.StringIO()
    csv.writer(listed, delimiter=separator, lineterminator="\n").writerows([("name", "value", "unit"), *kept])
    taken = {row.number for row in rows}
    notes = [line for number, line in enumerate(text.split("\n"), 1) if number not in taken]
    notes += [
        f"# {cell}" for name, cell in zip(names, rows[-1].cells, strict=True) if re.fullmatch(_LABEL, name)
    ]
    return "\n".join([*notes, listed.getvalue()])
