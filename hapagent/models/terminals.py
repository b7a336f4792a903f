"""The two ends of a link: which one transmits, the usual terminals, and their antennas."""

from dataclasses import replace

import numpy as np

from hapagent.models.geometry import placed
from hapagent.models.relation import When, relation, rule, stated
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import DESIGN_NOTE, Table
from hapagent.solvers.arrays import Floats
from hapagent.solvers.physics import SPEED_OF_LIGHT, decibels
from hapagent.solvers.radio.antennas import GAIN_BY_BEAMWIDTH, array_beamwidth
from hapagent.validators.limit import Limit

#: Values by name, each with its source.
Preset = dict[str, tuple[float, str]]


def _from(source: str, **values: float) -> Preset:
    return {name: (value, source) for name, value in values.items()}


_HANDSET, _VSAT, _KA = "handset, 3GPP TR 38.821", "VSAT, 3GPP TR 38.821", "27 GHz HAPS of the SHARC simulator"
_IOT, _GATEWAY = "NB-IoT device, 3GPP TR 36.763", "a gateway in the 38 to 39.5 GHz HAPS band"
_UP = _from("HIBS of the SHARC simulator", noise_figure=5) | _from(
    "3GPP TR 36.942, uplink", shannon_fraction=0.4
)
_KA_DOWN = _from(_KA, transmit_gain=28.1, transmit_power=0.85, bandwidth=200e6)
_KA_UP = _UP | _from(_KA, receive_gain=28.1, bandwidth=200e6)
#: For each terminal, its downlink and its uplink.
PRESETS = {
    "handset": (
        _from(_HANDSET, receive_gain=0, noise_figure=7),
        _UP | _from(_HANDSET, transmit_gain=0, transmit_power=0.2, bandwidth=360e3),
    ),
    "iot": (
        _from(_IOT, receive_gain=0, noise_figure=7, bandwidth=180e3),
        _UP | _from(_IOT, transmit_gain=0, transmit_power=0.2, bandwidth=180e3),
    ),
    "vsat": (
        _KA_DOWN
        | _from(_VSAT, carrier_frequency=20e9, dish_diameter=0.6, noise_figure=1.2, antenna_temperature=150),
        _KA_UP | _from(_VSAT, carrier_frequency=30e9, dish_diameter=0.6, transmit_power=2),
    ),
    "gateway": (
        _KA_DOWN
        | _from(_GATEWAY, carrier_frequency=38e9, dish_diameter=2, noise_figure=2, antenna_temperature=150),
        _KA_UP | _from(_GATEWAY, carrier_frequency=39e9, dish_diameter=2, transmit_power=2),
    ),
}
UPLINK = Option("uplink", "The terminal transmits and the platform receives.")
TERMINAL = Option(
    "terminal",
    "Take a usual terminal's values for those not given. A gateway makes it a feeder link.",
    "text",
    choices=tuple(PRESETS),
)
ELEMENT_GAIN = Limit(
    "transmit gain is an element's",
    lambda transmit_gain: transmit_gain <= 15,
    "{transmit_gain} is taken as one element's, and the array adds its own. That is unusually high.",
    "warn",
)
#: An antenna has the same gain both ways. The rest belongs to one transmitter or one receiver.
_OTHER_WAY = {"transmit_gain": "receive_gain", "receive_gain": "transmit_gain"}
ONE_WAY = """
transmit_power transmit_loss eirp eirp_density noise_figure antenna_temperature receiver_temperature
noise_temperature noise_power g_over_t sensitivity
""".split()  # noqa: SIM905
_TURNED = ", on the uplink"


def turned(table: Table) -> Table:
    """The user's values for the link in the other direction."""
    own = [row for row in table if row.origin == "user" and row.name in (*_OTHER_WAY, *ONE_WAY)]
    gains = (replace(row, name=_OTHER_WAY[row.name]) for row in own if row.name in _OTHER_WAY)
    return table.without(*(row.name for row in own)).with_rows(gains)


def facing(layer: Table, options: Options) -> Table:
    """A named design describes its downlink. On an uplink, each antenna stays at its own end."""
    up = options.get("uplink", False)
    rows = tuple(
        replace(row, note=row.note.removesuffix(_TURNED) + _TURNED * up)
        for row in layer
        if row.name in (*_OTHER_WAY, *ONE_WAY) and row.note.startswith(DESIGN_NOTE)
        if row.note.endswith(_TURNED) != up
    )
    return layer.without(*(row.name for row in rows)).with_defaults(turned(Table(rows))) if rows else layer


