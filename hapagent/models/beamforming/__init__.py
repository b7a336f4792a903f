"""Q3E: the users that an RF budget satisfies, and the most efficient way to spend what is left."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from hapagent.models.air import GEOMETRIC
from hapagent.models.airship import sets_airspeed
from hapagent.models.beamforming.measures import (
    MANY_USERS,
    Results,
    check_budget,
    check_fading,
    curves,
    drawn_power,
    totals,
    user_rows,
)
from hapagent.models.beamforming.methods import (
    DEFAULT,
    DUALITY,
    GREEDY,
    METHODS,
    OWN_BEAMS,
    WEIGHTED,
    allocations,
    cell_of,
    check_method,
    chosen_method,
    power_for_all,
)
from hapagent.models.budget import SUPPLIES
from hapagent.models.propagation import BLOCKED, BUILDING, CLEAR_SKY, ENVIRONMENT, INDOORS
from hapagent.models.radio import RADIO_OPTIONS, ROUNDED_LIGHT_SPEED, Cell, check_radio, radio_inputs
from hapagent.models.relation import Model, Run, Simulation
from hapagent.models.terminals import ELEMENT_GAIN
from hapagent.models.users import MAX_USERS, counted_users, load_users, seeded_users
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.parameters.units import watts
from hapagent.solvers.beamforming.downlink import Allocation
from hapagent.solvers.beamforming.fading import rician
from hapagent.solvers.physics import SPEED_OF_LIGHT, from_decibels
from hapagent.validators.check import Check, expect, require
from hapagent.validators.ranges import HAP_ALTITUDE

MOST_PER_ELEMENT = 20.0  # W radiated; a base station's active array gives a few


PATH_OPTIONS = (ENVIRONMENT, BLOCKED, INDOORS, BUILDING, CLEAR_SKY)


def rf_budget(table: Table, name: str = "rf_budget") -> float:
    """The power [W] that may be radiated. An EIRP limits it as if it were all in one beam, straight down."""
    values = table.values()
    peak = values["num_antennas"] * from_decibels(values["transmit_gain"] - values.get("transmit_loss", 0))
    return float(np.minimum(values.get(name, np.inf), values.get("eirp", np.inf) / peak))


class Beamforming:
    """One allocation of the budget, and what it is compared with.

    With no number of users in its table, it serves as many seeded users as it can satisfy.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.table, self.options = model, model.table, model.options
        self.method, self.budget = chosen_method(self.options), rf_budget(self.table)
        self.counting = "num_users" not in self.table
        self.capacity = cache(self._capacity)
        self._least_power = cache(lambda count: power_for_all(self.method, self._seeded(count).policy))
        if self.counting:
            self.cell = self._seeded(max(self.capacity(self.budget), 1))
        else:
            self.cell = cell_of(self.model, load_users(self.table, self.options))
        self.allocation = self._allocate(self.method, self.cell, self.budget)

    def run(self) -> Run:
        rows = user_rows(self.cell, self.allocation)
        results = totals(self.table, self.allocation, self.budget) | self._supply() | self._comparisons()
        results |= {"beam_eirp_w": max(row["eirp_w"] for row in rows), "method": self.method, "users": rows}
        checks = [check_budget(self.allocation, self.budget, self.method), self._check_elements()]
        if not self.options["as_published"]:
            checks.append(check_fading(self.table, self.allocation))
        if self.options["compare"]:
            results["curves"] = self.curves
        return Run(results | (self._crowd() if self.options["crowd"] else {}), self, tuple(checks))

    def _seeded(self, count: int) -> Cell:
        return cell_of(self.model, seeded_users(self.table, count, self.options["seed"]))

    def _allocate(self, method: str, cell: Cell, budget: float) -> Allocation:
        weight = self.table.get("baseline_weight")
        return allocations(method, cell.policy, [budget], weight, self.options["seed"])[0]

    def _capacity(self, budget: float) -> int:
        """The most seeded users who are all satisfied. A larger layout only adds users to a smaller one."""

        def too_many(count: int) -> bool:
            if self.method in (*DUALITY, *GREEDY):
                return self._least_power(count) > budget
            cell = self._seeded(count)
            inseparable = self.method not in OWN_BEAMS and not cell.policy.published
            return inseparable or not self._allocate(self.method, cell, budget).satisfied.all()

        enough = 0
        while enough < MAX_USERS and not too_many(more := min(2 * enough + 1, MAX_USERS)):
            enough = more
        return bisect_left(range(more), True, lo=enough + 1, key=too_many) - 1

    def _crowd(self) -> Results:
        """A file fixes who the users are, so then the count is of them."""
        if self.options["users"]:
            return {"crowd_users": len(self.cell.gain), "crowd_satisfied_users": self.allocation.merit[0]}
        return {
            "crowd_users": min(self.capacity(self.budget) + 1, MAX_USERS),
            "crowd_satisfied_users": self.capacity(self.budget),
            "crowd_buildable_users": self.capacity(self._buildable),
        }

    @property
    def _buildable(self) -> float:
        """The part of the budget [W] that real amplifiers behind this many elements could radiate."""
        return min(self.budget, MOST_PER_ELEMENT * self.table["num_antennas"])

    def _check_elements(self) -> Check:
        each = watts(self.budget / self.table["num_antennas"])
        return expect(
            "a real array can radiate the RF budget",
            self.budget <= self._buildable,
            f"The RF budget is {each} an antenna element, and real arrays seldom radiate "
            f"{watts(MOST_PER_ELEMENT)}. Set your radio's limit with --transmit-power.",
        )

    @cached_property
    def curves(self) -> Results:
        return curves(self.table, self.cell.policy, self.budget, self.options)

    def _supply(self) -> Results:
        """The budget, and the interval that propulsion's error puts on it and on the users."""
        least = power_for_all(self.method, self.cell.policy)
        results: Results = {
            "rf_budget_w": self.budget,
            "static_power_w": self.table["static_power"],
            "comm_power_for_all_w": drawn_power(self.table, least) if np.isfinite(least) else None,
        }
        if "propulsion_power" not in self.table:
            return results
        for end in ("low", "high"):
            budget = rf_budget(self.table, name) if (name := f"rf_budget_{end}") in self.table else np.nan
            results[f"rf_budget_{end}_w"] = None if np.isnan(budget) else budget
            results[f"satisfied_users_{end}"] = None if np.isnan(budget) else self._satisfied_on(budget)
        return results | {"propulsion_power_w": self.table["propulsion_power"]}

    def _satisfied_on(self, budget: float) -> int | None:
        if self.counting:
            return self.capacity(budget)
        counter = self.cell.policy if self.method in DUALITY else self.cell.policy.published
        if not counter or self.method not in (*DUALITY, *GREEDY):
            return None
        count = int(counter.admitted(np.array([budget]))[0])
        return max(count, self.allocation.merit[0]) if budget >= self.budget else count

    def _comparisons(self) -> Results:
        """The result beside the real link, the paper's policy and the highest rate."""
        results: Results = {}
        if self.options["as_published"]:
            results["really_satisfied_users"] = self._on_the_real_link().merit[0]
        if self.method == DEFAULT and self.cell.policy.published:
            published = totals(self.table, self._allocate("exact", self.cell, self.budget), self.budget)
            keys = ("satisfied_users", "energy_efficiency_bit_per_j")
            results |= {f"published_{key}": published[key] for key in keys}
        if self.method in DUALITY and len(self.cell.gain) <= MANY_USERS:
            fastest = totals(self.table, self.cell.policy.fastest(self.budget, self.allocation), self.budget)
            results["highest_sum_rate_bps"] = fastest["sum_rate_bps"]
        return results

    def _on_the_real_link(self) -> Allocation:
        """The published beams, with the slant range and the fading that the paper leaves out."""
        ours, nearer = self.allocation, np.sin(np.radians(self.cell.elevation)) ** 2
        real = replace(ours.link, fading=rician(from_decibels(self.table["rician_k"])))
        nearer *= (SPEED_OF_LIGHT / ROUNDED_LIGHT_SPEED) ** 2
        return Allocation(real, ours.power, ours.signal * nearer, ours.interference * nearer)


