import json
import math

import numpy as np
import pytest

import hapagent
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.models import propagation
from hapagent.parameters.catalogue import CATALOGUE, find_parameter, geometry, link

LONDON = {"latitude": 51.5, "longitude": -0.14, "elevation_angle": 31.07699124, "carrier_frequency": "29GHz"}


def value(name, **inputs):
    return hapagent.solve(name, **inputs).results[CATALOGUE[name].key]


def warnings(answer):
    return " ".join(check.message for check in answer.checks if check.status == "warn")


def dbm(watts):
    return 10 * math.log10(watts) + 30


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("free_space_loss", {"slant_range": "1km", "carrier_frequency": "1GHz"}, 92.448),
        ("slant_range", {"free_space_loss": 112.448, "carrier_frequency": "1GHz"}, 10e3),
        ("slant_range", {"elevation_angle": 0}, math.sqrt(6391e3**2 - 6371e3**2)),
        ("horizon_distance", {}, 6371e3 * math.acos(6371 / 6391)),
        ("round_trip_delay", {"altitude": "35786km"}, 0.23874),
        ("doppler_shift", {"carrier_frequency": "3GHz", "airspeed": 20}, 200.14),
        ("doppler_shift", {"carrier_frequency": "3GHz", "ground_speed": 20, "nadir_angle": 30}, 100.07),
        ("beamwidth", {"num_antennas": 10_000}, math.degrees(0.886 / 50)),
        ("footprint_radius", {"beamwidth": 10}, 20e3 * math.tan(math.radians(5))),
        ("noise_power", {"noise_temperature": 100, "bandwidth": "1MHz"}, 1.380649e-15),
        ("receiver_temperature", {"noise_figure": 3.0103}, 290),
        ("eirp", {"transmit_power": 10, "transmit_gain": 13, "transmit_loss": 3}, 100),
        ("eirp", {"transmit_power": 1, "transmit_gain": 0, "num_antennas": 64}, 64),
        ("snr", {"eirp": "50dBm", "path_loss": 140, "receive_gain": 0, "noise_power": "-100dBm"}, 10),
        ("shannon_rate", {"snr": 10 * math.log10(15), "bandwidth": "5MHz"}, 20e6),
        ("bandwidth", {"snr": 10 * math.log10(15), "shannon_rate": "20Mbps"}, 5e6),
        ("practical_rate", {"snr": 0, "bandwidth": "10MHz"}, 6e6),
        ("practical_rate", {"snr": 60, "bandwidth": "10MHz"}, 6e6 * math.log2(1001)),
        ("practical_rate", {"snr": 0, "bandwidth": "10MHz", "uplink": True}, 4e6),
        ("practical_rate", {"snr": -11}, 0),
        ("eb_n0", {"snr": 3, "bandwidth": "10MHz", "user_rate": "1Mbps"}, 13),
        ("outage_probability", {"link_margin": 10, "rician_k": -40}, 1 - math.exp(-0.1)),
        ("rain_loss", {"rain_coefficient": 0.2, "rain_exponent": 1, "rain_rate": 25, "rain_path": "4km"}, 20),
        ("shadow_margin", {"environment": "urban", "location_probability": "97.725%"}, 8),
        ("power_flux_density", {"eirp": 4 * math.pi * 4e8, "bandwidth": "10MHz"}, 1e-7),
        ("power_flux_density", {"eirp": 4 * math.pi * 4e8, "bandwidth": "180kHz"}, 1e-6),
        ("pfd_limit", {"pfd_mask": "0=-140,5=-140,25=-120", "elevation_angle": 15}, 1e-19),
    ],
)
def test_a_line_needs_only_its_own_inputs(name, inputs, expected):
    assert value(name, **inputs) == pytest.approx(expected, rel=3e-4, abs=0)


def test_any_measure_of_the_terminals_place_gives_the_same_link():
    first = hapagent.solve("link", elevation_angle=12).results
    for place in (
        {"slant_range": first["slant_range_m"]},
        {"ground_distance": first["ground_distance_m"]},
        {"coverage_radius": first["ground_distance_m"]},
        {"nadir_angle": value("nadir_angle", elevation_angle=12)},
    ):
        assert hapagent.solve("link", **place).results["snr_db"] == pytest.approx(first["snr_db"])


@pytest.mark.parametrize(
    ("km", "elevation", "ghz", "eirp", "g_over_t", "mhz", "gas", "shadow", "scintillation", "cnr"),
    [
        (35_786, 12.5, 20, 96, 15.9, 400, 1.2, 0, 1.1, 11.6),
        (600, 30, 2, 78.8, -31.6, 30, 0.1, 3, 2.2, 6.6),
        (1200, 30, 2, 23, 1.1, 0.36, 0.1, 3, 2.2, -2.6),
    ],
)
def test_budgets_match_tr_38_821(km, elevation, ghz, eirp, g_over_t, mhz, gas, shadow, scintillation, cnr):
    results = hapagent.solve(
        "link",
        **{"altitude": km * 1e3, "elevation_angle": elevation, "carrier_frequency": ghz * 1e9},
        **{"eirp": f"{eirp}dBm", "g_over_t": g_over_t, "bandwidth": mhz * 1e6, "gas_loss": gas},
        **{"shadow_margin": shadow, "scintillation_loss": scintillation},
    ).results
    assert results["snr_db"] == pytest.approx(cnr, abs=0.2)


