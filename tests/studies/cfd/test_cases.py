import json
import math
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from hapagent.agent import cfd
from hapagent.errors import HapagentError, Refusal

EXAMPLE = Path(__file__).parents[3] / "examples/design-transfer"
WEDGES_IN_A_TURN = 2 * math.pi / math.sin(math.radians(2))
END = "\n// ***** //\n"


def finished(name, drag=800.0, refinement=0.4, iteration=200, residual=1e-8, **inputs):
    """A case with output such as OpenFOAM leaves: 80% of the airspeed everywhere, and a steady drag."""
    case = Path(name)
    cells = int(cfd.write(case, grid_refinement=refinement, **inputs).results["cell_count"])
    speed, force = inputs.get("airspeed", 20), drag / WEDGES_IN_A_TURN
    equations = " ".join(f"{equation}_initial" for equation in ("Ux", "Uy", "p", "k", "omega"))
    files = {
        "forces/0/force.dat": ("total_x viscous_x", f"{force} {0.9 * force}"),
        "residuals/0/solverInfo.dat": (equations, f"{residual} " * 5),
        "yPlus/0/yPlus.dat": ("patch average", "hull 0.2"),
    }
    for path, (header, row) in files.items():
        (case / "postProcessing" / path).parent.mkdir(parents=True)
        rows = "".join(f"{i} {row}\n" for i in range(1, iteration + 9))
        (case / "postProcessing" / path).write_text(f"# Title\n# Time {header}\n{rows}")
    (case / str(iteration)).mkdir()
    for field in ("U", "p", "k", "omega", "nut", "phi"):
        values = (f"({0.8 * speed} 0 0)\n" if field == "U" else f"{0.05 * speed**2}\n") * cells
        (case / str(iteration) / field).write_text(
            f"internalField nonuniform List<x>\n{cells}\n({values});{END}"
        )
    return case


def test_drag_is_set_against_the_papers_correlation():
    results = cfd.read([finished("a")]).results
    assert (results["drag_n"], results["friction_drag_n"]) == pytest.approx((800, 720))
    assert results["correlation_drag_n"] == pytest.approx(825.23 / 1.12, rel=1e-3)


def test_three_grids_in_any_order_give_a_grid_study():
    cases = [finished(f"g{r}", 700 + 8 / r**2, r) for r in (0.5, 0.72, 0.35)]
    assert cfd.read(cases).results["grid_study"]["extrapolated_drag_n"] == pytest.approx(700, rel=2e-3)


def test_the_inflow_is_written_for_each_airspeed_with_its_design():
    cases = [finished("fast"), finished("slow", airspeed=5)]
    cfd.read(cases, propeller_diameter=8, inflow="inflow.csv")
    inflow = np.genfromtxt("inflow.csv", delimiter=",", names=True)
    assert set(inflow["airspeed_m_s"]) == {5, 20}
    assert set(inflow[["velocity_ratio", "pressure_coefficient", "hull_length_m"]].tolist()) == {
        (0.8, 0.1, 140)
    }


@pytest.mark.parametrize("offset", [0, 10])
def test_a_disc_that_cuts_the_hull_is_refused(offset):
    with pytest.raises(Refusal, match="cuts the propeller's disc"):
        cfd.read(
            [finished("a")], propeller_diameter=8, propeller_station=0.5, propeller_offset=offset, inflow="f"
        )
    assert not Path("f").exists()


def test_cases_of_two_hulls_are_not_read_together():
    with pytest.raises(Refusal, match="made for hull_length 150 m"):
        cfd.read([finished("a"), finished("b", hull_length=150)])


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"residual": 5e-5}, "stopped at iteration 200"),
        ({"residual": 1e-3, "max_iterations": 200}, "Residuals"),
    ],
)
def test_an_unfinished_run_gives_no_drag(inputs, cause):
    with pytest.raises(Refusal, match=cause):
        cfd.read([finished("a", **inputs)])


def test_a_save_that_was_cut_short_is_passed_over():
    case = finished("a")
    shutil.copytree(case / "200", case / "205")
    (case / "205/phi").write_text("internalField nonun")
    assert cfd.read([case]).results["iterations"] == 200


def test_a_damaged_case_is_named():
    case = finished("a")
    shutil.rmtree(case / "postProcessing/forces")
    with pytest.raises(HapagentError, match="a is damaged"):
        cfd.read([case])


