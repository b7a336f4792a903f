"""Tool calls in one shape, whether a server sends them as such or a model writes them as JSON."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from hapagent.agent.llm.form import BadReply, Message, json_object, without_thoughts

_JSON_FORM = 'Reply with one call, in JSON only: {"name": TOOL, "arguments": {...}}. The tools:'


def with_calls(said: Message, turn: int) -> Message:
    """The message as it goes back to the server. It has `tool_calls` only if it makes some."""
    content, calls = without_thoughts(said.get("content", "")), said.get("tool_calls")
    if not calls:
        with suppress(BadReply, KeyError):
            written = json_object(content)
            content, calls = "", [{"function": {key: written[key] for key in ("name", "arguments")}}]
    message = {**said, "role": "assistant", "content": content}
    message.pop("tool_calls", None)
    for index, call in enumerate(calls or ()):
        name, arguments = call["function"]["name"], call["function"].get("arguments") or {}
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        own = {"id": call.get("id") or f"call{turn:03}{index:02}", "type": "function"}
        function = {"name": str(name), "arguments": text}
        message.setdefault("tool_calls", []).append(call | own | {"function": function})
    return message


def as_json_form(messages: Sequence[Message], tools: list[dict[str, Any]]) -> list[Message]:
    """The same exchange for a server without tools: they join the rules, and results come from the user."""
    rules, *rest = messages
    plain = [
        {"role": "system", "content": "\n".join([rules["content"], _JSON_FORM, *map(json.dumps, tools)])}
    ]
    for message in rest:
        functions = [call["function"] for call in message.get("tool_calls", ())]
        calls = [f'{{"name": {json.dumps(f["name"])}, "arguments": {f["arguments"]}}}' for f in functions]
        role = "assistant" if message["role"] == "assistant" else "user"
        plain.append({"role": role, "content": "\n".join(calls) or message["content"]})
    return plain