def test_terminals_have_the_figures_of_tr_38_821():
    assert value("g_over_t", terminal="vsat") == pytest.approx(15.9, abs=0.1)
    assert value("g_over_t", terminal="handset") == pytest.approx(-31.6, abs=0.1)
    assert dbm(value("eirp", terminal="vsat", uplink=True)) == pytest.approx(76.2, abs=0.1)
    assert dbm(value("eirp", uplink=True)) == pytest.approx(23, abs=0.1)


@pytest.mark.parametrize("terminal", ["handset", "vsat", "gateway"])
def test_an_exported_terminal_gives_the_same_link(cli, tmp_path, terminal):
    path = tmp_path / "link.csv"
    first = cli("solve", "link", "--terminal", terminal, "--export-table", path, "--json")
    again = cli("solve", "link", "--params", path, "--json")
    before, after = (json.loads(run.stdout)["results"]["snr_db"] for run in (first, again))
    assert after == pytest.approx(before)


def test_on_the_uplink_the_array_receives():
    plain, array = (
        hapagent.solve("link", uplink=True, **more).results for more in ({}, {"num_antennas": 100})
    )
    assert array["eirp_w"] == plain["eirp_w"]
    assert array["snr_db"] - plain["snr_db"] == pytest.approx(20)


@pytest.mark.parametrize(
    "inputs",
    [
        {"environment": "urban", "elevation_angle": 30},
        {"blocked": True, "indoors": True, "transmit_loss": 2, "other_losses": 3, "num_antennas": 16},
        {"uplink": True, "num_antennas": 16, "total_attenuation": 3},
        {"terminal": "vsat", "rain_rate": 20, "cloud_loss": 1},
        {"path_loss": 140},
    ],
)
def test_the_printed_budget_adds_up(inputs):
    level = None
    for label, text, unit in hapagent.solve("link", **inputs).outcome.grids[0].rows:
        if label == "noise power":
            break
        if unit == "dBm" and level is not None:
            assert float(text) == pytest.approx(level, abs=0.04)
        level = float(text) if unit == "dBm" else level + float(text)


def test_oxygen_closes_60_ghz_and_the_answer_says_that_the_sky_is_clear():
    answer = hapagent.solve("link", carrier_frequency="60GHz")
    assert 130 < answer.results["gas_loss_db"] < 160
    assert "clear sky" in warnings(answer) and not warnings(hapagent.solve("link"))


def test_heavy_rain_warms_a_cold_antenna_to_the_rains_temperature():
    assert value("noise_temperature", antenna_temperature=50, noise_figure=0, rain_loss=60) == pytest.approx(
        275, 1e-4
    )


def test_wind_to_the_rate_at_the_edge_runs_both_ways():
    given = {"platform_power": "13kW", "coverage_radius": "80km"}
    radiated = (13_000 - 12_810.1 - 48.877) / 2  # the paper's propulsion at 15 m/s, and its circuits
    rate = value("shannon_rate", airspeed=15, **given)
    assert rate == pytest.approx(value("shannon_rate", transmit_power=radiated, coverage_radius="80km"), 3e-3)
    assert value("airspeed", shannon_rate=rate, **given) == pytest.approx(15)
    assert value("platform_power", shannon_rate=rate, airspeed=15, coverage_radius="80km") == pytest.approx(
        13e3
    )


def test_a_rate_given_to_the_study_is_a_target_for_the_power():
    answer = hapagent.solve("link", shannon_rate="10Mbps")
    assert answer.results["snr_db"] == pytest.approx(0, abs=1e-6)
    assert "needs a transmit power" in answer.outcome.headline


def test_interference_is_the_snr_of_an_unwanted_link():
    place = {"ground_distance": "70km", "eirp": "55dBm"}
    assert value("interference_to_noise", **place) == pytest.approx(value("snr", terminal="handset", **place))


