"""A study is a name for a list of wanted quantities, with their presentation. It holds no physics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module

from hapagent.engine.request import QUERY_OPTIONS
from hapagent.engine.solve import Result
from hapagent.models.relation import Model, Simulation
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.options import Option, Options
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray
from hapagent.studies.outcome import Outcome


@dataclass(frozen=True)
class Study:
    """parameters: the inputs that its help lists and that documents may supply, in display order
    present: puts a result into words, tables and plots
    assumptions: adds to the outcome at a single point what its defaults leave open
    main_result: the key that sweeps plot and that inputs are ranked by, unless another is asked for
    simulation: the one whose results it gives
    wants: the further quantities that it gives, for the rows that are stated
    asked: for `solve QUANTITY`, the quantities named. These may be inputs, to be solved for.
    renamed: the quantities that it shows under another name
    results: the keys of its own results, the chief one first
    needs: what a run that lacks one was not given.
    queries: whether it takes --find, --where and the like
    groups: the groups of parameters that a document may supply
    named_groups: further groups, which only a document that the user names may supply
    curve: where it wants a curve and not a point, the sweep that stands in for it in sweeps and rankings
    """

    name: str
    summary: str
    parameters: tuple[str, ...]
    present: Callable[[Result], Outcome]
    main_result: str
    simulation: Simulation | None = None
    assumptions: Callable[[Result, Outcome], Outcome] = lambda result, outcome: outcome
    wants: Callable[[Table, Options], Sequence[str]] = lambda table, options: ()
    asked: tuple[str, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    results: tuple[str, ...] = ()
    needs: str = "an operating point"
    own_options: tuple[Option, ...] = ()
    queries: bool = True
    examples: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    named_groups: tuple[str, ...] = ()
    curve: Callable[[Model], dict[str, FloatArray]] | None = None

    @property
    def options(self) -> tuple[Option, ...]:
        inner = self.simulation.options if self.simulation else ()
        return (*inner, *self.own_options, *(QUERY_OPTIONS * self.queries))

    def want(self, table: Table, options: Options) -> list[str]:
        return [
            *([self.simulation.name] if self.simulation else []),
            *self.asked,
            *self.wants(table, options),
        ]

    def quantity(self, name: str) -> Parameter:
        """The quantity that a result's name or key stands for in this study."""
        typed = name.strip().lower().replace("-", "_").replace(" ", "_")
        own = (each for each, shown in self.renamed.items() if typed in (shown, self.key(each)))
        return find_parameter(next(own, name))

    def key(self, name: str) -> str:
        """A quantity's key in this study's results."""
        return CATALOGUE[name].key.replace(name, self.renamed.get(name, name), 1)

    def quantity_key(self, key: str) -> str:
        """The catalogue's key for one in this study's results."""
        return next((CATALOGUE[name].key for name in self.renamed if self.key(name) == key), key)


def presented_by(module: str, function: str = "present") -> Callable[..., Outcome]:
    """A function of a module that is slow to import."""
    return lambda *arguments: getattr(import_module(module), function)(*arguments)


def own_outcome(result: Result) -> Outcome:
    """The `present` of a task on files, such as a CFD case, whose run says what it did."""
    assert result.model.run
    outcome: Outcome = result.model.run.detail
    return outcome
