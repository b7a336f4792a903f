"""Winds as archives publish them, rewritten as plain tables: IGRA, Wyoming and NetCDF."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from hapagent.errors import HapagentError, Refusal, require_extra
from hapagent.parameters.sheets import Column
from hapagent.parameters.units import RATIO, SPEED

DRIFT = 2.5  # degrees that one station's balloons, or the grid points around it, may cover
_IGRA = re.compile(r"#([A-Z\d]{11}) (\d{4}) (\d\d) (\d\d) (\d\d) (\d\d)\d\d .{22} ([ \d-]{7}) [ \d-]{8}\s*$")
_WYOMING = re.compile(r"Observations (?:for (?:Station )?\S+ )?at (\d\d) ?(?:Z|UTC) (\d\d? \w+ \d{4})")


def sounding_table(path: Path, text: str) -> str:
    """Soundings as CSV, line for line. Any other text comes back as it is."""
    if _IGRA.match(text[:200].partition("\n")[0]):
        rows = _igra(path, text.split("\n"))
    elif _WYOMING.search(text[:20_000]) and re.search(r"(?m)^ +PRES +HGHT", text[:20_000]):
        rows = _wyoming(path, text)
    else:
        return text
    found = dict(rows)
    lines = (found.get(index, "") for index in range(1, max(found, default=0) + 1))
    return "\n".join(["site,latitude,time,altitude_m,speed", *lines])


def _igra(path: Path, lines: list[str]) -> Iterator[tuple[int, str]]:
    """NOAA's IGRA v2 sounding data. A level without a height gets one from the pressures around it."""
    starts = [index for index, line in enumerate(lines) if line.startswith("#")]
    for start, end in pairwise([*starts, len(lines)]):
        rows, head = [row for row in range(start + 1, end) if lines[row].strip()], _IGRA.match(lines[start])
        if not head or any(len(lines[row].rstrip()) != 51 for row in rows):
            raise Refusal(f"{path}: the ascent at line {start + 1} is cut short or altered. Remove it.")
        site, year, month, day, hour, released, latitude = head.groups()
        hour = released if hour == "99" else hour
        try:
            levels = [[int(lines[row][a:b]) for a, b in ((9, 15), (16, 21), (46, 51))] for row in rows]
        except ValueError:
            raise Refusal(f"{path}: the ascent at line {start + 1} has a bad number. Remove it.") from None
        pressure, height, speed = np.array(levels, dtype=float).reshape(-1, 3).T
        height[height <= -8888] = np.nan
        if (known := np.flatnonzero((pressure > 0) & ~np.isnan(height))).size:
            known, rise = known[np.argsort(-pressure[known])], -np.log(pressure.clip(1e-9))
            between = np.interp(rise, rise[known], height[known], np.nan, np.nan)
            height = np.where(np.isnan(height), between, height)
        ascent = f"{site},{int(latitude) / 1e4:.4f},{year}-{month}-{day} {hour}:00"
        for level in np.flatnonzero((speed >= 0) & ~np.isnan(height) & (hour != "99")):
            yield rows[level], f"{ascent},{height[level]:.0f},{speed[level] / 10}"


def _wyoming(path: Path, text: str) -> Iterator[tuple[int, str]]:
    """The University of Wyoming's text lists, whose cells end under the ends of their headers."""
    latitude = re.search(r"(?i)latitude: *(-?\d+\.\d+)", text)
    if not latitude:
        raise Refusal(f"{path} gives no station. Save the whole page, or add a line 'Latitude: 35.18'.")
    ascent, cuts, unit = "", dict[str, slice](), ""
    for index, line in enumerate(re.sub(r"<[^<>\n]*>", "", text).replace("\xa0", " ").split("\n")):
        if title := _WYOMING.search(line):
            site = re.search(r"\b\d{5}\b|$", line)
            ascent, cuts = f"{site and site[0]},{float(latitude[1]):.4f},{title[2]} {title[1]}:00", {}
        elif re.match(" +PRES +HGHT", line):
            cuts, unit = {word[0].strip(): slice(*word.span()) for word in re.finditer(r" +\S+", line)}, ""
        elif wind := cuts.get("SKNT") or cuts.get("SPED"):
            height, speed = line[cuts["HGHT"]].strip(), line[wind].strip()
            unit = unit or speed.strip("-")
            if re.match(r" *\d+\.\d ", line):
                if not {word.end() for word in re.finditer(r"\S+", line)} <= {c.stop for c in cuts.values()}:
                    raise Refusal(f"{path}, line {index + 1} is not aligned with its header. Save it anew.")
                if height and speed:
                    yield index, f"{ascent},{height},{speed} {unit}"


def netcdf_table(path: Path, columns: Sequence[Column], max_rows: int) -> str:
    """The variables that these columns name, with their coordinates and units, as CSV."""
    for module in ("xarray", "netCDF4"):
        require_extra(module, "netcdf", f"{path} is NetCDF. Reading it")
    import xarray

    def header(name: object) -> str:
        attributes = data[name].attrs
        for word in (str(name), str(attributes.get("standard_name"))):
            for column in (column for column in columns if re.fullmatch(f"(?i){column.names}", word)):
                plain = column.kind is RATIO or column.name == "latitude"
                unit = attributes.get("units", column.kind.unit if column.kind is SPEED else "no unit")
                return word if plain else f"{word} ({unit})"
        return ""

    try:
        with xarray.open_dataset(path, engine="netcdf4", decode_timedelta=False) as data:
            for name in (name for name in data.dims if str(name).lower() in ("lon", "longitude")):
                if np.ptp(data[name].values) > DRIFT:
                    raise Refusal(
                        f"{path} spans more than {DRIFT}° of longitude. Keep the station's, as with xarray's "
                        f"open_dataset(FILE).sel({name}=139.7, method='nearest').to_netcdf(NEW)."
                    )
                data = data.isel({name: data.sizes[name] // 2})
            data = data[[name for name in data.data_vars if header(name)]]
            if np.prod(list(data.sizes.values()), dtype=float) > max_rows:
                raise Refusal(f"{path} has over {max_rows:,} samples. Keep fewer levels, latitudes or years.")
            if not data.sizes:
                return ""
            frame = data.to_dataframe().reset_index()
            # A coordinate that is no known column keeps its unit, so that an unknown level is noticed.
            names = [
                header(name) or (f"{name} ({unit})" if (unit := data[name].attrs.get("units")) else name)
                for name in frame
            ]
            return frame.to_csv(index=False, header=names, float_format="%.4f", lineterminator="\n")
    except (OSError, ValueError, RuntimeError) as error:
        raise HapagentError(f"{path} is not readable as NetCDF: {error}. Download it again.") from None
