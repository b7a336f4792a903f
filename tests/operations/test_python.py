import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pint
import pytest

import hapagent

PAPERS = Path(__file__).parents[2] / "examples" / "papers"
DENSITY = {11_000: 0.36392, 15_000: 0.19367, 20_000: 0.088035}  # U.S. Standard Atmosphere 1976


@pytest.mark.parametrize("form", [lambda answer: answer, lambda answer: answer.table])
def test_an_answer_or_its_table_starts_the_next_call_with_its_sources(form):
    shutil.copytree(PAPERS, "papers")
    first = hapagent.solve("propulsion", airspeed=15, params=hapagent.extract("papers/petrel-design-note.md"))
    for answer in (
        hapagent.solve("budget", params=form(first), platform_power="30 kW"),
        hapagent.ask("propulsion at 12 m/s", params=form(first)),
    ):
        assert answer.table["hull_length"] == 150 and "150 m" in answer.table.row("hull_length").source.quote


def test_dicts_series_and_files_are_laid_over_each_other():
    Path("ship.toml").write_text('hull_length = "100 m"\ntail_factor = 1.3')
    params = ["ship.toml", {"hull length": "0.12 km"}, pd.Series({"altitude": np.float64(19e3)})]
    table = hapagent.solve("drag", airspeed=20, params=params).table
    assert (table["hull_length"], table["tail_factor"], table["altitude"]) == (120, 1.3, 19_000)


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Series, pd.Index, lambda xs: pd.Series([f"{x} m" for x in xs])]
)
def test_an_input_takes_any_sequence(form):
    frame = hapagent.solve("air_density", altitude=form(list(DENSITY))).to_frame()
    assert dict(zip(frame["altitude_m"], frame["air_density_kg_m3"], strict=True)) == pytest.approx(
        DENSITY, 1e-4
    )


def test_a_frames_rows_are_paired_cases_and_keep_their_labels():
    cases = pd.DataFrame({"altitude": [20e3, 15e3], "airspeed_m_s": [10, 20]}, index=["high", "low"])
    pressures = hapagent.solve("dynamic_pressure", cases=cases).to_frame()["dynamic_pressure_pa"]
    assert pressures.to_dict() == pytest.approx(
        {"high": 50 * DENSITY[20_000], "low": 200 * DENSITY[15_000]}, 1e-4
    )


def test_one_result_is_a_frame_of_one_row():
    answer = hapagent.solve(["air_density", "air_pressure"], {"altitude": "20 km"})
    assert answer.to_frame().loc[0, "air_pressure_pa"] == pytest.approx(5474.9, rel=1e-4)
    assert len(repr(answer)) < 220


def test_the_notebook_view_keeps_a_documents_text_as_text():
    Path("<b>note.md").write_text("The hull length is 150 m and the hull diameter is 38 m.")
    page = hapagent.solve("drag", airspeed=9, params=hapagent.extract("<b>note.md"))._repr_html_()
    assert "&lt;b&gt;note.md" in page and "<b>note" not in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"airspeed": 9, "bandwidth": 1e6}, "Leave out `bandwidth`"),
        ({"airspeed": [9, 10], "altitude": [1e4, 2e4, 3e4], "paired": True}, "`paired`"),
        ({"find": "airspeed"}, "`where`"),
        ({"airspeed": 9, "params": 3}, "params takes"),
        ({"airspeed": 9, "cases": {"airspeed": [1, 2]}}, "Give it once"),
        ({"cases": pd.DataFrame({"airspeed": [9, None]})}, "finite number"),
        ({"airspeed": pint.Quantity(40, "knot")}, "unit would be lost"),
    ],
)
def test_errors_speak_of_arguments(arguments, cause):
    with pytest.raises(hapagent.HapagentError, match=cause) as error:
        hapagent.solve("drag", **arguments)
    assert "--" not in str(error.value)
