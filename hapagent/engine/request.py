"""Everything that the engine is asked to do. Every interface makes one of these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from hapagent.engine.noted import noted
from hapagent.errors import UnusedInput, UsageError
from hapagent.parameters.catalogue import CATALOGUE, find_parameter
from hapagent.parameters.given import Given, read_with_implied
from hapagent.parameters.options import Option, Options
from hapagent.parameters.table import Table

if TYPE_CHECKING:
    from hapagent.studies.study import Study

#: What any study or quantity can be asked, beside its own options.
QUERY_OPTIONS = (
    Option("place", "A town, region or country, which sets the latitude and the longitude.", "text"),
    Option("result", "The quantity to lead with, sweep or rank.", "text"),
    Option(
        "find", "Inputs to solve for, between commas. A range given for one is the range searched.", "text"
    ),
    Option("where", "A condition, as 'drag<=900N', 'snr=10' or 'feasible'. It may be repeated.", "list"),
    Option("minimise", "Find the inputs at which this quantity is least.", "text"),
    Option("maximise", "Find the inputs at which this quantity is greatest.", "text"),
    Option("paired", "Take lists as cases, first with first, and not as a grid."),
    Option("bounds", "Give the range of results that the defaults' own ranges allow."),
)


@dataclass(frozen=True)
class Request:
    """study: what is wanted, which may be any quantities
    layers: tables from a document and from files, the last on top
    values: what the user set, on top of all layers
    rank: also rank the inputs by their effect on the main result
    lenient: name a value that the answer does not use, as a question may have some, and do not refuse it
    saved_results: what it gave before, if it reruns a saved table
    inherited: the options that come from its design, and that it need not use
    """

    study: "Study"
    layers: tuple[Table, ...] = ()
    values: Mapping[str, Given] = field(default_factory=dict)
    options: Options = field(default_factory=dict)
    rank: bool = False
    lenient: bool = False
    saved_results: Mapping[str, Any] = field(default_factory=dict)
    inherited: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        """The options that the layers' notes carry are inherited, unless the request sets its own."""
        if carried := noted(self.layers):
            own = {name: raw for name, raw in self.options.items() if name not in self.inherited}
            known = {option.name for option in self.study.options}
            taken = {
                name: raw for name, raw in carried.items() if name in known and own.get(name, raw) == raw
            }
            object.__setattr__(self, "options", {**self.options, **taken})
            object.__setattr__(self, "inherited", self.inherited.union(taken))

    def with_inputs(self, inputs: Mapping[str, Any]) -> "Request":
        """Add quantities and options by name, as typed. None sets nothing, and False only a switch."""
        values, options = dict(self.values), dict(self.options)
        own = {option.name: option.type for option in self.study.options}
        for name, raw in inputs.items():
            if raw is None or (raw is False and own.get(name) != "switch"):
                continue
            if own.get(name) == "switch" and hasattr(raw, "__len__") and not isinstance(raw, str):
                raise UsageError(
                    f"{name} is a switch, and cannot be swept. Solve once with it and once without."
                )
            if name in own:
                options[name] = raw
            else:
                values |= read_with_implied(CATALOGUE.get(name) or find_parameter(name), raw)
        inherited = frozenset(
            name for name in self.inherited if str(options.get(name)) == str(self.options.get(name))
        )
        return replace(self, values=values, options=options, inherited=inherited)

    def full_options(self) -> Options:
        """Every option of the study, checked, with defaults for those not given. A swept one is a list."""
        own = {option.name: option for option in self.study.options}
        if unknown := self.options.keys() - own.keys():
            raise UnusedInput(f"The {self.study.name} study has no option '{min(unknown)}'.")
        given = self.options.get
        return {name: option.sweep(given(name)) or option.read(given(name)) for name, option in own.items()}
