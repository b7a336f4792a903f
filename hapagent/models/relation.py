"""How a piece of physics is declared. The engine chains relations by the names of their quantities."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Origin, Row, Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.validators.check import Check
from hapagent.validators.limit import Limit

Function = TypeVar("Function", bound=Callable[..., Any])
#: Takes the rows that the user and their design state. It may ask which are there, but not their values.
When = Callable[[Table, Options], Any]
#: Takes the merged table and its layers, lowest first, and settles which of their rows hold together.
Rule = Callable[[Table, list[Table]], Table]


class Model(Protocol):
    """The model at one design, for a relation or a study that needs a curve and not just a point.

    table: every value so far, those between the inputs and the results too
    """

    @property
    def table(self) -> Table: ...

    @property
    def options(self) -> Options: ...

    def at(self, name: str, /, **changes: Floats) -> Any:
        """A closed-form quantity with some others changed: `at("drag", airspeed=speeds)`. Not checked."""

    def where(self, name: str, value: Floats, unknown: str, most: Floats, /, **changes: Floats) -> FloatArray:
        """The `unknown` at which a quantity that rises from 0 with it has this value; inf above `most`."""


@dataclass(frozen=True, eq=False)
class Relation:
    """A pure, vectorised function from named quantities to others. `relation` declares one.

    inputs: "name" is needed; "name?" is used only if it is stated; "name(other)" is needed as a curve against
        `other`, and is read through the argument `model`
    """

    function: Callable[..., Any]
    gives: tuple[str, ...]
    inputs: tuple[str, ...]
    equation: str
    source: str
    options: tuple[Option, ...]
    limits: tuple[Limit, ...]
    when: When
    note: str | Callable[[Table, Options], str]
    origin: Origin
    estimate: bool
    arguments: tuple[str, ...]
    needs: Mapping[str, When]

    def inputs_for(self, table: Table, options: Options) -> tuple[str, ...]:
        return (*self.inputs, *(name for name, when in self.needs.items() if when(table, options)))


@dataclass(frozen=True)
class Run:
    """What a simulation found.

    results: JSON-ready values in SI, under the catalogue's keys. One that is missing or None has no value.
    detail: whatever else its study presents
    checks: of the results; one that fails withholds them
    rows: the parts of the design that it solved for
    """

    results: dict[str, Any]
    detail: Any = None
    checks: tuple[Check, ...] = ()
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True, eq=False)
class Simulation:
    """A relation that is too large to vectorise, and runs once for each point.

    gives: its results that are quantities of the catalogue. Its study shows the rest too.
    finds: the inputs that it solves for, unless the user sets them
    when: whether it gives them to requests outside its study
    inputs: as a `Relation` has them, for the rows that are stated
    defaults: those that suit it better than the catalogue's, as rows
    prepare: the rows that its files state
    check: its limits, on the whole table, before it runs
    """

    name: str
    gives: tuple[str, ...]
    inputs: Callable[[Table, Options], Iterable[str]]
    run: Callable[[Model], Run]
    equations: tuple[str, ...] = ()
    finds: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    defaults: Callable[[Table, Options], Iterable[Row]] = lambda table, options: ()
    prepare: Callable[[Table, Options], Iterable[Row]] = lambda table, options: ()
    check: Callable[[Model], Iterable[Check]] = lambda model: ()
    limits: tuple[Limit, ...] = ()
    when: When = lambda table, options: True


RELATIONS: list[Relation] = []
RULES: list[Rule] = []


def relation(
    equation: str,
    source: str = "",
    *,
    gives: str = "",
    curves: tuple[str, ...] = (),
    needs: Mapping[str, When] | None = None,
    options: tuple[Option, ...] = (),
    limits: tuple[Limit, ...] = (),
    when: When = lambda table, options: True,
    note: str | Callable[[Table, Options], str] = "",
    origin: Origin = "derived",
    estimate: bool = False,
) -> Callable[[Function], Function]:
    """Add a function to the model. Its arguments are named after quantities or options.

    An argument whose default is None is passed only if it is stated. Of several relations that give one
    quantity, the first whose `when` holds and whose inputs can be had is used; failing that, its default.

    gives: the quantities that it returns, between spaces and in order; by default, the function's name
    curves: inputs such as "drag(airspeed)", which it reads through an argument named `model`
    needs: for arguments whose default is None, when they are needed even if they are not stated
    limits: where it is valid
    note: with one, the result is part of the design, and is listed in the answer's table with this note
    origin: "assumed" if it is a default that depends on other values
    estimate: a value of the user's may differ from it. Otherwise it is exact, and that is a contradiction.
    """

    def declare(function: Function) -> Function:
        arguments = inspect.signature(function).parameters
        others = {"model", *(option.name for option in options)}
        names = [name + "?" * (arg.default is None) for name, arg in arguments.items() if name not in others]
        outputs, inputs = tuple((gives or function.__name__).split()), (*names, *curves)
        declared = (equation, source, options, limits, when, note, origin, estimate, tuple(arguments))
        RELATIONS.append(Relation(function, outputs, inputs, *declared, needs or {}))
        return function

    return declare


def rule(function: Rule) -> Rule:
    """Add a step to the merging of a design's layers."""
    RULES.append(function)
    return function


def stated(*names: str) -> When:
    """A `when` that holds if any of these is stated."""
    return lambda table, options: any(name in table for name in names)


def optional(*names: str) -> list[str]:
    return [f"{name}?" for name in names]
