"""What a question or a solve comes back with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import numpy as np

from hapagent.agent.llm.account import Account
from hapagent.engine.request import Request
from hapagent.parameters.given import Given
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table
from hapagent.studies.outcome import Outcome
from hapagent.studies.study import Study
from hapagent.studies.summaries.changes import Difference
from hapagent.validators.check import Check

if TYPE_CHECKING:
    from hapagent.agent.citations import Citations


@dataclass(frozen=True, repr=False)
class Answer:
    """An outcome, with the admitted table that it rests on and every check that ran.

    asked: the key and value of each result that the headline gives
    values: the table, with every quantity between its inputs and the results
    equations: those of the relations that were used
    varied: the inputs that were swept or have bounds. A sweep's table holds the rows that stay the same.
    sweep: tidy columns, one entry a point, under keys that end in their unit
    comparison: each number before and after a relative change, or as it was saved and as it is now
    ranked: the outcome ranks the inputs
    account: if an LLM wrote the headline, its steps and quotes
    request, citations: what was asked, and where its documents were found, for reports
    case_labels: the index of the data frame whose rows were its cases
    """

    study: Study
    table: Table
    options: Options
    checks: tuple[Check, ...]
    outcome: Outcome
    asked: tuple[tuple[str, Any], ...] = ()
    values: Table = field(default_factory=Table)
    equations: tuple[str, ...] = ()
    varied: Mapping[str, Given] = field(default_factory=dict)
    sweep: dict[str, np.ndarray] | None = None
    comparison: tuple[Difference, ...] = ()
    ranked: bool = False
    account: Account | None = None
    request: Request | None = field(default=None, compare=False)
    citations: "Citations | None" = field(default=None, compare=False)
    case_labels: Any = field(default=None, compare=False)

    def __post_init__(self) -> None:
        """A table that is passed on alone still describes the same design."""
        for name in ("table", "values"):
            object.__setattr__(self, name, replace(getattr(self, name), options=self.options))

    @property
    def design(self) -> str | None:
        """The named design in force, as NAME@VERSION."""
        return self.citations.design if self.citations else None

    @property
    def results(self) -> dict[str, Any]:
        return self.outcome.results if self.sweep is None else self.sweep

    @property
    def numbers(self) -> dict[str, Any]:
        """The results that are single values."""
        return {key: value for key, value in self.outcome.results.items() if np.isscalar(value)}

    @property
    def warnings(self) -> list[str]:
        """What to distrust: the cautions, and the message of each check that did not pass."""
        return [*self.outcome.cautions, *(check.message for check in self.checks if check.status != "pass")]

    def with_cautions(self, *cautions: str) -> "Answer":
        return replace(self, outcome=replace(self.outcome, cautions=(*cautions, *self.outcome.cautions)))

    def to_frame(self) -> Any:
        """A pandas data frame of the results in SI, with a row for each point."""
        from hapagent.report.notebook import answer_frame

        return answer_frame(self)

    def __repr__(self) -> str:
        return f"<Answer: {shorten(self.outcome.headline, 200)}>"

    def _repr_html_(self) -> str:
        from hapagent.report.notebook import answer_html

        return answer_html(self)
