"""Parameters of the airship, its drive and the air around it."""

from hapagent.parameters.parameter import PAPER, Default, Parameter, Wording
from hapagent.parameters.units import (
    AREA,
    DENSITY,
    FORCE,
    FRACTION,
    LENGTH,
    POWER,
    PRESSURE,
    RATIO,
    SPEED,
    TEMPERATURE,
    VISCOSITY,
    VOLUME,
    YES_NO,
)

_AIRSHIP = (
    r"airship|blimp|aerostat|dirigible|zeppelin|lighter.than.air|hull|buoyan|helium|envelope|"
    r"\bhaps?\b|(?:altitude|stratospheric) platform"
)
_FLIGHT = r"airship|blimp|[ua]av|drone|\bhaps?\b|aircraft|airplane|aerial|flight|balloon|platform"
_SHIP = (
    r"(?:(?:indoor|outdoor|unmanned|robotic|autonomous|\w+-filled|"
    r"helium|hydrogen|solar|stratospheric|rigid|semi-rigid|non-rigid) )*"
    r"(?:airship|blimp|hull|envelope)\b"
)
_OF_THE_SHIP = rf"\b(?:(?! \w)|(?= (?:and|with|by|at|ellipsoid|{_SHIP})))"
_HULL = "hull envelope body balloon ellipsoid spheroid"
_PLACES = "area region cell room building road street field square runway hangar obstacle"
_PARTS = (
    f"{_PLACES} propeller rotor blade fin tail wing gondola ballonet tank cable tether antenna motor "
    "panel keel dish reflector "
    "array battery tube rod beam boom fuselage duct nose cylinder tunnel sphere"
)
_HOSTILE = "jamming eavesdropping malicious intruding"
_ON_THE_GROUND = "user device sensor node terminal eavesdropper vessel car pedestrian"

