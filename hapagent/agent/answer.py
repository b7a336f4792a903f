"""What a question or a solve comes back with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from hapagent.parameters.given import Given
from hapagent.parameters.table import Table
from hapagent.studies.outcome import Outcome
from hapagent.studies.study import Options, Study
from hapagent.validators.check import Check

if TYPE_CHECKING:
    from hapagent.agent.citations import Citations
    from hapagent.agent.request import Request


@dataclass(frozen=True)
class Answer:
    """A study's outcome, with the admitted table that it rests on and every check that ran.

    varied: the inputs that were swept or have bounds. A sweep's table holds the rows that stay the same.
    sweep: tidy columns, one entry a point, under keys that end in their unit
    ranked: the outcome ranks the inputs
    request, citations: what was asked, and where its documents were found, for reports
    """

    study: Study
    table: Table
    options: Options
    checks: tuple[Check, ...]
    outcome: Outcome
    varied: Mapping[str, Given] = field(default_factory=dict)
    sweep: dict[str, np.ndarray] | None = None
    ranked: bool = False
    request: "Request | None" = field(default=None, compare=False, repr=False)
    citations: "Citations | None" = field(default=None, compare=False, repr=False)

    @property
    def results(self) -> dict[str, Any]:
        return self.outcome.results if self.sweep is None else self.sweep

    @property
    def table_to_save(self) -> Table:
        """A sweep that reshapes the hull needs a whole hull to start from again."""
        return self.table if self.sweep is None else self.table.with_defaults(self.table.displaced)

    @property
    def warnings(self) -> list[str]:
        """What to distrust: the cautions, and the message of each check that did not pass."""
        return [*self.outcome.cautions, *(check.message for check in self.checks if check.status != "pass")]

    def with_cautions(self, *cautions: str) -> "Answer":
        return replace(self, outcome=replace(self.outcome, cautions=(*cautions, *self.outcome.cautions)))

    def brief(self) -> "Answer":
        """Without the bulk that one point of a sweep need not keep."""
        results = {key: value for key, value in self.results.items() if np.isscalar(value)}
        return replace(self, outcome=replace(self.outcome, results=results, grids=(), plots=()))
