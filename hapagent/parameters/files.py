"""Parameter tables as files: JSON, TOML, CSV and workbooks, in any unit."""

import csv
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.parameters.catalogue import find_parameter
from hapagent.parameters.layout import Layout
from hapagent.parameters.notes import sure_units
from hapagent.parameters.own_names import as_list, is_parameter, needs_owner, own_parameter
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.paths import with_found_paths
from hapagent.parameters.sheets import Column, Sheet, has_unit, read_sheet
from hapagent.parameters.table import Origin, Row, Source, Table
from hapagent.parameters.text import read_text
from hapagent.parameters.units import Kind
from hapagent.parameters.workbooks import WORKBOOK_SUFFIXES, read_pages

TABLE_SUFFIXES = (".json", ".toml", ".csv", ".tsv", *WORKBOOK_SUFFIXES)
_RESERVED = {"parameters", "study", "options", "varied", "sources", "candidates", "held", "checks", "results"}
#: What a command's answer holds beside its table, and what people label a file with. They set nothing.
_REMARKS = """
added answer asked author cautions comment comments comparison description design file
made_by missing name note notes other_rows project refused run table title version
"""
_ROW_KEYS = ("name", "value", "unit", "origin", "source", "note", "approved")
_COLUMNS = (
    Column("name", aliases=("parameter", "quantity")),
    Column("value"),
    Column("unit", aliases=("units",), required=False),
    *(
        Column(name, required=False)
        for name in ("origin", "file", "page", "quote", "note", "approved", "candidate")
    ),
)


@dataclass(frozen=True)
class TableFile:
    """What a file holds. One saved from a run has its study, options, and `varied` sweeps and bounds."""

    table: Table
    study: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    varied: dict[str, str] = field(default_factory=dict)
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # path and sha256, by cited name
    results: dict[str, Any] = field(default_factory=dict)
    design: str | None = None  # the named design that it is, or rests on


def unit_text(kind: Kind) -> str:
    return kind.unit.replace("³", "^3").replace("²", "^2").replace("·", " ")


def row_data(row: Row) -> dict[str, Any]:
    return {
        "name": row.name,
        "value": float(row.value),
        "unit": unit_text(row.parameter.kind),
        "origin": row.origin,
        "source": row.source and asdict(row.source),
        **({"note": row.note} if row.note else {}),
        **({"approved": True} if row.approved else {}),
    }


def table_data(table: Table) -> dict[str, Any]:
    rivals = {"candidates": [row_data(row) for row in table.candidates]} if table.candidates else {}
    return {"parameters": [row_data(row) for row in table], **rivals}


def table_from_data(data: dict[str, Any]) -> Table:
    """Read `{"parameters": [rows]}`, or plain `name: value` pairs, under that key or outside it."""
    remarks = data if "sha256" in data else _REMARKS.split()  # with a hash, it is a document's record
    passed_over = {*_RESERVED, *(remarks if "parameters" in data else ("title", "description", "author"))}
    loose = list(_entries({key: item for key, item in data.items() if key not in passed_over}))
    entries = data.get("parameters", [])
    if isinstance(entries, dict):
        entries = list(_entries(entries))
    rivals = data.get("candidates") or []
    if not isinstance(entries, list) or not isinstance(rivals, list):
        raise HapagentError("'parameters' and 'candidates' must be lists of rows.")
    rows: dict[str, Row] = {}
    for row in map(_row, entries + loose):
        if not math.isclose(rows.setdefault(row.name, row).value, row.value):
            raise Refusal(f"it gives both {rows[row.name]} and {row}. Keep one.")
    # A candidate with a probability is only an offer, which stops no study.
    conflicting = (each for each in rivals if not (isinstance(each, dict) and "probability" in each))
    return Table(tuple(rows.values()), tuple(map(_row, conflicting)))


def read_table(path: Path, *, may_be_empty: bool = False) -> TableFile:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise HapagentError(f"{path} is not a parameter table. Use a {', '.join(TABLE_SUFFIXES)} file.")
    data = _structured_data(path) if path.suffix.lower() in (".json", ".toml") else _csv_data(path)
    try:
        saved = table_file_from_data(with_found_paths(data, [path.parent, Path()]))
        if not (
            may_be_empty
            or saved.table.rows
            or saved.table.candidates
            or saved.study
            or saved.options
            or saved.varied
        ):
            raise Refusal("it is empty, and sets no parameter. Fill it in, or leave it out.")
        if path.suffix.lower() == ".toml":
            _check_comments(read_text(path), saved.table)
        return saved
    except HapagentError as error:
        raise (Refusal if error.exit_status != 1 else HapagentError)(f"{path}: {error}") from None


