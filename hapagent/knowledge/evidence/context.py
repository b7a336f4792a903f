"""Values that nothing names, each read as every parameter that its unit fits: "a payload that draws 5 kW"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import (
    WORDINGS,
    Naming,
    is_plausible,
    names_another_measure,
    parse_phrase,
    qualifiers,
    stem,
)
from hapagent.knowledge.evidence.quantities import Quantity, find_quantities, kinds_of
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.knowledge.evidence.statement import Label, Statement
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import LENGTH

BEFORE, AFTER, SENTENCE = 70, 35, 300  # characters around a value
MOST_SHARING = 2  # a word that more parameters of one kind share, as "efficiency", is no cue

_WORD = re.compile("[A-Za-z]{2,}")
_CLAUSE_END = re.compile(r"[,;:()|]|\. | (?:and|or|while|with|at|which|to|is|are|was|were|from|by) | \d")
_GRAMMAR = english.LINKS | english.DETERMINERS | english.PREPOSITIONS | english.BREAKS


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    """names: each without the words that the unit implies, as "mass" is by kg. cues: any word for it."""

    names: tuple[frozenset[str], ...]
    cues: frozenset[str]


@dataclass(frozen=True, slots=True)
class _Around:
    """The words next to a value; in its clause; in its sentence or row; and above it."""

    next: frozenset[str]
    clause: frozenset[str]
    sentence: frozenset[str]
    heading: frozenset[str]


def unnamed_readings(
    reader: Reader, statement: Statement, page: int, block: tuple[int, int], cued_only: bool
) -> Iterator[Reading]:
    """cued_only: leave out a parameter unless the sentence has a word for it"""
    quantity, text = statement.quantity, reader.texts[page]
    if statement.doubt in ("range", "bound") or not reader.is_clear(statement, page):
        return
    for name in _fitting(quantity.unit):
        parameter, value = CATALOGUE[name], quantity.value(CATALOGUE[name].kind)
        if value is None or not is_plausible(name, value):
            continue
        around, words = _around(text, statement, ""), _vocabulary(name)
        if not quantity.unit and not any(each <= around.clause for each in words.names):
            continue
        if cued_only and words.cues.isdisjoint(around.sentence):
            continue
        if not any(names_another_measure(label.text, parameter) for label in statement.labels[:1]):
            naming = Naming(parameter, "exact", around.next)
            label = _label(text, statement)
            yield reader.in_its_design(Reading(naming, value, "context", label, statement, page, block, ""))


def context_features(reading: Reading, reader: Reader) -> dict[str, bool]:
    unit, words = reading.statement.quantity.unit, _vocabulary(reading.name)
    heading = reader.sections.at(reading.page, reading.block[0]).title
    around, limits = _around(reader.texts[reading.page], reading.statement, heading), qualifiers(reading.name)
    rivals = [_vocabulary(name) for name in _fitting(unit) if name != reading.name]
    wider, own = around.sentence | around.heading, len(words.cues & around.clause)
    return {
        "unnamed": True,
        "unnamed, a bare number": not unit,
        "unnamed, a length": reading.naming.parameter.kind is LENGTH,
        "unnamed, in a row": reading.label.form == "table",
        "unnamed, in a telling unit": len(rivals) < 2,
        "a name next to it": any(name <= around.next for name in words.names),
        "a name in its clause": any(name <= around.clause for name in words.names),
        "a name in its sentence": any(name <= wider for name in words.names),
        "a cue in its clause": bool(words.cues & around.clause),
        "no cue in its sentence": words.cues.isdisjoint(around.sentence),
        "a cue in its heading": bool(words.cues & around.heading),
        "as many of another's cues": any(len(each.cues & around.clause) >= max(1, own) for each in rivals),
        "two cues in its clause": own > 1,
        "another owner in its clause": bool((limits.other_owners | limits.others) & around.clause),
        "a derived measure next to it": bool((english.DERIVED | english.MEASURES) - words.cues & around.next),
    }


def context_text(reading: Reading, reader: Reader) -> str:
    """The clause or row that gives a value its meaning."""
    text = reader.texts[reading.page]
    return _label(text, reading.statement).text


@lru_cache(maxsize=256)
def _fitting(unit: str) -> tuple[str, ...]:
    one = Quantity(1, unit, 0, 0)
    return tuple(name for name in WORDINGS if one.value(CATALOGUE[name].kind) is not None)


@cache
def _vocabulary(name: str) -> _Vocabulary:
    parameter, wording = CATALOGUE[name], WORDINGS[name]
    implied = frozenset() if parameter.kind is LENGTH else parse_phrase(parameter.kind.name).words

    def shortened(*texts: str) -> tuple[frozenset[str], ...]:
        names = (parse_phrase(text).words - {"number", "each"} for text in texts)
        return tuple(words - implied or words for words in names if words)

    names = shortened(*parameter.aliases, *wording.names.split("|"), *wording.loose.split("|"))
    alike = [_words_for(other) for other in WORDINGS if CATALOGUE[other].kind is parameter.kind]
    cues = frozenset(
        word for word in _words_for(name) if sum(word in words for words in alike) <= MOST_SHARING
    )
    return _Vocabulary(names, cues - implied or cues)


@cache
def _words_for(name: str) -> frozenset[str]:
    parameter, wording = CATALOGUE[name], WORDINGS[name]
    texts = (*parameter.aliases, *parameter.cues, wording.names, wording.loose, wording.owners)
    return frozenset(_stems(" ".join(texts))) - english.NEUTRAL


def _stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text) if word.lower() not in _GRAMMAR]


def _is_row(statement: Statement, text: str) -> bool:
    return text.endswith("| ", 0, statement.scope[0]) and "|" in text[slice(*statement.scope)]


@lru_cache(maxsize=64)
def _around(text: str, statement: Statement, heading: str) -> _Around:
    """A clause starts after the last value in a like unit, since what precedes that value is about it."""
    quantity, (start, end) = statement.quantity, statement.scope
    start, end = max(start, quantity.start - SENTENCE), min(end, quantity.end + SENTENCE)
    opening = max(start, quantity.start - BEFORE)
    if _is_row(statement, text):
        opening = start
    else:
        alike = (q for q in find_quantities(text, opening, quantity.start) if q.unit)
        opening = max([opening, *(q.end for q in alike if kinds_of(q.unit) == kinds_of(quantity.unit))])
    named = " ".join(label.text for label in statement.labels[:1] if label.form == "table")
    before = _stems(f"{text[opening : quantity.start]} {named}")
    after = _stems(_CLAUSE_END.split(text[quantity.end : min(end, quantity.end + AFTER)])[0])
    return _Around(
        frozenset(before[-2:] + after[:2]),
        frozenset(before + after),
        frozenset(before + _stems(f"{text[start:end]} {statement.part}")),
        frozenset(_stems(heading)),
    )


def _label(text: str, statement: Statement) -> Label:
    """The value's row, or the whole words around it."""
    quantity, (start, end) = statement.quantity, statement.scope
    if _is_row(statement, text):
        return Label(text[start:end], start, end, "table")
    if start < quantity.start - BEFORE:
        start = text.find(" ", quantity.start - BEFORE, quantity.start) + 1 or quantity.start
    rest = text[quantity.end : min(end, quantity.end + AFTER)]
    clause, *more = _CLAUSE_END.split(rest)
    end = quantity.end + len(
        (clause if more or len(rest) < AFTER else clause.rpartition(" ")[0]).rstrip(". ")
    )
    return Label(text[start:end], start, end, "mention")
