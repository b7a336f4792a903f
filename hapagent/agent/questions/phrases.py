"""The catalogue's phrases that occur in a stretch of a question."""

import re
from collections.abc import Iterator
from functools import cache

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.studies import STUDY_NAMES, load_study

_SPACE = r"[\s_-]"


#: Words that may stand between a name and its value.
LINKS = (
    r"(?:[\s:=~≈(]|\b(?:of|is|are|was|were|be|to|at|a|an|the|about|around|only|set|from|between|equals?"
    r"|now|(?:draw|use|need|take|eat|consume)s?)\b)*"
)


def phrases_in(text: str) -> Iterator[tuple[Parameter, str, bool]]:
    """Each parameter that the text may name, a pattern for that name, and whether it is only a loose cue.

    Letters are compared first, since compiling all of the catalogue's patterns would take a second.
    """
    squeezed = re.sub(_SPACE, "", text.lower())
    return (phrase for letters, phrase in _all_phrases() if letters in squeezed)


def named_in(text: str) -> list[Parameter]:
    """The parameters that the text names outright."""
    return [
        p for p, pattern, loose in phrases_in(text) if not loose and re.search(pattern, text, re.IGNORECASE)
    ]


def named_first(text: str) -> list[Parameter]:
    """The parameters that the text begins by naming."""
    return [p for p, pattern, _ in phrases_in(text[:80]) if re.match(rf" ?{pattern}", text, re.IGNORECASE)]


def named_last(text: str) -> list[Parameter]:
    """The parameters that the text ends by naming."""
    return [
        p for p, pattern, _ in phrases_in(text[-80:]) if re.search(rf"{pattern}{LINKS}$", text, re.IGNORECASE)
    ]


@cache
def _all_phrases() -> list[tuple[str, tuple[Parameter, str, bool]]]:
    """Each way to name a parameter: its letters alone, and what `phrases_in` gives for it."""
    phrases = []
    inputs = {name for study in map(load_study, STUDY_NAMES) for name in study.parameters}
    for parameter in (each for each in CATALOGUE.values() if each.name in inputs):
        for loose, names in ((False, (parameter.label, *parameter.aliases)), (True, parameter.cues)):
            for name in dict.fromkeys(names):
                words = re.split(_SPACE, name)
                pattern = f"{_SPACE}?".join(map(re.escape, words))
                phrases.append(("".join(words), (parameter, rf"(?<![\w-]){pattern}(?!\w)", loose)))
    return phrases
