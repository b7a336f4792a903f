"""A request as the engine works on it: what is wanted, the layers of its design, and what to solve for."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from hapagent.engine.conditions import Condition
from hapagent.engine.plan import Plan, Planner, Unprepared
from hapagent.models import OPTIONS
from hapagent.models.relation import RULES, Simulation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table
from hapagent.validators.gate import Documents

_UNSET = {option.name: option.read(None) for option in OPTIONS}
_DEFAULTS = {
    name: Row(name, each.default.value, each.default.origin, note=each.default.note)
    for name, each in CATALOGUE.items()
    if each.default
}


@dataclass(frozen=True)
class Search:
    """Quantities to solve for.

    objective: the quantity to make least, with 1, or greatest, with -1
    ends: the range to search, where the user gave one
    given: the condition is a value that the user gave, as in `solve altitude --air-density 0.12`
    """

    unknowns: tuple[str, ...]
    conditions: tuple[Condition, ...]
    objective: tuple[str, int] | None = None
    ends: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    given: bool = False

    @property
    def names(self) -> list[str]:
        """The quantities that it watches."""
        return [*(condition.name for condition in self.conditions), *(self.objective or ())[:1]]


@dataclass(frozen=True)
class Problem:
    """want: the quantities to give, for the rows that are stated
    layers: a document's table, saved ones and the user's own, the last on top. NaN holds the place of a value
        that is swept or sought.
    simulation: the one that a study is about
    searches: to carry out in order, before the rest
    """

    want: Callable[[Table, Options], Sequence[str]]
    layers: tuple[Table, ...]
    options: Options
    documents: Documents | None = None
    simulation: Simulation | None = None
    searches: tuple[Search, ...] = ()

    def giving(self, values: Mapping[str, float]) -> "Problem":
        rows = (Row(name, float(value), "user") for name, value in values.items())
        return replace(self, layers=(*self.layers[:-1], self.layers[-1].with_rows(rows)))

    def varying(self, names: Iterable[str]) -> "Problem":
        return self.giving(dict.fromkeys(names, math.nan))

    def without(self, *names: str) -> "Problem":
        return replace(self, layers=tuple(layer.without(*names) for layer in self.layers))

    def wanting(self, *names: str) -> "Problem":
        return replace(self, want=lambda table, options: names)

    @property
    def planner(self) -> Planner:
        return self._planned[0]

    @property
    def plan(self) -> Plan:
        return self._planned[1]

    @property
    def wanted(self) -> Sequence[str]:
        return self.want(self.planner.stated, self.planner.options)

    @cached_property
    def plans(self) -> list[Plan]:
        """Its own plan, and then that of what each search watches."""
        return [self.plan, *(self.wanting(*search.names).plan for search in self.searches)]

    @cached_property
    def _planned(self) -> tuple[Planner, Plan]:
        simulations = [self.simulation] if self.simulation else []
        while True:
            planner = self._prepared(simulations)
            try:
                return planner, planner.plan(self.want(planner.stated, planner.options))
            except Unprepared as reached:
                simulations += reached.args

    def _prepared(self, simulations: list[Simulation]) -> Planner:
        """What a saved table derived is derived again, and its defaults stand in for today's."""
        options = {**_UNSET, **self.options}
        stated = reduce(Table.overridden_by, map(_firm, self.layers), Table())
        conditions = (condition for search in self.searches for condition in search.conditions)
        stated = replace(stated, targets=tuple(Row(each.name, each.value, "user") for each in conditions))
        from_files = Table(tuple(row for each in simulations for row in each.prepare(stated, options)))
        stated = stated.with_rows(row for row in from_files if not stated.from_user(row.name))
        for rule in RULES:
            stated = rule(stated, [from_files, *self.layers])
        own = {row.name: row for each in simulations for row in each.defaults(stated, options)}
        defaults = _DEFAULTS | own
        for row in (row for layer in self.layers for row in layer if row.origin in ("reference", "assumed")):
            if row.name not in defaults or not math.isclose(row.value, defaults[row.name].value):
                defaults[row.name] = replace(row, origin="user", note=f"saved as {row.origin}")
        return Planner(stated, defaults, options, simulations, own.keys())


def _firm(layer: Table) -> Table:
    return replace(layer, rows=tuple(row for row in layer if row.origin in ("user", "document")))
