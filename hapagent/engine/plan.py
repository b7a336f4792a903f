"""Which relations and inputs a wanted quantity rests on."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import nan

from hapagent.models import PRODUCERS
from hapagent.models.relation import Relation, Simulation
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table
from hapagent.validators.limit import Limit


@dataclass(frozen=True, eq=False)
class Node:
    """A quantity, with the row that states it or the relation that gives it. With neither it is missing.

    A curve, such as "drag(airspeed)", is a node too. Its inputs are what stays the same along it, and
    `along` has the relations that draw it.
    """

    name: str
    row: Row | None = None
    by: Relation | Simulation | None = None
    inputs: tuple["Node", ...] = ()
    limits: tuple[Limit, ...] = ()
    missing: tuple[str, ...] = ()
    along: tuple[Relation | Simulation, ...] = ()


#: Nodes by name, each after its inputs.
Plan = dict[str, Node]


class Unprepared(Exception):
    """The plan has reached a simulation whose own defaults and files it has yet to take in."""


@dataclass
class Planner:
    """stated: the rows that cut off whatever would give them
    defaults: the rows to fall back on
    simulations: those that the other two are prepared for. They have the first say on their results.
    pinned: the defaults that a simulation sets, which come before any relation
    """

    stated: Table
    defaults: Mapping[str, Row]
    options: Options
    simulations: Sequence[Simulation] = ()
    pinned: Collection[str] = ()
    _nodes: dict[str, Node] = field(default_factory=dict)
    _path: list[object] = field(default_factory=list)
    _loops: int = 0

    def plan(self, names: Iterable[str]) -> Plan:
        return flatten(self._inputs(names) or ())

    def changed(self, names: Iterable[str]) -> "Planner":
        """With these stated too, and without the rows that would otherwise fix them."""
        rows = [Row(name, nan, "user") for name in names]
        fixing = [row.name for row in self.stated if any(row.parameter.fixes == new.name for new in rows)]
        return Planner(
            self.stated.without(*fixing).with_rows(rows), self.defaults, self.options, (), self.pinned
        )

    def _inputs(self, names: Iterable[str]) -> tuple[Node, ...] | None:
        """None if one of them leads back to a quantity that is being planned."""
        needed = (name.rstrip("?") for name in names if name[-1] != "?" or name[:-1] in self.stated)
        nodes = [self._node(name) for name in needed]
        return tuple(filter(None, nodes)) if all(nodes) else None

    def _node(self, name: str) -> Node | None:
        if name in self._nodes:
            return self._nodes[name]
        if name in self._path:
            self._loops += 1
            return None
        loops = self._loops
        self._path.append(name)
        node = self._curve(name) if "(" in name else self._quantity(name)
        self._path.pop()
        if not node.missing or loops == self._loops:  # else another path may yet reach it
            self._nodes[name] = node
        return node

    def _quantity(self, name: str) -> Node:
        if name in self.stated:
            return Node(name, self.stated.row(name))
        if name in self.pinned:
            return Node(name, self.defaults[name])
        own = [each for each in self.simulations if name == each.name or name in each.gives]
        tried: list[Node] = []
        for by in dict.fromkeys((*own, *PRODUCERS.get(name, ()))):
            if by in self._path or not (by in own or by.when(self.stated, self.options)):
                continue
            if isinstance(by, Simulation) and by not in own:
                if tried:  # a closed form that lacks an input is no reason to simulate something else
                    break
                raise Unprepared(by)
            self._path.append(by)
            inputs = self._inputs(
                (by.inputs_for if isinstance(by, Relation) else by.inputs)(self.stated, self.options)
            )
            self._path.pop()
            if inputs is not None:
                tried.append(Node(name, None, by, inputs, by.limits, _missing(inputs)))
                if not tried[-1].missing or by in own:
                    return tried[-1]
        if name in self.defaults:
            return Node(name, self.defaults[name])
        return tried[0] if tried else Node(name, missing=(name,))

    def _curve(self, text: str) -> Node:
        name, *along = re.findall(r"\w+", text)
        plan = self.changed(along).plan([name])
        steady = unaffected(plan, along)
        limits = (
            each for node in plan.values() for each in node.limits if each.names.keys().isdisjoint(along)
        )
        return Node(
            text, None, None, tuple(steady.values()), tuple(limits), plan[name].missing, relations_in(plan)
        )


def flatten(nodes: Iterable[Node], plan: Plan | None = None) -> Plan:
    plan = {} if plan is None else plan
    for node in nodes:
        if node.name not in plan:
            flatten(node.inputs, plan)[node.name] = node
    return plan


def unaffected(plan: Plan, changed: Iterable[str]) -> Plan:
    """The nodes that do not depend on any of these quantities."""
    affected = set(changed)
    for node in plan.values():
        if any(each.name in affected for each in node.inputs):
            affected.add(node.name)
    return {name: node for name, node in plan.items() if name not in affected}


def missing_from(plan: Plan) -> tuple[str, ...]:
    return _missing(plan.values())


def relations_in(plan: Plan) -> tuple[Relation | Simulation, ...]:
    return tuple(dict.fromkeys(by for node in plan.values() for by in (*node.along, node.by) if by))


def simulation_in(plan: Plan) -> Simulation | None:
    return next((node.by for node in plan.values() if isinstance(node.by, Simulation)), None)


def _missing(nodes: Iterable[Node]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for node in nodes for name in node.missing))
