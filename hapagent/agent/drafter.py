"""The one document whose design fits a question, its cited rows, and its offers for what would be assumed."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from hapagent.agent.answer import Answer
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.questions.tokens import strange_words
from hapagent.engine.request import Request
from hapagent.errors import Refusal
from hapagent.knowledge.choices import choices, keep_choice, stored_offers
from hapagent.knowledge.evidence import LIKELY
from hapagent.knowledge.library import Library
from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Table
from hapagent.studies.study import Study
from hapagent.validators.consistency import check_consistency
from hapagent.validators.ranges import HAP_ALTITUDES, check_range

_HIGH_ALTITUDE = r"(?i:stratosph|high.altitude (platform|airship|pseudo)|near.space)|\bHAP[Ss]?\b"
_SAID_AS_NAME = (
    r"\b{word}(?:'s| (?:air)?ship| hull| design| paper| note)|\b(?:of|for|from|using) (?:the )?{word}\b"
)
HIGH_ALTITUDE_MENTIONS = 2
VALUES_OF_A_DESIGN = 5
SMALLEST_HAP_HULL = {"hull_length": 15, "hull_diameter": 5, "hull_volume": 300}  # m, m, m³


@dataclass(frozen=True)
class Draft:
    """document: where the table comes from, or None if the reference design must answer
    others: further documents that would fit
    unused: what a named document states of the study's parameters, but may not supply
    groups: the groups of parameters that the document may supply
    """

    table: Table
    document: str | None = None
    others: tuple[str, ...] = ()
    unused: tuple[Row, ...] = ()
    groups: tuple[str, ...] = ()


def draft_table(request: Request, question: str, library: Library, source: str | None = None) -> Draft:
    """Take the design from the document that `source` names, or else from the one that fits best."""
    study, evidence = request.study, library.evidence()
    if source:
        name, groups = library.find(source).name, study.groups + study.named_groups
        groups += ("wing",) * ("hull" in groups and _is_an_aircraft(evidence[name]))
        table = _rows_for(study, evidence[name], groups)
        unused = tuple(
            row for row in evidence[name] if row.name in study.parameters and row.name not in table
        )
        return Draft(table, name, unused=unused, groups=groups)
    drafts, supplied = {}, {}
    for name, table in evidence.items():
        stated = [group for group in study.groups if _states_group(study, table, group)]
        if stated and _describes_a_hap(table, partial(_text, library, name)):
            supplied[name] = tuple(group for group in study.groups if group in stated or group != "hull")
            drafts[name] = _rows_for(study, table, supplied[name])
    if not drafts:
        return Draft(Table())
    words, titles = strange_words(question), {r.name: r.title for r in library.documents()}

    def merit(name: str) -> tuple[int, ...]:
        table = drafts[name]
        named = sum(_names_document(word, question, name, titles[name], library) for word in words)
        same_hull = sum(
            isinstance(given := request.values.get(size), float)
            and math.isclose(given, table.get(size) or 0, rel_tol=0.01)
            for size in DIMENSIONS
        )
        return (
            named,
            same_hull,
            _states_group(study, table, study.groups[0]),
            _is_sound(table),
            len(table.rows),
        )

    best, *others = sorted(library.rank(question, list(drafts)), key=merit, reverse=True)
    return Draft(drafts[best], best, tuple(others), groups=supplied[best])


def with_offers(
    draft: Draft, request: Request, engineer: Engineer, run: Callable[[Draft], Answer]
) -> tuple[Draft, Answer]:
    """Answer by `run`, but assume no value for which the document has a likely one without saying so.

    The engineer is asked if one is there, and their choice is kept with the document. Otherwise the
    headline names the offer.
    """
    if not draft.document:
        return draft, run(draft)
    library = Library()
    chosen = choices(library, library.find(draft.document))
    draft = _with_rows(draft, request, [row for row in chosen.values() if row])
    needed = [row.name for row in draft.table.candidates]
    needed += () if {*DIMENSIONS, "wing_span", "wing_area"} & draft.table.values().keys() else DIMENSIONS
    draft, _ = _offered(draft, request, dict.fromkeys(needed), engineer, library)
    answer = run(draft)
    assumed = {
        row.name: row.value
        for row in answer.table.with_defaults(answer.values)
        if row.origin in ("assumed", "reference")
        or (row.origin == "derived" and row.name not in AIR_PARAMETERS)
    }
    improved, unanswered = _offered(draft, request, assumed, engineer, library)
    answer = answer if improved == draft else run(improved)
    if not unanswered:
        return improved, answer
    listed = " and ".join(
        f"{row.parameter.label} {row:value} (not {row.parameter.format(assumed[row.name], 3)})"
        for row in unanswered
    )
    headline = f"{answer.outcome.headline} But {draft.document} may state {listed}."
    advice = "Not used: {}. If it is right, pass --approve {}; if not, set {}."
    cautions = (advice.format(_quoted(row), row.name, row.parameter.flag) for row in unanswered)
    answer = replace(answer, outcome=replace(answer.outcome, headline=headline))
    return improved, answer.with_cautions(*cautions)


def _offered(
    draft: Draft, request: Request, assumed: Mapping[str, float | None], engineer: Engineer, library: Library
) -> tuple[Draft, list[Row]]:
    """The draft with the offers that the engineer takes, and the best of each that nobody was asked about."""
    record = library.find(draft.document or "")
    decided = choices(library, record).keys() - set(engineer.approved)
    names = [
        name
        for name in assumed
        if _may_supply(request.study, draft.groups, name) and name not in {*request.values, *decided}
    ]
    offers = [each.row for each in stored_offers(library, record, names) if each.probability >= LIKELY]
    taken, unanswered = list[Row](), list[Row]()
    for name, group in groupby(offers, lambda row: row.name):
        rows = list(group)
        if math.isclose(rows[0].value, assumed[name] or math.nan, rel_tol=0.01):
            continue
        if name in engineer.approved and (assumed[name] is not None or len(rows) == 1):
            choice: Row | None = rows[0]
        elif engineer.confirm:
            choice = next((row for row in rows if engineer.confirm(f"{_quoted(row)}. Use it?")), None)
        else:
            unanswered.append(rows[0])
            continue
        keep_choice(library.workspace, record, name, choice)
        taken += [choice] if choice else []
    return _with_rows(draft, request, taken), unanswered


def _quoted(row: Row) -> str:
    quote, note = " ".join(row.source.quote.split()) if row.source else "", f" ({row.note})" * bool(row.note)
    return f'{row.source} may state {row.parameter.label} {row:value}{note}: "{quote}"'


def _with_rows(draft: Draft, request: Request, rows: list[Row]) -> Draft:
    usable = [
        replace(row, approved=True) for row in rows if _may_supply(request.study, draft.groups, row.name)
    ]
    table = draft.table.with_defaults(usable)
    conflicting = tuple(row for row in table.candidates if row.name not in table)
    return replace(draft, table=replace(table, candidates=conflicting))


def _may_supply(study: Study, groups: tuple[str, ...], name: str) -> bool:
    """A wing comes with its aircraft's mass, which sets the drag even where the study does not list it."""
    group = CATALOGUE[name].group
    is_taken = name in study.parameters or group == "wing"
    return is_taken and (group in groups or (bool(groups) and name == "altitude"))


