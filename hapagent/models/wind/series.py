"""From time-stamped samples of wind to a record by the hour."""

import math
import re
from datetime import datetime, timedelta, timezone

import numpy as np

from hapagent.errors import HapagentError
from hapagent.models.wind.source import WindSeries
from hapagent.parameters.dates import read_times
from hapagent.parameters.sheets import Sheet
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.energy.sun import DAY, HOUR

MAX_SAMPLES = 10_000_000  # of every place together, once gaps are filled
MAX_STEPS_PER_HOUR = 60
GAP = 1.5  # usual spacings between two samples, beyond which the record has a gap


def stamps(sheet: Sheet) -> tuple[FloatArray, float]:
    """Each row's time [s since 1970] on the clock of the first row, and that clock's lead on UTC [s]."""
    texts = _stamp_texts(sheet.cells)
    try:
        times = read_times(texts)
    except HapagentError as error:
        raise HapagentError(f"{sheet.path}: {error}") from None
    stated = (sheet.stated("utc offset") or [0.0])[0]
    if abs(stated) >= DAY:
        raise HapagentError(f"{sheet.path} gives a UTC offset of a day or more. Give it in seconds.")
    zone = (times[0] and times[0].tzinfo) or timezone(timedelta(seconds=stated))
    seconds = []
    for line, text, time in zip(sheet.lines, texts, times, strict=True):
        if time is None or time.year < 1900:
            raise HapagentError(
                f"{sheet.path}, line {line}: '{text}' is not a date and time. Write it as 2027-12-21 18:00."
            )
        seconds.append((time if time.tzinfo else time.replace(tzinfo=zone)).timestamp())
    lead = datetime.fromtimestamp(seconds[0], zone).utcoffset()
    offset = lead.total_seconds() if lead else 0.0
    return np.array(seconds) + offset, offset


def _stamp_texts(cells: dict[str, list[str]]) -> list[str]:
    """Each row's date and time as one text, from however many columns hold them."""
    days, clocks = cells.get("date"), cells.get("time") or cells.get("hour")
    if not days and cells.keys() >= {"year", "month", "day"}:
        parts = zip(cells["year"], cells["month"], cells["day"], strict=True)
        days = [f"{year:0>4}-{month:0>2}-{day:0>2}" for year, month, day in parts]
    if "valid time" in cells or not days or not clocks or re.match(r"\d+([-/.])\w+\1\d|\d{8}", clocks[0]):
        return cells.get("valid time") or cells.get("time") or days or []
    if all(map(str.isdecimal, clocks)):  # hours, or hours and minutes as 600 for 06:00
        width = max(map(len, clocks))
        minutes = cells.get("minute", [""] * len(clocks))
        digits = (
            f"{clock:0>2}{minute:0>2}" if width <= 2 else clock.zfill(4 if width <= 4 else 6)
            for clock, minute in zip(clocks, minutes, strict=True)
        )
        clocks = [":".join(re.findall("..", clock)) for clock in digits]
    days = [re.sub(r"[ T]0?0:00(:00)?$", "", day) for day in days]
    return [f"{day} {clock:0>5}" for day, clock in zip(days, clocks, strict=True)]


def hourly_series(
    sheet: Sheet, rows: list[int], times: FloatArray, speeds: FloatArray, utc_offset: float, places: int
) -> WindSeries:
    """Hold each sample until the next. Speeds are never averaged: power goes almost as their cube."""
    times, speeds = _in_order(sheet, np.array(rows), times, speeds)
    gaps = np.diff(times)
    spacing = float(np.sort(gaps)[(len(gaps) - 1) // 2])
    lasts = np.append(np.where(gaps <= GAP * spacing, gaps, spacing), spacing).clip(max=DAY)
    steps = min(math.ceil(HOUR / spacing), MAX_STEPS_PER_HOUR)
    first, last = math.floor(times[0] / HOUR), math.ceil((times[-1] + lasts[-1]) / HOUR)
    if (last - first) * steps * places > MAX_SAMPLES:
        raise HapagentError(
            f"{sheet.path} spans {(last - first) / 8766:,.1f} years, which at its spacing is more than "
            f"{MAX_SAMPLES:,} samples. Look for a mistyped year, or split the file."
        )
    hours = np.arange(first, last)
    grid = HOUR * (hours[:, None] + (np.arange(steps) + 0.5) / steps)
    latest = np.maximum(np.searchsorted(times, grid, side="right") - 1, 0)
    known = ((grid >= times[0]) & (grid < (times + lasts)[latest])).any(axis=1)
    return WindSeries(hours.astype("datetime64[h]"), speeds[latest], known, spacing, utc_offset)


def _in_order(
    sheet: Sheet, rows: np.ndarray, times: FloatArray, speeds: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """The samples that have a speed, by time, each once."""
    start = sheet.lines[rows[0]]
    rows = rows[~np.isnan(speeds[rows])]
    rows = rows[np.argsort(times[rows], kind="stable")]
    repeated = np.diff(times[rows], prepend=-np.inf) == 0
    for clash in rows[repeated & (np.diff(speeds[rows], prepend=0) != 0)][:1]:
        raise HapagentError(
            f"{sheet.path}, line {sheet.lines[clash]} gives a second wind for the same time: "
            "keep one site's rows, add an altitude column if they are levels, or UTC offsets if the clocks "
            "went back."
        )
    rows = rows[~repeated]
    if len(rows) < 2:
        raise HapagentError(
            f"{sheet.path}, line {start}: a series needs two or more winds at one altitude and latitude. "
            "Round those to fixed levels, or give a single wind with --airspeed."
        )
    return times[rows], speeds[rows]
