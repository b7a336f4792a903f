"""Workbooks, CSV files and LaTeX archives as documents."""

import json
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.readers import read_document

ROWS = [
    ["Skua stratospheric airship"],
    [],
    ["Parameter", "Value", "Unit"],
    ["Float altitude", 18.5, "km"],
    ["Hull length", 101.125, "m"],
    ["DoD", 75, "%"],
    ["Payload power", "#DIV/0!", "kW"],
]
VALUES = {"altitude": 18_500, "hull_length": 101.125, "depth_of_discharge": 0.75}


def test_each_visible_sheet_of_a_workbook_is_a_page():
    book = Workbook()
    book.active.append(["Notes on the airship"])
    design, old = book.create_sheet("Design"), book.create_sheet("Old")
    for row in ROWS:
        design.append(row)
    old.append(["Hull length", 80, "m"])
    old.sheet_state = "hidden"
    book.save("ship.xlsx")
    table = find_evidence(read_document(Path("ship.xlsx"))).table
    assert table.values() == VALUES
    assert table.row("altitude").source.page == 2


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_a_csv_file_reads_the_same_in_any_dialect(separator, mark):
    Path("ship.csv").write_text("\r\n".join(separator.join(map(str, row)).replace(".", mark) for row in ROWS))
    assert find_evidence(read_document(Path("ship.csv"))).table.values() == VALUES


def test_an_archive_or_a_csv_file_is_ingested_only_if_it_is_named(cli):
    Path("papers").mkdir()
    Path("papers/ship.csv").write_text("\n".join(",".join(map(str, row)) for row in ROWS))
    with zipfile.ZipFile("papers/source.zip", "w") as archive:
        text = "The stratospheric airship flies at 20 km. Its hull length is 90 m."
        archive.writestr("main.tex", rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")

    def statuses(*paths):
        return [file["status"] for file in json.loads(cli("ingest", *paths, "--json").stdout)["files"]]

    assert statuses("papers") == ["skipped", "skipped"]
    assert statuses("papers/ship.csv", "papers/source.zip") == ["added", "added"]
    assert statuses("papers") == ["unchanged", "unchanged"]
