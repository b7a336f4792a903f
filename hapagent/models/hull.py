"""A hull's size and shape. Any three of its five measures fix the others, and two hulls are never blended."""

import math
from dataclasses import replace

from hapagent.models.relation import relation, rule, stated
from hapagent.models.vehicle import of_balloon
from hapagent.parameters.table import Row, Table, assumed_rows, reference_rows
from hapagent.solvers.arrays import Floats
from hapagent.solvers.energy.array import hull_area
from hapagent.solvers.physics import cylinder_volume

DIMENSIONS = ("hull_length", "hull_diameter", "hull_volume")
LENGTH, DIAMETER, VOLUME = DIMENSIONS
SLENDERNESS, FULLNESS = "slenderness", "hull_fullness"
MEASURES = (*DIMENSIONS, SLENDERNESS, FULLNESS)
REFERENCE_HULL = Table(reference_rows(hull_length=140, hull_diameter=34, hull_volume=85_000))

#: What stays as it was when one measure alone changes: the first of these that is known.
_KEPT = {
    LENGTH: (DIAMETER, SLENDERNESS, VOLUME),
    DIAMETER: (LENGTH, SLENDERNESS, VOLUME),
    VOLUME: (SLENDERNESS, LENGTH, DIAMETER),
    SLENDERNESS: (VOLUME, LENGTH, DIAMETER),
}
_NOTE = "from the hull's shape"


@relation(
    "l = ε d", gives=LENGTH, when=lambda table, _: SLENDERNESS in table and DIAMETER in table, note=_NOTE
)
def _length_of_diameter(slenderness: Floats, hull_diameter: Floats) -> Floats:
    return slenderness * hull_diameter


@relation("l = (4 Ω ε² / (π f))^(1/3)", gives=LENGTH, when=stated(SLENDERNESS), note=_NOTE)
def _length_of_shape(hull_volume: Floats, slenderness: Floats, hull_fullness: Floats) -> Floats:
    return (hull_volume * slenderness**2 / (hull_fullness * math.pi / 4)) ** (1 / 3)


@relation("l = 4 Ω / (π f d²)", gives=LENGTH, when=stated(VOLUME), note=_NOTE)
def _length_of_volume(hull_volume: Floats, hull_diameter: Floats, hull_fullness: Floats) -> Floats:
    return hull_volume / (hull_fullness * cylinder_volume(1, hull_diameter))


@relation("d = l / ε", gives=DIAMETER, when=stated(SLENDERNESS), note=_NOTE)
def _diameter_of_shape(hull_length: Floats, slenderness: Floats) -> Floats:
    return hull_length / slenderness


@relation("d = √(4 Ω / (π f l))", gives=DIAMETER, when=stated(VOLUME), note=_NOTE)
def _diameter_of_volume(hull_volume: Floats, hull_length: Floats, hull_fullness: Floats) -> Floats:
    return (hull_volume / (hull_fullness * cylinder_volume(hull_length, 1))) ** 0.5


@relation("Ω = f π d² l / 4", when=stated(FULLNESS), note=_NOTE)
def hull_volume(hull_length: Floats, hull_diameter: Floats, hull_fullness: Floats) -> Floats:
    return hull_fullness * cylinder_volume(hull_length, hull_diameter)


@relation("ε = l / d")
def slenderness(hull_length: Floats, hull_diameter: Floats) -> Floats:
    return hull_length / hull_diameter


@relation("f = 4 Ω / (π d² l)")
def hull_fullness(hull_length: Floats, hull_diameter: Floats, hull_volume: Floats) -> Floats:
    return hull_volume / cylinder_volume(hull_length, hull_diameter)


@of_balloon("S = (36 π Ω²)^(1/3), for a sphere", gives="hull_surface", estimate=True)
def _sphere_surface(gas_volume: Floats) -> Floats:
    return (36 * math.pi * gas_volume**2) ** (1 / 3)


@relation("A = π d² / 4")
def frontal_area(hull_diameter: Floats) -> Floats:
    return math.pi / 4 * hull_diameter**2


