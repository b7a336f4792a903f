"""The budget of one link, line by line."""

import numpy as np

from hapagent.engine.solve import Result, plain
from hapagent.models.budget import CIRCUIT_PARAMETERS, LOADS, SUPPLIES
from hapagent.models.geometry import PLACES, placed
from hapagent.models.link import LOWEST_SNR
from hapagent.models.propagation import BLOCKED, BUILDING, CLEAR_SKY, ENVIRONMENT, INDOORS
from hapagent.models.relation import Model, stated
from hapagent.models.terminals import TERMINAL, UPLINK
from hapagent.parameters.catalogue import CATALOGUE, link
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.parameters.units import ANGLE, DATA_RATE, FRACTION, FREQUENCY, LENGTH
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.physics import BOLTZMANN, decibels
from hapagent.solvers.radio import geometry
from hapagent.studies.budget import platform_cautions
from hapagent.studies.outcome import Deferred, Grid, Heatmap, Outcome, Plot, Series
from hapagent.studies.study import Study

#: The budget from top to bottom: each gain (1), loss (-1) and running total (0).
_LINES = (
    ("transmit_power", 0),
    ("transmit_loss", -1),
    ("transmit_gain", 1),
    ("eirp", 0),
    ("free_space_loss", -1),
    ("path_loss", -1),
    ("total_attenuation", -1),
    ("gas_loss", -1),
    ("weather_loss", -1),
    ("clutter_loss", -1),
    ("shadow_margin", -1),
    ("entry_loss", -1),
    ("other_losses", -1),
    ("receive_gain", 1),
    ("received_power", 0),
)
_WEATHER = ("rain_loss", "cloud_loss", "scintillation_loss")
_BELOW = ("g_over_t", "cn0", "noise_power", "snr", "snr_threshold", "sensitivity", "link_margin")
_has_threshold = stated("snr_threshold", "user_rate", "sensitivity")


def wants(table: Table, options: Options) -> list[str]:
    """A line that is given stands in for all that lies above it."""
    names = ["snr", "shannon_rate", "practical_rate"]
    if _has_threshold(table, options):
        names += ["link_margin", *["outage_probability"] * ("rician_k" in table)]
    if not stated("snr", "cn0", "received_power", "path_loss", "free_space_loss")(table, options):
        names += ["elevation_angle", "slant_range", "ground_distance", "propagation_delay"]
        names += ["los_probability"] * bool(options["environment"])
    return [name for name in names if name not in table or not CATALOGUE[name].fixes]


def present(result: Result) -> Outcome:
    model, table = result.model, result.model.table
    steps = (name for name, node in result.model.plan.items() if node.by or name in dict(_LINES))
    results = {CATALOGUE[name].key: plain(table[name]) for name in steps if name in table}
    plots = Deferred(lambda: _plots(model))
    needs = [
        f"It needs a {_label(name)} of {table.row(name):value}. "
        for found in result.found
        for name in found.values
        if found.search.given
    ]
    return Outcome(
        "".join(needs) + _headline(table, model.options), results, (_budget(model),), _cautions(model), plots
    )


def _headline(table: Table, options: Options) -> str:
    text = "The uplink" if options["uplink"] else "The downlink"
    if "carrier_frequency" in table:
        text += f" at {FREQUENCY.format(table['carrier_frequency'])}"
    if "slant_range" in table and "elevation_angle" in table:
        text += f", over {LENGTH.format(table['slant_range'])} at {ANGLE.format(table['elevation_angle'])},"
    text += f" has an SNR of {table['snr']:.1f} dB"
    if "link_availability" in table:
        text += f" for {FRACTION.format(table['link_availability'], 5)} of the year"
    if "link_margin" in table:
        margin = table["link_margin"]
        text += (
            f". It closes with {margin:.1f} dB to spare"
            if margin > -0.005
            else f". It is {-margin:.1f} dB short"
        )
    shannon, practical = (DATA_RATE.format(table[name]) for name in ("shannon_rate", "practical_rate"))
    shannon = shannon if table["shannon_rate"] >= 1 else "under 1 bit/s"
    carried = f"carries about {practical}" if table["practical_rate"] else f"needs {LOWEST_SNR:g} dB"
    by_shannon = "user_rate" in table and "snr_threshold" in table and not table.from_user("snr_threshold")
    if by_shannon and 0 < table["practical_rate"] < 0.999 * table["user_rate"]:
        carried += f", short of the {DATA_RATE.format(table['user_rate'])} asked for"
    return f"{text.replace('-0.0 ', '0.0 ')}. Shannon's limit is {shannon}; 5G NR {carried}."


