"""Wind: the share of each month for which a solar airship holds station, and the best altitude."""

from hapagent.models.energy.platform import PLATFORM_PARAMETERS
from hapagent.models.radio import RADIO_PARAMETERS
from hapagent.models.wind import WIND_YEAR
from hapagent.studies.study import Study
from hapagent.studies.wind.report import present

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
    groups=("hull", "radio"),
    results=(
        "availability",
        "best_altitude_m",
        "lowest_top_wind_m_s",
    ),
)
