"""`hapagent extract`."""

import json
from pathlib import Path

import pytest

SHIP = """# A stratospheric airship

| Parameter | Value |
|---|---|
| Altitude | 20 km |
| Hull length | 120 m |
| Hull diameter | 30 m |
| Paint | 40 kg |

The transmit powers of the relay and the gateway are 1 W and 10 W, respectively.
"""


@pytest.fixture(autouse=True)
def papers():
    Path("papers").mkdir()
    Path("papers/ship.md").write_text(SHIP)
    Path("papers/other.txt").write_text("The airship's altitude is 65,617 ft and the hull length is 300 ft.")


def test_one_document_gives_cited_rows_rivals_other_rows_and_what_is_missing(cli):
    result = cli("extract", "papers/ship.md")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert 'hull length 120 m p. 1 "Hull length | 120 m"' in lines
    assert "Paint 40 kg p. 1" in lines
    assert any(line.startswith("transmit power 10 W") for line in lines)
    assert any(line.startswith("propulsion hull volume") for line in lines)


def test_the_json_has_one_row_a_name_and_passes_check(cli):
    output = cli("extract", "papers/ship.md", "--json").stdout
    data = json.loads(output)
    values = {row["name"]: row["value"] for row in data["parameters"]}
    assert values == {"altitude": 20_000, "hull_length": 120, "hull_diameter": 30}
    assert sorted(row["value"] for row in data["candidates"] if "probability" not in row) == [1, 10]
    assert "hull_volume" in data["missing"]["propulsion"]
    Path("table.json").write_text(output)
    assert cli("check", "table.json").exit_code == 0
    Path("table.json").write_text(output.replace("120.0", "125.0"))
    assert cli("check", "table.json").exit_code == 3


def test_several_documents_are_compared_in_common_units(cli):
    files = ("papers/ship.md", "papers/other.txt")
    assert json.loads(cli("extract", *files, "--json").stdout)["disagreements"] == ["hull_length"]
    lines = [" ".join(line.split()) for line in cli("extract", *files).stdout.splitlines()]
    assert "≠ hull length 120 m (p. 1) 91.44 m (p. 1)" in lines
    assert "altitude 20 km (p. 1) 20 km (p. 1)" in lines


def test_a_failed_check_is_a_result_and_not_an_error(cli):
    Path("note.md").write_text("The transmit power is 200 mW (53 dBm).")
    result = cli("extract", "note.md")
    assert result.exit_code == 0
    assert "Failed: note.md p. 1 equates 53 dBm with 200 mW" in result.stdout


def test_an_unreadable_file_is_named_and_the_others_are_still_shown(cli):
    result = cli("extract", "absent.pdf", "papers/ship.md")
    assert result.exit_code == 1
    assert "absent.pdf" in result.stderr
    assert "120 m" in result.stdout
