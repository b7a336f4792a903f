"""What each number may be, and what may be asked for, by the words near it."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from hapagent.agent.questions.changes import Shift, shift_at
from hapagent.agent.questions.graph import can_be_given
from hapagent.agent.questions.quantities import kinds_of
from hapagent.agent.questions.tokens import COMMA, LINK, PLAIN, STOP, Text
from hapagent.agent.questions.vocabulary import (
    TABLES,
    Name,
    group,
    kind_words,
    names_by_word,
    typical,
    words_of,
)
from hapagent.errors import HapagentError
from hapagent.models import PRODUCERS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, Sweep, Uncertain, read_given
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import COUNT

WORD_SCORE = 3.0  # of a name's word that stands right beside its number
MISSING_WORD = 1.3
UNNAMED, IMPOSSIBLE = -2.0, -2.75

#: For each sense: its distance, and the place of the word that has it.
Near = dict[str, tuple[float, int]]


@dataclass(frozen=True)
class Meaning:
    """target: a quantity or a study; empty for a number that is passed over

    words: the places of the words that name it. owned: those that no other number may take.
    whole: all of a name is there. shift: the number is a change of the quantity, not its value.
    """

    target: str
    score: float
    words: frozenset[int] = frozenset()
    owned: frozenset[int] = frozenset()
    whole: bool = False
    shift: Shift | None = None


def meanings_of_number(text: Text, at: int, taken: Collection[int]) -> list[Meaning]:
    """taken: the places of the words that ask the question"""
    quantity, shift = text.tokens[at].quantity, shift_at(text, at)
    assert quantity
    unit = quantity.units[0] if quantity.units else ""
    left, right = (_near(text, at, step, 5, taken) for step in (-1, 1))
    both = {
        word: min(left.get(word, found), right.get(word, found)) for word, found in (left | right).items()
    }
    said = {"gain", "antenna"} if unit.lower() == "dbi" else set()
    found: dict[tuple[object, ...], Meaning] = {}
    for near in (left, right, both):
        for name in dict.fromkeys(name for word in near for name in names_by_word().get(word, ())):
            if (parameter := CATALOGUE.get(name.target)) and can_be_given(name.target) and not name.only_asks:
                score, words, whole = _match(name, near, kind_words(parameter.kind) | said, 0.7)
                owned = frozenset(place for distance, place in words if distance < 2)
                places = frozenset(place for _, place in words)
                options = []
                if shift and shift.suits(parameter):
                    prior = parameter.name in TABLES["unnamed"]
                    options += [
                        Meaning(
                            name.target, score + prior + 1, places | shift.words, frozenset(), whole, shift
                        )
                    ]
                if (not shift or shift.words <= places) and (
                    fit := _fit(parameter, quantity.text, unit)
                ) is not None:
                    is_near = min(words)[0] < (
                        1 if all(text.tokens[i].among("extremes") for i in places) else 3 if unit else 3.5
                    )
                    if (
                        not (shift and shift.factor)
                        and is_near
                        and ((whole and name.strength == 1) or fit != IMPOSSIBLE)
                        and (score > 0.9 or (unit and _may_go_unnamed(parameter)))
                    ):
                        options += [Meaning(name.target, score + fit + 2 * bool(shift), places, owned, whole)]
                for each in options:
                    key = (each.target, each.owned, each.shift)
                    found[key] = max(each, found.get(key, each), key=lambda meaning: meaning.score)
    unnamed = [
        Meaning(parameter.name, UNNAMED + fit + _prior(parameter.name), shift=shift)
        for parameter in _of_unit(unit)
        if can_be_given(parameter.name)
        and _may_go_unnamed(parameter)
        and not (shift and shift.factor)
        and (fit := 0 if shift else _fit(parameter, quantity.text, unit)) not in (None, IMPOSSIBLE)
    ]
    if unit == "N" and at and text.tokens[at - 1].stem == "at":  # "at 10 N" is a place
        unnamed = [each for each in unnamed if each.target == "latitude"] or unnamed
    if quantity.joint == "product":
        unnamed.append(Meaning("num_antennas", 0))
    return [*found.values(), *unnamed, Meaning("", -3.5)]


def meanings_of_ask(text: Text, start: int = 0, taken: Collection[int] = ()) -> list[Meaning]:
    """The best ways in which each quantity or study may be the thing that is asked for, from `start` on."""
    leads, kinds = _leads(text), _kinds_asked(text)
    said = frozenset().union(*(token.senses for token in text.tokens))
    found: dict[tuple[str, frozenset[int]], Meaning] = {}
    for at, token in enumerate(text.tokens):
        if at < start or at in taken or not token.is_word or token.among("joining"):
            continue
        if at and text.tokens[at - 1].among("holding"):
            continue
        if (
            at + 2 in text.numbers
            and text.tokens[at + 1].stem == "is"
            and not asks_at(text)
            and not token.among("generic")
        ):
            continue  # "the SNR is 17 dB" asks for nothing
        near = _near(text, at, -1, 7, taken, 0.6) | _near(text, at, 1, 13, taken, 0.6)
        senses = (token.senses if token.text[1:] else frozenset([token.stem])).union(
            *map(kind_words, kinds_of(token.text) if at in kinds else ())
        )
        near |= {sense: (0.2 * (sense != token.stem), at) for sense in senses}
        for name in dict.fromkeys(name for sense in senses for name in names_by_word().get(sense, ())):
            parameter = CATALOGUE.get(name.target)
            own = kind_words(parameter.kind) if parameter else frozenset()
            fits = bool(parameter and any(parameter.kind.name in names for names in kinds.values()))
            score, words, whole = _match(name, near, own if fits else frozenset(), 0.8)
            if not whole and not _may_be_short_for(name, near.keys(), fits, text):
                continue
            is_generic = len(name.words) == 1 and name.head in group("generic")
            whole = whole and name.strength == 1 and not is_generic
            if name.strength < 1 and not (
                not token.among("rising")
                and name.target in group_of_targets("often_asked")
                and (text.numbers or text.has("measuring"))
            ):
                continue
            if is_generic:
                score = min(score, WORD_SCORE - MISSING_WORD + 0.3)
            score = (
                min(score, 3 + 0.6 * (score - 3))
                + leads[at]
                + (name.target in group_of_targets("often_asked"))
            )
            score += 0 if not kinds or not parameter else 1 if fits else -3
            is_backed = whole or name.target in group_of_targets("often_asked")
            score -= 1.5 * (not is_backed and said.isdisjoint(words_of(name.target) - group("generic")))
            places = frozenset(place for _, place in words)
            owned = frozenset(place for distance, place in words if distance < 1)
            meaning = Meaning(name.target, score, places | (kinds.keys() if fits else set()), owned, whole)
            found[name.target, owned] = max(
                meaning, found.get((name.target, owned), meaning), key=lambda m: m.score
            )
    fuller = [each for each in found.values() if each.whole and len(each.owned) > 1]
    best = (
        one
        for one in found.values()
        if not any(one.owned < each.owned and len(one.words) <= len(each.owned) for each in fuller)
    )
    return sorted(best, key=lambda meaning: -meaning.score)


def _may_be_short_for(name: Name, said: Collection[str], fits: bool, text: Text) -> bool:
    """Whether part of a name may stand for it: "the power", "hull" in "how big a hull", "battery for ...".

    fits: the question asks for this kind of quantity
    """
    if name.target not in CATALOGUE or name.strength < 1:
        return False
    own, lacking = kind_words(CATALOGUE[name.target].kind), name.words - set(said)
    if name.words - lacking <= group("generic"):
        return name.head in said or not own.isdisjoint(name.words - lacking)
    is_terse = (
        len(name.words) < 3
        and bool(text.numbers)
        and not asks_at(text)
        and name.target in group_of_targets("often_asked")
    )
    return lacking <= group("omissible") | (own if fits or is_terse else frozenset())


@cache
def group_of_targets(name: str) -> frozenset[str]:
    return frozenset(TABLES["targets"][name].split())


@cache
def asks_at(text: Text) -> list[int]:
    """The places of the words that open a question: "what", "how", "calculate", an arrow."""
    return [
        at
        for at, token in enumerate(text.tokens)
        if (token.among("asking") or token.text in ("->", "=>", "→"))
        and not any(each.stem in ("if", "about") for each in text.tokens[at + 1 : at + 2])
        and not (
            token.stem in ("which", "giv", "find")
            and at
            and text.tokens[at - 1].gap < COMMA
            and not text.tokens[at - 1].among("joining", "polite")
        )
    ]


def _leads(text: Text) -> list[float]:
    """For each word, how much its place says that it is the thing asked for."""
    tokens, openers = text.tokens, asks_at(text)
    leads = [-3.0 if openers else -2.0] * len(tokens)
    starts = [(at + 1, 2.0) for at in openers] + [(0, -1.0 if openers else 0.5)]
    for at, token in enumerate(tokens):
        if token.gap >= COMMA and not token.is_word:  # a clause with no number, or one that ends in "?"
            clause = next((i for i in range(at + 1, len(tokens)) if tokens[i].gap >= COMMA), len(tokens))
            asked = next((each.text for each in tokens[at + 1 :] if each.gap == STOP), "") == "?"
            bare = not any(each.quantity for each in tokens[at + 1 : clause])
            starts.append((at + 1, -2.0 + asked + bare + 0.5 * (token.gap == STOP) - bool(openers)))
        elif token.among("wanting"):
            starts.append((at + 1, -1.0 if openers else 0.5))
        if token.text == "?" and at and tokens[at - 1].is_word and not openers:
            starts.append((at - 1, 0.0))
    for start, lead in starts:
        for at in range(start, len(tokens)):
            if tokens[at].gap == STOP:
                break
            leads[at] = max(leads[at], lead)
            lead -= (
                0.15
                if tokens[at].among("joining", "polite", "extremes")
                else 0.6 * max(tokens[at].gap, PLAIN)
            )
    return leads


def _kinds_asked(text: Text) -> dict[int, set[str]]:
    """The kinds that words such as "how far", "how many kW" and "in dBm" ask for, by the word's place."""
    found: dict[int, set[str]] = {}
    tokens = text.tokens
    for at, token in enumerate(tokens):
        before = tokens[at - 1 - (at > 1 and tokens[at - 1].among("more", "less"))].stem if at else ""
        if before == "how" and token.text.lower() in TABLES["how"]:
            found[at] = set(TABLES["how"][token.text.lower()].split("|"))
        elif (
            token.is_word
            and (before in ("in", "many") or "/" in token.text or (before in ".," and token.among("units")))
            and token.stem not in ("a", "in")
        ) and (kinds := {kind.name for kind in kinds_of(token.text)}):
            found[at] = kinds
    idle = ("joining", "polite", "extremes", "idle_before_names")
    for opener in asks_at(text)[-1:] if not found else ():
        at = next((i for i in range(opener + 1, len(tokens)) if not tokens[i].among(*idle)), opener)
        ends = (
            not tokens[at + 1 :] or not tokens[at + 1].is_word or tokens[at + 1].among("joining", "clauses")
        )
        if ends and tokens[at].among("kinds"):
            found[at] = {
                each.kind.name for each in CATALOGUE.values() if tokens[at].stem in kind_words(each.kind)
            }
    return found


