import contextlib
import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hapagent
from hapagent.agent.conversation.turns import Conversation
from hapagent.agent.questions.reading import plan_question
from hapagent.agent.questions.vocabulary import TABLES
from hapagent.errors import HapagentError, Refusal
from hapagent.models import OPTIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Sweep

RHO = 0.088035  # kg/m³ at 20 km, in the 1976 standard


def fspl(metres, hertz):
    return 20 * math.log10(4 * math.pi * metres * hertz / 299_792_458)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        (
            "how many kW to hold station in a 40 knot wind at 65,000 ft?",
            {"airspeed": 20.5778, "altitude": 19_812},
        ),
        ("compare 18 km vs 22 km at 72km/h", {"altitude": [18e3, 22e3], "airspeed": 20}),
        ("drag from 5 to 25 m/s in steps of 10 at FL650", {"airspeed": [5, 15, 25], "altitude": 19_812}),
        (
            "power for a 160x40 m airship at twenty-one km",
            {"hull_length": 160, "hull_diameter": 40, "altitude": 21e3},
        ),
        ("propulsoin at altitdue 19km with prop eff 75%", {"altitude": 19e3, "propeller_efficiency": 0.75}),
        ("IoT power control with gamma 0.95 and 2000 episodes", {"discount_factor": 0.95, "episodes": 2000}),
        ("how does propulsion power change with altitude?", {"altitude": [17e3, 19e3, 21e3, 23e3, 25e3]}),
        ("hull surface of a 100000 ft3 hull", {"hull_volume": 2831.68}),
    ],
)
def test_each_number_goes_to_its_quantity(question, values):
    found = plan_question(question).values
    assert found.keys() == values.keys()
    for name, value in values.items():
        read = list(found[name].values) if isinstance(found[name], Sweep) else found[name]
        assert read == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("Hi, my boss wants this by tomorrow: whats the air densty up at 20 km? thanks!", [RHO]),
        ("temperature and pressure at 20 km", [216.65, 5474.9]),
        ("air density at 20 km with an air temperature of 230 K", [RHO * 216.65 / 230]),
        ("speed of sound at -20 C", [math.sqrt(1.4 * 287.053 * 253.15)]),
        ("at what altitude is the density 0.088035 kg/m3", [20e3]),
        ("fspl 30GHz 40km", [fspl(40e3, 30e9)]),
        ("free space loss at 2 GHz over 10 km, now triple the range", [fspl(30e3, 2e9)]),
        (
            "how many dB more free space loss at 30 km if the frequency doubles from 2 GHz?",
            [20 * math.log10(2)],
        ),
        (
            "power at 20 km, 10 m/s, 1000 m3, Cdv 0.03, overall efficiency 0.5",
            [RHO / 2 * 1e3 * 0.03 * 100 / 0.5],
        ),
        ("how long does 10 kWh last at 1 kW with 80% DoD and no other losses?", [8 * 3600]),
        ("how far does it glide from 21 km down to 16 km with L/D 30", [150e3]),
        ("doppler at 3 GHz, 30 m/s, 60 degrees off the line of sight", [3e9 * 15 / 299_792_458]),
        ("energy used to fly a flight range of 36 km at 10 m/s with a 2 kW load", [2e3 * 3600]),
    ],
)
def test_the_answer_holds_just_what_was_asked(question, asked):
    assert [value for _, value in hapagent.ask(question).asked] == pytest.approx(asked, rel=1e-3)


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("propulsion at 20 km and 25", "25"),
        ("air density at 20 km on a hot day", "hot"),
        ("drag at 20 m/s with 5 mm of ice", "ice"),
        ("what does 5000 m3 of helium cost", "cost"),
        ("propulsion power of the HiSentinel airship at 15 m/s", "HiSentinel"),
        ("SNR at 2 GHz and 30 km. Somebody switches on a jammer.", "jammer"),
        ("propulsion for ship.toml", "ship.toml"),
        ("what fraction of sea level pressure is left at 19 km", "fraction"),
        ("path loss at 45 km?", "carrier frequency"),
        ("Drag is 410 N now. 30% more airspeed. What is the drag?", "do not scale"),
    ],
)
def test_what_is_not_understood_gets_no_number_and_is_named(question, named):
    with pytest.raises(Refusal, match=named):
        plan_question(question)


def test_an_irrelevant_number_is_named_and_the_question_is_answered():
    answer = hapagent.ask("air density at 20 km, our carrier is 2 GHz")
    assert answer.asked[0][1] == pytest.approx(RHO, rel=1e-4)
    assert "2 GHz" in answer.outcome.cautions[0]


