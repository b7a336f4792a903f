"""Kinds of quantity, each with the only units that it accepts.

A general unit library reads dBi as a current and 60 rpm as 6.28 Hz, so the spellings are listed per kind.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from hapagent.errors import Refusal, UsageError
from hapagent.parameters.number_words import SMALL
from hapagent.parameters.numbers import NUMBER, format_number, parse_number, plain_signs


@dataclass(frozen=True)
class Unit:
    """SI value = number × scale + offset, after undoing decibels where the unit is in them."""

    scale: float
    offset: float = 0.0
    decibel: bool = False

    def to_si(self, number: float) -> float:
        if self.decibel:
            return 10 ** min(number / 10, 300) * self.scale
        return float(f"{number * self.scale + self.offset:.15g}") if self.scale != 1 else number + self.offset

    def from_si(self, value: float, log10: Callable[[float], float] = math.log10) -> float:
        """With NumPy's `log10`, the value may be an array."""
        return 10 * log10(value / self.scale) if self.decibel else (value - self.offset) / self.scale


_PREFIXES = {"": "", "kilo": "k", "mega": "M", "giga": "G", "centi": "c", "milli": "m", "micro": "µ"}
_SYMBOLS = {"watt": "W", "hour": "h", "hr": "h", "meter": "m", "metre": "m", "gram": "g", "second": "s"}
_SYMBOLS |= {"sec": "s", "hertz": "Hz", "joule": "J", "bit": "bit"}
_SPELLED = rf"(?i)\b({'|'.join(_PREFIXES)})-?({'|'.join(_SYMBOLS)})s?\b"
_SECONDS, _DOUBLE_PRIME = r"s(?:ec(?:ond)?s?)?\b", "[\"″”]|''|′′"
#: Units that smaller ones may follow: their spellings, and how many of each smaller unit make one.
_COMPOUNDS = {
    "ft": (
        r"f(?:ee|oo)?t(?![23]\b)\.?|['′’]",
        {rf"in\.(?= [a-z])|in(?:ch(?:es)?)?\b|{_DOUBLE_PRIME}|(?=\.?$|\. )": 12},
    ),
    "h": (r"hours?|hrs?|h", {r"min(?:ute)?s?\b": 60, _SECONDS: 3600}),
    "min": (r"min(?:ute)?s?", {_SECONDS: 60}),
    "lb": (r"lbs?|pounds?", {r"oz\b|ounces?": 16}),
    "deg": ("°", {"['′’](?!['′])": 60, _DOUBLE_PRIME: 3600}),
}
_LARGEST = re.compile("|".join(rf"[ -]?(?P<{unit}>{each[0]})(?![a-z])" for unit, each in _COMPOUNDS.items()))
_SMALLER = (
    rf"(?:[ -]|,? and |, (?=[0-9]+ ?[a-z]))?"
    rf"([0-9]{{1,2}}(?:\.[0-9]+| ?[¼-¾⅐-⅞]| (?:1/[248]|3/4|[357]/8))?|{'|'.join(SMALL)})[ -]?"
)


@lru_cache(maxsize=4096)
def unit_key(spelling: str) -> str:
    """One spelling for `kg/m^{3}`, `kg / m³` and `kilograms per cubic metre`, or for `W-hr` and `Wh`."""
    text = re.sub(
        r"\bper\b|\ban?(?= (?:second|minute|hour|day))", "/", plain_signs(spelling).replace("μ", "µ")
    )
    short = re.sub(_SPELLED, lambda word: _PREFIXES[word[1].lower()] + _SYMBOLS[word[2].lower()], text)
    text = short if len(short.strip()) > 1 else text  # "seconds" as "s" would also be south
    text = re.sub(r"\bcu(?:bic|\.)? (\w+)", r"\g<1>3", re.sub(r"\bsq(?:uare|\.)? (\w+)", r"\g<1>2", text))
    text = re.sub(r"^dB ?\((.+)\)", r"dB\1", text).replace("dBmW", "dBm").replace("Whr", "Wh")
    return re.sub(r"[\s^{}·*.]|(?<=[A-Za-z])-(?=[A-Za-z])", "", text)


def _with_negative_powers(key: str) -> str:
    """`kg/m3` as `kgm-3`."""
    return re.sub(r"/([A-Za-z]+)([23]?)", lambda below: f"{below[1]}-{below[2] or 1}", key)


