import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hapagent.agent.llm.origins import Basis, Origins
from hapagent.agent.llm.writing import write
from hapagent.errors import HapagentError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import given_text
from hapagent.parameters.table import Table

RESULTS = {"propulsion_power_w": 12_000.0, "airspeed_m_s": 18.0, "num_users": 9, "drag_n": [100.0, 250.0]}


def origins(question):
    found = Origins([question])
    found.add_result(Table(), RESULTS, Basis())
    return found


def read(question, name, text):
    return origins(question).given(CATALOGUE[name], text, Basis())


@pytest.mark.parametrize(
    ("question", "name", "text", "value"),
    [
        ("a 36-knot headwind", "airspeed", "36 knots", 18.52),
        ("at 65,000 ft", "altitude", "19812 m", 19_812),
        ("it is 46 ft 6 in wide", "hull_diameter", "46 ft 6 in", 14.173),
        ("from 10 to 20 m/s", "airspeed", "10 m/s", 10),
        ("twenty five users", "num_users", "25", 25),
        ("a 12x12 array", "num_antennas", "12x12", 144),
        ("at 35 S", "latitude", "-35", -35),
        ("at 35°N", "latitude", "35 N", 35),
        ("over the equator", "latitude", "0", 0),
        ("only 80% efficient", "motor_efficiency", "0.8", 0.8),
        ("noise of −174 dBm/Hz", "noise_psd", "-174 dBm/Hz", 3.981e-21),
        ("air of 0.088 kg/m³", "air_density", "0.088 kg/m3", 0.088),
        ("what is left of 30 kW", "comm_power", "30 kW - r1.propulsion_power", 18_000),
        ("30 kW, less 2 kW", "comm_power", "30 kW-r1.propulsion_power-2 kW", 16_000),
        ("a third faster", "airspeed", "r1.airspeed * (1 + 1/3)", 24),
        ("10% slower", "airspeed", "0.9 * r1.airspeed", 16.2),
        ("10% slower", "airspeed", "r1.airspeed * (1 - 10%)", 16.2),
        ("half as fast", "airspeed", "r1.airspeed / 2", 9),
        ("for a day", "battery_energy", "r1.propulsion_power * 24 h", 288 * 3.6e6),
        ("3 dB more", "comm_power", "r1.propulsion_power * linear(3 dB)", 23_943),
        ("", "comm_power", "r1.drag[1] * r1.airspeed", 4500),
        ("5 kW each", "num_users", "floor(r1.propulsion_power / 5 kW)", 2),
        ("a radius of 10 m", "array_area", "pi * (10 m)**2", 100 * math.pi),
    ],
)
def test_a_value_with_an_origin_is_read(question, name, text, value):
    assert read(question, name, text) == pytest.approx(value, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("question", "text", "stored"),
    [
        ("10% longer", "+10%", "x1.1"),
        ("double it", "x2", "x2.0"),
        ("100 to 140 m", "100:140:10 m", "100:140:10"),
    ],
)
def test_changes_and_ranges_have_origins_too(question, text, stored):
    assert given_text(read(question, "hull_length", text)) == stored


@pytest.mark.parametrize(
    ("question", "name", "text"),
    [
        ("at 20 km", "altitude", "20"),
        ("at 20 km", "airspeed", "20 m/s"),
        ("20 users", "airspeed", "20 m/s"),
        ("at 120 m", "hull_length", "20 m"),
        ("1.5k kg", "payload_mass", "1.5 kg"),
        ("twenty five users", "num_users", "5"),
        ("at 35 S", "latitude", "35"),
        ("at 18 km", "altitude", "18, 22 km"),
        ("a longer hull", "hull_length", "+10%"),
        ("at 35 knots", "airspeed", "18 m/s"),
        ("", "num_users", "1 + 1 + 1"),
        ("", "airspeed", "r1.airspeed * 1.2"),
        ("", "airspeed", "r1.propulsion_power"),
        ("", "airspeed", "r2.airspeed"),
        ("", "drag", "r1.drag"),
        ("25 mm/h", "num_users", "r1.num_users * 25 mm/h"),
        ("2 kg", "comm_power", "r1.propulsion_power + 2 kg"),
        ("", "num_users", "r1.num_users ** 9 ** 9"),
        ("", "num_users", "r1.num_users / (1 - 1)"),
        ("", "num_users", "r1.num_users.real + len('a')"),
        ("", "num_users", "(" * 400 + "r1.num_users" + ")" * 400),
    ],
)
def test_a_value_without_one_is_refused(question, name, text):
    with pytest.raises(HapagentError):
        read(question, name, text)


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("At 20 km it needs {r1.propulsion_power}.", "At 20 km it needs 12 kW."),
        ("Yes. It holds {r1.airspeed} km/h.", "Yes. It holds 64.8 km/h."),
        ("Drag rises by {r1.drag[1] / r1.drag[0] - 1}%.", "Drag rises by 150%."),
        ("It serves {r1.num_users} in all, with Q3E.", "It serves 9 in all, with Q3E."),
    ],
)
def test_code_fills_in_each_number(template, text):
    assert write(template, origins("at 20 km"), {}, []).text == text


@pytest.mark.parametrize(
    "typed",
    ["20 kW", "ninety kW", "twice that", "７ kW", "٧ kW", "x99kW", "½ of it", "{r1.num_users}{r1.num_users}",
     "{r1.num_users}.{r1.num_users}", "-{r1.airspeed}", "{r1.num_users} thousand", "{r1.num_users} kW", "[1]",
     "{20 km}0", "{1 + 1}", "one kW"],
)  # fmt: skip
def test_a_number_that_the_model_types_is_refused(typed):
    with pytest.raises(HapagentError):
        write(f"It holds {{r1.airspeed}} with {typed} to spare.", origins("at 20 km"), {}, [])


PIECES = [
    "{",
    "}",
    "[[",
    "]]",
    "r1.airspeed",
    "{r1.airspeed}",
    " ",
    "7",
    ".",
    "*",
    "/",
    "(",
    ")",
    "_",
    "^",
    "e",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_brings_in_a_digit_of_the_models_own(text):
    try:
        written = write(f"It holds {{r1.airspeed}} {text}", origins("How fast?"), {}, [])
    except HapagentError:
        return
    assert not re.search("7", written.text)
