"""Requests to an OpenAI-compatible server: its dialect, its failures, and what it must not be sent."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from hapagent.agent.llm.form import BadReply, Message, NoTools, PromptTooLong
from hapagent.agent.llm.settings import Server
from hapagent.errors import HapagentError

RETRY_WAITS_S = (0.5, 2.0)
LONGEST_WAIT_S = 20.0
CONNECT_S = 10.0
MAX_REPLY_BYTES = 4_000_000
THINKING_TOKENS = 8_000
LEAST_CONTEXT = 120  # tokens. A server that counts fewer is not counting.
CONTEXT_SIZES = [2**power for power in range(8, 18)]

_SENT_HEADERS = ("host", "accept", "content-", "user-agent", "x-stainless-")  # the last are the client's own
_BUSY = (408, 429, 500, 502, 503, 504, 529)
_RAN_OUT = re.compile(r"could not finish|limit was reached", re.IGNORECASE)
_NO_TOOLS = re.compile(r"\btool", re.IGNORECASE)  # llama.cpp says so with status 500, OpenRouter with 404
_TOO_MANY = re.compile(
    r"context (length|window|size)|max_\w*tokens.*(too large|range|exceed|at most|less than|>)", re.IGNORECASE
)
_ADVICE = {
    401: "It wants a key, or another one. A key goes only to the URL that it was set with: set "
    "HAPAGENT_LLM_URL and HAPAGENT_LLM_KEY together, or run 'hapagent llm setup --key'.",
    402: "Check the account's balance.",
    403: "The key may not use this model.",
    404: "Check the model's name, and that the URL ends as the server wants, usually in /v1.",
    429: "Wait, or check the account's quota.",
}

#: Gives the part of a request that says what form the reply takes.
_Shape = Callable[[], dict[str, Any]]


class ServerFailure(HapagentError):
    """The server cannot be used now."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class _Function(BaseModel):
    name: str
    arguments: Any = ""


class _Call(BaseModel, extra="allow"):  # Gemini wants its thought's signature back
    id: str | None = None
    function: _Function


class _Said(BaseModel):
    content: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: str | None = None  # DeepSeek wants it back beside its calls


class _Choice(BaseModel):
    message: _Said = _Said()  # Gemini leaves it out if thinking took every token
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Error(BaseModel):
    code: int | str | None = None
    message: str = ""


class _Errors(BaseModel):
    """OpenRouter sends an error with status 200, at the top of the reply or in a choice."""

    error: _Error | None = None
    choices: list["_Errors"] | None = None


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model] | None


