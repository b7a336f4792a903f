"""A saved run describes the same design and link in whichever study it is used."""

import json

import pytest

import hapagent

INDOOR_UPLINK = {"uplink": True, "indoors": True, "elevation_angle": 30}


def snr(**inputs):
    return hapagent.solve("snr", **inputs).results["snr_db"]


def test_a_stored_table_keeps_its_link_in_another_study(cli):
    hapagent.save_design("any", hull_length=150)  # makes a workspace
    flags = ("--uplink", "--indoors", "--elevation-angle", 30, "--json")
    table = json.loads(cli("solve", "link", *flags).stdout)["table"]
    again = json.loads(cli("solve", "snr", "--table", table, "--json").stdout)
    assert again["results"]["snr_db"] == pytest.approx(snr(**INDOOR_UPLINK))


@pytest.mark.parametrize("part", [lambda answer: answer, lambda answer: answer.table])
def test_an_answer_or_its_table_keeps_its_link_unless_told_otherwise(part):
    params = part(hapagent.solve("link", **INDOOR_UPLINK))
    assert snr(params=params) == pytest.approx(snr(**INDOOR_UPLINK))
    assert snr(params=params, indoors=False) > snr(**INDOOR_UPLINK) + 10
    assert hapagent.solve("drag", params=params, airspeed=20).results["drag_n"] > 0


def test_an_answers_table_keeps_its_vehicle_and_gas():
    first = hapagent.solve("gross-lift", vehicle="balloon", gas="hydrogen", hull_volume=2000)
    again = hapagent.solve("gross-lift", params=first.table)
    assert again.numbers == pytest.approx(first.numbers)


def test_a_seed_and_a_method_stay_with_their_own_study():
    first = hapagent.solve("q3e", seed=3, method="mrt", num_users=4, environment="urban")
    options = hapagent.solve("q3e", params=first.table).options
    assert (options["seed"], options["method"], options["environment"]) == (0, None, "urban")


def test_a_design_saved_from_an_uplink_keeps_each_antenna_at_its_end():
    at = {"elevation_angle": 30}
    up = hapagent.solve("link", uplink=True, receive_gain=30, transmit_gain=2, transmit_power=0.5, **at)
    saved = hapagent.save_design("ear", params=up)
    assert any("uplink's transmit power" in each for each in saved.left_out)
    assert snr(design="ear", **at) == pytest.approx(snr(transmit_gain=30, receive_gain=2, **at))
    again = hapagent.solve("snr", design="ear", uplink=True, transmit_power=0.5, **at)
    assert again.results["snr_db"] == pytest.approx(up.results["snr_db"])
    assert snr(params=again) == pytest.approx(up.results["snr_db"])


def test_a_designs_transmitter_is_not_given_to_the_terminal_on_an_uplink():
    hapagent.save_design("mast", transmit_gain=24, transmit_power=40)
    link = {"uplink": True, "elevation_angle": 30}
    assert snr(design="mast", **link) == pytest.approx(snr(receive_gain=24, **link))
