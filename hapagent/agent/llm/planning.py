"""The model chooses the studies for a free-form question. Code reads the numbers, and loses none."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from hapagent.agent.llm.chat import Chat, Prompt, numbered
from hapagent.agent.llm.form import Form
from hapagent.agent.questions.names import name_quantities
from hapagent.agent.questions.phrases import phrases_in
from hapagent.agent.questions.planning import MAX_STRANGE_WORDS, is_literature, plan_question, strange_words
from hapagent.agent.questions.quantities import Quantity, find_quantities
from hapagent.agent.questions.wording import normalise
from hapagent.engine.request import Request
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Given, describe_given
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.studies.study import Study

#: Asks the engineer to approve a value, given the parameter's name and a description of the reading.
Approve = Callable[[str, str], bool]

MOST_STUDIES = 4
MOST_QUANTITIES = 16
LITERATURE = "literature"

_RULES = """Choose the studies that a question on high-altitude platforms asks for: one for each thing asked.
{menu}
- literature: No calculation, but what papers say or how to model something.
Examples:
How hard must the engines work in a breeze? propulsion
How big must the battery be, and how many people get a link? energy, q3e
Which antenna designs have been flown? literature"""
_SEVERAL_PARTS = r"\b(?:and|also|then|plus|both)\b|[;?.] +\w"


def plan(question: str, chat: Chat, approve: Approve) -> list[Request]:
    """One request for each study that the question needs; none if it is about the literature.

    The model is asked only where the embedded planner fails, or may have left out a part of the question.
    """
    try:
        own = plan_question(question)
    except Refusal as refusal:
        if refusal.study is None:
            raise
        studies = _choose_studies(question, chat)
        if studies == [] and len(strange_words(question, load_study(refusal.study))) > MAX_STRANGE_WORDS:
            return []
        return plan_studies(question, studies or [load_study(refusal.study)], chat, approve)
    if own is None:
        studies = None if is_literature(question) else _choose_studies(question, chat)
        return plan_studies(question, studies, chat, approve) if studies else []
    if re.search(_SEVERAL_PARTS, question, re.IGNORECASE) and strange_words(question, own.study):
        studies = _choose_studies(question, chat) or []
        if own.study not in studies:  # a model that misses this one is followed only where a cue agrees
            cued = [s for s in studies if any(re.search(cue, question, re.IGNORECASE) for cue in s.cues)]
            studies = [*cued, own.study]
        if len(studies) > 1:
            return plan_studies(question, studies, chat, approve)
    return [own]


def plan_studies(question: str, studies: Sequence[Study], chat: Chat, approve: Approve) -> list[Request]:
    """Each value goes to every study that takes it. The model names the quantities only if code cannot."""
    joint = _joint(studies)
    try:
        whole = plan_question(question, joint)
        assert whole
        return [_part(whole, study) for study in studies]
    except Refusal as refusal:
        refusal.study = studies[0].name
        cues = [re.compile(option.cue, re.IGNORECASE) for option in joint.options if option.cue]
        text = question
        for cue in cues:
            text = cue.sub(" , ", text)
        text = normalise(text)
        quantities = find_quantities(text)
        values = _name_quantities(text, quantities, studies, chat, approve)
        if values is None:
            raise
    settings = [match[0] for cue in cues for match in cue.finditer(question)]
    rest = plan_question(" , ".join([_without(text, quantities), *settings]), joint)
    assert rest
    shared = {name: given for own in reversed(values) for name, given in own.items()}
    return [
        _part(replace(rest, values={**rest.values, **shared, **own}), study)
        for study, own in zip(studies, values, strict=True)
    ]


def _choose_studies(question: str, chat: Chat) -> list[Study] | None:
    """Empty for a question about the literature, and None if the model gave no usable choice.

    A small model picks studies for any question at all, so a pick needs a word that bears on it. Only where
    no pick has one does a question with a quantity get the first.
    """
    studies = {name: load_study(name) for name in STUDY_NAMES}
    mentioned = [name for name, study in studies.items() if _is_mentioned(study, question)]
    has_quantity = any(quantity.units for quantity in find_quantities(normalise(question)))
    if not (mentioned or has_quantity):
        return None
    menu = "\n".join(f"- {name}: {study.summary}" for name, study in studies.items())
    form = Form("steps", {"study": "its name"}, MOST_STUDIES, {"study": (*studies, LITERATURE)})
    items = chat.fill(Prompt("planning", _RULES.format(menu=menu), f"Question: {question}", form, 80))
    names = list(dict.fromkeys(item["study"].lower() for item in items or ()))
    if names == [LITERATURE]:
        return []
    picks = [name for name in names if name in studies]
    kept = [name for name in picks if name in mentioned] or (picks[:1] if has_quantity else [])
    return [studies[name] for name in kept] or None


def _is_mentioned(study: Study, question: str) -> bool:
    names = [pattern for parameter, pattern, _ in phrases_in(question) if parameter.name in study.parameters]
    labels = " ".join([study.summary, *(CATALOGUE[name].label for name in study.parameters)])
    stems = [rf"\b{word[:5]}" for word in re.findall(r"[a-z]{5,}", labels)]
    return any(re.search(pattern, question, re.IGNORECASE) for pattern in (*study.cues, *names, *stems))


def _joint(studies: Sequence[Study]) -> Study:
    """Several studies as one, for reading a question that asks for them all."""
    return replace(
        studies[0],
        name=" or ".join(study.name for study in studies),
        parameters=tuple(dict.fromkeys(name for study in studies for name in study.parameters)),
        own_options=tuple(dict.fromkeys(option for study in studies for option in study.options)),
        simulation=None,
        queries=False,
        unnamed=tuple(name for study in studies for name in study.unnamed),
    )


def _part(whole: Request, study: Study) -> Request:
    own = {option.name for option in study.options}
    values = {name: given for name, given in whole.values.items() if name in study.parameters}
    options = {name: value for name, value in whole.options.items() if name in own}
    return Request(study, values=values, options=options, rank=whole.rank)


def _name_quantities(
    text: str, quantities: list[Quantity], studies: Sequence[Study], chat: Chat, approve: Approve
) -> list[dict[str, Given]] | None:
    """The values of each study, or None unless the model gave every quantity a place of its own.

    The model only points at quantities by number, so it can neither invent one nor change one.
    """
    items = (
        chat.fill(_naming_prompt(text, quantities, studies))
        if 0 < len(quantities) <= MOST_QUANTITIES
        else None
    )
    by_number = {str(number): quantity for number, quantity in enumerate(quantities, 1)}
    by_name = {study.name: study for study in studies}
    if not items or {item["quantity"] for item in items} != by_number.keys():
        return None
    values: dict[str, dict[str, Given]] = {name: {} for name in by_name}
    unconfirmed = []
    for number, proposal, study in sorted(
        {(item["quantity"], item["name"], item["study"]) for item in items}
    ):
        if study not in by_name or proposal not in by_name[study].parameters:
            return None
        quantity = by_number[number]
        alone = _without(text, [other for other in quantities if other is not quantity])
        read, is_confirmed = _read(alone, quantity, proposal, by_name[study])
        name, given = next(iter(read.items()))
        if name in values[study]:
            return None
        is_contested = any(name in own and own[name] != given for own in values.values())
        values[study] |= read
        if not is_confirmed or (is_contested and not _follows_cue(text, quantity, by_name[study], studies)):
            said, value = text[quantity.start : quantity.end], describe_given(CATALOGUE[name], given)
            unconfirmed.append((name, f"'{said}' in the question as {name} {value}, for the {study} study"))
    for name, reading in unconfirmed:
        if not approve(name, reading):
            raise Refusal(
                f"Only the LLM reads {reading}. Name the value in the question, or pass --approve {name}."
            )
    return list(values.values())


def _naming_prompt(text: str, quantities: list[Quantity], studies: Sequence[Study]) -> Prompt:
    fitting = [
        parameter
        for parameter in map(CATALOGUE.__getitem__, _joint(studies).parameters)
        if any(all(map(parameter.kind.find_unit, quantity.units or ("1",))) for quantity in quantities)
    ]
    lines = [f"Question: {text}", "Quantities:", numbered([text[q.start : q.end] for q in quantities])]
    lines += ["Parameters:", *(f"- {parameter.name}: {parameter.description}" for parameter in fitting)]
    lines += [f"Studies: {', '.join(study.name for study in studies)}"]
    choices = {
        "quantity": tuple(str(number + 1) for number in range(len(quantities))),
        "name": tuple(parameter.name for parameter in fitting) or ("none",),
        "study": tuple(study.name for study in studies),
    }
    most = len(quantities) * len(studies)
    form = Form("values", {"quantity": "its number", "name": "parameter", "study": "study"}, most, choices)
    rules = "Say which parameter each quantity of the question sets, and for which study."
    return Prompt("naming the question's quantities", rules, "\n".join(lines), form, 50 * most)


def _read(text: str, quantity: Quantity, proposal: str, study: Study) -> tuple[dict[str, Given], bool]:
    """What the quantity sets, and whether code confirms that. Words beside it overrule the model."""
    own: dict[str, Given] = {}
    with suppress(Refusal):
        own = name_quantities(text, [quantity], study)
    if own and not quantity.units:
        return own, True
    with_unit = replace(quantity, units=quantity.units or ("1",))
    read = name_quantities(text, [with_unit], replace(study, unnamed=(proposal,)))
    return read, read.keys() == own.keys()


def _follows_cue(text: str, quantity: Quantity, study: Study, studies: Sequence[Study]) -> bool:
    """Whether `study` is the one that the question names last before the quantity."""
    mentions = [
        (match.start(), each.name)
        for each in studies
        for cue, weight in each.cues.items()
        for match in re.finditer(cue, text[: quantity.start], re.IGNORECASE)
        if weight > 1
    ]
    return bool(mentions) and max(mentions)[1] == study.name


def _without(text: str, quantities: Sequence[Quantity]) -> str:
    """The text with a comma in place of each of these quantities. Offsets stay as they are."""
    for quantity in quantities:
        text = text[: quantity.start] + ",".ljust(quantity.end - quantity.start) + text[quantity.end :]
    return text
