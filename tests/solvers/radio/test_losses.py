import numpy as np
import pytest

from hapagent.solvers.radio import weather
from hapagent.solvers.radio.buildings import entry_loss
from hapagent.solvers.radio.distinct import distinct
from hapagent.solvers.radio.gas import gas_loss, specific_attenuation


def test_gas_matches_the_examples_of_itu_r():
    per_km = 1000 * specific_attenuation(np.array([2e9, 22e9, 60e9]), 101_325, 288.15, 7.5e-3)
    assert per_km == pytest.approx([0.00692042, 0.18733726, 14.7783166], rel=1e-6)
    assert gas_loss(28e9, 30, 600e3) == pytest.approx(0.470812, rel=0.003)


def test_a_short_path_loses_its_length_times_the_attenuation_at_the_ground():
    expected = 40 * specific_attenuation(60e9, 101_325 - 997, 288.15, 7.5e-3)
    assert gas_loss(60e9, 30, 20) == pytest.approx(expected, rel=0.005)


def test_the_path_ends_at_the_platform():
    losses = gas_loss(60e9, 90, np.array([0, 5e3, 10e3, 20e3, 100e3, 36e6]))
    assert losses[0] == 0 and np.all(np.diff(losses[:5]) > 1) and losses[4] == losses[5]


def test_a_sweep_of_gas_loss_gives_what_each_point_gives():
    rng = np.random.default_rng(1)
    ranges = (1e9, 3e11), (0, 90), (5e3, 1e5), (0, 0.03), (0, 4e3)
    inputs = [rng.uniform(*span, 20) for span in ranges]
    assert gas_loss(*inputs) == pytest.approx([gas_loss(*point) for point in zip(*inputs, strict=True)])
    grid = gas_loss(np.linspace(1e9, 1e11, 300)[:, None], np.array([0, 45]), 20e3)
    assert grid.shape == (300, 2) and grid[-1, 1] == pytest.approx(gas_loss(1e11, 45, 20e3))


def test_distinct_rows_rebuild_the_inputs():
    a, b = np.array([[3.0], [1], [3]]), np.array([5.0, 5, 2])
    rows, row = distinct(a, b, 7)
    assert len(rows) == 4 and np.all(rows[row] == np.stack(np.broadcast_arrays(a, b, 7), -1))


def test_rain_and_scintillation_in_london_match_the_examples_of_itu_r():
    elevation = 31.07699124
    k, alpha = weather.rain_coefficients(29e9, elevation, 0)
    per_km, depth = k * 26.48052**alpha, 4690.817 * np.sin(np.radians(elevation))
    loss = per_km * weather.effective_rain_path(per_km, 29e9, elevation, depth, 51.5) / 1000
    exceeded = weather.rain_loss_exceeded(loss, np.array([1e-2, 1e-5]), elevation, 51.5)
    assert per_km == pytest.approx(5.021802) and exceeded == pytest.approx([2.207786, 45.19866], rel=1e-5)
    assert weather.scintillation_loss(50.389262, 29e9, elevation, 1e-3, 0.65**0.5) == pytest.approx(0.6271564)


def test_weather_is_finite_at_the_horizon_and_nil_above_the_rain():
    assert 1e3 < weather.effective_rain_path(5, 30e9, 0, 4000, 0) < 300e3
    assert weather.effective_rain_path(5, 30e9, 30, -100, 0) < 1e-6
    assert weather.rain_loss_exceeded(0, 1e-3, 30, 0) == 0


def test_median_entry_loss_at_1_ghz_is_the_sum_of_its_three_terms():
    expected = 10 * np.log10(10**1.264 + 10**0.91 + 10**-0.3)
    assert entry_loss("traditional", 1e9, 0, 0.5) == pytest.approx(expected)
    assert entry_loss("thermally-efficient", 1e9, 0, 0.9) > entry_loss("traditional", 1e9, 0, 0.9) > expected


@pytest.mark.integration
@pytest.mark.filterwarnings("ignore")
def test_gas_and_rain_agree_with_itu_rpy():
    import itur

    from hapagent.solvers.radio import climate

    rng = np.random.default_rng(2)
    for f, p, t, v in rng.uniform((1, 10, 200, 0), (1000, 1050, 310, 20), (100, 4)):
        expected = itur.models.itu676.gamma_exact(f, p, v, t).value
        assert 1000 * specific_attenuation(f * 1e9, p * 100, t, v / 1000) == pytest.approx(expected, rel=1e-5)
    for f, elevation in [(2, 0), (22.2, 1), (60, 90), (183, 5)]:
        # ITU-Rpy takes the whole pressure for the dry air's, which adds 1%.
        expected = itur.gaseous_attenuation_slant_path(f, elevation, 7.5, 1013.25, 288.15, mode="exact").value
        assert gas_loss(f * 1e9, elevation, 600e3) == pytest.approx(expected, rel=0.02)
    for lat, lon, f, elevation, p in rng.uniform((-50, -180, 4, 5, 0.001), (50, 180, 55, 90, 1.5), (30, 5)):
        k, alpha = weather.rain_coefficients(f * 1e9, elevation, 45)
        per_km, depth = k * climate.rain_rate(lat, lon) ** alpha, climate.rain_height(lat, lon)
        loss = per_km * weather.effective_rain_path(per_km, f * 1e9, elevation, depth, lat) / 1000
        expected = itur.rain_attenuation(lat, lon, f, elevation, hs=0, p=p).value
        assert weather.rain_loss_exceeded(loss, p / 100, elevation, lat) == pytest.approx(expected, abs=1e-4)