def table_file_from_data(data: dict[str, Any]) -> TableFile:
    if "documents" in data:
        raise HapagentError("it compares several documents. Extract one alone to get its table.")
    options, varied, sources = (data.get(key) or {} for key in ("options", "varied", "sources"))
    if not all(isinstance(item, dict) for item in (options, varied, sources)):
        raise HapagentError("'options', 'varied' and 'sources' must each hold pairs of a name and a value.")
    places = {
        name: {key: str(item) for key, item in place.items()}
        for name, place in sources.items()
        if isinstance(place, dict)
    }
    study = str(data["study"]).strip().lower() if data.get("study") else None
    results = data["results"] if isinstance(data.get("results"), dict) else {}
    design = f"{data['design']}, as exported" if data.get("design") and not study else None
    return TableFile(table_from_data(data), study, options, varied, places, results, design)


def _entries(pairs: dict[str, Any], section: str = "") -> Iterator[dict[str, Any]]:
    """In a section, a key is a parameter's whole name or the rest of it: `length` under `[hull]`.

    An alias will not do there, or the `length` under `[gondola]` would be the hull's.
    """
    for key, item in pairs.items():
        if isinstance(item, dict) and "value" not in map(str.lower, item):
            yield from _entries(item, key)
            continue
        name = f"{section} {key}".strip()
        if section and not _named(name) and _named(key) == re.sub("[ -]", "_", key.lower()):
            name = key
        yield {"name": name, **(item if isinstance(item, dict) else {"value": item})}


def _named(key: Any) -> str | None:
    with suppress(UsageError):
        return find_parameter(str(key)).name
    return None


def _structured_data(path: Path) -> dict[str, Any]:
    import tomllib

    # No-break spaces come with text that is pasted from a page. Within quotes they stay as they are.
    text = re.sub(r'("(?:\\.|[^"\\\n])*")|[\u00a0\u2009\u202f]', lambda m: m[1] or " ", read_text(path))
    try:
        data = (
            tomllib.loads(text)
            if path.suffix.lower() == ".toml"
            else json.loads(text, object_pairs_hook=_once)
        )
    except (ValueError, RecursionError) as error:
        raise HapagentError(f"{path} is not valid {path.suffix[1:].upper()}: {error}.") from None
    return data if isinstance(data, dict) else {"parameters": data}


def _check_comments(toml: str, table: Table) -> None:
    """A bare number is in SI, so no comment beside it or on a line of its own may say otherwise."""
    general = "\n".join(re.findall(r"(?m)^\s*#([^=\n]*)$", toml))
    bare = r"(?m)^[^#=\n]+=\s*([-+]?\d+(?:_\d+)*(?:\.\d+)?(?:e[-+]?\d+)?)[ \t]*(#.*)?$"
    for number, comment in re.findall(bare, toml):
        for row in (row for row in table if row.value == float(number)):
            _check_bare(row.parameter, number, comment, general)


def _check_bare(parameter: Parameter, number: str, *remarks: str) -> None:
    """Refuse a number without a unit if the first remark that gives it one gives another than SI."""
    kind, names = parameter.kind, Column(parameter.label, aliases=parameter.aliases).names
    found = (sure_units(text, kind, names) for text in remarks)
    units = next(filter(None, found), [])
    if units and kind.find_unit(kind.unit) not in map(kind.find_unit, units):
        raise Refusal(
            f"{parameter.name} is a bare number, so in SI units, but a remark says {units[0]}. "
            f'Write the unit with the value, as "{number} {units[0]}".'
        )


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data and data[key] != value:
            raise ValueError(f"'{key}' is given twice")
        data[key] = value
    return data


def _csv_data(path: Path) -> dict[str, Any]:
    pages, layout = read_pages(path), Layout(path, _COLUMNS, [("name", "value")], False)
    try:
        listed = any(layout.separator(text) for _, text in pages)
        pages = pages if listed else tuple((name, as_list(path, text)) for name, text in pages)
    except csv.Error as error:
        raise HapagentError(f"{path} is not a table of text: {error}. Save it as CSV.") from None
    sheet = read_sheet(path, _COLUMNS, pages=pages)
    numeric = replace(sheet, cells={"value": sheet.cells["value"]})
    data: dict[str, list[Any]] = {"parameters": [], "candidates": []}
    units = sheet.cells.get("unit") or _unheaded_units(sheet)
    sections, others = _sections(sheet), [c for c in sheet.others.values() if len(c) == len(units)]
    for index, line in enumerate(sheet.lines):
        # A leading apostrophe keeps a spreadsheet from running text as a formula; it is not part of the text.
        cells: dict[str, Any] = {
            name: column[index].removeprefix("'") for name, column in sheet.cells.items()
        }
        try:
            section = next((title for start, title in reversed(sections) if start < line), "")
            unit, own = units[index].removeprefix("'"), re.sub(r"^[-+−\d.,e ]+", "", cells["value"])
            parameter, unit = _in_section(section, cells["name"], unit, own)
            if not unit and not has_unit(cells["value"]):
                column = Column(parameter.label, parameter.kind, parameter.aliases)
                unit = sheet.noted_units(column)[index]
                _check_bare(parameter, cells["value"], cells.get("note", ""), *(c[index] for c in others))
            value = numeric.quantity(cells["value"], parameter.kind, unit)
        except HapagentError as error:
            cause = str(error).removeprefix(f"{path}: ")
            raise Refusal(f"{path}, {f'line {line}, ' * listed}{cells['name']}: {cause}") from None
        if not re.sub("[ -]", "_", cells["name"].lower()).startswith(parameter.name):
            cells["note"] = cells.get("note") or f'read from "{cells["name"]}"'
        cells |= {flag: cells.get(flag, "").lower() in ("true", "yes") for flag in ("approved", "candidate")}
        entry = {
            **cells,
            "name": parameter.name,
            "value": value,
            "unit": "",
            "source": cells if cells.get("file") else None,
        }
        data["candidates" if cells["candidate"] else "parameters"].append(entry)
    return data


