"""What `cfd audit` and `cfd write` share: the flow past the hull, and the machine."""

from collections.abc import Iterator

from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.airship import TURBULENT_REYNOLDS
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.parameter import PAPER
from hapagent.parameters.table import Row, Table, reference_rows
from hapagent.solvers.cfd.grid import wall_unit
from hapagent.validators.cfd import TABLE_II, Machine, hull_reynolds
from hapagent.validators.check import Check, require

SST = "SST k-omega"
FLOW = ("altitude", "airspeed", *DIMENSIONS, *AIR_PARAMETERS)
AIRSPEED = reference_rows(airspeed=20)
PLAN_PARAMETERS = (*TABLE_II, "first_cell_height", "max_iterations")
TABLE_II_ROWS = Table(reference_rows(f"{PAPER}, Table II", **TABLE_II))


def check_flow(table: Table) -> Iterator[Check]:
    reynolds = hull_reynolds(table)
    yield require(
        "hull flow is turbulent",
        reynolds >= TURBULENT_REYNOLDS,
        f"The hull's Reynolds number is {reynolds:.2g}; a fully turbulent model needs "
        f"{TURBULENT_REYNOLDS:.0e} or more. Raise --airspeed.",
    )


def with_wall(table: Table) -> Table:
    """Derive the first cell's height from the y+ at its centre, or that from the height."""
    per_y_plus = 2 * wall_unit(table["hull_length"], hull_reynolds(table))
    note = "from flat-plate friction"
    if "y_plus" in table:
        return table.with_defaults(
            [Row("first_cell_height", table["y_plus"] * per_y_plus, "derived", note=note)]
        )
    return table.with_defaults([Row("y_plus", table["first_cell_height"] / per_y_plus, "derived", note=note)])


def this_machine() -> Machine:
    import psutil
    from joblib import cpu_count

    return Machine(cpu_count(), psutil.virtual_memory().total)
