import json
import shutil
from pathlib import Path

import pytest

import hapagent
from hapagent.agent.designs import CONSTANTS, HARDWARE, OPERATING_POINT, is_of_design
from hapagent.models import OPTIONS
from hapagent.parameters.catalogue import CATALOGUE

EXAMPLES = Path(__file__).parents[2] / "examples"
HULL = {"hull_length": 120, "hull_diameter": 30, "hull_volume": 56_000}


@pytest.fixture
def run(cli):
    def as_json(*arguments):
        result = cli(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return as_json


@pytest.fixture
def kestrel():
    return hapagent.save_design("Kestrel", **HULL, motor_efficiency="90%")


def values(data):
    return {row["name"]: row["value"] for row in data["parameters"]}


def test_a_design_gives_what_its_values_give_and_is_named(run, cli, kestrel):
    typed = hapagent.solve("propulsion_power", airspeed=20, **HULL, motor_efficiency=0.9)
    answer = run("solve", "propulsion-power", "--airspeed", 20, "--design", "kestrel")
    assert answer["asked"][0]["value"] == pytest.approx(typed.asked[0][1])
    assert answer["design"] == "kestrel@1" and typed.design is None
    assert "Design: kestrel@1" in cli("ask", "propulsion at 20 m/s", "--design", "kestrel").stdout
    assert "kestrel@1" in cli("solve", "drag", "--airspeed", 9, "--design", "kestrel", "--csv").stderr


def test_the_default_serves_until_something_else_is_named(run, kestrel):
    drag = ("solve", "drag", "--airspeed", 20)
    assert values(run(*drag))["hull_length"] == 140
    run("designs", "default", "kestrel")
    assert (
        values(run(*drag))["hull_length"] == values(run("ask", "propulsion at 20 km"))["hull_length"] == 120
    )
    assert (
        hapagent.ask("propulsion at 20 km").design == hapagent.solve("drag", airspeed=9).design == "kestrel@1"
    )
    assert values(run(*drag, "--design", "reference"))["hull_length"] == 140
    Path("other.toml").write_text("hull_diameter = 36")
    other = run(*drag, "--params", "other.toml")
    assert values(other)["hull_length"] == 140 and "kestrel, is not used" in other["cautions"][0]
    assert values(run(*drag, "--params", "other.toml", "--design", "kestrel"))["hull_length"] == 120
    run("designs", "default", "reference")
    assert "design" not in run(*drag)


def test_a_change_is_a_new_version_and_the_earlier_one_stays(run, kestrel):
    assert run("designs", "set", "kestrel", "hull_length=+25%")["version"] == 2
    assert run("designs", "set", "kestrel", "hull_length=150")["version"] == 2
    volumes = [hapagent.solve("hull_volume", design=name).asked[0][1] for name in ("kestrel@1", "kestrel")]
    assert volumes == pytest.approx([56_000, 70_000])
    assert [each["version"] for each in run("designs", "list")["designs"]] == [1, 2]


def test_versions_are_compared_by_values_and_results(run, kestrel):
    hapagent.set_design("kestrel", {"motor_efficiency": 0.6})
    compared = run("designs", "diff", "kestrel", "--want", "propulsion-power", "--airspeed", 20)
    assert [each["name"] for each in compared["differences"]] == ["motor_efficiency"]
    power = compared["comparison"][0]
    assert power["after"] / power["before"] == pytest.approx(0.9 / 0.6)


@pytest.mark.parametrize(
    ("asked", "left_out"),
    [
        ("propulsion --airspeed 22", "airspeed 22 m/s"),
        ("propulsion --airspeed 5:25:5", "airspeed"),
        ("propulsion --propulsion-power 18kW", "propulsion power"),
        ("propulsion --airspeed 22 --geometric", "geometric"),
        ("energy --airspeed 8 --latitude 10", "latitude"),
    ],
)
def test_a_design_holds_no_operating_point_target_or_sweep(run, kestrel, asked, left_out):
    run("solve", *asked.split(), "--hull-length", 160)
    saved = run("designs", "save", "falcon")
    assert left_out in " ".join(saved["left_out"]) and not saved["options"]
    assert set(values(saved)) <= {*HULL, "hull_fullness"}
    later, typed = (
        hapagent.solve("propulsion", design="falcon"),
        hapagent.solve("propulsion", hull_length=160),
    )
    assert later.outcome.headline == typed.outcome.headline


def test_saving_an_answer_keeps_what_its_design_had_beside(run):
    hapagent.save_design("kestrel", **HULL, noise_figure="3 dB")
    run("solve", "drag", "--airspeed", 20, "--design", "kestrel", "--tail-factor", 1.5)
    assert {"noise_figure": 3, "tail_factor": 1.5}.items() <= values(
        run("designs", "save", "kestrel")
    ).items()


def test_a_designs_value_can_be_solved_for_and_the_solution_saved(run, kestrel):
    found = run("solve", "hull-length", "--drag", "1200N", "--airspeed", 20, "--design", "kestrel")
    assert found["asked"][0]["value"] != 120
    run("designs", "save", "kestrel")
    assert hapagent.solve("drag", airspeed=20, design="kestrel").asked[0][1] == pytest.approx(1200)


def test_hardware_options_are_held_and_bother_no_other_question():
    hapagent.save_design("kestrel", gas="hydrogen")
    assert hapagent.solve("lift", design="kestrel").asked == hapagent.solve("lift", gas="hydrogen").asked
    assert hapagent.solve("lift", design="kestrel", gas="helium").asked == hapagent.solve("lift").asked
    assert hapagent.solve("air_density", design="kestrel").asked and hapagent.solve("link", design="kestrel")


def test_cited_rows_keep_their_sources(run):
    shutil.copytree(EXAMPLES / "papers", "papers")
    hapagent.save_design("petrel", params=hapagent.extract("papers/petrel-design-note.md"))
    source = hapagent.solve("drag", airspeed=20, design="petrel").table.row("hull_length").source
    assert source.file.endswith("petrel-design-note.md") and "150 m" in source.quote


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("set kestrel airspeed=25", 3, "belongs to a question"),
        ("set kestrel altitude=18,20km", 3, "holds one altitude"),
        ("set kestrel seed=3", 3, "does not hold the option"),
        ("set kestrel hull_volume=900000 hull_length=120 hull_diameter=30", 3, "hull_volume"),
        ("set kestrel motor_efficiency=120%", 3, "motor_efficiency"),
        ("set kestrel@7 hull_length=100", 2, "kestrel@1"),
        ("save 3 --hull-length 100", 2, "cannot name"),
        ("save reference --hull-length 100", 2, "cannot name"),
        ("save falcon", 2, "no answer to save"),
        ("default kestrel@1", 2, "not its version"),
    ],
)
def test_a_bad_design_is_refused_and_nothing_is_stored(cli, kestrel, arguments, status, cause):
    result = cli("designs", *arguments.split())
    assert result.exit_code == status and cause in " ".join(result.stderr.split())
    assert list(map(str, hapagent.list_designs())) == ["kestrel@1"]


