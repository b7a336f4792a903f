"""What a question asks for: one of the study's results, or something that the study does not find."""

import re
from collections.abc import Callable, Collection

from hapagent.agent.questions.phrases import named_first, phrases_in
from hapagent.errors import Refusal
from hapagent.studies.result_keys import split_key
from hapagent.studies.study import Study
from hapagent.studies.words import HOW_FAST

RESULT = "result"
_SPEEDS = {"airspeed", "top_airspeed"}
_RANGE = "a range to compare, as in 'from 10 to 20' with its unit"
_RANKED_FOR = r"\b(?:most|effect|impact|influence|important|influential) (?:for|on) "
_EXTREME = (
    r"(?:max(?:imum)?|min(?:imum)?|(?:high|low|larg|small|bigg|long|short)est|best|ideal|optim(?:al|um))"
)
_ASKS = (
    rf"(?:\bwhat(?:'?s| is| are)|{_RANKED_FOR.strip()}|\bsensitivity of)(?: the| its| my| our)?"
    rf"(?: {_EXTREME})?|\b(?:what|which|how much|how many)|^{_EXTREME}"
)
#: Words before an input whose effect the question asks about.
DEPENDS_ON = (
    r"\b(?:(?:changes?|var(?:y|ies)|scales?) with|depends? on|vs\.?|versus|(?:function|effect|impact) of"
    r"|how do(?:es)?(?=(?: \w+){1,4} (?:affect|influence)))(?: the)?"
)
_SECOND_QUESTION = r"\band (?:does|do|can|is|will|what|how)\b"
_SUBJECT_END = (
    r"[,;.?!\d]|\b(?:at|in|with|for|on|to|if|is|are|do|does|can|could|will|would|should|and|about|most"
    r"|happens|matters?|has|have)\b"
)


def result_name(key: str) -> str:
    """A result as --result takes it: `drag_n` is "drag"."""
    return split_key(key)[0].replace(" ", "-")


def input_name(name: str) -> str:
    """The parameter that sets what a result finds: "required-array-area" finds `array_area`."""
    found = re.sub("^(required|best|max)-", "", name).replace("-", "_")
    return {"top_wind": "airspeed"}.get(found, found)


def asked_result(text: str, study: Study, given: Collection[str]) -> str | None:
    """The key of the first result that the question names and does not itself set."""
    ranked_for = re.search(_RANKED_FOR, text, re.IGNORECASE)
    text = text[ranked_for.end() :] if ranked_for else text
    found = [
        (match.start(), -len(match[0]), key)
        for key, words in study.results.items()
        if input_name(result_name(key)) not in given
        and (match := re.search(rf"\b(?:{words})\b", text, re.IGNORECASE))
    ]
    return min(found)[2] if found else None


def refuse_unsolved(text: str, study: Study, given: Collection[str]) -> None:
    """Refuse "what is the highest latitude" of a study that takes the latitude, and would assume one."""
    results = [
        match.span()
        for words in study.results.values()
        for match in re.finditer(rf"\b(?:{words})\b", text, re.IGNORECASE)
    ]
    asked = [
        (match.span(), name)
        for name, words in (("airspeed", HOW_FAST), ("altitude", "how high (?:can|could)"))
        for match in re.finditer(rf"\b(?:{words})\b", text, re.IGNORECASE)
    ]
    asked += [
        ((start, start + named.end()), parameter.name)
        for start, subject in _subjects(text)
        for parameter, pattern, loose in phrases_in(subject)
        if (named := re.match(pattern, subject, re.IGNORECASE)) and (not loose or " " in named[0])
    ]
    for (start, end), name in asked:
        alike = _SPEEDS if name in _SPEEDS else {name}
        is_result = any(a < end and start < b for a, b in results)
        if name in study.parameters and alike.isdisjoint(given) and not is_result:
            raise Refusal(
                f"The {study.name} study takes the {name.replace('_', ' ')}, and does not solve for it. "
                f"Give a value, or {_RANGE}."
            )


def refuse_unvaried(text: str, study: Study, given: Collection[str]) -> None:
    """Refuse "how does the length affect the drag" with no lengths, which one run would not show."""
    has_curve = study.curve or "rotation_speed" in study.parameters
    shown = {*given, *(("airspeed", "propulsion_power") if has_curve else ())}
    for match in re.finditer(DEPENDS_ON, text, re.IGNORECASE):
        named = [p for p in named_first(text[match.end() :]) if p.name in study.parameters]
        if named and not any(parameter.name in shown for parameter in named):
            raise Refusal(f"To see what the {named[0].label} does, give {_RANGE}.")


def refuse_unknown(text: str, study: Study, is_unread: Callable[[str], bool]) -> None:
    """For a question that names no result. Refuse it if it asks for what the study has no word for."""
    if re.search(_SECOND_QUESTION, text, re.IGNORECASE):  # the study answers its part, and names the rest
        return
    for _, subject in _subjects(text):
        if is_unread(subject):
            offered = ", ".join(split_key(key)[0] for key in study.results)
            raise Refusal(f"The {study.name} study gives no '{subject}'. Ask for one of: {offered}.")


def _subjects(text: str) -> list[tuple[int, str]]:
    """The words after each "what is the", "how much" and the like, and where they start."""
    starts = [match.end() for match in re.finditer(rf"(?:{_ASKS}) ", text, re.IGNORECASE)]
    return [(at, re.split(_SUBJECT_END, text[at:], maxsplit=1, flags=re.I)[0].strip()) for at in starts]
