"""A paper against physics and against itself."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.finding import cited_row
from hapagent.knowledge.evidence.names import is_plausible, parse_phrase
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities, kinds_of
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.knowledge.evidence.scoring import is_anothers
from hapagent.knowledge.evidence.settling import Scored, is_definite, rank
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import COUNT, POWER, Kind
from hapagent.validators.check import Check, expect, require
from hapagent.validators.gate import check_table
from hapagent.validators.ranges import check_range

ROUNDING_DB = 0.6  # whole decibels are rounded by up to half of one
ROUNDING = 0.1  # a figure in other units is often a round one

_RESTATED = re.compile(
    r" ?(?:[=≈]|,? ?\(?(?:i\.e\.|that is|equivalent to|equivalently|which is),?|\((?:or|[=≈~])?) ?(?:about )?"
)
_CLOSED = re.compile(r" ?(?:[).,;|\n]|$)")


def audit_paper(reader: Reader, scored: list[Scored], table: Table) -> list[Check]:
    """The checks of any table on the settled values, then those that need the whole text."""
    scored = [
        item for item in scored if item.reading.tie != "context" and not is_anothers(item.reading, reader)
    ]
    scored = [item for item in scored if not item.reading.set_aside]
    return [
        *check_table(table, lambda _: reader.document),
        *dict.fromkeys(_impossible_values(reader, scored)),
        *_second_values(reader, scored),
        *dict.fromkeys(_conversions(reader)),
    ]


def _is_firm(item: Scored) -> bool:
    reading = item.reading
    stated = reading.label.form != "mention" and "a case or a result" not in item.features
    return stated and item.score > 0 and is_definite(reading)


def _impossible_values(reader: Reader, scored: list[Scored]) -> Iterator[Check]:
    """Values that extraction passes over as misprints, where the paper names them beyond doubt."""
    for item in scored:
        reading, naming = item.reading, item.reading.naming
        if (
            is_plausible(reading.name, reading.value)
            or not _is_firm(item)
            or naming.loose
            or naming.fit != "exact"
            or reading.tie != "name"
            or (naming.parameter.kind is COUNT and reading.value == 1)  # mostly a terminal's one antenna
        ):
            continue
        row, (low, high) = cited_row(reader, reading), naming.parameter.possible
        name = check_range(row).name
        if low <= row.value <= high:
            yield Check(name, "warn", f"{row} is so unusual that it was not extracted: {_quoted(row)}.")
        else:
            span = f"{naming.parameter.format(low)} to {naming.parameter.format(high)}"
            yield Check(name, "fail", f"{row} is outside the possible {span}: {_quoted(row)}.")


def _quoted(row: Row) -> str:
    return f'"{row.source.quote}"' if row.source else ""


def _second_values(reader: Reader, scored: list[Scored]) -> Iterator[Check]:
    """One parameter of one owner that is firmly given two values. With more than two, it is being varied."""
    subjects: dict[tuple[str, frozenset[str]], list[Scored]] = {}
    for item in scored:
        if is_plausible(item.reading.name, item.reading.value) and item.reading.label.form != "mention":
            subjects.setdefault((item.reading.name, _owner(item.reading)), []).append(item)
    for items in subjects.values():
        firm = list(filter(_is_firm, items))
        if len({item.reading.statement.scope for item in firm}) < 2 or len(rank(items)) > 2:
            continue
        rows = [cited_row(reader, value.best.reading) for value in rank(firm)]
        message = f"The paper gives both {' and '.join(map(str, rows))}: {' and '.join(map(_quoted, rows))}."
        yield expect(f"{rows[0].parameter.label} has one value", len(rows) == 1, message)


def _owner(reading: Reading) -> frozenset[str]:
    """The words that set this value apart from others of its parameter."""
    own = {word for alias in reading.naming.parameter.aliases for word in parse_phrase(alias).words}
    words = reading.naming.words | parse_phrase(reading.statement.part).words
    return words - own - (english.NEUTRAL - {"maximum"}) - english.HIGH_PLATFORMS


def _conversions(reader: Reader) -> Iterator[Check]:
    for page, text in zip(reader.document.pages, reader.texts, strict=True):
        quantities = [quantity for quantity in find_quantities(text) if quantity.unit]
        for first, second in (*_restated(text, quantities), *_same_key(text, quantities)):
            kind = next((kind for kind in kinds_of(first.unit) if kind in kinds_of(second.unit)), None)
            if kind and kind.find_unit(first.unit) != kind.find_unit(second.unit):
                written = page.text[first.start : first.end], page.text[second.start : second.end]
                yield _conversion(kind, first, second, written, f"{reader.document.file} p. {page.number}")


def _restated(text: str, quantities: list[Quantity]) -> Iterator[tuple[Quantity, Quantity]]:
    """ "200 mW (23 dBm)" and "200 mW = 23 dBm"."""
    for first, second in pairwise(quantities):
        in_formula = re.search(r"[-+×*/·] ?$", text[max(0, first.start - 2) : first.start])
        if (
            _RESTATED.fullmatch(text, first.end, second.start)
            and _CLOSED.match(text, second.end)
            and not in_formula
        ):
            yield first, second


def _same_key(text: str, quantities: list[Quantity]) -> Iterator[tuple[Quantity, Quantity]]:
    """Neighbouring lines that give one name a power in watts and in decibels."""

    def key(quantity: Quantity) -> str:
        before = text[max(0, quantity.start - 80) : quantity.start]
        return before.rpartition("\n")[2].strip("-*•|=: ").lower()

    powers = [quantity for quantity in quantities if POWER in kinds_of(quantity.unit)]
    for first, second in pairwise(powers):
        if key(first) == key(second) != "" and first.unit.startswith("dB") != second.unit.startswith("dB"):
            yield first, second


def _conversion(kind: Kind, first: Quantity, second: Quantity, written: tuple[str, str], where: str) -> Check:
    one, other = kind.to_si(first.number, first.unit), kind.to_si(second.number, second.unit)
    unit = kind.find_unit(second.unit)
    right = f", which is {unit.from_si(one):.4g} {second.unit}" if unit and one > 0 else ""
    message = f"{where} equates {written[1]} with {written[0]}{right}."
    if "db" in (first.unit + second.unit).lower():
        agree = min(one, other) > 0 and abs(10 * math.log10(one / other)) <= ROUNDING_DB
        return require("dBm matches watts", agree, message)
    return expect(f"{kind.name} is converted rightly", math.isclose(one, other, rel_tol=ROUNDING), message)