def _inputs(table: Table, options: Options) -> Iterator[str]:
    """The ship comes in only with a wind to hold station against."""
    counting = options["crowd"] and not options["users"] and not table.from_user("num_users")
    yield from ("altitude", *["eirp"] * table.from_user("eirp"))
    if not table.from_user("eirp") or any(map(table.from_user, (*SUPPLIES, "rf_budget"))):
        yield "rf_budget"
    radio = radio_inputs(table, options, as_published=options["as_published"])
    yield from (name for name in radio if not (counting and name == "num_users"))
    if sets_airspeed(table):
        yield from ("committed_power", "relative_uncertainty")
        yield from ("rf_budget_low", "rf_budget_high") if "platform_power" in table else ()
    if options["compare"] or options["method"] in WEIGHTED:
        yield "baseline_weight"


def _defaults(table: Table, options: Options) -> Iterator[Row]:
    for target in (row for row in table.targets if row.name == "satisfied_users"):
        yield from assumed_rows("as many as you ask to serve", num_users=target.value)
    if options["as_published"]:
        yield from assumed_rows("tops of the paper's classes", high_rate=90e6)


def check_inputs(model: Model) -> Iterator[Check]:
    """The limits that hold for any method."""
    table = model.table
    yield from check_radio(table, model.options)
    for option in (
        each for each in PATH_OPTIONS if model.options[each.name] and model.options["as_published"]
    ):
        yield Check(
            "every input has a use", "fail", f"As published there is no {option.flag}. Leave one out."
        )
    if "propulsion_power" in table:
        supplied = any(name in table and table.row(name).origin != "assumed" for name in SUPPLIES)
        message = "What flight leaves for the radio depends on the platform's power. Set --platform-power."
        yield require("the platform has a supply", supplied, message)


