"""A paper against physics and against itself."""

from pathlib import Path

import pytest

from hapagent.agent.extract import extract


def faults(text):
    Path("paper.md").write_text(f"# An airship\n\n{text}\n", encoding="utf-8")
    return {check.name: check for check in extract("paper.md").checks if check.status != "pass"}


@pytest.mark.parametrize(
    ("text", "name", "status"),
    [
        (
            "The altitude is 20 km and the air density is 1.225 kg/m³.",
            "air density matches the altitude",
            "fail",
        ),
        (
            "The length is 140 m, the diameter is 34 m and the volume is 850,000 m³.",
            "hull volume fits its box",
            "fail",
        ),
        (
            "The bandwidth is 10 MHz and the noise power is −130 dBm.",
            "noise power is at least thermal",
            "fail",
        ),
        ("The motor efficiency is 1.2.", "motor efficiency is in range", "fail"),
        ("The noise power is −174 dBm.", "noise power is in range", "warn"),
        ("The radio sends 200 mW (53 dBm).", "dBm matches watts", "fail"),
        ("It sends 30 dBm, i.e., 10 W.", "dBm matches watts", "fail"),
        ("- output = 200 mW\n- output = 52.98 dBm", "dBm matches watts", "fail"),
        ("It floats at 20 km (45,000 ft).", "length is converted rightly", "warn"),
        (
            "The hull length is 140 m.\n\n| Name | Value |\n|---|---|\n| Length | 150 m |",
            "hull length has one value",
            "warn",
        ),
    ],
)
def test_a_fault_is_found(text, name, status):
    assert {name: check.status for name, check in faults(text).items()} == {name: status}


@pytest.mark.parametrize(
    "text",
    [
        "The altitude is 20 km and the air density is 0.0889 kg/m³.",
        "The radio sends 200 mW (23 dBm) from 20 km (65,000 ft).",
        "- output = 200 mW\n- input = 3 dBm",
        "The transmit power of the UAV is 1 W. The transmit power of the BS is 10 W.",
        "The cruise speed is 10 m/s. The maximum speed is 20 m/s.",
        "The altitude is 20 km. When the altitude is 22 km, the rate drops.",
        "The number of users is 5. The number of users is 10. The number of users is 20.",
        "The total is 500 mW + 500 mW = 1 W.",
    ],
)
def test_a_sound_paper_has_no_fault(text):
    assert faults(text) == {}


def test_a_wrong_conversion_is_given_with_the_right_one():
    message = faults("The radio sends 200 mW (52.98 dBm).")["dBm matches watts"].message
    assert message == "paper.md p. 1 equates 52.98 dBm with 200 mW, which is 23.01 dBm."


def test_a_single_antenna_is_no_misprint():
    assert faults("The bandwidth is 5 MHz. The number of transmit antennas is 1.") == {}
