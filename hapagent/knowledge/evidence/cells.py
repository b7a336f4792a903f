"""Statements in tables: each value in a cell, with its own name and unit."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hapagent.knowledge.evidence.english import CITATION
from hapagent.knowledge.evidence.lists import whole_names
from hapagent.knowledge.evidence.names import has_head_word, is_symbol, names_a_measure, namings, parse_phrase
from hapagent.knowledge.evidence.phrases import nouns_after
from hapagent.knowledge.evidence.prose import prose_statements
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities, kinds_of
from hapagent.knowledge.evidence.statement import Form, Label, Statement
from hapagent.knowledge.evidence.tables import (
    VALUE_START,
    Cell,
    Entry,
    is_symbol_cell,
    table_entries,
    table_rows,
    without_scale,
    without_unit,
)
from hapagent.parameters.numbers import split_scale

MOST_CASES = 16  # more values under one name are data, not settings
LONGEST_VALUE = 400  # characters

_ASIDE = re.compile(rf"(?<=\S) ?(?:\([^()]*\)|{CITATION})")
_RANGE = re.compile(r" ?(?:[-–—~:]|to|\.\.+|…) ?")
_CONDITION = re.compile(r"±|\+/-|@|\b(?:at|for|per|with|of|in)\b")
_FORMULA = re.compile(r"[,/^]\d| ?[Α-ω/*×]")
#: So few episodes may be thousands or millions of them. After other names the letter is a symbol.
_SCALE_OR_SYMBOL = re.compile(r"[Ee]pisodes \(([KM])\)")
_SEPARATORS = (";", ",", "×| x ", " and | & ", "/")
_NEXT_ROW = re.compile("(?<=[a-z)]) (?=[A-Z][a-z]{3})")


def table_statements(text: str, start: int, end: int) -> Iterator[Statement]:
    """The statements in one table of a `plain` text."""
    rows = table_rows(text, start, end)
    used: set[Cell] = set()
    for entry in table_entries(rows):
        if len(entry.values) > MOST_CASES or any(len(cell.text) > LONGEST_VALUE for cell in entry.values):
            continue
        found = [list(_cell_statements(text, entry, cell)) for cell in entry.values]
        if any(namings(without_unit(name.text)[0]) for name in entry.names):
            used.update(cell for cell, statements in zip(entry.values, found, strict=True) if statements)
        differ = len({tuple(map(_figure, statements)) for statements in found}) > 1
        if differ and not entry.by_column and _is_restated(found):
            found, differ = found[:1], False
        for statements in found:
            yield from (replace(each, doubt=each.doubt or "list") if differ else each for each in statements)
    for row in rows:
        for cell in row:
            if cell not in used and (not cell.is_value or has_head_word(cell.text)):
                part = row[0].text if cell.column else ""
                yield from (replace(each, part=part) for each in prose_statements(text, cell.start, cell.end))


def _figure(statement: Statement) -> tuple[float, str]:
    return statement.quantity.number, statement.quantity.unit


def _is_restated(found: list[list[Statement]]) -> bool:
    """Whether two cells give one value in two units, as metric and imperial columns do."""
    if [len(statements) for statements in found] != [1, 1]:
        return False
    first, second = (statements[0].quantity for statements in found)
    values = [(first.value(kind), second.value(kind)) for kind in kinds_of(first.unit)]
    return first.unit != second.unit and any(a and b and abs(a / b - 1) < 0.03 for a, b in values)


def _cell_statements(text: str, entry: Entry, cell: Cell) -> Iterator[Statement]:
    names = [name.text for name in entry.names]
    quantities, is_range = _cell_quantities(
        text, cell, pairs=any("," in without_unit(name)[0] for name in names)
    )
    if len(quantities) == 1:
        names += [own[1]] if (own := VALUE_START.match(cell.text)) and own[1] else []
        if quantities[0].sides and any(_names_two_sides(name) for name in names):
            quantities = [replace(quantities[0], number=side, sides=()) for side in quantities[0].sides]
    parts = [] if is_range else [split for name in names if (split := _split(name, len(quantities)))]
    doubt = "range" if is_range else "bound" if cell.text[0] in "<>≤≥" else ""
    doubt = doubt or ("cap" if cell.text.lower().startswith("up to") else "")
    nouns = [text[each.end : nouns_after(text, each.end, cell.end) or 0].strip() for each in quantities]
    each_is_named = bool(parts) or (all(nouns[:1]) and len(set(nouns)) == len(nouns))
    if len({each.number for each in quantities}) > 1 and not each_is_named:
        kinds = [kinds_of(quantity.unit or quantities[-1].unit) for quantity in quantities]
        doubt = doubt or ("list" if len(set(kinds)) < len(kinds) else "")
    span = (entry.start, max(each.end for each in (cell, *entry.names)))
    form: Form = "mention" if entry.by_column and len(entry.values) > 2 else "table"  # a table of results
    for index, quantity in enumerate(quantities):
        texts = [split[index] for split in parts] or names
        factor, column_unit = split_scale(entry.unit) if entry.unit else (1, "")
        shared = [without_unit(name)[1] for name in (*texts, *names)] + [column_unit]
        # A scale that comes with a unit is not for a value with its own: "Density (1000 m) | 1.1 kg/m^3".
        headers = (*texts, entry.title, entry.part)
        scales = [
            without_scale(name)[1:] for name in headers if not (quantity.unit and without_unit(name)[1])
        ]
        factor, may_divide = next((scale for scale in scales if scale[0] != 1), (factor, False))
        number = float(f"{quantity.number * factor:.15g}") if factor != 1 else quantity.number
        letter = _SCALE_OR_SYMBOL.search(" ".join(texts)) if quantity.number < 100 else None
        other_factor = {"K": 1e3, "M": 1e6}[letter[1]] if letter else may_divide / factor**2
        unit = quantity.unit or next(filter(None, shared), "")
        for guess in dict.fromkeys((unit, unit or quantities[-1].unit)):
            labels, symbols = _labels(texts, span, form)
            pieces = [
                f"{label.text} {more}" for label in labels[:1] for more in (nouns[index], entry.part) if more
            ]
            labels += tuple(Label(piece, *span, form, pieced=True) for piece in pieces)
            for symbol in symbols if symbols else (None,):
                scaled = replace(quantity, number=number, unit=guess)
                yield Statement(scaled, labels, symbol, span, doubt, entry.part, other_factor)


def _cell_quantities(text: str, cell: Cell, pairs: bool) -> tuple[list[Quantity], bool]:
    """The values in a cell, without those in asides, and whether they make a range."""
    if re.fullmatch(r"\([\d.]+\)", cell.text):  # a negative number, an equation's, or an aside
        return [], False
    asides = (
        [match.span() for match in _ASIDE.finditer(text, cell.start + 1, cell.end)] if cell.is_value else []
    )
    quantities: list[Quantity] = []
    is_range = False
    for quantity in find_quantities(text, cell.start, cell.end, pairs=pairs):
        if any(start <= quantity.start < end for start, end in asides) or not (
            cell.is_value or quantity.unit
        ):
            continue
        gap = _ASIDE.sub("", text[quantities[-1].end - 1 : quantity.start])[1:] if quantities else ""
        if _CONDITION.search(gap):
            break
        is_range = is_range or bool(_RANGE.fullmatch(gap))
        quantities.append(quantity)
    if defaults := [each for each in quantities if text.startswith(" (default)", each.end)]:
        return [replace(defaults[0], unit=defaults[0].unit or quantities[-1].unit)], False
    if len(quantities) == 1 and not quantities[0].unit and _FORMULA.match(text, quantities[0].end, cell.end):
        return [], False
    if (closing := re.search(r"[\])}] ?(\S+)$", cell.text)) and kinds_of(closing[1]):
        quantities = [replace(quantity, unit=quantity.unit or closing[1]) for quantity in quantities]
    return quantities, is_range


def _names_two_sides(name: str) -> bool:
    sides = _split(name, 2)
    return bool(sides) and "×" in name and all(parse_phrase(side).heads for side in sides)


def _split(name: str, count: int) -> list[str]:
    """The names in a cell that has one for each of its `count` values."""
    inner = re.fullmatch(r"(?:(?i:(?:\w+ )?(?:dimensions|size)) )?[({\[]([^()]*)[)}\]]", name)
    for separator in _SEPARATORS if count > 1 else ():
        parts = re.split(rf"(?:{separator})(?![^(\[{{]*[)\]}}])", inner[1] if inner else name)
        parts = [part.strip() for part in parts]
        if len(parts) == count and all(parts):
            if " " in parts[0] and all(map(is_symbol_cell, parts[1:])):
                return []  # one name for several symbols, as in "rates α/β"
            return parts if any(map(is_symbol_cell, parts)) else whole_names(parts)
    rows = _NEXT_ROW.split(name)  # that a converter merged
    return rows if 1 < count == len(rows) and all(map(names_a_measure, rows)) else []


def _labels(names: list[str], span: tuple[int, int], form: Form) -> tuple[tuple[Label, ...], list[Label]]:
    """The names of one value, the nearest first, and its symbols: several may share it."""
    names = [without_unit(name)[0] for name in names]
    listed = [name for name in names if all(map(is_symbol_cell, re.split(", ?", name)))]
    symbols = re.split(", ?", listed[-1]) if listed else []
    hint = f" ({symbols[0]})" if len(symbols) == 1 and is_symbol(symbols[0]) else ""
    labels = tuple(Label(name + hint, *span, form) for name in reversed(names) if name not in listed)
    return labels, [Label(symbol, *span, form) for symbol in symbols]
