"""Energy: whether a solar airship or aircraft gets through a day and its night, and what it takes."""

from hapagent.models.energy import ENERGY
from hapagent.models.energy.platform import PLATFORM_PARAMETERS
from hapagent.models.radio import RADIO_PARAMETERS
from hapagent.parameters.options import Option
from hapagent.studies.energy.report import assumptions, present
from hapagent.studies.study import Study

UNNAMED = ("latitude", "altitude", "airspeed", "payload_mass", "hull_volume", "battery_energy", "array_area")
LIFT = Option(
    "lift",
    "Lead with the lift, and the payload that it allows.",
)

STUDY = Study(
    name="energy",
    summary="Whether a solar airship or aircraft lasts the night: array, battery, lift and the top wind.",
    parameters=("latitude", "day_of_year", "airspeed", *PLATFORM_PARAMETERS, *RADIO_PARAMETERS, "longitude"),
    simulation=ENERGY,
    present=present,
    assumptions=assumptions,
    main_result="top_wind_m_s",
    own_options=(LIFT,),
    examples=(
        "hapagent solve energy --latitude 38N --date '21 December' --payload-power 2kW",
        "hapagent solve energy --airspeed 18 --array-area 900 --battery-energy 500kWh",
        "hapagent solve energy --latitude 0:60:10 --date 'winter solstice'",
        "hapagent solve energy --airspeed 18 --radio --num-users 40",
    ),
    groups=("hull", "radio"),
    results=(
        "top_wind_m_s",
        "required_battery_energy_j",
        "required_battery_mass_kg",
        "required_array_area_m2",
        "required_mass_kg",
        "max_structure_mass_kg",
        "night_duration_s",
        "propulsion_power_w",
        "spare_power_w",
        "max_payload_mass_kg",
        "lift_kg",
    ),
)
