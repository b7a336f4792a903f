"""What a quantity or a study is, and what it rests on."""

from dataclasses import dataclass

from hapagent.engine.plan import relations_in
from hapagent.engine.pose import pose
from hapagent.engine.request import QUERY_OPTIONS, Request
from hapagent.models.relation import Relation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.options import Option
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Table
from hapagent.studies.study import Study


@dataclass(frozen=True)
class Description:
    """inputs: what it rests on. defaults: the rows of those that need not be given.
    steps: the quantities between the inputs and it. Any of them may be given too.
    """

    study: Study
    inputs: tuple[Parameter, ...]
    defaults: Table
    steps: tuple[Parameter, ...]
    options: tuple[Option, ...]
    equations: tuple[str, ...]


def describe(study: Study) -> Description:
    plan = pose(Request(study)).plan if study.queries else {}
    nodes = [node for node in plan.values() if node.name in CATALOGUE]
    used = relations_in(plan)
    inputs = [node.name for node in nodes if not node.by] if study.asked else study.parameters
    options = [option for by in used for option in by.options] if study.asked else study.options
    equations = (
        line
        for by in used
        for line in (
            [by.equation + (by.source and f"  ({by.source})")] if isinstance(by, Relation) else by.equations
        )
    )
    return Description(
        study,
        tuple(CATALOGUE[name] for name in inputs if name not in study.asked),
        Table(tuple(node.row for node in nodes if node.row)),
        tuple(CATALOGUE[n.name] for n in nodes if n.by and n.name not in (*inputs, *study.asked)),
        tuple(option for option in dict.fromkeys(options) if option not in QUERY_OPTIONS),
        tuple(filter(None, equations)),
    )


def matching(words: str) -> list[Parameter]:
    """The quantities whose name, description or aliases hold the most of these words."""
    wanted = words.lower().replace("_", " ").replace("-", " ").split()
    texts = {p.name: " ".join((p.label, p.description, *p.aliases)).lower() for p in CATALOGUE.values()}
    hits = {name: sum(word in text for word in wanted) for name, text in texts.items()}
    most = max(*hits.values(), bool(wanted))
    return [CATALOGUE[name] for name in sorted(hits) if hits[name] == most]
