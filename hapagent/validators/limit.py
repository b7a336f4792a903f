"""A condition on named quantities. One declaration checks a table, or every point of a sweep at once."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, Literal

from hapagent.parameters.table import Table
from hapagent.validators.check import Check

Ends = tuple[float, float]
Message = str | Callable[[Table], str]


@dataclass(frozen=True)
class Limit:
    """It applies wherever all the quantities that `holds` names have a value, but for those with a default.

    claim: what is true if it holds. Several limits may share one, and the worst of them counts.
    holds: a vectorised test, whose arguments are named as in the catalogue
    otherwise: the message, or a function from the table to it. In the text `{airspeed}` gives the row with
        its name and source, and `{airspeed:value}` the value alone.
    status: "fail" refuses the impossible, and "warn" warns of the unusual
    """

    claim: str
    holds: Callable[..., Any]
    otherwise: Message
    status: Literal["fail", "warn"] = "fail"

    @staticmethod
    def within(
        claim: str, measure: Callable[..., Any], possible: Ends, usual: Ends, otherwise: Message
    ) -> Iterator["Limit"]:
        """Two limits on one measure: it fails outside the possible range, and warns outside the usual."""

        def inside(low: float, high: float) -> Callable[..., Any]:
            return wraps(measure)(lambda **values: (low <= (found := measure(**values))) & (found <= high))

        yield Limit(claim, inside(*possible), otherwise)
        yield Limit(claim, inside(*usual), otherwise, "warn")

    @cached_property
    def names(self) -> dict[str, bool]:
        """Each quantity that it reads, and whether it can do without."""
        arguments = inspect.signature(self.holds).parameters.values()
        return {argument.name: argument.default is not argument.empty for argument in arguments}

    def applies(self, values: Mapping[str, Any]) -> bool:
        return all(optional or name in values for name, optional in self.names.items())

    def test(self, values: Mapping[str, Any]) -> Any:
        return self.holds(**{name: values[name] for name in self.names if name in values})

    def message(self, table: Table) -> str:
        if isinstance(self.otherwise, str):
            return self.otherwise.format_map({row.name: row for row in table})
        return self.otherwise(table)


def check_limits(limits: Iterable[Limit], table: Table) -> list[Check]:
    """One check for each claim that the table has the values to test."""
    values, checks = table.values(), dict[str, Check]()
    for limit in limits:
        if limit.applies(values):
            check = checks.setdefault(limit.claim, Check(limit.claim, "pass"))
            if check.status not in ("fail", limit.status) and not limit.test(values):
                checks[limit.claim] = Check(limit.claim, limit.status, limit.message(table))
    return list(checks.values())
