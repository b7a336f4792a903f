"""The text of a data file: a text file's own, or each sheet of a workbook as CSV."""

import csv
import io
import re
from functools import lru_cache
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.parameters.text import MAX_TEXT_BYTES, read_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_EXPORT = "Save the station's rows as CSV, as with xarray's open_dataset(FILE).to_dataframe().to_csv(NEW)."
_NOT_TEXT = {
    (b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF"): f"NetCDF or HDF, which is not read. {_EXPORT}",
    (b"GRIB\x00",): f"GRIB, which is not read. {_EXPORT}",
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
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(False, preserve_errors=True)
                text = io.StringIO()
                csv.writer(text, lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
                pages.append((sheet.name, text.getvalue()))
    except CalamineError as error:
        raise HapagentError(f"{path} is not a readable workbook: {error}. Save it again as .xlsx.") from None
    return tuple(pages)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):  # a fourth decimal keeps 1.234 from looking like a grouped 1234
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")
    return str(getattr(cell, "value", cell))  # an error, such as #DIV/0!, has a value
