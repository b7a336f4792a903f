"""Size: the smallest solar airship or aircraft for a payload, a place and a wind."""

from hapagent.models.size import SIZE
from hapagent.studies.study import Study, presented_by

STUDY = Study(
    name="size",
    summary="The smallest airship or solar aircraft for a payload, a place and a wind.",
    parameters=(
        "payload_mass",
        "payload_power",
        "standby_power",
        "comm_power",
        "latitude",
        "longitude",
        "day_of_year",
        "airspeed",
        "availability",
        "altitude",
        "top_airspeed",
        "slenderness",
        "tail_factor",
        "drag_coefficient",
        "superheat",
        "envelope_areal_density",
        "aspect_ratio",
        "wing_loading",
        "climb_height",
        "propeller_efficiency",
        "motor_efficiency",
        "cell_efficiency",
        "array_areal_density",
        "battery_specific_energy",
        "depth_of_discharge",
    ),
    simulation=SIZE,
    present=presented_by("hapagent.studies.size.report"),
    assumptions=presented_by("hapagent.studies.size.report", "assumptions"),
    main_result="hull_volume_m3",
    examples=(
        "hapagent solve size --payload-mass 250 --payload-power 5kW --place Nairobi",
        "hapagent solve size --payload-mass 100 --latitude 35N --airspeed 15 --altitude 20km",
        "hapagent solve size --vehicle aircraft --payload-mass 5 --place Yuma --month July",
        "hapagent solve size --payload-mass 100 --latitude -60:60:10 --month 1:12",
    ),
    results=(
        "wing_span_m",
        "hull_volume_m3",
        "total_mass_kg",
        "feasible",
    ),
)
