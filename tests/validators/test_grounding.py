"""A row passes only if its quote, where it stands, ties its value and unit to its quantity."""

import re
from itertools import islice

import pytest

from benchmarks.corruptions import corrupted, outcome
from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import find_evidence
from hapagent.parameters.table import Row, Source
from hapagent.validators.grounding import check_grounding
from hapagent.validators.whole_numbers import longer_number

TEXT = """Our airship has these figures: the length l = 140 m, the width d = 34 m, the volume Ω = 85000 m^3, \
the tail factor K_F = 1.12 and the motor efficiency η_m = 0.85. Its maximum airspeed is 25 m/s.

The Rician factor is 12 dB, the amplifier inefficiency is 2 and the transmit power is 38 dBm. \
The noise power is −100 dBm. The CPU frequency is 3 GHz. The cell radius is 500 m.

The ceiling comes to 21 km. The bandwidth is 5, 10 or 20 MHz. In [3], the altitude is 17 km.

| Parameter | Value |
| Carrier frequency (MHz) | 2100 |
| Learning rate | 10^-4 |"""
PAPER = Document("ship.pdf", (Page(1, "A title page."), Page(2, TEXT)))


def verdict(name, value, quote, page=2, approved=False):
    check = check_grounding(
        Row(name, value, "document", Source("ship.pdf", page, quote), approved=approved), PAPER
    )
    return "held" if check.held == name else check.status


@pytest.mark.parametrize(
    ("name", "value", "quote"),
    [
        ("hull_length", 140, "the length l = 140 m"),
        ("hull_length", 140, "The  length\nl=140m,"),
        ("hull_length", 140, r"the length $l = 1 4 0 \mathrm { m }$"),
        ("hull_volume", 85000, "the volume Ω = 85000 m³"),
        ("hull_volume", 85000, r"volume $\Omega = 85000\,\mathrm{m}^{3}$"),
        ("hull_volume", 85000, "85000 m<sup>3</sup>"),
        ("motor_efficiency", 0.85, "the motor efﬁciency ηm = 0.85"),
        ("hull_diameter", 34, "the length l = 140 m, the width d = 34 m"),
        ("pa_efficiency", 0.5, "the amplifier inefficiency is 2"),
        ("transmit_power", 6.31, "the transmit power is 38 dBm"),
        ("noise_power", 1e-13, "The noise power is -100 dBm"),
        ("carrier_frequency", 2.1e9, "Carrier frequency (MHz) 2100"),
        ("learning_rate", 1e-4, "Learning rate 10⁻⁴"),
    ],
)
def test_a_true_row_passes_however_its_quote_is_typed(name, value, quote):
    assert verdict(name, value, quote) == "pass"


@pytest.mark.parametrize(
    ("name", "value", "quote"),
    [
        ("noise_power", 10**1.2 / 1000, "The Rician factor is 12 dB"),
        ("motor_efficiency", 1.12, "the tail factor K_F = 1.12"),
        ("carrier_frequency", 25e6, "Its maximum airspeed is 25 m/s"),
        ("motor_efficiency", 0.0085, "the motor efficiency η_m = 0.85"),
        ("noise_power", 1e7, "The noise power is 100 dBm"),
        ("noise_power", 1e7, "100 dBm"),
        ("hull_length", 34, "the length l = 140 m, the width d = 34 m"),
        ("hull_length", 150, "the length l = 150 m"),
        ("hull_length", 140, "the length l = 14.0 m"),
        ("hull_length", 140.1, "the length l = 140 m"),
        ("hull_length", 14, "the length l = 14"),
        ("hull_length", 140, "the length l = 14"),
        ("hull_length", 40, "40 m"),
        ("motor_efficiency", 0.85, "efficiency η_m = 0.8"),
        ("hull_length", 25, "airspeed is 25 m"),
        ("hull_length", 140, "Our airship has these figures"),
        ("hull_length", 140, "..."),
        ("hull_length", 500, "500 m"),
        ("carrier_frequency", 3e9, "frequency is 3 GHz"),
        ("carrier_frequency", 2100, "Carrier frequency (MHz) | 2100"),
        ("pa_efficiency", 2, "the amplifier inefficiency is 2"),
        ("transmit_power", 6.32, "the transmit power is 38 dBm"),
        ("learning_rate", 10, "Learning rate | 10"),
    ],
)
def test_a_false_row_is_refused_and_approval_does_not_rescue_it(name, value, quote):
    assert verdict(name, value, quote) == verdict(name, value, quote, approved=True) == "fail"


