import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import hapagent
from hapagent.models.propeller.files import read_blade, read_polar

EXAMPLE = Path(__file__).parents[2] / "examples/design-transfer"
XFOIL = """\
       XFOIL         Version 6.99

 Calculated polar for: TEST

 1 1 Reynolds number fixed          Mach number fixed

 xtrf =   1.000 (top)        1.000 (bottom)
 Mach =   {mach:.3f}     Re =     {millions:.3f} e 6     Ncrit =   9.000  9.000

   alpha    CL        CD       CDp       CM     Top_Xtr  Bot_Xtr
  ------ -------- --------- --------- -------- -------- --------
   0.000   0.4000   0.01000   0.00867  -0.1064   0.8207   1.0000
  10.000   1.4000   0.02000   0.00782  -0.1072   0.7817   1.0000
   0.000   0.4000   0.01000   0.00867  -0.1064   0.8207   1.0000
  -4.000  -0.1000   0.01500   0.00777  -0.1057   0.7382   1.0000
"""
UIUC_RUN = """\
Average Reynolds #:
 {}
Number of angles of attack:
 2
alpha / Cl / Cd / Spanwise Cd's >>>
 -2.00   0.100  0.0200  0.0210  0.0190
  8.00   1.100  0.0300  0.0310  0.0290
Tabulated from data in file A1.DAT
"""


@pytest.fixture(autouse=True)
def example(own_home):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)


def solve(**inputs):
    given = {"blade": "blade.csv", "polar": "polar.csv", "propeller_diameter": 6, "num_blades": 3}
    return hapagent.solve("propeller", **given | inputs)


def write(name, text):
    Path(name).write_text(text)
    return Path(name)


def warnings(answer):
    return " ".join(check.message for check in answer.checks if check.status == "warn")


def test_the_command_gives_the_fixed_keys_and_shows_its_default_altitude(cli):
    flags = "--blade blade.csv --polar polar.csv --propeller-diameter 6 --num-blades 3 --airspeed 20"
    data = json.loads(
        cli("solve", "propeller", *flags.split(), "--rotation-speed", "240rpm", "--json").stdout
    )
    results = data["results"]
    assert data["answer"].startswith("At 20 km")
    assert results["advance_ratio"] == pytest.approx(20 / (4 * 6))
    assert results["efficiency"] == pytest.approx(results["thrust_n"] * 20 / results["shaft_power_w"])
    assert results["unconverged_elements"] == []


def test_with_one_polar_thrust_goes_as_the_density():
    write("one.csv", "alpha_deg,cl,cd\n-10,-0.6,0.02\n14,1.6,0.02\n")
    low, high = (solve(polar="one.csv", altitude=h, airspeed=2, rotation_speed=0.4) for h in (0, "20km"))
    assert high.results["thrust_n"] / low.results["thrust_n"] == pytest.approx(0.088035 / 1.225, rel=1e-3)


def test_with_no_airspeed_the_curve_runs_from_static_thrust_to_none():
    results = solve(rotation_speed=3).results
    assert results["thrust_n"] == pytest.approx(solve(rotation_speed=3, airspeed=0).results["thrust_n"])
    assert 0 < results["curve"][-1]["thrust_n"] < 0.2 * results["thrust_n"]


def test_trimming_inverts_a_fixed_rotation_speed():
    thrust = solve(airspeed=20, rotation_speed=4).results["thrust_n"]
    assert solve(airspeed=20, thrust=thrust).results["rotation_speed_rev_s"] == pytest.approx(4, rel=1e-5)


def test_four_propellers_share_the_reference_ships_drag():
    assert solve(airspeed=25).results["thrust_n"] == pytest.approx(1242.34 / 4, rel=1e-3)


def test_an_even_inflow_is_a_lower_airspeed():
    write("slow.csv", "r_over_R,velocity_ratio\n0,0.8\n1,0.8\n")
    behind, alone = (
        solve(airspeed=20, rotation_speed=4, inflow="slow.csv"),
        solve(airspeed=16, rotation_speed=4),
    )
    assert behind.results["thrust_n"] == pytest.approx(alone.results["thrust_n"])
    assert "suction on the hull is left out" in warnings(behind)


def test_a_stated_thrust_deduction_raises_the_thrust_needed():
    results = solve(airspeed=20, thrust=90, thrust_deduction="10%").results
    assert (results["thrust_n"], results["net_thrust_n"]) == pytest.approx((100, 90), rel=1e-5)


def test_inflows_at_two_airspeeds_blend_between_them():
    write("two.csv", "airspeed,r_over_R,velocity_ratio\n10,0,0.7\n10,1,0.7\n40,0,0.9\n40,1,0.9\n")
    behind, alone = (
        solve(airspeed=20, rotation_speed=4, inflow="two.csv"),
        solve(airspeed=16, rotation_speed=4),
    )
    assert behind.results["thrust_n"] == pytest.approx(alone.results["thrust_n"])


