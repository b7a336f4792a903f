"""The ways to have a quantity: by itself, as a study's result, or as the input that makes a design work."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from hapagent.agent.questions.graph import simulated_by, upstream
from hapagent.agent.questions.naming import Meaning, meanings_of_ask
from hapagent.agent.questions.tokens import Text
from hapagent.agent.questions.vocabulary import TABLES, stems
from hapagent.models import PRODUCERS
from hapagent.models.relation import Relation
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.studies import load_study

#: The options that belong to one form, and do not carry over to another.
FORM_OPTIONS = ("result", "find", "where", "minimise", "maximise", "crowd", "radio", "lift", "paired")


@dataclass(frozen=True)
class Form:
    """study: as `load_study` takes it. gives: the quantities that the answer leads with.

    words: the places of further words that it accounts for
    """

    study: str
    gives: tuple[str, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    score: float = 0
    words: frozenset[int] = frozenset()


def forms_of(wanted: tuple[str, ...], text: Text, taken: Collection[int]) -> Iterator[Form]:
    first = wanted[0]
    if first not in CATALOGUE:
        yield Form(first)
        return
    if all(_has_closed_form(name) for name in wanted):
        yield Form(",".join(wanted), wanted)
    for study, entry in TABLES["studies"].items():
        own = entry.get("results", {})
        gives = tuple(own.get(name) or name for name in wanted)
        needed = stems(entry.get("only_with", ""))
        if needed and not any(token.stem in needed for token in text.tokens):
            continue
        if all(name in own or study in simulated_by(name) for name in wanted):
            is_second = study in simulated_by(first)[1:] or (gives != wanted and study == "wind")
            signs = any(token.stem in stems(entry.get("signs", "")) for token in text.tokens)
            if first in ("airspeed", "total_mass") and study == "energy" and not (signs or text.dates):
                continue
            yield Form(
                study,
                gives,
                _leading(study, gives[0], text),
                0.25 - 0.7 * is_second + 0.9 * signs * (first not in own or study == "wind"),
            )
        goal = frozenset(
            at for at, t in enumerate(text.tokens) if t.stem in stems(entry.get("goal_words", ""))
        )
        if (
            goal
            and wanted == gives == (first,)
            and first not in entry["goal"]
            and first in load_study(study).parameters
        ):
            yield Form(study, wanted, {"find": first, "where": entry["goal"]}, -0.3, goal)
    for aim, objective in _objectives(text, taken) if not wanted[1:] else ():
        if objective.target != first and first in upstream(objective.target):
            options = {"find": first, aim: objective.target}
            yield Form(objective.target, wanted, options, 2 + objective.score / 4, objective.words)


def _has_closed_form(name: str) -> bool:
    return name not in PRODUCERS or any(isinstance(by, Relation) for by in PRODUCERS[name])


def _leading(name: str, result: str, text: Text) -> dict[str, Any]:
    """The options that make a study lead with a result."""
    study = load_study(name)
    options: dict[str, Any] = {}
    if study.key(result) != study.main_result:
        options["result"] = study.renamed.get(result, result).replace("_", "-")
    if result in ("satisfied_users", "mean_satisfied_users") and name != "q3e":
        options["radio"] = True
    if result == "max_payload_mass":
        options["lift"] = True
    if result == "satisfied_users" and name == "q3e" and not any(text.find(("of", "my"))):
        options["crowd"] = not text.has("comparing") and not text.files
    return options


def _objectives(text: Text, taken: Collection[int]) -> Iterator[tuple[str, Meaning]]:
    """The quantities after "minimises" or "the most"."""
    for at, token in enumerate(text.tokens):
        is_aim = token.stem.endswith("is") or any(
            each.among("before_aims") for each in text.tokens[max(at - 2, 0) : at]
        )
        if token.among("least", "most") and is_aim and at not in taken:
            after = [each for each in meanings_of_ask(text, at + 1, taken) if each.owned & {at + 1, at + 2}]
            aim = "minimise" if token.among("least") else "maximise"
            yield from ((aim, each) for each in after[:2] if each.target in CATALOGUE)