@pytest.mark.parametrize(
    ("name", "value", "quote"),
    [
        ("altitude", 21e3, "The ceiling comes to 21 km"),
        ("bandwidth", 10e6, "The bandwidth is 5, 10 or 20 MHz"),
        ("altitude", 17e3, "the altitude is 17 km"),
    ],
)
def test_a_value_whose_meaning_code_cannot_tell_is_held_until_approved(name, value, quote):
    assert verdict(name, value, quote) == "held"
    assert verdict(name, value, quote, approved=True) == "pass"


def test_a_quote_on_another_page_is_refused_with_the_right_page():
    row = Row("hull_length", 140, "document", Source("ship.pdf", 1, "the length l = 140 m"))
    check = check_grounding(row, PAPER)
    assert (check.status, check.held) == ("fail", None)
    assert "is on page 2" in check.message
    assert verdict("hull_length", 140, "the length l = 140 m", page=None) == "pass"


def test_no_seeded_corruption_of_a_true_row_is_admitted():
    other = Document("other.pdf", (Page(1, "The hull length is 60 m and the carrier frequency is 28 GHz."),))
    documents = {"ship.pdf": PAPER, "other.pdf": other}
    rows = [row for document in documents.values() for row in find_evidence(document).table]
    assert len(rows) == 15
    assert {outcome(row, documents) for row in rows} == {"admitted"}
    assert {outcome(row, documents) for _, row in islice(corrupted(rows, seed=1), 300)} == {"refused"}


def outcome_in(text, name, value, quote=None, approved=False):
    row = Row(name, value, "document", Source("p.pdf", 1, quote or text), approved=approved)
    check = check_grounding(row, Document("p.pdf", (Page(1, text),)))
    return "held" if check.held else check.status


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("twenty five users", "five"),
        ("twenty-five users", "twenty"),
        ("one hundred and twenty users", "twenty"),
        ("1.5k kg", "1.5"),
        ("1.2 million episodes", "1.2"),
        ("2 1/2 kg", "2"),
        ("85,000 m^3", "85"),
        ("85 000 m^3", "000 m^3"),
        ("2·4 GHz", "4 GHz"),
        ("3 × 10^8", "3"),
        ("is −100 dBm", "100 dBm"),
        ("46 ft 6 in", "46 ft"),
        ("46 ft 6 in", "6 in"),
        ("500 m�", "500 m"),
        ("is � 30 dBm", "30 dBm"),
    ],
)
def test_a_part_of_a_number_is_known_without_the_reader(text, part):
    start = text.index(part)
    assert part in longer_number(text, start, start + len(part)) != part


def test_the_gate_refuses_a_part_even_if_the_reader_of_numbers_gives_it(monkeypatch):
    only_five = re.compile("(?P<sign>-)?(?:(?P<flat>#)|(?P<small>#)|(?P<plain>five))")
    monkeypatch.setattr("hapagent.knowledge.evidence.quantities._NUMBER", only_five)
    assert outcome_in("We consider five users here.", "num_users", 5) == "pass"
    assert outcome_in("We consider twenty five users here.", "num_users", 5, approved=True) == "fail"


@pytest.mark.parametrize(
    ("text", "name", "value", "quote"),
    [
        ("We consider twenty five users.", "num_users", 5, "five users"),
        ("The payload mass is 1.5k kg.", "payload_mass", 1.5, None),
        ("The hull diameter is 46 ft 6 in.", "hull_diameter", 14.0208, "diameter is 46 ft"),
        ("The hull length is 140 ± 2 m.", "hull_length", 2, "2 m"),
        ("The transmit power is 500 �W.", "transmit_power", 500, None),
        ("| Episodes (×10^3) | 5 |", "episodes", 5, None),
        ("The payload mass is 1.200 kg at 17,5 m/s.", "payload_mass", 1.2, None),
    ],
)
def test_approval_does_not_admit_a_part_of_a_number(text, name, value, quote):
    assert outcome_in(text, name, value, quote, approved=True) == "fail"


@pytest.mark.parametrize("value", [1.2, 1200])
def test_either_reading_of_an_undecided_number_awaits_approval(value):
    assert outcome_in("The payload mass is 1.200 kg.", "payload_mass", value) == "held"
    assert outcome_in("The payload mass is 1.200 kg.", "payload_mass", value, approved=True) == "pass"


@pytest.mark.parametrize("lead", ["A HAP serves a farm.", "The transmit power of the UAV is 5 W."])
def test_a_sensors_power_is_not_admitted_as_the_platforms(lead):
    quote = "Each IoT sensor has a transmit power of 0.1 W"
    assert outcome_in(f"{lead} {quote}.", "transmit_power", 0.1, quote) == "held"
