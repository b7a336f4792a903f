"""An operation: a typed function, the ways to show its result, and what of it a model may use."""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar, cast

from hapagent.errors import HapagentError, UsageError

if TYPE_CHECKING:
    from pydantic import BaseModel

Function = TypeVar("Function", bound=Callable[..., Any])
_MODULES = {"data": "data", "text": "terminal"}  # where `shown_by` names none


@dataclass(frozen=True)
class Operation:
    """The function's docstring is a summary, any further paragraphs, and then lines of `argument: meaning`.

    shown_by: "module:name" in `hapagent.report`. NAME_data gives a result's JSON, and NAME_text its text.
        A NAME_reply in `report.for_model` gives a shorter JSON for a model.
    for_model: the arguments that a model may set; None if the operation is not offered to one
    guard: refuses a model's arguments for what their types cannot say
    failed: whether a result holds a failure, such as a check that did not pass
    """

    function: Callable[..., Any]
    shown_by: str
    for_model: tuple[str, ...] | None = None
    guard: Callable[[dict[str, Any]], None] = lambda arguments: None
    failed: Callable[[Any], bool] = lambda result: False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def summary(self) -> str:
        return " ".join(description(self.function).split("\n\n")[0].split())

    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments that a model may set, as flat and short as it can be."""
        schema = _arguments(self, self.for_model).model_json_schema()
        properties = {name: _flat(each) for name, each in schema["properties"].items()}
        return {"type": "object", "properties": properties, "required": schema.get("required", [])}

    def call(self, arguments: Mapping[str, Any], *, by_model: bool = True) -> Any:
        """Check JSON arguments, and run. Paths must lie in the project. Raises `HapagentError`.

        by_model: False lets a person, as in a browser, set every argument
        """
        from pydantic import ValidationError

        from hapagent.store.workspace import in_project

        if by_model and self.for_model is None:
            raise UsageError(f"Only a person can use {self.name}.")
        model = _arguments(self, self.for_model if by_model else None)
        try:
            checked = model.model_validate(arguments)
        except ValidationError as error:
            faults = dict.fromkeys(f"{(e['loc'] or ['arguments'])[0]}: {e['msg']}" for e in error.errors())
            takes = ", ".join(model.model_fields) or "no arguments"
            raise UsageError(f"{'; '.join(faults)}. {self.name} takes {takes}.") from None
        values = {name: getattr(checked, name) for name in checked.model_fields_set}
        values |= {name: in_project(value) for name, value in values.items() if isinstance(value, Path)}
        if by_model:
            self.guard(values)
        return with_arguments_in_errors(self.function)(**values)

    def data(self, result: Any) -> dict[str, Any]:
        """The document that `--json` prints. Write it with `report.data.to_json`."""
        return self._shown("data")(result)

    def text(self, result: Any, **options: Any) -> str:
        return self._shown("text")(result, **options)

    def reply(self, result: Any) -> dict[str, Any]:
        """Plain JSON for a model: bounded in size, with sources and cautions."""
        from hapagent.report import for_model
        from hapagent.report.data import to_json

        shorten = getattr(for_model, f"{self.shown_by.rpartition(':')[2]}_reply", self.data)
        reply = json.loads(to_json(shorten(result)))
        return reply | (
            {"cautions": list(map(without_flags, reply["cautions"]))} if "cautions" in reply else {}
        )

    def _shown(self, form: str) -> Callable[..., Any]:
        module, _, name = self.shown_by.rpartition(":")
        return resolve_name(f"hapagent.report.{module or _MODULES[form]}:{name}_{form}")


OPERATIONS: dict[str, Operation] = {}


def operation(shown_by: str, for_model: str | None = None, **more: Any) -> Callable[[Function], Function]:
    """Add a function to the registry. for_model: its argument names, between spaces."""

    def declare(function: Function) -> Function:
        offered = None if for_model is None else tuple(for_model.split())
        OPERATIONS[function.__name__] = Operation(function, shown_by, offered, **more)
        return function

    return declare


def description(function: Callable[..., Any]) -> str:
    return re.split(r"\n\w+: ", inspect.getdoc(function) or "")[0].strip()


def meanings(function: Callable[..., Any]) -> dict[str, str]:
    found = re.findall(r"(?m)^(\w+): (.+(?:\n .+)*)", inspect.getdoc(function) or "")
    return {name: " ".join(text.split()) for name, text in found}


def without_flags(text: str) -> str:
    """A message for Python or a tool, which have arguments where the command line has flags."""
    special = {"from": "source", "force": "force=True"}

    def argument(found: re.Match[str]) -> str:
        return f"`{special.get(found[1]) or found[1].replace('-', '_')}`" if found[1] else found[0]

    return re.sub(r"""['`]hapagent [^'`]*|"[^"]*"|(?<![\w/-])--([a-z][a-z0-9-]*)""", argument, text)


def with_arguments_in_errors(function: Function) -> Function:
    @wraps(function)
    def run(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except HapagentError as error:
            error.args = (without_flags(str(error)),)
            raise

    return cast(Function, run)


@cache
def _arguments(operation: Operation, names: tuple[str, ...] | None) -> type["BaseModel"]:
    from pydantic import ConfigDict, Field, create_model

    fields: dict[str, Any] = {
        name: (
            each.annotation,
            Field(
                ... if each.default is each.empty else each.default,
                description=meanings(operation.function).get(name),
            ),
        )
        for name, each in inspect.signature(operation.function).parameters.items()
        if (name in names if names is not None else each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL))
    }
    config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
    return create_model(operation.name, __config__=config, **fields)


def _flat(schema: dict[str, Any]) -> dict[str, Any]:
    """Of several types the first is named, since small models and some servers read no `anyOf`."""
    first = schema.get("anyOf", [{}])[0] | schema
    return {key: first[key] for key in ("type", "items", "enum", "description") if key in first}
