"""The actions of the design view."""

import base64
import io
import math
from contextlib import suppress
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.agent.designs import OPERATING_POINT, Revision
from hapagent.agent.versions import save_run
from hapagent.errors import HapagentError
from hapagent.operations import OPERATIONS, computing, documents, stored
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, given_text, read_given
from hapagent.report.data import answer_data, asked_data, to_json
from hapagent.report.rerun import rerun_command
from hapagent.report.tidy import write_csv
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.studies.result_keys import BY_KEY, format_result, split_key
from hapagent.studies.summaries.changes import Difference, differences
from hapagent.validators.gate import TableRefusal
from hapagent.web.channel import Channel
from hapagent.web.library import row_view


class Case(BaseModel):
    """What the view shows. design: a saved design or a document. table: the one that a question left."""

    want: str = ""
    design: str | None = None
    table: int | None = None
    given: dict[str, str | bool | list[str | int]] = {}
    rank: bool = False

    def inputs(self) -> dict[str, Any]:
        """Like a model, the page may name a file of the project to read, and none to write."""
        given = dict(self.given)
        OPERATIONS["solve"].guard({"given": given})
        return given

    def solve(self) -> Answer:
        design = self.design if self.table is None else None
        return computing.solve(self.want, self.inputs(), design=design, table=self.table, rank=self.rank)


def choices(channel: Channel) -> dict[str, Any]:
    """What the menus offer."""
    return {
        "studies": [{"name": name, "summary": load_study(name).summary} for name in STUDY_NAMES],
        "quantities": {
            each.name: {"label": each.label, "description": each.description, "kind": each.kind.name}
            for each in computing.quantities()
        },
        "documents": [record.name for record in documents.documents()],
        "designs": [str(each) for each in reversed(stored.list_designs())],
        "default": (default := stored.default_design()) and str(default),
    }


def solve(channel: Channel, case: Case, versus: Case | None = None) -> None:
    channel.tell(blank=_form(case.want))  # to edit, if this is stopped before its answer
    try:
        answer = case.solve()
    except HapagentError as error:
        rows = error.table if isinstance(error, TableRefusal) else ()
        channel.tell(form=_form(case.want), rows=list(map(row_view, rows)), refused=str(error))
    else:
        tell_answer(channel, answer, versus)


def tell_answer(channel: Channel, answer: Answer, versus: Case | None = None) -> None:
    """The figures come last, since they take longest."""
    rows = list(map(row_view, answer.table))
    channel.tell(form=_form(answer.study.name), rows=rows, answer=_answer_view(answer))
    if versus:
        try:
            channel.tell(comparison=_comparison(versus.solve(), answer))
        except HapagentError as error:
            channel.tell(comparison={"refused": str(error)})
    for plot in answer.outcome.plots:
        from hapagent.report.figures import figure_bytes

        picture = base64.b64encode(figure_bytes(plot, "svg", titled=False)).decode()
        channel.tell(figure={"title": plot.title, "picture": f"data:image/svg+xml;base64,{picture}"})


def save(channel: Channel, case: Case, name: str) -> dict[str, Any]:
    answer = case.solve()
    saved = save_run(answer, answer.citations or Citations(), f"solve {case.want}")
    if saved.table is None:
        raise HapagentError(saved.failure)
    return saved_view(stored.save_design(name, table=saved.table))


def saved_view(revision: Revision) -> dict[str, Any]:
    held = revision.after.stored.saved
    names = [*held.table.values(), *held.options]
    return {"design": str(revision.after), "left_out": revision.left_out, "holds": names}


def export(channel: Channel, case: Case, format: Literal["html", "csv", "json"], question: str = "") -> str:
    """The text of the report, or what `--csv` or `--json` prints."""
    answer = case.solve()
    if format == "html":
        from hapagent.report.html import report_html
        from hapagent.report.sources import cited_documents

        return report_html(answer, cited_documents(answer.table, answer.citations), question)
    if format == "json":
        return to_json(answer_data(answer))
    write_csv(answer, text := io.StringIO())
    return text.getvalue()


def editable(name: str, given: Given) -> str:
    """Text that reads back as this value: with its usual unit if that loses nothing, else in SI."""
    if isinstance(given, float):
        text = CATALOGUE[name].format(given, 10)
        with suppress(HapagentError):
            if isinstance(read := read_given(CATALOGUE[name], text), float) and math.isclose(read, given):
                return text
        given = float(given)
    return given_text(given)


@cache
def _form(want: str) -> dict[str, Any]:
    """The inputs and options that can be set."""
    described = computing.describe(want)
    return {
        "inputs": [each.name for each in described.inputs],
        "operating": [each.name for each in described.inputs if each.name in OPERATING_POINT],
        "options": [vars(each) for each in described.options if each.type not in ("output", "folder")],
    }


def _answer_view(answer: Answer) -> dict[str, Any]:
    outcome = answer.outcome
    return {
        "headline": outcome.headline,
        "asked": asked_data(answer),
        "grids": [vars(grid) for grid in outcome.grids],
        "cautions": outcome.cautions,
        "checks": [vars(check) for check in answer.checks],
        "varied": {name: given_text(given) for name, given in answer.varied.items()},
        "options": {name: value for name, value in answer.options.items() if value is not None},
        "results": [
            {"label": split_key(key)[0], "text": format_result(key, value, 4), "name": _quantity(answer, key)}
            for key, value in (dict(answer.asked) | answer.numbers).items()
            if key in answer.numbers
        ],
        "equations": answer.equations,
        "command": rerun_command(answer),
    }


def _quantity(answer: Answer, key: str) -> str | None:
    """The name by which a condition can speak of a result."""
    quantity = BY_KEY.get(answer.study.quantity_key(key))
    return quantity.name if quantity else None


def _comparison(other: Answer, answer: Answer) -> dict[str, Any]:
    """What was asked for, and then every input and result that differs."""

    def numbers(each: Answer) -> dict[str, Any]:
        inputs = {CATALOGUE[row.name].key: row.value for row in each.table if row.name not in each.varied}
        return inputs | {key: value for key, value in each.numbers.items() if not isinstance(value, str)}

    before, after = numbers(other), numbers(answer)
    asked = [key for key, _ in answer.asked if key in after and key in before]
    found = differences(before, after, asked)
    found += [
        Difference(key, before.get(key), after.get(key)) for key in sorted(before.keys() ^ after.keys())
    ]
    rows = [
        (
            split_key(each.key)[0],
            *(format_result(each.key, v, 4) for v in (each.before, each.after)),
            each.text,
        )
        for each in found
    ]
    return {"headline": other.outcome.headline, "rows": rows}
