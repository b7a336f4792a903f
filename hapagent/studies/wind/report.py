"""The words, tables and figures of the wind study."""

import math
from collections.abc import Iterator

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.energy.service import has_radio, write_hours
from hapagent.models.wind.results import Columns, monthly
from hapagent.models.wind.source import Wind, WindSeries
from hapagent.models.wind.year import Year
from hapagent.parameters.dates import MONTHS
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.parameters.units import POWER, SPEED
from hapagent.studies.energy.report import CLIMATOLOGY_CAUTION, fit_caution, structure_caution, users_caution
from hapagent.studies.outcome import Grid, Heatmap, Outcome, Plot, Series
from hapagent.studies.propulsion import drag_caution, efficiency_caution
from hapagent.studies.wind.headline import headline, percent, sinks
from hapagent.studies.words import altitude_text

NUMBERS = np.arange(1.0, 13)
SHORT_MONTHS = [name[:3] for name in MONTHS]


def present(result: Result) -> Outcome:
    assert result.model.run
    results, found, options = result.model.run.results, result.model.run.detail, result.model.options
    table, years, best, wind = found.table, found.tried, found.best, found.wind
    if options["hourly"] and best.hours:
        write_hours(options["hourly"], {key: value for key, value in best.hours.items() if key != "month"})
    floating = [year for year in years if year.platform.floats]
    if not floating:
        return Outcome(sinks(table, years[0]), results)
    months, has_shares = np.flatnonzero(best.weights), "airspeed" not in table
    grid = (
        _grid(
            monthly(years, best, wind if results["wind_source"] == "climatology" else None),
            months,
            len(years) > 1,
        )
        if has_shares
        else _held_grid(floating)
    )
    plots = (*(_share_plots(floating, best, months) if has_shares else ()), *_plots(floating, best))
    place = {} if "altitude" in result.model.table else {"altitude": best.altitude}
    cautions = (
        *_cautions(table, options, years, best, wind),
        *drag_caution(table),
        *efficiency_caution(result.model, **place),
    )
    return Outcome(headline(table, floating, best), results, (grid,), cautions, plots)


def _held_grid(years: list[Year]) -> Grid:
    speeds = np.array([year.top_winds[:, 1] for year in years]).T
    rows = tuple(
        (name, *("none" if math.isnan(speed) else f"{speed:.1f}" for speed in row))
        for name, row in zip(SHORT_MONTHS, speeds, strict=True)
    )
    return Grid(("holds (m/s)", *(altitude_text(year.altitude) for year in years)), rows)


def _grid(columns: Columns, months: np.ndarray, searched: bool) -> Grid:
    def cells(month: int) -> dict[str, str]:
        at = {key: values[month] for key, values in columns.items()}
        row = {"month": SHORT_MONTHS[month], "on station": percent(at["availability"])}
        if "wind_p95_m_s" in at:
            row["95% wind"] = SPEED.format(at["wind_p95_m_s"], keep_zeros=True)
        if "availability_low" in at:
            row["bounds"] = f"{100 * at['availability_low']:.3g}-{100 * at['availability_high']:.3g}%"
        held = at["top_wind_m_s"]
        row["wind held"] = "none" if math.isnan(held) else SPEED.format(held, keep_zeros=True)
        if "mean_satisfied_users" in at:
            row["users"] = f"{at['mean_satisfied_users']:,.1f}"
        if "mean_propulsion_power_w" in at:
            row["mean drive"] = POWER.format(at["mean_propulsion_power_w"], keep_zeros=True)
        if searched:
            share = f" {percent(at['best_availability']):>4}"
            found = not math.isnan(at["best_altitude_m"])
            row["month's best"] = altitude_text(at["best_altitude_m"]) + share if found else "none"
        return row

    rows = [cells(month) for month in months]
    return Grid(tuple(rows[0]), tuple(tuple(row.values()) for row in rows))


def _cautions(table: Table, options: Options, years: list[Year], best: Year, wind: Wind) -> Iterator[str]:
    yield from fit_caution(best.platform, best.design)
    floating = [year.altitude for year in years if year.platform.floats]
    if len(years) > 1:
        ends = f"{altitude_text(years[0].altitude)} to {altitude_text(years[-1].altitude)}"
        ceiling = f"; it floats up to {altitude_text(max(floating))}" if len(floating) < len(years) else ""
        yield f"Altitudes of {ends} were tried, each with its own array and battery{ceiling}."
    if "airspeed" in table:
        yield "The table has the wind held around the clock on each month's 15th."
    if np.any(best.top_winds >= best.platform.top_airspeed):
        top = SPEED.format(best.platform.top_airspeed)
        yield f"Where it holds {top}, the limit is its --top-airspeed, not energy."
    if best.bounds:
        yield "Percentiles prove only the bounds; the shares assume a Weibull law."
    if best.bounds and not options["wind"]:
        yield CLIMATOLOGY_CAUTION + " Give local winds with --wind."
    if isinstance(wind, WindSeries) and options["wind"]:
        gaps = f" {(~wind.known).sum():,} hours in gaps are not counted." if not wind.known.all() else ""
        clock = (
            "" if "longitude" in table else " Time stamps are taken as solar time; for UTC, set --longitude."
        )
        yield f"The record has {wind.known.sum():,} hours.{gaps}{clock}"
    if has_radio(table):
        yield from users_caution(options)
    yield from structure_caution(table, best.platform)


def _share_plots(floating: list[Year], best: Year, months: np.ndarray) -> Iterator[Plot | Heatmap]:
    def known(shares: np.ndarray) -> np.ndarray:
        return np.where(np.isin(NUMBERS, NUMBERS[months]), 100 * shares, np.nan)

    band = best.bounds and (known(best.bounds[0]), known(best.bounds[1]))
    label = altitude_text(best.altitude) + (", within what the percentiles prove" if band else "")
    shares = Series(label, NUMBERS, known(best.shares), band, "line" if band else "bars")
    yield Plot("availability", "Time on station", "Month", "On station (%)", (shares,))
    if len(floating) > 1:
        heights = [year.altitude / 1e3 for year in floating]
        values = 100 * np.array([year.shares for year in floating])
        yield Heatmap(
            "altitudes",
            "Time on station",
            "Month",
            "Altitude (km)",
            "On station (%)",
            NUMBERS,
            heights,
            values,
        )


def _plots(floating: list[Year], best: Year) -> Iterator[Plot]:
    shown = floating[:: math.ceil(len(floating) / 8)]
    held = tuple(Series(altitude_text(year.altitude), NUMBERS, year.top_winds[:, 1]) for year in shown)
    yield Plot("top-wind", "Wind held around the clock", "Month", "Wind (m/s)", held)
    if best.hours and "satisfied_users" in best.hours:
        days = (best.hours["time"] - best.hours["time"][0]) / np.timedelta64(1, "D")
        users = Series("Users served", days, best.hours["satisfied_users"].astype(float), style="step")
        yield Plot("users", "Users who get their rate", "Day of the record", "Users", (users,))