def preset(table: Table, options: Options) -> Preset:
    """The values in force. An uplink is a handset's unless another terminal is named."""
    up = options["uplink"]
    terminal = options["terminal"] or "handset" * up
    terminal = terminal[0] if isinstance(terminal, list) else terminal  # a sweep is posed as its first case
    values = PRESETS[terminal][up] if terminal else {}
    replaced = ("receive_gain" if up else "transmit_gain") * ("num_antennas" in table)
    return {name: value for name, value in values.items() if name != replaced}


def known(*names: str) -> When:
    """A `when` that holds if any of these is stated or preset, now or when the design was saved."""

    def holds(table: Table, options: Options) -> bool:
        saved = (row.name for row in table.displaced if row.note in (_VSAT, _GATEWAY))
        presets = set(preset(table, options) if options["terminal"] else saved)
        return any(name in table or name in presets for name in names)

    return holds


@rule
def saved_terminal(table: Table, layers: list[Table]) -> Table:
    """A CSV file keeps a terminal's values but not its name, so its dish and cold antenna are noted."""
    rows = (row for layer in layers for row in layer if row.note in (_VSAT, _GATEWAY))
    return replace(table, displaced=(*table.displaced, *rows))


def array_at(*, uplink: bool) -> When:
    return lambda table, options: (
        options["uplink"] == uplink and stated("num_antennas", "array_gain")(table, options)
    )


def _dish_gives(gain: str) -> When:
    """The dish is the terminal's. With no terminal named and that end's gain stated, it is the other's."""

    def holds(table: Table, options: Options) -> bool:
        own = "transmit_gain" if options["uplink"] else "receive_gain"
        if gain == own:
            return bool(known("dish_diameter", "dish_gain")(table, options))
        return "dish_diameter" in table and own in table and not options["terminal"]

    return holds


@relation("G = η (π D / λ)²")
def dish_gain(dish_diameter: Floats, aperture_efficiency: Floats, carrier_frequency: Floats) -> Floats:
    return decibels(aperture_efficiency * (np.pi * dish_diameter * carrier_frequency / SPEED_OF_LIGHT) ** 2)


@relation("", gives="transmit_gain", when=_dish_gives("transmit_gain"), note="the dish's", estimate=True)
@relation("", gives="receive_gain", when=_dish_gives("receive_gain"), note="the dish's", estimate=True)
def _gain_of_dish(dish_gain: Floats) -> Floats:
    return dish_gain


@relation(
    "G = 29,768 / θ²",
    "ITU-R F.1891",
    when=lambda table, options: "beamwidth" in table and "num_antennas" not in table,
    note="from the beamwidth",
    estimate=True,
)
def transmit_gain(beamwidth: Floats) -> Floats:
    return decibels(GAIN_BY_BEAMWIDTH / beamwidth**2)


@relation("G_array = N", options=(UPLINK,))
@relation("G_array = N", options=(UPLINK,), when=array_at(uplink=False), limits=(ELEMENT_GAIN,))
def array_gain(num_antennas: Floats) -> Floats:
    return decibels(num_antennas)


@relation(
    "half power of the array factor along a row, at broadside; rows are √N unless given",
    when=stated("num_antennas"),
    estimate=True,
)
def beamwidth(num_antennas: Floats, element_spacing: Floats, array_rows: Floats | None = None) -> Floats:
    return array_beamwidth(
        np.sqrt(num_antennas) if array_rows is None else num_antennas / array_rows, element_spacing
    )


@relation("θ = 70° λ / D", gives="beamwidth", when=known("dish_diameter"), estimate=True)
def _beamwidth_of_dish(dish_diameter: Floats, wavelength: Floats) -> Floats:
    return np.minimum(70 * wavelength / dish_diameter, 180)


@relation("θ = √(29,768 / G)", "ITU-R F.1891", gives="beamwidth", when=stated("transmit_gain"), estimate=True)
def _beamwidth_of_gain(transmit_gain: Floats) -> Floats:
    return np.minimum(np.sqrt(GAIN_BY_BEAMWIDTH / 10 ** (transmit_gain / 10)), 180)


@relation(
    "twice the nadir angle: the beam that reaches the terminal", gives="beamwidth", when=placed, estimate=True
)
def _beamwidth_to_cover(nadir_angle: Floats) -> Floats:
    return 2 * nadir_angle


def _declare_preset(name: str, value: float, source: str) -> None:
    relation(
        "",
        gives=name,
        options=(TERMINAL, UPLINK),
        when=lambda table, options: preset(table, options).get(name) == (value, source),
        note=source,
        origin="assumed" if source == _GATEWAY else "reference",
        estimate=True,
    )(lambda: np.float64(value))


for _name, _entry in dict.fromkeys(
    row for links in PRESETS.values() for each in links for row in each.items()
):
    _declare_preset(_name, *_entry)
