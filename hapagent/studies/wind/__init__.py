"""Wind: the share of each month for which a solar airship holds station, and the best altitude."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hapagent.errors import HapagentError, UsageError
from hapagent.parameters.dates import DATE_IN_TEXT, MONTHS, read_date
from hapagent.parameters.reference import assumed_rows
from hapagent.parameters.table import Row, Table
from hapagent.solvers.energy.sun import DAY
from hapagent.studies.air import AIR_PARAMETERS, GEOMETRIC, with_air
from hapagent.studies.asked import HOW_FAST, with_results
from hapagent.studies.energy.radio import (
    CHAIN_OPTIONS,
    chain_envelope,
    file_cue,
    has_radio,
    with_chain,
    write_hours,
)
from hapagent.studies.energy.ship import (
    GAS,
    LATITUDE_IN_TEXT,
    PLATFORM_PARAMETERS,
    UNNAMED,
    check_latitude,
    platform_envelope,
    with_platform,
)
from hapagent.studies.outcome import Outcome
from hapagent.studies.radio import RADIO_PARAMETERS
from hapagent.studies.study import Option, Options, Study
from hapagent.studies.wind.files import WindFile, read_wind
from hapagent.studies.wind.report import outcome
from hapagent.studies.wind.source import Wind, WindSeries, climatology, has_climatology
from hapagent.studies.wind.year import Sky, Year, fly_year, steady_wind, with_users
from hapagent.studies.words import altitude_text
from hapagent.validators.check import Check, expect, require
from hapagent.validators.gate import Admitted
from hapagent.validators.ranges import HAP_ALTITUDES, USUAL_HAP_ALTITUDES

SEARCHED_ALTITUDES = np.arange(USUAL_HAP_ALTITUDES[0], USUAL_HAP_ALTITUDES[1] + 1, 1000.0).tolist()
SAME_ALTITUDE, SAME_LATITUDE = 500.0, 2.5  # m and degrees within which a file's winds stand for the station's
MAX_LEVELS = 200

_OVER_TIME = (
    r"\b(availability|uptime|how often|monthly|year.?round|(all|the|whole) year"
    r"|(each|every|which|what|by|per) months?"
    rf"|(share|fraction|percent(age)?|part|much) of (the )?(time|year|month|{'|'.join(MONTHS)}))\b"
)
_ON_STATION = r"\bon station\b|(hold|keep)(ing)? (its )?(station|position)|station.?keep"
_ONE_DAY = (
    rf"\d(st|nd|rd|th)? (of )?({'|'.join(month[:3] for month in MONTHS)})(?!imum)|solstice|equinox|night"
)
_WIND_FILE = file_cue("wind|era5|igra", "winds?")
WIND = Option(
    "wind",
    "CSV of a time series (time, speed) or of percentiles (month, p50, p95); it may add altitude.",
    "file",
    cue=_WIND_FILE,
)
MONTH = Option("month", "Answer for this month, and pick the altitude for it.", "text", cue=DATE_IN_TEXT)


def complete(table: Table, options: Options) -> Table:
    """With no altitude in the table, the study searches for the best."""
    file = options["wind"] and read_wind(options["wind"])
    if file and "airspeed" in table:
        raise UsageError("--wind and --airspeed both give the wind. Keep one.")
    if file and len(file.latitudes) == 1:
        table = table.with_defaults(
            [Row("latitude", file.latitudes[0], "derived", note=f"in {file.path.name}")]
        )
    searching = not any(map(table.from_user, ("altitude", "air_density")))
    table = with_chain(with_platform(table, options), options)
    if searching and not (file and None in file.levels(table["latitude"])):
        table = table.without("altitude", *(name for name in AIR_PARAMETERS if not table.from_user(name)))
    if any(isinstance(wind, dict) for wind in _winds(table, options).values()):
        table = table.with_defaults(assumed_rows("Rayleigh's law", wind_shape=2))
    return table


def envelope(table: Table, options: Options) -> Iterator[Check]:
    # A wind above the top airspeed is an hour off station, not a fault.
    yield from platform_envelope(with_air(table.without("airspeed"), options))
    yield from chain_envelope(table, options)
    if options["month"]:
        yield check_latitude(table)
    if options["wind"]:
        yield from _file_envelope(table, read_wind(options["wind"]))
    winds = list(_winds(table, options).values())
    series = next((wind for wind in winds if isinstance(wind, WindSeries)), None)
    if winds and not series and (has_radio(table) or options["hourly"]):
        message = "Users and hours need the wind by the hour. Give --airspeed, or a time series with --wind."
        yield Check("wind is known by the hour", "fail", message)
    if "longitude" in table:
        message = "The longitude is not used: it only places the sun against a time series."
        yield expect("longitude is used", bool(series and options["wind"]), message)
    if "wind_shape" in table:
        message = "The wind shape is not used: it only extends percentiles."
        yield expect("wind shape is used", any(isinstance(wind, dict) for wind in winds), message)
    if series:
        yield expect(
            "samples resolve the wind",
            series.spacing <= DAY / 2,
            "The samples are over 12 h apart, and each is held for a day at most. If they are means, the "
            "shares are too high: a mean hides the strong hours.",
        )


def _file_envelope(table: Table, file: WindFile) -> Iterator[Check]:
    latitude, name = table.row("latitude"), "wind file covers the station"
    if file.latitudes:
        near = min(abs(known - latitude.value) for known in file.latitudes) <= SAME_LATITUDE
        listed = ", ".join(f"{known:g}°" for known in file.latitudes[:12])
        message = f"{file.path} has winds for these latitudes: {listed}. Set --latitude to one of them."
        yield require(name, near and latitude.origin != "assumed", message)
    levels = sorted(level for level in file.levels(latitude.value) if level is not None)
    if levels:
        listed = ", ".join(map(altitude_text, levels[:12]))
        mend = "Set --altitude to one of them." if "altitude" in table else "It needs one of 10 to 35 km."
        message = (
            f"{file.path} has winds at {listed}. {mend} If its altitudes are in km, head them altitude_km."
        )
        found = len(_file_winds(table, file))
        yield require(name, found > 0, message)
        message = f"{file.path} has more than {MAX_LEVELS} altitudes. Round them to fixed levels."
        yield require("wind file has few levels", found <= MAX_LEVELS, message)


def _file_winds(table: Table, file: WindFile) -> dict[float, Wind]:
    by_level = file.levels(table["latitude"])
    levels = {level: wind for level, wind in by_level.items() if level is not None}
    if not levels:
        return {table["altitude"]: by_level[None]}
    if "altitude" not in table:
        return {
            level: levels[level] for level in sorted(levels) if HAP_ALTITUDES[0] <= level <= HAP_ALTITUDES[1]
        }
    nearest = min(levels, key=lambda level: abs(level - table["altitude"]))
    return {table["altitude"]: levels[nearest]} if abs(nearest - table["altitude"]) <= SAME_ALTITUDE else {}


def _winds(table: Table, options: Options) -> dict[float, Wind | None]:
    """The wind at each altitude to try. It is None where the user gives none and the extra is absent."""
    if options["wind"]:
        return dict(_file_winds(table, read_wind(options["wind"])))
    altitudes = [table["altitude"]] if "altitude" in table else SEARCHED_ALTITUDES
    if "airspeed" in table:
        return dict.fromkeys(altitudes, steady_wind(table["airspeed"]))
    if has_climatology():
        return {altitude: climatology(table["latitude"], altitude) for altitude in altitudes}
    return dict.fromkeys(altitudes)


def run(admitted: Admitted, options: Options) -> Outcome:
    table, sky, winds = admitted.table, Sky(admitted.table), _winds(admitted.table, options)
    years = [fly_year(_at(table, options, altitude), options, sky, wind) for altitude, wind in winds.items()]
    month = _month(table, options)
    years = [replace(year, month=month) for year in years]
    if options["wind"] and not any(year.overall(year.weights) > 0 for year in years):
        when = "" if month is None else f" in {MONTHS[month]}"
        raise HapagentError(f"{options['wind']} has no wind speeds for this station{when}. Fill them in.")
    best = _best(years)
    wind, at_best = winds[best.altitude], _at(table, options, best.altitude)
    if isinstance(wind, WindSeries) and has_radio(table):
        best = with_users(best, at_best, options, sky, wind)
    if options["hourly"] and best.hours:
        write_hours(options["hourly"], {key: value for key, value in best.hours.items() if key != "month"})
    result = outcome(at_best, options, years, best, wind)
    return replace(result, checks=(_shares_check(years),))


def _month(table: Table, options: Options) -> int | None:
    """From 0 for January. A date stands for its month."""
    if not options["month"]:
        return None
    text = str(options["month"])
    if text.isdecimal() and 1 <= int(text) <= 12:
        return int(text) - 1
    try:
        return read_date(text, southern=table["latitude"] < 0).month - 1
    except UsageError:
        raise UsageError(f"'{text}' is not a month. Write it as January, Jan or 1.") from None


def _at(table: Table, options: Options, altitude: float) -> Table:
    return with_air(table.with_defaults([Row("altitude", altitude, "derived")]), options)


def _best(years: list[Year]) -> Year:
    """The most time on station in the months that all altitudes know; then the most wind held."""
    known = [year for year in years if year.overall(year.weights) > 0] or years
    common = np.all([year.weights > 0 for year in known], axis=0)

    def merit(year: Year) -> tuple[bool, float, float]:
        compared = replace(year, weights=year.weights * common) if common.any() else year
        share = round(float(np.nan_to_num(compared.overall(year.shares))), 9)
        held = year.top_winds if year.month is None else year.top_winds[year.month]
        return year.platform.floats, share, float(np.nan_to_num(held).mean())

    return max(known, key=merit)


def _shares_check(years: list[Year]) -> Check:
    def within(year: Year) -> bool:
        low, high = year.bounds or (0, 1)
        return not np.any((year.shares < low - 1e-9) | (year.shares > high + 1e-9))

    message = "A share lies outside its bounds. This is a fault in hapagent; please report it."
    return require("shares lie within their bounds", all(map(within, years)), message)


_STUDY = Study(
    name="wind",
    summary="The share of each month on station, and the best altitude, for a wind.",
    parameters=("latitude", "airspeed", "wind_shape", *PLATFORM_PARAMETERS, *RADIO_PARAMETERS, "longitude"),
    complete=complete,
    envelope=envelope,
    run=run,
    main_result="availability",
    options=(WIND, MONTH, GAS, GEOMETRIC, *CHAIN_OPTIONS),
    examples=(
        "hapagent solve wind --latitude 50N --month January",
        "hapagent solve wind --latitude 45N --wind examples/wind-percentiles.csv",
        "hapagent solve wind --latitude 45N --wind examples/wind-series.csv --radio --hourly hours.csv",
        "hapagent solve wind --airspeed 22 --altitude 20km --latitude 0:60:10",
    ),
    equations=(
        "Series: an hour is on station if V ≤ V_top and the array and battery meet its load",
        "Percentiles: share = F(V_held), where V_held is the wind held around the clock",
        "F(v) = 1 − exp(−(v/c)^k), through neighbouring percentiles, with k assumed beyond them",
    ),
    cues={
        _OVER_TIME: 4,
        rf"^(?=.*\busers\b)(?=.*({_OVER_TIME}))": 4,
        r"^(?!.*\b(propulsion|drag|power|battery)\b)"
        r"(?=.*\b(best|ideal|optimal|which|what) (altitude|height)\b)"
        r"|\bwind minimum|\bcalmest\b": 3,
        r"\bclimatolog\w+|\bpercentiles?\b": 2,
        _WIND_FILE: 9,
        _ON_STATION: 1,
        rf"^(?=.*({_ON_STATION}))(?=.*({LATITUDE_IN_TEXT}))(?!.*({_ONE_DAY}))": 2,
    },
    unnamed=UNNAMED,
    groups=("hull", "radio"),
)
STUDY = with_results(
    _STUDY,
    {
        "availability": r"availability|uptime|how often",
        "best_altitude_m": r"(?:best|ideal|optim(?:al|um)|which|what) (?:altitude|height)",
        "lowest_top_wind_m_s": HOW_FAST,
    },
)