def test_a_few_unconverged_elements_are_listed():
    write("root.csv", "r/R,c/R,beta\n0.2,0.2,-15\n0.24,0.2,-15\n0.25,0.2,25\n1,0.1,12\n")
    answer = solve(blade="root.csv", airspeed=0, rotation_speed=4)
    assert [element["r_over_R"] < 0.25 for element in answer.results["unconverged_elements"]] == [True]
    assert "momentum theory has no solution" in warnings(answer)


def test_leaving_the_polars_reynolds_numbers_warns():
    assert "Reynolds number" in warnings(solve(airspeed=1))


@pytest.mark.parametrize(
    ("inputs", "text", "cause"),
    [
        ({"propeller_diameter": None}, "", "needs `propeller_diameter`"),
        ({"thrust": 5}, "", "fix each other"),
        ({"rotation_speed": 40}, "", "Mach"),
        ({"rotation_speed": None, "thrust": 1e6}, "", "No rotation speed"),
        ({"rotation_speed": None, "airspeed": 0}, "", "at rest"),
        ({"blade": "f", "airspeed": 0}, "r/R c/R beta\n0.2 0.2 5\n0.4 0.2 -15\n1 0.2 -15", "no solution"),
        ({"blade": "f"}, "r/R c/R beta\n0.2 0.2 0.7\n1 0.1 0.2", "radians"),
        ({"blade": "f"}, "r/R c/R beta\n0.6 0.2 40\n3 0.1 20", "line 3"),
        ({"blade": "f"}, "r/R c/R beta\n0.02 0.2 40\n0.127 0.1 20", "not a whole blade"),
        ({"blade": "f"}, "r/R c/R beta\n0.2 0.2 40\n1 0.1 20\n0.2 0.3 30", "one blade"),
        ({"polar": "f"}, "alpha,cl,cd\n0,0.4,0.01\n8,1.2,0.02\n8,0.8,0.02", "differing lifts"),
        ({"blade": "f"}, "r/R c/R twist\n0.2 0.2 33\n0.7 0.2 0\n1 0.1 -6", "twist is relative"),
        ({"polar": "f"}, "alpha,cl,cd\n0,0.4,0.01\n0.2,1.2,0.02", "radians"),
        ({"polar": "f"}, XFOIL.format(mach=0, millions=0), "viscous"),
        ({"inflow": "f"}, "r/R,u/V\n0.5,0.8\n1,0.9", "covers r/R 0.50"),
        ({"inflow": "f"}, "r/R,u/V,propeller_diameter\n0,0.8,8\n1,0.9,8", "made for propeller_diameter 8 m"),
    ],
)
def test_bad_input_is_refused_with_its_cause(inputs, text, cause):
    write("f", text)
    with pytest.raises(hapagent.Refusal, match=cause):
        solve(**{"airspeed": 20, "rotation_speed": 4} | inputs)


def test_samples_never_overwrite_an_input():
    with pytest.raises(hapagent.UsageError, match="overwritten"):
        solve(samples="blade.csv")


@pytest.mark.parametrize(
    "text",
    [
        "r/R    c/R     beta\r\n0.15   0.130   32.76\r\n1.00   0.041   8.99\r\n",
        "My blade\n\nR_OVER_R;C_OVER_R;Beta (deg)\n1;0,041;8,99\n0,15;0,13;32,76\n",
        f"r_over_R,c_over_R,beta_rad\n0.15,0.13,{np.radians(32.76)}\n1,0.041,{np.radians(8.99)}",
    ],
)
def test_a_blade_reads_alike_however_it_is_saved(text):
    assert read_blade(write("f", text)).ravel() == pytest.approx([0.15, 1, 0.13, 0.041, 32.76, 8.99])


def test_xfoil_files_in_a_folder_are_sorted_and_brought_to_mach_zero():
    Path("polars").mkdir()
    write("polars/a.pol", XFOIL.format(mach=0.6, millions=1.5))
    write("polars/b.pol", XFOIL.format(mach=0, millions=0.06))
    polar = read_polar(Path("polars"))
    assert polar.reynolds.tolist() == [60_000, 1_500_000]
    assert np.ravel(polar.at(polar.reynolds)(np.full(2, 5.0))) == pytest.approx([0.9, 0.72, 0.015, 0.015])


def test_a_uiuc_drag_file_gives_a_curve_for_each_run():
    polar = read_polar(write("A.DRG", "Airfoil: A\n" + UIUC_RUN.format(61400) + UIUC_RUN.format(99700)))
    assert polar.reynolds.tolist() == [61_400, 99_700]
    assert np.ravel(polar.at(np.array([7e4]))(np.array([3.0]))) == pytest.approx([0.6, 0.025])


@pytest.mark.parametrize("given", [{"thrust": 400}, {"propeller_diameter": 6, "rotation_speed": "400 rpm"}])
def test_with_no_files_a_default_blade_comes_near_the_actuator_disc(given):
    answer = hapagent.solve("propeller", airspeed=20, **given)
    loading = answer.results["thrust_n"] / (3.1416 / 4 * answer.table["propeller_diameter"] ** 2)
    ideal = 2 / (1 + (1 + loading / (0.5 * 0.088035 * 20**2)) ** 0.5)
    assert 0.8 * ideal < answer.results["efficiency"] < ideal
