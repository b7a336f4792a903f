"""From a phrase such as "maximum transmit power of each UAV" to the parameters that it may name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.quantities import Quantity
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter, Wording
from hapagent.parameters.units import LENGTH

#: The parameters that are read from documents.
WORDINGS: dict[str, Wording] = {
    p.name: p.wording or Wording() for p in CATALOGUE.values() if p.group or p.wording
}

Fit = Literal["exact", "qualified", "other"]

LONGEST_NAME = 300  # characters
MOST_UNKNOWN_WORDS = 4  # with more it is a sentence, not a name

#: A word, or a symbol with its scripts.
TERM = r"[^\W\d_][^\W_]*(?:[\u0300-\u036f]|[_^](?:\{[^{}]{0,24}\}|[-*]?[^\W_]+|\*))*"
_LETTERS = re.compile("[a-z]+")
_RUN_TOGETHER = re.compile("[A-Za-z]{9,}")
_INNER_ACRONYM = r"\([A-Z]{2,5}s?\)(?= [a-z]{4})"  # "power amplifier (PA) efficiency"
#: What a platform shares with another is the platform's: "the power of each UAV and jammer".
_SHARED = re.compile(rf"\b((?:{'|'.join(english.PLATFORMS)})s?) ?and (?:the )?[a-z]+\b(?! \w)", re.IGNORECASE)
_LOST_SPACE = r"(?<=[a-z]{3})(?=[A-Z][a-z]{2}|UAV)|(?:(?<=UAV)|(?<=BS))(?=[a-z]{4})"
_TOKEN = re.compile(rf"{TERM}(?:['’]s?)?|[(,]")
_SYMBOL = re.compile(r"[^\W\d_](?:max|min|tot|total|uav|UAV|HAPS?|[A-Z]?\d)?|.*[_^Α-ω\u0300-\u036f].*")
_IDENTIFIER = re.compile(r"(?:[A-Za-z0-9]+_)*(?<![^_])[A-Za-z]{2,}(?:_[A-Za-z0-9]+)+|[nN]_[a-z]{5,}")
_ALONG_AN_AXIS = re.compile(r"\b[mn]_[xyhv]\b")
_FLATTENED = re.compile(r"[A-Za-z][a-z]|P[tr]x|[a-z][A-Z]{2,4}")  # as in "carrier frequency fc"
_VERTICAL = re.compile(r"\bv_\{?[zv](?![a-z])")
_GREEK = {"rho": "ρ", "sigma": "σ", "eta": "η"}
_SPELLED_GREEK = re.compile(rf"^(?:{'|'.join(_GREEK)})(?![a-z])")
_FOOTNOTE = re.compile(r"(?<=[a-z]{5})\^?\d$")
_PHRASES = re.compile(
    r"(?P<BS>base[ -]station|access point)|(?P<user>user (?:equipment|terminal))|"
    r"(?P<bandwidth>band[ -]width)|(?P<HAP>high.altitude platform(?: station)?)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Phrase:
    """A name, with its words in their plain form.

    heads: its main noun, and the light words after it
    of_a_platform: the words that only say which platform, as in "speed of the rotary-wing UAV"
    """

    heads: tuple[str, ...]
    words: frozenset[str]
    plurals: frozenset[str]
    of_a_platform: frozenset[str]


@dataclass(frozen=True, slots=True)
class Qualifiers:
    """A parameter's `Wording` as plain words. understood: all that may stand beside a loose name."""

    owners: frozenset[str]
    other_owners: frozenset[str]
    others: frozenset[str]
    understood: frozenset[str]


@dataclass(frozen=True, slots=True)
class Naming:
    """One parameter that a phrase may name.

    fit: "exact" if every word is understood, "qualified" if some are not, "other" if they name something else
    """

    parameter: Parameter
    fit: Fit
    words: frozenset[str] = frozenset()
    loose: bool = False
    reciprocal: bool = False
    in_decibels: bool = False


def is_plausible(name: str, value: float) -> bool:
    low, high = WORDINGS[name].plausible or CATALOGUE[name].possible
    return low <= value <= high


@lru_cache(maxsize=8192)
def is_symbol(token: str) -> bool:
    if len(token) > LONGEST_NAME:
        return False
    token = _in_greek(token)
    is_word = token == "a" or _IDENTIFIER.fullmatch(token) or _FOOTNOTE.search(token)
    return bool(_SYMBOL.fullmatch(token)) and not is_word


def symbol_key(symbol: str) -> str:
    """One spelling for `f_{c}`, `f_c` and the flattened `fc`."""
    return re.sub(r"[_^{} ]", "", _in_greek(symbol)).replace("µ", "μ").replace("²", "2")


