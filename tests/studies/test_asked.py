import json

import pytest

import hapagent
from hapagent.agent.conversation.turns import Conversation
from hapagent.report.rerun import rerun_command


def test_the_headline_leads_with_the_result_that_was_asked_for():
    # Xing et al.'s map: 0.73 - 0.2 V^-0.45.
    headline = hapagent.ask("Propeller efficiency at 10 m/s").outcome.headline
    assert headline.startswith(f"Propeller efficiency is {0.73 - 0.2 * 10**-0.45:.1%}")


def test_a_result_that_the_question_sets_is_not_the_one_asked_for():
    answer = hapagent.ask("with a propeller efficiency of 70%, what is the drag at 10 m/s?")
    assert answer.outcome.headline.startswith("Drag is")


def test_a_ranking_is_of_the_result_that_was_asked_for_and_so_is_its_rerun():
    answer = hapagent.ask("Which input matters most for drag at 20 m/s?")
    swings = {entry["name"]: entry["swing"] for entry in answer.results["ranking"]}
    assert swings["tail_factor"] == pytest.approx(0.1 * answer.results["drag_n"])
    assert swings["motor_efficiency"] == 0
    assert "--result drag --rank" in rerun_command(answer)
    assert hapagent.solve("propulsion", table=1).results["ranked_result"] == "drag_n"


def test_the_battery_can_be_ranked():
    results = hapagent.ask("What is battery size most sensitive to").results
    assert results["ranked_result"] == "required_battery_energy_j"


def test_a_sweep_is_of_the_result_that_was_asked_for():
    answer = hapagent.ask("battery mass for 250 and 500 Wh/kg")
    heavy, light = answer.results["required_battery_mass_kg"]
    assert answer.outcome.headline.startswith("Required battery mass")
    assert heavy == pytest.approx(2 * light, rel=0.05)


def test_the_top_wind_leaves_the_radio_the_power_that_it_was_given():
    wind = hapagent.ask("how fast with 30 kW total while radiating 2 kW").results["top_wind_m_s"]
    at_that_wind = hapagent.solve("budget", platform_power="30 kW", airspeed=wind).results
    assert at_that_wind["rf_budget_w"] == pytest.approx(2000, rel=1e-4)


def test_what_is_left_for_the_payload_is_the_supply_less_propulsion():
    answer = hapagent.ask("with 45 kW in total, how much is left for the payload at 25 m/s?")
    assert answer.results["spare_power_w"] == pytest.approx(45_000 - 53_500.2, rel=1e-4)
    assert answer.outcome.headline.startswith("Spare power is -8.5 kW.")


def test_a_result_that_the_inputs_do_not_give_is_refused(cli):
    result = cli("ask", "what is the airspeed at 20 km?", "--json")
    assert result.exit_code == 3 and "airspeed" in json.loads(result.stdout)["refused"]


def test_follow_ups_keep_the_result_until_another_is_asked_for():
    talk = Conversation()
    lines = ("drag at 10 m/s", "and at 15 m/s?", "and the power?", "and how fast on 20 kW?")
    headlines = [talk.say(line)[0].answer.outcome.headline for line in lines]
    assert [headline.split()[0] for headline in headlines] == ["Drag", "Drag", "Propulsion", "At"]
    assert "20 kW of propulsion holds" in headlines[-1]