def read_compound(text: str, position: int) -> tuple[float, str, int] | None:
    """Read the units that follow the 46 of `46 ft 6 in`, or the 35 of `35°41′N`, from `position`.

    Returns what the smaller units add, the largest unit, and the end: (0.5, "ft", end); or None.
    """
    largest = _LARGEST.match(text, position)
    if not largest or not (unit := largest.lastgroup):
        return None
    added, end = 0.0, largest.end()
    for spelling, count in _COMPOUNDS[unit][1].items():
        if part := re.compile(rf"{_SMALLER}(?:{spelling})").match(text, end):
            added, end = added + parse_number(part[1]) / count, part.end()
    if end == largest.end() or added >= 1:
        return None
    side = re.compile(r" ?([NSEW])\b").match(text, end) if unit == "deg" else None
    return (added, f"°{side[1]}", side.end()) if side else (added, unit, end)


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of quantity.

    unit: what values are held in: SI, except degrees for angles and dB for gains
    units: accepted spellings; each key lists those of one unit, between bars
    shown: units for display, smallest first
    """

    name: str
    unit: str
    units: dict[str, float | Unit]
    shown: tuple[str, ...] = ()
    spellings: dict[str, Unit] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        spellings = {
            key: unit if isinstance(unit, Unit) else Unit(unit)
            for group, unit in self.units.items()
            for spelling in group.split("|")
            for key in (unit_key(spelling), _with_negative_powers(unit_key(spelling)))
        }
        object.__setattr__(self, "spellings", spellings)

    def find_unit(self, spelling: str) -> Unit | None:
        """The unit so spelled. Letter case counts only where it decides, as between mW and MW."""
        key = unit_key(spelling)
        if key in self.spellings:
            return self.spellings[key]
        matches = {unit for known, unit in self.spellings.items() if known.lower() == key.lower()}
        return matches.pop() if len(matches) == 1 else None

    def to_si(self, number: float, spelling: str) -> float:
        """Convert a number in the given unit. With no unit, it is in this kind's own."""
        unit = self.find_unit(spelling.strip() or self.unit)
        if unit is None:
            known = ", ".join(group.split("|")[0].replace("1", "a bare number") for group in self.units)
            raise Refusal(f"'{spelling.strip()}' is not a unit of {self.name}. Use one of: {known}.")
        return unit.to_si(number)

    def parse(self, text: str) -> float:
        """Read a typed value such as `20km`, `-174 dBm/Hz`, `85%` or, for a count, `12x12`."""
        plain = plain_signs(text).strip()
        if self is COUNT and (sides := re.fullmatch(r"([0-9]{1,9}) ?[x×*] ?([0-9]{1,9})", plain)):
            return float(sides[1]) * float(sides[2])
        if self is COUNT and plain.endswith(("K", "M")):
            return parse_number(plain)
        match = re.fullmatch(rf"((?>{NUMBER}))\s*((?:[^\d\s.,:±+-]|1/).*)?", plain)
        if not match:
            raise UsageError(f"'{text}' is not a number with an optional unit.")
        number, compound = parse_number(match[1]), read_compound(plain, match.end(1))
        if compound and compound[2] == len(plain):
            return self.to_si(number + math.copysign(compound[0], number), compound[1])
        return self.to_si(number, match[2] or "")

    def format(self, value: float, digits: int = 3, *, keep_zeros: bool = False) -> str:
        """A value in the unit that an engineer would write: `53.5 kW`, `85%`, `-104 dBm`."""
        shown = self.shown or (self.unit,)
        fitting = [name for name in shown if abs(value) >= self.spellings[unit_key(name)].scale]
        name = fitting[-1] if fitting else shown[0]
        if self.spellings[unit_key(name)].decibel and value <= 0:
            name = self.unit
        number = format_number(self.spellings[unit_key(name)].from_si(value), digits, keep_zeros=keep_zeros)
        return number + {"1": "", "%": "%", "deg": "°"}.get(name, f" {name}")


_FOOT, _POUND = 0.3048, 0.45359237

