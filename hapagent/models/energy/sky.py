"""The day, the sun and the usual winds at a place, in closed form."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hapagent.errors import UsageError
from hapagent.models.relation import relation
from hapagent.parameters.dates import MONTHS, USUAL_YEAR, read_date
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.energy import climatology, sun
from hapagent.validators.limit import Limit

USUAL_DATE = "winter solstice"


@dataclass(frozen=True)
class _MonthOption(Option):
    def sweep(self, raw: Any) -> list[Any] | None:
        """`1:12` or `1,7`, by number."""
        numbers = not isinstance(raw, str) or raw.replace(":", "").replace(",", "").isdecimal()
        return Option(self.name, "", "integer").sweep(raw) if numbers else None


DATE = Option("date", "The day: 21 December, 2027-12-21 or winter solstice.", "text", sets="day_of_year")
MONTH = _MonthOption(
    "month", "Answer for this month: January, Jan or 1. 1:12 sweeps the year.", "text", sets="day_of_year"
)
_COVERED = Limit(
    "the climatology covers the altitude",
    lambda altitude: (climatology.ALTITUDES[0] <= altitude) & (altitude <= climatology.ALTITUDES[1]),
    "{altitude} is outside the 9.1 to 47 km that the wind climatology covers.",
)
_A_SHARE = Limit(
    "some wind is not held",
    lambda availability: availability < 1,
    "No finite wind is never passed. Set --availability under 100%.",
)


def date_text(options: Options) -> str:
    """What --date or --month says, for `read_date`; empty if neither does."""
    if options.get("date") and options["month"] is not None:
        raise UsageError("--date and --month both say when. Give one of them.")
    text = str(options.get("date") or ("" if options["month"] is None else options["month"]))
    if text.isdecimal() and not options.get("date"):
        if not 1 <= int(text) <= 12:
            raise UsageError(f"'{text}' is not a month. Write it as January, Jan or 1.")
        return MONTHS[int(text) - 1]
    return text


def is_dated(table: Table, options: Options) -> bool:
    return bool(date_text(options)) or "day_of_year" in table


def dates_of(day_of_year: Floats) -> Any:
    return np.datetime64(f"{USUAL_YEAR - 1}-12-31") + np.nan_to_num(day_of_year).astype("timedelta64[D]")


def _day(latitude: Floats, text: str) -> Floats:
    north, south = (read_date(text, southern=each).timetuple().tm_yday for each in (False, True))
    return np.where(latitude < 0, south, north) * 1.0


@relation(
    "",
    options=(DATE, MONTH),
    when=lambda table, options: date_text(options),
    note=lambda table, options: date_text(options),
    origin="user",
    estimate=True,
)
def day_of_year(latitude: Floats, date: str, month: str) -> Floats:
    return _day(latitude, date_text({"date": date, "month": month}))


@relation("", gives="day_of_year", note=USUAL_DATE, origin="assumed", estimate=True)
def _usual_day(latitude: Floats) -> Floats:
    return _day(latitude, USUAL_DATE)


@relation(
    "δ and S₀ (1 au / r)², from the sun's mean orbit",
    gives="solar_declination solar_irradiance",
    estimate=True,
)
def _orbit(day_of_year: Floats) -> tuple[Floats, Floats]:
    place = sun.orbit(dates_of(day_of_year) + np.timedelta64(12, "h"))
    return place.declination, place.irradiance


@relation("cos H = (−sin(dip) − sin φ sin δ) / (cos φ cos δ), for the sun's centre with no refraction")
def night_duration(latitude: Floats, solar_declination: Floats, altitude: Floats) -> Floats:
    return sun.night_duration(latitude, solar_declination, altitude)


@relation("cos H = −tan φ tan δ, for the sun's centre with no refraction")
def ground_night_duration(latitude: Floats, solar_declination: Floats) -> Floats:
    return sun.night_duration(latitude, solar_declination, 0)


@relation("24 h less the night")
def day_length(night_duration: Floats) -> Floats:
    return sun.DAY - night_duration


@relation("24 h less the night")
def ground_day_length(ground_night_duration: Floats) -> Floats:
    return sun.DAY - ground_night_duration


@relation("90° − |φ − δ|")
def noon_sun_elevation(latitude: Floats, solar_declination: Floats) -> Floats:
    return 90 - np.abs(latitude - solar_declination)


def _at_share(wind: Floats, wind_shape: Floats, availability: Floats | None) -> Floats:
    share = climatology.SHARE if availability is None else availability
    return wind * (np.log1p(-share) / np.log1p(-climatology.SHARE)) ** (1 / wind_shape)


_EQUATION = "V = V_95 (ln(1 − availability) / ln 0.05)^(1/k)"
_WHAT = "ERA5's 95th percentile over all longitudes"


@relation(
    _EQUATION, "AeroSandbox", when=is_dated, limits=(_COVERED, _A_SHARE), note=f"from {_WHAT}", estimate=True
)
def climate_wind(
    latitude: Floats,
    altitude: Floats,
    day_of_year: Floats,
    wind_shape: Floats,
    availability: Floats | None = None,
) -> Floats:
    month = dates_of(day_of_year).astype("datetime64[M]").astype(int) % 12
    winds = climatology.monthly_winds(latitude, altitude) * (np.arange(12) == np.expand_dims(month, -1))
    return _at_share(winds.sum(axis=-1), wind_shape, availability)


@relation(
    _EQUATION,
    "AeroSandbox",
    gives="climate_wind",
    limits=(_COVERED, _A_SHARE),
    note=f"in the windiest month, from {_WHAT}",
    estimate=True,
)
def _windiest(
    latitude: Floats, altitude: Floats, wind_shape: Floats, availability: Floats | None = None
) -> Floats:
    return _at_share(climatology.monthly_winds(latitude, altitude).max(axis=-1), wind_shape, availability)