def _lines(model: Model) -> list[tuple[str, float, int]]:
    """The lines down to the received power: label, decibels or dBm, and sign."""
    table, lines = model.table, list(_LINES)
    lines.insert(-1 if model.options["uplink"] else 3, ("array_gain", 1))
    # A sum is a line only where it was given.
    unused = {
        name for name in ("path_loss", "total_attenuation") if name in table and not table.from_user(name)
    }
    return [
        (_label(name), sign * table[name] if sign else decibels(table[name]) + 30, sign)
        for name, sign in lines
        if name in table and name not in unused and (table[name] or sign >= 0)
    ]


def _label(name: str) -> str:
    return {"eirp": "EIRP", "g_over_t": "G/T", "cn0": "C/N0"}.get(
        name, CATALOGUE[name].label.replace("snr", "SNR")
    )


def _budget(model: Model) -> Grid:
    table = model.table
    supply = ("platform_power", "propulsion_power") * ("propulsion_power" in table)
    rows = [(_label(name), f"{table[name] / 1e3:.2f}", "kW") for name in supply]
    for label, value, sign in _lines(model):
        rows.append((label, f"{value:+.2f}" if sign else f"{value:.2f}", "dB" if sign else "dBm"))
        if label == "weather loss" and sum(name in table for name in _WEATHER):
            parts = ", ".join(f"{name.split('_')[0]} {table[name]:.2f}" for name in _WEATHER if name in table)
            rows[-1] = (f"weather ({parts})", *rows[-1][1:])
    for name in (name for name in _BELOW if name in table):
        unit = CATALOGUE[name].kind.unit
        value = decibels(table[name]) + 30 if unit == "W" else table[name]
        rows.append((_label(name), f"{value:.2f}", "dBm" if unit == "W" else unit))
        if name == "g_over_t":
            rows.append(("1 / Boltzmann's constant", f"{-decibels(BOLTZMANN) - 30:+.2f}", "dBK·Hz/mW"))
        if name == "cn0":
            rows.append(("bandwidth", f"{-decibels(table['bandwidth']):+.2f}", "dBHz"))
    if "outage_probability" in table:
        rows.append(("Rician outage", f"{100 * table['outage_probability']:.3g}", "%"))
    return Grid(("line", "value", "unit"), tuple(rows))


def _cautions(model: Model) -> tuple[str, ...]:
    table, options, cautions = model.table, model.options, []
    if "elevation_angle" in table and not placed(table, options):
        cautions.append(
            "The terminal is straight below, the shortest path. Set --elevation-angle or --ground-distance."
        )
    if "los_probability" in table:
        sight = FRACTION.format(table["los_probability"])
        other = "Leave out --blocked for those." if options["blocked"] else "Add --blocked for the rest."
        cautions.append(f"By TR 38.811, {sight} of terminals here have a line of sight. {other}")
    if "array_gain" in table:
        cautions.append(
            "The array is taken to face the terminal. One that faces down gains less at low angles."
        )
    if table.get("altitude") and table["altitude"] > 1e5 and (table.get("carrier_frequency") or np.inf) < 6e9:
        cautions += ["The ionosphere is not modelled. Give --scintillation-loss."] * (
            "scintillation_loss" not in table
        )
    return (*cautions, *(platform_cautions(model) if "propulsion_power" in table else ()))


