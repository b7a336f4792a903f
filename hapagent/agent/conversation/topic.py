"""What a conversation is about: all that a follow-up may leave unsaid."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hapagent.agent.questions.fitting import Scenario
from hapagent.agent.questions.forms import FORM_OPTIONS, Form
from hapagent.engine.request import Request
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, describe_given, given_text, read_given


@dataclass(frozen=True)
class Topic:
    """Plain data, so that it can be stored with each turn.

    study, gives: what the last answer was about. opening: the question that began it.
    values: what the user has set, as text in SI
    document, others: whose design answered, and whose would fit too. table: the last answer's.
    source, start_table, params: what the user chose to start from
    """

    study: str | None = None
    gives: list[str] = field(default_factory=list)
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

    def scenario(self, standing: Mapping[str, Any]) -> Scenario:
        """standing: quantities and options by name, which hold where the conversation has set none"""
        inputs = {name: raw for name, raw in standing.items() if raw is not None and raw is not False}
        texts = {name: raw for name, raw in inputs.items() if name in CATALOGUE} | self.values
        options = {name: raw for name, raw in inputs.items() if name not in CATALOGUE} | self.options
        own = {name: options.pop(name) for name in FORM_OPTIONS if name in self.options}
        form = Form(self.study, tuple(self.gives), own) if self.study else None
        return Scenario(
            form, {name: read_given(CATALOGUE[name], raw) for name, raw in texts.items()}, options
        )

    def giving(self, values: Mapping[str, Given]) -> "Topic":
        return replace(self, values=self.values | {name: given_text(given) for name, given in values.items()})

    def after(self, request: Request, gives: tuple[str, ...]) -> "Topic":
        """Options that this request has no use for stay, unless they said what to give or to write."""
        own = {option.name: option.type for option in request.study.options}
        options = {name: value for name, value in self.options.items() if name not in FORM_OPTIONS}
        for name, value in request.options.items():
            if own[name] == "file" and value is not None:
                options[name] = os.path.abspath(os.path.expanduser(value))
            elif own[name] != "output" and value is not None:
                options[name] = value if isinstance(value, list | tuple) else str(value)
        if "latitude" in request.values:
            options.pop("place", None)
        return replace(self, study=request.study.name, gives=list(gives), options=options)

    def describe(self, names: list[str]) -> str:
        parameters = [CATALOGUE[name] for name in names]
        return ", ".join(
            f"{p.label} {describe_given(p, read_given(p, self.values[p.name]))}" for p in parameters
        )
