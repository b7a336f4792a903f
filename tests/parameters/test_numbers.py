"""The reader of numbers against independent writers: Python, Babel's locales and num2words."""

import random
import re

import pytest
from babel.numbers import format_compact_decimal, format_decimal, format_scientific, get_decimal_symbol
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from hapagent.agent.questions.quantities import find_quantities
from hapagent.agent.questions.wording import normalise
from hapagent.errors import UsageError
from hapagent.parameters.numbers import NUMBER, parse_number, plain_signs, split_scale

LOCALES = "en_US en_IN de_DE de_CH de_AT fr_FR es_ES it_IT pt_BR nl_NL sv_SE fi_FI pl_PL ru_RU tr_TR ja_JP"


def whole(text, decimal_mark="."):
    """The value, once `NUMBER` has been seen to take all of it out of a sentence."""
    assert re.search(NUMBER, plain_signs(f"It is {text} kg, we think."))[0] == plain_signs(text)
    return parse_number(text, decimal_mark)


@given(st.floats(-1e12, 1e12))
def test_numbers_read_back_as_python_writes_them(value):
    assert whole(repr(value)) == value
    assert whole(f"{value:,.2f}") == float(f"{value:.2f}")


@pytest.mark.parametrize("locale", LOCALES.split())
def test_numbers_read_back_as_each_locale_writes_them(locale):
    rng, mark = random.Random(0), get_decimal_symbol(locale)
    for _ in range(200):
        value = round(rng.uniform(-1, 1) * 10 ** rng.randrange(10), rng.randrange(4))
        assert whole(format_decimal(value, locale=locale), mark) == value
        assert whole(format_scientific(value, locale=locale), mark) == pytest.approx(value)


@pytest.mark.parametrize("language", ["en", "en_IN"])
def test_numbers_read_back_as_num2words_spells_them(language):
    rng = random.Random(0)
    for value in (*range(130), *(rng.randrange(10 ** rng.randrange(3, 8)) for _ in range(400)), -174, 2.45):
        words = num2words(value, lang=language)
        assert whole(words) == value
        assert whole(words.replace("-", " ").replace(" and", "").replace(",", "").capitalize()) == value


def test_compact_numbers_read_back():
    for value in (1500, 25_000, 1_200_000, 340_000_000, 7_500_000_000):
        assert (
            whole(format_compact_decimal(value, format_type="long", locale="en", fraction_digits=1)) == value
        )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.5k", 1500),
        ("1.5K", 1500),
        ("2 1/2", 2.5),
        ("2½", 2.5),
        ("3/4", 0.75),
        ("two and a half", 2.5),
        ("2 and a half million", 2.5e6),
        ("a million and a half", 1.5e6),
        ("half a million", 5e5),
        ("a quarter of a million", 2.5e5),
        ("two thirds", 2 / 3),
        ("two dozen", 24),
        ("fifteen hundred", 1500),
        ("2·4", 2.4),
        ("2·10³", 2000),
        ("２．４", 2.4),
        ("1,05,000", 105_000),
        ("1,422 × 10⁻⁵", 1.422e-5),
        ("10^-0.5", 0.316227766),
    ],
)
def test_other_ways_to_write_a_number(text, value):
    assert whole(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    ["two fifty", "nineteen eighty", "several hundred", "twenty-first", "one point twenty", "10^999.5"],
)
def test_what_is_no_one_number_is_taken_whole_and_refused(text):
    with pytest.raises(UsageError):
        whole(text)


@pytest.mark.parametrize(
    ("text", "split"),
    [("×10⁻³", (1e-3, "")), ("10³ m³", (1e3, "m^3")), ("thousands of ft", (1e3, "ft")), ("kg", (1, "kg"))],
)
def test_a_scale_is_split_from_its_unit(text, split):
    assert split_scale(text) == split


@pytest.mark.parametrize(
    ("question", "quantities"),
    [
        ("a payload of 1.5k kg", ["1500 kg"]),
        ("train for 1.2 million episodes", ["1200000"]),
        ("with twenty five users", ["25"]),
        ("between one hundred and two hundred users", ["100:200"]),
        ("for 1 to 2 million episodes", ["1000000:2000000"]),
        ("from 500 to 2k kg", ["500:2000 kg"]),
        ("a hull 46 ft 6 in wide", ["46.5 ft"]),
        ("at 35°30′N", ["35.5 °N"]),
        ("a load of 2 1/2 kW", ["2 1/2 kW"]),
        ("a load of two fifty kW", ["two fifty kW"]),
        ("at 290K", ["290 K"]),
    ],
)
def test_a_question_gives_each_number_whole(question, quantities):
    assert [each.text for each in find_quantities(normalise(question))] == quantities
