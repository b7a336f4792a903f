"""Reading a model's reply, and the form that it fills in: a list of records whose fields are text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hapagent.errors import HapagentError

Item = dict[str, str]
Message = dict[str, Any]

_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)


class BadReply(HapagentError):
    """The server answered, but with nothing that can be used."""


class PromptTooLong(BadReply):
    """The server cut the prompt, or turned it down for its length."""


class NoTools(BadReply):
    """The server or its model takes no tools."""


def without_thoughts(content: str) -> str:
    return _THOUGHTS.sub("", content).strip()


def json_object(content: str) -> dict[str, Any]:
    """Only JSON that is whole is read: a reply that ends inside a number must not give a shorter one."""
    if not (text := without_thoughts(content)):
        raise BadReply("its reply was blank")
    try:
        return dict(json.loads(text[text.find("{") : text.rfind("}") + 1]))
    except (ValueError, RecursionError):
        raise BadReply("its reply was not whole JSON") from None


@dataclass(frozen=True)
class Form:
    """key: the list's name. most: the longest list to ask for.

    fields: what each holds, in words or by an example
    choices: the values that a field may take. A server need not enforce them, so callers check.
    """

    key: str
    fields: Mapping[str, str]
    most: int
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def describe(self) -> str:
        """For the prompt, since some servers never show the schema to the model."""
        return f"Reply in JSON only, in this form: {json.dumps({self.key: [self.fields]})}"

    def schema(self) -> dict[str, Any]:
        """Without references, which llama.cpp follows only in part."""
        fields = {
            name: {"type": "string", **({"enum": list(self.choices[name])} if name in self.choices else {})}
            for name in self.fields
        }
        return _object({self.key: {"type": "array", "items": _object(fields), "maxItems": self.most}})

    def parse(self, content: str) -> list[Item]:
        items = json_object(content).get(self.key)
        if not isinstance(items, list) or not all(map(self._fits, items)):
            raise BadReply("its reply did not have the form asked for")
        return [{name: _text(item[name]) for name in self.fields} for item in items]

    def _fits(self, item: Any) -> bool:
        return isinstance(item, dict) and not any(
            isinstance(item.get(name, []), list | dict) for name in self.fields
        )


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def _text(value: Any) -> str:
    return "" if value is None else " ".join(str(value).encode(errors="replace").decode().split())
