import json
from pathlib import Path

import pytest

from hapagent.errors import HapagentError
from hapagent.parameters.files import read_table
from hapagent.parameters.sheets import Column, read_sheet
from hapagent.parameters.units import DATA_RATE, LENGTH

DESIGN = {"altitude": 20_000, "hull_volume": 85_000, "motor_efficiency": 0.85}
ROWS = [("altitude", 20, "km"), ("hull_volume", 85_000, "m³"), ("motor_efficiency", 85, "%")]


def written(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        (
            "a.json",
            json.dumps({"parameters": [{"name": n, "value": v, "unit": u} for n, v, u in ROWS]}),
            "utf-8-sig",
        ),
        ("a.json", '{"Altitude": "20km", "hull-volume": 85000, "motor_efficiency": 0.85}', "utf-16"),
        (
            "a.toml",
            '[parameters]\naltitude = "20 km"\nvolume = 85000\nmotor_efficiency = {value = 85, unit = "%"}',
            "utf-8",
        ),
        (
            "a.csv",
            'name,value,unit\naltitude,20,km\nhull_volume,"85,000",m3\nmotor_efficiency,0.85,\n',
            "utf-8",
        ),
        (
            "A.CSV",
            "Our ship;;\r\n\r\nParameter;Value;Units\r\nAltitude;20;km\r\n;;\r\n"
            "Hull volume;85.000;m³\r\nmotor efficiency;0,85;-\r\n",
            "cp1252",
        ),
        (
            "a.toml",
            'altitude = "20 km"\n[hull]\nvolume = 85e3\n[drive]\nmotor_efficiency = {value = 85, unit = "%"}',
            "utf-8",
        ),
        (
            "a.toml",
            'title = "Ours"\naltitude = 2e4\n[parameters]\nvolume = 85e3\nmotor.efficiency = 0.85',
            "utf-8",
        ),
        *(
            (
                "a.csv",
                f"name,why,value,{header}\naltitude,a,20,km\nvolume,b,85000,\nmotor efficiency,c,85,%",
                "utf-8",
            )
            for header in ("Unit of measure", "UoM", "")
        ),
        ("a.csv", "name,value\nAltitude (km),20\nvolume [m3],85000\nmotor efficiency (%),85", "utf-8"),
        ("a.tsv", "name\tvalue\naltitude\t20 km\nhull_volume\t85000\nmotor_efficiency\t85%", "utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(name, text, encoding):
    assert read_table(written(name, text, encoding)).table.values() == pytest.approx(DESIGN)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"altitude": 1, "altitude": 2}', "twice"),
        ("a.json", '{"altitude": NaN}', "not a number"),
        ("a.json", '{"altitude": null}', "not a number"),
        ("a.json", "[1]", "name and a value"),
        ("a.json", "{", "not valid JSON"),
        ("a.json", '[{"name": "altitude", "value": "20 km", "unit": "ft"}]', "not a unit"),
        ("a.toml", "[gondola]\nlength = 5", "'gondola length' is not a parameter"),
        ("a.json", '{"altitude": 2, "parameters": [{"name": "altitude", "value": 1}]}', "both"),
        ("a.toml", "altitud = 3", "Did you mean altitude"),
        ("a.toml", "altitud = 3\n[parameters]\nairspeed = 9", "Did you mean altitude"),
        ("a.toml", "[parameters]\nairspeed = 9\n[optoins]\ngeometric = true", "optoins"),
        ("a.json", '{"parameters": [], "date": "21 June"}', "'date' is not a parameter"),
        ("a.json", '{"parameters": [], "options": "geometric"}', "pairs"),
        ("a.json", '[{"name": "hull_length", "value": 150, "units": "ft"}]', "Did you mean unit"),
        ("a.csv", "name,value\naltitude,20 km\naltitude,21 km", "both"),
        ("a.csv", "name;value\nhull_volume;85.000", "decimal sign"),
        ("a.csv", "name,value\nhull_volume,85,000", "more cells"),
        ("a.csv", "name,value,unit\nhull_volume,85,000", "not a unit|more cells"),
        ("a.csv", "name,value,unit\naltitude,20 km,ft", "unit"),
        ("a.csv", "value,name\n#DIV/0!,altitude", "line 2"),
        ("a.csv", "name,value,unit\naltitude (ft),20,km", "another"),
        ("a.csv", "name,value,UoM\naltitude,20,km\nairspeed,20,kg", "line 3"),
        ("a.csv", "", "no header"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(name, text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_table(written(name, text))


@pytest.mark.parametrize(
    "text",
    [
        "x_m,rate_bps\n1500,30000000\n-250.5,6e7\n",
        "Users\n\nRate [Mbit/s];X (km)\n30;1,5\n\n60;-0,2505\n",
        "  x    rate\n  1500   30e6\n  -250.5  60e6\n",
        'x_m,rate_bps\n"1,500","30,000,000"\n−250.5,"60,000,000"\n',
    ],
)
def test_columns_are_found_by_name_and_converted_by_their_header(text):
    sheet = read_sheet(written("u.csv", text), [Column("x", LENGTH), Column("rate", DATA_RATE)])
    assert sheet.numbers("x") == pytest.approx([1500, -250.5])
    assert sheet.numbers("rate") == pytest.approx([3e7, 6e7])


def test_a_file_names_its_study_in_any_letter_case():
    assert read_table(written("a.toml", 'study = "Q3E"')).study == "q3e"


def test_what_commands_print_as_json_reads_back_as_a_table(cli):
    written("ship.md", "# A stratospheric airship\n\nThe airship's hull length is 150 m.\n")
    for command in (
        ("ask", "drag of a 150 m hull at 10 m/s"),
        ("solve", "propulsion", "--hull-length", 150, "--airspeed", 500),
        ("tables", "show", 1),
        ("extract", "ship.md"),
    ):
        assert read_table(written("a.json", cli(*command, "--json").stdout)).table["hull_length"] == 150
