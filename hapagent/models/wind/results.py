"""A year's results: over all, by month and by altitude."""

from typing import Any

import numpy as np

from hapagent.models.energy.platform import number_or_none
from hapagent.models.wind.source import Wind
from hapagent.models.wind.year import Year, by_month
from hapagent.solvers.arrays import FloatArray

Columns = dict[str, FloatArray]


def year_results(years: list[Year], best: Year, source: str, wind: Wind) -> dict[str, Any]:
    """source: of the winds: "file", "speed" or "climatology" """
    columns = monthly(years, best, wind if source == "climatology" else None)
    results = _overall(best) | {
        "wind_source": source,
        "months": [_month(columns, month) for month in np.flatnonzero(best.weights).tolist()],
        "altitudes": [_altitude(year) for year in years],
    }
    if not any(year.platform.floats for year in years):
        results["best_altitude_m"] = None
    return _without_shares(results, best) if source == "speed" else results


def _without_shares(results: dict[str, Any], best: Year) -> dict[str, Any]:
    """A steady wind says nothing of how often it blows: a month holds it throughout, or does not."""

    def blanked(row: dict[str, Any]) -> dict[str, Any]:
        return {key: None if "availability" in key else value for key, value in row.items()}

    held = (best.shares == 1).tolist()
    return {
        "months_held": sum(held),
        **blanked(results),
        "months": [
            blanked(row) | {"holds": holds} for row, holds in zip(results["months"], held, strict=True)
        ],
        "altitudes": list(map(blanked, results["altitudes"])),
    }


def monthly(years: list[Year], best: Year, climate: Wind | None) -> Columns:
    """Every result that has a value for each month, at the best altitude but for the last two."""
    columns = {"availability": best.shares}
    if isinstance(climate, dict):
        columns["wind_p95_m_s"] = np.concatenate([month.speeds for month in climate.values()])
    if best.bounds:
        columns |= {"availability_low": best.bounds[0], "availability_high": best.bounds[1]}
    columns["top_wind_m_s"] = best.top_winds[:, 1]
    for key in ("propulsion_power_w", "left_for_radio_w", "satisfied_users"):
        if best.hours and key in best.hours:
            columns[f"mean_{key}"] = by_month(best.hours, best.hours[key])
    ranked = [best, *years]  # so that a tie goes to the year's best
    shares = np.array([year.shares for year in ranked])
    merits = np.nan_to_num(shares)
    picks = merits.round(9).argmax(axis=0)
    altitudes = np.array([year.altitude for year in ranked])[picks]
    columns["best_altitude_m"] = np.where(merits.max(axis=0) > 0, altitudes, np.nan)
    return columns | {"best_availability": shares[picks, np.arange(12)]}


def _overall(best: Year) -> dict[str, Any]:
    results = {
        "availability": best.overall(best.shares),
        "best_altitude_m": best.altitude,
        "worst_month_availability": min(best.shares[best.weights > 0], default=np.nan),
        "lowest_top_wind_m_s": best.top_winds.min(),
        "array_area_m2": best.design.area,
        "battery_energy_j": best.design.battery,
    }
    if best.bounds:
        low, high = map(best.overall, best.bounds)
        results |= {"availability_low": low, "availability_high": high}
    for key in ("propulsion_power_w", "satisfied_users"):
        if best.hours and key in best.hours:
            results[f"mean_{key}"] = best.overall(by_month(best.hours, best.hours[key]))
    return {key: number_or_none(value) for key, value in results.items()}


def _month(columns: Columns, month: int) -> dict[str, Any]:
    return {"month": month + 1} | {key: number_or_none(values[month]) for key, values in columns.items()}


def _altitude(year: Year) -> dict[str, Any]:
    return {
        "altitude_m": year.altitude,
        "floats": year.platform.floats,
        "availability": number_or_none(year.overall(year.shares)),
        "monthly_availability": [number_or_none(share) for share in year.shares],
        "monthly_top_wind_m_s": [number_or_none(speed) for speed in year.top_winds[:, 1]],
    }
