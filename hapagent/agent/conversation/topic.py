"""What a conversation is about: all that a follow-up may leave unsaid."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hapagent.agent.conversation.ask import input_names
from hapagent.agent.questions.subject import RESULT, input_name
from hapagent.engine.request import QUERY_OPTIONS, Request
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import describe_given, given_text, read_given
from hapagent.studies import load_study


@dataclass(frozen=True)
class Topic:
    """Plain data, so that it can be stored with each turn.

    opening: the question that began it. values: what the user has set, as text in SI.
    document, others: whose design answered, and whose would fit too. table: the last answer's.
    source, start_table, params: what the user chose to start from
    """

    study: str | None = None
    opening: str = ""
    values: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    document: str | None = None
    others: list[str] = field(default_factory=list)
    table: int | None = None
    source: str | None = None
    start_table: int | None = None
    params: list[str] = field(default_factory=list)

    def afresh(self) -> "Topic":
        """Only the choice of a design outlasts a new question."""
        return Topic(source=self.source, start_table=self.start_table, params=self.params)

    def without(self, names: list[str]) -> "Topic":
        values = {name: text for name, text in self.values.items() if name not in names}
        return replace(self, values=values, options={n: v for n, v in self.options.items() if n not in names})

    def outdated_by(self, request: Request) -> list[str]:
        """The user's earlier values that this request asks for, or that depend on one which it changes."""
        asked = input_name(request.options.get(RESULT) or "")
        changed = {
            name for name, given in request.values.items() if given_text(given) != self.values.get(name)
        }
        return [
            n
            for n in self.values
            if n not in request.values and (n == asked or changed.intersection(CATALOGUE[n].depends_on))
        ]

    def under(self, request: Request, standing: Mapping[str, Any]) -> Request:
        """The request, over the earlier values and options that its study takes, over the standing inputs."""
        study = request.study
        earlier = load_study(self.study).options if self.study else ()
        shared = {option.name for option in study.options if option in earlier and option.type != "output"}
        if study.name != self.study:
            shared -= {option.name for option in QUERY_OPTIONS}
        below = Request(study).with_inputs(
            {name: raw for name, raw in standing.items() if name in input_names(study)}
            | {name: text for name, text in self.values.items() if name in study.parameters}
            | {name: value for name, value in self.options.items() if name in shared}
        )
        return replace(
            request, values={**below.values, **request.values}, options={**below.options, **request.options}
        )

    def after(self, request: Request) -> "Topic":
        files = {option.name for option in request.study.options if option.type == "file"}
        return replace(
            self,
            study=request.study.name,
            values=self.values | {name: given_text(given) for name, given in request.values.items()},
            options={
                name: os.path.abspath(os.path.expanduser(value))
                if name in files
                else value
                if isinstance(value, list | tuple)
                else str(value)
                for name, value in request.options.items()
                if value is not None
            },
        )

    def describe(self, names: list[str]) -> str:
        parameters = [CATALOGUE[name] for name in names]
        return ", ".join(
            f"{p.label} {describe_given(p, read_given(p, self.values[p.name]))}" for p in parameters
        )