def _in_greek(symbol: str) -> str:
    return _SPELLED_GREEK.sub(lambda name: _GREEK[name[0]], symbol)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = _FOOTNOTE.sub("", re.sub("(?:['’]s?|(?<=[A-Z]S)s)$", "", word).lower())
    if word not in english.SYNONYMS and len(word) > 2 and not word.endswith(("ss", "us", "is")):
        word = word.removesuffix("s")
    return english.SYNONYMS.get(word, word)


@lru_cache(maxsize=4096)
def parse_phrase(text: str) -> Phrase:
    tokens = _tokens(text[:LONGEST_NAME])
    if len(tokens) > 1 and _FLATTENED.fullmatch(tokens[-1]) and stem(tokens[-1]) not in english.SHORT_NOUNS:
        tokens.pop()
    words: list[str] = []
    main: list[str] = []  # the words before the first preposition
    for token in tokens:
        if token.lower() in english.PREPOSITIONS or token in ("(", ",", "that", "which"):
            if not main and words[-1:] not in (["value"], ["total"]) and not _awaits_its_noun(words):
                main = list(words)
        elif _is_word(token, words[-1:] == ["rician"] or "factor" in text.lower()):
            words.append(stem(token))
    symbols = " ".join(filter(is_symbol, tokens)).lower()
    implied = {
        "each": "each" in tokens or "per" in tokens,
        "maximum": "max" in symbols or "limit" in words or "budget" in words,
        "minimum": "min" in symbols,
        "vertical": bool(_VERTICAL.search(symbols)),
        "row": len(_ALONG_AN_AXIS.findall(symbols)) == 1,
    }
    plurals = frozenset(stem(token) for token in tokens if token[-1] in "sS")
    owner = frozenset(words[len(main) :] if main and words[-1] in english.PLATFORMS else ())
    return Phrase(_heads(main or words), frozenset([*words, *filter(implied.get, implied)]), plurals, owner)


def _awaits_its_noun(words: list[str]) -> bool:
    """Whether "number" still lacks what it counts: true of "the number", not of "the antenna number"."""
    return words[-1:] == ["number"] and english.THINGS.isdisjoint(words)


def _tokens(text: str) -> list[str]:
    """Words and symbols, with `learning_rate` and `learningRate` as two words each."""
    text = _PHRASES.sub(
        lambda match: match.lastgroup or "", re.sub("(?<=[Ss]ub)-", "", text.replace("#", "number "))
    )
    text = re.sub(rf"{_LOST_SPACE}|{english.CITATION}|{_INNER_ACRONYM}", " ", text)
    text = _SHARED.sub(r"\1", text)
    text = _RUN_TOGETHER.sub(_parted, text)
    return _TOKEN.findall(_IDENTIFIER.sub(lambda match: match[0].replace("_", " "), text))


def _parted(word: re.Match[str]) -> str:
    """ "Carrierfrequency" as two words: converters lose the spaces in narrow cells."""
    parts = _name_words().findall(word[0])
    return " ".join(parts) if "".join(parts) == word[0] else word[0]


@cache
def _name_words() -> re.Pattern[str]:
    names = " ".join(" ".join(qualifiers(name).understood) for name in WORDINGS)
    words = {*re.findall("[a-z]{4,}", names), "transmitting", "transmission", "uav", "of", "for", "the"}
    return re.compile(f"(?:{'|'.join(sorted(words, key=len, reverse=True))})(?:s$)?", re.IGNORECASE)


def _is_word(token: str, k_is_a_word: bool) -> bool:
    is_grammar = token.lower() in english.DETERMINERS or token.lower() in english.BREAKS
    return not is_grammar and (not is_symbol(token) or (token in "Kk" and k_is_a_word))


def _heads(words: list[str]) -> tuple[str, ...]:
    heads = []
    for word in reversed(words):
        heads.append(word)
        participle = word.endswith("ed") and not word.endswith("eed")
        if word not in english.LIGHT and word not in ("number", "maximum", "minimum") and not participle:
            break
    return tuple(heads)


