"""Tables as papers lay them out."""

import pytest

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import OtherRow, find_evidence
from hapagent.validators.grounding import check_grounding

TOPIC = "An airship whose antennas transmit, learning from episodes. Here h is the altitude."


def evidence(*rows):
    document = Document("paper.pdf", (Page(1, TOPIC + "\n\n" + "\n".join(f"| {row} |" for row in rows)),))
    found = find_evidence(document)
    assert all(check_grounding(row, document).status == "pass" for row in found.table)
    return found


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Parameter | Value", "Bandwidth | 10 MHz"], {"bandwidth": 1e7}),
        (
            ["Channel bandwidth (MHz) | 20", "Noise level [dBm] | −100"],
            {"bandwidth": 2e7, "noise_power": 1e-13},
        ),
        (["Hull length, m | 60", "Volume in m^3 | 7,200"], {"hull_length": 60, "hull_volume": 7200}),
        (
            ["Parameter | Value | Unit", "Altitude | 18 | km", "Motor efficiency | 0.9 | -"],
            {"altitude": 18e3, "motor_efficiency": 0.9},
        ),
        (
            ["Parameter | Unit | Value", "Length | m | 40", "Motor efficiency | % | 91"],
            {"hull_length": 40, "motor_efficiency": 0.91},
        ),
        (["Length | m | 40", "Diameter | m | 10"], {"hull_length": 40, "hull_diameter": 10}),
        (["Dimension | Value (ft)", "Hull length | 100"], {"hull_length": 30.48}),
        (
            ["Symbol | Description | Value", "W | Bandwidth | 1 MHz", "K | Number of users | 5"],
            {"bandwidth": 1e6, "num_users": 5},
        ),
        (
            ["Description | Symbol | Value", "Number of antennas | N | 16", "Rician factor | K | 9 dB"],
            {"num_antennas": 16, "rician_k": 9},
        ),
        (
            ["Symbol | Value | Meaning", "H | 90 m | UAV altitude", "β | 0.9 | Discount factor"],
            {"altitude": 90, "discount_factor": 0.9},
        ),
        (
            ["Altitude | 20 km | Number of UEs, K | 4", "Radius | 5 km | Tx power | 30 dBm"],
            {"altitude": 2e4, "num_users": 4, "transmit_power": 1},
        ),
        (["Antenna type | Omni | Bandwidth | 5 MHz"], {"bandwidth": 5e6}),
        (
            ["Number of UAVs; ground nodes | 6; 36", "Bandwidth; transmit power | 5 MHz; 30 dBm"],
            {"num_users": 36, "bandwidth": 5e6, "transmit_power": 1},
        ),
        (["(Weight, air density) | (40 N, 1.2 kg/m^3)"], {"air_density": 1.2}),
        (["Carrier frequency / bandwidth | 2 GHz / 20 MHz"], {"carrier_frequency": 2e9, "bandwidth": 2e7}),
        (["Length × diameter [m] | 34 × 9"], {"hull_length": 34, "hull_diameter": 9}),
        (["Number of antennas (N_x × N_y) | 12 × 12"], {"num_antennas": 144}),
        (["Length | 75 m (246 ft)", "Noise figure | 7 dB [12]"], {"hull_length": 75, "noise_figure": 7}),
        (["Envelope volume | ~5.5 m³", "Cruise speed | 12 ± 1 m/s"], {"hull_volume": 5.5, "airspeed": 12}),
        (["Noise Power | −170 dBm/Hz"], {"noise_psd": 1e-20}),
        (
            ["Learning rate (α) | 10^-3", "Episodes | 2,000", "No. of users | 12"],
            {"learning_rate": 1e-3, "episodes": 2000, "num_users": 12},
        ),
        (
            ["Carrier frequency | S-band (2 GHz)", "Orbit altitude | LEO, 600 km"],
            {"carrier_frequency": 2e9, "altitude": 6e5},
        ),
        (["Carrier frequency | f_c = 4 GHz"], {"carrier_frequency": 4e9}),
        (["B = 3 MHz | h = 70 m"], {"bandwidth": 3e6, "altitude": 70}),
        (["h | 300 m", "α | 0.5", "δ, NF | 0.1, 5 dB"], {"altitude": 300, "noise_figure": 5}),
        (
            ["Length (m) | Diameter (m) | Mass (kg)", "50 | 12.5 | 900"],
            {"hull_length": 50, "hull_diameter": 12.5},
        ),
        (
            ["Parameter | h | f_c | B", "Value | 100 m | 2 GHz | 1 MHz"],
            {"altitude": 100, "carrier_frequency": 2e9, "bandwidth": 1e6},
        ),
        (
            ["Parameter | Case 1 | Case 2", "Bandwidth | 5 MHz | 5 MHz", "Altitude | 1 km | 2 km"],
            {"bandwidth": 5e6},
        ),
        (["Parameter | Ship A | This work", "Length | 200 m | 120 m"], {"hull_length": 120}),
        (["Parameter | Range | Default", "Number of users | 10–50 | 20"], {"num_users": 20}),
        (["Simulation parameters | ", "Name | Value | Unit", "Bandwidth | 2 | MHz"], {"bandwidth": 2e6}),
        (["Propeller | ", "Diameter | 2 m", "Hull | ", "Length | 50 m"], {"hull_length": 50}),
        (
            [
                "Altitude | 50–150 m",
                "Transmit power | {5, 10, 15} dBm",
                "Speed | [0, 20] m/s",
                "Users | 10, 20, 30",
            ],
            {},
        ),
        (
            ["UAV | Speed | 9 m/s", "BS | Antennas | 8", " | Height | 25 m"],
            {"airspeed": 9, "num_antennas": 8},
        ),
        (["Transmit power | UAV | 1 W", " | BS | 10 W"], {}),
        (["Parameter | UAV | User", "Height | – | 1.5 m"], {}),
        (["Height of UAV-BS | 90 m", "Max episode | 400"], {"altitude": 90, "episodes": 400}),
        (["Major axis | 3 m", "Minor axis | 90 cm"], {"hull_length": 3, "hull_diameter": 0.9}),
        (["h, z | 40 m"], {"altitude": 40}),
        (["Length | 75 m", "Height | 17 m"], {"hull_length": 75}),
        (["M, h | 7,3km", "Bandwidth | 2,5 MHz"], {"altitude": 3000, "bandwidth": 2.5e6}),
        (["Length [m] | Lift [kg]", "30 | 200", "35 | 290"], {}),
        (
            [
                "Funnel diameter | 180 mm",
                "Closing speed | 0.2 m/s",
                "CPU frequency | 1 GHz",
                "BS height | 25 m",
            ],
            {},
        ),
        (["Altitude | 100", "Bandwidth | 6", "Learning rate | 0.1/t"], {}),
    ],
)
def test_each_value_gets_its_own_name_and_unit(rows, expected):
    values = evidence(*rows).table.values()
    values.pop("propeller_diameter", None)
    assert values == pytest.approx(expected, rel=1e-6, abs=0)


