"""Energy: whether a solar airship or aircraft gets through a day and its night, and what it takes."""

from hapagent.models.energy import ENERGY
from hapagent.models.energy.platform import PLATFORM_PARAMETERS
from hapagent.models.radio import RADIO_PARAMETERS
from hapagent.parameters.dates import DATE_IN_TEXT
from hapagent.parameters.options import Option
from hapagent.studies.energy.report import assumptions, present
from hapagent.studies.study import Study
from hapagent.studies.words import HOW_FAST

UNNAMED = ("latitude", "altitude", "airspeed", "payload_mass", "hull_volume", "battery_energy", "array_area")
LATITUDE_IN_TEXT = (
    r"(?<![\d.])\d\d?(\.\d+)? ?(° ?|degrees )?((?-i:[NS])|north|south)\b(?![·.]?\s?m\b)|\blatitude\b"
)
_LIFT = (
    r"\bbuoyan\w+|\blifts?\b|\bpayload capacity|\bhow heavy\b.*\bpayload"
    r"|\b(?:how much|max(?:imum)?|heaviest) payload\b(?! power)"
)
LIFT = Option("lift", "Lead with the lift, and the payload that it allows.", cue=rf"^(?=.*(?:{_LIFT}))")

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
    cues={
        r"\b(over)?nights?\b|\bnight-?time\b|\bafter (dark|sunset)\b|\ba?round the clock\b": 3,
        r"\b(gets?|makes? it|lasts?) through\b|\bsurviv\w+": 3,
        r"\benergy.(balance|closure|budget|positive|neutral)|\boverwinter": 3,
        r"\b(solar|pv)\b|\bsun(light|rise|set)?\b|\bdaylight\b|\bsolstice\b|\bequinox\b": 2,
        r"\bbatter(y|ies)\b": 1,
        r"\b(how (big|large|much|heavy)|what size|size of|smallest)\b.*\b(batter(y|ies)|panels?|lift)\b": 2,
        r"\b(top|strongest|highest|max(imum)?|how (much|strong an?)) (head)?winds?\b": 2,
        rf"{_LIFT}|\bfloats?\b": 2,
        r"^(?=.*\b(users|radio)\b)(?=.*(night|\bdark|\bhour|\bsolar))": 5,
        LATITUDE_IN_TEXT: 1,
        DATE_IN_TEXT: 1,
    },
    unnamed=UNNAMED,
    groups=("hull", "radio"),
    results={
        "top_wind_m_s": HOW_FAST,
        "required_battery_energy_j": r"battery (?:size|capacity|energy(?! density))"
        r"|(?:how (?:big|large|much)|(?:what|which)(?: size)?|size of|smallest) (?:\w+ ){0,2}?batter(?:y|ies)"
        r"(?! (?:mass|weight|specific|energy density))|^batter(?:y|ies) (?:for|needed|at)",
        "required_battery_mass_kg": r"battery (?:mass|weight)"
        r"|(?:how heavy|(?:mass|weight) of) (?:\w+ ){0,2}battery",
        "required_array_area_m2": r"(?:solar |pv )?(?:array|panel|solar|pv|cell) (?:area|size)"
        r"|(?:how (?:big|large|much)|what size|size of) (?:\w+ ){0,3}(?:array|panels?)",
        "required_mass_kg": r"total (?:mass|weight)",
        "max_structure_mass_kg": r"structur\w+ (?:mass|weight)",
        "night_duration_s": r"night (?:length|duration)|(?:how long is|length of) the night",
        "propulsion_power_w": r"propulsion power",
        "spare_power_w": r"spare power|(?:how much|what|max(?:imum)?) payload power",
        "max_payload_mass_kg": r"payload capacity|(?:how much|max(?:imum)?|heaviest) payload(?! power)",
        "lift_kg": r"lift",
    },
)