def _near(text: Text, at: int, step: int, reach: float, taken: Collection[int], scale: float = 1) -> Near:
    """The words on one side of a place. Words that may be one name count as no distance from each other."""
    found: Near = {}
    distance, tokens = 0.0, text.tokens
    for place in range(at + step, len(tokens) if step > 0 else -1, step):
        token = tokens[place]
        if token.is_word and place not in taken:
            for sense in token.senses:
                found.setdefault(sense, (distance * scale + 0.2 * (sense != token.stem), place))
        follows = step > 0 and token.gap == LINK and token.stem != "of" and bool(token.text)
        in_a_name = token.gap == PLAIN and not token.among("joining") and token.is_word
        distance += 0.4 if follows or in_a_name else 1.5 if token.among("parting") else token.gap
        if distance >= reach:
            break
    return found


def _match(
    name: Name, near: Near, implied: Collection[str], decay: float
) -> tuple[float, list[tuple[float, int]], bool]:
    """A name's score, the distances and places of its words, and whether all of them are there."""
    words = list({near[word][1]: near[word] for word in name.words if word in near}.values())
    missing = sum(word not in near and word not in implied for word in name.words)
    score = name.strength * WORD_SCORE * sum(decay**distance for distance, _ in words)
    return score - MISSING_WORD * missing, words, not missing


