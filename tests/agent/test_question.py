import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hapagent.agent.questions.planning import plan_question, unread_caution
from hapagent.errors import HapagentError, Refusal
from hapagent.parameters.given import Sweep, Uncertain


def plain(given):
    if isinstance(given, Uncertain):
        return [given.low, given.high]
    return list(given.values) if isinstance(given, Sweep) else given


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("propulsion at 20 km", {"altitude": 20e3}),
        (
            "how many kW to hold station in a 40 knot wind at 65,000 ft?",
            {"airspeed": 20.5778, "altitude": 19_812},
        ),
        ("compare 18 and 22 km", {"altitude": [18e3, 22e3]}),
        ("compare 18 km vs 22 km at 72km/h", {"altitude": [18e3, 22e3], "airspeed": 20}),
        ("drag from 5 to 25 m/s in steps of 10 at FL650", {"airspeed": [5, 15, 25], "altitude": 19_812}),
        (
            "power for a 160x40 m airship at twenty-one km",
            {"hull_length": 160, "hull_diameter": 40, "altitude": 21e3},
        ),
        ("drag of a hull 160 m long and 40 m wide", {"hull_length": 160, "hull_diameter": 40}),
        (
            "drag, length 160 m diameter 40 m altitude 19 km",
            {"hull_length": 160, "hull_diameter": 40, "altitude": 19e3},
        ),
        (
            "propulsion, motor efficiency 90%, propeller 0.75",
            {"motor_efficiency": 0.9, "propeller_efficiency": 0.75},
        ),
        ("whats the fastest I can go on 40kW at 21 km", {"propulsion_power": 40e3, "altitude": 21e3}),
        ("propulsoin at altitdue 19km with prop eff 75%", {"altitude": 19e3, "propeller_efficiency": 0.75}),
        ("drag for hull lengths 100, 140 and 180 m", {"hull_length": [100, 140, 180]}),
        ("drag at a max speed of 25 m/s", {"airspeed": 25}),
        ("how much more drag at 18 km than at 21 km?", {"altitude": [18e3, 21e3]}),
        ("drag for the airship at 500 m", {"altitude": 500}),
        ("how fast can it fly on 20 kW?", {"propulsion_power": 20e3}),
        ("drag in a wind of 20 +/- 2 m/s", {"airspeed": [18, 22]}),
        ("a 6G HAP's drag at h = 18 km", {"altitude": 18e3}),
        ("drag on my 120-metre blimp at 18,5 km", {"hull_length": 120, "altitude": 18.5e3}),
        ("how does propulsion power change with altitude?", {"altitude": [17e3, 19e3, 21e3, 23e3, 25e3]}),
    ],
)
def test_a_question_becomes_a_study_and_overrides(question, values):
    request = plan_question(question)
    assert request.study.name == "propulsion"
    assert request.values.keys() == values.keys()
    for name, value in values.items():
        assert plain(request.values[name]) == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("propulsion at 20 km and 25", "25"),
        ("what rpm does a 6 m rotor need for 200 N?", "6 m"),
        ("RF budget at 20 m/s with 50 kW total and 5 kW for the cameras", "Both '50 kW' and '5 kW'"),
        ("power at 20 m/s with fineness ratio 4 and 150 m length", "'4'"),
        ("energy efficiency of 50 users in a 30 km wide cell", "30 km"),
        ("propulsion at 20 m/s with a motor out", "motor out"),
        ("propulsion for a hull length of 150 yards", "yards"),
        ("propulsion at 20 m/s on a hot day", "hot day"),
        ("propulsion power of a fixed-wing HAP at 20 m/s", "only airships"),
        ("how many users can I serve in heavy rain with 100 W?", "rain"),
        ("does the ship get through the night in June in Sydney?", "where Sydney is"),
        ("propulsion for ship.toml", "--params"),
        ("propulsion at 20 km at 2 GHz", "2 GHz"),
        ("propulsion at 20 km with 85% efficiency", "85%"),
        ("propulsion with a 20 m longer hull", "20 m"),
        ("propulsion with twice the volume", "twice"),
        ("propulsion at 20 km, reduce the length by 10 m", "10 m"),
        ("propulsion at 20 km and 30 furlongs", "30"),
    ],
)
def test_a_quantity_that_cannot_be_placed_is_refused_by_name(question, named):
    with pytest.raises(Refusal, match=named):
        plan_question(question)


