"""Polars, blades, users, histories and parameter sheets, as other tools and people save them."""

import random
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from hapagent.errors import HapagentError
from hapagent.models.propeller.files import read_blade, read_polar
from hapagent.models.users import read_users
from hapagent.models.wind.files import read_wind
from hapagent.parameters.files import read_table
from hapagent.studies.cfd.audit import read_monitors

HEAD, CURVE = "alpha,cl,cd\n", "-2,0.2,0.02\n5,0.9,0.01\n9.5,1,0.03\n"
SPACED = CURVE.replace(",", "  ")


def write(text, name="f.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx")


@pytest.mark.parametrize(
    ("text", "reynolds"),
    [
        *(
            (f"{note}\n{HEAD}{CURVE}", [2e5])
            for note in (
                "Reynolds number,200000\nNcrit,9\nMach,0",
                "# NACA 4412, Re = 200,000",
                "Re=2e5",
                "Re 200k",
                "The Reynolds number is 200000",
                "Re = 2 × 10⁵",
                "Re = 2*10^5",
                "Re: 0.2 million",
                "Re = 200 000",
                "Reynolds number (millions): 0.2",
                "at a Reynolds number of 200000, before 1990",
                " Mach =   0.000     Re =     0.200 e 6     Ncrit =   9.000",
            )
        ),
        (f"{HEAD}# Re = 1e5\n{CURVE}# Re = 3e5\n{CURVE}", [1e5, 3e5]),
        (f"{HEAD}Re = 100000,,\n{CURVE}Re = 300000,,\n{CURVE}", [1e5, 3e5]),
        (f"Re,100000\n{HEAD}{CURVE}\nRe,300000\n{HEAD}{CURVE}", [1e5, 3e5]),
        ("Re (millions),alpha,cl,cd\n0.2,-2,0.2,0.02\n0.2,5,0.9,0.01\n", [2e5]),
        (
            "alpha,cl Re=1e5,cd Re=1e5,cl (Re=3e5),cd (Re=3e5)\n0,0,0.1,0,0.1\n5,0.9,0.01,0.9,0.01\n",
            [1e5, 3e5],
        ),
        (
            "".join(
                f"! table\n {m} Re ! in millions\n 3 NumAlf\n! Alpha Cl Cd\n! (deg) (-) (-)\n{SPACED}"
                for m in (0.1, 1.5)
            ),
            [1e5, 1.5e6],
        ),
        (
            "".join(
                f"XFOIL 6.99\n1 1 Reynolds number fixed\n Re = {m} e 6\nalpha CL CD\n--- -- --\n{SPACED}"
                for m in ("0.100", "1.500")
            ),
            [1e5, 1.5e6],
        ),
        ("Re = 0.200 e 6\nalpha CL CD Top Xtr Bot Xtr\n" + SPACED.replace("\n", " 0.5 1\n"), [2e5]),
        ("% Re 2e5\n% alpha cl cd\n" + SPACED, [2e5]),
        ("Re=2e5\nalpha;cl;cd\n" + CURVE.replace(",", ";").replace(".", ","), [2e5]),
    ],
)
def test_a_polars_reynolds_numbers_are_used_wherever_it_states_them(text, reynolds):
    polar = read_polar(write(text))
    assert polar.reynolds.tolist() == reynolds
    assert np.ravel(polar.at(polar.reynolds[:1])(np.array([5.0]))) == pytest.approx([0.9, 0.01])


