"""Which quantities can bear on which, whatever is stated."""

from collections.abc import Collection, Iterable
from functools import cache

from hapagent.agent.questions.vocabulary import TABLES
from hapagent.models import PRODUCERS
from hapagent.models.relation import Relation
from hapagent.studies import STUDY_NAMES, load_study


def above(names: Iterable[str], stated: Collection[str] = ()) -> set[str]:
    """These quantities, and all that a closed form could take them from, short of those that are stated."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found and name not in stated:
            found.add(name)
            waiting += _inputs(name)
    return found


@cache
def upstream(target: str) -> frozenset[str]:
    """All that a quantity or a study may rest on, through simulations too."""
    studies = [target] if target in STUDY_NAMES else [*simulated_by(target)]
    studies += [study for study, entry in TABLES["studies"].items() if target in entry.get("results", ())]
    return frozenset(above([target, *(name for study in studies for name in load_study(study).parameters)]))


@cache
def simulated_by(name: str) -> tuple[str, ...]:
    """The studies whose simulations give this quantity."""
    simulations = [by for by in PRODUCERS.get(name, ()) if not isinstance(by, Relation)]
    return tuple(each for by in simulations for each in STUDY_NAMES if load_study(each).simulation is by)


@cache
def can_be_given(name: str) -> bool:
    """A simulation's results cannot, unless its study takes them too."""
    is_closed = name not in PRODUCERS or any(isinstance(by, Relation) for by in PRODUCERS[name])
    return (name not in TABLES["targets"]["internal"].split() and is_closed) or any(
        name in load_study(study).parameters for study in simulated_by(name)
    )


@cache
def _inputs(name: str) -> tuple[str, ...]:
    relations = (by for by in PRODUCERS.get(name, ()) if isinstance(by, Relation))
    return tuple(each.rstrip("?").partition("(")[0] for by in relations for each in (*by.inputs, *by.needs))
