"""Markdown as other programs convert it from PDF, with the damage that they leave."""

from pathlib import Path

import pytest

from hapagent.agent.extract import extract

TOPIC = "# A UAV in flight whose wireless antennas transmit, and learning from episodes"


def values(text):
    Path("paper.md").write_text(f"{TOPIC}\n\n{text}\n", encoding="utf-8")
    return extract("paper.md").table.values()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The drone keeps to an altitude of\n\nH = 70 m.", {"altitude": 70}),
        ("We set the noise power as σ2n =\n\n−90 dBm.", {"noise_power": 1e-12}),
        (
            "Total power budget\n\nPmax = 4 W Noise power\n\nσ2 = −80 dBm",
            {"transmit_power": 4, "noise_power": 1e-11},
        ),
        ("The UA Vs cruise at a height of H = 60 m.", {"altitude": 60}),
        (
            "The band- width is 7 MHz and the discount factor $^{γ}$ is 0.7.",
            {"bandwidth": 7e6, "discount_factor": 0.7},
        ),
        ("| Name | Value |\n|-|-|\n| Thenumber of BSantennas | 12 |", {"num_antennas": 12}),
        ("The A WGN power is−70dBm.", {"noise_power": 1e-10}),
        ("The noise density is 10−19 W/Hz.", {"noise_psd": 1e-19}),
        ("The learning rate is $10^{-}3$.", {"learning_rate": 1e-3}),
        ("We set the transmit power as Ptotal = 2 W.", {"transmit_power": 2}),
        ("| Name | Value |\n|-|-|\n| Carrierfrequency | 6GHz |", {"carrier_frequency": 6e9}),
        (
            "| Name | Value |\n|-|-|\n| Carrier frequency Bandwidth | 3.5 GHz 50 MHz |",
            {"carrier_frequency": 3.5e9, "bandwidth": 5e7},
        ),
        (
            "Table 2 Settings T 40 s v0 4.03 m/s Vmax 22 m/s B 3 MHz rho 1.225 kg/m3",
            {"airspeed": 22, "bandwidth": 3e6, "air_density": 1.225},
        ),
    ],
)
def test_a_damaged_statement_is_read_as_it_was_printed(text, expected):
    assert values(text) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bandwidth: 5 MHz\n\nlr = 0.01", {"bandwidth": 5e6, "learning_rate": 0.01}),
        ("Power for the motor\n\naltitude = 900 m", {"altitude": 900}),
        ("The transmit power is 10−20 W.", {}),
        ("Run it with\n\n```\n--episodes 10\n```", {}),
    ],
)
def test_undamaged_text_is_left_as_it_is(text, expected):
    assert values(text) == pytest.approx(expected)