def test_a_folders_file_names_may_give_the_reynolds_numbers():
    Path("polars").mkdir()
    for name in ("e387_Re100k.csv", "e387-re_300000.csv", "Re1.5e6.csv"):
        write(HEAD + CURVE, f"polars/{name}")
    assert read_polar(Path("polars")).reynolds.tolist() == [1e5, 3e5, 1.5e6]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + CURVE + CURVE.replace("0.01", "0.02"), "differing lifts or drags at 5°"),
        (f"Airfoil,a\nRe,1e5\n{HEAD}{CURVE}Airfoil,b\nRe,2e5\n{HEAD}{CURVE}", "several airfoils: a, b"),
        (f"{HEAD}{CURVE}# Re = 1e5\n{CURVE}", "unclear for which rows"),
        (f"Re = 1e5 to 3e5\n{HEAD}{CURVE}", "not one reynolds"),
        (f"Re = 0.2\n{HEAD}{CURVE}", "in full"),
        (f"Re = 1e5\nalpha cl cd\n{SPACED}10 ****** 0.04\n", "line 6"),
        (f"Re = 1e5\nalpha cl cd cm\n{SPACED.replace(chr(10), ' 0' + chr(10))}10 1.1", "line 6"),
        (f"alpha cl cd\n{SPACED}NaN 1 0.04\n", "line 5"),
        (f"{HEAD}(deg),(-),(counts)\n{CURVE}", "counts"),
        (f"# cd x 100\n{HEAD}0,0.4,1\n5,0.9,2\n", "x 100"),
        (f"alpha / Cl / Cm\n{SPACED}", "no header row with .* cd"),
        (f"# cd in counts\n{HEAD}0,0.4,100\n5,0.9,120\n", "outside"),
    ],
)
def test_curves_are_never_blended_and_no_row_is_dropped(text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_polar(write(text))


@pytest.mark.parametrize(
    "text",
    [
        "r/R\tc/R\tβ\tr\n[-]\t[-]\t[°]\t[mm]\n0.2\t0.1\t45\t600\n1\t0.05\t9\t3000\n",
        "r/R (%),c/R (%),twist\n20,10,45\n100,5,9\n",
        f"# twist in radians\nr/R,c/R,twist\n0.2,0.1,{np.pi / 4}\n1,0.05,{np.pi / 20}\n",
    ],
)
def test_a_blades_units_are_used(text):
    assert read_blade(write(text)).ravel() == pytest.approx([0.2, 1, 0.1, 0.05, 45, 9])


@pytest.mark.parametrize(
    "text",
    [
        "# Positions in km, rates in Mbit/s\nx,y,rate\n1.5,2,30\n",
        "x, y in km; demand in Mbps\nx,y,demand\n1.5,2,30\n",
        "km,km,Mbps\nx,y,rate\n1.5,2,30\n",
        "x（km）,y（km）,rate（Mbps）\n1.5,2,30\n",
        "Units: km, Mbps\nx,y,rate\n1.5,2,30\n",
        "x,y,unit,rate,unit\n1.5,2,km,30,Mbps\n",
        "name,x,y,rate\n,km,km,Mbps\nTown,,,\nA,1.5,2,30\n",
        "x_km,y_km,rate_mbps\n1.5,2,30\nTotal,,30\n",
        "# Platform at 20 km\nx,y,rate\n1500,2000,3e7\n#9,9,9 Mbps\n",
    ],
)
def test_users_units_are_used(text):
    users = read_users(write(text))
    assert (users.x, users.y, users.rates) == ((1500,), (2000,), (3e7,))


def test_any_unit_in_any_place_gives_the_true_value():
    rng = random.Random(0)
    forms = (
        "x ({0}),y ({0}),rate\n{1},0,1e6",
        "x,y,rate\n{0},{0},bps\n{1},0,1e6",
        "x,y,units,rate\n{1},0,{0},1e6",
        "# x and y in {0}\nx,y,rate\n{1},0,1e6",
        "x,y,rate\n{1},0,1e6\n# Distances [{0}]",
        "x,y,rate\n{1} {0},0,1e6",
    )
    for _ in range(200):
        unit, scale = rng.choice([("m", 1), ("km", 1e3), ("ft", 0.3048), ("miles", 1609.344), ("nmi", 1852)])
        value = round(rng.uniform(-50, 50), rng.choice([0, 1, 2, 4]))
        text = rng.choice(forms).replace(",", rng.choice(",;\t|")).format(unit, f"{value:.4f}")
        assert read_users(write(text)).x == pytest.approx([value * scale]), text


@pytest.mark.parametrize(
    "text",
    [
        "# Residuals\n# Time \tp \tUz\n0\tN/A\tN/A\n1\t0.5\tN/A\n2\t0.25\tN/A\n",
        "# Time\tp_solver\tp_initial\tp_final\n1\tGAMG\t0.5\t0.01\n2\tGAMG\t0.25\t0.01\n",
        '"Iteration","Continuity: Residual"\n1,0.5\n2,0.25\n',
        "iter continuity\n1 0.5\niter continuity\n2 0.25\n",
    ],
)
def test_a_history_reads_as_solvers_save_it(text):
    history = read_monitors(write(text))
    assert history.iterations.tolist() == [1, 2]
    assert {name: list(values) for name, values in history.residuals.items()} == {"continuity": [0.5, 0.25]}


@pytest.mark.parametrize("last", ["N/A", "nan"])
def test_a_history_that_ends_without_a_value_is_refused(last):
    with pytest.raises(HapagentError, match="line 3"):
        read_monitors(write(f"iteration,p\n1,1e-9\n2,{last}\n"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "name,value,unit\nFlight,,\naltitude,20,km\n2. Hull,,\nlength,152.4,m\nPayload,,\n"),
        ("p.csv", "All lengths in ft\nname,value\naltitude,20 km\nhull_length,500\n"),
        ("p.csv", "name,value,unit\naltitude,20000,\n# hull_length, 400, ft\nhull_length,152.4,\n"),
        ("p.toml", "# Lengths in ft, once\naltitude = 20000 # in m, or 20 km\nhull_length = '500 ft'"),
        ("p.toml", 'altitude\u00a0=\u00a0"20\u00a0km"\nhull_length =\u00a0152.4'),
    ],
)
def test_a_parameter_sheets_sections_and_notes_are_understood(name, text):
    assert read_table(write(text, name)).table.values() == pytest.approx(
        {"altitude": 2e4, "hull_length": 152.4}
    )


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.toml", "", "empty"),
        ("p.toml", "# altitude = 3\n[hull]\n", "empty"),
        ("p.json", "[]", "empty"),
        ("p.csv", "name,value\n", "empty"),
        ("p.csv", "name,value\nairspeed,9\naltitude,\n", "line 3, altitude"),
        ("p.csv", "name,value\nairspeed,9\naltitude 20 km\n", "line 3, altitude"),
        ("p.csv", "name,value\nGondola,\nlength,5\n", "'Gondola length' is not a parameter"),
        ("p.csv", "name,value\nairspeed,9\nDimensions (ft),\nhull_length,500\n", "unclear for which rows"),
        ("p.toml", "hull_length = 500  # ft", "a remark says ft"),
        ("p.toml", "# All lengths in feet\nhull_length = 500", "a remark says feet"),
        ("p.csv", "name,value,comment\nhull_length,500,in feet\n", "remark .* feet"),
        ("p.csv", "name,value\nDesign A,\nairspeed,9\nDesign B,\nhull_length,90\n", "several designs"),
        ("p.xlsx", "name,value\n", "not a readable workbook"),
    ],
)
def test_a_parameter_file_that_may_be_misread_is_refused(name, text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_table(write(text, name))


def test_workbooks_are_read_wherever_csv_is():
    users = workbook(
        About=[["Our users"]], Users=[[], [None, "x_km", "y", "rate"], [None, 1.234, "0,5", 1e6]]
    )
    assert (read_users(users).x, read_users(users).y) == ((1234,), (0.5,))
    winds = [["time", "speed"], [datetime(2027, 1, 1), 5], [datetime(2027, 1, 1, 1), 7]]
    assert read_wind(workbook(**{"18 km": winds})).winds[None, 18_000].speeds.ravel().tolist() == [5, 7]
    assert read_table(workbook(Ship=[["name", "value"], ["altitude", 2e4]])).table["altitude"] == 2e4


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ({name: [["name", "value"], ["altitude", 2e4]] for name in "AB"}, "several sheets: A, B"),
        ({"A": [["name", "value", "unit"], ["motor_efficiency", 0.85, "%"]]}, "stores 85% as 0.85"),
        ({"A": [["name", "value"], ["altitude", "#DIV/0!"]]}, "line 2"),
        ({"A": [["name", "value"], ["altitude", 6e4]], "B": [["Lengths in ft"]]}, "another sheet"),
    ],
)
def test_a_workbook_that_may_mean_two_things_is_refused(sheets, cause):
    with pytest.raises(HapagentError, match=cause):
        read_table(workbook(**sheets))
