"""Q3E: the users that an RF budget satisfies, and the most efficient way to spend what is left."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hapagent.models.air import GEOMETRIC
from hapagent.models.airship import sets_airspeed
from hapagent.models.beamforming.measures import (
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
    GREEDY,
    METHODS,
    WEIGHTED,
    allocations,
    check_method,
    chosen_method,
)
from hapagent.models.budget import SUPPLIES
from hapagent.models.radio import RADIO_OPTIONS, build_link, check_radio, policy_for, radio_inputs
from hapagent.models.relation import Model, Run, Simulation
from hapagent.models.terminals import ELEMENT_GAIN
from hapagent.models.users import counted_users, load_users, seeded_users
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Row, Table, assumed_rows
from hapagent.parameters.units import watts
from hapagent.solvers.beamforming.downlink import Allocation
from hapagent.validators.check import Check, expect, require
from hapagent.validators.ranges import HAP_ALTITUDE

CROWD_PER_ANTENNA, LARGEST_CROWD = 2, 512
MOST_PER_ELEMENT = 20.0  # W radiated; a base station's active array gives a few
_CAPACITY = (
    r"\b(?:how many|max(?:imum)?(?: number of)?|most) (?:users|terminals|subscribers|ues)\b"
    r"|\b(?:cell|user|network) capacity"
)


class Beamforming:
    """One allocation of the budget, and what it is compared with."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, self.method = table, options, chosen_method(options)
        self.users, self.budget = load_users(table, options), table["rf_budget"]
        self.policy = policy_for(table, self.users, as_published=options["as_published"])
        self.allocation = self._allocate(self.method)

    def run(self) -> Run:
        results = totals(self.table, self.allocation, self.budget) | self._supply() | self._comparisons()
        checks = [check_budget(self.allocation, self.budget, self.method), self._check_elements()]
        if not self.options["as_published"]:
            checks.append(check_fading(self.table, self.allocation))
        if self.options["compare"]:
            results["curves"] = self.curves
        results |= {"method": self.method, "users": user_rows(self.table, self.users, self.allocation)}
        return Run(results, self, tuple(checks))

    @property
    def _buildable(self) -> float:
        """As much of the budget [W] as real amplifiers behind this many elements could radiate."""
        return min(self.budget, MOST_PER_ELEMENT * self.table["num_antennas"])

    def _check_elements(self) -> Check:
        each = watts(self.budget / self.table["num_antennas"])
        return expect(
            "a real array can radiate the RF budget",
            self.budget <= self._buildable,
            f"The RF budget is {each} an antenna element, and real arrays seldom radiate "
            f"{watts(MOST_PER_ELEMENT)}. Set your radio's limit with --transmit-power.",
        )

    def _allocate(self, method: str) -> Allocation:
        weight = self.table.get("baseline_weight")
        return allocations(method, self.policy, [self.budget], weight, self.options["seed"])[0]

    @cached_property
    def curves(self) -> Results:
        return curves(self.table, self.policy, self.budget, self.options)

    def _supply(self) -> Results:
        """The budget, and the interval that propulsion's error puts on it and on the users."""
        results: Results = {
            "rf_budget_w": self.budget,
            "static_power_w": self.table["static_power"],
            "comm_power_for_all_w": self._power_for_all(),
        }
        if "propulsion_power" not in self.table:
            return results
        ends = [self.table.values().get(f"rf_budget_{end}", np.nan) for end in ("low", "high")]
        interval, counts = None if np.isnan(ends).any() else ends, [None, None]
        counter = self.policy if self.method == DEFAULT else self.policy.published
        if interval and counter and self.method in (DEFAULT, *GREEDY):
            counts = counter.admitted(np.array(interval)).tolist()
            counts[1] = max(counts[1], self.allocation.merit[0])
        low, high = interval or (None, None)
        return results | {
            "propulsion_power_w": self.table["propulsion_power"],
            "rf_budget_low_w": low,
            "rf_budget_high_w": high,
            "satisfied_users_low": counts[0],
            "satisfied_users_high": counts[1],
        }

    def _power_for_all(self) -> float | None:
        """The least that the radio must draw to satisfy everyone with this method's beams, if any will do."""
        least = self.policy.published.costs[-1] if self.policy.published else np.inf
        if self.method == DEFAULT:
            least = min(least, self.policy.power_for_all)
        return drawn_power(self.table, least) if np.isfinite(least) else None

    def _comparisons(self) -> Results:
        """The result beside the true channel, the paper's policy or a crowd."""
        results: Results = {}
        if self.options["as_published"]:
            true, ours = build_link(self.table, self.users), self.allocation
            weaker = ours.link.noise / true.noise
            real = Allocation(true, ours.power, ours.signal * weaker, ours.interference * weaker)
            results["really_satisfied_users"] = real.merit[0]
        if self.method != DEFAULT:
            return results
        if self.policy.published:
            published = totals(self.table, self._allocate("exact"), self.budget)
            results |= {
                f"published_{k}": published[k] for k in ("satisfied_users", "energy_efficiency_bit_per_j")
            }
        if self.options["crowd"] and not self.options["users"] and self.allocation.satisfied.all():
            size = min(CROWD_PER_ANTENNA * int(self.table["num_antennas"]), LARGEST_CROWD)
            crowd = seeded_users(self.table, max(size, len(self.users.rates)), self.options["seed"])
            policy = policy_for(self.table, crowd, as_published=self.options["as_published"])
            satisfied, buildable = policy.admitted(np.array([self.budget, self._buildable])).tolist()
            results |= {
                "crowd_users": len(crowd.rates),
                "crowd_satisfied_users": satisfied,
                "crowd_buildable_users": buildable,
            }
        return results


