"""The registry's operations as one turn's tools. No input reaches one before its origin is checked."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.direct import wanted_study
from hapagent.agent.llm.origins import Basis, Origins, Unsourced, is_expression
from hapagent.agent.llm.quoting import QUOTE
from hapagent.engine.request import QUERY_OPTIONS
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.operations import TOOLS, Operation
from hapagent.parameters.catalogue import find_parameter
from hapagent.parameters.given import describe_given, read_given
from hapagent.parameters.options import Option
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import TARGET, Row, Table
from hapagent.parameters.units import YES_NO
from hapagent.store.records import Records
from hapagent.studies.cfd import audit
from hapagent.studies.cfd.plan import PLAN_PARAMETERS
from hapagent.studies.study import Study
from hapagent.validators.gate import check_table

PROPOSED = "proposed by the LLM, and not approved"
_CONDITION = re.compile(r"([^<>=≤≥]+)([<>=≤≥]+)(.+)", re.DOTALL)


@dataclass(frozen=True)
class Setting:
    """What the user has fixed for the turn.

    approves: given a parameter's name and a reading of it in words, says whether a person allows it
    design, table, params: what each solve starts from. inputs: flags, which override the model.
    last_table: that of the conversation's last answer
    """

    approves: Callable[[str, str], bool] = lambda name, reading: False
    design: str | None = None
    table: int | None = None
    params: Sequence[Path] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)
    last_table: int | None = None


@dataclass
class _Inputs:
    """given: as the operation takes them. rows: how the answer's table is to show their origins."""

    given: dict[str, Any] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    basis: Basis = field(default_factory=Basis)