PARAMETERS = (
    Parameter(
        "altitude",
        "Flight altitude",
        LENGTH,
        (0, 4e7),
        group="hull",
        aliases=("altitude", "flight height", "flying height", "height"),
        symbols=("h", "H"),
        cues=("high", "up", "elevation"),
        wording=Wording(
            names="orbit height|orbital height|hovering height|operating height|float height|"
            "deployment height|operational height|cruise height|uav elevation|drone elevation",
            loose="height",
            symbols="h_UAV h_HAP h_HAPS z_HAP h_cruise",
            other_owners=f"{_PLACES} {_ON_THE_GROUND} antenna tower bs mast cloud terrain site ris irs "
            "tropopause gondola fin dimension",
            beside="hover hovering orbit orbital float cruise station keeping geometric geopotential "
            "ground sea above mean average",
            others=f"takeoff landing launch initial start starting burst transition scale {_HOSTILE}",
            before=r"(?:fl(?:y|ies|ying|own)|hover\w*|float\w*|cruis\w+|orbit\w*|station(?:ed)?|loiter\w*|"
            r"operat\w+|deployed) (?:at|near)|"
            r"(?:satellite|haps?|leo|airship|balloon),?(?: is)?(?: \w+ed)? at",
            after=r"above (?:the )?(?:\w+ )?(?:ground|sea|earth|area|cent(?:er|re)|region|cell|city|users)|"
            r"a[gs]l\b|a?msl\b|in altitude",
            topic=f"{_FLIGHT}|satellite|cubesat|orbit|constellation",
            apart_from=("hull_length", "hull_diameter"),
            plausible=(1, 4e7),
            maximum="bound",
        ),
        default=Default(20_000, PAPER, origin="reference"),
    ),
    Parameter(
        "airspeed",
        "Speed through the air; on station, the wind speed",
        SPEED,
        (0, 340),
        aliases=("airspeed", "air speed", "flight speed", "cruise speed", "speed", "velocity"),
        symbols=("V", "V_0", "v"),
        cues=("wind", "winds", "headwind", "wind speed"),
        wording=Wording(
            names="true airspeed",
            loose="speed|cruise",
            symbols="V_max V_*^max V_cruise V_UAV",
            other_owners=f"{_ON_THE_GROUND} vehicle wind gust light sound rotor blade propeller satellite",
            beside="forward horizontal level top travel moving movement station keeping loiter mean average "
            "freestream instantaneous direction",
            others="tip induced vertical climb descent ascent stall takeoff landing rotation dive initial "
            f"{_HOSTILE}",
            before=r"(?:fl(?:y|ies|ying)|cruis\w+|travel\w*|mov(?:es?|ing))(?: at(?: most)?)?",
            topic=_FLIGHT,
            plausible=(0.05, 340),
        ),
    ),
    Parameter(
        "hull_length",
        "Length of the hull",
        LENGTH,
        (0.1, 1000),
        group="hull",
        aliases=("hull length", "envelope length", "airship length", "length"),
        symbols=("l", "L"),
        cues=("long", "hull", "airship", "ship", "blimp"),
        wording=Wording(
            loose="length|major axis",
            symbols="L_hull",
            owners=_HULL,
            other_owners=_PARTS,
            after=rf"long{_OF_THE_SHIP}|in length|from nose to tail|{_SHIP}",
            topic=_AIRSHIP,
            plausible=(0.5, 1000),
            maximum="same",
        ),
    ),
    Parameter(
        "hull_diameter",
        "Largest diameter of the hull",
        LENGTH,
        (0.05, 500),
        group="hull",
        aliases=("hull diameter", "envelope diameter", "diameter", "width"),
        symbols=("d", "D"),
        cues=("wide", "across", "dia"),
        wording=Wording(
            loose="diameter|width|minor axis",
            symbols="D_hull",
            owners=_HULL,
            other_owners=_PARTS,
            beside="equatorial outer",
            after=rf"wide{_OF_THE_SHIP}|in[ -](?:diameter|width)|diameter {_SHIP}",
            topic=_AIRSHIP,
            plausible=(0.2, 500),
            maximum="same",
        ),
    ),
    Parameter(
        "hull_volume",
        "Volume of the hull",
        VOLUME,
        (1e-4, 1e8),
        group="hull",
        aliases=("hull volume", "envelope volume", "volume"),
        symbols=("Ω", "V"),
        depends_on=("hull_length", "hull_diameter"),
        wording=Wording(
            loose="volume|displacement|capacity|envelope",
            symbols="V_hull V_env",
            owners=_HULL,
            other_owners=_PARTS,
            beside="gas helium hydrogen lifting displaced inflated internal",
            before="(?:displac|enclos)(?:es?|ing)",
            after=rf"in volume|of (?:helium|hydrogen)|{_SHIP}",
            topic=_AIRSHIP,
            maximum="same",
        ),
    ),
    Parameter(
        "tail_factor",
        "Drag of the whole ship over that of its bare hull",
        RATIO,
        (1, 5),
        (1, 2.5),
        "hull",
        aliases=("tail factor", "tail drag correction factor", "tail drag correction", "tail drag factor"),
        symbols=("K_F",),
        cues=("tail",),
        wording=Wording(
            names="tail correction factor|fin drag factor|appendage drag factor",
        ),
        default=Default(1.12, PAPER, (1.12, 2.6), origin="reference"),
    ),
    Parameter(
        "motor_efficiency",
        "Shaft power over electrical power",
        FRACTION,
        (0.05, 1),
        (0.6, 0.98),
        "hull",
        aliases=("motor efficiency", "efficiency of motor", "efficiency of the motor"),
        symbols=("η_m",),
        cues=("motor", "motors"),
        wording=Wording(
            symbols="η_motor η_mot",
            beside="electric electrical brushless drive",
            others="controller propeller combined",
            after="efficient motor",
            topic="motor|propuls",
        ),
        default=Default(0.85, PAPER, (0.8, 0.95), origin="reference"),
    ),
    Parameter(
        "propeller_efficiency",
        "Efficiency of the propellers; a value of yours replaces the efficiency map",
        FRACTION,
        (0.05, 1),
        (0.4, 0.9),
        "hull",
        aliases=(
            "propeller efficiency",
            "efficiency of propeller",
            "efficiency of the propeller",
            "propulsive efficiency",
        ),
        symbols=("η_p",),
        cues=("propeller", "propellers", "prop", "props"),
        wording=Wording(
            names="prop efficiency",
            symbols="η_prop",
            others="motor combined overall",
            after="efficient propeller",
            topic="propell|propuls|flight|thrust",
        ),
    ),
    Parameter(
        "air_density",
        "Density of the air",
        DENSITY,
        (1e-6, 1.6),
        group="hull",
        aliases=("air density", "density of air", "atmospheric density", "density"),
        symbols=("ρ",),
        depends_on=("altitude",),
        wording=Wording(
            names="atmosphere density|ambient density|freestream density",
            loose="density",
            symbols="ρ_air ρ_a ρ_0 ρ_∞",
            owners="air",
            other_owners="helium hydrogen gas material water fabric foam",
            beside="fluid standard sea stratosphere stratospheric altitude",
            plausible=(1e-3, 1.5),
            unmistakable=(1, 1.3),
        ),
        fixes="altitude",
    ),
    Parameter(
        "air_viscosity",
        "Dynamic viscosity of the air",
        VISCOSITY,
        (1e-5, 2.2e-5),
        group="hull",
        aliases=("dynamic viscosity", "viscosity"),
        symbols=("µ", "μ"),
        depends_on=("altitude",),
        wording=Wording(
            names="air viscosity|viscosity coefficient",
            beside="air",
            others="kinematic helium water",
        ),
    ),
    Parameter(
        "propulsion_power",
        "Electrical power for propulsion",
        POWER,
        (1e-3, 1e8),
        aliases=("propulsion power",),
        symbols=("P_prop",),
        cues=("propulsion",),
        fixes="airspeed",
    ),
    Parameter(
        "platform_power",
        "Electrical power that the whole platform has",
        POWER,
        (1e-3, 1e8),
        aliases=("platform power", "total hap power", "available power"),
        symbols=("P_HAP",),
        cues=("total", "available", "supply", "platform", "bus"),
    ),
    Parameter(
        "payload_power",
        "Power of the payload, other than the modelled radio",
        POWER,
        (0, 1e7),
        aliases=("payload power",),
        symbols=("P_payload",),
        cues=("payload",),
        wording=Wording(
            names="payload power consumption|payload power requirement|payload power draw",
            loose="payload",
            before=r"payload (?:weighs [\d,.]+ \w+ and )?(?:draws|consumes|needs|requires)",
            topic=_FLIGHT,
        ),
        default=Default(0, "not stated"),
    ),
    Parameter(
        "standby_power",
        "Power for thermal control and housekeeping",
        POWER,
        (0, 1e7),
        aliases=("standby power", "housekeeping power", "avionics power"),
        symbols=("P_standby",),
        cues=("standby", "housekeeping", "avionics", "hotel"),
        wording=Wording(
            names="avionics power consumption",
            loose="avionics",
            before="avionics (?:draw|consume|need|require|take)s?(?: a further| another)?",
            topic=_FLIGHT,
        ),
        default=Default(0, "not stated"),
    ),
    Parameter("map_c", "c of a fitted efficiency map c - alpha V^-beta", RATIO, (-1e3, 1e3)),
    Parameter("map_alpha", "alpha of a fitted efficiency map, for V in m/s", RATIO, (-1e9, 1e9)),
    Parameter("map_beta", "beta of a fitted efficiency map", RATIO, (0, 20)),
    Parameter("map_min_airspeed", "Lowest airspeed that a fitted map covers", SPEED, (0.01, 340)),
    Parameter("map_max_airspeed", "Highest airspeed that a fitted map covers", SPEED, (0.01, 340)),
    Parameter("map_error", "Relative error of a fitted map", FRACTION, (0, 1)),
    Parameter("air_temperature", "Temperature of the air", TEMPERATURE, (100, 400)),
    Parameter("air_pressure", "Pressure of the air", PRESSURE, (0.1, 2e5), fixes="altitude"),
    Parameter("speed_of_sound", "Speed of sound in the air", SPEED, (200, 400)),
    Parameter("mach_number", "Airspeed over the speed of sound", RATIO, (0, 2), fixes="airspeed"),
    Parameter("dynamic_pressure", "Dynamic pressure of the airspeed", PRESSURE, (0, 1e6), fixes="airspeed"),
    Parameter(
        "slenderness", "Length of the hull over its diameter", RATIO, (0.1, 100), aliases=("fineness ratio",)
    ),
    Parameter("hull_fullness", "Volume of the hull over that of its cylinder", RATIO, (0.01, 1)),
    Parameter("hull_surface", "Area of the hull's skin", AREA, (0, 1e7), aliases=("wetted area",)),
    Parameter("reynolds_number", "Reynolds number, on the hull's length", RATIO, (0, 1e11)),
    Parameter(
        "drag_coefficient",
        "Drag coefficient of the whole ship, on volume^(2/3)",
        RATIO,
        (1e-3, 2),
        (0.01, 0.15),
    ),
    Parameter("drag", "Drag of the whole ship", FORCE, (0, 1e8), fixes="airspeed"),
    Parameter("map_end", "Highest airspeed at which the propellers' efficiency is known", SPEED),
    Parameter(
        "map_bound",
        "Relative bound on propulsion power wherever the efficiency map has one",
        FRACTION,
        (0, 2),
    ),
    Parameter("relative_uncertainty", "Relative bound on propulsion power at the airspeed", FRACTION, (0, 2)),
    Parameter("propulsion_margin", "How far propulsion power may be off, either way", POWER, (0, 1e8)),
    Parameter("committed_power", "Power for propulsion, payload and standby", POWER, (0, 1e9)),
    Parameter("spare_power", "Power that is left once every load is met", POWER),
    Parameter("top_wind", "Highest wind that the platform holds with every load met", SPEED, (0, 340)),
    Parameter("feasible", "Whether the design closes", YES_NO, (0, 1)),
)