def test_two_questions_in_one_get_what_each_gets_alone():
    battery = "How big a battery at 30 N in June"
    first, second = hapagent.ask(f"{battery}, and how many users with 200 W for the radio?")
    assert first.asked == hapagent.ask(battery).asked
    assert second.table["comm_power"] == 200


def test_a_conversation_keeps_its_design_and_explains_its_answer():
    talk = Conversation()
    lines = (
        "my ship is 120 m long and 30 m wide",
        "drag at 15 m/s",
        "a third faster",
        "why?",
        "formulate this",
    )
    _, _, faster, why, problem = (talk.say(line)[0] for line in lines)
    assert faster.answer.table["airspeed"] == pytest.approx(20, rel=1e-5)
    assert faster.answer.table["hull_length"] == 120
    assert "q = ½ ρ V²" in why.verbatim
    assert r"\rho" in problem.verbatim


def test_the_library_answers_across_its_papers(cli):
    for name, band, more in (("tern", 5, "It uses NOMA."), ("skua", 20, "")):
        text = f"# A high-altitude platform\n\nThe HAP flies at 20 km. The bandwidth is {band} MHz. {more}"
        Path(f"{name}.md").write_text(text)
    cli("ingest", "tern.md", "skua.md")
    highest, topic = (
        json.loads(cli("ask", question, "--json").stdout)
        for question in ("which paper has the highest bandwidth?", "which papers use NOMA?")
    )
    assert "20 MHz, in skua.md" in highest["answer"]
    assert [passage["file"] for passage in topic["passages"]] == ["tern.md"]
    assert cli("ask", "how much does my HAP cost?").exit_code == 3


def test_a_new_quantity_needs_only_its_entry_and_its_relation():
    script = """
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import LENGTH, TIME
from hapagent import models
from hapagent.models.relation import RELATIONS, relation
CATALOGUE["tether_length"] = Parameter("tether_length", "", LENGTH, (0, 1e5))
CATALOGUE["reeling_time"] = Parameter("reeling_time", "", TIME, (0, 1e9))
@relation("t = L / V")
def reeling_time(tether_length, airspeed):
    return tether_length / airspeed
models.PRODUCERS["reeling_time"] = RELATIONS[-1:]
import hapagent
for asked in ("reeling time for a 600 m tether", "tether length for a reeling time of 1 min"):
    print(round(hapagent.ask(f"{asked} at 3 m/s").asked[0][1]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.split() == ["200", "180"], run.stderr


def test_the_vocabulary_names_only_what_the_model_has():
    tables = ("names", "asks", "hints", "about", "unnamed", "typical", "needs")
    assert {name for table in tables for name in TABLES[table]} <= CATALOGUE.keys()
    assert {each.split("=")[0] for each in TABLES["options"].values()} <= {"rank", *(o.name for o in OPTIONS)}


PHRASES = {
    "altitude": ["at {} m", "altitude {} m", "at an altitude of {} m", "at {} m altitude"],
    "airspeed": ["at {} m/s", "in a {} m/s wind", "airspeed = {} m/s"],
    "hull_length": ["hull length {} m", "for a {} m airship", "{} m long"],
    "hull_diameter": ["diameter of {} m", "{} m wide", "with a {} m diameter"],
    "tail_factor": ["tail factor {}"],
}
VALUES = {"altitude": 19_000, "airspeed": 12, "hull_length": 150, "hull_diameter": 36, "tail_factor": 1.2}


@settings(max_examples=40, deadline=None)
@given(st.permutations(list(PHRASES)), st.integers(1, 5), st.sampled_from([", ", " and "]), st.data())
def test_in_any_order_each_quantity_is_placed_rightly_or_refused(names, count, joint, data):
    parts = [data.draw(st.sampled_from(PHRASES[name])).format(VALUES[name]) for name in names[:count]]
    with contextlib.suppress(Refusal):
        assert plan_question("propulsion " + joint.join(parts)).values == {
            n: VALUES[n] for n in names[:count]
        }


PIECES = "0|1|20|1e999|,|.|-|±|x|to|and|km|m/s|%|kW|at|hull|by|(|²|٣|one|hundred|more|?| | | "


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12))
def test_any_question_gives_a_plan_or_a_clear_error(pieces):
    with contextlib.suppress(HapagentError):
        assert plan_question("drag " + "".join(pieces)).values.keys() <= CATALOGUE.keys()
