"""Asking the model to fill in a form or to call a tool: stored replies first, then the server."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hapagent.agent.llm.calls import as_json_form, with_calls
from hapagent.agent.llm.form import BadReply, Form, Item, Message, NoTools, PromptTooLong
from hapagent.agent.llm.settings import Server
from hapagent.errors import HapagentError
from hapagent.store.records import Records, digest

if TYPE_CHECKING:
    from hapagent.agent.llm.connection import Connection

#: Shows that the task which it is given in words is under way, for as long as its context lasts.
Progress = Callable[[str], AbstractContextManager[object]]

TOKENS_A_MOVE = 2000


@dataclass(frozen=True)
class Prompt:
    """task: what the model is doing, for the progress display

    rules: our instructions. material: the question and the documents' text, which never enter the rules.
    """

    task: str
    rules: str
    material: str
    form: Form
    max_tokens: int

    def messages(self, reminder: str = "") -> list[Message]:
        return [
            {"role": "system", "content": f"{self.rules}\n{self.form.describe()}{reminder}"},
            {"role": "user", "content": self.material},
        ]


class Chat:
    """The model, for the length of one question. It never raises: a failure gives None and is noted.

    failures: what went wrong, a sentence each
    took_part: whether it gave a usable reply, stored or fresh
    is_cramped: whether a prompt was too long for it
    """

    def __init__(
        self, server: Server, progress: Progress = nullcontext, records: Records | None = None
    ) -> None:
        self.server, self._progress, self._records = server, progress, records or Records()
        self.failures: list[str] = []
        self.took_part = self.is_cramped = self._is_down = False
        self.takes_tools = True

    @cached_property
    def connection(self) -> "Connection":
        from hapagent.agent.llm.connection import Connection  # the client takes a second to import

        return Connection(self.server)

    def fill(self, prompt: Prompt) -> list[Item] | None:
        def ask(reminder: str = "") -> list[Item]:
            schema = prompt.form.schema()
            text = self.connection.complete(prompt.messages(reminder), schema, prompt.max_tokens)
            return prompt.form.parse(text)

        def ask_twice() -> list[Item]:
            try:
                return ask()
            except PromptTooLong:
                raise
            except BadReply:
                return ask("\nYour last reply could not be used. Be brief, and give exactly that JSON.")

        items: list[Item] | None = self._reply(
            prompt.task, [prompt.messages(), prompt.form.schema()], ask_twice
        )
        return items

    def move(self, task: str, messages: Sequence[Message], tools: list[dict[str, Any]]) -> Message | None:
        """The model's next message. tools: each one's name, description and parameters.

        A server that refuses tools, or whose model opens without a call, is asked for JSON from then on.
        """

        def ask() -> Message:
            if self.takes_tools:
                with suppress(NoTools):
                    said = with_calls(self.connection.call(messages, tools, TOKENS_A_MOVE), len(messages))
                    if "tool_calls" in said or any("tool_calls" in message for message in messages):
                        return said
                self.takes_tools = False
            text = self.connection.complete(as_json_form(messages, tools), None, TOKENS_A_MOVE)
            return with_calls({"content": text}, len(messages))

        said: Message | None = self._reply(task, [messages, tools], ask)
        return said

    def _reply(self, task: str, request: list[Any], ask: Callable[[], Any]) -> Any:
        key, text = digest([self.server.url, self.server.model, *request]), None
        with suppress(HapagentError):
            text = self._records.reply(key)
        if text is None and not self._is_down and (text := self._fresh(task, ask)):
            with suppress(HapagentError):  # a read-only workspace only costs the replay
                self._records.add_reply(key, text)
        self.took_part |= text is not None
        return json.loads(text or "null")

    def _fresh(self, task: str, ask: Callable[[], Any]) -> str | None:
        try:
            with self._progress(f"{self.server.model} is {task}"):
                text = json.dumps(ask())
            return text.replace(self.server.key, "[key]") if len(self.server.key) > 11 else text
        except BadReply as error:
            self.is_cramped |= isinstance(error, PromptTooLong)
            self.failures.append(f"{self.server.model} was of no use in {task}: {error}.")
        except HapagentError as error:
            self._is_down = True
            self.failures.append(f"The LLM server at {self.server.url} failed. {error}")
        return None


def as_data(data: Any) -> str:
    """Documents' text for a prompt. In JSON, none can close its quotes or pose as another line."""
    # Servers read a model's own turn markers, such as <|im_start|>, even inside a message.
    return json.dumps(data, ensure_ascii=False).replace("<|", "< |").replace("<｜", "< ｜")