def _check(model: Model) -> list[Check]:
    checks = list(check_inputs(model))
    return checks if any(check.status == "fail" for check in checks) else [*checks, *check_method(model)]


Q3E = Simulation(
    name="q3e",
    gives=(
        "satisfied_users",
        "served_users",
        "satisfaction_ratio",
        "sum_rate",
        "energy_efficiency",
        "radiated_power",
        "beam_eirp",
        "highest_sum_rate",
        "drawn_power",
        "comm_power_for_all",
    ),
    inputs=_inputs,
    run=lambda model: Beamforming(model).run(),
    defaults=_defaults,
    prepare=counted_users,
    check=_check,
    limits=(*HAP_ALTITUDE, ELEMENT_GAIN),
    options=(
        *RADIO_OPTIONS,
        Option(
            "as_published",
            "Use the paper's policy and its channel: free space over the altitude, and no loss to fading.",
        ),
        Option(
            "method",
            f"The default is {DEFAULT}, or exact with --as-published. List several to compare them.",
            "text",
            choices=tuple(METHODS),
        ),
        Option(
            "compare",
            "Run every method of the paper's Figs. 9 and 10 over a range of budgets.",
        ),
        Option(
            "crowd",
            "Count how many seeded users can all be satisfied.",
        ),
        *PATH_OPTIONS,
        GEOMETRIC,
    ),
    equations=(
        "γ = N_t G_HAP(θ) G_user / L,  L the link's loss (as published, free space over the altitude)",
        "R = B min(E[log₂(1 + z S / (z I + N_0))], η_max),  z Rician (as published, z = 1 and no η_max)",
        "w = V (VᴴV + Λ⁻¹)⁻¹ over the served users (as published, V (VᴴV)⁻¹ over all)",
        "P_com = ξ Σ‖b_k‖² + P_t,  Σ‖b_k‖² ≤ P_tot",
        "First the most users with R ≥ r, then the greatest EE = Σ R / P_com",
    ),
)
