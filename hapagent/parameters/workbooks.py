"""The text of a data file: a text file's own, or each sheet of a workbook as CSV."""

import csv
import io
import re
import warnings
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import Any

from hapagent.errors import HapagentError
from hapagent.parameters.text import MAX_TEXT_BYTES, read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_NETCDF = (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")
_NOT_TEXT = {
    _NETCDF: "NetCDF or HDF, which is read only for winds, from a file that ends in .nc. Save it as CSV.",
    (b"GRIB\x00",): "GRIB, which is not read. Download it as NetCDF, or convert it with grib_to_netcdf.",
    (b"PK\x03\x04", b"\x1f\x8b"): "an archive or a workbook. Unpack it, or end its name in .xlsx or .ods.",
}


def read_pages(path: Path) -> tuple[tuple[str, str], ...]:
    """The name and text of each visible sheet. A text file is one sheet without a name."""
    try:
        with path.open("rb") as file:
            if path.suffix.lower() in WORKBOOK_SUFFIXES:
                return _workbook(path, file.read(MAX_TEXT_BYTES + 1))
            start = file.read(8)
    except OSError as error:
        raise HapagentError(f"Cannot read {path}: {error.strerror}.") from None
    for marks, what in _NOT_TEXT.items():
        if start.startswith(marks):
            raise HapagentError(f"{path} is {what}")
    return (("", read_text(path)),)


@lru_cache(maxsize=1)
def _workbook(path: Path, data: bytes) -> tuple[tuple[str, str], ...]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if len(data) > MAX_TEXT_BYTES:
        raise HapagentError(f"{path} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for a workbook.")
    pages = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        formats = _number_formats(path, data)
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(False, preserve_errors=True)
                for (row, column), code in formats.get(sheet.name, {}).items():
                    rows[row][column] = _as_shown(rows[row][column], code)
                text = io.StringIO()
                csv.writer(text, lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
                pages.append((sheet.name, text.getvalue()))
    except CalamineError as error:
        raise HapagentError(f"{path} is not a readable workbook: {error}. Save it again as .xlsx.") from None
    return tuple(pages)


def _number_formats(path: Path, data: bytes) -> dict[str, dict[tuple[int, int], str]]:
    """By sheet, row and column, the formats that show a number with a unit, as `0 "kt"` and `0%` do."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {"xl/styles.xml", "styles.xml", "content.xml"} & set(archive.namelist())
        styles = b"".join(archive.open(part).read(1_000_000) for part in parts)
    for style in re.findall(rb"(?s)<number:number-style.*?</number:number-style>", styles):
        if re.search(rb"<number:text>[^<]*[A-Za-z]", style):
            raise HapagentError(f"{path} shows units through its cells' formats. Save it as .xlsx or CSV.")
    if not re.search(rb'numFmtId="(9|10)"|formatCode="[^"]*(%|&quot;|\\[A-Za-z])', styles):
        return {}
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # of features that it would lose in saving
        sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some writers state a wrong size
        return {
            sheet.title: {
                (cell.row - 1, cell.column - 1): cell.number_format
                for row in sheet.iter_rows()
                for cell in row
                if type(cell.value) in (int, float) and re.search(r'["%\\]', cell.number_format)
            }
            for sheet in sheets
        }


def _as_shown(value: Any, code: str) -> str:
    """A number with all its digits, and with the words and scale that its format gives it."""
    first = re.sub(r'("[^"]*"|\\.)|\[.*?\]|[_*].|;.*', r"\1", code)
    parts = re.fullmatch(r'((?:"[^"]*"|\\.|[^0#?"\\])*?)(General|[0#?][0#?.,]*(?:[Ee][-+]0+)?)(.*)', first)
    if not parts or type(value) not in (int, float):
        return _cell_text(value)
    percent = 100 if "%" in re.sub(r'"[^"]*"|\\.', "", first) else 1
    thousands = len(parts[2]) - len(parts[2].rstrip(","))
    before, after = (re.sub(r'["\\]', "", part).strip() for part in (parts[1], parts[3]))
    return f"{before}{_cell_text(value * percent / 1000**thousands)} {after}".strip()


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):  # a fourth decimal keeps 1.234 from looking like a grouped 1234
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, has a value
