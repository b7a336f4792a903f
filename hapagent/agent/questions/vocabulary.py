"""The words for each quantity, study and option: the catalogue's, and those of data/vocabulary.toml."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hapagent.agent.questions.words import stem
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import Kind

TABLES: dict[str, Any] = tomllib.loads(
    (Path(__file__).parents[2] / "data" / "vocabulary.toml").read_text(encoding="utf-8")
)
WORD = r"(?:[A-Za-z]{1,2}/[A-Za-z]{1,2}|L/Dmax)\d?\b|\b[A-Za-z]_[^\W_]+|[^\W\d_][^\W_]*(?:['’][a-z]+)?"
HINT = 0.6  # the strength of a word that points to a quantity without naming it


@cache
def group(name: str) -> frozenset[str]:
    """The stems of one of the lists under [words]."""
    return frozenset(map(stem, TABLES["words"][name].split()))


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, re.findall(WORD, text)))


@dataclass(frozen=True)
class Name:
    """Words that name a quantity or a study, in any order.

    head: the last. only_asks: it names no number"""

    target: str
    words: frozenset[str]
    head: str
    strength: float = 1
    only_asks: bool = False


@cache
def names_by_word() -> dict[str, list[Name]]:
    found = defaultdict(list)
    for target in (*CATALOGUE, *TABLES["studies"]):
        for name in names_of(target):
            for word in name.words:
                found[word].append(name)
    return dict(found)


@cache
def names_of(target: str) -> tuple[Name, ...]:
    if target in TABLES["targets"]["internal"].split():
        return ()
    if parameter := CATALOGUE.get(target):
        full = [re.sub("^num ", "number ", parameter.label), *parameter.aliases]
        full += [each.replace("_", "") for each in parameter.symbols if len(each) > 1 and each[0] != "η"]
        full += TABLES["names"].get(target, "").split("|")
        hints = [
            *parameter.cues,
            *(each for each in parameter.symbols if len(each) == 1),
            *TABLES["hints"].get(target, "").split("|"),
        ]
    else:
        full, hints = TABLES["studies"][target]["names"].split("|"), []
    names = []
    asks = TABLES["asks"].get(target, "").split("|")
    for phrases, strength in ((full, 1.0), (hints, HINT), (asks, 1.0)):
        for words in ([word for word in stems(phrase) if word not in group("joining")] for phrase in phrases):
            names += [Name(target, frozenset(words), words[-1], strength, phrases is asks)] if words else []
    return tuple(dict.fromkeys(names))


@cache
def words_of(target: str) -> frozenset[str]:
    """Every word that may be said of it."""
    more = TABLES["studies"].get(target, {}).get("about", "") + " " + TABLES["about"].get(target, "")
    return frozenset(stems(more)).union(*(name.words for name in names_of(target)))


@cache
def kind_words(kind: Kind) -> frozenset[str]:
    """What a unit of this kind says by itself: in "a 2 kW payload", the power."""
    return frozenset(stems(TABLES["kinds"].get(kind.name, kind.name)))


@cache
def senses(word: str) -> frozenset[str]:
    """A stem and what it may stand for: "heavy" is a mass."""
    return frozenset((word, *_synonyms().get(word, ())))


def is_known(word: str) -> bool:
    return word in names_by_word() or word in _synonyms() or word in _listed()


@cache
def spellings() -> set[str]:
    """The whole words that a slip may be mended to."""
    phrases = (phrase for each in CATALOGUE.values() for phrase in (each.label, *each.aliases))
    return set(re.findall("[a-z]{4,}", f"{TABLES} {' '.join(phrases)}"))


def typical(parameter: Parameter) -> tuple[float, float] | None:
    """The range in which a question's value for it mostly lies."""
    ends = TABLES["unnamed"].get(parameter.name) or TABLES["typical"].get(parameter.name)
    return (ends[0], ends[1]) if ends else parameter.usual


@cache
def _synonyms() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for meant, words in TABLES["synonyms"].items():
        for word in words.split():
            found[stem(word)] += stems(meant)
    return dict(found)


@cache
def _listed() -> frozenset[str]:
    tables = (TABLES[name] for name in ("about", "studies", "settings", "options"))
    return frozenset(stems(" ".join(map(str, tables)))).union(*map(group, TABLES["words"]))
