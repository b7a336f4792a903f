"""An answer as one self-contained page. It has no script, and its policy lets it fetch nothing."""

import base64
import re
from collections.abc import Mapping
from datetime import date
from importlib.resources import files

import jinja2
from markupsafe import Markup

from hapagent import __version__
from hapagent.agent.answer import Answer
from hapagent.report.figures import figure_bytes
from hapagent.report.formats import SIGNATURE
from hapagent.report.plain import printable
from hapagent.report.rerun import rerun_command
from hapagent.report.sources import Cited, excerpt
from hapagent.report.terminal import origin_text, row_value, varied_lines

_SCRIPT = re.compile(r"([_^])(?:\(([^()]*)\)|(-?\d+(?:\.\d+)?|-?[^\W_]+))")


def report_html(answer: Answer, cited: Mapping[str, Cited], question: str) -> str:
    rows = [row for row in answer.table if row.name not in answer.varied]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"value": row_value, "origin": origin_text, "typeset": _typeset, "base64": _base64}
    template = environment.from_string((files(__package__) / "templates/report.html").read_text("utf-8"))
    page = template.render(
        answer=answer,
        question=question,
        varied=varied_lines(answer.varied),
        cited=[(row, excerpt(row, cited[row.source.file])) for row in rows if row.source],
        uncited=[row for row in rows if not row.source],
        documents=cited.values(),
        figures=[(plot, figure_bytes(plot, "svg", titled=False)) for plot in answer.outcome.plots],
        command=rerun_command(answer),
        signature=SIGNATURE,
        version=__version__,
        today=date.today(),
    )
    return printable(page)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _typeset(equation: str) -> Markup:
    """With `C_DV` and `Re^(1/6)` as a subscript and a superscript."""
    script = _SCRIPT.search(equation)
    if script is None:
        return Markup.escape(equation)
    tag = Markup("<sub>{}</sub>" if script[1] == "_" else "<sup>{}</sup>")
    inside, after = script[2] or script[3], equation[script.end() :]
    return equation[: script.start()] + tag.format(_typeset(inside.replace("-", "−"))) + _typeset(after)