class Connection:
    """It learns from a server's refusals which dialect that server speaks, and keeps to it."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.formats = ["json_schema", "json_object", "text"]
        self._limit_name = "max_tokens"
        self._thinking_tokens: int | None = None  # room beside the reply's own; None until a reply runs out
        self._sampling: dict[str, Any] = {"temperature": 0}

    @cached_property
    def _client(self) -> openai.OpenAI:
        server = self.server
        is_local = urlsplit(server.url).hostname in ("localhost", "127.0.0.1", "::1")  # so no proxy is used
        return openai.OpenAI(
            base_url=server.url,
            api_key="none",  # or it would take OPENAI_API_KEY
            timeout=openai.Timeout(server.timeout, connect=min(CONNECT_S, server.timeout)),
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=not is_local, event_hooks={"request": [self._set_headers]}
            ),
        )

    def models(self) -> list[str]:
        listed = _read(_Models, self._body(lambda: self._client.models.with_streaming_response.list()))
        return [model.id for model in listed.data or ()]

    def complete(self, messages: Sequence[Message], schema: dict[str, Any] | None, max_tokens: int) -> str:
        """A reply in JSON, as text. With no schema, it may be any object."""

        def shape() -> dict[str, Any]:
            if self.formats[0] == "json_schema" and schema:
                named = {"name": "reply", "strict": True, "schema": schema}
                return {"response_format": {"type": "json_schema", "json_schema": named}}
            return {} if self.formats[0] == "text" else {"response_format": {"type": "json_object"}}

        return self._whole_reply(messages, shape, max_tokens).content or ""

    def call(self, messages: Sequence[Message], tools: list[dict[str, Any]], max_tokens: int) -> Message:
        """The model's message, with its tool calls. Raises `NoTools` if the server takes none."""
        offered = {"tools": [{"type": "function", "function": tool} for tool in tools]}
        return self._whole_reply(messages, lambda: offered, max_tokens).model_dump(exclude_none=True)

    def _whole_reply(self, messages: Sequence[Message], shape: _Shape, max_tokens: int) -> _Said:
        """The reply, if the model saw the whole prompt and ended its reply itself."""
        completion = self._negotiate(messages, shape, max_tokens)
        _require_whole_prompt(messages, completion.usage.prompt_tokens if completion.usage else None)
        choice = completion.choices[0]
        if choice.finish_reason != "length":
            return choice.message
        self._make_room_to_think()
        return self._whole_reply(messages, shape, max_tokens)

    def _make_room_to_think(self) -> None:
        """Some models think out of sight, so any reply that runs out gets this, once."""
        if self._thinking_tokens is not None:
            raise BadReply("its reply was cut off")
        self._thinking_tokens = THINKING_TOKENS

    def _negotiate(self, messages: Sequence[Message], shape: _Shape, max_tokens: int) -> _Completion:
        def create() -> AbstractContextManager[Any]:
            request = self._sampling | shape()
            if self._limit_name:
                request[self._limit_name] = max_tokens + (self._thinking_tokens or 0)
            request |= {"model": self.server.model, "messages": messages}
            return self._client.chat.completions.with_streaming_response.create(**request)

        while True:
            try:
                return _read(_Completion, self._body(create))
            except ServerFailure as failure:
                if "tools" in shape() and failure.status != 401 and _NO_TOOLS.search(str(failure)):
                    raise NoTools from None
                if failure.status not in (400, 422) or not self._adapt(str(failure), "tools" in shape()):
                    raise

    def _adapt(self, complaint: str, has_tools: bool) -> bool:
        """Give up the part of the request that the server turned down. False if none is left."""
        if _RAN_OUT.search(complaint):
            self._make_room_to_think()
        elif _TOO_MANY.search(complaint):
            if not self._limit_name:
                raise PromptTooLong(f"the prompt is too long for it. {complaint.rstrip('.')}")
            self._limit_name = ""  # with no limit, a server allows what its context has left
        elif "max_completion_tokens" in complaint and self._limit_name == "max_tokens":
            self._limit_name = "max_completion_tokens"
        elif "temperature" in complaint and self._sampling:
            self._sampling = {}
        elif has_tools:
            raise NoTools
        elif len(self.formats) > 1:
            del self.formats[0]
        else:
            return False
        return True

    def _body(self, send: Callable[[], AbstractContextManager[Any]]) -> bytes:
        """A busy server is tried again. A slow one is not, since it would be as slow again."""
        waits = list(RETRY_WAITS_S)
        while True:
            try:
                body = self._receive(send)
                if not (inside := _error_in(body)):
                    return body
                status = int(str(inside.code)) if str(inside.code).isdecimal() else 502
                said, headers = inside.message, {}
            except openai.APIStatusError as error:
                status, headers = error.status_code, dict(error.response.headers)
                said = str(
                    (error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
                    or ""
                )
            if status not in _BUSY or not waits:
                raise ServerFailure(self._explain(status, said, headers), status)
            wait, asked = waits.pop(0), headers.get("retry-after", "")
            time.sleep(min(float(asked), LONGEST_WAIT_S) if asked.isdecimal() else wait)

    def _receive(self, send: Callable[[], AbstractContextManager[Any]]) -> bytes:
        """The time-out covers the whole reply: a server may keep a line open by sending blanks."""
        deadline, body = time.monotonic() + self.server.timeout, bytearray()
        try:
            with send() as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline or len(body) > MAX_REPLY_BYTES:
                        break
                else:
                    return bytes(body)
            cause = "its reply did not end"
        except openai.APIStatusError:
            raise
        except Exception as error:  # the client wraps only some of its transport's errors
            cause = self._quoted(str(error.__cause__ or error))
        if time.monotonic() > deadline:
            raise ServerFailure(
                f"No whole reply came in {self.server.timeout:g} s. HAPAGENT_LLM_TIMEOUT can allow more."
            )
        raise ServerFailure(
            f"The connection failed ({cause}). Check the URL, and that the server is running."
        )

    def _explain(self, status: int, said: str, headers: dict[str, str]) -> str:
        if 300 <= status < 400:
            target = self._quoted(headers.get("location", "another address"))
            return f"It redirects to {target}, which is not followed. Set that URL if you trust it."
        said = f': "{self._quoted(said)}"' if said and status != 401 else ""  # a 401 may quote the key
        return f"It answered with status {status}{said}. {_ADVICE.get(status, '')}".strip()

    def _quoted(self, text: str) -> str:
        return " ".join((text.replace(self.server.key, "[key]") if self.server.key else text).split())[:240]

    def _set_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which were set for another server."""
        for name in [name for name in request.headers if not name.startswith(_SENT_HEADERS)]:
            del request.headers[name]
        if self.server.key:
            request.headers["authorization"] = f"Bearer {self.server.key}"


def _error_in(body: bytes) -> _Error | None:
    try:
        reply = _Errors.model_validate_json(body)
    except ValidationError:
        return None
    return next((part.error for part in (reply, *(reply.choices or ())) if part.error), None)


def _read(shape: Any, body: bytes) -> Any:
    try:
        return shape.model_validate_json(body)
    except ValidationError:
        raise ServerFailure("Its answer is not that of an OpenAI-compatible server. Check the URL.") from None


def _require_whole_prompt(messages: Sequence[Message], counted: int | None) -> None:
    """Ollama cuts a prompt that overflows its context and answers as usual. Only its count of tokens tells.

    Every word, short number and run of signs is at least one token for any model. A slighter cut shows as a
    count that is a context's size.
    """
    least = sum(len(re.findall(r"[A-Za-z]+|\d{1,3}|[^\w\s]+", each["content"])) for each in messages)
    if not counted or counted < LEAST_CONTEXT:
        return
    if counted < 0.9 * least or (counted in CONTEXT_SIZES and counted < 2 * least):
        raise PromptTooLong(
            f"the server cut the prompt to {counted} tokens; give it a larger context "
            "(for Ollama, OLLAMA_CONTEXT_LENGTH)"
        )
