"""A year in the wind: the share of each month on station, and the best altitude."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hapagent.errors import HapagentError, UsageError
from hapagent.models.air import GEOMETRIC
from hapagent.models.energy.platform import (
    PLATFORM_LIMITS,
    build_platform,
    check_latitude,
    platform_defaults,
    platform_inputs,
)
from hapagent.models.energy.service import SERVICE_OPTIONS, check_service, has_radio
from hapagent.models.energy.sky import MONTH, date_text
from hapagent.models.envelope import GAS
from hapagent.models.relation import Model, Run, Simulation
from hapagent.models.users import counted_users
from hapagent.models.vehicle import DESIGN_OPTIONS
from hapagent.models.wind.files import WindFile, read_wind
from hapagent.models.wind.results import year_results
from hapagent.models.wind.source import Wind, WindSeries, climatology
from hapagent.models.wind.year import Sky, Year, fly_year, steady_wind, with_users
from hapagent.parameters.dates import MONTHS, read_date
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Row, Table
from hapagent.parameters.units import LENGTH
from hapagent.solvers.energy.sun import DAY
from hapagent.validators.check import Check, expect, require
from hapagent.validators.ranges import HAP_ALTITUDES, USUAL_HAP_ALTITUDES

SEARCHED_ALTITUDES = np.arange(USUAL_HAP_ALTITUDES[0], USUAL_HAP_ALTITUDES[1] + 1, 1000.0).tolist()
SAME_ALTITUDE, SAME_LATITUDE = 500.0, 2.5  # m and degrees within which a file's winds stand for the station's
MAX_LEVELS = 200

WIND = Option(
    "wind",
    "Table of a time series (time, speed) or of percentiles (month, p50, p95), soundings, or NetCDF.",
    "file",
)


@dataclass(frozen=True)
class Years:
    """A year at each altitude tried, and the best of them, with its table and its wind."""

    tried: list[Year]
    best: Year
    table: Table
    wind: Wind


def _from_files(table: Table, options: Options) -> list[Row]:
    file = options["wind"] and read_wind(options["wind"])
    if file and "airspeed" in table:
        raise UsageError("--wind and --airspeed both give the wind. Keep one.")
    one = file.latitudes if file and len(file.latitudes) == 1 else ()
    return [
        *counted_users(table, options),
        *(Row("latitude", n, "derived", note=f"in {file.path.name}") for n in one),
    ]


def _inputs(table: Table, options: Options) -> Iterator[str]:
    """Unless the user sets the altitude, or the winds have none, the best one is sought."""
    file = options["wind"] and read_wind(options["wind"])
    winds = file.levels(np.nan_to_num(table.get("latitude") or 0)) if file else {}
    searching = not any(map(table.from_user, ("altitude", "air_density"))) and None not in winds
    yield from (*platform_inputs(table, options, any_altitude=searching), "airspeed?")
    by_percentiles = (
        any(isinstance(wind, dict) for wind in winds.values()) if file else "airspeed" not in table
    )
    yield from ["wind_shape"] * by_percentiles


def _check(model: Model) -> Iterator[Check]:
    """A wind above the top airspeed is an hour off station, not a fault."""
    table, options = model.table, model.options
    yield from check_service(_at(table, SEARCHED_ALTITUDES[0]), options)
    if options["month"]:
        yield check_latitude(table)
    if options["wind"]:
        yield from _check_file(table, read_wind(options["wind"]))
    winds = list(_winds(table, options).values())
    series = next((wind for wind in winds if isinstance(wind, WindSeries)), None)
    if winds and not series and (has_radio(table) or options["hourly"]):
        message = "Users and hours need the wind by the hour. Give --airspeed, or a time series with --wind."
        yield Check("wind is known by the hour", "fail", message)
    if "longitude" in table and not table.row("longitude").note:  # a place brings one
        message = "The longitude is not used: it only places the sun against a time series."
        yield expect("longitude is used", bool(series and options["wind"]), message)
    if series:
        yield expect(
            "samples resolve the wind",
            series.spacing <= DAY / 2,
            "The samples are over 12 h apart, and each is held for a day at most. If they are means, the "
            "shares are too high: a mean hides the strong hours.",
        )


def _check_file(table: Table, file: WindFile) -> Iterator[Check]:
    latitude, name = table.row("latitude"), "wind file covers the station"
    if file.latitudes:
        near = min(abs(known - latitude.value) for known in file.latitudes) <= SAME_LATITUDE
        listed = ", ".join(f"{known:g}°" for known in file.latitudes[:12])
        message = f"{file.path} has winds for these latitudes: {listed}. Set --latitude to one of them."
        yield require(name, near and latitude.origin != "assumed", message)
    levels = sorted(level for level in file.levels(latitude.value) if level is not None)
    if levels:
        listed = ", ".join(LENGTH.format(level, 4) for level in levels[:12])
        fix = "Set --altitude to one of them." if "altitude" in table else "It needs one of 10 to 35 km."
        message = (
            f"{file.path} has winds at {listed}. {fix} If its altitudes are in km, head them altitude_km."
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


def _winds(table: Table, options: Options) -> dict[float, Wind]:
    """The wind at each altitude to try."""
    if options["wind"]:
        return dict(_file_winds(table, read_wind(options["wind"])))
    altitudes = [table["altitude"]] if "altitude" in table else SEARCHED_ALTITUDES
    if "airspeed" in table:
        return dict.fromkeys(altitudes, steady_wind(table["airspeed"]))
    return {altitude: climatology(table["latitude"], altitude) for altitude in altitudes}


def _run(model: Model) -> Run:
    table, options = model.table, model.options
    sky, winds = Sky(table), _winds(table, options)
    years = [
        fly_year(
            _at(table, altitude),
            build_platform(model, **({} if "altitude" in table else {"altitude": altitude})),
            sky,
            wind,
        )
        for altitude, wind in winds.items()
    ]
    month = _month(table, options)
    years = [replace(year, month=month) for year in years]
    if options["wind"] and not any(year.overall(year.weights) > 0 for year in years):
        when = "" if month is None else f" in {MONTHS[month]}"
        raise HapagentError(f"{options['wind']} has no wind speeds for this station{when}. Fill them in.")
    best = _best(years)
    wind, at_best = winds[best.altitude], _at(table, best.altitude)
    if isinstance(wind, WindSeries) and has_radio(table):
        best = with_users(best, model, at_best, sky, wind)
    source = "file" if options["wind"] else "speed" if "airspeed" in table else "climatology"
    results = year_results(years, best, source, wind)
    return Run(results, Years(years, best, at_best, wind), (_shares_check(years),))


def _month(table: Table, options: Options) -> int | None:
    """From 0 for January. A date stands for its month."""
    if not options["month"]:
        return None
    text = date_text(options)
    try:
        return read_date(text, southern=table["latitude"] < 0).month - 1
    except UsageError:
        raise UsageError(f"'{text}' is not a month. Write it as January, Jan or 1.") from None


def _at(table: Table, altitude: float) -> Table:
    return table.with_defaults([Row("altitude", altitude, "derived")])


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


WIND_YEAR = Simulation(
    name="wind",
    gives=(
        "availability",
        "worst_month_availability",
        "months_held",
        "best_altitude",
        "lowest_top_wind",
        "mean_propulsion_power",
        "mean_satisfied_users",
        "array_area",
        "battery_energy",
    ),
    inputs=_inputs,
    run=_run,
    options=(WIND, MONTH, *DESIGN_OPTIONS, GAS, GEOMETRIC, *SERVICE_OPTIONS),
    defaults=platform_defaults,
    prepare=_from_files,
    check=_check,
    limits=PLATFORM_LIMITS,
    equations=(
        "Series: an hour is on station if V ≤ V_top and the array and battery meet its load",
        "Percentiles: share = F(V_held), where V_held is the wind held around the clock",
        "F(v) = 1 − exp(−(v/c)^k), through neighbouring percentiles, with k assumed beyond them",
    ),
)
