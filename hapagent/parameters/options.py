"""Inputs that are not quantities: switches, choices, files and seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from hapagent.errors import UsageError
from hapagent.outputs import as_output
from hapagent.parameters.paths import relative

#: Every option of a request by name, with its default where the user gave none.
Options = Mapping[str, Any]

_ON, _OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclass(frozen=True)
class Option:
    """A "file" to read and a "folder" to make are a Path, an "output" an `Output`, and a "list" texts.

    sets: the quantity that it gives, in place of any that a design has
    """

    name: str
    help: str
    type: Literal["switch", "file", "folder", "output", "text", "integer", "list"] = "switch"
    default: Any = None
    choices: tuple[str, ...] = ()
    sets: str | None = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def read(self, raw: Any) -> Any:
        """The checked value of what a user typed or a file stored."""
        value = self.default if raw is None else raw
        if self.type == "switch":
            said = str(value or False).strip().lower()
            if said not in _ON + _OFF:
                raise UsageError(f"{self.name} is true or false, not '{value}'.")
            return said in _ON
        if value is None:
            return None
        if self.type == "list":
            return [str(item) for item in (value if isinstance(value, list | tuple) else [value])] or None
        if self.type in ("file", "folder"):
            return Path(relative(Path(value).expanduser()))
        if self.type == "output":
            return as_output(value)
        if self.type == "integer" and not str(value).isdecimal():
            raise UsageError(f"{self.flag} takes a whole number from 0 up, not '{value}'.")
        if self.choices:
            spelled = "-".join(str(value).lower().replace("_", " ").split())
            for choice in (choice for choice in self.choices if choice.lower() == spelled):
                return choice
            raise UsageError(f"{self.flag} is one of {', '.join(self.choices)}, not '{value}'.")
        return int(value) if self.type == "integer" else value

    def sweep(self, raw: Any) -> list[Any] | None:
        """The values of a seed or choice that is swept, as `0:4`, `exact,qos` or a list; else None."""
        if self.type != "integer" and not self.choices:
            return None
        if isinstance(raw, str) and self.type == "integer" and raw.count(":") == 1:
            first, last = map(self.read, raw.split(":"))
            if not 0 <= last - first < 10_000:
                raise UsageError(f"{self.flag} takes a rising range of up to 10,000 values, not '{raw}'.")
            return list(range(first, last + 1))
        if isinstance(raw, str):
            raw = [item.strip() for item in raw.split(",")] if "," in raw else None
        return [self.read(item) for item in raw] if hasattr(raw, "__len__") and len(raw) else None
