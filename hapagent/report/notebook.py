"""An answer in a notebook: as a data frame, and as HTML in which all text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.util import find_spec
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.errors import HapagentError
from hapagent.report.plain import printable
from hapagent.report.terminal import origin_text, row_value, varied_lines
from hapagent.report.tidy import tidy_rows


def answer_frame(answer: Answer) -> Any:
    if not find_spec("pandas"):
        raise HapagentError("A data frame needs pandas. Run: pip install pandas")
    from pandas import DataFrame

    frame = DataFrame(answer.sweep or list(tidy_rows(answer)))
    labelled = answer.case_labels is not None and len(answer.case_labels) == len(frame)
    return frame.set_axis(answer.case_labels) if labelled else frame


def answer_html(answer: Answer) -> str:
    rows = [
        (r.parameter.label, row_value(r), origin_text(r)) for r in answer.table if r.name not in answer.varied
    ]
    inputs = _table(("input", "value", "origin"), [*varied_lines(answer.varied), *rows])
    design = f" (design {answer.design})" if answer.design else ""
    return printable(
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{escape(answer.outcome.headline)}</b></p>"
        + "".join(_table(grid.header, grid.rows) for grid in answer.outcome.grids)
        + f"<details><summary>What it rests on{escape(design)}</summary>{inputs}</details>"
        + f"<ul>{_tagged('li', answer.warnings)}</ul></div>"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(f"<tr>{_tagged('td', row)}</tr>" for row in rows)
    return f"<table><tr>{_tagged('th', header)}</tr>{body}</table>"


def _tagged(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