def require_design(request: Request, draft: Draft) -> None:
    """A document that the user chose must give the study something of a design.

    An aeroplane's battery or motors are not set into the reference hull, unless the user sizes a hull.
    """
    if _is_an_aircraft(draft.table):
        return
    study, rows = request.study, (*draft.table, *draft.table.candidates)
    names = {row.name for row in rows}
    has_parts = any(
        row.parameter.group == "hull" and row.name not in ("altitude", *AIR_PARAMETERS) for row in rows
    )
    is_blend = study.groups[:1] == ("hull",) and has_parts and request.values.keys().isdisjoint(DIMENSIONS)
    needs_hull = (study.groups == ("hull",) or is_blend) and DIMENSIONS[0] in study.parameters
    if not (names & set(DIMENSIONS) if needs_hull else names):
        lacks = "hull" if needs_hull else f"parameter of the {study.name} study"
        raise Refusal(
            f"{draft.document} states no {lacks} that I can read; 'hapagent extract' shows what it states. "
            "Choose another document, or leave --from out."
        )


def _is_an_aircraft(table: Table) -> bool:
    return ("wing_span" in table or "wing_area" in table) and table.values().keys().isdisjoint(DIMENSIONS)


def _rows_for(study: Study, evidence: Table, groups: tuple[str, ...]) -> Table:
    def wanted(rows: tuple[Row, ...]) -> tuple[Row, ...]:
        return tuple(row for row in rows if _may_supply(study, groups, row.name))

    return Table(wanted(evidence.rows), wanted(evidence.candidates))


def _states_group(study: Study, table: Table, group: str) -> bool:
    """Two dimensions make a hull. Any other group needs a few of the values that the study takes."""
    if group == "hull":
        return sum(name in table for name in DIMENSIONS) >= 2
    names = [name for name in study.parameters if CATALOGUE[name].group == group]
    return sum(name in table for name in names) >= VALUES_OF_A_DESIGN


def _describes_a_hap(table: Table, text: Callable[[], str]) -> bool:
    """By its altitude; failing that, by a hull that is no model and by what the text is about."""
    altitudes = [row.value for row in (*table, *table.candidates) if row.name == "altitude"]
    if altitudes:
        return all(HAP_ALTITUDES[0] <= altitude <= HAP_ALTITUDES[1] for altitude in altitudes)
    small = any(table[name] < least for name, least in SMALLEST_HAP_HULL.items() if name in table)
    dense = (table.get("air_density") or 0) > 0.5
    return not small and not dense and len(re.findall(_HIGH_ALTITUDE, text())) >= HIGH_ALTITUDE_MENTIONS


def _names_document(word: str, question: str, name: str, title: str, library: Library) -> bool:
    """A proper name that the document uses, or a part of its file's name said as one: "the sigma airship"."""
    if word.lower() in re.split(r"[\W_]+", Path(name).stem.lower()):
        return word.istitle() or bool(re.search(_SAID_AS_NAME.format(word=word), question, re.IGNORECASE))
    is_proper = word.istitle() and re.search(rf"[\w,] {word}\b", question)
    return bool(
        is_proper and re.search(rf"(?<=\w )(?:{word})\b|^{word}\b", f"{title}\n{_text(library, name)}")
    )


def _is_sound(table: Table) -> bool:
    in_range = all(check_range(row).status != "fail" for row in table)
    return in_range and not table.candidates and all(c.status != "fail" for c in check_consistency(table))


def _text(library: Library, name: str) -> str:
    return "\n".join(page.text for page in library.document(name).pages)