LENGTH = Kind(
    "length",
    "m",
    {
        "m|meter|meters|metre|metres": 1,
        "km|kms|kilometer|kilometers|kilometre|kilometres": 1e3,
        "cm|centimeters|centimetres": 1e-2,
        "mm|millimeters|millimetres": 1e-3,
        "µm|um": 1e-6,
        "ft|foot|feet": _FOOT,
        "kft|kfeet": 1e3 * _FOOT,
        "in|inch|inches": 0.0254,
        "mi|mile|miles": 1609.344,
        "nmi|nautical miles": 1852,
    },
    ("m", "km"),
)
AREA = Kind(
    "area",
    "m²",
    {"m²|sqm|square meters|square metres": 1, "cm²": 1e-4, "km²": 1e6, "ft²|sq ft|square feet": _FOOT**2},
)
VOLUME = Kind(
    "volume",
    "m³",
    {
        "m³|cubic meter|cubic meters|cubic metre|cubic metres|cu m|cbm": 1,
        "L|liter|liters|litre|litres": 1e-3,
        "ft³|cu ft|cubic feet": _FOOT**3,
    },
)
SPEED = Kind(
    "speed",
    "m/s",
    {
        "m/s|m/sec|m s-1|mps|meters/second|metres/second|meter/second|metre/second": 1,
        "km/h|km/hr|kmh|kph|kmph|km h-1|km/hour|kilometers/hour|kilometres/hour": 1 / 3.6,
        "km/s": 1e3,
        "kn|kt|kts|knot|knots|KTAS": 1852 / 3600,
        "mph|miles/hour": 0.44704,
        "ft/s|ft/sec|feet/second": _FOOT,
    },
)
POWER = Kind(
    "power",
    "W",
    {
        "W|watt|watts": 1,
        "kW|kilowatt|kilowatts": 1e3,
        "MW|megawatt|megawatts": 1e6,
        "mW|milliwatt|milliwatts": 1e-3,
        "µW|uW": 1e-6,
        "nW": 1e-9,
        "pW": 1e-12,
        "hp|horsepower": 550 * _FOOT * _POUND * 9.80665,
        "dBm|dBmW": Unit(1e-3, decibel=True),
        "dBW": Unit(1, decibel=True),
    },
    ("dBm", "mW", "W", "kW", "MW"),
)
POWER_DENSITY = Kind(
    "power spectral density",
    "W/Hz",
    {
        "W/Hz|W Hz-1": 1,
        "mW/Hz": 1e-3,
        "dBm/Hz|dBm Hz-1": Unit(1e-3, decibel=True),
        "dBW/Hz": Unit(1, decibel=True),
        "dBm/MHz": Unit(1e-9, decibel=True),
        "dBW/MHz": Unit(1e-6, decibel=True),
    },
    ("dBm/Hz",),
)
FREQUENCY = Kind(
    "frequency",
    "Hz",
    {"Hz|hertz": 1, "kHz|kilohertz": 1e3, "MHz|megahertz": 1e6, "GHz|gigahertz": 1e9, "THz": 1e12},
    ("Hz", "kHz", "MHz", "GHz"),
)
DATA_RATE = Kind(
    "data rate",
    "bit/s",
    {
        "bit/s|bps|bits/s|b/s": 1,
        "kbit/s|kbps|Kbps|KBPS|kbits/s|kb/s": 1e3,
        "Mbit/s|Mbps|mbps|MBPS|Mbits/s|Mb/s": 1e6,
        "Gbit/s|Gbps|gbps|GBPS|Gbits/s|Gb/s": 1e9,
        "B/s|Bps|bytes/s|byte/s": 8,
        "kB/s|KB/s|kBps": 8e3,
        "MB/s|MBps": 8e6,
        "GB/s|GBps": 8e9,
        **{  # a sensor's traffic: 100 bytes an hour
            "|".join(f"{size}/{time}" for size in sizes.split() for time in times.split()): bits / seconds
            for sizes, bits in (
                ("B byte bytes", 8),
                ("kB KB kilobyte kilobytes", 8e3),
                ("MB megabyte megabytes", 8e6),
            )
            for times, seconds in (("min minute", 60), ("h", 3600), ("day d", 86_400))
        },
    },
    ("bit/s", "kbit/s", "Mbit/s", "Gbit/s"),
)
DATA = Kind("data size", "bit", {"bit|bits": 1, "kbit|kbits": 1e3, "Mbit|Mbits": 1e6, "byte|bytes": 8})
DENSITY = Kind(
    "density",
    "kg/m³",
    {
        "kg/m³|kg m-3|kg/m-3|g/L": 1,
        "g/m³": 1e-3,
        "slug/ft³|slugs/ft³": 515.378818,
        "lb/ft³": _POUND / _FOOT**3,
    },
)
VISCOSITY = Kind(
    "dynamic viscosity",
    "Pa·s",
    {"Pa·s|Pa-s|kg/(m s)|kg/m/s|kg/m s|kg m-1 s-1|N s/m²": 1, "mPa·s|cP": 1e-3, "µPa·s|uPa s": 1e-6},
)
MASS = Kind(
    "mass", "kg", {"kg|kilograms": 1, "g|grams": 1e-3, "t|tonne|tonnes": 1e3, "lb|lbs|pounds": _POUND}
)
FORCE = Kind("force", "N", {"N|newton|newtons": 1, "kN": 1e3, "lbf": _POUND * 9.80665})
ENERGY = Kind(
    "energy",
    "J",
    {
        "J|joule|joules": 1,
        "mJ": 1e-3,
        "kJ": 1e3,
        "MJ": 1e6,
        "GJ": 1e9,
        "Wh": 3600,
        "mWh": 3.6,
        "kWh": 3.6e6,
        "MWh": 3.6e9,
    },
    ("mJ", "J", "Wh", "kWh", "MWh"),
)
SPECIFIC_ENERGY = Kind("specific energy", "J/kg", {"J/kg": 1, "Wh/kg": 3600, "kWh/kg": 3.6e6}, ("Wh/kg",))
SPECIFIC_POWER = Kind("specific power", "W/kg", {"W/kg": 1, "kW/kg": 1e3})
AREAL_DENSITY = Kind("areal density", "kg/m²", {"kg/m²|kg m-2": 1, "g/m²|gsm": 1e-3})
IRRADIANCE = Kind(
    "irradiance",
    "W/m²",
    {"W/m²|W m-2": 1, "kW/m²": 1e3, "mW/m²": 1e-3, "µW/m²": 1e-6, "dBW/m²": Unit(1, decibel=True)},
)
TIME = Kind(
    "time",
    "s",
    {
        "s|sec|second|seconds": 1,
        "ms": 1e-3,
        "µs": 1e-6,
        "min|minute|minutes": 60,
        "h|hr|hrs|hour|hours": 3600,
        "d|day|days": 86_400,
    },
    ("ms", "s", "min", "h"),
)
TEMPERATURE = Kind(
    "temperature",
    "K",
    {"K|kelvin": 1, "°C|degC": Unit(1, offset=273.15), "°F|degF": Unit(5 / 9, offset=459.67 * 5 / 9)},
)
ROTATION = Kind(
    "rotation speed",
    "rev/s",
    {"rev/s|rps|Hz|1/s": 1, "rpm|rev/min|r/min": 1 / 60, "rad/s": 1 / math.tau},
    ("rpm",),
)
ANGLE = Kind("angle", "deg", {"deg|°|degree|degrees": 1, "rad|radians": 180 / math.pi})
LATITUDE = Kind(
    "latitude",
    "deg",
    {
        "deg|°|degree|degrees": 1,
        "N|°N|north|° north|deg N|deg north|degrees N|degrees north": 1,
        "S|°S|south|° south|deg S|deg south|degrees S|degrees south": -1,
    },
)
LONGITUDE = Kind(
    "longitude",
    "deg",
    {
        "deg|°|degree|degrees": 1,
        "E|°E|east|° east|deg E|deg east|degrees E|degrees east": 1,
        "W|°W|west|° west|deg W|deg west|degrees W|degrees west": -1,
    },
)
GAIN = Kind("gain", "dB", {"dB|dBi|decibels": 1})
DB_PER_KELVIN = Kind("gain over temperature", "dB/K", {"dB/K|dBi/K": 1})
DB_HERTZ = Kind("carrier over noise density", "dBHz", {"dBHz": 1})
ATTENUATION = Kind("specific attenuation", "dB/km", {"dB/km": 1, "dB/m": 1e3})
RAIN_RATE = Kind("rain rate", "mm/h", {"mm/h|mm/hr": 1, "in/h|inches/hour": 25.4})
SPECTRAL_EFFICIENCY = Kind("spectral efficiency", "bit/s/Hz", {"bit/s/Hz|bps/Hz|b/s/Hz|bits/s/Hz": 1})
FLUX_DENSITY = Kind(
    "power flux density",
    "W/m²/Hz",
    {
        "W/m²/Hz": 1,
        "dBW/m²/MHz|dBW/(m²·MHz)": Unit(1e-6, decibel=True),
        "dBm/m²/MHz": Unit(1e-9, decibel=True),
        "dBW/m²/Hz": Unit(1, decibel=True),
    },
    ("dBW/m²/MHz",),
)
FRACTION = Kind("fraction", "1", {"1|-": 1, "%|percent|/cent": 0.01}, ("%",))
RATIO = Kind("ratio", "1", {"1|-": 1})
COUNT = Kind("count", "1", {"1|-": 1})
YES_NO = Kind("yes or no", "1", {"1": 1})
PRESSURE = Kind(
    "pressure",
    "Pa",
    {"Pa|pascals": 1, "hPa|mbar|millibar": 100, "kPa": 1e3, "MPa": 1e6, "bar": 1e5, "psi": 6894.757293168},
    ("Pa", "kPa", "MPa"),
)
TORQUE = Kind("torque", "N·m", {"N·m|N-m": 1})
BITS_PER_JOULE = Kind(
    "energy efficiency", "bit/J", {"bit/J": 1, "kbit/J": 1e3, "Mbit/J": 1e6}, ("bit/J", "kbit/J", "Mbit/J")
)
AREAL_ENERGY = Kind("energy per area", "J/m²", {"J/m²": 1, "kWh/m²": 3.6e6}, ("kWh/m²",))
TEMPERATURE_RISE = Kind("temperature difference", "K", {"K|kelvin|°C|degC|C": 1, "°F|degF|F": 5 / 9})
TENSION = Kind(
    "tension",
    "N/m",
    {"N/m": 1, "N/cm": 100, "kN/m|N/mm": 1e3, "lbf/in": _POUND * 9.80665 / 0.0254},
    ("N/m", "kN/m"),
)
SPECIFIC_STRENGTH = Kind("specific strength", "N·m/kg", {"N·m/kg": 1, "kN·m/kg": 1e3}, ("kN·m/kg",))
WING_LOADING = Kind(
    "wing loading", "kg/m²", {"kg/m²": 1, "N/m²|Pa": 1 / 9.80665, "lb/ft²|psf": _POUND / _FOOT**2}
)
KINEMATIC_VISCOSITY = Kind("kinematic viscosity", "m²/s", {"m²/s": 1})
PERMEABILITY = Kind(
    "permeability", "m³/m²/s", {"m³/m²/s": 1, "L/m²/day|L/m²/d": 1e-3 / 86_400}, ("L/m²/day",)
)
LOSS_RATE = Kind("rate of loss", "1/s", {"1/s": 1, "%/day|%/d": 0.01 / 86_400}, ("%/day",))
DAYS = Kind("time", "s", TIME.units, ("h", "days"))