@relation("S of the body of revolution r² = R² (1 − |2x/l|^n), with n set by its volume", estimate=True)
def hull_surface(hull_length: Floats, hull_diameter: Floats, hull_volume: Floats) -> Floats:
    return hull_area(hull_length, hull_diameter, hull_volume)


@rule
def one_hull(table: Table, layers: list[Table]) -> Table:
    """Each layer changes the hull below it. The lowest is a document's, a table's or the reference ship's."""
    hull, replaced = Table(), list[Row]()
    for layer in layers:
        rows = [row for row in layer if row.name in MEASURES]
        if FULLNESS in layer:
            rows = [row for row in rows if row.origin != "derived" or row.name not in DIMENSIONS]
        if rows:
            own = all(row.origin == "user" for row in rows)
            below = REFERENCE_HULL if own and not hull.rows else hull
            hull = _changed(below, Table(tuple(map(_unless_edited, rows))))
            replaced += [row for row in below if row.name not in hull]
    hull = hull if hull.rows else REFERENCE_HULL
    return replace(table.without(*MEASURES).with_rows(hull), displaced=(*table.displaced, *replaced))


def _unless_edited(row: Row) -> Row:
    edited = row.origin == "reference" and row.value != REFERENCE_HULL.get(row.name)
    return replace(row, origin="user", note="saved as reference") if edited else row


def _changed(hull: Table, changes: Table) -> Table:
    """The changes, with as much of the earlier hull as they leave free."""
    if all(row.name in hull and math.isclose(row.value, hull[row.name]) for row in changes):
        return hull.with_rows(changes)
    known = _with_shape(hull)
    sizes = [name for name in _KEPT if name in changes]
    if sizes == [VOLUME] and LENGTH in hull and DIAMETER in hull and not _is_real(known.row(FULLNESS)):
        return changes.with_defaults(map(hull.row, (LENGTH, DIAMETER)))
    free = [VOLUME] if set(sizes) == {LENGTH, DIAMETER, SLENDERNESS} else []
    kept = [name for name in _KEPT[sizes[0]] if name in known][:1] if len(sizes) == 1 else []
    if not sizes:
        kept = [name for name in _KEPT if name in known][:2]
    changes = changes.with_defaults(map(known.row, kept))
    if len(sizes) > 2 and not free:
        return changes
    usual = assumed_rows("a usual fullness", hull_fullness=_with_shape(REFERENCE_HULL)[FULLNESS])
    return changes.with_defaults([known.row(FULLNESS)] if FULLNESS in known else usual)


def _is_real(fullness: Row) -> bool:
    """A volume does not scale a hull whose own was unknown or impossible. It completes it."""
    return fullness.origin != "assumed" and 1 / 3 <= fullness.value <= 1


def _with_shape(hull: Table) -> Table:
    """With every measure that follows from those that it has."""
    values: dict[str, Floats] = {**hull.values()}
    ways = (
        (LENGTH, _length_of_diameter, (SLENDERNESS, DIAMETER)),
        (LENGTH, _length_of_shape, (VOLUME, SLENDERNESS, FULLNESS)),
        (LENGTH, _length_of_volume, (VOLUME, DIAMETER, FULLNESS)),
        (DIAMETER, _diameter_of_shape, (LENGTH, SLENDERNESS)),
        (DIAMETER, _diameter_of_volume, (VOLUME, LENGTH, FULLNESS)),
        (VOLUME, hull_volume, (LENGTH, DIAMETER, FULLNESS)),
        (SLENDERNESS, slenderness, (LENGTH, DIAMETER)),
        (FULLNESS, hull_fullness, DIMENSIONS),
    )
    for name, function, needs in ways:
        if name not in values and all(values.get(each, 0) > 0 for each in needs):
            values[name] = function(*(values[each] for each in needs))
    return hull.with_defaults(
        Row(
            name,
            float(value),
            "assumed" if name in DIMENSIONS else "derived",
            note="kept from the starting hull",
        )
        for name, value in values.items()
    )
