import csv
import json
import os
import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import hapagent
from hapagent.parameters.files import read_table
from hapagent.parameters.table import Row, Source, Table
from hapagent.report.export import Export
from hapagent.report.save import export_table

AWKWARD = st.text("=+-@'\"|\\*_`[]()<>&$#%{}~^!,;:a1µ ", min_size=1).map(lambda t: " ".join(t.split()) or "a")


def noted(note):
    return Table((Row("latitude", -30.0, "assumed", note=note),))


def test_a_csv_in_another_folder_passes_check_and_gives_the_same_numbers(cli, design, monkeypatch):
    os.mkdir("out")
    flags = ["--params", design(), "--airspeed", "40kn", "--export-table", "out/t.csv", "--json"]
    first = json.loads(cli("solve", "propulsion", *flags).stdout)
    monkeypatch.chdir("out")
    assert cli("check", "t.csv").exit_code == 0
    assert hapagent.solve("propulsion", params="t.csv").results == first["results"]


def test_what_a_csv_cannot_hold_is_named(cli):
    result = cli("solve", "propulsion", "--airspeed", "5:25:5", "--geometric", "--export-table", "t.csv")
    assert " ".join(result.stderr.split()).endswith("leaves out: --airspeed 5:25:5")


@pytest.mark.parametrize(
    ("want", "inputs"),
    [
        ("link", {"uplink": True, "terminal": "iot", "indoors": True, "elevation_angle": 10}),
        ("link", {"terminal": "vsat", "practical_rate": "100Mbps"}),
        ("snr", {"environment": "urban", "blocked": True}),
        ("lift", {"vehicle": "balloon", "gas": "hydrogen", "hull_diameter": 15}),
        ("propulsion", {"vehicle": "aircraft", "airspeed": 25, "geometric": True}),
        ("battery_mass", {"storage": "fuel-cell", "load_power": 1000, "duration": "10h"}),
        ("pfd_margin", {"eirp": "20dBm", "pfd_mask": "0=-145, 25=-127", "elevation_angle": 10}),
    ],
)
def test_a_csv_reruns_with_its_options(cli, want, inputs):
    first = hapagent.solve(want, **inputs)
    export_table(first, "t.csv")
    again = hapagent.solve(want, params="t.csv")
    assert dict(again.asked) == pytest.approx(dict(first.asked)) and again.options == first.options
    assert not any("run with" in row.note for row in again.table)
    assert cli("check", "t.csv").exit_code == 0


def test_a_csvs_options_reach_other_studies_and_give_way_to_what_lies_on_top():
    lifts = {}
    for gas in ("helium", "hydrogen"):
        answer = hapagent.solve("lift", vehicle="balloon", gas=gas, hull_diameter=15)
        lifts[gas] = answer.results["lift_kg"]
    export_table(answer, "t.csv")
    export_table(hapagent.solve("lift", vehicle="airship", hull_diameter=15), "ship.csv")
    assert hapagent.solve("gas_volume", params="t.csv").results["gas_volume_m3"] == pytest.approx(1767.146)
    assert hapagent.solve("air_density", params="t.csv").results
    assert hapagent.solve("lift", params="t.csv", gas="helium").results["lift_kg"] == pytest.approx(
        lifts["helium"]
    )
    assert hapagent.solve("lift", params=["t.csv", "ship.csv"]).options["vehicle"] == "airship"
    hapagent.save_design("ball", params="t.csv")
    assert hapagent.solve("lift", design="ball").results["lift_kg"] == pytest.approx(lifts["hydrogen"])


def test_rival_values_are_still_unsettled_when_read_again():
    rivals = (Row("hull_length", 140.0, "user"), Row("hull_length", 150.0, "user"))
    export_table(Table(noted("").rows, rivals), "t.csv")
    assert read_table(Path("t.csv")).table == Table(noted("").rows, rivals)


@settings(max_examples=40)
@given(AWKWARD)
def test_csv_text_is_no_formula_and_reads_back_whole(note):
    export_table(noted(note), "t.csv")
    (row,) = csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines())
    assert row["note"][0] not in "=+-@" and row["value"] == "-30.0"
    assert read_table(Path("t.csv")).table == noted(note)


@given(AWKWARD)
def test_markdown_renders_text_as_it_is(note):
    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(Export(noted(note), {}).markdown())
    cell = BeautifulSoup(rendered, "lxml")("td")[2]
    assert cell.text == f"assumed: {note}" and not cell.find()


def test_latex_escapes_its_special_signs():
    text = Export(noted("5% & $x_1 #2 \\input{a}\n\nµ"), {}).latex()
    assert r"5\% \& \$x\_1 \#2 {\textbackslash}input\{a\} {\textmu} \\" in text


def test_latex_typesets_signs_and_powers_of_ten():
    table = noted("").with_defaults([Row("air_viscosity", 1.4e-5, "user")])
    text = Export(table, {}).latex()
    assert "$-$30" in text and r"1.4$\times10^{-5}$" in text


def test_latex_cites_entries_that_invent_nothing(design):
    params = design("Gannet_v2.md", ["Gannet & Co", "arXiv:2501.01234", *design.lines[1:]])
    table, sources = export_table(hapagent.solve("propulsion", params=params), "t.tex")
    key = re.search(r"hull length & 150 m & \\cite\[p.~1\]\{(gannet-v2-\w+)\}", table.read_text())[1]
    entry = sources.read_text().partition(f"@misc{{{key},")[2]
    assert r"title = {{Gannet \& Co}}" in entry and "eprint = {2501.01234}" in entry
    assert "author" not in entry and "year" not in entry


def test_a_new_export_keeps_the_entries_that_the_user_completed(design):
    (sources,) = export_table(hapagent.solve("propulsion", params=design()), "t.bib")
    completed = sources.read_text().replace("  title", "  author = {Ann},\n  title")
    sources.write_text(completed)
    for name in ("note.md", "other.md"):
        export_table(hapagent.solve("propulsion", params=design(name)), sources)
    assert sources.read_text().startswith(completed) and sources.read_text().count("@misc") == 2


def test_documents_of_one_name_get_keys_of_their_own():
    rows = [
        Row(name, 1.0, "document", Source(file, 1, "1 m"))
        for name, file in (("hull_length", "a/note.md"), ("hull_diameter", "b/note.md"))
    ]
    text = export_table(Table(tuple(rows)), "t.bib")[0].read_text()
    assert len(set(re.findall("@misc.*", text))) == 2


def test_a_stored_table_and_an_extraction_export_too(cli, design):
    cli("ask", "propulsion from 5 to 25 m/s", "--params", design())
    assert cli("tables", "export", 1, "stored.md").exit_code == 0
    assert "| airspeed | 5 m/s to 25 m/s | swept |" in Path("stored.md").read_text()
    assert cli("extract", "note.md", "--export-table", "read.csv").exit_code == 0
    assert read_table(Path("read.csv")).table["motor_efficiency"] == pytest.approx(0.88)
    assert cli("check", "read.csv").exit_code == 0
