"""The mass of a very light wing, from AeroSandbox's structural library (Peter Sharpe, MIT licence)."""

from hapagent.solvers.arrays import Floats

FITTINGS = 1.234  # rear spar, bracing and mounts, as on the Daedalus
STURDIER = 1.3  # than the Daedalus's ribs and skin, as for the Dawn
THICKNESS = 0.128  # over the chord
RIB_SPACING = 0.2  # over the chord, near the lightest


def spar_mass(span: Floats, mass: Floats, load_factor: Floats) -> Floats:
    """A carbon tube spar with its fittings [kg], fitted to a beam model for spans of 3 to 120 m.

    span [m]; mass: that the wing carries [kg]; load_factor: at which it breaks [-]
    """
    return FITTINGS * 20.71 * (span / 40) ** 1.616 * (load_factor * mass / 300) ** 0.378


def skin_mass(span: Floats, chord: Floats) -> Floats:
    """Ribs, leading and trailing edges and covering [kg] of a wing [m], by Cruz's fits to the Daedalus."""
    ribs = (0.055 * THICKNESS * chord + 0.00191) / RIB_SPACING
    return STURDIER * span * (ribs + 0.456 * RIB_SPACING ** (4 / 3) + 0.0277 + 0.0308 * chord)