@cache
def _fit(parameter: Parameter, number: str, unit: str) -> float | None:
    """How well a value suits a quantity: 1 if it is a usual one, less if it is odd, None if it cannot be."""
    if unit and parameter not in _of_unit(unit):
        return None
    given: Given | None = None
    with suppress(HapagentError):
        given = read_given(parameter, number)
    if isinstance(given, Sweep):
        values = [float(given.values.min()), float(given.values.max())]
    elif isinstance(given, Uncertain | float):
        values = [given.value if isinstance(given, Uncertain) else given]
    else:
        return None
    low, high = typical(parameter) or parameter.possible
    usual = all(low <= value <= high for value in values)
    bare = not unit and parameter.kind.unit not in ("1", "dB", "deg")
    if (bare and not (usual and typical(parameter))) or (parameter.kind is COUNT and values[0] % 1):
        return None
    if not all(parameter.possible[0] <= value <= parameter.possible[1] for value in values):
        return (
            IMPOSSIBLE
            if unit or parameter.kind.name != "fraction" or values[0] > 20 or values[0] % 1
            else None
        )
    if usual:
        return _prior(parameter.name) - 2.0 * bare - (not unit and parameter.kind.unit != "1")
    ratios = [max(low / value, value / high) if value > 0 and low > 0 else 3 for value in values]
    return -min(0.5 + math.log10(max(ratios)), 2)


def _prior(name: str) -> float:
    """1 for the first quantity that takes unnamed numbers, a little less for the next, and 0 for the rest."""
    return 1 - 0.005 * list(TABLES["unnamed"]).index(name) if name in TABLES["unnamed"] else 0


@cache
def _may_go_unnamed(parameter: Parameter) -> bool:
    """An input may; a result only if it is listed, or if its unit all but names it."""
    alike = sum(each.kind.name == parameter.kind.name for each in CATALOGUE.values())
    listed = parameter.name in TABLES["unnamed"] or parameter.name in TABLES["typical"]
    return parameter.name not in PRODUCERS or listed or bool(parameter.default) or alike <= 4


@cache
def _of_unit(unit: str) -> tuple[Parameter, ...]:
    names = {kind.name for kind in kinds_of(unit)} if unit else set()
    found: Iterator[Parameter] = (each for each in CATALOGUE.values() if each.kind.name in names)
    return tuple(each for each in found if unit.lower() != "dbi" or "gain" in each.name)
