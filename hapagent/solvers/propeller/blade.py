"""Blade-element momentum theory, after Xing et al. (arXiv:2604.09015), eqs. 6-10, with swirl added.

Operating points run along the first axis of an array, and blade elements along the second.
"""

from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.solvers.propeller.polar import Polar
from hapagent.solvers.roots import find_roots

ELEMENTS = 40
MAX_MACH = 0.8  # Prandtl and Glauert's rule, and a low-speed polar, fail beyond it
_SMALLEST_ANGLE = 1e-6  # rad


@dataclass(frozen=True)
class Propeller:
    """The blade as elements: radius, width and chord [m], and twist from the plane of rotation [rad].

    as_published: no swirl, no compressibility, and tip loss at the undisturbed angle, as eqs. 7-10 have it
    """

    tip: float
    blades: int
    radius: FloatArray
    width: FloatArray
    chord: FloatArray
    twist: FloatArray
    polar: Polar
    as_published: bool = False


@dataclass(frozen=True)
class Stream:
    """What the disc meets with the propeller absent.

    axial: speed [m/s] at each operating point, shape (points, 1), or at each element too
    suction: the part of the slow-down [m/s] that the hull's pressure field causes
    density [kg/m³], dynamic viscosity [Pa s], speed of sound [m/s]
    """

    axial: FloatArray
    density: float
    viscosity: float
    speed_of_sound: float
    suction: Floats = 0.0


@dataclass(frozen=True)
class Loads:
    """Each element's share, for all blades together: thrust [N], shaft power [W], and the drag that its
    suction adds to the hull [N]. Its angle of attack [deg], and its Reynolds and Mach numbers.

    converged: False where momentum theory has no solution. Such an element is loaded as in undisturbed flow.
    """

    thrust: FloatArray
    power: FloatArray
    hull_drag: FloatArray
    alpha: FloatArray
    reynolds: FloatArray
    mach: FloatArray
    converged: np.ndarray


def build_propeller(
    stations: FloatArray, chords: FloatArray, twists: FloatArray, tip: float, blades: int, polar: Polar
) -> Propeller:
    """Cut a blade into elements that narrow toward the tip, where the load falls fastest.

    stations, chords: over the tip radius [-]. twists [deg]. tip: radius [m].
    """
    spacing = np.sin(np.linspace(0, np.pi / 2, 2 * ELEMENTS + 1))
    places = stations[0] + (stations[-1] - stations[0]) * spacing
    middles, widths = places[1::2], np.diff(places[::2])
    chord, twist = np.interp(middles, stations, chords), np.radians(np.interp(middles, stations, twists))
    return Propeller(tip, blades, tip * middles, tip * widths, tip * chord, twist, polar)


def blade_loads(propeller: Propeller, stream: Stream, rotation: Floats) -> Loads:
    """Balance each element's forces against the momentum that its annulus gains. rotation [rev/s]

    With the inflow angle φ as the one unknown, and U the blade's own speed, the balance is
    U (4F sin²φ − σ c_n) = V (4F sinφ cosφ + σ c_t). Unlike eq. 7 it holds at V = 0.
    """
    p, swirl = propeller, float(not propeller.as_published)
    axial, around = np.broadcast_arrays(stream.axial, 2 * np.pi * np.reshape(rotation, (-1, 1)) * p.radius)
    speed, free_angle = np.hypot(axial, around), np.arctan2(axial, around).clip(_SMALLEST_ANGLE)
    reynolds, mach = stream.density * speed * p.chord / stream.viscosity, speed / stream.speed_of_sound
    section = p.polar.at(reynolds)
    compression = 1.0 if p.as_published else (1 - np.minimum(mach, MAX_MACH) ** 2) ** -0.5
    solidity = p.blades * p.chord / (2 * np.pi * p.radius)
    tip_gap = p.blades * (p.tip - p.radius) / (2 * p.radius)

    def forces(angle: FloatArray) -> tuple[FloatArray, ...]:
        """σ c_n and σ c_t, then sin φ, cos φ and 4F sin φ."""
        sin, cos = np.sin(angle), np.cos(angle)
        lift, drag = section(np.degrees(p.twist - angle))
        lift, drag = solidity * lift * compression, solidity * drag
        loss = 2 / np.pi * np.arccos(np.exp(-tip_gap / (np.sin(free_angle) if p.as_published else sin)))
        return lift * cos - drag * sin, lift * sin + drag * cos, sin, cos, 4 * loss * sin

    def imbalance(angle: FloatArray) -> FloatArray:
        normal, tangential, sin, cos, flow = forces(angle)
        return (around * (flow * sin - normal) - axial * (flow * cos + swirl * tangential)) / speed

    far_end = np.where(imbalance(free_angle) < 0, np.pi / 2, np.maximum(free_angle / 2, _SMALLEST_ANGLE))
    angle, converged = find_roots(imbalance, free_angle, far_end, 1e-9)
    angle = np.where(converged, angle, free_angle)
    normal, tangential, sin, cos, flow = forces(angle)
    relative = np.where(converged, around / (cos + swirl * tangential / flow), speed)
    pressure_area = np.pi * stream.density * relative**2 * p.radius * p.width
    thrust = pressure_area * normal
    # The disc draws air like a sink, which pulls on the hull (Lagally's theorem).
    hull_drag = thrust * stream.suction / (relative * sin)
    alpha = np.degrees(p.twist - angle)
    return Loads(thrust, pressure_area * tangential * around, hull_drag, alpha, reynolds, mach, converged)


def trim(propeller: Propeller, stream: Stream, thrust: FloatArray) -> tuple[FloatArray, np.ndarray]:
    """The rotation speeds [rev/s] that give these thrusts [N] net of added hull drag, and where one does.

    The search doubles the speed from a crawl until the thrust is reached, or the tip is at `MAX_MACH`.
    """

    def excess(rotation: FloatArray) -> FloatArray:
        loads = blade_loads(propeller, stream, rotation)
        return (loads.thrust - loads.hull_drag).sum(axis=1) / thrust - 1

    circle, through = 2 * np.pi * propeller.tip, stream.axial.max(axis=1)
    fastest = np.sqrt((MAX_MACH * stream.speed_of_sound) ** 2 - through**2) / circle
    slipstream = np.sqrt(thrust / (stream.density * np.pi * propeller.tip**2))
    high = low = np.minimum(np.hypot(through, slipstream) / circle / 2, fastest)
    while (short := (excess(high) < 0) & (high < fastest)).any():
        low, high = np.where(short, high, low), np.where(short, np.minimum(2 * high, fastest), high)
    return find_roots(excess, high, low, 1e-6)
