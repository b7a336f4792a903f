"""Numbers and units as authors write them give the stated value, or none: never another."""

import math
import random

import pytest
from babel.numbers import format_decimal
from num2words import num2words

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import find_evidence
from hapagent.validators.grounding import check_grounding

TOPIC = "On an airship with propellers whose wireless antennas transmit, and on learning from episodes."


def evidence(text):
    document = Document("paper.pdf", (Page(1, f"{TOPIC}\n\n{text}"),))
    table = find_evidence(document).table
    assert [check_grounding(row, document).message for row in table] == [""] * len(table.rows)
    return table


def table(*rows):
    return "\n".join(f"| {row} |" for row in rows)


STATED = {
    "num_users": {
        "We consider twenty five users.": 25,
        "We consider Twenty-Five users.": 25,
        "The number of users is one hundred and twenty.": 120,
        "We consider 1 250 users.": 1250,
        "In Fig. 3 100 users are considered, so the number of users is 100.": 100,
        "We consider a hundred users.": 100,
        "We consider two dozen users.": 24,
        "The number of users is 1 200.": 1200,
        "The number of users is 1\u202f250.": 1250,
        "The number of users is 1.200 and all are served.": 1200,
        "The number of users is 24^[1].": 24,
        "We consider 24^[a] users.": 24,
        "The number of users^[2] is 24.": 24,
        "Number of users (in thousands): 2": 2000,
        table("Users (in k) | 1.5"): 1500,
        table("Users ('000) | 3"): 3000,
        table("Number of users (k) | 3"): 3,
        table("Number of users | 24^[†]"): 24,
        table("Number of users | twenty five"): 25,
    },
    "episodes": {
        "We train for 1.2 million episodes.": 1.2e6,
        "We train for half a million episodes.": 5e5,
        "We train for 2 million 500 thousand episodes.": 2.5e6,
        "The number of episodes is 5 k.": 5000,
        "The number of episodes is 5 (in thousands).": 5000,
        table("Episodes | 5 (×10^3)"): 5000,
        table("Episodes (unit: 10^3) | 5"): 5000,
        table("Thousands of episodes | 5"): 5000,
        "We train for 2M episodes.": 2e6,
        table("Episodes | 20K"): 2e4,
        table("Episodes, thousands | 5"): 5000,
        table("Episodes (x1000) | 5"): 5000,
        table("Episodes / 10^3 | 5"): 5000,
        table("Parameter | Value (×10^3)", "Episodes | 5"): 5000,
        table("Parameter | Value | Unit", "Episodes | 5 | thousand"): 5000,
    },
    "payload_mass": {
        "The payload mass is 1.5k kg.": 1500,
        "The payload mass is 1.5 thousand kg.": 1500,
        "The payload mass is 1,200 kg.": 1200,
        "The payload mass is 1'250 kg.": 1250,
        "The payload mass is 1.234,5 kg.": 1234.5,
        "The payload mass is 2 1/2 kg.": 2.5,
        "The payload mass is 2-1/2 kg.": 2.5,
        "The payload mass is 2½ kg.": 2.5,
        "The payload mass is two and a half tonnes.": 2500,
        "The payload mass is half a tonne.": 500,
        "The payload mass is 5 3/10 kg.": 5.3,
        "The payload mass is one tonne.": 1000,
        "The payload mass is 5 lb 8 oz.": 2.494758,
        "The payload mass is 24^[1] kg.": 24,
        "The payload mass is 24 kg^[1] in all.": 24,
        "The payload mass is 1.125 kg, on a mast of 2.5 m.": 1.125,
        "The payload mass is 1.125 kg, on a mast of 2,5 m.": 1125,
        "The payload mass is 1,125 kg, on a mast of 2,5 m.": 1.125,
        "The payload mass is 1,125 kg for t ∈ [0,10] s, on a mast of 2.5 m.": 1125,
        table("Payload mass, kg | 17,5"): 17.5,
        table("No. | Item | Value", "2.1 | Payload mass | 1.250 kg", "2.2 | Mast | 2,5 m"): 1250,
    },
    "hull_length": {
        "The hull length is 246 ft 5 in.": 75.1078,
        "The hull length is 246 feet, 5 inches.": 75.1078,
        "The hull length is 246′ 5″.": 75.1078,
        "The hull length is 246'-5\".": 75.1078,
        "The hull length is 246 ft 5½ in.": 75.1205,
        "The hull length is 246 ft 5.": 75.1078,
        "The hull is 246 ft. 5 in. long.": 75.1078,
        "The hull length is forty-six feet six inches.": 14.1732,
        "The hull length is 140^{+2}_{-1} m.": 140,
        "The hull length is 140 +2/-1 m.": 140,
        table("Hull length (ft x 100) | 2.5"): 76.2,
        "The hull length is 140.0 ± 0.5 m.": 140,
        "The hull length is 140 +/- 2 m.": 140,
        "The hull length is (140 ± 2) m.": 140,
        "The hull length is 140 (±2) m.": 140,
        "The hull length is 140 m ± 50 cm.": 140,
        "The hull length is 140.3(2) m.": 140.3,
        "The hull length is １４０．５ ｍ.": 140.5,
        "The hull length is 140·5 m.": 140.5,
        "The hull length is 140. 5 m.": 140.5,
        "It was measured.^[3] The hull length is 140 m.": 140,
        table("Hull length (m) | 140 ± 2"): 140,
        table("Hull length^[b] | 140 m^[c]"): 140,
    },
    "hull_volume": {
        "The hull volume is 1,05,000 m^3.": 105_000,
        "The hull volume is 1.05 lakh m^3.": 105_000,
        "The hull volume is 3 million cubic feet.": 84_950.5,
        "The hull volume is 85 × 10^3 m^3.": 85_000,
        "The hull volume is 85.10^3 m^3.": 85_000,
        "The hull volume is (8.5 ± 0.1) × 10^4 m^3.": 85_000,
        "Hull volume (10^3 m^3): 85": 85_000,
        table("Hull volume (10^3 m^3) | 85"): 85_000,
        table("Hull volume [1000 m³] | 85"): 85_000,
        table("Hull volume (m^3, thousands) | 85"): 85_000,
        table("Hull volume (m^3 × 10^3) | 85"): 85_000,
        table("Hull volume, thousand m^3 | 85"): 85_000,
        table("Parameter | Unit | Value", "Hull volume | 10^3 m^3 | 85"): 85_000,
        table("Hull length (m) | Hull volume (×10^4 m^3)", "140 | 8.5"): 85_000,
    },
    "air_viscosity": {
        "The air viscosity is 1,422 × 10^-5 Pa s.": 1.422e-5,
        "The air viscosity is 1.422 × 10^-5 kg m^-1 s^-1.": 1.422e-5,
        table("Air viscosity × 10^5 (Pa s) | 1.42"): 1.42e-5,
        table("Air viscosity (10^-5 Pa s) | 1.42"): 1.42e-5,
    },
    "air_density": {
        "The air density is 1.225 kg/m^3.": 1.225,
        "The air density is 1,225 kg/m^3.": 1.225,
        "The air density is 0.088 kg·m^{–3}.": 0.088,
        "The air density is 88 grams per cubic metre.": 0.088,
        table("Air density (1000 m) | 1.11 kg/m^3"): 1.11,
    },
    "battery_specific_energy": {
        f"The battery specific energy is 350 {unit}.": 1.26e6
        for unit in (
            "W-hr/kg",
            "Wh kg^-1",
            "W h kg−1",
            "W·h/kg",
            "Whr/kg",
            "Wh per kg",
            "watt hours per kg",
        )
    },
    "noise_psd": {
        "The noise power spectral density is −170 dB(mW/Hz).": 1e-20,
        "The noise power spectral density is −200 dB (W/Hz).": 1e-20,
        "The noise power spectral density is −200 dB(W Hz^-1).": 1e-20,
        "The noise power spectral density is minus 170 dBm per hertz.": 1e-20,
    },
    "motor_efficiency": {
        "The motor efficiency is 0·85.": 0.85,
        "The motor efficiency is 0. 85.": 0.85,
        "The motor efficiency is 85 ± 3%.": 0.85,
        "The motor efficiency is 0.85 ± 3%.": 0.85,
        "The motor efficiency is eighty-five per cent.": 0.85,
        "The motor efficiency is 0,850.": 0.85,
    },
}


