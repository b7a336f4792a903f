"""Wind: the share of each month for which a solar airship holds station, and the best altitude."""

from hapagent.models.energy.platform import PLATFORM_PARAMETERS
from hapagent.models.radio import RADIO_PARAMETERS
from hapagent.models.wind import WIND_FILE, WIND_YEAR
from hapagent.parameters.dates import MONTHS
from hapagent.studies.energy import LATITUDE_IN_TEXT, UNNAMED
from hapagent.studies.study import Study
from hapagent.studies.wind.report import present
from hapagent.studies.words import HOW_FAST

_OVER_TIME = (
    r"\b(availability|uptime|how often|monthly|year.?round|(all|the|whole) year"
    r"|(each|every|which|what|by|per) months?"
    rf"|(share|fraction|percent(age)?|part|much) of (the )?(time|year|month|{'|'.join(MONTHS)}))\b"
)
_ON_STATION = r"\bon station\b|(hold|keep)(ing)? (its )?(station|position)|station.?keep"
_ONE_DAY = (
    rf"\d(st|nd|rd|th)? (of )?({'|'.join(month[:3] for month in MONTHS)})(?!imum)|solstice|equinox|night"
)

STUDY = Study(
    name="wind",
    summary="The share of each month on station, and the best altitude, for a wind.",
    parameters=("latitude", "airspeed", "wind_shape", *PLATFORM_PARAMETERS, *RADIO_PARAMETERS, "longitude"),
    simulation=WIND_YEAR,
    present=present,
    main_result="availability",
    examples=(
        "hapagent solve wind --latitude 50N --month January",
        "hapagent solve wind --latitude 45N --wind examples/wind-percentiles.csv",
        "hapagent solve wind --latitude 45N --wind examples/wind-series.csv --radio --hourly hours.csv",
        "hapagent solve wind --airspeed 22 --altitude 20km --latitude 0:60:10",
    ),
    cues={
        _OVER_TIME: 4,
        rf"^(?=.*\busers\b)(?=.*({_OVER_TIME}))": 4,
        r"^(?!.*\b(propulsion|drag|power|battery)\b)"
        r"(?=.*\b(best|ideal|optimal|which|what) (altitude|height)\b)"
        r"|\bwind minimum|\bcalmest\b": 3,
        r"\bclimatolog\w+|\bpercentiles?\b": 2,
        WIND_FILE: 9,
        _ON_STATION: 1,
        rf"^(?=.*({_ON_STATION}))(?=.*({LATITUDE_IN_TEXT}))(?!.*({_ONE_DAY}))": 2,
    },
    unnamed=UNNAMED,
    groups=("hull", "radio"),
    results={
        "availability": r"availability|uptime|how often",
        "best_altitude_m": r"(?:best|ideal|optim(?:al|um)|which|what) (?:altitude|height)",
        "lowest_top_wind_m_s": HOW_FAST,
    },
)
