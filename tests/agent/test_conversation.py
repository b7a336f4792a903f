import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from hapagent.agent.conversation import ask as asking
from hapagent.agent.conversation.ask import Brief
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.conversation.turns import Conversation, ask
from hapagent.cli.answers import Delivery
from hapagent.cli.dialogue import answer_prompt
from hapagent.errors import Refusal
from hapagent.store.records import Records

SHIP = """# {0}: a stratospheric airship

We consider a high-altitude platform (HAP) that operates at an altitude of 20 km. The hull length is {1} m.
The hull diameter is {2} m. The hull volume is {3} m³.
"""
OPENING = "propulsion at 20 km"


@pytest.fixture
def talk(cli):
    def run(*lines, flags=()):
        return json.loads(cli("ask", "--json", *flags, input="\n".join(lines)).stdout)["turns"]

    return run


@pytest.fixture
def two_papers(cli):
    Path("petrel.md").write_text(SHIP.format("Petrel", 150, 38, 112_000), encoding="utf-8")
    Path("skua.md").write_text(SHIP.format("Skua", 100, 25, 33_000), encoding="utf-8")
    assert cli("ingest", "petrel.md", "skua.md").exit_code == 0


def values(turn, origin=None):
    return {row["name"]: row["value"] for row in turn["parameters"] if origin in (None, row["origin"])}


def files(turn):
    return {row["source"]["file"] for row in turn["parameters"] if row["source"]}


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("and at 25 m/s?", {"airspeed": 25}),
        ("what about 22 km?", {"altitude": 22e3}),
        ("36 km/h", {"airspeed": 10}),
        ("make the hull 160 m", {"hull_length": 160}),
        ("make it 40 m wide", {"hull_diameter": 40}),
        ("what if the motor efficiency is 90%?", {"motor_efficiency": 0.9}),
        ("use a motor efficiency of 90% instead", {"motor_efficiency": 0.9}),
        ("and the drag at 20 m/s?", {"airspeed": 20}),
    ],
)
def test_a_follow_up_changes_what_it_says_and_keeps_the_rest(talk, line, change):
    _, turn = talk("propulsion at 18 km and 15 m/s", line)
    assert turn["study"] == "propulsion"
    assert values(turn, "user") == pytest.approx({"altitude": 18e3, "airspeed": 15} | change)


def test_a_hulls_volume_follows_each_change_of_its_dimensions(talk):
    turns = talk(
        OPENING, "make the hull 160 m", "make the hull 180 m", "volume 120000 m3", "make it 40 m wide"
    )
    hulls = [
        [values(turn)[f"hull_{size}"] for size in ("length", "diameter", "volume")] for turn in turns[1:]
    ]
    box = 85_000 / (140 * 34**2)
    expected = [
        [160, 34, box * 160 * 34**2],
        [180, 34, box * 180 * 34**2],
        [180, (120_000 / box / 180) ** 0.5, 120_000],
        [180, 40, box * 180 * 40**2],
    ]
    assert hulls == [pytest.approx(hull) for hull in expected]
    assert "hull volume 120,000 m³ no longer holds" in turns[-1]["cautions"][0]


def test_a_new_altitude_drops_the_density_that_the_user_gave_for_the_old_one(talk):
    turns = talk(OPENING, "with an air density of 0.09 kg/m3", "and at 22 km?")
    assert [values(turn)["air_density"] for turn in turns[1:]] == pytest.approx([0.09, 0.063727], rel=1e-4)


def test_values_carry_to_another_study_only_if_the_question_points_back(talk):
    turns = talk("drag at 18 km and 15 m/s", "and does it last the night at 30 N?", "propulsion at 21 km")
    assert values(turns[1], "user") == {"altitude": 18e3, "airspeed": 15, "latitude": 30}
    assert values(turns[2], "user") == {"altitude": 21e3}
    assert "airspeed 15 m/s" in turns[2]["cautions"][0]


def test_why_gives_a_values_origin(talk, two_papers):
    _, density, length = talk(
        "drag of Skua at 20 km", "why that density?", "where does the length come from?"
    )
    assert all(part in density["answer"] for part in ("0.088035", "20 km", "1976"))
    assert 'skua.md p. 1 says "The hull length is 100 m"' in length["answer"]


def test_a_change_without_a_value_is_questioned(talk):
    assert "gives no value" in talk(OPENING, "make the hull longer")[1]["refused"]


def test_a_bare_number_and_a_bare_why_are_met_with_what_can_be_said(talk):
    _, number, why = talk("drag at 20 km and 20 m/s", "and at 25?", "why?")
    assert "'altitude 25 km' or 'airspeed 25 m/s'" in number["refused"]
    assert "hull length" in why["answer"]