@cache
def _lexicon() -> dict[str, list[tuple[frozenset[str], Naming]]]:
    """Every name, under its main noun."""
    lexicon: dict[str, list[tuple[frozenset[str], Naming]]] = {}
    for name, wording in WORDINGS.items():
        parameter, in_decibels = CATALOGUE[name], wording.in_decibels.split("|")
        loose = [*wording.loose.split("|"), *in_decibels]
        vague = {parse_phrase(text).words for text in loose}
        reciprocals = wording.reciprocals.split("|")
        for text in filter(None, (*parameter.aliases, *wording.names.split("|"), *loose, *reciprocals)):
            phrase = parse_phrase(text)
            is_loose = phrase.words in vague or (not parameter.wording and len(phrase.words) == 1)
            naming = Naming(
                parameter, "exact", frozenset(), is_loose, text in reciprocals, text in in_decibels
            )
            for head in phrase.heads[:1]:
                lexicon.setdefault(head, []).append((phrase.words - {"number", "each"}, naming))
    return lexicon


@cache
def _head_words() -> frozenset[str]:
    heads = set(_lexicon())
    heads |= {spelling for spelling, word in english.SYNONYMS.items() if word in heads}
    return frozenset(heads | {head + "s" for head in heads})


def has_head_word(text: str) -> bool:
    """Whether the text holds the main noun of any name. It is a quick test: most texts do not."""
    return not _head_words().isdisjoint(_LETTERS.findall(text.lower()))


@lru_cache(maxsize=4096)
def names_a_measure(text: str) -> bool:
    """Whether a phrase is the name of some quantity, in the catalogue or not."""
    phrase = parse_phrase(text)
    heads = set(phrase.heads) - english.LIGHT - english.THINGS
    return "number" in phrase.words or any(head in english.MEASURES or head in _lexicon() for head in heads)


def could_name(text: str, quantity: Quantity) -> bool:
    """Whether a phrase names some quantity that has this value's unit."""
    heads = parse_phrase(text).heads
    if not quantity.unit:
        return names_a_measure(text)
    kinds = {entry.parameter.kind for head in heads for _, entry in _lexicon().get(head, ())}
    kinds |= {LENGTH} if english.LENGTHS.intersection(heads) else set()
    return any(quantity.value(kind) is not None for kind in kinds)


def names_another_measure(text: str, parameter: Parameter) -> bool:
    """Whether a phrase plainly names something that the parameter is not, as "cell radius" is no length."""
    own = {word for alias in (*parameter.aliases, parameter.label) for word in parse_phrase(alias).words}
    return not (english.MEASURES - english.VAGUE_MEASURES - own).isdisjoint(parse_phrase(text).heads)


@lru_cache(maxsize=4096)
def namings(text: str) -> tuple[Naming, ...]:
    """What a phrase may name, the fullest match first. The value's unit chooses among them."""
    phrase = parse_phrase(text)
    return tuple(naming for _, naming in sorted(_matches(phrase), key=lambda match: match[0]))


def _matches(phrase: Phrase) -> Iterator[tuple[tuple[int, bool], Naming]]:
    for head in phrase.heads:
        if (
            head in english.THINGS
            and head not in phrase.plurals
            and english.COUNTING.isdisjoint(phrase.words)
        ):
            continue  # "user 3" is an index, not a count
        flies = head in english.ROLES and english.PLATFORMS & (phrase.words - phrase.of_a_platform)
        for words, entry in _lexicon().get(head, ()):
            if flies and entry.loose:
                continue  # "satellite nodes" are satellites
            if words <= phrase.words and (fit := _fit(entry, phrase.words - words, phrase.of_a_platform)):
                yield (-len(words), entry.loose), replace(entry, fit=fit, words=phrase.words)


def may_qualify(naming: Naming, phrase: Phrase) -> bool:
    """Whether the words beside a phrase's main noun leave it this parameter's name."""
    fit = _fit(replace(naming, loose=False), phrase.words - set(phrase.heads), phrase.of_a_platform)
    return fit in ("exact", "qualified")


def _fit(entry: Naming, rest: frozenset[str], harmless: frozenset[str]) -> Fit | None:
    words = qualifiers(entry.parameter.name)
    if not rest.isdisjoint(english.PLATFORMS | words.owners):
        rest -= words.other_owners & english.ROLES
    unknown = rest - words.understood
    if rest & (words.others | words.other_owners) or unknown & english.DERIVED:
        return "other"
    if not unknown:
        return "exact"
    return None if (entry.loose and unknown - harmless) or len(unknown) > MOST_UNKNOWN_WORDS else "qualified"


@cache
def qualifiers(name: str) -> Qualifiers:
    def stems(text: str) -> frozenset[str]:
        return frozenset(map(stem, text.split()))

    wording = WORDINGS[name]
    own = stems(f"{' '.join(CATALOGUE[name].aliases)} {wording.owners} {wording.beside} minimum")
    understood = own | english.NEUTRAL | english.PLATFORMS
    return Qualifiers(stems(wording.owners), stems(wording.other_owners), stems(wording.others), understood)