def test_cases_side_by_side_are_rivals():
    table = evidence("Parameter | Small | Large", "Hull length | 30 m | 60 m").table
    assert not table.rows
    assert [row.value for row in table.candidates] == [30, 60]


def test_the_other_rows_of_a_parameter_table_are_listed_as_written():
    found = evidence("Parameter | Value", "Bandwidth | 10 MHz", "Mini-batch | 64", "Optimiser | Adam")
    assert found.others == (OtherRow("Mini-batch", "64", 1), OtherRow("Optimiser", "Adam", 1))


@pytest.mark.parametrize("note", ["* In thousands.", "^[1] Per run.\n\n^[2] × 10^3", "Note: counts in '000."])
def test_a_scale_in_a_note_under_the_table_withholds_its_values(note):
    text = f"{TOPIC}\n\n| Parameter | Value |\n| Number of episodes* | 25 |"
    assert find_evidence(Document("a.pdf", (Page(1, text),))).table["episodes"] == 25
    assert "episodes" not in find_evidence(Document("a.pdf", (Page(1, f"{text}\n\n{note}"),))).table


@pytest.mark.parametrize("row", ["Transmit power | dBm | (3.0)", "Air density, 10 ρ / (kg m^-3) | 1.04"])
def test_a_convention_that_may_change_the_value_withholds_it(row):
    assert [each.name for each in evidence("Hull length | 90 m", row).table] == ["hull_length"]