class Toolbox:
    """answers: by their names, r1 and on. steps: what was done. waiting: what needs a person's approval."""

    def __init__(self, question: str, setting: Setting) -> None:
        runs = [run for run in Records().runs() if run.table_number == setting.last_table]
        self.setting, self.last_run = setting, runs[-1] if runs else None
        self.origins = Origins([*(run.asked for run in runs[-1:]), question])
        self.answers: dict[str, Answer] = {}
        self.steps: list[str] = []
        self.waiting: list[str] = []
        self._library = Library()
        self.files = [record.name for record in self._library.documents()]
        self.tools = {
            name: tool
            for name, tool in TOOLS.items()
            if self.files or not tool.function.__module__.endswith("documents")
        }

    def call(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The tool's reply for the model. Raises `HapagentError`."""
        if name not in self.tools:
            raise UsageError(f"There is no such tool. Use one of: {', '.join(self.tools)}, answer, decline.")
        tool = self.tools[name]
        if "given" in (tool.for_model or ()):
            return self._compute(tool, arguments)
        reply = tool.reply(tool.call(arguments))
        shown = [file for file in self.files if repr(file)[1:-1] in repr(reply)]
        self.origins.documents |= {
            f: self._library.document(f) for f in shown if f not in self.origins.documents
        }
        said = ", ".join(f'"{value}"' for value in arguments.values())
        self.steps.append(f"{name.replace('_', ' ')} {said}".strip())
        return reply

    def _compute(self, tool: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
        own = {key: value for key, value in arguments.items() if key in (tool.for_model or ())}
        given, want = own.pop("given", None) or {}, own.get("want", "")
        if not isinstance(given, dict) or not isinstance(want, str | list):
            raise UsageError("want is a list of names, and given an object of values by name.")
        given = given | {key: value for key, value in arguments.items() if key not in (*own, "given")}
        names = want if isinstance(want, str) else ",".join(map(str, want))
        finding = {"find": str(given.get("find") or "")}
        study = wanted_study(names, finding) if tool.name == "solve" else audit.STUDY
        inputs = self._checked(study, given)
        tool.guard({"given": inputs.given})
        if tool.name == "solve":
            own = {"want": names, "design": self._design(own.get("design"))}
        flags = {
            name: raw for name, raw in self.setting.inputs.items() if raw is not None and raw is not False
        }
        answer = tool.function(
            given=inputs.given | flags, table=self.setting.table, params=self.setting.params, **own
        )
        shown = [
            replace(inputs.rows[row.name], value=row.value)
            for row in answer.table
            if row.name in inputs.rows.keys() - flags.keys() and row.note != TARGET
        ]
        answer = replace(answer, table=answer.table.with_rows(shown))
        if any(row.note == PROPOSED for row in shown):  # so that no reply or solve can take a number from it
            name = self.origins.add_result(Table(), {}, inputs.basis)
        else:
            values = answer.table.with_defaults(answer.values if answer.sweep is None else ())
            name = self.origins.add_result(values, {**answer.results, **_curve(answer)}, inputs.basis)
        self.answers[name] = answer
        said = "; ".join(
            f"{key} = {value}" for key, value in (given | own).items() if value is not None and key != "want"
        )
        step = [
            f"{name}: {tool.name.replace('_', ' ')} {names}".strip(),
            f"({said}).",
            answer.outcome.headline,
        ]
        step += [f"Its {row.parameter.label} is {PROPOSED}." for row in shown if row.note == PROPOSED]
        self.steps.append(" ".join(step + answer.warnings * (study is audit.STUDY)))
        return {"result": name, **tool.reply(answer)}

    def _design(self, named: Any) -> str | None:
        """The model may choose a design only where the user has not."""
        is_chosen = self.setting.design or self.setting.params or self.setting.table is not None
        return self.setting.design if is_chosen and not self._is_named(named) else named and str(named)

    def _is_named(self, design: Any) -> bool:
        stem = re.split(r"[\W_]+", Path(str(design or "")).stem)
        return any(len(word) > 3 and word.lower() in self.origins.words.lower() for word in stem)

    def _checked(self, study: Study, given: Mapping[str, Any]) -> _Inputs:
        options, inputs = {option.name: option for option in study.options}, _Inputs()
        for key, raw in given.items():
            if raw is None or raw == "":
                continue
            if option := options.get(key.replace("-", "_")):
                inputs.given[option.name] = self._option(study, option, raw, inputs)
            else:
                parameter = find_parameter(key)
                text = "; ".join(map(str, raw)) if isinstance(raw, list) else str(raw)
                inputs.given[parameter.name] = self._value(study, parameter, text.strip(), inputs)
        return inputs

    def _option(self, study: Study, option: Option, raw: Any, inputs: _Inputs) -> Any:
        if option.name == "where":
            return [self._condition(study, text, inputs) for text in option.read(raw) or ()]
        if option in QUERY_OPTIONS or option.type == "switch" or option.choices:
            return ",".join(map(str, raw)) if isinstance(raw, list) else raw
        if study is not audit.STUDY:
            self.origins.require_words(str(raw), inputs.basis)
        return str(raw)

    def _condition(self, study: Study, text: str, inputs: _Inputs) -> str:
        match = _CONDITION.fullmatch(text)
        if not match or (parameter := study.quantity(match[1])).kind is YES_NO:
            return text
        value = self._value(study, parameter, match[3].strip(), _Inputs(basis=inputs.basis))
        return f"{match[1]}{match[2]}{value}"

    def _value(self, study: Study, parameter: Parameter, text: str, inputs: _Inputs) -> Any:
        name, text = parameter.name, re.sub(r"^\{(.*)\}$", r"\1", text)
        if (quote := QUOTE.fullmatch(text)) and "]]" not in quote[1]:
            inputs.rows[name] = self._cited(parameter, quote[1], inputs.basis)
            return inputs.rows[name].value
        try:
            value = self.origins.given(parameter, text, inputs.basis)
            if QUOTE.search(text):
                reason = Refusal(f"Code cannot confirm that '{text}' is the {parameter.label}.")
                self._ask_person(name, f"{name} {describe_given(parameter, value)}, as {text}", reason)
        except Unsourced as error:
            if is_expression(text):
                raise
            if study is audit.STUDY and name in PLAN_PARAMETERS:
                inputs.rows[name] = Row(name, 0, "assumed", note=PROPOSED)
                return text
            self._ask_person(name, f"{name} {describe_given(parameter, read_given(parameter, text))}", error)
            inputs.rows[name] = Row(name, 0, "user", note="the LLM's value, which you approved")
        if not is_expression(text):
            return text
        inputs.rows[name] = Row(name, 0, "user", note=f"worked out as {text}")
        return value

    def _cited(self, parameter: Parameter, written: str, basis: Basis) -> Row:
        value, source = self.origins.quoted_value(written, basis, parameter.kind)
        row = Row(parameter.name, value.number, "document", source)
        failed = [
            c for c in check_table(Table((row,)), self.origins.documents.__getitem__) if c.status == "fail"
        ]
        for check in failed:
            if not check.held:
                raise Refusal(check.message)
            self._ask_person(row.name, f'{row} from "{source.quote}"', Refusal(check.message))
        return replace(row, approved=bool(failed))

    def _ask_person(self, name: str, reading: str, reason: Refusal) -> None:
        if not self.setting.approves(name, reading):
            self.waiting.append(
                f"Not used: only the LLM vouches for {reading}. To use it, add --approve {name}."
            )
            raise Refusal(
                f"{reason} Copy the user's own number and unit, use a result or a quote, or leave it out. "
                "Anything else waits for a person's approval."
            )


def _curve(answer: Answer) -> dict[str, Any]:
    """The columns of a study's own curve, such as power against airspeed."""
    points = answer.results.get("curve")
    return {key: [point[key] for point in points] for key in points[0]} if isinstance(points, list) else {}
