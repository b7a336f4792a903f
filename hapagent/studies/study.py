"""What a study declares. One declaration serves `solve`, `ask`, sweeps, reports and the docs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from hapagent.parameters.table import Table
from hapagent.solvers.arrays import FloatArray, Floats
from hapagent.studies.outcome import Outcome
from hapagent.validators.check import Check
from hapagent.validators.gate import Admitted

#: Every option of the study by name, with its default where the user gave none.
Options = Mapping[str, Any]
Values = Mapping[str, Floats]


@dataclass(frozen=True)
class Option:
    """An input that is not a quantity. A "file" is read, and arrives as a Path, as does a "folder" to
    write in. An "output" is a file to write, and arrives as an `Output`.

    cue: a regular expression that sets it from a question. Its first group, if it has one, is the value;
        the text that it matches is not read as a quantity.
    """

    name: str
    help: str
    type: Literal["switch", "file", "output", "folder", "text", "integer"] = "switch"
    default: Any = None
    choices: tuple[str, ...] = ()
    cue: str | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


@dataclass(frozen=True)
class Study:
    """A study. Its module imports slow libraries (scipy, numba, torch) only inside `run`.

    parameters: every catalogue name that it accepts, in display order
    complete: adds reference, assumed and derived rows to what the user and documents state, and drops the
        document rows that this run will not use. Stated values are in range when it is called.
    envelope: the study's own checks on the completed table, size limits among them
    run: calls the solvers
    main_result: the result that sweeps plot and that inputs are ranked by, unless another is asked for
    results: the results that can be asked for, by key, with the words that ask; `with_results` sets them
    examples: command lines for --help
    equations: the model in plain lines, for reports
    cues: regular expressions that mark a question as this study's, each with its weight (1 weak, 3 decisive)
    unnamed: the parameters that a quantity in a question goes to, by its unit, when no word names one
    groups: the groups of parameters that a document may supply
    named_groups: further groups, which only a document that the user names may supply
    vectorised: the numeric results for arrays of parameter values; sweeps then need no loop
    curve: where a table has no operating point, the sweep that stands in for one in sweeps and rankings
    """

    name: str
    summary: str
    parameters: tuple[str, ...]
    complete: Callable[[Table, Options], Table]
    envelope: Callable[[Table, Options], Iterable[Check]]
    run: Callable[[Admitted, Options], Outcome]
    main_result: str
    results: Mapping[str, str] = field(default_factory=dict)
    options: tuple[Option, ...] = ()
    examples: tuple[str, ...] = ()
    equations: tuple[str, ...] = ()
    cues: Mapping[str, int] = field(default_factory=dict)
    unnamed: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    named_groups: tuple[str, ...] = ()
    vectorised: Callable[[Table, Values, Options], Mapping[str, Floats]] | None = None
    curve: Callable[[Table], dict[str, FloatArray]] | None = None
