"""A year at one altitude: the ship that is fitted for it, and the share of each month that it holds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hapagent.models.energy.platform import conversion, sun_through_days
from hapagent.models.energy.service import Hours, radio_need, serve
from hapagent.models.relation import Model
from hapagent.models.wind.source import MonthlyPercentiles, Wind, WindSeries
from hapagent.parameters.dates import USUAL_YEAR
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.energy.battery import simulate, spare_levels
from hapagent.solvers.energy.frontier import frontiers
from hapagent.solvers.energy.platform import Design, Platform, strongest_design
from hapagent.solvers.energy.sun import DAY, HOUR, Sun, Times, direct_irradiance, sun_at

MARGIN = 48  # hours
_MONTH_STARTS = (np.datetime64(f"{USUAL_YEAR}-01") + np.arange(13)).astype("datetime64[D]")
_MONTH_HOURS = np.diff(_MONTH_STARTS) / np.timedelta64(1, "h")
#: The 5th, 15th and 25th stand for each month.
SAMPLE_DAYS = (_MONTH_STARTS[:12, None] + np.array([4, 14, 24])).ravel()


@dataclass(frozen=True)
class Year:
    """Arrays run over the 12 months, with NaN where nothing is known.

    top_winds: held around the clock on each month's sample days [m/s], shape (12, 3)
    shares: of the time on station; bounds: what percentiles alone prove of them
    weights: the hours that each share stands for
    month: the one that was asked about, from 0; it then stands for the whole
    """

    altitude: float
    platform: Platform
    design: Design
    top_winds: FloatArray
    shares: FloatArray
    weights: FloatArray
    bounds: tuple[FloatArray, FloatArray] | None = None
    hours: Hours | None = None
    month: int | None = None

    def overall(self, monthly: FloatArray) -> float:
        if self.month is not None:
            return float(monthly[self.month])
        total = self.weights.sum()
        return float(np.nansum(monthly * self.weights) / total) if total else np.nan


class Sky:
    """The sun over one station. What does not depend on altitude is computed once."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._records: dict[tuple[Times, int], tuple[Sun, FloatArray]] = {}

    @cached_property
    def _days(self) -> tuple[Sun, FloatArray]:
        sun = sun_through_days(self.table["latitude"], SAMPLE_DAYS)
        return sun, conversion(self.table, sun)

    def sample_days(self, altitude: float) -> FloatArray:
        """The array's output [W/m²] through each of `SAMPLE_DAYS`."""
        sun, share = self._days
        return share * direct_irradiance(sun, altitude)

    def along(self, series: WindSeries, altitude: float) -> FloatArray:
        """The array's output [W/m²] in each hour: the mean of its first and third quarter."""
        key = series.hours[0], len(series.hours)
        if key not in self._records:
            clock = series.hours[:, None] + np.array([900, 2700], dtype="timedelta64[s]")
            universal = clock - np.timedelta64(int(series.utc_offset), "s")
            sun = sun_at(self.table["latitude"], longitude(self.table, series), universal)
            self._records[key] = sun, conversion(self.table, sun)
        sun, share = self._records[key]
        return (share * direct_irradiance(sun, altitude)).mean(axis=1)


def longitude(table: Table, series: WindSeries) -> float:
    """The station's, or else the one at which the record's clock keeps mean solar time."""
    return table.values().get("longitude", series.utc_offset * 360 / DAY)


def steady_wind(speed: float) -> WindSeries:
    hours = np.arange(_MONTH_STARTS[0], _MONTH_STARTS[-1], dtype="datetime64[h]")
    return WindSeries(hours, np.full((len(hours), 1), speed), np.ones(len(hours), bool), HOUR)


def month_of(hours: Times) -> np.ndarray:
    return hours.astype("datetime64[M]").astype(int) % 12


def by_month(hours: Hours, values: np.ndarray) -> FloatArray:
    """Each month's mean of a column; NaN where the record has no hour of it."""
    with np.errstate(invalid="ignore"):
        return np.bincount(hours["month"], values, 12) / np.bincount(hours["month"], minlength=12)


