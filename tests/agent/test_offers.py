"""What a document may state is offered before a value is assumed."""

import json
from pathlib import Path

import pytest

from hapagent.agent.conversation.ask import Brief
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.conversation.turns import Conversation

NOTE = """# Skua: a stratospheric airship

The HAP flies at an altitude of 20 km. The hull length is 140 m, and the hull diameter is 34 m.

{more}
"""
UNSURE = "In a typical bench trial the motor gave 91% for its efficiency."
QUESTION = "propulsion at 20 km and 25 m/s"


def write(more=UNSURE):
    Path("skua.md").write_text(NOTE.format(more=more), encoding="utf-8")


@pytest.fixture
def ask(cli):
    def run(*arguments, question=QUESTION):
        assert cli("ingest", "skua.md").exit_code == 0
        data = json.loads(cli("ask", question, "--json", *arguments).stdout)
        return data, {row["name"]: row for row in data["parameters"]}

    return run


def answering(reply):
    """The answer's table, and the questions that were put, where the engineer answers `reply(question)`."""
    asked = []
    engineer = Engineer(confirm=lambda question: asked.append(question) or reply(question))
    [solved] = Conversation(Brief(source="skua.md"), engineer).say(QUESTION)
    return solved.answer.table, asked


def test_in_a_script_the_headline_names_the_offer_that_was_not_used(ask):
    write()
    data, rows = ask()
    assert rows["motor_efficiency"]["origin"] == "assumed"
    assert "skua.md may state motor efficiency 91%" in data["answer"]
    assert any("--approve motor_efficiency" in caution for caution in data["cautions"])


def test_a_value_that_the_user_gives_is_not_offered(ask):
    write()
    assert "may state" not in ask("--motor-efficiency", "0.8")[0]["answer"]


def test_an_approved_offer_is_kept_until_the_document_is_removed(ask, cli):
    write()
    assumed = ask()[0]["results"]["propulsion_power_w"]
    ask("--approve", "motor_efficiency")
    data, rows = ask()
    assert (rows["motor_efficiency"]["origin"], rows["motor_efficiency"]["approved"]) == ("document", True)
    assert data["results"]["propulsion_power_w"] == pytest.approx(assumed * 0.85 / 0.91)
    assert cli("docs", "remove", "skua.md").exit_code == 0
    assert ask()[1]["motor_efficiency"]["origin"] == "assumed"


def test_a_choice_does_not_pass_to_a_changed_file(ask):
    write()
    ask("--approve", "motor_efficiency")
    write(UNSURE.replace("91", "88"))
    data, rows = ask()
    assert rows["motor_efficiency"]["origin"] == "assumed"
    assert "88%" in data["answer"]


@pytest.mark.parametrize(("reply", "efficiency"), [(True, 0.91), (False, 0.85)])
def test_at_a_terminal_the_engineer_is_asked_once(cli, reply, efficiency):
    write()
    cli("ingest", "skua.md")
    table, asked = answering(lambda question: reply)
    assert (table["motor_efficiency"], len(asked)) == (efficiency, 1)
    assert "gave 91% for its efficiency" in asked[0]
    table, asked = answering(lambda question: not reply)
    assert (table["motor_efficiency"], asked) == (efficiency, [])


def test_conflicting_values_are_put_to_the_engineer_in_place_of_a_refusal(cli):
    write("The motor efficiency is 0.9.\n\n# Drive\n\nWith all losses, the motor efficiency is 0.8.")
    cli("ingest", "skua.md")
    assert cli("ask", QUESTION).exit_code == 3
    assert answering(lambda question: "80%" in question)[0]["motor_efficiency"] == 0.8


def test_a_design_notes_payload_power_is_used(ask):
    write("It carries a 250 kg telecom payload that draws 5 kW continuously.")
    _, rows = ask(question="how big a battery at 30 N in June at 15 m/s?")
    assert (rows["payload_power"]["value"], rows["payload_power"]["origin"]) == (5000, "document")


@pytest.mark.parametrize("has_model", [True, False])
def test_extract_lists_offers_best_first_and_they_stop_no_study(cli, monkeypatch, has_model):
    if not has_model:
        monkeypatch.setenv("HAPAGENT_MODEL_FOLDER", "nowhere")
    write(f"{UNSURE} The paperwork is 40% done.")
    output = cli("extract", "skua.md", "--json").stdout
    offers = [row for row in json.loads(output)["candidates"] if row["name"] == "motor_efficiency"]
    assert offers[0]["value"] == 0.91
    assert offers == sorted(offers, key=lambda row: -row["probability"])
    Path("table.json").write_text(output)
    assert cli("solve", "propulsion", "--airspeed", "20", "--params", "table.json").exit_code == 0


def test_a_named_aircraft_document_supplies_its_wing_and_mass(ask):
    rows = "| Wing span | 30 m |\n| Wing area | 40 m² |\n| Take-off mass | 140 kg |\n| Altitude | 19 km |"
    Path("skua.md").write_text(
        f"# Skua, a solar HAPS aircraft\n\n| Item | Value |\n|---|---|\n{rows}", "utf-8"
    )
    _, rows = ask("--from", "skua", question="propulsion at 25 m/s")
    assert [(rows[name]["value"], rows[name]["origin"]) for name in ("wing_area", "total_mass")] == [
        (40, "document"),
        (140, "document"),
    ]
