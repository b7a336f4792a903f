"""What lies behind an answer: the chain of its steps, and its variables, objective and constraints."""

import re
import unicodedata
from dataclasses import replace

from hapagent.agent.answer import Answer
from hapagent.agent.questions.accounting import Fit
from hapagent.agent.questions.fitting import Scenario, fit
from hapagent.agent.questions.forms import Form
from hapagent.agent.questions.naming import Meaning
from hapagent.agent.questions.reading import best_reading
from hapagent.agent.questions.tokens import Text
from hapagent.agent.questions.values import assignments
from hapagent.agent.questions.vocabulary import TABLES
from hapagent.engine.pose import pose
from hapagent.engine.problem import Problem
from hapagent.models.relation import Relation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row

_SIGNS = {
    "≤": r"\le ", "≥": r"\ge ", "Σ": r"\sum ", "√": r"\surd ", "½": r"\tfrac12 ", "−": "-", "‖": r"\|",
    "∈": r"\in ", "←": r"\gets ", "×": r"\times ", "·": r"\cdot ", "°": r"{}^\circ ", "µ": r"\mu ",
    "~": r"\sim ", "ᴴ": "{}^H", "⁻¹": "{}^{-1}", **{sign: "\\" + sign for sign in "%{}&#$ "},
}  # fmt: skip


def chain(answer: Answer) -> tuple[str, str]:
    """The headline, and under it each input with its origin and each step with its equation."""
    steps = []
    for name, node in _problem(answer).plan.items():
        if isinstance(node.by, Relation) and node.by.equation and name in answer.values:
            steps += [f"  {CATALOGUE[name].label} = {answer.values.row(name):4}", f"      {node.by.equation}"]
    inputs = [_given(row) for row in answer.table if row.origin != "derived"]
    rest = [f"  {line}" for line in answer.equations if not any(line.startswith(s.strip()) for s in steps)]
    return answer.outcome.headline, "\n".join(
        ["", "It starts from", *inputs, "", "and goes by", *steps, *rest]
    )


def problem_in(text: Text, scenario: Scenario) -> Fit:
    """The problem that "formulate ..." means: the one that it describes, or else the last."""
    idle = [token for token in text.tokens if token.among("formulating")]
    rest = replace(text, tokens=tuple(token for token in text.tokens if token not in idle))
    is_bare = all(not token.is_word or token.among("joining", "polite") for token in rest.tokens)
    if scenario.form and is_bare and not rest.numbers:
        return fit(Text(()), Meaning("", 0), scenario.form, (), scenario)
    found = best_reading(rest, scenario)
    if (
        found
        and not found.unread
        and (found.form.study in TABLES["problems"] or "find" in found.form.options)
    ):
        return found
    study = found.form.study if found and found.form.study in TABLES["problems"] else "q3e"
    assignment = assignments(rest, (study,), frozenset(), scenario.values)[0][1]
    whole = fit(rest, Meaning(study, 0), Form(study), assignment, scenario)
    whole.unread = [
        each for each in whole.unread if each.lower() not in TABLES["problems"][study]["about"].split()
    ]
    return found if found and len(found.unread) < len(whole.unread) else whole


def formulation(answer: Answer) -> tuple[str, str]:
    """A sentence, and the problem as text and as LaTeX."""
    problem = _problem(answer)
    if own := TABLES["problems"].get(answer.study.name):
        variables, objective, constraints = own["variables"], own["objective"], list(own["constraints"])
    else:
        unknowns = [name for search in problem.searches for name in search.unknowns] or list(problem.wanted)
        variables = [f"{CATALOGUE[n].label}: {CATALOGUE[n].description}" for n in unknowns if n in CATALOGUE]
        aims = [search.objective for search in problem.searches if search.objective]
        objective = "; ".join(f"{'min' if sign > 0 else 'max'}imise {CATALOGUE[n].label}" for n, sign in aims)
        constraints = []
    constraints += [str(each) for search in problem.searches for each in search.conditions]
    limits = list(dict.fromkeys(limit.claim for node in problem.plan.values() for limit in node.limits))
    equations = [re.sub(r"  \([^()]*(?:\([^()]*\)[^()]*)*\)$", "", line) for line in answer.equations]
    sections = {
        "Variables": variables,
        "Objective": [objective or "none: the equations fix the variables"],
        "Constraints": constraints,
        "Valid where": limits,
        "Equations": list(answer.equations),
    }
    lines = [
        line for title, items in sections.items() if items for line in ("", title, *(f"  {i}" for i in items))
    ]
    lines += ["", "Values", *(_given(row) for row in answer.table)]
    latex = [rf"& {_latex(line)} \\" for line in filter(None, (objective, *constraints, *equations))]
    lines += ["", "LaTeX", r"\begin{align*}", *latex, r"\end{align*}"]
    return f"Solved as it stands: {answer.outcome.headline}", "\n".join(lines)


def _problem(answer: Answer) -> Problem:
    assert answer.request
    return pose(answer.request)


def _given(row: Row) -> str:
    origin = row.source or {"user": "you"}.get(row.origin, row.origin + (row.note and f": {row.note}"))
    return f"  {row.parameter.label} = {row:value}  ({origin})"


def _latex(line: str) -> str:
    def piece(found: re.Match[str]) -> str:
        text = found[0]
        if found["word"]:
            return rf"\text{{{text}}}"
        if found["script"]:
            return f"{{}}{text[0]}{{{_latex(text[1:].strip('()'))}}}"
        name = unicodedata.name(text[0], "").split()
        if text in _SIGNS or len(name) < 2:
            return _SIGNS.get(text, text)
        if name[0] == "GREEK":
            letter = name[-1].lower().replace("lamda", "lambda")
            return f"\\{letter.title() if 'CAPITAL' in name else letter} "
        if name[0] in ("SUPERSCRIPT", "SUBSCRIPT"):
            return f"{{}}{'^' if name[0] == 'SUPERSCRIPT' else '_'}{{{unicodedata.normalize('NFKC', text)}}}"
        return text

    return re.sub(r"(?P<script>_[^\W_]+|\^(?:\([^()]*\)|-?[\w.]+))|(?P<word>[A-Za-z]{2,})|⁻¹|.", piece, line)