def _sections(sheet: Sheet) -> list[tuple[int, str]]:
    """The line and title of each row that only heads those below it."""
    designs = [text for _, text in sheet.titles if re.fullmatch(r"(?i)(design|option|variant) \w\W*", text)]
    if len(designs) > 1:
        raise Refusal(f"{sheet.path} holds several designs: {', '.join(designs)}. Keep one in a file.")
    for line, title in sheet.titles:
        named = _named(title) == re.sub("[ -]", "_", title.lower()) or (" " in title and is_parameter(title))
        if named or re.search(r"[a-z][\s:=]+[-+]?\d\S|[:=]\s*\d", title):
            raise Refusal(f"{sheet.path}, line {line}, {title}: it has no value. Fill it in, or remove it.")
    return [(line, re.sub(r"^[\W\d]+|\(.*|\W+$", "", title).strip()) for line, title in sheet.titles]


def _in_section(section: str, name: str, unit: str, cell_unit: str) -> tuple[Parameter, str]:
    """Under `Hull`, `length` is the hull's. Under `Gondola` it is not, though it would be by itself."""
    try:
        return own_parameter(f"{section} {name}".strip(), unit, cell_unit)
    except UsageError:
        parameter, unit = own_parameter(name, unit, cell_unit)
        if needs_owner(name, parameter, unit):
            raise
        return parameter, unit


def _unheaded_units(sheet: Sheet) -> list[str]:
    """Whatever its header, the column of units is the one in which most cells are a unit of their row."""
    names = sheet.cells["name"]

    def fits(column: list[str]) -> int:
        return sum(is_parameter(*row) for row in zip(names, column, strict=True) if row[1].strip("-1"))

    return max([[""] * len(names), *(c for c in sheet.others.values() if len(c) == len(names))], key=fits)


def _row(entry: Any) -> Row:
    if not isinstance(entry, dict) or not {"name", "value"} <= {str(key).lower() for key in entry}:
        raise HapagentError(f"each row needs a name and a value, unlike {str(entry)[:80]}.")
    entry = {key.lower(): item for key, item in entry.items()}
    parameter = find_parameter(str(entry["name"]))
    for key in entry.keys() - set(_ROW_KEYS):
        if entry[key] and (meant := get_close_matches(key, _ROW_KEYS, 1, 0.75)):
            raise Refusal(f"{parameter.name}: a row has no '{key}'. Did you mean {meant[0]}?")
    value, unit = str(entry["value"]).strip(), str(entry.get("unit") or "")
    source = _source(parameter.name, entry.get("source"))
    origin: Any = str(entry.get("origin") or ("document" if source else "user")).lower()
    if origin not in get_args(Origin):
        raise HapagentError(
            f"{parameter.name}: the origin is one of {', '.join(get_args(Origin))}, not '{origin}'."
        )
    if not parameter.kind.find_unit(unit or parameter.kind.unit):
        raise Refusal(f"{parameter.name}: '{unit}' is not a unit of {parameter.kind.name}.")
    si = parameter.parse(value if unit in ("1", "-") else f"{value} {unit}")
    return Row(
        parameter.name, si, origin, source, str(entry.get("note") or ""), entry.get("approved") is True
    )


def _source(name: str, data: Any) -> Source | None:
    if not data:
        return None
    if not isinstance(data, dict) or not data.get("file") or not data.get("quote"):
        raise Refusal(f"{name}: a source needs a file and a quote.")
    page = str(data.get("page") or "").removesuffix(".0")
    if page and not page.isdecimal():
        raise Refusal(f"{name}: the source's page must be a whole number, not '{page}'.")
    return Source(str(data["file"]), int(page) if page else None, str(data["quote"]))