def test_csv_is_refused_for_a_question_that_is_no_study(cli, two_papers):
    result = cli("ask", "what is a stratospheric airship?", "--csv")
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_design_changes_only_when_the_user_says_so(talk, two_papers):
    lines = ["make the hull 150 m", "forget the hull length", "use the other paper", "and at 18 km?"]
    lines += ["use the other paper", "use petrel", "use the reference design"]
    turns = talk("drag of Skua at 20 km and 15 m/s", *lines)
    expected = ["skua", "skua", "skua", "petrel", "petrel", "skua", "petrel"]
    assert [files(turn) for turn in turns] == [*({f"{name}.md"} for name in expected), set()]
    assert all(values(turn)["airspeed"] == 15 for turn in turns)


def test_a_refused_turn_changes_nothing_and_the_pipe_goes_on(cli):
    result = cli(
        "ask", "--json", input=f"{OPENING}\n\nmotor efficiency 140%\nand at 25 m/s?\nquit\nat 5 m/s\n"
    )
    _, refused, last = json.loads(result.stdout)["turns"]
    assert (result.exit_code, "results" in refused) == (3, False)
    assert last["results"]["propulsion_power_w"] == pytest.approx(53_497.3, rel=1e-4)


def test_a_conversation_resumes_in_another_command(cli):
    assert cli("ask", "--resume", "and at 25 m/s?").exit_code == 2
    cli("ask", "drag at 18 km geometric", "--hull-length", "160m")
    turn = json.loads(cli("ask", "--resume", "and at 25 m/s?", "--json").stdout)
    assert values(turn, "user") == {"altitude": 18e3, "airspeed": 25, "hull_length": 160}
    assert turn["options"]["geometric"] is True
    assert "you set it" in cli("ask", "--resume", "why that airspeed?").stdout


def test_flags_override_one_question_and_stand_under_a_conversation(cli, talk):
    assert values(json.loads(cli("ask", OPENING, "--altitude", "18km", "--json").stdout))["altitude"] == 18e3
    turns = talk(OPENING, "and at 20 m/s?", "drag at 18 km", flags=("--airspeed", "10"))
    assert [values(turn)["airspeed"] for turn in turns] == [10, 20, 10]


@pytest.mark.parametrize("question", [OPENING, "who invented the airship?"])
def test_a_flag_that_the_question_has_no_use_for_is_not_ignored(cli, question):
    result = cli("ask", question, "--num-users", "9")
    assert result.exit_code == 2
    assert "--num-users" in result.stderr


def test_an_unclear_quote_in_a_file_is_put_to_the_engineer():
    quote = "the motor gave 91% for its efficiency"
    Path("note.md").write_text(f"In a typical bench trial {quote}.")
    row = {
        "name": "motor_efficiency",
        "value": 0.91,
        "source": {"file": "note.md", "page": 1, "quote": quote},
    }
    Path("table.json").write_text(json.dumps({"parameters": [row]}))
    asked, brief = [], Brief(params=(Path("table.json"),))
    with pytest.raises(Refusal):
        Conversation(brief, Engineer(confirm=asked.append)).say(OPENING)
    assert quote in asked[0]
    assert (
        ask(OPENING, params=brief.params, approve="motor_efficiency").table.row("motor_efficiency").approved
    )


def test_at_the_prompt_ctrl_c_cancels_a_turn_and_nothing_else(monkeypatch):
    ask("drag at 18 km and 15 m/s")
    run_cited = asking.run_cited

    def interrupted_at_21_km(request, citations):
        if request.values["altitude"] == 21e3:
            raise KeyboardInterrupt
        return run_cited(request, citations)

    monkeypatch.setattr(asking, "run_cited", interrupted_at_21_km)
    conversation = Conversation(resume=True)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("and at 21 km?\rhalf a li\x03and at 20 m/s?\r\x04")
        answer_prompt(conversation, Delivery())
    assert [run.asked for run in Records().runs()] == ["drag at 18 km and 15 m/s", "and at 20 m/s?"]
    assert math.isclose(conversation.table["altitude"], 18e3)


def test_a_question_with_no_llm_loads_no_slow_library():
    script = (
        "import sys; from hapagent.cli import main; main(['ask', 'drag at 20 km'], standalone_mode=False); "
    )
    script += "print(sorted({'openai', 'prompt_toolkit', 'pydantic', 'rich', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith(
        "[]\n"
    )


def test_a_word_that_is_part_of_a_files_name_does_not_choose_that_file(cli, talk, two_papers):
    Path("hydrogen-ship.md").write_text(SHIP.format("Tern", 120, 30, 56_000), encoding="utf-8")
    cli("ingest", "hydrogen-ship.md")
    turns = talk(OPENING, "use petrel", "use hydrogen instead", "use the hydrogen paper")
    assert "hydrogen-ship.md" not in files(turns[2])
    assert files(turns[3]) == {"hydrogen-ship.md"}


def test_a_word_that_is_not_understood_stops_its_turn_and_no_other(talk):
    turns = talk("propulsion at 20 km and 20 m/s", "and with icing?", "raise it to 21 km")
    assert "'icing'" in turns[1]["refused"]
    assert values(turns[2], "user") == {"altitude": 21e3, "airspeed": 20}
