from pathlib import Path

import numpy as np
import pytest

from hapagent.errors import HapagentError
from hapagent.models.wind.files import read_wind


def read(text):
    Path("wind.csv").write_text(text)
    return read_wind(Path("wind.csv")).levels(0)


@pytest.mark.parametrize(
    "text",
    [
        "time,speed\n2027-01-13 00:00,5\n2027-01-13 01:00,12.5\n",
        "Wind\n\nTime;Wind speed (km/h)\n13.01.2027 01:00;45,0\n;\n13.01.2027 00:00;18,0\n",
        "valid_time,u,v\n2027-01-13T00:00Z,-3,4\n2027-01-13T01:00Z,7.5,-10\n",
        "Date\tTime\tSpeed\n1/13/2027\t12:00 AM\t5\n1/13/2027\t1:00 AM\t12.5\n",
        "date,hour,wind_m_s\n2027-01-13,0,5\n2027-01-13,1,12.5\n2027-01-13,1,12.5\n",
        "timestamp speed\n2027-01-13T00:00+02:00 5\n2027-01-13T02:00+03:00 12.5\n",
        "date,speed\n13 Jan 2027 00:00,5\n13 Jan 2027 01:00,12.5\n13 Jan 2027 02:00,NaN\n",
    ],
)
def test_a_series_reads_the_same_however_it_is_saved(text):
    series = read(text)[None]
    assert [str(hour) for hour in series.hours] == ["2027-01-13T00", "2027-01-13T01"]
    assert series.speeds.ravel() == pytest.approx([5, 12.5])


@pytest.mark.parametrize(
    "text",
    [
        "month,p50,p95\n1,10,20\n",
        "p99 winds are left out\nMonth;Median (km/h);95th percentile (km/h)\nJanuary;36;72\n",
        "season,wind_p50_m_s,wind_p95_m_s,p99\nDJF,10,20,\n",
        "month,percentile,speed\nJan,95%,20\nJan,50%,10\n",
        "month,percentile,speed\n01,0.5,10\n01,0.95,20\n",
        "month,p50,p95\nJan.,10,20\nannual,1,2\n",
        "p50 p95\n10 20\n",
    ],
)
def test_percentiles_read_the_same_however_they_are_saved(text):
    january = read(text)[None][0]
    assert (january.shares.tolist(), january.speeds.tolist()) == ([0.5, 0.95], [10, 20])


def test_each_altitude_has_its_own_series():
    levels = read(
        "time,altitude_km,speed\n2027-01-01,18,5\n2027-01-01,20,7\n2027-01-02,18,5\n2027-01-02,20,7\n"
    )
    assert {level: series.speeds.mean() for level, series in levels.items()} == {18_000: 5, 20_000: 7}


