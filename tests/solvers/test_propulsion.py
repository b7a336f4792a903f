import pytest
from hypothesis import given
from hypothesis import strategies as st

import hapagent
from hapagent.solvers.propulsion import PAPER_MAP, hull_drag_coefficient, power_uncertainty

AIR = 0.08803, 1.4216e-5


def flight(**inputs):
    air = {"air_density": AIR[0], "air_viscosity": AIR[1]}
    return hapagent.solve("drag,propeller-efficiency,propulsion-power", **air | inputs).results


@pytest.mark.parametrize(
    ("speed", "coefficient", "drag", "efficiency", "power"),
    [
        (1, 0.035666, 3.399, 0.53, 7.545),
        (10, 0.024299, 231.57, 0.659, 4133.9),
        (25, 0.020858, 1242.34, 0.683, 53_497.3),
    ],
)
def test_the_papers_ship_gives_the_values_of_its_equations(speed, coefficient, drag, efficiency, power):
    found = flight(airspeed=speed)
    assert hull_drag_coefficient(140 / 34, AIR[0] * speed * 140 / AIR[1]) == pytest.approx(
        coefficient, rel=1e-4
    )
    assert [found["drag_n"], found["propeller_efficiency"], found["propulsion_power_w"]] == pytest.approx(
        [drag, efficiency, power], rel=2e-4
    )


@given(st.floats(1, 25), st.floats(120, 200), st.floats(31, 40), st.floats(0.03, 0.2))
def test_power_equals_the_papers_closed_form(v, length, d, rho):
    """Eq. 12, which the code does not use."""
    shape = (
        0.18 * length ** (2 / 15) * d**-0.3
        + 0.27 * length ** (-41 / 30) * d**1.2
        + 1.08 * length ** (-43 / 15) * d**2.7
    )
    expected = (
        0.5 * rho ** (5 / 6) * v ** (17 / 6) * AIR[1] ** (1 / 6) * 85_000 ** (2 / 3) / 0.85 * 1.12 * shape
    )
    hull = {"hull_length": length, "hull_diameter": d, "hull_volume": 85_000, "tail_factor": 1.12}
    power = flight(airspeed=v, air_density=rho, **hull)["propulsion_power_w"]
    assert power == pytest.approx(expected / (0.73 - 0.2 * v**-0.45))


@pytest.mark.parametrize(
    ("reynolds", "measured"), [(1.321e7, 0.02397), (2.643e7, 0.02282), (4.015e7, 0.0207)]
)
def test_hull_drag_is_within_10_percent_of_the_towed_suboff_hull(reynolds, measured):
    """Liu and Huang 1998, CRDKNSWC/HD-1298-11, table 14."""
    assert hull_drag_coefficient(4.356 / 0.508, reynolds) == pytest.approx(measured, rel=0.1)


def test_a_ship_at_rest_needs_no_power():
    assert flight(airspeed=0)["propulsion_power_w"] == 0


def test_the_papers_error_bound_is_rebuilt_from_its_parts():
    assert power_uncertainty(PAPER_MAP.error) == pytest.approx(0.034)