def test_a_profile_sets_the_hull_and_scales_to_a_stated_length():
    x = np.linspace(0, 4000, 41)
    rows = (f"{a:.0f};{500 * np.sqrt(1 - (a / 2000 - 1) ** 2):.2f}".replace(".", ",") for a in x)
    Path("hull.csv").write_text("\n".join(["x (mm);r (mm)", *rows]))
    table = cfd.write(Path("a"), profile="hull.csv", hull_length=100, grid_refinement=0.4).table
    assert (table["hull_diameter"], table["hull_volume"]) == pytest.approx(
        (25, math.pi / 6 * 62_500), rel=1e-3
    )


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--hull-length 140 --hull-diameter 34 --hull-volume 105000", 3, "--profile"),
        ("--hull-length 140 --hull-diameter 34 --hull-volume 850000", 3, "cannot fit"),
        ("--airspeed 0.2", 3, "Reynolds number"),
        ("--airspeed 5:25:5", 2, "one value"),
        (
            f"--profile {EXAMPLE / 'hull.csv'} --hull-length 120 --hull-diameter 30 --hull-volume 70000",
            3,
            "inside",
        ),
    ],
)
def test_a_refused_case_writes_nothing(cli, flags, status, cause):
    result = cli("cfd", "write", "a", *flags.split())
    assert (result.exit_code, Path("a").exists()) == (status, False)
    assert cause in " ".join(result.stderr.split())


def test_a_case_is_never_written_over_a_folder(cli):
    Path("a").mkdir()
    Path("a/notes").write_text("mine")
    assert cli("cfd", "write", "a").exit_code == 1
    assert os.listdir("a") == ["notes"]


def test_the_default_case_meets_table_ii(cli):
    cli("cfd", "write", "a")
    checks = json.loads(cli("cfd", "audit", "a", "--json").stdout)["checks"]
    assert {check["status"] for check in checks} == {"pass"}


def test_a_missing_openfoam_is_named(cli, monkeypatch):
    cfd.write(Path("a"), grid_refinement=0.4)
    monkeypatch.setenv("PATH", "")
    result = cli("cfd", "run", "a")
    assert result.exit_code == 1
    assert "OpenFOAM is not installed" in result.stderr


def install_solver(monkeypatch, banner):
    """A stand-in laid out as Debian's is. It starts only if it is shown its etc folder."""
    Path("usr/share/openfoam/etc").mkdir(parents=True)
    Path("usr/share/openfoam/etc/controlDict").touch()
    Path("usr/bin").mkdir()
    script = f'#!/bin/sh\ntest -f "$WM_PROJECT_DIR/etc/controlDict" && echo "Using: {banner}"\n'
    Path("usr/bin/simpleFoam").write_text(script)
    Path("usr/bin/simpleFoam").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("usr/bin").resolve()))
    monkeypatch.delenv("WM_PROJECT_DIR", raising=False)
    cfd.write(Path("a"), grid_refinement=0.4)


def test_debians_build_is_found_and_starts_from_uniform_flow(monkeypatch):
    install_solver(monkeypatch, "OpenFOAM- (1912) - visit www.openfoam.com")
    cfd.run(Path("a"))
    assert Path("a/log.txt").read_text().count("(1912)") == 1


@pytest.mark.parametrize("build", ["OpenFOAM-12 (see https://openfoam.org)", "OpenFOAM-v1812 (1812)"])
def test_a_build_that_the_case_is_not_written_for_is_refused_by_name(monkeypatch, build):
    install_solver(monkeypatch, build)
    with pytest.raises(HapagentError, match=build.split()[0]):
        cfd.run(Path("a"))


def test_forces_in_brackets_are_read():
    case = finished("a")
    force = 800 / WEDGES_IN_A_TURN
    header = "# Time\t(total_x total_y total_z)\t(viscous_x viscous_y viscous_z)\n"
    rows = "".join(f"{i}\t({force} 9 0)\t({force / 2} 9 0)\n" for i in range(1, 201))
    (case / "postProcessing/forces/0/force.dat").write_text(header + rows)
    results = cfd.read([case]).results
    assert (results["drag_n"], results["friction_drag_n"]) == pytest.approx((800, 400))


@pytest.mark.integration
def test_a_real_case_stops_and_resumes_under_mpi_and_ends_in_a_map(cli):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    cli("cfd", "write", "a", "--profile", "hull.csv", "--params", "ship.toml", "--grid-refinement", 0.35)

    def interrupt(iteration, residual):
        if iteration == 25:
            assert "is running" in cli("cfd", "run", "a").stderr
            signal.raise_signal(signal.SIGINT)

    stopped = cfd.run(Path("a"), cores=2, progress=interrupt)
    assert "stopped at iteration" in cli("cfd", "read", "a").stderr
    seen = []

    def stop(iteration, residual):
        seen.append(iteration)
        assert "will stop" in cli("cfd", "stop", "a").stdout

    assert cfd.run(Path("a"), cores=2, progress=stop).iteration == seen[-1]
    assert seen[0] == stopped.iteration + 1
    assert cli("cfd", "run", "a").exit_code == 0

    read = cli("cfd", "read", "a", "--params", "ship.toml", "--inflow", "mine.csv", "--json")
    results = json.loads(read.stdout)["results"]
    assert results["drag_n"] == pytest.approx(results["correlation_drag_n"], rel=0.1)
    assert results["y_plus"] == pytest.approx(0.07 / 0.35, rel=0.3)
    cli("solve", "propeller", "--params", "ship.toml", "--inflow", "mine.csv", "--samples", "s.csv")
    assert json.loads(cli("fit", "s.csv", "--json").stdout)["results"]["rmse"] < 0.01
