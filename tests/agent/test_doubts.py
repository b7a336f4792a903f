"""Questions that rules would answer with another question's number."""

import pytest

from hapagent import Refusal
from hapagent.agent.conversation.ask import Brief
from hapagent.agent.conversation.turns import Conversation

POWER_AT_15, POWER_AT_25 = 12.8e3, 53.5e3  # Xing et al. 2026


def last_answer(*lines):
    conversation = Conversation(Brief(use_llm=False))
    return [conversation.say(line) for line in lines][-1][-1].answer


@pytest.mark.parametrize(
    "lines",
    [
        ["Find the helium volume that floats 900 kg at 18 km, then its drag at 12 m/s with CDV 0.04."],
        ["It spends 3 h in 12 m/s wind and then 5 h in 19 m/s. Total propulsion energy?"],
        ["battery mass for 5 kW over 12 h at 380 Wh/kg with everything usable"],
        ["propulsion at 20 km", "can it stay over Tokyo on 21 December?"],
        ["Shannon rate for 50 dBm EIRP at 2 GHz over 30 km, in 5 MHz, with NF 5 dB", "halve the power"],
    ],
)
def test_no_number_is_given_for_another_question(lines):
    with pytest.raises(Refusal):
        last_answer(*lines)


def test_more_than_measures_the_first_case_against_the_second():
    answer = last_answer("how many more watts of propulsion does 25 m/s take than 15 m/s?")
    assert answer.asked[0][1] == pytest.approx(POWER_AT_25 - POWER_AT_15, rel=0.01)


def test_a_lossless_battery_leaves_the_motors_their_losses():
    answer = last_answer("battery mass for propulsion at 15 m/s for 10 h, 400 Wh/kg, 80% DoD, lossless")
    assert answer.asked[0][1] == pytest.approx(POWER_AT_15 * 10 / 400 / 0.8, rel=0.01)


def test_metres_in_diameter_are_no_minutes():
    answer = last_answer("propulsion at 18 m/s", "no, the hull is 132 m long and 33 m in diameter")
    assert (answer.study.name, answer.table["hull_diameter"]) == ("propulsion", 33)


def test_a_wind_that_eases_is_no_equivalent_airspeed():
    answer = last_answer("propulsion power if the wind eases from 25 m/s to 15 m/s")
    assert answer.table["airspeed"] == pytest.approx(15)