@pytest.mark.parametrize(
    ("name", "text", "value"), [(name, *case) for name, cases in STATED.items() for case in cases.items()]
)
def test_the_stated_value_is_read(name, text, value):
    assert evidence(text).get(name) == pytest.approx(value, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    "text",
    [
        "We consider several hundred users.",
        "We consider a few thousand users.",
        "We consider two or three hundred users.",
        "The number of users is two fifty.",
        "The number of users is 25².",
        "Table 1. Parameters (counts in thousands)\n\n" + table("Episodes | 5"),
        "The number of users is 1 250 2 500.",
        "The number of users is 1�000.",
        "The number of users is �24.",
        "The transmit power is 500 �W.",
        "The transmit power is 500� W.",
        "The noise power is � 30 dBm.",
        "The altitude is 20 m�.",
        "The altitude is 20 m/�.",
        "The altitude is 18 km to �20 km.",
        "The altitude is 1.2.3 km.",
        "The altitude is 5 m a second.",
        "The hull length is 85 m ^2.",
        "The payload power is ,5 kW.",
        "The hull length is 9.8 m s^-2.",
        "The payload mass is 3 kg per hour.",
        "The payload power is 5 W per square foot.",
        "The hull volume is 8.5 ± 0.1 × 10^4 m^3.",
        "The noise figure is 3 dB(A).",
        table("Transmit power (�W) | 500"),
        table("Number of episodes (�10^3) | 5"),
        table("Number of episodes (×10�) | 5"),
        table("Parameter | Value | Unit", "Number of episodes | 5 | �"),
    ],
)
def test_a_number_that_cannot_be_read_whole_gives_no_value(text):
    assert evidence(text).values() == {}