_WATTS = Kind("power", "W", POWER.units, ("W", "kW", "MW"))

#: How a result's key ends, by the unit that it is held in.
SUFFIXES = {
    "bit/J": "_bit_per_j", "J/m²": "_j_per_m2", "W/Hz": "_w_per_hz", "J/kg": "_j_per_kg", "W/kg": "_w_per_kg",
    "kg/m³": "_kg_m3", "kg/m²": "_kg_m2", "W/m²": "_w_m2", "Pa·s": "_pa_s", "rev/s": "_rev_s", "N·m": "_n_m",
    "m/s": "_m_s", "bit/s": "_bps", "bit": "_bit", "deg": "_deg", "Hz": "_hz", "dB": "_db", "kg": "_kg",
    "Pa": "_pa", "m²": "_m2", "m³": "_m3", "m": "_m", "W": "_w", "N": "_n", "J": "_j", "s": "_s", "K": "_k",
    "N/m": "_n_per_m", "m²/s": "_m2_s", "1/s": "_per_s",
    "dB/K": "_db_k", "dBHz": "_db_hz", "dB/km": "_db_km", "mm/h": "_mm_h", "bit/s/Hz": "_bps_hz",
    "W/m²/Hz": "_w_m2_hz",
}  # fmt: skip
KINDS = tuple(kind for name, kind in list(globals().items()) if isinstance(kind, Kind) and name[0] != "_")


def watts(power: float) -> str:
    """A power in watts or kilowatts, never in dBm, and with its sign."""
    return _WATTS.format(power)
