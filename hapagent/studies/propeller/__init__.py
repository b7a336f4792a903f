"""Propeller: thrust, power and efficiency from a blade's geometry and polars, alone or behind a hull."""

from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.propeller import ENDS, PROPELLER, SHIP
from hapagent.studies.propeller.report import present
from hapagent.studies.study import Study

STUDY = Study(
    name="propeller",
    summary="Thrust, power and efficiency of a propeller, from its blade and polars.",
    parameters=(
        "altitude",
        "airspeed",
        "propeller_diameter",
        "num_blades",
        "rotation_speed",
        "thrust",
        "thrust_deduction",
        *SHIP,
        *ENDS,
        *AIR_PARAMETERS,
    ),
    simulation=PROPELLER,
    present=present,
    main_result="shaft_power_w",
    examples=(
        "hapagent solve propeller --blade blade.csv --polar polars/ \\",
        "    --propeller-diameter 6 --num-blades 3 --airspeed 20 --rotation-speed 200rpm",
        "hapagent solve propeller --params propeller.toml --airspeed 20 --thrust 150",
        "hapagent solve propeller --params propeller.toml --inflow inflow.csv \\",
        "    --samples samples.csv",
    ),
    groups=("hull",),
    results=(
        "shaft_power_w",
        "net_thrust_n",
        "torque_n_m",
        "efficiency",
        "rotation_speed_rev_s",
        "advance_ratio",
    ),
)
