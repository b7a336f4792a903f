"""What a search must meet: `drag<=900N`, `snr=10dB`, `feasible`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from hapagent.errors import UsageError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import COUNT, YES_NO


@dataclass(frozen=True)
class Condition:
    name: str
    sign: Literal["<=", ">=", "="]
    value: float

    def excess(self, found: Any) -> Any:
        """How far a value is from meeting it, in parts of the limit. It is 0 or less where that is met."""
        gap = (found - self.value) / (abs(self.value) or 1)
        return abs(gap) if self.sign == "=" else gap if self.sign == "<=" else -gap

    def __str__(self) -> str:
        parameter = CATALOGUE[self.name]
        if parameter.kind is YES_NO:
            return f"{'not ' * (not self.value)}{parameter.label}"
        word = {"<=": "at most ", ">=": "at least ", "=": ""}[self.sign]
        return f"{parameter.label} {word}{parameter.format(self.value)}"


def read_condition(text: str, find: Callable[[str], Parameter]) -> Condition:
    """find: gives the quantity that a name stands for"""
    name, *rest = re.split(r"(<=?|>=?|==?)", text.replace("≤", "<=").replace("≥", ">="), maxsplit=1)
    parameter = find(name.strip())
    if parameter.kind is YES_NO:
        if rest and rest[1].strip().lower() not in ("true", "yes", "1", "false", "no", "0"):
            raise UsageError(f"{parameter.name} is true or false, not '{rest[1]}'.")
        denied = rest and rest[1].strip().lower() in ("false", "no", "0")
        return Condition(parameter.name, "<=", 0) if denied else Condition(parameter.name, ">=", 1)
    if not rest:
        raise UsageError(f"'{text}' sets no limit. Write it as '{parameter.name}<=VALUE', or with >= or =.")
    sign, value = rest[0][0], parameter.parse(rest[1])
    if parameter.kind is COUNT and rest[0] in ("<", ">"):
        value += 1 if sign == ">" else -1
    return Condition(parameter.name, "<=" if sign == "<" else ">=" if sign == ">" else "=", value)
