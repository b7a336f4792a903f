"""Soundings, reanalyses and blades as their publishers write them, and designs as people keep them."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest

from hapagent.errors import HapagentError, UsageError
from hapagent.models.propeller.files import read_blade, read_polar
from hapagent.models.users import read_users
from hapagent.models.wind.files import read_wind
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.files import read_table
from hapagent.parameters.own_names import own_parameter

KNOT = 1852 / 3600


def write(text, name="f.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def ends(path, place):
    return read_wind(path).winds[place].speeds.ravel()[[0, -1]].tolist()


def igra(hour, levels, site="JAM00047646"):
    head = f"#{site} 2027 01 01 {hour:02} 1130 {len(levels):4} ncdc-gts ncdc-gts -360581  1401258\n"
    return head + "".join(f"20 -9999 {p:6} {z:5}B -594B-9999 -9999   270 {v:5} \n" for p, z, v in levels)


def wyoming(hour, speed, wind="SKNT", unit="knot", site=47646):
    rows = [
        ("PRES", "HGHT", "TEMP", "DWPT", "DRCT", wind, "THTA"),
        ("hPa", "m", "C", "C", "deg", unit, "K"),
        ("1000.0", 31, "", "", "", "", ""),
        ("60.0", 19500 - hour, "-60.1", "", 270, speed - 2, "475.9"),
        ("50.0", 20500 + hour, "-60.5", "", 275, speed + 2, "500.5"),
    ]
    table = "\n".join("".join(f"{cell:>7}" for cell in row) for row in rows)
    return (
        f"<H2>{site} Tateno Observations at {hour:02}Z 01 Jan 2027</H2>\n<PRE>\n{'-' * 49}\n{table}\n"
        "</PRE><H3>Station information</H3><PRE>\n   Station latitude: 36.05\n   Station elevation: 31.0\n"
    )


def test_igra_has_tenths_missing_codes_and_levels_without_heights():
    # 5,000 Pa is halfway between the others in the logarithm.
    first = igra(0, [(10_000, 15_600, -9999), (5000, -9999, 123), (2500, 24_400, -8888)])
    second = igra(99, [(-9999, 19_950, 200), (-9999, 20_050, 300)])
    assert ends(write(first + second, "JAM-data.txt"), (-36.06, 20_000)) == pytest.approx([12.3, 25])


@pytest.mark.parametrize(("wind", "unit", "scale"), [("SKNT", "knot", KNOT), ("SPED", "m/s", 1)])
def test_wyomings_empty_cells_shift_no_column(wind, unit, scale):
    path = write(wyoming(0, 20, wind, unit) + wyoming(12, 30, wind, unit), "page.html")
    assert ends(path, (36.05, 20_000)) == pytest.approx([20 * scale, 30 * scale])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (igra(0, [(5000, 20_000, 123)])[:-3], "line 1 is cut short"),
        (igra(0, [(5000, 20_000, 1)]) + igra(12, [(5000, 20_000, 1)], "JAM00047401"), "several sites"),
        (wyoming(0, 20) + wyoming(12, 30, site=47401), "several sites"),
        (wyoming(0, 20).replace("  19500", " 19500") + wyoming(12, 30), "line 7 is not aligned"),
        (wyoming(0, 20), "two or more"),
        ("Winds at 18.000 m\ntime,speed\n2027-01-01,5.5\n2027-01-02,7.5\n", "'18.000 m'"),
        ("time,speed_kmh\n2027-01-01,5.5\n2027-01-02,999\n", "cannot be a wind speed"),
        ("time,speed (bft)\n2027-01-01,5\n2027-01-02,7\n", r"'speed \(bft\)' has no known unit"),
    ],
)
def test_winds_that_may_be_misread_are_refused(text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_wind(write(text))


@pytest.mark.parametrize(
    ("text", "altitude"),
    [
        ("Winds at 18.000 m\ntime;speed\n2027-01-01;5,0\n2027-01-02;10,0\n", 18_000),
        ("Winds at 18.500 km\ntime,speed\n2027-01-01,5\n2027-01-02,10\n", 18_500),
        ("time,flight level,speed\n2027-01-01,FL600,5\n2027-01-02,600,10\n", 18_288),
        ("Fill Value:,99.9\ntime,speed\n2027-01-01,5\n2027-01-02,10\n2027-01-03,99.900\n", None),
        ("TOA5,x\nTIMESTAMP,RECORD,WS\nTS,RN,km/h\n,,Avg\n2027-01-01,0,18\n2027-01-02,1,36\n", None),
        ("time,Components (km/h),,T (F)\n,u,v,\n2027-01-01,10.8,14.4,-60\n2027-01-02,0,36,-60\n", None),
    ],
)
def test_a_series_level_unit_and_fill_are_used(text, altitude):
    assert ends(write(text), (None, altitude)) == pytest.approx([5, 10])


def reanalysis(level=("pressure_level", [50, 250], "hPa"), longitudes=(139.5, 139.75, 140), **options):
    import xarray

    name, values, unit = level
    u = np.full((2, 2, 1, len(longitudes)), 60.0)
    u[:, 0, 0, len(longitudes) // 2] = 3, 6
    axes = ("valid_time", name, "latitude", "longitude")
    wind = {"units": options.pop("unit", "m s**-1")}
    xarray.Dataset(
        {"u": (axes, u, wind), "north": (axes, u * 4 / 3, {"standard_name": "northward_wind", **wind})}
        | {"t": (axes, u + 200, {"units": "K"})},
        {
            "valid_time": np.array(["2027-01-01T00", "2027-01-01T06"], "datetime64[ns]"),
            name: (name, values, {"units": unit} if unit else {}),
            "latitude": ("latitude", [35.125], {"units": "degrees_north"}),
            "longitude": ("longitude", list(longitudes), {"units": "degrees_east"}),
        },
    ).to_netcdf(
        "era5.nc", encoding={"u": {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -32767}}, **options
    )
    return Path("era5.nc")


@pytest.mark.integration
@pytest.mark.parametrize(
    ("options", "scale"),
    [
        ({}, 1),
        ({"format": "NETCDF3_64BIT", "level": ("plev", [5000, 25_000], "Pa"), "unit": "knots"}, KNOT),
        ({"level": ("height", [20.5, 10], "km")}, 1),
    ],
)
def test_netcdf_is_unpacked_and_read_at_its_middle_longitude(options, scale):
    assert ends(reanalysis(**options), (35.125, 20_500)) == pytest.approx([5 * scale, 10 * scale])


@pytest.mark.integration
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"longitudes": (0, 90, 180)}, "longitude"),
        ({"level": ("level", [50, 70], None)}, "unknown unit"),
        ({"level": ("zlev", [18, 20], "km")}, "level"),
        ({"unit": "cm s-1"}, "no known unit"),
    ],
)
def test_netcdf_that_may_be_misread_is_refused(options, cause):
    with pytest.raises(HapagentError, match=cause):
        read_wind(reanalysis(**options))


APC = """10x7E   (10x7E.dat)
 ----- AIRFOIL SUMMARY DATA -----
  STATION  CHORD  PITCH  PITCH  PITCH  SWEEP  THICKNESS  TWIST  MAX-THICK
   (IN)  (IN)  (QUOTED)  (LE-TE)  (PRATHER)  (IN)  RATIO  (DEG)  (IN)

  1.0000  0.5000  7.0  7.0  6.9  0.4  0.2  45.0000  0.1
  5.0000  0.2500  7.0  7.0  6.9  0.1  0.1   9.0000  0.02

 RADIUS:  5.00    PROPELLER RADIUS (IN)
 BLADES:  2       NUMBER OF BLADES
