"""One reading of a question, tried against the model: what its plan uses, lacks and leaves unread."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hapagent.agent.questions.accounting import (
    UNUSED,
    Fit,
    account_for_numbers,
    account_for_words,
    is_default,
)
from hapagent.agent.questions.changes import difference_asked
from hapagent.agent.questions.forms import Form
from hapagent.agent.questions.graph import above
from hapagent.agent.questions.naming import Meaning
from hapagent.agent.questions.settings import left_out, options_for, place_in, settings_in
from hapagent.agent.questions.tokens import Text
from hapagent.agent.questions.values import Assignment, Values, values_of
from hapagent.agent.questions.vocabulary import TABLES, is_known, stems
from hapagent.agent.questions.words import is_small_talk
from hapagent.engine.plan import Plan, missing_from, relations_in, simulation_in
from hapagent.engine.pose import pose
from hapagent.engine.problem import Problem
from hapagent.engine.request import Request
from hapagent.engine.solve import solve
from hapagent.errors import HapagentError
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import IMPLIED, Given, Sweep
from hapagent.parameters.places import find_place
from hapagent.studies import load_study
from hapagent.validators.gate import TableRefusal
from hapagent.validators.ranges import USUAL_HAP_ALTITUDES

#: What each flaw costs a reading.
MISSING, UNREAD, NOT_COMPUTED = 3.0, 2.0, 6.0
OXYGEN_BAND = 50e9  # Hz; from here on the air's loss is too large to be among a user's other losses
_ON_THE_GROUND = (("ground",), ("sea", "level"))
#: With one of these given, the question describes its terminal itself.
_TERMINAL = {"receive_gain", "dish_diameter", "g_over_t"}


@dataclass(frozen=True)
class Scenario:
    """What the conversation has settled so far. form: how the last answer was had."""

    form: Form | None = None
    values: Mapping[str, Given] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)


def fit(text: Text, ask: Meaning, form: Form, assignment: Assignment, scenario: Scenario) -> Fit:
    study, said = load_study(form.study), values_of(text, assignment)
    found = Fit(form, said, Request(study), ask, assignment, form.score)
    owned = ask.owned.union(*(each.owned for each in assignment))
    if difference_asked(text):
        said.against(scenario.values)
    try:
        worded = _worded(text, owned, said) | _implied(text, assignment, said, form)
        values = kept(scenario, said, form) | worded | said.given
        own = {option.name for option in study.options}
        options = (
            {n: v for n, v in scenario.options.items() if n in own} | options_for(study, text) | form.options
        )
        if not _TERMINAL.isdisjoint(values) and "terminal" not in scenario.options:
            options.pop("terminal", None)
        if any(token.place for token in text.tokens):
            values = {
                n: v for n, v in values.items() if n in said.given or n not in ("latitude", "longitude")
            }
        if "latitude" in {*values, *form.gives} or any(token.place for token in text.tokens):
            options.pop("place", None)
        if options.get("vehicle") == "balloon" and "airspeed" in said.given:
            del options["vehicle"]  # one that moves through the air is a hull like any other
        if said.paired:
            options["paired"] = True
        if "num_users" in said.given:
            options.pop("crowd", None)
        rank = any(each.name == "rank" for each in settings_in(text))
        request = Request(study, values=values, options=options, rank=rank, lenient=True)
        request, problem, plan = _posed(request, text, owned)
    except HapagentError as error:
        found.error, found.score = (
            error,
            found.score - (UNUSED if isinstance(error, TableRefusal) else NOT_COMPUTED),
        )
        strange = (each for each in text.tokens if each.is_word and not is_known(each.stem))
        found.unread = found.names = [each.text for each in strange if not is_small_talk(each.text)]
        return found
    targets = {name for search in problem.searches for name in search.names}
    used = {*plan, *targets, *IMPLIED}
    taken = {option.name for by in relations_in(plan) for option in by.options}
    is_idle = {option.name for option in study.own_options if study.asked} - taken
    is_idle |= set() if "latitude" in plan else {"place"}
    found.request = replace(
        request,
        values={n: v for n, v in request.values.items() if n in used or n in said.given},
        options={name: value for name, value in request.options.items() if name not in is_idle},
    )
    found.missing = missing_from(plan)
    if not scenario.form and any(is_default(plan, name) for name in plan):
        found.unread += [
            each for each in TABLES["words"]["earlier"].split("|") if any(text.find(stems(each)))
        ]
    needed = (TABLES["needs"].get(name) for name in form.gives)
    found.needs = tuple(name for name in needed if name in plan and plan[name].row and is_default(plan, name))
    if simulation_in(plan):  # it is seldom given a result of its own without a name
        found.score -= 2 * sum(
            not each.words and bool(each.target and CATALOGUE[each.target].fixes) for each in assignment
        )
    sought = {name for search in problem.searches for name in search.unknowns}
    found.computed = (
        all(
            name in sought or name not in plan or (plan[name].by and not is_default(plan, name))
            for name in form.gives
        )
        and said.shifts.keys().isdisjoint(form.gives)
        and not (study.asked and simulation_in(plan) and not sought)
    )
    free = (
        above([name for name in plan if name in CATALOGUE], request.values.keys() - targets)
        - request.values.keys()
    )
    account_for_numbers(found, text, used, free, plan)
    account_for_words(found, text, plan, bool(scenario.form and (said.given or settings_in(text))))
    if scenario.form and not ask.words:  # a follow-up's number is never idle
        found.unread += found.idle
    if len({*map(str.lower, text.dates)}) > 1 and text.has("comparing"):
        found.unread += text.dates[1:]
    found.unread += [file for file in text.files if file not in found.request.options.values()]
    if not scenario.form:
        found.unread += [
            each for each in TABLES["words"]["chained"].split("|") if any(text.find(stems(each)))
        ]
    found.score -= 0.5 * min(len(request.values.keys() - found.request.values.keys()), 3)
    defaults = [name for name in plan if is_default(plan, name)]
    found.score -= MISSING * min(len(found.missing), 2) + UNREAD * min(len(found.unread), 3)
    found.score -= (
        NOT_COMPUTED * (not found.computed and said.given.keys().isdisjoint(form.gives))
        + 0.3 * bool(defaults)
        + 0.004 * len(defaults)
    )
    return found


def _worded(text: Text, owned: frozenset[int], said: Values) -> dict[str, Given]:
    """The values that words set. One that a number gives too is dropped, unless the two are compared."""
    values: dict[str, Given] = {}
    for setting in settings_in(text):
        if setting.name in CATALOGUE and owned.isdisjoint(setting.words):
            value, other = CATALOGUE[setting.name].parse(setting.value), said.given.get(setting.name)
            if isinstance(other, float) and text.has("comparing"):
                first = min(setting.words) < text.numbers[0]
                said.given[setting.name] = Sweep(np.array([value, other] if first else [other, value]))
            elif not (
                {"ground_distance", "slant_range"} & said.given.keys() and setting.name == "elevation_angle"
            ):
                values[setting.name] = value
    return values


def _implied(text: Text, assignment: Assignment, said: Values, form: Form) -> dict[str, Given]:
    """What a value says of others: an overall efficiency leaves none for the motor."""
    values: dict[str, Given] = {}
    drive = {"propeller_efficiency", "motor_efficiency"}
    for at, meaning in zip(text.numbers, assignment, strict=True):
        if meaning.target in drive and Text(text.tokens[max(at - 6, 0) : at + 4]).has("overall"):
            values |= dict.fromkeys(drive - said.given.keys(), 1.0)
    names_gas = any(each.name == "gas" for each in settings_in(text))
    if (
        names_gas
        and form.study not in TABLES["studies"]
        and {*said.given, *form.gives} & {*DIMENSIONS, "hull_radius"}
    ):
        values["gas_purity"] = 1.0
    is_clear = not {"rain_rate", "rain_loss", "gas_loss", "weather_loss"} & said.given.keys()
    frequency = said.given.get("carrier_frequency")
    if (
        {"other_losses", "slant_range"} <= said.given.keys()
        and is_clear
        and isinstance(frequency, float)
        and frequency < OXYGEN_BAND
    ):
        values["total_attenuation"] = 0.0
    return values


def kept(scenario: Scenario, said: Values, form: Form) -> dict[str, Given]:
    """The earlier values, less those now asked for and those that rest on one that has changed."""
    changed = {n for n, v in said.given.items() if v != scenario.values.get(n)} | said.shifts.keys()
    sought = {*form.gives, form.options.get("find")} - said.shifts.keys()
    fixed = {CATALOGUE[name].fixes for name in changed}
    return {
        name: value
        for name, value in scenario.values.items()
        if name not in sought | fixed
        and _other_ways(name).isdisjoint(changed - said.shifts.keys())
        and changed.isdisjoint(
            {
                *CATALOGUE[name].depends_on,
                CATALOGUE[name].fixes,
            }
        )
    }


def _other_ways(name: str) -> set[str]:
    """The quantities that say the same thing."""
    return next(
        (set(each.split()) - {name} for each in TABLES["targets"]["alike"] if name in each.split()), set()
    )


def _posed(request: Request, text: Text, owned: frozenset[int]) -> tuple[Request, Problem, Plan]:
    """The request with what only its plan can tell: the place, what is left out, and what varies."""
    problem, plan = _plan(request)
    more: dict[str, Given] = {}
    options = dict(request.options)
    if any(token.place for token in text.tokens):
        free = above(plan, request.values)
        if "latitude" in free:
            options["place"] = place_in(text)
        if "region_area" in free and (area := find_place(place_in(text)).area):
            more["region_area"] = area
    if len(text.dates) > 1 and "day_of_year" in plan and len({date.lower() for date in text.dates}) > 1:
        options["date" if "date" in options else "month"] = max(
            text.dates, key=lambda date: (any(map(str.isdigit, date)), len(date))
        )
    if options.get("find") and request.study.name == "energy" and any(text.find(("year",))):
        options.setdefault("date", "winter solstice")
    if options.get("find") == "latitude":
        more["latitude"] = Sweep(np.array([-90.0, 0] if any(text.find(("south",))) else [0, 90.0]))
    more |= {
        each.name: value
        for each, value in left_out(text, _may_be_left_out(plan, request), owned)
        if value is not None
    }
    if "night_duration" in plan and "duration" in plan and any(map(any, map(text.find, _ON_THE_GROUND))):
        night = pose(replace(request, options=options)).wanting("ground_night_duration")
        more["duration"] = solve(night).numbers["ground_night_duration_s"]
        options = {name: value for name, value in options.items() if name not in ("place", "date")}
        request = replace(request, values={n: v for n, v in request.values.items() if v or n != "altitude"})
    if "altitude" in plan and _varies(text, "altitude"):
        more["altitude"] = Sweep(np.linspace(*USUAL_HAP_ALTITUDES, 5))
    if more.keys() <= request.values.keys() and options == request.options:
        return request, problem, plan
    request = replace(request, values=more | dict(request.values), options=options)
    return request, *_plan(request)


def _may_be_left_out(plan: Plan, request: Request) -> set[str]:
    """Inputs, and the losses and efficiencies that the model would estimate."""
    names = {
        name
        for name, node in plan.items()
        if node.row or re.search("loss|attenuation|efficiency|factor", name)
    }
    return names - set(request.study.asked)


def _plan(request: Request) -> tuple[Problem, Plan]:
    single = {
        name: str(value).split(",")[0]
        if name in ("gas", "method", "environment", "vehicle", "storage", "terminal")
        else value
        for name, value in request.options.items()
    }
    problem = pose(replace(request, options=single))
    return problem, {name: node for plan in problem.plans for name, node in plan.items()}


def _varies(text: Text, name: str) -> bool:
    """Whether the question asks how the answer goes with this quantity: "against altitude"."""
    words = [token for token in text.tokens if not token.among("links")]
    return text.has("comparing", "sweeping") and any(
        (one.among("varying") and stems(name)[0] in other.senses)
        or (stems(name)[0] in one.senses and other.among("comparing"))
        for one, other in itertools.pairwise(words)
    )