def _plots(model: Model) -> list[Plot | Heatmap]:
    table, lines = model.table, _lines(model)
    plots: list[Plot | Heatmap] = [_waterfall(lines, table)] if len(lines) > 1 else []
    if "ground_distance" in table:
        plots += _against_distance(model)
    if "link_availability" in table:
        outage = np.geomspace(5e-2, 1e-5, 23)
        name = "link_margin" if "link_margin" in table else "snr"
        series = Series(
            _label(name), -np.log10(outage), model.at(name, link_availability=1 - outage) + 0 * outage
        )
        labels = "Availability, in nines (3 is 99.9%)", f"{_label(name)} (dB)"
        plots.append(Plot("availability", "The link against its availability", *labels, (series,)))
    return plots


def _waterfall(lines: list[tuple[str, float, int]], table: Table) -> Plot:
    if "noise_power" in table and "received_power" in table:
        lines = [*lines, ("noise power", decibels(table["noise_power"]) + 30, 0)]
    title, starts, ends = "The budget, line by line", [], [0.0]
    for _, value, sign in lines:
        starts.append(ends[-1] if sign else value)
        ends.append(starts[-1] + value if sign else value)
    series = Series(title, [line[0] for line in lines], ends[1:], (starts, ends[1:]), "waterfall")
    return Plot("budget", title, "", "Level (dBm)", (series,))


def _against_distance(model: Model) -> list[Plot | Heatmap]:
    """Out to 5° of elevation, or a little past the terminal."""
    table = model.table
    altitude, ground = table["altitude"], table["terminal_height"]
    reach = geometry.ground_distance(altitude, min(5, table["elevation_angle"] / 2), ground)
    distance = np.linspace(0, reach, 100, endpoint=False)
    elevation = np.maximum(geometry.elevation_at(altitude, distance, ground), 0)
    slant = geometry.slant_range(altitude, elevation, ground)

    def along(name: str) -> FloatArray:
        return model.at(name, altitude=altitude, elevation_angle=elevation, slant_range=slant) + 0 * distance

    km, name = distance / 1e3, "link_margin" if "link_margin" in table else "snr"
    rates = (
        Series("Shannon's limit", km, along("shannon_rate") / 1e6),
        Series("5G NR", km, along("practical_rate") / 1e6),
    )
    level, side, x_label = along(name), np.linspace(-km[-1], km[-1], 161), "Distance from nadir (km)"
    disc = np.interp(np.hypot(side, side[:, None]), km, level, right=np.nan)
    title, unit = "Coverage, with the beam on each point in turn", f"{_label(name)} (dB)"
    return [
        Plot("rate", "Rate against distance", x_label, "Rate (Mbit/s)", rates),
        Plot("margin", "The link against distance", x_label, unit, (Series(_label(name), km, level),)),
        Heatmap("coverage", title, "East (km)", "North (km)", unit, side, side, disc),
    ]


STUDY = Study(
    name="link",
    summary="The budget of one radio link, line by line: down or up, service or feeder.",
    parameters=(
        "altitude",
        *PLACES,
        "coverage_radius",
        "terminal_height",
        *(
            "carrier_frequency",
            "bandwidth",
            "transmit_gain",
            "receive_gain",
            "beamwidth",
            "latitude",
            "longitude",
        ),
        *(
            "noise_figure",
            "noise_power",
            "noise_psd",
            "snr_threshold",
            "user_rate",
            "rician_k",
            "availability",
        ),
        *(each.name for each in link.BUDGET),
        *("airspeed", *SUPPLIES, *LOADS, *CIRCUIT_PARAMETERS),
    ),
    wants=wants,
    present=present,
    main_result="snr_db",
    own_options=(UPLINK, TERMINAL, ENVIRONMENT, BLOCKED, INDOORS, BUILDING, CLEAR_SKY),
    examples=(
        "hapagent solve link --terminal handset --ground-distance 50km --eirp 58dBm",
        "hapagent solve link --uplink --elevation-angle 10 --user-rate 100kbps",
        "hapagent solve link --terminal gateway --elevation-angle 30 --rain-rate 25",
    ),
    groups=("radio",),
)