def test_a_removed_designs_version_numbers_are_not_given_again(run, kestrel):
    run("designs", "default", "kestrel")
    assert run("designs", "remove", "kestrel") == {"designs": []}
    assert hapagent.solve("drag", airspeed=9).design is None
    assert str(hapagent.save_design("kestrel", hull_length=99).after) == "kestrel@2"


def test_the_lists_name_what_exists():
    assert {*OPERATING_POINT, *CONSTANTS} <= CATALOGUE.keys()
    assert set(HARDWARE) <= {option.name for option in OPTIONS}
    assert all(map(is_of_design, ("payload_power", "platform_power", "map_c", "wing_span", "eirp", "lift")))
    assert not any(map(is_of_design, ("drag", "snr", "slant_range", "rf_budget", "satisfied_users")))


def test_a_sized_ship_keeps_the_assumptions_that_it_was_sized_under():
    sized = hapagent.solve("size", payload_mass=200, latitude=30, airspeed=12)
    hapagent.save_design("sized", params=sized)
    table = hapagent.solve("propulsion", airspeed=12, design="sized").table
    for name in ("hull_length", "altitude", "tail_factor"):
        assert table[name] == pytest.approx(sized.table[name])


def test_the_reference_design_is_not_saved_under_another_name():
    with pytest.raises(hapagent.Refusal, match="would be the reference design"):
        hapagent.save_design("mine", params=hapagent.solve("drag", airspeed=9))


def test_an_exported_design_serves_any_study(run, cli):
    saved = run("designs", "save", "kestrel", "--gas", "hydrogen", "--hull-length", 120)
    cli("tables", "export", saved["table"], "kestrel.json")
    assert run("solve", "link", "--params", "kestrel.json")["design"] == "kestrel@1, as exported"
    assert (
        run("solve", "lift", "--params", "kestrel.json")["asked"]
        == run("solve", "lift", "--design", "kestrel")["asked"]
    )


@pytest.mark.parametrize(
    ("question", "design"),
    [
        ("propulsion of kestrel at 20 m/s", "kestrel@2"),
        ("Kestrel's propulsion power at 20 m/s", "kestrel@2"),
        ("propulsion power for Kestrel at 20 m/s", "kestrel@2"),
        ("propulsion at 20 m/s", "power@1"),
    ],
)
def test_a_question_may_name_a_design_other_than_the_default(kestrel, question, design):
    hapagent.set_design("kestrel", {"hull_length": 130})
    hapagent.save_design("power", hull_length=150)
    hapagent.default_design("power")
    assert hapagent.ask(question).design == design
