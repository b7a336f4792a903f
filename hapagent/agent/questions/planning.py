"""Which study a question asks for, and with which values and options."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from hapagent.agent.questions.conditions import refuse_left_out, refuse_unmodelled, refuse_unplaced
from hapagent.agent.questions.names import name_quantities
from hapagent.agent.questions.phrases import phrases_in
from hapagent.agent.questions.quantities import find_quantities
from hapagent.agent.questions.subject import (
    DEPENDS_ON,
    RESULT,
    asked_result,
    refuse_unknown,
    refuse_unsolved,
    refuse_unvaried,
    result_name,
)
from hapagent.agent.questions.wording import normalise
from hapagent.agent.questions.words import FILLER_WORDS, PLAIN_WORDS
from hapagent.engine.request import Request
from hapagent.errors import Refusal, UsageError
from hapagent.parameters.given import Sweep
from hapagent.parameters.units import KINDS
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.studies.study import Study
from hapagent.validators.ranges import USUAL_HAP_ALTITUDES

MAX_QUESTION_CHARACTERS = 2_000
MAX_STRANGE_WORDS = 2  # a question with more, and with no quantity, is about the literature

_RANKING = (
    r"\bmatters? (the )?most|\bsensitiv|\bmost (important|influential)|\brank\b"
    r"|\b(biggest|largest) (effect|impact|influence)"
)
_LITERATURE = (
    r"^(who|whose|why|explain|describe|define|summari[sz]e|list|where(?!.*\d)|when (did|was))\b"
    r"|^what (is|are) (?!the|my|our|its|left|available|.*most sensitive)\D*$"
    r"|^how (is|are|does|do|should|can)\b.*\b(work|model|formulat|defin|deriv|comput|estimat|measur|validat)"
    r"|\b(according to|literature|survey|authors?|says?|said|reports?|reported|mentions?|cited?|did"
    r"|(was|were|is|are) (\w+ )?(used|chosen))\b|\bmeans?\?"
    r"|^\D*\b(assume[sd]|consumes|uses)\b\D*$|\bwhich (paper|document|method|model|algorithm)"
)
_OF_PROPULSION = (
    r"\b(compare|sweep|vs|versus|(horse)?power|hp|kwh?|watts?|fast(est)?|hold|efficien(t|cy)|thrust)\b"
)
_ALONG_ALTITUDE = rf"({DEPENDS_ON}|\b(against|what|which|best|ideal|optim(al|um))) (altitude|height)\b"


def plan_question(question: str, study: Study | None = None) -> Request | None:
    """The request that a question makes, or None if it is no study. Refuses rather than drop a quantity.

    study: read the question as this study's, whatever its words suggest
    """
    if not question.strip():
        raise UsageError('The question is empty. Try: hapagent ask "propulsion at 20 km"')
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise Refusal(f"A question has at most {MAX_QUESTION_CHARACTERS:,} characters.")
    refusals = []
    for candidate in [study] if study else studies_for(question):
        try:
            return _plan(question, candidate, by_cues=study is None)
        except Refusal as refusal:
            refusal.study = candidate.name
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    return None


def is_literature(question: str) -> bool:
    """Whether the wording asks what documents say, and not for a computation."""
    return bool(re.search(_LITERATURE, normalise(question), re.IGNORECASE))


def studies_for(question: str) -> Sequence[Study]:
    """The studies that a question may ask for, the likeliest first."""
    text = normalise(question)
    has_quantity = any(quantity.units for quantity in find_quantities(text))
    if is_literature(question):
        return []
    weights = {
        study.name: sum(weight for cue, weight in study.cues.items() if re.search(cue, text, re.IGNORECASE))
        for study in map(load_study, STUDY_NAMES)
    }
    if not any(weights.values()) and has_quantity and re.search(_OF_PROPULSION, text, re.IGNORECASE):
        weights[STUDY_NAMES[0]] = 1
    ranked = [load_study(name) for name in sorted(weights, key=lambda name: -weights[name]) if weights[name]]
    if ranked and not has_quantity and len(strange_words(text, ranked[0])) > MAX_STRANGE_WORDS:
        return []
    return [study for study in ranked if 2 * weights[study.name] >= weights[ranked[0].name]]


def strange_words(question: str, study: Study) -> list[str]:
    """The words that neither the study nor plain English accounts for. They may name a document."""
    text = normalise(question)
    for quantity in reversed(find_quantities(text)):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    cues = [*study.cues, _RANKING, _ALONG_ALTITUDE, *(option.cue for option in study.options if option.cue)]
    cues += [rf"\b(?:{words})\b" for words in study.results.values()]
    names = [pattern for parameter, pattern, _ in phrases_in(text) if parameter.name in study.parameters]
    spans = [match.span() for cue in (*cues, *names) for match in re.finditer(cue, text, re.IGNORECASE)]
    plain = {*PLAIN_WORDS, *re.findall(r"\w+", study.summary.lower())}
    return [
        word[0]
        for word in re.finditer(r"[^\W\d_]\w+", text)
        if word[0].lower() not in plain and not any(a < word.end() and word.start() < b for a, b in spans)
    ]


def unread_caution(question: str, study: Study, document: str | None) -> str:
    """Name the words that changed nothing, lest one of them was a condition. Empty if there are none."""
    words = [
        word
        for word in dict.fromkeys(strange_words(question, study))
        if not _is_filler(word) and word.lower() not in (document or "").lower()
    ]
    return f"Words that set nothing: {', '.join(words)}." if words else ""


def _is_filler(word: str) -> bool:
    stems = {word.lower(), *(word.lower().removesuffix(ending) for ending in ("s", "ed", "d", "ing"))}
    return bool(stems & FILLER_WORDS) or any(kind.find_unit(word) for kind in KINDS)


def _plan(question: str, study: Study, *, by_cues: bool) -> Request:
    """by_cues: only a few of its words chose the study, so what it asks for may be none of the study's."""
    options: dict[str, Any] = {}
    for option in study.options:
        matches = list(re.finditer(option.cue, question, re.IGNORECASE)) if option.cue else []
        found = [True if option.type == "switch" else next(filter(None, m.groups()), m[0]) for m in matches]
        if len(set(found)) > 1:
            raise Refusal(
                f"The question gives more than one {option.name.replace('_', ' ')}. Ask for one at a time."
            )
        for match in reversed(matches):
            options[option.name] = found[0]
            question = f"{question[: match.start()]} , {question[match.end() :]}"
    if file := re.search(r"\S+\.(csv|tsv|json|toml|dat)\b", question, re.IGNORECASE):
        flags = [option.flag for option in study.options if option.type == "file"]
        raise Refusal(f"Give {file[0]} after the question, with {' or '.join([*flags, '--params'])}.")
    text = normalise(question)
    refuse_unmodelled(text, study)
    values = name_quantities(text, find_quantities(text), study)
    if "latitude" not in values:
        refuse_unplaced(text, strange_words(text, study), study)
    refuse_left_out(text, study, values)
    result = asked_result(text, study, values)
    rank = bool(re.search(_RANKING, text, re.IGNORECASE))
    along = not rank and result != "best_altitude_m" and re.search(_ALONG_ALTITUDE, text, re.IGNORECASE)
    if along and "altitude" in set(study.parameters) - set(values):
        values["altitude"] = Sweep(np.linspace(*USUAL_HAP_ALTITUDES, 5))
    if " or " not in study.name:  # else it stands for several studies
        refuse_unsolved(text, study, values)
        if not rank:
            refuse_unvaried(text, study, values)
        if result:  # None, for the main result, undoes an earlier choice
            options[RESULT] = None if result == study.main_result else result_name(result)
        elif by_cues:
            refuse_unknown(text, study, lambda words: _is_unread(words, study))
    return Request(study, values=values, options=options, rank=rank)


def _is_unread(words: str, study: Study) -> bool:
    """Whether they say something, and the study has a meaning for none of it."""
    telling = [word for word in re.findall(r"\w\w+", words) if not _is_filler(word)]
    return bool(telling) and set(telling) <= set(strange_words(words, study))