@pytest.mark.parametrize(
    "text, message",
    [
        ("month,mean\n1,20\n", "time series.*percentiles"),
        ("time,speed\n", "no rows"),
        ("time,speed\n01/02/2027,5\n01/03/2027,5\n", "day or the month first"),
        ("time,speed\n1,5\n2,5\n", "line 2: '1' is not a date"),
        ("time,speed\n2027-01-01,5\n2027-01-02,-9999\n", "line 3: -9999 cannot be a wind"),
        ("time,speed\n2027-01-01,5\n2027-01-02,fast\n", "line 3"),
        ("time,speed\n2027-01-01,5\n2027-01-01,6\n", "line 3 gives a second wind"),
        ("time,speed\n2027-01-01,5\n", "two or more"),
        ("time,speed\n2027-01-01 00:00,5\n2027-01-01 00:01,5\n2127-01-01 00:02,5\n", "mistyped year"),
        ("month,p50,p95\n1,20,10\n", "line 2: a higher percentile"),
        ("month,p95\n1,20\n1,30\n", "line 3 gives a second wind"),
        ("month,p95\n13,20\n", "not a month"),
        ("month,p950\n1,20\n", "outside 0 to 100"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message):
    with pytest.raises(HapagentError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("ranks", "shares"),
    [(("0.5", "1"), [0.5, 1]), (("1", "50"), [0.01, 0.5]), (("0.1%", "0.5%"), [0.001, 0.005])],
)
def test_percentiles_are_fractions_only_when_bare_and_at_most_one(ranks, shares):
    january = read(f"percentile,speed\n{ranks[0]},10\n{ranks[1]},30\n")[None][0]
    assert january.shares == pytest.approx(shares)


def rows(form, first=36, second=72):
    """Two samples, an hour apart. By default they are 10 and 20 m/s, in km/h."""
    return "".join(
        form.format(t=f"2027-01-13T0{h}:00", h=h, v=v) + "\n" for h, v in enumerate((first, second))
    )


KMH, SI = rows("{t},{v}"), rows("{t},{v}", 10, 20)


@pytest.mark.parametrize(
    "text",
    [
        "# Site 7. Wind speed in km/h\ntime,speed\n" + KMH,
        "Units: km/h\ntime,speed\n" + KMH,
        "Speeds are in kilometres per hour,,\n,,\ntime,speed\n" + KMH,
        "# speed converted from knots to km/h\ntime,speed\n" + KMH,
        "# The ship holds 40 kt. Wind in km/h.\ntime,speed\n" + KMH,
        "# time, speed (km/h)\ntime,speed\n" + KMH,
        "time,speed\n" + KMH + "# all speeds in kph\n",
        "time,speed\n" + KMH + "Note: wind in km/h\n",
        "time,speed\nUTC,km/h\n" + KMH,
        "time,speed\n,[km h-1]\n" + KMH,
        "time,speed in km/h\n" + KMH,
        'time,speed[unit="km/h"]\n' + KMH,
        "time,speed,unit\n" + rows("{t},{v},km/h"),
        "speed_units,time,speed\n" + rows("km/h,{t},{v}"),
        "time,speed,measure\n" + rows("{t},{v},kph"),
        "time,speed,unit\n2027-01-13T00:00,36,km/h\n2027-01-13T01:00,20,m/s\n",
        "time,speed,unit\n2027-01-13T00:00,36,km/h\n2027-01-13T01:00,72,\n",
        "time,speed_kmh\n2027-01-13T00:00,36\ntime,speed_m_s\n2027-01-13T01:00,20\n",
        "time,speed\n# in km/h\n2027-01-13T00:00,36\n# in m/s\n2027-01-13T01:00,20\n",
        "# wind components in km/h\ntime,uwnd,vwnd\n" + rows("{t},0,-{v}"),
        "time,eastward_wind (m s**-1),northward_wind (m s**-1)\n" + rows("{t},{v},0", 10, 20),
        "# time and speed in km/h\ntime speed\n" + rows("{t} {v}"),
        "#  date  time  speed (km/h)\n" + rows(" 2027-01-13 0{h}:00:00  {v} "),
        "time,speed_kmh\n" + rows("202701130{h},{v}"),
        "time,speed_kmh\n" + rows("202701130{h}0000,{v}"),
        "time,speed_kmh\n1799798400,36\n1799802000,72\n",
        "date,time,speed_kmh\n20270113,0,36\n20270113,100,72\n",
        "date,time,speed_kmh\n2027-01-12,24:00,36\n2027-01-13,01:00,72\n",
        "date,hour,speed_kmh\n" + rows("2027-01-13 00:00:00,{h},{v}"),
        "YEAR,MO,DY,HR,WS (km/h)\n" + rows("2027,1,13,{h},{v}"),
        "time,step,valid_time,speed_kmh\n" + rows("2027-01-12,2{h},{t},{v}"),
        "# missing value: 99.9\ntime,speed\n" + SI + "2027-01-13T02:00,99.9\n",
        "# Station elevation 790 m, 31 km grid, surface pressure 920 hPa\ntime,speed\n" + SI,
        "# Winds in South Dakota, temperature in C\ntime,speed\n" + SI,
    ],
)
def test_units_and_dates_are_used_wherever_the_file_states_them(text):
    series = read(text)[None]
    assert [str(hour) for hour in series.hours] == ["2027-01-13T00", "2027-01-13T01"]
    assert series.speeds.ravel() == pytest.approx([10, 20])


# In the 1976 standard atmosphere 250, 70 and 50 hPa lie at 10,363, 18,442 and 20,576 m.
@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("time,level,speed\n" + rows("{t},250,{v}"), {10_500: 54}),
        ("time,plev,speed\n" + rows("{t},5000,{v}\n{t},7000,1"), {20_500: 54, 18_500: 1}),
        ("time,height,speed\n,km,m/s\n" + rows("{t},18,{v}"), {18_000: 54}),
        ("time,height,unit,speed\n" + rows("{t},18,km,{v}"), {18_000: 54}),
        ("time,level_km,speed\n" + rows("{t},18,{v}"), {18_000: 54}),
        ("time,height (m MSL),speed\n" + rows("{t},18000,{v}"), {18_000: 54}),
        ("# altitude in ft\ntime,altitude,speed\n" + rows("{t},60000,{v}"), {18_288: 54}),
        ("time,wind_speed_50hPa (km/h),wind_speed_70hPa\n" + rows("{t},{v},1"), {20_500: 15, 18_500: 1}),
        ("time,speed at 18 km (km/h),wind_speed_10m\n" + rows("{t},{v},1"), {18_000: 15, 10: 1}),
        ("time,u_70hPa,v_70hPa\n" + rows("{t},{v},0"), {18_500: 54}),
        ("time,speed,speed_70hPa\n" + rows("{t},1,{v}"), {None: 1}),
        ("ERA5, 250 mb\ntime,speed\n" + KMH, {10_500: 54}),
        ("# level = 70\ntime,speed\n" + KMH, {18_500: 54}),
        ("Altitude (km),18\ntime,speed\n" + KMH, {18_000: 54}),
        ("# Winds at 60,000 ft over a site of elevation 30 m\ntime,speed\n" + KMH, {18_288: 54}),
        ("# FL600\ntime,speed\n" + KMH, {18_288: 54}),
        (f"# 50 hPa\ntime,speed\n{KMH}# 70 hPa\ntime,speed\n{SI}", {20_500: 54, 18_500: 15}),
        (f"time,speed\nAt 18 km,\n{KMH}At 20 km,\n{SI}", {18_000: 54, 20_000: 15}),
        ("time,pressure,height,speed\n" + rows("{t},50,201{h}0,{v}"), {20_000: 54}),
    ],
)
def test_a_level_is_used_wherever_the_file_states_it(text, means):
    assert {level: wind.speeds.mean() for level, wind in read(text).items()} == pytest.approx(means)


