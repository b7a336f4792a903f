"""The propeller study's three answers: one operating point, a curve at one rotation speed, a ship's curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.airship import FITTED_FOR
from hapagent.models.propeller import tows_a_ship
from hapagent.models.propeller.columns import write_columns
from hapagent.models.propeller.files import ANY_REYNOLDS
from hapagent.models.propeller.operation import Operation
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row
from hapagent.parameters.units import FORCE, POWER, ROTATION, SPEED
from hapagent.studies.outcome import Grid, Outcome, Plot, Series
from hapagent.studies.words import altitude_text

Point = dict[str, float]
#: The mean error in efficiency on four propellers that UIUC measured (benchmarks/propeller.py), rounded up.
THEORY_ERROR = 0.06


def present(result: Result) -> Outcome:
    assert result.model.run
    (operation, isolated), options = result.model.run.detail, result.model.options
    if "airspeed" in operation.table:
        outcome = at_point(operation)
    else:
        outcome = (
            towing(operation, isolated) if tows_a_ship(operation.table) else at_fixed_rotation(operation)
        )
    if options["samples"]:
        _write_samples(operation, options)
        outcome = replace(outcome, headline=f"{outcome.headline} The samples are in {options['samples']}.")
    return replace(outcome, results=result.model.run.results, cautions=tuple(_cautions(operation, options)))


def _write_samples(operation: Operation, options: Options) -> None:
    design = [operation.table.row(name) for name in FITTED_FOR if name in operation.table]
    error = Row("sample_error", THEORY_ERROR, "assumed")
    write_columns(options["samples"], operation.columns(), [*design, error])


def _cautions(operation: Operation, options: Options) -> Iterator[str]:
    yield (
        "Against four measured propellers this theory was 3% to 21% off on average, and its static power "
        "up to a third too low."
    )
    if not options["blade"]:
        yield "The blade is a default, broad and of constant pitch. Give yours with --blade."
    if not options["polar"]:
        yield "The airfoil is taken as NACA 4412. Give yours with --polar."
    if options["inflow"]:
        yield "Reduced-order: a bare hull's wake and a first-order thrust deduction, not a 3-D rotating run."
    elif tows_a_ship(operation.table):
        yield "The propellers are taken as isolated. --inflow puts them in the hull's wake."
    if operation.propeller.polar.reynolds[0] == ANY_REYNOLDS:
        typical = np.median(operation.loads.reynolds[-1])
        yield f"The polar states no Reynolds number. It should be for about {typical:.1e}."


def at_point(operation: Operation) -> Outcome:
    (point,) = operation.points()
    speed = f"at {SPEED.format(point['airspeed_m_s'])}" if point["airspeed_m_s"] else "standing still"
    thrust, power = FORCE.format(point["net_thrust_n"]), POWER.format(point["shaft_power_w"])
    headline = f"{_subject(operation)} gives {thrust} for {power} at {_rpm(point)}, {speed}"
    if point["net_thrust_n"] <= 0:
        headline += ": it is windmilling"
    elif point["airspeed_m_s"]:
        headline += f" ({point['efficiency']:.1%} efficient)"
    propeller, loads = operation.propeller, operation.loads
    stations = propeller.radius / propeller.tip
    plots = tuple(
        Plot(name, title, "r/R", label, (Series(title, stations, values),))
        for name, title, label, values in (
            ("loading", "Thrust along the blade", "Thrust (N/m)", loads.thrust[0] / propeller.width),
            ("attack", "Angle of attack along the blade", "Angle of attack (deg)", loads.alpha[0]),
        )
    )
    return Outcome(f"{headline}.", {}, (_grid([point]),), plots=plots)


def at_fixed_rotation(operation: Operation) -> Outcome:
    """The first point is the static one."""
    points = operation.points()
    static, best = points[0], points[int(np.nan_to_num(operation.columns()["efficiency"]).argmax())]
    headline = (
        f"{_subject(operation)} gives a static thrust of {FORCE.format(static['net_thrust_n'])} for "
        f"{POWER.format(static['shaft_power_w'])} at {_rpm(static)}, and is at best {best['efficiency']:.1%} "
        f"efficient, near {SPEED.format(best['airspeed_m_s'])}."
    )
    columns = operation.columns()
    series = tuple(
        Series(label, columns["advance_ratio"], columns[key])
        for label, key in (("Thrust", "thrust_coefficient"), ("Power", "power_coefficient"))
    )
    chart = Plot("coefficients", "Thrust and power coefficients", "Advance ratio J", "Coefficient", series)
    plots = (_efficiency_plot(operation), chart)
    return Outcome(headline, {}, (_grid(points[::4]),), plots=plots)


def towing(operation: Operation, isolated: Operation | None) -> Outcome:
    """isolated: the same propeller at the same thrusts with no hull before it, if there was an inflow"""
    points = operation.points()
    ends = " to ".join(
        f"{point['efficiency']:.1%} at {SPEED.format(point['airspeed_m_s'])}"
        for point in (points[0], points[-1])
    )
    headline = f"{_subject(operation)} tows the ship with an efficiency from {ends}."
    plot = _efficiency_plot(operation)
    if isolated:
        alone = replace(_efficiency_plot(isolated).series[0], label="Isolated", style="dashed")
        plot = replace(plot, series=(replace(plot.series[0], label="Installed"), alone))
    return Outcome(headline, {}, (_grid(points[::6]),), plots=(plot,))


def _subject(operation: Operation) -> str:
    altitude, count = operation.table["altitude"], operation.table.get("num_propellers") or 1
    where = altitude_text(altitude) if altitude else "sea level"
    return f"At {where} {'the propeller' if count == 1 else f'each of the {count:.0f} propellers'}"


def _rpm(point: Point) -> str:
    return ROTATION.format(point["rotation_speed_rev_s"])


def _grid(points: list[Point]) -> Grid:
    rows = tuple(
        (
            SPEED.format(point["airspeed_m_s"]),
            _rpm(point),
            f"{point['advance_ratio']:.2f}",
            FORCE.format(point["net_thrust_n"], keep_zeros=True),
            POWER.format(point["shaft_power_w"], keep_zeros=True),
            f"{point['efficiency']:.1%}" if point["efficiency"] > 0 else "–",
        )
        for point in points
    )
    return Grid(("airspeed", "rotation", "J", "net thrust", "shaft power", "efficiency"), rows)


def _efficiency_plot(operation: Operation) -> Plot:
    series = Series("Blade-element theory", operation.airspeed, 100 * operation.columns()["efficiency"])
    return Plot("efficiency", "Propeller efficiency", "Airspeed (m/s)", "Efficiency (%)", (series,))