"""
QPROP = """Our prop
 2 {} ! Nblades [ R ]
 0.5 5.8 ! CL0 CL_a
 -0.3 1.2
 0.028 0.05 0.02 0.5
 70000 -0.7
 0.0254 0.001 1.0 ! Rfac Cfac Bfac
 0. 0. 4. ! Radd Cadd Badd
# r chord beta
 2 25.4 41 ! root
 {} 12.7 5 0.5 5.8 -0.3 1.2
"""


@pytest.mark.parametrize(
    "text",
    [
        APC,
        QPROP.format("", 10),
        "Station,Radius (mm),Chord (cm),Twist\n1,3000,15,9\n2,600,30,45\n",
        "r/R,c/D,beta\n0.2,0.05,45\n1,0.025,9\n",
    ],
)
def test_blades_in_lengths_are_divided_by_their_tip_radius(text):
    assert read_blade(write(text), 6).ravel() == pytest.approx([0.2, 1, 0.1, 0.05, 45, 9])


def test_qprops_stated_radius_outranks_its_last_station():
    assert read_blade(write(QPROP.format(10, 9.5)))[0] == pytest.approx([0.2, 0.95, 1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (APC.partition(" RADIUS:")[0], "cut short"),
        (APC.replace("0.4  ", ""), "altered"),
        ("r,chord,twist\n0.6,0.3,45\n3,0.15,9\n", "no unit"),
        ("r_m,chord_m,twist\n0.6,0.3,45\n4,0.15,9\n", "--propeller-diameter"),
        ("r_m,chord_m,twist\n0.6,0.3,45\n1.5,0.15,9\n", "0.2 to 0.5"),
    ],
)
def test_a_blade_of_unknown_size_is_refused(text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_blade(write(text), 6)


@pytest.mark.parametrize(
    "text",
    [
        'Re = 1e5,,,,"Re = 300,000",,\nalpha,cl,cd,,alpha,cl,cd\n0,0,0.1,,1,0,0.1\n5,0.9,0.01,,5,0.7,0.02\n',
        'VARIABLES = "alpha [deg]", "CD", "CL"\nZONE T="Re=1e5", I=2, F=POINT\n0 0.1 0\n5 0.01 0.9\n'
        'ZONE T="Re=3e5", I=2, F=POINT\n0 0.1 0\n5 0.02 0.7\n',
    ],
)
def test_each_curve_keeps_its_own_reynolds_number(text):
    polar = read_polar(write(text))
    assert polar.reynolds.tolist() == [1e5, 3e5]
    assert np.ravel(polar.at(np.array([3e5]))(np.array([5.0]))) == pytest.approx([0.7, 0.02])


@pytest.mark.parametrize(
    "text",
    [
        "id,x,y,rate\n#1,1852,0,1e6\n#2,3704,0,1e6\n",
        "id,x,y,rate\nTown,1852,0,1e6\n#2,3704,0,1e6\n# Farm,9,9,1e6\n",
        '"","x.km","y.km","rate.Mbps"\n"1",1.8520,0,1\n"2",3.7040,0,1\n',
        "ship,x (NM),y (NM),rate\nA,1,0,1e6\nB,2,0,1e6\nTotal,,,2e6\n",
    ],
)
def test_every_user_is_read(text):
    assert read_users(write(text)).x == pytest.approx([1852, 3704])


def test_a_hash_among_bare_numbers_may_be_either():
    with pytest.raises(HapagentError, match="line 3: the #"):
        read_users(write("id,x,y,rate\n1,0,0,1e6\n#2,5,0,1e6\n"))


DESIGN = {"altitude": 19_500, "hull_diameter": 30.48, "depth_of_discharge": 0.8, "payload_power": 5000}


@pytest.mark.parametrize(
    "text",
    [
        "Parameter,Value,Unit\nFloat altitude,19.5,km\nMax dia.,100,ft\nDoD,80,%\nPayload,5,kW\n",
        "Our ship\nItem;Baseline;\nAltitude;19,5;km\nHull;;\nMax diameter;100;ft\nBattery;;\nDoD;0,8;\n"
        "Payload;;\nPower;5;kW\n",
        "Cruise altitude,19.5 km\nHull diameter (ft),100\nDoD,80%\nPayload,5 kW\n",
        "Name,altitude_km,Diameter [ft],DoD (%),Payload power\nTern,19.5,100,80,5 kW\n",
        "Our ship\nAltitude;Diameter;DoD;Payload\nkm;[ft];-;kW\n19,5;100;0,8;5\n",
        "altitude,diameter,DoD,payload_power,Notes\n19.5 km,100,0.8,5000,diameter in ft\n",
        "altitude,diameter,DoD,payload_power\n19.5 km,100,0.8,5000\n# Diameter in ft\n",
    ],
)
def test_a_design_is_read_in_its_owners_names_and_layout(text):
    table = read_table(write(text)).table
    assert table.values() == pytest.approx(DESIGN)
    assert table.row("depth_of_discharge").note.startswith('read from "DoD')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,value\nMax altitude,22 km\n", "not a parameter"),
        ("name,value\nLength (gondola),5 m\n", "not a parameter"),
        ("name,value\nEndurance min,30\n", "not a parameter"),
        ("name,value\nPayload,250\n", "not a parameter"),
        ("name,value\nGondola,\nMax diameter (m),5\n", "not a parameter"),
        ("name,value\nGondola,\nlength_m,5\n", "not a parameter"),
        ("name,value\nairspeed,9\nFloat altitude,\n", "no value"),
        ("Flote height,19,km\nHull length,132,m\n", "Flote height"),
        ("Float altitude,n/a,km\nHull length,132,m\n", "n/a"),
        ("Gondola,,\nLength,5,m\n", "not a parameter"),
        ("altitude,airspeed,DoD\n,9,0.8\n", "altitude has no value"),
        ("Item,Rev B,Rev C\nHull length,120,132\n", "several values"),
        ("Item,Unit,Rev B\nHull length,ft,120\n", "no header"),
        ("altitude,airspeed\n18000,9\n19000,9\n", "one row of values"),
        ("altitude,airspeed,colour\n18000,9,3\n", "colour"),
    ],
)
def test_a_name_or_layout_that_may_mean_something_else_is_refused(text, cause):
    with pytest.raises(HapagentError, match=cause):
        read_table(write(text))


def test_the_catalogues_own_names_keep_their_meaning_in_a_sheet():
    for parameter in CATALOGUE.values():
        assert own_parameter(parameter.name)[0] is parameter
        for alias in parameter.aliases:
            try:
                meant = find_parameter(alias)
            except UsageError:
                continue
            found = own_parameter(alias)[0]
            assert found is meant or not (meant.default or meant.wording or meant.group), alias


@pytest.mark.parametrize(
    ("name", "value", "shown", "unit", "si"),
    [
        ("airspeed", 36, '0.0" kt"', None, 36 * KNOT),
        ("altitude", 60_000, r"#,##0\ \f\t;[Red]-0", None, 18_288),
        ("altitude", 19_500, '0.0,"km"', None, 19_500),
        ("altitude", 19_500, r'_(* #,##0_);_(* \(#,##0\);_(* "-"_)', "m", 19_500),
        ("motor_efficiency", 0.85, "0%", "%", 0.85),
        ("motor_efficiency", 85, '0"%"', None, 0.85),
    ],
)
def test_a_unit_that_only_a_cells_format_shows_is_used(name, value, shown, unit, si):
    book = openpyxl.Workbook()
    for row in ([], [None, "name", "value", "unit"], [None, name, value, unit]):
        book.active.append(row)
    book.active["C3"].number_format = shown
    book.save("book.xlsx")
    assert read_table(Path("book.xlsx")).table[name] == pytest.approx(si)