@pytest.mark.parametrize(
    ("name", "level", "mean"),
    [("era5_250hPa_2021_kmh.csv", 10_500, 15), ("wind-18km-kph.csv", 18_000, 15), ("site_m.csv", None, 54)],
)
def test_a_files_name_may_give_the_unit_and_the_level(name, level, mean):
    Path(name).write_text("time,speed\n" + KMH)
    assert read_wind(Path(name)).winds[None, level].speeds.mean() == pytest.approx(mean)


def test_soundings_are_interpolated_to_fixed_levels():
    rng = np.random.default_rng(0)
    samples = [
        f"2027-01-{day:02},{45 + height / 1e5},{height},{day + height / 1000}"
        for day in range(1, 21)
        for height in np.arange(15_000, 25_000, 700) + rng.integers(0, 600, 15)
    ]
    levels = read("time,lat,geopotential height_m,speed\n" + "\n".join(samples))
    assert levels[20_000].speeds[::24, 0] == pytest.approx(np.arange(1, 21) + 20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# converted from knots\ntime,speed\n" + SI, "mentions 'knots'"),
        ("# speed in knots or mph\ntime,speed\n" + SI, "knots|mph"),
        ("# wind speed in 0.1 m/s\ntime,speed\n" + SI, "0.1"),
        ("# tenths of m/s\ntime,speed\n" + SI, "tenths"),
        ("# speed in knots\ntime,speed_m_s\n" + SI, "in knots, but its header"),
        ("time,speed_kt\nUTC,m/s\n" + SI, "one unit"),
        ("time,speed,unit\n" + rows("{t},{v},Bft"), "'Bft' is not a unit"),
        ("# 50 hPa and 70 hPa\ntime,speed\n" + SI, "50 and 70"),
        ("# mean of 18-22 km\ntime,speed\n" + SI, "not one altitude"),
        ("time,level,speed\n" + rows("{t},48,{v}"), "not the usual pressure levels"),
        ("time,height_agl,speed\n" + rows("{t},10,{v}"), "height_agl"),
        ("time,altitude,speed\n" + rows("{t},,{v}"), "line 2 has no level"),
        ("time,level,speed\n" + rows("{t},,{v}"), "line 2 has no level"),
        ("time speed direction\n2027-01-01 5 270\n2027-01-02 270\n", "line 3 has fewer cells"),
        ("time,speed\n" + SI + "later,5\n", "line 4"),
        ("# units: ft/min\ntime,speed\n" + SI, "ft/min"),
        ("# speed in nautical miles per hour\ntime,speed\n" + SI, "nautical"),
        ("time,Druck [hPa],speed\n" + rows("{t},250,{v}"), "may give the winds' level"),
        ("time,z,speed\n" + rows("{t},176520,{v}"), "may give the winds' level"),
        ("time,layer,speed\n" + rows("{t},250 hPa,{v}"), "may give the winds' level"),
        ("time,station,speed\n" + rows("{t},S{h},{v}"), "several sites"),
        ("year,month,day,hour,speed\n" + rows("27,1,13,{h},{v}"), "not a date"),
        ("CDF\x02\x00", "NetCDF"),
    ],
)
def test_a_statement_that_cannot_be_used_is_refused(text, message):
    with pytest.raises(HapagentError, match=message):
        read(text)


def test_a_fill_value_is_never_a_wind():
    rows = "time,speed (ft/s)\n2027-01-01 00:00,50\n2027-01-01 01:00,999.9\n2027-01-01 02:00,50\n"
    Path("stated.csv").write_text(f"Fill Value:,999.9\n{rows}")
    assert read_wind(Path("stated.csv")).levels(40)[None].speeds.max() == pytest.approx(15.24)
    Path("unstated.csv").write_text(rows)
    with pytest.raises(HapagentError, match="cannot be a wind speed"):
        read_wind(Path("unstated.csv"))


@pytest.mark.parametrize(
    ("title", "remark", "cause"),
    [("# Scale factors: 1, 0.5\n", "", "Scale factors"), ("", "speeds in knots from here", "the remark")],
)
def test_a_scale_or_a_remark_that_changes_the_speeds_is_refused(title, remark, cause):
    rows = f"time,speed,remarks\n2027-01-01 00:00,10,gusts of 40 kt\n2027-01-01 01:00,20,{remark}\n"
    Path("winds.csv").write_text(title + rows)
    with pytest.raises(HapagentError, match=cause):
        read_wind(Path("winds.csv"))