def _inputs(table: Table, options: Options) -> Iterator[str]:
    """The ship comes in only with a wind to hold station against."""
    yield from ("altitude", "rf_budget", *radio_inputs(table, options))
    if sets_airspeed(table):
        yield from ("committed_power", "relative_uncertainty")
        yield from ("rf_budget_low", "rf_budget_high") if "platform_power" in table else ()
    if options["compare"] or options["method"] in WEIGHTED:
        yield "baseline_weight"


def _defaults(table: Table, options: Options) -> Iterator[Row]:
    for target in (row for row in table.targets if row.name == "satisfied_users"):
        yield from assumed_rows("as many as you ask to serve", num_users=target.value)


def _check(model: Model) -> Iterator[Check]:
    table = model.table
    checks = list(check_radio(table, model.options))
    if "propulsion_power" in table:
        supplied = any(name in table and table.row(name).origin != "assumed" for name in SUPPLIES)
        message = "What flight leaves for the radio depends on the platform's power. Set --platform-power."
        checks.append(require("the platform has a supply", supplied, message))
    yield from checks
    if not any(check.status == "fail" for check in checks):
        yield from check_method(table, model.options)


Q3E = Simulation(
    name="q3e",
    gives=(
        "satisfied_users",
        "served_users",
        "satisfaction_ratio",
        "sum_rate",
        "energy_efficiency",
        "radiated_power",
        "drawn_power",
        "comm_power_for_all",
    ),
    inputs=_inputs,
    run=lambda model: Beamforming(model.table, model.options).run(),
    defaults=_defaults,
    prepare=counted_users,
    check=_check,
    limits=(*HAP_ALTITUDE, ELEMENT_GAIN),
    options=(
        *RADIO_OPTIONS,
        Option(
            "as_published",
            "Use the paper's channel (altitude for range, no loss to fading) and its policy.",
            cue=r"\bas.published\b",
        ),
        Option(
            "method",
            f"The default is {DEFAULT}, or exact with --as-published. The others are the paper's.",
            "text",
            choices=tuple(METHODS),
            cue=r"\b(slsqp|ann|acor|max-rate)\b|\b(?:with|using|by) (ppo)\b",
        ),
        Option(
            "compare",
            "Run every method of the paper's Figs. 9 and 10 over a range of budgets.",
            cue=r"\b(?:baselines|benchmarks|all (?:the )?methods)\b",
        ),
        Option(
            "crowd",
            "If the default method satisfies every seeded user, try it on a crowd of them too.",
            cue=rf"^(?=.*(?:{_CAPACITY}))",
        ),
        GEOMETRIC,
    ),
    equations=(
        "γ = G_HAP G_user N_t (c / 4π f_c d)²,  d the slant range (as published, the altitude)",
        "R = B E[log₂(1 + z S / (z I + N_0))],  z Rician of mean 1 (as published, z = 1)",
        "w = V (VᴴV + Λ⁻¹)⁻¹ over the served users (as published, V (VᴴV)⁻¹ over all)",
        "P_com = ξ Σ‖b_k‖² + P_t,  Σ‖b_k‖² ≤ P_tot",
        "First the most users with R ≥ r, then the greatest EE = Σ R / P_com",
    ),
)
