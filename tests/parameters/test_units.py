import pint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hapagent.errors import HapagentError, Refusal
from hapagent.parameters import units
from hapagent.parameters.catalogue import CATALOGUE, find_parameter


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("noise_power", "1e–14w", 1e-14),
        ("transmit_power", "0.1w", 0.1),
        ("transmit_power", "200 mW", 0.2),
        ("transmit_power", "2 MW", 2e6),
        ("transmit_power", "30 dBm", 1),
        ("altitude", "600 Km", 6e5),
        ("altitude", "65,000 ft", 19_812),
        ("altitude", "20 000", 20_000),
        ("hull_volume", "85000 m3", 85_000),
        ("hull_volume", "85,000 m³", 85_000),
        ("hull_volume", "1.234,5", 1234.5),
        ("motor_efficiency", "0,85", 0.85),
        ("motor_efficiency", "85 %", 0.85),
        ("noise_psd", "−174dBm/Hz", 3.98107e-21),
        ("airspeed", "72km/h", 20),
        ("airspeed", "40 kn", 20.5778),
        ("air_viscosity", "1.4216 × 10⁻⁵ Pa·s", 1.4216e-5),
        ("episodes", "10^5", 1e5),
        ("num_antennas", "12 × 12", 144),
        ("user_rate", "30 mbps", 30e6),
        ("rician_k", "12 dB", 12),
        ("payload_mass", "1.5k kg", 1500),
        ("payload_mass", "2 lb 8 oz", 1.133981),
        ("episodes", "2M", 2e6),
        ("hull_length", "140M", 140),
        ("hull_diameter", "46 ft 6 in", 14.1732),
        ("hull_diameter", "46' 6\"", 14.1732),
        ("latitude", "33°52′30″S", -33.875),
        ("latitude", "-0°30′", -0.5),
        ("battery_specific_energy", "350 W-hr/kg", 1.26e6),
        ("battery_specific_energy", "350 W h kg⁻¹", 1.26e6),
        ("battery_specific_energy", "350 watt-hours per kilogram", 1.26e6),
        ("air_density", "88 grams per cubic metre", 0.088),
        ("noise_psd", "-170 dB(mW/Hz)", 1e-20),
        ("transmit_power", "500 microwatts", 5e-4),
    ],
)
def test_typed_values_give_their_si_value(name, text, value):
    assert CATALOGUE[name].parse(text) == pytest.approx(value, rel=1e-5, abs=0)


def test_units_agree_with_pint():
    registry = pint.UnitRegistry()
    cases = {
        units.LENGTH: "km cm mm ft in mi nmi",
        units.VOLUME: "L ft³",
        units.SPEED: "km/h knot mph ft/s",
        units.POWER: "kW mW MW hp",
        units.DENSITY: "slug/ft³ lb/ft³ g/L",
        units.ENERGY: "Wh kWh MJ",
        units.MASS: "g lb t",
        units.FORCE: "lbf kN",
    }
    for kind, spellings in cases.items():
        for spelling in spellings.split():
            assert kind.to_si(3, spelling) == pytest.approx(registry.Quantity(3, spelling).m_as(kind.unit)), (
                spelling
            )


def test_60_rpm_is_one_turn_a_second_and_bytes_are_not_bits():
    assert units.ROTATION.parse("60 rpm") == pytest.approx(1)
    assert units.DATA_RATE.parse("1 MB/s") == 8 * units.DATA_RATE.parse("1 Mb/s")


@pytest.mark.parametrize(
    ("name", "text"),
    [("altitude", "20 kg"), ("bandwidth", "10 Mbps"), ("noise_power", "12 dB"), ("comm_power", "5 mw")],
)
def test_a_unit_of_another_kind_or_of_unclear_case_is_refused(name, text):
    with pytest.raises(Refusal, match=name):
        CATALOGUE[name].parse(text)


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1.2.3", "3 × 108", "two fifty", "20 km 5"])
def test_what_is_no_number_is_an_error(text):
    with pytest.raises(HapagentError):
        units.LENGTH.parse(text)


@given(st.sampled_from(list(CATALOGUE.values())), st.floats(1e-6, 1))
def test_a_shown_value_reads_back(parameter, share):
    low, high = max(parameter.possible[0], -1e9), min(parameter.possible[1], 1e15)
    value = low + share * (high - low)
    assert parameter.parse(parameter.format(value)) == pytest.approx(value, rel=3e-3)


def test_a_misspelt_name_gets_a_suggestion():
    assert find_parameter("Hull Length").name == "hull_length"
    with pytest.raises(HapagentError, match="hull_length"):
        find_parameter("hul_lenght")
