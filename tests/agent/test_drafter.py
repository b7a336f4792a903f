import json
from pathlib import Path

import pytest

SHIP = """# {name}: a stratospheric airship

We consider a high-altitude platform (HAP) that operates at an altitude of {altitude}. The hull length is
{length} m, the hull diameter is {diameter} m, and the hull volume is {volume} m³. {more}
"""


def ship(name, length=150, diameter=38, volume=112_000, altitude="20 km", more=""):
    Path("papers").mkdir(exist_ok=True)
    Path(f"papers/{name.lower()}.md").write_text(SHIP.format(**locals()), encoding="utf-8")


@pytest.fixture
def ask(cli):
    def run(*arguments):
        if Path("papers").exists():
            assert cli("ingest", "papers").exit_code == 0
        data = json.loads(cli("ask", *arguments, "--json").stdout)
        return data, {row["name"]: row for row in data["parameters"]}

    return run


def test_with_no_documents_the_reference_design_answers_and_says_so(ask):
    data, rows = ask("propulsion at 20 km and 25 m/s")
    assert data["results"]["propulsion_power_w"] == pytest.approx(53_497.3, rel=1e-4)
    assert rows["hull_length"]["origin"] == "reference"
    assert "reference design" in data["cautions"][0]


def test_the_hull_comes_from_one_document_and_is_never_blended(ask):
    ship("Petrel", more="The tail drag correction factor is 1.3. The air density is 0.0889 kg/m³.")
    ship("Skua", 100, 25, 33_000, more="The motor efficiency is 0.9.")
    _, rows = ask("propulsion of Skua at 22 km")
    assert {row["source"]["file"] for row in rows.values() if row["source"]} == {"skua.md"}
    assert (rows["hull_length"]["value"], rows["tail_factor"]["origin"]) == (100, "assumed")
    _, rows = ask("propulsion at 22 km", "--from", "petrel")
    assert (rows["tail_factor"]["value"], rows["motor_efficiency"]["origin"]) == (1.3, "assumed")
    assert rows["air_density"]["value"] == pytest.approx(0.063727, rel=1e-4)


@pytest.mark.parametrize("words", ["in kW", "in kWh please", "with solar power", "Roughly"])
def test_a_word_that_is_no_name_never_changes_the_ship(ask, words):
    ship("Petrel", more="The motor efficiency is 0.9.")
    ship("Solar-skua", 100, 25, 33_000, more="Roughly, its solar power is given in kW and kWh.")
    assert ask(f"{words}: propulsion at 15 m/s")[1]["hull_length"]["value"] == 150


def test_an_indoor_blimp_never_answers_unasked_and_its_altitude_is_refused(ask):
    ship("Indoor", 3.2, 1.2, 2.4, "6 m")
    assert ask("propulsion at 20 km")[1]["hull_length"]["origin"] == "reference"
    assert "results" not in ask("propulsion", "--from", "indoor")[0]


def test_an_impossible_document_is_refused_until_the_user_mends_it(ask):
    ship("Petrel", volume=1_120_000)
    assert "cannot fit" in ask("propulsion at 20 km")[0]["refused"]
    assert "results" in ask("propulsion at 20 km with a volume of 112,000 m3")[0]


def test_the_document_that_gives_the_hull_gives_its_radio_too(ask):
    ship("Petrel", more="The carrier frequency is 3.5 GHz.")
    assert ask("how many users can 200 W serve?")[1]["carrier_frequency"]["value"] == 3.5e9


def test_passages_say_that_nothing_was_computed(cli):
    ship("Petrel", more="The envelope is a laminate of woven fibre between two films.")
    cli("ingest", "papers")
    assert cli("ask", "what is the envelope laminate made of?").stdout.startswith("Nothing was computed.")


def test_a_question_for_a_named_documents_parameter_leads_with_its_settled_value(cli):
    ship("Petrel", more="A subscale model had a hull length of 9 m.")
    cli("ingest", "papers")
    answer = cli("ask", "what is the hull length?", "--from", "petrel").stdout
    assert answer.startswith("It states hull_length 150 m (petrel.md p. 1)")


def test_an_aeroplanes_battery_is_not_set_into_the_reference_hull(ask):
    Path("papers").mkdir()
    Path("papers/wing.md").write_text("A solar HAPS aircraft. Its battery specific energy is 410 Wh/kg.")
    question = "does it get through the night of 21 December at 36 N"
    assert "states no hull" in ask(question, "--from", "wing")[0]["refused"]
    rows = ask(question, "--from", "wing", "--hull-length", "120")[1]
    assert rows["battery_specific_energy"]["value"] == 410 * 3600


def test_a_stated_value_that_a_default_stands_in_for_is_named(ask):
    ship("Petrel", more="The cruise speed is 18 m/s.")
    data, _ = ask("does it get through the night of 21 December at 36 N", "--from", "petrel")
    assert any("--airspeed '18 m/s'" in caution for caution in data["cautions"])


def test_a_documents_speed_is_not_the_operating_point(ask):
    ship("Petrel", more="The cruise speed is 18 m/s.")
    data, rows = ask("propulsion")
    assert "airspeed" not in rows
    assert "curve" in data["results"]


def test_check_verifies_a_quote_against_the_file_beside_the_table(cli):
    ship("Petrel")

    def check(value):
        source = {"file": "petrel.md", "page": 1, "quote": "the hull diameter is 38 m"}
        row = {"name": "hull_diameter", "value": value, "unit": "cm", "source": source}
        Path("papers/table.json").write_text(json.dumps({"parameters": [row]}))
        return cli("check", "papers/table.json").exit_code

    assert (check(3800), check(3900)) == (0, 3)