@pytest.mark.parametrize(
    ("text", "both"),
    [
        ("The payload mass is 1.200 kg.", [1.2, 1200]),
        ("The payload mass is 1,125 kg.", [1.125, 1125]),
        ("The carrier frequency is 2,450 GHz.", [2.45e9, 2.45e12]),
        ("The payload mass is 1,200 kg, on masts of 2,5 m and 3.5 m.", [1.2, 1200]),
    ],
)
def test_where_nothing_decides_the_mark_both_readings_are_offered_with_a_note(text, both):
    found = evidence(text)
    assert found.values() == {}
    assert sorted(row.value for row in found.candidates) == both
    assert all("how to read this number" in row.note for row in found.candidates)


@pytest.mark.parametrize("locale", ["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "pt_BR", "ru_RU"])
def test_a_document_reads_back_in_its_own_locale(locale):
    rng = random.Random(0)
    for _ in range(25):
        mass, volume, users = (
            rng.randrange(1001, 9999) / rng.choice((1, 1000)),
            rng.randrange(2000, 400_000),
            rng.randrange(2, 999),
        )
        figures = [format_decimal(value, locale=locale) for value in (mass, volume, 17.5)]
        text = "The payload mass is {} kg. The hull volume is {} m^3. The cruise speed is {} m/s.".format(
            *figures
        )
        found = evidence(f"{text} We consider {num2words(users)} users.").values()
        assert found == {"payload_mass": mass, "hull_volume": volume, "airspeed": 17.5, "num_users": users}


HAP = "# A HAP for rural coverage\n\nThe HAP serves the area.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "- LEO satellites: altitude 2,000 km",
        "# Orbits\n\n- Altitude: 2,000 km",
        "The satellite flies at an altitude of 750 km.",
        "The transmit power of each IoT sensor is 0.1 W.",
        "Each IoT sensor reports to the HAP with a transmit power of 0.1 W.",
        "# Ground terminal\n\n- Transmit power: 0.2 W",
        table("UE transmit power | 23 dBm", "Satellite speed | 7.5 km/s"),
    ],
)
def test_a_satellites_or_a_terminals_value_is_not_the_high_platforms(text):
    assert evidence(HAP + text).values() == {}


@pytest.mark.parametrize(
    "text",
    [
        "The transmit power per user is 2 W.",
        "The HAP serves its users with a transmit power of 2 W.",
        "With many users, the transmit power is 2 W.",
        table("Sensor transmit power | 0.1 W", "Transmit power | 2 W"),
    ],
)
def test_the_high_platforms_own_power_is_read_beside_its_users(text):
    assert evidence(HAP + text).values() == {"transmit_power": 2}


def test_any_jumble_of_number_parts_is_read_or_passed_over_without_an_error():
    parts = "0|1|25|999|000|,|.|·|/|⁄|½|-|±|×|10^|e|k|M|(|)|'|°|"
    parts += "^[1]|�|²|ft|in|kg|%|one|half a|hundred|and|point| | | "
    rng = random.Random(0)
    for _ in range(400):
        jumble = "".join(rng.choices(parts.split("|"), k=rng.randrange(1, 8)))
        text = f"The payload mass is {jumble} kg.\n\n" + table(
            f"Episodes ({jumble}) | 5", f"Users | {jumble}"
        )
        found = find_evidence(Document("paper.pdf", (Page(1, text),))).table
        assert all(math.isfinite(row.value) for row in (*found, *found.candidates))
