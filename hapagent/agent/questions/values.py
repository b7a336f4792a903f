"""The likeliest ways to give all of a question's numbers a meaning at once, and the values that follow."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from hapagent.agent.questions.changes import Shift
from hapagent.agent.questions.graph import upstream
from hapagent.agent.questions.naming import Meaning, group_of_targets, meanings_of_number
from hapagent.agent.questions.tokens import Text
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, Sweep, read_with_implied
from hapagent.parameters.units import GAIN

BEAM, CHOICES = 12, 7
APART = 0.8  # what a quantity costs that the wanted one does not rest on
CLASH = 4.0

#: A meaning for each number, in order.
Assignment = tuple[Meaning, ...]


@dataclass
class Values:
    """given: by quantity. shifts: changes to those, or to the design's.

    clashes: the quantities that were given twice, with no word of how the two belong together
    """

    given: dict[str, Given] = field(default_factory=dict)
    shifts: dict[str, Shift] = field(default_factory=dict)
    clashes: list[str] = field(default_factory=list)
    paired: bool = False

    def move(self, name: str, before: float, after: float) -> None:
        """Give a quantity one value, and change it to another."""
        in_decibels = CATALOGUE[name].kind.name == GAIN.name
        if in_decibels or before * after > 0:
            factor = 10 ** ((after - before) / 10) if in_decibels else after / before
            self.given[name], self.shifts[name] = before, Shift(frozenset(), factor)
        else:
            self.given[name] = Sweep(np.array([before, after]))

    def against(self, earlier: Mapping[str, Given]) -> None:
        """Make each value that replaces an earlier one a change from it."""
        for name, after in list(self.given.items()):
            before = earlier.get(name)
            if isinstance(before, float) and isinstance(after, float) and before != after:
                self.move(name, before, after)


def assignments(
    text: Text, wanted: Iterable[str], taken: frozenset[int], earlier: Collection[str]
) -> list[tuple[float, Assignment]]:
    """The best first, each with its score. No word names two numbers.

    taken: the places of the words that ask. earlier: the quantities that the conversation has set.
    """
    wanted = tuple(wanted)
    above = frozenset().union(*map(upstream, wanted))

    def worth(meaning: Meaning) -> float:
        related = not wanted or meaning.target in above or not upstream(meaning.target).isdisjoint(wanted)
        asked = meaning.target in wanted and not meaning.shift and not meaning.whole
        return meaning.score - APART * (not related) - 3 * asked + 0.5 * (meaning.target in earlier)

    beam: list[tuple[float, Assignment]] = [(0, ())]
    for index, at in enumerate(text.numbers):
        ranked = sorted(_meanings(text, at, taken), key=worth, reverse=True)
        unowned = [each for each in ranked[CHOICES:] if not each.owned][:4]
        grown: dict[tuple[object, ...], tuple[float, Assignment]] = {}
        for score, chosen in beam:
            owned = frozenset().union(*(each.owned for each in chosen))
            for meaning in (each for each in (*ranked[:CHOICES], *unowned) if owned.isdisjoint(each.owned)):
                total = score + worth(meaning) + _beside_others(text, chosen, meaning, index)
                key = (
                    *((each.target, each.shift) for each in chosen),
                    meaning.target,
                    meaning.shift,
                    meaning.owned,
                )
                if key not in grown or total > grown[key][0]:
                    grown[key] = total, (*chosen, meaning)
        beam = sorted(grown.values(), key=lambda entry: -entry[0])[: 2 * BEAM]
    distinct = {
        tuple((each.target, each.shift) for each in chosen): (score, chosen) for score, chosen in beam[::-1]
    }
    return sorted(distinct.values(), key=lambda entry: -entry[0])[:BEAM]


@lru_cache(maxsize=512)
def _meanings(text: Text, at: int, taken: frozenset[int]) -> list[Meaning]:
    return meanings_of_number(text, at, taken)


def _beside_others(text: Text, chosen: Assignment, meaning: Meaning, index: int) -> float:
    """A change is mostly of a value that was given. A second value needs a word that says why."""
    same = [i for i, each in enumerate(chosen) if each.target == meaning.target and each.target]
    if not same:
        order = {"transmit_gain": "receive_gain", "hull_length": "hull_diameter"}.get(meaning.target)
        return -0.2 * any(each.target == order for each in chosen)
    if meaning.shift or chosen[same[-1]].shift:
        return 1.5
    link = _link(text, text.numbers[same[-1]], text.numbers[index], meaning.target)
    if link == "sum" and meaning.owned and chosen[same[-1]].owned:
        return 0
    if link in ("", "sum"):
        return -CLASH
    if link == "list" and not meaning.owned and not text.has("comparing"):
        return -2
    return (
        -0.3 if meaning.owned or link == "same" else max(chosen[same[-1]].score - meaning.score, 0) / 2 - 0.3
    )


def _link(text: Text, first: int, second: int, name: str) -> str:
    """How two values of one quantity belong together."""
    one, other = (text.tokens[at].quantity for at in (first, second))
    between = Text(text.tokens[first + 1 : second])
    last = Text(between.tokens[-8:])
    ending = " ".join(token.stem for token in between.tokens[-3:] if not token.among("links"))
    if one and other and one.text == other.text:
        return "same"
    if name in group_of_targets("spanned"):
        return "span"
    if between.has("correcting"):
        return "correction"
    if ending.endswith(("instead", "rather than", "not")):
        return "reversed" if "not" not in ending else "same"
    if any(token.stem in ("or", "vs", "versus", "than") for token in between.tokens):
        return "list"
    onward = [token.stem for token in text.tokens[second + 1 : second + 2]] == ["instead"]
    if (
        last.has("replacing")
        or onward
        or (ending.endswith("to") and text.has("replacing", "rising", "falling"))
    ):
        return "replacement"
    if name in group_of_targets("summed") and not text.has("comparing"):
        return "sum"
    is_short = all(token.among("joining") or token.text == "," for token in between.tokens)
    asks_again = any(token.stem == "about" or token.text == "?" for token in between.tokens)
    return (
        "list"
        if text.has("comparing") or (is_short and between.has("clauses"))
        else "replacement" * asks_again
    )


def values_of(text: Text, assignment: Assignment) -> Values:
    found, places, lists = Values(), dict[str, int](), list[str]()
    for at, meaning in zip(text.numbers, assignment, strict=True):
        name, quantity = meaning.target, text.tokens[at].quantity
        if not name or not quantity:
            continue
        if meaning.shift:
            found.clashes += [name] * (name in found.shifts)
            found.shifts[name] = meaning.shift
            continue
        read = read_with_implied(CATALOGUE[name], quantity.text)
        if name in group_of_targets("spanned") and quantity.joint == "range":
            read[name] = float(np.ptp(getattr(read[name], "values", 0)))
        value = read[name]
        if isinstance(value, float) and any(text.tokens[i].among("unused") for i in meaning.words):
            read[name] = 1 - value if name == "depth_of_discharge" else value
        new, old = read[name], found.given.get(name)
        link = _link(text, places[name], at, name) if name in places else ""
        moves = text.has("replacing", "rising", "falling") and not text.has("sweeping")
        if old is None and quantity.joint == "range" and isinstance(new, Sweep) and moves:
            old, new, link = float(new.values[0]), float(new.values[-1]), "replacement"
        places[name] = at
        if old is None or link == "correction":
            found.given |= read
        elif link == "list" and isinstance(old, float | Sweep) and isinstance(new, float | Sweep):
            found.given[name] = Sweep(np.hstack([getattr(each, "values", each) for each in (old, new)]))
            lists.append(name)
        elif not isinstance(old, float) or not isinstance(new, float) or not link:
            found.clashes.append(name)
        elif link == "span":
            found.given[name] = abs(old - new)
        elif link == "sum":
            found.given[name] = old + new
        elif link != "same":
            found.move(name, *((new, old) if link == "reversed" else (old, new)))
    order = [each.target for each in assignment if each.target in lists]
    found.paired = len(set(lists)) > 1 and order[0] != order[1]
    return found