@pytest.mark.parametrize(
    "question",
    [
        "what consumes power on a HAP?",
        "who first measured the drag of an airship hull?",
        "best pizza in Naples",
        "What is zero forcing beamforming?",
    ],
)
def test_a_question_about_the_literature_is_no_study(question):
    assert plan_question(question) is None


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("How fast can I fly with 25 kW and still serve 9 users", "takes the airspeed"),
        ("What is the highest latitude we can fly year round at 10 m/s?", "takes the latitude"),
        ("How many antennas to serve 40 users with 100 W", "takes the num antennas"),
        ("What is the wind speed at 40 N in January?", "takes the airspeed"),
        ("What is the price most sensitive to for propulsion?", "gives no 'price'"),
        ("How many kWh does the ship use per day at 15 m/s?", "it gives power"),
        ("How much power at 20 m/s, not counting motor losses?", "Give the motor efficiency"),
        ("drag at 20 m/s without the tail", "Give the tail factor"),
        ("How does hull length affect the drag at 20 m/s?", "what the hull length does"),
    ],
)
def test_what_a_study_would_not_answer_is_refused_with_the_cause(question, cause):
    with pytest.raises(Refusal, match=cause):
        plan_question(question)


@pytest.mark.parametrize(
    ("question", "study", "values"),
    [
        ("how many users can I serve while flying on 25 kW", "q3e", {"platform_power": 25e3}),
        (
            "40 hp total while radiating 47 dBm",
            "budget",
            {"platform_power": 29_828, "transmit_power": 50.119},
        ),
        ("what rpm for a 6 m three-bladed prop", "propeller", {"propeller_diameter": 6, "num_blades": 3}),
        (
            "motors between 80 and 92% efficient",
            "propulsion",
            {"motor_efficiency": [0.8, 0.82, 0.84, 0.86, 0.88, 0.9, 0.92]},
        ),
        (
            "top wind with 50 kW total and 5 kW going to the payload",
            "budget",
            {"platform_power": 50e3, "payload_power": 5e3},
        ),
        (
            "what altitude minimises propulsion power?",
            "propulsion",
            {"altitude": [17e3, 19e3, 21e3, 23e3, 25e3]},
        ),
        ("what is the best altitude at 45 N?", "wind", {"latitude": 45}),
        ("drag vs airspeed", "propulsion", {}),
        ("what is the cruise speed for 20 kW of propulsion", "propulsion", {"propulsion_power": 20e3}),
        ("what is the max payload mass at 30 N", "energy", {"latitude": 30}),
        ("which input matters most for propulsion power?", "propulsion", {}),
        ("what is the propulsion power at 20 m/s?", "propulsion", {"airspeed": 20}),
    ],
)
def test_a_question_reaches_the_study_that_answers_it(question, study, values):
    request = plan_question(question)
    assert (request.study.name, request.values.keys()) == (study, values.keys())
    for name, value in values.items():
        assert plain(request.values[name]) == pytest.approx(value, rel=1e-4)


def test_two_named_numbers_are_no_list():
    request = plan_question("IoT power control with gamma 0.95 and 2000 episodes")
    assert request.values == {"discount_factor": 0.95, "episodes": 2000}


def test_words_that_set_nothing_are_named_back():
    study = plan_question("propulsion").study
    assert "ice" in unread_caution("propulsion with ice on the hull", study, None)
    assert not unread_caution("roughly how many kW does Petrel need for propulsion?", study, "petrel.md")


PHRASES = {
    "altitude": ["at {} m", "altitude {} m", "at an altitude of {} m", "at {} m altitude"],
    "airspeed": ["at {} m/s", "in a {} m/s wind", "airspeed = {} m/s"],
    "hull_length": ["hull length {} m", "for a {} m airship", "{} m long"],
    "hull_diameter": ["diameter of {} m", "{} m wide", "with a {} m diameter"],
    "tail_factor": ["tail factor {}"],
}
VALUES = {"altitude": 19_000, "airspeed": 12, "hull_length": 150, "hull_diameter": 36, "tail_factor": 1.2}


@settings(max_examples=100)
@given(st.permutations(list(PHRASES)), st.integers(1, 5), st.sampled_from([", ", " and ", " "]), st.data())
def test_in_any_order_each_quantity_is_placed_rightly_or_refused(names, count, joint, data):
    parts = [data.draw(st.sampled_from(PHRASES[name])).format(VALUES[name]) for name in names[:count]]
    with contextlib.suppress(Refusal):
        assert plan_question("propulsion " + joint.join(parts)).values == {
            n: VALUES[n] for n in names[:count]
        }


PIECES = "0|1|20|1e999|,|.|-|±|x|to|and|km|m/s|%|kW|at|hull|by|(|²|٣|one|hundred| | | "


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12))
def test_any_question_gives_a_plan_or_a_clear_error(pieces):
    with contextlib.suppress(HapagentError):
        request = plan_question("drag " + "".join(pieces))
        assert request is None or request.values.keys() <= set(request.study.parameters)
