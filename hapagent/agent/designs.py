"""Named designs: what one holds, and which one a request starts from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from hapagent.agent.citations import Citations, file_source
from hapagent.agent.sources import Params, saved_options
from hapagent.agent.versions import input_files, read_tables, table_content
from hapagent.engine.noted import noted
from hapagent.engine.pose import pose
from hapagent.engine.request import Request
from hapagent.engine.solve import solve
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.models import OPTIONS, PRODUCERS
from hapagent.models.hull import DIMENSIONS, MEASURES
from hapagent.models.relation import Relation
from hapagent.models.terminals import ONE_WAY, UPLINK, turned
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change
from hapagent.parameters.table import DESIGN_NOTE, SOLVED, TARGET, Row, Table
from hapagent.store.designs import Design, Designs
from hapagent.studies import load_study
from hapagent.studies.outcome import Outcome
from hapagent.studies.study import Study

REFERENCE = "reference"
#: Where, when and how hard a design is used. That is each question's own, as is all that follows from it.
OPERATING_POINT = """
airspeed lowest_airspeed highest_airspeed latitude longitude day_of_year duration heading wind_shape
air_temperature superheat climb_height climb_rate bank_angle rotation_speed thrust comm_power elevation_angle
ground_distance off_axis_angle terminal_height link_availability rain_rate rain_height vapour_density
""".split()  # noqa: SIM905
#: These can follow from an operating point, but one that a user states is a constant of the design.
CONSTANTS = """
drag_coefficient platform_power propeller_diameter beamwidth noise_temperature g_over_t
""".split()  # noqa: SIM905
#: The options that describe hardware.
HARDWARE = ("vehicle", "preset", "storage", "no_ballonets", "gas", "blade", "polar")


@dataclass(frozen=True)
class Revision:
    """before: None for a new design. left_out: what was given that a design does not hold."""

    before: Design | None
    after: Design
    left_out: tuple[str, ...] = ()


def starting_point(
    design: str | None, source: str | None, table: int | None, *, by_default: bool
) -> tuple[str | None, int | None]:
    """The document and the stored table to start from. The default design serves if nothing else is named."""
    if not design:
        default = Designs().default() if by_default and source is None and table is None else None
        return source, default.table_number if default else table
    if design.lower() == REFERENCE:
        return source or REFERENCE, table
    designs = Designs()
    try:
        chosen: tuple[str | None, int | None] = None, designs.find(design).table_number
    except UsageError as error:
        try:
            chosen = Library().find(design).name, table
        except UsageError as no_document:
            raise UsageError(f"{error} {no_document}" if Library().documents() else str(error)) from None
    if source or (table is not None and any(chosen[1] == each.table_number for each in designs.versions())):
        raise UsageError(f"Both {design} and {source or f'table {table}'} give a design. Choose one.")
    return chosen


def named_in(question: str) -> str | None:
    """The saved design that a question names, as in "Kestrel's drag" or "the power of kestrel"."""
    as_name = (
        r"(?i:\b(?:of|for|from|using|design) (?:the |my |our )?{0}|\b{0}'s)(?![\w-])|(?<=\w ){1}(?![\w-])"
    )
    found = {
        name
        for name in {each.name for each in Designs().versions()}
        if re.search(as_name.format(re.escape(name), re.escape(name.capitalize())), question)
    }
    if len(found) > 1:
        raise Refusal(
            f"That names {' and '.join(sorted(found))}. Compare designs with 'hapagent designs diff'."
        )
    return min(found, default=None)


@cache
def is_of_design(name: str) -> bool:
    """Whether a quantity describes hardware, and not a use of it nor a result of that use."""
    above, waiting = set[str](), [name]
    while waiting:
        above.add(each := waiting.pop())
        if each in OPERATING_POINT:
            return False
        if each in CATALOGUE and not (CATALOGUE[each].group or CATALOGUE[each].default or each in CONSTANTS):
            relations = [by for by in PRODUCERS.get(each, ()) if isinstance(by, Relation)]
            if each == name and name in PRODUCERS and not relations:
                return False
            waiting += {text.rstrip("?") for by in relations for text in by.inputs} - above
    return True


def save(
    name: str,
    inputs: Mapping[str, Any],
    design: str | None,
    table: int | None,
    params: Sequence[Params],
    how: str,
) -> Revision:
    """Lay a stored table, parameter files and inputs over a design, and save what describes hardware."""
    name, designs = name.strip().lower(), Designs()
    if not re.fullmatch(r"[^\W\d_][\w.-]{0,39}", name) or name == REFERENCE:
        raise UsageError(f"'{name}' cannot name a design. Use a word such as kestrel or mk-2.")
    if not (inputs or design or params) and table is None:
        if not (runs := designs.runs()):
            raise UsageError("There is no answer to save yet. Give the design's values, or --params FILE.")
        table = runs[-1].table_number
    if table is not None:
        how, stored = f"{how} --table {table}", designs.table(table)
        design = design or next((str(d) for d in designs.versions() if str(d) == stored.saved.design), None)
    source, below = starting_point(design, None, None, by_default=False)
    files = read_tables(below, []) + read_tables(table, params)
    citations = Citations(
        [each for each in params if isinstance(each, Path)],
        {name: place for saved, _ in files for name, place in saved.sources.items()},
    )
    layers, left_out = list[Table](), list[str]()
    for saved, _ in files:
        is_uplink = UPLINK.read({**noted([saved.table]), **saved.options}.get("uplink"))
        layers.append(turned(saved.table) if is_uplink else saved.table)
        lost = (row for row in saved.table if row.name in ONE_WAY and row.name not in layers[-1])
        left_out += [f"the uplink's {row.parameter.label} {row:value}" for row in lost]
    if source and source != REFERENCE:
        layers.insert(0, Library().evidence()[citations.from_library(source).file])
    request = Request(_STUDY, tuple(map(_hardware, layers)))
    for saved, folder in files:
        options = saved_options(_STUDY, saved, folder)
        request = request.with_inputs({key: item for key, item in options.items() if key in HARDWARE})
        left_out += [f"the sweep or bounds of {CATALOGUE[each].label}" for each in saved.varied]
        unset = {option.name: option.read(None) for option in OPTIONS}
        left_out += [
            k.replace("_", " ") for k, v in options.items() if k not in HARDWARE and v and v != unset.get(k)
        ]
    left_out += [
        f"{row.parameter.label} {row:value}"
        for layer in layers
        for row in layer
        if _is_stated(row) and row.name not in _hardware(layer)
    ]
    content = _content(_with_changes(request, inputs, citations), citations)
    before = next((each for each in reversed(designs.versions()) if each.name == name), None)
    if before and before.stored.content == content | {"design": str(before)}:
        return Revision(before, before, tuple(left_out))
    return Revision(before, designs.add(name, content, how), tuple(dict.fromkeys(left_out)))


def _with_changes(request: Request, inputs: Mapping[str, Any], citations: Citations) -> Request:
    for name in inputs.keys() & ({option.name for option in OPTIONS} | {"place"}) - {*HARDWARE, *CATALOGUE}:
        raise Refusal(f"A design does not hold the option {name}. Give that with each question.")
    changed = request.with_inputs(inputs)
    values = dict(changed.values)
    for name, given in changed.values.items():
        parameter = CATALOGUE[name]
        if not is_of_design(name):
            raise Refusal(
                f"The {parameter.label} belongs to a question and not to a design. Give it with each."
            )
        if isinstance(given, Change):
            now = solve(pose(replace(request, study=load_study(name)), citations)).numbers[parameter.key]
            values[name] = given.of(parameter, now)
        elif not isinstance(given, float):
            raise Refusal(f"A design holds one {parameter.label}. Give a sweep or bounds with each question.")
    return replace(changed, values=values)


def _content(request: Request, citations: Citations) -> dict[str, Any]:
    """The layers as one table, once it has passed the gate."""
    result = solve(pose(request, citations))
    own = [*request.values, *(row.name for layer in request.layers for row in layer)]
    table = _hardware(result.table.with_defaults(result.problem.planner.stated))
    table = table if set(own) & set(MEASURES) else table.without(*MEASURES)
    options = {key: item for key, item in request.full_options().items() if key in request.options}
    options = {
        o.name: options[o.name] for o in _STUDY.options if options.get(o.name, o.read(None)) != o.read(None)
    }
    if not any(map(_is_stated, table)) and not options:
        raise Refusal(
            "Nothing here describes hardware, so it would be the reference design. Give some values."
        )
    content, files = table_content(table, None, citations), input_files(_STUDY, options)
    content["sources"] |= {str(path): file_source(path) for path in files.values()}
    return content | {"options": options | {name: str(path) for name, path in files.items()}}


def _is_stated(row: Row) -> bool:
    return row.origin in ("user", "document") or row.note.startswith(SOLVED)


def _hardware(table: Table) -> Table:
    """What a search found is kept as a value, without its target. A hull is kept whole."""
    if any(row.note.startswith(SOLVED) for row in table):  # it holds only under that study's own assumptions
        own = (
            r
            for r in table
            if r.origin == "assumed" and r.parameter.default and r.value != r.parameter.default.value
        )
        table = table.with_rows(replace(row, origin="user", note="assumed when it was found") for row in own)
    rows = (
        replace(row, origin="user", note="") if row.note.startswith((SOLVED, DESIGN_NOTE)) else row
        for row in table
        if row.name in MEASURES or (_is_stated(row) and row.note != TARGET and is_of_design(row.name))
    )
    return Table(tuple(rows))


_STUDY = Study(
    name="design",
    summary="Every stated value, so that the gate checks them all.",
    parameters=tuple(CATALOGUE),
    present=lambda result: Outcome("", {}),
    main_result="",
    wants=lambda table, options: [*DIMENSIONS, *(row.name for row in table)],
    own_options=tuple(option for option in OPTIONS if option.name in HARDWARE),
    queries=False,
)
