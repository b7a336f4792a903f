import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change, Sweep, Uncertain, given_text, read_given


def numbers(name, text):
    read = read_given(CATALOGUE[name], text)
    if isinstance(read, Change):
        return read.factor
    if isinstance(read, Uncertain):
        return [read.low, read.value, read.high]
    return list(read.values) if isinstance(read, Sweep) else read


CASES = [
    ("airspeed", "5:25:10", [5, 15, 25]),
    ("airspeed", "25:5:10", [25, 15, 5]),
    ("airspeed", "0.1:0.4:0.1", [0.1, 0.2, 0.3, 0.4]),
    ("airspeed", "10,20", [10, 20]),
    ("airspeed", "12,5", 12.5),
    ("altitude", "18:22:2km", [18e3, 20e3, 22e3]),
    ("altitude", "18km:19km:500m", [18e3, 18.5e3, 19e3]),
    ("altitude", "18,20,22km", [18e3, 20e3, 22e3]),
    ("altitude", "18km; 65,000 ft", [18e3, 19_812]),
    ("altitude", "65,617 ft", 20_000.06),
    ("altitude", "20 ± 1 km", [19e3, 20e3, 21e3]),
    ("altitude", "20 km +- 500 m", [19.5e3, 20e3, 20.5e3]),
    ("altitude", "20 km ± 5%", [19e3, 20e3, 21e3]),
    ("hull_length", "140,160", [140, 160]),
    ("hull_volume", "85,000", 85_000),
    ("motor_efficiency", "0,85", 0.85),
    ("motor_efficiency", "85% ± 3%", [0.82, 0.85, 0.88]),
    ("motor_efficiency", "85 ± 3%", [0.82, 0.85, 0.88]),
    ("motor_efficiency", "0.85 ± 3%", [0.82, 0.85, 0.88]),
    ("transmit_power", "10:30:10dBm", [0.01, 0.1, 1]),
    ("transmit_power", "20 dBm ± 10 dB", [0.01, 0.1, 1]),
]


@pytest.mark.parametrize(("name", "text", "expected"), CASES)
def test_ranges_lists_and_bounds_are_read_and_written_back(name, text, expected):
    assert numbers(name, text) == pytest.approx(expected)
    assert numbers(name, given_text(read_given(CATALOGUE[name], text))) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "text"), [("carrier_frequency", "2,4 GHz"), ("comm_power", "100,200")])
def test_a_comma_that_could_be_either_is_questioned(name, text):
    with pytest.raises(UsageError, match="one number or a list"):
        numbers(name, text)


def test_a_range_with_its_step_in_the_middle_is_refused_and_not_cut_to_one_point():
    with pytest.raises(UsageError, match="START:STOP:STEP"):
        numbers("airspeed", "5:1:25")


def test_a_huge_range_is_refused_before_it_is_built():
    with pytest.raises(Refusal, match="10,000,000"):
        numbers("airspeed", "1:25:1e-12")


@settings(max_examples=500)
@given(
    st.sampled_from(["altitude", "noise_power", "motor_efficiency", "num_users"]),
    st.lists(
        st.sampled_from([*"015.,:;-±% e^x", "10", "999", "km", "dBm", "e308", "e-320", " in [", "]"]),
        max_size=9,
    ),
)
def test_any_text_gives_finite_values_or_a_clear_error(name, pieces):
    with contextlib.suppress(HapagentError):
        assert np.isfinite(numbers(name, "".join(pieces))).all()


@pytest.mark.parametrize(
    ("name", "text"),
    [("altitude", "18.500 m"), ("altitude", "18.000:20.000 m"), ("carrier_frequency", "2,125 GHz")],
)
def test_a_mark_that_is_usual_only_when_read_the_other_way_is_queried(name, text):
    with pytest.raises(UsageError, match="may be"):
        read_given(CATALOGUE[name], text)
    assert read_given(CATALOGUE["altitude"], "18.500 km") == read_given(CATALOGUE["altitude"], "18,500 m")
