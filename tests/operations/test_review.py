import json
from pathlib import Path

import pytest

NOTE = """# Tern, a stratospheric airship

Tern is a high-altitude platform at an altitude of 21 km. The hull length is 90 m. The hull diameter is 24 m.

The motor efficiency is 80% or 90%.

| Survey | Girth frame (ft) |
|---|---|
| second | 80 |
"""


@pytest.fixture
def review(cli):
    Path("tern.md").write_text(NOTE, encoding="utf-8")
    cli("ingest", "tern.md")
    return lambda *arguments: cli("review", "tern", *arguments, "--json")


def values(result):
    return {row["name"]: row["value"] for row in json.loads(result.stdout)["parameters"]}


def at(cli, words):
    text = json.loads(cli("docs", "show", "tern", "--page", 1, "--json").stdout)["text"]
    return f"page 1 at {text.index(words)}"


def test_conflicting_values_need_a_decision_before_a_design_is_saved(review, cli):
    assert review("--save", "tern").exit_code == 3
    offers = [row["value"] for row in json.loads(review().stdout)["candidates"] if "motor" in row["name"]]
    assert sorted(offers) == [0.8, 0.9]
    assert review("motor_efficiency=offer 2", "altitude=reject", "--save", "tern").exit_code == 0
    saved = values(cli("designs", "show", "tern@1", "--json"))
    assert saved["motor_efficiency"] == offers[1] and saved["hull_length"] == 90 and "altitude" not in saved


def test_a_picked_number_takes_the_unit_of_its_header(review, cli):
    result = review("motor_efficiency=reject", f"hull_diameter={at(cli, '80 |')}")
    assert (result.exit_code, values(result)["hull_diameter"]) == (0, pytest.approx(80 * 0.3048))


def test_the_gate_refuses_a_picked_number_that_the_text_gives_to_something_else(review, cli):
    result = review("motor_efficiency=reject", f"hull_diameter={at(cli, '90 m')}", "--save", "tern")
    assert result.exit_code == 3 and "hull length" in result.stdout


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ("tail_factor=accept", "settles no tail factor"),
        ("motor_efficiency=offer 9", "no offer 9"),
        ("hull_length=page 1 at 0", "no length at that place"),
        ("hull_length=page 7 at 0", "no page 7"),
        ("hull_length=5 kW", "not a unit of length"),
    ],
)
def test_a_decision_that_cannot_be_carried_out_is_named(review, decision, message):
    result = review(decision)
    assert result.exit_code in (2, 3) and message in result.stdout