def test_at_the_separation_distance_interference_is_at_its_limit():
    for eirp, gain, radius in np.random.default_rng(0).uniform((30, 25, 5e3), (300, 35, 25e3), (5, 3)):
        beam = {"eirp": eirp, "transmit_gain": gain, "coverage_radius": radius}
        distance = radius + value("separation_distance", **beam)
        assert value("interference_to_noise", ground_distance=distance, **beam) == pytest.approx(-6, abs=1e-4)
    assert value("separation_distance", eirp="-20dBm") == 0
    assert "horizon" in warnings(hapagent.solve("separation_distance", eirp="70dBm"))


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"ground_distance": "600km"}, "below the horizon"),
        ({"slant_range": "5km", "altitude": "20km"}, "less than the height"),
        ({"nadir_angle": 89}, "above the horizon"),
        ({"slant_range": "50km", "elevation_angle": 10, "altitude": "20km"}, "contradicts"),
        ({"noise_temperature": 290, "noise_figure": 3}, "already holds"),
        ({"availability": "99.9%"}, "depends on the climate"),
        ({"carrier_frequency": "193THz"}, "outside"),
        ({"carrier_frequency": "183GHz", "elevation_angle": 0}, "no signal"),
        ({"platform_power": "10kW", "airspeed": 25}, "Nothing is left"),
        ({"shannon_rate": "5Mbps", "eirp": 10}, "does not use"),
    ],
)
def test_an_impossible_link_is_refused(inputs, message):
    with pytest.raises(Refusal, match=message):
        hapagent.solve("link", **inputs)


@pytest.mark.parametrize("mask", ["-127", "25=-127,5=-145", "0=127", "0=low"])
def test_a_malformed_mask_is_an_error(mask):
    with pytest.raises(UsageError):
        hapagent.solve("pfd_margin", pfd_mask=mask)


def test_without_the_maps_a_place_has_a_clear_sky_and_an_availability_names_the_extra(monkeypatch):
    monkeypatch.setattr(propagation, "has_maps", lambda: False)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "clear sky" in warnings(hapagent.solve("link", **LONDON))
    with pytest.raises(HapagentError, match=r"\[itu\]"):
        hapagent.solve("link", availability="99.9%", **LONDON)


@pytest.mark.integration
def test_the_weather_of_london_matches_the_examples_of_itu_r():
    dish = {"dish_diameter": 1, "aperture_efficiency": 0.65}
    assert value("rain_loss", availability="99%", polarisation_tilt=0, **LONDON) == pytest.approx(
        2.2078, 1e-3
    )
    assert value("cloud_loss", availability="99%", **LONDON) == pytest.approx(1.7725, 1e-3)
    assert value("scintillation_loss", **dish, **LONDON) == pytest.approx(0.62716, 1e-3)
    assert value("link_availability", rain_loss=2.2078, polarisation_tilt=0, **LONDON) == pytest.approx(
        0.99, 1e-4
    )


def test_each_alias_names_one_quantity():
    for parameter in (*geometry.PARAMETERS, *link.PARAMETERS):
        assert {find_parameter(alias) for alias in parameter.aliases} <= {parameter}


def test_the_command_draws_its_figures_and_sweeps_terminals(cli, tmp_path):
    run = cli("solve", "link", "--rain-rate", 20, "--availability", "99%", "--figures", tmp_path, "--json")
    assert {"slant_range_m", "free_space_loss_db", "gas_loss_db", "snr_db"} <= set(
        json.loads(run.stdout)["results"]
    )
    assert len(list(tmp_path.glob("*.png"))) == 5
    assert "vsat" in cli("solve", "link", "--terminal", "handset,vsat").stdout


@pytest.mark.parametrize("end", [{"receive_gain": 30}, {"transmit_gain": 30, "uplink": True}])
def test_a_named_terminals_dish_never_moves_to_the_platform(end):
    with pytest.raises(Refusal, match="dish diameter"):
        hapagent.solve("snr", terminal="vsat", dish_diameter=1.2, **end)


def test_a_rate_that_only_shannons_limit_meets_is_called_short():
    def headline(rate):  # 10 MHz at 20 dB: 66.6 Mbit/s by Shannon, and 0.6 of that in NR
        given = {"eirp": "60dBm", "path_loss": 140, "receive_gain": 0, "noise_power": "-100dBm"}
        return hapagent.solve("link", user_rate=rate, **given).outcome.headline

    assert "short of the 50 Mbit/s" in headline(50e6) and "short" not in headline(30e6)


def test_answers_write_abbreviations_and_decibels_as_engineers_do():
    assert hapagent.solve("snr", eirp="50dBm", g_over_t=15).outcome.headline.startswith("SNR is")
    assert "EIRP 50 dBm and G/T 15" in hapagent.solve("cn0", eirp="50dBm", g_over_t=15).outcome.headline
    assert "+10 dB" in hapagent.solve("received_power", eirp=["40dBm", "50dBm"]).outcome.headline
    assert all(find_parameter(each.label) is each for each in CATALOGUE.values())


def test_a_switch_cannot_be_a_column_of_cases():
    with pytest.raises(UsageError, match="uplink is a switch"):
        hapagent.solve("snr", cases={"elevation_angle": [30, 30], "uplink": np.array([True, False])})