def fly_year(table: Table, platform: Platform, sky: Sky, wind: Wind) -> Year:
    """One array and battery serve every month. They follow from the sun alone, never from the wind."""
    altitude, weights = table["altitude"], _weights(wind)
    days = frontiers(sky.sample_days(altitude), platform.cells, platform.height_store)
    flown = [day for index, day in enumerate(days) if weights[index // 3] or not weights.any()]
    design = strongest_design(platform, flown)
    top_winds = platform.top_wind(np.array([day.sustained(design.area, design.battery) for day in days]))
    year = Year(altitude, platform, design, top_winds.reshape(12, 3), np.full(12, np.nan), weights)
    if isinstance(wind, WindSeries):
        series = _noon_to_noon(table, wind)
        hours = _recorded(_step_through(year, sky, series), series)
        return replace(year, shares=by_month(hours, hours["on_station"]), hours=hours)
    return _from_percentiles(year, wind, table["wind_shape"])


def with_users(year: Year, model: Model, table: Table, sky: Sky, series: WindSeries) -> Year:
    """Add what is left for the radio each hour, once holding station has all that it needs."""
    series, cells, need = _noon_to_noon(table, series), year.platform.cells, radio_need(model, table)
    alone = _step_through(year, sky, series)
    surplus = alone["array_power_w"] - alone["propulsion_power_w"] - year.platform.other_load
    capacity = year.platform.capacity(year.design.battery)
    levels = spare_levels(surplus.reshape(-1, 24), HOUR, cells, capacity, need).repeat(24)
    hours = _step_through(year, sky, series, np.minimum(levels, need))
    hours |= serve(model, table, levels, need, hours["spilled_power_w"], hours["on_station"])
    return replace(year, hours=_recorded(hours, series))


def _weights(wind: Wind) -> FloatArray:
    if isinstance(wind, WindSeries):
        return np.bincount(month_of(wind.hours[wind.known]), minlength=12).astype(float)
    return _MONTH_HOURS * [month in wind for month in range(12)]


def _from_percentiles(year: Year, wind: MonthlyPercentiles, shape: float) -> Year:
    """The ship holds station while the wind is at or below what it can hold around the clock."""
    shares, low, high = np.full((3, 12), np.nan)
    for month, percentiles in wind.items():
        holds, limits = ~np.isnan(year.top_winds[month]), np.nan_to_num(year.top_winds[month])
        shares[month] = np.mean(holds * percentiles.estimate(limits, shape))
        least, most = percentiles.bounds(limits)
        low[month], high[month] = np.min(holds * least), np.max(holds * most)
    return replace(year, shares=shares, bounds=(low, high))


def _noon_to_noon(table: Table, series: WindSeries) -> WindSeries:
    """The record within whole days, with a margin of its first and last wind.

    The margins are not counted. They keep the battery from starting full or ending empty for free.
    """
    solar_hour = int(series.hours[0].astype(int)) + round(
        longitude(table, series) / 15 - series.utc_offset / HOUR
    )
    before = MARGIN + (solar_hour - 12) % 24
    after = MARGIN + -(before + len(series.hours)) % 24
    return replace(
        series,
        hours=series.hours[0] + np.arange(-before, len(series.hours) + after),
        speeds=np.pad(series.speeds, ((before, after), (0, 0)), mode="edge"),
        known=np.pad(series.known, (before, after)),
    )


def _recorded(hours: Hours, series: WindSeries) -> Hours:
    return {name: column[series.known] for name, column in hours.items()}


def _step_through(year: Year, sky: Sky, series: WindSeries, radio: Floats = 0.0) -> Hours:
    platform, strongest = year.platform, series.speeds.max(axis=1)
    array = year.design.area * sky.along(series, year.altitude)
    drive = platform.propulsion_power(series.speeds).mean(axis=1)
    capacity = platform.capacity(year.design.battery)
    flows = simulate(array - drive - platform.other_load - radio, HOUR, platform.cells, capacity, capacity)
    return {
        "time": series.hours,
        "month": month_of(series.hours),
        "wind_m_s": strongest,
        "array_power_w": array,
        "propulsion_power_w": drive,
        "battery_energy_j": year.design.battery * (1 - platform.cells.depth) + flows.stored,
        "spilled_power_w": flows.spilled,
        "unmet_power_w": flows.unmet,
        "on_station": platform.floats & (strongest <= platform.top_airspeed) & (flows.unmet == 0),
    }
